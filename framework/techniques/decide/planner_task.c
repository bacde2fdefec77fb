/* The task `planner`: choosing a goal, planning for it, and keeping the plan sound. */
#include "planner_steps.h"

enum {
    NO_GOAL = UINT8_MAX,
    MOST_PATCHES = 4, /* with no step completed; a plan that needs more is better made afresh */
};

typedef struct pursuit {
    uint32_t since;     /* the tick at which the goal was taken up */
    uint32_t seen;      /* the view's signature when the plan was last trimmed */
    uint32_t set_aside; /* a bit for each goal that was found to have no plan */
    uint32_t set_aside_at;
    uint8_t goal;
    uint8_t sought; /* the goal that the search is for */
    uint8_t count;  /* of steps */
    uint8_t patches;
    bool is_patching; /* the search is for a bridge over a gap in the plan */
} pursuit;

static const lam_field pursuit_fields[] = {
    LAM_FIELD(pursuit, since, LAM_UINT32),     LAM_FIELD(pursuit, seen, LAM_UINT32),
    LAM_FIELD(pursuit, set_aside, LAM_UINT32), LAM_FIELD(pursuit, set_aside_at, LAM_UINT32),
    LAM_FIELD(pursuit, goal, LAM_UINT8),       LAM_FIELD(pursuit, sought, LAM_UINT8),
    LAM_FIELD(pursuit, count, LAM_UINT8),      LAM_FIELD(pursuit, patches, LAM_UINT8),
    LAM_FIELD(pursuit, is_patching, LAM_BOOL),
};
static const lam_table pursuit_table = LAM_TABLE(pursuit, pursuit_fields);

/* One turn's thinking. */
typedef struct thought {
    const planner_plan *plan;
    lam_turn *turn;
    pursuit *pursuit;
    planner_steps steps;
    uint32_t wanted; /* a bit for each goal that is called for and unmet */
    float priorities[LAM_PLANNER_MAX_GOALS];
    uint32_t gap;
    plan_state at_gap;
} thought;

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

