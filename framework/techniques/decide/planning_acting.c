/* Sensing a plan's state from an agent's facts, and carrying out one action at a time. */
#include "planning_model.h"

#include <lamina/base/number.h>

#include <math.h>
#include <string.h>

enum {
    USUAL_BUDGET = 100,
    USUAL_EFFORT = 20000,
    MOST_DOUBLINGS = 31, /* by then the wait is longer than the clock */
};

static const float usual_retry = 1;
static const float usual_settle = 0.5f;

typedef struct current_action {
    lam_name id;    /* zero for none */
    uint32_t ended; /* the tick in which its task succeeded */
    bool is_settling;
} current_action;

static const lam_field current_fields[] = {
    LAM_FIELD(current_action, id, LAM_NAME),
    LAM_FIELD(current_action, ended, LAM_UINT32),
    LAM_FIELD(current_action, is_settling, LAM_BOOL),
};
static const lam_table current_table = LAM_TABLE(current_action, current_fields);

static lam_part_probe probe_action;

static void compile_action(lam_compiler *compiler, const lam_plan_action *def,
                           plan_action *action) {
    action->part = lam_compiler_enter(compiler, "action", action->name, def);
    if (action->part > 0) {
        const char *const labels[] = {"needs", "gives", "cost", "when"};
        const char *const texts[] = {def->needs, def->gives, def->cost, def->when};
        for (size_t i = 0; i < LAM_COUNT(texts); i++) {
            if (texts[i]) {
                lam_compiler_caption(compiler, "%s %s", labels[i], texts[i]);
            }
        }
        action->id = lam_name_of(action->name);
        lam_compiler_probe(compiler, probe_action, action);
        action->when = lam_compiler_expression(compiler, def->when);
        action->failed_at =
            lam_compiler_state(compiler, "failed at", lam_type_table(LAM_UINT32), 1);
        action->failures = lami_plan_bytes(compiler, "failures", 1);
        action->task = lam_compiler_task(compiler, &def->task);
    }
    lam_compiler_leave(compiler);
}

/* As a number a name would be only 1 or 0, so it is looked up among the fact's values instead. */
static void bind_names(lam_compiler *compiler, plan_fact *fact) {
    uint32_t count = 0;
    const lam_field *input = lam_expression_inputs(fact->sense, &count);
    if (count != 1 || input->type != LAM_NAME ||
        strcmp(input->name, lam_expression_text(fact->sense)) != 0) {
        return;
    }
    lam_name *names = lam_compiler_allocate(compiler, (size_t)fact->most + 1, sizeof *names);
    const char *rest = fact->values;
    lam_word word;
    for (int32_t i = 0; names && i <= fact->most && lam_word_next(&rest, &word); i++) {
        names[i] = lam_name_of(word.text);
    }
    fact->names = names;
    fact->named = (lam_variable){LAM_NAME, input->offset};
}

static void compile_sense(lam_compiler *compiler, const lam_plan_fact *def, plan_fact *fact) {
    /* Other values would give the kept number another meaning. */
    char label[LAM_NAME_LENGTH + sizeof " 0123abcd"];
    const uint64_t meaning = lam_hash_bytes(def->own, fact->values, strlen(fact->values));
    lam_format(label, sizeof label, "%s %08x", fact->name, (uint32_t)meaning);
    const lam_table *table = lam_type_table(fact->is_number ? LAM_INT : LAM_UINT8);
    fact->kept = lam_compiler_state(compiler, label, table, 1);
    if (!def->own) {
        fact->sense = lam_compiler_expression(compiler, def->sense ? def->sense : def->name);
    }
    if (fact->sense && *fact->values && fact->most != PLAN_UNCAPPED) {
        bind_names(compiler, fact);
    }
}

