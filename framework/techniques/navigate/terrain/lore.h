/* What searches by jumps have learned of the way to one goal, after the adaptive searches of
 * Koenig, Likhachev and Hernandez.
 *
 * A search that finds a path of length C, and has reached a cell in G, shows that cell to be at
 * least C - G from the goal. For the cells on the path that is exact, and the way on is known.
 * Later searches take the first for their estimate and stop at the second, so they still find a
 * shortest path. An edit makes it all stale. */
#ifndef LAMINA_TERRAIN_LORE_H
#define LAMINA_TERRAIN_LORE_H

#include "terrain_map.h"

/* Cells are numbered row by row from 1, and lengths are those of jump.c. */
typedef struct lore_mark {
    uint64_t length;
    uint32_t cell; /* 0 in an empty slot */
    uint32_t next; /* on a shortest way; 0 if `length` is only a bound */
} lore_mark;

typedef struct search_lore {
    lore_mark *marks; /* a hash table, which is never full; NULL if the finder does not learn */
    uint32_t capacity, count;
    uint32_t shift; /* from a hash to a slot */
    lam_cell goal, block;
    uint32_t revision;
    uint32_t patience; /* long searches for other goals, after which one of those takes over */
} search_lore;

static inline uint32_t lore_number(const lam_cells *cells, lam_cell cell) {
    return (uint32_t)frame_index(cells, cell) + 1;
}

static inline uint32_t lore_home(const search_lore *lore, uint32_t cell) {
    return cell * 2654435761U >> lore->shift;
}

/* The cell's mark, or the empty slot for it. */
static inline lore_mark *lore_find(const search_lore *lore, uint32_t cell) {
    uint32_t slot = lore_home(lore, cell);
    while (lore->marks[slot].cell != cell && lore->marks[slot].cell != 0) {
        slot = (slot + 1) & (lore->capacity - 1);
    }
    return &lore->marks[slot];
}

#endif
