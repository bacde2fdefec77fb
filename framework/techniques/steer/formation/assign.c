/* The assignment of least total distance, by shortest augmenting paths (Jonker and Volgenant). Two
 * ways that cross are longer than the two that swap their ends, so none of the best does. */
#include "parts.h"

#include <float.h>

/* In single file, all stepping up by one ties with the last walking past the rest. This much of
 * the squares, against the longest way, decides for the first, and outweighs rounding. */
static const double EVENNESS = 1e-5;

enum {
    NOBODY = LAM_MAX_MARCHERS
};

typedef struct pairing {
    const lam_plane *plane;
    const lam_vec2 *from, *to;
    uint32_t count;
    double evenness;
    double price[LAM_MAX_MARCHERS]; /* of each end; the dual */
    uint16_t holder[LAM_MAX_MARCHERS];
    uint32_t *chosen;
} pairing;

static inline double squared_distance(const pairing *work, uint32_t start, uint32_t end) {
    const lam_vec2 offset = lam_plane_offset(work->plane, work->from[start], work->to[end]);
    return (double)offset.x * (double)offset.x + (double)offset.y * (double)offset.y;
}

static inline double cost_of(const pairing *work, double squared) {
    return sqrt(squared) + work->evenness * squared;
}

/* Each end goes to its nearest start if that is free, which settles most of a small change. */
static void pair_the_nearest(pairing *work) {
    double longest = 0;
    double least[LAM_MAX_MARCHERS];
    for (uint32_t end = 0; end < work->count; end++) {
        uint32_t nearest = 0;
        least[end] = DBL_MAX;
        for (uint32_t start = 0; start < work->count; start++) {
            const double squared = squared_distance(work, start, end);
            longest = squared > longest ? squared : longest;
            if (squared < least[end]) {
                least[end] = squared;
                nearest = start;
            }
        }
        work->holder[end] = NOBODY;
        if (work->chosen[nearest] == NOBODY) {
            work->chosen[nearest] = end;
            work->holder[end] = (uint16_t)nearest;
        }
    }
    work->evenness = longest > 0 ? EVENNESS / sqrt(longest) : 0;
    for (uint32_t end = 0; end < work->count; end++) {
        work->price[end] = cost_of(work, least[end]);
    }
}

/* Dijkstra's search over the ends, of which the first `closed` in `ends` are done with. */
typedef struct search {
    double distance[LAM_MAX_MARCHERS];
    uint16_t via[LAM_MAX_MARCHERS];
    uint16_t ends[LAM_MAX_MARCHERS];
    uint32_t closed;
} search;

/* Tries the open ends from one start, then closes the nearest of them and returns it. */
static uint32_t close_nearest(const pairing *work, search *paths, uint32_t start, double base) {
    uint32_t best = paths->closed;
    double least = DBL_MAX;
    for (uint32_t i = paths->closed; i < work->count; i++) {
        const uint32_t end = paths->ends[i];
        const double distance =
            base + cost_of(work, squared_distance(work, start, end)) - work->price[end];
        if (distance < paths->distance[end]) {
            paths->distance[end] = distance;
            paths->via[end] = (uint16_t)start;
        }
        if (paths->distance[end] < least ||
            (paths->distance[end] == least && work->holder[end] == NOBODY)) {
            least = paths->distance[end];
            best = i;
        }
    }
    const uint16_t nearest = paths->ends[best];
    paths->ends[best] = paths->ends[paths->closed];
    paths->ends[paths->closed++] = nearest;
    return nearest;
}

static void augment(pairing *work, uint32_t first) {
    search paths = {.closed = 0};
    for (uint32_t end = 0; end < work->count; end++) {
        paths.distance[end] = DBL_MAX;
        paths.ends[end] = (uint16_t)end;
    }
    uint32_t end = close_nearest(work, &paths, first, 0);
    while (work->holder[end] != NOBODY) {
        const uint32_t start = work->holder[end];
        const double held = cost_of(work, squared_distance(work, start, end)) - work->price[end];
        end = close_nearest(work, &paths, start, paths.distance[end] - held);
    }
    for (uint32_t i = 0; i < paths.closed; i++) {
        work->price[paths.ends[i]] += paths.distance[paths.ends[i]] - paths.distance[end];
    }
    while (end != NOBODY) {
        const uint32_t start = paths.via[end];
        const uint32_t given_up = work->chosen[start];
        work->holder[end] = (uint16_t)start;
        work->chosen[start] = end;
        end = given_up;
    }
}

lam_status lam_formation_assign(const lam_plane *plane, const lam_vec2 *from, const lam_vec2 *to,
                                uint32_t count, uint32_t *chosen, lam_error *error) {
    if (count > LAM_MAX_MARCHERS) {
        return lam_error_set(error, LAM_LIMIT, "lam_formation_assign: %u points; the most is %d",
                             count, LAM_MAX_MARCHERS);
    }
    if (count > 0 && (!from || !to || !chosen)) {
        return lam_error_set(error, LAM_INVALID, "lam_formation_assign: a list is NULL");
    }
    const lam_plane endless = {{0, 0}, {0, 0}};
    const lam_status status = plane ? lam_plane_check(plane, error) : LAM_OK;
    if (status != LAM_OK) {
        return status;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!formation_is_sound(from[i]) || !formation_is_sound(to[i])) {
            return lam_error_set(error, LAM_INVALID,
                                 "lam_formation_assign: point %u is NaN or too large", i);
        }
    }
    pairing work = {plane ? plane : &endless, from, to, count, .chosen = chosen};
    for (uint32_t i = 0; i < count; i++) {
        chosen[i] = NOBODY;
    }
    pair_the_nearest(&work);
    for (uint32_t i = 0; i < count; i++) {
        if (chosen[i] == NOBODY) {
            augment(&work, i);
        }
    }
    return LAM_OK;
}
