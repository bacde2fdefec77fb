/* A flow field tells every cell of a terrain its way to the nearest goal, so one search serves any
 * number of agents.
 *
 *     lam_flow *flow = lam_flow_create(terrain, NULL, &error);
 *     lam_flow_aim(flow, &(lam_flow_def){.goals = exits, .goal_count = 3}, &error);
 *     lam_flow_run(flow, NULL, &error);
 *     velocity = lam_vec2_scale(lam_flow_at(flow, position).direction, speed);
 *
 * Moves cost what they do in terrain.h. Any number of threads may read a field that none is
 * changing.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_FLOW_H
#define LAMINA_TECHNIQUES_NAVIGATE_FLOW_H

#include <lamina/techniques/navigate/terrain.h>

typedef struct lam_flow lam_flow;

typedef struct lam_flow_goal {
    lam_vec2 position;
    float cost; /* of ending here: a dearer goal draws from less far */
} lam_flow_goal;

typedef struct lam_flow_def {
    const lam_flow_goal *goals;
    uint32_t goal_count;
    float radius;  /* of the bodies that will follow it */
    float caution; /* as a lam_traveller's */
    float snap;    /* as a lam_path_query's, for the goals */
    float range;   /* the cost beyond which it does not reach; no limit */
    /* The goals are threats. The field leads far from them, and past them out of a dead end where
     * that pays. */
    bool flee;
    /* Fleeing: a refuge that is farther from the threats by some cost is worth the way there and
     * this share of that cost again. The greater, the sooner it dashes past them; 0.5. */
    float daring;
} lam_flow_def;

/* The terrain, and the danger map if one is given, must outlive the field. Once aimed it holds 24
 * bytes for each cell of a rectangle that holds all within its range, and twice that once it has
 * fled. */
LAM_API lam_flow *lam_flow_create(lam_terrain *terrain, const lam_influence *danger,
                                  lam_error *error);
LAM_API void lam_flow_destroy(lam_flow *flow);

/* Starts the field afresh, with a copy of the goals. A goal at which the body cannot stand, even
 * with `snap`, counts once an edit makes room. A failure changes nothing. */
LAM_API lam_status lam_flow_aim(lam_flow *flow, const lam_flow_def *def, lam_error *error);

/* Builds the field, or repairs what edits of the terrain and the danger map have changed. It takes
 * a step out of `*budget` for each visit to a cell; NULL is no limit. The result does not depend on
 * the slices, nor on the edits that led to it.
 *
 * It allocates only if a field with a range meets cheaper ground than the terrain had, and so may
 * reach further. The field then starts afresh. */
LAM_API lam_status lam_flow_run(lam_flow *flow, uint32_t *budget, lam_error *error);

/* Whether lam_flow_run() has nothing to do. */
LAM_API bool lam_flow_is_ready(const lam_flow *flow);

typedef struct lam_flow_reading {
    lam_path_status status; /* found, pending or unreachable; none if the field is not aimed */
    /* Of length 1, and zero where the field ends. It turns smoothly from cell to cell, and leads
     * back into the open from just inside a blocked one. */
    lam_vec2 direction;
    lam_vec2 next; /* the centre of the next cell on the way */
    float cost;    /* from here to the goal, that goal's own included; or to the nearest threat */
} lam_flow_reading;

/* While a field is built, the cells near its goals are found first. While it is repaired, a cell
 * keeps its old way until it has a new one, and is pending only if that way is now blocked or it
 * had none. Beyond the range all is unreachable, but for a fringe of under a cell. */
LAM_API lam_flow_reading lam_flow_at(const lam_flow *flow, lam_vec2 point);

/* An arrow for each cell that has a way, and a circle for each end. */
LAM_API void lam_flow_draw(const lam_flow *flow, const lam_draw *draw, lam_color color);

/* Hashes, saves or loads it, finished or not, but neither map. A failed load leaves it unaimed. */
LAM_API void lam_flow_transfer(lam_flow *flow, lam_archive *archive);

/* ---- Fields that agents share ---- */

typedef struct lam_flow_set lam_flow_set;

typedef struct lam_flow_set_def {
    lam_terrain *terrain;
    const lam_influence *danger;
    uint32_t capacity; /* fields at once, up to 1024; 16 */
} lam_flow_set_def;

/* Wishes share a field if they are alike but for where in a cell the goal is, and for radii that
 * need the same block. `snap` and `range` are rounded up to whole cells. */
typedef struct lam_flow_wish {
    lam_vec2 goal;
    float radius, caution, snap, range;
    bool flee;
} lam_flow_wish;

LAM_API lam_flow_set *lam_flow_set_create(const lam_flow_set_def *def, lam_error *error);
LAM_API void lam_flow_set_destroy(lam_flow_set *set);

/* Starts a field for the wish unless it has one, and keeps it for the next `runs` calls of
 * lam_flow_set_run(). LAM_LIMIT if every field is still being kept for another. Flights, which
 * each serve few, may not take the last quarter of the fields. */
LAM_API lam_status lam_flow_set_want(lam_flow_set *set, const lam_flow_wish *wish, uint32_t runs,
                                     lam_error *error);

/* The wish's field, ready or not; or NULL. It is quick, and safe on any number of threads. The next
 * lam_flow_set_want() may aim a field that is no longer kept elsewhere. */
LAM_API const lam_flow *lam_flow_set_find(const lam_flow_set *set, const lam_flow_wish *wish);

/* Whether a wish for a flight, or for a place, could start a field now. As quick and safe. */
LAM_API bool lam_flow_set_has_room(const lam_flow_set *set, bool flee);

/* Shares the budget among the fields that are being kept and are not ready. */
LAM_API lam_status lam_flow_set_run(lam_flow_set *set, uint32_t *budget, lam_error *error);

/* A failed load leaves the set empty. */
LAM_API void lam_flow_set_transfer(lam_flow_set *set, lam_archive *archive);

#endif
