/* The built-in walker. Most agents of a large crowd are walkers, so an update uses these directly
 * rather than through the model's callbacks, which use them too. */
#ifndef LAMINA_MOTION_WALKING_H
#define LAMINA_MOTION_WALKING_H

#include "plan.h"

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

/* It speeds up from its last command rather than from the body's velocity, which a game may clip,
 * report only once in several ticks, or never report. `limits` may be NULL. */
static inline lam_vec2 walker_velocity(const lam_self *self, const lam_walker *walker,
                                       lam_vec2 wanted, const lam_crowd_limits *limits) {
    const motion_plan *plan = self->plan;
    const motion_state *state = lam_self_state(self, plan->state);
    lam_vec2 *commanded = lam_self_state(self, plan->model_state);
    lam_vec2 velocity = lam_walker_accelerate(
        walker, state->driving ? *commanded : self->body->velocity, wanted, self->interval);
    if (limits) {
        velocity = lam_crowd_limit(limits, velocity);
    }
    *commanded = velocity;
    return velocity;
}

#endif
