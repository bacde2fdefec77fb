/* The inside of a waypoint network. */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_WAYPOINT_NETWORK_H
#define LAMINA_TECHNIQUES_NAVIGATE_WAYPOINT_NETWORK_H

#include "place_tree.h"

#include <lamina/techniques/navigate/graph.h>
#include <lamina/techniques/navigate/waypoints.h>

#define NO_LINK UINT32_MAX

/* A body is on a link as far out as its edge, two radii, or for one with no size this share of its
 * length. */
#define STRAY_RADII 2.0f
#define STRAY_SHARE (1.0f / 64)

/* Of the coordinates: a few of their last bits. */
#define ROUNDING 1e-6f

enum {
    MOST_LINKS = 1 << 28,
    EDITS_KEPT = 32,
    MOST_ENTRANCES = 16 /* the estimate measures to each, for every node */
};

typedef struct network_point {
    lam_vec2 position; /* wrapped */
    bool present;
} network_point;

typedef struct network_link {
    uint32_t from, to;
    lam_name kind;
    float width, cost;
    bool costless, one_way, closed, gate;
    bool by_sight;
    bool present;
    bool outgoing; /* made by sight before, and kept only until its successors are all in place */
} network_link;

/* The trees through which things are found by their place. */
typedef enum network_index {
    INDEX_POINTS,
    INDEX_WALKS, /* these three hold slots of links */
    INDEX_SPECIALS,
    INDEX_GATES,
    /* Both ends of each link that costs less than its length: twice its slot for `from`, and one
     * more for `to`. */
    INDEX_SHORTCUTS,
    INDEX_RATES, /* the same links, with their cost for a unit of length as x, to know the least */
    INDEX_COUNT
} network_index;

struct lam_waypoints {
    lam_allocator allocator;
    lam_plane plane;
    lam_walls walls;
    float reach;

    /* Links keep their slots. Neither array ends with one that is not present. */
    network_point *points;
    network_link *links;
    uint32_t point_count, point_capacity;
    uint32_t link_count, link_capacity;
    uint32_t free_from; /* no slot below this is free */

    lam_graph *graph; /* two-way, whatever the links are; an edge's label is its link's slot */
    place_tree trees[INDEX_COUNT];
    uint32_t priced; /* links with a cost of their own, which moving a point may make shortcuts */
    lam_names kinds; /* only to be shown */

    uint32_t revision;
    centred_box edits[EDITS_KEPT]; /* at their revisions, modulo the size */
};

/* Where a leg starts or ends. */
typedef struct leg_end {
    lam_vec2 position;
    bool at_point;
    float sight; /* how far it sees */
} leg_end;

static inline bool has_walls(const lam_waypoints *network) {
    return network->walls.cast || network->walls.faces;
}

static inline lam_vec2 point_position(const lam_waypoints *network, uint32_t point) {
    return network->points[point].position;
}

static inline leg_end end_at_point(const lam_waypoints *network, uint32_t point) {
    return (leg_end){point_position(network, point), true};
}

static inline lam_vec2 link_offset(const lam_waypoints *network, const network_link *link) {
    return lam_plane_offset(&network->plane, point_position(network, link->from),
                            point_position(network, link->to));
}

static inline lam_vec2 link_middle(const lam_waypoints *network, const network_link *link) {
    return lam_vec2_advance(point_position(network, link->from), link_offset(network, link), 0.5f);
}

static inline float link_cost(const lam_waypoints *network, const network_link *link) {
    if (link->costless) {
        return 0;
    }
    return link->cost > 0 ? link->cost : lam_vec2_length(link_offset(network, link));
}

/* How far off its line a place may be by rounding alone. */
static inline float link_rounding(const lam_waypoints *network, lam_vec2 middle, lam_vec2 offset) {
    return ROUNDING * (fabsf(middle.x) + fabsf(middle.y) + fabsf(offset.x) + fabsf(offset.y) +
                       network->plane.wrap.x + network->plane.wrap.y);
}

static inline void scan_near(place_scan *scan, const lam_waypoints *network, network_index index,
                             lam_vec2 place, float range) {
    lami_place_scan_begin(scan, &network->trees[index], &network->plane, (centred_box){place},
                          range);
}

