/* Levels typed as rows of characters. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/number.h>
#include <lamina/base/rows.h>

#include <string.h>

static const lam_rows_def DEF = {".#@", .most_columns = 8, .most_rows = 4};

/* "WIDTHxHEIGHT CELLS", or else the faults. */
static const char *read_bytes(const char *text, size_t size, const lam_rows_def *def) {
    static char result[512];
    lam_draft draft = {0};
    lam_rows rows;
    if (lam_rows_read(&draft, &(lam_file){"a.txt", text, size}, def, &rows)) {
        lam_format(result, sizeof result, "%dx%d %.*s", rows.width, rows.height,
                   rows.width * rows.height, rows.cells);
    } else {
        lam_writer faults = {0};
        lam_draft_write_faults(&draft, &faults);
        lam_format(result, sizeof result, "%s", (const char *)faults.bytes);
        lam_writer_release(&faults);
    }
    lam_draft_release(&draft);
    return result;
}

static const char *read_rows(const char *text) {
    return read_bytes(text, 0, &DEF);
}

static void rows_read_the_same_however_they_were_saved(void) {
    static const char *const texts[] = {
        "@..\n...\n###\n",    "@..\n...\n###",
        "@\n\n###\n",         "@..\r\n...\r\n###\r\n\r\n",
        "@..\r...\r###\r",    "\xEF\xBB\xBF@..\n.\n###\n",
        "@..  \n...\t\n### ", "@..\xC2\xA0\n...\n###\n \n\n\t\n\n\n\n",
    };
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        CHECK_TEXT(read_rows(texts[i]), "3x3 @.....###");
    }
    CHECK_TEXT(read_bytes("\xFF\xFE@\0\n\0#\0#\0", 10, &DEF), "2x2 @.##");
    CHECK_TEXT(read_rows("\n#\n"), "1x2 .#");
    CHECK_TEXT(read_bytes(" a\nb", 0, NULL), "2x2  ab ");
}

static void each_kind_of_unknown_symbol_is_named_once_with_its_place(void) {
    CHECK_TEXT(read_rows("...\r\n.\xC3\xA9x\r\nx #\r\n"),
               "a.txt:2:2: unknown symbol '\xC3\xA9'; the symbols are .#@\n"
               "a.txt:2:3: unknown symbol 'x', here and further on; the symbols are .#@\n"
               "a.txt:3:2: unknown symbol ' ' (a space); an empty cell is '.'\n");
}

static void a_level_past_its_limits_or_without_rows_is_refused(void) {
    CHECK_CONTAINS(read_rows("########\n#\n#\n#\n\n"), "8x4 ");
    CHECK_TEXT(read_rows("#\n#########\n"), "a.txt:2:9: a level may have 8 columns at most\n");
    CHECK_TEXT(read_rows("#\n#\n#\n\n#\n"), "a.txt:5:1: a level may have 4 rows at most\n");
    CHECK_TEXT(read_rows(" \n\n"), "a.txt:1:1: this level has no rows\n");

    static char corner[2 * LAM_ROWS_MAX_SIDE + 1];
    memset(corner, '#', sizeof corner - 1);
    memset(corner + LAM_ROWS_MAX_SIDE, '\n', LAM_ROWS_MAX_SIDE - 1);
    CHECK_CONTAINS(read_bytes(corner, 0, NULL), "16777216 cells at most");
}

static void a_lack_of_memory_is_a_failure(void) {
    test_heap heap = {.exhausted = true};
    lam_draft draft = {{test_heap_allocator(&heap)}};
    CHECK(!lam_rows_read(&draft, &(lam_file){"a.txt", "#"}, &DEF, &(lam_rows){0}));
    CHECK(draft.out_of_memory);
    lam_draft_release(&draft);
}

int main(void) {
    const test_case cases[] = {
        TEST(rows_read_the_same_however_they_were_saved),
        TEST(each_kind_of_unknown_symbol_is_named_once_with_its_place),
        TEST(a_level_past_its_limits_or_without_rows_is_refused),
        TEST(a_lack_of_memory_is_a_failure),
    };
    return test_run(cases, LAM_COUNT(cases));
}
