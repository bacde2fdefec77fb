/* A planner's turn: choosing a goal, planning for it, and keeping the plan sound. */
#include "planner_pursuit.h"

#include "planner_steps.h"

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
        const bool is_in_hand = i == mind->pursuit->goal || i == mind->pursuit->sought;
        if (lam_turn_holds(mind->turn,
                           is_in_hand && goal->as_long_as ? goal->as_long_as : goal->when) &&
            !plan_meets(&plan->model, goal->wants, &mind->steps.view.now)) {
            mind->wanted |= 1U << i;
            mind->priorities[i] = lam_turn_value(mind->turn, goal->priority, 0);
        }
    }
}

static bool outranks(const thought *mind, uint32_t rival, uint32_t holder) {
    const float bar = mind->priorities[holder] + mind->plan->margin;
    return mind->priorities[rival] > bar || (mind->priorities[rival] == bar && rival < holder);
}

static bool may_take_over(const thought *mind, uint32_t goal) {
    const pursuit *state = mind->pursuit;
    if (!plan_has(mind->wanted & ~state->set_aside, goal)) {
        return false;
    }
    return state->goal == NO_GOAL ||
           (mind->turn->tick - state->since >= mind->plan->goals[state->goal].dwell &&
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
    state->aim = AIM_AFRESH;
    if (goal == state->goal && state->count > 0 && state->patches < MOST_PATCHES) {
        state->aim = AIM_BRIDGE;
    } else if (goal == state->goal) {
        /* To begin more of the old plan would take the agent away from the search's start. */
        mind->gap = state->count = lami_plan_current(&plan->model, mind->turn) != PLAN_NO_ACTION;
        lami_plan_foresee(&plan->model, mind->turn, &mind->steps.view, &mind->at_gap);
        if (lami_plan_is_invested(&plan->model, mind->turn, &mind->steps.view)) {
            state->aim = AIM_SEQUEL;
        }
    }
    if (state->aim != AIM_AFRESH) {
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

/* A goal is taken up for its condition, or else for the first thing sensed that it finds wanting.
 */
static const lam_expression *grounds_of(const thought *mind, const planner_goal *goal) {
    const plan_model *model = &mind->plan->model;
    for (uint32_t i = 0; !goal->when && i < goal->wants.count; i++) {
        const plan_needs one = {&goal->wants.conditions[i], 1};
        const lam_expression *sense = model->facts[model->conditions[*one.conditions].fact].sense;
        if (sense && !plan_meets(model, one, &mind->steps.view.now)) {
            return sense;
        }
    }
    return goal->when;
}

static void adopt(thought *mind, uint32_t index, const lam_plan_result *found) {
    const plan_model *model = &mind->plan->model;
    const planner_goal *goal = &mind->plan->goals[index];
    pursuit *state = mind->pursuit;
    const bool follows =
        state->aim == AIM_SEQUEL && state->count + found->action_count <= model->length;
    state->count = follows ? state->count : 0;
    if (!follows &&
        (found->action_count == 0 || found->actions[0] != lami_plan_current(model, mind->turn))) {
        lami_plan_halt(model, mind->turn, LAM_RESULT_PREEMPTED);
    }
    lam_turn_choose(
        mind->turn,
        &(lam_choice){index == state->goal ? "replanned" : "planned", goal->name,
                      grounds_of(mind, goal), .measure = "cost", .value = (float)found->cost,
                      .kind = index == state->goal ? LAM_CHOICE_NOTES : LAM_CHOICE_BEGINS});
    state->since = index == state->goal ? state->since : mind->turn->tick;
    state->goal = (uint8_t)index;
    state->goal_name = lam_name_of(goal->name);
    state->patches = 0;
    lami_planner_insert(&mind->steps, state->count, found);
}

static void conclude(thought *mind, const lam_plan_result *result) {
    pursuit *state = mind->pursuit;
    const uint32_t goal = state->sought;
    const bool is_patch = state->aim == AIM_BRIDGE && goal == state->goal;
    state->sought = NO_GOAL;
    if (is_patch && is_worth_patching(mind, result)) {
        lami_planner_insert(&mind->steps, mind->gap, result);
        state->patches++;
        lam_turn_choose(mind->turn,
                        &(lam_choice){"repaired", mind->plan->goals[goal].name, .measure = "cost",
                                      .value = (float)result->cost, .kind = LAM_CHOICE_NOTES});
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

lam_result lami_planner_pursue(const planner_plan *plan, lam_turn *turn) {
    const plan_model *model = &plan->model;
    pursuit *state = lam_turn_state(turn, plan->state.pursuit);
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
