/* Reading and drawing a trail. */
#include "trail.h"

const lam_table *lam_footprint_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_footprint, found, LAM_BOOL), LAM_FIELD(lam_footprint, position, LAM_VEC2),
        LAM_FIELD(lam_footprint, way, LAM_VEC2),   LAM_FIELD(lam_footprint, who, LAM_UINT64),
        LAM_FIELD(lam_footprint, age, LAM_FLOAT),  LAM_FIELD(lam_footprint, strength, LAM_FLOAT),
    };
    static const lam_table table = LAM_TABLE(lam_footprint, fields);
    return &table;
}

static lam_footprint read_mark(const lam_trail *trail, const trail_mark *mark) {
    const float strength = mark ? lami_trail_strength(trail, mark) : 0;
    if (!mark || strength == 0) {
        return (lam_footprint){0};
    }
    return (lam_footprint){
        true, mark->position, mark->way, mark->who, (float)(trail->clock - mark->time), strength};
}

static const trail_mark *mark_in(const lam_trail *trail, int64_t column, int64_t row) {
    const uint32_t bucket =
        *lami_trail_bucket(trail, trail_fold(&trail->x, column), trail_fold(&trail->y, row));
    return bucket != 0 ? &trail->marks[bucket - 1] : NULL;
}

static int64_t cell_of(const trail_axis *axis, float coordinate) {
    return (int64_t)floor(trail_measure(axis, coordinate));
}

lam_footprint lam_trail_at(const lam_trail *trail, lam_vec2 point) {
    if (!trail_covers(trail, point)) {
        return (lam_footprint){0};
    }
    return read_mark(trail,
                     mark_in(trail, cell_of(&trail->x, point.x), cell_of(&trail->y, point.y)));
}

bool lam_trail_next(const lam_trail *trail, uint32_t *cursor, lam_footprint *footprint) {
    while (*cursor < trail->count) {
        *footprint = read_mark(trail, &trail->marks[(*cursor)++]);
        if (footprint->found) {
            return true;
        }
    }
    return false;
}

typedef struct search {
    const lam_trail *trail;
    const lam_trail_query *query;
    bool by_strength;
    const lam_footprint *taken; /* to keep clear of */
    uint32_t taken_count;
    lam_footprint best;
    uint64_t order; /* of the best */
} search;

static void consider(search *work, const trail_mark *mark) {
    const lam_trail_query *query = work->query;
    const lam_plane *plane = &work->trail->def.plane;
    if (!mark || (!work->by_strength && mark->order < work->order)) {
        return;
    }
    const lam_vec2 offset = lam_plane_offset(plane, query->center, mark->position);
    if (!(lam_vec2_length(offset) <= query->range)) {
        return;
    }
    const lam_footprint print = read_mark(work->trail, mark);
    bool is_better = print.found && print.strength >= query->least &&
                     (work->by_strength && print.strength != work->best.strength
                          ? print.strength > work->best.strength
                          : mark->order > work->order);
    for (uint32_t i = 0; is_better && i < work->taken_count; i++) {
        is_better =
            lam_plane_distance(plane, work->taken[i].position, print.position) > query->spacing;
    }
    if (is_better && (!query->accept || query->accept(query->user, &print, offset))) {
        work->best = print;
        work->order = mark->order;
    }
}

/* Reads the cells in range or all the marks, whichever are fewer. The answer is the same. */
static lam_footprint find(search work) {
    const lam_trail *trail = work.trail;
    const lam_trail_query *query = work.query;
    if (!query || !trail_covers(trail, query->center) ||
        !(query->range >= 0 && query->least >= 0 && query->spacing >= 0)) {
        return work.best;
    }
    /* A cell more, since rounding may put a footprint just outside its own. */
    const double columns = ceil((double)query->range / trail->x.cell_size) + 1;
    const double rows = ceil((double)query->range / trail->y.cell_size) + 1;
    if ((2 * columns + 1) * (2 * rows + 1) >= trail->count) {
        for (uint32_t i = 0; i < trail->count; i++) {
            consider(&work, &trail->marks[i]);
        }
        return work.best;
    }
    const int64_t column = cell_of(&trail->x, query->center.x);
    const int64_t row = cell_of(&trail->y, query->center.y);
    for (int64_t down = -(int64_t)rows; down <= (int64_t)rows; down++) {
        for (int64_t across = -(int64_t)columns; across <= (int64_t)columns; across++) {
            consider(&work, mark_in(trail, column + across, row + down));
        }
    }
    return work.best;
}

lam_footprint lam_trail_freshest(const lam_trail *trail, const lam_trail_query *query) {
    return find((search){trail, query});
}

uint32_t lam_trail_most_trodden(const lam_trail *trail, const lam_trail_query *query,
                                lam_footprint *found, uint32_t capacity) {
    uint32_t count = 0;
    while (found && count < capacity) {
        const lam_footprint next = find((search){trail, query, true, found, count});
        if (!next.found) {
            break;
        }
        found[count++] = next;
    }
    return count;
}

void lam_trail_draw(const lam_trail *trail, const lam_draw *draw, lam_color color) {
    const float stroke = 0.6f * trail->def.cell_size;
    const float dot = 0.08f * trail->def.cell_size;
    uint32_t cursor = 0;
    for (lam_footprint print; lam_trail_next(trail, &cursor, &print);) {
        lam_color faded = color;
        faded.alpha = (uint8_t)((float)color.alpha * (print.strength / (print.strength + 1)));
        lam_draw_line(draw, lam_vec2_advance(print.position, print.way, -stroke), print.position,
                      faded);
        lam_draw_circle(draw, print.position, dot, faded);
    }
}
