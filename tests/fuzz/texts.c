/* Files that people and editors write, which need no world. */
#include "fuzz.h"

#include <lamina/addons/data.h>
#include <lamina/addons/data/aseprite.h>
#include <lamina/addons/data/tiled.h>
#include <lamina/addons/inspector/knobs.h>
#include <lamina/addons/lua.h>
#include <lamina/base/csv.h>
#include <lamina/base/number.h>
#include <lamina/base/rows.h>
#include <lamina/base/text.h>
#include <lamina/techniques/decide/expression.h>
#include <lamina/techniques/decide/fll.h>
#include <lamina/techniques/learn/examples.h>
#include <lamina/techniques/navigate/moving_ai.h>
#include <lamina/techniques/navigate/racetrack.h>

#include <string.h>

static void read_as(lam_writer *input, const char *path,
                    bool (*read)(lam_draft *draft, const lam_file *file)) {
    lam_file file = fuzz_file(input, path);
    lam_draft draft;
    fuzz_draft_begin(&draft, &file);
    fuzz_draft_end(&draft, read(&draft, &file));
}

/* What it gives is left as it is by a second decoding. */
static bool read_text(lam_draft *draft, const lam_file *file) {
    double number = 0;
    EXPECT(lam_number_read(file->text, &number) <= strlen(file->text));
    const char *text = lam_text_decode(draft, file, 1 << 20);
    if (text) {
        const char *again = lam_text_decode(draft, &(lam_file){file->path, text}, 1 << 24);
        EXPECT(!strchr(text, '\r') && (again ? strcmp(again, text) == 0 : draft->failures > 0));
    }
    return text != NULL;
}

static void run_text(lam_writer *input) {
    read_as(input, "input.txt", read_text);
}

static void seed_text(void) {
    const char *const texts[] = {"-12.5e-3", "\xef\xbb\xbfn\xc3\xa9\r\nw\r", "caf\xe9 \x93x\x94"};
    fuzz_seed_texts(texts, LAM_COUNT(texts));
    fuzz_seed("\xff\xfex\0\r\0\n\0\x3d\xd8\x00\xde", 12);
    fuzz_seed("\0\0\xfe\xff\0\0\0x\0\1\xf6\0", 12);
}

typedef struct sample {
    float range;
    int32_t ammunition;
    bool visible;
    lam_vec2 place;
    lam_name mood;
    uint8_t slots[4];
} sample;

static void run_expression(lam_writer *input) {
    static const lam_field fields[] = {
        LAM_FIELD(sample, range, LAM_FLOAT),  LAM_FIELD(sample, ammunition, LAM_INT),
        LAM_FIELD(sample, visible, LAM_BOOL), LAM_FIELD(sample, place, LAM_VEC2),
        LAM_FIELD(sample, mood, LAM_NAME),    LAM_FIELD(sample, slots, LAM_UINT8),
    };
    static const lam_table table = LAM_TABLE(sample, fields);
    lam_arena arena = {*fuzz_allocator()};
    lam_error error = {0};
    const lam_expression *made =
        lam_expression_compile((const char *)input->bytes, &(lam_scope){&table}, &arena, &error);
    if (fuzz_explained(made, &error)) {
        lam_expression_value(made, &(sample){0});
        lam_expression_holds(made, &(sample){-1e30f, INT32_MIN, true, {3, 4}});
    }
    lam_arena_release(&arena);
}

static void seed_expression(void) {
    const char *const texts[] = {
        "range < 2.5e1 and not visible or ammunition >= 3",
        "clamp(min(range, 1) * -place.x / max(slots[2], 1), 0, abs(place.y - 4))",
        "mood == 'angry' or (mood != \"calm\" and sqrt(range) + 1 <= 2)",
    };
    fuzz_seed_texts(texts, LAM_COUNT(texts));
}

/* Returns how many values it holds. */
static size_t walk(const lam_value *value, uint32_t depth) {
    EXPECT(depth <= LAM_VALUE_DEPTH && (value->kind != LAM_VALUE_SCALAR || value->text));
    size_t count = 1;
    for (uint32_t i = 0; i < value->count; i++) {
        EXPECT(value->kind != LAM_VALUE_MAP || value->items[i].key);
        count += walk(&value->items[i], depth + 1);
    }
    return count;
}

static bool read_tree(lam_draft *draft, const lam_file *file) {
    const lam_value *root = lam_data_parse(draft, file);
    EXPECT(!root || walk(root, 0) <= LAM_DATA_MAX_VALUES);
    return root != NULL;
}

static void run_yaml(lam_writer *input) {
    read_as(input, "input.yaml", read_tree);
}

