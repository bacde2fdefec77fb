/* The built-in walker. Most agents of a large crowd are walkers, so an update uses these directly
 * rather than through the model's callbacks, which use them too. */
#ifndef LAMINA_MOTION_WALKING_H
#define LAMINA_MOTION_WALKING_H

#include "plan.h"

#include <float.h>

/* A person of radius 0.4 m then jogs, and a sprite crosses its own width four times a second. */
#define VEHICLE_SPEED_IN_RADII 8

#define WALKER_SECONDS_TO_SPEED 0.25f

/* A mood may take the trait anywhere, and a walker must still start and stop. */
#define WALKER_LEAST_AGILITY 0.01f
#define WALKER_MOST_AGILITY 100

typedef struct walker_plan {
    lam_walker walker;
    lam_slot agility;
} walker_plan;

static inline float vehicle_top_speed(const lam_self *self, float speed_trait, float setting) {
    return speed_trait > 0 ? speed_trait
                           : lam_or_default(setting, VEHICLE_SPEED_IN_RADII * self->body->radius);
}

static inline lam_walker walker_of(const lam_self *self, const walker_plan *own,
                                   float speed_trait) {
    const float speed = vehicle_top_speed(self, speed_trait, own->walker.top_speed);
    /* An agent that a trait has slowed must still be able to shed the speed that it had. */
    const float acceleration = lam_or_default(
        own->walker.acceleration, lam_max(speed, own->walker.top_speed) / WALKER_SECONDS_TO_SPEED);
    const float agility =
        lam_clamp(lam_self_float(self, own->agility), WALKER_LEAST_AGILITY, WALKER_MOST_AGILITY);
    return (lam_walker){speed, own->walker.turn_rate, acceleration * agility};
}

/* A stand-in holds its velocity for a long stride, which must not take it into a wall. */
lam_vec2 lami_walker_stop_at_walls(const lam_self *self, lam_vec2 velocity);

/* It speeds up from its last command rather than from the body's velocity, which a game may clip,
 * report only once in several ticks, or never report. */
static inline lam_vec2 walker_last_velocity(const lam_self *self) {
    const motion_plan *plan = self->plan;
    const motion_state *state = lam_self_state(self, plan->state);
    return state->driving ? *(const lam_vec2 *)lam_self_state(self, plan->model_state)
                          : self->body->velocity;
}

/* `limits` may be NULL. */
static inline lam_vec2 walker_velocity(const lam_self *self, const lam_walker *walker,
                                       lam_vec2 wanted, const lam_crowd_limits *limits) {
    lam_vec2 velocity = walker_last_velocity(self);
    if (limits) {
        velocity = lam_crowd_accelerate(limits, velocity, lam_steer_trim(wanted, walker->top_speed),
                                        walker->acceleration * self->interval);
    } else {
        velocity = lam_walker_accelerate(walker, velocity, wanted, self->interval);
        velocity = self->stand_in ? lami_walker_stop_at_walls(self, velocity) : velocity;
    }
    *(lam_vec2 *)lam_self_state(self, ((const motion_plan *)self->plan)->model_state) = velocity;
    return velocity;
}

/* The angle of a direction that is not zero, to within half of this, in floats and with no branch.
 */
#define WALKER_ROUGH_ANGLE 1e-5f

static inline float walker_rough_angle(lam_vec2 direction) {
    const float across = fabsf(direction.x), up = fabsf(direction.y);
    const float tangent = (across - up) / (across + up); /* of the angle short of the diagonal */
    const float square = tangent * tangent, fourth = square * square;
    const float low = 0.99997726f - 0.33262347f * square;
    const float middle = 0.19354346f - 0.11643287f * square;
    const float high = 0.05265332f - 0.01172120f * square;
    const float from_upright = LAM_PI / 4 + tangent * (low + fourth * (middle + fourth * high));
    return copysignf(LAM_PI / 2 - copysignf(from_upright, direction.x), direction.y);
}

static inline float walker_heading(const lam_body *body) {
    return LAM_RARELY(fabsf(body->heading) > LAM_PI) ? lam_angle_wrap(body->heading)
                                                     : body->heading;
}

/* How far a full steer turns it before it can respond. */
static inline float walker_full_turn(const lam_self *self, const lam_walker *walker,
                                     const lam_course *course) {
    return walker->turn_rate * lam_max(course->response, self->interval);
}

/* With no branch, so that a loop over many is vectorised. 0 for a facing of zero, whose angle is
 * NaN.
 */
static inline float walker_rough_steer(lam_vec2 facing, float heading, float full_turn) {
    const float turn = walker_rough_angle(facing) - heading;
    const float other_way = turn - copysignf(LAM_TAU, turn);
    const float error = fabsf(turn) <= LAM_PI ? turn : other_way;
    const float steer = lam_clamp(error / full_turn, -1, 1);
    return fabsf(error) > WALKER_ROUGH_ANGLE ? steer : 0;
}

/* One in a crowd turns a little in every update, so an exact angle would be wasted on it. */
static inline float walker_steer(const lam_self *self, const lam_walker *walker,
                                 const lam_course *course, bool is_in_crowd) {
    return is_in_crowd ? walker_rough_steer(course->facing, walker_heading(self->body),
                                            walker_full_turn(self, walker, course))
                       : lam_walker_steer(walker, self->body->heading, course, self->interval);
}

#endif
