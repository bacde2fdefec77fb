/* A flow field's life. */
#include "flow_lists.h"

static const float DEFAULT_DARING = 0.5f;

/* One who flees past a threat keeps this many of its own widths away, where there is room. */
static const float BERTH_WIDTHS = 3;

static size_t layer_size(const lam_flow *flow) {
    return frame_area(&flow->cells) + LISTS;
}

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
    flow->patches_across = ((uint32_t)flow->cells.columns + PATCH_SIDE - 1) / PATCH_SIDE;
    flow->patch_count =
        flow->patches_across * (((uint32_t)flow->cells.rows + PATCH_SIDE - 1) / PATCH_SIDE);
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
        lam_release(allocator, flow->layers[i].cells, layer_size(flow), sizeof(flow_cell));
        lam_release(allocator, flow->layers[i].patches, flow->patch_count, 1);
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

static bool furnish_layer(const lam_flow *flow, flow_layer *layer) {
    const lam_allocator *allocator = lam_terrain_allocator(flow->terrain);
    if (!layer->patches) {
        layer->patches = lam_allocate(allocator, flow->patch_count, 1);
    }
    if (!layer->cells) {
        layer->cells = lam_allocate(allocator, layer_size(flow), sizeof(flow_cell));
    }
    return layer->patches && layer->cells;
}

static void empty_layer(const lam_flow *flow, flow_layer *layer) {
    for (uint32_t patch = 0; patch < flow->patch_count; patch++) {
        if (layer->patches[patch] & SAMPLED) {
            const cell_box box = flow_patch_box(flow, patch);
            const size_t width = (size_t)(box.last.column - box.first.column) + 1;
            for (lam_cell cell = box.first; cell.row <= box.last.row; cell.row++) {
                memset(&layer->cells[frame_index(&flow->cells, cell)], 0,
                       width * sizeof(flow_cell));
            }
        }
        layer->patches[patch] = 0;
    }
    layer->has_stale = false;
    layer->outside = (uint32_t)frame_area(&flow->cells);
    layer->cells[layer->outside].ground = LAM_BLOCKED;
    for (uint32_t list = DOUBTED; list < LISTS; list++) {
        list_clear(layer, list);
    }
}

lam_status lami_flow_prepare(lam_flow *flow, const lam_flow_def *def, lam_error *error) {
    const lam_passage *passage = lam_terrain_passage(flow->terrain, def->radius, error);
    if (!passage) {
        return LAM_NO_MEMORY;
    }
    if (!lam_reserve(lam_terrain_allocator(flow->terrain), &flow->ends, &flow->end_capacity,
                     def->goal_count, sizeof(flow_end)) ||
        !furnish_layer(flow, &flow->layers[0]) ||
        (def->flee && !furnish_layer(flow, &flow->layers[1]))) {
        return lam_error_set(error, LAM_NO_MEMORY,
                             "out of memory for a flow field of %d by %d cells",
                             (int)flow->cells.columns, (int)flow->cells.rows);
    }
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
    empty_layer(flow, &flow->layers[0]);
    if (def->flee) {
        empty_layer(flow, &flow->layers[1]);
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
    status = status == LAM_OK ? lami_flow_prepare(flow, def, error) : status;
    for (uint32_t i = 0; status == LAM_OK && i < def->goal_count; i++) {
        flow->ends[i] = (flow_end){def->goals[i], lami_flow_place(flow, def->goals[i].position)};
    }
    return status;
}

lam_status lam_flow_run(lam_flow *flow, uint32_t *budget, lam_error *error) {
    if (!flow || !flow->passage) {
        return lam_error_set(error, LAM_INVALID, "flow field: %s",
                             flow ? "it has no goals yet; call lam_flow_aim() first"
                                  : "the field is NULL");
    }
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
    return LAM_OK;
}
