/* Follows a path: cuts its corners where it can, slows for sharp ones, and takes special links. */
#include "trip.h"

/* In sizes: the most that it travels between two looks round a turn that is near. */
static const float GLANCE_EVERY = 0.4f;

/* In sizes. From further on it would come back to be jostled at the same place, again and again. */
static const float FURTHEST_BACK = 4;

/* A point that lies between two updates is never further than half a stride from both. */
static const float ON_POINT_IN_STRIDES = 0.6f;

/* In radii: the most by which a taut path on a terrain stands further off a corner than it must. */
static const float CORNER_SLACK = 0.09f;

enum {
    MOST_RESPITE = 3,
    MOST_PASSED = 4, /* points in one look, so that its cost is bounded */
    RETRY_LOOKS = 4, /* after a search that lacked memory, which proves nothing about the goal */
};

float lami_routing_on_point(const routing_trip *trip) {
    const float stride = lam_vec2_length(trip->task->body->velocity) * trip->self->elapsed;
    return lam_max(ROUTING_ON_POINT * trip->size, ON_POINT_IN_STRIDES * stride);
}

static float leg_length(const routing_trip *trip, const lam_path *path, uint32_t to) {
    return lam_plane_distance(trip->self->plane, path->points[to - 1].position,
                              path->points[to].position);
}

/* On even ground a path turns only where a wall is just inside the turn. So a leg that would cut
 * inside the point is blocked, and the map need not be asked, unless the wall has since gone. */
static bool is_short_of_corner(const routing_trip *trip, const lam_waypoint *point) {
    const lam_terrain *terrain = trip->ground->parts.terrain;
    if (trip->state->next == 0 || !terrain || trip->who.caution > 0 || routing_looks_far(trip) ||
        !lam_terrain_suits_jumps(terrain)) {
        return false;
    }
    const lam_plane *plane = trip->self->plane;
    const lam_vec2 before = lam_plane_offset(plane, point->position, point[-1].position);
    const lam_vec2 after = lam_plane_offset(plane, point->position, point[1].position);
    const lam_vec2 here = lam_plane_offset(plane, point->position, trip->task->body->position);
    const float inside = lam_vec2_cross(after, here) * copysignf(1, lam_vec2_cross(after, before));
    return lam_vec2_dot(after, here) < 0 &&
           inside >
               CORNER_SLACK * trip->who.radius * lam_vec2_length(lam_vec2_subtract(after, here));
}

static bool may_pass(const routing_trip *trip, const lam_path *path) {
    const lam_waypoint *point = &path->points[trip->state->next];
    const float distance = lam_vec2_length(routing_offset_to(trip, point->position));
    if (point[1].link.id != 0) {
        /* Several who give way to each other would circle the very place, and none get onto it. */
        const bool gives_way = ((const motion_plan *)trip->self->plan)->avoiding.crowd != NULL;
        return distance <= lam_max((gives_way ? ROUTING_NEAR_TURN : 1) * trip->size,
                                   lami_routing_on_point(trip));
    }
    if (point[0].link.id != 0 || distance <= lami_routing_on_point(trip)) {
        return true;
    }
    const bool near = distance <= ROUTING_NEAR_TURN * trip->size;
    return (near || trip->looking) && !is_short_of_corner(trip, point) &&
           lami_routing_leg(trip, point[1].position, 1) >= (near ? LAM_LEG_OPEN : LAM_LEG_BEST) &&
           lami_routing_can_swing(trip, point[1].position);
}

/* False if it has come to a link that it cannot take after all. */
static bool pass_points(const routing_trip *trip, const lam_path *path) {
    routing_state *state = trip->state;
    const uint32_t was = state->next;
    while (state->next + 1 < path->count && state->next - was < MOST_PASSED && !state->linking &&
           may_pass(trip, path)) {
        const lam_waypoint *point = &path->points[state->next];
        if (point[1].link.id != 0 && !lami_routing_enter_link(trip, point->position, point[1])) {
            return false;
        }
        state->rest = lam_max(state->rest - leg_length(trip, path, ++state->next), 0);
    }
    if (state->next != was) {
        lami_routing_begin_turn(trip);
        lami_navigation_advance(trip->self, trip->ground, trip->task->body->position, state->next);
    }
    return true;
}