void lami_plan_compile_acting(lam_compiler *compiler, const lam_plan_domain *def,
                              plan_model *model) {
    lam_compiler_probe(compiler, lami_plan_probe, NULL);
    model->budget = def->budget > 0 ? def->budget : USUAL_BUDGET;
    model->effort = def->effort > 0 ? def->effort : USUAL_EFFORT;
    model->tries = lami_plan_limit(compiler, "tries", &def->tries, UINT32_MAX, UINT8_MAX);
    model->retry =
        lam_compiler_ticks(compiler, "retry", def->retry != 0 ? &def->retry : &usual_retry);
    model->settle =
        lam_compiler_ticks(compiler, "settle", def->settle != 0 ? &def->settle : &usual_settle);
    model->current = lam_compiler_state(compiler, "current", &current_table, 1);
    model->edition = lam_compiler_state(compiler, "edition", lam_type_table(LAM_UINT32), 1);
    for (uint32_t i = 0; i < model->fact_count; i++) {
        compile_sense(compiler, &def->facts[i], &model->facts[i]);
    }
    for (uint32_t i = 0; i < model->action_count; i++) {
        model->actions[i].model = model;
        compile_action(compiler, &def->actions[i], &model->actions[i]);
    }
}

static current_action *current_of(const plan_model *model, const lam_turn *turn) {
    return lam_turn_state(turn, model->current);
}

uint32_t lami_plan_current(const plan_model *model, const lam_turn *turn) {
    const lam_name id = current_of(model, turn)->id;
    for (uint32_t i = 0; id.id != 0 && i < model->action_count; i++) {
        if (lam_name_equal(model->actions[i].id, id)) {
            return i;
        }
    }
    return PLAN_NO_ACTION;
}

static void remember(const plan_model *model, lam_turn *turn, const plan_state *state) {
    for (uint32_t i = 0; i < model->fact_count; i++) {
        void *kept = lam_turn_state(turn, model->facts[i].kept);
        if (model->facts[i].is_number) {
            *(int32_t *)kept = state->values[i];
        } else {
            *(uint8_t *)kept = (uint8_t)state->values[i];
        }
    }
}

/* The state as the action under way began. The plan's own facts live nowhere else. */
static plan_state recall(const plan_model *model, const lam_turn *turn) {
    plan_state state = {{0}};
    for (uint32_t i = 0; i < model->fact_count; i++) {
        const plan_fact *fact = &model->facts[i];
        const void *kept = lam_turn_state(turn, fact->kept);
        const int32_t value = fact->is_number ? *(const int32_t *)kept : *(const uint8_t *)kept;
        state.values[i] = plan_clamp(value, fact->least, fact->most);
    }
    return state;
}

bool lami_plan_is_edited(const plan_model *model, const lam_turn *turn) {
    return *(const uint32_t *)lam_turn_state(turn, model->edition) != (uint32_t)model->fingerprint;
}

void lami_plan_accept_edit(const plan_model *model, lam_turn *turn) {
    *(uint32_t *)lam_turn_state(turn, model->edition) = (uint32_t)model->fingerprint;
    if (lami_plan_current(model, turn) == PLAN_NO_ACTION) {
        *current_of(model, turn) = (current_action){0};
    }
}

void lami_plan_start_acting(const plan_model *model, lam_turn *turn) {
    remember(model, turn, &(plan_state){{0}});
    *current_of(model, turn) = (current_action){0};
}

void lami_plan_halt(const plan_model *model, lam_turn *turn, lam_result why) {
    const uint32_t index = lami_plan_current(model, turn);
    *current_of(model, turn) = (current_action){0};
    if (index != PLAN_NO_ACTION) {
        lam_task_halt(model->actions[index].task, turn, why);
    }
}

static void record_failure(const plan_model *model, lam_turn *turn, const plan_action *action) {
    uint8_t *failures = lam_turn_state(turn, action->failures);
    *failures = (uint8_t)(*failures + (*failures < UINT8_MAX));
    *(uint32_t *)lam_turn_state(turn, action->failed_at) = turn->tick;
    lami_plan_halt(model, turn, LAM_RESULT_FAILED);
}

static bool is_resting(const plan_model *model, const lam_turn *turn, const plan_action *action) {
    const uint32_t failures = *(const uint8_t *)lam_turn_state(turn, action->failures);
    if (failures == 0 || failures >= model->tries) {
        return failures > 0;
    }
    const uint32_t doublings = failures - 1 < MOST_DOUBLINGS ? failures - 1 : MOST_DOUBLINGS;
    const uint32_t waited = turn->tick - *(const uint32_t *)lam_turn_state(turn, action->failed_at);
    return waited < (uint64_t)model->retry << doublings;
}