/* Whether it can be taken from one of its points. */
static inline bool link_leaves(const network_link *link, uint32_t point) {
    return !link->one_way || link->from == point;
}

static inline bool link_admits(const network_link *link, const lam_traveller *who) {
    return link->present && !link->closed && (link->width == 0 || 2 * who->radius <= link->width) &&
           (link->kind.id == 0 || lam_traveller_can(who, link->kind));
}

/* ---- waypoints.c ---- */

/* Raises the revision. */
void lami_waypoints_note(lam_waypoints *network, centred_box edit);
void lami_waypoints_note_everywhere(lam_waypoints *network);
bool lami_waypoints_touched(const lam_waypoints *network, uint32_t since, lam_vec2 least,
                            lam_vec2 most);

/* ---- waypoints_links.c. None of these raises the revision ---- */

const lam_table *lami_waypoints_link_table(void);
lam_status lami_waypoints_check_link(const lam_waypoints *network, const network_link *link,
                                     lam_error *error);

/* The link of a kind that leads from one point to another, or NO_LINK. */
uint32_t lami_waypoints_find(const lam_waypoints *network, uint32_t from, uint32_t to,
                             lam_name kind);
uint32_t lami_waypoints_free_slot(lam_waypoints *network);
lam_status lami_waypoints_attach(lam_waypoints *network, uint32_t slot, const network_link *link,
                                 lam_error *error);
void lami_waypoints_detach(lam_waypoints *network, uint32_t slot);

/* Puts a link into the trees or takes it out, as its points must be moved in between. */
void lami_waypoints_index(lam_waypoints *network, uint32_t slot, bool present);

/* It holds the link's gate, and every place at which a body with no size is on the link. */
centred_box lami_waypoints_bounds(const lam_waypoints *network, const network_link *link);

/* ---- waypoints_sight.c ---- */

/* Whether a body can go straight, past the walls and every gate but that of the link `through`. */
bool lami_waypoints_is_clear(const lam_waypoints *network, lam_vec2 from, lam_vec2 to, float radius,
                             uint32_t through);
bool lami_waypoints_is_in_wall(const lam_waypoints *network, lam_vec2 position);

/* The nearest place within `range` at which a body can stand, or else the position itself. */
lam_vec2 lami_waypoints_snap(const lam_waypoints *network, lam_vec2 position, float radius,
                             float range);

/* ---- waypoints_estimate.c ---- */

/* Where a shortcut begins: a link that costs less than its length. */
typedef struct entrance {
    lam_vec2 position;
    float onward; /* no more than the cost to the goal by way of it */
} entrance;

/* What the shortcuts mean to one traveller with one goal. */
typedef struct goal_outlook {
    lam_vec2 goal;
    entrance entrances[MOST_ENTRANCES + 1]; /* the most promising first */
    uint32_t entrance_count;
    float ceiling; /* the least `onward` of those that there was no room for */
    float rate;    /* the least that a unit of length costs anywhere */
} goal_outlook;

void lami_waypoints_survey(const lam_waypoints *network, const lam_traveller *who, lam_vec2 goal,
                           goal_outlook *outlook);

/* No more than the cost to the goal from any place in a box. */
float lami_waypoints_estimate(const lam_plane *plane, const goal_outlook *outlook,
                              centred_box from);

/* ---- waypoints_joins.c ---- */

leg_end lami_waypoints_end(const lam_waypoints *network, lam_vec2 position);

/* Whether two ends are joined by sight; and whether they may be, which takes no ray. */
bool lami_waypoints_sees(const lam_waypoints *network, float radius, leg_end from, leg_end to);
bool lami_waypoints_may_see(const lam_waypoints *network, leg_end from, leg_end to);

/* Whether an end is on a link that admits the traveller. It is on a special link only where it must
 * have come that way: in a gate, or inside a wall. */
bool lami_waypoints_is_on(const lam_waypoints *network, const lam_traveller *who, uint32_t slot,
                          leg_end end);

/* The cost of going between two ends that are on a link, or INFINITY. */
float lami_waypoints_along(const lam_waypoints *network, const lam_traveller *who, uint32_t slot,
                           leg_end from, leg_end to);

lam_leg lami_waypoints_leg(const lam_waypoints *network, const lam_traveller *who, lam_vec2 from,
                           lam_waypoint to);

#endif
