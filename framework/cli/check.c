/* lamina check: every fault of every file, each once. */
#include "cli.h"
#include "crowd.h"
#include "equip.h"
#include "files.h"
#include "study/study.h"
#include "train.h"

#include <lamina/addons/data/tiled.h>
#include <lamina/base/csv.h>
#include <lamina/base/rows.h>
#include <lamina/techniques/decide/fll.h>
#include <lamina/techniques/navigate/racetrack.h>

#include <stdio.h>
#include <string.h>

typedef struct tally {
    const lam_terrain *map; /* that scenarios and agents are for; may be NULL */
    lam_writer lines;       /* each printed so far, between line breaks */
    bool tracks_are_open;
    bool tables_are_examples;
    unsigned failed_files;
    unsigned trusted;
    bool lacks_names;
} tally;

/* Returns false, having done nothing, for a file that is the data add-on's to check. */
static bool check_other_language(lam_draft *draft, const char *path) {
    const bool is_engine = cli_has_extension(path, ".fll");
    if (!is_engine && !cli_has_extension(path, ".lua")) {
        return false;
    }
    lam_draft loading = {.loader = lam_data_disk()};
    lam_file file;
    /* The add-on also says why a file cannot be read. */
    bool is_done = lam_draft_load(&loading, &(lam_value){LAM_VALUE_SCALAR, .text = path}, &file);
    if (is_done && is_engine) {
        lam_fll_check(draft, &file);
    } else if (is_done) {
        is_done = cli_check_script(draft, &file);
    }
    lam_draft_release(&loading);
    return is_done;
}

static void check_track(lam_draft *draft, const lam_file *file, lam_racetrack_shape shape,
                        const tally *all) {
    lam_racetrack_file track;
    if (lam_racetrack_read(draft, file, all->tracks_are_open, &track)) {
        lam_racetrack_round(draft, &(lam_racetrack_rounding){shape, .place = {file->path}},
                            &track.def);
    }
}

static bool is_table(const char *path) {
    return cli_has_extension(path, ".csv") || cli_has_extension(path, ".tsv");
}

static const char *text_of(const lam_value *root, const char *key) {
    const lam_value *value = lam_value_find(root, key);
    return value && value->kind == LAM_VALUE_SCALAR ? value->text : "";
}

/* The table that a document names as its `track`. The add-on has said why either cannot be read. */
static void check_named_track(lam_draft *draft, const char *path, const tally *all) {
    /* A name with no ending may be a pipe, which can be read only once. */
    if (!strchr(cli_file_name(path), '.')) {
        return;
    }
    lam_draft loading = {.loader = lam_data_disk()};
    lam_file file;
    const bool is_read =
        lam_draft_load(&loading, &(lam_value){LAM_VALUE_SCALAR, .text = path}, &file);
    const lam_value *root = is_read ? lam_data_parse(&loading, &file) : NULL;
    if (root && *text_of(root, "document") && is_table(text_of(root, "track")) &&
        lam_draft_load(&loading, lam_value_find(root, "track"), &file)) {
        const char *shape = text_of(root, "shape");
        file.path = lam_draft_copy(draft, file.path, strlen(file.path));
        check_track(draft, &file,
                    strcmp(shape, "exact") == 0     ? LAM_RACETRACK_EXACT
                    : strcmp(shape, "rounded") == 0 ? LAM_RACETRACK_ROUNDED
                                                    : LAM_RACETRACK_AUTO,
                    all);
    }
    lam_draft_release(&loading);
}

static void check_table(lam_draft *draft, const char *path, const tally *all) {
    lam_draft loading = {0};
    lam_file file;
    /* The agents' reader also says why a file cannot be read. */
    const bool is_other = cli_read_file(&loading, path, LAM_CSV_MAX_BYTES, &file) &&
                          !cli_names_agents(&loading, &file);
    file.path = path;
    const bool could_be_track = is_other && lam_racetrack_recognize(&loading, &file);
    /* A track may have other names for its coordinates, or a comment that looks like a header. */
    const bool is_examples =
        is_other && cli_names_examples(&loading, &file) &&
        !(could_be_track && lam_racetrack_read(&loading, &file, true, &(lam_racetrack_file){{0}}));
    if (could_be_track && !is_examples) {
        check_track(draft, &file, LAM_RACETRACK_AUTO, all);
    } else if (is_examples) {
        lam_examples_read(draft, &file, 1, NULL, &(lam_example_table){0});
    } else {
        cli_read_agents(draft, path, all->map, &(crowd_table){0});
    }
    lam_draft_release(&loading);
}

