/* Notices that an agent has a new goal, has arrived or is stuck. These are the tests of every
 * update, in the order that they run; what follows from them is in progress.c. */
#ifndef LAMINA_MOTION_PROGRESS_H
#define LAMINA_MOTION_PROGRESS_H

#include "plan.h"

/* Below this share of its speed an agent has come to rest. */
#define MOTION_REST_SHARE 0.05f

/* Below this share of the speed that it wants, an agent is getting nowhere. */
#define MOTION_PROGRESS_SHARE 0.1f

/* How far one that is stuck in a crowd must get, to be free again. */
#define MOTION_FREED_IN_RADII 3

/* The urgency at which a crowd has held it up for long. Steps aside do not bring it lower. */
#define MOTION_LONG_HELD_UP 0.6f

/* progress.c. The third is true if the jam has made it stuck. */
void lami_motion_note_goal(lam_self *self, const motion_task *task);
void lami_motion_note_arrival(lam_self *self, const motion_task *task);
bool lami_motion_note_jam(lam_self *self, const motion_task *task);
void lami_motion_note_stall(lam_self *self, const motion_task *task);

static inline void motion_restart_watch(const motion_task *task, motion_state *state) {
    state->mark = task->body->position;
    state->stalled = 0;
}

/* False only where lami_motion_note_goal() would do nothing. */
static inline bool motion_may_be_new(const lam_self *self, const motion_task *task) {
    const motion_plan *plan = self->plan;
    const motion_state *state = lam_self_state(self, plan->state);
    return task->goal.kind != state->kind || motion_flag(self, plan->arrived) ||
           motion_flag(self, plan->stuck);
}

/* Likewise for lami_motion_note_arrival(). */
static inline bool motion_may_be_there(const lam_self *self, const motion_task *task) {
    if (motion_flag(self, ((const motion_plan *)self->plan)->arrived)) {
        return true;
    }
    if (task->goal.kind != LAM_GOAL_ARRIVE) {
        return task->reach > 0 || !motion_is_flight(task->goal.kind);
    }
    const lam_crowd_state *crowd = motion_crowd(self);
    return task->distance <= task->reach ||
           (crowd && (crowd->touching || crowd->role == LAM_CROWD_BESIDE));
}

/* Progress is ground gained the wanted way, not speed: a body may run on the spot, or circle. */
static inline void motion_note_progress(lam_self *self, const motion_task *task, lam_vec2 wanted) {
    const motion_plan *plan = self->plan;
    motion_state *state = lam_self_state(self, plan->state);
    if (motion_flag(self, plan->arrived)) {
        return;
    }
    const float wanted_squared = lam_vec2_length_squared(wanted);
    const lam_crowd_state *crowd = motion_crowd(self);
    if (crowd && crowd->urgency > MOTION_LONG_HELD_UP && wanted_squared > 0 &&
        lami_motion_note_jam(self, task)) {
        return;
    }
    const float least = MOTION_REST_SHARE * task->handling.speed;
    const float too_little = motion_is_flight(task->goal.kind) ? least * least : 0;
    const int trying =
        (int)state->driving & (int)!task->way.waiting & (int)(wanted_squared > too_little);
    const lam_vec2 moved = lam_plane_offset(self->plane, state->mark, task->body->position);
    const float gained = lam_vec2_dot(moved, wanted);
    const int gets_on =
        !trying | (gained >= MOTION_PROGRESS_SHARE * plan->patience * wanted_squared);
    if (LAM_RARELY(motion_flag(self, plan->stuck))) {
        /* In a jam, being jostled to and fro frees nobody. */
        const bool freed =
            !crowd || lam_vec2_length(moved) > MOTION_FREED_IN_RADII * task->body->radius;
        if (!trying || (freed && gets_on)) {
            motion_lower_flag(self, plan->stuck);
            motion_restart_watch(task, state);
        } else if (freed && gained < 0) {
            state->mark = task->body->position;
        }
        return;
    }
    /* Ground lost to a knock or to braking need not be won back first. No branch could foresee when
     * the watch starts anew. */
    const lam_vec2 *marks[2] = {&state->mark, &task->body->position};
    state->mark = *marks[gets_on | (gained < 0)];
    const float stalls[2] = {state->stalled + self->elapsed, 0};
    state->stalled = stalls[gets_on];
    if (LAM_RARELY(state->stalled >= plan->patience)) {
        lami_motion_note_stall(self, task);
    }
}

#endif
