/* Crowds: agents that give way to each other early, never overlap, and keep out of walls.
 * docs/crowds.md tells how they behave.
 *
 *     lam_crowd *crowd = lam_crowd_create(&(lam_crowd_def){0}, &error);
 *     lam_crowd_agent people[2] = {
 *         {.body = {.position = {0, 0}, .radius = 0.5f}, .speed = 1.5f, .wanted = {1.5f, 0}},
 *         {.body = {.position = {9, 0}, .radius = 0.5f}, .speed = 1.5f, .wanted = {-1.5f, 0}},
 *     };
 *     lam_crowd_state states[2] = {0};
 *     while (playing) {
 *         lam_crowd_step(crowd, people, states, 2, NULL, seconds, &error);
 *     }
 *
 * A crowd holds nothing from one step to the next but memory. To save a run, save the agents and
 * their states.
 */
#ifndef LAMINA_TECHNIQUES_STEER_CROWD_H
#define LAMINA_TECHNIQUES_STEER_CROWD_H

#include <lamina/base/field.h>
#include <lamina/base/jobs.h>
#include <lamina/base/memory.h>
#include <lamina/base/vectors.h>
#include <lamina/techniques/space/walls.h>
#include <lamina/techniques/steer/steering.h>

#include <float.h>

enum {
    LAM_CROWD_MAX_BODIES = 1 << 24,
    LAM_CROWD_MAX_LIMITS = 32,
    LAM_CROWD_MAX_PRIORITY = 1000, /* either way; beyond it a float is too coarse for a rank */
};

typedef struct lam_crowd lam_crowd;

typedef struct lam_crowd_def {
    lam_plane plane;
    lam_allocator allocator;
    lam_vectors vectors; /* the widest */
} lam_crowd_def;

/* Numbers are finite and below 1e15 in size. */
typedef struct lam_crowd_body {
    lam_vec2 position;
    lam_vec2 velocity; /* that it really had in the last step */
    float radius;
    uint32_t id;   /* from 1 to the crowd's count, and another for each body */
    uint64_t tags; /* bits for agents to choose by */
} lam_crowd_body;

/* An agent, and what it wants for one step. */
typedef struct lam_crowd_agent {
    lam_crowd_body body;
    float speed;     /* the most; with 0 it is a body that others must avoid */
    lam_vec2 wanted; /* with nobody about. With zero and no goal it steps aside, and returns */

    /* Where it is to stay, if anywhere. `wanted` must still lead there. */
    lam_vec2 goal;
    float reach; /* how near is near enough; 0 for no goal */

    float space;    /* the gap that it likes to keep; half its radius */
    float lag;      /* seconds that it takes to stop; none */
    float priority; /* it has right of way over any whose is lower by 1 or more; 0 */
    float horizon; /* seconds that it looks ahead; 9 times the longer of `lag` and radius / speed */

    uint64_t tags;    /* it avoids only bodies with any of these; all */
    uint64_t ignored; /* and with none of these */
    uint32_t target;  /* the id of a body to walk up to rather than round; none */
} lam_crowd_agent;

typedef enum lam_crowd_role {
    LAM_CROWD_PASSIVE, /* it gives way to nobody */
    LAM_CROWD_IDLE,
    LAM_CROWD_MOVING,
    LAM_CROWD_BOUND,  /* for its goal */
    LAM_CROWD_THERE,  /* it has reached its goal, though it may since have stepped aside */
    LAM_CROWD_BESIDE, /* its goal is taken, and it is as near as it can get */
} lam_crowd_role;

/* What an agent remembers, and shows to its neighbours. It starts as zeros. Only read it. */
typedef struct lam_crowd_state {
    lam_vec2 intent; /* the velocity that it would have but for its limits */
    lam_vec2 lean; /* the way that it wants to go, as a share of its speed; zero while it stands */
    lam_vec2 goal; /* its last */
    float claim;   /* the radius about its goal that it takes up; 0 once it has gone elsewhere */
    uint32_t target;

    lam_vec2 detour;                /* all that it adds to the velocity that it wants */
    uint8_t role;                   /* a lam_crowd_role */
    uint8_t until_plan, since_plan; /* steps */
    uint8_t resting;                /* steps for which it need look only for neighbours that move */
    bool displaced;                 /* it has stepped aside, and is not yet back */
    bool parting;                   /* it was in a heap, and has yet to find a place */
    bool queueing;                  /* somebody is in its way */
    bool touching;                  /* it has come up against its target */
    lam_vec2 planned;               /* what it would add if nobody were close */
    float rank;                     /* its own right of way just now */
    float inherited;                /* and what it has besides from one that it is making way for */

    float jammed; /* seconds since it, or the queue ahead of it, last got anywhere */
    float range;  /* within which it looks for neighbours in every step */
    float sight;  /* how much farther it looks when it plans */
    float pace;   /* the share of its wanted speed that it has lately made good */
    float urgency, impatience, luck; /* from 0 to 1 */
    lam_vec2 swerve;                 /* the part of `planned` which is to clear those ahead */
    lam_vec2 home;                   /* where it stood before it stepped aside */
} lam_crowd_state;

