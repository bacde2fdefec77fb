/* A stored graph: for each node, a sorted list of the edges that leave it and of those that enter.
 * Lists never shrink, so whatever the graph has held once it can hold again without allocating. */
#include "graph_search.h"

#include <string.h>

typedef struct edge_list {
    lam_graph_edge *edges;
    uint32_t count, capacity;
} edge_list;

typedef struct graph_node {
    edge_list out;
    edge_list in; /* unused in a two-way graph, where it would be the same as `out` */
} graph_node;

struct lam_graph {
    lam_graph_def def;
    graph_node *nodes;
    uint32_t capacity;
    uint32_t revision;
};

lam_graph *lam_graph_create(const lam_graph_def *def, lam_error *error) {
    const lam_graph made = {def ? *def : (lam_graph_def){0}};
    lam_graph *graph = lam_allocate(&made.def.allocator, 1, sizeof *graph);
    if (!graph) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a graph");
        return NULL;
    }
    *graph = made;
    return graph;
}

void lam_graph_destroy(lam_graph *graph) {
    if (!graph) {
        return;
    }
    const lam_allocator allocator = graph->def.allocator;
    for (uint32_t i = 0; i < graph->capacity; i++) {
        const graph_node *node = &graph->nodes[i];
        lam_release(&allocator, node->out.edges, node->out.capacity, sizeof(lam_graph_edge));
        lam_release(&allocator, node->in.edges, node->in.capacity, sizeof(lam_graph_edge));
    }
    lam_release(&allocator, graph->nodes, graph->capacity, sizeof(graph_node));
    lam_release(&allocator, graph, 1, sizeof *graph);
}

static bool has_lists(const lam_graph *graph, uint64_t node) {
    return graph && node < graph->capacity;
}

static edge_list *edges_in(const lam_graph *graph, uint64_t node) {
    return graph->def.two_way ? &graph->nodes[node].out : &graph->nodes[node].in;
}

/* Finds where an edge is, or would go. */
static bool locate(const edge_list *list, uint64_t node, uint32_t label, uint32_t *place) {
    uint32_t low = 0;
    uint32_t high = list->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const lam_graph_edge *edge = &list->edges[middle];
        if (edge->node < node || (edge->node == node && edge->label < label)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *place = low;
    return low < list->count && list->edges[low].node == node && list->edges[low].label == label;
}

static const lam_graph_edge *find(const lam_graph *graph, uint64_t from, uint64_t to,
                                  uint32_t label) {
    uint32_t place = 0;
    return has_lists(graph, from) && locate(&graph->nodes[from].out, to, label, &place)
               ? &graph->nodes[from].out.edges[place]
               : NULL;
}

static void put(edge_list *list, lam_graph_edge edge) {
    uint32_t place = 0;
    if (!locate(list, edge.node, edge.label, &place)) {
        memmove(&list->edges[place + 1], &list->edges[place], (list->count - place) * sizeof edge);
        list->count++;
    }
    list->edges[place] = edge;
}

static void drop(edge_list *list, uint64_t node, uint32_t label) {
    uint32_t place = 0;
    if (locate(list, node, label, &place)) {
        list->count--;
        memmove(&list->edges[place], &list->edges[place + 1],
                (list->count - place) * sizeof(lam_graph_edge));
    }
}

static bool grow(const lam_graph *graph, edge_list *list) {
    return lam_reserve(&graph->def.allocator, &list->edges, &list->capacity,
                       (size_t)list->count + 1, sizeof(lam_graph_edge));
}

static bool make_room(lam_graph *graph, uint64_t from, uint64_t to) {
    return lam_reserve(&graph->def.allocator, &graph->nodes, &graph->capacity,
                       (size_t)(from > to ? from : to) + 1, sizeof(graph_node)) &&
           grow(graph, &graph->nodes[from].out) && grow(graph, edges_in(graph, to));
}

lam_status lami_graph_refuse_cost(uint64_t from, lam_graph_edge edge, lam_error *error) {
    return lam_error_set(error, LAM_INVALID,
                         "graph: the edge from %llu to %llu with label %u costs %g; a cost must be "
                         "0 or more",
                         (unsigned long long)from, (unsigned long long)edge.node, edge.label,
                         (double)edge.cost);
}

lam_status lam_graph_set_edge(lam_graph *graph, uint64_t from, lam_graph_edge edge,
                              lam_error *error) {
    if (!graph) {
        return lam_error_set(error, LAM_INVALID, "graph: the graph is NULL");
    }
    if (from >= LAM_GRAPH_MAX_NODES || edge.node >= LAM_GRAPH_MAX_NODES) {
        return lam_error_set(error, LAM_LIMIT,
                             "graph: the edge from %llu to %llu cannot be stored; number the nodes "
                             "below %d, or give the graph by callbacks",
                             (unsigned long long)from, (unsigned long long)edge.node,
                             LAM_GRAPH_MAX_NODES);
    }
    if (!(edge.cost >= 0)) {
        return lami_graph_refuse_cost(from, edge, error);
    }
    const lam_graph_edge *known = find(graph, from, edge.node, edge.label);
    if (known && known->cost == edge.cost) {
        return LAM_OK;
    }
    if (!known && !make_room(graph, from, edge.node)) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for the edge from %llu to %llu",
                             (unsigned long long)from, (unsigned long long)edge.node);
    }
    put(&graph->nodes[from].out, edge);
    put(edges_in(graph, edge.node), (lam_graph_edge){from, edge.cost, edge.label});
    graph->revision++;
    return LAM_OK;
}

