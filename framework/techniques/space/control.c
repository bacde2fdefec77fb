/* Control maps: a map for each team, and the survey that compares them. */
#include <lamina/techniques/space/control.h>

#include "influence_map.h"

#include <string.h>

enum {
    CONTESTED = 1 << 15 /* in a mark, whose other bits are the leader plus 1, or 0 */
};

struct lam_control_map {
    lam_arena arena;
    lam_control_map_def def;
    lam_cells cells;
    lam_plane plane;
    lam_influence **maps;
    uint16_t *marks; /* all of a survey's state: the rest follows from it */
    int32_t *region_of;
    lam_cell *queue;
    lam_territory *regions;
    lam_front *fronts;
    uint32_t region_count, front_count;
};

static bool is_sound(const lam_control_map_def *def, lam_error *error) {
    if (!def) {
        lam_error_set(error, LAM_INVALID, "control map: the definition is NULL");
    } else if (def->influence.kind != LAM_INFLUENCE_OCCUPANCY || def->influence.moves) {
        lam_error_set(error, LAM_INVALID,
                      "control map: each team's is an occupancy map that does not move, so leave "
                      "kind and moves at 0");
    } else if (def->team_count > LAM_CONTROL_MAX_TEAMS) {
        lam_error_set(error, LAM_LIMIT, "control map: team_count is %u, but the limit is %d",
                      (unsigned)def->team_count, LAM_CONTROL_MAX_TEAMS);
    } else if (!(def->least >= 0 && def->contest >= 0 && def->contest <= 1)) {
        lam_error_set(error, LAM_INVALID,
                      "control map: least is %g and contest %g, but the first must be 0 or more, "
                      "and the second from 0 to 1",
                      (double)def->least, (double)def->contest);
    } else {
        return true;
    }
    return false;
}

static bool make_survey(lam_control_map *control) {
    const lam_cells cells = control->cells = control->maps[0]->cells;
    const size_t area = frame_area(&cells);
    const lam_vec2 size = control->def.influence.size;
    lam_arena *arena = &control->arena;
    control->plane =
        (lam_plane){cells.origin, {cells.wrap_x ? size.x : 0, cells.wrap_y ? size.y : 0}};
    control->marks = lam_arena_allocate(arena, area, sizeof *control->marks);
    control->region_of = lam_arena_allocate(arena, area, sizeof *control->region_of);
    control->queue = lam_arena_allocate(arena, area, sizeof *control->queue);
    control->regions = lam_arena_allocate(arena, area, sizeof *control->regions);
    control->fronts = lam_arena_allocate(arena, 2 * area, sizeof *control->fronts);
    return control->marks && control->region_of && control->queue && control->regions &&
           control->fronts;
}

lam_control_map *lam_control_map_create(const lam_control_map_def *def, lam_error *error) {
    if (!is_sound(def, error)) {
        return NULL;
    }
    lam_arena arena = {def->influence.allocator};
    lam_control_map *control = lam_arena_allocate(&arena, 1, sizeof *control);
    if (control) {
        *control = (lam_control_map){arena, *def};
        control->def.team_count = def->team_count != 0 ? def->team_count : 2;
        control->def.least = lam_or_default(def->least, 1.0f / 16);
        control->def.contest = lam_or_default(def->contest, 0.5f);
        control->maps =
            lam_arena_allocate(&control->arena, control->def.team_count, sizeof(lam_influence *));
    }
    for (uint32_t team = 0; control && control->maps && team < control->def.team_count; team++) {
        control->maps[team] = lam_influence_create(&def->influence, error);
        if (!control->maps[team]) {
            lam_control_map_destroy(control);
            return NULL;
        }
    }
    if (!control || !control->maps || !make_survey(control)) {
        lam_control_map_destroy(control);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a control map");
        return NULL;
    }
    lam_control_map_survey(control);
    return control;
}

void lam_control_map_destroy(lam_control_map *control) {
    if (control) {
        for (uint32_t team = 0; control->maps && team < control->def.team_count; team++) {
            lam_influence_destroy(control->maps[team]);
        }
        lam_arena arena = control->arena; /* a copy, because the map lies in it */
        lam_arena_release(&arena);
    }
}

const lam_cells *lam_control_map_cells(const lam_control_map *control) {
    return &control->cells;
}

uint32_t lam_control_map_team_count(const lam_control_map *control) {
    return control->def.team_count;
}