static void run_json(lam_writer *input) {
    read_as(input, "input.json", read_tree);
}

static bool read_tiled(lam_draft *draft, const lam_file *file) {
    const lam_tiled_map *map = lam_tiled_read(draft, file);
    if (!map) {
        return lam_tiled_recognize(draft, file) && lam_tiled_check(draft, file);
    }
    for (uint32_t i = 0; i < map->layer_count; i++) {
        const lam_tiled_layer *layer = &map->layers[i];
        const lam_tiled_area area = layer->area;
        lam_tiled_tile_of(map, lam_tiled_gid_at(layer, area.column, area.row));
        lam_tiled_tile_of(
            map, lam_tiled_gid_at(layer, area.column + area.width - 1, area.row + area.height - 1));
    }
    for (uint32_t i = 0; i < map->object_count; i++) {
        lam_vec2 curve[LAM_TILED_CURVE_POINTS];
        lam_tiled_outline(&map->objects[i], curve, &(uint32_t){0});
        lam_tiled_feet(&map->objects[i]);
        lam_tiled_object_with_id(map, map->objects[i].id);
    }
    return true;
}

static void run_tiled(lam_writer *input) {
    read_as(input, NULL, read_tiled);
}

static bool read_aseprite(lam_draft *draft, const lam_file *file) {
    return lam_aseprite_read(draft, file) != NULL;
}

static void run_aseprite(lam_writer *input) {
    read_as(input, "input.json", read_aseprite);
}

static bool read_csv(lam_draft *draft, const lam_file *file) {
    const lam_csv_column columns[] = {
        {"x"},
        {"y", .aliases = "y_m"},
        {"count", .kind = LAM_CSV_COUNT, .optional = true},
        {"name", .kind = LAM_CSV_TEXT, .optional = true},
    };
    lam_csv_glance(draft, file, columns, LAM_COUNT(columns));
    lam_csv_read_top(draft, file, &(lam_csv_top){0});
    return lam_csv_read(draft, file, columns, LAM_COUNT(columns), &(lam_csv){0});
}

static void run_csv(lam_writer *input) {
    read_as(input, "input.csv", read_csv);
}

static void seed_csv(void) {
    const char *const texts[] = {
        "Survey\nsep=;\nX;Y;Name\n1,5;-2;\"a \"\"b\"\"\"\n\n3;1.234,5;c\n",
        "# x\ty\tcount\n1\t2\t3\n// end\n",
        "| x | y |\n|---|---|\n| 1 | 2e3 |\n",
    };
    fuzz_seed_texts(texts, LAM_COUNT(texts));
}

static bool read_examples(lam_draft *draft, const lam_file *file) {
    const lam_file twice[] = {*file, *file};
    return lam_examples_read(draft, twice, LAM_COUNT(twice), NULL, &(lam_example_table){0});
}

static void run_examples(lam_writer *input) {
    read_as(input, "input.csv", read_examples);
}

static void seed_examples(void) {
    fuzz_seed_texts(&(const char *){"2 2 1\n0 1\n1\n-1 0.5\n0\n"}, 1);
}

static bool read_rows(lam_draft *draft, const lam_file *file) {
    return lam_rows_read(draft, file, &(lam_rows_def){LAM_ROWS_PLATFORM_SYMBOLS}, &(lam_rows){0});
}

static void run_rows(lam_writer *input) {
    read_as(input, "input.txt", read_rows);
}

static void seed_rows(void) {
    fuzz_seed_texts(&(const char *){"--oo\r\n-M-S?S-k-F \r\nXXXX--XXXX\r\n\r\n"}, 1);
}

static bool read_map(lam_draft *draft, const lam_file *file) {
    lam_terrain *terrain =
        lam_moving_ai_read_map(draft, file, &(lam_terrain_def){.allocator = *fuzz_allocator()});
    const bool done = terrain != NULL;
    lam_terrain_destroy(terrain);
    return done;
}

static void run_map(lam_writer *input) {
    read_as(input, "input.map", read_map);
}

static bool read_scenario(lam_draft *draft, const lam_file *file) {
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){8, 8}, NULL);
    const bool done = lam_moving_ai_read_scenario(draft, file, terrain, &(lam_scenario){0});
    lam_terrain_destroy(terrain);
    return done;
}

static void run_scenario(lam_writer *input) {
    read_as(input, "input.scen", read_scenario);
}

static void seed_scenario(void) {
    fuzz_seed_texts(
        &(const char *){"version 1\n0\ta.map\t8\t8\t0\t0\t7\t7\t9.899\n1 a.map 8 8 1 2 1 5 3\n"},
        1);
}

