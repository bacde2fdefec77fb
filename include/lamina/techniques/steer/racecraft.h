/* Racecraft is what a driver does about other cars: keeping clear of the one ahead, leaving room
 * for one alongside, passing, defending, giving way, and getting by a wreck. docs/racecraft.md has
 * the account.
 *
 *     lam_traffic now = {.self = lam_racecraft_place(&lines, &car, &motion, along), .grip = 12};
 *     lam_racecraft_notice(&lines, &now, lam_racecraft_place(&lines, &car, &other, other_along));
 *     lam_racecraft_assess(&lines, &now, &before, 1.0f / 60);
 *     const lam_race_plan plan = lam_racecraft_plan(&lines, &now, LAM_RACE_PASS, &move);
 *
 * It uses only what can be seen of a rival. Lengths are in the car's units, and "left" is as in
 * racetrack.h. Nothing here allocates, and any thread may call it.
 */
#ifndef LAMINA_TECHNIQUES_STEER_RACECRAFT_H
#define LAMINA_TECHNIQUES_STEER_RACECRAFT_H

#include <lamina/base/draw.h>
#include <lamina/base/field.h>
#include <lamina/techniques/steer/car.h>

/* Two cars on the left line and the right can run side by side: see lam_raceline_def.room. */
typedef struct lam_race_lines {
    const lam_racetrack *track;
    const lam_raceline *racing, *left, *right;
} lam_race_lines;

/* A car, measured from the racing line, so that two in file have the same offset in any bend. */
typedef struct lam_racer {
    uint32_t id; /* the caller's, above 0; it tells rivals apart from one look to the next */
    bool mate;   /* the caller's: it is not to be fought */
    lam_vec2 position;
    lam_racetrack_spot spot;
    float distance, offset;        /* along the line, and to its left */
    float speed, drift;            /* in those two directions */
    float sweep;                   /* its speed across the track */
    float half_length, half_width; /* of what it covers in those directions */
    float line_speed, curvature;   /* the line's */
    float left_edge, right_edge;   /* the road's, as offsets */
    float left_room, right_room;   /* from its centre to each edge, across the track */
    float metre;                   /* its car's; 1 */

    /* Of a rival. */
    float gap;      /* between centres; negative if it is behind */
    int32_t beside; /* 1 or -1 if it is owed room on the left or the right */
    bool shut;      /* it is ahead, and there is no drawing level with it for now */
    bool hazard;    /* it is ahead, and stopped, spun or far off the pace */
    float still;    /* seconds for which it has hardly moved */
    float braking;  /* its deceleration since the last look; one's own too */
} lam_racer;

/* The next car ahead or behind. */
typedef struct lam_race_neighbor {
    bool known;
    bool mate;
    uint32_t id;
    float gap;      /* between bumpers; negative while they overlap */
    float seconds;  /* between centres; LAM_RACE_FAR if there is none */
    float closing;  /* the speed at which the gap shrinks */
    float gain;     /* the share by which the one behind has lately been the quicker */
    float settling; /* seconds left in which the two, having changed places, do not fight again */
} lam_race_neighbor;

#define LAM_RACE_FAR 99.0f

enum {
    LAM_TRAFFIC_RIVALS = 8
};

/* One driver's picture of the race. Zeroed, it is an empty road. */
typedef struct lam_traffic {
    lam_racer self;
    float grip; /* the deceleration that it can count on */
    float risk; /* 0 to 1: how close it runs, and how slim a chance it takes */
    lam_racer rivals[LAM_TRAFFIC_RIVALS];
    uint32_t count;

    /* From lam_racecraft_assess(). */
    lam_race_neighbor ahead, behind;
    float elapsed;   /* seconds since the last picture */
    bool alongside;  /* a rival is owed room */
    float chance;    /* 0 to 1, of passing the car ahead by the next corner */
    float opening;   /* the side for that: 1, -1, or 0 if there is none */
    float threat;    /* 0 to 1, of being passed by then */
    float allowance; /* distance left for the car ahead to brake harder, as a corner nears */
    bool hazard;     /* one is near enough to act on */
    bool blocked;    /* and there is no way past it */
} lam_traffic;

LAM_API const lam_table *lam_traffic_table(void);

/* `along` is the car's place on the track, which says which level of a bridge it is on. */
LAM_API lam_racer lam_racecraft_place(const lam_race_lines *lines, const lam_car *car,
                                      const lam_car_motion *motion, float along);

/* Adds a rival, unless it is off the road and staying off. When full, it keeps the nearest. */
LAM_API void lam_racecraft_notice(const lam_race_lines *lines, lam_traffic *traffic,
                                  lam_racer rival);

/* Fills in the rest. `before` is the last picture, `seconds` ago, or a zeroed one. */
LAM_API void lam_racecraft_assess(const lam_race_lines *lines, lam_traffic *traffic,
                                  const lam_traffic *before, float seconds);

typedef enum lam_race_intent {
    LAM_RACE_RUN,    /* the racing line */
    LAM_RACE_FOLLOW, /* in the wake of the car ahead, and staying behind a team-mate */
    LAM_RACE_PASS,
    LAM_RACE_DEFEND,
    LAM_RACE_YIELD,
    LAM_RACE_AVOID,
} lam_race_intent;

/* What a driver has committed to. Zero it when the intent changes. */
typedef struct lam_race_move {
    uint32_t rival;
    float side;  /* 1, -1, or 0 before it has chosen */
    float until; /* along the track: the end of the corner that it is for */
    float pace;  /* its share of the racing line's speed when it began to yield */
    float doubt; /* seconds for which a pass has had no chance */
} lam_race_move;

typedef enum lam_race_outcome {
    LAM_RACE_GOING,
    LAM_RACE_DONE,     /* the pass is made, the corner is held, or the rival is by */
    LAM_RACE_GIVEN_UP, /* the rest of the plan is still safe to drive */
} lam_race_outcome;

typedef struct lam_race_plan {
    float side;   /* 1 for the left line, -1 for the right, 0 for the racing line */
    float offset; /* further to the left */
    bool bounded; /* its centre is to stay between the next two, `across` the track */
    float least, most;
    bool limited; /* it is to be at `speed` or below from `within` ahead */
    float speed, within;
    uint32_t rival; /* the one that most shaped it, or 0 */
    lam_race_outcome outcome;
} lam_race_plan;

/* Whatever the intent, the plan leaves room and keeps clear of the cars ahead. */
LAM_API lam_race_plan lam_racecraft_plan(const lam_race_lines *lines, const lam_traffic *traffic,
                                         lam_race_intent intent, lam_race_move *move);

/* Only the band and the limit, and the way past a wreck, for a driver who has a course of its own.
 */
LAM_API lam_race_plan lam_racecraft_guard(const lam_traffic *traffic);

/* The path, the limit, and the rivals: yellow if they are owed room, and red if a hazard. */
LAM_API void lam_racecraft_draw(const lam_race_lines *lines, const lam_traffic *traffic,
                                const lam_race_plan *plan, const lam_draw *draw);

#endif