/* Likewise, for what `lamina path`, `lamina crowd` and `lamina raceline` read. */
static bool check_motion_file(lam_draft *draft, const char *path, const tally *all) {
    if (cli_has_extension(path, ".map")) {
        lam_terrain_destroy(cli_read_map(draft, path, lam_vec2_make(0, 0)));
    } else if (cli_has_extension(path, ".scen")) {
        cli_read_scenario(draft, path, all->map, &(lam_scenario){0});
    } else if (is_table(path)) {
        check_table(draft, path, all);
    } else {
        return false;
    }
    return true;
}

/* Likewise, for what `lamina train` reads and writes. */
static bool check_learning_file(lam_draft *draft, const char *path, const tally *all) {
    if (cli_has_extension(path, ".network")) {
        lam_neural_destroy(cli_read_network(draft, path));
    } else if (cli_has_extension(path, ".train") || cli_has_extension(path, ".test") ||
               (all->tables_are_examples && is_table(path))) {
        cli_read_examples(draft, &path, 1, NULL, &(lam_example_table){0});
    } else {
        return false;
    }
    return true;
}

/* Likewise, for what `lamina level` reads, and Tiled's tilesets and templates. */
static bool check_level_file(lam_draft *draft, const char *path) {
    /* A name with no ending may be a pipe, which can be read only once. */
    if (!strchr(cli_file_name(path), '.') || cli_has_extension(path, ".yaml")) {
        return false;
    }
    lam_draft loading = {.loader = lam_tiled_disk()};
    lam_file file;
    const bool is_read =
        lam_draft_load(&loading, &(lam_value){LAM_VALUE_SCALAR, .text = path}, &file);
    const bool is_tiled = is_read && lam_tiled_recognize(draft, &file);
    const bool is_text = is_read && cli_has_extension(path, ".txt");
    if (is_tiled) {
        lam_tiled_check(draft, &file);
    } else if (is_text) {
        lam_rows_read(draft, &file, &(lam_rows_def){LAM_ROWS_PLATFORM_SYMBOLS}, &(lam_rows){0});
    }
    lam_draft_release(&loading);
    return is_tiled || is_text;
}

static bool check_study(lam_draft *draft, const char *path) {
#ifdef CLI_HAS_STUDY
    return study_check(draft, path);
#else
    (void)draft;
    (void)path;
    return false;
#endif
}

/* Files that share a parent share its faults. */
static void print_new_lines(tally *all, const lam_writer *text) {
    for (const char *line = (const char *)text->bytes; text->size > 0 && *line;) {
        const int length = (int)strcspn(line, "\n");
        lam_writer wanted = {0};
        lam_write_text(&wanted, "\n%.*s\n", length, line);
        if (wanted.failed || all->lines.failed ||
            !strstr((const char *)all->lines.bytes, (const char *)wanted.bytes)) {
            printf("%.*s\n", length, line);
            lam_write_text(&all->lines, "%.*s\n", length, line);
        }
        lam_writer_release(&wanted);
        line += length + (line[length] == '\n');
    }
}

/* As warnings, which is how a draft writes them. */
static void write_trusted(const lam_draft *draft, lam_writer *text) {
    lam_draft trusted = {0};
    for (uint32_t i = 0; i < draft->fault_count; i++) {
        const lam_fault *fault = &draft->faults[i];
        if (fault->status == LAM_OK) {
            lam_draft_fault_at(&trusted, fault->place, LAM_SUSPECT, "taken on trust: %s",
                               fault->message);
        }
    }
    lam_draft_write_faults(&trusted, text);
    lam_draft_release(&trusted);
}

static void check_one(tally *all, const lam_data_check_def *def, bool allows_warnings,
                      bool lists_trusted) {
    lam_draft draft = {0};
    const bool is_other = check_learning_file(&draft, def->path, all) ||
                          check_motion_file(&draft, def->path, all) ||
                          check_other_language(&draft, def->path) ||
                          check_level_file(&draft, def->path) || check_study(&draft, def->path);
    const lam_data_verdict verdict =
        is_other ? (lam_data_verdict){draft.failures == 0} : lam_data_check(&draft, def);
    if (!is_other) {
        check_named_track(&draft, def->path, all);
    }
    bool has_warnings = false;
    for (uint32_t i = 0; i < draft.fault_count; i++) {
        const bool is_trusted = draft.faults[i].status == LAM_OK;
        has_warnings |= draft.faults[i].status == LAM_SUSPECT || (is_trusted && lists_trusted);
        all->trusted += is_trusted;
        all->lacks_names |= is_trusted && !verdict.names;
    }
    lam_writer text = {0};
    lam_draft_write_faults(&draft, &text);
    if (lists_trusted) {
        write_trusted(&draft, &text);
    }
    if (text.failed) {
        cli_say("out of memory for the faults of a file");
    } else {
        print_new_lines(all, &text);
    }
    all->failed_files +=
        !verdict.passed || draft.failures > 0 || text.failed || (!allows_warnings && has_warnings);
    lam_writer_release(&text);
    lam_draft_release(&draft);
}

