/* How the motion layer finds its way. Give a world a map, and "go there" takes every agent round
 * the walls. docs/navigation.md has the whole account.
 *
 *     lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){64, 64}, &error);
 *     lam_terrain_fill_tiles(terrain, tiles, 64, NULL, 0, &error);
 *     lam_navigation_add(world, &(lam_navigation_def){.terrain = terrain, .walls = true});
 *     ...
 *     lam_terrain_set(terrain, door, LAM_TERRAIN_BLOCKED, &error);   // the hindered plan again
 *
 * An agent that cannot get there goes as near as it can, and then posts LAM_TOPIC_UNREACHABLE once.
 * The bool fact `unreachable` is true for as long as that lasts.
 */
#ifndef LAMINA_LAYERS_MOTION_NAVIGATION_H
#define LAMINA_LAYERS_MOTION_NAVIGATION_H

#include <lamina/core/handles.h>
#include <lamina/techniques/navigate/mesh.h>
#include <lamina/techniques/navigate/terrain.h>
#include <lamina/techniques/navigate/waypoints.h>

/* The kind of the world resources that are navigations. */
#define LAM_NAVIGATION_KIND "navigation"

/* A map, and the searches that agents share on it. */
typedef struct lam_navigation_def {
    const char *name; /* "ground", which agents use unless they name another */

    /* Give exactly one. Two navigations may have the same terrain, mesh or network. */
    lam_terrain *terrain;
    lam_mesh *mesh;
    lam_waypoints *waypoints;
    lam_pathfinder *finder; /* on a map of the game's own, which the game saves */

    /* For a terrain: the name of one of the world's influence maps. Agents keep out of it by their
     * trait `caution`. */
    const char *danger;
    bool walls;      /* its walls become the world's, and so block sight and sound */
    uint32_t budget; /* steps of search each tick; 10,000, which is about a millisecond */
    uint32_t fields; /* flow fields that a terrain keeps at once; 16 */
} lam_navigation_def;

/* On success the world owns the map or finder, hashes and saves it, and destroys it in the end. The
 * game may edit it between ticks. Adding a name again replaces its map, as for a new level, and
 * everyone plans afresh. A name other than "ground" must be added before archetypes that use it. */
LAM_API lam_status lam_navigation_add(lam_world *world, const lam_navigation_def *def);

/* NULL if there is no such navigation, or its map is of another kind. A NULL name is "ground". */
LAM_API lam_terrain *lam_navigation_terrain(const lam_world *world, const char *name);

/* The whole path that the agent is following. It has none, and the status is LAM_PATH_NONE, while
 * it goes straight or by a field. The points last until the next tick. */
LAM_API lam_path lam_navigation_path(const lam_world *world, lam_agent agent);

/* ---- An archetype's settings ---- */

typedef enum lam_navigate_method {
    /* Its own path; or a shared flow field, when many set out for one place in the same tick. */
    LAM_NAVIGATE_PATH,
    LAM_NAVIGATE_FIELD,    /* always a shared flow field, on a terrain that has one to spare */
    LAM_NAVIGATE_STRAIGHT, /* it takes no notice of any map */
    /* These three feel their way along walls, and need no map. */
    LAM_NAVIGATE_BUMP,      /* it walks into them, and turns at random */
    LAM_NAVIGATE_WALL,      /* it follows them round */
    LAM_NAVIGATE_POTENTIAL, /* the goal draws it, and they push it away */
} lam_navigate_method;

/* A kind of special link that the agent can use. On reaching one it posts an act of that name,
 * whose position is the far end, and makes for that. The name fact `link` holds the kind until it
 * is there. A link that is begun is finished, even if the condition ends. See docs/graphs.md. */
typedef struct lam_ability_def {
    const char *link; /* "jump" */
    const char *when; /* a condition, such as "keys > 0"; always */
} lam_ability_def;

typedef struct lam_navigate_def {
    const char *on; /* the navigation's name; "ground", if the world has one */
    lam_navigate_method method;
    const lam_ability_def *abilities;
    uint32_t ability_count; /* up to LAM_MAX_ABILITIES */
    /* Seconds after which a way is planned afresh, unbroken as it is; 2 for an agent that minds a
     * danger map, and otherwise never. */
    float rethink;
    uint32_t step_limit; /* of one search, after which it sets out on what it has; no limit */
    bool stay;           /* it does not set out for a goal that it cannot reach */
    bool give_up;        /* it says "stuck" at once, rather than trying other ways first */
} lam_navigate_def;

#endif
