#include "planner_steps.h"

#include <string.h>

static bool is_acting(const planner_steps *steps) {
    return lami_plan_current(steps->model, steps->turn) != PLAN_NO_ACTION;
}

uint32_t lami_planner_find_gap(planner_steps *steps, plan_needs goal, plan_state *state) {
    if (!lami_plan_foresee(steps->model, steps->turn, &steps->view, state)) {
        lami_plan_halt(steps->model, steps->turn, LAM_RESULT_ABANDONED);
        *state = steps->view.now;
    }
    for (uint32_t at = is_acting(steps); at < *steps->count; at++) {
        if (!plan_try(steps->model, steps->view.available, steps->actions[at], state)) {
            return at;
        }
    }
    return plan_meets(steps->model, goal, state) ? STEPS_SOUND : *steps->count;
}

/* From step `first` on, leaves out those from `from` up to `to` and any that then cannot be done,
 * provided that the goal is still reached. */
static bool drop_if_spare(planner_steps *steps, plan_needs goal, plan_state state, uint32_t first,
                          uint32_t from, uint32_t to) {
    uint8_t kept[LAM_PLAN_MAX_LENGTH];
    uint32_t count = 0;
    for (uint32_t at = first; at < *steps->count; at++) {
        if ((at < from || at >= to) &&
            plan_try(steps->model, steps->view.available, steps->actions[at], &state)) {
            kept[count++] = steps->actions[at];
        }
    }
    if (!plan_meets(steps->model, goal, &state)) {
        return false;
    }
    memcpy(steps->actions + first, kept, count);
    *steps->count = (uint8_t)(first + count);
    return true;
}

/* Later steps go first, so that of two alike the one under way keeps its progress. */
void lami_planner_trim(planner_steps *steps, plan_needs goal) {
    plan_state after;
    const uint32_t first = is_acting(steps);
    if (lami_plan_foresee(steps->model, steps->turn, &steps->view, &after)) {
        for (uint32_t at = *steps->count; at-- > first;) {
            if (at < *steps->count) {
                drop_if_spare(steps, goal, after, first, at, at + 1);
            }
        }
    }
    for (uint32_t to = *steps->count; to > 0; to--) {
        if (drop_if_spare(steps, goal, steps->view.now, 0, 0, to)) {
            lami_plan_halt(steps->model, steps->turn, LAM_RESULT_ABANDONED);
            return;
        }
    }
}

void lami_planner_remove(planner_steps *steps, uint32_t at) {
    --*steps->count;
    memmove(steps->actions + at, steps->actions + at + 1, *steps->count - at);
}

void lami_planner_insert(planner_steps *steps, uint32_t at, const lam_plan_result *added) {
    memmove(steps->actions + at + added->action_count, steps->actions + at, *steps->count - at);
    memcpy(steps->actions + at, added->actions, added->action_count);
    *steps->count = (uint8_t)(*steps->count + added->action_count);
}
