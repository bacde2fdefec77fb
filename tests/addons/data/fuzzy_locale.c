/* Fuzzy engines where the process writes 0,5. LOCPATH leads to such a locale, named "comma". */
#include "support/harness.h"

#include <lamina/techniques/decide/fll.h>

#include <locale.h>

static void engines_are_read_and_explained_with_points(void) {
    REQUIRE(setlocale(LC_ALL, "comma"));
    CHECK_TEXT(localeconv()->decimal_point, ",");
    const lam_file file = {"f.fll", "InputVariable: a\nterm: t Ramp 0.5 2.5\n"
                                    "OutputVariable: y\ndefuzzifier: WeightedSum\n"
                                    "term: t Function max(1,5) * 1.5\n"
                                    "RuleBlock:\nrule: if a is t then y is t with 0.25"};
    lam_fuzzy_engine *engine = lam_fuzzy_engine_from_fll(&file, NULL, NULL);
    REQUIRE(engine);
    const double input = 1.5;
    double output = 0;
    lam_fuzzy_engine_run(engine, &input, &output, NULL);
    CHECK_NEAR(output, 0.5 * 0.25 * 7.5, 0);
    lam_writer text = {0};
    lam_fuzzy_engine_explain(engine, &input, NULL, &text);
    CHECK_TEXT((const char *)text.bytes, "0.125 if a is t then y is t with 0.25\n");
    lam_writer_release(&text);
    lam_fuzzy_engine_destroy(engine);

    lam_error error = {0};
    CHECK(!lam_fuzzy_engine_from_fll(&(lam_file){"f.fll", "InputVariable: a\nrange: 0 2,5"}, NULL,
                                     &error));
    CHECK_CONTAINS(error.message, "f.fll:2:10: '2,5' has a decimal comma");
    const char *backward = "InputVariable: a\nOutputVariable: y\nrange: 2.5 0.5\nterm: t Ramp 0 1";
    CHECK(!lam_fuzzy_engine_from_fll(&(lam_file){"f.fll", backward}, NULL, &error));
    CHECK_CONTAINS(error.message, "from 2.5 to 0.5");
}

int main(void) {
    const test_case cases[] = {
        TEST(engines_are_read_and_explained_with_points),
    };
    return test_run(cases, LAM_COUNT(cases));
}
