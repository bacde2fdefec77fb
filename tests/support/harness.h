/* Runs CUnit cases and prints TAP, so that Meson shows each case by name.
 *
 *     static void a_stale_handle_is_refused(void) { CHECK_INT(status, LAM_STALE); }
 *
 *     int main(void) {
 *         const test_case cases[] = {TEST(a_stale_handle_is_refused)};
 *         return test_run(cases, LAM_COUNT(cases));
 *     }
 *
 * A failed check prints its values. A case that checks nothing fails. With LAMINA_TEST=word in the
 * environment, only the cases whose names contain the word run.
 */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <lamina/base/api.h>

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

#define TEST(function) ((test_case){#function, function})

/* Returns the program's exit status. */
int test_run(const test_case *cases, size_t count);

/* Reports the whole program as skipped, and returns its exit status. In CI a skip is a failure. */
int test_skip(const char *reason);

#define CHECK(condition) test_check((condition), #condition, __FILE__, __LINE__)
#define CHECK_INT(actual, expected)                                                                \
    test_check_int((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
#define CHECK_NEAR(actual, expected, tolerance)                                                    \
    test_check_near((double)(actual), (double)(expected), (double)(tolerance), #actual, __FILE__,  \
                    __LINE__)
#define CHECK_BETWEEN(actual, least, most)                                                         \
    test_check_between((double)(actual), (double)(least), (double)(most), #actual, __FILE__,       \
                       __LINE__)
#define CHECK_TEXT(actual, expected) test_check_text(actual, expected, true, __FILE__, __LINE__)
#define CHECK_CONTAINS(actual, part) test_check_text(actual, part, false, __FILE__, __LINE__)

/* Like CHECK, but a failure ends the case. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)test_check(true, #condition, __FILE__, __LINE__)                          \
                 : test_abandon(#condition, __FILE__, __LINE__))

/* Each returns whether the check held. Call them from the main thread only. */
bool test_check(bool holds, const char *text, const char *file, int line);
bool test_check_int(int64_t actual, int64_t expected, const char *text, const char *file, int line);
bool test_check_near(double actual, double expected, double tolerance, const char *text,
                     const char *file, int line);
bool test_check_between(double actual, double least, double most, const char *text,
                        const char *file, int line);
bool test_check_text(const char *actual, const char *expected, bool whole, const char *file,
                     int line);
_Noreturn void test_abandon(const char *text, const char *file, int line);

#endif
