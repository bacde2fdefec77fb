/* A flow field's life. */
#include "flow_lists.h"

static const float DEFAULT_DARING = 0.5f;

/* One who flees past a threat keeps this many of its own widths away, where there is room. */
static const float BERTH_WIDTHS = 3;

lam_flow *lam_flow_create(lam_terrain *terrain, const lam_influence *danger, lam_error *error) {
    if (!terrain) {
        lam_error_set(error, LAM_INVALID, "flow field: the terrain is NULL");
        return NULL;
    }
    lam_flow *flow = lam_allocate(lam_terrain_allocator(terrain), 1, sizeof *flow);
    if (!flow) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a flow field");
        return NULL;
    }
    flow->terrain = terrain;
    flow->danger = danger;
    flow->cells = *lam_terrain_cells(terrain);
    for (uint32_t way = 0; way < WAYS; way++) {
        const double x = way_step(way).column * (double)flow->cells.cell_size.x;
        const double y = way_step(way).row * (double)flow->cells.cell_size.y;
        flow->half_lengths[way] = (float)(sqrt(x * x + y * y) / 2);
    }
    flow->layers[1].flees = true;
    return flow;
}

void lam_flow_destroy(lam_flow *flow) {
    if (!flow) {
        return;
    }
    const lam_allocator *allocator = lam_terrain_allocator(flow->terrain);
    for (uint32_t i = 0; i < LAM_COUNT(flow->layers); i++) {
        lam_release(allocator, flow->layers[i].cells, flow->layers[i].cell_capacity,
                    sizeof(flow_cell));
        lam_release(allocator, flow->layers[i].patches, flow->layers[i].patch_capacity, 1);
    }
    lam_release(allocator, flow->ends, flow->end_capacity, sizeof(flow_end));
    lam_release(allocator, flow, 1, sizeof *flow);
}

/* ---- Aiming it ---- */

static bool is_amount(float value) {
    return value >= 0 && value <= LAM_MAX_LENGTH;
}

lam_status lami_flow_check(const lam_flow_def *def, lam_error *error) {
    const struct {
        const char *name;
        float value;
    } amounts[] = {{"radius", def->radius},
                   {"caution", def->caution},
                   {"snap", def->snap},
                   {"range", def->range},
                   {"daring", def->daring}};
    for (uint32_t i = 0; i < LAM_COUNT(amounts); i++) {
        if (!is_amount(amounts[i].value)) {
            return lam_error_set(error, LAM_INVALID,
                                 "flow field: %s is %g, but must be from 0 to %g", amounts[i].name,
                                 (double)amounts[i].value, (double)LAM_MAX_LENGTH);
        }
    }
    return LAM_OK;
}

lam_status lami_flow_check_goal(const lam_flow_goal *goal, uint32_t index, lam_error *error) {
    if (!is_amount(fabsf(goal->position.x)) || !is_amount(fabsf(goal->position.y))) {
        return lam_error_set(error, LAM_INVALID,
                             "flow field: goal %u is at (%g, %g), but must be within %g",
                             (unsigned)index, (double)goal->position.x, (double)goal->position.y,
                             (double)LAM_MAX_LENGTH);
    }
    if (!is_amount(goal->cost)) {
        return lam_error_set(error, LAM_INVALID,
                             "flow field: the cost of goal %u is %g, but must be from 0 to %g",
                             (unsigned)index, (double)goal->cost, (double)LAM_MAX_LENGTH);
    }
    return LAM_OK;
}

/* Along one axis: the first cell of a window that holds all within `reach` of the places from
 * `least` to `most`, and how many it has. At an edge it slides inward rather than shrink, so that a
 * field which is aimed again with the same range needs the same memory. */
static int32_t fit_axis(double least, double most, double reach, int32_t count, bool wraps,
                        int32_t *first) {
    /* A place is up to half a cell from its cell's centre; the rest is for rounding. */
    const int32_t margin = wraps ? count : frame_floor(reach + 0.75, 0, count);
    const int32_t low = frame_floor(least, 0, count - 1), high = frame_floor(most, low, count - 1);
    const int32_t size = least_of(high - low + 1 + 2 * margin, count);
    *first = least_of(most_of(low - margin, 0), count - size);
    return size;
}

