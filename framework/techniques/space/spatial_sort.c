/* Sorting a tier's items into its cells, in two steps that workers can share. First each takes a
 * run of the items, and finds their cells. Then each takes a band of the cells, and fills it, so
 * that no two write to the same cache lines. A cell's items always keep their order. */
#include "../bits.h"
#include "spatial_index.h"

#include <string.h>

enum {
    /* Every band looks at every item's cell, so more would gain little. */
    MOST_PARTS = 8,
    ITEMS_PER_PART = 2048, /* fewer are not worth waking a thread for */
    RUN = 64,              /* items to a word of bits */
};

static const uint32_t not_taken = UINT32_MAX;

/* Of some items that the tier takes. */
typedef struct summary {
    float largest_radius;
    uint32_t count;
    uint64_t tags, shared_tags;
} summary;

static const summary of_none = {.shared_tags = UINT64_MAX};

typedef struct sorting {
    lam_spatial *index;
    const spatial_tier *tier;
    uint32_t *cursors; /* for each cell */
    uint32_t first, count;
    uint32_t parts;
    summary summaries[MOST_PARTS];
} sorting;

static uint32_t start_of_part(const sorting *work, uint32_t part, uint32_t whole) {
    return work->parts > 1 ? (uint32_t)((uint64_t)whole * part / work->parts) : whole * part;
}

static inline void add_to(summary *sum, const summary *more) {
    sum->largest_radius = lam_max(more->largest_radius, sum->largest_radius);
    sum->count += more->count;
    sum->tags |= more->tags;
    sum->shared_tags &= more->shared_tags;
}

/* ---- Finding cells ---- */

static inline bool takes(const spatial_layout *layout, float radius, uint64_t tags) {
    return !(radius > layout->radius_limit) && (tags & ~layout->allowed_tags) == 0;
}

static void locate_plainly(const sorting *work, uint32_t first, uint32_t end, summary *sum) {
    const spatial_layout layout = work->tier->layout;
    const lam_spatial_rows rows = work->index->rows;
    const uint32_t *pending = work->index->pending;
    uint32_t *cells = work->index->cells;
    summary found = *sum;
    for (uint32_t i = first; i < end; i++) {
        const lam_spatial_item item = spatial_row(&rows, pending[i]);
        if (!takes(&layout, item.radius, item.tags)) {
            cells[i] = not_taken;
            continue;
        }
        const uint64_t x = spatial_cell(&layout.x, (double)item.position.x) & (layout.x.cells - 1);
        const uint64_t y = spatial_cell(&layout.y, (double)item.position.y) & (layout.y.cells - 1);
        cells[i] = (uint32_t)(y * layout.x.cells + x);
        add_to(&found, &(summary){item.radius, 1, item.tags, item.tags});
    }
    *sum = found;
}

#ifdef LAM_HAS_AVX2

LAM_TARGET_AVX2 static inline __m256 cells_of_two(const lam_vec2 *first, const lam_vec2 *second,
                                                  __m256d cells_per_length) {
    const __m128 both =
        _mm_loadh_pi(_mm_castsi128_ps(_mm_loadl_epi64((const void *)first)), (const void *)second);
    return _mm256_castsi256_ps(spatial_cells_of_four(_mm256_cvtps_pd(both), cells_per_length));
}

