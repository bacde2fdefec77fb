/* How places that are not points join a waypoint network. A search and the test of a leg share
 * these rules, so that no leg of a new path is ever found to be blocked. */
#include "waypoint_network.h"

/* A body is on a link as far out as its edge, two radii, or for one with no size this share of its
 * length. */
static const float STRAY_RADII = 2;
static const float STRAY_SHARE = 1.0f / 64;

/* Of the coordinates: a few of their last bits. */
static const float ROUNDING = 1e-6f;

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
    const float size = fabsf(middle.x) + fabsf(middle.y) + fabsf(offset.x) + fabsf(offset.y) +
                       network->plane.wrap.x + network->plane.wrap.y;
    return (footing){share + 0.5f, distance, lam_vec2_add(middle, foot),
                     distance <= ROUNDING * size};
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
    for (uint32_t point = 0; point < network->point_count; point++) {
        const network_point *other = &network->points[point];
        if (other->present && is_same_place(other->position, end.position)) {
            return end_at_point(network, point);
        }
        if (other->present && !walled) {
            end.sight = lam_min(end.sight,
                                lam_plane_distance(&network->plane, end.position, other->position));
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

/* Whether a way through links that cost less than their length might beat the straight one. */
static bool may_be_undercut(const lam_waypoints *network, const lam_traveller *who, lam_vec2 from,
                            lam_vec2 to) {
    const lam_plane *plane = &network->plane;
    float going = INFINITY;
    float coming = INFINITY;
    for (uint32_t i = 0; i < network->priced.count; i++) {
        const network_link *link = &network->links[network->priced.slots[i]];
        const float cost = link_cost(network, link);
        if (link_admits(link, who) && cost < lam_vec2_length(link_offset(network, link))) {
            const lam_vec2 first = point_position(network, link->from);
            const lam_vec2 second = point_position(network, link->to);
            going = lam_min(going, lam_min(lam_plane_distance(plane, from, first),
                                           lam_plane_distance(plane, from, second)));
            coming = lam_min(coming, cost + lam_min(lam_plane_distance(plane, first, to),
                                                    lam_plane_distance(plane, second, to)));
        }
    }
    return going + coming < lam_plane_distance(plane, from, to);
}

static lam_leg walk_by_link(const lam_waypoints *network, const lam_traveller *who, uint32_t slot,
                            leg_end from, leg_end to) {
    const network_link *link = &network->links[slot];
    if (link->kind.id != 0 || !lami_waypoints_is_on(network, who, slot, to)) {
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
static lam_leg arrive_by_link(const lam_waypoints *network, const lam_traveller *who, leg_end from,
                              leg_end to, lam_name kind) {
    lam_leg leg = LAM_LEG_BLOCKED;
    for (uint32_t point = 0; point < network->point_count && leg == LAM_LEG_BLOCKED; point++) {
        if (!is_same_place(point_position(network, point), to.position)) {
            continue;
        }
        uint32_t count = 0;
        const lam_graph_edge *edges = lam_graph_edges_from(network->graph, point, &count);
        for (uint32_t i = 0; i < count && leg == LAM_LEG_BLOCKED; i++) {
            if (kind.id == 0) {
                leg = walk_by_link(network, who, edges[i].label, from, to);
            } else if (takes_special(network, who, &edges[i], from.position, kind)) {
                leg = LAM_LEG_OPEN;
            }
        }
    }
    return leg;
}

static lam_leg walk(const lam_waypoints *network, const lam_traveller *who, leg_end from,
                    leg_end to) {
    /* One who is jostled on the last leg may be a little further off than the point that it left.
     */
    to.sight += to.at_point ? 0 : STRAY_RADII * who->radius;
    if (lami_waypoints_sees(network, who->radius, from, to)) {
        return LAM_LEG_BEST;
    }
    /* The links that end there are the likely ones, and few. */
    lam_leg leg =
        to.at_point ? arrive_by_link(network, who, from, to, (lam_name){0}) : LAM_LEG_BLOCKED;
    for (uint32_t slot = 0; slot < network->link_count && leg == LAM_LEG_BLOCKED; slot++) {
        leg = walk_by_link(network, who, slot, from, to);
    }
    return leg;
}

lam_leg lami_waypoints_leg(const lam_waypoints *network, const lam_traveller *who, lam_vec2 from,
                           lam_waypoint to) {
    const leg_end start = lami_waypoints_end(network, from);
    const leg_end finish = lami_waypoints_end(network, to.position);
    if (to.link.id != 0) {
        return arrive_by_link(network, who, start, finish, to.link);
    }
    const lam_leg leg = walk(network, who, start, finish);
    return leg == LAM_LEG_BEST && may_be_undercut(network, who, start.position, finish.position)
               ? LAM_LEG_OPEN
               : leg;
}
