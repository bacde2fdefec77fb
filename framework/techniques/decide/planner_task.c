/* The task `planner`: its form, its chart, and its state from start to stop. */
#include "planner_pursuit.h"

static const lam_field pursuit_fields[] = {
    LAM_FIELD(pursuit, since, LAM_UINT32),     LAM_FIELD(pursuit, seen, LAM_UINT32),
    LAM_FIELD(pursuit, set_aside, LAM_UINT32), LAM_FIELD(pursuit, set_aside_at, LAM_UINT32),
    LAM_FIELD(pursuit, goal, LAM_UINT8),       LAM_FIELD(pursuit, sought, LAM_UINT8),
    LAM_FIELD(pursuit, count, LAM_UINT8),      LAM_FIELD(pursuit, patches, LAM_UINT8),
    LAM_FIELD(pursuit, aim, LAM_UINT8),        LAM_FIELD(pursuit, goal_name, LAM_NAME),
};
static const lam_table pursuit_table = LAM_TABLE(pursuit, pursuit_fields);

/* ---- Compiling ---- */

static void link_makers(lam_compiler *compiler, const plan_model *model, plan_needs needs,
                        uint32_t part) {
    plan_set linked = 0;
    for (uint32_t i = 0; i < needs.count; i++) {
        const plan_condition *need = plan_need(model, needs, i);
        for (plan_set rest = need->makers & ~linked; rest; rest &= rest - 1) {
            lam_compiler_link(compiler, model->actions[plan_first(rest)].part, part, "%s",
                              model->facts[need->fact].name);
        }
        linked |= need->makers;
    }
}

static void probe_goal(lam_turn *turn, const void *memory, const void *item, lam_part_info *info) {
    const planner_plan *plan = memory;
    const planner_goal *goal = item;
    const pursuit *state = lam_turn_state(turn, plan->state.pursuit);
    const uint32_t index = (uint32_t)(goal - plan->goals);
    info->choice = true;
    info->condition = goal->when;
    info->has_score = goal->priority != NULL;
    info->score = lam_turn_value(turn, goal->priority, 0);
    if (state->goal == index && state->count > 0) {
        info->status = LAM_PART_RUNNING;
        lam_part_note(info, "%u step%s to go", state->count, state->count > 1 ? "s" : "");
    } else if (plan_has(state->set_aside, index)) {
        info->status = LAM_PART_BARRED;
        lam_part_note(info, "no plan was found");
    } else if (state->sought == index) {
        info->status = LAM_PART_PAUSED;
        lam_part_note(info, "being planned");
    }
}

static void compile_goal(lam_compiler *compiler, const lam_plan_goal *def, const plan_model *model,
                         planner_goal *goal) {
    const uint32_t part = lam_compiler_enter(compiler, "goal", goal->name, def);
    lam_compiler_probe(compiler, probe_goal, goal);
    lam_compiler_caption(compiler, "wants %s", def->wants ? def->wants : "");
    if (def->when) {
        lam_compiler_caption(compiler, "when %s", def->when);
    }
    if (def->as_long_as) {
        lam_compiler_caption(compiler, "while %s", def->as_long_as);
    }
    if (def->priority) {
        lam_compiler_caption(compiler, "priority %s", def->priority);
    }
    goal->when = lam_compiler_expression(compiler, def->when);
    goal->as_long_as = lam_compiler_expression(compiler, def->as_long_as);
    goal->priority = lam_compiler_expression(compiler, def->priority);
    goal->dwell = lam_compiler_ticks(compiler, "dwell", &def->dwell);
    link_makers(compiler, model, goal->wants, part);
    lam_compiler_leave(compiler);
}

static void compile(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_planner_def *def = settings;
    planner_plan *plan = memory;
    plan_model *model = &plan->model;
    if (!lami_planner_compile(compiler, def, false, plan)) {
        return;
    }
    lam_compiler_enclose(compiler);
    plan->margin = lam_compiler_number(compiler, "margin", &def->margin, 0, 1e9f);
    plan->state.pursuit = lam_compiler_state(compiler, "pursuit", &pursuit_table, 1);
    plan->state.steps = lami_plan_bytes(compiler, "steps", model->length);
    lami_plan_compile_acting(compiler, &def->domain, model);
    for (uint32_t i = 0; i < model->action_count; i++) {
        link_makers(compiler, model, model->actions[i].needs, model->actions[i].part);
    }
    for (uint32_t i = 0; i < plan->goal_count; i++) {
        compile_goal(compiler, &def->goals[i], model, &plan->goals[i]);
    }
}

/* ---- Running ---- */

static void start(lam_turn *turn, const void *memory) {
    const planner_plan *plan = memory;
    pursuit *state = lam_turn_state(turn, plan->state.pursuit);
    *state = (pursuit){.set_aside = state->set_aside,
                       .set_aside_at = state->set_aside_at,
                       .goal = NO_GOAL,
                       .sought = NO_GOAL};
    lami_plan_start_acting(&plan->model, turn);
}

