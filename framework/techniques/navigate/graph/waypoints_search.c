/* A waypoint network as a pathfinder: A* over a graph of its points and the path's two ends.
 *
 * Rays are dear, so the start has an edge to a "glimpse" of each point that it might see, and only
 * a glimpse that the search comes to is tested against the walls. Where it might see very many, it
 * has an edge to each "district" of them instead: a fork of the points' tree, which is opened only
 * if the search comes to that. An edge's label is its kind. */
#include "waypoint_network.h"

enum {
    START,
    GOAL,
    FIRST_POINT /* each point has two nodes: itself, and then its glimpse */
};

enum {
    DISTRICT_SHIFT = 32, /* a district's node is its fork's rank, and then its least point */
    DISTRICT_PARTS = 16  /* about as many as a point has links, so that a step stays a step */
};

typedef struct network_search {
    const lam_waypoints *network;
    lam_allocator allocator;
    lam_graph_search *search;
    lam_traveller who;
    leg_end from, to;
    goal_outlook outlook;
} network_search;

static uint64_t point_node(uint32_t point) {
    return FIRST_POINT + 2 * (uint64_t)point;
}

static bool is_district(uint64_t node) {
    return node >> DISTRICT_SHIFT != 0;
}

/* Whether a traveller can be there, which it cannot at a glimpse or a district. */
static bool is_place(uint64_t node) {
    return node < FIRST_POINT || (!is_district(node) && (node - FIRST_POINT) % 2 == 0);
}

/* A loaded search may hold any number, so the point may not exist. */
static uint32_t point_of(uint64_t node) {
    const uint64_t point = (node - FIRST_POINT) / 2;
    return point < LAM_WAYPOINTS_MAX_POINTS ? (uint32_t)point : LAM_WAYPOINTS_MAX_POINTS;
}

static lam_vec2 position_of(const network_search *state, uint64_t node) {
    const uint32_t point = point_of(node);
    if (point < state->network->point_count) {
        return point_position(state->network, point);
    }
    return node == GOAL ? state->to.position : state->from.position;
}

static float distance_to_goal(const network_search *state, lam_vec2 position) {
    return lam_plane_distance(&state->network->plane, position, state->to.position);
}

/* NULL only for a damaged search. */
static const place_node *fork_of(const lam_waypoints *network, uint64_t district) {
    const uint32_t point = (uint32_t)district;
    lam_vec2 position;
    return lam_waypoints_find_point(network, point, &position)
               ? lami_place_tree_find(&network->trees[INDEX_POINTS], point, position,
                                      (uint32_t)(district >> DISTRICT_SHIFT))
               : NULL;
}

static float distance_from_start(const network_search *state, const place_node *node) {
    return lami_box_gap(&state->network->plane, (centred_box){state->from.position},
                        box_of_node(node));
}

static float estimate(void *user, uint64_t node, uint64_t goal) {
    (void)goal;
    const network_search *state = user;
    const lam_plane *plane = &state->network->plane;
    const place_node *fork = is_district(node) ? fork_of(state->network, node) : NULL;
    if (fork) {
        return distance_from_start(state, fork) +
               lami_waypoints_estimate(plane, &state->outlook, box_of_node(fork));
    }
    return lami_waypoints_estimate(plane, &state->outlook, (centred_box){position_of(state, node)});
}

/* ---- The edges ---- */

static void add_along(const network_search *state, lam_graph_edges *edges, uint32_t slot,
                      leg_end from, uint64_t node) {
    const lam_waypoints *network = state->network;
    const leg_end to = node == GOAL ? state->to : end_at_point(network, point_of(node));
    const float cost = lami_waypoints_along(network, &state->who, slot, from, to);
    lam_graph_edges_add(edges, (lam_graph_edge){node, cost, network->links[slot].kind.id});
}