static int32_t sense(lam_turn *turn, const plan_fact *fact) {
    if (!fact->is_number) {
        return lam_expression_holds(fact->sense, turn->facts);
    }
    if (fact->names) {
        const uint32_t id = (uint32_t)lam_turn_get(turn, fact->named);
        int32_t index = fact->most;
        while (index > 0 && fact->names[index].id != id) {
            index--;
        }
        return index;
    }
    const double value = floor((double)lam_turn_value(turn, fact->sense, 0));
    const int32_t most = fact->most < LAM_PLAN_MAX_VALUE ? fact->most : LAM_PLAN_MAX_VALUE;
    return value < fact->least ? fact->least : value > most ? most : (int32_t)value;
}

/* How far the world bears out the changes that an action promised. */
typedef struct evidence {
    uint32_t promised;
    uint32_t begun;
    uint32_t shown;
} evidence;

static evidence weigh_effects(const plan_model *model, const plan_action *action, bool spending,
                              const plan_state *before, const plan_state *now) {
    evidence found = {0};
    for (uint32_t i = 0; i < action->effect_count; i++) {
        const plan_effect *effect = &action->effects[i];
        const int32_t was = before->values[effect->fact];
        const int32_t is = now->values[effect->fact];
        const int32_t due = plan_changed(model, effect, was);
        if (!model->facts[effect->fact].sense || due == was ||
            (effect->change == PLAN_SPENDS) != spending) {
            continue;
        }
        const bool is_past = due > was ? is > due : is < due;
        found.promised++;
        found.begun += due > was ? is > was : is < was;
        found.shown += is == due || (is_past && effect->change != PLAN_SETS);
    }
    return found;
}

static bool has_own_effects(const plan_model *model, const plan_action *action) {
    for (uint32_t i = 0; i < action->effect_count; i++) {
        if (!model->facts[action->effects[i].fact].sense) {
            return true;
        }
    }
    return false;
}

static bool review(const plan_model *model, lam_turn *turn, const plan_action *action,
                   const plan_state *before, const plan_state *now) {
    const current_action *current = current_of(model, turn);
    /* Income can hide spending, and paying is not the work, so it counts only if it is all. */
    evidence effects = weigh_effects(model, action, false, before, now);
    if (effects.promised == 0) {
        effects = weigh_effects(model, action, true, before, now);
    }
    const bool is_shown = effects.shown == effects.promised;
    if (!current->is_settling) {
        return is_shown && effects.promised > 0 && !has_own_effects(model, action);
    }
    if (is_shown || turn->tick - current->ended < model->settle) {
        return is_shown;
    }
    if (effects.begun == 0) {
        record_failure(model, turn, action);
    }
    return effects.begun > 0;
}

static void complete(const plan_model *model, lam_turn *turn, const plan_action *action,
                     plan_state *now) {
    lami_plan_halt(model, turn, LAM_RESULT_ABANDONED);
    *(uint8_t *)lam_turn_state(turn, action->failures) = 0;
    for (uint32_t i = 0; i < action->effect_count; i++) {
        const plan_effect *effect = &action->effects[i];
        if (!model->facts[effect->fact].sense) {
            now->values[effect->fact] = plan_changed(model, effect, now->values[effect->fact]);
        }
    }
    remember(model, turn, now);
}

bool lami_plan_look(const plan_model *model, lam_turn *turn, plan_view *view) {
    const plan_state before = recall(model, turn);
    *view = (plan_view){before};
    for (uint32_t i = 0; i < model->fact_count; i++) {
        if (model->facts[i].sense) {
            view->now.values[i] = sense(turn, &model->facts[i]);
        }
    }
    const uint32_t index = lami_plan_current(model, turn);
    const bool is_complete = index != PLAN_NO_ACTION && !turn->failed &&
                             review(model, turn, &model->actions[index], &before, &view->now);
    if (is_complete) {
        complete(model, turn, &model->actions[index], &view->now);
    }
    for (uint32_t i = 0; i < model->action_count; i++) {
        const plan_action *action = &model->actions[i];
        if (!is_resting(model, turn, action) && lam_turn_holds(turn, action->when)) {
            view->available |= plan_bit(i);
        }
    }
    return is_complete;
}

