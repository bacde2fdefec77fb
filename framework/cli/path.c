/* `lamina path`: answers one query, or a scenario's, on a map. */
#include "path.h"
#include "cli.h"
#include "files.h"
#include "picture.h"

#include <lamina/base/number.h>

#include <stdio.h>
#include <string.h>

enum {
    DECIMALS = 4,
    MOST_DRAWN = 2000, /* paths in one picture, evenly spread over the scenario */
};

/* Some scenarios give their lengths to two decimals. */
static const double TOLERANCE = 0.01;

static const float HALF_A_CELL = 0.5f;

/* So that cell (x, y) has its centre at (x, y). */
static const lam_vec2 ORIGIN = {-0.5f, -0.5f};

typedef struct path_options {
    const char *map, *scenario, *png;
    const path_method *method;
    lam_path_query query;
    bool json;
} path_options;

typedef struct path_run {
    const path_options *options;
    path_router router;
    lam_draft *draft; /* holds the trails */
    cli_trail *trails;
    uint32_t trail_count;
    char summary[LAM_ERROR_LENGTH];
} path_run;

/* ---- One answer ---- */

static double length_of(const lam_path *path) {
    double length = 0;
    for (uint32_t i = 1; i < path->count; i++) {
        const lam_vec2 leg =
            lam_vec2_subtract(path->points[i].position, path->points[i - 1].position);
        length += hypot((double)leg.x, (double)leg.y);
    }
    return length;
}

typedef struct point_text {
    char text[2 * CLI_NUMBER_LENGTH + 3];
} point_text;

static char *put_coordinate(char *end, float value) {
    return cli_put_number(end, (double)value, value == floorf(value) ? 0 : DECIMALS);
}

static point_text text_of(lam_vec2 point, const char *between) {
    point_text made;
    char *end = put_coordinate(made.text, point.x);
    while (*between) {
        *end++ = *between++;
    }
    *put_coordinate(end, point.y) = '\0';
    return made;
}

static void print_json(const lam_path *path) {
    if (path->count == 0) {
        puts("{\"length\": null}");
        return;
    }
    printf("{\"length\": %.*f, \"points\": [", DECIMALS, length_of(path));
    for (uint32_t i = 0; i < path->count; i++) {
        fputs(i > 0 ? "], [" : "[", stdout);
        fputs(text_of(path->points[i].position, ", ").text, stdout);
    }
    puts(path->status == LAM_PATH_PARTIAL ? "]], \"partial\": true}" : "]]}");
}

static bool keep_trail(path_run *run, const lam_path_query *query, const lam_path *path) {
    const uint32_t count = path->count > 0 ? path->count : 1;
    lam_vec2 *points = lam_draft_allocate(run->draft, count, sizeof *points);
    if (!points) {
        cli_say("out of memory");
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        points[i] = path->count > 0 ? path->points[i].position : query->from;
    }
    run->trails[run->trail_count++] =
        (cli_trail){points, count, query->to, query->who.radius, path->status != LAM_PATH_FOUND};
    return true;
}

static bool answer(path_run *run, const lam_path_query *query, bool is_drawn, lam_path *path) {
    lam_error error;
    *path = run->router.method->find(&run->router, query, &error);
    if (path->status == LAM_PATH_FAILED) {
        cli_say("%s", error.message);
        return false;
    }
    if (run->options->json) {
        print_json(path);
    }
    return !is_drawn || !run->options->png || keep_trail(run, query, path);
}

/* NULL if the point is in an open cell. */
static const char *what_bars(const lam_terrain *terrain, lam_vec2 point) {
    const lam_cell cell = lam_cells_at(lam_terrain_cells(terrain), point);
    if (!lam_cells_contain(lam_terrain_cells(terrain), cell)) {
        return "off the map";
    }
    return lam_terrain_cost(terrain, cell) < 0 ? "blocked" : NULL;
}

static bool is_cramped(const path_run *run, lam_vec2 point) {
    if (run->router.mesh) {
        return !lam_mesh_locate(run->router.mesh, point, NULL);
    }
    const lam_passage *passage = lam_terrain_passage(run->router.terrain, run->router.radius, NULL);
    return passage && !lam_passage_nearest(passage, point, 0, &(lam_cell){0});
}

typedef struct outcome_text {
    char text[96];
} outcome_text;

