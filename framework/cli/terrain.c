/* `lamina terrain`: analyses a map, and tries a journey across it. */
#include "terrain.h"
#include "cli.h"
#include "files.h"
#include "picture.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_WALL = 256,
    DECIMALS = 3,
};

/* By default the journey's ends have this share of the largest region's clearance. */
static const float ROOMY = 0.5f;

typedef struct terrain_options {
    const char *map, *png;
    terrain_classes classes;
    bool json, has_ends;
    lam_vec2 ends[2];
    uint32_t sight, grain;
} terrain_options;

/* ---- The journey ---- */

static lam_vec2 farthest_from(const lam_analysis *analysis, lam_analyst *analyst, float *walks,
                              lam_vec2 from, float clearance) {
    const lam_cells *cells = lam_analysis_cells(analysis);
    lam_analyst_distances(analyst, &from, 1, walks);
    float most = 0;
    for (int32_t i = 0; i < cells->columns * cells->rows; i++) {
        const lam_vec2 center =
            lam_cells_center(cells, (lam_cell){i % cells->columns, i / cells->columns});
        if (walks[i] > most && isfinite(walks[i]) &&
            lam_analysis_clearance(analysis, center) >= clearance) {
            most = walks[i];
            from = center;
        }
    }
    return from;
}

/* Two roomy places that lie far apart: the middles of their regions, unless they share one. */
static bool choose_ends(const lam_analysis *analysis, lam_analyst *analyst, lam_draft *draft,
                        lam_vec2 ends[2]) {
    const lam_cells *cells = lam_analysis_cells(analysis);
    float *walks =
        lam_draft_allocate(draft, (size_t)cells->columns * (size_t)cells->rows, sizeof *walks);
    const lam_map_region *largest = lam_analysis_region(analysis, 0);
    if (!walks || !largest) {
        return false;
    }
    for (uint32_t i = 1; i < lam_analysis_region_count(analysis); i++) {
        const lam_map_region *region = lam_analysis_region(analysis, i);
        largest = region->area > largest->area ? region : largest;
    }
    ends[1] = farthest_from(analysis, analyst, walks, largest->center, ROOMY * largest->clearance);
    ends[0] = farthest_from(analysis, analyst, walks, ends[1], ROOMY * largest->clearance);
    const uint32_t regions[] = {lam_analysis_region_at(analysis, ends[0]),
                                lam_analysis_region_at(analysis, ends[1])};
    for (uint32_t i = 0; regions[0] != regions[1] && i < 2; i++) {
        ends[i] = lam_analysis_region(analysis, regions[i])->center;
    }
    return true;
}

/* Asks again for as long as the answer is cut short. `first` gets the first part. */
static bool follow(lam_analyst *analyst, lam_draft *draft, lam_way_query query, lam_way *first,
                   terrain_way *whole) {
    lam_writer points = {0};
    lam_writer chokes = {0};
    lam_way part = {.is_cut_short = true};
    while (part.is_cut_short && lam_analyst_way(analyst, &query, &part)) {
        const uint32_t known = points.size > 0;
        if (!known) {
            *first = part;
        }
        lam_write_bytes(&points, part.points + known,
                        (part.point_count - known) * sizeof(lam_vec2));
        lam_write_bytes(&chokes, part.chokes, part.choke_count * sizeof(uint32_t));
        query.from = part.points[part.point_count - 1];
    }
    const bool is_found = points.size > 0 && !points.failed && !chokes.failed;
    if (is_found) {
        *whole = (terrain_way){first->length, lam_draft_allocate(draft, points.size, 1),
                               (uint32_t)(points.size / sizeof(lam_vec2)),
                               lam_draft_allocate(draft, chokes.size, 1),
                               (uint32_t)(chokes.size / sizeof(uint32_t))};
    }
    const bool is_kept = is_found && whole->points && whole->chokes;
    if (is_kept) {
        memcpy(whole->points, points.bytes, points.size);
    }
    if (is_kept && chokes.size > 0) {
        memcpy(whole->chokes, chokes.bytes, chokes.size);
    }
    lam_writer_release(&points);
    lam_writer_release(&chokes);
    return is_kept;
}

