#include "planning_problems.h"

#include <stdio.h>
#include <string.h>

static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};

static int32_t draw(problem *made, int32_t least, int32_t most) {
    return least + (int32_t)lam_random_below(&made->random, (uint32_t)(most - least + 1));
}

int32_t problem_draw_value(problem *made, uint32_t fact) {
    const lam_plan_fact *bounds = &made->facts[fact];
    return draw(made, bounds->least, bounds->most != 0 ? bounds->most : 6);
}

static void append(problem_list *list, problem_clause clause) {
    const size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%s %s %d", used ? ", " : "",
             names[clause.fact], clause.sign, clause.value);
    list->clauses[list->count++] = clause;
}

void problem_draw_conditions(problem *made, uint32_t count, problem_list *list) {
    static const char *const signs[] = {">=", ">=", ">=", ">=", "<=", "==", "!="};
    *list = (problem_list){0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t fact = lam_random_below(&made->random, made->domain.fact_count);
        if (fact < made->truths) {
            append(list, (problem_clause){fact, "==", draw(made, 0, 3) > 0});
        } else {
            const char *sign = signs[lam_random_below(&made->random, LAM_COUNT(signs))];
            append(list, (problem_clause){fact, sign, problem_draw_value(made, fact)});
        }
    }
}

static problem_clause draw_effect(problem *made, uint32_t fact) {
    const int32_t sort = draw(made, 0, 9);
    if (fact < made->truths) {
        return (problem_clause){fact, "=", sort > 2};
    }
    if (sort == 0) {
        return (problem_clause){fact, "=", problem_draw_value(made, fact)};
    }
    const int32_t amount = draw(made, 1, 3);
    return (problem_clause){fact, sort < 4 ? "-=" : "+=", sort == 4 ? -amount : amount};
}

void problem_make(problem *made, uint64_t seed, uint32_t truths, uint32_t numbers) {
    *made = (problem){lam_random_make(seed, 0), truths};
    const uint32_t action_count = (uint32_t)draw(made, 5, PROBLEM_ACTIONS);
    made->domain = (lam_plan_domain){made->facts, truths + numbers, made->actions, action_count};
    for (uint32_t i = 0; i < truths; i++) {
        made->facts[i] = (lam_plan_fact){names[i], .most = 1};
        made->start.values[i] = draw(made, 0, 3) == 0;
    }
    for (uint32_t i = truths; i < truths + numbers; i++) {
        made->facts[i] = (lam_plan_fact){names[i], .least = draw(made, -2, 1)};
        made->facts[i].most = draw(made, 0, 1) ? draw(made, 4, 6) : 0;
        made->facts[i].least = made->facts[i].least ? made->facts[i].least : -1;
        made->start.values[i] = made->facts[i].least + draw(made, 0, 2);
    }
    for (uint32_t i = 0; i < action_count; i++) {
        problem_draw_conditions(made, (uint32_t)draw(made, 0, 2), &made->needs[i]);
        uint32_t touched = 0;
        for (int32_t left = draw(made, 1, PROBLEM_CLAUSES); left > 0; left--) {
            const uint32_t fact = lam_random_below(&made->random, truths + numbers);
            if (!(touched >> fact & 1)) {
                append(&made->gives[i], draw_effect(made, fact));
            }
            touched |= 1U << fact;
        }
        made->actions[i] = (lam_plan_action){names[i], made->needs[i].text, made->gives[i].text};
    }
}

static const char *const task_names[PROBLEM_TASKS] = {"t0", "t1", "t2", "t3"};

/* A task's last method uses only later tasks, so that each can end. */
static void draw_recipe(problem *made, uint32_t task, bool is_last, problem_recipe *method) {
    lam_random *random = &made->random;
    *method = (problem_recipe){.count = task == 0 ? PROBLEM_STEPS
                                                  : lam_random_below(random, PROBLEM_STEPS + 1)};
    problem_draw_conditions(made, lam_random_below(random, 2), &method->needs);
    for (uint32_t i = 0; i < method->count; i++) {
        const uint32_t inner = lam_random_below(random, 2 * PROBLEM_TASKS);
        const uint32_t action = lam_random_below(random, made->domain.action_count);
        const bool is_task = inner < PROBLEM_TASKS && (!is_last || inner > task);
        const size_t used = strlen(method->text);
        method->steps[i] = is_task ? PROBLEM_FIRST_TASK + inner : action;
        snprintf(method->text + used, sizeof method->text - used, "%s ",
                 is_task ? task_names[inner] : names[action]);
    }
}

void problem_draw_network(problem *made, problem_network *network) {
    lam_random *random = &made->random;
    for (uint32_t task = 0; task < PROBLEM_TASKS; task++) {
        const uint32_t count = 2 + lam_random_below(random, PROBLEM_METHODS - 1);
        for (uint32_t i = 0; i < count; i++) {
            problem_recipe *method = &network->recipes[task][i];
            draw_recipe(made, task, i + 1 == count, method);
            network->methods[task][i] =
                (lam_network_method){NULL, method->needs.text, method->text};
        }
        network->tasks[task] = (lam_network_task){task_names[task], network->methods[task], count};
    }
    network->def = (lam_network_def){made->domain, network->tasks, PROBLEM_TASKS};
    network->def.domain.length = 3 + lam_random_below(random, 10);
    network->def.depth = PROBLEM_TASKS + lam_random_below(random, 3);
    network->def.choices = 3 + lam_random_below(random, 9);
}

bool problem_holds(const problem_list *list, const problem_state *state) {
    for (uint32_t i = 0; i < list->count; i++) {
        const problem_clause *clause = &list->clauses[i];
        const int32_t excess = state->values[clause->fact] - clause->value;
        if ((*clause->sign == '>' && excess < 0) || (*clause->sign == '<' && excess > 0) ||
            (*clause->sign == '=' && excess != 0) || (*clause->sign == '!' && excess == 0)) {
            return false;
        }
    }
    return true;
}

bool problem_apply(const problem *made, uint32_t action, problem_state *state) {
    if (!problem_holds(&made->needs[action], state)) {
        return false;
    }
    for (uint32_t i = 0; i < made->gives[action].count; i++) {
        const problem_clause *effect = &made->gives[action].clauses[i];
        const lam_plan_fact *fact = &made->facts[effect->fact];
        int32_t *value = &state->values[effect->fact];
        if (*effect->sign == '=') {
            *value = effect->value;
        } else if (*effect->sign == '+') {
            *value += effect->value;
            *value = *value < fact->least ? fact->least : *value;
            *value = fact->most != 0 && *value > fact->most ? fact->most : *value;
        } else {
            *value -= effect->value;
            if (*value < fact->least) {
                return false;
            }
        }
    }
    return true;
}
