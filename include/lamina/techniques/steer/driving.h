/* Drives a car: along a lane of a racetrack at the limit of grip, or toward a velocity. It catches
 * slides, turns round and backs away from what blocks it. docs/cars.md has the account.
 *
 *     const lam_driving_lane lane = {track, line};
 *     lam_driving_state state = {0};
 *     while (racing) {
 *         spot = lam_racetrack_locate(track, motion.position, spot.along);
 *         const lam_driving_seat seat = {&car, motion, 1.0f / 60};
 *         const lam_driving_command command = lam_driving_follow(&seat, &lane, spot, &state);
 *         lam_car_step(&car, &motion, &command.controls, NULL, 1.0f / 60);
 *     }
 *
 * Each call plans afresh from where the car is, so anything may change between calls. It allocates
 * nothing, and changes only `state`. Lengths are in the car's units, and every number must be
 * finite.
 */
#ifndef LAMINA_TECHNIQUES_STEER_DRIVING_H
#define LAMINA_TECHNIQUES_STEER_DRIVING_H

#include <lamina/base/draw.h>
#include <lamina/techniques/steer/car.h>

/* The car, as its driver believes it to be. */
typedef struct lam_driving_seat {
    const lam_car *car;    /* complete */
    lam_car_motion motion; /* `wheel` is not used */
    float seconds;         /* for which the controls will stand */
    float grip;            /* the share that its tyres give; 1 */
    float shelter;         /* as in lam_car_conditions */
    bool overruled;        /* another has the controls, so standing still is not being blocked */
} lam_driving_seat;

typedef struct lam_driving_surface {
    /* The least share of grip on the road within a rectangle about a spot. NULL for 1. */
    float (*grip)(const void *user, lam_racetrack_spot center, float length, float width);
    const void *user;
    float verge; /* the share of that which is left beyond the edges; 0.5 */
} lam_driving_surface;

/* Where across the road to drive. Zeroed, it is the road's `line`. */
typedef struct lam_driving_place {
    bool middle;       /* start from the road's `middle` in place of its `line` */
    float side;        /* -1 to 1: how far toward its `right` or its `left` */
    float offset;      /* further to the left; it still keeps to the road */
    bool bounded;      /* it stays between the next two, as far as the road allows */
    float least, most; /* `across` */
} lam_driving_place;

typedef struct lam_driving_lane {
    const lam_racetrack *track;
    const lam_raceline *line;                  /* made for any car */
    const lam_raceline *left, *right, *middle; /* each is `line` if NULL */
    /* A car that is too fast for a new place keeps to the last, until it has slowed enough. */
    lam_driving_place place;
    float effort; /* the share of grip that it counts on; 1. More overcooks corners */
    bool limited; /* it is to be at `speed` or below from `within` ahead */
    float speed, within;
    float top_speed; /* the car's */
    lam_driving_surface surface;
} lam_driving_lane;

/* Zero at first, and on changing to another track. */
typedef struct lam_driving_state {
    lam_driving_place held; /* the last that it reached */
    bool in_refuge;         /* it is too fast for the place that is asked, and follows another */
    float origin;           /* `along` of the first place that its plan samples */
    float turn;             /* while it turns round: 1 to the left, or -1 */
    float stalled;          /* seconds for which it has tried to move and not moved */
    float backing;          /* seconds for which it has been reversing */
    float blocked_at;       /* `across`, when it was last blocked */
    float sidestep;         /* to the left of that, to get round what blocked it */
    float detour;           /* the distance for which that still holds */
    uint32_t tries;         /* times that it has been blocked since it last got clear */
    float doubt;            /* the share of its grip that it has found to be missing */
    float straining;        /* seconds for which it has asked for nearly all of the rest */
    float best_share;       /* the most that it has got meanwhile, of what it asked */
    float asked;            /* at the last call, if it was straining */
    lam_vec2 velocity;      /* at the last call */
} lam_driving_state;

LAM_API const lam_table *lam_driving_state_table(void);

/* What the driver makes of things, whether or not it has the controls. */
typedef struct lam_driving_report {
    float speed;   /* the most that it wants here */
    float excess;  /* how much faster the car is; 0 if it is not */
    float error;   /* how far the car is to the left of its lane */
    float to_edge; /* seconds until it drifts off the road: 0 if it is off, or FLT_MAX */
    bool sliding;  /* the rear tyres are well past their limit */
    bool turning;  /* round */
    bool reversing;
} lam_driving_report;

LAM_API const lam_table *lam_driving_report_table(void);

/* What sets the speed that a driver wants. */
typedef enum lam_driving_restraint {
    LAM_RESTRAINT_LINE,  /* the bends and the grip ahead */
    LAM_RESTRAINT_ROOM,  /* it is running out of road */
    LAM_RESTRAINT_VERGE, /* it has wheels off the road */
    LAM_RESTRAINT_LIMIT, /* the lane's limit or top speed */
} lam_driving_restraint;

typedef struct lam_driving_command {
    lam_car_controls controls;
    lam_driving_report report;
    lam_vec2 direction;              /* in which it means to get on; of length 1 */
    lam_driving_restraint restraint; /* from lam_driving_follow() */
} lam_driving_command;

/* `spot` is where the car is on the lane's track. An open track runs straight on past its ends. */
LAM_API lam_driving_command lam_driving_follow(const lam_driving_seat *seat,
                                               const lam_driving_lane *lane,
                                               lam_racetrack_spot spot, lam_driving_state *state);

/* Draws the path that lam_driving_follow() would plan: green, and red where it is to brake. */
LAM_API void lam_driving_draw(const lam_driving_seat *seat, const lam_driving_lane *lane,
                              lam_racetrack_spot spot, const lam_driving_state *state,
                              const lam_draw *draw);

/* With no road. `distance` is how far off in that direction lies a place that it must reach, or 0.
 * It reverses if that is inside its turning circle. */
LAM_API lam_driving_command lam_driving_head(const lam_driving_seat *seat, lam_vec2 velocity,
                                             float distance, lam_driving_state *state);

#endif
