/* Hashing, saving and loading a search. The hash table and the heap follow from the visits. */
#include "graph_search.h"

static const lam_field query_fields[] = {
    LAM_FIELD(lam_graph_query, from, LAM_UINT64),
    LAM_FIELD(lam_graph_query, to, LAM_UINT64),
    LAM_FIELD(lam_graph_query, method, LAM_UINT32),
    LAM_FIELD(lam_graph_query, aim, LAM_UINT32),
    LAM_FIELD(lam_graph_query, range, LAM_FLOAT),
    LAM_FIELD(lam_graph_query, step_limit, LAM_UINT32),
    LAM_FIELD(lam_graph_query, partial, LAM_BOOL),
};
static const lam_table query_table = LAM_TABLE(lam_graph_query, query_fields);

static const lam_field layer_fields[] = {
    LAM_FIELD(layer_state, first, LAM_UINT32),  LAM_FIELD(layer_state, end, LAM_UINT32),
    LAM_FIELD(layer_state, next, LAM_UINT32),   LAM_FIELD(layer_state, done, LAM_UINT32),
    LAM_FIELD(layer_state, backward, LAM_BOOL),
};
static const lam_table layer_table = LAM_TABLE(layer_state, layer_fields);

static const lam_field progress_fields[] = {
    LAM_FIELD(search_progress, steps, LAM_UINT64),
    LAM_FIELD(search_progress, steps_were, LAM_UINT64),
    LAM_FIELD(search_progress, goal_visits, LAM_UINT32),
    LAM_FIELD(search_progress, best, LAM_UINT32),
    LAM_FIELD(search_progress, cut_short, LAM_BOOL),
    LAM_FIELD_STRUCT(search_progress, layers, &layer_table),
};
static const lam_table progress_table = LAM_TABLE(search_progress, progress_fields);

static const lam_field visit_fields[] = {
    LAM_FIELD(graph_visit, node, LAM_UINT64),     LAM_FIELD(graph_visit, cost, LAM_DOUBLE),
    LAM_FIELD(graph_visit, estimate, LAM_FLOAT),  LAM_FIELD(graph_visit, parent, LAM_UINT32),
    LAM_FIELD(graph_visit, edge_cost, LAM_FLOAT), LAM_FIELD(graph_visit, label, LAM_UINT32),
    LAM_FIELD(graph_visit, depth, LAM_UINT32),    LAM_FIELD(graph_visit, rank, LAM_UINT32),
    LAM_FIELD(graph_visit, state, LAM_UINT8),
};
static const lam_table visit_table = LAM_TABLE(graph_visit, visit_fields);

static void refuse(lam_archive *archive, const char *part) {
    lam_archive_fail(archive, LAM_BAD_DATA, "a search of a graph has damaged %s", part);
}

static void transfer_query(lam_graph_search *search, lam_archive *archive) {
    lam_graph_query *query = &search->query;
    lam_archive_values(archive, &query_table, query, 1);
    const uint32_t count = lam_archive_count(archive, query->goal_count, LAM_GRAPH_MAX_NODES);
    if (!lam_reserve(&search->def.allocator, &search->goals, &search->goal_capacity, count,
                     sizeof(uint64_t))) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory for %u goals", count);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        search->goals[i] = lam_archive_number(archive, search->goals[i]);
    }
    if (lam_archive_is_loading(archive)) {
        query->goals = count > 0 ? search->goals : NULL;
        query->goal_count = count;
        lam_error error;
        if (lami_graph_query_check(search, query, &error) != LAM_OK) {
            lami_graph_fail_load(archive, &error);
        }
    }
}

static void load_visit(lam_graph_search *search, graph_visit visit, uint32_t count,
                       lam_archive *archive) {
    if (visit.state > VISIT_CLOSED || (visit.parent >= count && visit.parent != NO_VISIT) ||
        !(visit.cost >= 0 && visit.edge_cost >= 0 && visit.estimate >= 0) ||
        lami_visits_find(search, visit.node) != NO_VISIT) {
        refuse(archive, "nodes");
        return;
    }
    const uint32_t index = lami_visits_append(search, &visit);
    if (index == NO_VISIT) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory for a search of %u nodes", count);
    } else if (visit.state == VISIT_OPEN) {
        lami_best_first_open(search, index);
    }
}

static void transfer_visits(lam_graph_search *search, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    const uint32_t count = lam_archive_count(archive, search->visit_count, MOST_VISITS);
    for (uint32_t i = 0; i < count && lam_archive_is_ok(archive); i++) {
        graph_visit visit = loading ? (graph_visit){0} : search->visits[i];
        lam_archive_values(archive, &visit_table, &visit, 1);
        if (loading && lam_archive_is_ok(archive)) {
            load_visit(search, visit, count, archive);
        }
    }
}

static void transfer_reached(lam_graph_search *search, lam_archive *archive) {
    const uint32_t count = lam_archive_count(archive, search->reached_count, search->visit_count);
    lam_archive_values(archive, lam_type_table(LAM_UINT32), search->reached, count);
    if (!lam_archive_is_loading(archive)) {
        return;
    }
    for (uint32_t i = 0; i < count && lam_archive_is_ok(archive); i++) {
        const uint32_t index = search->reached[i];
        if (index >= search->visit_count || search->visits[index].listed ||
            search->visits[index].state == VISIT_AHEAD) {
            refuse(archive, "reached nodes");
        } else {
            search->visits[index].listed = true;
            search->reached_count++;
        }
    }
}

static bool can_go_on(const lam_graph_search *search) {
    if (!is_breadth_first(&search->query)) {
        return search->heap_count > 0;
    }
    const layer_state *layers = &search->progress.layers;
    bool sound = layers->next <= search->visit_count &&
                 layers->first[layers->backward] < layers->end[layers->backward] &&
                 (!layers->backward || search->query.method == LAM_GRAPH_BOTH_ENDS);
    for (uint32_t side = 0; side < 2; side++) {
        sound = sound && layers->first[side] <= layers->end[side] &&
                layers->end[side] <= search->visit_count;
    }
    return sound;
}

static void transfer_work(lam_graph_search *search, lam_archive *archive) {
    transfer_query(search, archive);
    lam_archive_values(archive, &progress_table, &search->progress, 1);
    const uint32_t revision = lami_graph_search_revision(search);
    const bool edited =
        lam_archive_number(archive, is_pending(search) && search->revision != revision) != 0;
    transfer_visits(search, archive);
    transfer_reached(search, archive);
    if (lam_archive_is_loading(archive)) {
        search->revision = revision - edited;
        if (search->progress.best >= search->visit_count ||
            (is_pending(search) && !can_go_on(search))) {
            refuse(archive, "progress");
        }
    }
}

static void forget(lam_graph_search *search, lam_path_status status) {
    search->progress = (search_progress){status};
    lami_visits_clear(search);
}

void lam_graph_search_transfer(lam_graph_search *search, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    const uint64_t status = lam_archive_number(archive, search->progress.status);
    if (status > LAM_PATH_FAILED) {
        refuse(archive, "progress");
    } else if (loading) {
        forget(search, (lam_path_status)status);
    }
    if (lam_archive_is_ok(archive) && status != LAM_PATH_NONE && status != LAM_PATH_FAILED) {
        transfer_work(search, archive);
    }
    if (loading && !lam_archive_is_ok(archive)) {
        forget(search, LAM_PATH_NONE);
    }
}
