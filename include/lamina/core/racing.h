/* A road is a racetrack as a world's resource, with its lines and the state of its surface. The
 * location layer says where an agent is on it, a behavior asks for a lane, and the motion layer's
 * model "car" drives there. docs/racing.md has the account.
 *
 *     lam_road *road = lam_road_add(world, &(lam_road_def){"circuit", track});
 */
#ifndef LAMINA_CORE_RACING_H
#define LAMINA_CORE_RACING_H

#include <lamina/base/field.h>
#include <lamina/core/agent.h>
#include <lamina/core/handles.h>
#include <lamina/techniques/steer/car.h>

#define LAM_ROAD_KIND "road" /* of the resource */

typedef struct lam_road lam_road;

/* A rectangle in track coordinates with a grip of its own, such as oil. */
typedef struct lam_road_patch {
    lam_racetrack_spot center;
    float length, width;
    float grip; /* a share, by which the road's is multiplied */
} lam_road_patch;

typedef struct lam_road_def {
    const char *name;
    const lam_racetrack *track; /* copied */
    lam_car car;                /* that the lines are made for; others may drive them too */
    float margin;               /* from the lines to the edges; half the car's width */
    float room;                 /* that a side line leaves; a car's width and a half */
    bool plain;                 /* every line is the middle of the road, as in a pit lane */
    float verge_grip;           /* the share of grip beyond the edges; 0.5 */
    /* The first surface; copied. The racing line goes round these where that is quicker, and stays
     * as it is when the surface changes. */
    const lam_road_patch *patches;
    uint32_t patch_count;
} lam_road_def;

/* Makes the lines. The world owns the road. NULL on failure. */
LAM_API lam_road *lam_road_add(lam_world *world, const lam_road_def *def);
LAM_API lam_road *lam_road_find(const lam_world *world, const char *name);

LAM_API lam_name lam_road_name(const lam_road *road);
LAM_API const lam_racetrack *lam_road_track(const lam_road *road);

/* That its lines were made for, complete. Its `metre` serves any car on the road that has none. */
LAM_API const lam_car *lam_road_car(const lam_road *road);

typedef enum lam_road_line {
    LAM_ROAD_RACING,
    LAM_ROAD_LEFT, /* the best line that leaves room on the right */
    LAM_ROAD_RIGHT,
    LAM_ROAD_MIDDLE,
    LAM_ROAD_LINES
} lam_road_line;

LAM_API const lam_raceline *lam_road_line_of(const lam_road *road, lam_road_line line);

/* ---- The surface. It is hashed and saved; change it between ticks ---- */

enum {
    LAM_ROAD_MAX_PATCHES = 32,
    LAM_ROAD_MAX_GRIP = 10, /* every share of grip is above 0, and at most this */
};

/* Replaces the whole state: the share of grip everywhere, as in rain, and the patches. */
LAM_API lam_status lam_road_set_surface(lam_road *road, float grip, const lam_road_patch *patches,
                                        uint32_t patch_count);

/* The share everywhere, times the verge's beyond the edges, times that of each patch there. */
LAM_API float lam_road_grip(const lam_road *road, lam_racetrack_spot spot);
LAM_API float lam_road_verge_grip(const lam_road *road);

/* The share everywhere, times that of each slippery patch which touches a rectangle. It takes no
 * notice of the verge. */
LAM_API float lam_road_least_grip(const lam_road *road, lam_racetrack_spot center, float length,
                                  float width);
LAM_API const lam_road_patch *lam_road_patches(const lam_road *road, uint32_t *count);

/* ---- A fact: where an agent is on a road, and what lies ahead ---- */

typedef struct lam_road_fix {
    bool known;
    bool on_road;
    bool wrong_way; /* it faces backward */
    float along, across;
    float margin;   /* inside the nearer edge; negative outside */
    float width;    /* of the road */
    float bearing;  /* radians from the road's direction to the heading */
    float progress; /* its speed along the road */
    float grip;     /* of the surface under it */
    float line;     /* the racing line's `across` */
    float speed;    /* the racing line's */
    /* Of the next corner on the racing line. Distances are LAM_NEVER if there is none. */
    float to_braking, to_apex; /* `to_braking` is negative between the two */
    float side, apex_speed, passing;
    float to_patch; /* the next that is slippery; 0 when level with it */
    lam_name name;  /* of the road */
} lam_road_fix;

LAM_API const lam_table *lam_road_fix_table(void);

/* Brings a fix up to date, as the location layer does. `fix` holds the last, taken `elapsed`
 * seconds ago, or zeros. It follows the body along its stretch, and searches the whole road only
 * after a teleport or when the body is more than two widths off. */
LAM_API void lam_road_take_fix(const lam_road *road, const lam_body *body, float elapsed,
                               lam_road_fix *fix);

/* ---- A signal: where on a road to drive. It goes with a movement goal of LAM_GOAL_LANE ---- */

#define LAM_LANE_SIGNAL "lane"

/* Zeroed, it is the racing line of the car's own road at the limit of grip. It may change at any
 * time, and the car moves over as quickly as its grip allows. */
typedef struct lam_road_lane {
    lam_name road;     /* another than the car's own, such as a pit lane */
    bool middle;       /* start from the middle of the road in place of the racing line */
    float side;        /* -1 to 1: how far toward the right line or the left */
    float offset;      /* further to the left; it still keeps to the road */
    bool bounded;      /* it stays between the next two, as when another car is alongside */
    float least, most; /* `across` */
    float effort;      /* the share of grip that it counts on; 1. Above 1 it overcooks corners */
    bool limited;      /* it is to be at `speed` or below from `within` ahead */
    float speed, within;
} lam_road_lane;

LAM_API const lam_table *lam_road_lane_table(void);

/* The signal, declared if the world lacks it. */
LAM_API lam_signal lam_road_lane_signal(lam_world *world);

#endif
