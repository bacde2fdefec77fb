/* From a goal to the velocity that serves it. */
#include "task.h"

const char *lami_motion_goal_text(uint32_t kind) {
    static const char *const texts[] = {
        [LAM_GOAL_NONE] = "none",     [LAM_GOAL_STOP] = "stop",
        [LAM_GOAL_SEEK] = "seek",     [LAM_GOAL_FLEE] = "flee",
        [LAM_GOAL_ARRIVE] = "arrive", [LAM_GOAL_PURSUE] = "pursue",
        [LAM_GOAL_EVADE] = "evade",   [LAM_GOAL_INTERCEPT] = "intercept",
        [LAM_GOAL_WANDER] = "wander", [LAM_GOAL_TRAVEL] = "travel",
        [LAM_GOAL_DODGE] = "dodge",   [LAM_GOAL_LANE] = "lane",
    };
    return kind < LAM_COUNT(texts) ? texts[kind] : NULL;
}

void lami_motion_refuse_task(lam_self *self, const motion_task *task, float speed_trait) {
    const lam_goal *goal = &task->goal;
    if (lami_motion_goal_text(goal->kind) == NULL) {
        lam_self_fail(self, "the goal from '%s' has the kind %u; use a lam_goal_kind",
                      task->winner.source, (unsigned)goal->kind);
    } else if (goal->distance < 0 || goal->pace < 0) {
        lam_self_fail(self, "the goal from '%s' has a negative %s; use 0 for the default",
                      task->winner.source, goal->pace < 0 ? "pace" : "distance");
    } else if (motion_largest_in(goal) > LAM_MAX_LENGTH) {
        lam_self_fail(self, "the goal from '%s' has %g in its position or velocity; the most is %g",
                      task->winner.source, (double)motion_largest_in(goal), (double)LAM_MAX_LENGTH);
    } else if (!(speed_trait >= 0 && speed_trait <= LAM_MAX_LENGTH)) {
        lam_self_fail(self, "the trait 'speed' is %g; it must be from 0 to %g", (double)speed_trait,
                      (double)LAM_MAX_LENGTH);
    } else {
        lam_self_fail(self,
                      "its %s has no speed; give the body a radius, the model a top speed, or the "
                      "agent the trait 'speed'",
                      ((const motion_plan *)self->plan)->model->name);
    }
}

bool lami_motion_prepare_task(lam_self *self, const lam_vehicle *vehicle, motion_task *task) {
    const motion_plan *plan = self->plan;
    return motion_check_task(self, task, vehicle->speed) &&
           motion_take_task(self, task, plan->model->handling(self, vehicle));
}

/* Closes on a point just inside the goal's reach, in a frame that moves at `drift`. */
static lam_vec2 approach(const lam_self *self, const motion_task *task, lam_vec2 drift) {
    const float remaining = motion_way_left(task);
    if (remaining <= 0) {
        return lam_vec2_make(0, 0);
    }
    /* Working from the agent keeps small offsets exact far from the origin. */
    const lam_mover mover = {.velocity = lam_vec2_subtract(task->body->velocity, drift)};
    if (motion_is_far_out(task, mover.velocity)) {
        return motion_at_full_speed(task);
    }
    return lam_steer_arrive(self->plane, &mover,
                            lam_vec2_scale(task->offset, remaining / task->distance),
                            task->slack / 2, &task->handling);
}

/* Given a distance to keep, a pursuer closes no faster than lets it fall in with its target. */
static lam_vec2 pursue(const lam_self *self, const motion_task *task) {
    const lam_goal *goal = &task->goal;
    const float speed = task->handling.speed;
    const float braking_range =
        task->reach + lam_handling_stopping_distance(&task->handling, speed);
    if (goal->distance == 0 || task->distance > braking_range) {
        return lam_steer_pursue(self->plane, task->body->position, goal->position, goal->velocity,
                                speed);
    }
    return lam_vec2_limit(lam_vec2_add(goal->velocity, approach(self, task, goal->velocity)),
                          speed);
}

static bool has_stepped_aside(const lam_self *self, const motion_task *task) {
    const lam_crowd_state *crowd = motion_crowd(self);
    return crowd && crowd->role != LAM_CROWD_BESIDE && task->distance > task->reach;
}

lam_vec2 lami_motion_wanted_velocity(lam_self *self, const motion_task *task) {
    const motion_plan *plan = self->plan;
    const lam_goal *goal = &task->goal;
    const lam_plane *plane = self->plane;
    const lam_vec2 position = task->body->position;
    const float speed = task->handling.speed;
    const float speed_until_there = motion_flag(self, plan->arrived) ? 0 : speed;
    const lam_vec2 still = {0, 0};
    switch (goal->kind) {
    case LAM_GOAL_SEEK:
    case LAM_GOAL_DODGE:
        return lam_steer_seek(plane, position, goal->position, speed);
    case LAM_GOAL_FLEE:
        return lam_steer_flee(plane, position, goal->position, speed_until_there);
    case LAM_GOAL_ARRIVE:
        return speed_until_there > 0 || has_stepped_aside(self, task) ? approach(self, task, still)
                                                                      : still;
    case LAM_GOAL_PURSUE:
        return pursue(self, task);
    case LAM_GOAL_EVADE:
        return lam_steer_evade(plane, position, goal->position, goal->velocity, speed_until_there);
    case LAM_GOAL_INTERCEPT:
        return lam_steer_intercept(plane, position, goal->position, goal->velocity, speed);
    case LAM_GOAL_WANDER:
        return lam_steer_wander(lam_self_state(self, plan->wandering), &plan->wander, self->random,
                                speed, self->elapsed);
    case LAM_GOAL_TRAVEL:
        return lam_vec2_limit(goal->velocity, speed);
    default:
        return still;
    }
}
