/* An influence map gives each place a number: how crowded, how dangerous, whose.
 *
 *     lam_influence *danger = lam_influence_create(&(lam_influence_def){
 *         .kind = LAM_INFLUENCE_DANGER, .size = {1000, 800}, .cell_size = 25}, &error);
 *     lam_stamp rock = {.position = {90, 40}, .velocity = {60, 0}, .radius = 32, .reach = 60};
 *     lam_influence_stamp(danger, &rock, &error);
 *     lam_spot refuge = lam_influence_best(danger, &(lam_spot_query){ship, .range = 300});
 *     lam_influence_unstamp(danger, &rock, &error);
 *
 * A cell's value is the sum of three parts:
 *   - stamps, which stay until they are unstamped. They are whole numbers of 1/4096, so any order
 *     of stamping and unstamping gives the same bits. A cell's sum must stay within +-524,288;
 *   - the last refresh: stamps that are all replaced at once, for things that never keep still;
 *   - deposits, which decay and spread as the map is stepped.
 *
 * Nothing allocates after creation. Any number of threads may read a map that none is changing.
 */
#ifndef LAMINA_TECHNIQUES_SPACE_INFLUENCE_H
#define LAMINA_TECHNIQUES_SPACE_INFLUENCE_H

#include <lamina/base/archive.h>
#include <lamina/base/draw.h>
#include <lamina/base/jobs.h>
#include <lamina/base/vectors.h>
#include <lamina/techniques/space/cells.h>
#include <lamina/techniques/space/heat.h>

/* The kind of the world resources that are influence maps. */
#define LAM_INFLUENCE_KIND "influence map"

typedef struct lam_influence lam_influence;

typedef enum lam_influence_kind {
    LAM_INFLUENCE_OCCUPANCY, /* how much is here; strengths are positive */
    LAM_INFLUENCE_CONTROL,   /* signed: one side adds and the other takes away */
    LAM_INFLUENCE_FLAGS,     /* bits, each set while any stamp holds it; no deposits */
    LAM_INFLUENCE_DANGER,    /* as occupancy, but drawn out along each stamp's velocity */
} lam_influence_kind;

enum {
    LAM_INFLUENCE_MAX_FLAGS = 32,
    LAM_INFLUENCE_MAX_STRENGTH = 1 << 16,
    LAM_INFLUENCE_MAX_SPREAD_CELLS = 32, /* `spread` in cells: its cost rises with the square */
};

typedef struct lam_influence_def {
    lam_influence_kind kind;
    lam_vec2 origin; /* the least corner */
    lam_vec2 size;
    float cell_size; /* 1/64 of the longer side. On an axis that wraps it is stretched to fit */
    bool wrap_x, wrap_y;

    float half_life; /* seconds in which deposits fade by half; they never fade */
    float spread;    /* how far a deposit spreads in its first second, as a standard deviation */
    float trail;     /* the share of their value that stamps deposit each second */

    float horizon;       /* danger: seconds of travel over which a stamp fades to nothing; 1 */
    uint32_t flag_count; /* flags: how many of the low bits are in use; 8 */
    lam_allocator allocator;
    bool moves; /* a local map: see lam_influence_center_on(). It does not wrap */
    /* A source of lam_influence_paint() reads this very map. It takes 4 more bytes a cell. */
    bool paints_from_itself;
    lam_vectors vectors; /* the widest that a step may use; all give the same bits */
    /* It takes 4 bytes a cell, not 12, until its first deposit, refresh or painting, which then
     * allocates. If that fails, a refresh or a painting does nothing. It is ignored on a map that
     * has flags, fades, spreads, trails, moves or paints from itself. */
    bool expects_only_stamps;
} lam_influence_def;

/* How a stamp fades across its reach, where `left` runs from 1 to 0. */
typedef enum lam_falloff {
    LAM_FALLOFF_LINEAR,    /* left */
    LAM_FALLOFF_QUADRATIC, /* left squared: a sharp peak */
    LAM_FALLOFF_SMOOTH,    /* level at both ends */
    LAM_FALLOFF_NONE,      /* full strength throughout */
} lam_falloff;

/* A mark on a map, measured at the cells' centres. However small, it marks the cell that it is in.
 */
typedef struct lam_stamp {
    lam_vec2 position;
    lam_vec2 velocity; /* read by danger maps */
    float radius;      /* at full strength this far out */
    float reach;       /* and fading over this much more */
    float strength;    /* 1 */
    uint32_t falloff;  /* a lam_falloff */
    uint32_t flags;    /* read by flag maps, which ignore strength and falloff; 1 */
} lam_stamp;

LAM_API const lam_table *lam_stamp_table(void);

LAM_API lam_influence *lam_influence_create(const lam_influence_def *def, lam_error *error);
LAM_API void lam_influence_destroy(lam_influence *map);

LAM_API const lam_cells *lam_influence_cells(const lam_influence *map);

/* Its definition, with the defaults filled in. */
LAM_API const lam_influence_def *lam_influence_definition(const lam_influence *map);

/* ---- Changing it ---- */

/* Refuses NaN, a negative length, too great a strength, a negative one on any but a control map,
 * and a flag that the map does not have. The next three check this first. */
LAM_API lam_status lam_influence_check(const lam_influence *map, const lam_stamp *stamp,
                                       lam_error *error);

LAM_API lam_status lam_influence_stamp(lam_influence *map, const lam_stamp *stamp,
                                       lam_error *error);

