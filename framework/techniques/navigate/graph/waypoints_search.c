/* A waypoint network as a pathfinder: A* over a graph of its points and the path's two ends.
 *
 * Rays are dear, so the start has an edge to a "glimpse" of each point that it might see, and only
 * a glimpse that the search comes to is tested against the walls. An edge's label is its kind. */
#include "waypoint_network.h"

enum {
    START,
    GOAL,
    FIRST_POINT /* each point has two nodes: itself, and then its glimpse */
};

enum {
    MOST_ENTRANCES = 16 /* the estimate measures to each, for every node */
};

/* Where a shortcut begins: a link that costs less than its length. */
typedef struct entrance {
    lam_vec2 position;
    float onward; /* no more than the cost to the goal by way of it */
} entrance;

typedef struct network_search {
    const lam_waypoints *network;
    lam_allocator allocator;
    lam_graph_search *search;
    lam_traveller who;
    leg_end from, to;
    entrance entrances[MOST_ENTRANCES + 1]; /* the most promising first */
    uint32_t entrance_count;
    float ceiling; /* the least `onward` of those that there was no room for */
} network_search;

static uint64_t point_node(uint32_t point) {
    return FIRST_POINT + 2 * (uint64_t)point;
}

static bool is_glimpse(uint64_t node) {
    return node >= FIRST_POINT && (node - FIRST_POINT) % 2 == 1;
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

/* ---- The estimate ---- */

/* A path either takes no shortcut, and costs at least the straight line, or it costs at least the
 * straight line to the first that it takes, and what is left from there. */
static float estimate(void *user, uint64_t node, uint64_t goal) {
    (void)goal;
    const network_search *state = user;
    const lam_vec2 position = position_of(state, node);
    float least = lam_min(distance_to_goal(state, position), state->ceiling);
    for (uint32_t i = 0; i < state->entrance_count && state->entrances[i].onward < least; i++) {
        const entrance *way = &state->entrances[i];
        least = lam_min(least, way->onward + lam_plane_distance(&state->network->plane, position,
                                                                way->position));
    }
    return least;
}

static void keep_entrance(network_search *state, entrance way) {
    uint32_t place = state->entrance_count++;
    for (; place > 0 && state->entrances[place - 1].onward > way.onward; place--) {
        state->entrances[place] = state->entrances[place - 1];
    }
    state->entrances[place] = way;
    if (state->entrance_count > MOST_ENTRANCES) {
        state->ceiling = lam_min(state->ceiling, state->entrances[--state->entrance_count].onward);
    }
}

/* Each priced link has two ways, of which this is the `index`th, if it is a shortcut. */
static bool find_shortcut(const network_search *state, uint32_t index, lam_vec2 *entry, float *cost,
                          float *left) {
    const lam_waypoints *network = state->network;
    const network_link *link = &network->links[network->priced.slots[index / 2]];
    const bool back = index % 2 == 1;
    *entry = point_position(network, back ? link->to : link->from);
    *cost = link_cost(network, link);
    *left = distance_to_goal(state, point_position(network, back ? link->from : link->to));
    return !(back && link->one_way) && link_admits(link, &state->who) &&
           *cost < lam_vec2_length(link_offset(network, link));
}

static void find_entrances(network_search *state) {
    const uint32_t count = 2 * state->network->priced.count;
    lam_vec2 entry;
    float cost = 0;
    float left = 0;
    float cheapest_last = INFINITY; /* from the entrance of a path's last shortcut to the goal */
    for (uint32_t i = 0; i < count; i++) {
        if (find_shortcut(state, i, &entry, &cost, &left)) {
            cheapest_last = lam_min(cheapest_last, cost + left);
        }
    }
    state->entrance_count = 0;
    state->ceiling = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        if (find_shortcut(state, i, &entry, &cost, &left)) {
            const float onward = cost + lam_min(left, cheapest_last);
            if (onward < distance_to_goal(state, entry)) {
                keep_entrance(state, (entrance){entry, onward});
            }
        }
    }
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

static void leave_start(const network_search *state, lam_graph_edges *edges) {
    const lam_waypoints *network = state->network;
    const leg_end from = state->from;
    /* Nothing beats a straight line but a shortcut. */
    if (add_goal_in_sight(state, edges, from) && state->entrance_count == 0) {
        return;
    }
    for (uint32_t point = 0; point < network->point_count; point++) {
        const leg_end to = end_at_point(network, point);
        if (network->points[point].present && lami_waypoints_may_see(network, from, to)) {
            const float distance = lam_plane_distance(&network->plane, from.position, to.position);
            lam_graph_edges_add(edges, (lam_graph_edge){point_node(point) + 1, distance});
        }
    }
    for (uint32_t slot = 0; slot < network->link_count; slot++) {
        if (lami_waypoints_is_on(network, &state->who, slot, from)) {
            add_along(state, edges, slot, from, point_node(network->links[slot].from));
            add_along(state, edges, slot, from, point_node(network->links[slot].to));
            add_goal_along(state, edges, slot, from);
        }
    }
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
    } else if (!lam_waypoints_find_point(network, point, NULL)) {
        return;
    } else if (!is_glimpse(node)) {
        leave_point(state, point, edges);
    } else if (lami_waypoints_sees(network, state->who.radius, state->from,
                                   end_at_point(network, point))) {
        lam_graph_edges_add(edges, (lam_graph_edge){node - 1});
    }
}

/* ---- The pathfinder ---- */

static bool is_within_special_link(const network_search *state, leg_end end) {
    const lam_waypoints *network = state->network;
    for (uint32_t slot = 0; slot < network->link_count; slot++) {
        if (network->links[slot].kind.id != 0 &&
            lami_waypoints_is_on(network, &state->who, slot, end)) {
            return true;
        }
    }
    return false;
}

static leg_end place_end(const network_search *state, lam_vec2 position, float snap, bool start) {
    const lam_waypoints *network = state->network;
    const leg_end end = lami_waypoints_end(network, position);
    if (snap == 0 || end.at_point || !has_walls(network)) {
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
    find_entrances(state);
    return lam_graph_search_begin(state->search, &(lam_graph_query){START, GOAL}, error);
}

/* As the crow flies; the estimate would take the mouth of a teleporter for near. */
static uint64_t nearest_reached(const network_search *state) {
    uint64_t nearest = START;
    float least = distance_to_goal(state, state->from.position);
    lam_graph_stop stop;
    for (uint32_t i = 0; lam_graph_search_reached(state->search, i, &stop); i++) {
        const float distance = distance_to_goal(state, position_of(state, stop.node));
        if (!is_glimpse(stop.node) && distance < least) {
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
        if (next.link.id != 0 || next.position.x != last.x || next.position.y != last.y) {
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
    if (!lam_vec2_is_finite(ends[0]) || !lam_vec2_is_finite(ends[1])) {
        lam_archive_fail(archive, LAM_BAD_DATA, "a search of waypoints has damaged ends");
        return;
    }
    state->from = lami_waypoints_end(state->network, ends[0]);
    state->to = lami_waypoints_end(state->network, ends[1]);
    find_entrances(state);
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
