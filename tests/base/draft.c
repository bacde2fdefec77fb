#include <support/harness.h>
#include <support/heap.h>

#include <lamina/base/draft.h>

#include <string.h>

static void check_faults(const lam_draft *draft, const char *expected) {
    lam_writer text = {0};
    lam_draft_write_faults(draft, &text);
    CHECK_TEXT((const char *)text.bytes, expected);
    lam_writer_release(&text);
}

static void a_fault_takes_the_place_of_the_smallest_part_around_it(void) {
    struct {
        float first, second;
    } pair = {0};
    const char *text = "caf\xc3\xa9 < x\nand y";
    lam_draft draft = {0};
    lam_draft_mark(&draft, &pair.second, sizeof pair.second, (lam_place){"a.yaml", 9, 4});
    lam_draft_mark(&draft, &pair, sizeof pair, (lam_place){"a.yaml", 7, 1});
    lam_draft_mark_text(&draft, text, (lam_place){"a.yaml", 2, 10});
    lam_draft_fault(&draft, &pair.second, LAM_INVALID, "second");
    lam_draft_fault(&draft, &pair.first, LAM_SUSPECT, "first");
    lam_draft_fault(&draft, strchr(text, 'y'), LAM_INVALID, "y");
    lam_draft_fault(&draft, strchr(text, 'x'), LAM_INVALID, "x");
    lam_draft_fault(&draft, &draft, LAM_INVALID, "nowhere");
    check_faults(&draft, "nowhere\na.yaml:2:17: x\na.yaml:3:14: y\na.yaml:7:1: warning: first\n"
                         "a.yaml:9:4: second\n");
    lam_error error;
    CHECK_INT(lam_draft_error(&draft, &error), LAM_INVALID);
    CHECK_TEXT(error.message, "a.yaml:9:4: second (and 3 more faults)");
    lam_draft_release(&draft);
}

static void a_fault_is_listed_once_on_one_line(void) {
    lam_draft draft = {0};
    for (int i = 0; i < 3; i++) {
        lam_draft_fault_at(&draft, (lam_place){"a", 1, 2}, LAM_INVALID, "'%s'", "x\n\x1b[2J");
    }
    check_faults(&draft, "a:1:2: 'x  [2J'\n");
    lam_draft_release(&draft);
}

static void warnings_never_crowd_out_a_failure(void) {
    lam_draft draft = {0};
    for (uint32_t line = 1; line <= 3 * LAM_MAX_FAULTS; line++) {
        lam_draft_fault_at(&draft, (lam_place){"a", line, 1}, LAM_SUSPECT, "odd");
    }
    CHECK_INT(lam_draft_error(&draft, NULL), LAM_OK);
    lam_draft_fault_at(&draft, (lam_place){0}, LAM_LIMIT, "too much");
    CHECK_INT(lam_draft_error(&draft, NULL), LAM_LIMIT);
    lam_draft_release(&draft);
}

static void a_lenient_draft_trusts_only_names_that_are_like_no_other(void) {
    lam_draft draft = {.lenient = true};
    lam_hint hint = {"helth"};
    CHECK(lam_draft_unknown(&draft, (lam_place){"a", 1, 1}, &hint, "no 'helth'"));
    CHECK_INT(draft.failures, 0);
    lam_hint_offer(&hint, "health");
    CHECK(!lam_draft_unknown(&draft, (lam_place){"a", 2, 1}, &hint, "no 'helth'"));
    check_faults(&draft, "a:2:1: no 'helth'; did you mean 'health'?\n");
    lam_draft_release(&draft);

    draft = (lam_draft){.lenient = true};
    hint = (lam_hint){"dance"};
    lam_hint_offer(&hint, "chance");
    CHECK(lam_draft_unknown(&draft, (lam_place){"a", 1, 1}, &hint, "no 'dance'"));
    CHECK_INT(draft.failures, 0);
    lam_draft_release(&draft);
}

static lam_status echo_path(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    (void)user;
    lam_write_text(bytes, "%s", path);
    return strstr(path, "gone") ? lam_error_set(error, LAM_NOT_FOUND, "no such file") : LAM_OK;
}

static void a_file_is_found_beside_the_one_that_names_it(void) {
    const char *const cases[][3] = {
        {"a/b/c.yaml", "d.lua", "a/b/d.lua"},       {"a/b/c.yaml", "../d.lua", "a/d.lua"},
        {"c.yaml", "./x/../../d.lua", "../d.lua"},  {"../c.yaml", "../d.lua", "../../d.lua"},
        {"/a/c.yaml", "x\\d.lua", "/a/x/d.lua"},    {"a/c.yaml", "/d.lua", "/d.lua"},
        {"a/c.yaml", "C:\\x\\d.lua", "C:/x/d.lua"}, {NULL, "d", "d"},
        {"a//c.yaml", "../d.lua", "d.lua"},
    };
    lam_draft draft = {.loader = {echo_path}};
    lam_file file = {0};
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        const lam_value name = {LAM_VALUE_SCALAR, .text = cases[i][1], .place = {cases[i][0]}};
        REQUIRE(lam_draft_load(&draft, &name, &file));
        CHECK_TEXT(file.text, cases[i][2]);
    }
    const lam_value missing = {LAM_VALUE_SCALAR, .text = "gone", .place = {"a/c.yaml", 3, 9}};
    CHECK(!lam_draft_load(&draft, &missing, &file));
    check_faults(&draft, "a/c.yaml:3:9: cannot read 'a/gone': no such file\n");
    lam_draft_release(&draft);
}

static void a_lack_of_memory_is_a_failure_though_it_leaves_no_fault(void) {
    test_heap heap = {.exhausted = true};
    lam_draft draft = {{test_heap_allocator(&heap)}};
    lam_draft_fault_at(&draft, (lam_place){0}, LAM_SUSPECT, "odd");
    CHECK(draft.failures > 0);
    CHECK_INT(lam_draft_error(&draft, NULL), LAM_NO_MEMORY);
    lam_draft_release(&draft);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_fault_takes_the_place_of_the_smallest_part_around_it),
        TEST(a_fault_is_listed_once_on_one_line),
        TEST(warnings_never_crowd_out_a_failure),
        TEST(a_lenient_draft_trusts_only_names_that_are_like_no_other),
        TEST(a_file_is_found_beside_the_one_that_names_it),
        TEST(a_lack_of_memory_is_a_failure_though_it_leaves_no_fault),
    };
    return test_run(cases, LAM_COUNT(cases));
}
