/* Short look-ahead: finds when to run, wait and jump among moving dangers, by trying moves through
 * a pure step function of the game's. docs/lookahead.md has the whole account.
 *
 *     lam_lookahead *search = lam_lookahead_create(&(lam_lookahead_def){sizeof(frog)}, &error);
 *     lam_lookahead_plan plan = {0};
 *     while (playing) {
 *         const lam_lookahead_problem problem = {&me, &road, hop, hops, to_go, cell, sit};
 *         press(lam_lookahead_tick(search, &problem, NULL, &plan));
 *     }
 *
 * It knows no world. A state is a few bytes that it copies, controls are a number that it hands
 * back, and a step is one tick. All that lasts between ticks is in the plan, which has a table; a
 * lam_lookahead is only room to work in, and may serve any number of plans, one call at a time.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_LOOKAHEAD_H
#define LAMINA_TECHNIQUES_NAVIGATE_LOOKAHEAD_H

#include <lamina/base/draw.h>
#include <lamina/base/field.h>
#include <lamina/base/memory.h>

enum {
    LAM_LOOKAHEAD_MAX_CHOICES = 32, /* moves from one state */
    LAM_LOOKAHEAD_MAX_MOVES = 64,   /* in a plan */
    LAM_LOOKAHEAD_MAX_STEPS = 1024, /* of a move, a horizon or a lingering */
};

/* Controls that are held for so many steps, at least one. */
typedef struct lam_lookahead_move {
    uint32_t controls;
    uint32_t steps;
} lam_lookahead_move;

typedef enum lam_lookahead_outcome {
    LAM_LOOKAHEAD_GOES_ON,
    LAM_LOOKAHEAD_PAUSES,  /* the move ends early, because there is a new choice, as on landing */
    LAM_LOOKAHEAD_ARRIVES, /* the same, and a plan may end here if that is safe */
    LAM_LOOKAHEAD_FAILS,   /* no plan takes this step */
} lam_lookahead_outcome;

/* What to plan for, in this tick. The functions must give the same answers for the same arguments
 * throughout a call. `time` is the number of steps since `start`. */
typedef struct lam_lookahead_problem {
    const void *start;
    void *user;

    /* Advances a state from `time` to the next. `cost` comes as 1, and may be made any number from
     * 0 up; a NaN or a negative one fails the step. */
    lam_lookahead_outcome (*step)(void *user, void *state, uint32_t controls, uint32_t time,
                                  float *cost);

    /* Lists the moves worth trying, and returns how many. */
    uint32_t (*moves)(void *user, const void *state, uint32_t time, lam_lookahead_move *moves);

    /* The cost still to come. Infinity or NaN says that the state is doomed. */
    float (*estimate)(void *user, const void *state, uint32_t time);

    /* Of states with one key only the cheapest is tried. Leave the time out where nothing moves. */
    uint64_t (*key)(void *user, const void *state, uint32_t time);

    /* The controls with which to stay put, or false if that cannot be done, as in mid-air. A plan
     * is safe if they last for `linger` steps after its end. Without this, every end is safe. */
    bool (*rest)(void *user, const void *state, uint32_t *controls);

    lam_vec2 (*place)(const void *state); /* optional, for drawing */
} lam_lookahead_problem;

/* All are counts of steps, but for `greed`. */
typedef struct lam_lookahead_effort {
    uint32_t horizon; /* a plan this long may end without arriving; none is twice as long; 90 */
    uint32_t linger;  /* 30 */
    /* The weight of the estimate, from 1 to 100. At 1 an estimate that is consistent gives the
     * cheapest plan, and more finds one sooner; 1.5 */
    float greed;
    uint32_t budget;  /* that each tick adds to the savings; 2,000 */
    uint32_t burst;   /* the most that is saved up, and so that one search spends; 16 budgets */
    uint32_t rethink; /* for which a sound plan is followed before a better is sought; 6 */
} lam_lookahead_effort;

typedef enum lam_lookahead_status {
    LAM_LOOKAHEAD_NONE,
    LAM_LOOKAHEAD_FOUND,   /* it arrives, and ends safely */
    LAM_LOOKAHEAD_ONWARD,  /* it makes headway as far as the horizon, and ends safely */
    LAM_LOOKAHEAD_PARTIAL, /* steps or room ran out: it goes to the most promising safe place */
    LAM_LOOKAHEAD_BLOCKED, /* the same, but every move was tried */
    LAM_LOOKAHEAD_TRAPPED, /* nothing safe was found: it puts off failure for longest */
} lam_lookahead_status;

/* Zeroed, it is no plan. Any values are safe to load into it. */
typedef struct lam_lookahead_plan {
    uint32_t status; /* a lam_lookahead_status, as of the last search */
    lam_lookahead_move moves[LAM_LOOKAHEAD_MAX_MOVES];
    lam_vec2 places[LAM_LOOKAHEAD_MAX_MOVES]; /* where each ends */
    uint32_t move_count;
    float cost;     /* of its steps, when it was found */
    uint32_t age;   /* ticks since then */
    uint32_t debt;  /* steps by which the savings fall short of the burst */
    uint32_t spent; /* steps taken in the last call */
    bool stale;     /* set this when the goal changes, to have the next tick search */
} lam_lookahead_plan;

LAM_API const lam_table *lam_lookahead_plan_table(void);

typedef struct lam_lookahead lam_lookahead;

typedef struct lam_lookahead_def {
    size_t state_size; /* up to 65,536 bytes */
    uint32_t states;   /* that one search can hold, up to 2^24; 8,192 */
    lam_allocator allocator;
} lam_lookahead_def;

/* Makes every allocation. NULL on failure. */
LAM_API lam_lookahead *lam_lookahead_create(const lam_lookahead_def *def, lam_error *error);
LAM_API void lam_lookahead_destroy(lam_lookahead *search);

/* Says what is wrong with a problem or an effort; either may be NULL. The functions below give no
 * plan for a faulty problem, and bring a faulty effort within its range. */
LAM_API lam_status lam_lookahead_check(const lam_lookahead_problem *problem,
                                       const lam_lookahead_effort *effort, lam_error *error);

/* Searches once, for up to `burst` steps, and replaces the plan. The plan that it is given is tried
 * first, so one that is still safe never gives way to one that is not. A NULL effort has the
 * defaults. Retracing that plan and the last try at lingering may overrun the burst. */
LAM_API lam_lookahead_status lam_lookahead_search(lam_lookahead *search,
                                                  const lam_lookahead_problem *problem,
                                                  const lam_lookahead_effort *effort,
                                                  lam_lookahead_plan *plan);

/* Call it once a tick, for the controls to use. It plays the plan through to see that it is still
 * safe, and searches if it is not, if it is stale, or if it is due and half the burst is saved up.
 * A search that cannot wait gets a quarter of the burst even with no savings. */
LAM_API uint32_t lam_lookahead_tick(lam_lookahead *search, const lam_lookahead_problem *problem,
                                    const lam_lookahead_effort *effort, lam_lookahead_plan *plan);

/* A line from `from` through the plan's places, coloured by its status. */
LAM_API void lam_lookahead_draw(const lam_lookahead_plan *plan, lam_vec2 from,
                                const lam_draw *draw);

#endif