uint32_t lami_plan_signature(const plan_model *model, const plan_view *view, uint64_t more) {
    uint8_t packed[PLAN_MAX_PACKED];
    lami_plan_pack(model, &view->now, packed);
    const uint64_t sets = lam_hash_uint64(lam_hash_uint64(0, view->available), more);
    return (uint32_t)lam_hash_bytes(sets, packed, model->packed_size) | 1;
}

/* An action may pay at its start and deliver at its end. So the facts that it changes are reckoned
 * from when it began, and its needs on them are not asked again. */
bool lami_plan_foresee(const plan_model *model, const lam_turn *turn, const plan_view *view,
                       plan_state *after) {
    const uint32_t index = lami_plan_current(model, turn);
    *after = view->now;
    if (index == PLAN_NO_ACTION) {
        return true;
    }
    const plan_action *action = &model->actions[index];
    const plan_state before = recall(model, turn);
    for (uint32_t i = 0; i < action->effect_count; i++) {
        const plan_effect *effect = &action->effects[i];
        after->values[effect->fact] = plan_changed(model, effect, before.values[effect->fact]);
    }
    bool can_go_on = plan_has(view->available, index);
    for (uint32_t i = 0; i < action->needs.count; i++) {
        const plan_condition *need = plan_need(model, action->needs, i);
        can_go_on &= plan_has(action->touches, need->fact) || plan_holds(need, &view->now);
    }
    return can_go_on || current_of(model, turn)->is_settling;
}

bool lami_plan_is_invested(const plan_model *model, const lam_turn *turn, const plan_view *view) {
    const uint32_t index = lami_plan_current(model, turn);
    if (index == PLAN_NO_ACTION) {
        return false;
    }
    const plan_action *action = &model->actions[index];
    const plan_state before = recall(model, turn);
    return current_of(model, turn)->is_settling || !plan_meets(model, action->needs, &view->now) ||
           weigh_effects(model, action, true, &before, &view->now).begun > 0;
}

void lami_plan_act(const plan_model *model, lam_turn *turn, const plan_view *view, uint32_t index) {
    const plan_action *action = &model->actions[index];
    current_action *current = current_of(model, turn);
    if (lami_plan_current(model, turn) != index) {
        lami_plan_halt(model, turn, LAM_RESULT_PREEMPTED);
        remember(model, turn, &view->now);
        current->id = action->id;
        lam_turn_choose(turn, &(lam_choice){"began", action->name});
    }
    if (current->is_settling) {
        return;
    }
    const lam_result result =
        action->task ? lam_task_run(action->task, turn) : LAM_RESULT_SUCCEEDED;
    if (result == LAM_RESULT_SUCCEEDED) {
        *current = (current_action){action->id, turn->tick, true};
    } else if (result != LAM_RESULT_RUNNING) {
        record_failure(model, turn, action);
    }
}

void lami_plan_describe(const plan_model *model, const uint8_t *actions, uint32_t count,
                        lam_writer *text) {
    for (uint32_t at = 0; at < count && actions[at] < model->action_count;) {
        uint32_t repeats = 1;
        while (at + repeats < count && actions[at + repeats] == actions[at]) {
            repeats++;
        }
        lam_write_text(text, "%s%s", at > 0 ? ", " : "", model->actions[actions[at]].name);
        if (repeats > 1) {
            lam_write_text(text, " x%u", repeats);
        }
        at += repeats;
    }
}

static void probe_action(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    (void)plan;
    const plan_action *action = item;
    const plan_model *model = action->model;
    const uint32_t failures = *(const uint8_t *)lam_turn_state(turn, action->failures);
    info->choice = true;
    info->condition = action->when;
    if (lami_plan_current(model, turn) == (uint32_t)(action - model->actions)) {
        info->status = LAM_PART_RUNNING;
    } else if (is_resting(model, turn, action)) {
        info->status = LAM_PART_BARRED;
        lam_part_note(info, "%s after %u failure%s",
                      failures >= model->tries ? "given up" : "resting", failures,
                      failures > 1 ? "s" : "");
    }
}

void lami_plan_probe(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    (void)turn;
    (void)plan;
    (void)item;
    info->is_summary = false;
}
