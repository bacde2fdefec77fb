/* Hashing, saving and loading a waypoint network. */
#include "graph_search.h"
#include "waypoint_network.h"

static const lam_field point_fields[] = {
    LAM_FIELD(network_point, position, LAM_VEC2),
    LAM_FIELD(network_point, present, LAM_BOOL),
};
static const lam_table point_table = LAM_TABLE(network_point, point_fields);

static const lam_field edit_fields[] = {
    LAM_FIELD(centred_box, middle, LAM_VEC2),
    LAM_FIELD(centred_box, half, LAM_VEC2),
};
static const lam_table edit_table = LAM_TABLE(centred_box, edit_fields);

static void empty(lam_waypoints *network) {
    while (network->point_count > 0) {
        lam_waypoints_remove_point(network, network->point_count - 1, NULL);
    }
}

static void transfer_plane(const lam_waypoints *network, lam_archive *archive) {
    const lam_vec2 own[] = {network->plane.origin, network->plane.wrap};
    for (uint32_t i = 0; i < LAM_COUNT(own); i++) {
        lam_vec2 saved = own[i];
        lam_archive_values(archive, lam_type_table(LAM_VEC2), &saved, 1);
        if (saved.x != own[i].x || saved.y != own[i].y) {
            lam_archive_fail(archive, LAM_BAD_DATA, "the saved waypoints lie on another plane");
        }
    }
}

static void transfer_points(lam_waypoints *network, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    const uint32_t count =
        lam_archive_count(archive, network->point_count, LAM_WAYPOINTS_MAX_POINTS);
    for (uint32_t i = 0; i < count && lam_archive_is_ok(archive); i++) {
        network_point point = loading ? (network_point){0} : network->points[i];
        lam_archive_values(archive, &point_table, &point, 1);
        lam_error error;
        if (loading && point.present &&
            lam_waypoints_set_point(network, i, point.position, &error) != LAM_OK) {
            lami_graph_fail_load(archive, &error);
        }
    }
}

static void transfer_links(lam_waypoints *network, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    const uint32_t count = lam_archive_count(archive, network->link_count, MOST_LINKS);
    for (uint32_t slot = 0; slot < count && lam_archive_is_ok(archive); slot++) {
        network_link link = loading ? (network_link){0} : network->links[slot];
        lam_archive_values(archive, lami_waypoints_link_table(), &link, 1);
        lam_error error;
        if (loading && link.present &&
            (lami_waypoints_check_link(network, &link, &error) != LAM_OK ||
             lami_waypoints_attach(network, slot, &link, &error) != LAM_OK)) {
            lami_graph_fail_load(archive, &error);
        }
    }
}

void lam_waypoints_transfer(lam_waypoints *network, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    transfer_plane(network, archive);
    if (!lam_archive_is_ok(archive)) {
        return;
    }
    if (loading) {
        empty(network);
    }
    transfer_points(network, archive);
    transfer_links(network, archive);
    lam_archive_values(archive, &edit_table, network->edits, EDITS_KEPT);
    const uint32_t revision = (uint32_t)lam_archive_number(archive, network->revision);
    if (loading && lam_archive_is_ok(archive)) {
        network->revision = revision;
    } else if (loading) {
        empty(network);
        lami_waypoints_note_everywhere(network);
    }
}
