/* A* over every cell, for terrains with costs, danger or seams. A closed node is never opened
 * again, so the search ends however the danger changes under it. */
#include "search.h"

/* ---- The queue ----
 *
 * A key is the leading bits of a node's estimated total, which is still finer than a float, and
 * then its number, inverted so that of equals the newest is first. A node that is improved is
 * queued again, and its old key is passed over when it comes up. */

enum {
    NODE_BITS = 27, /* enough for LAM_MAX_CELLS, counted from 1 */
    NODE_MASK = (1 << NODE_BITS) - 1,
};

static inline void queue_lift(uint64_t *queue, uint32_t place, uint64_t key) {
    for (; place > 0 && queue[(place - 1) / 2] > key; place = (place - 1) / 2) {
        queue[place] = queue[(place - 1) / 2];
    }
    queue[place] = key;
}

static inline void queue_push(terrain_search *search, uint32_t node, double total) {
    uint64_t bits;
    memcpy(&bits, &total, sizeof bits);
    queue_lift(search->queue, search->queue_count++, (bits << 1 | NODE_MASK) - node);
}

/* Closes and returns the most promising open node, or 0. */
static inline uint32_t queue_pop(terrain_search *search) {
    uint64_t *queue = search->queue;
    while (search->queue_count > 0) {
        const uint32_t node = ~(uint32_t)queue[0] & NODE_MASK;
        const uint32_t count = --search->queue_count;
        uint32_t hole = 0;
        for (uint32_t child = 1; child < count; child = 2 * hole + 1) {
            child += queue[child + 1] < queue[child];
            queue[hole] = queue[child];
            hole = child;
        }
        queue_lift(queue, hole, queue[count]);
        if (!search->nodes[node].closed) {
            search->nodes[node].closed = true;
            return node;
        }
    }
    return 0;
}

/* ---- The search ---- */

static void reach(terrain_search *search, uint32_t parent, lam_cell cell, uint32_t heading,
                  double length) {
    uint32_t *slot = &search->slots[frame_index(&search->terrain->ground.cells, cell)];
    if (*slot == 0) {
        *slot = search->node_count++;
        search->nodes[*slot] = (search_node){.cost = HUGE_VAL,
                                             .ground = lami_tariff_cell(&search->tariff, cell),
                                             .column = (uint16_t)cell.column,
                                             .row = (uint16_t)cell.row};
    }
    search_node *node = &search->nodes[*slot];
    const search_node *from = &search->nodes[parent];
    const double cost = from->cost + length * ((double)from->ground + (double)node->ground) / 2;
    if (cost < node->cost && !node->closed) {
        node->cost = cost;
        node->parent = parent;
        node->heading = (uint8_t)heading;
        queue_push(search, *slot, cost + search_estimate(search, cell));
    }
}

static void expand(terrain_search *search, uint32_t parent) {
    const lam_passage *passage = search->tariff.passage;
    const lam_cell from = node_cell(&search->nodes[parent]);
    lam_cell cells[HEADINGS];
    uint32_t open = 0;
    for (uint32_t heading = 0; heading < HEADINGS; heading++) {
        const lam_cell step = heading_step(heading);
        cells[heading] = cell_wrapped(&passage->cells,
                                      (lam_cell){from.column + step.column, from.row + step.row});
        open |= (uint32_t)!passage_is_blocked(passage, cells[heading]) << heading;
    }
    const uint32_t straight = 1 << EAST | 1 << SOUTH | 1 << WEST | 1 << NORTH;
    const uint32_t flanked = open << 1 & (open >> 1 | open << (HEADINGS - 1));
    const double lengths[] = {search->width, search->diagonal, search->height, search->diagonal};
    for (open &= straight | flanked; open; open &= open - 1) {
        const uint32_t heading = (uint32_t)lowest_bit(open);
        reach(search, parent, cells[heading], heading, lengths[heading % LAM_COUNT(lengths)]);
    }
}

void lami_a_star_open(terrain_search *search, uint32_t index) {
    const search_node *node = &search->nodes[index];
    queue_push(search, index, node->cost + search_estimate(search, node_cell(node)));
}

bool lami_search_a_star(terrain_search *search, uint32_t *budget) {
    while (*budget > 0 && search_make_room(search, HEADINGS)) {
        const uint32_t node = queue_pop(search);
        --*budget;
        if (node == 0 || lam_cell_equal(node_cell(&search->nodes[node]), search->goal)) {
            return true;
        }
        expand(search, node);
    }
    return false;
}
