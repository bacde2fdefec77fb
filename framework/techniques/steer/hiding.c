/* Places that a threat cannot see. */
#include <lamina/techniques/steer/stations.h>

#include "pacing.h"

static const float GAP_IN_RADII = 1;
static const float TOLERANCE_IN_RADII = 0.25f;
static const float RANGE_IN_RADII = 24;

/* How much distance from the threat counts, beside nearness to the steerer. Being below 1, it lets
 * the place that the steerer is heading for only gain on the others. */
static const float WARINESS = 0.5f;

/* A place behind walls is chosen for a body this much wider, so that it still serves when the body
 * stops a little off it, or the threat shifts. */
static const float SPARE_WIDTH = 1.5f;

enum {
    WAYS = 24,   /* that it looks along for walls to hide behind */
    PLACES = 12, /* on each */
};

typedef struct search {
    lam_vec2 threat; /* an offset, as are the places */
    float least_cost;
    lam_vec2 best;
} search;

static float cost_of(const search *cover, lam_vec2 place) {
    return lam_vec2_length(place) -
           WARINESS * lam_vec2_length(lam_vec2_subtract(place, cover->threat));
}

static bool finish(const lam_steerer *self, const search *cover, lam_vec2 velocity,
                   lam_station *station) {
    if (cover->least_cost < INFINITY) {
        *station = (lam_station){place_at(self, cover->best), velocity,
                                 TOLERANCE_IN_RADII * lam_steerer_size(self)};
    }
    return cover->least_cost < INFINITY;
}

bool lam_station_in_cover(const lam_steerer *self, lam_vec2 threat, const lam_steer_body *obstacles,
                          uint32_t count, float gap, lam_station *station) {
    gap = lam_or_default(gap, GAP_IN_RADII * lam_steerer_size(self));
    search cover = {offset_to(self, threat), INFINITY};
    lam_vec2 velocity = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const lam_steer_body *obstacle = &obstacles[i];
        const lam_vec2 line = lam_plane_offset(self->plane, threat, obstacle->position);
        if (obstacle->radius < self->radius || !(lam_vec2_length(line) > obstacle->radius)) {
            continue;
        }
        const lam_vec2 place =
            lam_vec2_advance(offset_to(self, obstacle->position), lam_vec2_normalize(line),
                             obstacle->radius + gap + self->radius);
        bool is_best = cost_of(&cover, place) < cover.least_cost;
        for (uint32_t j = 0; j < count && is_best; j++) {
            const float apart =
                lam_plane_distance(self->plane, place_at(self, place), obstacles[j].position);
            is_best = j == i || apart >= obstacles[j].radius + self->radius;
        }
        if (is_best) {
            cover = (search){cover.threat, cost_of(&cover, place), place};
            velocity = obstacle->velocity;
        }
    }
    return finish(self, &cover, velocity, station);
}

static bool hides_width(const lam_plane *plane, const lam_walls *walls, lam_vec2 place,
                        lam_vec2 threat, float radius) {
    const lam_vec2 line = lam_plane_offset(plane, threat, place);
    const lam_vec2 side = lam_vec2_perpendicular(lam_vec2_normalize(line));
    return lam_walls_cast(walls, plane, threat, line, NULL) &&
           lam_walls_cast(walls, plane, threat, lam_vec2_advance(line, side, radius), NULL) &&
           lam_walls_cast(walls, plane, threat, lam_vec2_advance(line, side, -radius), NULL);
}

bool lam_steer_is_hidden(const lam_steerer *self, lam_vec2 place, lam_vec2 threat,
                         const lam_walls *walls) {
    return hides_width(self->plane, walls, place, threat, self->radius);
}

bool lam_station_behind_walls(const lam_steerer *self, lam_vec2 threat, const lam_walls *walls,
                              float range, lam_station *station) {
    const float size = lam_steerer_size(self);
    range = lam_or_default(range, RANGE_IN_RADII * size);
    search cover = {offset_to(self, threat), INFINITY};
    for (uint32_t i = 0; i < WAYS; i++) {
        const lam_vec2 way = lam_vec2_from_angle(LAM_TAU * (float)i / WAYS);
        lam_hit hit;
        const float open = lam_walls_sweep(walls, self->plane, self->position,
                                           lam_vec2_scale(way, range), self->radius, &hit)
                               ? hit.share * range - GAP_IN_RADII * size
                               : range;
        for (uint32_t j = i > 0; j <= PLACES && (j == 0 || open > 0); j++) {
            const lam_vec2 place = lam_vec2_scale(way, open * (float)j / PLACES);
            const float cost = cost_of(&cover, place);
            if (cost < cover.least_cost && hides_width(self->plane, walls, place_at(self, place),
                                                       threat, SPARE_WIDTH * size)) {
                cover = (search){cover.threat, cost, place};
            }
        }
    }
    return finish(self, &cover, lam_vec2_make(0, 0), station);
}
