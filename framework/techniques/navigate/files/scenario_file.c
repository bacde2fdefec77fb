/* Reading a Moving AI scenario. */
#include <lamina/techniques/navigate/moving_ai.h>

#include <lamina/base/csv.h>
#include <lamina/base/text.h>

#include <string.h>

enum {
    BUCKET,
    MAP,
    WIDTH,
    HEIGHT,
    START_X,
    START_Y,
    GOAL_X,
    GOAL_Y,
    LENGTH
};

static const lam_csv_column columns[] = {
    [BUCKET] = {"bucket", NULL, LAM_CSV_COUNT, .optional = true},
    [MAP] = {"map", "map_name", LAM_CSV_TEXT, .optional = true},
    [WIDTH] = {"width", "map_width", LAM_CSV_COUNT, LAM_MAX_CELLS_ACROSS, true},
    [HEIGHT] = {"height", "map_height", LAM_CSV_COUNT, LAM_MAX_CELLS_ACROSS, true},
    [START_X] = {"start_x", "x from_x", LAM_CSV_COUNT, LAM_MAX_CELLS_ACROSS},
    [START_Y] = {"start_y", "y from_y", LAM_CSV_COUNT, LAM_MAX_CELLS_ACROSS},
    [GOAL_X] = {"goal_x", "to_x", LAM_CSV_COUNT, LAM_MAX_CELLS_ACROSS},
    [GOAL_Y] = {"goal_y", "to_y", LAM_CSV_COUNT, LAM_MAX_CELLS_ACROSS},
    [LENGTH] = {"length", "optimal_length distance", LAM_CSV_NOT_NEGATIVE, .optional = true},
};

static lam_cell cell_at(const lam_csv_cell *pair) {
    return (lam_cell){(int32_t)pair[0].number, (int32_t)pair[1].number};
}

static bool states_other_size(const lam_csv_cell *row, const lam_cells *cells) {
    return row[WIDTH].text && row[HEIGHT].text &&
           !lam_cell_equal(cell_at(&row[WIDTH]), (lam_cell){cells->columns, cells->rows});
}

/* Either a wrong size or an end off the map may be a quirk of the file. Both mean another map. */
static void compare_with_map(lam_draft *draft, const lam_csv *table, const lam_cells *cells) {
    bool has_warned = false;
    const uint32_t failures = draft->failures;
    for (uint32_t i = 0; i < table->row_count && draft->failures == failures; i++) {
        const lam_csv_cell *row = lam_csv_row(table, i);
        const bool is_other = states_other_size(row, cells);
        if (is_other && !has_warned) {
            has_warned = true;
            lam_draft_fault_at(
                draft, lam_csv_place(table, &row[WIDTH]), LAM_SUSPECT,
                "this query is for a map of %.0f by %.0f cells, but the map is %d by %d",
                row[WIDTH].number, row[HEIGHT].number, (int)cells->columns, (int)cells->rows);
        }
        const lam_csv_cell *end =
            &row[lam_cells_contain(cells, cell_at(&row[START_X])) ? GOAL_X : START_X];
        if (!lam_cells_contain(cells, cell_at(end)) &&
            (is_other || draft->fault_count < LAM_CSV_MAX_WARNINGS)) {
            lam_draft_fault_at(draft, lam_csv_place(table, end),
                               is_other ? LAM_INVALID : LAM_SUSPECT,
                               "the %s, %.0f,%.0f, is off the map, whose last cell is %d,%d",
                               end == &row[START_X] ? "start" : "goal", end[0].number,
                               end[1].number, (int)cells->columns - 1, (int)cells->rows - 1);
        }
    }
}

static bool has_only_a_version(const char *text) {
    static const char word[] = "version";
    if (strncmp(text, word, strlen(word)) != 0) {
        return false;
    }
    text += strlen(word);
    text += strspn(text, " \t0123456789.");
    return *text == '\n' && text[strspn(text, " \t\n")] == '\0';
}

bool lam_moving_ai_read_scenario(lam_draft *draft, const lam_file *file, const lam_terrain *terrain,
                                 lam_scenario *scenario) {
    const uint32_t failures = draft->failures;
    *scenario = (lam_scenario){0};
    const char *text = lam_text_decode(draft, file, LAM_CSV_MAX_BYTES);
    if (!text || has_only_a_version(text)) {
        return text != NULL;
    }
    /* To the table reader, the line with the version is a title. */
    lam_csv table;
    if (!lam_csv_read(draft, &(lam_file){file ? file->path : NULL, text}, columns,
                      LAM_COUNT(columns), &table)) {
        return false;
    }
    if (terrain) {
        compare_with_map(draft, &table, lam_terrain_cells(terrain));
    }
    lam_scenario_query *queries = lam_draft_allocate(draft, table.row_count, sizeof *queries);
    if (draft->failures > failures) {
        return false;
    }
    for (uint32_t i = 0; i < table.row_count; i++) {
        const lam_csv_cell *row = lam_csv_row(&table, i);
        queries[i] =
            (lam_scenario_query){cell_at(&row[START_X]), cell_at(&row[GOAL_X]),
                                 row[LENGTH].text ? row[LENGTH].number : -1, row[START_X].line};
    }
    *scenario = (lam_scenario){queries, table.row_count};
    return true;
}