bool lam_graph_remove_edge(lam_graph *graph, uint64_t from, uint64_t to, uint32_t label) {
    if (!find(graph, from, to, label)) {
        return false;
    }
    drop(&graph->nodes[from].out, to, label);
    drop(edges_in(graph, to), from, label);
    graph->revision++;
    return true;
}

bool lam_graph_remove_node(lam_graph *graph, uint64_t node) {
    if (!has_lists(graph, node)) {
        return false;
    }
    const edge_list *out = &graph->nodes[node].out;
    const edge_list *in = edges_in(graph, node);
    const bool any = out->count > 0 || in->count > 0;
    while (out->count > 0) {
        const lam_graph_edge last = out->edges[out->count - 1];
        lam_graph_remove_edge(graph, node, last.node, last.label);
    }
    while (in->count > 0) {
        const lam_graph_edge last = in->edges[in->count - 1];
        lam_graph_remove_edge(graph, last.node, node, last.label);
    }
    return any;
}

void lam_graph_clear(lam_graph *graph) {
    if (graph) {
        for (uint32_t i = 0; i < graph->capacity; i++) {
            graph->nodes[i].out.count = 0;
            graph->nodes[i].in.count = 0;
        }
        graph->revision++;
    }
}

float lam_graph_cost(const lam_graph *graph, uint64_t from, uint64_t to, uint32_t label) {
    const lam_graph_edge *edge = find(graph, from, to, label);
    return edge ? edge->cost : INFINITY;
}

static const lam_graph_edge *show(const edge_list *list, uint32_t *count) {
    *count = list ? list->count : 0;
    return list ? list->edges : NULL;
}

const lam_graph_edge *lam_graph_edges_from(const lam_graph *graph, uint64_t node, uint32_t *count) {
    return show(has_lists(graph, node) ? &graph->nodes[node].out : NULL, count);
}

const lam_graph_edge *lam_graph_edges_into(const lam_graph *graph, uint64_t node, uint32_t *count) {
    return show(has_lists(graph, node) ? edges_in(graph, node) : NULL, count);
}

uint32_t lam_graph_revision(const lam_graph *graph) {
    return graph ? graph->revision : 0;
}

static const lam_field edge_fields[] = {
    LAM_FIELD(lam_graph_edge, node, LAM_UINT64),
    LAM_FIELD(lam_graph_edge, cost, LAM_FLOAT),
    LAM_FIELD(lam_graph_edge, label, LAM_UINT32),
};
static const lam_table edge_table = LAM_TABLE(lam_graph_edge, edge_fields);

static void load_node(lam_graph *graph, uint32_t node, uint32_t used, lam_archive *archive) {
    const uint32_t count = lam_archive_count(archive, 0, UINT32_MAX);
    for (uint32_t i = 0; i < count && lam_archive_is_ok(archive); i++) {
        lam_graph_edge edge = {0};
        lam_error error;
        lam_archive_values(archive, &edge_table, &edge, 1);
        /* Memory goes by the greatest number, so a damaged one must not be believed. */
        if (edge.node >= used) {
            lam_archive_fail(archive, LAM_BAD_DATA, "a saved graph has an edge to no node");
        }
        if (lam_archive_is_ok(archive) && lam_graph_set_edge(graph, node, edge, &error) != LAM_OK) {
            lami_graph_fail_load(archive, &error);
        }
    }
}

static void store_node(const edge_list *list, lam_archive *archive) {
    lam_archive_count(archive, list->count, UINT32_MAX);
    for (uint32_t i = 0; i < list->count; i++) {
        lam_archive_values(archive, &edge_table, &list->edges[i], 1);
    }
}

void lam_graph_transfer(lam_graph *graph, lam_archive *archive) {
    if (lam_archive_number(archive, graph->def.two_way) != graph->def.two_way) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the saved graph is %s, and this one is not",
                         graph->def.two_way ? "directed" : "two-way");
    }
    uint32_t used = graph->capacity;
    while (used > 0 && graph->nodes[used - 1].out.count == 0 &&
           graph->nodes[used - 1].in.count == 0) {
        used--;
    }
    used = lam_archive_count(archive, used, LAM_GRAPH_MAX_NODES);
    const uint32_t revision = (uint32_t)lam_archive_number(archive, graph->revision);
    if (!lam_archive_is_loading(archive)) {
        for (uint32_t node = 0; node < used; node++) {
            store_node(&graph->nodes[node].out, archive);
        }
    } else if (lam_archive_is_ok(archive)) {
        lam_graph_clear(graph);
        for (uint32_t node = 0; node < used; node++) {
            load_node(graph, node, used, archive);
        }
        if (lam_archive_is_ok(archive)) {
            graph->revision = revision;
        } else {
            lam_graph_clear(graph);
        }
    }
}