/* The goals lie `stride` bytes apart. */
static flow_window window_for(const lam_flow *flow, const lam_flow_def *def, const void *goals,
                              size_t stride) {
    const lam_cells *cells = lam_terrain_cells(flow->terrain);
    if (!(def->range > 0) || def->goal_count == 0) {
        return (flow_window){{0, 0}, cells->columns, cells->rows};
    }
    lam_vec2 least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < def->goal_count; i++) {
        lam_flow_goal goal;
        memcpy(&goal, (const char *)goals + i * stride, sizeof goal);
        least = (lam_vec2){lam_min(least.x, goal.position.x), lam_min(least.y, goal.position.y)};
        most = (lam_vec2){lam_max(most.x, goal.position.x), lam_max(most.y, goal.position.y)};
    }
    flow_window window = {.cheapest = flow->terrain->range.least};
    /* See lami_flow_place(). */
    const double reach = (double)def->range / (double)window.cheapest +
                         (double)lam_max(def->snap, def->radius + 2 * flow->half_lengths[1]);
    /* A passage's cells lie further on than the ground's. */
    const lam_cell block = lam_terrain_block(flow->terrain, def->radius);
    const double x = (block.column - 1) / 2.0, y = (block.row - 1) / 2.0;
    const lam_vec2 origin = cells->origin, size = cells->cell_size;
    window.columns = fit_axis(frame_measure(least.x, origin.x, size.x) - x,
                              frame_measure(most.x, origin.x, size.x) - x, reach / (double)size.x,
                              cells->columns, cells->wrap_x, &window.corner.column);
    window.rows = fit_axis(frame_measure(least.y, origin.y, size.y) - y,
                           frame_measure(most.y, origin.y, size.y) - y, reach / (double)size.y,
                           cells->rows, cells->wrap_y, &window.corner.row);
    return window;
}

static uint32_t patches_along(int32_t cells) {
    return ((uint32_t)cells + PATCH_SIDE - 1) / PATCH_SIDE;
}

static bool furnish_layer(const lam_flow *flow, flow_layer *layer, flow_window window) {
    const lam_allocator *allocator = lam_terrain_allocator(flow->terrain);
    return lam_reserve(allocator, &layer->patches, &layer->patch_capacity,
                       (size_t)patches_along(window.columns) * patches_along(window.rows), 1) &&
           lam_reserve(allocator, &layer->cells, &layer->cell_capacity,
                       (size_t)window.columns * (size_t)window.rows + LISTS, sizeof(flow_cell));
}

/* Leaves it all zero, and so fit for any window. */
static void wipe_layer(const lam_flow *flow, flow_layer *layer) {
    if (layer->outside == 0) {
        return;
    }
    for (uint32_t patch = 0; patch < flow->patch_count; patch++) {
        if (layer->patches[patch] & SAMPLED) {
            const cell_box box = flow_patch_box(flow, patch);
            const size_t width = (size_t)(box.last.column - box.first.column) + 1;
            for (lam_cell cell = box.first; cell.row <= box.last.row; cell.row++) {
                memset(&layer->cells[flow_index(flow, cell)], 0, width * sizeof(flow_cell));
            }
        }
        layer->patches[patch] = 0;
    }
    memset(&layer->cells[layer->outside], 0, LISTS * sizeof(flow_cell));
    layer->has_stale = false;
    layer->outside = 0;
}

static void open_layer(const lam_flow *flow, flow_layer *layer) {
    layer->outside = (uint32_t)(flow->window.columns * flow->window.rows);
    layer->cells[layer->outside].ground = LAM_TERRAIN_BLOCKED;
    for (uint32_t list = DOUBTED; list < LISTS; list++) {
        list_clear(layer, list);
    }
}