static outcome_text outcome_of(const path_run *run, const lam_path_query *query,
                               const lam_path *path) {
    outcome_text made = {"no path"};
    const char *start = what_bars(run->router.terrain, query->from);
    const char *goal = what_bars(run->router.terrain, query->to);
    if (path->count > 0) {
        lam_format(made.text, sizeof made.text, "%slength %.*f",
                   path->status == LAM_PATH_PARTIAL ? "falls short, " : "", DECIMALS,
                   length_of(path));
    } else if (start || goal) {
        lam_format(made.text, sizeof made.text, "no path: the %s is %s", start ? "start" : "goal",
                   start ? start : goal);
    } else if (query->who.radius > HALF_A_CELL) {
        const char *end = is_cramped(run, query->from) ? " at the start"
                          : is_cramped(run, query->to) ? " at the goal"
                                                       : "";
        lam_format(made.text, sizeof made.text, "no path: no room for a radius of %g%s",
                   (double)query->who.radius, end);
    }
    return made;
}

static bool run_query(path_run *run) {
    const lam_path_query *query = &run->options->query;
    lam_path path;
    if (!answer(run, query, true, &path)) {
        return false;
    }
    lam_format(run->summary, sizeof run->summary, "%s to %s: %s", text_of(query->from, ",").text,
               text_of(query->to, ",").text, outcome_of(run, query, &path).text);
    if (!run->options->json) {
        puts(run->summary);
        for (uint32_t i = 0; i < path.count; i++) {
            printf("  %s\n", text_of(path.points[i].position, ",").text);
        }
    }
    return true;
}

/* ---- A scenario ---- */

typedef struct path_tally {
    uint32_t found;
    uint32_t compared, matched; /* of the queries that state a length, between open cells */
    double length, stated;      /* of those of them that were found */
} path_tally;

/* A scenario's lengths are for eight directions, and a body that fits any gap. */
static bool should_match(const path_options *options) {
    return options->method->is_octile && options->query.who.radius <= HALF_A_CELL;
}

static void judge(const path_run *run, const lam_scenario_query *row, const lam_path_query *query,
                  const lam_path *path, path_tally *tally) {
    const bool is_found = path->status == LAM_PATH_FOUND;
    const double length = length_of(path);
    const lam_terrain *terrain = run->router.terrain;
    const bool is_compared =
        row->length >= 0 && !what_bars(terrain, query->from) && !what_bars(terrain, query->to);
    /* A length of 0 between two cells is how a scenario says that there is no path. */
    const bool matches = is_found ? fabs(length - row->length) <= TOLERANCE : row->length == 0;
    tally->found += is_found;
    tally->compared += is_compared;
    tally->matched += is_compared && matches;
    tally->length += is_compared && is_found ? length : 0;
    tally->stated += is_compared && is_found ? row->length : 0;
    if (run->options->json) {
        return;
    }
    printf("line %u: %s to %s: %s", row->line, text_of(query->from, ",").text,
           text_of(query->to, ",").text, outcome_of(run, query, path).text);
    if (is_compared && (!matches || !should_match(run->options))) {
        printf(" (stated: %.*f)", DECIMALS, row->length);
    }
    putchar('\n');
}

static void summarise(path_run *run, uint32_t count, const path_tally *tally) {
    char matches[64] = "";
    char ratio[64] = "";
    if (tally->compared > 0 && should_match(run->options)) {
        lam_format(matches, sizeof matches, "; %u of %u match the stated length", tally->matched,
                   tally->compared);
    }
    if (tally->stated > 0 && (tally->matched < tally->compared || !should_match(run->options))) {
        lam_format(ratio, sizeof ratio, "; together %.2f%% as long as stated",
                   100 * tally->length / tally->stated);
    }
    lam_format(run->summary, sizeof run->summary, "%u quer%s, %u with a path%s%s", count,
               count == 1 ? "y" : "ies", tally->found, matches, ratio);
}

static bool run_scenario(path_run *run, const lam_scenario *scenario) {
    const lam_cells *cells = lam_terrain_cells(run->router.terrain);
    const uint32_t stride = scenario->count / (MOST_DRAWN + 1) + 1;
    path_tally tally = {0};
    for (uint32_t i = 0; i < scenario->count && !ferror(stdout); i++) {
        const lam_scenario_query *row = &scenario->queries[i];
        lam_path_query query = run->options->query;
        query.from = lam_cells_center(cells, row->start);
        query.to = lam_cells_center(cells, row->goal);
        lam_path path;
        if (!answer(run, &query, i % stride == 0 && run->trail_count < MOST_DRAWN, &path)) {
            return false;
        }
        judge(run, row, &query, &path, &tally);
    }
    summarise(run, scenario->count, &tally);
    if (!run->options->json) {
        puts(run->summary);
    }
    return true;
}

/* ---- The command ---- */

static bool read_radius(const char *text, float *radius) {
    double number = 0;
    if (text && (!*text || lam_number_read(text, &number) != strlen(text) || number < 0 ||
                 number > LAM_MAX_CELLS_ACROSS)) {
        cli_misuse(&cli_path, "--radius takes a number of cells from 0 to %d, as in 1.5; not '%s'",
                   LAM_MAX_CELLS_ACROSS, text);
        return false;
    }
    *radius = (float)number;
    return true;
}

