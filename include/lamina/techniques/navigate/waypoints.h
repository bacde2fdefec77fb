/* A waypoint network: points of the plane, joined by links to walk along and by special links, such
 * as jumps, doors and teleporters, that only able travellers use.
 *
 *     const lam_vec2 points[] = {{2, 2}, {9, 2}, {12, 2}};
 *     const lam_waypoint_link links[] = {{0, 1, .width = 3}, {1, 2, "jump", .cost = 8}};
 *     lam_waypoints *network = lam_waypoints_create(
 *         &(lam_waypoints_def){points, 3, links, 2, .walls = walls}, &error);
 *     lam_pathfinder *finder = lam_waypoints_pathfinder(network, &error);
 *     const lam_path_query query = {{1, 1}, {14, 3}, .who.abilities = {lam_name_of("jump")}};
 *     const lam_path path = lam_pathfinder_find(finder, &query, &error);
 *
 * A path may start and end anywhere. Each end joins the points that it sees, the other end if it
 * sees that, and the ends of a walking link that it is on. Between two points only links count.
 * Any number of threads may read a network that none is changing.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_WAYPOINTS_H
#define LAMINA_TECHNIQUES_NAVIGATE_WAYPOINTS_H

#include <lamina/techniques/navigate/path.h>

enum {
    LAM_WAYPOINTS_MAX_POINTS = 1 << 20 /* points are numbered below this */
};

typedef struct lam_waypoints lam_waypoints;

/* Two points may have a link of each kind, or two that go one way each. */
typedef struct lam_waypoint_link {
    uint32_t from, to;
    const char *kind; /* the ability that it takes, such as "jump"; NULL for a walk */
    float width;      /* of the widest body that may use it; no limit */
    float cost;       /* its length */
    bool costless;    /* it costs nothing, whatever `cost` is */
    bool one_way;
    bool closed;
    /* For a doorway that the walls leave open. Sight does not pass the line, `width` long, that
     * crosses the link's middle, so the link is the only way through. */
    bool gate;
} lam_waypoint_link;

typedef struct lam_waypoints_def {
    const lam_vec2 *points; /* numbered from 0 */
    uint32_t point_count;
    const lam_waypoint_link *links;
    uint32_t link_count;
    /* Whatever cannot be walked through or over, so chasms too. An end of a path sees where the
     * traveller's body can slide to. With no walls it sees only as far as the nearest point. */
    lam_walls walls;
    float reach; /* an end of a path sees no further than this; no limit */
    lam_plane plane;
    lam_allocator allocator;
} lam_waypoints_def;

/* The lists are copied. The walls must outlive the network. */
LAM_API lam_waypoints *lam_waypoints_create(const lam_waypoints_def *def, lam_error *error);
LAM_API void lam_waypoints_destroy(lam_waypoints *network);

/* ---- Changing it. An edit counts at once, and a failed call changes nothing ---- */

/* Adds a point, or moves one with its links. Memory goes by the greatest number. */
LAM_API lam_status lam_waypoints_set_point(lam_waypoints *network, uint32_t point,
                                           lam_vec2 position, lam_error *error);

/* Its links go with it. */
LAM_API lam_status lam_waypoints_remove_point(lam_waypoints *network, uint32_t point,
                                              lam_error *error);

/* Adds a link, in place of any of its kind that goes the same way between its points. */
LAM_API lam_status lam_waypoints_set_link(lam_waypoints *network, const lam_waypoint_link *link,
                                          lam_error *error);

/* Each acts on the link of a kind that leads from one point to another, and so on both ways of a
 * two-way link. LAM_NOT_FOUND if there is none. */
LAM_API lam_status lam_waypoints_remove_link(lam_waypoints *network, uint32_t from, uint32_t to,
                                             const char *kind, lam_error *error);
LAM_API lam_status lam_waypoints_set_open(lam_waypoints *network, uint32_t from, uint32_t to,
                                          const char *kind, bool open, lam_error *error);

/* Gives a walking link to each two points that are within `range` (0 is no limit), see each other
 * and have no other walk. Its width is measured up to `widest`, that of the widest traveller; with
 * 0 a ray decides, and links have no limit. Call it again when walls, gates or points have changed:
 * it mends the links that it made, and leaves the others alone. */
LAM_API lam_status lam_waypoints_link_by_sight(lam_waypoints *network, float range, float widest,
                                               lam_error *error);

/* ---- Reading it ---- */

/* One more than the greatest number that a point has. */
LAM_API uint32_t lam_waypoints_point_count(const lam_waypoints *network);

/* Whether there is such a point, or such a link. What is found may be NULL. */
LAM_API bool lam_waypoints_find_point(const lam_waypoints *network, uint32_t point,
                                      lam_vec2 *found);
LAM_API bool lam_waypoints_find_link(const lam_waypoints *network, uint32_t from, uint32_t to,
                                     const char *kind, lam_waypoint_link *found);

/* Special links have their kind beside them, one-way links are arrows, and closed ones faint. */
LAM_API void lam_waypoints_draw(const lam_waypoints *network, const lam_draw *draw,
                                lam_color color);

/* Hashes, saves or loads the points, the links and the recent edits. It refuses another plane. A
 * load that fails may leave the network empty. */
LAM_API void lam_waypoints_transfer(lam_waypoints *network, lam_archive *archive);

/* ---- Searching it ---- */

/* The network must outlive the finder. A query's `caution` and `smooth` mean nothing to it. */
LAM_API lam_pathfinder *lam_waypoints_pathfinder(const lam_waypoints *network, lam_error *error);

#endif
