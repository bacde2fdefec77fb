/* Paths, and the one interface through which a terrain, a mesh, a waypoint network or a game's own
 * map is searched for them.
 *
 *     lam_pathfinder *finder = lam_terrain_pathfinder(terrain, NULL, &error);
 *     const lam_path_query query = {.from = {2, 2}, .to = {30, 9}, .smooth = true};
 *     const lam_path path = lam_pathfinder_find(finder, &query, &error);
 *     for (uint32_t i = 0; i < path.count; i++) {
 *         walk_to(path.points[i].position);
 *     }
 *
 * A pathfinder holds one search at a time, and the memory for it. Give each thread its own; they
 * may share a map that none is changing. Calls that take a `const lam_pathfinder *` may be made
 * from any number of threads.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_PATH_H
#define LAMINA_TECHNIQUES_NAVIGATE_PATH_H

#include <lamina/base/archive.h>
#include <lamina/base/draw.h>
#include <lamina/techniques/space/walls.h>

enum {
    LAM_MAX_ABILITIES = 8
};

/* Who the path is for. A map passes over what means nothing to it. */
typedef struct lam_traveller {
    float radius;
    float caution; /* a unit of length costs this much more for each unit of danger there */
    lam_name abilities[LAM_MAX_ABILITIES]; /* the kinds of special link that it can use */
} lam_traveller;

typedef struct lam_path_query {
    lam_vec2 from, to;
    lam_traveller who;
    /* An end at which the traveller cannot stand moves to the nearest place within this distance at
     * which it can. The path then starts or ends there, and still counts as found. */
    float snap;
    /* The search gives up after this many steps, with a partial path; no limit. */
    uint32_t step_limit;
    bool partial; /* a goal that cannot be reached gets a path to the nearest place that can */
    /* On a terrain, cut across cells at any angle, from `from` itself to `to` itself, rather than
     * in eight directions between cells' centres. It never costs more. */
    bool smooth;
} lam_path_query;

typedef enum lam_path_status {
    LAM_PATH_NONE,        /* nothing was asked */
    LAM_PATH_PENDING,     /* the search is not over */
    LAM_PATH_FOUND,       /* the cheapest there is */
    LAM_PATH_PARTIAL,     /* it ends short of the goal */
    LAM_PATH_UNREACHABLE, /* there is none */
    LAM_PATH_FAILED,      /* a bad query, or a lack of memory; the error says which */
} lam_path_status;

typedef struct lam_waypoint {
    lam_vec2 position;
    lam_name link; /* the kind of special link that leads here, such as "jump"; none for a walk */
} lam_waypoint;

/* Only a found or partial path has points: where it starts, turns and ends. A path that goes
 * nowhere has one. On a plane that wraps, each leg goes the short way round. */
typedef struct lam_path {
    lam_path_status status;
    const lam_waypoint *points;
    uint32_t count;
    float length;
    float cost;     /* the length, where nothing costs extra */
    uint32_t steps; /* that the search has taken */
    bool cut_short; /* it is partial because of the step limit, so the goal may yet be reachable */
    /* The steps that smoothing was worth. It is done in one piece, on top of `steps` and of the
     * budget; a queue takes it out of its next budgets. */
    uint32_t finishing;
} lam_path;

/* Refuses NaN, a negative size, and any number past 1e15. */
LAM_API lam_status lam_path_query_check(const lam_path_query *query, lam_error *error);

LAM_API const char *lam_path_status_text(lam_path_status status); /* "found" */
LAM_API const lam_table *lam_path_query_table(void);
LAM_API const lam_table *lam_waypoint_table(void);

LAM_API void lam_path_draw(const lam_path *path, const lam_plane *plane, const lam_draw *draw,
                           lam_color color);

static inline bool lam_traveller_can(const lam_traveller *who, lam_name link) {
    bool able = link.id == 0;
    for (uint32_t i = 0; i < LAM_MAX_ABILITIES; i++) {
        able = able || lam_name_equal(who->abilities[i], link);
    }
    return able;
}

/* ---- Searching ---- */

typedef struct lam_pathfinder lam_pathfinder;

/* NULL is ignored. The map lives on. */
LAM_API void lam_pathfinder_destroy(lam_pathfinder *finder);

/* Searches to the end. The points last until the finder's next search. */
LAM_API lam_path lam_pathfinder_find(lam_pathfinder *finder, const lam_path_query *query,
                                     lam_error *error);

