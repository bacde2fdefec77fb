/* What the walls and gates let a body do, and the links that follow from that. */
#include "waypoint_network.h"

enum {
    WIDTH_HALVINGS = 8, /* a measured width falls short by at most 1/256 of the widest */
    PUSHES = 4,         /* enough to settle in a corner */
    SNAP_RINGS = 4,
    SNAP_SPOKES = 8
};

/* A body that only touches a wall passes, whichever way its last bits were rounded. */
static const float SLIMMED = 1 - 1.0f / 1024;

static bool crosses_gate(const lam_waypoints *network, const network_link *gate, lam_vec2 from,
                         lam_vec2 offset) {
    const lam_vec2 through = lam_vec2_normalize(link_offset(network, gate));
    const lam_vec2 middle = lam_plane_offset(&network->plane, link_middle(network, gate),
                                             lam_vec2_advance(from, offset, 0.5f));
    const lam_vec2 start = lam_vec2_advance(middle, offset, -0.5f);
    const float before = lam_vec2_dot(start, through);
    const float after = before + lam_vec2_dot(offset, through);
    /* A place on the very line might be rounded to one side on the way in, and to the other on the
     * way out, so the line has a little thickness. */
    const float thickness = gate->width * (1 - SLIMMED);
    if (lam_min(before, after) > thickness || lam_max(before, after) < -thickness) {
        return false;
    }
    const float share = before != after ? lam_clamp(before / (before - after), 0, 1) : 0;
    return fabsf(lam_vec2_cross(through, lam_vec2_advance(start, offset, share))) <=
           gate->width / 2 + thickness;
}

static bool slides(const lam_waypoints *network, lam_vec2 from, lam_vec2 offset, float radius) {
    return !(radius > 0) ||
           !lam_walls_sweep(&network->walls, &network->plane, from, offset, radius * SLIMMED, NULL);
}

bool lami_waypoints_is_clear(const lam_waypoints *network, lam_vec2 from, lam_vec2 to, float radius,
                             uint32_t through) {
    const lam_vec2 offset = lam_plane_offset(&network->plane, from, to);
    /* The ray is quick, and knows of a start inside a wall, which a sweep would let out. */
    if (lam_walls_cast(&network->walls, &network->plane, from, offset, NULL)) {
        return false;
    }
    const centred_box way = {lam_vec2_advance(from, offset, 0.5f),
                             {fabsf(offset.x) / 2, fabsf(offset.y) / 2}};
    place_scan scan;
    lami_place_scan_begin(&scan, &network->trees[INDEX_GATES], &network->plane, way, 0);
    for (uint32_t slot = 0; lami_place_scan_next(&scan, &slot);) {
        if (slot != through && crosses_gate(network, &network->links[slot], from, offset)) {
            return false;
        }
    }
    return !has_walls(network) || slides(network, from, offset, radius);
}

bool lami_waypoints_is_in_wall(const lam_waypoints *network, lam_vec2 position) {
    return lam_walls_cast(&network->walls, &network->plane, position, (lam_vec2){0, 0}, NULL);
}

/* Pushes a body out of the walls, and says whether it came free. */
static bool settle(const lam_waypoints *network, lam_vec2 *position, float radius, float range) {
    /* A body with no size must still end up off the face, where rays would take it to be inside. */
    const float margin = radius > 0 ? radius : range * (1 - SLIMMED);
    for (uint32_t push = 0; push <= PUSHES; push++) {
        const bool inside = lami_waypoints_is_in_wall(network, *position);
        lam_wall_face face;
        if (lam_walls_near(&network->walls, &network->plane, *position,
                           inside ? range : radius * SLIMMED, &face, 1) == 0) {
            /* On the very line of a gate, nothing is in sight. */
            return lami_waypoints_is_clear(network, *position, *position, 0, NO_LINK);
        }
        *position = lam_vec2_advance(*position, lam_wall_face_away(&face), margin - face.distance);
    }
    return false;
}