/* Returns where it stopped: short of the end, or at four items that the tier does not all take. */
LAM_TARGET_AVX2 static uint32_t locate_by_fours(const sorting *work, uint32_t first, uint32_t end,
                                                summary *sum) {
    const spatial_layout layout = work->tier->layout;
    const lam_spatial_rows rows = work->index->rows;
    const uint32_t *pending = work->index->pending;
    uint32_t *cells = work->index->cells;
    const __m256d scale = _mm256_setr_pd(layout.x.cells_per_length, layout.y.cells_per_length,
                                         layout.x.cells_per_length, layout.y.cells_per_length);
    const __m128i last_column = _mm_set1_epi32((int)layout.x.cells - 1);
    const __m128i last_row = _mm_set1_epi32((int)layout.y.cells - 1);
    const __m128i row_shift = _mm_cvtsi32_si128(lowest_bit(layout.x.cells));
    summary found = *sum;
    uint32_t i = first;
    for (; end - i >= 4; i += 4) {
        const lam_vec2 *points[4];
        summary with = found;
        for (uint32_t j = 0; j < 4; j++) {
            const lam_spatial_item item = spatial_row(&rows, pending[i + j]);
            points[j] = (const void *)((const char *)rows.position + item.id * rows.stride);
            add_to(&with, &(summary){item.radius, 1, item.tags, item.tags});
        }
        if (!takes(&layout, with.largest_radius, with.tags)) {
            break;
        }
        found = with;
        const __m256 mixed = /* x0 x1 x2 x3 y0 y1 y2 y3 */
            _mm256_permutevar8x32_ps(_mm256_shuffle_ps(cells_of_two(points[0], points[1], scale),
                                                       cells_of_two(points[2], points[3], scale),
                                                       _MM_SHUFFLE(2, 0, 2, 0)),
                                     _mm256_setr_epi32(0, 4, 2, 6, 1, 5, 3, 7));
        const __m128i x = _mm_castps_si128(_mm256_castps256_ps128(mixed)) & last_column;
        const __m128i y = _mm_castps_si128(_mm256_extractf128_ps(mixed, 1)) & last_row;
        _mm_storeu_si128((void *)(cells + i), x | _mm_sll_epi32(y, row_shift));
    }
    *sum = found;
    return i;
}

#endif

static void locate_part(void *context, uint32_t part) {
    sorting *work = context;
    uint32_t first = start_of_part(work, part, work->count);
    const uint32_t end = start_of_part(work, part + 1, work->count);
    summary sum = of_none;
#ifdef LAM_HAS_AVX2
    if (lam_vectors_choose(work->index->rows.vectors) == LAM_VECTORS_AVX2) {
        while (first = locate_by_fours(work, first, end, &sum), end - first >= SPATIAL_BLOCK) {
            locate_plainly(work, first, first + SPATIAL_BLOCK, &sum);
            first += SPATIAL_BLOCK;
        }
    }
#endif
    locate_plainly(work, first, end, &sum);
    work->summaries[part] = sum;
}

/* ---- Filling cells ---- */

typedef struct band {
    uint32_t first, count; /* of cells */
    bool has_all;          /* of the items */
} band;

/* A bit for each of the next RUN items that lies in a band, of the `left` that there are. */
static inline uint64_t find_in_band(band own, const uint32_t *cells, uint32_t left) {
    uint64_t bits = 0;
#ifdef LAM_HAS_AVX2
    if (left >= RUN) {
        /* SSE2 compares only with a sign, so both sides are offset by half the range. */
        const __m128i first = _mm_set1_epi32((int)(own.first ^ 1U << 31));
        const __m128i count = _mm_set1_epi32((int)(own.count ^ 1U << 31));
        for (uint32_t i = 0; i < RUN; i += 4) {
            const __m128i within = _mm_sub_epi32(_mm_loadu_si128((const void *)(cells + i)), first);
            bits |= (uint64_t)_mm_movemask_ps(_mm_castsi128_ps(_mm_cmplt_epi32(within, count)))
                    << i;
        }
        return bits;
    }
#endif
    for (uint32_t i = 0; i < left && i < RUN; i++) {
        bits |= (uint64_t)(cells[i] - own.first < own.count) << i;
    }
    return bits;
}

/* Counts the items of each cell of a band, and returns how many lie in earlier bands. */
static uint32_t count_band(const sorting *work, band own) {
    const uint32_t *cells = work->index->cells;
    const uint32_t count = work->count;
    uint32_t *counts = work->cursors;
    memset(counts + own.first, 0, own.count * sizeof *counts);
    if (own.has_all) {
        for (const uint32_t *cell = cells; cell != cells + count; cell++) {
            counts[*cell]++;
        }
        return 0;
    }
    for (uint32_t i = 0; i < count; i += RUN) {
        for (uint64_t bits = find_in_band(own, cells + i, count - i); bits != 0; bits &= bits - 1) {
            counts[cells[i + (uint32_t)lowest_bit(bits)]]++;
        }
    }
    uint32_t earlier = 0;
    for (uint32_t i = 0; own.first > 0 && i < count; i++) {
        earlier += cells[i] < own.first;
    }
    return earlier;
}

/* Turns counts into the places where their cells start. Items are about to land there in no order,
 * so those places are fetched meanwhile. */
