/* Scripts where the process writes 0,5. LOCPATH leads to such a locale, named "comma". */
#include "studio.h"

#include <locale.h>

static void numbers_and_texts_are_as_in_the_c_locale(void) {
    REQUIRE(setlocale(LC_ALL, "comma") != NULL);
    CHECK_TEXT(outcome_of("print(0.5, ('%.2f'):format(1.25), tonumber('1,5'), 1.5 .. '')\n"
                          "print('a' < 'B', ('\\xe9'):upper():byte(), ('\\xe9'):find('%a'))"),
               "0.5 1.25 nil 1.5;false 233 nil;");
    CHECK_TEXT(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

static void arguments_and_tables_are_read_with_points(void) {
    REQUIRE(setlocale(LC_ALL, "comma") != NULL);
    studio set = {{0}};
    studio_begin(&set, "extends: mind.lua",
                 "return {traits = {nerve = 0.25}, tactics = {lua = {args = {share = 1.5},\n"
                 "  code = 'print(facts.nerve + args.share)'}}}");
    CHECK_TEXT(studio_step(&set, 1), "1.75;");
    studio_close(&set);
    setlocale(LC_ALL, "C");
}

int main(void) {
    const test_case cases[] = {
        TEST(numbers_and_texts_are_as_in_the_c_locale),
        TEST(arguments_and_tables_are_read_with_points),
    };
    return test_run(cases, LAM_COUNT(cases));
}
