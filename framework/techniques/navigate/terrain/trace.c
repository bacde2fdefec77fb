/* From a query's ends to cells, and from a search's nodes to a path's points. */
#include "search.h"

#include <float.h>

static lam_vec2 center_of(const terrain_search *search, lam_cell cell) {
    const lam_cells *cells = &search->tariff.passage->cells;
    return terrain_wrap(search->terrain, lam_cells_center(cells, cell_wrapped(cells, cell)));
}

static bool is_clear(const terrain_search *search, lam_vec2 from, lam_vec2 to) {
    return lam_terrain_is_clear(search->terrain, from, to, search->tariff.radius);
}

/* ---- The ends ---- */

/* A circle fits nearer to a corner than its block does. From there it steps to an open cell. */
static bool step_out(const terrain_search *search, lam_vec2 point, lam_cell *cell) {
    const lam_passage *passage = search->tariff.passage;
    const lam_vec2 size = passage->cells.cell_size;
    const double range = (double)search->tariff.radius + (double)size.x + (double)size.y;
    return is_clear(search, point, point) && lami_passage_nearest(passage, point, range, 0, cell) &&
           is_clear(search, point, center_of(search, *cell));
}

bool lami_search_place(const terrain_search *search, lam_vec2 point, float snap, lam_cell *cell) {
    const lam_passage *passage = search->tariff.passage;
    return lam_passage_nearest(passage, point, 0, cell) || step_out(search, point, cell) ||
           lam_passage_nearest(passage, point, snap, cell);
}

/* The points, from the outermost in, by which a smooth path joins the centre of its first or last
 * cell to the query's end. Returns how many. */
static uint32_t approach(const terrain_search *search, lam_vec2 end, lam_cell cell,
                         lam_vec2 points[2]) {
    const lam_passage *passage = search->tariff.passage;
    const lam_vec2 center = center_of(search, cell);
    end = terrain_wrap(search->terrain, end);
    const lam_vec2 offset = lam_plane_offset(&search->terrain->plane, center, end);
    points[0] = end;
    if (is_clear(search, end, center)) {
        return offset.x != 0 || offset.y != 0;
    }
    if (!lam_cell_equal(lam_cells_at(&passage->cells, end), cell)) {
        return 0;
    }
    /* The body overlaps a wall at the end, or on the way there. Within its block it cannot. */
    const lam_vec2 size = passage->cells.cell_size;
    const float radius = search->tariff.radius;
    const lam_vec2 room = {lam_max((float)passage->block.column * size.x / 2 - radius, 0),
                           lam_max((float)passage->block.row * size.y / 2 - radius, 0)};
    const lam_vec2 inner = {center.x + lam_clamp(offset.x, -room.x, room.x),
                            center.y + lam_clamp(offset.y, -room.y, room.y)};
    const lam_vec2 nudged[] = {{inner.x, end.y}, {end.x, inner.y}, inner};
    for (uint32_t i = 0; i < LAM_COUNT(nudged); i++) {
        if (is_clear(search, nudged[i], center)) {
            const uint32_t reaches_end = is_clear(search, end, nudged[i]);
            points[reaches_end] = terrain_wrap(search->terrain, nudged[i]);
            return reaches_end + 1;
        }
    }
    return 0;
}

/* ---- The points, which are written from the last to the first ---- */

typedef struct tracer {
    const terrain_search *search;
    lam_waypoint *points;
    uint32_t count;
    lam_cell cell; /* how far back it has come */
    lam_cell step; /* the way that it is going */
    int32_t run;   /* steps since the last point */
} tracer;

static void add_point(tracer *trace, lam_vec2 position) {
    trace->points[trace->count++] = (lam_waypoint){position};
}

/* A leg goes the short way round, so it must span less than half of an axis that wraps. */
static bool is_too_long(const lam_cells *cells, lam_cell step, int32_t run) {
    return (cells->wrap_x && step.column != 0 && 2 * run >= cells->columns) ||
           (cells->wrap_y && step.row != 0 && 2 * run >= cells->rows);
}

static void go_back(tracer *trace, lam_cell step, int32_t count) {
    if (count == 0) {
        return;
    }
    if (!lam_cell_equal(step, trace->step) ||
        is_too_long(&trace->search->tariff.passage->cells, step, trace->run + count)) {
        add_point(trace, center_of(trace->search, trace->cell));
        trace->step = step;
        trace->run = 0;
    }
    trace->run += count;
    trace->cell.column += step.column * count;
    trace->cell.row += step.row * count;
}

static int32_t sign_of(int32_t value) {
    return (value > 0) - (value < 0);
}

/* A jump is a diagonal and then a straight line, either of which may be empty. */
static void undo_jump(tracer *trace, lam_cell parent) {
    const int32_t x = parent.column - trace->cell.column, y = parent.row - trace->cell.row;
    const lam_cell diagonal = {sign_of(x), sign_of(y)};
    const int32_t both = least_of(x * diagonal.column, y * diagonal.row);
    const lam_cell rest = {x - both * diagonal.column, y - both * diagonal.row};
    const lam_cell straight = {sign_of(rest.column), sign_of(rest.row)};
    go_back(trace, straight, rest.column * straight.column + rest.row * straight.row);
    go_back(trace, diagonal, both);
}

static void add_nodes(tracer *trace, uint32_t last) {
    const terrain_search *search = trace->search;
    for (const search_node *node = &search->nodes[last]; node->parent != 0;) {
        const search_node *parent = &search->nodes[node->parent];
        if (search->jumps) {
            undo_jump(trace, node_cell(parent));
        } else {
            go_back(trace, heading_step(node->heading + HEADINGS / 2U), 1);
        }
        trace->cell = node_cell(parent);
        node = parent;
    }
    add_point(trace, center_of(search, trace->cell));
}

/* Two for each jump or one for each move, the start, and two for each approach. */
static uint32_t most_points(const terrain_search *search, uint32_t last) {
    uint32_t count = 5;
    for (; last != START; last = search->nodes[last].parent) {
        count += 1U + search->jumps;
    }
    return count;
}

static void reverse(lam_waypoint *points, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const lam_waypoint kept = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = kept;
    }
}

bool lami_search_trace(terrain_search *search, uint32_t last, lam_pathfinder *finder,
                       lam_search_slice *slice) {
    const lam_path_query *query = slice->query;
    const search_node *end = &search->nodes[last];
    tracer trace = {search, lam_pathfinder_points(finder, most_points(search, last)),
                    .cell = node_cell(end)};
    if (!trace.points) {
        return false;
    }
    lam_vec2 extra[2];
    if (query->smooth && !search->falls_short && lam_cell_equal(trace.cell, search->goal)) {
        const uint32_t count = approach(search, query->to, search->goal, extra);
        for (uint32_t i = 0; i < count; i++) {
            add_point(&trace, extra[i]);
        }
    }
    add_nodes(&trace, last);
    for (uint32_t i = query->smooth ? approach(search, query->from, search->start, extra) : 0;
         i > 0; i--) {
        add_point(&trace, extra[i - 1]);
    }
    reverse(trace.points, trace.count);
    lam_pathfinder_points(finder, trace.count);
    double cost =
        search->jumps ? (double)end->length * search->jump.unit * search->least_cost : end->cost;
    if (query->smooth && !lami_path_smooth(&search->tariff, &search->smoothing, finder, trace.count,
                                           &cost, &slice->finishing)) {
        return false;
    }
    slice->cost = cost < (double)FLT_MAX ? (float)cost : FLT_MAX;
    return true;
}
