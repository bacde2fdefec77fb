/* Lists every agent's neighbours before any is steered. It goes in the order of cells, where one's
 * search leaves the next one's in the cache. */
#include "../../bits.h"
#include "../../wide.h"
#include "sift.h"

enum {
    LISTS_AT_ONCE = 32
};

/* From `CROWD_SIFTED - count` on, a mask for the first `count` ids. */
static const uint32_t FIRST_IDS[2 * CROWD_SIFTED] = {~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U};

/* A list in the making. */
typedef struct draft {
    crowd_circle circle;
    uint32_t count; /* more than CROWD_LISTED once they do not fit */
    uint32_t ids[2 * CROWD_SIFTED];
} draft;

/* Most spans take one turn of the loop, even when empty, which spares a branch that is hard to
 * predict. */
LANES_INLINE uint32_t add_span(const lam_crowd *crowd, const crowd_circle *circle, uint32_t first,
                               uint32_t end, uint32_t *ids, uint32_t count, crowd_sieve *sift) {
    for (; count <= CROWD_LISTED; first += CROWD_SIFTED) {
        count += sift(crowd, circle, first, end - first, ids + count);
        if (!LAM_RARELY(end - first > CROWD_SIFTED)) {
            break;
        }
    }
    return count;
}

LANES_INLINE void add_tier(const lam_crowd *crowd, const crowd_tier *tier, draft *list,
                           crowd_sieve *sift) {
    const crowd_circle circle = list->circle;
    const crowd_window cells = crowd_window_on(tier, &circle);
    uint32_t count = list->count;
    for (uint32_t row = cells.row; row != cells.row + cells.rows; row++) {
        const uint32_t *starts = crowd_row_starts(crowd, tier, row);
        count = add_span(crowd, &circle, starts[cells.column], starts[cells.end_column], list->ids,
                         count, sift);
        if (LAM_RARELY(cells.wrapped > 0)) {
            count =
                add_span(crowd, &circle, starts[0], starts[cells.wrapped], list->ids, count, sift);
        }
    }
    list->count = count;
}

/* Each stage has a loop of its own, so that the processor can be at many turns of it at once. */
LANES_INLINE void list_some(const lam_crowd *crowd, const uint32_t *ids, uint32_t count,
                            draft *drafts, crowd_sieve *sift) {
    draft *end = drafts;
    for (uint32_t i = 0; i < count; i++) {
        const crowd_list *list = &crowd->lists[ids[i]];
        end->circle = (crowd_circle){list->center, list->radius, ids[i]};
        end->count = 0;
        end += list->radius > 0;
    }
    for (uint32_t i = 0; i < crowd->tier_count; i++) {
        const crowd_tier tier = crowd->tiers[i];
        for (draft *list = drafts; list < end; list++) {
            add_tier(crowd, &tier, list, sift);
        }
    }
    for (const draft *made = drafts; made < end; made++) {
        const bool fits = made->count <= CROWD_LISTED;
        uint32_t masks[CROWD_SIFTED];
        uint32_t kept[CROWD_SIFTED];
        memcpy(masks, FIRST_IDS + CROWD_SIFTED - (fits ? made->count : 0), sizeof masks);
        memcpy(kept, made->ids, sizeof kept);
        for (uint32_t i = 0; i < CROWD_SIFTED; i++) {
            kept[i] &= masks[i];
        }
        crowd_list *list = &crowd->lists[made->circle.but];
        memcpy(list, kept, sizeof *list);
        if (fits) {
            list->radius = made->circle.radius;
        }
    }
}

/* An agent's list lies anywhere. */
static inline void fetch_lists(const lam_crowd *crowd, uint32_t first, uint32_t count) {
    const uint32_t end = first + count < crowd->count ? first + count : crowd->count;
    for (uint32_t i = first; i < end; i++) {
        lam_prefetch(&crowd->lists[crowd->ids[i]], 1);
    }
}

static void list_by_lanes(const lam_crowd *crowd, uint32_t start, uint32_t end) {
    draft drafts[LISTS_AT_ONCE] = {0};
    for (uint32_t first = start; first < end; first += LISTS_AT_ONCE) {
        fetch_lists(crowd, first + LISTS_AT_ONCE, LISTS_AT_ONCE);
        list_some(crowd, crowd->ids + first,
                  end - first < LISTS_AT_ONCE ? end - first : LISTS_AT_ONCE, drafts, sift_by_lanes);
    }
}

#ifdef LAM_HAS_AVX2

/* Where eight agents' neighbours may be, if that is two short spans for each. */
typedef struct two_spans {
    wide_int firsts[2], counts[2];
    uint32_t others; /* a bit for each that has more to look through */
    uint32_t simple; /* and for each that has not; one that looks for nobody is in neither */
} two_spans;

/* As crowd_cells_at(). */
WIDE_INLINE wide_int cells_at(const crowd_axis *axis, wide places) {
    const wide cells = (places - axis->origin) * axis->cells_per_length + CROWD_FARTHEST_CELL;
    return __builtin_convertvector(
        wide_min(wide_positive(cells), wide_all(2 * CROWD_FARTHEST_CELL)), wide_int);
}

WIDE_INLINE wide_int starts_at(const lam_crowd *crowd, wide_int cells) {
    const wide_int bytes = cells * (int32_t)sizeof *crowd->starts;
    uint32_t offsets[WIDE];
    memcpy(offsets, &bytes, sizeof offsets);
    return wide_gather(crowd->starts, offsets);
}

