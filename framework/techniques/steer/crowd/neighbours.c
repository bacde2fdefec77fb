/* Finds an agent's neighbours. */
#include "crowd.h"

enum {
    /* In a heap of bodies these are enough to find a way out, and the rest would take n * n. */
    MOST_OVERLAPS = 32,
};

/* The cells of one tier that a square touches. */
typedef struct window {
    uint32_t row, rows;
    uint32_t column, end_column;
    uint32_t wrapped; /* columns from the start of the row */
} window;

static inline window window_on(const crowd_tier *tier, lam_vec2 center, float half) {
    const uint32_t width = tier->across.count;
    const uint32_t left = crowd_cell_at(&tier->across, center.x - half);
    const uint32_t columns = crowd_cell_at(&tier->across, center.x + half) - left + 1;
    const uint32_t top = crowd_cell_at(&tier->down, center.y - half);
    const uint32_t rows = crowd_cell_at(&tier->down, center.y + half) - top + 1;
    const uint32_t column = left & (width - 1);
    const uint32_t end = column + (columns < width ? columns : width);
    return (window){top, rows < tier->down.count ? rows : tier->down.count, column,
                    end < width ? end : width, end < width ? 0 : end - width};
}

static inline const uint32_t *row_starts(const lam_crowd *crowd, const crowd_tier *tier,
                                         uint32_t row) {
    return crowd->starts + tier->first_cell +
           (size_t)(row & (tier->down.count - 1)) * tier->across.count;
}

bool lami_crowd_is_stirred(const lam_crowd *crowd, lam_vec2 position, float distance) {
    const uint32_t *before = crowd->stirring_before;
    uint32_t stirring = 0;
    for (uint32_t i = 0; i < crowd->tier_count; i++) {
        const window cells =
            window_on(&crowd->tiers[i], position, distance + crowd->tiers[i].radius);
        for (uint32_t row = 0; row < cells.rows; row++) {
            const uint32_t *starts = row_starts(crowd, &crowd->tiers[i], cells.row + row);
            stirring += before[starts[cells.end_column]] - before[starts[cells.column]] +
                        before[starts[cells.wrapped]] - before[starts[0]];
        }
    }
    return stirring > 0;
}

/* For each set of four bits, the places of those that are set. */
static const uint32_t PLACES_OF_BITS[1 << LANES][LANES] = {
    {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
};

/* The circle that an agent looks in, and the members that it has found there. */
typedef struct search {
    lanes2 center;
    lanes radius_squared; /* for the centres of one tier */
    uint32_t count;
    uint32_t found[CROWD_BATCH + CROWD_SCAN + LANES];
} search;

static inline uint32_t within(const lam_crowd *crowd, const search *circle, uint32_t first) {
    const lanes2 offset =
        crowd_offsets(crowd, circle->center,
                      (lanes2){lanes_load(crowd->x + first), lanes_load(crowd->y + first)});
    return lanes_bits(lanes_below(lanes2_dot(offset, offset), circle->radius_squared));
}

static inline void keep(search *circle, uint32_t first, uint32_t bits) {
    uint32_t members[LANES];
    for (uint32_t i = 0; i < LANES; i++) {
        members[i] = first + PLACES_OF_BITS[bits][i];
    }
    memcpy(circle->found + circle->count, members, sizeof members);
    circle->count += lanes_count(bits);
}

/* Most spans take one turn of the loop, even when empty, which spares a branch that is hard to
 * predict. */
static inline void search_span(crowd_look *look, search *circle, uint32_t first, uint32_t end) {
    const lam_crowd *crowd = look->crowd;
    do {
        const uint32_t left = end - first < CROWD_SCAN ? end - first : CROWD_SCAN;
        const uint32_t bits =
            (within(crowd, circle, first) | within(crowd, circle, first + LANES) << LANES) &
            ((1U << left) - 1);
        keep(circle, first, bits & ((1U << LANES) - 1));
        keep(circle, first + LANES, bits >> LANES);
        if (circle->count >= CROWD_BATCH) {
            lami_crowd_weigh(look, circle->found, circle->count);
            circle->count = 0;
            if (look->overlaps + look->coincident >= MOST_OVERLAPS) {
                return;
            }
        }
        first += CROWD_SCAN;
    } while (first < end);
}

void lami_crowd_look_round(crowd_look *look) {
    const lam_crowd *crowd = look->crowd;
    const float sight = look->state->sight;
    const lam_vec2 ahead = lam_vec2_advance(look->position, look->lean, sight);
    const lam_vec2 center = crowd->wraps ? lam_plane_wrap(&crowd->plane, ahead) : ahead;
    search circle;
    circle.center = lanes2_all(center);
    circle.count = 0;
    for (const crowd_tier *tier = crowd->tiers; tier < crowd->tiers + crowd->tier_count; tier++) {
        const float radius = look->range + sight + tier->radius;
        const window cells = window_on(tier, center, radius);
        circle.radius_squared = lanes_all(radius * radius);
        for (uint32_t row = 0; row < cells.rows; row++) {
            const uint32_t *starts = row_starts(crowd, tier, cells.row + row);
            search_span(look, &circle, starts[cells.column], starts[cells.end_column]);
            if (cells.wrapped > 0) {
                search_span(look, &circle, starts[0], starts[cells.wrapped]);
            }
        }
    }
    lami_crowd_weigh(look, circle.found, circle.count);
}
