/* What the physics and the driver both know of a car. */
#ifndef LAMINA_STEER_CAR_TYRES_H
#define LAMINA_STEER_CAR_TYRES_H

#include <lamina/techniques/steer/car.h>

/* The slip angles at which each axle gives the car's whole grip. The rear is the stiffer, so that
 * the car runs straight by itself at any speed. */
#define CAR_FRONT_PEAK 0.06f
#define CAR_REAR_PEAK 0.04f

/* The acceleration that full throttle gives. */
static inline float car_drive_at(const lam_car_limits *limits, float speed) {
    return limits->power > 0 && limits->power < limits->drive * speed ? limits->power / speed
                                                                      : limits->drive;
}

/* What is left of a friction circle at right angles to `used`. */
static inline float car_spare(float grip, float used) {
    return sqrtf(lam_max(grip * grip - used * used, 0));
}

static inline float car_sign(float value) {
    return value < 0 ? -1.0f : 1.0f;
}

#endif
