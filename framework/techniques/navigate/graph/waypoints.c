/* A waypoint network, its points, and the record of where it was edited. */
#include "waypoint_network.h"

static lam_status fill(lam_waypoints *network, const lam_waypoints_def *def, lam_error *error) {
    network->graph = lam_graph_create(&(lam_graph_def){true, def->allocator}, error);
    lam_status status = network->graph ? LAM_OK : LAM_NO_MEMORY;
    for (uint32_t i = 0; i < def->point_count && status == LAM_OK; i++) {
        status = lam_waypoints_set_point(network, i, def->points[i], error);
    }
    for (uint32_t i = 0; i < def->link_count && status == LAM_OK; i++) {
        status = lam_waypoints_set_link(network, &def->links[i], error);
    }
    return status;
}

static lam_status check_def(const lam_waypoints_def *def, lam_error *error) {
    if (!def) {
        return lam_error_set(error, LAM_INVALID, "waypoints: the definition is NULL");
    }
    if (!(def->reach >= 0)) {
        return lam_error_set(error, LAM_INVALID, "waypoints: `reach` is %g; it must be 0 or more",
                             (double)def->reach);
    }
    lam_status status = lam_list_check("point_count", def->points, def->point_count,
                                       LAM_WAYPOINTS_MAX_POINTS, error);
    if (status == LAM_OK) {
        status = lam_list_check("link_count", def->links, def->link_count, MOST_LINKS, error);
    }
    return status == LAM_OK ? lam_plane_check(&def->plane, error) : status;
}

lam_waypoints *lam_waypoints_create(const lam_waypoints_def *def, lam_error *error) {
    if (check_def(def, error) != LAM_OK) {
        return NULL;
    }
    lam_waypoints *network = lam_allocate(&def->allocator, 1, sizeof *network);
    if (!network) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a waypoint network");
        return NULL;
    }
    *network = (lam_waypoints){def->allocator, def->plane, def->walls,
                               lam_or_default(def->reach, INFINITY), .kinds = {def->allocator}};
    if (fill(network, def, error) != LAM_OK) {
        lam_waypoints_destroy(network);
        return NULL;
    }
    return network;
}

void lam_waypoints_destroy(lam_waypoints *network) {
    if (!network) {
        return;
    }
    const lam_allocator allocator = network->allocator;
    lam_graph_destroy(network->graph);
    lam_names_release(&network->kinds);
    lam_release(&allocator, network->points, network->point_capacity, sizeof(network_point));
    lam_release(&allocator, network->links, network->link_capacity, sizeof(network_link));
    for (uint32_t i = 0; i < INDEX_COUNT; i++) {
        lami_place_tree_release(&network->trees[i], &allocator);
    }
    lam_release(&allocator, network, 1, sizeof *network);
}

void lami_waypoints_note(lam_waypoints *network, centred_box edit) {
    network->edits[++network->revision % EDITS_KEPT] = edit;
}

void lami_waypoints_note_everywhere(lam_waypoints *network) {
    lami_waypoints_note(network, (centred_box){.half = {INFINITY, INFINITY}});
}

bool lami_waypoints_touched(const lam_waypoints *network, uint32_t since, lam_vec2 least,
                            lam_vec2 most) {
    if (network->revision - since > EDITS_KEPT) {
        return true;
    }
    const centred_box asked = {{least.x / 2 + most.x / 2, least.y / 2 + most.y / 2},
                               {fabsf(most.x / 2 - least.x / 2), fabsf(most.y / 2 - least.y / 2)}};
    while (since != network->revision) {
        if (lami_box_gap(&network->plane, network->edits[++since % EDITS_KEPT], asked) == 0) {
            return true;
        }
    }
    return false;
}

/* Widens an edit, about its middle, to hold another. */
static void widen(const lam_plane *plane, centred_box *edit, centred_box more) {
    const lam_vec2 offset = lam_plane_offset(plane, edit->middle, more.middle);
    edit->half.x = lam_max(edit->half.x, fabsf(offset.x) + more.half.x);
    edit->half.y = lam_max(edit->half.y, fabsf(offset.y) + more.half.y);
}

