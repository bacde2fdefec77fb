/* A journey that a reflex interrupts is mostly taken up again a few steps from where it stopped.
 * So its path is left in the queue, which goes on checking it against edits. */
#include "trip.h"

/* Of the way that is left: how far it may have strayed. The old way is then longer than a new one
 * by no more than twice that, and mostly it passes the same corners. */
static const float STRAYING_SHARE = ROUTING_DRIFT_SHARE;

uint32_t lami_routing_path_to_shelve(const lam_self *self, const routing_state *state) {
    const routing_plan *plan = routing_plan_of(self);
    if (!routing_is_on_path(state)) {
        return state->edition;
    }
    /* What else goes into a search may have changed by then. */
    const navigation *ground = *plan->ground;
    if (!ground || state->mode != ROUTING_PATH || plan->ability_count > 0 ||
        plan->rethink_ticks > 0 || state->linking || ((const motion_plan *)self->plan)->squad ||
        routing_caution(ground, lam_self_float(self, plan->caution)) > 0) {
        return 0;
    }
    const lam_queued_path queued = lam_path_queue_path(ground->parts.queue, self->agent.index);
    return queued.path.status == LAM_PATH_FOUND && !queued.waiting &&
                   queued.edition == state->edition && state->next < queued.path.count
               ? state->edition
               : 0;
}

void lami_routing_clear_shelf(lam_self *self, routing_state *state) {
    navigation *ground = *routing_plan_of(self)->ground;
    if (state->edition != 0 && !routing_is_on_path(state)) {
        state->edition = 0;
        if (ground) {
            lami_navigation_drop(self, ground);
        }
    }
}

static float distance_from_leg(const routing_trip *trip, const lam_waypoint *end) {
    const lam_vec2 offset = routing_offset_to(trip, end->position);
    const lam_vec2 leg = lam_plane_offset(trip->self->plane, end[-1].position, end->position);
    const float squared = lam_vec2_length_squared(leg);
    const float share = squared > 0 ? lam_clamp(lam_vec2_dot(offset, leg) / squared, 0, 1) : 0;
    return lam_vec2_length(lam_vec2_advance(offset, leg, -share));
}

bool lami_routing_resume(routing_trip *trip) {
    routing_state *state = trip->state;
    if (state->edition == 0 || routing_is_on_path(state) || trip->who.caution > 0) {
        return false;
    }
    const lam_queued_path queued =
        lam_path_queue_path(trip->ground->parts.queue, trip->self->agent.index);
    const lam_waypoint *points = queued.path.points;
    const uint32_t count = queued.path.count, next = queued.next > 0 ? queued.next : 1;
    const lam_vec2 goal = trip->task->goal.position;
    if (queued.edition != state->edition || queued.waiting || next >= count ||
        points[count - 1].position.x != goal.x || points[count - 1].position.y != goal.y) {
        return false;
    }
    float rest = 0;
    for (uint32_t i = next + 1; i < count; i++) {
        rest += lam_plane_distance(trip->self->plane, points[i - 1].position, points[i].position);
    }
    const float left = rest + lam_vec2_length(routing_offset_to(trip, points[next].position));
    if (distance_from_leg(trip, &points[next]) > STRAYING_SHARE * left ||
        lami_routing_leg(trip, points[next].position, ROUTING_KEEP_SHARE) != LAM_LEG_BEST) {
        return false;
    }
    state->mode = ROUTING_PATH;
    state->goal = goal;
    state->next = next;
    state->rest = rest;
    lami_routing_begin_turn(trip);
    return true;
}
