/* Reading maps and scenarios. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/random.h>
#include <lamina/techniques/navigate/moving_ai.h>

#include <string.h>

#define HEADER "type octile\nheight 2\nwidth 4\nmap\n"

static const char MAP[] = HEADER ".G@O\nTSW.\n";
static const char SCENARIO[] = "version 1\n0\tkeep.map\t4\t2\t0\t0\t1\t1\t2.00\n"
                               "7\tkeep.map\t4\t2\t1\t0\t3\t1\t0\n";

/* Its rows as . and @, each ended by a slash; or else the fault. */
static lam_error describe_map(const char *text) {
    lam_error told = {LAM_OK, ""};
    lam_terrain *terrain = lam_terrain_from_moving_ai(&(lam_file){"m", text}, NULL, &told);
    char *end = told.message;
    for (int32_t row = 0; terrain && row < lam_terrain_cells(terrain)->rows; row++) {
        for (int32_t column = 0; column < lam_terrain_cells(terrain)->columns; column++) {
            *end++ = lam_terrain_cost(terrain, (lam_cell){column, row}) == 1 ? '.' : '@';
        }
        *end++ = '/';
    }
    CHECK((terrain != NULL) == (told.status == LAM_OK));
    lam_terrain_destroy(terrain);
    return told;
}

static void check_map(const char *text, const char *expected) {
    const lam_error told = describe_map(text);
    CHECK_CONTAINS(told.message, expected);
}

static void every_way_of_saving_a_map_reads_alike(void) {
    static const char *const texts[] = {
        MAP,
        (HEADER "..@@\n@.@."),
        "\xEF\xBB\xBFtype octile\r\nheight 2\r\nwidth 4\r\nmap\r\n..@@\r\n@.@.\r\n",
        "\ntype\toctile \n\nheight\t2\nwidth\t4\t\nmap\n\n..@@ \t\n\n  @.@.\n\n\n",
        "The keep\n# made by a script\nWidth: 4\nHEIGHT = 2\n..@@ // north\n@.@.\n",
        "type;octile;;\nheight;2;;\nwidth;4;;\nmap;;;\n.;.;@;@\n@;.;@;.\n;;;\n",
        "\"type octile\"\n\"height 2\"\n\"width 4\"\n\"map\"\n\"..@@\"\n\"@.@.\"\n",
    };
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        const lam_error told = describe_map(texts[i]);
        CHECK_TEXT(told.message, "..@@/@.@./");
    }
}

static void seeded_maps_come_back_exactly_in_their_frame(void) {
    lam_random random = lam_random_make(3, 0);
    for (uint32_t trial = 0; trial < 40; trial++) {
        const int32_t columns = 1 + (int32_t)lam_random_below(&random, 140);
        const int32_t rows = 1 + (int32_t)lam_random_below(&random, 9);
        lam_random again = random;
        lam_writer text = {0};
        lam_write_text(&text, "type octile\nheight %d\nwidth %d\nmap", rows, columns);
        for (int32_t i = 0; i < columns * rows; i++) {
            lam_write_text(&text, "%s%c", i % columns ? "" : "\n",
                           ".GS@OTW"[lam_random_below(&random, 7)]);
        }
        const lam_terrain_def frame = {.origin = {-8, 2}, .cell_size = {16}};
        lam_terrain *terrain =
            lam_terrain_from_moving_ai(&(lam_file){"m", (const char *)text.bytes}, &frame, NULL);
        REQUIRE(terrain);
        const lam_cells *cells = lam_terrain_cells(terrain);
        CHECK(cells->columns == columns && cells->rows == rows);
        CHECK_NEAR(lam_cells_center(cells, (lam_cell){0, 0}).y, 10, 0);
        for (int32_t i = 0; i < columns * rows; i++) {
            CHECK_NEAR(lam_terrain_cost(terrain, (lam_cell){i % columns, i / columns}),
                       lam_random_below(&again, 7) < 3 ? 1 : LAM_TERRAIN_BLOCKED, 0);
        }
        lam_terrain_destroy(terrain);
        lam_writer_release(&text);
    }
}