static void widen_to_links(const lam_waypoints *network, centred_box *edit, uint32_t point) {
    widen(&network->plane, edit, (centred_box){point_position(network, point)});
    uint32_t count = 0;
    const lam_graph_edge *edges = lam_graph_edges_from(network->graph, point, &count);
    for (uint32_t i = 0; i < count; i++) {
        widen(&network->plane, edit,
              lami_waypoints_bounds(network, &network->links[edges[i].label]));
    }
}

/* Puts a point and its links into the trees, or takes them out. */
static void index_point(lam_waypoints *network, uint32_t point, bool present) {
    (present ? lami_place_tree_add : lami_place_tree_remove)(
        &network->trees[INDEX_POINTS], point, (centred_box){point_position(network, point)});
    uint32_t count = 0;
    const lam_graph_edge *edges = lam_graph_edges_from(network->graph, point, &count);
    for (uint32_t i = 0; i < count; i++) {
        lami_waypoints_index(network, edges[i].label, present);
    }
}

static lam_status check_position(uint32_t point, lam_vec2 position, lam_error *error) {
    if (fabsf(position.x) <= LAM_MAX_LENGTH && fabsf(position.y) <= LAM_MAX_LENGTH) {
        return LAM_OK;
    }
    return lam_error_set(error, LAM_INVALID,
                         "waypoints: point %u is at (%g, %g); each must be a number from -%g to %g",
                         point, (double)position.x, (double)position.y, (double)LAM_MAX_LENGTH,
                         (double)LAM_MAX_LENGTH);
}

lam_status lam_waypoints_set_point(lam_waypoints *network, uint32_t point, lam_vec2 position,
                                   lam_error *error) {
    if (!network) {
        return lam_error_set(error, LAM_INVALID, "waypoints: the network is NULL");
    }
    if (point >= LAM_WAYPOINTS_MAX_POINTS) {
        return lam_error_set(error, LAM_LIMIT, "waypoints: point %u must be numbered below %d",
                             point, LAM_WAYPOINTS_MAX_POINTS);
    }
    if (check_position(point, position, error) != LAM_OK) {
        return LAM_INVALID;
    }
    place_tree *tree = &network->trees[INDEX_POINTS];
    if (!lam_waypoints_find_point(network, point, NULL) &&
        (!lam_reserve(&network->allocator, &network->points, &network->point_capacity,
                      (size_t)point + 1, sizeof(network_point)) ||
         !lami_place_tree_reserve(tree, &network->allocator, tree->count + 1))) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for waypoint %u", point);
    }
    centred_box edit = {lam_plane_wrap(&network->plane, position)};
    const network_point was = network->points[point];
    if (was.present) {
        if (was.position.x == edit.middle.x && was.position.y == edit.middle.y) {
            return LAM_OK;
        }
        widen_to_links(network, &edit, point);
        index_point(network, point, false);
    }
    network->points[point] = (network_point){edit.middle, true};
    index_point(network, point, true);
    network->point_count = point < network->point_count ? network->point_count : point + 1;
    widen_to_links(network, &edit, point);
    lami_waypoints_note(network, edit);
    return LAM_OK;
}

lam_status lam_waypoints_remove_point(lam_waypoints *network, uint32_t point, lam_error *error) {
    centred_box edit = {0};
    if (!lam_waypoints_find_point(network, point, &edit.middle)) {
        return lam_error_set(error, LAM_NOT_FOUND, "waypoints: there is no point %u", point);
    }
    widen_to_links(network, &edit, point);
    uint32_t count = 0;
    const lam_graph_edge *edges = lam_graph_edges_from(network->graph, point, &count);
    while (count > 0) {
        lami_waypoints_detach(network, edges[count - 1].label);
        edges = lam_graph_edges_from(network->graph, point, &count);
    }
    index_point(network, point, false);
    network->points[point] = (network_point){0};
    while (network->point_count > 0 && !network->points[network->point_count - 1].present) {
        network->point_count--;
    }
    lami_waypoints_note(network, edit);
    return LAM_OK;
}

uint32_t lam_waypoints_point_count(const lam_waypoints *network) {
    return network ? network->point_count : 0;
}

bool lam_waypoints_find_point(const lam_waypoints *network, uint32_t point, lam_vec2 *found) {
    const bool present =
        point < lam_waypoints_point_count(network) && network->points[point].present;
    if (present && found) {
        *found = point_position(network, point);
    }
    return present;
}
