#include <lamina/techniques/steer/flocking.h>

#include "pacing.h"

static const float SEPARATION_IN_RADII = 2;
static const float SEPARATION_IN_LAGS = 0.6f; /* of travel at top speed, where that is more */
static const float COHESION_IN_RADII = 2;
static const float QUEUE_GAP_IN_RADII = 1;

static const float DEFAULT_SEPARATION = 1.5f;
static const float DEFAULT_ALIGNMENT = 1;
static const float DEFAULT_COHESION = 0.5f;

/* Cohesion takes this long over the last of the way, so that it yields to any other force there. */
static const float COHESION_SECONDS = 1;
static const float COHESION_LAGS = 3;

/* Successive multiples of it are spread as evenly round a circle as can be. */
static const float GOLDEN_ANGLE = 2.39996323f;

enum {
    DIRECTIONS = 4096 /* few enough that the multiples stay exact to a thousandth of a radian */
};

static lam_vec2 away_from(const lam_steerer *self, lam_vec2 offset) {
    return lam_vec2_length_squared(offset) > 0
               ? lam_vec2_scale(lam_vec2_normalize(offset), -1)
               : lam_vec2_from_angle(GOLDEN_ANGLE * (float)(self->number % DIRECTIONS));
}

/* The least distance between two in the next `seconds`, if they keep their velocities. */
static float nearest_approach(lam_vec2 offset, lam_vec2 drift, float seconds) {
    const float closing = -lam_vec2_dot(offset, drift);
    const float time = closing > 0 ? lam_min(closing / lam_vec2_length_squared(drift), seconds) : 0;
    return lam_vec2_length(lam_vec2_advance(offset, drift, time));
}

static float separating_gap(const lam_steerer *self, float gap) {
    const lam_handling *handling = &self->handling;
    return lam_or_default(gap, lam_max(SEPARATION_IN_RADII * lam_steerer_size(self),
                                       SEPARATION_IN_LAGS * handling->speed * handling->lag));
}

lam_vec2 lam_steer_separate(const lam_steerer *self, const lam_steer_body *others, uint32_t count,
                            float gap) {
    gap = separating_gap(self, gap);
    lam_vec2 push = {0, 0};
    float pressing = 0;
    for (uint32_t i = 0; i < count && gap > 0; i++) {
        const lam_vec2 offset = offset_to(self, others[i].position);
        const lam_vec2 drift = lam_vec2_subtract(others[i].velocity, self->velocity);
        const float intrusion = (self->radius + others[i].radius + gap -
                                 nearest_approach(offset, drift, momentum_seconds(self))) /
                                gap;
        if (intrusion > 0) {
            push = lam_vec2_advance(push, away_from(self, offset), intrusion * intrusion);
            pressing += intrusion;
        }
    }
    /* Pushes that merely added up would make the middle of a throng so stiff that it shook. */
    return within_speed(self, lam_vec2_scale(push, gentle_speed(self, gap) / lam_max(pressing, 1)));
}

lam_vec2 lam_steer_align(const lam_steerer *self, const lam_steer_body *others, uint32_t count,
                         float range) {
    lam_vec2 sum = {0, 0};
    float total = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float weight =
            range > 0 ? lam_max(1 - lam_vec2_length(offset_to(self, others[i].position)) / range, 0)
                      : 1;
        sum = lam_vec2_advance(sum, others[i].velocity, weight);
        total += weight;
    }
    return total > 0 ? within_speed(self, lam_vec2_scale(sum, 1 / total)) : sum;
}

lam_vec2 lam_steer_cohere(const lam_steerer *self, const lam_steer_body *others, uint32_t count,
                          float distance) {
    lam_vec2 middle = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        middle = lam_vec2_advance(middle, offset_to(self, others[i].position), 1 / (float)count);
    }
    const float excess = lam_vec2_length(middle) -
                         lam_or_default(distance, COHESION_IN_RADII * lam_steerer_size(self));
    const float seconds = lam_max(COHESION_SECONDS, COHESION_LAGS * self->handling.lag);
    const float speed = lam_min(gentle_speed(self, excess), lam_max(excess, 0) / seconds);
    return lam_vec2_scale(lam_vec2_normalize(middle), speed);
}

