#include "spatial_index.h"

enum {
    BATCH = 64
};

/* Matches are gathered without a branch and visited in batches: whether the next item is in range
 * is a coin toss that a processor cannot predict. */
typedef struct search {
    const lam_spatial *index;
    const spatial_tier *tier;
    lam_spatial_filter filter;
    lam_spatial_visitor *visit;
    void *context;
    uint32_t count;
    uint32_t matches[2 * BATCH];
} search;

static bool visit_matches(search *state) {
    const uint32_t count = state->count;
    state->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): `count` are written */
        const uint32_t place = state->matches[i];
        const spatial_entry *entry = &state->index->sorted[place];
        const lam_spatial_item item = {entry->position, entry->radius, entry->id,
                                       state->tier->is_mixed ? state->index->sorted_tags[place]
                                                             : state->tier->tags};
        const lam_vec2 offset =
            lam_plane_offset(&state->index->plane, state->filter.center, item.position);
        if (!state->visit(state->context, &item, offset)) {
            return false;
        }
    }
    return true;
}

static inline uint32_t gather(search *state, const lam_plane *plane, uint32_t first, uint32_t end) {
    const spatial_entry *items = state->index->sorted;
    const uint64_t *tags = state->index->sorted_tags;
    const lam_spatial_filter filter = state->filter;
    const bool takes_any = filter.tags == 0 || !state->tier->is_mixed;
    uint32_t count = state->count;
    for (uint32_t i = first; i < end; i++) {
        const lam_vec2 offset = lam_plane_offset(plane, filter.center, items[i].position);
        const float reach = filter.radius + items[i].radius;
        const uint32_t is_near = lam_vec2_length_squared(offset) <= reach * reach;
        const uint32_t is_tagged = takes_any || (tags[i] & filter.tags) != 0;
        state->matches[count] = i;
        count += is_near & is_tagged;
    }
    return count;
}

static bool scan(search *state, uint32_t first, uint32_t end) {
    const lam_plane plane = state->index->plane;
    const lam_plane endless = {0};
    const bool wraps = plane.wrap.x > 0 || plane.wrap.y > 0;
    while (first < end) {
        const uint32_t stop = end - first > BATCH ? first + BATCH : end;
        /* With a constant plane the compiler drops the tests for seams. */
        state->count =
            wraps ? gather(state, &plane, first, stop) : gather(state, &endless, first, stop);
        if (state->count >= BATCH && !visit_matches(state)) {
            return false;
        }
        first = stop;
    }
    return true;
}

static bool search_tier(search *state) {
    const spatial_tier *tier = state->tier;
    const spatial_layout *layout = &tier->layout;
    const uint32_t width = layout->x.cells;
    if (width == 1 && layout->y.cells == 1) {
        return scan(state, tier->starts[0], tier->starts[1]);
    }
    const lam_vec2 wrap = state->index->plane.wrap;
    const double reach = (double)state->filter.radius + (double)tier->largest_radius;
    const cell_run columns =
        spatial_cells_within(&layout->x, state->filter.center.x, reach, reach, wrap.x);
    const cell_run rows =
        spatial_cells_within(&layout->y, state->filter.center.y, reach, reach, wrap.y);
    const uint32_t end = columns.first + columns.count;
    for (uint32_t i = 0; i < rows.count; i++) {
        const size_t row = (rows.first + i) & (layout->y.cells - 1);
        const uint32_t *starts = tier->starts + row * width;
        if (!scan(state, starts[columns.first], starts[end < width ? end : width]) ||
            (end > width && !scan(state, starts[0], starts[end - width]))) {
            return false;
        }
    }
    return true;
}

void lam_spatial_query(const lam_spatial *index, const lam_spatial_filter *filter,
                       lam_spatial_visitor *visit, void *context) {
    if (!(filter->radius >= 0) || !lam_vec2_is_finite(filter->center)) {
        return;
    }
    search state; /* an initialiser would clear the matches, at a cost that shows */
    state.index = index;
    state.filter = *filter;
    state.visit = visit;
    state.context = context;
    state.count = 0;
    for (uint32_t i = 0; i < index->tier_count; i++) {
        state.tier = &index->tiers[i];
        if (spatial_tier_may_match(state.tier, filter->tags) &&
            !(search_tier(&state) && visit_matches(&state))) {
            return;
        }
    }
}
