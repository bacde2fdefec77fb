/* Decoding text, however it was saved. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/random.h>
#include <lamina/base/text.h>

#include <string.h>

/* One character of each length in UTF-8, the last of which is a pair in UTF-16. */
static const uint32_t CODES[] = {'a', 0xE9, '\r', '\n', 0x20AC, '\t', 0x1F600, '\r', 'z', '\n'};
static const char PLAIN[] = "a\xC3\xA9\n\xE2\x82\xAC\t\xF0\x9F\x98\x80\nz\n";

static void put_unit(lam_writer *bytes, uint32_t unit, uint32_t width, bool is_big) {
    for (uint32_t i = 0; i < width; i++) {
        lam_write_uint8(bytes, (uint8_t)(unit >> 8 * (is_big ? width - 1 - i : i)));
    }
}

static void put_wide(lam_writer *bytes, uint32_t code, uint32_t width, bool is_big) {
    if (width == 2 && code > 0xFFFF) {
        put_unit(bytes, 0xD800 + ((code - 0x10000) >> 10), width, is_big);
        code = 0xDC00 + (code & 0x3FF);
    }
    put_unit(bytes, code, width, is_big);
}

/* Checks the text, or NULL, and the faults and warnings. */
static void check_decoding(const void *bytes, size_t size, const char *text, const char *told) {
    lam_draft draft = {0};
    const char *decoded = lam_text_decode(&draft, &(lam_file){"a", bytes, size}, 100);
    CHECK_TEXT(decoded ? decoded : "(refused)", text ? text : "(refused)");
    CHECK_INT(draft.failures, text ? 0 : 1);
    CHECK_INT(draft.fault_count, told ? 1 : 0);
    lam_writer faults = {0};
    lam_draft_write_faults(&draft, &faults);
    if (told && faults.size > 0) {
        CHECK_CONTAINS((const char *)faults.bytes, told);
    }
    lam_writer_release(&faults);
    lam_draft_release(&draft);
}

static void wide_encodings_give_the_same_text_with_or_without_a_mark(void) {
    for (uint32_t kind = 0; kind < 8; kind++) {
        const uint32_t width = kind & 1U ? 4 : 2;
        const bool is_big = kind & 2U;
        lam_writer bytes = {0};
        if (kind & 4U) {
            put_wide(&bytes, 0xFEFF, width, is_big);
        }
        for (uint32_t i = 0; i < LAM_COUNT(CODES); i++) {
            put_wide(&bytes, CODES[i], width, is_big);
        }
        check_decoding(bytes.bytes, bytes.size, PLAIN, NULL);
        check_decoding(bytes.bytes, bytes.size - 1, NULL, "a:3:2: this is not text");
        lam_writer_release(&bytes);
    }
}

static void marks_and_line_endings_are_made_plain(void) {
    check_decoding(PLAIN, 0, PLAIN, NULL);
    check_decoding("", 0, "", NULL);
    check_decoding("\xEF\xBB\xBFx\r\n\r\n\xEF\xBB\xBFy\r\x1A", 0, "x\n\ny\n", NULL);
}

static void windows_text_is_read_with_one_warning(void) {
    check_decoding("x\ncaf\xE9 \x80", 0, "x\ncaf\xC3\xA9 \xE2\x82\xAC",
                   "a:2:4: warning: byte 0xE9");
    /* An overlong form must not become the slash that it spells. */
    check_decoding("\xC0\xAF", 0, "\xC3\x80\xC2\xAF", "a:1:1: warning: ");
}

static void what_is_not_text_is_refused_at_its_place(void) {
    check_decoding("one\n\xC3\xA9x\0y", 9, NULL,
                   "a:2:3: there is a control character here (U+0000)");
    check_decoding("PK\x03\x04", 0, NULL, "a:1:3: ");
    check_decoding("x\0\x3D\xD8y\0", 6, NULL, "a:1:2: this is not text");
}

static void the_limit_is_exact(void) {
    char text[102] = {0};
    memset(text, 'x', 100);
    check_decoding(text, 0, text, NULL);
    text[100] = 'x';
    check_decoding(text, 0, NULL, "100 bytes at most");
}

static void whatever_it_gives_decodes_to_itself(void) {
    static const uint8_t likely[] = {0,    'a',  'b',  '\r', '\n', 0x80, 0x9F,
                                     0xC3, 0xD8, 0xDC, 0xE2, 0xF0, 0xFE, 0xFF};
    lam_random random = lam_random_make(1, 0);
    uint32_t decoded = 0;
    for (uint32_t trial = 0; trial < 5000; trial++) {
        uint8_t bytes[13] = {0};
        const uint32_t size = 1 + lam_random_below(&random, sizeof bytes - 1);
        for (uint32_t i = 0; i < size; i++) {
            bytes[i] = likely[lam_random_below(&random, sizeof likely)];
        }
        lam_draft draft = {0};
        const char *text =
            lam_text_decode(&draft, &(lam_file){"a", (const char *)bytes, size}, size);
        if (text) {
            check_decoding(text, 0, text, NULL);
            decoded++;
        }
        lam_draft_release(&draft);
    }
    CHECK_BETWEEN(decoded, 1000, 4900);
}

static void a_lack_of_memory_is_a_failure(void) {
    test_heap heap = {.exhausted = true};
    lam_draft draft = {{test_heap_allocator(&heap)}};
    CHECK(!lam_text_decode(&draft, &(lam_file){"a", PLAIN}, 100));
    CHECK_INT(lam_draft_error(&draft, NULL), LAM_NO_MEMORY);
    lam_draft_release(&draft);
}

static void characters_and_spaces_are_measured(void) {
    CHECK_INT(lam_text_columns(PLAIN, strlen(PLAIN)), 9);
    CHECK_INT(lam_text_space(" x"), 1);
    CHECK_INT(lam_text_space("\xC2\xA0"), 2);
    CHECK_INT(lam_text_space("\xE3\x80\x80"), 3);
    CHECK_INT(lam_text_space("\t"), 0);
    CHECK_INT(lam_text_space("\xC3\xA9"), 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(wide_encodings_give_the_same_text_with_or_without_a_mark),
        TEST(marks_and_line_endings_are_made_plain),
        TEST(windows_text_is_read_with_one_warning),
        TEST(what_is_not_text_is_refused_at_its_place),
        TEST(the_limit_is_exact),
        TEST(whatever_it_gives_decodes_to_itself),
        TEST(a_lack_of_memory_is_a_failure),
        TEST(characters_and_spaces_are_measured),
    };
    return test_run(cases, LAM_COUNT(cases));
}