/* From an end that is on a link to the goal, if that is on it too. */
static void add_goal_along(const network_search *state, lam_graph_edges *edges, uint32_t slot,
                           leg_end from) {
    if (state->network->links[slot].kind.id == 0 &&
        lami_waypoints_is_on(state->network, &state->who, slot, state->to)) {
        add_along(state, edges, slot, from, GOAL);
    }
}

static bool add_goal_in_sight(const network_search *state, lam_graph_edges *edges, leg_end from) {
    const bool seen = lami_waypoints_sees(state->network, state->who.radius, from, state->to);
    if (seen) {
        lam_graph_edges_add(edges, (lam_graph_edge){GOAL, distance_to_goal(state, from.position)});
    }
    return seen;
}

static void add_glimpse(const network_search *state, lam_graph_edges *edges, uint32_t point) {
    const lam_waypoints *network = state->network;
    const leg_end to = end_at_point(network, point);
    if (lami_waypoints_may_see(network, state->from, to)) {
        const float distance =
            lam_plane_distance(&network->plane, state->from.position, to.position);
        lam_graph_edges_add(edges, (lam_graph_edge){point_node(point) + 1, distance});
    }
}

/* Splits it, the larger forks first, until what is within sight makes enough parts. */
static void open_district(const network_search *state, const place_node *whole,
                          lam_graph_edges *edges) {
    const place_node *nodes = state->network->trees[INDEX_POINTS].nodes;
    const place_node *ring[DISTRICT_PARTS] = {whole};
    uint32_t first = 0;
    uint32_t count = 1;
    for (uint32_t given = 0; count > 0; first++) {
        const place_node *node = ring[first % DISTRICT_PARTS];
        count--;
        if (node->rank == 0) {
            add_glimpse(state, edges, node->item);
            given++;
        } else if (given + count + 2 > DISTRICT_PARTS) {
            lam_graph_edges_add(
                edges, (lam_graph_edge){(uint64_t)node->rank << DISTRICT_SHIFT | node->item});
            given++;
        } else {
            for (uint32_t side = 0; side < 2; side++) {
                const place_node *child = &nodes[node->children[side]];
                if (distance_from_start(state, child) <= state->from.sight) {
                    ring[(first + ++count) % DISTRICT_PARTS] = child;
                }
            }
        }
    }
}

static void leave_along(const network_search *state, network_index index, lam_graph_edges *edges) {
    const lam_waypoints *network = state->network;
    const leg_end from = state->from;
    place_scan scan;
    scan_near(&scan, network, index, from.position, STRAY_RADII * state->who.radius);
    for (uint32_t slot = 0; lami_place_scan_next(&scan, &slot);) {
        if (!lami_waypoints_is_on(network, &state->who, slot, from)) {
            continue;
        }
        const uint32_t ends[] = {network->links[slot].from, network->links[slot].to};
        for (uint32_t i = 0; i < LAM_COUNT(ends); i++) {
            /* One who stands by a door does not use it to reach the point on its own side. */
            if (index == INDEX_WALKS || !lami_waypoints_sees(network, state->who.radius, from,
                                                             end_at_point(network, ends[i]))) {
                add_along(state, edges, slot, from, point_node(ends[i]));
            }
        }
        add_goal_along(state, edges, slot, from);
    }
}

static void leave_start(const network_search *state, lam_graph_edges *edges) {
    const place_tree *points = &state->network->trees[INDEX_POINTS];
    /* Nothing beats a straight line but a shortcut. */
    if (add_goal_in_sight(state, edges, state->from) && state->outlook.rate == 1) {
        return;
    }
    if (points->count > 0) {
        open_district(state, &points->nodes[points->root], edges);
    }
    leave_along(state, INDEX_WALKS, edges);
    leave_along(state, INDEX_SPECIALS, edges);
}