/* Pressure adds up from rank to rank, so a flock with one goal would come to rest in a heap. */
static lam_vec2 without_pressing(const lam_steerer *self, lam_vec2 wish,
                                 const lam_steer_body *others, uint32_t count, float gap) {
    for (uint32_t i = 0; i < count && gap > 0; i++) {
        const lam_vec2 offset = offset_to(self, others[i].position);
        const float clearance = lam_vec2_length(offset) - self->radius - others[i].radius;
        if (clearance < gap) {
            const lam_vec2 toward = lam_vec2_normalize(offset);
            const float pressing = lam_max(lam_vec2_dot(wish, toward), 0);
            wish = lam_vec2_advance(wish, toward, -pressing * lam_min(1 - clearance / gap, 1));
        }
    }
    return wish;
}

lam_vec2 lam_steer_flock(const lam_steerer *self, lam_vec2 wanted, const lam_steer_body *others,
                         uint32_t count, const lam_flock_def *def) {
    if (count == 0) {
        return within_speed(self, wanted);
    }
    const lam_flock_def given = def ? *def : (lam_flock_def){0};
    const lam_vec2 mean = lam_steer_align(self, others, count, given.range);
    const lam_vec2 apart = lam_steer_separate(self, others, count, given.gap);
    /* Its own course is averaged with theirs, so that agreeing with them adds no speed. */
    const float independence = 1 / (1 + lam_or_default(given.alignment, DEFAULT_ALIGNMENT));
    lam_vec2 own = lam_vec2_advance(lam_vec2_scale(lam_vec2_subtract(wanted, mean), independence),
                                    lam_steer_cohere(self, others, count, 0),
                                    lam_or_default(given.cohesion, DEFAULT_COHESION));
    own = without_pressing(self, own, others, count, separating_gap(self, given.gap));
    return within_speed(self,
                        lam_vec2_advance(lam_vec2_add(mean, own), apart,
                                         lam_or_default(given.separation, DEFAULT_SEPARATION)));
}

lam_vec2 lam_steer_match(const lam_steerer *self, lam_vec2 velocity) {
    return within_speed(self, velocity);
}

lam_vec2 lam_steer_match_speed(const lam_steerer *self, lam_vec2 wanted, lam_vec2 velocity) {
    return within_speed(self,
                        lam_vec2_scale(lam_vec2_normalize(wanted), lam_vec2_length(velocity)));
}

/* Of two that are equally near, each finds the same one first. */
static bool goes_first(lam_vec2 others_way, lam_vec2 own_way) {
    const float lead = lam_vec2_length_squared(own_way) - lam_vec2_length_squared(others_way);
    return lead != 0 ? lead > 0 : lam_vec2_cross(own_way, others_way) > 0;
}

lam_vec2 lam_steer_queue(const lam_steerer *self, lam_vec2 wanted, lam_vec2 goal,
                         const lam_steer_body *others, uint32_t count, float gap) {
    gap = lam_or_default(gap, QUEUE_GAP_IN_RADII * lam_steerer_size(self));
    const lam_vec2 own_way = offset_to(self, goal);
    for (uint32_t i = 0; i < count; i++) {
        const lam_steer_body *other = &others[i];
        if (!goes_first(lam_plane_offset(self->plane, other->position, goal), own_way)) {
            continue;
        }
        const lam_vec2 offset = offset_to(self, other->position);
        const lam_vec2 toward = lam_vec2_normalize(offset);
        const float room = lam_vec2_length(offset) - self->radius - other->radius - gap;
        /* The other may brake at any moment, and then has only its stopping distance left to go. */
        const float leaving = lam_max(lam_vec2_dot(other->velocity, toward), 0);
        const float braking = self->handling.braking;
        const float allowed =
            gentle_speed(self, room + (braking > 0 ? leaving * leaving / (2 * braking) : 0));
        const float closing = lam_vec2_dot(wanted, toward);
        if (closing > allowed) {
            wanted = lam_vec2_scale(wanted, allowed / closing);
        }
    }
    return wanted;
}
