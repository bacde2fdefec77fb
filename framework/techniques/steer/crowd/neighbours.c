/* Finds an agent's neighbours. They are listed for all beforehand, in the order of cells, where
 * one's search leaves the next one's in the cache. An agent searches in its own step only if it has
 * too many for a list, or wants another circle than its last step foretold. Both find the same. */
#include "sift.h"

enum {
    MOST_FOUND = 32, /* beyond which they are dealt with before the search goes on */
    /* In a heap of bodies these are enough to find a way out, and the rest would take n * n. */
    MOST_OVERLAPS = 32,
    FETCH_AHEAD = 2, /* ids */
    LISTS_AT_ONCE = 32,
    MOST_SPANS = 16, /* for a list */
};

/* One that rests wakes for movers this much beyond its sight, so that it is planning again by the
 * time that they matter. */
static const float WAKING_SIGHT = 1.6f;

/* From `CROWD_SIFTED - count` on, a mask for the first `count` ids. */
static const uint32_t FIRST_IDS[2 * CROWD_SIFTED] = {~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U};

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

static inline uint32_t sifted_of(uint32_t first, uint32_t end) {
    return end - first < CROWD_SIFTED ? end - first : CROWD_SIFTED;
}

typedef struct search {
    const lam_crowd *crowd;
    crowd_circle circle;
    crowd_taker *take;
    crowd_look *look;
    uint32_t *ids; /* with room for CROWD_SIFTED more */
    uint32_t count;
} search;

/* Most spans take one turn of the loop, even when empty, which spares a branch that is hard to
 * predict. */