lam_influence *lam_control_map_influence(lam_control_map *control, uint32_t team) {
    return team < control->def.team_count ? control->maps[team] : NULL;
}

float lam_control_map_strength(const lam_control_map *control, uint32_t team, lam_vec2 point) {
    return team < control->def.team_count ? lam_influence_sample(control->maps[team], point, NULL)
                                          : 0;
}

float lam_control_map_rival(const lam_control_map *control, uint32_t team, lam_vec2 point) {
    float greatest = 0;
    for (uint32_t other = 0; other < control->def.team_count; other++) {
        if (other != team) {
            greatest = lam_max(greatest, lam_control_map_strength(control, other, point));
        }
    }
    return greatest;
}

static uint16_t judge(const lam_control_map *control, lam_cell cell) {
    const size_t at = frame_index(&control->cells, cell);
    float first = 0, second = 0;
    uint32_t leader = 0;
    for (uint32_t team = 0; team < control->def.team_count; team++) {
        const float value = influence_value_at(control->maps[team], at, 0);
        second = lam_max(second, lam_min(first, value));
        leader = value > first ? team : leader;
        first = lam_max(first, value);
    }
    const lam_grid *walls = control->def.walls;
    if (first < control->def.least ||
        (walls &&
         lam_grid_is_solid(walls, lam_cells_at(lam_grid_cells(walls),
                                               lam_cells_center(&control->cells, cell))))) {
        return 0;
    }
    return (uint16_t)((leader + 1) | (second >= control->def.contest * first ? CONTESTED : 0));
}

/* False beyond an edge that does not wrap. */
static bool step(const lam_cells *cells, lam_cell cell, lam_cell way, lam_cell *next) {
    *next = (lam_cell){cell.column + way.column, cell.row + way.row};
    next->column = cells->wrap_x ? frame_wrap(next->column, cells->columns) : next->column;
    next->row = cells->wrap_y ? frame_wrap(next->row, cells->rows) : next->row;
    return lam_cells_contain(cells, *next);
}

static const lam_cell ways[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

static lam_vec2 middle_of(const lam_control_map *control, uint32_t count) {
    const lam_vec2 first = lam_cells_center(&control->cells, control->queue[0]);
    lam_vec2 sum = {0, 0}, nearest = first;
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 center = lam_cells_center(&control->cells, control->queue[i]);
        sum = lam_vec2_add(sum, lam_plane_offset(&control->plane, first, center));
    }
    const lam_vec2 mean = lam_vec2_advance(first, sum, 1 / (float)count);
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 center = lam_cells_center(&control->cells, control->queue[i]);
        const float squared =
            lam_vec2_length_squared(lam_plane_offset(&control->plane, mean, center));
        nearest = squared < least ? center : nearest;
        least = lam_min(least, squared);
    }
    return nearest;
}

static void flood(lam_control_map *control, lam_cell first) {
    const lam_cells *cells = &control->cells;
    const uint16_t mark = control->marks[frame_index(cells, first)];
    const int32_t region = (int32_t)control->region_count++;
    uint32_t count = 0;
    control->queue[count++] = first;
    control->region_of[frame_index(cells, first)] = region;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t way = 0; way < LAM_COUNT(ways); way++) {
            lam_cell next;
            if (step(cells, control->queue[i], ways[way], &next) &&
                control->marks[frame_index(cells, next)] == mark &&
                control->region_of[frame_index(cells, next)] < 0) {
                control->region_of[frame_index(cells, next)] = region;
                control->queue[count++] = next;
            }
        }
    }
    control->regions[region] = (lam_territory){mark - 1u, count, middle_of(control, count)};
}

static int32_t leader_of(uint16_t mark) {
    return (mark & ~CONTESTED) - 1;
}

static void add_front(lam_control_map *control, lam_cell cell, lam_cell way) {
    const lam_cells *cells = &control->cells;
    lam_cell next;
    if (!step(cells, cell, way, &next)) {
        return;
    }
    const int32_t here = leader_of(control->marks[frame_index(cells, cell)]);
    const int32_t there = leader_of(control->marks[frame_index(cells, next)]);
    if (there != LAM_NO_OWNER && there != here) {
        control->fronts[control->front_count++] = (lam_front){
            lam_cells_corner(cells, (lam_cell){cell.column + way.column, cell.row + way.row}),
            lam_cells_corner(cells, (lam_cell){cell.column + 1, cell.row + 1}),
            {(uint32_t)here, (uint32_t)there}};
    }
}

