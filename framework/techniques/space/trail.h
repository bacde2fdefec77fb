/* The inside of a lam_trail. */
#ifndef LAMINA_SPACE_TRAIL_H
#define LAMINA_SPACE_TRAIL_H

#include <lamina/techniques/space/trail.h>

/* So that a cell's number, with a whole tread added, fits in 32 bits. */
#define TRAIL_FURTHEST_CELL 1e9

typedef struct trail_mark {
    int32_t column, row;
    lam_vec2 position, way;
    uint64_t who;
    uint64_t order; /* of laying, which tells apart those of one moment */
    double time;
    float strength; /* at that time */
} trail_mark;

typedef struct trail_axis {
    double origin, cell_size;
    int32_t lap; /* cells; 0 where it does not wrap */
} trail_axis;

struct lam_trail {
    lam_trail_def def;
    trail_axis x, y;
    double clock;
    uint64_t laid;
    trail_mark *marks; /* some may have faded away */
    uint32_t count;
    uint32_t *buckets; /* one more than a mark's index, by open addressing; at most half full */
    uint32_t bucket_count;
};

/* In cells from the origin. */
static inline double trail_measure(const trail_axis *axis, float coordinate) {
    return ((double)coordinate - axis->origin) / axis->cell_size;
}

static inline int32_t trail_fold(const trail_axis *axis, int64_t cell) {
    return (int32_t)(axis->lap > 0 ? (cell % axis->lap + axis->lap) % axis->lap : cell);
}

static inline bool trail_covers(const lam_trail *trail, lam_vec2 point) {
    return fabs(trail_measure(&trail->x, point.x)) <= TRAIL_FURTHEST_CELL &&
           fabs(trail_measure(&trail->y, point.y)) <= TRAIL_FURTHEST_CELL;
}

/* The bucket that has a cell's mark, or else the empty one where it belongs. */
uint32_t *lami_trail_bucket(const lam_trail *trail, int32_t column, int32_t row);

/* As it has faded; 0 once it is forgotten. */
float lami_trail_strength(const lam_trail *trail, const trail_mark *mark);

#endif
