/* Making an analysis, and the plain questions about it. */
#include "../frame.h"
#include "parts.h"

#include <string.h>

enum {
    GRAINS_ACROSS = 128,
    GRAINS_OF_SIGHT = 10,
    GRAINS_OF_CLEARANCE = 2,
    LEAST_REGION_CELLS = 5,
    LEAST_REGION_GRAINS = 4,
};

static const float NARROWING = 0.85f;

static bool is_same_frame(const lam_cells *first, const lam_cells *second) {
    return first->columns == second->columns && first->rows == second->rows &&
           first->origin.x == second->origin.x && first->origin.y == second->origin.y &&
           first->cell_size.x == second->cell_size.x && first->cell_size.y == second->cell_size.y;
}

static lam_status check(const lam_analysis_def *def, lam_error *error) {
    if (!def || !def->walls) {
        return lam_error_set(error, LAM_INVALID, "analysis: it needs a grid of walls");
    }
    const lam_cells *cells = lam_grid_cells(def->walls);
    if (cells->columns > LAM_ANALYSIS_MAX_SIDE || cells->rows > LAM_ANALYSIS_MAX_SIDE) {
        return lam_error_set(error, LAM_LIMIT,
                             "analysis: the grid is %d by %d cells, but a side may be %d at most",
                             (int)cells->columns, (int)cells->rows, LAM_ANALYSIS_MAX_SIDE);
    }
    if (cells->wrap_x || cells->wrap_y || cells->cell_size.x != cells->cell_size.y) {
        return lam_error_set(error, LAM_UNSUPPORTED,
                             "analysis: the grid must have square cells, and must not wrap");
    }
    if (def->screens && !is_same_frame(cells, lam_grid_cells(def->screens))) {
        return lam_error_set(error, LAM_INVALID,
                             "analysis: screens must have the same size and place as walls");
    }
    const float lengths[] = {def->sight, def->least_region, def->grain};
    const char *const names[] = {"sight", "least_region", "grain"};
    for (uint32_t i = 0; i < LAM_COUNT(lengths); i++) {
        if (!(lengths[i] >= 0 && isfinite(lengths[i]))) {
            return lam_error_set(error, LAM_INVALID,
                                 "analysis: %s is %g, but must be finite and not negative",
                                 names[i], (double)lengths[i]);
        }
    }
    if (!(def->narrowing >= 0 && def->narrowing <= 1)) {
        return lam_error_set(error, LAM_INVALID,
                             "analysis: narrowing is %g, but must be from 0 to 1",
                             (double)def->narrowing);
    }
    return LAM_OK;
}

static bool is_solid_in(void *user, lam_cell cell) {
    const lam_grid *const *grid = user;
    return lam_grid_is_solid(*grid, cell);
}

static lam_grid *copy_grid(const lam_grid *grid, const lam_allocator *allocator) {
    const lam_cells *cells = lam_grid_cells(grid);
    const lam_grid_def def = {cells->columns,   cells->rows, cells->origin,
                              cells->cell_size, true,        .allocator = *allocator};
    lam_error error;
    lam_grid *copy = lam_grid_create(&def, &error);
    if (copy) {
        lam_grid_fill(copy, (lam_cell){0, 0}, (lam_cell){def.columns - 1, def.rows - 1},
                      is_solid_in, (void *)&grid);
    }
    return copy;
}

static void settle(lam_analysis *analysis, const lam_analysis_def *def) {
    const lam_cells *cells = lam_grid_cells(def->walls);
    const int32_t stride = cells->columns + 2;
    const int32_t steps[] = {1,  stride + 1,  stride,  stride - 1,
                             -1, -stride - 1, -stride, 1 - stride};
    memcpy(analysis->steps, steps, sizeof steps);
    analysis->cells = *cells;
    analysis->unit = cells->cell_size.x;
    analysis->stride = stride;
    analysis->count = stride * (cells->rows + 2);
    analysis->walls = copy_grid(def->walls, &def->allocator);
    analysis->screens = copy_grid(def->screens ? def->screens : def->walls, &def->allocator);

    analysis->settings = *def;
    analysis->settings.walls = analysis->walls;
    analysis->settings.screens = analysis->screens;
}

static float usual_grain(const lam_analysis *analysis) {
    double widths = 0;
    int32_t open = 0;
    for (int32_t cell = 0; cell < analysis->count; cell++) {
        widths += (double)width_of(analysis->room[cell]);
        open += !analysis->solid[cell];
    }
    const float clearance = open > 0 ? (float)(widths / open) / 2 : 0;
    const float side = sqrtf((float)frame_area(&analysis->cells));
    return lam_max(lam_min(side / GRAINS_ACROSS, clearance / GRAINS_OF_CLEARANCE), 1) *
           analysis->unit;
}

static void fill_defaults(lam_analysis *analysis) {
    lam_analysis_def *settings = &analysis->settings;
    settings->grain = lam_or_default(settings->grain, usual_grain(analysis));
    settings->sight = lam_or_default(settings->sight, GRAINS_OF_SIGHT * settings->grain);
    settings->narrowing = lam_or_default(settings->narrowing, NARROWING);
    settings->least_region =
        lam_or_default(settings->least_region, lam_max(LEAST_REGION_CELLS * analysis->unit,
                                                       LEAST_REGION_GRAINS * settings->grain));
}

