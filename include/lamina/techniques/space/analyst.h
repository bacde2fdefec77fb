/* The questions about an analysis that take a search: routes, hiding places, ambushes and walls.
 *
 *     lam_analyst *analyst = lam_analyst_create(analysis, &error);
 *     lam_way front, flank;
 *     lam_analyst_way(analyst, &(lam_way_query){camp, keep}, &front);
 *     lam_analyst_way(analyst, &(lam_way_query){camp, keep, .unlike = &front}, &flank);
 *     lam_ambush spots[4];
 *     const lam_ambush_query query = {front.points, front.point_count};
 *     uint32_t count = lam_analyst_ambushes(analyst, &query, spots, 4);
 *
 * An analyst is only room to work in. It remembers nothing, so it is no part of a game's state, and
 * no question allocates. One thread may use it at a time. A question may visit every cell, so ask
 * when a plan is made, and not every tick.
 */
#ifndef LAMINA_TECHNIQUES_SPACE_ANALYST_H
#define LAMINA_TECHNIQUES_SPACE_ANALYST_H

#include <lamina/techniques/space/analysis.h>

enum {
    LAM_WAY_MAX_CHOKES = 64,
    LAM_WAY_MAX_POINTS = 128,
};

typedef struct lam_analyst lam_analyst;

/* It borrows the analysis, and its allocator. NULL on failure. */
LAM_API lam_analyst *lam_analyst_create(const lam_analysis *analysis, lam_error *error);
LAM_API void lam_analyst_destroy(lam_analyst *analyst);

/* Fills `distances`, which has an item for each cell row by row, with the shortest walk from the
 * cell of any of the points; INFINITY where there is none. */
LAM_API void lam_analyst_distances(lam_analyst *analyst, const lam_vec2 *points, uint32_t count,
                                   float *distances);

/* ---- Ways ---- */

typedef struct lam_way {
    float length;                        /* of the whole walk from cell to cell, without tolls */
    uint32_t chokes[LAM_WAY_MAX_CHOKES]; /* in the order crossed */
    uint32_t choke_count;
    uint32_t shared;                     /* how many of all its chokes `unlike` crosses too */
    lam_vec2 points[LAM_WAY_MAX_POINTS]; /* where it starts, turns and ends */
    uint32_t point_count;
    bool is_cut_short; /* the lists were full: ask again from the last point for more */
} lam_way;

typedef struct lam_way_query {
    lam_vec2 from, to;
    /* Another way, whose chokes this one shuns. If the answer's `shared` is all of its chokes,
     * there is no second way. It must not be the answer itself. */
    const lam_way *unlike;
    float detour; /* how much farther it will go to shun one choke; the length of `unlike` */
    /* What crossing a choke adds to the length, such as for danger. INFINITY closes it. */
    float (*toll)(void *user, uint32_t choke);
    void *user;
} lam_way_query;

/* The cheapest that crosses each choke by a straight step. False, and an empty way, if there is
 * none or an end is in a wall. */
LAM_API bool lam_analyst_way(lam_analyst *analyst, const lam_way_query *query, lam_way *way);

/* ---- Hiding ---- */

/* The centre of the cell nearest by foot, within `reach`, that none of the eyes sees. */
LAM_API bool lam_analyst_hide(lam_analyst *analyst, lam_vec2 from, float reach,
                              const lam_vec2 *eyes, uint32_t eye_count, lam_vec2 *spot);

typedef struct lam_ambush_query {
    const lam_vec2 *points; /* the line that the prey travels */
    uint32_t point_count;
    float sight;   /* of the prey; the analysis's */
    float reach;   /* the longest walk from a spot to the line; 1.5 times `sight` */
    float room;    /* the radius round a spot that must be open and unseen; a grain */
    float spacing; /* between spots; `sight` */
} lam_ambush_query;

typedef struct lam_ambush {
    lam_vec2 position;
    lam_vec2 strike; /* the nearest place on the line, by foot */
    float distance;  /* to that */
    float score;     /* from 0 to 1: higher when near, and when little exposed */
} lam_ambush;

/* Places that no cell of the line sees within `sight`, and that a screen hides from their `strike`.
 * Returns how many it found, up to `most`, the best first. */
LAM_API uint32_t lam_analyst_ambushes(lam_analyst *analyst, const lam_ambush_query *query,
                                      lam_ambush *spots, uint32_t most);

/* ---- Walls ---- */

typedef enum lam_plot {
    LAM_PLOT_FREE,   /* a wall may stand here */
    LAM_PLOT_BARRED, /* it is walked on, but not built on */
    LAM_PLOT_FILLED, /* something stands here that serves as a wall */
} lam_plot;

typedef struct lam_wall_query {
    /* How far from the choke, or from the edge of the area, the wall may stand; 6 grains */
    float reach;
    lam_plot (*plot)(void *user, lam_cell cell); /* asked of open cells; all are free */
    void *user;
    lam_cell *cells; /* room for the answer */
    uint32_t most;
} lam_wall_query;

/* Each finds the fewest cells that leave no way through, and of several such walls the innermost.
 * Cells that meet at a corner are tight. It returns how many, which is 0 if the way is shut
 * already, or -1 if it cannot be done with `most`. Leave one of them out for a gate. */

/* Shuts one choke. `inside` is whichever of its regions is to be defended. */
LAM_API int32_t lam_analyst_wall_choke(lam_analyst *analyst, uint32_t choke, uint32_t inside,
                                       const lam_wall_query *query);

/* Encloses all that lies within a walk of `radius` from a point. */
LAM_API int32_t lam_analyst_wall_area(lam_analyst *analyst, lam_vec2 center, float radius,
                                      const lam_wall_query *query);

#endif
