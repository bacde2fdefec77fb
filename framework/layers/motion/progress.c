/* Notices that an agent has arrived or is stuck, and says so once. */
#include "progress.h"

void lami_motion_announce(lam_self *self, const motion_task *task, lam_own_slot flag,
                          lam_topic topic, const char *verb) {
    const motion_plan *plan = self->plan;
    motion_state *state = lam_self_state(self, plan->state);
    state->reported = lam_name_of(task->winner.source);
    lam_self_because(self,
                     &(lam_reason){verb, task->winner.source, task->winner.cause, task->goal.target,
                                   motion_has_position(task->goal.kind) ? "distance" : NULL,
                                   task->distance});
    *(bool *)lam_self_edit(self, flag) = true;
    lam_self_explain(self, flag);
    const lam_event event = {state->reported, task->goal.target, task->body->position};
    lam_self_post(self, &(lam_post){topic, lam_to_agent(self->agent), LAM_PAYLOAD(event)});
    self->cause = task->winner.cause;
}

void lami_motion_note_goal(lam_self *self, const motion_task *task) {
    const motion_plan *plan = self->plan;
    motion_state *state = lam_self_state(self, plan->state);
    const bool flagged = motion_flag(self, plan->arrived) || motion_flag(self, plan->stuck);
    if (task->goal.kind == state->kind &&
        (!flagged || lam_name_equal(state->reported, lam_name_of(task->winner.source)))) {
        return;
    }
    if (task->goal.kind == LAM_GOAL_WANDER) {
        lam_wander *wander = lam_self_state(self, plan->wandering);
        *wander = (lam_wander){.heading = task->body->heading};
    }
    state->kind = (uint8_t)task->goal.kind;
    state->driving = state->driving && task->goal.kind != LAM_GOAL_NONE;
    motion_lower_flag(self, plan->arrived);
    motion_lower_flag(self, plan->stuck);
    lami_routing_change_goal(self, task->goal.kind);
    lami_avoiding_forget_jam(self);
    motion_restart_watch(task, state);
}

/* A goal that is not a place to stop can be crossed between two updates. */
static float passing_reach(const lam_self *self, const motion_task *task) {
    const lam_vec2 closing = lam_vec2_subtract(task->body->velocity, task->goal.velocity);
    return lam_max(task->reach, lam_vec2_length(closing) * self->elapsed / 2);
}

/* Whether a crowd lets the agent no nearer. That is as of the last update, so of the last goal. */
static bool is_held_off(const lam_self *self, const motion_task *task) {
    const lam_crowd_state *crowd = motion_crowd(self);
    if (!crowd) {
        return false;
    }
    return (crowd->touching && crowd->target == task->goal.target.index + 1) ||
           (crowd->role == LAM_CROWD_BESIDE &&
            lam_plane_distance(self->plane, crowd->goal, task->goal.position) <= task->slack);
}

static bool is_there(const lam_self *self, const motion_task *task) {
    if (motion_is_flight(task->goal.kind)) {
        return task->reach > 0 && task->distance >= task->reach;
    }
    if (task->goal.kind != LAM_GOAL_ARRIVE) {
        return task->distance <= passing_reach(self, task) || is_held_off(self, task);
    }
    if (task->distance > task->reach && !is_held_off(self, task)) {
        return false;
    }
    const float speed = lam_vec2_length(task->body->velocity);
    return speed <= MOTION_REST_SHARE * task->handling.speed &&
           lam_handling_stopping_distance(&task->handling, speed) <= task->slack / 2;
}

/* Leaving takes more than not being there, so that a nudge does not make a second arrival. */
static bool has_left(const lam_self *self, const motion_task *task, lam_vec2 goal_was) {
    if (motion_is_flight(task->goal.kind)) {
        return task->reach == 0 || task->distance < task->reach - task->slack / 2;
    }
    const float reach =
        task->goal.kind == LAM_GOAL_ARRIVE ? task->reach : passing_reach(self, task);
    const lam_crowd_state *crowd = motion_crowd(self);
    const bool stays = crowd && (crowd->role >= LAM_CROWD_THERE || crowd->touching);
    if (task->distance > reach + task->slack && !stays) {
        return true;
    }
    /* A fixed place that jumps is the next stop on a route, however near. A target's position jumps
     * whenever it is sensed anew. */
    return lam_agent_is_null(task->goal.target) &&
           lam_vec2_length_squared(task->goal.velocity) == 0 &&
           lam_plane_distance(self->plane, goal_was, task->goal.position) > task->slack;
}

void lami_motion_note_arrival(lam_self *self, const motion_task *task) {
    const motion_plan *plan = self->plan;
    motion_state *state = lam_self_state(self, plan->state);
    if (!motion_has_position(task->goal.kind)) {
        return;
    }
    if (motion_flag(self, plan->arrived)) {
        if (!has_left(self, task, state->mark)) {
            state->mark = task->goal.position;
            return;
        }
        motion_lower_flag(self, plan->arrived);
        motion_restart_watch(task, state);
    }
    if (is_there(self, task)) {
        motion_lower_flag(self, plan->stuck);
        lami_avoiding_forget_jam(self);
        state->mark = task->goal.position;
        lami_motion_announce(self, task, plan->arrived, LAM_TOPIC_ARRIVED, "arrived for");
    }
}

bool lami_motion_note_jam(lam_self *self, const motion_task *task) {
    const motion_plan *plan = self->plan;
    const lam_crowd_state *crowd = motion_crowd(self);
    if (crowd->since_plan != 0 || crowd->role == LAM_CROWD_BESIDE ||
        !motion_has_position(task->goal.kind) || motion_flag(self, plan->stuck) ||
        !lami_avoiding_note_jam(self, task)) {
        return false;
    }
    motion_restart_watch(task, lam_self_state(self, plan->state));
    lami_motion_announce(self, task, plan->stuck, LAM_TOPIC_STUCK, "got stuck in");
    return true;
}

void lami_motion_note_stall(lam_self *self, const motion_task *task) {
    const motion_plan *plan = self->plan;
    motion_state *state = lam_self_state(self, plan->state);
    const lam_handling *handling = &task->handling;
    const float braking_time = handling->braking > 0 ? handling->speed / handling->braking : 0;
    if (state->stalled < plan->patience + handling->lag + braking_time) {
        return;
    }
    if (lami_routing_try_again(self, task)) {
        motion_restart_watch(task, state);
    } else {
        lami_motion_announce(self, task, plan->stuck, LAM_TOPIC_STUCK, "got stuck in");
    }
}
