/* Maps of both kinds: our own, faulty ones of Tiled's, and Moving AI grids made from seeds. */
#include "measure.h"
#include "rules/scene.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/random.h>

#include <string.h>

static model_rules rules;

static lam_status serve(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    const lam_writer *text = user;
    (void)path;
    (void)error;
    lam_write_bytes(bytes, text->bytes, text->size);
    return LAM_OK;
}

/* Loads a text, and releases it. */
static const game_level *load(lam_draft *draft, const char *name, lam_writer *text) {
    draft->loader = (lam_loader){serve, text};
    const game_level *level = level_load(draft, name, &rules);
    lam_writer_release(text);
    return level;
}

static void expect_refusal(const char *name, lam_writer *text, const char *reason) {
    lam_draft draft = {0};
    lam_error error = {0};
    CHECK(!load(&draft, name, text));
    lam_draft_error(&draft, &error);
    CHECK_CONTAINS(error.message, reason);
    lam_draft_release(&draft);
}

/* ---- Tiled ---- */

static void two_fords_is_the_same_from_both_sides(void) {
    lam_draft draft = {0};
    const game_level *level = level_load(&draft, DATA_FOLDER "/maps/two-fords.tmx", &rules);
    REQUIRE(level);
    CHECK_TEXT(level->title, "Two Fords");
    CHECK_INT(draft.fault_count, 0);
    const int32_t tiles = level->map.columns * level->map.rows;
    uint32_t unlike = 0;
    for (int32_t i = 0; i < tiles; i++) {
        unlike += level->map.ground[i] != level->map.ground[tiles - 1 - i];
    }
    const level_measures fair = level_measure(level, &rules);
    CHECK_INT(unlike + fair.stranded + fair.misplaced, 0);
    CHECK_NEAR(fair.room + fair.natural + fair.expansions + fair.ground, 0, 0.01);
    CHECK(fair.are_deposits_equal);
    lam_draft_release(&draft);
}

#define AT(class, x, y) "<object type='" class "' x='" #x "' y='" #y "'/>\n"
#define WITH(class, key, value)                                                                    \
    "<object type='" class "' x='8' y='12'><properties><property name='" key "' value='" value     \
                           "'/></properties></object>\n"
#define STARTS AT("start", 3, 3) AT("start", 12, 3)

/* Grass, with a wall of one class down column 16. A tile is one pixel, and objects begin on line 2.
 */
static lam_writer tiled(int32_t columns, const char *wall, const char *objects) {
    lam_writer text = {0};
    lam_write_text(
        &text,
        "<map orientation='orthogonal' width='%d' height='16' tilewidth='1' tileheight='1'>"
        "<tileset firstgid='1' name='t' tilewidth='1' tileheight='1' tilecount='2' "
        "columns='2'><image source='t.png'/><tile id='1' type='%s'/></tileset>"
        "<layer name='g' width='%d' height='16'><data encoding='csv'>",
        (int)columns, wall, (int)columns);
    for (int32_t i = 0; i < columns * 16; i++) {
        lam_write_text(&text, "%s%d", i > 0 ? "," : "", i % columns == 16 ? 2 : 1);
    }
    lam_write_text(&text, "</data></layer><objectgroup>\n%s</objectgroup></map>", objects);
    return text;
}

static void a_tiled_map_gives_its_things_square_on_the_tiles(void) {
    lam_writer text = tiled(24, "road",
                            AT("site", 20.4, 9.6) STARTS WITH("ore", "amount", "70")
                                AT("timber", 3, 9) "<object x='1' y='1'/>" AT("deer", 1.2, 14));
    lam_draft draft = {0};
    const game_level *level = load(&draft, "maps/small.tmx", &text);
    REQUIRE(level && level->map.site_count == 3 && level->spawn_count == 3);
    CHECK_TEXT(level->title, "small");
    CHECK_INT(model_ground_at(&level->map, (lam_cell){16, 5}), MODEL_ROAD);
    const model_site *sites = level->map.sites;
    CHECK(sites[0].is_start && sites[1].is_start && !sites[2].is_start);
    CHECK(sites[2].position.x == 20 && sites[2].position.y == 10);
    CHECK_INT(level->spawns[0].amount, 70);
    CHECK_INT(level->spawns[1].amount, rules.kinds[model_kind_named(&rules, "timber")].amount);
    CHECK_INT(level->spawns[2].kind, model_kind_named(&rules, "deer"));
    lam_draft_release(&draft);
}

