/* Corners are the dips in a line's speed. */
#include "line.h"

/* A dip counts if the speed falls and rises again by this share. */
static const float LEAST_DIP = 0.02f;
/* Below this share it is a mere lift, which does not end the approach to the next corner. */
static const float LEAST_BRAKING = 0.1f;
/* A corner ends where the bend takes less than this share of what it took at the apex. */
static const float UNWOUND = 0.5f;
/* An approach is ideal for passing from this many seconds at full throttle, this share of the speed
 * shed, and this share of the track's mean width. */
static const float IDEAL_RUN = 9;
static const float IDEAL_BRAKING = 0.55f;
static const float IDEAL_WIDTH = 0.85f;

/* Points are counted on from the fastest, so that none of a closed line's corners is split. */
typedef struct survey {
    const lam_raceline *line;
    const lam_car_limits *car;
    uint32_t first, last;
} survey;

typedef struct dip {
    uint32_t peak, bottom, next_peak;
} dip;

static const lam_raceline_point *point_at(const survey *lap, uint32_t index) {
    return &lap->line->points[index < lap->line->count ? index : index - lap->line->count];
}

static float speed_at(const survey *lap, uint32_t index) {
    return point_at(lap, index)->speed;
}

static float sideways_at(const survey *lap, uint32_t index) {
    return speed_at(lap, index) * speed_at(lap, index) * point_at(lap, index)->curvature;
}

/* The last of the fastest points before the speed next falls by a dip. */
static uint32_t climb(const survey *lap, uint32_t from) {
    uint32_t peak = from;
    for (uint32_t i = from;
         i <= lap->last && speed_at(lap, i) >= (1 - LEAST_DIP) * speed_at(lap, peak); i++) {
        peak = speed_at(lap, i) >= speed_at(lap, peak) ? i : peak;
    }
    return peak;
}

static bool find_dip(const survey *lap, uint32_t peak, dip *found) {
    uint32_t bottom = peak;
    for (uint32_t i = peak; i <= lap->last; i++) {
        bottom = speed_at(lap, i) < speed_at(lap, bottom) ? i : bottom;
        const float limit = speed_at(lap, bottom) / (1 - LEAST_DIP);
        if (speed_at(lap, peak) > limit && speed_at(lap, i) > limit) {
            break;
        }
    }
    *found = (dip){peak, bottom, climb(lap, bottom)};
    return speed_at(lap, bottom) < (1 - LEAST_DIP) * speed_at(lap, peak);
}

/* Where the next approach begins: the bend first leaves the engine all that it can use, or at least
 * half of the grip. */
static uint32_t find_throttle(const survey *lap, const dip *corner, uint32_t so_far) {
    if (speed_at(lap, corner->bottom) > (1 - LEAST_BRAKING) * speed_at(lap, corner->peak)) {
        return so_far;
    }
    const lam_car_limits *car = lap->car;
    const float push = lam_min(car->drive, car->grip / 2);
    uint32_t at = corner->bottom;
    while (at < corner->next_peak &&
           lam_vec2_length(lam_vec2_make(sideways_at(lap, at), push)) > car->grip) {
        at++;
    }
    return at;
}

static lam_raceline_corner describe(const survey *lap, const dip *corner) {
    const float sideways = sideways_at(lap, corner->bottom);
    const float side = sideways < 0 ? -1 : 1;
    uint32_t exit = corner->bottom;
    while (exit < corner->next_peak && side * sideways_at(lap, exit) > UNWOUND * side * sideways) {
        exit++;
    }
    return (lam_raceline_corner){.braking = point_at(lap, corner->peak)->spot.along,
                                 .apex = point_at(lap, corner->bottom)->spot.along,
                                 .exit = point_at(lap, exit)->spot.along,
                                 .side = side,
                                 .entry_speed = speed_at(lap, corner->peak),
                                 .apex_speed = speed_at(lap, corner->bottom)};
}

static void rate_approach(const survey *lap, uint32_t throttle, uint32_t peak,
                          lam_raceline_corner *corner) {
    const lam_raceline *line = lap->line;
    float run = point_at(lap, peak)->time - point_at(lap, throttle)->time;
    run += run < 0 ? line->time : 0;
    const lam_racetrack_section section = lam_racetrack_section_at(line->track, corner->braking);
    const float width = section.left + section.right;
    const float shed = 1 - corner->apex_speed / corner->entry_speed;
    corner->approach = point_at(lap, throttle)->spot.along;
    corner->passing = lam_min(run / IDEAL_RUN, 1) * lam_min(shed / IDEAL_BRAKING, 1) *
                      lam_min(width / (IDEAL_WIDTH * line->track_width), 1);
}

bool lami_line_find_corners(lam_raceline *line, const lam_car_limits *car) {
    survey lap = {line, car, 0, line->count - 1};
    if (!line->open) {
        for (uint32_t i = 0; i < line->count; i++) {
            lap.first = speed_at(&lap, i) >= speed_at(&lap, lap.first) ? i : lap.first;
        }
        lap.last = lap.first + line->count;
    }
    /* A closed line's first approach begins after its last corner. */
    uint32_t throttle = 0;
    uint32_t before_start = 0; /* the corners whose apex comes before the end of the lap */
    dip corner = {.next_peak = climb(&lap, lap.first)};
    while (find_dip(&lap, corner.next_peak, &corner)) {
        line->corner_count++;
        before_start += corner.bottom < line->count;
        throttle = line->open ? 0 : find_throttle(&lap, &corner, throttle);
    }
    line->corners = lam_arena_allocate(&line->arena, line->corner_count + 1, sizeof *line->corners);
    corner.next_peak = climb(&lap, lap.first);
    for (uint32_t i = 0; line->corners && i < line->corner_count; i++) {
        find_dip(&lap, corner.next_peak, &corner);
        lam_raceline_corner *made =
            &line->corners[(i + line->corner_count - before_start) % line->corner_count];
        *made = describe(&lap, &corner);
        rate_approach(&lap, throttle, corner.peak, made);
        throttle = find_throttle(&lap, &corner, throttle);
    }
    return line->corners != NULL;
}
