/* From a curvature and a speed to the wheel and the pedals, by the tyres' model run backward. */
#include "driver.h"

static const float LEAST_RESPONSE = 0.08f;
static const float LEAST_SECONDS = 1e-3f;
static const float LEAST_GRIP = 0.01f;

/* Between these speeds, steering by geometry gives way to steering by slip angle. */
static const float ROLLING_SPEED = 4;
static const float SLIPPING_SPEED = 9;

static const float FRESH_SECONDS = 0.02f;
static const float YAW_DAMPING = 10;  /* a second */
static const float FRONT_SLIP = 1.1f; /* the most that it asks, of the slip at the limit */

/* In multiples of the rear's slip at its limit: where a slide begins, and where the front has let
 * go altogether to catch it. */
static const float SLIDE_BEGINS = 1.3f;
static const float SLIDE_IS_FULL = 5;
static const float SLIDE_SHOWS = 2;

/* A car that is this much too fast gives up this share of its grip to the brakes, even in a bend.
 */
static const float FAR_TOO_FAST = 1.08f;
static const float URGENT_BRAKING = 0.6f;

car_feel lami_car_feel(const lam_driving_seat *seat, const lam_car *car) {
    const lam_car_motion *motion = &seat->motion;
    car_feel feel = {.car = car,
                     .facing = lam_vec2_from_angle(motion->heading),
                     .speed = lam_vec2_length(motion->velocity),
                     .spin = motion->spin,
                     .tyres = car->limits.grip * lam_max(lam_or_default(seat->grip, 1), LEAST_GRIP),
                     .seconds = lam_max(seat->seconds, LEAST_SECONDS),
                     .overruled = seat->overruled};
    feel.forward = lam_vec2_dot(feel.facing, motion->velocity);
    feel.sideways = lam_vec2_cross(feel.facing, motion->velocity);
    feel.rear_slip = (feel.spin * car->wheelbase / 2 - feel.sideways) /
                     lam_max(fabsf(feel.forward), car_metres(&feel, ROLLING_SPEED));
    feel.course =
        motion->heading + (feel.forward > car->metre ? lam_atan2(feel.sideways, feel.forward) : 0);
    feel.grip = feel.tyres;
    feel.drag = car->limits.drag * (1 - lam_clamp(seat->shelter, 0, 1)) * feel.speed * feel.speed;
    feel.response = lam_max(1.5f * feel.seconds, LEAST_RESPONSE);
    return feel;
}

static float rear_load(const car_feel *feel) {
    return fabsf(feel->rear_slip) * feel->car->limits.grip / (CAR_REAR_PEAK * feel->grip);
}

bool lami_car_is_sliding(const car_feel *feel) {
    return rear_load(feel) > SLIDE_SHOWS && feel->speed > car_metres(feel, ROLLING_SPEED);
}

static float slide_of(const car_feel *feel) {
    const float slide = (rear_load(feel) - SLIDE_BEGINS) / (SLIDE_IS_FULL - SLIDE_BEGINS);
    return feel->speed > car_metres(feel, ROLLING_SPEED) ? lam_clamp(slide, 0, 2) : 0;
}

/* The front wheels point where the front axle goes, plus the slip that gives the force wanted. In a
 * slide that is opposite lock. */
static float wheel_for(const car_feel *feel, float curvature, float across, float along) {
    const lam_car *car = feel->car;
    const float rolling = lam_atan2(car->wheelbase * curvature, 1);
    const float share =
        lam_clamp((feel->forward - car_metres(feel, ROLLING_SPEED)) /
                      (car_metres(feel, SLIPPING_SPEED) - car_metres(feel, ROLLING_SPEED)),
                  0, 1);
    if (share == 0) {
        return rolling;
    }
    const float half = car->wheelbase / 2;
    const float stiffness = car->limits.grip / CAR_FRONT_PEAK;
    const float damping = lam_min(YAW_DAMPING, 0.5f / feel->seconds);
    const float steadying = damping * half * (across / feel->speed - feel->spin);
    const float catching = car_sign(feel->rear_slip) * slide_of(feel) * feel->grip;
    const float most = FRONT_SLIP * feel->grip;
    const float force =
        lam_clamp(across * (1 - along / stiffness) + steadying - catching, -most, most);
    const float going = lam_atan2(feel->sideways + feel->spin * half, feel->forward);

    /* Where it goes is soon out of date, so a slow mind leans on where a steady bend would take it.
     */
    const float steady = lam_atan2(car->wheelbase * across, feel->speed * feel->speed) -
                         across * CAR_REAR_PEAK / car->limits.grip;
    const float trust =
        lam_max(lam_min(FRESH_SECONDS / feel->seconds, 1), lam_min(slide_of(feel), 1));
    return lam_lerp(rolling, lam_lerp(steady, going, trust) + force / stiffness, share);
}

lam_car_controls lami_car_work(const car_feel *feel, float curvature, float speed, float rather) {
    const lam_car *car = feel->car;
    const float across = lam_clamp(curvature * feel->speed * feel->speed, -feel->grip, feel->grip);
    const float scrub = across * across * (CAR_FRONT_PEAK + CAR_REAR_PEAK) / (2 * car->limits.grip);
    const float wanted =
        (lam_min(speed, rather) - feel->speed) / feel->response + feel->drag + scrub;
    const float over =
        (feel->speed / lam_max(speed, car_metres(feel, 0.1f)) - 1) / (FAR_TOO_FAST - 1);
    const float spare = car_spare(feel->grip, across);
    const float braking = lam_max(spare, lam_clamp(over, 0, 1) * URGENT_BRAKING * feel->grip);
    const float drive = car_drive_at(&car->limits, feel->speed);
    const float pulling =
        feel->forward < car_metres(feel, ROLLING_SPEED) ? drive : lam_min(drive, spare);
    const float along = lam_clamp(wanted, -braking, pulling * lam_max(1 - slide_of(feel), 0));
    const float wheel = wheel_for(feel, curvature, across, along);
    const float throttle = along > 0 ? along / drive : along / car->limits.grip;
    return (lam_car_controls){lam_clamp(wheel / car->lock, -1, 1),
                              speed == 0 && feel->speed < car->metre ? -1 : lam_max(throttle, -1)};
}