static void leave_point(const network_search *state, uint32_t point, lam_graph_edges *edges) {
    const lam_waypoints *network = state->network;
    const leg_end from = end_at_point(network, point);
    const bool seen = add_goal_in_sight(state, edges, from);
    uint32_t count = 0;
    const lam_graph_edge *known = lam_graph_edges_from(network->graph, point, &count);
    for (uint32_t i = 0; i < count; i++) {
        const network_link *link = &network->links[known[i].label];
        if (link_leaves(link, point) && link_admits(link, &state->who)) {
            lam_graph_edges_add(edges, (lam_graph_edge){point_node((uint32_t)known[i].node),
                                                        link_cost(network, link), link->kind.id});
            if (!seen) {
                add_goal_along(state, edges, known[i].label, from);
            }
        }
    }
}

static void edges_from(void *user, uint64_t node, lam_graph_edges *edges) {
    const network_search *state = user;
    const lam_waypoints *network = state->network;
    const uint32_t point = point_of(node);
    if (node == START) {
        leave_start(state, edges);
    } else if (is_district(node)) {
        const place_node *fork = fork_of(network, node);
        if (fork) {
            open_district(state, fork, edges);
        }
    } else if (!lam_waypoints_find_point(network, point, NULL)) {
        return;
    } else if (is_place(node)) {
        leave_point(state, point, edges);
    } else if (lami_waypoints_sees(network, state->who.radius, state->from,
                                   end_at_point(network, point))) {
        lam_graph_edges_add(edges, (lam_graph_edge){node - 1});
    }
}

/* ---- The pathfinder ---- */

static bool is_within_special_link(const network_search *state, leg_end end) {
    const lam_waypoints *network = state->network;
    place_scan scan;
    scan_near(&scan, network, INDEX_SPECIALS, end.position, STRAY_RADII * state->who.radius);
    for (uint32_t slot = 0; lami_place_scan_next(&scan, &slot);) {
        if (lami_waypoints_is_on(network, &state->who, slot, end)) {
            return true;
        }
    }
    return false;
}

static leg_end place_end(const network_search *state, lam_vec2 position, float snap, bool start) {
    const lam_waypoints *network = state->network;
    const leg_end end = lami_waypoints_end(network, position);
    if (snap == 0 || end.at_point) {
        return end;
    }
    const lam_vec2 moved = lami_waypoints_snap(network, end.position, state->who.radius, snap);
    const bool stays = (moved.x == end.position.x && moved.y == end.position.y) ||
                       (start && is_within_special_link(state, end));
    return stays ? end : lami_waypoints_end(network, moved);
}

static lam_status begin(void *user, const lam_path_query *query, lam_error *error) {
    network_search *state = user;
    state->who = query->who;
    state->from = place_end(state, query->from, query->snap, true);
    state->to = place_end(state, query->to, query->snap, false);
    lami_waypoints_survey(state->network, &state->who, state->to.position, &state->outlook);
    return lam_graph_search_begin(state->search, &(lam_graph_query){START, GOAL}, error);
}

/* As the crow flies; the estimate would take the mouth of a teleporter for near. */
static uint64_t nearest_reached(const network_search *state) {
    uint64_t nearest = START;
    float least = distance_to_goal(state, state->from.position);
    lam_graph_stop stop;
    for (uint32_t i = 0; lam_graph_search_reached(state->search, i, &stop); i++) {
        const float distance = distance_to_goal(state, position_of(state, stop.node));
        if (is_place(stop.node) && distance < least) {
            least = distance;
            nearest = stop.node;
        }
    }
    return nearest;
}

static void deliver(const network_search *state, const lam_graph_route *route,
                    lam_pathfinder *finder) {
    lam_waypoint *points = lam_pathfinder_points(finder, route->count + 1);
    if (!points) {
        return;
    }
    points[0] = (lam_waypoint){state->from.position};
    uint32_t count = 1;
    for (uint32_t i = 1; i < route->count; i++) {
        const lam_waypoint next = {position_of(state, route->stops[i].node),
                                   {route->stops[i].label}};
        const lam_vec2 last = points[count - 1].position;
        if (is_place(route->stops[i].node) &&
            (next.link.id != 0 || next.position.x != last.x || next.position.y != last.y)) {
            points[count++] = next;
        }
    }
    lam_pathfinder_points(finder, count);
}

