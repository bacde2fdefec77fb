/* The two orders in which the analysis searches: by steps on the grid, and by any key. */
#include "parts.h"

#include <string.h>

bool lami_walk_open(lami_walk *walk, const lam_analysis *analysis, lam_arena *arena) {
    *walk = (lami_walk){analysis,
                        cell_array(analysis, arena, sizeof *walk->costs),
                        cell_array(analysis, arena, sizeof *walk->origins),
                        {cell_array(analysis, arena, sizeof(lami_visit)),
                         cell_array(analysis, arena, sizeof(lami_visit))}};
    if (!walk->costs || !walk->origins || !walk->queues[0] || !walk->queues[1]) {
        return false;
    }
    memset(walk->costs, 0xFF, (size_t)analysis->count * sizeof *walk->costs);
    return true;
}

void lami_walk_clear(lami_walk *walk) {
    for (uint32_t queue = 0; queue < 2; queue++) {
        for (uint32_t i = 0; i < walk->tails[queue]; i++) {
            walk->costs[walk->queues[queue][i].cell] = UNREACHED;
        }
        walk->heads[queue] = walk->tails[queue] = 0;
    }
}

void lami_walk_start(lami_walk *walk, int32_t cell) {
    if (!walk->analysis->solid[cell] && walk->costs[cell] != 0) {
        walk->costs[cell] = 0;
        walk->origins[cell] = cell;
        walk->queues[0][walk->tails[0]++] = (lami_visit){cell, 0};
    }
}

bool lami_walk_next(lami_walk *walk, lami_visit *visit) {
    for (;;) {
        const bool has_straight = walk->heads[0] < walk->tails[0];
        const bool has_diagonal = walk->heads[1] < walk->tails[1];
        if (!has_straight && !has_diagonal) {
            return false;
        }
        const bool queue =
            !has_straight || (has_diagonal && walk->queues[1][walk->heads[1]].cost <
                                                  walk->queues[0][walk->heads[0]].cost);
        *visit = walk->queues[queue][walk->heads[queue]++];
        if (visit->cost == walk->costs[visit->cell]) {
            return true;
        }
    }
}

void lami_walk_spread(lami_walk *walk, lami_visit visit, uint32_t moves) {
    moves &= walk->analysis->moves[visit.cell];
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        const lami_visit next = {visit.cell + walk->analysis->steps[i],
                                 visit.cost + (i % 2 ? DIAGONAL_COST : STRAIGHT_COST)};
        if (moves >> i & 1 && next.cost < walk->costs[next.cell]) {
            walk->costs[next.cell] = next.cost;
            walk->origins[next.cell] = walk->origins[visit.cell];
            walk->queues[i % 2][walk->tails[i % 2]++] = next;
        }
    }
}

uint32_t lami_moves_within(const lam_analysis *analysis, int32_t cell) {
    uint32_t same = 0;
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        same |=
            (uint32_t)(analysis->region_of[cell + analysis->steps[i]] == analysis->region_of[cell])
            << i;
    }
    return without_corners(same);
}

bool lami_heap_open(lami_heap *heap, int32_t items, lam_arena *arena) {
    *heap = (lami_heap){lam_arena_allocate(arena, (size_t)items + 1, sizeof *heap->entries),
                        lam_arena_allocate(arena, (size_t)items, sizeof *heap->places)};
    return heap->entries && heap->places;
}

void lami_heap_clear(lami_heap *heap) {
    for (; heap->count > 0; heap->count--) {
        heap->places[heap->entries[heap->count].item] = 0;
    }
}

static void put(lami_heap *heap, uint32_t place, lami_heap_entry entry) {
    heap->entries[place] = entry;
    heap->places[entry.item] = place;
}

void lami_heap_lower(lami_heap *heap, int32_t item, uint64_t key) {
    uint32_t place = heap->places[item] ? heap->places[item] : ++heap->count;
    for (; place > 1 && heap->entries[place / 2].key > key; place /= 2) {
        put(heap, place, heap->entries[place / 2]);
    }
    put(heap, place, (lami_heap_entry){key, item});
}

int32_t lami_heap_take(lami_heap *heap) {
    const int32_t item = heap->entries[1].item;
    const lami_heap_entry last = heap->entries[heap->count--];
    uint32_t place = 1;
    for (uint32_t child = 2; child <= heap->count; child = 2 * place) {
        child += child < heap->count && heap->entries[child + 1].key < heap->entries[child].key;
        if (heap->entries[child].key >= last.key) {
            break;
        }
        put(heap, place, heap->entries[child]);
        place = child;
    }
    put(heap, place, last);
    heap->places[item] = 0;
    return item;
}