/* The agent has moved since the search began, so it heads for the second point if it can. */
static void adopt(routing_trip *trip, const lam_queued_path *queued) {
    routing_state *state = trip->state;
    const lam_path *path = &queued->path;
    state->edition = queued->edition;
    state->mode = ROUTING_PATH;
    state->next = 0;
    state->rest = path->length;
    lami_routing_begin_turn(trip);
    if (path->count > 1 && path->points[1].link.id == 0 &&
        lami_routing_leg(trip, path->points[1].position, ROUTING_KEEP_SHARE) != LAM_LEG_BLOCKED) {
        state->next = 1;
        state->rest = lam_max(state->rest - leg_length(trip, path, 1), 0);
    }
}

void lami_routing_halt(lam_self *self, const motion_task *task) {
    const routing_plan *plan = routing_plan_of(self);
    routing_state *state = lam_self_state(self, plan->state);
    state->mode = ROUTING_HALTED;
    state->cruise = ROUTING_NO_CRUISE;
    /* A squad says so once its members are there too. */
    if (!motion_flag(self, plan->unreachable) && !((const motion_plan *)self->plan)->squad) {
        lami_motion_announce(self, task, plan->unreachable, LAM_TOPIC_UNREACHABLE,
                             lami_routing_why_short(self, task));
    }
}

/* At the last point, with no straight way on to the goal. */
static lam_vec2 end_short(routing_trip *trip, const lam_queued_path *queued) {
    const motion_task *task = trip->task;
    if (queued->waiting) {
        return lami_routing_stand(trip);
    }
    if (queued->path.cut_short && queued->path.length > trip->size) {
        lami_routing_ask(trip, true);
        return lami_routing_stand(trip);
    }
    /* A search too short to get anywhere proves nothing, and a quarry by a wall is as good as
     * caught. */
    if (queued->path.cut_short || task->distance <= task->reach ||
        (task->goal.kind != LAM_GOAL_ARRIVE && queued->path.status == LAM_PATH_FOUND &&
         task->distance <= task->reach + 2 * trip->size)) {
        return trip->straight;
    }
    lami_routing_halt(trip->self, task);
    return lami_routing_stand(trip);
}

/* The sharper the turn at the next point, the sooner it must be able to stop beyond it. */
static float run_on_for(const routing_trip *trip, const lam_path *path, lam_vec2 heading) {
    if (trip->state->next + 1 == path->count) {
        return 0;
    }
    const lam_waypoint *turn = &path->points[trip->state->next];
    const lam_vec2 onward = lam_plane_offset(trip->self->plane, turn[0].position, turn[1].position);
    const float speed = lami_routing_turning_speed(trip, heading, lam_vec2_normalize(onward));
    const float run_on = lam_handling_stopping_distance(&trip->task->handling, speed);
    return trip->task->goal.kind == LAM_GOAL_ARRIVE ? lam_min(run_on, trip->state->rest) : run_on;
}

/* Jostled behind a corner, it goes back to the last point if that is near, or else plans from here.
 */
static void regain_path(routing_trip *trip, const lam_queued_path *queued) {
    routing_state *state = trip->state;
    const lam_path *path = &queued->path;
    if (state->next == 0 || state->linking || queued->waiting ||
        !lami_routing_is_barred(trip, path->points[state->next].position, ROUTING_KEEP_SHARE / 2)) {
        return;
    }
    const lam_waypoint *last = &path->points[state->next - 1];
    if (last[0].link.id == 0 && last[1].link.id == 0 &&
        lami_routing_leg(trip, last->position, ROUTING_KEEP_SHARE) != LAM_LEG_BLOCKED &&
        lam_vec2_length(routing_offset_to(trip, last->position)) <
            lam_min(leg_length(trip, path, state->next), FURTHEST_BACK * trip->size)) {
        state->rest += leg_length(trip, path, state->next--);
        lami_navigation_advance(trip->self, trip->ground, trip->task->body->position, state->next);
    } else {
        lami_routing_ask(trip, false);
    }
}