static void a_faulty_tiled_map_is_refused_with_the_place(void) {
    const struct {
        int32_t columns;
        const char *wall, *objects, *reason;
    } cases[] = {
        {24, "rock", "",
         "m.tmx:1:1: a map needs two objects of the class 'start', and this has none"},
        {24, "rock", AT("start", 3, 3), "this has one"},
        {24, "rock", STARTS AT("start", 8, 12), "m.tmx:4:1: a map has room for 2 starts"},
        {24, "water", AT("start", 3, 3) AT("start", 20, 3),
         "m.tmx:3:1: no way leads to this start"},
        {24, "rock", STARTS AT("site", 20, 3), "m.tmx:4:1: no way leads to this site"},
        {24, "forest", STARTS AT("ore", 16, 9),
         "m.tmx:4:1: this ore needs 2 by 2 tiles of open ground, but tile (16, 8) is forest"},
        {24, "road", AT("start", 3, 3) AT("start", 16, 3), "of grass, but tile (16, 1) is road"},
        {24, "rock", STARTS AT("ore", 4, 4), "is taken by a base or a deposit"},
        {24, "rock", STARTS AT("sheep", -3, 1e8), "m.tmx:4:1: this sheep lies beyond the edge"},
        {24, "rock", STARTS AT("site", 1, 12), "beyond the edge"},
        {24, "rock", STARTS AT("timbre", 8, 12), "'timber'"},
        {24, "rock", STARTS WITH("sheep", "count", "2.5"), "'count' must be a whole number"},
        {24, "rock", STARTS WITH("ore", "amount", "0"), "'amount' must be a whole number from 1"},
        {24, "lava", STARTS, "not 'lava'"},
        {257, "rock", STARTS, "m.tmx:1:1: this map is 257 by 16 tiles"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_writer text = tiled(cases[i].columns, cases[i].wall, cases[i].objects);
        expect_refusal("m.tmx", &text, cases[i].reason);
    }
}

/* ---- Moving AI ---- */

typedef char symbol_source(uint64_t seed, int32_t x, int32_t y);

static lam_writer grid(symbol_source *source, uint64_t seed, int32_t columns, int32_t rows) {
    lam_writer text = {0};
    lam_write_text(&text, "type octile\nheight %d\nwidth %d\nmap\n", (int)rows, (int)columns);
    for (int32_t y = 0; y < rows; y++) {
        for (int32_t x = 0; x <= columns; x++) {
            lam_write_uint8(&text, (uint8_t)(x < columns ? source(seed, x, y) : '\n'));
        }
    }
    return text;
}

static float chance_at(uint64_t seed, int32_t x, int32_t y) {
    lam_random random =
        lam_random_make(lam_hash_uint64(lam_hash_uint64(seed, (uint64_t)x), (uint64_t)y), 0);
    return lam_random_unit(&random);
}

static float height_at(uint64_t seed, int32_t x, int32_t y, int32_t step) {
    const float across = (float)(x % step) / (float)step;
    const lam_cell at = {x / step, y / step};
    return lam_lerp(lam_lerp(chance_at(seed, at.column, at.row),
                             chance_at(seed, at.column + 1, at.row), across),
                    lam_lerp(chance_at(seed, at.column, at.row + 1),
                             chance_at(seed, at.column + 1, at.row + 1), across),
                    (float)(y % step) / (float)step);
}

static char woods(uint64_t seed, int32_t x, int32_t y) {
    const float height = height_at(seed, x, y, 24);
    return (char)(height > 0.58f ? 'T' : height < 0.15f ? 'W' : '.');
}

/* Thin lines along a contour, broken by ramps. */
static char cliffs(uint64_t seed, int32_t x, int32_t y) {
    return fabsf(height_at(seed, x, y, 60) - 0.5f) < 0.015f && height_at(seed + 1, x, y, 9) < 0.75f
               ? '@'
               : '.';
}

static char noise(uint64_t seed, int32_t x, int32_t y) {
    return chance_at(seed, x, y) < 0.3f ? '@' : '.';
}

/* Each square is open to the one above it or to the one on its left. */
static char maze(uint64_t seed, int32_t x, int32_t y) {
    const bool opens_up = x < 5 || (y >= 5 && chance_at(seed, x / 5, y / 5) < 0.5f);
    return (x % 5 == 0 && (y % 5 == 0 || opens_up)) || (y % 5 == 0 && !opens_up) ? '@' : '.';
}

/* Walls one cell thick, with a door of one cell at the top or the bottom by turns. */
static char halls(uint64_t seed, int32_t x, int32_t y) {
    const int32_t door = (x / 100 % 2 ? 20 : 140) + (int32_t)seed;
    return x > 0 && (x + (int32_t)seed) % 100 == 50 && y != door ? '@' : '.';
}

static char solid(uint64_t seed, int32_t x, int32_t y) {
    return seed > 0 && y == 0 && x > 0 ? '.' : '@';
}

static void seeded_grids_are_playable_and_fair(void) {
    const struct {
        symbol_source *source;
        int32_t columns, rows;
    } maps[] = {{woods, 256, 200},
                {woods, 120, 300},
                {cliffs, 300, 200},
                {noise, 150, 60},
                {maze, 200, 100}};
    for (uint32_t seed = 0; seed < LAM_COUNT(maps); seed++) {
        lam_writer text = grid(maps[seed].source, seed, maps[seed].columns, maps[seed].rows);
        lam_draft draft = {0};
        const game_level *level = load(&draft, "m.map", &text);
        REQUIRE(level);
        const level_measures fair = level_measure(level, &rules);
        CHECK_INT(fair.stranded + fair.misplaced, 0);
        CHECK(fair.are_deposits_equal);
        CHECK(level->map.site_count >= 4 && level->map.site_count % 2 == 0);
        CHECK_BETWEEN(fair.apart, 80, 300);
        CHECK_BETWEEN(fair.least_room, 430, 1100);
        CHECK_BETWEEN(fair.room, 0, 0.2);
        CHECK_BETWEEN(fair.natural, 0, 0.2);
        CHECK_BETWEEN(fair.expansions, 0, 0.2);
        lam_draft_release(&draft);
    }
}

static void thin_walls_stay_shut_and_thin_doors_stay_open(void) {
    for (uint64_t seed = 0; seed < 2; seed++) {
        lam_writer text = grid(halls, seed, 500, 160);
        lam_draft draft = {0};
        const game_level *level = load(&draft, "m.map", &text);
        REQUIRE(level);
        CHECK(level->scale > 2.9f);
        CHECK_INT(level_measure(level, &rules).stranded, 0);
        for (int32_t wall = 0; wall < 5; wall++) {
            /* Of each row, whether it gets through where the wall was. */
            const int32_t column =
                (int32_t)((float)(100 * wall + 50 - (int32_t)seed) / level->scale);
            uint32_t gaps = 0;
            uint32_t width = 0;
            bool was_open = false;
            for (int32_t row = 0; row < level->map.rows; row++) {
                bool is_open = true;
                for (int32_t i = -2; i <= 2; i++) {
                    is_open =
                        is_open &&
                        model_ground_at(&level->map, (lam_cell){column + i, row}) == MODEL_GRASS;
                }
                gaps += is_open && !was_open;
                width += is_open;
                was_open = is_open;
            }
            CHECK_INT(gaps, 1);
            CHECK_BETWEEN(width, 3, 8);
        }
        lam_draft_release(&draft);
    }
}

static void a_grid_is_refused_only_if_it_cannot_be_played(void) {
    lam_writer text = grid(solid, 0, 9, 9);
    expect_refusal("m.map", &text, "m.map:1:1: this map has no open ground");
    text = grid(solid, 1, 5000, 1);
    expect_refusal("m.map", &text, "4096 at most");
    lam_write_text(&text, "type octile\nheight 1\nwidth 3\nmap\n.?.\n");
    expect_refusal("m.map", &text, "m.map:5:2: '?' is not a symbol");

    const int32_t lengths[] = {12, 700};
    for (uint32_t i = 0; i < LAM_COUNT(lengths); i++) {
        lam_draft draft = {0};
        text = grid(solid, 1, lengths[i], 2);
        const game_level *level = load(&draft, "m.map", &text);
        REQUIRE(level);
        const level_measures fair = level_measure(level, &rules);
        CHECK_INT(fair.stranded + fair.misplaced, 0);
        lam_draft_release(&draft);
    }
}

static void running_out_of_memory_is_a_fault_and_leaks_nothing(void) {
    for (uint64_t fail_at = 1; fail_at < 120; fail_at += 1 + fail_at / 3) {
        test_heap heap = {.fail_at = fail_at};
        lam_draft draft = {{test_heap_allocator(&heap)}};
        lam_writer text = grid(solid, 1, 40, 1);
        const game_level *level = load(&draft, "m.map", &text);
        CHECK_INT(level == NULL, heap.refused > 0);
        CHECK_INT(draft.failures > 0, heap.refused > 0);
        lam_draft_release(&draft);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    lam_error error;
    lam_data *data = documents_open(&(documents_def){.folder = DATA_FOLDER}, &error);
    if (!data) {
        return 1;
    }
    rules = *documents_rules(data);
    lam_data_destroy(data);
    const test_case cases[] = {
        TEST(two_fords_is_the_same_from_both_sides),
        TEST(a_tiled_map_gives_its_things_square_on_the_tiles),
        TEST(a_faulty_tiled_map_is_refused_with_the_place),
        TEST(seeded_grids_are_playable_and_fair),
        TEST(thin_walls_stay_shut_and_thin_doors_stay_open),
        TEST(a_grid_is_refused_only_if_it_cannot_be_played),
        TEST(running_out_of_memory_is_a_fault_and_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
