/* Notices where a flow field's terrain and danger map have changed. */
#include "../../space/influence_map.h"
#include "flow_state.h"

/* The patches along one axis. Across a seam, `last` is past the end. */
typedef struct patch_span {
    int32_t first, last, count;
} patch_span;

/* Of the cells from `first` to `last` of a window's axis, which may reach beyond its ends. */
static patch_span span_of(int32_t first, int32_t last, int32_t cells, bool wraps) {
    const int32_t count = (cells + PATCH_SIDE - 1) / PATCH_SIDE;
    if (first < 0 && wraps) {
        return (patch_span){frame_wrap(first, cells) / PATCH_SIDE, count + last / PATCH_SIDE,
                            count};
    }
    if (last < 0 || first >= cells) {
        return (patch_span){0, -1, count};
    }
    return (patch_span){most_of(first, 0) / PATCH_SIDE, least_of(last, cells - 1) / PATCH_SIDE,
                        count};
}

static void mark_box(const lam_flow *flow, flow_layer *layer, cell_box box) {
    const flow_window *window = &flow->window;
    const lam_cell corner = window->corner;
    const patch_span x = span_of(box.first.column - corner.column, box.last.column - corner.column,
                                 window->columns, flow->cells.wrap_x);
    const patch_span y = span_of(box.first.row - corner.row, box.last.row - corner.row,
                                 window->rows, flow->cells.wrap_y);
    for (int32_t row = y.first; row <= y.last; row++) {
        for (int32_t column = x.first; column <= x.last; column++) {
            flow_mark_stale(layer, (uint32_t)(frame_wrap(row, y.count) * x.count +
                                              frame_wrap(column, x.count)));
        }
    }
}

/* The blocks that hold a changed cell begin up to a block before it. */
static void notice_edits(lam_flow *flow) {
    const uint32_t revision = lam_terrain_revision(flow->terrain);
    flow_progress *progress = &flow->progress;
    while (progress->revision != revision) {
        cell_box box;
        if (lam_terrain_edit(flow->terrain, ++progress->revision, &box.first, &box.last)) {
            box.first.column -= flow->passage->block.column - 1;
            box.first.row -= flow->passage->block.row - 1;
        } else {
            box = box_of_all(&flow->cells);
            progress->revision = revision;
        }
        mark_box(flow, &flow->layers[0], box);
        progress->ends_stale = true;
    }
}

/* ---- Danger. A map keeps no history, so its zones are told apart by their fingerprints ---- */

static int32_t zone_start(int32_t zone, int32_t count) {
    return zone * count / ZONES_ACROSS;
}

static uint64_t add_cells(uint64_t print, const lam_influence *map, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        uint32_t deposit = 0, parts = map->refreshed ? map->refreshed[i] : map->stamped[i];
        if (map->deposits) {
            memcpy(&deposit, &map->deposits[i], sizeof deposit);
            parts += map->stamped[i];
        }
        print = (print + ((uint64_t)deposit << 32 | parts)) * 0x9e3779b97f4a7c15U;
        print ^= print >> 29;
    }
    return print;
}

void lami_danger_print(const lam_influence *danger, danger_print *print) {
    const lam_cells *cells = &danger->cells;
    *print = (danger_print){{0}};
    for (int32_t band = 0; band < ZONES_ACROSS; band++) {
        const int32_t end = zone_start(band + 1, cells->rows);
        for (int32_t row = zone_start(band, cells->rows); row < end; row++) {
            const size_t start = frame_index(cells, (lam_cell){0, row});
            for (int32_t i = 0; i < ZONES_ACROSS; i++) {
                uint64_t *zone = &print->zones[band * ZONES_ACROSS + i];
                *zone = add_cells(*zone, danger, start + (size_t)zone_start(i, cells->columns),
                                  start + (size_t)zone_start(i + 1, cells->columns));
            }
        }
    }
}

typedef struct flow_axis {
    double origin, size;
    int32_t count;
    bool wraps;
} flow_axis;

static flow_axis axis_of(const lam_cells *cells, bool upright) {
    return upright ? (flow_axis){(double)cells->origin.y, (double)cells->cell_size.y, cells->rows,
                                 cells->wrap_y}
                   : (flow_axis){(double)cells->origin.x, (double)cells->cell_size.x,
                                 cells->columns, cells->wrap_x};
}

/* The zones along one axis that a patch's samples may blend, as bits. */
static uint32_t zones_under(flow_axis own, flow_axis map, int32_t first, int32_t last) {
    const double from = (own.origin + first * own.size - map.origin) / map.size - 1;
    const double to = (own.origin + (last + 1) * own.size - map.origin) / map.size + 1;
    uint32_t zones = 0;
    for (int32_t zone = 0; zone < ZONES_ACROSS; zone++) {
        const double start = zone_start(zone, map.count), end = zone_start(zone + 1, map.count);
        const double shift = map.wraps ? ceil((from - end) / map.count) * map.count : 0;
        zones |= (uint32_t)(start + shift <= to && (map.wraps || end >= from)) << zone;
    }
    return zones;
}

static void notice_danger(lam_flow *flow, const danger_print *print) {
    uint32_t changed[ZONES_ACROSS] = {0};
    for (uint32_t i = 0; i < LAM_COUNT(print->zones); i++) {
        changed[i / ZONES_ACROSS] |= (uint32_t)(print->zones[i] != flow->print.zones[i])
                                     << i % ZONES_ACROSS;
    }
    flow->print = *print;
    const lam_cells *own = &flow->cells, *map = &flow->danger->cells;
    flow_layer *layer = &flow->layers[flow->def.flee];
    const uint32_t across = flow->patches_across;
    for (uint32_t first = 0; first < flow->patch_count; first += across) {
        cell_box box = flow_patch_box(flow, first);
        uint32_t columns = 0;
        for (uint32_t bands =
                 zones_under(axis_of(own, true), axis_of(map, true), box.first.row, box.last.row);
             bands; bands &= bands - 1) {
            columns |= changed[lowest_bit(bands)];
        }
        for (uint32_t patch = first; columns && patch < first + across; patch++) {
            box = flow_patch_box(flow, patch);
            if (layer->patches[patch] == SAMPLED &&
                columns & zones_under(axis_of(own, false), axis_of(map, false), box.first.column,
                                      box.last.column)) {
                flow_mark_stale(layer, patch);
            }
        }
    }
}

/* ---- Both ---- */

void lami_flow_notice(lam_flow *flow, const danger_print *print) {
    notice_edits(flow);
    if (flow_is_cautious(flow) && memcmp(print, &flow->print, sizeof *print) != 0) {
        notice_danger(flow, print);
    }
}

bool lami_flow_is_busy(const lam_flow *flow) {
    return flow->progress.stage != FLOW_RESTING || !flow->progress.built ||
           flow->layers[0].has_stale || (flow->def.flee && flow->layers[1].has_stale);
}

bool lam_flow_is_ready(const lam_flow *flow) {
    if (!flow || !flow->passage) {
        return true;
    }
    if (lami_flow_is_busy(flow) || flow->progress.revision != lam_terrain_revision(flow->terrain)) {
        return false;
    }
    danger_print print = flow->print;
    if (flow_is_cautious(flow)) {
        lami_danger_print(flow->danger, &print);
    }
    return memcmp(&print, &flow->print, sizeof print) == 0;
}
