/* What the game makes of text levels and Tiled maps, and that its own three are well made. */
#include "scene.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/number.h>
#include <lamina/base/rows.h>

#include <math.h>
#include <string.h>

#define LEVELS DATA_FOLDER "/levels/"

static const char *const OWN_LEVELS[] = {LEVELS "1-meadow.tmx", LEVELS "2-hollow.tmx",
                                         LEVELS "3-bramble.tmx"};

typedef const game_level *level_reader(lam_draft *draft, const lam_file *file,
                                       const model_breed *breeds, uint32_t breed_count);

/* Each reading takes the place of the last. */
static lam_draft draft;
static lam_error error;

static const game_level *read_with(level_reader *read, const char *path, const char *text) {
    const game_rules rules = scene_rules();
    lam_draft_release(&draft);
    draft.loader = lam_data_disk();
    const game_level *level =
        read ? read(&draft, &(lam_file){path, text}, rules.breeds, rules.breed_count)
             : level_load(&draft, path, rules.breeds, rules.breed_count);
    error = (lam_error){0};
    lam_draft_error(&draft, &error);
    return level;
}

static const game_level *sound(const game_level *level) {
    CHECK_TEXT(error.message, "");
    REQUIRE(level != NULL);
    return level;
}

static const game_level *from_rows(const char *rows) {
    return read_with(level_read_text, "a.txt", rows);
}

/* Of 8 by 3 tiles unless it is infinite, with the game's own tileset. `inside` is on line 2. */
static const game_level *from_map(const char *attributes, const char *inside) {
    char text[2048];
    lam_format(text, sizeof text,
               "<map width='8' height='3' tilewidth='20' tileheight='20' %s>"
               "<tileset firstgid='1' source='thistledown.tsx'/>\n%s</map>",
               attributes, inside);
    return read_with(level_read_tiled, LEVELS "a.tmx", text);
}

static bool is_at(lam_vec2 point, float x, float y) {
    return point.x == x && point.y == y;
}

static void every_symbol_has_its_meaning(void) {
    static const struct {
        const char *symbols;
        model_tile tile;
        level_prize prize;
        const char *breed;
    } meanings[] = {
        {"-MF", MODEL_EMPTY},
        {"|", MODEL_BACKDROP},
        {"X", MODEL_GROUND},
        {"#D", MODEL_STONE},
        {"tT<>[]", MODEL_PIPE},
        {"%", MODEL_PLATFORM},
        {"S", MODEL_BRICK},
        {"CQ!", MODEL_BLOCK, LEVEL_COIN},
        {"U?@", MODEL_BLOCK, LEVEL_POWER_UP},
        {"L", MODEL_BLOCK, LEVEL_LIFE},
        {"1", MODEL_HIDDEN, LEVEL_LIFE},
        {"2", MODEL_HIDDEN, LEVEL_COIN},
        {"o", MODEL_COIN},
        {"*Bb", MODEL_CANNON},
        {"gE", .breed = "walker"},
        {"k", .breed = "snail"},
        {"r", .breed = "minder"},
        {"y", .breed = "burr"},
        {"G", .breed = "hopper"},
        {"K", .breed = "winged_snail"},
        {"R", .breed = "winged_minder"},
        {"Y", .breed = "winged_burr"},
    };
    size_t count = 0;
    for (uint32_t i = 0; i < LAM_COUNT(meanings); i++) {
        for (const char *symbol = meanings[i].symbols; *symbol; symbol++, count++) {
            char rows[] = "- --\nXXXX";
            rows[1] = *symbol;
            const game_level *level = sound(from_rows(rows));
            CHECK(level->tiles[1] == meanings[i].tile && level->prizes[1] == meanings[i].prize);
            CHECK_INT(level->spawn_count, meanings[i].breed != NULL);
            CHECK(!meanings[i].breed || (level->spawns->breed == scene_breed(meanings[i].breed) &&
                                         is_at(level->spawns->feet, 1.5f, 1)));
        }
    }
    CHECK_INT(count, strlen(LAM_ROWS_PLATFORM_SYMBOLS));
}

static void the_start_and_the_finish_are_named_or_found(void) {
    const game_level *level = sound(from_rows("--M-F-\n------\nXXXXXX"));
    CHECK(is_at(level->start, 2.5f, 1) && level->finish == 4);
    level = sound(from_rows("-X\n-%\n--\n-X\n-X---X"));
    CHECK(is_at(level->start, 1.5f, 3) && level->finish == 5);
    level = sound(from_rows("X---\nX%--\nX|XX"));
    CHECK(is_at(level->start, 1.5f, 1));
    CHECK(!from_rows("----\n-o--"));
    CHECK_CONTAINS(error.message, "no floor to start on");
    CHECK(!from_rows("-F-M\nXXXX"));
    CHECK_TEXT(error.message, "a.txt:1:2: the finish must be to the right of the start");
    CHECK(!from_map("", "<objectgroup><object type='start' x='10' y='40'/>"
                        "<object type='boss' x='120' y='40'/>\n"
                        "<object type='finish' x='80' y='40'/></objectgroup>"));
    CHECK_CONTAINS(error.message, "a.tmx:3:1: the finish must be to the right of the 'boss'");
    CHECK(!from_rows("----\nXXzX"));
    CHECK_CONTAINS(error.message, "a.txt:2:3: unknown symbol 'z'");
}