/* For a crowd of one tier. */
WIDE_INLINE two_spans find_spans(const lam_crowd *crowd, const uint32_t ids[WIDE]) {
    const void *lists[WIDE];
    for (uint32_t lane = 0; lane < WIDE; lane++) {
        lists[lane] = &crowd->lists[ids[lane]];
    }
    const wide4 circle = wide_read(lists, offsetof(crowd_list, center));
    const crowd_tier *tier = &crowd->tiers[0];
    const int32_t width = (int32_t)tier->across.count;
    const int32_t last_row = (int32_t)tier->down.count - 1;
    const wide half = circle.at[3] + tier->radius;
    const wide_int left = cells_at(&tier->across, circle.at[0] - half);
    const wide_int top = cells_at(&tier->down, circle.at[1] - half);
    const wide_int more_rows = cells_at(&tier->down, circle.at[1] + half) - top;
    const wide_int column = left & (width - 1);
    const wide_int columns = cells_at(&tier->across, circle.at[0] + half) - left + 1;
    wide_int fits = (more_rows <= (last_row > 0)) & (column + columns <= width);
    two_spans found;
    for (int32_t row = 0; row < 2; row++) {
        const wide_int cell = ((top + row) & last_row) * width + column;
        found.firsts[row] = starts_at(crowd, cell);
        found.counts[row] =
            starts_at(crowd, cell + (columns & fits & (more_rows >= row))) - found.firsts[row];
        fits &= found.counts[row] <= CROWD_SIFTED;
    }
    const wide_int looks = circle.at[3] > 0;
    found.simple = wide_bits(looks & fits);
    found.others = wide_bits(looks & ~fits);
    return found;
}

WIDE_INLINE void list_two_spans(const lam_crowd *crowd, uint32_t id, const two_spans *spans,
                                int32_t lane) {
    crowd_list *list = &crowd->lists[id];
    const crowd_circle circle = {list->center, list->radius, id};
    const sifting upper = sift_eight(crowd, &circle, (uint32_t)spans->firsts[0][lane],
                                     (uint32_t)spans->counts[0][lane]);
    const sifting lower = sift_eight(crowd, &circle, (uint32_t)spans->firsts[1][lane],
                                     (uint32_t)spans->counts[1][lane]);
    const uint32_t above = (uint32_t)__builtin_popcount(upper.bits);
    const uint32_t count = above + (uint32_t)__builtin_popcount(lower.bits);
    if (LAM_RARELY(count > CROWD_LISTED)) {
        *list = (crowd_list){0};
        return;
    }
    wide_int from_upper;
    wide_int kept;
    memcpy(&from_upper, FIRST_IDS + CROWD_SIFTED - above, sizeof from_upper);
    memcpy(&kept, FIRST_IDS + CROWD_SIFTED - count, sizeof kept);
    const wide ids =
        wide_choose(from_upper, (wide)sift_pack(upper, 0), (wide)sift_pack(lower, above));
    const wide made =
        _mm256_blend_ps(wide_where(kept, ids), wide_all(circle.radius), 1 << CROWD_LISTED);
    memcpy(list, &made, sizeof *list);
}

/* Returns how many of the ids it has left for list_some(). */
WIDE_INLINE uint32_t list_simple_ones(const lam_crowd *crowd, const uint32_t *ids, uint32_t groups,
                                      uint32_t *left) {
    two_spans spans[LISTS_AT_ONCE / WIDE];
    for (size_t group = 0; group < groups; group++) {
        spans[group] = find_spans(crowd, ids + group * WIDE);
    }
    uint32_t simple = 0;
    uint32_t others = 0;
    for (uint32_t group = 0; group < groups; group++) {
        simple |= spans[group].simple << group * WIDE;
        others |= spans[group].others << group * WIDE;
    }
    for (; simple != 0; simple &= simple - 1) {
        const uint32_t at = (uint32_t)lowest_bit(simple);
        list_two_spans(crowd, ids[at], &spans[at / WIDE], (int32_t)(at % WIDE));
    }
    uint32_t count = 0;
    for (; others != 0; others &= others - 1) {
        left[count++] = ids[lowest_bit(others)];
    }
    return count;
}

LAM_TARGET_AVX2 static void list_by_avx2(const lam_crowd *given, uint32_t start, uint32_t end) {
    const lam_crowd crowd = *given; /* which no store can then be feared to change */
    draft drafts[LISTS_AT_ONCE] = {0};
    for (uint32_t first = start; first < end; first += LISTS_AT_ONCE) {
        const uint32_t *ids = crowd.ids + first;
        uint32_t count = end - first < LISTS_AT_ONCE ? end - first : LISTS_AT_ONCE;
        uint32_t left[LISTS_AT_ONCE];
        fetch_lists(&crowd, first + LISTS_AT_ONCE, LISTS_AT_ONCE);
        if (crowd.tier_count == 1 && count == LISTS_AT_ONCE) {
            count = list_simple_ones(&crowd, ids, LISTS_AT_ONCE / WIDE, left);
            ids = left;
        }
        list_some(&crowd, ids, count, drafts, sift_by_avx2);
    }
}

#endif

void lami_crowd_list_neighbours(void *context, uint32_t batch) {
    const lam_crowd *crowd = context;
    const uint32_t start = batch * CROWD_BATCH;
    const uint32_t end = crowd->count - start < CROWD_BATCH ? crowd->count : start + CROWD_BATCH;
#ifdef LAM_HAS_AVX2
    if (crowd->vectors == LAM_VECTORS_AVX2) {
        list_by_avx2(crowd, start, end);
        return;
    }
#endif
    list_by_lanes(crowd, start, end);
}