static void travel(terrain_study *study, lam_analyst *analyst, lam_draft *draft,
                   const lam_vec2 ends[2]) {
    lam_way first;
    lam_way second;
    if (!follow(analyst, draft, (lam_way_query){ends[0], ends[1]}, &first, &study->ways[0])) {
        return;
    }
    const bool has_second = follow(analyst, draft, (lam_way_query){ends[0], ends[1], &first},
                                   &second, &study->ways[1]) &&
                            second.shared < first.choke_count;
    study->way_count = has_second ? 2 : 1;
    const lam_ambush_query prey = {study->ways[0].points, study->ways[0].point_count};
    study->ambush_count =
        lam_analyst_ambushes(analyst, &prey, study->ambushes, TERRAIN_MOST_AMBUSHES);

    uint32_t region = lam_analysis_region_at(study->analysis, ends[0]);
    for (uint32_t i = 0; i < first.choke_count; i++) {
        lam_cell *cells = lam_draft_allocate(draft, LONGEST_WALL, sizeof *cells);
        const lam_wall_query query = {.cells = cells, .most = cells ? LONGEST_WALL : 0};
        const int32_t count = lam_analyst_wall_choke(analyst, first.chokes[i], region, &query);
        if (count > 0) {
            study->walls[study->wall_count++] =
                (terrain_wall){first.chokes[i], cells, (uint32_t)count};
        }
        region = lam_choke_beyond(lam_analysis_choke(study->analysis, first.chokes[i]), region);
    }
}

static const char *plural(uint32_t count) {
    return count == 1 ? "" : "s";
}

static void sum_up(terrain_study *study, bool has_ends) {
    const lam_cells *cells = lam_analysis_cells(study->analysis);
    const uint32_t regions = lam_analysis_region_count(study->analysis);
    const uint32_t chokes = lam_analysis_choke_count(study->analysis);
    uint32_t islands = 0;
    for (uint32_t i = 0; i < regions; i++) {
        islands += lam_analysis_region(study->analysis, i)->island == islands;
    }
    char ways[LAM_ERROR_LENGTH / 2] = "";
    if (study->way_count > 0) {
        snprintf(ways, sizeof ways,
                 study->way_count == 1 ? "; one way of %.0f" : "; ways of %.0f and %.0f",
                 (double)study->ways[0].length, (double)study->ways[1].length);
    }
    snprintf(study->summary, sizeof study->summary,
             "%d by %d cells: %u region%s on %u island%s, %u choke%s%s", (int)cells->columns,
             (int)cells->rows, regions, plural(regions), islands, plural(islands), chokes,
             plural(chokes),
             has_ends && study->way_count == 0 ? "; no way joins the two cells" : ways);
}

/* ---- JSON ---- */

static void print_number(const char *before, float value) {
    char text[CLI_NUMBER_LENGTH];
    char *end = cli_put_number(text, (double)value, DECIMALS);
    while (end[-1] == '0') {
        end--;
    }
    printf("%s%.*s", before, (int)(end - text) - (end[-1] == '.'), text);
}

static void print_point(const char *before, lam_vec2 point) {
    fputs(before, stdout);
    print_number("[", point.x);
    print_number(", ", point.y);
    putchar(']');
}

static void print_points(const char *key, const lam_vec2 *points, uint32_t count) {
    printf(", \"%s\": [", key);
    for (uint32_t i = 0; i < count; i++) {
        print_point(i > 0 ? ", " : "", points[i]);
    }
    putchar(']');
}

static void print_indices(const char *key, const uint32_t *indices, uint32_t count) {
    printf(", \"%s\": [", key);
    for (uint32_t i = 0; i < count; i++) {
        printf("%s%u", i > 0 ? ", " : "", indices[i]);
    }
    putchar(']');
}

static void begin_item(uint32_t index) {
    fputs(index > 0 ? ",\n  {" : "\n  {", stdout);
}

