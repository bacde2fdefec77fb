/* A world owns all AI state, the clock and the bus. The game tells it where things are, advances
 * it, and reads back what each agent wants.
 *
 *     lam_error error;
 *     const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
 *     lam_world *world = lam_world_create(&def, &error);
 *     while (playing) {
 *         lam_agent_set_body(world, bob, &body);
 *         lam_world_advance(world, frame_seconds);
 *         lam_drive drive = lam_agent_drive(world, bob);
 *     }
 *     lam_world_destroy(world);
 *
 * One thread at a time may use a world. A function that takes a `lam_world *` may be called between
 * ticks and from listeners, deferred calls and a layer's `before`; while a layer updates, starts or
 * stops an agent it answers LAM_BUSY, which is reported unless workers are running. One that takes
 * a `const lam_world *` may also be called from a layer, on any thread. A failed call changes
 * nothing.
 */
#ifndef LAMINA_CORE_WORLD_H
#define LAMINA_CORE_WORLD_H

#include <lamina/base/jobs.h>
#include <lamina/base/names.h>
#include <lamina/core/handles.h>
#include <lamina/techniques/space/spatial.h>
#include <lamina/techniques/space/walls.h>

enum {
    LAM_MAX_LAYERS = 16,
    LAM_MAX_TAGS = 64,
    LAM_MAX_AGENTS = 1 << 24,
};

/* A world's layers in tick order, up to the first NULL. They must outlive the world. */
typedef struct lam_layers {
    const struct lam_layer_def *items[LAM_MAX_LAYERS];
} lam_layers;

typedef struct lam_world_def {
    uint64_t seed;
    lam_layers layers;
    float tick_rate;   /* ticks a second; 60 */
    uint32_t catch_up; /* the most ticks that one lam_world_advance() runs; 8 */
    lam_plane plane;
    lam_walls walls;

    uint32_t threads; /* Lamina's own, counting the caller's; 1. Never changes a result */
    lam_jobs jobs;    /* the host's job system, in place of `threads` */
    lam_allocator allocator;

    uint32_t message_budget; /* messages delivered each tick; no limit */
    float message_ageing;    /* seconds of waiting that are worth one step of priority; 0.1 */
    uint32_t message_limit;  /* messages in any one queue; 262,144 */
    uint32_t echo_limit;     /* rounds of listeners answering listeners at one barrier; 32 */

    uint32_t trace_length; /* causes that are kept while tracing, at most; 65,536 */

    /* Hears every failure and warning (LAM_SUSPECT) on the game's thread. Calls that take a
     * `lam_world *` answer LAM_BUSY there. */
    void (*on_report)(void *user, const lam_error *report);
    /* Runs after each tick. A game that moves its bodies here gets the same bits at any frame
     * rate. */
    void (*after_tick)(void *user, lam_world *world);
    void *user;
} lam_world_def;

LAM_API lam_world *lam_world_create(const lam_world_def *def, lam_error *error);

/* Not from within a tick. NULL is ignored. No layer's `stop` runs. */
LAM_API void lam_world_destroy(lam_world *world);

/* Runs one tick. The tick always completes; the status is that of the first failure within it, such
 * as a layer giving up on an agent or a lost message. */
LAM_API lam_status lam_world_step(lam_world *world);

/* Adds a frame's time and runs the ticks that are due. Time past `catch_up` ticks is dropped, so
 * the AI slows down rather than stalls the game. Within one call, bodies that `after_tick` does not
 * set coast along their velocities. Pass 0 while paused. */
LAM_API lam_status lam_world_advance(lam_world *world, double seconds);

/* The tick that is running or last ran; the first is 1. */
LAM_API uint32_t lam_world_tick(const lam_world *world);
LAM_API float lam_world_tick_seconds(const lam_world *world);

/* How far the frames have run toward the next tick, from 0 to 1, for smooth drawing. */
LAM_API float lam_world_tick_share(const lam_world *world);

/* A duration in whole ticks: the nearest, but at least 1 if it is above zero. */
LAM_API uint32_t lam_world_ticks_in(const lam_world *world, float seconds);

/* The latest failure. Successful calls and warnings leave it alone. */
LAM_API const lam_error *lam_world_error(const lam_world *world);

/* For a function that has a `lam_error` of its own to fill. Returns `status` and, unless that is
 * LAM_OK, copies the latest failure to `error`, which may be NULL. */
LAM_API lam_status lam_world_pass_error(const lam_world *world, lam_status status,
                                        lam_error *error);

/* For layers and add-ons: records a failure or a warning as the world's own, and returns `status`.
 */
LAM_API lam_status lam_world_report(lam_world *world, lam_status status, const char *format, ...)
    LAM_PRINTF(3, 4);

/* An `on_report` that writes to standard error. */
LAM_API void lam_report_print(void *user, const lam_error *report);

/* The bits of the tags in a list such as "player ship", giving each new word the next. 0 for an
 * empty list or a failure. */
LAM_API lam_tags lam_world_tags(lam_world *world, const char *names);

/* Remembers a name's text, so that tools can print it. No name on failure. */
LAM_API lam_name lam_world_name(lam_world *world, const char *text);

/* "" for a name that the world has not been told. */
LAM_API const char *lam_world_name_text(const lam_world *world, lam_name name);

LAM_API const lam_plane *lam_world_plane(const lam_world *world);
LAM_API const lam_walls *lam_world_walls(const lam_world *world);

/* NULL removes them. */
LAM_API lam_status lam_world_set_walls(lam_world *world, const lam_walls *walls);

/* The bodies as of the last barrier, for a layer's `update` and the start of its `before`.
 * Elsewhere it may be out of date: use lam_world_query(). An item's id is its agent's index. */
LAM_API const lam_spatial *lam_world_index(const lam_world *world);

/* Stores the first `capacity`, by index, of the agents whose bodies match now, and returns how many
 * match. */
LAM_API uint32_t lam_world_query(lam_world *world, const lam_spatial_filter *filter,
                                 lam_agent *found, uint32_t capacity);

/* For resources and layers, on the game's thread. What is allocated counts as the world's. */
LAM_API const lam_allocator *lam_world_allocator(const lam_world *world);

/* For bulk work in a layer's `before`. The time counts as parallel. */
LAM_API const lam_jobs *lam_world_jobs(const lam_world *world);

/* Counts and times run from the world's creation. None of this is state. */
typedef struct lam_statistics {
    uint32_t agents;
    uint32_t messages_waiting; /* delayed, periodic or over the budget */
    uint64_t messages_delivered;
    uint64_t messages_lost; /* to a full queue or a lack of memory */
    size_t bytes;
    uint64_t allocations;
    double seconds;                       /* within ticks, `after_tick` aside */
    double parallel_seconds;              /* the part that workers can share */
    double layer_seconds[LAM_MAX_LAYERS]; /* in tick order, each with its barrier */
} lam_statistics;

LAM_API lam_statistics lam_world_statistics(const lam_world *world);

#endif