static void add_up(uint32_t *counts, uint32_t cell_count, uint32_t place,
                   const spatial_entry *sorted) {
    const uint32_t step = 4; /* about as many cells as fill a cache line */
    uint32_t cell = 0;
    for (; cell_count - cell >= step; cell += step) {
        lam_prefetch(sorted + place, 8 * sizeof *sorted);
        for (uint32_t i = 0; i < step; i++) {
            const uint32_t held = counts[(size_t)cell + i];
            counts[(size_t)cell + i] = place;
            place += held;
        }
    }
    for (; cell < cell_count; cell++) {
        const uint32_t held = counts[cell];
        counts[cell] = place;
        place += held;
    }
}

/* `sorted_tags` is NULL if the tier needs none. */
static inline void put(const lam_spatial_rows *rows, uint32_t row, uint32_t *cursor,
                       spatial_entry *sorted, uint64_t *sorted_tags) {
    const lam_spatial_item item = spatial_row(rows, row);
    const uint32_t place = (*cursor)++;
    sorted[place] = (spatial_entry){item.position, item.radius, item.id};
    if (sorted_tags) {
        sorted_tags[place] = item.tags;
    }
}

static void fill_band(void *context, uint32_t part) {
    const sorting *work = context;
    const lam_spatial *index = work->index;
    const uint32_t cell_count = work->tier->layout.x.cells * work->tier->layout.y.cells;
    const uint32_t first = start_of_part(work, part, cell_count);
    const uint32_t count = work->count;
    const band own = {first, start_of_part(work, part + 1, cell_count) - first,
                      work->parts == 1 && work->summaries[0].count == count};
    uint32_t *cursors = work->cursors;
    spatial_entry *sorted = index->sorted;
    add_up(cursors + own.first, own.count, work->first + count_band(work, own), sorted);

    const lam_spatial_rows rows = index->rows;
    const uint32_t *cells = index->cells;
    const uint32_t *pending = index->pending;
    uint64_t *sorted_tags = work->tier->is_mixed ? index->sorted_tags : NULL;
    if (own.has_all) {
        for (size_t i = 0; i < count; i++) {
            put(&rows, pending[i], &cursors[cells[i]], sorted, sorted_tags);
        }
        return;
    }
    for (uint32_t i = 0; i < count; i += RUN) {
        for (uint64_t bits = find_in_band(own, cells + i, count - i); bits != 0; bits &= bits - 1) {
            const uint32_t at = i + (uint32_t)lowest_bit(bits);
            put(&rows, pending[at], &cursors[cells[at]], sorted, sorted_tags);
        }
    }
}

/* ---- The whole ---- */

static void run_parts(sorting *work, lam_job *task) {
    if (work->parts > 1) {
        lam_jobs_run(work->index->rows.jobs, task, work, work->parts);
    } else {
        task(work, 0);
    }
}

static uint32_t count_parts(const lam_jobs *jobs, uint32_t items) {
    const uint32_t threads = !jobs ? 1 : jobs->threads < MOST_PARTS ? jobs->threads : MOST_PARTS;
    const uint32_t parts = items / ITEMS_PER_PART < threads ? items / ITEMS_PER_PART : threads;
    return parts > 0 ? parts : 1;
}

uint32_t lami_spatial_fill_tier(lam_spatial *index, spatial_tier *tier, uint32_t *starts,
                                uint32_t first, uint32_t count) {
    /* Filling a cell moves its cursor to the start of the next, hence the shift by one. */
    sorting work = {index, tier, starts + 1, first, count, count_parts(index->rows.jobs, count)};
    run_parts(&work, locate_part);
    summary taken = of_none;
    for (uint32_t part = 0; part < work.parts; part++) {
        add_to(&taken, &work.summaries[part]);
    }
    tier->largest_radius = taken.largest_radius;
    tier->tags = taken.tags;
    tier->is_mixed = taken.tags != taken.shared_tags;
    tier->starts = starts;
    starts[0] = first;
    run_parts(&work, fill_band);

    uint32_t left = 0;
    for (uint32_t i = 0; left < count - taken.count; i++) {
        if (index->cells[i] == not_taken) {
            index->pending[left++] = index->pending[i];
        }
    }
    return left;
}