static void print_graph(const lam_analysis *analysis) {
    fputs(" \"regions\": [", stdout);
    for (uint32_t i = 0; i < lam_analysis_region_count(analysis); i++) {
        const lam_map_region *region = lam_analysis_region(analysis, i);
        begin_item(i);
        print_point("\"center\": ", region->center);
        print_number(", \"clearance\": ", region->clearance);
        print_number(", \"area\": ", region->area);
        print_indices("chokes", region->chokes, region->choke_count);
        printf(", \"island\": %u}", region->island);
    }
    fputs("],\n \"chokes\": [", stdout);
    for (uint32_t i = 0; i < lam_analysis_choke_count(analysis); i++) {
        const lam_choke *choke = lam_analysis_choke(analysis, i);
        begin_item(i);
        print_point("\"center\": ", choke->center);
        print_points("ends", choke->ends, 2);
        print_number(", \"width\": ", choke->width);
        print_indices("regions", choke->regions, 2);
        putchar('}');
    }
}

static void print_json(const terrain_study *study) {
    const lam_cells *cells = lam_analysis_cells(study->analysis);
    printf("{\"columns\": %d, \"rows\": %d,\n", (int)cells->columns, (int)cells->rows);
    print_graph(study->analysis);
    fputs("],\n \"ways\": [", stdout);
    for (uint32_t i = 0; i < study->way_count; i++) {
        begin_item(i);
        print_number("\"length\": ", study->ways[i].length);
        print_indices("chokes", study->ways[i].chokes, study->ways[i].choke_count);
        print_points("points", study->ways[i].points, study->ways[i].point_count);
        putchar('}');
    }
    fputs("],\n \"ambushes\": [", stdout);
    for (uint32_t i = 0; i < study->ambush_count; i++) {
        begin_item(i);
        print_point("\"position\": ", study->ambushes[i].position);
        print_point(", \"strike\": ", study->ambushes[i].strike);
        print_number(", \"score\": ", study->ambushes[i].score);
        putchar('}');
    }
    fputs("],\n \"walls\": [", stdout);
    for (uint32_t i = 0; i < study->wall_count; i++) {
        lam_vec2 centers[LONGEST_WALL];
        for (uint32_t k = 0; k < study->walls[i].count; k++) {
            centers[k] = lam_cells_center(cells, study->walls[i].cells[k]);
        }
        begin_item(i);
        printf("\"choke\": %u", study->walls[i].choke);
        print_points("cells", centers, study->walls[i].count);
        putchar('}');
    }
    puts("]}");
}

/* ---- The command ---- */

static bool read_options(int count, char **arguments, terrain_options *chosen) {
    const char *from = NULL;
    const char *to = NULL;
    const char *sight = NULL;
    const char *grain = NULL;
    const cli_option options[] = {
        {"--png", &chosen->png},
        {"--json", .flag = &chosen->json},
        {"--from", &from},
        {"--to", &to},
        {"--sight", &sight},
        {"--grain", &grain},
        {"--walls", &chosen->classes.walls},
        {"--screens", &chosen->classes.screens},
    };
    count = cli_read_options(&cli_terrain, count, arguments, options, LAM_COUNT(options));
    if (count < 0) {
        return false;
    }
    if (count != 1 || !from != !to) {
        cli_misuse(&cli_terrain,
                   count != 1 ? "name one map" : "give both --from and --to, or neither");
        return false;
    }
    chosen->map = arguments[0];
    chosen->has_ends = from != NULL;
    return (!from || (cli_read_point(&cli_terrain, "--from", from, &chosen->ends[0]) &&
                      cli_read_point(&cli_terrain, "--to", to, &chosen->ends[1]))) &&
           cli_read_count(&cli_terrain, "--sight", sight, 1, LAM_ANALYSIS_MAX_SIDE,
                          &chosen->sight) &&
           cli_read_count(&cli_terrain, "--grain", grain, 1, LAM_ANALYSIS_MAX_SIDE, &chosen->grain);
}

