/* The quickest way round a racetrack for a given car, and the speeds along it.
 * docs/racing-lines.md has the account.
 *
 *     const lam_raceline_def def = {track, {.grip = 12, .drive = 6, .top_speed = 70}};
 *     lam_raceline *line = lam_raceline_create(&def, &error);
 *     const lam_raceline_point here = lam_raceline_at(line, spot.along);
 *
 * A line never changes, so any thread may ask it. Its track must outlive it.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_RACELINE_H
#define LAMINA_TECHNIQUES_NAVIGATE_RACELINE_H

#include <lamina/techniques/navigate/racetrack.h>

/* What a car can do, as accelerations. The tyres' share, forward and sideways together, stays
 * within a circle of radius `grip`. */
typedef struct lam_car_limits {
    float grip;      /* 12 */
    float drive;     /* the most that the engine gives; 6 */
    float top_speed; /* 70 */
    float power;     /* for each unit of mass: the drive is at most this over the speed; no limit */
    float drag;      /* times the speed squared is a deceleration; 0 */
} lam_car_limits;

/* The share of full grip at a spot, above 0. */
typedef struct lam_surface {
    float (*grip)(const void *user, lam_racetrack_spot spot); /* NULL for 1 everywhere */
    const void *user;
} lam_surface;

typedef enum lam_raceline_aim {
    LAM_RACELINE_QUICKEST,  /* least curvature, then improved for time */
    LAM_RACELINE_SMOOTHEST, /* least curvature alone */
    LAM_RACELINE_MIDDLE,    /* the middle of the road, smoothed */
} lam_raceline_aim;

typedef struct lam_raceline_def {
    const lam_racetrack *track;
    lam_car_limits car;
    lam_raceline_aim aim;
    float margin;  /* from the line to each edge, up to 45% of the width; 0.75 */
    float spacing; /* the most between two points; 2 */
    /* Positive: the left of two lines that lie at least this far apart, for cars side by side.
     * Negative: the right of them. Where the track is too narrow they part as far as they can. */
    float room;
    lam_surface surface; /* used only while the line is made; the quickest steers by it */
    lam_allocator allocator;
    /* How gently the quickest line's curvature changes. More suits a car that turns in slowly; 1 */
    float easing;
} lam_raceline_def;

typedef struct lam_raceline lam_raceline;

/* Settings are 0 or lie from 1e-9 to 1e9. NULL on failure. */
LAM_API lam_raceline *lam_raceline_create(const lam_raceline_def *def, lam_error *error);
LAM_API void lam_raceline_destroy(lam_raceline *line);

typedef struct lam_raceline_point {
    lam_vec2 position;
    lam_vec2 direction; /* of length 1 */
    lam_racetrack_spot spot;
    float distance;  /* along the line itself, from its first point */
    float curvature; /* positive in a left bend */
    float speed;
    float time; /* seconds from the first point */
} lam_raceline_point;

/* Evenly spaced, from beside the track's first point. A closed line does not repeat its first. */
LAM_API const lam_raceline_point *lam_raceline_points(const lam_raceline *line, uint32_t *count);

/* The line where it is level with a place on the track, on the curve between its points. */
LAM_API lam_raceline_point lam_raceline_at(const lam_raceline *line, float along);

LAM_API float lam_raceline_length(const lam_raceline *line);

/* Seconds for a flying lap; on an open track, from a standing start. */
LAM_API float lam_raceline_time(const lam_raceline *line);

/* The same line for another car or surface. Fills a speed for each point, and returns the time.
 * `car` may be NULL; a limit that is not positive and finite takes its default. It allocates
 * nothing. */
LAM_API float lam_raceline_profile(const lam_raceline *line, const lam_car_limits *car,
                                   lam_surface surface, float *speeds);

/* A bend for which the car must slow or lift. All places are `along` the track. */
typedef struct lam_raceline_corner {
    float approach; /* where the run at full throttle toward it begins, mere lifts aside */
    float braking, apex, exit;
    float side;                    /* 1 for a left bend, -1 for a right */
    float entry_speed, apex_speed; /* at `braking` and at `apex` */
    /* 0 to 1: how well its approach lends itself to a pass, by length, braking and width. */
    float passing;
} lam_raceline_corner;

/* In the order of their apexes. There may be none. */
LAM_API const lam_raceline_corner *lam_raceline_corners(const lam_raceline *line, uint32_t *count);

#endif
