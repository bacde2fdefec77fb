/* Jump point search (Harabor and Grastien, 2011 and 2014), for ground that all costs the same.
 *
 * Of the many shortest paths it follows only those that take their diagonal moves first. Such a path
 * leaves a straight line only just past the corner of a wall, so only those cells become nodes. They
 * are found a word of cells at a time, in the rows' bits or the columns'. */
#include "search.h"

/* A node that is being expanded. */
typedef struct jumper {
    terrain_search *search;
    const bit_lines *rows, *columns;
    uint32_t parent;
} jumper;

static inline void reach(const jumper *from, lam_cell cell, uint32_t heading, double cost) {
    terrain_search *search = from->search;
    uint32_t *slot = &search->node_at[cell.row * from->rows->length + cell.column];
    if (*slot == 0) {
        *slot = search->node_count++;
    } else if (cost >= search->nodes[*slot].cost || search->nodes[*slot].closed) {
        return;
    }
    search->nodes[*slot] = (search_node){
        cost, from->parent, 1, (uint16_t)cell.column, (uint16_t)cell.row, (uint8_t)heading};
    queue_push(search, *slot, cost + search_estimate(search, cell));
}

/* The first place past `place` that is blocked, or beside which a wall has just ended. */
static inline int32_t scan(const bit_lines *lines, int32_t index, int32_t place, int32_t step) {
    const uint64_t *line = lines_at(lines, index);
    for (;; place += step * (WORD_BITS - 1)) {
        const int32_t first = step > 0 ? place : place - (WORD_BITS - 1);
        const uint64_t before = line_window(line - lines->stride, first);
        const uint64_t after = line_window(line + lines->stride, first);
        const uint64_t stops =
            line_window(line, first) | (step > 0 ? (before << 1 & ~before) | (after << 1 & ~after)
                                                 : (before >> 1 & ~before) | (after >> 1 & ~after));
        if (stops) {
            return first + (step > 0 ? lowest_bit(stops) : highest_bit(stops));
        }
    }
}

static inline void jump_straight(const jumper *from, lam_cell cell, uint32_t heading, double cost) {
    const terrain_search *search = from->search;
    const bool flat = heading == EAST || heading == WEST;
    const int32_t step = heading == EAST || heading == SOUTH ? 1 : -1;
    const bit_lines *lines = flat ? from->rows : from->columns;
    const int32_t line = flat ? cell.row : cell.column, place = flat ? cell.column : cell.row;
    const int32_t goal = flat ? search->goal.column : search->goal.row;
    int32_t end = scan(lines, line, place, step);
    if (line == (flat ? search->goal.row : search->goal.column) && (goal - place) * step >= 0 &&
        (end - goal) * step >= 0) {
        end = goal;
    } else if (line_is_blocked(lines_at(lines, line), end)) {
        return;
    }
    reach(from, flat ? (lam_cell){end, line} : (lam_cell){line, end}, heading,
          cost + (end - place) * step * (flat ? search->width : search->height));
}

static inline void jump_diagonal(const jumper *from, lam_cell cell, uint32_t heading, double cost) {
    const lam_cell step = heading_step(heading);
    for (;;) {
        const uint64_t *here = lines_at(from->rows, cell.row);
        const uint64_t *next = lines_at(from->rows, cell.row + step.row);
        if (line_is_blocked(here, cell.column + step.column) ||
            line_is_blocked(next, cell.column) ||
            line_is_blocked(next, cell.column + step.column)) {
            return;
        }
        cell = (lam_cell){cell.column + step.column, cell.row + step.row};
        cost += from->search->diagonal;
        jump_straight(from, cell, step.column > 0 ? EAST : WEST, cost);
        jump_straight(from, cell, step.row > 0 ? SOUTH : NORTH, cost);
    }
}

static uint32_t headings_from(const lam_passage *passage, const search_node *node) {
    if (node->heading == HEADINGS) {
        return (1 << HEADINGS) - 1;
    }
    uint32_t headings = 1U << node->heading;
    for (uint32_t turn = 1; turn < HEADINGS; turn += HEADINGS - 2) {
        const lam_cell behind = heading_step(node->heading + 3 * turn);
        if (passage_is_blocked(passage,
                               (lam_cell){node->column + behind.column, node->row + behind.row})) {
            headings |= 1U << (node->heading + turn) % HEADINGS;
            headings |= 1U << (node->heading + 2 * turn) % HEADINGS;
        }
    }
    return headings;
}

bool lami_search_jump(terrain_search *search, uint32_t *budget) {
    const lam_passage *passage = search->tariff.passage;
    const uint32_t most = 4 * (uint32_t)(passage->cells.columns + passage->cells.rows);
    while (*budget > 0 && search_make_room(search, most)) {
        const jumper from = {search, &passage->rows, &passage->columns, queue_pop(search)};
        const search_node node = search->nodes[from.parent];
        --*budget;
        if (from.parent == 0 || lam_cell_equal(node_cell(&node), search->goal)) {
            return true;
        }
        for (uint32_t left = headings_from(passage, &node); left; left &= left - 1) {
            const uint32_t heading = (uint32_t)lowest_bit(left);
            if (heading % 2) {
                jump_diagonal(&from, node_cell(&node), heading, node.cost);
            } else {
                jump_straight(&from, node_cell(&node), heading, node.cost);
            }
        }
    }
    return false;
}