LANES_INLINE bool search_span(search *own, crowd_sieve *sift, uint32_t first, uint32_t end) {
    do {
        own->count +=
            sift(own->crowd, &own->circle, first, sifted_of(first, end), own->ids + own->count);
        if (own->count > MOST_FOUND) {
            if (!own->take(own->look, own->ids, own->count)) {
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

static inline lam_vec2 center_of(const lam_crowd *crowd, lam_vec2 position, lam_vec2 ahead) {
    const lam_vec2 center = lam_vec2_add(position, ahead);
    return crowd->wraps ? lam_plane_wrap(&crowd->plane, center) : center;
}

/* Bodies in a row, which are to be tested for one of the lists in the making. */
typedef struct span {
    uint32_t first, end;
    uint32_t list;
} span;

/* Returns how many it has written, or more than MOST_SPANS if they do not fit. */
LANES_INLINE uint32_t find_spans(const lam_crowd *crowd, const crowd_circle *circle, uint32_t list,
                                 span *spans) {
    uint32_t count = 0;
    for (const crowd_tier *tier = crowd->tiers; tier < crowd->tiers + crowd->tier_count; tier++) {
        const window cells = window_on(tier, circle->center, circle->radius + tier->radius);
        if (count + 2 * cells.rows > MOST_SPANS) {
            return MOST_SPANS + 1;
        }
        for (uint32_t row = 0; row < cells.rows; row++) {
            const uint32_t *starts = row_starts(crowd, tier, cells.row + row);
            spans[count++] = (span){starts[cells.column], starts[cells.end_column], list};
            if (cells.wrapped > 0) {
                spans[count++] = (span){starts[0], starts[cells.wrapped], list};
            }
        }
    }
    return count;
}

/* Each stage has a short loop of its own, so that the processor can be at many turns of it at once.
 */
LANES_INLINE void list_some(const lam_crowd *crowd, uint32_t first, uint32_t end,
                            crowd_sieve *sift) {
    crowd_circle circles[LISTS_AT_ONCE];
    uint32_t wanted = 0;
    for (uint32_t i = first; i < end; i++) {
        const uint32_t id = crowd->ids[i];
        const crowd_list *list = &crowd->lists[id];
        const lam_vec2 position = {crowd->xs[i], crowd->ys[i]};
        circles[wanted] = (crowd_circle){center_of(crowd, position, list->ahead), list->radius, id};
        wanted += (crowd->marks[id] & (CROWD_LOOKS | CROWD_PLANS)) != 0;
        lam_prefetch(
            &crowd->lists[crowd->ids[i + LISTS_AT_ONCE < crowd->count ? i + LISTS_AT_ONCE : i]], 1);
    }

    span spans[LISTS_AT_ONCE * MOST_SPANS];
    uint32_t counts[LISTS_AT_ONCE];
    uint32_t span_count = 0;
    for (uint32_t i = 0; i < wanted; i++) {
        const uint32_t more = find_spans(crowd, &circles[i], i, spans + span_count);
        span_count += more <= MOST_SPANS ? more : 0;
        counts[i] = more <= MOST_SPANS ? 0 : CROWD_LISTED + 1;
    }

    uint32_t found[LISTS_AT_ONCE][2 * CROWD_SIFTED] = {0};
    for (const span *part = spans; part < spans + span_count; part++) {
        uint32_t count = counts[part->list];
        for (uint32_t at = part->first; count <= CROWD_LISTED; at += CROWD_SIFTED) {
            count += sift(crowd, &circles[part->list], at, sifted_of(at, part->end),
                          found[part->list] + count);
            if (at + CROWD_SIFTED >= part->end) {
                break;
            }
        }
        counts[part->list] = count;
    }

    for (uint32_t i = 0; i < wanted; i++) {
        crowd_list *list = &crowd->lists[circles[i].but];
        const uint32_t *kept =
            FIRST_IDS + CROWD_SIFTED - (counts[i] <= CROWD_LISTED ? counts[i] : 0);
        uint32_t ids[CROWD_SIFTED];
        for (uint32_t j = 0; j < CROWD_SIFTED; j++) {
            ids[j] = found[i][j] & kept[j];
        }
        memcpy(list, ids, sizeof *list);
        list->radius = counts[i] <= CROWD_LISTED ? circles[i].radius : 0;
    }
}

LANES_INLINE void list_batch(const lam_crowd *crowd, uint32_t batch, crowd_sieve *sift) {
    const lam_crowd fixed = *crowd; /* which no store can then be feared to change */
    const uint32_t start = batch * CROWD_BATCH;
    const uint32_t end = fixed.count - start < CROWD_BATCH ? fixed.count : start + CROWD_BATCH;
    for (uint32_t first = start; first < end; first += LISTS_AT_ONCE) {
        list_some(&fixed, first, end - first < LISTS_AT_ONCE ? end : first + LISTS_AT_ONCE, sift);
    }
}

LANES_INLINE bool search_all(crowd_look *look, const crowd_circle *circle, crowd_taker *take,
                             crowd_sieve *sift) {
    uint32_t ids[MOST_FOUND + CROWD_SIFTED + LANES];
    search own = {look->crowd, *circle, take, look, ids};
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

bool lami_crowd_search(crowd_look *look, lam_vec2 ahead, float radius, crowd_taker *take) {
    const crowd_circle circle = {center_of(look->crowd, look->position, ahead), radius,
                                 look->agent->body.id};
#ifdef LAM_HAS_AVX2
    if (look->crowd->vectors == LAM_VECTORS_AVX2) {
        return search_all_avx2(look, &circle, take);
    }
#endif
    return search_all(look, &circle, take, sift_by_lanes);
}

static inline uint32_t own_marks(const crowd_look *look) {
    const uint32_t id = look->agent->body.id;
    return id - 1 < look->crowd->last_id ? look->crowd->marks[id] : 0;
}

/* Agents are steered in the order of their ids, as a rule, and their neighbours lie anywhere. */
static inline void fetch_ahead(const lam_crowd *crowd, uint32_t id) {
    lam_prefetch(&crowd->lists[id + CROWD_SIFTED - 1], 1);
    for (uint32_t i = 0; i < LANES; i++) {
        const uint32_t other = crowd->lists[id + FETCH_AHEAD].ids[i];
        lam_prefetch(&crowd->members[other <= crowd->last_id ? other : 0], 1);
    }
}

/* Hands over all who reach into a circle, unless the taker stops it. False if it does. */
LANES_INLINE bool find(crowd_look *look, enum crowd_mark kind, float radius, crowd_taker *take) {
    const lam_crowd *crowd = look->crowd;
    const uint32_t id = look->agent->body.id;
    if ((own_marks(look) & kind) == 0 || crowd->lists[id].radius != radius) {
        return lami_crowd_search(look, kind == CROWD_PLANS ? look->ahead : lam_vec2_make(0, 0),
                                 radius, take);
    }
    fetch_ahead(crowd, id);
    const crowd_list *list = &crowd->lists[id];
    if (list->ids[0] == 0) {
        return true;
    }
    uint32_t ids[CROWD_LISTED + LANES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < CROWD_LISTED; i++) {
        ids[i] = list->ids[i];
        count += ids[i] != 0;
    }
    return take(look, ids, count);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a crowd_taker */
static bool are_still(crowd_look *look, uint32_t *ids, uint32_t count) {
    uint32_t marks = 0;
    for (uint32_t i = 0; i < count; i++) {
        marks |= look->crowd->marks[ids[i]];
    }
    return (marks & CROWD_STIRS) == 0;
}

bool lami_crowd_is_stirred(crowd_look *look) {
    const float radius = WAKING_SIGHT * (look->range + look->state->sight);
    return !lami_crowd_search(look, lam_vec2_make(0, 0), radius, are_still);
}

static inline bool weigh_found(crowd_look *look, uint32_t *ids, uint32_t count) {
    const lam_crowd_agent *agent = look->agent;
    if ((agent->tags | agent->ignored | agent->target | (own_marks(look) & CROWD_HUNTED)) != 0) {
        count = lami_crowd_choose(look, ids, count);
    }
    memset(ids + count, 0, LANES * sizeof *ids);
    if (look->survey) {
        lami_crowd_weigh_and_survey(look, ids, count);
    } else {
        lami_crowd_weigh(look, ids, count);
    }
    return look->overlaps < MOST_OVERLAPS;
}

void lami_crowd_look_round(crowd_look *look) {
    if (look->survey) {
        const float close = lam_max(look->range, look->agent->body.radius + crowd_asking_gap(look));
        find(look, CROWD_PLANS, crowd_planning_radius(look->state, look->ahead, close),
             weigh_found);
    } else {
        find(look, CROWD_LOOKS, look->range, weigh_found);
    }
}
