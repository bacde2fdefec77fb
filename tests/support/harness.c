#include "harness.h"

#include <CUnit/CUnit.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A check that fails inside a long loop would otherwise bury the first, most useful, failure. */
enum {
    FAILURES_SHOWN = 10
};

static unsigned cases_done;
static unsigned checks_before_case;

static bool record(bool holds, const char *file, int line, const char *format, ...)
    LAM_PRINTF(4, 5);

static bool record(bool holds, const char *file, int line, const char *format, ...) {
    char text[768] = "";
    if (!holds) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
    }
    CU_assertImplementation(holds, (unsigned)line, text, file, "", CU_FALSE);
    return holds;
}

bool test_check(bool holds, const char *text, const char *file, int line) {
    return record(holds, file, line, "%s", text);
}

bool test_check_int(int64_t actual, int64_t expected, const char *text, const char *file,
                    int line) {
    return record(actual == expected, file, line, "%s is %" PRId64 ", not %" PRId64, text, actual,
                  expected);
}

bool test_check_near(double actual, double expected, double tolerance, const char *text,
                     const char *file, int line) {
    return test_check_between(actual, expected - tolerance, expected + tolerance, text, file, line);
}

bool test_check_between(double actual, double least, double most, const char *text,
                        const char *file, int line) {
    return record(actual >= least && actual <= most, file, line, "%s is %.9g, not in %.9g to %.9g",
                  text, actual, least, most);
}

bool test_check_text(const char *actual, const char *expected, bool whole, const char *file,
                     int line) {
    const bool holds =
        actual && (whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL);
    return record(holds, file, line, "\"%s\" %s \"%s\"", actual ? actual : "(null)",
                  whole ? "is not" : "lacks", expected);
}

void test_abandon(const char *text, const char *file, int line) {
    CU_assertImplementation(CU_FALSE, (unsigned)line, text, file, "", CU_TRUE);
    abort(); /* Reached only outside a case: inside one, CUnit has jumped to the next. */
}

static unsigned empty_cases;

static void print_result(CU_Test *test, CU_Suite *suite, CU_FailureRecord *failures) {
    (void)suite;
    const bool empty = CU_get_number_of_asserts() == checks_before_case;
    checks_before_case = CU_get_number_of_asserts();
    empty_cases += empty;
    printf("%s %u - ", failures || empty ? "not ok" : "ok", ++cases_done);
    for (const char *letter = test->pName; *letter; letter++) {
        putchar(*letter == '_' ? ' ' : *letter);
    }
    putchar('\n');
    fflush(stdout);
    if (empty) {
        fprintf(stderr, "%s checks nothing\n", test->pName);
    }
    for (int shown = 0; failures && shown < FAILURES_SHOWN; failures = failures->pNext, shown++) {
        fprintf(stderr, "%s:%u: %s: %s\n", failures->strFileName, failures->uiLineNumber,
                test->pName, failures->strCondition);
    }
}

int test_run(const test_case *cases, size_t count) {
    if (CU_initialize_registry() != CUE_SUCCESS) {
        return EXIT_FAILURE;
    }
    const char *only = getenv("LAMINA_TEST");
    CU_Suite *suite = CU_add_suite("cases", NULL, NULL);
    bool ready = suite != NULL;
    size_t chosen = 0;
    for (size_t i = 0; ready && i < count; i++) {
        if (!only || strstr(cases[i].name, only)) {
            ready = CU_add_test(suite, cases[i].name, cases[i].run) != NULL;
            chosen++;
        }
    }
    printf("1..%zu\n", chosen);
    CU_set_test_complete_handler(print_result);
    /* CUnit's own result says only whether it ran, not whether the checks held. */
    const bool passed = ready && CU_run_all_tests() == CUE_SUCCESS &&
                        CU_get_number_of_failure_records() == 0 && empty_cases == 0;
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int test_skip(const char *reason) {
    const char *in_ci = getenv("CI");
    if (in_ci && *in_ci && strcmp(in_ci, "false") != 0) {
        printf("1..1\nnot ok 1 - nothing may be skipped in CI: %s\n", reason);
        return EXIT_FAILURE;
    }
    printf("1..1\nok 1 # SKIP %s\n", reason);
    return EXIT_SUCCESS;
}
