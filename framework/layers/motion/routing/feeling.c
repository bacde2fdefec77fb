/* Gets a body along by touch, with no map: the dim methods, and a stuck agent's detour. */
#include "trip.h"

#include <lamina/techniques/navigate/potential.h>

#include <string.h>

/* In sizes: the least stride; how far it may run on while it has a wall in hand; and how far ahead
 * a flight's goal is put. */
static const float LEAST_STRIDE = 0.25f;
static const float RUN_ON_AT_WALL = 0.5f;
static const float FLIGHT_GOAL = 16;

/* Against a pull of 1, this holds a body about half a radius off a wall. */
static const float WALL_PUSH = 2;

static const lam_table *table_for(lam_navigate_method method) {
    return method == LAM_NAVIGATE_BUMP        ? lam_bump_table()
           : method == LAM_NAVIGATE_WALL      ? lam_detour_table()
           : method == LAM_NAVIGATE_POTENTIAL ? lam_descent_table()
                                              : NULL;
}

void lami_routing_declare_feeling(lam_builder *builder, routing_plan *plan) {
    const lam_table *table = table_for(plan->method);
    if (table) {
        plan->feeling = lam_builder_state(builder, table->name, table, 1);
    }
}

void lami_routing_forget_feeling(lam_self *self) {
    const routing_plan *plan = routing_plan_of(self);
    const lam_table *table = table_for(plan->method);
    if (table) {
        memset(lam_self_state(self, plan->feeling), 0, table->size);
    }
}

lam_groper lami_routing_groper(const lam_self *self, const motion_task *task) {
    const float size = routing_size(self, task);
    const float stride = lam_vec2_length(task->body->velocity) * self->elapsed;
    return (lam_groper){lami_routing_walls(self), self->plane, task->body->position, size,
                        lam_max(stride, LEAST_STRIDE * size)};
}

lam_vec2 lami_routing_feel_along(motion_task *task, const lam_groper *body, lam_vec2 direction,
                                 float speed, bool at_wall) {
    float room = lam_handling_stopping_distance(&task->handling, speed);
    lam_hit hit;
    if (lam_walls_sweep(body->walls, body->plane, body->position, lam_vec2_scale(direction, room),
                        body->radius, &hit)) {
        room = lam_max(room * hit.share, LEAST_STRIDE * body->radius / 2);
    }
    if (at_wall) {
        room = lam_min(room, RUN_ON_AT_WALL * body->radius);
        task->way.turns = true;
        task->way.offset = lam_vec2_scale(direction, body->radius);
    }
    return lam_vec2_scale(direction,
                          lam_min(speed, lam_handling_safe_speed(&task->handling, room)));
}

/* A wanderer that bumps goes straight between walls, and one that follows them keeps to the first.
 */
static lam_vec2 roam(lam_self *self, motion_task *task, const lam_groper *body, lam_vec2 straight) {
    const routing_plan *plan = routing_plan_of(self);
    void *memory = lam_self_state(self, plan->feeling);
    const float speed = task->handling.speed;
    if (plan->method == LAM_NAVIGATE_BUMP) {
        return lami_routing_feel_along(task, body, lam_bump_step(memory, body, NULL, self->random),
                                       speed, false);
    }
    lam_wall_hold *hold = &((lam_detour *)memory)->hold;
    const lam_vec2 direction =
        lam_wall_follow(hold, body, lam_vec2_normalize(straight), LAM_HAND_EITHER);
    return lami_routing_feel_along(task, body, direction, speed, hold->hand != LAM_HAND_EITHER);
}

static lam_vec2 goal_for(lam_self *self, const motion_task *task, float size, lam_vec2 straight) {
    if (motion_is_flight(task->goal.kind)) {
        return lam_vec2_advance(task->body->position, lam_vec2_normalize(straight),
                                FLIGHT_GOAL * size);
    }
    routing_state *state = lam_self_state(self, routing_plan_of(self)->state);
    if (lam_plane_distance(self->plane, state->goal, task->goal.position) > 2 * size) {
        lami_routing_forget_feeling(self);
        lami_routing_lower_flag(self);
    }
    state->goal = task->goal.position;
    return state->goal;
}

lam_vec2 lami_routing_feel(lam_self *self, motion_task *task, lam_vec2 straight) {
    const routing_plan *plan = routing_plan_of(self);
    const lam_groper body = lami_routing_groper(self, task);
    const bool fleeing = motion_is_flight(task->goal.kind);
    if (task->goal.kind == LAM_GOAL_WANDER) {
        return plan->method == LAM_NAVIGATE_POTENTIAL ? straight
                                                      : roam(self, task, &body, straight);
    }
    const lam_vec2 goal = goal_for(self, task, body.radius, straight);
    if (!fleeing && task->distance <= task->reach + body.stride) {
        return straight;
    }
    void *memory = lam_self_state(self, plan->feeling);
    const lam_detour *detour = NULL;
    lam_vec2 direction;
    if (plan->method == LAM_NAVIGATE_BUMP) {
        direction = lam_bump_step(memory, &body, &goal, self->random);
    } else if (plan->method == LAM_NAVIGATE_WALL) {
        detour = memory;
        direction = lam_detour_step(memory, &body, goal);
    } else {
        const lam_potential field = {&(lam_charge){goal, .strength = 1}, 1,
                                     .wall_strength = WALL_PUSH};
        detour = &((const lam_descent *)memory)->detour;
        direction = lam_descent_step(memory, &field, &body);
    }
    if (detour && detour->laps > 0 && !fleeing && !motion_flag(self, plan->unreachable)) {
        lami_motion_announce(self, task, plan->unreachable, LAM_TOPIC_UNREACHABLE,
                             "found no way for");
    }
    if (lam_vec2_length_squared(direction) == 0) {
        return straight; /* hemmed in, which is for the watch on its progress to notice */
    }
    return lami_routing_feel_along(task, &body, direction, lam_vec2_length(straight),
                                   detour && detour->hold.hand != LAM_HAND_EITHER);
}
