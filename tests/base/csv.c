/* Tables, as people and programs write them. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/csv.h>
#include <lamina/base/random.h>

#include <string.h>

enum {
    X,
    Y,
    WIDTH,
    LANES,
    NAME
};

static const lam_csv_column columns[] = {
    [X] = {"x"},
    [Y] = {"y"},
    [WIDTH] = {"road_width", "w w_m", LAM_CSV_POSITIVE, 5000},
    [LANES] = {"lanes", NULL, LAM_CSV_COUNT, .optional = true},
    [NAME] = {"name", NULL, LAM_CSV_TEXT, .optional = true},
};

static bool read_text(lam_draft *draft, const char *text, lam_csv *table) {
    return lam_csv_read(draft, &(lam_file){"t", text}, columns, LAM_COUNT(columns), table);
}

static void check_refusal(const char *text, const char *reason) {
    lam_draft draft = {0};
    lam_csv table;
    lam_error error = {LAM_OK, "it was read"};
    CHECK(!read_text(&draft, text, &table));
    CHECK_INT(table.row_count, 0);
    lam_draft_error(&draft, &error);
    CHECK_CONTAINS(error.message, reason);
    lam_draft_release(&draft);
}

static void every_way_of_writing_a_table_reads_alike(void) {
    static const double expected[2][3] = {{1.5, -2, 1200.25}, {0, 30, 4}};
    static const char *const texts[] = {
        "x,y,road_width\n1.5,-2,1200.25\n0,30,4\n",
        "x,y,w\n1.5,-2,1200.25\n0,30,4",
        "\xEF\xBB\xBFx,y,w\r\n1.5,-2,1200.25\r\n0,30,4\r\n",
        "x,y,w\r1.5,-2,1200.25\r0,30,4\r",
        "x\ty\tw\n1.5\t-2\t1200.25\n0\t30\t4\n",
        "x\t\ty\tw\n1.5\t\t-2\t1200.25\n0\t\t\t30  4\n",
        "  x    y   w\n1.5   -2   1200.25\n  0   30   4\n",
        "x|y|w\n1.5|-2|1200.25\n0|30|4\n",
        "x;y;w\n1,5;-2;1200,25\n0;30;4\n",
        "sep=;\nx;y;w\n1,5;\xE2\x88\x92\x32;1.200,25\n0;30;4\n",
        "\"x\",\"y\",\"w\"\n\"1.5\",\"-2\",\"1,200.25\"\n\"0\",\"30\",\"4\"\n",
        "x,y,w\n\"1,5\",-2,\"1200,25\"\n0,30,4\n",
        "\n\nx, y, w\n\n 1.5 , -2 , 1200.25 \n,,\n   \n+0, 3e1, 4.\n\n",
        "Road Width,note,Y,X\n1200.25,\"a, \"\"b\"\"\nc\",-2,1.5\n4,,30,0\n",
        ",x,y,w\n0,1.5,-2,1200.25\n1,0,30,4\n",
        "x,y,w,\n1.5,-2,1200.25,\n0,30,4,\n",
        "Roads of 1999\n\nx,y,w\n1.5,-2,1200.25 # the wide one\n// gone\n0,30,4\n",
        "# w_m,x,y\n1200.25,1.5,-2\n4,0,30\n",
        "x,y,w\n1.5,-2,1200.25\nx,y,w\n0,30,4\n",
        "```csv\nx,y,w\n1.5,-2,1200.25\n0,30,4\n```\n",
        "1.5,-2,1200.25\n0,30,4\n",
        "version 1\n1.5 -2 1200.25\n0 30 4\n",
    };
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        lam_draft draft = {0};
        lam_csv table;
        bool is_right =
            read_text(&draft, texts[i], &table) && table.row_count == 2 && draft.fault_count == 0;
        for (uint32_t cell = 0; is_right && cell < 6; cell++) {
            is_right =
                lam_csv_row(&table, cell / 3)[cell % 3].number == expected[cell / 3][cell % 3];
        }
        CHECK_TEXT(is_right ? "" : texts[i], "");
        lam_draft_release(&draft);
    }
}

static void cells_have_their_text_and_place(void) {
    lam_draft draft = {0};
    lam_csv table;
    REQUIRE(read_text(
        &draft, "name,x,y,w,lanes\n\n\"\xC3\xA9 \"\"A\"\"\",1,2,3,\ngate #3,4,5,6,2\n", &table));
    REQUIRE(table.row_count == 2);
    const lam_csv_cell *first = lam_csv_row(&table, 0);
    CHECK_TEXT(first[NAME].text, "\xC3\xA9 \"A\"");
    CHECK(first[LANES].text == NULL);
    CHECK_INT(lam_csv_place(&table, &first[Y]).line, 3);
    CHECK_INT(lam_csv_place(&table, &first[Y]).column, 13);
    CHECK_TEXT(lam_csv_row(&table, 1)[NAME].text, "gate #3");
    CHECK_NEAR(lam_csv_row(&table, 1)[LANES].number, 2, 0);
    CHECK(read_text(&draft, "x,y,w\n", &table) && table.row_count == 0);
    lam_draft_release(&draft);
}

static void a_ragged_or_cut_off_table_has_its_line_named(void) {
    check_refusal("x,y,w\n1,2\n4,5,6\n", "t:2:4: this row has 2 values, but the header has 3");
    check_refusal("x,y,w\r\n\r\n1,2,3,4\r\n", "t:3:7: this row has 4 values, but the header has 3");
    check_refusal("1,2,3\n4,5",
                  "t:2:4: this row has 2 values, but the first row has 3; is the file cut off?");
    check_refusal("1,2\n4,5,6\n", "t:1:1: this row has 2 values");
    check_refusal("x,y,w\n1,2,3\n4,5,", "t:3:5: there is no value for 'road_width'");
    check_refusal("x,y,w\n1,2,\"3\n4,5,6\n", "t:2:5: this quote is never closed");
    check_refusal(
        "", "t:1:1: there is no table here; expected rows of x, y, road_width, [lanes], [name]");
}

static void a_bad_header_is_explained(void) {
    check_refusal("x,y\n1,2\n", "t:1:1: the header has no column 'road_width'");
    check_refusal(
        "x,y,road_widht\n1,2,3\n",
        "t:1:5: the column 'road_widht' is not one that is read; did you mean 'road_width'?");
    check_refusal("x,y,w,X\n1,2,3,4\n", "t:1:7: columns 1 and 4 both stand for 'x'");
    check_refusal("north,east,size\n1,2,3\n", "the header has no column 'x'");
}

static void a_bad_or_doubtful_number_is_refused(void) {
    check_refusal("x,y,w\n1,NaN,3\n", "t:2:3: expected a number for 'y', but found 'NaN'");
    check_refusal("x,y,w\n1,-inf,3\n", "t:2:3: expected a number");
    check_refusal("x,y,w\n1,2m,3\n", "but found '2m'");
    check_refusal("x,y,w\n#N/A,2,3\n", "t:2:1: expected a number for 'x', but found '#N/A'");
    check_refusal("oops,2,3\n4,5,6\n", "t:1:1: expected a number for 'x'");
    check_refusal("x,y,w\n1e999,2,3\n", "t:2:1: ");
    check_refusal("x,y,w\n1,2,0\n", "t:2:5: 'road_width' is 0, but must be above 0");
    check_refusal("x,y,w\n1,2,5001\n", "its size may be 5000 at most");
    check_refusal("x,y,w,lanes\n1,2,3,1.5\n", "must be a whole number from 0");
    check_refusal("x,y,w\n\"1,234\",2,3\n",
                  "t:2:2: the comma in '1,234' could mark decimals or thousands");
    check_refusal("x;y;w\n1,5;2;3\n1.234;2;3\n",
                  "t:3:1: '1.234' has a point, but '1,5' on line 2 has a comma");
    check_refusal("x,y,w\n1,5,2,5,3,5\n", "with decimal commas, put semicolons between the values");
}

static void check_refusal_of_many(const char *start, const char *piece, uint32_t count,
                                  const char *reason) {
    lam_writer text = {0};
    lam_write_bytes(&text, start, strlen(start));
    for (uint32_t i = 0; i < count; i++) {
        lam_write_bytes(&text, piece, strlen(piece));
    }
    lam_write_uint8(&text, 0);
    REQUIRE(!text.failed);
    check_refusal((const char *)text.bytes, reason);
    lam_writer_release(&text);
}

static void a_table_past_a_limit_is_refused(void) {
    check_refusal_of_many("x,y,w\n", "1\n", LAM_CSV_MAX_ROWS + 1,
                          "t:1000002:1: a table may have 1000000 rows at most");
    check_refusal_of_many("x,y,w\n", "1,", LAM_CSV_MAX_COLUMNS + 1, "256 values at most");
    check_refusal_of_many("x,y,w\n", "1", LAM_CSV_MAX_ROW_BYTES + 1, "65,536 bytes at most");
    check_refusal_of_many("x,y,w\n", "1,2,0\n", 10 * LAM_MAX_FAULTS, "t:2:5: ");
}

static void bad_columns_are_refused(void) {
    const lam_csv_column bad[] = {{NULL}, {""}, {"x", .optional = true}};
    for (uint32_t i = 0; i < LAM_COUNT(bad); i++) {
        lam_draft draft = {0};
        CHECK(!lam_csv_read(&draft, &(lam_file){"t", "x\n1\n"}, &bad[i], 1, &(lam_csv){0}));
        CHECK_INT(lam_draft_error(&draft, NULL), LAM_INVALID);
        lam_draft_release(&draft);
    }
}

/* One slip below the header may change its own row, or add or remove one, but never the others. */
static void damage_is_told_or_stays_in_its_row(void) {
    static const char whole[] = "x,y,w\n11,12,13\n21,22,23\n31,32,33\n41,42,43\n";
    static const char slips[] = ",;\t \n\"#.-ex\xC3";
    uint32_t refused = 0;
    for (size_t at = strlen("x,y,w\n"); whole[at]; at++) {
        for (const char *slip = slips; *slip; slip++) {
            char text[sizeof whole];
            memcpy(text, whole, sizeof whole);
            text[at] = *slip;
            lam_draft draft = {0};
            lam_csv table;
            const bool is_read = read_text(&draft, text, &table);
            uint32_t intact = 0;
            for (uint32_t i = 0; i < table.row_count; i++) {
                const lam_csv_cell *row = lam_csv_row(&table, i);
                intact += row[X].number > 10 && row[Y].number == row[X].number + 1 &&
                          row[WIDTH].number == row[X].number + 2;
            }
            CHECK_TEXT((is_read ? intact >= 3 : draft.failures > 0) ? "" : text, "");
            refused += !is_read;
            lam_draft_release(&draft);
        }
    }
    CHECK(refused > 200);
}

