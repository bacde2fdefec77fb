/* Compiling a task network's tasks and methods, and checking that they hang together. */
#include "network_search.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    USUAL_DEPTH = 32,
    NO_STEP = UINT8_MAX,
};

static uint32_t find_step(const network_plan *plan, const char *name) {
    for (uint32_t i = 0; i < plan->model.action_count; i++) {
        if (strcmp(plan->model.actions[i].name, name) == 0) {
            return i;
        }
    }
    for (uint32_t i = 0; i < plan->task_count; i++) {
        if (strcmp(plan->tasks[i].name, name) == 0) {
            return FIRST_TASK + i;
        }
    }
    return NO_STEP;
}

static void report_unknown_step(lam_compiler *compiler, const network_plan *plan, const char *name,
                                const char *about) {
    lam_hint hint = {name};
    for (uint32_t i = 0; i < plan->model.action_count; i++) {
        lam_hint_offer(&hint, plan->model.actions[i].name);
    }
    for (uint32_t i = 0; i < plan->task_count; i++) {
        lam_hint_offer(&hint, plan->tasks[i].name);
    }
    lam_compiler_fault(compiler, about, LAM_NOT_FOUND, "there is no task or action '%s'%s", name,
                       lam_hint_text(&hint));
}

static void compile_steps(lam_compiler *compiler, const network_plan *plan, const char *text,
                          network_method *method) {
    uint8_t found[LAM_PLAN_MAX_LENGTH];
    uint32_t count = 0;
    uint32_t words = 0;
    const char *rest = text;
    for (lam_word word; lam_word_next(&rest, &word);) {
        if (++words > LAM_PLAN_MAX_LENGTH) {
            lam_compiler_fault(compiler, text, LAM_LIMIT, "a method has at most %d steps",
                               LAM_PLAN_MAX_LENGTH);
            break;
        }
        const uint32_t step = find_step(plan, word.text);
        if (step == NO_STEP) {
            report_unknown_step(compiler, plan, word.text, rest - strlen(word.text));
        } else {
            found[count++] = (uint8_t)step;
        }
    }
    uint8_t *steps = lam_compiler_allocate(compiler, count, 1);
    method->steps = steps ? memcpy(steps, found, count) : NULL;
    method->step_count = steps ? count : 0;
}

static void compile_methods(lam_compiler *compiler, const lam_network_task *def, uint32_t index,
                            network_plan *plan) {
    const network_task *task = &plan->tasks[index];
    for (uint32_t i = 0; i < def->method_count; i++) {
        const lam_network_method *given = &def->methods[i];
        network_method *method = &plan->methods[task->first + i];
        char name[2 * LAM_NAME_LENGTH + 2];
        if (given->name) {
            lam_format(name, sizeof name, "%s.%s", task->name, given->name);
        } else {
            lam_format(name, sizeof name, "%s.%u", task->name, i + 1);
        }
        for (uint32_t other = 0; other < i; other++) {
            if (strcmp(plan->methods[task->first + other].name, name) == 0) {
                lam_compiler_fault(compiler, given, LAM_INVALID,
                                   "another method is named '%s' too; rename one", name);
            }
        }
        method->name = lam_compiler_text(compiler, name);
        method->task = index;
        method->needs = lami_plan_read_needs(compiler, &plan->model, given->needs);
        compile_steps(compiler, plan, given->steps, method);
    }
}

/* Names the tasks and counts their methods, so that a method can name any of them. */
static bool list_tasks(lam_compiler *compiler, const lam_network_def *def, network_plan *plan) {
    if (!lam_compiler_list(compiler, "the number of tasks", def->tasks, def->task_count,
                           LAM_NETWORK_MAX_TASKS)) {
        return false;
    }
    if (def->task_count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "a network needs a task");
        return false;
    }
    lam_compiler_unique(compiler, "task", def->tasks, def->task_count, sizeof *def->tasks);
    plan->tasks = lam_compiler_allocate(compiler, def->task_count, sizeof *plan->tasks);
    for (uint32_t i = 0; plan->tasks && i < def->task_count; i++) {
        const lam_network_task *task = &def->tasks[i];
        const char *name = lam_compiler_text(compiler, task->name);
        if (!lam_compiler_list(compiler, "the number of methods", task->methods, task->method_count,
                               LAM_NETWORK_MAX_METHODS)) {
            return false;
        }
        if (task->method_count == 0) {
            lam_compiler_fault(compiler, task, LAM_INVALID, "the task '%s' has no methods", name);
        }
        if (find_step(plan, name) < FIRST_TASK) {
            lam_compiler_fault(compiler, task->name, LAM_INVALID,
                               "an action is named '%s' too; rename one", name);
        }
        plan->tasks[plan->task_count++] =
            (network_task){name, plan->method_count, plan->method_count + task->method_count};
        plan->method_count += task->method_count;
    }
    if (plan->method_count > LAM_NETWORK_MAX_METHODS) {
        lam_compiler_fault(compiler, NULL, LAM_LIMIT, "it passes the limit of %d methods",
                           LAM_NETWORK_MAX_METHODS);
        return false;
    }
    plan->methods = lam_compiler_allocate(compiler, plan->method_count, sizeof *plan->methods);
    return plan->tasks && plan->methods;
}

