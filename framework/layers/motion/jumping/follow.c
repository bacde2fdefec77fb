/* One update of a jumper: from its goal to a pilot's wish, and from the pilot's move to the bus. */
#include "../progress.h"

/* A goal to travel at a velocity is a place this many seconds ahead. */
static const float TRAVEL_AHEAD = 1;

/* It wanders at this share of its top speed, unless the goal has a pace. */
static const float WANDER_PACE = 0.5f;

static lam_jump_wish wish_for(lam_self *self, const motion_task *task) {
    const motion_plan *plan = self->plan;
    const lam_goal *goal = &task->goal;
    const float step = lam_jumps_measures(plan->jumping->ability->jumps).speed;
    lam_jump_wish wish = {
        LAM_JUMP_ARRIVE,
        goal->position,
        lam_vec2_scale(goal->velocity, self->tick_seconds),
        task->reach,
        .pace = task->handling.speed * self->tick_seconds / step,
    };
    /* A top speed that has been through seconds and back may be a rounding short. */
    const bool flat_out =
        lam_or_default(goal->pace, 1) >= 1 && lam_self_float(self, plan->speed) == 0;
    wish.pace = flat_out ? 0 : wish.pace;
    switch (goal->kind) {
    case LAM_GOAL_STOP:
        wish.kind = LAM_JUMP_STAY;
        break;
    case LAM_GOAL_FLEE:
    case LAM_GOAL_EVADE:
        wish.kind = LAM_JUMP_FLEE;
        break;
    case LAM_GOAL_WANDER:
        wish.kind = LAM_JUMP_ROAM;
        wish.pace = goal->pace == 0 ? lam_or_default(wish.pace, WANDER_PACE) : wish.pace;
        wish.luck = lam_random_below(self->random, UINT32_MAX);
        break;
    case LAM_GOAL_TRAVEL:
        wish.position = lam_vec2_advance(self->body->position, goal->velocity, TRAVEL_AHEAD);
        wish.pace = lam_min(lam_vec2_length(wish.velocity) / step, lam_or_default(wish.pace, 1));
        wish.kind = wish.pace > 0 ? LAM_JUMP_ARRIVE : LAM_JUMP_STAY;
        break;
    case LAM_GOAL_ARRIVE:
        break;
    case LAM_GOAL_PURSUE:
        wish.kind = goal->distance > 0 ? LAM_JUMP_ARRIVE : LAM_JUMP_CHARGE;
        break;
    default:
        wish.kind = LAM_JUMP_CHARGE;
        break;
    }
    return wish;
}

/* False if it has no body to move, or has failed. */
static bool steer(lam_self *self, const lam_jump_wish *wish, lam_jump_move *move) {
    const motion_plan *plan = self->plan;
    jumping_ability *ability = plan->jumping->ability;
    jumping_state *state = lam_self_state(self, plan->model_state);
    jumping_body body = {.bytes = {0}};
    if (!ability->def.recall(ability->def.graph.jumper.user, self->world, self->agent,
                             body.bytes)) {
        return false;
    }
    lam_error error;
    error.status = LAM_OK;
    *move = lam_jump_pilot_steer(lam_self_state(self, plan->jumping->pilot), ability->search, wish,
                                 body.bytes, &error);
    if (error.status != LAM_OK) {
        lam_self_fail(self, "%s", error.message);
        return false;
    }
    if (move->needs_mending) {
        lami_jumping_ask_for_mending(self, ability, move->mend);
    }
    state->moving = wish->kind != LAM_JUMP_STAY || move->standing != LAM_JUMP_THERE;
    if (motion_flag(self, plan->jumping->leaping) != move->leaping) {
        *(bool *)lam_self_edit(self, plan->jumping->leaping) = move->leaping;
        lam_self_explain(self, plan->jumping->leaping);
    }
    return true;
}

static void press(lam_self *self, uint32_t buttons, int32_t priority) {
    const motion_plan *plan = self->plan;
    lam_self_write(self, plan->buttons, &(lam_write){LAM_PAYLOAD(buttons), .priority = priority});
}