static void plants_need_a_pipe_two_wide_and_cannons_fire_from_their_tops(void) {
    const game_level *level = sound(from_rows("-T-TT-ttTt-*-\n"
                                              "-T-TT-tttt-*B\n"
                                              "XXXXXXXXXXXXb"));
    REQUIRE(level->spawn_count == 2 && level->cannon_count == 2);
    CHECK(is_at(level->spawns[0].feet, 4, 0) && is_at(level->spawns[1].feet, 9, 0));
    CHECK(level->cannons[0].column == 11 && level->cannons[0].row == 0);
    CHECK(level->cannons[1].column == 12 && level->cannons[1].row == 1);
}

static uint64_t hash_of_a_run(const char *rows) {
    scene *stage = scene_open(&(scene_def){rows});
    scene_run(stage, GAME_RIGHT, 90);
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    game_transfer(stage->game, &archive);
    scene_close(stage);
    return archive.hash;
}

static void ragged_rows_and_windows_line_ends_play_the_same(void) {
    const uint64_t hash = hash_of_a_run("--?-------------\n----------------\n"
                                        "-M--o-----g-----\nXXXXXXXXXXXXXXXX\n");
    CHECK(hash_of_a_run("\xEF\xBB\xBF--?\r\n\r\n-M--o-----g \r\nXXXXXXXXXXXXXXXX\r\n\r\n") == hash);
    CHECK(hash_of_a_run("--?\n\n-M--------g\nXXXXXXXXXXXXXXXX\n") != hash);
}

#define FLOOR                                                                                      \
    "<layer><data encoding='csv'>7 0 0 0 0 0 0 14 0 0 0 19 0 0 0 0 1 1 1 1 1 1 1 1</data></layer>"
#define OBJECTS(text) FLOOR "<objectgroup>\n" text "</objectgroup>"

static void a_map_gives_spawns_routes_triggers_and_props(void) {
    const game_level *level = sound(from_map(
        "", OBJECTS("<object gid='31' x='20' y='40'/><object type='finish' x='140' y='0'/>"
                    "<object gid='32' x='100' y='40'/><object gid='32' x='60' y='40'/>"
                    "<object id='9' x='80' y='40'><polyline points='0,0 40,-10'/></object>"
                    "<object gid='2147483665' x='80' y='40'><properties>"
                    "<property name='route' type='object' value='9'/></properties></object>"
                    "<object template='templates/keen_ambusher.tx' x='120' y='40'/>"
                    "<object gid='17' x='0' y='40' visible='0'/>"
                    "<object template='templates/sign.tx' x='0' y='-100'/>"
                    "<object name='gate' type='trigger' x='40' y='0' width='20' height='60'/>"
                    "<object template='templates/crate.tx' x='40' y='40'/>")));
    CHECK(is_at(level->start, 1.5f, 2) && level->finish == 7);
    CHECK(level->tiles[0] == MODEL_BLOCK && level->prizes[0] == LEVEL_POWER_UP);
    CHECK(level->tiles[7] == MODEL_HIDDEN && level->prizes[7] == LEVEL_LIFE);
    REQUIRE(level->checkpoint_count == 2 && level->spawn_count == 3);
    CHECK(is_at(level->checkpoints[0], 3.5f, 2) && is_at(level->checkpoints[1], 5.5f, 2));
    const game_spawn *spawns = level->spawns;
    CHECK(spawns[0].breed == scene_breed("minder") && is_at(spawns[0].feet, 3.5f, 2));
    CHECK(spawns[1].facing == 1 && spawns[1].route_count == 2 &&
          is_at(spawns[1].route[1], 6, 1.5f));
    CHECK(spawns[2].facing == -1 && spawns[2].breed == scene_breed("ambusher"));
    CHECK_CONTAINS(spawns[2].archetype, "/levels/templates/keen_ambusher.yaml");
    REQUIRE(level->trigger_count == 2 && level->prop_count == 1);
    CHECK_TEXT(level->triggers[0].text, "Write here.");
    CHECK_TEXT(level->triggers[1].name, "gate");
    CHECK(level->props->kind == GAME_CRATE && is_at(level->props->box.least, 2, 0.5f));
}

static void an_infinite_map_is_cut_to_what_is_painted(void) {
    const game_level *level = sound(from_map(
        "infinite='1'", "<layer offsetx='20'><data encoding='csv'>"
                        "<chunk x='-8' y='-2' width='4' height='2'>0 0 0 5 0 1 1 1</chunk></data>"
                        "</layer><objectgroup><object gid='17' x='-100' y='-20'/></objectgroup>"));
    CHECK(level->width == 3 && level->height == 8 && is_at(level->origin, -6, -8));
    CHECK(is_at(level->start, 0.5f, 7) && is_at(level->spawns->feet, 1.5f, 7));
    CHECK_INT(level->tiles[6 * 3 + 2], MODEL_BRICK);
}

