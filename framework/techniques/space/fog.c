/* A fog's life, and what its teams remember. */
#include "fog_map.h"

#include <string.h>

static bool fit_frame(const lam_fog_def *def, lam_cells *cells, lam_error *error) {
    const float size = lam_or_default(def->cell_size, 1);
    *cells = def->walls ? *lam_grid_cells(def->walls)
                        : (lam_cells){def->origin, {size, size}, def->columns,
                                      def->rows,   def->wrap_x,  def->wrap_y};
    if (lami_frame_check(cells, LAM_FOG_KIND, error) != LAM_OK) {
        return false;
    }
    const float longest = LAM_FOG_MAX_RANGE_CELLS * cells->cell_size.x;
    if (cells->cell_size.x != cells->cell_size.y) {
        lam_error_set(error, LAM_INVALID, "fog: the walls' cells are %g by %g, but must be square",
                      (double)cells->cell_size.x, (double)cells->cell_size.y);
    } else if (!(def->longest_range >= 0 && def->longest_range <= longest)) {
        lam_error_set(error, LAM_INVALID,
                      "fog: longest_range is %g, but must be from 0 to %g; use larger cells",
                      (double)def->longest_range, (double)longest);
    } else if (def->team_count > LAM_FOG_MAX_TEAMS) {
        lam_error_set(error, LAM_LIMIT, "fog: team_count is %u, but the limit is %d",
                      (unsigned)def->team_count, LAM_FOG_MAX_TEAMS);
    } else {
        return true;
    }
    return false;
}

static bool make_teams(lam_fog *fog) {
    const size_t area = frame_area(&fog->cells), words = fog->strips * (size_t)fog->cells.rows;
    fog->teams = lam_arena_allocate(&fog->arena, fog->team_count, sizeof *fog->teams);
    for (uint32_t i = 0; fog->teams && i < fog->team_count; i++) {
        fog_team *team = &fog->teams[i];
        team->times = lam_arena_allocate(&fog->arena, area, sizeof *team->times);
        team->states = lam_arena_allocate(&fog->arena, area, sizeof *team->states);
        team->visible = lam_arena_allocate(&fog->arena, words, sizeof *team->visible);
        team->next = lam_arena_allocate(&fog->arena, words, sizeof *team->next);
        team->counts[LAM_FOG_UNEXPLORED] = (uint32_t)area;
        if (!team->times || !team->states || !team->visible || !team->next) {
            return false;
        }
    }
    return fog->teams != NULL;
}

lam_fog *lam_fog_create(const lam_fog_def *def, lam_error *error) {
    lam_cells cells;
    if (!def) {
        lam_error_set(error, LAM_INVALID, "fog: the definition is NULL");
        return NULL;
    }
    if (!fit_frame(def, &cells, error)) {
        return NULL;
    }
    lam_arena arena = {def->allocator};
    lam_fog *fog = lam_arena_allocate(&arena, 1, sizeof *fog);
    if (fog) {
        *fog = (lam_fog){arena, cells, ((size_t)cells.columns + FOG_WORD - 1) / FOG_WORD};
        fog->longest =
            lam_or_default(def->longest_range / cells.cell_size.x, LAM_FOG_USUAL_RANGE_CELLS);
        fog->reach = (int32_t)ceilf(lam_min(fog->longest, LAM_FOG_MAX_RANGE_CELLS));
        fog->team_count = def->team_count != 0 ? def->team_count : 1;
        fog->walls = def->walls;
        fog->lasts = def->lasts;
        if (make_teams(fog) && lami_fog_prepare_views(fog)) {
            return fog;
        }
    }
    lam_fog_destroy(fog);
    lam_error_set(error, LAM_NO_MEMORY, "out of memory for a fog of %d by %d cells",
                  (int)cells.columns, (int)cells.rows);
    return NULL;
}

void lam_fog_destroy(lam_fog *fog) {
    if (fog) {
        lam_arena arena = fog->arena; /* a copy, because the fog lies in it */
        lam_arena_release(&arena);
    }
}

const lam_cells *lam_fog_cells(const lam_fog *fog) {
    return &fog->cells;
}

uint32_t lam_fog_team_count(const lam_fog *fog) {
    return fog->team_count;
}

/* `first` is the index of the cell of the lowest bit. */
static void turn(fog_team *team, size_t first, uint64_t bits, lam_fog_state state, uint32_t time) {
    uint32_t turned = 0, explored = 0;
    for (; bits; bits &= bits - 1) {
        const size_t at = first + (size_t)lowest_bit(bits);
        explored += team->states[at] == LAM_FOG_UNEXPLORED;
        turned++;
        team->states[at] = (uint8_t)state;
        team->times[at] = time;
    }
    team->counts[state] += turned;
    team->counts[LAM_FOG_UNEXPLORED] -= explored;
    team->counts[state == LAM_FOG_VISIBLE ? LAM_FOG_UNSEEN : LAM_FOG_VISIBLE] -= turned - explored;
}

