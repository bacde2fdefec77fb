/* How fast a steerer dares to go, as its behaviors share it. */
#ifndef LAMINA_TECHNIQUES_STEER_PACING_H
#define LAMINA_TECHNIQUES_STEER_PACING_H

#include <lamina/techniques/steer/steerer.h>

static inline lam_vec2 offset_to(const lam_steerer *self, lam_vec2 point) {
    return lam_plane_offset(self->plane, self->position, point);
}

static inline lam_vec2 place_at(const lam_steerer *self, lam_vec2 offset) {
    return lam_plane_wrap(self->plane, lam_vec2_add(self->position, offset));
}

static inline lam_vec2 within_speed(const lam_steerer *self, lam_vec2 velocity) {
    return lam_vec2_limit(velocity, self->handling.speed);
}

/* Zero within `tolerance` of a place that is `offset` away and moves at `drift`. Working from the
 * steerer keeps small offsets exact far from the origin. */
static inline lam_vec2 close_on(const lam_steerer *self, lam_vec2 offset, lam_vec2 drift,
                                float tolerance) {
    const lam_mover mover = {.velocity = lam_vec2_subtract(self->velocity, drift)};
    return lam_steer_arrive(self->plane, &mover, offset, tolerance, &self->handling);
}

/* What is left of a speed for one axis, when `used` of it goes to the other. */
static inline float speed_left(float speed, float used) {
    return sqrtf(lam_max(speed * speed - used * used, 0));
}

/* The longest step, or age of what it sees, at which these behaviors stay steady. */
static const float LONGEST_STEP = 0.1f;

/* Seconds for which its present velocity will carry it on, whatever it wants. To look further ahead
 * by that velocity would be to answer its own last step, and so to shake. */
static inline float momentum_seconds(const lam_steerer *self) {
    return lam_max(self->handling.lag - LONGEST_STEP, 0) / 2;
}

/* How it stops on one axis while busy on the other: on half the braking, and a step late. */
static inline lam_handling gentle_handling(const lam_steerer *self) {
    const lam_handling *own = &self->handling;
    return (lam_handling){own->speed, own->braking / 2, own->lag + LONGEST_STEP};
}

static inline float gentle_speed(const lam_steerer *self, float distance) {
    const lam_handling gentle = gentle_handling(self);
    return lam_handling_safe_speed(&gentle, distance);
}

static inline float gentle_distance(const lam_steerer *self, float speed) {
    const lam_handling gentle = gentle_handling(self);
    return lam_handling_stopping_distance(&gentle, speed);
}

/* The most at which it can hold a circle: on half its braking, and turning two thirds of a radian
 * in its lag. */
static inline float circling_speed(const lam_steerer *self, float radius) {
    const lam_handling *own = &self->handling;
    const float gripping = own->braking > 0 ? sqrtf(own->braking * radius / 2) : own->speed;
    return lam_min(own->speed,
                   own->lag > 0 ? lam_min(gripping, radius / (1.5f * own->lag)) : gripping);
}

#endif
