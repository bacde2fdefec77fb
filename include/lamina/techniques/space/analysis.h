/* What the lie of a grid means: its regions, the chokepoints between them, walking distances, and
 * what can be seen from where. analyst.h finds routes, ambush spots and walls on it.
 *
 *     lam_analysis *land = lam_analysis_create(&(lam_analysis_def){.walls = grid}, &error);
 *     const lam_map_region *home = lam_analysis_region(land, lam_analysis_region_at(land, base));
 *     for (uint32_t i = 0; i < home->choke_count; i++) {
 *         post_guard(lam_analysis_choke(land, home->chokes[i])->center);
 *     }
 *
 * An analysis never changes, so any number of threads may read it, and no question allocates. The
 * same grid gives the same bits. Lengths are the grid's units. A walk goes from cell to cell in
 * eight directions and cuts no corner. All beyond the grid's edges stops feet and sight.
 */
#ifndef LAMINA_TECHNIQUES_SPACE_ANALYSIS_H
#define LAMINA_TECHNIQUES_SPACE_ANALYSIS_H

#include <lamina/techniques/space/grid.h>

/* The kind of the world resources that are analyses. */
#define LAM_ANALYSIS_KIND "analysis"

/* In place of a region's or a choke's index. */
#define LAM_ANALYSIS_NOWHERE UINT32_MAX

enum {
    LAM_ANALYSIS_MAX_SIDE = 4096, /* cells */
};

typedef struct lam_analysis lam_analysis;

typedef struct lam_analysis_def {
    /* Its solid cells stop feet. Cells must be square, and no edge a seam. Both grids are copied.
     */
    const lam_grid *walls;
    /* The cells that stop sight, if water or fences do not; of the same size and place. `walls` */
    const lam_grid *screens;
    float sight;     /* how far exposure and ambushes take an eye to see; 10 grains */
    float narrowing; /* a choke is at most this share as wide as the regions that it joins; 0.85 */
    /* The width of the narrowest place that is a region of its own; 4 grains, or 5 cells if more */
    float least_region;
    /* The size of what is mere roughness. Half the mean clearance, but at least a cell, and
     * at most 1/128 of the grid's side. */
    float grain;
    lam_allocator allocator;
} lam_analysis_def;

/* Every open cell is in one region, and each region is in one piece. */
typedef struct lam_map_region {
    lam_vec2 center; /* of its cell that is farthest from any wall */
    float clearance; /* there */
    float area;
    lam_vec2 least, most; /* the box round it */
    uint32_t island;      /* regions that a walk joins have the same */
    const uint32_t *chokes;
    uint32_t choke_count;
} lam_map_region;

/* A straight line across a narrow place. Every step from one region to another crosses one. */
typedef struct lam_choke {
    lam_vec2 ends[2]; /* at the walls */
    lam_vec2 center;  /* on open ground, where the line has most room */
    lam_vec2 across;  /* of length 1: square to the line, from the first region into the second */
    float width;      /* less any pillar that stands on the line */
    uint32_t regions[2];
} lam_choke;

/* NULL on failure. */
LAM_API lam_analysis *lam_analysis_create(const lam_analysis_def *def, lam_error *error);
LAM_API void lam_analysis_destroy(lam_analysis *analysis);

LAM_API const lam_cells *lam_analysis_cells(const lam_analysis *analysis);

/* The definition with its defaults filled in, and the analysis's own copies of the grids. */
LAM_API const lam_analysis_def *lam_analysis_definition(const lam_analysis *analysis);

/* ---- Regions and chokes, by index from 0 ---- */

LAM_API uint32_t lam_analysis_region_count(const lam_analysis *analysis);
LAM_API uint32_t lam_analysis_choke_count(const lam_analysis *analysis);

/* NULL if there is no such index. */
LAM_API const lam_map_region *lam_analysis_region(const lam_analysis *analysis, uint32_t region);
LAM_API const lam_choke *lam_analysis_choke(const lam_analysis *analysis, uint32_t choke);

/* LAM_ANALYSIS_NOWHERE in a wall or beyond the edge. */
LAM_API uint32_t lam_analysis_region_at(const lam_analysis *analysis, lam_vec2 point);

/* The region on a choke's other side. */
static inline uint32_t lam_choke_beyond(const lam_choke *choke, uint32_t region) {
    return choke->regions[choke->regions[0] == region];
}

/* The point itself if its cell is open, or else the centre of the nearest open cell within `range`.
 * False if there is none. */
LAM_API bool lam_analysis_nearest_open(const lam_analysis *analysis, lam_vec2 point, float range,
                                       lam_vec2 *open);

/* ---- Distances ---- */

/* From the centre of the point's cell to the nearest wall; 0 within one. */
LAM_API float lam_analysis_clearance(const lam_analysis *analysis, lam_vec2 point);

/* The length of a walk, looked up in the region graph's tables. Between regions it is that of the
 * best way through chokes' centres, so a little long. Within one it may fall short of a way that
 * winds. INFINITY if there is no way, or a point is in a wall. */
LAM_API float lam_analysis_distance(const lam_analysis *analysis, lam_vec2 from, lam_vec2 to);

/* False for a grid so intricate that the tables were left out: one with over 2,048 chokes, or with
 * hundreds round one region. lam_analysis_distance() then measures as if nothing were
 * in the way. */
LAM_API bool lam_analysis_has_distances(const lam_analysis *analysis);

/* ---- Sight ---- */

/* Whether no screen lies between two points, however far apart. */
LAM_API bool lam_analysis_sees(const lam_analysis *analysis, lam_vec2 from, lam_vec2 to);

/* Sets `seen`, which has an item for each cell row by row, for those whose centres an eye sees
 * within `range`. It clears none, so that views add up. */
LAM_API void lam_analysis_view(const lam_analysis *analysis, lam_vec2 eye, float range, bool *seen);

/* From 0 to 1: the share of the circle of `sight` round the point's cell that sees it, judged along
 * 16 directions. 0 in a screen. */
LAM_API float lam_analysis_exposure(const lam_analysis *analysis, lam_vec2 point);

/* From 0 to 1: the share of those directions in which a screen stands within a quarter of `sight`.
 */
LAM_API float lam_analysis_cover(const lam_analysis *analysis, lam_vec2 point);

/* ---- Showing and keeping it ---- */

/* A colour for a region, which differs from those of the regions beside it. */
LAM_API lam_color lam_analysis_color(const lam_analysis *analysis, uint32_t region);

/* Tints the regions with this alpha, unless it is 0, and draws each choke with its width. */
LAM_API void lam_analysis_draw(const lam_analysis *analysis, const lam_draw *draw, uint8_t alpha,
                               lam_color choke_color);

/* A hash of all that it was made from. */
LAM_API uint64_t lam_analysis_fingerprint(const lam_analysis *analysis);

#endif
