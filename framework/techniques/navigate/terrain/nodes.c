/* A search's nodes, and the table that finds a cell's.
 *
 * Jumps visit few cells, so a frugal finder's table is a hash that starts small enough to stay in
 * the cache. It is never more than a quarter full, so that a look-up seldom needs a second try.
 * Once it would be as large as the map, and always for A* and other finders, each cell has a slot
 * of its own. */
#include "search.h"

enum {
    SLOTS_FOR_A_NODE = 4,
    LEAST_SLOT_BITS = 10,
    LARGE_SLOT_BITS = 14, /* a table grows fourfold up to this, and then twofold */
    /* A search by jumps from corner to corner of a usual map has no more nodes than this allows. */
    CELLS_FOR_A_NODE = 32,
    LEAST_NODES = 256,
    MOST_NODES = 1 << 17,
};

static size_t area_of(const terrain_search *search) {
    return frame_area(&search->terrain->ground.cells);
}

/* A table with room for that many nodes, but with no memory yet. */
static node_table table_for(const terrain_search *search, size_t nodes) {
    uint32_t bits = LEAST_SLOT_BITS;
    while (((uint64_t)1 << bits) / SLOTS_FOR_A_NODE < nodes) {
        bits += bits < LARGE_SLOT_BITS ? 2 : 1;
    }
    const int32_t columns = search->terrain->ground.cells.columns;
    if (!search->def.frugal || (uint64_t)1 << bits >= area_of(search)) {
        return (node_table){columns, 1, 0, (uint32_t)area_of(search), UINT32_MAX};
    }
    return (node_table){columns, 2654435761U, 32 - bits, 1U << bits,
                        (1U << bits) / SLOTS_FOR_A_NODE};
}

static bool reserve(terrain_search *search, size_t nodes, const node_table *table) {
    const lam_allocator *allocator = &search->terrain->allocator;
    return lam_reserve(allocator, &search->nodes, &search->node_capacity, nodes,
                       sizeof(search_node)) &&
           lam_reserve(allocator, &search->slots, &search->slot_capacity, table->size,
                       sizeof(uint32_t));
}

bool lami_nodes_create(terrain_search *search, bool jumps) {
    const size_t nodes = (size_t)most_of(
        least_of((int32_t)(area_of(search) / CELLS_FOR_A_NODE), MOST_NODES), LEAST_NODES);
    search->node_count = START;
    search->table = table_for(search, jumps ? nodes : area_of(search));
    return reserve(search, nodes, &search->table);
}

void lami_nodes_release(terrain_search *search) {
    const lam_allocator *allocator = &search->terrain->allocator;
    lam_release(allocator, search->slots, search->slot_capacity, sizeof(uint32_t));
    lam_release(allocator, search->nodes, search->node_capacity, sizeof(search_node));
    lam_release(allocator, search->queue, search->queue_capacity, sizeof(uint64_t));
}

static void clear_slots(terrain_search *search) {
    const node_table *table = &search->table;
    if (table_is_hashed(table)) {
        memset(search->slots, 0, table->size * sizeof(uint32_t));
        return;
    }
    for (uint32_t i = START; i < search->node_count; i++) {
        search->slots[table_home(table, node_cell(&search->nodes[i]))] = 0;
    }
}

void lami_nodes_forget(terrain_search *search) {
    if (search->node_count > START) {
        clear_slots(search);
    }
    search->node_count = START;
    search->queue_count = 0;
    search->table = table_for(search, 0);
}

/* Of a cell's several nodes the last is the best. */
static void fill_slots(terrain_search *search) {
    for (uint32_t i = START; i < search->node_count; i++) {
        *search_slot(search, node_cell(&search->nodes[i])) = i;
    }
}

bool lami_nodes_grow(terrain_search *search, uint32_t more) {
    const size_t nodes = (size_t)search->node_count + more;
    const size_t keys = search->jumps ? 0 : (size_t)search->queue_count + more;
    const node_table table = table_for(search, search->jumps ? nodes : area_of(search));
    search->out_of_memory = !reserve(search, nodes, &table) ||
                            !lam_reserve(&search->terrain->allocator, &search->queue,
                                         &search->queue_capacity, keys, sizeof(uint64_t));
    if (!search->out_of_memory && table.size > search->table.size) {
        clear_slots(search);
        search->table = table;
        fill_slots(search);
    }
    return !search->out_of_memory;
}
