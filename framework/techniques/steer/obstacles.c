/* Steering round circles. Each bars a cone of velocities, and the answer is an edge of some cone
 * that lies in no other. */
#include <lamina/techniques/steer/avoiding.h>

#include "pacing.h"

static const float GAP_IN_RADII = 0.5f;
static const float SPARE_SECONDS = 1;

/* An obstacle slower than this share of the steerer's speed will still be there when it arrives. */
static const float STILL_SHARE = 0.1f;

/* How much nearness to the present velocity counts, beside nearness to the wanted one. */
static const float LOYALTY = 1.5f;

/* What a barred way costs, beside 1 for a change of velocity by its top speed. The steepness makes
 * one that is barred at once ten times dearer still. */
static const float MEETING_COST = 12;
static const float STEEPNESS = 0.9f;

/* The swerve grows from nothing at the horizon to its whole at this share of it. */
static const float WHOLE_SWERVE_SHARE = 0.6f;

/* An obstacle's margin is cut to just short of a goal that lies in it. */
static const float GOAL_CLEARANCE = 0.98f;

enum {
    MOST_HEEDED = 16
};

typedef struct cone {
    lam_vec2 offset, velocity;
    float reach;     /* between centres */
    float touching;  /* the same without the gap */
    float clearance; /* the distance less the reach */
    lam_vec2 spread; /* the unit vector of the angle from its axis to an edge */
} cone;

typedef struct outlook {
    const lam_steerer *self;
    float horizon;
    float range;
    cone cones[MOST_HEEDED]; /* nearest first */
    uint32_t count;
} outlook;

static bool is_still(const lam_steerer *self, lam_vec2 velocity) {
    return lam_vec2_length(velocity) <= STILL_SHARE * self->handling.speed;
}

static void heed(outlook *ahead, cone added) {
    const float distance = lam_vec2_length(added.offset);
    const float closing = ahead->self->handling.speed + lam_vec2_length(added.velocity);
    added.clearance = distance - added.reach;
    if (!(added.clearance < closing * ahead->horizon && distance > 0)) {
        return;
    }
    /* From within its reach the edges lean outward, the more the deeper. */
    const float cosine = added.clearance > 0 ? speed_left(distance, added.reach) / distance
                                             : added.clearance / added.reach;
    added.spread = lam_vec2_make(cosine, speed_left(1, cosine));
    uint32_t place = ahead->count;
    for (; place > 0 && ahead->cones[place - 1].clearance > added.clearance; place--) {
        if (place < MOST_HEEDED) {
            ahead->cones[place] = ahead->cones[place - 1];
        }
    }
    if (place < MOST_HEEDED) {
        ahead->cones[place] = added;
        ahead->count += ahead->count < MOST_HEEDED;
    }
}

/* Seconds until a velocity leads within the cone's reach; the horizon if it does not by then. */
static float time_to_meet(const outlook *ahead, const cone *barred, lam_vec2 velocity) {
    const lam_vec2 closing = lam_vec2_subtract(velocity, barred->velocity);
    const float speed = lam_vec2_length(closing);
    const float distance = barred->clearance + barred->reach;
    const float onward = speed > 0 ? lam_vec2_dot(closing, barred->offset) / speed : -distance;
    if (onward <= barred->spread.x * distance) {
        return ahead->horizon;
    }
    const float miss = lam_vec2_cross(closing, barred->offset) / speed;
    const float travel = barred->clearance > 0 ? onward - speed_left(barred->reach, miss) : 0;
    if (ahead->range > 0 && travel > ahead->range && is_still(ahead->self, barred->velocity)) {
        return ahead->horizon;
    }
    return lam_min(travel / speed, ahead->horizon);
}

static float time_clear(const outlook *ahead, lam_vec2 velocity, const cone *passed) {
    float soonest = ahead->horizon;
    for (const cone *barred = ahead->cones; barred != ahead->cones + ahead->count; barred++) {
        soonest =
            barred == passed ? soonest : lam_min(soonest, time_to_meet(ahead, barred, velocity));
    }
    return soonest;
}

/* The same for bodies without their gaps, up to `seconds`. */
static float time_to_touch(const outlook *ahead, lam_vec2 velocity, float seconds) {
    for (const cone *barred = ahead->cones; barred != ahead->cones + ahead->count; barred++) {
        const lam_vec2 closing = lam_vec2_subtract(velocity, barred->velocity);
        const float speed = lam_vec2_length(closing);
        const float onward = lam_vec2_dot(closing, barred->offset);
        const float miss =
            onward > 0 ? fabsf(lam_vec2_cross(closing, barred->offset)) / speed : INFINITY;
        if (miss < barred->touching) {
            const float travel = onward / speed - speed_left(barred->touching, miss);
            seconds = lam_clamp(travel / speed, 0, seconds);
        }
    }
    return seconds;
}

