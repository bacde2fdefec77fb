#include <support/harness.h>

#include <lamina/base/number.h>
#include <lamina/base/random.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_digits(lam_random *random, char *text, uint32_t count) {
    text += strlen(text);
    for (uint32_t i = 0; i < count; i++) {
        *text++ =
            (char)(lam_random_chance(random, 0.3f) ? '0' : '0' + lam_random_below(random, 10));
    }
    *text = '\0';
}

static void random_decimals_read_as_the_c_library_reads_them(void) {
    lam_random random = lam_random_make(1, 0);
    for (uint32_t i = 0; i < 5000; i++) {
        char text[2400] = "";
        const uint32_t longest = i % 50 == 0 ? 1100 : 20;
        text[0] = "+-0"[i % 3];
        add_digits(&random, text, 1 + lam_random_below(&random, longest));
        memcpy(text + strlen(text), ".", 2);
        add_digits(&random, text, lam_random_below(&random, longest));
        snprintf(text + strlen(text), 16, "e%d", (int)lam_random_below(&random, 700) - 400);
        double number = 0;
        REQUIRE(lam_number_read(text, &number) == strlen(text));
        REQUIRE(number == strtod(text, NULL));
    }
}

static void a_digit_far_down_still_breaks_a_tie(void) {
    char text[1200] = "9007199254740993.";
    memset(text + strlen(text), '0', 1000);
    double number = 0;
    lam_number_read(text, &number);
    CHECK(number == 9007199254740992.0);
    text[strlen(text) - 1] = '1';
    lam_number_read(text, &number);
    CHECK(number == 9007199254740994.0);
}

static void reading_stops_where_the_number_does(void) {
    const struct {
        const char *text;
        size_t used;
    } cases[] = {{"", 0},   {"-", 0},   {".", 0},     {"nan", 0}, {" 1", 0},   {"0x10", 1},
                 {"1e", 1}, {"1,5", 1}, {"1.2.3", 3}, {".5s", 2}, {"2e+3m", 4}};
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        double number = 0;
        CHECK_INT(lam_number_read(cases[i].text, &number), cases[i].used);
    }
    double huge = 0;
    lam_number_read("1e99999999999999999999", &huge);
    CHECK(isinf(huge));
}

int main(void) {
    const test_case cases[] = {
        TEST(random_decimals_read_as_the_c_library_reads_them),
        TEST(a_digit_far_down_still_breaks_a_tie),
        TEST(reading_stops_where_the_number_does),
    };
    return test_run(cases, LAM_COUNT(cases));
}