static void a_ragged_map_has_its_line_named(void) {
    check_map(HEADER "....\n...\n", "m:6:4: this row has 3 cells, but the width is 4");
    check_map(HEADER "\r\n.....\r\n....\r\n", "m:6:5: this row has 5 cells");
    check_map(HEADER "....\n....\n....\n", "m:7:1: the map goes on here, but the height is 2");
    check_map(HEADER "....\n", "m:5:1: the map ends here after 1 row, but the height is 2");
    check_map(HEADER "..\n..\n..\n..\n", "are the width and height swapped?");
    check_map(HEADER "....\n.x..\n", "m:6:2: 'x' is not a symbol of a map");
    check_map(HEADER "####\n#..#\n", "m:5:1: '#' is not a symbol of a map");
}

static void a_map_cut_off_anywhere_is_refused(void) {
    for (size_t size = 0; size + 1 < strlen(MAP); size++) {
        char text[sizeof MAP] = "";
        memcpy(text, MAP, size);
        CHECK(describe_map(text).status != LAM_OK);
    }
    check_map(HEADER "....\n...",
              "m:6:4: this row has 3 cells, but the width is 4; is the file cut off?");
    check_map(HEADER "....\n..",
              "m:6:3: this row has 2 cells, but the width is 4; is the file cut off?");
}

static void a_bad_header_is_explained(void) {
    check_map("....\n....\n", "m:1:1: the map's size is not given");
    check_map("height 2\nmap\n....\n", "the map's width is not given");
    check_map("type hex\n", "m:1:6: the type is 'hex'");
    check_map("height 2\nheight 2\n", "m:2:1: the height is given twice");
    static const char *const sides[] = {
        "width 0",   "width -4",    "width 2.5",  "width nan",
        "width 4 4", "width 65537", "width 1e99", "width 0000000000000000000000044"};
    for (uint32_t i = 0; i < LAM_COUNT(sides); i++) {
        check_map(sides[i], "m:1:7: the width must be one whole number from 1 to 65536");
    }
}

static void a_claimed_size_takes_no_memory(void) {
    static const char *const texts[] = {"height 65536\nwidth 65536\nmap\n",
                                        "height 8000\nwidth 8000\nmap\n"};
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        test_heap heap = {0};
        test_heap terrains = {0};
        lam_draft draft = {{test_heap_allocator(&heap)}};
        const lam_terrain_def frame = {.allocator = test_heap_allocator(&terrains)};
        CHECK(!lam_moving_ai_read_map(&draft, &(lam_file){"m", texts[i]}, &frame));
        CHECK_INT(lam_draft_error(&draft, NULL), i == 0 ? LAM_LIMIT : LAM_BAD_DATA);
        CHECK(heap.bytes < 1 << 20 && terrains.requests == 0);
        lam_draft_release(&draft);
    }
}

/* ---- Scenarios ---- */

/* Reads it for MAP, and checks a part of the faults and warnings; "" for none. */
static lam_scenario read_scenario(lam_draft *draft, const char *text, bool is_sound,
                                  const char *told) {
    lam_terrain *terrain = lam_terrain_from_moving_ai(&(lam_file){"m", MAP}, NULL, NULL);
    lam_scenario scenario;
    CHECK(lam_moving_ai_read_scenario(draft, &(lam_file){"s", text}, terrain, &scenario) ==
          is_sound);
    lam_writer faults = {0};
    lam_draft_write_faults(draft, &faults);
    const char *written = faults.size > 0 ? (const char *)faults.bytes : "";
    test_check_text(written, told, *told == '\0', __FILE__, __LINE__);
    lam_writer_release(&faults);
    lam_terrain_destroy(terrain);
    return scenario;
}

static void every_way_of_saving_a_scenario_reads_alike(void) {
    static const char *const texts[] = {
        SCENARIO,
        "version 1.0\r\n0 maps/keep.map 4 2 0 0 1 1 2.00\r\n7 maps/keep.map 4 2 1 0 3 1 0\r\n\r\n",
        "\n0\tthe old keep.map\t4\t2\t0\t0\t1\t1\t2\n7\tthe old keep.map\t4\t2\t1\t0\t3\t1\t0",
        "Optimal length;Goal X;Goal Y;Start X;Start Y\n2,00;1;1;0;0\n0;3;1;1;0\n",
    };
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        lam_draft draft = {0};
        const lam_scenario scenario = read_scenario(&draft, texts[i], true, "");
        REQUIRE(scenario.count == 2);
        const lam_scenario_query *last = &scenario.queries[1];
        CHECK(lam_cell_equal(last->start, (lam_cell){1, 0}) &&
              lam_cell_equal(last->goal, (lam_cell){3, 1}));
        CHECK_INT(last->line, 3);
        CHECK_NEAR(scenario.queries[0].length, 2, 0);
        lam_draft_release(&draft);
    }
}

