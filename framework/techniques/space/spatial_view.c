/* Looking through a cone. Whether the next item matches is a coin toss that a processor cannot
 * predict, so items are tested in blocks that each give a byte of bits, and no branch is taken on
 * any of them. */
#include <lamina/techniques/space/spatial_view.h>

#include "../bits.h"
#include "spatial_index.h"

enum {
    BLOCKS = LAM_SPATIAL_BATCH / SPATIAL_BLOCK,
};

/* Covers the rounding of the cone's test, which near its axis or its back is about 0.001 radians.
 */
static const float cone_slack = 1.0f / 128;

/* What an item is tested against. All round is a cone with no facing and a cosine of 0. */
typedef struct probe {
    lam_plane plane;
    lam_vec2 center;
    float radius;
    lam_vec2 facing;
    float cosine;
} probe;

/* Bit i is set if item i is in the circle and the cone. It may read a whole block. */
typedef uint32_t block_test(const probe *eye, const spatial_entry *items, uint32_t count);

/* The cells of a tier that lie under a view. */
typedef struct patch {
    cell_run columns, rows;
} patch;

typedef patch patch_finder(const probe *eye, const spatial_tier *tier);

/* The blocks that have matches which are not yet handed over. */
typedef struct haul {
    uint64_t matches; /* a byte for each */
    uint32_t count;
    uint32_t firsts[BLOCKS];
    const spatial_entry *items;
    const uint64_t *item_tags; /* NULL if the whole tier has a tag that is wanted */
    uint64_t tags;
    lam_spatial_taker *take;
    void *context;
} haul;

static inline uint32_t test_plainly(const probe *eye, const spatial_entry *items, uint32_t count) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 offset = lam_plane_offset(&eye->plane, eye->center, items[i].position);
        const float squared = lam_vec2_length_squared(offset);
        const float reach = eye->radius + items[i].radius;
        const uint32_t is_near = squared <= reach * reach;
        const uint32_t is_held =
            lam_cone_holds(eye->facing, eye->cosine, offset, sqrtf(squared), items[i].radius);
        bits |= (is_near & is_held) << i;
    }
    return bits;
}

#ifdef LAM_HAS_AVX2

/* lam_plane_shorten() */
LAM_TARGET_AVX2 static inline __m256 shorten_eight(__m256 differences, float wrap) {
    if (!(wrap > 0)) {
        return differences;
    }
    const __m256 sizes = _mm256_andnot_ps(_mm256_set1_ps(-0.0f), differences);
    const __m256 laps = _mm256_floor_ps(differences / wrap + 0.5f);
    return _mm256_blendv_ps(differences, differences - wrap * laps,
                            _mm256_cmp_ps(sizes, _mm256_set1_ps(wrap / 2), _CMP_GT_OQ));
}

/* An item, and the fourth after it. */
LAM_TARGET_AVX2 static inline __m256 load_pair(const spatial_entry *item) {
    return _mm256_set_m128(_mm_loadu_ps((const void *)(item + 4)),
                           _mm_loadu_ps((const void *)item));
}

LAM_TARGET_AVX2 static inline uint32_t test_eight(const probe *eye, const spatial_entry *items,
                                                  uint32_t count) {
    const __m256 pairs[4] = {load_pair(items), load_pair(items + 1), load_pair(items + 2),
                             load_pair(items + 3)};
    const __m256 early = _mm256_unpacklo_ps(pairs[0], pairs[1]); /* x0 x1 y0 y1 */
    const __m256 late = _mm256_unpacklo_ps(pairs[2], pairs[3]);
    const __m256 radii =
        _mm256_shuffle_ps(_mm256_unpackhi_ps(pairs[0], pairs[1]),
                          _mm256_unpackhi_ps(pairs[2], pairs[3]), _MM_SHUFFLE(1, 0, 1, 0));
    const __m256 x = shorten_eight(
        _mm256_shuffle_ps(early, late, _MM_SHUFFLE(1, 0, 1, 0)) - eye->center.x, eye->plane.wrap.x);
    const __m256 y = shorten_eight(
        _mm256_shuffle_ps(early, late, _MM_SHUFFLE(3, 2, 3, 2)) - eye->center.y, eye->plane.wrap.y);

    const __m256 squared = x * x + y * y;
    const __m256 distances = _mm256_sqrt_ps(squared);
    const __m256 reaches = eye->radius + radii;
    const __m256 near = _mm256_cmp_ps(squared, reaches * reaches, _CMP_LE_OQ);
    const __m256 covering = _mm256_cmp_ps(distances, radii, _CMP_LE_OQ);
    const __m256 ahead =
        _mm256_cmp_ps(x * eye->facing.x + y * eye->facing.y, eye->cosine * distances, _CMP_GE_OQ);
    const int bits = _mm256_movemask_ps(_mm256_and_ps(near, _mm256_or_ps(covering, ahead)));
    return (uint32_t)bits & ((1u << count) - 1);
}