lam_vec2 lami_routing_head_on(const routing_trip *trip, const lam_path *path) {
    routing_state *state = trip->state;
    motion_task *task = trip->task;
    const lam_vec2 offset = routing_offset_to(trip, path->points[state->next].position);
    const float distance = lam_vec2_length(offset);
    task->way = (motion_way){offset, distance + state->rest, .turns = true};
    state->respite = 0;
    if (distance == 0) {
        return offset;
    }
    if (!routing_is_near_point(trip->self, task, distance)) {
        return lam_vec2_scale(offset, task->handling.speed / distance);
    }
    state->run_on = run_on_for(trip, path, lam_vec2_scale(offset, 1 / distance));
    if (state->next + 1 < path->count) {
        const float strides =
            GLANCE_EVERY * trip->size / (task->handling.speed * trip->self->interval);
        state->respite = (uint8_t)lam_clamp(strides - 1, 0, MOST_RESPITE);
    }
    return routing_slow_for_point(task, state, offset, distance);
}

static lam_vec2 walk(routing_trip *trip, const lam_queued_path *queued) {
    routing_state *state = trip->state;
    const lam_path *path = &queued->path;
    const uint32_t was = state->next;
    if (!pass_points(trip, path)) {
        lami_routing_ask(trip, true);
        return lami_routing_stand(trip);
    }
    if (trip->looking && state->next == was) {
        regain_path(trip, queued);
    }
    if (state->next + 1 == path->count && !state->linking) {
        const float distance =
            lam_vec2_length(routing_offset_to(trip, path->points[state->next].position));
        if ((trip->looking || state->next != was || distance <= ROUTING_NEAR_TURN * trip->size) &&
            lami_routing_go_straight(trip, LAM_LEG_OPEN,
                                     distance <= trip->size ? ROUTING_KEEP_SHARE : 1)) {
            return trip->straight;
        }
        if (distance <= lami_routing_on_point(trip)) {
            return end_short(trip, queued);
        }
    }
    state->cruise = ROUTING_CRUISE_ON_PATH;
    state->point = path->points[state->next].position;
    return lami_routing_head_on(trip, path);
}

/* Those still waiting may find that a throng has earned them a field. */
static lam_vec2 await(routing_trip *trip) {
    lam_vec2 velocity;
    if (lami_routing_join_field(trip)) {
        if (lami_routing_follow_field(trip, &velocity)) {
            return velocity;
        }
        lami_routing_ask(trip, true);
    }
    return lami_routing_wait(trip);
}

lam_vec2 lami_routing_follow(routing_trip *trip) {
    routing_state *state = trip->state;
    const lam_queued_path queued =
        lam_path_queue_path(trip->ground->parts.queue, trip->self->agent.index);
    if (queued.path.status == LAM_PATH_NONE) {
        lami_routing_ask(trip, true); /* the navigation has a new map */
        return lami_routing_wait(trip);
    }
    if (queued.path.status == LAM_PATH_PENDING) {
        state->mode = ROUTING_PATH;
        return motion_flag(trip->self, trip->plan->unreachable) ? lami_routing_stand(trip)
                                                                : await(trip);
    }
    if (queued.out_of_memory) {
        const uint32_t retry_at = trip->self->tick + RETRY_LOOKS * trip->plan->look_ticks;
        state->rethink_at = retry_at < state->rethink_at ? retry_at : state->rethink_at;
        return lami_routing_wait(trip);
    }
    if (queued.path.count == 0) {
        lami_routing_halt(trip->self, trip->task);
        return lami_routing_stand(trip);
    }
    if (queued.edition != state->edition || state->next >= queued.path.count) {
        const bool halted = state->mode == ROUTING_HALTED;
        adopt(trip, &queued);
        const lam_vec2 end = queued.path.points[queued.path.count - 1].position;
        const bool gets_there =
            lam_plane_distance(trip->self->plane, end, state->goal) <= trip->task->reach;
        if (gets_there) {
            lami_routing_lower_flag(trip->self);
        } else if (halted && queued.path.length <= ROUTING_NEAR_TURN * trip->size) {
            state->mode = ROUTING_HALTED;
        }
    }
    return state->mode == ROUTING_HALTED ? lami_routing_stand(trip) : walk(trip, &queued);
}
