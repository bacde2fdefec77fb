/* Chooses between going straight, a path and a field, and knows when to choose again. */
#include "trip.h"

/* A goal that has moved by this share of the way to it is another place, and the old way is no use
 * in the meantime. */
static const float JUMP_SHARE = 0.5f;

/* A brief look reaches as far as the agent walks from one to the next, this many times over. */
static const float BRIEF_REACH = 1.5f;

lam_leg lami_routing_leg(const routing_trip *trip, lam_vec2 to, float share) {
    lam_traveller who = trip->who;
    who.radius *= share;
    return lam_pathfinder_leg(trip->ground->parts.finder, &who, trip->task->body->position,
                              (lam_waypoint){to});
}

float lami_routing_brief_reach(const routing_trip *trip) {
    const lam_self *self = trip->self;
    const float seconds =
        lam_max((float)trip->plan->look_ticks * self->tick_seconds, self->interval);
    return BRIEF_REACH * seconds * trip->task->handling.speed + trip->size;
}

bool lami_routing_is_barred(const routing_trip *trip, lam_vec2 to, float share) {
    const lam_terrain *terrain = trip->ground->parts.terrain;
    /* Other maps need not say anything of a leg that ends nowhere in particular. */
    if (!terrain || routing_looks_far(trip)) {
        return lami_routing_leg(trip, to, share) == LAM_LEG_BLOCKED;
    }
    const lam_vec2 from = trip->task->body->position;
    const lam_vec2 way =
        lam_vec2_limit(routing_offset_to(trip, to), lami_routing_brief_reach(trip));
    return !lam_terrain_is_clear(terrain, from, lam_vec2_add(from, way), share * trip->who.radius);
}

static void put_off_rethinking(const routing_trip *trip) {
    const routing_plan *plan = trip->plan;
    const uint32_t ticks = plan->rethink_ticks > 0 ? plan->rethink_ticks
                           : trip->who.caution > 0 ? plan->danger_rethink_ticks
                                                   : 0;
    const uint32_t tick = trip->self->tick;
    trip->state->rethink_at = ticks > 0 && ticks < UINT32_MAX - tick ? tick + ticks : UINT32_MAX;
    trip->state->able = trip->able;
}

void lami_routing_let_go(lam_self *self, routing_state *state) {
    navigation *ground = *routing_plan_of(self)->ground;
    if (ground && routing_is_on_path(state)) {
        state->edition = 0;
        lami_navigation_drop(self, ground);
    }
    lami_routing_leave_link(self, state);
    state->mode = ROUTING_UNDECIDED;
    state->cruise = ROUTING_NO_CRUISE;
}

bool lami_routing_go_straight(routing_trip *trip, lam_leg least, float share) {
    routing_state *state = trip->state;
    const lam_vec2 end = lami_routing_straight_end(trip, share);
    const bool turns = state->mode == ROUTING_PATH || state->mode == ROUTING_FIELD;
    const lam_leg leg = lami_routing_leg(trip, end, share);
    state->held = leg == LAM_LEG_BLOCKED;
    if (leg < least || (turns && share == 1 && !lami_routing_can_swing(trip, end))) {
        return false;
    }
    if (turns) {
        lami_routing_begin_turn(trip);
    }
    lami_routing_let_go(trip->self, state);
    if (trip->task->goal.kind == LAM_GOAL_ARRIVE) {
        lami_routing_clear_shelf(trip->self, state);
    }
    lami_routing_lower_flag(trip->self);
    state->mode = ROUTING_STRAIGHT;
    state->goal = trip->task->goal.position;
    state->revision = lam_pathfinder_revision(trip->ground->parts.finder);
    return true;
}

lam_path_query lami_routing_query(const routing_trip *trip, lam_vec2 goal) {
    const motion_task *task = trip->task;
    return (lam_path_query){
        .from = task->body->position,
        .to = goal,
        .who = trip->who,
        .snap = lam_min(lam_max(task->goal.distance, 2 * trip->size) + trip->ground->parts.grain,
                        LAM_MAX_LENGTH),
        .step_limit = trip->plan->step_limit,
        .partial = !trip->plan->stay,
        .smooth = true,
    };
}

void lami_routing_ask(routing_trip *trip, bool fresh) {
    routing_state *state = trip->state;
    lam_self *self = trip->self;
    fresh = fresh || !routing_is_on_path(state);
    state->goal = trip->task->goal.position;
    const lam_path_query query = lami_routing_query(trip, state->goal);
    lami_navigation_request(self, trip->ground, &query, trip->task->winner.priority, fresh);
    if (fresh) {
        state->mode = ROUTING_PATH;
        state->next = UINT32_MAX;
        state->edition = lam_path_queue_path(trip->ground->parts.queue, self->agent.index).edition;
    }
}