/* The map's name with another ending, in the present folder. */
static const char *name_picture(lam_draft *draft, const char *map) {
    static const char ENDING[] = "-terrain.png";
    const char *name = strcmp(map, "-") == 0 ? "map" : cli_file_name(map);
    const char *dot = strrchr(name, '.');
    const size_t length = dot ? (size_t)(dot - name) : strlen(name);
    char *path = lam_draft_allocate(draft, length + sizeof ENDING, 1);
    if (path) {
        snprintf(path, length + sizeof ENDING, "%.*s%s", (int)length, name, ENDING);
    }
    return path;
}

static bool study_map(terrain_options *options, const lam_analysis *analysis, lam_analyst *analyst,
                      lam_draft *draft) {
    for (uint32_t i = 0; options->has_ends && i < 2; i++) {
        const lam_vec2 end = options->ends[i];
        if (lam_analysis_region_at(analysis, end) == LAM_ANALYSIS_NOWHERE) {
            cli_say("%s %g,%g is in a wall, or beyond the map", i == 0 ? "--from" : "--to",
                    (double)end.x, (double)end.y);
            return false;
        }
    }
    terrain_study study = {cli_file_name(options->map), .analysis = analysis};
    if (options->has_ends || choose_ends(analysis, analyst, draft, options->ends)) {
        travel(&study, analyst, draft, options->ends);
    }
    sum_up(&study, options->has_ends);
    const char *png =
        options->png || options->json ? options->png : name_picture(draft, options->map);
    if (draft->out_of_memory) {
        cli_say("out of memory");
        return false;
    }
    if (png && !cli_draw_terrain(&study, png)) {
        return false;
    }
    if (options->json) {
        print_json(&study);
    } else {
        printf("%s\ndrawn in %s\n", study.summary, png);
    }
    return true;
}

static int run(int count, char **arguments) {
    terrain_options options = {.classes = {"wall,rock,forest,water", "wall,rock,forest"}};
    if (!read_options(count, arguments, &options)) {
        return CLI_MISUSED;
    }
    if ((options.png || !options.json) && !cli_can_draw()) {
        return CLI_FAILED;
    }
    lam_draft draft = {0};
    terrain_grids grids = {0};
    cli_read_grids(&draft, options.map, options.classes, &grids);
    bool is_done = cli_tell_faults(&draft);
    if (is_done) {
        const lam_analysis_def def = {grids.walls, grids.screens, (float)options.sight,
                                      .grain = (float)options.grain};
        lam_error error;
        lam_analysis *analysis = lam_analysis_create(&def, &error);
        lam_analyst *analyst = analysis ? lam_analyst_create(analysis, &error) : NULL;
        if (!analyst) {
            cli_say("%s: %s", options.map, error.message);
        }
        is_done = analyst && study_map(&options, analysis, analyst, &draft);
        lam_analyst_destroy(analyst);
        lam_analysis_destroy(analysis);
    }
    lam_grid_destroy(grids.walls);
    lam_grid_destroy(grids.screens);
    lam_draft_release(&draft);
    return is_done ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_terrain = {
    "terrain",
    "MAP [options]",
    "draw a map's regions, chokepoints, cover and ambush spots",
    "Analyses a Moving AI or Tiled map, and draws NAME-terrain.png in the present folder. It also\n"
    "finds two ways across the map, with ambush spots beside the first and walls for its chokes.\n"
    "\n"
    "  --png FILE       where to draw it\n"
    "  --json           print the regions, chokes, ways, ambushes and walls, and draw only if "
    "asked\n"
    "  --from X,Y       the cells where the ways begin and end; two roomy places far apart\n"
    "  --to X,Y\n"
    "  --sight N        in cells, for exposure and ambushes; 10 grains\n"
    "  --grain N        the size in cells of what is mere roughness; judged from the map\n"
    "  --walls A,B      the classes of Tiled's tiles that stop feet; wall,rock,forest,water\n"
    "  --screens A,B    and those that stop sight; wall,rock,forest\n"
    "\n"
    "In a Moving AI map, W stops feet only, and @ O T stop sight too.\n",
    run,
};