/* Finds the least depth in which each task can end, whatever the state. */
static void check_endings(lam_compiler *compiler, const lam_network_def *def,
                          const network_plan *plan) {
    uint32_t depths[LAM_NETWORK_MAX_TASKS] = {0};
    for (uint32_t depth = 1; depth <= plan->task_count; depth++) {
        for (uint32_t index = 0; index < plan->method_count; index++) {
            const network_method *method = &plan->methods[index];
            bool ends = depths[method->task] == 0;
            for (uint32_t i = 0; ends && i < method->step_count; i++) {
                const uint32_t step = method->steps[i];
                ends = step < FIRST_TASK || depths[step - FIRST_TASK] - 1 < depth - 1;
            }
            depths[method->task] = ends ? depth : depths[method->task];
        }
    }
    for (uint32_t i = 0; i < plan->task_count; i++) {
        if (depths[i] == 0) {
            lam_compiler_fault(compiler, def->tasks[i].name, LAM_INVALID,
                               "the task '%s' can never end, as each of its methods leads into a "
                               "cycle; add a method that does not",
                               plan->tasks[i].name);
        }
    }
    if (depths[plan->root] > plan->depth) {
        lam_compiler_fault(compiler, &def->depth, LAM_INVALID,
                           "'depth' is %u, but every plan for '%s' needs at least %u", plan->depth,
                           plan->tasks[plan->root].name, depths[plan->root]);
    }
}

static void mark_used(const network_plan *plan, uint32_t step, bool *used) {
    if (used[step]) {
        return;
    }
    used[step] = true;
    if (step < FIRST_TASK) {
        return;
    }
    const network_task *task = &plan->tasks[step - FIRST_TASK];
    for (uint32_t method = task->first; method < task->end; method++) {
        for (uint32_t i = 0; i < plan->methods[method].step_count; i++) {
            mark_used(plan, plan->methods[method].steps[i], used);
        }
    }
}

static void warn_of_loose_ends(lam_compiler *compiler, const lam_network_def *def,
                               const network_plan *plan) {
    bool used[FIRST_TASK + LAM_NETWORK_MAX_TASKS] = {false};
    const char *root = plan->tasks[plan->root].name;
    mark_used(plan, FIRST_TASK + plan->root, used);
    for (uint32_t i = 0; i < plan->task_count; i++) {
        if (!used[FIRST_TASK + i]) {
            lam_compiler_fault(compiler, def->tasks[i].name, LAM_SUSPECT,
                               "nothing under '%s' uses the task '%s'", root, plan->tasks[i].name);
        }
    }
    for (uint32_t i = 0; i < plan->model.action_count; i++) {
        const lam_plan_action *action = &def->domain.actions[i];
        if (!used[i]) {
            lam_compiler_fault(compiler, action->name, LAM_SUSPECT,
                               "nothing under '%s' uses the action '%s'", root, action->name);
        }
        if (action->cost) {
            lam_compiler_fault(compiler, action->cost, LAM_SUSPECT,
                               "a network ignores 'cost'; list the better method first");
        }
    }
}

static void note_network(const lam_network_def *def, network_plan *plan) {
    plan_model *model = &plan->model;
    for (uint32_t i = 0; i < plan->method_count; i++) {
        const network_method *method = &plan->methods[i];
        const uint32_t own_index = i - plan->tasks[method->task].first;
        lami_plan_note(model, method->task);
        lami_plan_note(model, def->tasks[method->task].methods[own_index].when != NULL);
        lami_plan_note_needs(model, method->needs);
        lami_plan_note(model, lam_hash_bytes(0, method->steps, method->step_count));
    }
    lami_plan_note(model, plan->root);
    lami_plan_note(model, plan->depth);
    lami_plan_note(model, plan->choices);
}

bool lami_network_compile(lam_compiler *compiler, const lam_network_def *def, network_plan *plan) {
    plan_model *model = &plan->model;
    const uint32_t failures = lam_compiler_draft(compiler)->failures;
    if (!lami_plan_begin(compiler, &def->domain, model) || !list_tasks(compiler, def, plan)) {
        return false;
    }
    for (uint32_t i = 0; i < plan->task_count; i++) {
        compile_methods(compiler, &def->tasks[i], i, plan);
    }
    if (def->root) {
        plan->root = lam_compiler_index(compiler, "task", def->root, def->tasks, def->task_count,
                                        sizeof *def->tasks);
    }
    const uint32_t usual_choices =
        2 * model->length < LAM_NETWORK_MAX_CHOICES ? 2 * model->length : LAM_NETWORK_MAX_CHOICES;
    plan->depth =
        lami_plan_limit(compiler, "depth", &def->depth, USUAL_DEPTH, LAM_NETWORK_MAX_DEPTH);
    plan->choices =
        lami_plan_limit(compiler, "choices", &def->choices, usual_choices, LAM_NETWORK_MAX_CHOICES);
    if (!lami_plan_finish(compiler, &def->domain, model)) {
        return false;
    }
    if (lam_compiler_draft(compiler)->failures == failures) {
        check_endings(compiler, def, plan);
        warn_of_loose_ends(compiler, def, plan);
    }
    note_network(def, plan);
    lami_network_declare_search(compiler, plan);
    return true;
}
