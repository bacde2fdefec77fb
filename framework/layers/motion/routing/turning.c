/* A body cannot turn on the spot at speed. These keep its swing from carrying it into a wall. */
#include "trip.h"

/* In sizes: how wide it may swing without looking. */
static const float SWING = 0.1f;

/* A turn is over once the sideways speed is below this share of top speed. */
static const float TURNED_SHARE = 0.03f;

/* Until then it asks for only this much more speed onward, for each unit that it has sideways. */
static const float GAIN_IN_TURN = 0.3f;

static lam_vec2 sideways_of(lam_vec2 velocity, lam_vec2 direction) {
    return lam_vec2_advance(velocity, direction, -lam_vec2_dot(velocity, direction));
}

/* The turn begins at once, so there is no lag to allow for. */
static lam_handling prompt(const routing_trip *trip) {
    return (lam_handling){trip->task->handling.speed, trip->task->handling.braking};
}

bool lami_routing_can_swing(const routing_trip *trip, lam_vec2 to) {
    const lam_body *body = trip->task->body;
    const lam_vec2 direction =
        lam_vec2_normalize(lam_plane_offset(trip->self->plane, body->position, to));
    const lam_vec2 sideways = sideways_of(body->velocity, direction);
    const float speed = lam_vec2_length(sideways);
    const lam_handling handling = prompt(trip);
    const float swing = lam_handling_stopping_distance(&handling, speed);
    if (swing <= SWING * trip->size) {
        return true;
    }
    lam_traveller who = trip->who;
    who.radius *= 1 - SWING;
    const lam_vec2 widest = lam_vec2_advance(body->position, sideways, swing / speed);
    return lam_pathfinder_leg(trip->ground->parts.finder, &who, widest, (lam_waypoint){to}) !=
           LAM_LEG_BLOCKED;
}

float lami_routing_turning_speed(const routing_trip *trip, lam_vec2 heading, lam_vec2 onward) {
    const lam_handling handling = prompt(trip);
    const float sharpness =
        lam_vec2_dot(heading, onward) > 0 ? fabsf(lam_vec2_cross(heading, onward)) : 1;
    const float sideways = lam_handling_safe_speed(&handling, SWING * trip->size);
    return sideways < sharpness * handling.speed ? sideways / sharpness : handling.speed;
}

/* A crowd may keep an agent from ever lining up, so a turn also ends with time. */
void lami_routing_begin_turn(const routing_trip *trip) {
    trip->state->turning_until = trip->self->tick + trip->plan->look_ticks;
}

lam_vec2 lami_routing_turn(const lam_self *self, const motion_task *task, lam_vec2 wanted) {
    routing_state *state = lam_self_state(self, routing_plan_of(self)->state);
    if (self->tick > state->turning_until) {
        return wanted;
    }
    const lam_vec2 velocity = task->body->velocity;
    const lam_vec2 direction = lam_vec2_normalize(wanted);
    const float sideways = lam_vec2_length(sideways_of(velocity, direction));
    const lam_handling *handling = &task->handling;
    /* What can be shed within this update needs no holding back for. */
    if (sideways <= TURNED_SHARE * handling->speed || handling->braking == 0 ||
        sideways <= handling->braking * self->elapsed) {
        state->turning_until = 0;
        return wanted;
    }
    return lam_vec2_limit(wanted,
                          lam_max(lam_vec2_dot(velocity, direction), 0) + GAIN_IN_TURN * sideways);
}
