/* Hashes, saves and loads a flow field, in the middle of a round too. Only the patches that it has
 * come to are stored. */
#include "flow_lists.h"

static const lam_field def_fields[] = {
    LAM_FIELD(lam_flow_def, radius, LAM_FLOAT), LAM_FIELD(lam_flow_def, caution, LAM_FLOAT),
    LAM_FIELD(lam_flow_def, snap, LAM_FLOAT),   LAM_FIELD(lam_flow_def, range, LAM_FLOAT),
    LAM_FIELD(lam_flow_def, flee, LAM_BOOL),    LAM_FIELD(lam_flow_def, daring, LAM_FLOAT),
};
static const lam_table def_table = LAM_TABLE(lam_flow_def, def_fields);

static const lam_field end_fields[] = {
    LAM_FIELD(flow_end, goal.position, LAM_VEC2),
    LAM_FIELD(flow_end, goal.cost, LAM_FLOAT),
    LAM_FIELD(flow_end, cell, LAM_INT),
};
static const lam_table end_table = LAM_TABLE(flow_end, end_fields);

static const lam_field window_fields[] = {
    LAM_FIELD(flow_window, corner, LAM_INT),
    LAM_FIELD(flow_window, columns, LAM_INT),
    LAM_FIELD(flow_window, rows, LAM_INT),
    LAM_FIELD(flow_window, cheapest, LAM_FLOAT),
};
static const lam_table window_table = LAM_TABLE(flow_window, window_fields);

static const lam_field progress_fields[] = {
    LAM_FIELD(flow_progress, stage, LAM_UINT32),   LAM_FIELD(flow_progress, layer, LAM_UINT32),
    LAM_FIELD(flow_progress, cursor, LAM_UINT32),  LAM_FIELD(flow_progress, revision, LAM_UINT32),
    LAM_FIELD(flow_progress, floor, LAM_UINT64),   LAM_FIELD(flow_progress, scale, LAM_DOUBLE),
    LAM_FIELD(flow_progress, cheapest, LAM_FLOAT), LAM_FIELD(flow_progress, ends_stale, LAM_BOOL),
    LAM_FIELD(flow_progress, built, LAM_BOOL),
};
static const lam_table progress_table = LAM_TABLE(flow_progress, progress_fields);

static const lam_field cell_fields[] = {
    LAM_FIELD(flow_cell, cost, LAM_DOUBLE), LAM_FIELD(flow_cell, ground, LAM_FLOAT),
    LAM_FIELD(flow_cell, marks, LAM_UINT8), LAM_FIELD(flow_cell, ways, LAM_UINT8),
    LAM_FIELD(flow_cell, shown, LAM_UINT8),
};
static const lam_table cell_table = LAM_TABLE(flow_cell, cell_fields);

/* Far above any that a search makes, and low enough that no sum overflows. */
static const double MOST_COST = 1e60;
static const float MOST_GROUND = 1e22f;

static void require(lam_archive *archive, bool holds, const char *part) {
    if (!holds) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the saved flow field has damaged %s", part);
    }
}

static bool is_sound(const flow_layer *layer, const flow_cell *cell) {
    if (cell->ground == 0) {
        return cell->cost == 0 && (cell->marks | cell->ways | cell->shown) == 0;
    }
    return cell->cost >= (layer->flees ? -MOST_COST : 0) && cell->cost <= MOST_COST &&
           (cell->ground == LAM_TERRAIN_BLOCKED ||
            (cell->ground > 0 && cell->ground <= MOST_GROUND)) &&
           cell->marks <= (REACHED | ENDS | SHOWN);
}

static void transfer_patch(const lam_flow *flow, flow_layer *layer, uint32_t patch,
                           lam_archive *archive) {
    const cell_box box = flow_patch_box(flow, patch);
    const size_t width = (size_t)(box.last.column - box.first.column) + 1;
    for (lam_cell cell = box.first; cell.row <= box.last.row; cell.row++) {
        flow_cell *row = &layer->cells[flow_index(flow, cell)];
        lam_archive_values(archive, &cell_table, row, width);
        for (size_t i = 0; lam_archive_is_loading(archive) && i < width; i++) {
            require(archive, is_sound(layer, &row[i]), "cells");
        }
    }
}

static void store_list(const flow_layer *layer, uint32_t list, lam_archive *archive) {
    const uint32_t head = list_head(layer, list);
    uint32_t count = 0;
    for (uint32_t index = layer->cells[head].next; index != head;
         index = layer->cells[index].next) {
        count++;
    }
    lam_archive_count(archive, count, layer->outside);
    for (uint32_t index = layer->cells[head].next; index != head;
         index = layer->cells[index].next) {
        lam_archive_number(archive, index);
    }
}

