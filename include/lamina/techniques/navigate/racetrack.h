/* A racetrack is a centre line with a width to each side, closed or open. It converts between the
 * world and track coordinates: how far along, and how far across. docs/tracks.md has the account.
 *
 *     const lam_racetrack_def def = {points, LAM_COUNT(points)};
 *     lam_racetrack *track = lam_racetrack_create(&def, &error);
 *     lam_racetrack_spot spot = lam_racetrack_find(track, car.position, car.velocity);
 *     while (racing) {
 *         spot = lam_racetrack_locate(track, car.position, spot.along);
 *     }
 *
 * "Left" is the direction of travel turned from +x toward +y, which is the driver's left where y
 * is up. A track never changes, so any thread may ask it. It does not honour a wrapping plane.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_RACETRACK_H
#define LAMINA_TECHNIQUES_NAVIGATE_RACETRACK_H

#include <lamina/base/draft.h>
#include <lamina/base/maths.h>

typedef struct lam_racetrack lam_racetrack;

enum {
    LAM_RACETRACK_MAX_POINTS = 100000,
    LAM_RACETRACK_MAX_CROSSINGS = 256,
    /* Files are in metres, and these keep a racing line quick to make. */
    LAM_RACETRACK_FILE_MAX_LENGTH = 30000,
    LAM_RACETRACK_FILE_MAX_WIDTH = 100,
};

typedef struct lam_racetrack_point {
    lam_vec2 center;
    float right, left; /* from the centre to each edge */
} lam_racetrack_point;

typedef struct lam_racetrack_def {
    const lam_racetrack_point *points; /* in the order of travel; copied */
    uint32_t point_count;
    bool open; /* it has two ends; otherwise the last point leads to the first */
    lam_allocator allocator;
} lam_racetrack_def;

/* Points nearer together than a sixteenth of the width count as one. A turn of more than 160
 * degrees at one point is refused. NULL on failure. */
LAM_API lam_racetrack *lam_racetrack_create(const lam_racetrack_def *def, lam_error *error);
LAM_API void lam_racetrack_destroy(lam_racetrack *track);

/* The points that it was made from. */
LAM_API lam_racetrack_def lam_racetrack_definition(const lam_racetrack *track);

/* Of the centre line. */
LAM_API float lam_racetrack_length(const lam_racetrack *track);

/* Brings a distance into 0 up to the length: round a closed track, or to an open one's end. */
LAM_API float lam_racetrack_wrap(const lam_racetrack *track, float along);

/* How far `to` is ahead of `from`, the shorter way round; negative if it is behind. */
LAM_API float lam_racetrack_gap(const lam_racetrack *track, float from, float to);

/* ---- Track coordinates ----
 *
 * On the road both directions are continuous, and each undoes the other. Off it a position still
 * converts and returns, but its spot jumps as it passes the centre of a bend. An open track runs
 * straight on past its ends, where `along` is below 0 or above the length. */

typedef struct lam_racetrack_spot {
    float along;  /* the centre line, from the first point */
    float across; /* to the left of it */
} lam_racetrack_spot;

typedef struct lam_racetrack_section {
    lam_vec2 center;
    lam_vec2 direction; /* of travel, of length 1 */
    float right, left;  /* the edges are at an `across` of -right and of left */
    float curvature;    /* of the centre line; positive in a left bend */
} lam_racetrack_section;

/* `along` is wrapped first. */
LAM_API lam_racetrack_section lam_racetrack_section_at(const lam_racetrack *track, float along);
LAM_API lam_vec2 lam_racetrack_position(const lam_racetrack *track, lam_racetrack_spot spot);

/* Follows a body from where it last was, so a bridge or a neighbouring stretch cannot mislead. */
LAM_API lam_racetrack_spot lam_racetrack_locate(const lam_racetrack *track, lam_vec2 position,
                                                float last_along);

/* Searches the whole track. Where two stretches hold the position, it takes the one that runs more
 * nearly in `direction`, which may be zero. */
LAM_API lam_racetrack_spot lam_racetrack_find(const lam_racetrack *track, lam_vec2 position,
                                              lam_vec2 direction);

/* The true distance inside the nearer edge of the stretch at `along`; negative outside. The edges
 * are the polygons through each point's two ends. */
LAM_API float lam_racetrack_margin(const lam_racetrack *track, lam_vec2 position, float along);

typedef struct lam_racetrack_edge {
    lam_vec2 right, left;
    float along;
} lam_racetrack_edge;

/* The corners of those polygons, in order. A closed track does not repeat its first. */
LAM_API const lam_racetrack_edge *lam_racetrack_edges(const lam_racetrack *track, uint32_t *count);

/* Where the centre line crosses itself, in the order of `first`, which is the lesser. */
typedef struct lam_racetrack_crossing {
    float first, second; /* along */
} lam_racetrack_crossing;

LAM_API const lam_racetrack_crossing *lam_racetrack_crossings(const lam_racetrack *track,
                                                              uint32_t *count);

/* ---- Rounding a few typed points ---- */

typedef enum lam_racetrack_shape {
    LAM_RACETRACK_AUTO, /* rounded if most steps are longer than five spacings and the width */
    LAM_RACETRACK_ROUNDED,
    LAM_RACETRACK_EXACT,
} lam_racetrack_shape;

typedef struct lam_racetrack_rounding {
    lam_racetrack_shape shape;
    float spacing;   /* between the new points, about; 4 */
    lam_place place; /* for a fault that has no line of its own */
} lam_racetrack_rounding;

/* Replaces the points with close ones on a cubic spline through them, in the draft's memory. A bend
 * that is too tight for the road's width is opened out, with a warning. `how` may be NULL. After a
 * fault it returns false and leaves `def` alone. */
LAM_API bool lam_racetrack_round(lam_draft *draft, const lam_racetrack_rounding *how,
                                 lam_racetrack_def *def);

/* ---- Files ---- */

typedef struct lam_racetrack_file {
    lam_racetrack_def def; /* its points lie in the draft's memory, marked with their lines */
    /* Taken from every point, so that floats can hold a surveyor's coordinates. It is zero for a
     * track near the origin. */
    double origin_x, origin_y;
} lam_racetrack_file;

/* Reads rows of x, y, width to the right and width to the left (base/csv.h), or of x, y and
 * the whole width if a header says so. Repeated points are dropped. Leaves the faults and warnings
 * in the draft, and returns false after a fault. What it accepts, lam_racetrack_create() does. */
LAM_API bool lam_racetrack_read(lam_draft *draft, const lam_file *file, bool open,
                                lam_racetrack_file *track);

/* Whether a table looks meant for a track, sound or not: its header names a width, or its rows have
 * three or four values. */
LAM_API bool lam_racetrack_recognize(lam_draft *draft, const lam_file *file);

#endif