#endif

static void hand_over(haul *found) {
    uint32_t ids[LAM_SPATIAL_BATCH];
    uint32_t count = 0;
    for (uint64_t left = found->matches; left != 0; left &= left - 1) {
        const uint32_t bit = (uint32_t)lowest_bit(left);
        const uint32_t place = found->firsts[bit / SPATIAL_BLOCK] + bit % SPATIAL_BLOCK;
        ids[count] = found->items[place].id;
        count += !found->item_tags || (found->item_tags[place] & found->tags) != 0;
    }
    found->matches = 0;
    found->count = 0;
    if (count > 0) {
        found->take(found->context, ids, count);
    }
}

/* An empty run is tested like any other, which is cheaper than a branch. */
LAM_ALWAYS_INLINE void test_run(const probe *eye, block_test *test, uint32_t first, uint32_t end,
                                haul *found) {
    do {
        const uint32_t count = end - first < SPATIAL_BLOCK ? end - first : SPATIAL_BLOCK;
        const uint64_t bits = test(eye, found->items + first, count);
        found->matches |= bits << found->count * SPATIAL_BLOCK;
        found->firsts[found->count] = first;
        found->count += bits != 0;
        if (found->count == BLOCKS) {
            hand_over(found);
        }
        first += SPATIAL_BLOCK;
    } while (first < end);
}

/* The share of its reach that a cone extends along an axis, from its facing's parts along and
 * across that. Unless it holds the axis, that is as far as its nearer edge goes. */
static inline float extent_of(float along, float across, float cosine, float sine) {
    const float holds_axis = copysignf(1, along - cosine + cone_slack); /* 1 or -1 */
    return lam_max(along * cosine + fabsf(across) * sine, holds_axis) + cone_slack;
}

static inline float sine_of(const probe *eye) {
    return sqrtf(lam_max(1 - eye->cosine * eye->cosine, 0));
}

/* A body that covers the eye may lie on any side of it. */
static inline double span_of(float share, double reach, double largest_radius) {
    const double span = (double)share * reach;
    return span > largest_radius ? span : largest_radius;
}

/* By the rectangle round the cone. */
static inline patch find_patch_plainly(const probe *eye, const spatial_tier *tier) {
    const lam_vec2 facing = eye->facing;
    const float cosine = eye->cosine;
    const float sine = sine_of(eye);
    const double largest = (double)tier->largest_radius;
    const double reach = (double)eye->radius + largest;
    return (patch){
        spatial_cells_within(&tier->layout.x, eye->center.x,
                             span_of(extent_of(-facing.x, facing.y, cosine, sine), reach, largest),
                             span_of(extent_of(facing.x, facing.y, cosine, sine), reach, largest),
                             eye->plane.wrap.x),
        spatial_cells_within(&tier->layout.y, eye->center.y,
                             span_of(extent_of(-facing.y, facing.x, cosine, sine), reach, largest),
                             span_of(extent_of(facing.y, facing.x, cosine, sine), reach, largest),
                             eye->plane.wrap.y)};
}

#ifdef LAM_HAS_AVX2

static inline cell_run run_between(const spatial_axis *axis, bool is_short, int32_t first,
                                   int32_t last) {
    const uint32_t count = (uint32_t)last - (uint32_t)first + 1;
    return is_short && count < axis->cells ? (cell_run){(uint32_t)first & (axis->cells - 1), count}
                                           : (cell_run){0, axis->cells};
}

/* The very same sums, for the four sides at once: below and above in x, and then in y. The plane
 * must not wrap. */