static bool read_track(lam_draft *draft, const lam_file *file) {
    lam_racetrack_file read;
    if (!lam_racetrack_read(draft, file, false, &read) ||
        !lam_racetrack_round(draft, &(lam_racetrack_rounding){0}, &read.def)) {
        return false;
    }
    lam_error error = {0};
    read.def.allocator = *fuzz_allocator();
    lam_racetrack *track = lam_racetrack_create(&read.def, &error);
    if (fuzz_explained(track, &error)) {
        const lam_vec2 place = lam_racetrack_position(track, (lam_racetrack_spot){7, 1});
        lam_racetrack_margin(track, place, lam_racetrack_locate(track, place, 0).along);
    }
    lam_racetrack_destroy(track);
    return true;
}

static void run_track(lam_writer *input) {
    read_as(input, "input.csv", read_track);
}

static void seed_track(void) {
    fuzz_seed_texts(&(const char *){"0,0,5,5\n200,0,5,5\n200,90,6,4\n90,150,5,5\n0,90,5,5\n"}, 1);
}

static void run_fll(lam_writer *input) {
    const lam_file file = fuzz_file(input, "input.fll");
    lam_error error = {0};
    lam_fuzzy_engine *engine = lam_fuzzy_engine_from_fll(&file, fuzz_allocator(), &error);
    if (fuzz_explained(engine, &error)) {
        const double inputs[LAM_FUZZY_MAX_VARIABLES] = {0.5, 0.25, 30};
        double outputs[LAM_FUZZY_MAX_VARIABLES];
        lam_writer text = {0};
        lam_fuzzy_engine_run(engine, inputs, outputs, NULL);
        lam_fuzzy_engine_explain(engine, inputs, NULL, &text);
        lam_writer_release(&text);
    }
    lam_fuzzy_engine_destroy(engine);
}

static bool read_script(lam_draft *draft, const lam_file *file) {
    lam_lua_is_data(draft, file);
    return lam_lua_check(draft, file);
}

static void run_script(lam_writer *input) {
    read_as(input, "input.lua", read_script);
}

static bool read_knobs(lam_draft *draft, const lam_file *file) {
    float speed = 1;
    bool armed = false;
    uint32_t mode = 0;
    lam_knobs *knobs = lam_knobs_create(NULL, NULL);
    EXPECT(lam_knobs_slider(knobs, "ship.speed", &speed, 0, 9) == LAM_OK &&
           lam_knobs_toggle(knobs, "armed", &armed) == LAM_OK &&
           lam_knobs_choice(knobs, "mode", &mode, "easy hard") == LAM_OK);
    lam_knobs_type(knobs, "ship.speed", file->text);
    const lam_value *root = lam_data_parse(draft, file);
    const bool done = root && lam_knobs_load(knobs, draft, root);
    lam_knobs_destroy(knobs);
    EXPECT(mode < 2 && isfinite(speed));
    return done;
}

static void run_knobs(lam_writer *input) {
    read_as(input, "input.yaml", read_knobs);
}

static void seed_knobs(void) {
    const char *const texts[] = {"ship: {speed: 4}\narmed: yes\nmode: hard\n", "2,5"};
    fuzz_seed_texts(texts, LAM_COUNT(texts));
}

const fuzz_target fuzz_texts[] = {
    {"text", run_text, .encode = seed_text},
    {"expression", run_expression, .encode = seed_expression},
    {"yaml", run_yaml, "docs/examples/*.yaml demos/asteroids/data/*/*.yaml"},
    {"json", run_json, "docs/examples/*.json", "json"},
    {"tiled", run_tiled,
     "docs/examples/*.tmx tests/demos/rts/sparring/*.tmx demos/*/data/*/*.tsx "
     "demos/platformer/data/levels/1-*.tmx demos/platformer/data/levels/templates/*.tx",
     .path = "input.tmx"},
    {"aseprite", run_aseprite, "docs/examples/keeper.json demos/platformer/data/art/s*.json"},
    {"csv", run_csv, "docs/examples/*.csv", .encode = seed_csv},
    {"examples", run_examples, "docs/examples/*.csv", .encode = seed_examples},
    {"rows", run_rows, .encode = seed_rows},
    {"map", run_map, "docs/examples/*.map"},
    {"scenario", run_scenario, .encode = seed_scenario},
    {"track", run_track, "demos/racer/data/circuits/millpond.csv", .encode = seed_track},
    {"fll", run_fll, "tests/bench/*.fll demos/racer/data/drivers/*.fll"},
    {"script", run_script, "demos/asteroids/data/pilots/*.lua", "lua"},
    {"knobs", run_knobs, .encode = seed_knobs},
    {0},
};