static bool read_method(const char *name, path_options *chosen) {
    lam_hint hint = {name};
    chosen->method = cli_find_method(name, &hint);
    if (!chosen->method) {
        cli_misuse(&cli_path, "there is no method '%s'%s", name, lam_hint_text(&hint));
        return false;
    }
    if (chosen->method->must_arrive && chosen->query.partial) {
        cli_misuse(&cli_path, "--partial does not go with the method '%s'", name);
        return false;
    }
    return true;
}

static bool read_options(int count, char **arguments, path_options *chosen) {
    const char *from = NULL;
    const char *to = NULL;
    const char *radius = NULL;
    const char *method = "grid";
    lam_path_query *query = &chosen->query;
    const cli_option options[] = {
        {"--scen", &chosen->scenario},          {"--from", &from},       {"--to", &to},
        {"--json", .flag = &chosen->json},      {"--png", &chosen->png}, {"--radius", &radius},
        {"--partial", .flag = &query->partial}, {"--method", &method},
    };
    count = cli_read_options(&cli_path, count, arguments, options, LAM_COUNT(options));
    if (count < 0) {
        return false;
    }
    if (count != 1 || (chosen->scenario ? from || to : !from || !to)) {
        cli_misuse(&cli_path,
                   count != 1 ? "name one map" : "give either --scen, or both --from and --to");
        return false;
    }
    chosen->map = arguments[0];
    return (chosen->scenario || (cli_read_point(&cli_path, "--from", from, &query->from) &&
                                 cli_read_point(&cli_path, "--to", to, &query->to))) &&
           read_radius(radius, &query->who.radius) && read_method(method, chosen);
}

static bool run_on(const path_options *options, lam_terrain *terrain, const lam_scenario *scenario,
                   lam_draft *draft) {
    path_run run = {options,
                    {options->method, terrain, options->query.who.radius},
                    draft,
                    lam_draft_allocate(draft, MOST_DRAWN, sizeof(cli_trail))};
    lam_error error = {LAM_NO_MEMORY, "out of memory"};
    bool is_done = run.trails && options->method->open(&run.router, &error);
    if (!is_done) {
        cli_say("%s", error.message);
    }
    is_done = is_done && (options->scenario ? run_scenario(&run, scenario) : run_query(&run));
    const cli_picture picture = {cli_file_name(options->map),
                                 run.summary,
                                 terrain,
                                 run.trails,
                                 run.trail_count,
                                 .mesh = run.router.mesh,
                                 .flow = options->scenario ? NULL : run.router.flow};
    is_done = is_done && (!options->png || cli_draw(&picture, options->png));
    cli_close_router(&run.router);
    return is_done;
}

static int run(int count, char **arguments) {
    path_options options = {0};
    if (!read_options(count, arguments, &options)) {
        return CLI_MISUSED;
    }
    if (options.png && !cli_can_draw()) {
        return CLI_FAILED;
    }
    lam_draft draft = {0};
    lam_scenario scenario = {0};
    lam_terrain *terrain = cli_read_map(&draft, options.map, ORIGIN);
    if (options.scenario) {
        cli_read_scenario(&draft, options.scenario, terrain, &scenario);
    }
    const bool is_done = cli_tell_faults(&draft) && run_on(&options, terrain, &scenario, &draft);
    lam_terrain_destroy(terrain);
    lam_draft_release(&draft);
    return is_done ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_path = {
    "path",
    "MAP (--from X,Y --to X,Y | --scen FILE) [options]",
    "find shortest paths on a grid map",
    "Reads a Moving AI map, and answers one query or all of a scenario's. X and Y are a cell's\n"
    "column and row, from 0 at the top left. No path cuts a corner. Finding none is no failure.\n"
    "\n"
    "  --json         a line a query: {\"length\": 3.4142, \"points\": [[x, y], ...]}, with where\n"
    "                 it starts, turns and ends; or {\"length\": null} if there is no path\n"
    "  --png FILE     draw the map and the paths\n"
    "  --radius R     of the traveller, in cells; up to 0.5 fits through any gap; 0\n"
    "  --partial      if the goal cannot be reached, go as near as possible\n"
    "  --method NAME  grid       the shortest in eight directions, by jump points; the default\n"
    "                 a-star     as short, by A*\n"
    "                 flow       as short, down a flow field\n"
    "                 any-angle  the grid's path, straightened\n"
    "                 mesh       the shortest at any angle, on a navigation mesh\n"
    "\n"
    "A map is plain text, in which . is open and @ is blocked:\n"
    "\n"
    "  type octile\n"
    "  height 2\n"
    "  width 5\n"
    "  map\n"
    "  ..@..\n"
    "  .....\n",
    run,
};
