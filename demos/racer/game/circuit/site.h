/* A circuit while it is laid out: the track as surveyed at even steps, which each stage reads. */
#ifndef RACER_GAME_CIRCUIT_SITE_H
#define RACER_GAME_CIRCUIT_SITE_H

#include "../circuit.h"

enum {
    SITE_LEFT,
    SITE_RIGHT,
    SITE_SIDES
};

typedef struct site_station {
    lam_vec2 center;
    lam_vec2 normal; /* to the left */
    float curvature;
    float width[SITE_SIDES];   /* of the track */
    float paved[SITE_SIDES];   /* the same, or to the far side of the pit lane */
    float run_off[SITE_SIDES]; /* from there to the barrier */
    float line_across, line_curvature, line_speed; /* of the smoothest line round */
    bool at_bridge;                                /* on it or under it */
} site_station;

typedef struct circuit_site {
    lam_draft *shelf;
    lam_place place; /* of the track, for faults */
    game_circuit *circuit;
    site_station *stations;
    int count;
    float step;
    float widest; /* no `paved` is more */

    /* The pit wall: its stations, and its two faces as distances from the centre line. */
    int wall_from, wall_count;
    float wall_near, wall_far;
} circuit_site;

static inline float site_sign(int side) {
    return side == SITE_LEFT ? 1 : -1;
}

/* Any index names a station, as they go round. */
static inline int site_wrap(const circuit_site *site, int index) {
    const int rest = index % site->count;
    return rest < 0 ? rest + site->count : rest;
}

static inline site_station *site_at(const circuit_site *site, int index) {
    return &site->stations[site_wrap(site, index)];
}

static inline float site_along(const circuit_site *site, int index) {
    return (float)site_wrap(site, index) * site->step;
}

static inline int site_steps(const circuit_site *site, float metres) {
    return (int)ceilf(metres / site->step);
}

/* Metres of track between two stations, the shorter way round. */
static inline float site_between(const circuit_site *site, int first, int second) {
    const int steps = site_wrap(site, second - first);
    return (float)(steps < site->count - steps ? steps : site->count - steps) * site->step;
}

static inline lam_vec2 site_beside(const site_station *station, int side, float distance) {
    return lam_vec2_advance(station->center, station->normal, site_sign(side) * distance);
}

static inline float site_distance(lam_vec2 from, lam_vec2 to) {
    return lam_vec2_length(lam_vec2_subtract(to, from));
}

/* Visits the stations whose centres are within `range` of a point:
 *
 *     for (int at = -1; site_next_near(site, point, range, &at);)
 */
static inline bool site_next_near(const circuit_site *site, lam_vec2 point, float range, int *at) {
    for (++*at; *at < site->count;) {
        const float beyond = site_distance(point, site->stations[*at].center) - range;
        if (beyond <= 0) {
            return true;
        }
        *at += 1 + (int)(beyond / site->step);
    }
    return false;
}

/* The side of a station that faces a point. */
static inline int site_side_toward(const site_station *station, lam_vec2 point) {
    const float across = lam_vec2_dot(station->normal, lam_vec2_subtract(point, station->center));
    return across > 0 ? SITE_LEFT : SITE_RIGHT;
}

/* Whether the road between two stations turns back on itself: by more than about a right angle. */
static inline bool site_is_other_stretch(const circuit_site *site, int first, int second) {
    const float detour = 1.25f;
    const float direct = site_distance(site_at(site, first)->center, site_at(site, second)->center);
    return site_between(site, first, second) > detour * direct + site->step;
}

static inline bool site_is_apart(const circuit_site *site, int first, int second) {
    return site_at(site, first)->at_bridge && site_at(site, second)->at_bridge &&
           circuit_is_apart(site->circuit, site_along(site, first), site_along(site, second));
}

/* The stages, in order. Each returns false after a fault. */
bool site_build_bridges(circuit_site *site);
bool site_build_pits(circuit_site *site);
bool site_build_barriers(circuit_site *site);
bool site_paint_kerbs(circuit_site *site);

/* Both lie in the shelf's memory, and are NULL after a fault. */
game_circuit *site_lay_out(lam_draft *shelf, const lam_racetrack_def *def, lam_place place);
const lam_racetrack *site_make_track(const circuit_site *site, lam_racetrack_def def);

/* Whether a road of these widths will do. If not, that is a fault. */
bool site_check_widths(lam_draft *shelf, const lam_racetrack_def *def, lam_place place);

#endif
