/* A* over every cell, for terrains with costs, danger or seams. A closed node is never opened
 * again, so the search ends however the danger changes under it. */
#include "search.h"

static void reach(terrain_search *search, uint32_t parent, lam_cell cell, uint32_t heading,
                  double length) {
    uint32_t *slot = &search->node_at[frame_index(&search->tariff.passage->cells, cell)];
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
