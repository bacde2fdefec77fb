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
 * report only once in several ticks, or never report. `limits` may be NULL. */
static inline lam_vec2 walker_velocity(const lam_self *self, const lam_walker *walker,
                                       lam_vec2 wanted, const lam_crowd_limits *limits) {
    const motion_plan *plan = self->plan;
    const motion_state *state = lam_self_state(self, plan->state);
    lam_vec2 *commanded = lam_self_state(self, plan->model_state);
    lam_vec2 velocity = state->driving ? *commanded : self->body->velocity;
    if (limits) {
        /* A crowd changes what is wanted all the time, so this does without a branch. */
        const lam_vec2 change =
            lam_vec2_subtract(lam_steer_trim(wanted, walker->top_speed), velocity);
        const float most = lam_max(walker->acceleration * self->interval, FLT_MIN);
        const float share = most / lam_max(lam_vec2_length(change), most);
        velocity = lam_crowd_limit(limits, lam_vec2_advance(velocity, change, share));
    } else {
        velocity = lam_walker_accelerate(walker, velocity, wanted, self->interval);
        velocity = self->stand_in ? lami_walker_stop_at_walls(self, velocity) : velocity;
    }
    *commanded = velocity;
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

/* One in a crowd turns a little in every update, so an exact angle would be wasted on it. */
static inline float walker_steer(const lam_self *self, const lam_walker *walker,
                                 const lam_course *course, bool is_in_crowd) {
    if (!is_in_crowd || (course->facing.x == 0 && course->facing.y == 0)) {
        return lam_walker_steer(walker, self->body->heading, course, self->interval);
    }
    const float turn = walker_rough_angle(course->facing) - self->body->heading;
    const float error = fabsf(turn) <= LAM_PI ? turn : lam_angle_wrap(turn);
    const float most = walker->turn_rate * lam_max(course->response, self->interval);
    return fabsf(error) > WALKER_ROUGH_ANGLE ? lam_clamp(error / most, -1, 1) : 0;
}

#endif