LAM_TARGET_AVX2 static inline patch find_patch_at_once(const probe *eye, const spatial_tier *tier) {
    const spatial_layout *layout = &tier->layout;
    const __m128 sign = _mm_set1_ps(-0.0f);
    const __m128 outward = _mm_setr_ps(-1, 1, -1, 1);
    const __m128 facing = _mm_setr_ps(eye->facing.x, eye->facing.x, eye->facing.y, eye->facing.y);
    const __m128 along = facing * outward;
    const __m128 across = _mm_andnot_ps(sign, _mm_permute_ps(facing, _MM_SHUFFLE(0, 0, 2, 2)));
    const __m128 holds_axis =
        _mm_or_ps(_mm_and_ps(along - eye->cosine + cone_slack, sign), _mm_set1_ps(1));
    const __m128 shares =
        _mm_max_ps(along * eye->cosine + across * sine_of(eye), holds_axis) + cone_slack;

    const double largest = (double)tier->largest_radius;
    __m256d spans = _mm256_max_pd(_mm256_cvtps_pd(shares) * ((double)eye->radius + largest),
                                  _mm256_set1_pd(largest));
    spans += SPATIAL_ROUNDING * ((spans + _mm256_permute_pd(spans, 5)) / 2);
    const __m256d scale = _mm256_setr_pd(layout->x.cells_per_length, layout->x.cells_per_length,
                                         layout->y.cells_per_length, layout->y.cells_per_length);
    const __m256d counts = _mm256_cvtepi32_pd(_mm_setr_epi32(
        (int)layout->x.cells, (int)layout->x.cells, (int)layout->y.cells, (int)layout->y.cells));
    const int are_short = _mm256_movemask_pd(
        _mm256_cmp_pd((spans + _mm256_permute_pd(spans, 5)) * scale, counts, _CMP_LT_OQ));
    const __m256d center =
        _mm256_cvtps_pd(_mm_setr_ps(eye->center.x, eye->center.x, eye->center.y, eye->center.y));
    const __m256i cells = spatial_cells_of_four(center + spans * _mm256_cvtps_pd(outward), scale);
    return (patch){run_between(&layout->x, (are_short & 1) != 0, _mm256_extract_epi32(cells, 0),
                               _mm256_extract_epi32(cells, 2)),
                   run_between(&layout->y, (are_short & 4) != 0, _mm256_extract_epi32(cells, 4),
                               _mm256_extract_epi32(cells, 6))};
}

#endif

LAM_ALWAYS_INLINE void test_tier(const probe *eye, block_test *test, patch under,
                                 const spatial_tier *tier, haul *found) {
    const spatial_layout *layout = &tier->layout;
    const cell_run columns = under.columns;
    const cell_run rows = under.rows;
    const uint32_t width = layout->x.cells;
    const uint32_t end = columns.first + columns.count;
    for (uint32_t i = 0; i < rows.count; i++) {
        const size_t row = (rows.first + i) & (layout->y.cells - 1);
        const uint32_t *starts = tier->starts + row * width;
        test_run(eye, test, starts[columns.first], starts[end < width ? end : width], found);
        if (end > width) {
            test_run(eye, test, starts[0], starts[end - width], found);
        }
    }
}

LAM_ALWAYS_INLINE void test_tiers(const lam_spatial *index, const probe *eye,
                                  patch_finder *find_patch, block_test *test, haul *found) {
    for (uint32_t i = 0; i < index->tier_count; i++) {
        const spatial_tier *tier = &index->tiers[i];
        if (spatial_tier_may_match(tier, found->tags)) {
            found->item_tags = found->tags != 0 && tier->is_mixed ? index->sorted_tags : NULL;
            test_tier(eye, test, find_patch(eye, tier), tier, found);
            hand_over(found);
        }
    }
}

#ifdef LAM_HAS_AVX2
LAM_TARGET_AVX2 static void test_tiers_avx2(const lam_spatial *index, const probe *eye,
                                            haul *found) {
    if (eye->plane.wrap.x > 0 || eye->plane.wrap.y > 0) {
        test_tiers(index, eye, find_patch_plainly, test_eight, found);
        return;
    }
    /* With a constant plane the compiler drops the tests for seams. */
    const probe endless = {.center = eye->center, eye->radius, eye->facing, eye->cosine};
    test_tiers(index, &endless, find_patch_at_once, test_eight, found);
}
#endif

static void test_tiers_with(lam_vectors vectors, const lam_spatial *index, const probe *eye,
                            haul *found) {
#ifdef LAM_HAS_AVX2
    if (lam_vectors_choose(vectors) == LAM_VECTORS_AVX2) {
        test_tiers_avx2(index, eye, found);
        return;
    }
#endif
    (void)vectors;
    test_tiers(index, eye, find_patch_plainly, test_plainly, found);
}

void lam_spatial_look(const lam_spatial *index, const lam_spatial_view *view,
                      lam_spatial_taker *take, void *context) {
    const lam_spatial_filter *filter = &view->filter;
    if (!(filter->radius >= 0) || !lam_vec2_is_finite(filter->center)) {
        return;
    }
    const bool has_cone = view->facing.x != 0 || view->facing.y != 0;
    const probe eye = {index->plane, filter->center, filter->radius, view->facing,
                       has_cone ? view->cosine : 0};
    haul found; /* an initialiser would clear `firsts`, at a cost that shows */
    found.matches = 0;
    found.count = 0;
    found.items = index->sorted;
    found.tags = filter->tags;
    found.take = take;
    found.context = context;
    test_tiers_with(view->vectors, index, &eye, &found);
}
