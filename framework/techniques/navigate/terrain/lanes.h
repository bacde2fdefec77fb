/* A passage's bit lines as a jump reads them: once for each straight heading, so that going on is
 * always going to the next bit. The lanes east and south lie as the rows and the columns do,
 * padding included, and those west and north are the same back to front.
 *
 * A bit depends on its cell and the eight round it, and on nothing further away. */
#ifndef LAMINA_TERRAIN_LANES_H
#define LAMINA_TERRAIN_LANES_H

#include <lamina/techniques/space/cells.h>

#include "bit_lines.h"

enum {
    LANES = 4,       /* east, south, west and north */
    LANE_WINDOW = 56 /* the bits that a read of eight bytes is sure to give */
};

typedef struct lane {
    uint32_t origin, per_column, per_row; /* a cell's bit; going backward wraps round */
    uint32_t to_next;                     /* from a cell to its neighbour on the next lane's side */
    lam_cell step;
} lane;

typedef struct jump_lanes {
    uint8_t *walls; /* blocked cells */
    uint8_t *stops; /* those, and the cells beside which a wall has just ended */
    size_t size;    /* of each */
    lane ways[LANES];
} jump_lanes;

static inline uint32_t lane_place(const lane *way, int32_t column, int32_t row) {
    return way->origin + (uint32_t)column * way->per_column + (uint32_t)row * way->per_row;
}

static inline uint32_t lane_bit(const uint8_t *bits, uint32_t place) {
    return (uint32_t)bits[place / 8] >> place % 8 & 1;
}

/* Compilers make one load of this. */
static inline uint64_t lane_window(const uint8_t *bits, uint32_t place) {
    const uint8_t *at = &bits[place / 8];
    return ((uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
            (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
            (uint64_t)at[7] << 56) >>
           place % 8;
}

/* How far it is to the first bit that is set, from a place on. */
static inline uint32_t lane_scan(const uint8_t *bits, uint32_t place) {
    uint32_t passed = 0;
    uint64_t window = lane_window(bits, place);
    while (window == 0) {
        passed += LANE_WINDOW;
        window = lane_window(bits, place + passed);
    }
    return passed + (uint32_t)lowest_bit(window);
}

/* Every cell starts blocked. Release them even if this fails. */
bool lami_lanes_create(jump_lanes *lanes, const bit_lines *rows, const bit_lines *columns,
                       const lam_allocator *allocator);
void lami_lanes_release(jump_lanes *lanes, const lam_allocator *allocator);

/* Follows a change to the cells from `first` to `last`. */
void lami_lanes_follow(jump_lanes *lanes, const bit_lines *rows, const bit_lines *columns,
                       lam_cell first, lam_cell last);

#endif
