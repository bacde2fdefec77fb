/* Two graphs and no world: roads that are stored, and a puzzle that is given by a callback. */
#include <lamina/techniques/navigate/graph.h>

#include <stdio.h>

/* ---- The cheapest road, before and after the bridge falls ---- */

enum {
    MILL,
    BRIDGE,
    FORD,
    KEEP
};

static double print_road(lam_graph_search *search) {
    static const char *const places[] = {"mill", "bridge", "ford", "keep"};
    const lam_graph_route route =
        lam_graph_search_find(search, &(lam_graph_query){MILL, KEEP}, NULL);
    for (uint32_t i = 0; i < route.count; i++) {
        printf("%s ", places[route.stops[i].node]);
    }
    printf("costs %g\n", route.cost);
    return route.cost;
}

static bool travel(void) {
    lam_graph *roads = lam_graph_create(&(lam_graph_def){.two_way = true}, NULL);
    lam_graph_set_edge(roads, MILL, (lam_graph_edge){BRIDGE, 3}, NULL);
    lam_graph_set_edge(roads, BRIDGE, (lam_graph_edge){KEEP, 4}, NULL);
    lam_graph_set_edge(roads, MILL, (lam_graph_edge){FORD, 2}, NULL);
    lam_graph_set_edge(roads, FORD, (lam_graph_edge){KEEP, 9}, NULL);
    lam_graph_search *search = lam_graph_search_create(&(lam_graph_search_def){roads}, NULL);

    const double before = print_road(search);
    lam_graph_remove_node(roads, BRIDGE);
    const double after = print_road(search);

    lam_graph_search_destroy(search);
    lam_graph_destroy(roads);
    return before == 7 && after == 11;
}

/* ---- The fewest crossings of a river. A node has a bit for each who is on the far bank ---- */

enum {
    FARMER,
    WOLF,
    GOAT,
    CABBAGE,
    EVERYONE = 15
};

static bool together(uint64_t node, uint32_t first, uint32_t second) {
    return (node >> first & 1) == (node >> second & 1);
}

static void crossings(void *user, uint64_t node, lam_graph_edges *edges) {
    (void)user;
    for (uint32_t cargo = FARMER; cargo <= CABBAGE; cargo++) {
        const uint64_t next = node ^ (1U << FARMER | 1U << cargo);
        const bool eaten = !together(next, GOAT, FARMER) &&
                           (together(next, GOAT, WOLF) || together(next, GOAT, CABBAGE));
        if (together(node, cargo, FARMER) && !eaten) {
            lam_graph_edges_add(edges, (lam_graph_edge){next, .cost = 1, .label = cargo});
        }
    }
}

static bool ferry(void) {
    static const char *const cargoes[] = {"nothing", "the wolf", "the goat", "the cabbage"};
    /* Every crossing can be undone, so one callback serves both ways. */
    const lam_graph_search_def def = {.edges_from = crossings, .edges_into = crossings};
    lam_graph_search *search = lam_graph_search_create(&def, NULL);
    const lam_graph_query query = {0, EVERYONE, LAM_GRAPH_BOTH_ENDS};
    const lam_graph_route route = lam_graph_search_find(search, &query, NULL);
    for (uint32_t i = 1; i < route.count; i++) {
        printf("%s with %s\n", i % 2 ? "over" : "back", cargoes[route.stops[i].label]);
    }
    lam_graph_search_destroy(search);
    return route.cost == 7;
}

int main(void) {
    return travel() && ferry() ? 0 : 1;
}
