/* What is seen from where, and how exposed each cell is. */
#include "../frame.h"
#include "parts.h"

enum {
    RAYS = 16,
    MOST_EXPOSURE = 255,
};

/* The share of the sight within which a screen gives cover. */
static const float COVER_REACH = 0.25f;

typedef struct sightings {
    bool *screens;
    uint16_t *runs; /* how many steps each cell sees along the present ray */
    float *areas;
} sightings;

/* What a cell sees along a ray is one step more than what the next cell on it sees. */
static void follow_ray(lam_analysis *analysis, const sightings *work, lam_cell ray) {
    const int32_t stride = analysis->stride;
    const int32_t step = ray.row * stride + ray.column;
    /* The two cells that the ray passes or grazes on its way. */
    const int32_t halfway = ray.row / 2 * stride + ray.column / 2;
    const bool is_diagonal = halfway == 0 && ray.column != 0 && ray.row != 0;
    const int32_t passed[] = {is_diagonal ? ray.column : halfway,
                              is_diagonal ? ray.row * stride : step - halfway};
    const float share = lam_vec2_length(lam_vec2_make((float)ray.column, (float)ray.row)) *
                        (analysis->unit / analysis->settings.sight);
    for (int32_t i = 0; i < analysis->count; i++) {
        const int32_t cell = step > 0 ? analysis->count - 1 - i : i;
        if (!work->screens[cell]) {
            const bool is_stopped = work->screens[cell + passed[0]] ||
                                    work->screens[cell + passed[1]] || work->screens[cell + step];
            work->runs[cell] = (uint16_t)(is_stopped ? 0 : work->runs[cell + step] + 1);
            const float reach = lam_min(((float)work->runs[cell] + 0.5f) * share, 1);
            work->areas[cell] += reach * reach;
            analysis->cover[cell] = (uint8_t)(analysis->cover[cell] + (reach <= COVER_REACH));
        }
    }
}

bool lami_find_exposure(lami_survey *survey) {
    lam_analysis *analysis = survey->analysis;
    const sightings work = {cell_array(analysis, &survey->arena, sizeof *work.screens),
                            cell_array(analysis, &survey->arena, sizeof *work.runs),
                            cell_array(analysis, &survey->arena, sizeof *work.areas)};
    analysis->exposure = cell_array(analysis, &analysis->arena, sizeof *analysis->exposure);
    analysis->cover = cell_array(analysis, &analysis->arena, sizeof *analysis->cover);
    if (!work.screens || !work.runs || !work.areas || !analysis->exposure || !analysis->cover) {
        return false;
    }
    for (int32_t cell = 0; cell < analysis->count; cell++) {
        work.screens[cell] = lam_grid_is_solid(analysis->screens, cell_of(analysis, cell));
        analysis->cover[cell] = work.screens[cell] ? RAYS : 0;
    }
    lam_cell quarter[RAYS / 4] = {{1, 0}, {2, 1}, {1, 1}, {1, 2}};
    for (uint32_t i = 0; i < RAYS; i++) {
        lam_cell *ray = &quarter[i % LAM_COUNT(quarter)];
        follow_ray(analysis, &work, *ray);
        *ray = (lam_cell){-ray->row, ray->column};
    }
    for (int32_t cell = 0; cell < analysis->count; cell++) {
        analysis->exposure[cell] = (uint8_t)roundf(work.areas[cell] / RAYS * MOST_EXPOSURE);
    }
    return true;
}

float lam_analysis_exposure(const lam_analysis *analysis, lam_vec2 point) {
    return (float)analysis->exposure[index_at(analysis, point)] / MOST_EXPOSURE;
}

float lam_analysis_cover(const lam_analysis *analysis, lam_vec2 point) {
    return (float)analysis->cover[index_at(analysis, point)] / RAYS;
}

bool lam_analysis_sees(const lam_analysis *analysis, lam_vec2 from, lam_vec2 to) {
    return lam_vec2_is_finite(from) && lam_vec2_is_finite(to) &&
           !lam_grid_cast(analysis->screens, from, to, NULL);
}

void lam_analysis_view(const lam_analysis *analysis, lam_vec2 eye, float range, bool *seen) {
    const lam_cells *cells = &analysis->cells;
    const lam_vec2 reach = {range, range};
    const lam_cell first = lam_cells_at(cells, lam_vec2_subtract(eye, reach));
    const lam_cell last = lam_cells_at(cells, lam_vec2_add(eye, reach));
    for (lam_cell cell = first; cell.row <= last.row; cell.row++) {
        for (cell.column = first.column; cell.column <= last.column; cell.column++) {
            const lam_vec2 center = lam_cells_center(cells, cell);
            if (lam_cells_contain(cells, cell) && !seen[frame_index(cells, cell)] &&
                lam_vec2_length_squared(lam_vec2_subtract(center, eye)) <= range * range &&
                !lam_grid_is_solid(analysis->screens, cell)) {
                seen[frame_index(cells, cell)] = lam_analysis_sees(analysis, eye, center);
            }
        }
    }
}
