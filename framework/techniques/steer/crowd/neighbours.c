/* Finds an agent's neighbours in its step. It searches only if it has too many for its list, or
 * wants another circle than its last step foretold. Both find the same. */
#include "sift.h"

enum {
    MOST_FOUND = 32, /* beyond which they are dealt with before the search goes on */
    /* In a heap of bodies these are enough to find a way out, and the rest would take n * n. */
    MOST_OVERLAPS = 32,
    FETCH_AHEAD = 2, /* ids; agents are steered in their order, as a rule */
};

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
    for (;; first += CROWD_SIFTED) {
        own->count += sift(own->crowd, &own->circle, first, end - first, own->ids + own->count);
        if (own->count > MOST_FOUND) {
            if (!own->take(own->look, own->ids, own->count)) {
                return false;
            }
            own->count = 0;
        }
        if (end - first <= CROWD_SIFTED) {
            return true;
        }
    }
}

/* False if it has ended early. Otherwise the last that it has found are yet to be dealt with. */
LANES_INLINE bool search_cells(search *own, crowd_sieve *sift) {
    const lam_crowd *crowd = own->crowd;
    for (const crowd_tier *tier = crowd->tiers; tier < crowd->tiers + crowd->tier_count; tier++) {
        const crowd_window cells = crowd_window_on(tier, &own->circle);
        for (uint32_t row = 0; row < cells.rows; row++) {
            const uint32_t *starts = crowd_row_starts(crowd, tier, cells.row + row);
            if (!search_span(own, sift, starts[cells.column], starts[cells.end_column]) ||
                (cells.wrapped > 0 && !search_span(own, sift, starts[0], starts[cells.wrapped]))) {
                return false;
            }
        }
    }
    return true;
}

LANES_INLINE bool search_all(crowd_look *look, const crowd_circle *circle, crowd_taker *take,
                             crowd_sieve *sift) {
    uint32_t ids[MOST_FOUND + CROWD_SIFTED + LANES];
    search own = {look->crowd, *circle, take, look, ids};
    return search_cells(&own, sift) && take(look, ids, own.count);
}

#ifdef LAM_HAS_AVX2
LAM_TARGET_AVX2 static bool search_all_avx2(crowd_look *look, const crowd_circle *circle,
                                            crowd_taker *take) {
    return search_all(look, circle, take, sift_by_avx2);
}
#endif

bool lami_crowd_search(crowd_look *look, lam_vec2 ahead, float radius, crowd_taker *take) {
    const crowd_circle circle = {crowd_place(look->crowd, lam_vec2_add(look->position, ahead)),
                                 radius, look->agent->body.id};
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

/* Hands over all who reach into a circle, unless the taker stops it. False if it does. */
LANES_INLINE bool find(crowd_look *look, enum crowd_mark kind, float radius, crowd_taker *take) {
    const lam_crowd *crowd = look->crowd;
    const uint32_t id = look->agent->body.id;
    if ((own_marks(look) & kind) == 0 || crowd->lists[id].radius != radius) {
        return lami_crowd_search(look, kind == CROWD_PLANS ? look->ahead : lam_vec2_make(0, 0),
                                 radius, take);
    }
    const crowd_list *list = &crowd->lists[id];
    lam_prefetch(list + CROWD_SIFTED - 1, 1);
    crowd_fetch_listed(crowd, list + FETCH_AHEAD);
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
    const float radius = look->range + look->state->sight;
    return !lami_crowd_search(look, lam_vec2_make(0, 0), radius, are_still);
}

static inline bool weigh_found(crowd_look *look, uint32_t *ids, uint32_t count) {
    if (crowd_is_choosy(look->agent, own_marks(look))) {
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