/* Takes away exactly what the same stamp added. */
LAM_API lam_status lam_influence_unstamp(lam_influence *map, const lam_stamp *stamp,
                                         lam_error *error);

LAM_API lam_status lam_influence_deposit(lam_influence *map, const lam_stamp *stamp,
                                         lam_error *error);

/* One stamp to take away and one to add. Here a strength of 0 means no stamp. */
typedef struct lam_restamp {
    lam_stamp before, after;
} lam_restamp;

/* Makes many such changes, sharing the work among `jobs`, which may be NULL. A bad stamp is
 * skipped. */
LAM_API void lam_influence_restamp(lam_influence *map, const lam_restamp *changes, uint32_t count,
                                   const lam_jobs *jobs);

/* Replaces the last refresh with the stamps that `source` gives for the indices below `count`. It
 * returns false to skip one, and a bad stamp is skipped too. With `jobs`, which may be NULL,
 * several threads ask for each index, so `source` must change nothing. */
typedef bool lam_stamp_source(const void *context, uint32_t index, lam_stamp *stamp);
LAM_API void lam_influence_refresh(lam_influence *map, lam_stamp_source *source,
                                   const void *context, uint32_t count, const lam_jobs *jobs);

/* Replaces the last refresh with what `source` gives for each cell's centre, which may be negative
 * on any map. NaN counts as 0, and the rest is cut to +-LAM_INFLUENCE_MAX_STRENGTH. A source that
 * reads the map sees the cells painted so far, unless the map `paints_from_itself`: then it is as
 * it was until the end. A flag map is left alone. */
typedef float lam_paint_source(const void *context, lam_vec2 center);
LAM_API void lam_influence_paint(lam_influence *map, lam_paint_source *source, const void *context);

/* Slides a map that `moves` by whole cells, until its middle one holds the point. What stays on it
 * keeps its place in the world, and what comes on is 0. Such a map takes refreshes and deposits,
 * but no stamps, which could not be unstamped. */
LAM_API lam_status lam_influence_center_on(lam_influence *map, lam_vec2 point, lam_error *error);

/* Lets up to 60 seconds pass: deposits decay and spread, and stamps leave their trail. Many short
 * steps fade and widen a deposit as much as one long one, and none leaks over an edge. The bits are
 * the same with any `jobs`, or NULL. */
LAM_API lam_status lam_influence_step(lam_influence *map, float seconds, const lam_jobs *jobs,
                                      lam_error *error);

/* Removes every deposit. Stamps stay, because their owners will unstamp them. */
LAM_API void lam_influence_clear_deposits(lam_influence *map);

/* ---- Reading it. Outside the map everything is 0 ---- */

/* A cell's value. On a flag map, how many flags are set. */
LAM_API float lam_influence_value(const lam_influence *map, lam_cell cell);

/* The flags set in a cell; none on other kinds of map. `without`, here and below, is NULL or a
 * stamp on the map to leave out, such as the asker's own. */
LAM_API uint32_t lam_influence_flags(const lam_influence *map, lam_cell cell,
                                     const lam_stamp *without);

/* The value at a point, blended between the four nearest cells. */
LAM_API float lam_influence_sample(const lam_influence *map, lam_vec2 point,
                                   const lam_stamp *without);

/* Starts to fetch from memory what a sample of the point will read. Whoever has many scattered
 * points to sample calls this some way ahead. */
LAM_API void lam_influence_prefetch(const lam_influence *map, lam_vec2 point);

typedef struct lam_spot_query {
    lam_vec2 center;
    float range;   /* to cells' centres; may be infinite. The center's own cell always counts */
    bool greatest; /* otherwise the least value is best */
    float distance_cost; /* the value that each unit of distance counts against a cell */
    float neighborhood;  /* judges a cell by the mean of those this near it on each axis */
    uint32_t flags;      /* flag maps: the flags to count; all */
    const lam_stamp *without;
    /* Rules cells out. It is asked only about those that would be the best so far. */
    bool (*accept)(const void *user, lam_vec2 offset);
    const void *user;
} lam_spot_query;

typedef struct lam_spot {
    bool found;
    lam_cell cell;
    lam_vec2 position; /* the cell's centre */
    lam_vec2 offset;   /* the shortest way there */
    float value;       /* the cell's, or its neighbourhood's */
    float cost; /* what was least: the value, negated for `greatest`, and the distance cost */
} lam_spot;

/* The best cell in range. Of equals it takes the nearest, then the least offset in y, then in x. A
 * query with a NaN or a negative number finds nothing. */
LAM_API lam_spot lam_influence_best(const lam_influence *map, const lam_spot_query *query);

/* Judges the one cell that holds `point` as lam_influence_best() would, to compare an earlier
 * answer with a new one. Not found if it is out of range or ruled out. */
LAM_API lam_spot lam_influence_judge(const lam_influence *map, const lam_spot_query *query,
                                     lam_vec2 point);

/* ---- Showing and saving it ---- */

/* As lam_heat_draw(). `style` may be NULL. */
LAM_API lam_heat_range lam_influence_draw(const lam_influence *map, const lam_draw *draw,
                                          const lam_heat_style *style);

/* Hashes, saves or loads the values. Loading allocates nothing, and refuses a map of another kind,
 * size, place or horizon, on which the saved stamps could not be unstamped. */
LAM_API void lam_influence_transfer(lam_influence *map, lam_archive *archive);

#endif