static void seeded_tables_come_back_exactly(void) {
    enum {
        ROWS = 20
    };
    static const char *const names[] = {"x", "y", "w"};
    lam_random random = lam_random_make(2, 0);
    for (uint32_t trial = 0; trial < 200; trial++) {
        const char separator = ",;\t| "[trial % 5];
        const char mark = separator == ';' ? ',' : '.';
        const char *quote = lam_random_below(&random, 2) ? "\"" : "";
        const char *ending = lam_random_below(&random, 2) ? "\r\n" : "\n\n";
        const uint32_t shift = lam_random_below(&random, 3);
        uint32_t eighths[ROWS][3];
        lam_writer text = {0};
        lam_write_text(&text, "%s%c%s%c%s", names[shift], separator, names[(shift + 1) % 3],
                       separator, names[(shift + 2) % 3]);
        for (uint32_t cell = 0; cell < 3 * ROWS; cell++) {
            const uint32_t value = 1 + lam_random_below(&random, 16000);
            eighths[cell / 3][(cell + shift) % 3] = value;
            lam_write_text(&text, "%s%s%u%c%03u%s",
                           cell % 3 ? (const char[]){separator, 0} : ending, quote, value / 8, mark,
                           value % 8 * 125, quote);
        }
        lam_draft draft = {0};
        lam_csv table;
        REQUIRE(read_text(&draft, (const char *)text.bytes, &table) && table.row_count == ROWS);
        for (uint32_t cell = 0; cell < 3 * ROWS; cell++) {
            const uint32_t row = cell / 3;
            CHECK_NEAR(8 * lam_csv_row(&table, row)[cell % 3].number, eighths[row][cell % 3], 0);
        }
        lam_draft_release(&draft);
        lam_writer_release(&text);
    }
}