void lam_fog_end(lam_fog *fog, uint32_t now) {
    const size_t columns = (size_t)fog->cells.columns, rows = (size_t)fog->cells.rows;
    for (fog_team *team = fog->teams; team < fog->teams + fog->team_count; team++) {
        for (size_t strip = 0; strip < fog->strips; strip++) {
            const size_t left = columns - strip * FOG_WORD;
            const uint64_t on_map = left < FOG_WORD ? ((uint64_t)1 << left) - 1 : UINT64_MAX;
            for (size_t row = 0; row < rows; row++) {
                const uint64_t before = team->visible[strip * rows + row];
                const uint64_t after = team->next[strip * rows + row] & on_map;
                if (before != after) {
                    const size_t first = row * columns + strip * FOG_WORD;
                    turn(team, first, after & ~before, LAM_FOG_VISIBLE, FOG_NOW);
                    turn(team, first, before & ~after, LAM_FOG_UNSEEN, fog->now + 1);
                    team->visible[strip * rows + row] = after;
                }
            }
        }
    }
    now = now < FOG_NOW - 2 ? now : FOG_NOW - 2;
    fog->now = now > fog->now ? now : fog->now;
}

void lam_fog_look(lam_fog *fog, const lam_viewer *viewers, uint32_t count, uint32_t now) {
    lam_fog_begin(fog);
    for (uint32_t i = 0; i < count; i++) {
        lam_fog_add(fog, &viewers[i]);
    }
    lam_fog_end(fog, now);
}

/* Works out the rest from the times, which may be any bits. */
static void rebuild(const lam_fog *fog, fog_team *team) {
    const size_t columns = (size_t)fog->cells.columns, rows = (size_t)fog->cells.rows;
    memset(team->visible, 0, fog->strips * rows * sizeof *team->visible);
    memset(team->counts, 0, sizeof team->counts);
    for (size_t row = 0, at = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++, at++) {
            const bool is_visible = team->times[at] == FOG_NOW;
            if (!is_visible && team->times[at] > fog->now + 1) {
                team->times[at] = fog->now + 1;
            }
            team->states[at] = (uint8_t)((team->times[at] != FOG_NEVER) + is_visible);
            team->counts[team->states[at]]++;
            team->visible[column / FOG_WORD * rows + row] |= (uint64_t)is_visible
                                                             << column % FOG_WORD;
        }
    }
}

void lam_fog_forget(lam_fog *fog, uint32_t team) {
    if (team < fog->team_count) {
        memset(fog->teams[team].times, 0, frame_area(&fog->cells) * sizeof(uint32_t));
        rebuild(fog, &fog->teams[team]);
    }
}

lam_fog_state lam_fog_at(const lam_fog *fog, uint32_t team, lam_vec2 point) {
    const lam_cell cell = lam_cells_at(&fog->cells, point);
    return team < fog->team_count && lam_cells_contain(&fog->cells, cell)
               ? (lam_fog_state)fog->teams[team].states[frame_index(&fog->cells, cell)]
               : LAM_FOG_UNEXPLORED;
}

const uint8_t *lam_fog_states(const lam_fog *fog, uint32_t team) {
    return team < fog->team_count ? fog->teams[team].states : NULL;
}

float lam_fog_age(const lam_fog *fog, uint32_t team, lam_cell cell) {
    const uint32_t time = team < fog->team_count && lam_cells_contain(&fog->cells, cell)
                              ? fog->teams[team].times[frame_index(&fog->cells, cell)]
                              : FOG_NEVER;
    return time == FOG_NEVER ? INFINITY : time == FOG_NOW ? 0 : (float)(fog->now - (time - 1));
}

bool lam_fog_is_current(const lam_fog *fog, uint32_t now) {
    return fog->lasts == 0 || now < fog->now || now - fog->now < fog->lasts;
}

uint32_t lam_fog_count(const lam_fog *fog, uint32_t team, lam_fog_state state) {
    if (team >= fog->team_count || (uint32_t)state > LAM_FOG_VISIBLE) {
        return state == LAM_FOG_UNEXPLORED ? (uint32_t)frame_area(&fog->cells) : 0;
    }
    return fog->teams[team].counts[state];
}

void lam_fog_draw(const lam_fog *fog, uint32_t team, const lam_draw *draw) {
    static const lam_color shades[] = {{0, 0, 0, 200}, {0, 0, 0, 100}};
    const lam_cells *cells = &fog->cells;
    const uint8_t *states = lam_fog_states(fog, team);
    for (int32_t row = 0; states && row < cells->rows; row++, states += cells->columns) {
        for (int32_t first = 0, end = 0; first < cells->columns; first = end) {
            while (end < cells->columns && states[end] == states[first]) {
                end++;
            }
            if (states[first] != LAM_FOG_VISIBLE) {
                lam_draw_rectangle(draw, lam_cells_corner(cells, (lam_cell){first, row}),
                                   lam_cells_corner(cells, (lam_cell){end, row + 1}),
                                   shades[states[first]]);
            }
        }
    }
}

void lam_fog_transfer(lam_fog *fog, lam_archive *archive) {
    lami_frame_transfer(&fog->cells, LAM_FOG_KIND, archive);
    if (lam_archive_number(archive, fog->team_count) != fog->team_count) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the saved fog has another team_count; define it as it was saved");
    }
    const uint64_t now = lam_archive_number(archive, fog->now);
    if (!lam_archive_is_ok(archive)) {
        return;
    }
    fog->now = now < FOG_NOW - 2 ? (uint32_t)now : FOG_NOW - 2;
    for (fog_team *team = fog->teams; team < fog->teams + fog->team_count; team++) {
        lam_archive_values(archive, lam_type_table(LAM_UINT32), team->times,
                           frame_area(&fog->cells));
        if (lam_archive_is_loading(archive)) {
            rebuild(fog, team);
        }
    }
}
