/* A network's turn: following a plan, and revising its choices as the world changes.
 *
 * Each revision keeps the choices before one, and plans everything from that one on. To improve a
 * plan, its unfinished choices are tried from the outermost, with earlier methods only. To repair
 * one, they are tried from the fault outwards, with any method.
 */
#include "network_course.h"

#include <string.h>

typedef struct plan_verdict {
    bool is_broken;
    uint32_t action;  /* the first that cannot be relied on */
    uint32_t choices; /* made up to the fault */
} plan_verdict;

/* One turn's thinking. */
typedef struct thought {
    const network_plan *plan;
    lam_turn *turn;
    course *course;
    uint8_t *chosen;
    network_outline *outline;
    plan_view view;
    uint64_t closed;
    uint32_t signature;
    plan_verdict verdict;
    bool has_given_up;
} thought;

/* ---- Checking a plan ---- */

static network_record record_of(const thought *mind) {
    return (network_record){mind->chosen, mind->course->count};
}

static bool is_acting(const thought *mind) {
    return lami_plan_current(&mind->plan->model, mind->turn) != PLAN_NO_ACTION;
}

/* A method's needs are asked only until it begins, and its `when` until it ends. `state` is that
 * after the first `begun` actions, of which those before `cursor` are complete. */
static plan_verdict judge(const thought *mind, network_record record,
                          const network_outline *outline, uint32_t cursor, uint32_t begun,
                          plan_state state) {
    const network_plan *plan = mind->plan;
    uint32_t choice = 0;
    for (uint32_t at = 0; at <= outline->action_count; at++) {
        for (; choice < record.count && outline->first[choice] == at; choice++) {
            const network_method *method = &plan->methods[outline->methods[choice]];
            const bool is_ahead = at >= begun;
            if (((is_ahead || outline->end[choice] > cursor) && (method->gate & mind->closed)) ||
                (is_ahead && !plan_meets(&plan->model, method->needs, &state))) {
                return (plan_verdict){true, at, choice + 1};
            }
        }
        if (at >= begun && at < outline->action_count &&
            !plan_try(&plan->model, mind->view.available, outline->actions[at], &state)) {
            return (plan_verdict){true, at, choice};
        }
    }
    return (plan_verdict){false, outline->action_count, choice};
}

/* Halts an action that cannot go on. Having no plan counts as a fault in its first choice. */
static void check_plan(thought *mind) {
    const plan_model *model = &mind->plan->model;
    const uint32_t cursor = mind->course->cursor;
    mind->verdict = (plan_verdict){true, 0, 1};
    plan_state after;
    if (mind->course->count == 0) {
        if (!lami_plan_foresee(model, mind->turn, &mind->view, &after)) {
            lami_plan_halt(model, mind->turn, LAM_RESULT_ABANDONED);
        }
        return;
    }
    if (is_acting(mind) && lami_plan_foresee(model, mind->turn, &mind->view, &after)) {
        mind->verdict = judge(mind, record_of(mind), mind->outline, cursor, cursor + 1, after);
        if (mind->verdict.action > cursor) {
            return;
        }
    }
    lami_plan_halt(model, mind->turn, LAM_RESULT_ABANDONED);
    mind->verdict = judge(mind, record_of(mind), mind->outline, cursor, cursor, mind->view.now);
}

/* ---- Revising it ---- */

static void begin_search(thought *mind, network_aim aim, uint32_t choice) {
    const network_plan *plan = mind->plan;
    course *state = mind->course;
    const uint32_t first = state->count > 0 ? mind->outline->first[choice] : 0;
    plan_state start = mind->view.now;
    network_request request = {&start, mind->view.available, mind->closed, {mind->chosen, choice}};
    request.done = first < state->cursor ? first : state->cursor;
    request.below = aim == AIM_IMPROVE ? mind->chosen[choice] : plan->method_count;
    if (first > state->cursor && is_acting(mind)) {
        lami_plan_foresee(&plan->model, mind->turn, &mind->view, &start);
        request.done++;
    }
    state->aim = (uint8_t)aim;
    state->revised = (uint8_t)choice;
    if (aim == AIM_PLAN) {
        state->seen = mind->signature;
    }
    lami_network_begin(plan, mind->turn->state, &request);
}

static void repair_before(thought *mind, uint32_t choice) {
    const network_outline *outline = mind->outline;
    const uint32_t cursor = mind->course->cursor;
    /* A task whose actions are all done is unfinished while an empty method in it is in doubt. */
    while (--choice > 0) {
        const uint32_t last = outline->last[choice];
        if (outline->end[choice] > cursor ||
            (last + 1 >= mind->verdict.choices && outline->first[last] >= cursor)) {
            break;
        }
    }
    begin_search(mind, AIM_PLAN, choice);
}

static void improve_from(thought *mind, uint32_t choice) {
    const uint32_t cursor = mind->course->cursor;
    for (; choice < mind->course->count; choice++) {
        const bool is_unfinished =
            mind->outline->end[choice] > cursor || mind->outline->first[choice] > cursor;
        if (is_unfinished && mind->chosen[choice] > 0) {
            begin_search(mind, AIM_IMPROVE, choice);
            return;
        }
    }
}