/* The velocity along one edge that closes as fast as the wanted one, if top speed allows. */
static lam_vec2 skirt(const lam_steerer *self, const cone *barred, float side, lam_vec2 wanted) {
    const lam_vec2 edge = lam_vec2_rotate(lam_vec2_normalize(barred->offset),
                                          lam_vec2_make(barred->spread.x, side * barred->spread.y));
    const float most = speed_left(self->handling.speed, lam_vec2_cross(edge, barred->velocity)) -
                       lam_vec2_dot(edge, barred->velocity);
    const float closing = lam_vec2_length(lam_vec2_subtract(wanted, barred->velocity));
    return lam_vec2_advance(barred->velocity, edge, lam_max(lam_min(closing, most), 0));
}

static float stopping_seconds(const lam_handling *handling) {
    return handling->lag + (handling->braking > 0 ? handling->speed / handling->braking : 0);
}

/* Nothing for a way that is clear for so many seconds, and rising ever faster as it is less so. */
static float cost_of_meeting(float clear, float seconds) {
    const float shortfall = clear < seconds ? 1 - clear / seconds : 0;
    return MEETING_COST * shortfall * shortfall / (1 - STEEPNESS * shortfall);
}

/* The edge that is the least trouble: in changing to it, in what it meets, and in what the body
 * would sweep through while it swings round. Trouble far ahead is not worth a change of side. */
static lam_vec2 best_edge(const outlook *ahead, lam_vec2 wanted) {
    const lam_steerer *self = ahead->self;
    const float swinging = lam_min(stopping_seconds(&self->handling), ahead->horizon);
    lam_vec2 best = wanted;
    float least = INFINITY;
    for (uint32_t i = 0; i < 2 * ahead->count; i++) {
        const cone *barred = &ahead->cones[i / 2];
        const lam_vec2 edge = within_speed(self, skirt(self, barred, i % 2 ? -1 : 1, wanted));
        const float clear = time_clear(ahead, edge, barred);
        const lam_vec2 midway = lam_vec2_scale(lam_vec2_add(edge, self->velocity), 0.5f);
        const float change = lam_vec2_length(lam_vec2_subtract(edge, wanted)) +
                             LOYALTY * lam_vec2_length(lam_vec2_subtract(edge, self->velocity));
        const float trouble = cost_of_meeting(clear, ahead->horizon) +
                              cost_of_meeting(time_to_touch(ahead, midway, swinging), swinging);
        const float cost = change + trouble * self->handling.speed;
        if (cost < least) {
            best = edge;
            least = cost;
        }
    }
    return best;
}

lam_vec2 lam_steer_avoid_obstacles(const lam_steerer *self, lam_vec2 wanted,
                                   const lam_steer_body *obstacles, uint32_t count,
                                   const lam_steer_avoid_def *def) {
    const lam_steer_avoid_def given = def ? *def : (lam_steer_avoid_def){0};
    const float gap = lam_or_default(given.gap, GAP_IN_RADII * lam_steerer_size(self));
    const lam_vec2 goal = lam_vec2_scale(lam_vec2_normalize(wanted), given.range);
    outlook ahead = {
        self, lam_or_default(given.horizon, SPARE_SECONDS + stopping_seconds(&self->handling)),
        given.range};
    for (uint32_t i = 0; i < count; i++) {
        const float touching = self->radius + obstacles[i].radius;
        cone added = {offset_to(self, obstacles[i].position), obstacles[i].velocity, touching + gap,
                      touching};
        if (given.range > 0 && is_still(self, added.velocity)) {
            const float from_goal = lam_vec2_length(lam_vec2_subtract(added.offset, goal));
            if (from_goal < touching) {
                const float room = lam_vec2_length(added.offset) - added.reach;
                wanted = lam_vec2_limit(wanted, lam_handling_safe_speed(&self->handling, room));
                continue;
            }
            added.reach = lam_min(added.reach, GOAL_CLEARANCE * from_goal);
        }
        heed(&ahead, added);
    }
    const float clear = time_clear(&ahead, wanted, NULL);
    const float share = (1 - clear / ahead.horizon) / (1 - WHOLE_SWERVE_SHARE);
    if (!(share > 0)) {
        return wanted;
    }
    const lam_vec2 edge = best_edge(&ahead, wanted);
    if (share >= 1) {
        return edge;
    }
    /* Part of a swerve may lead into something nearer, which the whole of it would pass. */
    const lam_vec2 eased = lam_vec2_advance(wanted, lam_vec2_subtract(edge, wanted), share);
    return time_clear(&ahead, eased, NULL) < WHOLE_SWERVE_SHARE * ahead.horizon ? wanted : eased;
}