static bool read_ground(lami_survey *survey) {
    lam_analysis *analysis = survey->analysis;
    analysis->solid = cell_array(analysis, &analysis->arena, sizeof(bool));
    analysis->moves = cell_array(analysis, &analysis->arena, sizeof(uint8_t));
    analysis->room = cell_array(analysis, &analysis->arena, sizeof(uint32_t));
    survey->queue = cell_array(analysis, &survey->arena, sizeof(int32_t));
    if (!analysis->walls || !analysis->screens || !analysis->solid || !analysis->moves ||
        !analysis->room || !survey->queue) {
        return false;
    }
    for (int32_t i = 0; i < analysis->count; i++) {
        analysis->solid[i] = lam_grid_is_solid(analysis->walls, cell_of(analysis, i));
    }
    lami_find_moves(analysis, analysis->solid, analysis->moves);
    if (!lami_find_room(survey, analysis->solid, analysis->room)) {
        return false;
    }
    fill_defaults(analysis);
    return true;
}

static bool analyse(lam_analysis *analysis) {
    const lam_allocator *allocator = &analysis->settings.allocator;
    lami_survey survey = {analysis, {*allocator}};
    const bool is_done = read_ground(&survey) && lami_find_saddles(&survey) &&
                         lami_find_cuts(&survey) && lami_find_regions(&survey) &&
                         lami_find_distances(&survey) && lami_find_exposure(&survey);
    if (is_done) {
        lami_find_shades(analysis);
    }
    lam_release(allocator, survey.saddles, survey.saddle_capacity, sizeof *survey.saddles);
    lam_release(allocator, survey.edges, survey.edge_capacity, sizeof *survey.edges);
    lam_arena_release(&survey.arena);
    return is_done;
}

lam_analysis *lam_analysis_create(const lam_analysis_def *def, lam_error *error) {
    if (check(def, error) != LAM_OK) {
        return NULL;
    }
    lam_analysis *analysis = lam_allocate(&def->allocator, 1, sizeof *analysis);
    if (analysis) {
        analysis->arena.allocator = def->allocator;
        settle(analysis, def);
    }
    if (!analysis || !analyse(analysis)) {
        const lam_cells *cells = lam_grid_cells(def->walls);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for the analysis of %d by %d cells",
                      (int)cells->columns, (int)cells->rows);
        lam_analysis_destroy(analysis);
        return NULL;
    }
    return analysis;
}

void lam_analysis_destroy(lam_analysis *analysis) {
    if (analysis) {
        const lam_allocator allocator = analysis->settings.allocator;
        lam_grid_destroy(analysis->walls);
        lam_grid_destroy(analysis->screens);
        lam_arena_release(&analysis->arena);
        lam_release(&allocator, analysis, 1, sizeof *analysis);
    }
}

const lam_cells *lam_analysis_cells(const lam_analysis *analysis) {
    return &analysis->cells;
}

const lam_analysis_def *lam_analysis_definition(const lam_analysis *analysis) {
    return &analysis->settings;
}

uint32_t lam_analysis_region_count(const lam_analysis *analysis) {
    return analysis->region_count;
}

uint32_t lam_analysis_choke_count(const lam_analysis *analysis) {
    return analysis->choke_count;
}

const lam_map_region *lam_analysis_region(const lam_analysis *analysis, uint32_t region) {
    return region < analysis->region_count ? &analysis->regions[region] : NULL;
}

const lam_choke *lam_analysis_choke(const lam_analysis *analysis, uint32_t choke) {
    return choke < analysis->choke_count ? &analysis->chokes[choke] : NULL;
}

uint32_t lam_analysis_region_at(const lam_analysis *analysis, lam_vec2 point) {
    return analysis->region_of[index_at(analysis, point)];
}

float lam_analysis_clearance(const lam_analysis *analysis, lam_vec2 point) {
    return width_of(analysis->room[index_at(analysis, point)]) / 2 * analysis->unit;
}

bool lam_analysis_nearest_open(const lam_analysis *analysis, lam_vec2 point, float range,
                               lam_vec2 *open) {
    if (!analysis->solid[index_at(analysis, point)]) {
        *open = point;
        return true;
    }
    if (!lam_vec2_is_finite(point) || !(range > 0)) {
        return false;
    }
    const lam_cell middle = lam_cells_at(&analysis->cells, point);
    const int32_t last_ring = analysis->cells.columns + analysis->cells.rows;
    bool is_found = false;
    for (int32_t ring = 1; ring <= last_ring && (float)(ring - 1) * analysis->unit <= range;
         ring++) {
        for (int32_t down = -ring; down <= ring; down++) {
            const int32_t step = down == -ring || down == ring ? 1 : 2 * ring;
            for (int32_t across = -ring; across <= ring; across += step) {
                const lam_cell cell = {middle.column + across, middle.row + down};
                const lam_vec2 center = lam_cells_center(&analysis->cells, cell);
                const float distance = lam_vec2_length(lam_vec2_subtract(center, point));
                if (distance <= range && !lam_grid_is_solid(analysis->walls, cell)) {
                    *open = center;
                    range = distance;
                    is_found = true;
                }
            }
        }
    }
    return is_found;
}

uint64_t lam_analysis_fingerprint(const lam_analysis *analysis) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    lam_grid_transfer(analysis->walls, &archive);
    lam_grid_transfer(analysis->screens, &archive);
    const lam_analysis_def *settings = &analysis->settings;
    const float numbers[] = {settings->sight, settings->narrowing, settings->least_region,
                             settings->grain};
    for (uint32_t i = 0; i < LAM_COUNT(numbers); i++) {
        uint32_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        lam_archive_number(&archive, bits);
    }
    lam_archive_end(&archive);
    return archive.hash;
}
