/* How places that are not points join a waypoint network. A search and the test of a leg share
 * these rules, so that no leg of a new path is ever found to be blocked. */
#include "waypoint_network.h"

/* A place as seen from a link. */
typedef struct footing {
    float share;    /* of the way along; below 0 or above 1 past an end */
    float distance; /* to the link's nearest place */
    lam_vec2 foot;  /* that place */
    bool exact;     /* it is on the very line, but for rounding */
} footing;

static footing footing_on(const lam_waypoints *network, const network_link *link, lam_vec2 place) {
    const lam_vec2 offset = link_offset(network, link);
    const lam_vec2 middle = lam_vec2_advance(point_position(network, link->from), offset, 0.5f);
    const lam_vec2 away = lam_plane_offset(&network->plane, middle, place);
    const float squared = lam_vec2_length_squared(offset);
    const float share = squared > 0 ? lam_vec2_dot(away, offset) / squared : 0;
    const lam_vec2 foot = lam_vec2_scale(offset, lam_clamp(share, -0.5f, 0.5f));
    const float distance = lam_vec2_length(lam_vec2_subtract(away, foot));
    return (footing){share + 0.5f, distance, lam_vec2_add(middle, foot),
                     distance <= link_rounding(network, middle, offset)};
}

static bool is_near(const lam_waypoints *network, const lam_traveller *who,
                    const network_link *link, const footing *stand) {
    return stand->exact || stand->distance <= lam_max(link->width / 2, STRAY_RADII * who->radius) ||
           stand->distance <= STRAY_SHARE * lam_vec2_length(link_offset(network, link));
}

static bool is_same_place(lam_vec2 first, lam_vec2 second) {
    return first.x == second.x && first.y == second.y;
}

leg_end lami_waypoints_end(const lam_waypoints *network, lam_vec2 position) {
    leg_end end = {lam_plane_wrap(&network->plane, position), .sight = network->reach};
    const bool walled = has_walls(network);
    place_scan scan;
    scan_near(&scan, network, INDEX_POINTS, end.position, walled ? 0 : end.sight);
    for (uint32_t point = 0; lami_place_scan_next(&scan, &point);) {
        const lam_vec2 other = point_position(network, point);
        if (is_same_place(other, end.position)) {
            return end_at_point(network, point);
        }
        if (!walled) {
            end.sight =
                lam_min(end.sight, lam_plane_distance(&network->plane, end.position, other));
            scan.range = end.sight;
        }
    }
    return end;
}

bool lami_waypoints_may_see(const lam_waypoints *network, leg_end from, leg_end to) {
    /* An end at a point has no sight, so two of them are joined only if they are at one place. */
    return lam_plane_distance(&network->plane, from.position, to.position) <=
           lam_max(from.sight, to.sight);
}

bool lami_waypoints_sees(const lam_waypoints *network, float radius, leg_end from, leg_end to) {
    return (from.at_point && is_same_place(from.position, to.position)) ||
           (lami_waypoints_may_see(network, from, to) &&
            lami_waypoints_is_clear(network, from.position, to.position, radius, NO_LINK));
}

bool lami_waypoints_is_on(const lam_waypoints *network, const lam_traveller *who, uint32_t slot,
                          leg_end end) {
    const network_link *link = &network->links[slot];
    if (!link_admits(link, who)) {
        return false;
    }
    const footing stand = footing_on(network, link, end.position);
    const bool beside =
        !end.at_point && stand.share > 0 && stand.share < 1 && is_near(network, who, link, &stand);
    if (link->kind.id == 0) {
        return stand.exact || beside;
    }
    return beside && (link->gate || lami_waypoints_is_in_wall(network, end.position));
}

float lami_waypoints_along(const lam_waypoints *network, const lam_traveller *who, uint32_t slot,
                           leg_end from, leg_end to) {
    const network_link *link = &network->links[slot];
    const footing start = footing_on(network, link, from.position);
    const footing finish = footing_on(network, link, to.position);
    const bool special = link->kind.id != 0;
    /* On the very line the link's word is taken over the walls'. */
    const bool trusted = (start.exact && finish.exact) ||
                         (special && lami_waypoints_is_in_wall(network, from.position));
    if ((link->one_way && finish.share < start.share) ||
        (!trusted &&
         !lami_waypoints_is_clear(network, from.position, to.position, who->radius, slot))) {
        return INFINITY;
    }
    const float cost = link_cost(network, link);
    const float part = cost * lam_min(fabsf(finish.share - start.share), 1);
    /* Part of a walk is never cheaper than its length, or the estimate would have to know of it. */
    return special ? part
                   : lam_max(part, lam_plane_distance(&network->plane, from.position, to.position));
}

/* The least that it costs to go straight from a place to an end of a shortcut, and if `through` to
 * take that too; or `most`, if that is less. */
