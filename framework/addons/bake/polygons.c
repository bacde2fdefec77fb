/* Makes triangles as fat as they can be (Lawson, 1977), and then joins neighbours for as long as
 * they stay convex (Hertel and Mehlhorn, 1983). A search then has few polygons to cross. */
#include "stages.h"

#include <stdlib.h>

/* Far above the rounding in the test for a circle, so that flipping comes to an end. */
#define SURELY_WITHIN 0x1p-40

enum {
    /* A step of a search may look at all of a polygon's points. */
    MOST_POINTS = 32
};

/* Sorts edges longest first, with each beside its twin. */
typedef struct edge_key {
    double squared;
    position least, most;
    uint32_t edge;
} edge_key;

static int compare_places(const edge_key *first, const edge_key *second) {
    if (first->squared != second->squared) {
        return first->squared > second->squared ? -1 : 1;
    }
    const int order = position_compare(first->least, second->least);
    return order != 0 ? order : position_compare(first->most, second->most);
}

static int compare_keys(const void *left, const void *right) {
    const edge_key *first = left;
    const edge_key *second = right;
    const int order = compare_places(first, second);
    return order != 0 ? order : (first->edge > second->edge) - (first->edge < second->edge);
}

static double squared_between(position from, position to) {
    return (to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y);
}

static void sort_edges(const edge_list *list, edge_key *keys) {
    for (uint32_t i = 0; i < list->count; i++) {
        const position from = list->edges[i].from;
        const position to = list->edges[list->edges[i].next].from;
        const bool rising = position_compare(from, to) < 0;
        keys[i] = (edge_key){squared_between(from, to), rising ? from : to, rising ? to : from, i};
    }
    qsort(keys, list->count, sizeof *keys, compare_keys);
}

static void pair_edges(edge_list *list, edge_key *keys) {
    sort_edges(list, keys);
    for (uint32_t i = 1; i < list->count; i++) {
        if (compare_places(&keys[i - 1], &keys[i]) == 0) {
            list->edges[keys[i - 1].edge].twin = keys[i].edge;
            list->edges[keys[i].edge].twin = keys[i - 1].edge;
        }
    }
}

/* ---- Flipping ---- */

/* Whether the circle through an edge's triangle holds the far point of its twin's. */
static bool needs_flip(const edge *edges, const edge *own) {
    const position points[] = {own->from, edges[own->next].from, edges[own->before].from};
    const position far = edges[edges[own->twin].before].from;
    double sum = 0;
    double size = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const double term = squared_between(far, points[i]) *
                            position_side(far, points[(i + 1) % 3], points[(i + 2) % 3]);
        sum += term;
        size += fabs(term);
    }
    return sum > size * SURELY_WITHIN;
}

static void close_triangle(edge *edges, uint32_t first, uint32_t second, uint32_t third) {
    edges[first].next = edges[third].before = second;
    edges[second].next = edges[first].before = third;
    edges[third].next = edges[second].before = first;
}

/* `waiting` has room for every edge, and `is_waiting` keeps any from being there twice. */
static void flip_edges(edge_list *list, uint32_t *waiting, bool *is_waiting) {
    edge *edges = list->edges;
    for (uint32_t i = 0; i < list->count; i++) {
        waiting[i] = i;
        is_waiting[i] = true;
    }
    for (uint32_t count = list->count; count > 0;) {
        const uint32_t own = waiting[--count];
        const uint32_t twin = edges[own].twin;
        is_waiting[own] = false;
        if (twin == NO_EDGE || !needs_flip(edges, &edges[own])) {
            continue;
        }
        const uint32_t round[] = {edges[own].next, edges[own].before, edges[twin].next,
                                  edges[twin].before};
        edges[own].from = edges[round[3]].from;
        edges[twin].from = edges[round[1]].from;
        close_triangle(edges, own, round[1], round[2]);
        close_triangle(edges, twin, round[3], round[0]);
        for (size_t i = 0; i < LAM_COUNT(round); i++) {
            if (!is_waiting[round[i]]) {
                is_waiting[round[i]] = true;
                waiting[count++] = round[i];
            }
        }
    }
}

/* ---- Joining ---- */

static uint32_t count_points(const edge *edges, uint32_t first) {
    uint32_t count = 1;
    for (uint32_t at = edges[first].next; at != first; at = edges[at].next) {
        count++;
    }
    return count;
}

/* Whether the point at which an edge starts would still be convex without it and its twin. */
static bool can_spare(const edge *edges, uint32_t own, uint32_t twin) {
    const position after = edges[edges[edges[twin].next].next].from;
    return position_side(edges[edges[own].before].from, edges[own].from, after) >= 0;
}

static void bypass(edge *edges, uint32_t own, uint32_t twin) {
    edges[edges[own].before].next = edges[twin].next;
    edges[edges[twin].next].before = edges[own].before;
}

static void join_neighbours(edge_list *list, edge_key *keys) {
    edge *edges = list->edges;
    sort_edges(list, keys);
    for (uint32_t i = 0; i < list->count; i++) {
        const uint32_t own = keys[i].edge;
        const uint32_t twin = edges[own].twin;
        if (twin < own && can_spare(edges, own, twin) && can_spare(edges, twin, own) &&
            count_points(edges, own) + count_points(edges, twin) - 2 <= MOST_POINTS) {
            bypass(edges, own, twin);
            bypass(edges, twin, own);
            edges[own].next = edges[twin].next = NO_EDGE;
        }
    }
}

static void read_off(const workshop *shop, edge_list *list, polygon_list *made) {
    lam_vec2 *points = made->points;
    for (uint32_t first = 0; first < list->count; first++) {
        uint32_t count = 0;
        for (edge *at = &list->edges[first]; at->next != NO_EDGE;) {
            points[count++] = workshop_point(shop, at->from);
            edge *next = &list->edges[at->next];
            at->next = NO_EDGE;
            at = next;
        }
        if (count > 0) {
            made->polygons[made->count++] = (lam_polygon){points, count};
            points += count;
        }
    }
}

polygon_list lami_bake_polygons(workshop *shop, edge_list *triangles, lam_arena *arena) {
    const uint32_t count = triangles->count;
    if (!workshop_is_ok(shop) || count == 0) {
        return (polygon_list){0};
    }
    edge_key *keys = lam_arena_allocate(arena, count, sizeof *keys);
    uint32_t *waiting = lam_arena_allocate(arena, count, sizeof *waiting);
    bool *is_waiting = lam_arena_allocate(arena, count, sizeof *is_waiting);
    polygon_list made = {lam_arena_allocate(arena, count / 3, sizeof *made.polygons)};
    made.points = lam_arena_allocate(arena, count, sizeof *made.points);
    if (keys && waiting && is_waiting && made.polygons && made.points) {
        pair_edges(triangles, keys);
        flip_edges(triangles, waiting, is_waiting);
        join_neighbours(triangles, keys);
        read_off(shop, triangles, &made);
    } else {
        lami_bake_no_memory(shop);
    }
    return made;
}
