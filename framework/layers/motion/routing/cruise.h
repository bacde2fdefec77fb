/* Between two looks at its way, an agent mostly just carries on. lami_routing_steer() says in
 * `cruise` how it may, and the next updates do so from the agent's own state for as long as these
 * few tests pass. They touch neither the path nor the map. */
#ifndef LAMINA_MOTION_CRUISE_H
#define LAMINA_MOTION_CRUISE_H

#include "../task.h"
#include "trip.h"

static inline bool routing_was_walled_off(const lam_self *self) {
    const lam_own_slot flag = routing_plan_of(self)->walled_off;
    return flag.slot.id != 0 && motion_flag(self, flag);
}

/* False only where lami_routing_note_walls() would do nothing. */
static inline bool routing_may_be_walled_off(const lam_self *self, const motion_task *task) {
    const lam_own_slot flag = routing_plan_of(self)->walled_off;
    return flag.slot.id != 0 && (task->reach > routing_size(self, task) || motion_flag(self, flag));
}

static inline bool routing_cruise_on_path(const lam_self *self, motion_task *task,
                                          routing_state *state, const navigation *ground,
                                          lam_vec2 *wanted) {
    if (lam_path_queue_followable(ground->parts.queue, self->agent.index) != state->edition) {
        return false;
    }
    const lam_vec2 offset = lam_plane_offset(self->plane, task->body->position, state->point);
    const float distance = lam_vec2_length(offset);
    if (!routing_is_near_point(self, task, distance)) {
        *wanted = lam_vec2_scale(offset, task->handling.speed / distance);
    } else if (state->respite > 0 && distance > lam_max(ROUTING_ON_POINT * routing_size(self, task),
                                                        routing_longest_stride(self, task))) {
        state->respite--;
        *wanted = routing_slow_for_point(task, state, offset, distance);
    } else {
        return false;
    }
    task->way = (motion_way){offset, distance + state->rest, .turns = true};
    return true;
}

static inline bool routing_cruise_straight(lam_self *self, motion_task *task,
                                           const routing_state *state, const navigation *ground,
                                           lam_vec2 *wanted) {
    if (state->revision != lam_pathfinder_revision(ground->parts.finder)) {
        return false;
    }
    task->way = (motion_way){task->offset, task->distance};
    *wanted = task->goal.kind == LAM_GOAL_ARRIVE && motion_is_far_out(task, task->body->velocity)
                  ? motion_at_full_speed(task)
                  : lami_motion_wanted_velocity(self, task);
    return true;
}

/* Stands in for lami_routing_steer(), or else returns false and has done nothing. */
static inline bool routing_cruise(lam_self *self, motion_task *task, lam_vec2 *wanted) {
    const routing_plan *plan = routing_plan_of(self);
    routing_state *state = lam_self_state(self, plan->state);
    const navigation *ground = *plan->ground;
    if (state->cruise == ROUTING_NO_CRUISE || self->tick >= state->look_at || !ground ||
        motion_flag(self, ((const motion_plan *)self->plan)->arrived)) {
        return false;
    }
    if (state->cruise >= ROUTING_CRUISE_UNHINDERED) {
        task->way = (motion_way){task->offset, task->distance};
        const lam_vec2 straight = lami_motion_wanted_velocity(self, task);
        *wanted = state->cruise == ROUTING_CRUISE_ESCAPING ? lami_routing_run(self, task, straight)
                                                           : straight;
        return true;
    }
    const lam_vec2 goal = task->goal.position;
    const bool has_moved = goal.x != state->goal.x || goal.y != state->goal.y;
    if (self->tick >= state->rethink_at ||
        (has_moved &&
         routing_has_drifted(task, lam_plane_distance(self->plane, state->goal, goal)))) {
        return false;
    }
    if (!(state->cruise == ROUTING_CRUISE_ON_PATH
              ? routing_cruise_on_path(self, task, state, ground, wanted)
              : routing_cruise_straight(self, task, state, ground, wanted))) {
        return false;
    }
    if (self->tick <= state->turning_until) {
        *wanted = lami_routing_turn(self, task, *wanted);
    }
    return true;
}

#endif