static void derive(lam_control_map *control) {
    const lam_cells *cells = &control->cells;
    memset(control->region_of, 0xFF, frame_area(cells) * sizeof *control->region_of);
    control->region_count = control->front_count = 0;
    for (lam_cell cell = {0, 0}; cell.row < cells->rows; cell.row++) {
        for (cell.column = 0; cell.column < cells->columns; cell.column++) {
            const size_t at = frame_index(cells, cell);
            if (control->marks[at] == 0) {
                continue;
            }
            if ((control->marks[at] & CONTESTED) == 0 && control->region_of[at] < 0) {
                flood(control, cell);
            }
            add_front(control, cell, ways[0]);
            add_front(control, cell, ways[1]);
        }
    }
}

void lam_control_map_survey(lam_control_map *control) {
    uint16_t *mark = control->marks;
    for (lam_cell cell = {0, 0}; cell.row < control->cells.rows; cell.row++) {
        for (cell.column = 0; cell.column < control->cells.columns; cell.column++) {
            *mark++ = judge(control, cell);
        }
    }
    derive(control);
}

lam_holding lam_control_map_at(const lam_control_map *control, lam_vec2 point) {
    const lam_cell cell = lam_cells_at(&control->cells, point);
    if (!lam_cells_contain(&control->cells, cell)) {
        return (lam_holding){LAM_NO_OWNER, LAM_NO_OWNER, false, -1};
    }
    const size_t at = frame_index(&control->cells, cell);
    const int32_t leader = leader_of(control->marks[at]);
    const bool contested = (control->marks[at] & CONTESTED) != 0;
    return (lam_holding){leader, contested ? LAM_NO_OWNER : leader, contested,
                         control->region_of[at]};
}

const lam_territory *lam_control_map_regions(const lam_control_map *control, uint32_t *count) {
    *count = control->region_count;
    return control->regions;
}

const lam_front *lam_control_map_fronts(const lam_control_map *control, uint32_t *count) {
    *count = control->front_count;
    return control->fronts;
}

void lam_control_map_draw(const lam_control_map *control, const lam_draw *draw,
                          const lam_color *colors) {
    static const lam_color palette[] = {{70, 150, 255, 90},  {255, 70, 60, 90},
                                        {90, 220, 150, 90},  {250, 200, 70, 90},
                                        {200, 110, 255, 90}, {80, 220, 230, 90}};
    const lam_color front_color = {255, 255, 255, 230};
    const lam_cells *cells = &control->cells;
    const uint16_t *marks = control->marks;
    for (int32_t row = 0; row < cells->rows; row++, marks += cells->columns) {
        for (int32_t first = 0, end = 0; first < cells->columns; first = end) {
            while (end < cells->columns && marks[end] == marks[first]) {
                end++;
            }
            if (marks[first] != 0) {
                const uint32_t team = (uint32_t)leader_of(marks[first]);
                lam_color color = colors ? colors[team] : palette[team % LAM_COUNT(palette)];
                color.alpha = (marks[first] & CONTESTED) != 0 ? color.alpha / 3 : color.alpha;
                lam_draw_rectangle(draw, lam_cells_corner(cells, (lam_cell){first, row}),
                                   lam_cells_corner(cells, (lam_cell){end, row + 1}), color);
            }
        }
    }
    for (uint32_t i = 0; i < control->front_count; i++) {
        lam_draw_line(draw, control->fronts[i].from, control->fronts[i].to, front_color);
    }
}

void lam_control_map_transfer(lam_control_map *control, lam_archive *archive) {
    const size_t area = frame_area(&control->cells);
    if (lam_archive_number(archive, control->def.team_count) != control->def.team_count) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the saved control map has another team_count; define it as it was saved");
    }
    for (uint32_t team = 0; team < control->def.team_count; team++) {
        lam_influence_transfer(control->maps[team], archive);
    }
    lam_archive_values(archive, lam_type_table(LAM_UINT16), control->marks, area);
    if (lam_archive_is_loading(archive)) {
        for (size_t i = 0; i < area; i++) {
            if ((uint32_t)leader_of(control->marks[i]) >= control->def.team_count) {
                control->marks[i] = 0;
            }
        }
        derive(control);
    }
}