static void stop(lam_turn *turn, const void *memory, lam_result result) {
    const planner_plan *plan = memory;
    lami_plan_halt(&plan->model, turn, result > LAM_RESULT_FAILED ? result : LAM_RESULT_ABANDONED);
}

static bool is_sound(const planner_plan *plan, const lam_turn *turn) {
    const pursuit *state = lam_turn_state(turn, plan->state.pursuit);
    const uint8_t *steps = lam_turn_state(turn, plan->state.steps);
    const uint32_t current = lami_plan_current(&plan->model, turn);
    bool sound = state->count <= plan->model.length &&
                 (state->goal < plan->goal_count || (state->goal == NO_GOAL && !state->count)) &&
                 (state->sought < plan->goal_count || state->sought == NO_GOAL) &&
                 (current == PLAN_NO_ACTION || (state->count > 0 && steps[0] == current));
    for (uint32_t i = 0; sound && i < state->count; i++) {
        sound = steps[i] < plan->model.action_count;
    }
    return sound;
}

/* Keeps the goal and the action under way, if they still exist, and has the rest planned again. */
static void follow_edit(const planner_plan *plan, lam_turn *turn) {
    pursuit *state = lam_turn_state(turn, plan->state.pursuit);
    uint8_t goal = NO_GOAL;
    for (uint32_t i = 0; state->goal != NO_GOAL && i < plan->goal_count; i++) {
        goal =
            lam_name_equal(lam_name_of(plan->goals[i].name), state->goal_name) ? (uint8_t)i : goal;
    }
    *state = (pursuit){state->goal_name, state->since, .goal = goal, .sought = NO_GOAL,
                       .patches = MOST_PATCHES};
    lami_plan_accept_edit(&plan->model, turn);
    const uint32_t current = lami_plan_current(&plan->model, turn);
    if (goal == NO_GOAL) {
        lami_plan_halt(&plan->model, turn, LAM_RESULT_ABANDONED);
    } else if (current != PLAN_NO_ACTION) {
        *(uint8_t *)lam_turn_state(turn, plan->state.steps) = (uint8_t)current;
        state->count = 1;
    }
}

static lam_result update(lam_turn *turn, const void *memory) {
    const planner_plan *plan = memory;
    if (lami_plan_is_edited(&plan->model, turn)) {
        follow_edit(plan, turn);
    }
    if (!is_sound(plan, turn)) {
        stop(turn, plan, LAM_RESULT_ABANDONED);
        start(turn, plan);
    }
    return lami_planner_pursue(plan, turn);
}

static void describe(const lam_turn *turn, const void *memory, lam_writer *text) {
    const planner_plan *plan = memory;
    const pursuit *state = lam_turn_state(turn, plan->state.pursuit);
    if (lami_plan_is_edited(&plan->model, turn) || !is_sound(plan, turn)) {
        lam_write_text(text, "planning");
        return;
    }
    if (state->count > 0) {
        lam_write_text(text, "%s by ", plan->goals[state->goal].name);
        lami_plan_describe(&plan->model, lam_turn_state(turn, plan->state.steps), state->count,
                           text);
    }
    if (state->sought != NO_GOAL) {
        lam_write_text(text, "%s%s %s", state->count > 0 ? "; " : "",
                       state->aim == AIM_BRIDGE ? "repairing" : "planning",
                       plan->goals[state->sought].name);
    }
}

lam_task_def lam_planner_use(const lam_planner_def *def) {
    static const lam_setting goal_settings[] = {
        {LAM_SETTING(lam_plan_goal, name, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(lam_plan_goal, wants, LAM_SET_NAMES), .required = true},
        {LAM_SETTING(lam_plan_goal, when, LAM_SET_TEXT)},
        {LAM_SETTING_AS("while", lam_plan_goal, as_long_as, LAM_SET_TEXT)},
        {LAM_SETTING(lam_plan_goal, priority, LAM_SET_TEXT)},
        {LAM_SETTING(lam_plan_goal, dwell, LAM_SET_NUMBER)},
    };
    static const lam_form goal_form = {LAM_FORM("goal", lam_plan_goal, goal_settings),
                                       .main = "wants", .key = "name"};
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_planner_def, domain, LAM_SET_STRUCT), LAM_HELD_INLINE,
         .form_of = lami_plan_domain_form},
        {LAM_SETTING_LIST("goals", lam_planner_def, goals, goal_count, LAM_SET_STRUCT),
         .form = &goal_form, .required = true},
        {LAM_SETTING(lam_planner_def, margin, LAM_SET_NUMBER)},
        {LAM_SETTING(lam_planner_def, memory, LAM_SET_COUNT), .most = LAM_PLANNER_MAX_MEMORY},
    };
    static const lam_form form = {LAM_FORM("planner", lam_planner_def, settings)};
    static const lam_task_kind kind = {
        "planner", &form, sizeof(planner_plan), compile, start, update, stop, describe};
    return (lam_task_def){&kind, def};
}
