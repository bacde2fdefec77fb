/* Draws the shortest line from wall to wall at each saddle, along the edges of cells. */
#include "parts.h"

#include <stdlib.h>

enum {
    SLIDES = 3, /* cells by which each end may move from where the saddle put it */
};

/* The cosine of the least angle at the saddle between the two ends. */
static const float OPPOSITE = -0.35f;

static bool is_wall(const lami_survey *survey, lam_cell cell) {
    const lam_cells *cells = &survey->analysis->cells;
    return cell.column >= -1 && cell.column <= cells->columns && cell.row >= -1 &&
           cell.row <= cells->rows && survey->bulk[index_of(survey->analysis, cell)];
}

/* The nearest wall within `reach`; with `away`, only on the side that faces away from it. */
static bool find_wall(const lami_survey *survey, lam_cell from, int32_t reach, const lam_cell *away,
                      lam_cell *wall) {
    const lam_vec2 back =
        away ? lam_vec2_normalize(lam_vec2_make((float)(away->column - from.column),
                                                (float)(away->row - from.row)))
             : lam_vec2_make(0, 0);
    int32_t nearest = reach * reach + 1;
    for (int32_t down = -reach; down <= reach; down++) {
        for (int32_t across = -reach; across <= reach; across++) {
            const lam_cell cell = {from.column + across, from.row + down};
            const lam_vec2 offset = {(float)across, (float)down};
            if (across * across + down * down < nearest && is_wall(survey, cell) &&
                (!away || lam_vec2_dot(offset, back) < OPPOSITE * lam_vec2_length(offset))) {
                nearest = across * across + down * down;
                *wall = cell;
            }
        }
    }
    return nearest <= reach * reach;
}

/* The corner of a cell that is nearest to another. */
static lam_cell corner_toward(lam_cell cell, lam_cell other) {
    return (lam_cell){cell.column + (other.column > cell.column),
                      cell.row + (other.row > cell.row)};
}

static int32_t gap_squared(lam_cell first, lam_cell second) {
    const lam_cell from = corner_toward(first, second);
    const lam_cell to = corner_toward(second, first);
    return (to.column - from.column) * (to.column - from.column) +
           (to.row - from.row) * (to.row - from.row);
}

static lam_cell slide(const lami_survey *survey, lam_cell end, lam_cell other) {
    lam_cell best = end;
    for (int32_t i = 0; i < 9; i++) {
        const lam_cell cell = {end.column + i % 3 - 1, end.row + i / 3 - 1};
        const int32_t gap = gap_squared(cell, other);
        if (is_wall(survey, cell) && gap > 0 && gap < gap_squared(best, other)) {
            best = cell;
        }
    }
    return best;
}

static bool find_ends(const lami_survey *survey, int32_t saddle, lam_cell ends[2]) {
    const lam_cell middle = cell_of(survey->analysis, saddle);
    const int32_t reach = (int32_t)width_of(survey->room[saddle]) + 3;
    lam_cell walls[2] = {middle, middle};
    if (!find_wall(survey, middle, reach, NULL, &walls[0]) ||
        !find_wall(survey, middle, reach, &walls[0], &walls[1])) {
        return false;
    }
    for (uint32_t i = 0; i < 2 * SLIDES; i++) {
        walls[i % 2] = slide(survey, walls[i % 2], walls[1 - i % 2]);
    }
    ends[0] = corner_toward(walls[0], walls[1]);
    ends[1] = corner_toward(walls[1], walls[0]);
    return true;
}

/* The first side is to the left, if +y is down. */
static lami_cut_edge edge_from(const lam_analysis *analysis, lam_cell from, lam_cell to) {
    const bool is_forward = to.column > from.column || to.row > from.row;
    const int32_t cell = index_of(analysis, is_forward ? from : to);
    const bool is_level = from.row == to.row;
    const int32_t sides[] = {is_level ? cell - analysis->stride : cell, is_level ? cell : cell - 1};
    return (lami_cut_edge){{sides[!is_forward], sides[is_forward]}, from, to};
}

static bool lay(lami_survey *survey, lami_cut *cut) {
    lam_analysis *analysis = survey->analysis;
    const lam_cell span = {cut->ends[1].column - cut->ends[0].column,
                           cut->ends[1].row - cut->ends[0].row};
    const int32_t columns = abs(span.column);
    const int32_t rows = abs(span.row);
    if (!lam_reserve(&analysis->settings.allocator, (void *)&survey->edges, &survey->edge_capacity,
                     survey->edge_count + (size_t)columns + (size_t)rows, sizeof *survey->edges)) {
        return false;
    }
    lam_cell at = cut->ends[0];
    for (int32_t across = 0, down = 0; across < columns || down < rows;) {
        lam_cell next = at;
        if ((2 * across + 1) * rows < (2 * down + 1) * columns) {
            next.column += span.column > 0 ? 1 : -1;
            across++;
        } else {
            next.row += span.row > 0 ? 1 : -1;
            down++;
        }
        const lami_cut_edge edge = edge_from(analysis, at, next);
        uint32_t *crossing = &analysis->crossings[edge_between(edge.sides[0], edge.sides[1])];
        at = next;
        cut->span += !survey->bulk[edge.sides[0]] && !survey->bulk[edge.sides[1]];
        if (!analysis->solid[edge.sides[0]] && !analysis->solid[edge.sides[1]] &&
            *crossing == LAM_ANALYSIS_NOWHERE) {
            *crossing = survey->cut_count;
            survey->edges[survey->edge_count++] = edge;
            cut->edge_count++;
        }
    }
    return true;
}

bool lami_find_cuts(lami_survey *survey) {
    lam_analysis *analysis = survey->analysis;
    analysis->crossings = cell_array(analysis, &analysis->arena, 2 * sizeof(uint32_t));
    survey->cuts = lam_arena_allocate(&survey->arena, survey->saddle_count, sizeof *survey->cuts);
    if (!analysis->crossings || !survey->cuts) {
        return false;
    }
    for (int32_t i = 0; i < 2 * analysis->count; i++) {
        analysis->crossings[i] = LAM_ANALYSIS_NOWHERE;
    }
    /* The narrowest first, so that it keeps any edge that two would share. */
    for (uint32_t i = survey->saddle_count; i-- > 0;) {
        lami_cut cut = {.first_edge = survey->edge_count};
        if (find_ends(survey, survey->saddles[i], cut.ends)) {
            if (!lay(survey, &cut)) {
                return false;
            }
            survey->cuts[survey->cut_count++] = cut;
        }
    }
    return true;
}
