/* Walls at the end of a way: one between the agent and its goal, or one that the goal is in. */
#include "trip.h"

/* In sizes: the least that a goal in a wall must leave to spare within its reach. */
static const float LEAST_SLACK = 0.05f;

/* The straight way need only be clear until it is this far inside a small goal's reach. */
static const float REACH_SHARE = 0.9f;

static bool stops_short(const motion_task *task) {
    return task->goal.kind == LAM_GOAL_ARRIVE || task->goal.kind == LAM_GOAL_PURSUE;
}

bool lami_routing_is_screened(const lam_self *self, lam_vec2 from, lam_vec2 goal, float size) {
    return routing_plan_of(self)->method != LAM_NAVIGATE_STRAIGHT &&
           lam_walls_screen(lam_world_walls(self->world), self->plane, from,
                            lam_plane_offset(self->plane, from, goal), size);
}

/* It would aim a whole slack inside its reach, which may be inside the building. */
static void stop_at_wall(const lam_self *self, motion_task *task, float size) {
    lam_hit hit;
    if (lami_routing_sweep(self, task->body->position, task->offset, task->body->radius, &hit)) {
        const float spare = task->reach - (1 - hit.share) * task->distance;
        if (spare > 0) {
            task->slack = lam_min(task->slack, lam_max(spare, LEAST_SLACK * size));
        }
    }
}

bool lami_routing_mind_walls(const lam_self *self, motion_task *task) {
    const float size = routing_size(self, task);
    if (task->reach <= size || !routing_is_for_a_place(task->goal.kind) ||
        task->distance > task->reach + size + task->handling.speed * self->elapsed ||
        routing_plan_of(self)->method == LAM_NAVIGATE_STRAIGHT) {
        return false;
    }
    if (lami_routing_is_screened(self, task->body->position, task->goal.position, size)) {
        task->reach = task->slack;
        return true;
    }
    if (stops_short(task) && !motion_flag(self, ((const motion_plan *)self->plan)->arrived)) {
        stop_at_wall(self, task, size);
    }
    return false;
}

void lami_routing_note_walls(lam_self *self, motion_task *task) {
    const lam_own_slot flag = routing_plan_of(self)->walled_off;
    const bool walled_off = lami_routing_mind_walls(self, task);
    if (flag.slot.id != 0 && motion_flag(self, flag) != walled_off) {
        *(bool *)lam_self_edit(self, flag) = walled_off;
        lam_self_explain(self, flag);
    }
}

lam_vec2 lami_routing_straight_end(const routing_trip *trip, float share) {
    const motion_task *task = trip->task;
    const bool is_wide = stops_short(task) && task->reach > trip->size;
    /* A leg that is tested for a thinner body must still end where the whole of it can come. */
    const float spared = is_wide ? task->reach - (LEAST_SLACK + 1 - share) * trip->size
                                 : REACH_SHARE * lam_min(task->reach, trip->size);
    const lam_vec2 end =
        lam_vec2_advance(task->body->position, task->offset,
                         task->distance > spared ? 1 - spared / task->distance : 0);
    return is_wide && lami_routing_is_screened(trip->self, end, task->goal.position, trip->size)
               ? lam_vec2_add(task->body->position, task->offset)
               : end;
}

static bool has_room_at(const lam_self *self, const motion_task *task, lam_vec2 place) {
    const lam_traveller who = {.radius = ROUTING_KEEP_SHARE * task->body->radius};
    return lam_pathfinder_leg((*routing_plan_of(self)->ground)->parts.finder, &who, place,
                              (lam_waypoint){place}) != LAM_LEG_BLOCKED;
}

const char *lami_routing_why_short(const lam_self *self, const motion_task *task) {
    const navigation_parts *parts = &(*routing_plan_of(self)->ground)->parts;
    /* Other maps need not say of a mere place whether a body fits there. */
    const bool can_tell = self->tracing && (parts->terrain || parts->mesh);
    if (can_tell && !has_room_at(self, task, task->body->position)) {
        return "found no room on the map to set out for";
    }
    return can_tell && !has_room_at(self, task, task->goal.position)
               ? "found no room on the map at the goal of"
               : "found no way for";
}