static void what_the_game_cannot_play_is_named_with_its_place(void) {
    static const char *const cases[][2] = {
        {OBJECTS("<object type='wakler' x='9' y='9'/>"),
         "a.tmx:3:1: the game has no class 'wakler'; did you mean 'walker'?"},
        {OBJECTS("<object gid='12' x='9' y='29'/>"), "paint it in a tile layer"},
        {OBJECTS("<object gid='17' x='900' y='29'/>"), "3:1: this walker lies outside the level"},
        {OBJECTS("<object type='sign' width='9' height='9'/>"), "needs the property 'text'"},
        {OBJECTS("<object type='bridge' x='9' y='9'/>"), "a bridge must be a rectangle"},
        {OBJECTS("<object type='burr'><properties><property name='facing' value='up'/>"
                 "</properties></object>"),
         "3:64: 'facing' is 'up', but must be one of: left, right"},
        {OBJECTS("<object id='1' type='burr'><properties><property name='route' type='object' "
                 "value='1'/></properties></object>"),
         "a route must be a polyline or a polygon"},
        {"<group offsety='5'>" FLOOR "</group>", "2:20: layer '' must be offset by whole tiles"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK(!from_map("", cases[i][0]));
        CHECK_CONTAINS(error.message, cases[i][1]);
    }
    CHECK(!from_map("orientation='isometric'", FLOOR));
    CHECK_CONTAINS(error.message, "this one is isometric");
}

static bool stands(const game_level *level, lam_vec2 feet) {
    const model_map map = {level->tiles, level->width, level->height};
    const int32_t column = (int32_t)floorf(feet.x);
    return feet.y == floorf(feet.y) &&
           model_tile_at(&map, column, (int32_t)feet.y) >= MODEL_PLATFORM &&
           !model_is_solid(model_tile_at(&map, column, (int32_t)feet.y - 1));
}

static void the_three_levels_stand_everyone_on_a_floor_and_use_every_foe(void) {
    static const char *const foes[] = {
        "walker",      "snail", "minder",   "burr",    "hopper", "winged_snail", "winged_minder",
        "winged_burr", "plant", "ambusher", "thrower", "flyer",  "hunter",       "boss",
    };
    uint64_t breeds = 0;
    uint32_t props = 0;
    for (uint32_t i = 0; i < LAM_COUNT(OWN_LEVELS); i++) {
        const game_level *level = sound(read_with(NULL, OWN_LEVELS[i], NULL));
        CHECK_INT(draft.fault_count, 0);
        CHECK(stands(level, level->start) && level->checkpoint_count >= 2 && *level->theme);
        for (uint32_t j = 0; j < level->checkpoint_count; j++) {
            CHECK(stands(level, level->checkpoints[j]));
        }
        for (uint32_t j = 0; j < level->spawn_count; j++) {
            const game_spawn *spawn = &level->spawns[j];
            CHECK(stands(level, spawn->feet) != (spawn->breed == scene_breed("flyer")));
            breeds |= 1ULL << spawn->breed;
        }
        for (uint32_t j = 0; j < level->prop_count; j++) {
            props |= 1U << level->props[j].kind;
        }
    }
    for (uint32_t i = 0; i < LAM_COUNT(foes); i++) {
        CHECK(breeds >> scene_breed(foes[i]) & 1);
    }
    CHECK_INT(props, 1 << GAME_CRATE | 1 << GAME_SEESAW | 1 << GAME_PLANK);
}

static void a_level_survives_every_failed_allocation(void) {
    const game_rules rules = scene_rules();
    for (uint64_t fail_at = 1, refused = 1; refused > 0; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        lam_draft short_draft = {{test_heap_allocator(&heap)}, lam_data_disk()};
        const bool is_read =
            level_load(&short_draft, OWN_LEVELS[0], rules.breeds, rules.breed_count);
        refused = heap.refused;
        CHECK(is_read == (refused == 0));
        lam_draft_release(&short_draft);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(every_symbol_has_its_meaning),
        TEST(the_start_and_the_finish_are_named_or_found),
        TEST(plants_need_a_pipe_two_wide_and_cannons_fire_from_their_tops),
        TEST(ragged_rows_and_windows_line_ends_play_the_same),
        TEST(a_map_gives_spawns_routes_triggers_and_props),
        TEST(an_infinite_map_is_cut_to_what_is_painted),
        TEST(what_the_game_cannot_play_is_named_with_its_place),
        TEST(the_three_levels_stand_everyone_on_a_floor_and_use_every_foe),
        TEST(a_level_survives_every_failed_allocation),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    lam_draft_release(&draft);
    return status;
}
