/* Places that move with others. */
#include <lamina/techniques/steer/stations.h>

#include "pacing.h"

static const float TOLERANCE_IN_RADII = 0.25f;
static const float FOLLOWING_GAP_IN_RADII = 3;
static const float ORBIT_GAP_IN_RADII = 4;

/* A follower steps aside to this many times the distance at which the leader would brush it. */
static const float STEP_ASIDE = 2;

/* The least share of its speed that it spends on circling a centre which is itself fast. */
static const float LEAST_ORBIT_SHARE = 0.25f;

lam_vec2 lam_steer_keep_station(const lam_steerer *self, const lam_station *station) {
    lam_vec2 offset = offset_to(self, station->position);
    float tolerance = station->tolerance;
    /* A moving station drifts to the edge of any tolerance, and a step in speed there would
     * chatter.
     */
    if (lam_vec2_length_squared(station->velocity) > 0) {
        offset = lam_vec2_subtract(offset, lam_vec2_limit(offset, tolerance));
        tolerance = 0;
    }
    const lam_vec2 closing = close_on(self, offset, station->velocity, tolerance);
    return within_speed(self, lam_vec2_add(station->velocity, closing));
}

const lam_table *lam_bearing_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_bearing, heading, LAM_FLOAT),
        LAM_FIELD(lam_bearing, known, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(lam_bearing, fields);
    return &table;
}

/* Returns the rate of the swing, which never moves a place at `offset` faster than the leader. A
 * leader that is first seen standing is taken to face whichever way is least trouble. */
static float swing(const lam_steerer *self, const lam_steer_body *leader, lam_vec2 offset,
                   lam_bearing *bearing, float seconds) {
    const float speed = lam_vec2_length(leader->velocity);
    const float course = lam_vec2_angle(leader->velocity);
    if (!bearing->known) {
        const lam_vec2 outward = lam_vec2_scale(offset_to(self, leader->position), -1);
        const float handiest = lam_vec2_angle(outward) - lam_vec2_angle(offset);
        *bearing = (lam_bearing){speed > 0 ? course : lam_angle_wrap(handiest), true};
    }
    const float length = lam_max(lam_vec2_length(offset), speed * seconds);
    const float error = lam_angle_wrap(course - bearing->heading);
    const float rate = length > 0 ? lam_clamp(error, -1, 1) * speed / length : 0;
    bearing->heading = lam_angle_wrap(bearing->heading + rate * seconds);
    return rate;
}

static lam_station station_of(const lam_steerer *self, const lam_steer_body *leader, lam_vec2 arm,
                              float rate) {
    return (lam_station){lam_plane_wrap(self->plane, lam_vec2_add(leader->position, arm)),
                         lam_vec2_advance(leader->velocity, lam_vec2_perpendicular(arm), rate),
                         TOLERANCE_IN_RADII * lam_steerer_size(self)};
}

lam_station lam_station_at_offset(const lam_steerer *self, const lam_steer_body *leader,
                                  lam_vec2 offset, lam_bearing *bearing, float seconds) {
    const float rate = swing(self, leader, offset, bearing, seconds);
    return station_of(self, leader, lam_vec2_rotate(offset, lam_vec2_from_angle(bearing->heading)),
                      rate);
}

lam_station lam_station_behind(const lam_steerer *self, const lam_steer_body *leader, float gap,
                               lam_bearing *bearing, float seconds) {
    const float touching = lam_steerer_size(self) + leader->radius;
    gap = lam_or_default(gap, FOLLOWING_GAP_IN_RADII * lam_steerer_size(self));
    const lam_vec2 behind = {-(touching + gap), 0};
    swing(self, leader, behind, bearing, seconds);
    /* The way that it must keep out of is where the leader is going now. */
    const lam_vec2 forward = lam_vec2_length_squared(leader->velocity) > 0
                                 ? lam_vec2_normalize(leader->velocity)
                                 : lam_vec2_from_angle(bearing->heading);
    const lam_vec2 outward = lam_vec2_scale(offset_to(self, leader->position), -1);
    const float along = lam_vec2_dot(forward, outward);
    const float aside = lam_vec2_cross(forward, outward);
    const float ahead = touching > 0 ? lam_clamp(1 + along / touching, 0, 1) : 0;
    const float in_the_way = lam_clamp(STEP_ASIDE - fabsf(aside) / touching, 0, 1);
    const lam_vec2 passing = {lam_lerp(behind.x, along, in_the_way),
                              (aside < 0 ? -STEP_ASIDE : STEP_ASIDE) * touching};
    const lam_vec2 trailing = lam_vec2_rotate(behind, lam_vec2_from_angle(bearing->heading));
    const lam_vec2 detour = lam_vec2_subtract(lam_vec2_rotate(passing, forward), trailing);
    lam_station station = station_of(self, leader, lam_vec2_advance(trailing, detour, ahead), 0);
    station.tolerance = lam_lerp(lam_max(gap / 3, station.tolerance), station.tolerance, ahead);
    return station;
}

lam_station lam_station_between(const lam_steerer *self, const lam_steer_body *ward,
                                const lam_steer_body *threat, float distance) {
    const lam_vec2 line = lam_plane_offset(self->plane, ward->position, threat->position);
    const lam_vec2 drift = lam_vec2_subtract(threat->velocity, ward->velocity);
    const float length = lam_vec2_length(line);
    if (distance > 0 && distance < length / 2) {
        const float rate = lam_vec2_cross(line, drift) / (length * length);
        return station_of(self, ward, lam_vec2_scale(line, distance / length), rate);
    }
    lam_station station = station_of(self, ward, lam_vec2_scale(line, 0.5f), 0);
    station.velocity = lam_vec2_advance(ward->velocity, drift, 0.5f);
    return station;
}

static float orbit_distance(const lam_steerer *self, const lam_steer_body *center, float distance) {
    return lam_or_default(distance, center->radius + ORBIT_GAP_IN_RADII * lam_steerer_size(self));
}

lam_vec2 lam_steer_orbit(const lam_steerer *self, const lam_steer_body *center, float distance,
                         bool reverse) {
    distance = orbit_distance(self, center, distance);
    const lam_vec2 offset = offset_to(self, center->position);
    const float length = lam_vec2_length(offset);
    const lam_vec2 inward = length > 0 ? lam_vec2_scale(offset, 1 / length) : lam_vec2_make(-1, 0);
    const float closing = gentle_speed(self, fabsf(length - distance));
    const float top = self->handling.speed;
    const float spare = lam_max(top - lam_vec2_length(center->velocity), LEAST_ORBIT_SHARE * top);
    const float circling = speed_left(lam_min(spare, circling_speed(self, distance)), closing);
    const lam_vec2 local = {length > distance ? closing : -closing, reverse ? circling : -circling};
    return within_speed(self, lam_vec2_add(center->velocity, lam_vec2_rotate(local, inward)));
}