static void a_scenario_may_lack_lengths_or_queries(void) {
    lam_draft draft = {0};
    const lam_scenario scenario = read_scenario(&draft, "x,y,to_x,to_y\n0,0,1,1\n", true, "");
    CHECK(scenario.count == 1 && scenario.queries[0].length < 0);
    CHECK_INT(read_scenario(&draft, "version 1\r\n\r\n", true, "").count, 0);
    lam_draft_release(&draft);
}

static void a_damaged_or_foreign_scenario_is_told(void) {
    static const struct {
        const char *text;
        bool is_sound;
        const char *told;
    } samples[] = {
        {"version 1\n0 m 4 2 0 0 1 1 2\n0 m 4 2 0 0 1", false, "s:3:14: this row has 7 values"},
        {"version 1\n0 m 4 2 0 0", false, "s:2:1: this row has 6 values"},
        {"version 1\n0 m 4", false, "s:2:1: this row has 3 values"},
        {"version 1\n0 m", false, "s:2:"},
        {"version 1\n0 m\n0 m 4 2 0 0 1 1 2\n", false, "s:2:"},
        {"version 1\n0 m 4 2 -1 0 1 1 2\n", false, "s:2:9: 'start_x' is -1"},
        {"version 1\n0 m 9 9 0 0 8 8 2\n", false, "s:2:13: the goal, 8,8, is off the map"},
        {"version 1\n0 m 9 9 0 0 1 1 2\n", true,
         "s:2:5: warning: this query is for a map of 9 by 9"},
        {"version 1\n0 m 4 2 4 0 1 1 2\n", true, "s:2:9: warning: the start, 4,0, is off the map"},
        {MAP, false, "there is no table here"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(samples); i++) {
        lam_draft draft = {0};
        CHECK_INT(
            read_scenario(&draft, samples[i].text, samples[i].is_sound, samples[i].told).count,
            samples[i].is_sound);
        lam_draft_release(&draft);
    }
}

static void many_warnings_do_not_hide_a_fault(void) {
    lam_writer text = {0};
    for (uint32_t i = 0; i < 2 * LAM_MAX_FAULTS; i++) {
        lam_write_text(&text, "0 m 4 2 4 0 1 1 2\n");
    }
    lam_write_text(&text, "0 m 9 9 8 8 1 1 2\n");
    lam_draft draft = {0};
    read_scenario(&draft, (const char *)text.bytes, false,
                  "s:201:9: the start, 8,8, is off the map");
    lam_draft_release(&draft);
    lam_writer_release(&text);
}

static void any_allocation_may_fail(void) {
    test_heap heap = {.refused = 1};
    for (uint64_t fail_at = 1; heap.refused > 0; fail_at++) {
        heap = (test_heap){.fail_at = fail_at, .stays_short = true};
        const lam_terrain_def frame = {.allocator = test_heap_allocator(&heap)};
        lam_error error = {LAM_OK};
        lam_terrain *terrain = lam_terrain_from_moving_ai(&(lam_file){"m", MAP}, &frame, &error);
        lam_draft draft = {{frame.allocator}};
        lam_scenario scenario = {0};
        if (terrain &&
            !lam_moving_ai_read_scenario(&draft, &(lam_file){"s", SCENARIO}, terrain, &scenario)) {
            lam_draft_error(&draft, &error);
        }
        CHECK_INT(error.status, heap.refused ? LAM_NO_MEMORY : LAM_OK);
        CHECK_INT(scenario.count, heap.refused ? 0 : 2);
        lam_draft_release(&draft);
        lam_terrain_destroy(terrain);
        CHECK_INT(heap.bytes, 0);
    }
    CHECK(heap.requests > 2);
}

int main(void) {
    const test_case cases[] = {
        TEST(every_way_of_saving_a_map_reads_alike),
        TEST(seeded_maps_come_back_exactly_in_their_frame),
        TEST(a_ragged_map_has_its_line_named),
        TEST(a_map_cut_off_anywhere_is_refused),
        TEST(a_bad_header_is_explained),
        TEST(a_claimed_size_takes_no_memory),
        TEST(every_way_of_saving_a_scenario_reads_alike),
        TEST(a_scenario_may_lack_lengths_or_queries),
        TEST(a_damaged_or_foreign_scenario_is_told),
        TEST(many_warnings_do_not_hide_a_fault),
        TEST(any_allocation_may_fail),
    };
    return test_run(cases, LAM_COUNT(cases));
}
