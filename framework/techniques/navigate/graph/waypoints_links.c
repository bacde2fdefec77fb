/* The links of a waypoint network. */
#include "waypoint_network.h"

const lam_table *lami_waypoints_link_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(network_link, from, LAM_UINT32),  LAM_FIELD(network_link, to, LAM_UINT32),
        LAM_FIELD(network_link, kind, LAM_NAME),    LAM_FIELD(network_link, width, LAM_FLOAT),
        LAM_FIELD(network_link, cost, LAM_FLOAT),   LAM_FIELD(network_link, costless, LAM_BOOL),
        LAM_FIELD(network_link, one_way, LAM_BOOL), LAM_FIELD(network_link, closed, LAM_BOOL),
        LAM_FIELD(network_link, gate, LAM_BOOL),    LAM_FIELD(network_link, by_sight, LAM_BOOL),
        LAM_FIELD(network_link, present, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(network_link, fields);
    return &table;
}

static bool is_priced(const network_link *link) {
    return link->costless || link->cost > 0;
}

static place_tree *tree_of(lam_waypoints *network, const network_link *link) {
    return &network->trees[link->kind.id == 0 ? INDEX_WALKS : INDEX_SPECIALS];
}

static bool make_room(lam_waypoints *network, uint32_t slot, const network_link *link) {
    const lam_allocator *allocator = &network->allocator;
    place_tree *own = tree_of(network, link);
    place_tree *gates = &network->trees[INDEX_GATES];
    const uint32_t priced = network->priced + is_priced(link);
    return slot < MOST_LINKS &&
           lam_reserve(allocator, &network->links, &network->link_capacity, (size_t)slot + 1,
                       sizeof *link) &&
           lami_place_tree_reserve(own, allocator, own->count + 1) &&
           lami_place_tree_reserve(gates, allocator, gates->count + link->gate) &&
           lami_place_tree_reserve(&network->trees[INDEX_SHORTCUTS], allocator, 2 * priced) &&
           lami_place_tree_reserve(&network->trees[INDEX_RATES], allocator, priced);
}

void lami_waypoints_index(lam_waypoints *network, uint32_t slot, bool present) {
    void (*change)(place_tree *, uint32_t, centred_box) =
        present ? lami_place_tree_add : lami_place_tree_remove;
    const network_link *link = &network->links[slot];
    const centred_box bounds = lami_waypoints_bounds(network, link);
    change(tree_of(network, link), slot, bounds);
    if (link->gate) {
        change(&network->trees[INDEX_GATES], slot, bounds);
    }
    const float length = lam_vec2_length(link_offset(network, link));
    if (link_cost(network, link) < length) {
        change(&network->trees[INDEX_RATES], slot,
               (centred_box){{link_cost(network, link) / length}});
        place_tree *shortcuts = &network->trees[INDEX_SHORTCUTS];
        change(shortcuts, 2 * slot, (centred_box){point_position(network, link->from)});
        change(shortcuts, 2 * slot + 1, (centred_box){point_position(network, link->to)});
    }
}

uint32_t lami_waypoints_free_slot(lam_waypoints *network) {
    while (network->free_from < network->link_count && network->links[network->free_from].present) {
        network->free_from++;
    }
    return network->free_from;
}

lam_status lami_waypoints_attach(lam_waypoints *network, uint32_t slot, const network_link *link,
                                 lam_error *error) {
    const lam_graph_edge edge = {link->to, .label = slot};
    if (!make_room(network, slot, link) ||
        lam_graph_set_edge(network->graph, link->from, edge, NULL) != LAM_OK) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for the link from %u to %u",
                             link->from, link->to);
    }
    network->links[slot] = *link;
    network->link_count = slot < network->link_count ? network->link_count : slot + 1;
    network->priced += is_priced(link);
    lami_waypoints_index(network, slot, true);
    return LAM_OK;
}

void lami_waypoints_detach(lam_waypoints *network, uint32_t slot) {
    network_link *link = &network->links[slot];
    lam_graph_remove_edge(network->graph, link->from, link->to, slot);
    network->priced -= is_priced(link);
    lami_waypoints_index(network, slot, false);
    *link = (network_link){0};
    while (network->link_count > 0 && !network->links[network->link_count - 1].present) {
        network->link_count--;
    }
    network->free_from = slot < network->free_from ? slot : network->free_from;
}

uint32_t lami_waypoints_find(const lam_waypoints *network, uint32_t from, uint32_t to,
                             lam_name kind) {
    uint32_t count = 0;
    const lam_graph_edge *edges = lam_graph_edges_from(network->graph, from, &count);
    for (uint32_t i = 0; i < count && edges[i].node <= to; i++) {
        const network_link *link = &network->links[edges[i].label];
        if (edges[i].node == to && lam_name_equal(link->kind, kind) && link_leaves(link, from)) {
            return edges[i].label;
        }
    }
    return NO_LINK;
}

centred_box lami_waypoints_bounds(const lam_waypoints *network, const network_link *link) {
    const lam_vec2 offset = link_offset(network, link);
    const lam_vec2 middle = link_middle(network, link);
    const float margin = link->width / 2 + STRAY_SHARE * (link->width + lam_vec2_length(offset)) +
                         link_rounding(network, middle, offset);
    return (centred_box){middle, {fabsf(offset.x) / 2 + margin, fabsf(offset.y) / 2 + margin}};
}

