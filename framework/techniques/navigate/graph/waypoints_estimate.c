/* A bound on the cost to a goal that holds however cheap a teleporter is. */
#include "waypoint_network.h"

enum {
    /* With more shortcuts than this, as where costs are in seconds, weighing each would take longer
     * than the search. */
    MOST_WEIGHED = 64
};

/* Exact for a box with no size, so that equally good ways tie. */
static float distance_from(const lam_plane *plane, centred_box box, lam_vec2 place) {
    const lam_vec2 offset = lam_plane_offset(plane, box.middle, place);
    return lam_vec2_length(lam_vec2_make(lam_max(fabsf(offset.x) - box.half.x, 0),
                                         lam_max(fabsf(offset.y) - box.half.y, 0)));
}

/* A path either takes no shortcut, and costs at least the straight line, or it costs at least the
 * straight line to the first that it takes, and what is left from there. */
float lami_waypoints_estimate(const lam_plane *plane, const goal_outlook *outlook,
                              centred_box from) {
    const float straight = distance_from(plane, from, outlook->goal);
    float least = lam_min(straight, outlook->ceiling);
    for (uint32_t i = 0; i < outlook->entrance_count && outlook->entrances[i].onward < least; i++) {
        const entrance *way = &outlook->entrances[i];
        least = lam_min(least, way->onward + distance_from(plane, from, way->position));
    }
    return lam_max(least, outlook->rate * straight);
}

static void keep_entrance(goal_outlook *outlook, entrance way) {
    uint32_t place = outlook->entrance_count++;
    for (; place > 0 && outlook->entrances[place - 1].onward > way.onward; place--) {
        outlook->entrances[place] = outlook->entrances[place - 1];
    }
    outlook->entrances[place] = way;
    if (outlook->entrance_count > MOST_ENTRANCES) {
        outlook->ceiling =
            lam_min(outlook->ceiling, outlook->entrances[--outlook->entrance_count].onward);
    }
}

typedef struct shortcut {
    lam_vec2 entry, exit;
    float cost;
} shortcut;

/* The next that the traveller can take, among those whose exits a scan finds. */
static bool next_shortcut(const lam_waypoints *network, const lam_traveller *who, place_scan *scan,
                          shortcut *found) {
    for (uint32_t end = 0; lami_place_scan_next(scan, &end);) {
        const network_link *link = &network->links[end / 2];
        const uint32_t points[] = {link->from, link->to};
        const uint32_t entry = points[1 - end % 2];
        if (link_leaves(link, entry) && link_admits(link, who)) {
            *found = (shortcut){point_position(network, entry),
                                point_position(network, points[end % 2]), link_cost(network, link)};
            return true;
        }
    }
    return false;
}

void lami_waypoints_survey(const lam_waypoints *network, const lam_traveller *who, lam_vec2 goal,
                           goal_outlook *outlook) {
    const lam_plane *plane = &network->plane;
    *outlook = (goal_outlook){goal, .ceiling = INFINITY, .rate = 1};
    place_scan scan;
    shortcut way;
    scan_near(&scan, network, INDEX_SHORTCUTS, goal, INFINITY);
    while (next_shortcut(network, who, &scan, &way)) {
        scan.range = lam_min(scan.range, way.cost + lam_plane_distance(plane, way.exit, goal));
    }
    /* From the entry of a path's last shortcut to the goal. */
    const float cheapest_last = scan.range;
    if (isinf(cheapest_last)) {
        return;
    }
    const place_tree *rates = &network->trees[INDEX_RATES];
    if (rates->count > MOST_WEIGHED) {
        outlook->ceiling = cheapest_last;
        outlook->rate = rates->nodes[rates->root].least.x;
        return;
    }
    scan_near(&scan, network, INDEX_SHORTCUTS, goal, INFINITY);
    while (next_shortcut(network, who, &scan, &way)) {
        const float onward =
            way.cost + lam_min(lam_plane_distance(plane, way.exit, goal), cheapest_last);
        if (onward < lam_plane_distance(plane, way.entry, goal)) {
            keep_entrance(outlook, (entrance){way.entry, onward});
        }
        outlook->rate =
            lam_min(outlook->rate, way.cost / lam_plane_distance(plane, way.entry, way.exit));
    }
}
