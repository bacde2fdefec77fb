/* Cuts an area into triangles in one sweep by x and then y. GEOS 3.11's own triangulation gives up
 * on holes that stand in line, as in most levels. All points are whole steps, so this is exact.
 *
 * Between two edges that cross the sweep, what is not yet cut off is bounded by two stacks of
 * points. Both start at the latest point, and lead back to the lower edge and to the upper one.
 */
#include "stages.h"

#include <stdlib.h>
#include <string.h>

#define NO_NODE UINT32_MAX

/* One end of an edge of the rim. */
typedef struct event {
    position at, other;
    bool leaves; /* the rim runs from `at` to `other` */
} event;

typedef struct stack_node {
    position at;
    uint32_t under;
} stack_node;

/* An edge that crosses the sweep, with the gap above it. */
typedef struct crossing {
    position from, to;
    bool open;
    uint32_t lower, upper; /* an open gap's stacks */
} crossing;

typedef struct sweeper {
    workshop *shop;
    edge_list *triangles;
    event *events;
    uint32_t event_count, event_capacity;
    stack_node *nodes;
    uint32_t node_count, node_capacity;
    crossing *crossings; /* from the lowest up */
    uint32_t crossing_count, crossing_capacity;
} sweeper;

static void add_events(workshop *shop, const chain *rim, void *user) {
    sweeper *work = user;
    if (lami_bake_reserve(shop, &work->events, &work->event_capacity,
                          work->event_count + 2 * (size_t)rim->count, sizeof *work->events)) {
        for (uint32_t i = 1; i < rim->count; i++) {
            work->events[work->event_count++] = (event){rim->points[i - 1], rim->points[i], true};
            work->events[work->event_count++] = (event){rim->points[i], rim->points[i - 1], false};
        }
    }
}

static int compare_events(const void *first, const void *second) {
    return position_compare(((const event *)first)->at, ((const event *)second)->at);
}

static uint32_t push(sweeper *work, uint32_t stack, position at) {
    if (!lami_bake_reserve(work->shop, &work->nodes, &work->node_capacity,
                           (size_t)work->node_count + 1, sizeof *work->nodes)) {
        return NO_NODE;
    }
    work->nodes[work->node_count] = (stack_node){at, stack};
    return work->node_count++;
}

static void add_triangle(sweeper *work, position first, position second, position third) {
    edge_list *list = work->triangles;
    if (lami_bake_reserve(work->shop, &list->edges, &list->capacity, (size_t)list->count + 3,
                          sizeof *list->edges)) {
        const position points[] = {first, second, third};
        for (uint32_t i = 0; i < 3; i++) {
            list->edges[list->count + i] =
                (edge){points[i], list->count + (i + 1) % 3, list->count + (i + 2) % 3, NO_EDGE};
        }
        list->count += 3;
    }
}

/* Cuts off all of a stack that a new point sees, and puts the point on what is left. */
static uint32_t cut_stack(sweeper *work, uint32_t stack, bool is_lower, position at) {
    for (; stack != NO_NODE && work->nodes[stack].under != NO_NODE;
         stack = work->nodes[stack].under) {
        const position near = work->nodes[stack].at;
        const position far = work->nodes[work->nodes[stack].under].at;
        const position second = is_lower ? near : far;
        const position third = is_lower ? far : near;
        if (position_side(at, second, third) <= 0) {
            break;
        }
        add_triangle(work, at, second, third);
    }
    return push(work, stack, at);
}

static uint32_t count_below(const sweeper *work, position at) {
    uint32_t least = 0;
    for (uint32_t most = work->crossing_count; least < most;) {
        const uint32_t middle = least + (most - least) / 2;
        if (position_side(work->crossings[middle].from, work->crossings[middle].to, at) > 0) {
            least = middle + 1;
        } else {
            most = middle;
        }
    }
    return least;
}

/* Drops the edges that end at a point and adds those that start there, among the crossings from
 * `first` to `end`, which all pass through it. Returns their new end. */
static uint32_t exchange_edges(sweeper *work, uint32_t first, uint32_t end, const event *events,
                               uint32_t count) {
    crossing *crossings = work->crossings;
    const position at = events->at;
    uint32_t kept = first;
    for (uint32_t i = first; i < end; i++) {
        if (!position_equal(crossings[i].to, at)) {
            crossings[kept++] = crossings[i];
        }
    }
    uint32_t new_end = kept;
    for (uint32_t i = 0; i < count; i++) {
        new_end += position_compare(at, events[i].other) < 0;
    }
    memmove(&crossings[new_end], &crossings[end], (work->crossing_count - end) * sizeof *crossings);
    work->crossing_count += new_end - end;
    for (uint32_t i = 0; i < count; i++) {
        if (position_compare(at, events[i].other) < 0) {
            uint32_t place = kept++;
            for (; place > first && position_side(at, crossings[place - 1].to, events[i].other) < 0;
                 place--) {
                crossings[place] = crossings[place - 1];
            }
            crossings[place] = (crossing){at, events[i].other, events[i].leaves};
        }
    }
    return new_end;
}

/* Takes all the events at one point. Where the area is pinched there are more than two. */
static void pass_point(sweeper *work, const event *events, uint32_t count) {
    crossing *crossings = work->crossings;
    const position at = events->at;
    const uint32_t first = count_below(work, at);
    uint32_t end = first;
    while (end < work->crossing_count &&
           position_side(crossings[end].from, crossings[end].to, at) == 0) {
        end++;
    }
    for (uint32_t i = first > 0 ? first - 1 : 0; i < end; i++) {
        if (crossings[i].open) {
            crossings[i].lower = cut_stack(work, crossings[i].lower, true, at);
            crossings[i].upper = cut_stack(work, crossings[i].upper, false, at);
        }
    }
    /* The lowest gap keeps its lower stack, and the highest its upper. All others start afresh. */
    const uint32_t highest = end > 0 ? crossings[end - 1].upper : NO_NODE;
    const uint32_t fresh = push(work, NO_NODE, at);
    end = exchange_edges(work, first, end, events, count);
    for (uint32_t i = first > 0 ? first - 1 : 0; i < end; i++) {
        crossings[i].lower = i < first ? crossings[i].lower : fresh;
        crossings[i].upper = i + 1 == end ? highest : fresh;
    }
}

void lami_bake_triangles(workshop *shop, const GEOSGeometry *area, edge_list *triangles) {
    sweeper work = {shop, triangles};
    lami_bake_visit_rims(shop, area, add_events, &work);
    if (work.event_count > 0) {
        qsort(work.events, work.event_count, sizeof *work.events, compare_events);
    }
    for (uint32_t first = 0, end = 0; first < work.event_count; first = end) {
        while (end < work.event_count &&
               position_equal(work.events[end].at, work.events[first].at)) {
            end++;
        }
        if (lami_bake_reserve(shop, &work.crossings, &work.crossing_capacity,
                              (size_t)work.crossing_count + end - first, sizeof *work.crossings)) {
            pass_point(&work, &work.events[first], end - first);
        }
    }
    lam_release(shop->allocator, work.events, work.event_capacity, sizeof *work.events);
    lam_release(shop->allocator, work.nodes, work.node_capacity, sizeof *work.nodes);
    lam_release(shop->allocator, work.crossings, work.crossing_capacity, sizeof *work.crossings);
}
