/* Reading the agents of `lamina crowd`. */
#include "crowd.h"
#include "files.h"

#include <lamina/base/csv.h>

#include <float.h>

enum {
    X,
    Y,
    GOAL_X,
    GOAL_Y,
    RADIUS,
    SPEED,
    PRIORITY
};

/* Far enough within a float's range that squares of lengths, and their products, stay in it. */
#define LARGEST 1e9
#define LEAST_RADIUS 1e-6

static const lam_csv_column columns[] = {
    [X] = {"x", "start_x x_m", .most = LARGEST},
    [Y] = {"y", "start_y y_m", .most = LARGEST},
    [GOAL_X] = {"goal_x", "target_x goal_x_m", .most = LARGEST},
    [GOAL_Y] = {"goal_y", "target_y goal_y_m", .most = LARGEST},
    [RADIUS] = {"radius", "radius_m", LAM_CSV_POSITIVE, LARGEST},
    [SPEED] = {"speed", "max_speed top_speed speed_m_s", LAM_CSV_NOT_NEGATIVE, LARGEST},
    [PRIORITY] = {"priority", .most = LARGEST, .optional = true},
};

/* A step needs this many floats along it, or rounding bends its direction. */
static const float FLOATS_A_STEP = 16;

/* An agent placed against a wall may seem to cut into it, by the rounding of its coordinates. */
static const float SURELY_INSIDE = 0.99f;

static lam_vec2 point_at(const lam_csv_cell *pair) {
    return lam_vec2_make((float)pair[0].number, (float)pair[1].number);
}

/* Returns whether the point is in an open cell. */
static bool check_point(lam_draft *draft, const lam_csv *table, uint32_t id, uint32_t column,
                        const lam_terrain *terrain) {
    const lam_csv_cell *pair = &lam_csv_row(table, id)[column];
    const lam_cells *cells = lam_terrain_cells(terrain);
    const lam_cell cell = lam_cells_at(cells, point_at(pair));
    const lam_place place = lam_csv_place(table, pair);
    const lam_status status = column == X ? LAM_INVALID : LAM_SUSPECT;
    const char *verb = column == X ? "starts" : "has its goal";
    if (!lam_cells_contain(cells, cell)) {
        lam_draft_fault_at(
            draft, place, status,
            "agent %u %s off the map, at (%g, %g); the map reaches from (0, 0) to (%d, %d)", id,
            verb, pair[0].number, pair[1].number, cells->columns, cells->rows);
        return false;
    }
    if (lam_terrain_cost(terrain, cell) < 0) {
        lam_draft_fault_at(
            draft, place, status,
            "agent %u %s in a wall, at (%g, %g): the map's column %d, row %d, from 0", id, verb,
            pair[0].number, pair[1].number, cell.column, cell.row);
        return false;
    }
    return true;
}

static void check_on_map(lam_draft *draft, const lam_csv *table, uint32_t id,
                         const crowd_agent *agent, const lam_terrain *terrain) {
    const bool may_warn = draft->fault_count < LAM_CSV_MAX_WARNINGS;
    if (check_point(draft, table, id, X, terrain) && may_warn &&
        !lam_terrain_is_clear(terrain, agent->start, agent->start, SURELY_INSIDE * agent->radius)) {
        lam_draft_fault_at(draft, lam_csv_place(table, &lam_csv_row(table, id)[X]), LAM_SUSPECT,
                           "agent %u starts partly in a wall or off the map; the middle of cell "
                           "(c, r) is (c + 0.5, r + 0.5)",
                           id);
    }
    if (may_warn) {
        check_point(draft, table, id, GOAL_X, terrain);
    }
}

static bool is_too_far_out(const crowd_agent *agent) {
    const float farthest = lam_max(fabsf(agent->start.x), fabsf(agent->start.y));
    return agent->speed > 0 &&
           agent->speed * CROWD_STEP_SECONDS < FLOATS_A_STEP * FLT_EPSILON * farthest;
}

bool cli_names_agents(lam_draft *draft, const lam_file *file) {
    return lam_csv_glance(draft, file, columns, LAM_COUNT(columns)).named > GOAL_Y;
}

bool cli_read_agents(lam_draft *draft, const char *path, const lam_terrain *terrain,
                     crowd_table *table) {
    lam_file file;
    lam_csv rows;
    if (!cli_read_file(draft, path, LAM_CSV_MAX_BYTES, &file) ||
        !lam_csv_read(draft, &file, columns, LAM_COUNT(columns), &rows)) {
        return false;
    }
    crowd_agent *agents = lam_draft_allocate(draft, rows.row_count, sizeof *agents);
    bool has_warned = false;
    for (uint32_t id = 0; agents && id < rows.row_count && draft->failures < LAM_MAX_FAULTS; id++) {
        const lam_csv_cell *row = lam_csv_row(&rows, id);
        agents[id] =
            (crowd_agent){point_at(&row[X]), point_at(&row[GOAL_X]), (float)row[RADIUS].number,
                          (float)row[SPEED].number, (float)row[PRIORITY].number};
        if (row[RADIUS].number < LEAST_RADIUS) {
            lam_draft_fault_at(draft, lam_csv_place(&rows, &row[RADIUS]), LAM_LIMIT,
                               "'radius' is %g, but must be %g at least", row[RADIUS].number,
                               LEAST_RADIUS);
        }
        if (terrain) {
            check_on_map(draft, &rows, id, &agents[id], terrain);
        }
        if (!has_warned && is_too_far_out(&agents[id])) {
            has_warned = true;
            lam_draft_fault_at(draft, lam_csv_place(&rows, &row[X]), LAM_SUSPECT,
                               "agent %u is so far from (0, 0) that a float can hardly tell its "
                               "steps apart; move the whole scene nearer",
                               id);
        }
    }
    *table = (crowd_table){agents, rows.row_count};
    return draft->failures == 0;
}