static lam_path_status run(void *user, lam_pathfinder *finder, lam_search_slice *slice) {
    const network_search *state = user;
    lam_graph_route route = {LAM_PATH_PARTIAL};
    if (!slice->give_up) {
        route = lam_graph_search_run(state->search, &slice->budget, slice->error);
    }
    lam_path_status status = route.status;
    if (slice->give_up || (status == LAM_PATH_UNREACHABLE && slice->query->partial)) {
        route = lam_graph_search_route_to(state->search, nearest_reached(state), slice->error);
        status = route.status == LAM_PATH_FAILED ? LAM_PATH_FAILED : LAM_PATH_PARTIAL;
    }
    if (status == LAM_PATH_FOUND || status == LAM_PATH_PARTIAL) {
        deliver(state, &route, finder);
        slice->cost = (float)route.cost;
    }
    return status;
}

static const lam_waypoints *network_of(const void *user) {
    return ((const network_search *)user)->network;
}

static lam_leg leg(const void *user, const lam_traveller *who, lam_vec2 from, lam_waypoint to) {
    return lami_waypoints_leg(network_of(user), who, from, to);
}

static uint32_t revision(const void *user) {
    return network_of(user)->revision;
}

static bool touched(const void *user, uint32_t since, lam_vec2 least, lam_vec2 most) {
    return lami_waypoints_touched(network_of(user), since, least, most);
}

/* The ends are kept too, since the walls that they were snapped by may have changed since. */
static void transfer(void *user, lam_archive *archive) {
    network_search *state = user;
    lam_vec2 ends[] = {state->from.position, state->to.position};
    lam_archive_values(archive, lam_type_table(LAM_VEC2), ends, LAM_COUNT(ends));
    lam_graph_search_transfer(state->search, archive);
    if (!lam_archive_is_loading(archive)) {
        return;
    }
    if (!lam_vec2_is_finite(ends[0]) || !lam_vec2_is_finite(ends[1]) ||
        lam_graph_search_run(state->search, &(uint32_t){0}, NULL).status != LAM_PATH_PENDING) {
        lam_archive_fail(archive, LAM_BAD_DATA, "an unfinished search of waypoints is damaged");
        return;
    }
    state->from = lami_waypoints_end(state->network, ends[0]);
    state->to = lami_waypoints_end(state->network, ends[1]);
    lami_waypoints_survey(state->network, &state->who, state->to.position, &state->outlook);
}

static void destroy(void *user) {
    network_search *state = user;
    const lam_allocator allocator = state->allocator;
    lam_graph_search_destroy(state->search);
    lam_release(&allocator, state, 1, sizeof *state);
}

lam_pathfinder *lam_waypoints_pathfinder(const lam_waypoints *network, lam_error *error) {
    if (!network) {
        lam_error_set(error, LAM_INVALID, "waypoints: the network is NULL");
        return NULL;
    }
    network_search *state = lam_allocate(&network->allocator, 1, sizeof *state);
    if (!state) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a waypoints pathfinder");
        return NULL;
    }
    const lam_graph_search_def graph = {.edges_from = edges_from,
                                        .estimate = estimate,
                                        .user = state,
                                        .node_limit = UINT32_MAX,
                                        .allocator = network->allocator};
    *state = (network_search){network, network->allocator, lam_graph_search_create(&graph, error)};
    if (!state->search) {
        destroy(state);
        return NULL;
    }
    const lam_pathfinder_def def = {
        .name = "waypoints",
        .user = state,
        .plane = network->plane,
        .allocator = network->allocator,
        .begin = begin,
        .run = run,
        .leg = leg,
        .revision = revision,
        .touched = touched,
        .transfer = transfer,
        .destroy = destroy,
    };
    return lam_pathfinder_create(&def, error);
}
