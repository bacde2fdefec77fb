/* A car on two axles whose tyres have limited grip. docs/cars.md has the account.
 *
 *     const lam_car car = lam_car_complete(&(lam_car){.limits = {.grip = 10}});
 *     lam_car_step(&car, &motion, &(lam_car_controls){.throttle = 1}, NULL, 1.0f / 60);
 *
 * The defaults are metres and seconds. For pixels or any other unit of length, set `metre`.
 */
#ifndef LAMINA_TECHNIQUES_STEER_CAR_H
#define LAMINA_TECHNIQUES_STEER_CAR_H

#include <lamina/base/field.h>
#include <lamina/techniques/navigate/raceline.h>

#define LAM_CAR_MAX_LOCK 1.2f

typedef struct lam_car {
    lam_car_limits limits;
    float length, width; /* 4.4, 1.8 */
    float wheelbase;     /* 2.7 */
    float lock;          /* radians that the front wheels turn at most; 0.6 */
    float steer_rate;    /* radians a second at which they turn; 3 */
    float reverse_speed; /* 8 */
    float balance;       /* -1 to 1: more loosens the rear, which slides first above 0.5; 0 */
    float metre;         /* units to a metre: it scales the defaults, and the drivers' habits; 1 */
} lam_car;

/* With a default for each value that is zero, negative or not finite. The other functions need a
 * complete car. */
LAM_API lam_car lam_car_complete(const lam_car *car);

LAM_API const lam_table *lam_car_table(void);

/* The share of the lock that turns the car as tightly as its tyres allow at a speed, given the
 * share of their grip that they have. Scale a human's steering by it. */
LAM_API float lam_car_useful_lock(const lam_car *car, float grip, float speed);

typedef struct lam_car_motion {
    lam_vec2 position, velocity; /* of its centre of mass */
    float heading, spin;
    float wheel; /* the front wheels' angle from the heading */
} lam_car_motion;

/* As bits of the signal "buttons". */
enum {
    LAM_CAR_REVERSE = 1,
    LAM_CAR_HANDBRAKE = 2,
};

typedef struct lam_car_controls {
    float steer;    /* -1 to 1 of the lock; positive raises the heading */
    float throttle; /* -1 to 1; below 0 it brakes */
    uint32_t buttons;
} lam_car_controls;

/* What the road and the air do to a car. Zeroed, it is dry tarmac in still air. */
typedef struct lam_car_conditions {
    float front_loss, rear_loss; /* the share of each axle's grip that is gone, below 1 */
    float resistance;            /* times the speed is a deceleration, as on grass */
    float shelter;               /* the share of the drag that a slipstream takes away */
} lam_car_conditions;

typedef struct lam_car_forces {
    lam_vec2 acceleration; /* resistance and drag aside, never longer than the grip */
    float spin_acceleration;
    float wheel;                 /* at the end of the step */
    float front_slip, rear_slip; /* 1 at the limit of grip, and above it in a slide */
} lam_car_forces;

/* For a physics engine to apply over one step of at most 1/30 s. `conditions` may be NULL. */
LAM_API lam_car_forces lam_car_push(const lam_car *car, const lam_car_motion *motion,
                                    const lam_car_controls *controls,
                                    const lam_car_conditions *conditions, float seconds);

/* Applies them itself, as Chipmunk would: the position first, and then the velocity. */
LAM_API lam_car_forces lam_car_step(const lam_car *car, lam_car_motion *motion,
                                    const lam_car_controls *controls,
                                    const lam_car_conditions *conditions, float seconds);

#endif
