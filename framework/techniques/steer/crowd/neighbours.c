/* Finds an agent's neighbours. Most steps need only the few close by. Those are listed for all
 * beforehand, in the order of cells, where one's search leaves the next one's in the cache. An agent
 * searches in its own step only to look farther, or when it has too many for a list. */
#include "sift.h"

enum {
    MOST_FOUND = 32, /* beyond which they are dealt with before the search goes on */
    /* In a heap of bodies these are enough to find a way out, and the rest would take n * n. */
    MOST_OVERLAPS = 32,
    FETCH_AHEAD = 2, /* ids */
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

/* Deals with some that have been found, and says whether to go on. */
typedef bool crowd_taker(crowd_look *look, uint32_t *ids, uint32_t count);

typedef struct search {
    const lam_crowd *crowd;
    crowd_circle circle;
    uint32_t most;     /* that it may hold */
    crowd_taker *take; /* of more than that; without one, the search then ends */
    crowd_look *look;
    uint32_t *ids; /* with room for CROWD_SIFTED more */
    uint32_t count;
} search;

/* Most spans take one turn of the loop, even when empty, which spares a branch that is hard to
 * predict. */
LANES_INLINE bool search_span(search *own, crowd_sieve *sift, uint32_t first, uint32_t end) {
    do {
        const uint32_t length = end - first < CROWD_SIFTED ? end - first : CROWD_SIFTED;
        own->count += sift(own->crowd, &own->circle, first, length, own->ids + own->count);
        if (own->count > own->most) {
            if (!own->take || !own->take(own->look, own->ids, own->count)) {
                return false;
            }
            own->count = 0;
        }
        first += CROWD_SIFTED;
    } while (first < end);
    return true;
}

/* False if it has ended early. Otherwise the last that it has found are yet to be dealt with. */
LANES_INLINE bool search_cells(search *own, crowd_sieve *sift) {
    const lam_crowd *crowd = own->crowd;
    for (const crowd_tier *tier = crowd->tiers; tier < crowd->tiers + crowd->tier_count; tier++) {
        const window cells = window_on(tier, own->circle.center, own->circle.radius + tier->radius);
        for (uint32_t row = 0; row < cells.rows; row++) {
            const uint32_t *starts = row_starts(crowd, tier, cells.row + row);
            if (!search_span(own, sift, starts[cells.column], starts[cells.end_column]) ||
                (cells.wrapped > 0 && !search_span(own, sift, starts[0], starts[cells.wrapped]))) {
                return false;
            }
        }
    }
    return true;
}

LANES_INLINE void list_batch(lam_crowd *crowd, uint32_t batch, crowd_sieve *sift) {
    const lam_crowd fixed = *crowd; /* which no store can then be feared to change */
    const uint32_t first = batch * CROWD_BATCH;
    const uint32_t end = fixed.count - first < CROWD_BATCH ? fixed.count : first + CROWD_BATCH;
    for (uint32_t i = first; i < end; i++) {
        lam_prefetch(&fixed.lists[fixed.ids[i + CROWD_SIFTED - 1]], 1);
        const uint32_t id = fixed.ids[i];
        crowd_list *list = &fixed.lists[id];
        uint32_t ids[2 * CROWD_SIFTED];
        search own = {&fixed, {{fixed.xs[i], fixed.ys[i]}, list->range, id}, CROWD_LISTED, .ids = ids};
        if ((fixed.marks[id] & CROWD_LOOKS) != 0 && search_cells(&own, sift)) {
            memset(ids + own.count, 0, sizeof list->ids);
            memcpy(list->ids, ids, sizeof list->ids);
        } else {
            list->range = 0;
        }
    }
}

LANES_INLINE bool search_all(crowd_look *look, const crowd_circle *circle, crowd_taker *take,
                             crowd_sieve *sift) {
    uint32_t ids[MOST_FOUND + CROWD_SIFTED + LANES];
    search own = {look->crowd, *circle, MOST_FOUND, take, look, ids};
    return search_cells(&own, sift) && take(look, ids, own.count);
}

#ifdef LAM_HAS_AVX2
LAM_TARGET_AVX2 static void list_batch_avx2(lam_crowd *crowd, uint32_t batch) {
    list_batch(crowd, batch, sift_by_avx2);
}

LAM_TARGET_AVX2 static bool search_all_avx2(crowd_look *look, const crowd_circle *circle,
                                            crowd_taker *take) {
    return search_all(look, circle, take, sift_by_avx2);
}
#endif

void lami_crowd_list_neighbours(void *context, uint32_t batch) {
    lam_crowd *crowd = context;
#ifdef LAM_HAS_AVX2
    if (crowd->vectors == LAM_VECTORS_AVX2) {
        list_batch_avx2(crowd, batch);
        return;
    }
#endif
    list_batch(crowd, batch, sift_by_lanes);
}

/* Hands over all within a distance of a place, unless the taker stops it. False if it does. */
static bool find(crowd_look *look, lam_vec2 center, float distance, crowd_taker *take) {
    const crowd_circle circle = {center, distance, look->agent->body.id};
#ifdef LAM_HAS_AVX2
    if (look->crowd->vectors == LAM_VECTORS_AVX2) {
        return search_all_avx2(look, &circle, take);
    }
#endif
    return search_all(look, &circle, take, sift_by_lanes);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a crowd_taker */
static bool are_still(crowd_look *look, uint32_t *ids, uint32_t count) {
    uint32_t marks = 0;
    for (uint32_t i = 0; i < count; i++) {
        marks |= look->crowd->marks[ids[i]];
    }
    return (marks & CROWD_STIRS) == 0;
}

bool lami_crowd_is_stirred(crowd_look *look, float distance) {
    return !find(look, look->position, distance, are_still);
}

static uint32_t own_marks(const crowd_look *look) {
    const uint32_t id = look->agent->body.id;
    return id - 1 < look->crowd->last_id ? look->crowd->marks[id] : 0;
}

static bool is_choosy(const crowd_look *look) {
    const lam_crowd_agent *agent = look->agent;
    return (agent->tags | agent->ignored | agent->target | (own_marks(look) & CROWD_HUNTED)) != 0;
}

static bool weigh_found(crowd_look *look, uint32_t *ids, uint32_t count) {
    count = is_choosy(look) ? lami_crowd_choose(look, ids, count) : count;
    memset(ids + count, 0, LANES * sizeof *ids);
    if (look->survey) {
        lami_crowd_weigh_and_survey(look, ids, count);
    } else {
        lami_crowd_weigh(look, ids, count);
    }
    return look->overlaps < MOST_OVERLAPS;
}

static void weigh_listed(crowd_look *look, const crowd_list *list) {
    uint32_t ids[CROWD_LISTED + LANES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < CROWD_LISTED; i++) {
        ids[i] = list->ids[i];
        count += ids[i] != 0;
    }
    weigh_found(look, ids, count);
}

/* It surveys a circle that lies ahead of it. That must take in all that is close by, too. */
static void look_ahead(crowd_look *look) {
    const lam_vec2 ahead = look->survey->center;
    const float close = lam_max(look->range, look->agent->body.radius + crowd_asking_gap(look));
    const lam_vec2 center = lam_vec2_add(look->position, ahead);
    find(look, look->crowd->wraps ? lam_plane_wrap(&look->crowd->plane, center) : center,
         lam_max(look->range + look->state->sight, close + lam_vec2_length(ahead)), weigh_found);
}

void lami_crowd_look_round(crowd_look *look) {
    const lam_crowd *crowd = look->crowd;
    if (look->survey) {
        look_ahead(look);
        return;
    }
    const uint32_t id = look->agent->body.id;
    if ((own_marks(look) & CROWD_PRESENT) == 0 || crowd->lists[id].range != look->range) {
        find(look, look->position, look->range, weigh_found);
        return;
    }
    /* Agents are steered in the order of their ids, as a rule, and their neighbours lie anywhere. */
    const crowd_list *list = &crowd->lists[id];
    for (uint32_t i = 0; i < LANES; i++) {
        lam_prefetch(&crowd->members[list[FETCH_AHEAD].ids[i]], 1);
    }
    if (list->ids[0] != 0) {
        weigh_listed(look, list);
    }
}