LAM_API const lam_table *lam_crowd_state_table(void);

/* `def` may be NULL. */
LAM_API lam_crowd *lam_crowd_create(const lam_crowd_def *def, lam_error *error);
LAM_API void lam_crowd_destroy(lam_crowd *crowd);

/* Numbers the agents' ids from 1, gives each its new velocity, and moves it. A game with collision
 * of its own overwrites both afterwards. A body without a speed moves at the velocity that it has.
 * `walls` may be NULL. On failure nothing has moved. */
LAM_API lam_status lam_crowd_step(lam_crowd *crowd, lam_crowd_agent *agents,
                                  lam_crowd_state *states, uint32_t count, const lam_walls *walls,
                                  float seconds, lam_error *error);

/* ---- The parts of a step, for a caller with its own vehicles or threads. They take numbers on
 * trust ---- */

/* Calls lam_crowd_add() for the bodies whose ids are above `first` and at most `end`. Several
 * threads may be in it at once, with different ids. */
typedef void lam_crowd_source(void *user, lam_crowd *crowd, uint32_t first, uint32_t end);

/* Fills the crowd anew with bodies whose ids are at most `count`, and finds their neighbours. It
 * allocates only for a greater count than ever before. `jobs` may be NULL, and makes no difference
 * to the result. On failure the crowd is empty. */
LAM_API lam_status lam_crowd_build(lam_crowd *crowd, uint32_t count, lam_crowd_source *source,
                                   void *user, const lam_jobs *jobs, lam_error *error);

/* For a source only. Copies a body, and its state unless that is NULL, as it is for a crate or a
 * player. A body without a radius, or whose id is taken or beyond the count, is left out. */
LAM_API void lam_crowd_add(lam_crowd *crowd, const lam_crowd_body *body,
                           const lam_crowd_state *state);

/* The velocities that are safe for one agent and one step: those that close on each neighbour and
 * wall no faster than a bound. Standing still is always among them. */
typedef struct lam_crowd_limits {
    uint32_t count;
    float speed;
    float toward_x[LAM_CROWD_MAX_LIMITS], toward_y[LAM_CROWD_MAX_LIMITS];
    float bound[LAM_CROWD_MAX_LIMITS];
} lam_crowd_limits;

/* The velocity that the agent would like for the next `seconds`; its body must be as it was added.
 * It updates the state, and fills in the limits. Any number of threads may steer different agents
 * at once, and the order makes no difference. */
LAM_API lam_vec2 lam_crowd_steer(const lam_crowd *crowd, const lam_crowd_agent *agent,
                                 const lam_walls *walls, float seconds, lam_crowd_state *state,
                                 lam_crowd_limits *limits);

/* The nearest safe velocity to one that is within the limits' speed. */
LAM_API lam_vec2 lam_crowd_project(const lam_crowd_limits *limits, lam_vec2 velocity);

/* Of a squared speed. Most go at just their speed, where rounding would make a branch a toss-up. */
#define LAM_INTERNAL_CROWD_SLACK (1 + 1.0f / (1 << 19))

/* The nearest safe velocity, give or take a millionth of the speed. Apply it last, after any limit
 * on acceleration. */
static inline lam_vec2 lam_crowd_limit(const lam_crowd_limits *limits, lam_vec2 velocity) {
    const float most = limits->speed * limits->speed * LAM_INTERNAL_CROWD_SLACK;
    const lam_vec2 slowed = lam_vec2_length_squared(velocity) > most
                                ? lam_vec2_limit(velocity, limits->speed)
                                : velocity;
    return limits->count > 0 ? lam_crowd_project(limits, slowed) : slowed;
}

/* The safe velocity that comes of changing one toward what is wanted, by no more than `most`. */
static inline lam_vec2 lam_crowd_accelerate(const lam_crowd_limits *limits, lam_vec2 velocity,
                                            lam_vec2 wanted, float most) {
    const lam_vec2 change = lam_vec2_subtract(wanted, velocity);
    const float least = lam_max(most, FLT_MIN);
    const float share = least / lam_max(lam_vec2_length(change), least);
    return lam_crowd_limit(limits, lam_vec2_advance(velocity, change, share));
}

/* An agent that can speed up in any direction. */
typedef struct lam_crowd_walker {
    lam_crowd_agent agent;
    lam_crowd_state *state;
    lam_vec2 velocity; /* that it was last given, and then its next */
    float top_speed;
    float acceleration;
} lam_crowd_walker;

/* Steers each, trims that to its top speed, and accelerates it. With AVX2 and some dozens at a
 * call, this takes a fraction of the time that those calls would, and gives the same bits. */
LAM_API void lam_crowd_walk(const lam_crowd *crowd, lam_crowd_walker *walkers, uint32_t count,
                            const lam_walls *walls, float seconds);

#endif
