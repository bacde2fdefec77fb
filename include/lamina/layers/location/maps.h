/* A world's influence maps and wall grids: named resources, hashed and saved with it.
 *
 *     const lam_body_feed rocks = {.tags = "rock", .mark = {.reach = 80}};
 *     lam_location_add_map(world, &(lam_map_def){
 *         .name = "danger",
 *         .influence = {.kind = LAM_INFLUENCE_DANGER, .cell_size = 25, .horizon = 1.5f},
 *         .bodies = &rocks,
 *         .body_count = 1,
 *     });
 *
 * Add them before the archetypes that name them. The location layer feeds and steps the maps; while
 * it is switched off for the whole world they stand still.
 */
#ifndef LAMINA_LAYERS_LOCATION_MAPS_H
#define LAMINA_LAYERS_LOCATION_MAPS_H

#include <lamina/core/handles.h>
#include <lamina/techniques/space/grid.h>
#include <lamina/techniques/space/influence.h>

/* The shape of a stamp, whose place and velocity come from a body or an event. */
typedef struct lam_stamp_shape {
    float strength; /* 1 */
    float radius;   /* at full strength this far out, beyond a body's own radius */
    float reach;    /* and fading over this much more */
    lam_falloff falloff;
    uint32_t flags; /* for a flag map; 1 */
} lam_stamp_shape;

/* Every body with any of the tags marks the map where it is now. It needs no layers. */
typedef struct lam_body_feed {
    const char *tags;
    lam_stamp_shape mark;
} lam_body_feed;

/* Every message of a topic leaves a deposit, whoever it is for. The map only observes, so the game
 * still gets the messages that are kept for it, such as acts. */
typedef struct lam_event_feed {
    const char *topic;
    lam_stamp_shape mark;
    /* The payload's vector that says where. By default its `position` if it has one, or else the
     * centre of the area that the message is for, or else where its sender or addressee is. */
    const char *position;
    const char *scale; /* a float in the payload that multiplies the strength, such as "loudness" */
} lam_event_feed;

typedef struct lam_map_def {
    const char *name;
    /* On each axis where the world's plane wraps, the map takes its origin, size and wrap from the
     * plane. Its allocator is the world's. */
    lam_influence_def influence;
    float interval; /* seconds between refreshing the bodies and stepping the map; every tick */
    uint32_t team;  /* control: this team adds, others take away, and team 0 marks nothing; 1 */
    const lam_body_feed *bodies;
    uint32_t body_count;
    const lam_event_feed *events;
    uint32_t event_count;

    /* In place of `bodies`: a formula (positions.h) over what was added before, which is worked out
     * for each cell at each interval, as `team` finds it. Only on a control map is team 0 taken
     * as 1. */
    const char *formula;
    uint32_t samples; /* each way in a cell, of which it takes the mean; 1 */

    /* Makes it a local map, centred at each interval on the first body with any of these tags. It
     * takes no presences, and the plane must not wrap. */
    const char *follows;

    /* Optional: changes the map at each interval, on the game's thread, after all the above. */
    void (*feed)(void *user, lam_influence *map);
    void *user;
} lam_map_def;

/* The world owns the map. The game may read it, stamp it and deposit on it between ticks. NULL on
 * failure. */
LAM_API lam_influence *lam_location_add_map(lam_world *world, const lam_map_def *def);

typedef struct lam_named_grid_def {
    const char *name;
    lam_grid_def grid; /* its allocator is the world's */
    bool walls;        /* it becomes the world's walls */
} lam_named_grid_def;

/* The world owns the grid. The game fills it, and may patch it between ticks. NULL on failure. */
LAM_API lam_grid *lam_location_add_grid(lam_world *world, const lam_named_grid_def *def);

/* Whether the layer fed the world's maps in this tick or the last. If not, they are out of date. */
LAM_API bool lam_location_is_running(const lam_world *world);

/* NULL if there is none. */
LAM_API lam_influence *lam_location_map(const lam_world *world, const char *name);
LAM_API lam_grid *lam_location_grid(const lam_world *world, const char *name);

#endif
