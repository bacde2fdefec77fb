/* Steering round circles. Each bars a cone of velocities, and the answer is an edge of some cone
 * that lies in no other. */
#include <lamina/techniques/steer/avoiding.h>

#include "pacing.h"

static const float GAP_IN_RADII = 0.5f;
static const float SPARE_SECONDS = 1;

/* An obstacle slower than this share of the steerer's speed will still be there when it arrives. */
static const float STILL_SHARE = 0.1f;

/* How much nearness to the present velocity counts, beside nearness to the wanted one. */
static const float LOYALTY = 0.75f;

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
        soonest = barred == passed ? soonest : lam_min(soonest, time_to_meet(ahead, barred, velocity));
    }
    return soonest;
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

/* The edge that stays clear longest, and of those the least change. */
static lam_vec2 best_edge(const outlook *ahead, lam_vec2 wanted) {
    const lam_steerer *self = ahead->self;
    lam_vec2 best = wanted;
    float longest = -1;
    float least_change = 0;
    for (uint32_t i = 0; i < 2 * ahead->count; i++) {
        const cone *barred = &ahead->cones[i / 2];
        const lam_vec2 edge = within_speed(self, skirt(self, barred, i % 2 ? -1 : 1, wanted));
        const float clear = time_clear(ahead, edge, barred);
        const float change = lam_vec2_length(lam_vec2_subtract(edge, wanted)) +
                             LOYALTY * lam_vec2_length(lam_vec2_subtract(edge, self->velocity));
        if (clear > longest || (clear == longest && change < least_change)) {
            best = edge;
            longest = clear;
            least_change = change;
        }
    }
    return best;
}

static float usual_horizon(const lam_handling *handling) {
    return SPARE_SECONDS + handling->lag +
           (handling->braking > 0 ? handling->speed / handling->braking : 0);
}

lam_vec2 lam_steer_avoid_obstacles(const lam_steerer *self, lam_vec2 wanted,
                                   const lam_steer_body *obstacles, uint32_t count,
                                   const lam_steer_avoid_def *def) {
    const lam_steer_avoid_def given = def ? *def : (lam_steer_avoid_def){0};
    const float gap = lam_or_default(given.gap, GAP_IN_RADII * lam_steerer_size(self));
    const lam_vec2 goal = lam_vec2_scale(lam_vec2_normalize(wanted), given.range);
    outlook ahead = {self, lam_or_default(given.horizon, usual_horizon(&self->handling)),
                     given.range};
    for (uint32_t i = 0; i < count; i++) {
        const float touching = self->radius + obstacles[i].radius;
        cone added = {offset_to(self, obstacles[i].position), obstacles[i].velocity, touching + gap};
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
    const float urgency = 1 - time_clear(&ahead, wanted, NULL) / ahead.horizon;
    if (!(urgency > 0)) {
        return wanted;
    }
    const lam_vec2 swerve = lam_vec2_subtract(best_edge(&ahead, wanted), wanted);
    return lam_vec2_advance(wanted, swerve, lam_min(urgency / (1 - WHOLE_SWERVE_SHARE), 1));
}