static float cost_to_shortcut(const lam_waypoints *network, const lam_traveller *who,
                              lam_vec2 place, bool through, float most) {
    place_scan scan;
    scan_near(&scan, network, INDEX_SHORTCUTS, place, most);
    for (uint32_t end = 0; lami_place_scan_next(&scan, &end);) {
        const network_link *link = &network->links[end / 2];
        if (link_admits(link, who)) {
            const lam_vec2 mouth = point_position(network, end % 2 == 0 ? link->from : link->to);
            scan.range = lam_min(scan.range, lam_plane_distance(&network->plane, place, mouth) +
                                                 (through ? link_cost(network, link) : 0));
        }
    }
    return scan.range;
}

/* Whether a way through links that cost less than their length might beat the straight one. */
static bool may_be_undercut(const lam_waypoints *network, const lam_traveller *who, lam_vec2 from,
                            lam_vec2 to) {
    const float straight = lam_plane_distance(&network->plane, from, to);
    const float left = straight - cost_to_shortcut(network, who, from, false, straight);
    return left > 0 && cost_to_shortcut(network, who, to, true, left) < left;
}

static lam_leg walk_by_link(const lam_waypoints *network, const lam_traveller *who, uint32_t slot,
                            leg_end from, leg_end to) {
    const network_link *link = &network->links[slot];
    if (!lami_waypoints_is_on(network, who, slot, to)) {
        return LAM_LEG_BLOCKED;
    }
    if (lami_waypoints_is_on(network, who, slot, from)) {
        const float cost = lami_waypoints_along(network, who, slot, from, to);
        if (!isinf(cost)) {
            const float length = lam_plane_distance(&network->plane, from.position, to.position);
            return cost <= length * (1 + ROUNDING) ? LAM_LEG_BEST : LAM_LEG_OPEN;
        }
    }
    /* One who has cut a corner or been jostled keeps the path, if it can get back to the line. */
    const footing start = footing_on(network, link, from.position);
    const footing finish = footing_on(network, link, to.position);
    const bool strayed =
        !from.at_point && is_near(network, who, link, &start) &&
        (!link->one_way || start.share <= finish.share) &&
        lami_waypoints_is_clear(network, from.position, start.foot, 0, slot) &&
        (finish.exact || lami_waypoints_is_clear(network, finish.foot, to.position, 0, slot));
    return strayed ? LAM_LEG_OPEN : LAM_LEG_BLOCKED;
}

static bool takes_special(const lam_waypoints *network, const lam_traveller *who,
                          const lam_graph_edge *edge, lam_vec2 from, lam_name kind) {
    const network_link *link = &network->links[edge->label];
    if (!lam_name_equal(link->kind, kind) || !link_admits(link, who) ||
        !link_leaves(link, (uint32_t)edge->node)) {
        return false;
    }
    const footing stand = footing_on(network, link, from);
    return is_near(network, who, link, &stand);
}

/* Tries the links of each point that is at `to`. */
static lam_leg take_link(const lam_waypoints *network, const lam_traveller *who, lam_vec2 from,
                         lam_waypoint to) {
    const lam_vec2 place = lam_plane_wrap(&network->plane, to.position);
    place_scan scan;
    scan_near(&scan, network, INDEX_POINTS, place, 0);
    for (uint32_t point = 0; lami_place_scan_next(&scan, &point);) {
        uint32_t count = 0;
        const lam_graph_edge *edges = lam_graph_edges_from(network->graph, point, &count);
        for (uint32_t i = 0; i < count && is_same_place(point_position(network, point), place);
             i++) {
            if (takes_special(network, who, &edges[i], from, to.link)) {
                return LAM_LEG_OPEN;
            }
        }
    }
    return LAM_LEG_BLOCKED;
}

static lam_leg walk(const lam_waypoints *network, const lam_traveller *who, leg_end from,
                    leg_end to) {
    /* Jostled on the last leg, a body may be a little further off than the point that it left. */
    const float stray = STRAY_RADII * who->radius;
    to.sight += to.at_point ? 0 : stray;
    if (lami_waypoints_sees(network, who->radius, from, to)) {
        return LAM_LEG_BEST;
    }
    lam_leg leg = LAM_LEG_BLOCKED;
    place_scan scan;
    scan_near(&scan, network, INDEX_WALKS, to.position, stray);
    for (uint32_t slot = 0; leg == LAM_LEG_BLOCKED && lami_place_scan_next(&scan, &slot);) {
        leg = walk_by_link(network, who, slot, from, to);
    }
    return leg;
}

lam_leg lami_waypoints_leg(const lam_waypoints *network, const lam_traveller *who, lam_vec2 from,
                           lam_waypoint to) {
    if (to.link.id != 0) {
        return take_link(network, who, from, to);
    }
    const leg_end start = lami_waypoints_end(network, from);
    const leg_end finish = lami_waypoints_end(network, to.position);
    const lam_leg leg = walk(network, who, start, finish);
    return leg == LAM_LEG_BEST && may_be_undercut(network, who, start.position, finish.position)
               ? LAM_LEG_OPEN
               : leg;
}