lam_status lami_flow_prepare(lam_flow *flow, const lam_flow_def *def, flow_window window,
                             lam_error *error) {
    const lam_passage *passage = lam_terrain_passage(flow->terrain, def->radius, error);
    if (!passage) {
        return LAM_NO_MEMORY;
    }
    if (!lam_reserve(lam_terrain_allocator(flow->terrain), &flow->ends, &flow->end_capacity,
                     def->goal_count, sizeof(flow_end)) ||
        !furnish_layer(flow, &flow->layers[0], window) ||
        (def->flee && !furnish_layer(flow, &flow->layers[1], window))) {
        return lam_error_set(error, LAM_NO_MEMORY,
                             "out of memory for a flow field of %d by %d cells",
                             (int)window.columns, (int)window.rows);
    }
    wipe_layer(flow, &flow->layers[0]);
    wipe_layer(flow, &flow->layers[1]);
    flow->window = window;
    flow->patches_across = patches_along(window.columns);
    flow->patch_count = flow->patches_across * patches_along(window.rows);
    flow->passage = passage;
    flow->cells = *lam_passage_cells(passage);
    flow->def = *def;
    flow->def.goals = NULL;
    flow->def.daring = lam_or_default(def->daring, DEFAULT_DARING);
    flow->range = def->range > 0 ? (double)def->range : HUGE_VAL;
    flow->berth =
        (double)(BERTH_WIDTHS * lam_max((float)passage->block.column * flow->cells.cell_size.x,
                                        (float)passage->block.row * flow->cells.cell_size.y));
    flow->progress = (flow_progress){
        .revision = lam_terrain_revision(flow->terrain), .scale = 1, .cheapest = LAM_MAX_LENGTH};
    flow->print = (danger_print){{0}};
    open_layer(flow, &flow->layers[0]);
    if (def->flee) {
        open_layer(flow, &flow->layers[1]);
    }
    return LAM_OK;
}

lam_status lam_flow_aim(lam_flow *flow, const lam_flow_def *def, lam_error *error) {
    if (!flow || !def) {
        return lam_error_set(error, LAM_INVALID, "flow field: %s is NULL",
                             flow ? "the definition" : "the field");
    }
    lam_status status =
        lam_list_check("flow field: goal_count", def->goals, def->goal_count, LAM_MAX_CELLS, error);
    status = status == LAM_OK ? lami_flow_check(def, error) : status;
    for (uint32_t i = 0; status == LAM_OK && i < def->goal_count; i++) {
        status = lami_flow_check_goal(&def->goals[i], i, error);
    }
    status = status == LAM_OK
                 ? lami_flow_prepare(flow, def,
                                     window_for(flow, def, def->goals, sizeof *def->goals), error)
                 : status;
    for (uint32_t i = 0; status == LAM_OK && i < def->goal_count; i++) {
        flow->ends[i] = (flow_end){def->goals[i], lami_flow_place(flow, def->goals[i].position)};
    }
    return status;
}

lam_status lami_flow_keep_wide(lam_flow *flow, lam_error *error) {
    if (flow->terrain->range.least >= flow->window.cheapest) {
        return LAM_OK;
    }
    const lam_flow_def def = flow->def;
    const flow_window window = window_for(flow, &def, flow->ends, sizeof *flow->ends);
    if (window.columns == flow->window.columns && window.rows == flow->window.rows) {
        flow->window.cheapest = window.cheapest;
        return LAM_OK;
    }
    const lam_status status = lami_flow_prepare(flow, &def, window, error);
    for (uint32_t i = 0; status == LAM_OK && i < def.goal_count; i++) {
        flow->ends[i].cell = lami_flow_place(flow, flow->ends[i].goal.position);
    }
    return status;
}

lam_status lam_flow_run(lam_flow *flow, uint32_t *budget, lam_error *error) {
    if (!flow || !flow->passage) {
        return lam_error_set(error, LAM_INVALID, "flow field: %s",
                             flow ? "it has no goals yet; call lam_flow_aim() first"
                                  : "the field is NULL");
    }
    const lam_status status = lami_flow_keep_wide(flow, error);
    danger_print print;
    if (flow_is_cautious(flow)) {
        lami_danger_print(flow->danger, &print);
    }
    lami_flow_notice(flow, &print);
    if (budget) {
        *budget = lami_flow_work(flow, *budget);
    }
    while (!budget && lami_flow_is_busy(flow)) {
        lami_flow_work(flow, UINT32_MAX);
    }
    return status;
}