/* NULL if it has faults, which are told like any file's. */
static lam_terrain *read_given_map(tally *all, const char *path) {
    lam_draft draft = {0};
    lam_terrain *map = cli_read_map(&draft, path, lam_vec2_make(0, 0));
    lam_writer text = {0};
    lam_draft_write_faults(&draft, &text);
    if (!text.failed) {
        print_new_lines(all, &text);
    }
    all->failed_files += !map;
    lam_writer_release(&text);
    lam_draft_release(&draft);
    return map;
}

static int run(int count, char **arguments) {
    lam_data_check_def def = {.equip = cli_equip};
    const char *map_path = NULL;
    bool is_open = false;
    bool are_examples = false;
    bool allows_warnings = false;
    bool lists_trusted = false;
    const cli_option options[] = {
        {"--names", &def.names},
        {"--no-names", .flag = &def.without_names},
        {"--difficulty", &def.difficulty},
        {"--map", &map_path},
        {"--open", .flag = &is_open},
        {"--examples", .flag = &are_examples},
        {"--allow-warnings", .flag = &allows_warnings},
        {"--trusted", .flag = &lists_trusted},
    };
    count = cli_read_options(&cli_check, count, arguments, options, LAM_COUNT(options));
    if (count <= 0) {
        return count < 0 ? CLI_MISUSED : cli_misuse(&cli_check, "name a file to check");
    }
    if (def.names && def.without_names) {
        return cli_misuse(&cli_check, "give --names or --no-names, not both");
    }
    def.groups = (const char *const *)arguments;
    def.group_count = (uint32_t)count;
    tally all = {.tracks_are_open = is_open, .tables_are_examples = are_examples};
    lam_write_text(&all.lines, "\n");
    lam_terrain *map = map_path ? read_given_map(&all, map_path) : NULL;
    all.map = map;
    for (int i = 0; i < count; i++) {
        def.path = arguments[i];
        check_one(&all, &def, allows_warnings, lists_trusted);
    }
    if (all.failed_files == 0 && all.lines.size == 1) {
        printf("Nothing wrong in %d file%s.\n", count, count == 1 ? "" : "s");
    }
    if (all.trusted > 0 && !lists_trusted) {
        fflush(stdout);
        cli_say("%u name%s taken on trust%s; --trusted lists %s", all.trusted,
                all.trusted == 1 ? " was" : "s were",
                all.lacks_names ? " for want of a " LAM_DATA_NAMES_FILE : "",
                all.trusted == 1 ? "it" : "them");
    }
    lam_terrain_destroy(map);
    lam_writer_release(&all.lines);
    return all.failed_files > 0 ? CLI_FAILED : CLI_DONE;
}

const cli_command cli_check = {
    "check",
    "[options] FILE...",
    "find the faults in archetypes, scripts, fuzzy engines, levels, maps and tables",
    "Prints each fault as file:line:column: message, at every difficulty. The exit status is 1\n"
    "if there is any, or any warning.\n"
    "\n"
    "A file's ending tells its kind: .fll is a fuzzy engine, .lua a script, .map a map, .scen a\n"
    "scenario, .csv or .tsv a racetrack or a table of agents or examples, by its columns, .txt a\n"
    "text level, .network a neural network, and .train or .test examples in FANN's format.\n"
    "Tiled's maps, tilesets and templates are known by their endings or contents. Any other\n"
    "is an archetype, a study or a document.\n"
    "\n"
    "A game's own names come from the file " LAM_DATA_NAMES_FILE ", beside each FILE or in a\n"
    "folder above it. Without one, an unknown name that is like no known one is taken on trust.\n"
    "\n"
    "  --names FILE        take the game's names from this file\n"
    "  --no-names          look for none\n"
    "  --difficulty LEVEL  check only this difficulty\n"
    "  --map MAP           check that scenarios and agents fit this map\n"
    "  --open              let racetracks have two ends\n"
    "  --examples          take every table for examples, whatever its columns\n"
    "  --trusted           warn of each name that is taken on trust\n"
    "  --allow-warnings    let the exit status be 0 despite warnings\n",
    run,
};