static void compile_goal(lam_compiler *compiler, const lam_plan_goal *def, const plan_model *model,
                         planner_goal *goal) {
    const uint32_t part = lam_compiler_enter(compiler, "goal", goal->name, def);
    lam_compiler_caption(compiler, "wants %s", def->wants ? def->wants : "");
    if (def->when) {
        lam_compiler_caption(compiler, "when %s", def->when);
    }
    if (def->priority) {
        lam_compiler_caption(compiler, "priority %s", def->priority);
    }
    goal->when = lam_compiler_expression(compiler, def->when);
    goal->priority = lam_compiler_expression(compiler, def->priority);
    goal->commit = lam_compiler_ticks(compiler, "commit", &def->commit);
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

/* ---- Goals ---- */

static void drop_goal(thought *mind) {
    pursuit *state = mind->pursuit;
    lami_plan_halt(&mind->plan->model, mind->turn, LAM_RESULT_ABANDONED);
    state->sought = state->sought == state->goal ? NO_GOAL : state->sought;
    state->goal = NO_GOAL;
    state->count = 0;
    mind->gap = STEPS_SOUND;
}

static void weigh_goals(thought *mind) {
    const planner_plan *plan = mind->plan;
    for (uint32_t i = 0; i < plan->goal_count; i++) {
        const planner_goal *goal = &plan->goals[i];
        if (lam_turn_holds(mind->turn, goal->when) &&
            !plan_meets(&plan->model, goal->wants, &mind->steps.view.now)) {
            mind->wanted |= 1U << i;
            mind->priorities[i] = lam_turn_value(mind->turn, goal->priority, 0);
        }
    }
}

static bool outranks(const thought *mind, uint32_t rival, uint32_t holder) {
    const float *priorities = mind->priorities;
    return priorities[rival] > priorities[holder] + mind->plan->margin ||
           (priorities[rival] == priorities[holder] && rival < holder);
}

static bool may_take_over(const thought *mind, uint32_t goal) {
    const pursuit *state = mind->pursuit;
    if (!plan_has(mind->wanted & ~state->set_aside, goal)) {
        return false;
    }
    return state->goal == NO_GOAL ||
           (mind->turn->tick - state->since >= mind->plan->goals[state->goal].commit &&
            outranks(mind, goal, state->goal));
}

static uint32_t find_rival(const thought *mind) {
    uint32_t best = NO_GOAL;
    for (uint32_t i = 0; i < mind->plan->goal_count; i++) {
        if (may_take_over(mind, i) &&
            (best == NO_GOAL || mind->priorities[i] > mind->priorities[best])) {
            best = i;
        }
    }
    return best;
}

/* Call it only when nothing else waits for the search, or hopeless goals could hold it for ever. */
static void restore_goals(thought *mind) {
    if (mind->turn->tick - mind->pursuit->set_aside_at >= mind->plan->model.retry) {
        mind->pursuit->set_aside = 0;
    }
}

/* ---- Planning ---- */

static void check_steps(thought *mind) {
    pursuit *state = mind->pursuit;
    const plan_needs wants = mind->plan->goals[state->goal].wants;
    const uint32_t signature = lami_plan_signature(&mind->plan->model, &mind->steps.view, 0);
    if (state->seen != signature) {
        state->seen = signature;
        lami_planner_trim(&mind->steps, wants);
    }
    mind->gap = lami_planner_find_gap(&mind->steps, wants, &mind->at_gap);
    while (mind->gap < state->count &&
           !plan_has(mind->steps.view.available, mind->steps.actions[mind->gap])) {
        lami_planner_remove(&mind->steps, mind->gap);
        mind->gap = lami_planner_find_gap(&mind->steps, wants, &mind->at_gap);
    }
}

static uint32_t cost_now(const thought *mind, uint32_t index) {
    const planner_action *action = &mind->plan->actions[index];
    return action->cost && plan_has(mind->steps.view.available, index)
               ? lami_planner_units(lam_turn_value(mind->turn, action->cost, 0))
               : action->fixed_cost;
}

static void begin_search(thought *mind, uint32_t goal) {
    const planner_plan *plan = mind->plan;
    pursuit *state = mind->pursuit;
    uint32_t costs[LAM_PLAN_MAX_ACTIONS] = {0};
    for (uint32_t i = 0; i < plan->model.action_count; i++) {
        costs[i] = cost_now(mind, i);
    }
    planner_request request = {&mind->steps.view.now, costs, mind->steps.view.available, goal,
                               plan->model.length};
    state->sought = (uint8_t)goal;
    state->is_patching = goal == state->goal && state->count > 0 && state->patches < MOST_PATCHES;
    if (state->is_patching) {
        request.start = &mind->at_gap;
        request.length -= state->count;
        if (mind->gap < state->count) {
            request.target = plan->goal_count + mind->steps.actions[mind->gap];
        }
    }
    lami_planner_begin(plan, mind->turn->state, &request);
}

/* Begins, keeps or drops a search, and returns whether one is under way. */
static bool direct_search(thought *mind) {
    pursuit *state = mind->pursuit;
    const uint32_t rival = find_rival(mind);
    const bool is_broken = mind->gap != STEPS_SOUND;
    if (state->sought != NO_GOAL) {
        const bool is_still_best =
            state->sought == state->goal
                ? is_broken && rival == NO_GOAL
                : may_take_over(mind, state->sought) && !outranks(mind, rival, state->sought);
        state->sought = is_still_best ? state->sought : NO_GOAL;
    }
    if (state->sought == NO_GOAL && (rival != NO_GOAL || is_broken)) {
        begin_search(mind, rival != NO_GOAL ? rival : state->goal);
    }
    return state->sought != NO_GOAL;
}

/* A bridge that costs more than all the steps that it saves hints at a better way altogether. */
static bool is_worth_patching(const thought *mind, const lam_plan_result *bridge) {
    const pursuit *state = mind->pursuit;
    double saved = 0;
    for (uint32_t i = 0; i < state->count; i++) {
        saved += cost_now(mind, mind->steps.actions[i]);
    }
    return bridge->outcome == LAM_PLAN_FOUND && bridge->cost <= saved / COST_UNITS &&
           state->count + bridge->action_count <= mind->plan->model.length;
}

static void adopt(thought *mind, uint32_t index, const lam_plan_result *found) {
    const plan_model *model = &mind->plan->model;
    const planner_goal *goal = &mind->plan->goals[index];
    pursuit *state = mind->pursuit;
    if (found->action_count == 0 || found->actions[0] != lami_plan_current(model, mind->turn)) {
        lami_plan_halt(model, mind->turn, LAM_RESULT_PREEMPTED);
    }
    lam_turn_choose(mind->turn,
                    &(lam_choice){index == state->goal ? "replanned" : "planned", goal->name,
                                  goal->when, .measure = "cost", .value = (float)found->cost});
    state->since = index == state->goal ? state->since : mind->turn->tick;
    state->goal = (uint8_t)index;
    state->patches = 0;
    state->count = 0;
    lami_planner_insert(&mind->steps, 0, found);
}

static void conclude(thought *mind, const lam_plan_result *result) {
    pursuit *state = mind->pursuit;
    const uint32_t goal = state->sought;
    const bool is_patch = state->is_patching && goal == state->goal;
    state->sought = NO_GOAL;
    if (is_patch && is_worth_patching(mind, result)) {
        lami_planner_insert(&mind->steps, mind->gap, result);
        state->patches++;
        lam_turn_choose(mind->turn, &(lam_choice){"repaired", mind->plan->goals[goal].name,
                                                  .measure = "cost", .value = (float)result->cost});
    } else if (is_patch) {
        state->patches = MOST_PATCHES;
    } else if (result->outcome == LAM_PLAN_FOUND) {
        adopt(mind, goal, result);
    } else {
        state->set_aside |= 1U << goal;
        state->set_aside_at = mind->turn->tick;
        if (goal == state->goal) {
            drop_goal(mind);
        }
    }
    if (state->goal != NO_GOAL) {
        state->seen = 0;
        check_steps(mind);
    }
}

static void think(thought *mind) {
    const planner_plan *plan = mind->plan;
    if (mind->pursuit->set_aside != 0 && mind->gap == STEPS_SOUND && find_rival(mind) == NO_GOAL) {
        restore_goals(mind);
    }
    for (uint64_t budget = plan->model.budget; direct_search(mind) && budget > 0;) {
        const lam_plan_result result = lami_planner_run(plan, mind->turn->state, &budget);
        if (result.outcome != LAM_PLAN_SEARCHING) {
            conclude(mind, &result);
        }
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

static lam_result update(lam_turn *turn, const void *memory) {
    const planner_plan *plan = memory;
    const plan_model *model = &plan->model;
    pursuit *state = lam_turn_state(turn, plan->state.pursuit);
    if (!is_sound(plan, turn)) {
        stop(turn, plan, LAM_RESULT_ABANDONED);
        start(turn, plan);
    }
    thought mind = {plan, turn, state,
                    .steps = {model, turn, .actions = lam_turn_state(turn, plan->state.steps),
                              .count = &state->count},
                    .gap = STEPS_SOUND};
    if (lami_plan_look(model, turn, &mind.steps.view)) {
        lami_planner_remove(&mind.steps, 0);
        state->patches = 0;
    }
    weigh_goals(&mind);
    if (turn->failed) {
        return LAM_RESULT_FAILED;
    }
    if (state->goal != NO_GOAL && plan_has(mind.wanted, state->goal)) {
        check_steps(&mind);
    } else if (state->goal != NO_GOAL) {
        if (plan_meets(model, plan->goals[state->goal].wants, &mind.steps.view.now)) {
            restore_goals(&mind);
            return LAM_RESULT_SUCCEEDED;
        }
        drop_goal(&mind);
    }
    think(&mind);
    if (state->count > 0 && mind.gap > 0 && !turn->failed) {
        lami_plan_act(model, turn, &mind.steps.view, mind.steps.actions[0]);
    }
    if (state->goal != NO_GOAL || state->sought != NO_GOAL) {
        return LAM_RESULT_RUNNING;
    }
    return mind.wanted != 0 ? LAM_RESULT_FAILED : LAM_RESULT_SUCCEEDED;
}

static void describe(const lam_turn *turn, const void *memory, lam_writer *text) {
    const planner_plan *plan = memory;
    const pursuit *state = lam_turn_state(turn, plan->state.pursuit);
    if (!is_sound(plan, turn)) {
        return;
    }
    if (state->goal != NO_GOAL) {
        lam_write_text(text, "%s by ", plan->goals[state->goal].name);
        lami_plan_describe(&plan->model, lam_turn_state(turn, plan->state.steps), state->count,
                           text);
    }
    if (state->sought != NO_GOAL) {
        lam_write_text(text, "%s%s %s", state->goal != NO_GOAL ? "; " : "",
                       state->is_patching ? "repairing" : "planning",
                       plan->goals[state->sought].name);
    }
}

lam_task_def lam_planner_use(const lam_planner_def *def) {
    static const lam_setting goal_settings[] = {
        {LAM_SETTING(lam_plan_goal, name, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(lam_plan_goal, wants, LAM_SET_NAMES), .required = true},
        {LAM_SETTING(lam_plan_goal, when, LAM_SET_TEXT)},
        {LAM_SETTING(lam_plan_goal, priority, LAM_SET_TEXT)},
        {LAM_SETTING(lam_plan_goal, commit, LAM_SET_NUMBER)},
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
