/* Position queries in an archetype, and what a world's formulas and queries can name.
 *
 *     const lam_position_def post = {"post", LAM_POINTS_RING, .from = "enemy", .range = 8,
 *                                    .where = "in_sight", .score = "-danger", .reserve = 1.5f};
 *     const lam_location_def places = {.positions = &post, .position_count = 1, .interval = 0.5f};
 *
 * A formula reads the world's maps by their names; `x` and `y`; the gauges of its fogs, control
 * maps and terrain analyses; and those that the game registers. In an archetype it also reads the
 * agent's facts, and:
 *
 *     distance, from_self, from_target    of the point from the centre, the agent and the target
 *     in_sight, target_in_sight           whether no wall lies between it and the centre, or target
 */
#ifndef LAMINA_LAYERS_LOCATION_POSITIONS_H
#define LAMINA_LAYERS_LOCATION_POSITIONS_H

#include <lamina/core/handles.h>
#include <lamina/techniques/space/formula.h>
#include <lamina/techniques/space/positions.h>

/* The kinds of registered code. */
#define LAM_GAUGE_CODE "gauge"
#define LAM_PLACES_CODE "list of places"

enum {
    LAM_MAX_POSITION_QUERIES = 64 /* queries in an archetype */
};

/* Its answer is a lam_percept whose `strength` is the score. Nothing is known while `when` is
 * false, or `from` or `target` is a percept that is not known. */
typedef struct lam_position_def {
    const char *name; /* of the fact */
    lam_points_kind points;
    const char *among;           /* a registered list of places, in place of `points` */
    const char *from;            /* the centre: a percept or a vector fact; the agent's body */
    const char *target;          /* likewise; none */
    float range, inner, spacing; /* as in lam_points */
    const lam_vec2 *route; /* of a list or a path; a path's runs from the centre to the target */
    uint32_t route_count;

    const char *when;  /* an expression over the agent's facts */
    const char *where; /* a formula that a point must satisfy */
    const char *score; /* a formula, of which the greatest wins; of equals, the nearest does */
    float loyalty;     /* keeps the last answer until another scores more by this much */

    /* If above 0, no other agent of its team that reserves gets a place within this distance. Such
     * a query is run on the game's thread, in agent order, and answered one tick later. */
    float reserve;
} lam_position_def;

/* Places for a query's `among`. The callbacks may run on any thread. */
typedef struct lam_places {
    const char *name;
    uint32_t (*count)(const void *source);
    /* False to skip one. */
    bool (*place)(const void *source, uint32_t team, uint32_t index, lam_vec2 *point);
    const void *source;
} lam_places;

/* Each keeps a copy, for later archetypes and maps. */
LAM_API lam_status lam_gauge_register(lam_world *world, const lam_gauge *gauge);
LAM_API lam_status lam_places_register(lam_world *world, const lam_places *places);

#endif
