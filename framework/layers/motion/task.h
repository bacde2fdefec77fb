/* The steps from a goal to a wanted velocity that nearly every update takes, inline so that an
 * update is one stretch of code. What is rare lies in goal.c. */
#ifndef LAMINA_MOTION_TASK_H
#define LAMINA_MOTION_TASK_H

#include "plan.h"

/* The default of "near enough". */
#define MOTION_SLACK_IN_RADII 0.5f

/* goal.c. The first fails the agent, with the reason why its task cannot be prepared. */
void lami_motion_refuse_task(lam_self *self, const motion_task *task, float speed_trait);
lam_vec2 lami_motion_wanted_velocity(lam_self *self, const motion_task *task);

static inline float motion_largest_in(const lam_goal *goal) {
    return lam_max(lam_max(fabsf(goal->position.x), fabsf(goal->position.y)),
                   lam_max(fabsf(goal->velocity.x), fabsf(goal->velocity.y)));
}

static inline bool motion_is_sound(const lam_goal *goal, float speed_trait) {
    return goal->kind <= LAM_GOAL_LANE &&
           lam_min(lam_min(goal->distance, goal->pace), speed_trait) >= 0 &&
           lam_max(motion_largest_in(goal), speed_trait) <= LAM_MAX_LENGTH;
}

/* False if the agent has failed. */
static inline bool motion_check_task(lam_self *self, const motion_task *task, float speed_trait) {
    if (LAM_RARELY(!motion_is_sound(&task->goal, speed_trait))) {
        lami_motion_refuse_task(self, task, speed_trait);
        return false;
    }
    return true;
}

/* Fills in the rest of a task that has its goal, and its handling at full pace. */
static inline void motion_measure_task(const lam_self *self, motion_task *task) {
    const lam_goal *goal = &task->goal;
    /* A point has no size to go by, so it goes by how far it moves before it can respond. */
    const float slack = task->body->radius > 0 ? MOTION_SLACK_IN_RADII * task->body->radius
                                               : task->handling.speed * motion_response(self);
    task->handling.speed *= lam_min(lam_or_default(goal->pace, 1), 1);
    task->slack = goal->distance > 0 ? lam_min(slack, goal->distance) : slack;
    task->reach = goal->distance > 0 || motion_is_flight(goal->kind) ? goal->distance : slack;
    const lam_vec2 offset = lam_plane_offset(self->plane, task->body->position, goal->position);
    task->offset = offset;
    task->distance = lam_vec2_length(offset);
}

/* The same, given the handling, which it also shows as a fact. False if the agent has failed. */
static inline bool motion_take_task(lam_self *self, motion_task *task, lam_handling handling) {
    const motion_plan *plan = self->plan;
    if (!(handling.speed > 0)) {
        lami_motion_refuse_task(self, task, 0);
        return false;
    }
    *(lam_handling *)lam_self_edit(self, plan->handling) = task->handling = handling;
    motion_measure_task(self, task);
    return true;
}

/* How far it has to go to a point just inside the goal's reach. */
static inline float motion_way_left(const motion_task *task) {
    return task->distance - (task->reach - task->slack);
}

/* Most of a trip is too far out for braking to matter, and this spares it the square roots. */
static inline bool motion_is_far_out(const motion_task *task, lam_vec2 velocity) {
    const float fastest = task->handling.speed + fabsf(velocity.x) + fabsf(velocity.y);
    return motion_way_left(task) >
           task->slack + lam_handling_stopping_distance(&task->handling, fastest);
}

static inline lam_vec2 motion_at_full_speed(const motion_task *task) {
    return lam_vec2_scale(task->offset, task->handling.speed / task->distance);
}

#endif