/* The same in slices, with the same result. `run` takes steps out of `*budget` until the search is
 * over or none is left; a step is about the work of one node. An edit of the map between two slices
 * starts the search again. */
LAM_API lam_status lam_pathfinder_begin(lam_pathfinder *finder, const lam_path_query *query,
                                        lam_error *error);
LAM_API lam_path lam_pathfinder_run(lam_pathfinder *finder, uint32_t *budget, lam_error *error);

/* Ends any search that is under way. */
LAM_API void lam_pathfinder_cancel(lam_pathfinder *finder);

/* Hashes, saves or loads a search that is under way and what the finder has learned, but not the
 * map. */
LAM_API void lam_pathfinder_transfer(lam_pathfinder *finder, lam_archive *archive);

/* ---- Asking about the map ---- */

typedef enum lam_leg {
    LAM_LEG_BLOCKED,
    LAM_LEG_OPEN, /* but another way may cost less */
    LAM_LEG_BEST, /* no way between its ends costs less */
} lam_leg;

/* Whether a traveller can go straight to a waypoint, or take the link to it. */
LAM_API lam_leg lam_pathfinder_leg(const lam_pathfinder *finder, const lam_traveller *who,
                                   lam_vec2 from, lam_waypoint to);

/* Every edit of the map raises it. */
LAM_API uint32_t lam_pathfinder_revision(const lam_pathfinder *finder);

/* Whether the edits since a revision may have touched a rectangle. */
LAM_API bool lam_pathfinder_touched(const lam_pathfinder *finder, uint32_t since, lam_vec2 least,
                                    lam_vec2 most);

LAM_API const lam_plane *lam_pathfinder_plane(const lam_pathfinder *finder);

/* What a body must keep out of. Zeroed for a map that has no walls, such as a waypoint network. */
LAM_API const lam_walls *lam_pathfinder_walls(const lam_pathfinder *finder);

/* ---- A new kind of map ---- */

/* One slice of a search. */
typedef struct lam_search_slice {
    const lam_path_query *query;
    uint32_t budget; /* take the steps out of it; it is above zero at first */
    bool give_up;    /* the step limit is reached: end with the most promising partial path */
    lam_error *error;
    float cost;         /* set it with the result */
    uint32_t finishing; /* and this, for work on the result that the budget does not cover */
} lam_search_slice;

typedef struct lam_pathfinder_def {
    const char *name; /* for messages: "terrain". It must outlive the finder */
    void *user;
    lam_plane plane;
    lam_walls walls;
    lam_allocator allocator;

    /* Forgets the last search, and starts one. The query has been checked. */
    lam_status (*begin)(void *user, const lam_path_query *query, lam_error *error);

    /* LAM_PATH_PENDING once the budget is spent. With a found or partial path, it first gives the
     * points to lam_pathfinder_points(). Slicing must not change the result. */
    lam_path_status (*run)(void *user, lam_pathfinder *finder, lam_search_slice *slice);

    lam_leg (*leg)(const void *user, const lam_traveller *who, lam_vec2 from, lam_waypoint to);

    /* Optional, for a map that can be edited. Without `touched`, every edit touches everything. */
    uint32_t (*revision)(const void *user);
    bool (*touched)(const void *user, uint32_t since, lam_vec2 least, lam_vec2 most);

    /* Optional. Hashes, saves or loads a pending search; when loading, `begin` has just run. It
     * must cope with any values, and not allocate for a search that it has held before. Without
     * it, a loaded search takes its steps again, which is as good for a map that holds still. */
    void (*transfer)(void *user, lam_archive *archive);

    void (*destroy)(void *user); /* optional; it runs too if the finder cannot be created */

    /* Optional. Hashes, saves or loads what it keeps from one search to the next, if that can
     * change a result or its steps. It comes before `begin` and `transfer`. */
    void (*transfer_learned)(void *user, lam_archive *archive);
} lam_pathfinder_def;

LAM_API lam_pathfinder *lam_pathfinder_create(const lam_pathfinder_def *def, lam_error *error);

/* For `run`: makes the path `count` points long, and returns them to be filled in. Those already
 * there are kept. NULL if memory ran out; the search has then failed, whatever `run` returns. */
LAM_API lam_waypoint *lam_pathfinder_points(lam_pathfinder *finder, uint32_t count);

#endif