/* Begins, keeps or drops a search, and returns whether one is under way. */
static bool direct_search(thought *mind) {
    course *state = mind->course;
    const bool is_broken = mind->verdict.is_broken;
    if (state->aim != AIM_NONE && (state->aim == AIM_PLAN) != is_broken) {
        state->aim = AIM_NONE;
        state->seen = 0;
    }
    if (state->aim != AIM_NONE || mind->has_given_up) {
        return state->aim != AIM_NONE;
    }
    if (is_broken) {
        repair_before(mind, mind->verdict.choices);
    } else if (state->seen != mind->signature &&
               mind->turn->tick - state->since >= mind->plan->dwell) {
        state->seen = mind->signature;
        improve_from(mind, 0);
    }
    return state->aim != AIM_NONE;
}

uint32_t lami_network_hash_actions(const network_plan *plan, const network_outline *outline) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < outline->action_count; i++) {
        hash = lam_hash_uint64(hash, plan->model.actions[outline->actions[i]].id.id);
    }
    return (uint32_t)hash;
}

/* A search takes time, so a better plan is first checked against the world as it now is. */
static bool adopt(thought *mind, network_record found, network_aim aim) {
    const network_plan *plan = mind->plan;
    course *state = mind->course;
    network_outline outline;
    if (!lami_network_outline(plan, found, &outline) || state->revised >= found.count) {
        return false;
    }
    const uint32_t first = outline.first[state->revised];
    const uint32_t cursor = first < state->cursor ? first : state->cursor;
    const bool carries_on = cursor < outline.action_count &&
                            outline.actions[cursor] == lami_plan_current(&plan->model, mind->turn);
    plan_state start = mind->view.now;
    if (carries_on) {
        lami_plan_foresee(&plan->model, mind->turn, &mind->view, &start);
    }
    if (aim == AIM_IMPROVE &&
        judge(mind, found, &outline, cursor, cursor + carries_on, start).is_broken) {
        return false;
    }
    if (!carries_on) {
        lami_plan_halt(&plan->model, mind->turn, LAM_RESULT_PREEMPTED);
    }
    const network_method *method = &plan->methods[outline.methods[state->revised]];
    const char *verb = state->count == 0 ? "planned" : aim == AIM_PLAN ? "repaired" : "preferred";
    lam_turn_choose(mind->turn, &(lam_choice){verb, method->name, method->when});
    memcpy(mind->chosen, found.methods, found.count);
    state->count = (uint8_t)found.count;
    state->cursor = (uint8_t)cursor;
    state->actions = lami_network_hash_actions(plan, &outline);
    state->since = mind->turn->tick;
    /* A repair has not looked at the choices around it. */
    state->seen = aim == AIM_PLAN && state->revised > 0 ? 0 : state->seen;
    *mind->outline = outline;
    check_plan(mind);
    return true;
}

static void think(thought *mind) {
    course *state = mind->course;
    for (uint64_t budget = mind->plan->model.budget; direct_search(mind) && budget > 0;) {
        network_record found;
        const lam_plan_outcome outcome =
            lami_network_run(mind->plan, mind->turn->state, &budget, &found).outcome;
        if (outcome == LAM_PLAN_SEARCHING) {
            return;
        }
        const network_aim aim = (network_aim)state->aim;
        state->aim = AIM_NONE;
        if (outcome == LAM_PLAN_FOUND && adopt(mind, found, aim)) {
            continue;
        }
        if (aim == AIM_IMPROVE) {
            improve_from(mind, state->revised + 1U);
        } else if (state->revised > 0) {
            repair_before(mind, state->revised);
        } else {
            state->hopeless = state->seen;
            mind->has_given_up = true;
        }
    }
}

static void look(thought *mind) {
    const network_plan *plan = mind->plan;
    course *state = mind->course;
    if (lami_plan_look(&plan->model, mind->turn, &mind->view)) {
        state->cursor = (uint8_t)(state->cursor + (state->count > 0));
        /* A search under way counted on that action being still to come. */
        state->seen = state->aim != AIM_NONE ? 0 : state->seen;
        state->aim = AIM_NONE;
    }
    for (uint32_t i = 0; i < plan->method_count; i++) {
        const network_method *method = &plan->methods[i];
        mind->closed |= lam_turn_holds(mind->turn, method->when) ? 0 : method->gate;
    }
    mind->signature = lami_plan_signature(&plan->model, &mind->view, mind->closed);
}

static bool is_complete(const thought *mind) {
    return !mind->verdict.is_broken && mind->course->cursor == mind->outline->action_count;
}

lam_result lami_network_follow(const network_plan *plan, lam_turn *turn, network_outline *outline) {
    course *state = lam_turn_state(turn, plan->state.course);
    thought mind = {plan, turn, state, lam_turn_state(turn, plan->state.chosen), outline};
    look(&mind);
    if (turn->failed || (state->count == 0 && state->hopeless == mind.signature)) {
        return LAM_RESULT_FAILED;
    }
    check_plan(&mind);
    if (!is_complete(&mind)) {
        think(&mind);
    }
    if (mind.has_given_up || is_complete(&mind)) {
        return mind.has_given_up ? LAM_RESULT_FAILED : LAM_RESULT_SUCCEEDED;
    }
    /* With no plan, an action is under way only after an edit, and runs until there is one. */
    const uint32_t current = lami_plan_current(&plan->model, turn);
    if (mind.verdict.action > state->cursor) {
        lami_plan_act(&plan->model, turn, &mind.view, outline->actions[state->cursor]);
    } else if (state->count == 0 && current != PLAN_NO_ACTION) {
        lami_plan_act(&plan->model, turn, &mind.view, current);
    }
    return LAM_RESULT_RUNNING;
}