/* A goal that moves may be out of reach only while it is in a jump of its own. */
static void note_reach(lam_self *self, const motion_task *task, const lam_jump_move *move) {
    const motion_plan *plan = self->plan;
    jumping_state *state = lam_self_state(self, plan->model_state);
    const lam_own_slot flag = lami_routing_flag(self);
    if (move->standing == LAM_JUMP_WAITING) {
        return;
    }
    if (move->standing != LAM_JUMP_UNREACHABLE || motion_flag(self, plan->arrived) ||
        !motion_has_position(task->goal.kind)) {
        state->balked = 0;
        motion_lower_flag(self, flag);
        return;
    }
    state->balked = lam_min(state->balked + self->elapsed, plan->patience);
    const bool still = lam_vec2_length_squared(task->goal.velocity) == 0;
    if (!motion_flag(self, flag) && (still || state->balked >= plan->patience)) {
        lami_motion_announce(self, task, flag, LAM_TOPIC_UNREACHABLE, "found no way for");
    }
}

/* A run-up goes backward and a jump goes nowhere at first, so progress is no measure. What counts
 * is that the body does not do what its own step function says. */
static void note_hindrance(lam_self *self, const motion_task *task, const lam_jump_move *move) {
    const motion_plan *plan = self->plan;
    motion_state *state = lam_self_state(self, plan->state);
    const float more = move->hindered && state->driving ? self->elapsed : -self->elapsed;
    state->stalled = lam_clamp(state->stalled + more, 0, plan->patience);
    if (state->stalled == 0) {
        motion_lower_flag(self, plan->stuck);
    } else if (state->stalled >= plan->patience && !motion_flag(self, plan->stuck)) {
        lami_motion_announce(self, task, plan->stuck, LAM_TOPIC_STUCK, "got stuck in");
    }
    state->driving = lam_self_standing(self, plan->buttons) == LAM_STANDING_WINNING;
}

static void serve(lam_self *self, motion_task *task) {
    const lam_vehicle vehicle = lami_motion_vehicle(self, task);
    if (!lami_motion_prepare_task(self, &vehicle, task)) {
        return;
    }
    const lam_jump_wish wish = wish_for(self, task);
    lam_jump_move move;
    if (!steer(self, &wish, &move)) {
        return;
    }
    press(self, move.buttons, task->winner.priority);
    /* The pilot knows better how near the body can come, and that the top of a jump is no rest. */
    if (wish.kind == LAM_JUMP_ARRIVE && move.standing == LAM_JUMP_THERE) {
        task->distance = lam_min(move.distance, task->reach);
    } else {
        task->distance = move.distance;
    }
    const bool hops_at_it = move.leaping && task->goal.kind == LAM_GOAL_ARRIVE;
    if (hops_at_it && task->distance <= task->reach && lam_vec2_length(wish.velocity) == 0) {
        task->goal.kind = LAM_GOAL_SEEK;
    }
    lami_motion_note_arrival(self, task);
    note_reach(self, task, &move);
    note_hindrance(self, task, &move);
}

/* When its goal ends it still lands and stops, below every other source. */
static void stand_down(lam_self *self) {
    const motion_plan *plan = self->plan;
    const jumping_state *state = lam_self_state(self, plan->model_state);
    lam_jump_move move;
    if (state->moving && steer(self, &(lam_jump_wish){LAM_JUMP_STAY}, &move)) {
        press(self, move.buttons, INT32_MIN);
    }
}

void lami_jumping_update(lam_self *self) {
    const motion_plan *plan = self->plan;
    while (motion_next(self)) {
        if (plan->member) {
            lami_member_update(self);
        }
        motion_task task = {self->body};
        task.winner = lam_self_read(self, LAM_SIGNAL_MOVE, LAM_PAYLOAD(task.goal));
        self->cause = task.winner.cause;
        lami_motion_note_goal(self, &task);
        if (task.goal.kind != LAM_GOAL_NONE) {
            serve(self, &task);
        } else {
            stand_down(self);
        }
    }
}
