/* Finds an agent's neighbours. */
#include "crowd.h"

enum {
    BATCH = 16, /* groups that are weighed at once */
    /* In a heap of bodies these are enough to find a way out, and the rest would take n * n. */
    MOST_OVERLAPS = 32,
};

/* The cells of one tier that a square touches. */
typedef struct window {
    uint32_t row, rows;
    uint32_t column, end_column;
    uint32_t wrapped; /* columns from the start of the row */
} window;

LANES_INLINE window window_on(const crowd_tier *tier, lam_vec2 center, float half) {
    const uint32_t width = tier->across.count;
    const crowd_axis *across = &tier->across;
    const crowd_axis *down = &tier->down;

    /* As crowd_cell_at(), for its four sides at once. */
    const lanes places = lanes_add(lanes_make(center.x, center.x, center.y, center.y),
                                   lanes_scale(lanes_make(-1, 1, -1, 1), half));
    const lanes origins = lanes_make(across->origin, across->origin, down->origin, down->origin);
    const lanes scales = lanes_make(across->cells_per_length, across->cells_per_length,
                                    down->cells_per_length, down->cells_per_length);
    const lanes cells = lanes_add(lanes_multiply(lanes_subtract(places, origins), scales),
                                  lanes_all(CROWD_FARTHEST_CELL));
    uint32_t sides[LANES];
    lanes_store_whole(
        sides, lanes_min(lanes_max(cells, lanes_all(0)), lanes_all(2 * CROWD_FARTHEST_CELL)));
    const uint32_t left = sides[0];
    const uint32_t columns = sides[1] - left + 1;
    const uint32_t top = sides[2];
    const uint32_t rows = sides[3] - top + 1;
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

static void weigh_groups(crowd_look *look, crowd_group *groups, uint32_t count) {
    const lam_crowd_agent *agent = look->agent;
    if (look->crowd->has_targets || (agent->tags | agent->ignored | agent->target) != 0) {
        for (uint32_t i = 0; i < count; i++) {
            lami_crowd_choose(look, &groups[i]);
        }
    }
    if (look->survey) {
        lami_crowd_weigh_and_survey(look, groups, count);
    } else {
        lami_crowd_weigh(look, groups, count);
    }
}

/* Adds the members of a span to the groups, and returns how many those now are. Most spans take one
 * turn of the loop, even when empty, which spares a branch that is hard to predict. */
LANES_INLINE uint32_t add_span(crowd_look *look, crowd_group *groups, uint32_t count,
                               uint32_t first, uint32_t end) {
    do {
        const uint32_t length = end - first < 2 * LANES ? end - first : 2 * LANES;
        const uint32_t bits = (1U << length) - 1;
        groups[count] = (crowd_group){first, bits & ((1U << LANES) - 1)};
        groups[count + 1] = (crowd_group){first + LANES, bits >> LANES};
        count += (length + LANES - 1) / LANES;
        first += 2 * LANES;
        if (count >= BATCH) {
            weigh_groups(look, groups, count);
            count = 0;
            first = look->overlaps > MOST_OVERLAPS ? end : first;
        }
    } while (first < end);
    return count;
}

/* Agents are steered in the order of their ids, as a rule, and those lie anywhere. So the next
 * one's neighbours are fetched into the cache during this one's turn, and the cells of the one
 * after. */
static void fetch_ahead(const lam_crowd *crowd, uint32_t id) {
    if (id > crowd->capacity || crowd->tier_count == 0) {
        return;
    }
    const uint32_t width = crowd->tiers[crowd->tier_count - 1].across.count;
    for (uint32_t row = 0; row < 3; row++) {
        const uint32_t shift = (row - 1) * width - 2;
        const uint32_t next = crowd->cell_by_id[id + 1] + shift;
        const uint32_t after = crowd->cell_by_id[id + 2] + shift;
        const uint32_t first = crowd->starts[next < crowd->cell_count ? next : 0];
        lam_prefetch(crowd->starts + (after < crowd->cell_count ? after : 0), 1);
        lam_prefetch(crowd->members + first, LANES * sizeof(crowd_member));
    }
}

void lami_crowd_look_round(crowd_look *look) {
    const lam_crowd *crowd = look->crowd;
    const lam_vec2 center =
        look->survey ? lam_vec2_add(look->position, look->survey->center) : look->position;
    const float distance = look->survey ? look->range + look->state->sight : look->range;
    crowd_group groups[BATCH + 1];
    uint32_t count = 0;
    for (const crowd_tier *tier = crowd->tiers; tier < crowd->tiers + crowd->tier_count; tier++) {
        const window cells = window_on(tier, center, distance + tier->radius);
        for (uint32_t row = 0; row < cells.rows; row++) {
            const uint32_t *starts = row_starts(crowd, tier, cells.row + row);
            count = add_span(look, groups, count, starts[cells.column], starts[cells.end_column]);
            if (cells.wrapped > 0) {
                count = add_span(look, groups, count, starts[0], starts[cells.wrapped]);
            }
        }
    }
    fetch_ahead(crowd, look->agent->body.id);
    weigh_groups(look, groups, count);
}