static void load_list(flow_layer *layer, uint32_t list, lam_archive *archive) {
    for (uint32_t count = lam_archive_count(archive, 0, layer->outside); count > 0; count--) {
        const uint64_t index = lam_archive_number(archive, 0);
        require(archive,
                index < layer->outside && layer->cells[index].ground != 0 &&
                    layer->cells[index].list == IN_NO_LIST,
                "lists");
        if (!lam_archive_is_ok(archive)) {
            return;
        }
        list_append(layer, list, (uint32_t)index);
    }
}

static void transfer_layer(const lam_flow *flow, flow_layer *layer, lam_archive *archive) {
    lam_archive_values(archive, lam_type_table(LAM_BOOL), &layer->has_stale, 1);
    lam_archive_values(archive, lam_type_table(LAM_UINT8), layer->patches, flow->patch_count);
    for (uint32_t patch = 0; patch < flow->patch_count && lam_archive_is_ok(archive); patch++) {
        require(archive, layer->patches[patch] <= (SAMPLED | STALE), "patches");
        if (layer->patches[patch] & SAMPLED) {
            transfer_patch(flow, layer, patch, archive);
        }
    }
    for (uint32_t list = DOUBTED; list < LISTS; list++) {
        if (lam_archive_is_loading(archive)) {
            load_list(layer, list, archive);
        } else {
            store_list(layer, list, archive);
        }
    }
}

static bool is_progress(const lam_flow *flow) {
    const flow_progress *progress = &flow->progress;
    return progress->stage <= FLOW_SWEEPING && progress->layer <= flow->def.flee &&
           progress->cursor <= flow->patch_count * PATCH_CELLS && progress->scale > 0 &&
           isfinite(progress->scale) && progress->cheapest > 0;
}

static bool is_window_axis(int32_t first, int32_t size, int32_t count, bool wraps) {
    return size >= (wraps ? count : 1) && size <= count && first >= 0 && first <= count - size;
}

static bool is_window(const lam_cells *cells, const flow_window *window) {
    return is_window_axis(window->corner.column, window->columns, cells->columns, cells->wrap_x) &&
           is_window_axis(window->corner.row, window->rows, cells->rows, cells->wrap_y) &&
           window->cheapest >= 0;
}

static void transfer_aimed(lam_flow *flow, lam_archive *archive) {
    lam_flow_def def = lam_archive_is_loading(archive) ? (lam_flow_def){0} : flow->def;
    lam_archive_values(archive, &def_table, &def, 1);
    def.goal_count = lam_archive_count(archive, def.goal_count, LAM_MAX_CELLS);
    require(archive, lami_flow_check(&def, NULL) == LAM_OK, "settings");
    flow_window window = lam_archive_is_loading(archive) ? (flow_window){0} : flow->window;
    lam_archive_values(archive, &window_table, &window, 1);
    require(archive, is_window(&flow->cells, &window), "bounds");
    if (!lam_archive_is_ok(archive) ||
        (lam_archive_is_loading(archive) &&
         lami_flow_prepare(flow, &def, window, &archive->error) != LAM_OK)) {
        return;
    }
    lam_archive_values(archive, &end_table, flow->ends, def.goal_count);
    for (uint32_t i = 0; i < def.goal_count; i++) {
        require(archive, lami_flow_check_goal(&flow->ends[i].goal, i, NULL) == LAM_OK, "goals");
    }
    lam_archive_values(archive, &progress_table, &flow->progress, 1);
    require(archive, is_progress(flow), "progress");
    if (def.caution > 0) {
        lam_archive_values(archive, lam_type_table(LAM_UINT64), flow->print.zones,
                           LAM_COUNT(flow->print.zones));
    }
    transfer_layer(flow, &flow->layers[0], archive);
    if (def.flee) {
        transfer_layer(flow, &flow->layers[1], archive);
    }
}

void lam_flow_transfer(lam_flow *flow, lam_archive *archive) {
    lami_frame_transfer(lam_terrain_cells(flow->terrain), "flow field", archive);
    const bool aimed = lam_archive_number(archive, flow->passage != NULL) != 0;
    if (aimed) {
        transfer_aimed(flow, archive);
    }
    if (lam_archive_is_loading(archive) && !(aimed && lam_archive_is_ok(archive))) {
        flow->passage = NULL;
    }
}
