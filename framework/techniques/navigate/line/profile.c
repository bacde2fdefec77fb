/* The speeds along a line: as fast as each bend allows, then lowered by a pass forward for what the
 * engine can gain and a pass backward for what the brakes can shed. */
#include "line.h"

enum {
    MOST_LAPS = 64 /* of the forward pass, while drag settles the speed at the start line */
};

/* The least share of grip, so that a time is always finite. */
static const float SLIPPERIEST = 1e-3f;

static float positive_or(float value, float fallback) {
    return value > 0 && isfinite(value) ? value : fallback;
}

lam_car_limits lami_line_complete_car(const lam_car_limits *car) {
    lam_car_limits complete = car ? *car : (lam_car_limits){0};
    complete.grip = positive_or(complete.grip, 12);
    complete.drive = positive_or(complete.drive, 6);
    complete.top_speed = positive_or(complete.top_speed, 70);
    complete.drag = positive_or(complete.drag, 0);
    return complete;
}

float lami_line_grip(lam_surface surface, lam_racetrack_spot spot) {
    const float share = surface.grip ? surface.grip(surface.user, spot) : 1;
    return isfinite(share) ? lam_max(share, SLIPPERIEST) : 1;
}

typedef struct drive {
    const lami_line_run *run;
    const lam_car_limits *car;
    lam_surface surface;
    float *speeds;
} drive;

static float grip_at(const drive *lap, uint32_t index) {
    return lap->car->grip * lami_line_grip(lap->surface, lap->run->points[index].spot);
}

/* What the bend leaves of the grip. */
static float spare_at(const drive *lap, uint32_t index) {
    const float grip = grip_at(lap, index);
    const float speed = lap->speeds[index];
    const float used = speed * speed * lap->run->points[index].curvature / grip;
    return grip * sqrtf(lam_max(1 - used * used, 0));
}

/* The speed that can be held, with the tyres both turning the car and pushing it through the air.
 */
static float steady_speed(const drive *lap, uint32_t index) {
    const lam_car_limits *car = lap->car;
    const float need = lam_vec2_length(lam_vec2_make(lap->run->points[index].curvature, car->drag));
    const float grip = grip_at(lap, index);
    return need * car->top_speed * car->top_speed > grip ? sqrtf(grip / need) : car->top_speed;
}

/* Returns whether it lowered the speed at `to`. */
static bool speed_up(const drive *lap, uint32_t from, uint32_t to) {
    const lam_car_limits *car = lap->car;
    const float speed = lap->speeds[from];
    if (car->drag == 0 && speed >= lap->speeds[to]) {
        return false;
    }
    float push = lam_min(car->drive, spare_at(lap, from));
    if (car->power > 0 && push * speed > car->power) {
        push = car->power / speed;
    }
    const float twice = 2 * lap->run->step;
    const float reached = sqrtf((speed * speed + twice * push) / (1 + twice * car->drag));
    const bool is_lower = reached < lap->speeds[to];
    lap->speeds[to] = lam_min(lap->speeds[to], reached);
    return is_lower;
}

static void slow_down(const drive *lap, uint32_t from, uint32_t to) {
    if (lap->speeds[from] > lap->speeds[to]) {
        const float energy = lap->speeds[to] * lap->speeds[to];
        const float braking = spare_at(lap, to) + lap->car->drag * energy;
        lap->speeds[from] =
            lam_min(lap->speeds[from], sqrtf(energy + 2 * lap->run->step * braking));
    }
}

static uint32_t slowest_of(const float *speeds, uint32_t count) {
    uint32_t slowest = 0;
    for (uint32_t i = 1; i < count; i++) {
        slowest = speeds[i] < speeds[slowest] ? i : slowest;
    }
    return slowest;
}

float lami_line_profile(const lami_line_run *run, const lam_car_limits *car, lam_surface surface,
                        float *speeds) {
    const drive lap = {run, car, surface, speeds};
    const uint32_t count = run->count;
    const uint32_t spans = count - run->open;
    for (uint32_t i = 0; i < count; i++) {
        speeds[i] = run->open && i == 0 ? 0 : steady_speed(&lap, i);
    }
    uint32_t at = slowest_of(speeds, count);
    for (uint32_t done = 0; done < (run->open ? spans : MOST_LAPS * spans); done++) {
        const uint32_t next = at + 1 < count ? at + 1 : 0;
        if (!speed_up(&lap, at, next) && done >= spans) {
            break;
        }
        at = next;
    }
    at = run->open ? spans : slowest_of(speeds, count);
    double time = 0;
    for (uint32_t done = 0; done < spans; done++) {
        const uint32_t previous = at > 0 ? at - 1 : count - 1;
        slow_down(&lap, previous, at);
        time += (double)(2 * run->step / (speeds[previous] + speeds[at]));
        at = previous;
    }
    return (float)time;
}

float lam_raceline_profile(const lam_raceline *line, const lam_car_limits *car, lam_surface surface,
                           float *speeds) {
    const lam_car_limits complete = lami_line_complete_car(car);
    const lami_line_run run = {line->points, line->count, line->open, line->points[1].distance};
    return lami_line_profile(&run, &complete, surface, speeds);
}