lam_vec2 lami_routing_stand(const routing_trip *trip) {
    trip->task->way =
        (motion_way){.remaining = trip->task->distance, .turns = true, .waiting = true};
    return lam_vec2_make(0, 0);
}

lam_vec2 lami_routing_wait(routing_trip *trip) {
    /* Over dear ground it may as well set out, rather than halt for the moment that a search takes.
     */
    routing_state *state = trip->state;
    if (!state->held) {
        state->held =
            lami_routing_leg(trip, lami_routing_straight_end(trip, 1), 1) == LAM_LEG_BLOCKED;
    }
    return state->held ? lami_routing_stand(trip) : trip->straight;
}

static bool is_edited_ahead(const routing_trip *trip) {
    const lam_pathfinder *finder = trip->ground->parts.finder;
    const uint32_t since = trip->state->revision;
    trip->state->revision = lam_pathfinder_revision(finder);
    if (since == trip->state->revision) {
        return false;
    }
    const lam_vec2 from = trip->task->body->position;
    const lam_vec2 to = lam_vec2_add(from, trip->task->offset);
    const float radius = trip->who.radius;
    return lam_pathfinder_touched(
        finder, since,
        lam_vec2_make(lam_min(from.x, to.x) - radius, lam_min(from.y, to.y) - radius),
        lam_vec2_make(lam_max(from.x, to.x) + radius, lam_max(from.y, to.y) + radius));
}

/* Returns whether it has asked for a fresh path, of which the queue knows nothing yet. */
static bool choose(routing_trip *trip, bool jumped) {
    put_off_rethinking(trip);
    const float share = trip->state->mode == ROUTING_STRAIGHT && !jumped ? ROUTING_KEEP_SHARE : 1;
    if (jumped) {
        lami_routing_let_go(trip->self, trip->state);
        lami_routing_lower_flag(trip->self);
    }
    if (lami_routing_go_straight(trip, LAM_LEG_BEST, share) || lami_routing_join_field(trip) ||
        lami_routing_resume(trip)) {
        return false;
    }
    const bool fresh = !routing_is_on_path(trip->state);
    lami_routing_ask(trip, fresh);
    return fresh;
}

static bool must_choose(routing_trip *trip, float moved) {
    const routing_state *state = trip->state;
    const motion_task *task = trip->task;
    if (state->mode == ROUTING_UNDECIDED || state->mode > ROUTING_FIELD ||
        routing_has_drifted(task, moved)) {
        return true;
    }
    if (state->able != trip->able || trip->self->tick >= state->rethink_at) {
        return true;
    }
    if (state->mode != ROUTING_STRAIGHT) {
        return false;
    }
    if (is_edited_ahead(trip)) {
        return lami_routing_leg(trip, lami_routing_straight_end(trip, 1), ROUTING_KEEP_SHARE) ==
               LAM_LEG_BLOCKED;
    }
    return trip->looking &&
           lami_routing_is_barred(trip, lami_routing_straight_end(trip, 1), ROUTING_KEEP_SHARE);
}

/* On a path, a goal that stays put comes into view as the last corner is cut. So it is looked for
 * only now and then, unless something has changed. */
static bool may_see_goal(const routing_trip *trip, float moved) {
    const routing_state *state = trip->state;
    return state->mode != ROUTING_PATH || state->next == UINT32_MAX || moved > 0 ||
           trip->who.caution > 0 || is_edited_ahead(trip) || routing_looks_far(trip);
}

lam_vec2 lami_routing_navigate(routing_trip *trip) {
    routing_state *state = trip->state;
    const motion_task *task = trip->task;
    lam_vec2 velocity;
    if (state->linking && lami_routing_cross(trip, &velocity)) {
        return velocity;
    }
    const float moved = lam_plane_distance(trip->self->plane, state->goal, task->goal.position);
    state->held = state->held && !trip->looking;
    if (must_choose(trip, moved)) {
        if (choose(trip, moved > lam_max(2 * trip->size, JUMP_SHARE * task->distance))) {
            return lami_routing_wait(trip);
        }
    } else if (trip->looking && state->mode != ROUTING_STRAIGHT && may_see_goal(trip, moved)) {
        lami_routing_go_straight(trip, LAM_LEG_BEST, 1);
    }
    if (state->mode == ROUTING_STRAIGHT) {
        state->cruise = ROUTING_CRUISE_STRAIGHT;
        return trip->straight;
    }
    if (state->mode != ROUTING_FIELD) {
        return lami_routing_follow(trip);
    }
    if (lami_routing_follow_field(trip, &velocity)) {
        return velocity;
    }
    lami_routing_ask(trip, true);
    return lami_routing_wait(trip);
}
