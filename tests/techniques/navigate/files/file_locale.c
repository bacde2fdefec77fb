/* Tables where the process writes 0,5. LOCPATH leads to such a locale, named "comma". */
#include "support/harness.h"

#include <lamina/techniques/navigate/moving_ai.h>

#include <locale.h>

static void lengths_and_messages_are_as_in_the_c_locale(void) {
    REQUIRE(setlocale(LC_ALL, "comma") != NULL);
    CHECK_TEXT(localeconv()->decimal_point, ",");
    static const char *const texts[] = {"0 m 4 2 0 0 1 1 1.625\n", "0;m;4;2;0;0;1;1;1,625\n"};
    lam_draft draft = {0};
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        lam_scenario scenario;
        REQUIRE(lam_moving_ai_read_scenario(&draft, &(lam_file){"s", texts[i]}, NULL, &scenario));
        CHECK_NEAR(scenario.queries[0].length, 1.625, 0);
    }
    lam_error error;
    CHECK(!lam_moving_ai_read_scenario(&draft, &(lam_file){"s", "0 m 4 2 0.5 0 1 1 2\n"}, NULL,
                                       &(lam_scenario){0}));
    lam_draft_error(&draft, &error);
    CHECK_CONTAINS(error.message, "'start_x' is 0.5");
    lam_draft_release(&draft);
    setlocale(LC_ALL, "C");
}

int main(void) {
    const test_case cases[] = {
        TEST(lengths_and_messages_are_as_in_the_c_locale),
    };
    return test_run(cases, LAM_COUNT(cases));
}
