/* Going along a path, a round of stops or a field. steerer.h has the conventions.
 *
 *     const lam_lane road = {points, LAM_COUNT(points), .width = 3, .closed = true};
 *     lam_lane_progress progress = {0};
 *     ...
 *     const lam_vec2 wanted = lam_steer_follow_lane(&self, &road, &progress);
 *
 * On a wrapping plane each leg takes the short way.
 */
#ifndef LAMINA_TECHNIQUES_STEER_FOLLOWING_H
#define LAMINA_TECHNIQUES_STEER_FOLLOWING_H

#include <lamina/techniques/steer/steerer.h>

/* ---- A path with a corridor round it ---- */

typedef struct lam_lane {
    const lam_vec2 *points;
    uint32_t point_count;
    float
        width; /* of the whole corridor, which the body keeps inside; none: it keeps to the line */
    bool closed;
} lam_lane;

/* Start from zeros, and it joins the nearest leg. It then takes the legs in order, so a path may
 * cross itself. Any values are safe. */
typedef struct lam_lane_progress {
    uint32_t leg;  /* by the point that it starts from */
    uint32_t laps; /* times that it has passed a closed lane's first point */
    bool joined;
    bool ended; /* it is within half a radius of an open lane's last point */
} lam_lane_progress;

LAM_API const lam_table *lam_lane_progress_table(void);

/* Along the lane, slowing for bends and coming to rest at an open end. Within the corridor it keeps
 * to its own side, so several can travel abreast. Zero if there are no points. */
LAM_API lam_vec2 lam_steer_follow_lane(const lam_steerer *self, const lam_lane *lane,
                                       lam_lane_progress *progress);

/* ---- A round of stops ---- */

typedef struct lam_rounds {
    const lam_vec2 *points;
    uint32_t point_count;
    float reach;         /* from a point, at which it counts as reached; one radius */
    float pause;         /* seconds at each */
    bool back_and_forth; /* it turns round at the ends, rather than closing the loop */
} lam_rounds;

/* Start from zeros. Any values are safe. */
typedef struct lam_rounds_progress {
    uint32_t stop; /* along the whole round, so past the last point on the way back */
    float waited;  /* seconds since it was reached */
} lam_rounds_progress;

LAM_API const lam_table *lam_rounds_progress_table(void);

/* The place of a stop. There must be a point. */
LAM_API lam_vec2 lam_rounds_point(const lam_rounds *rounds, uint32_t stop);

/* Arrives at each stop in turn, for ever, and moves the progress on by `seconds`. */
LAM_API lam_vec2 lam_steer_patrol(const lam_steerer *self, const lam_rounds *rounds,
                                  lam_rounds_progress *progress, float seconds);

/* ---- Fields ---- */

typedef struct lam_direction_field {
    /* The way to go from a point of the plane. A length below 1 is a share of top speed, and zero
     * is where the field ends. */
    lam_vec2 (*at)(const void *user, lam_vec2 point);
    const void *user;
} lam_direction_field;

/* With the field, slowing in time where it ends or turns back on itself. */
LAM_API lam_vec2 lam_steer_follow_field(const lam_steerer *self, const lam_direction_field *field);

/* A field of navigate/flow.h, which must outlive the result. */
struct lam_flow;
LAM_API lam_direction_field lam_flow_directions(const struct lam_flow *flow);

#endif
