/* Pulls a path taut. Each change replaces some legs with others that are clear and no dearer, so the
 * same few moves serve for any radius, costs and danger. */
#include "search.h"

/* A leg may seem dearer than those that it replaces by this share, through rounding alone. */
#define COST_ROUNDING 1e-6

typedef struct smoother {
    const tariff *rates;
    lam_pathfinder *finder;
    lam_waypoint *points;
    uint32_t count;
} smoother;

static double leg_cost(const smoother *path, lam_vec2 from, lam_vec2 to) {
    return lami_tariff_leg(path->rates, from, to, NULL);
}

static bool is_clear(const smoother *path, lam_vec2 from, lam_vec2 to) {
    return lam_terrain_is_clear(path->rates->terrain, from, to, path->rates->radius);
}

/* Drops each point that the one before it can do without. */
static void drop_points(smoother *path) {
    lam_waypoint *points = path->points;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < path->count; i++) {
        const lam_vec2 next = points[i].position;
        while (kept > 1) {
            const lam_vec2 from = points[kept - 2].position, by = points[kept - 1].position;
            if (!is_clear(path, from, next) ||
                leg_cost(path, from, next) >
                    (leg_cost(path, from, by) + leg_cost(path, by, next)) * (1 + COST_ROUNDING)) {
                break;
            }
            kept--;
        }
        points[kept++].position = next;
    }
    path->count = kept;
}

bool lami_path_smooth(const tariff *rates, lam_pathfinder *finder, uint32_t count, double *cost) {
    smoother path = {rates, finder, lam_pathfinder_points(finder, count), count};
    drop_points(&path);
    *cost = 0;
    for (uint32_t i = 1; i < path.count; i++) {
        *cost += leg_cost(&path, path.points[i - 1].position, path.points[i].position);
    }
    return lam_pathfinder_points(finder, path.count) != NULL;
}
