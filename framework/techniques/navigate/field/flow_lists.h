/* A layer's lists are rings through its own cells, so a search needs no other memory.
 *
 * The queue is a radix heap. A key is a cost in whole cheapest moves: cells with one key cannot
 * improve each other, so they need no order. Bucket n holds the keys whose highest difference from
 * the floor is in bit n - 1. */
#ifndef LAMINA_FLOW_LISTS_H
#define LAMINA_FLOW_LISTS_H

#include "flow_state.h"

static inline uint32_t list_head(const flow_layer *layer, uint32_t list) {
    return layer->outside + list;
}

static inline bool list_is_empty(const flow_layer *layer, uint32_t list) {
    return layer->cells[list_head(layer, list)].next == list_head(layer, list);
}

static inline void list_clear(flow_layer *layer, uint32_t list) {
    flow_cell *head = &layer->cells[list_head(layer, list)];
    head->next = head->previous = list_head(layer, list);
}

static inline void list_leave(flow_layer *layer, flow_cell *cell) {
    layer->cells[cell->previous].next = cell->next;
    layer->cells[cell->next].previous = cell->previous;
    cell->list = IN_NO_LIST;
}

static inline void list_append(flow_layer *layer, uint32_t list, uint32_t index) {
    flow_cell *cells = layer->cells;
    const uint32_t head = list_head(layer, list), last = cells[head].previous;
    cells[index].next = head;
    cells[index].previous = last;
    cells[last].next = cells[head].previous = index;
    cells[index].list = (uint8_t)list;
}

/* Out of any other. */
static inline void list_join(flow_layer *layer, uint32_t list, uint32_t index) {
    flow_cell *cell = &layer->cells[index];
    if (cell->list != list) {
        if (cell->list != IN_NO_LIST) {
            list_leave(layer, cell);
        }
        list_append(layer, list, index);
    }
}

/* Of a list that is not empty. */
static inline uint32_t list_take(flow_layer *layer, uint32_t list) {
    const uint32_t index = layer->cells[list_head(layer, list)].next;
    list_leave(layer, &layer->cells[index]);
    return index;
}

/* Costs below zero are those of fleeing. */
static inline uint64_t queue_key(const flow_progress *progress, double cost) {
    const double most = 0x1p61, scaled = cost * progress->scale;
    const double bounded = scaled < -most ? -most : scaled < most ? scaled : most;
    return (uint64_t)((int64_t)bounded + (int64_t)most);
}

static inline uint32_t queue_bucket(const flow_progress *progress, double cost) {
    const uint64_t key = queue_key(progress, cost);
    return key > progress->floor ? QUEUED + 1 + (uint32_t)highest_bit(key ^ progress->floor)
                                 : QUEUED;
}

/* Brings the cheapest cells into the first bucket. False if there are none. */
static inline bool queue_advance(flow_progress *progress, flow_layer *layer) {
    uint32_t list = QUEUED;
    while (list < LISTS && list_is_empty(layer, list)) {
        list++;
    }
    if (list == QUEUED || list == LISTS) {
        return list == QUEUED;
    }
    const flow_cell *cells = layer->cells;
    const uint32_t head = list_head(layer, list), first = cells[head].next;
    double least = cells[first].cost;
    for (uint32_t index = first; index != head; index = cells[index].next) {
        least = cells[index].cost < least ? cells[index].cost : least;
    }
    progress->floor = queue_key(progress, least);
    list_clear(layer, list);
    for (uint32_t index = first; index != head;) {
        const uint32_t next = cells[index].next;
        list_append(layer, queue_bucket(progress, cells[index].cost), index);
        index = next;
    }
    return true;
}

#endif