static const char *fault_of(const lam_waypoints *network, const network_link *link) {
    if (!lam_waypoints_find_point(network, link->from, NULL)) {
        return "starts at a point that does not exist";
    }
    if (!lam_waypoints_find_point(network, link->to, NULL)) {
        return "ends at a point that does not exist";
    }
    if (link->from == link->to) {
        return "must join two points";
    }
    return link->gate && link->width == 0 ? "is a gate, so it needs the doorway's `width`" : NULL;
}

lam_status lami_waypoints_check_link(const lam_waypoints *network, const network_link *link,
                                     lam_error *error) {
    const char *fault = fault_of(network, link);
    if (fault) {
        return lam_error_set(error, LAM_INVALID, "waypoints: the link from %u to %u %s", link->from,
                             link->to, fault);
    }
    const bool bad_width = !(link->width >= 0 && link->width <= LAM_MAX_LENGTH);
    if (bad_width || !(link->cost >= 0 && link->cost <= LAM_MAX_LENGTH)) {
        return lam_error_set(error, LAM_INVALID,
                             "waypoints: the link from %u to %u has a `%s` of %g; it must be from "
                             "0 to %g",
                             link->from, link->to, bad_width ? "width" : "cost",
                             (double)(bad_width ? link->width : link->cost),
                             (double)LAM_MAX_LENGTH);
    }
    return LAM_OK;
}

static lam_status replace(lam_waypoints *network, const network_link *link, lam_error *error) {
    const uint32_t forth = lami_waypoints_find(network, link->from, link->to, link->kind);
    const uint32_t back =
        link->one_way ? NO_LINK : lami_waypoints_find(network, link->to, link->from, link->kind);
    /* A game may well set a link every tick, and that must not keep restarting searches. */
    if (forth != NO_LINK &&
        lam_table_equal(lami_waypoints_link_table(), link, &network->links[forth])) {
        return LAM_OK;
    }
    const lam_status status =
        lami_waypoints_attach(network, lami_waypoints_free_slot(network), link, error);
    if (status != LAM_OK) {
        return status;
    }
    network_link widest = *link;
    const uint32_t replaced[] = {forth, back != forth ? back : NO_LINK};
    for (uint32_t i = 0; i < LAM_COUNT(replaced); i++) {
        if (replaced[i] != NO_LINK) {
            widest.width = lam_max(widest.width, network->links[replaced[i]].width);
            lami_waypoints_detach(network, replaced[i]);
        }
    }
    lami_waypoints_note(network, lami_waypoints_bounds(network, &widest));
    return LAM_OK;
}

lam_status lam_waypoints_set_link(lam_waypoints *network, const lam_waypoint_link *link,
                                  lam_error *error) {
    if (!network || !link) {
        return lam_error_set(error, LAM_INVALID, "waypoints: the %s is NULL",
                             network ? "link" : "network");
    }
    const network_link made = {link->from, link->to,       lam_name_of(link->kind), link->width,
                               link->cost, link->costless, link->one_way,           link->closed,
                               link->gate, .present = true};
    if (lami_waypoints_check_link(network, &made, error) != LAM_OK) {
        return LAM_INVALID;
    }
    lam_error reason;
    if (made.kind.id != 0 && !lam_names_add(&network->kinds, link->kind, 0, &reason)) {
        return lam_error_set(error, reason.status, "waypoints: the link from %u to %u: %s",
                             link->from, link->to, reason.message);
    }
    return replace(network, &made, error);
}

static uint32_t find_or_complain(const lam_waypoints *network, uint32_t from, uint32_t to,
                                 const char *kind, lam_error *error) {
    const lam_name name = lam_name_of(kind);
    const uint32_t slot = network ? lami_waypoints_find(network, from, to, name) : NO_LINK;
    if (slot == NO_LINK) {
        lam_hint hint = {name.id != 0 ? kind : "walking"};
        if (network && name.id != 0 && !lam_names_text(&network->kinds, name)) {
            lam_hint_offer_all(&hint, &network->kinds);
        }
        lam_error_set(error, LAM_NOT_FOUND, "waypoints: no %s link leads from %u to %u%s",
                      hint.typed, from, to, lam_hint_text(&hint));
    }
    return slot;
}

lam_status lam_waypoints_remove_link(lam_waypoints *network, uint32_t from, uint32_t to,
                                     const char *kind, lam_error *error) {
    const uint32_t slot = find_or_complain(network, from, to, kind, error);
    if (slot == NO_LINK) {
        return LAM_NOT_FOUND;
    }
    lami_waypoints_note(network, lami_waypoints_bounds(network, &network->links[slot]));
    lami_waypoints_detach(network, slot);
    return LAM_OK;
}

lam_status lam_waypoints_set_open(lam_waypoints *network, uint32_t from, uint32_t to,
                                  const char *kind, bool open, lam_error *error) {
    const uint32_t slot = find_or_complain(network, from, to, kind, error);
    if (slot == NO_LINK) {
        return LAM_NOT_FOUND;
    }
    network_link *link = &network->links[slot];
    if (link->closed == open) {
        link->closed = !open;
        lami_waypoints_note(network, lami_waypoints_bounds(network, link));
    }
    return LAM_OK;
}

bool lam_waypoints_find_link(const lam_waypoints *network, uint32_t from, uint32_t to,
                             const char *kind, lam_waypoint_link *found) {
    const uint32_t slot =
        network ? lami_waypoints_find(network, from, to, lam_name_of(kind)) : NO_LINK;
    if (slot != NO_LINK && found) {
        const network_link *link = &network->links[slot];
        *found = (lam_waypoint_link){link->from,    link->to,     kind,
                                     link->width,   link->cost,   link->costless,
                                     link->one_way, link->closed, link->gate};
    }
    return slot != NO_LINK;
}
