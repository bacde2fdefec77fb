/* What the parts of racecraft share. */
#ifndef LAMINA_RACECRAFT_PARTS_H
#define LAMINA_RACECRAFT_PARTS_H

#include <lamina/techniques/steer/racecraft.h>

/* Between the flanks of two cars that race side by side: more than a driver's error. */
#define ELBOW_ROOM 0.85f
/* Flanks nearer than this may touch, so the car behind is in file. */
#define GRAZE 0.25f
/* Seconds for which a sideways drift is taken to go on. */
#define DRIFT_SECONDS 0.5f
/* Seconds in which a car's brakes answer. */
#define BRAKE_SECONDS 0.1f
/* Below this speed, times to cover a distance mean little. */
#define CRAWL 5.0f

enum {
    OUTLOOK_STEPS = 7, /* as far as a braking zone decides who is alongside at its end */
    NEAR_STEPS = 3,    /* as far as a car takes to move over */
};

#define OUTLOOK_STEP_SECONDS 0.4f

/* The road at one place. All but the speed are offsets from the racing line. */
typedef struct road_slice {
    float left_line, right_line;
    float left_edge, right_edge;
    float speed;
} road_slice;

road_slice lami_race_slice(const lam_race_lines *lines, float along);

/* The corner whose apex comes next. */
typedef struct next_corner {
    const lam_raceline_corner *corner; /* NULL if the line has none */
    float to_braking, to_apex;         /* the first is negative between the two */
} next_corner;

next_corner lami_race_next_corner(const lam_race_lines *lines, float along);

/* NULL if it is not in the picture. */
const lam_racer *lami_race_rival(const lam_traffic *traffic, uint32_t id);

/* How much road lies to one side of a rival for the next moments, less what a pass needs. */
float lami_race_room(const lam_race_lines *lines, const lam_traffic *traffic,
                     const lam_racer *rival, float side);

/* Sets `alongside`, and each rival's `beside` and `shut`. */
void lami_race_settle_claims(const lam_race_lines *lines, lam_traffic *traffic,
                             const lam_traffic *before);

/* Whether a rival has a third car level with it on its far side. */
bool lami_race_is_crowded(const lam_traffic *traffic, const lam_racer *rival);

/* ---- Keeping clear. Each only ever lowers the plan's limit ---- */

void lami_race_limit(const lam_traffic *traffic, lam_race_plan *plan, uint32_t rival, float speed,
                     float within);

/* With `escape`, the driver is free to steer round, and need not be able to stop. */
void lami_race_stay_behind(const lam_traffic *traffic, lam_race_plan *plan, const lam_racer *rival,
                           bool escape);

/* For every car in the way. `passing` is one that it may steer round, or 0. */
void lami_race_keep_clear(const lam_traffic *traffic, lam_race_plan *plan, uint32_t passing);

/* Bounds the plan by the cars alongside. */
void lami_race_keep_band(const lam_traffic *traffic, lam_race_plan *plan);

/* ---- Wrecks ---- */

typedef struct way_past {
    const lam_racer *wreck; /* the nearest; NULL if there is none */
    bool open;
    float least, most; /* `across`, for the car's centre */
} way_past;

/* `side` is that of the wreck on which it has so far meant to pass, or 0. */
way_past lami_race_way_past(const lam_traffic *traffic, float side);
void lami_race_avoid(const lam_traffic *traffic, lam_race_move *move, lam_race_plan *plan);

/* ---- Two cars ---- */

static inline float sign_of(float value) {
    return value < 0 ? -1.0f : 1.0f;
}

/* From metres, or metres a second, to a car's units. */
static inline float metres(const lam_racer *car, float count) {
    return count * lam_or_default(car->metre, 1);
}

/* The driver's deceleration, safe to divide by. */
static inline float braking_of(const lam_traffic *traffic) {
    return lam_max(traffic->grip, metres(&traffic->self, 1));
}

static inline float seconds_for(const lam_racer *car, float distance) {
    return distance / lam_max(car->speed, metres(car, CRAWL));
}

/* How much quicker than `front` the car behind is going, for the places where they are. */
static inline float surplus_of(const lam_racer *back, const lam_racer *front) {
    return back->speed - front->speed * back->line_speed / front->line_speed;
}

/* A rival's speed by the time that one's own brakes have answered. */
static inline float speed_soon(const lam_traffic *traffic, const lam_racer *rival) {
    const float lost = lam_clamp(rival->braking, 0, 2 * traffic->grip) * BRAKE_SECONDS;
    return rival->speed > 0 ? lam_max(rival->speed - lost, 0) : rival->speed;
}

/* Between bumpers. */
static inline float clear_length(const lam_racer *self, const lam_racer *rival) {
    return fabsf(rival->gap) - self->half_length - rival->half_length;
}

/* Between flanks: the least in the next `seconds`. */
static inline float clear_width(const lam_racer *self, const lam_racer *rival, float seconds) {
    const float apart = rival->offset - self->offset;
    const float parting = sign_of(apart) * (rival->drift - self->drift);
    return fabsf(apart) + lam_min(parting, 0) * seconds - self->half_width - rival->half_width;
}

/* Between centres, side by side. */
static inline float lane_width(const lam_racer *self, const lam_racer *rival) {
    return self->half_width + rival->half_width + metres(self, ELBOW_ROOM);
}

#endif