static void any_allocation_may_fail(void) {
    lam_writer text = {0};
    for (uint32_t i = 0; i < 2000; i++) {
        lam_write_text(&text, "%u,2,3,4,a name that is long enough to fill an arena's blocks\n", i);
    }
    test_heap heap = {.refused = 1};
    for (uint64_t fail_at = 1; heap.refused > 0; fail_at++) {
        heap = (test_heap){.fail_at = fail_at};
        lam_draft draft = {{test_heap_allocator(&heap)}};
        lam_csv table;
        CHECK(read_text(&draft, (const char *)text.bytes, &table) == (heap.refused == 0));
        CHECK_INT(lam_draft_error(&draft, NULL), heap.refused ? LAM_NO_MEMORY : LAM_OK);
        CHECK_INT(table.row_count, heap.refused ? 0 : 2000);
        lam_draft_release(&draft);
        CHECK_INT(heap.bytes, 0);
    }
    CHECK(heap.requests > 2);
    lam_writer_release(&text);
}

int main(void) {
    const test_case cases[] = {
        TEST(every_way_of_writing_a_table_reads_alike),
        TEST(cells_have_their_text_and_place),
        TEST(a_ragged_or_cut_off_table_has_its_line_named),
        TEST(a_bad_header_is_explained),
        TEST(a_bad_or_doubtful_number_is_refused),
        TEST(a_table_past_a_limit_is_refused),
        TEST(bad_columns_are_refused),
        TEST(damage_is_told_or_stays_in_its_row),
        TEST(seeded_tables_come_back_exactly),
        TEST(any_allocation_may_fail),
    };
    return test_run(cases, LAM_COUNT(cases));
}
