/* From an agent's task to what the crowd asks, and back. It is part of nearly every update. */
#ifndef LAMINA_MOTION_GIVING_WAY_H
#define LAMINA_MOTION_GIVING_WAY_H

#include "../plan.h"

/* A queue is a jam once nobody ahead has got anywhere for this many times the layer's patience. */
static const float QUEUE_PATIENCE = 4;

static const float MOST_DETOUR = 1.1f;

/* Nobody stands beside a goal that is still round a wall. Neighbours differ in all of this, so it
 * has no branch. */
static inline bool avoiding_has_place_to_stay(const motion_task *task) {
    const lam_goal *goal = &task->goal;
    const bool stays =
        goal->kind == LAM_GOAL_ARRIVE || (goal->kind == LAM_GOAL_PURSUE && goal->distance > 0 &&
                                          lam_vec2_length_squared(goal->velocity) == 0);
    const bool is_nearly_straight =
        (int)!task->way.turns | (int)(task->way.remaining <= MOST_DETOUR * task->distance);
    return (int)stays & (int)(task->reach >= goal->distance) & (int)is_nearly_straight;
}

static inline bool avoiding_is_after_target(const lam_self *self, const lam_goal *goal) {
    return !lam_agent_is_null(goal->target) && motion_has_position(goal->kind) &&
           !motion_is_flight(goal->kind) && goal->kind != LAM_GOAL_DODGE &&
           lam_agent_exists(self->world, goal->target);
}

/* A trait that is NaN counts as 0. */
static inline float avoiding_trait(const lam_self *self, lam_slot trait, float least, float most) {
    const float value = lam_self_float(self, trait);
    return LAM_RARELY(islessgreater(value, 0)) ? lam_clamp(value, least, most) : 0;
}

/* Field by field, since a whole one would be cleared and copied besides. */
LAM_ALWAYS_INLINE void avoiding_describe(const lam_self *self, const motion_task *task,
                                         lam_vec2 wanted, lam_crowd_agent *agent) {
    const motion_plan *motion = self->plan;
    const avoiding_plan *plan = &motion->avoiding;
    const lam_handling *handling = &task->handling;
    agent->body = avoiding_body(self->agent.index, self->body);
    agent->speed = handling->speed;
    agent->wanted = wanted;
    agent->goal = task->goal.position;
    agent->reach = task->reach * (float)avoiding_has_place_to_stay(task);
    agent->space = avoiding_trait(self, plan->personal_space, 0, LAM_MAX_LENGTH);
    agent->lag =
        lam_max(handling->lag, handling->braking > 0 ? handling->speed / handling->braking : 0);
    agent->priority =
        avoiding_trait(self, plan->priority, -AVOIDING_MOST_RIGHT, AVOIDING_MOST_RIGHT);
    agent->horizon = plan->horizon;
    agent->tags = plan->tags;
    agent->ignored = plan->ignored;
    agent->target = avoiding_is_after_target(self, &task->goal) ? task->goal.target.index + 1 : 0;
    if (LAM_RARELY(motion->member)) {
        agent->priority += lami_member_right_of_way(self);
    }
}

/* Standing in a queue, or beside a goal that is taken, is no fault. */
static inline bool avoiding_is_waiting(const lam_self *self) {
    const motion_plan *plan = self->plan;
    const lam_crowd_state *state = lam_self_state(self, plan->avoiding.state);
    const int queues = (int)state->queueing &
                       (int)(state->jammed < QUEUE_PATIENCE * plan->patience) &
                       (int)!motion_flag(self, plan->stuck);
    return (int)(state->role == LAM_CROWD_BESIDE) | queues;
}

static inline bool avoiding_is_on_its_way(const lam_crowd_state *state) {
    return state->role == LAM_CROWD_MOVING || state->role == LAM_CROWD_BOUND;
}

/* One that has only a velocity to obey need not turn for every sidestep. */
static inline lam_vec2 avoiding_steady_facing(const lam_body *body, lam_vec2 wanted) {
    return lam_vec2_advance(body->velocity, wanted, 0.5f);
}

#endif
