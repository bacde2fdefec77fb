/* A Moving AI map before it becomes tiles: which part of it is played, and at what scale. */
#ifndef RTS_GAME_LEVEL_SOURCE_H
#define RTS_GAME_LEVEL_SOURCE_H

#include "level_ground.h"

enum {
    LEAST_ACROSS = 128, /* tiles along the longer side */
    MOST_ACROSS = 171,  /* a third of 512 */
    LEAST_BREADTH = 32, /* along the shorter */
    USUAL_AREA = 13000, /* open tiles */
    WIDEST_LEDGE = 6, /* tiles; ground that is no wider is worth no way on a map of broad fields */
    SHORT_DETOUR = 6, /* tiles that an army may go round, rather than be given a way */
    NO_CELL = -1,
};

/* The part of the map that is played. Its cells may be finer than the file's. */
typedef struct source {
    lam_arena *arena;
    int32_t columns, rows;
    uint8_t *ground; /* grass only where the largest piece of open ground is */
    float scale;     /* cells across a tile; at least 1 */
    int32_t *queue, *marks;
    float passage;  /* the usual width of its open ground, in tiles */
    int32_t search; /* the number of the latest, which is what it marks cells with */
} source;

static inline int32_t least_of(int32_t first, int32_t second) {
    return first < second ? first : second;
}

static inline int32_t most_of(int32_t first, int32_t second) {
    return first > second ? first : second;
}

static inline lam_cell cell_in(const source *map, int32_t index) {
    return (lam_cell){index % map->columns, index / map->columns};
}

/* The open cell one step on, or NO_CELL. */
static inline int32_t step_in(const source *map, int32_t index, uint32_t direction) {
    const lam_cell cell = level_step(cell_in(map, index), LEVEL_STEPS[direction]);
    const int32_t next = cell.row * map->columns + cell.column;
    return cell.column >= 0 && cell.column < map->columns && cell.row >= 0 &&
                   cell.row < map->rows && map->ground[next] == MODEL_GRASS
               ? next
               : NO_CELL;
}

bool source_make(source *map, int32_t columns, int32_t rows);

/* Marks the cells that a walk comes to within a square round its start, until it finds `goal`.
 * Returns how many, which are left in the queue. */
int32_t source_flood(source *map, int32_t start, int32_t reach, int32_t goal);

/* Fills all open ground but the largest piece. Returns its size. */
int32_t source_keep_largest(source *map);

/* Replaces the map with the part that is played, and returns the file's cells across a tile; or 0
 * if memory runs out. A map that is too fine to shrink so far loses its outskirts instead. */
float source_frame(source *map, int32_t area);

#endif