lam_vec2 lami_waypoints_snap(const lam_waypoints *network, lam_vec2 position, float radius,
                             float range) {
    lam_vec2 best = position;
    float least = INFINITY;
    /* Pushing alone fails in a gap that is too narrow, and inside walls that have no faces. */
    for (uint32_t ring = 0; ring <= SNAP_RINGS && isinf(least); ring++) {
        for (uint32_t spoke = 0; spoke < (ring > 0 ? SNAP_SPOKES : 1); spoke++) {
            lam_vec2 place = lam_vec2_advance(
                position, lam_vec2_from_angle(LAM_TAU * (float)spoke / SNAP_SPOKES),
                range * (float)ring / SNAP_RINGS);
            const bool free = settle(network, &place, radius, range);
            const float distance = lam_vec2_length(lam_vec2_subtract(place, position));
            if (free && distance <= range && distance < least) {
                least = distance;
                best = place;
            }
        }
    }
    return best;
}

/* A sweep lets a body leave a wall that it overlaps, so it is tried from each end. */
static bool fits(const lam_waypoints *network, const network_link *link, float width) {
    const lam_vec2 offset = link_offset(network, link);
    return slides(network, point_position(network, link->from), offset, width / 2) &&
           slides(network, point_position(network, link->to), lam_vec2_scale(offset, -1),
                  width / 2);
}

static float measure(const lam_waypoints *network, const network_link *link, float widest) {
    if (fits(network, link, widest)) {
        return widest;
    }
    float width = 0;
    float step = widest;
    for (uint32_t i = 0; i < WIDTH_HALVINGS; i++) {
        step /= 2;
        width += fits(network, link, width + step) ? step : 0;
    }
    return width;
}

static lam_status link_pair(lam_waypoints *network, uint32_t from, uint32_t to, float widest,
                            lam_error *error) {
    network_link link = {from, to, .by_sight = true, .present = true};
    const uint32_t known[] = {lami_waypoints_find(network, from, to, link.kind),
                              lami_waypoints_find(network, to, from, link.kind)};
    for (uint32_t i = 0; i < LAM_COUNT(known); i++) {
        if (known[i] != NO_LINK) {
            if (!network->links[known[i]].by_sight) {
                return LAM_OK;
            }
            link.closed = network->links[known[i]].closed;
        }
    }
    if (!lami_waypoints_is_clear(network, point_position(network, from),
                                 point_position(network, to), 0, NO_LINK)) {
        return LAM_OK;
    }
    link.width = measure(network, &link, widest);
    return link.width > 0 || widest == 0
               ? lami_waypoints_attach(network, lami_waypoints_free_slot(network), &link, error)
               : LAM_OK;
}

static lam_status link_pairs(lam_waypoints *network, float range, float widest, lam_error *error) {
    lam_status status = LAM_OK;
    for (uint32_t from = 0; from < network->point_count; from++) {
        if (!network->points[from].present) {
            continue;
        }
        const lam_vec2 position = point_position(network, from);
        place_scan scan;
        scan_near(&scan, network, INDEX_POINTS, position, range);
        for (uint32_t to = 0; status == LAM_OK && lami_place_scan_next(&scan, &to);) {
            if (to > from && lam_plane_distance(&network->plane, position,
                                                point_position(network, to)) <= range) {
                status = link_pair(network, from, to, widest, error);
            }
        }
    }
    return status;
}

lam_status lam_waypoints_link_by_sight(lam_waypoints *network, float range, float widest,
                                       lam_error *error) {
    if (!network) {
        return lam_error_set(error, LAM_INVALID, "waypoints: the network is NULL");
    }
    if (!(range >= 0 && widest >= 0 && widest <= LAM_MAX_LENGTH)) {
        return lam_error_set(
            error, LAM_INVALID,
            "waypoints: `range` is %g and `widest` is %g; each must be from 0 to %g", (double)range,
            (double)widest, (double)LAM_MAX_LENGTH);
    }
    for (uint32_t slot = 0; slot < network->link_count; slot++) {
        network->links[slot].outgoing = network->links[slot].by_sight;
    }
    const lam_status status = link_pairs(network, lam_or_default(range, INFINITY), widest, error);
    /* The old links go if all went well, and otherwise the new ones. */
    for (uint32_t slot = 0; slot < network->link_count; slot++) {
        const network_link *link = &network->links[slot];
        if (link->by_sight && link->outgoing == (status == LAM_OK)) {
            lami_waypoints_detach(network, slot);
        }
    }
    if (status == LAM_OK) {
        lami_waypoints_note_everywhere(network);
    }
    return status;
}
