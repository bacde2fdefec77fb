#include "support/harness.h"

#include <lamina/base/maths.h>
#include <lamina/base/random.h>
#include <lamina/base/stream.h>

#include <float.h>
#include <string.h>

enum {
    SAMPLES = 300000
};

static const double pi = 3.14159265358979323846;

/* Every size of float is as likely as any other. */
static float any_finite(lam_random *random) {
    float value = NAN;
    while (!isfinite(value)) {
        const uint32_t bits = lam_random_next(random);
        memcpy(&value, &bits, sizeof value);
    }
    return value;
}

static double error_of(float actual, double expected) {
    return isnan(actual) ? HUGE_VAL : fabs((double)actual - expected);
}

static double relative_error(float actual, double expected) {
    return error_of(actual, expected) / fmax(fabs(expected), (double)FLT_MIN);
}

static void sine_and_cosine_are_as_accurate_as_stated(void) {
    lam_random random = lam_random_make(1, 0);
    const float reaches[] = {1, 7, 1000, 2e6f, 1e8f};
    double worst = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const float reach = reaches[i % LAM_COUNT(reaches)];
        const float angle = lam_random_range(&random, -reach, reach);
        const lam_vec2 unit = lam_vec2_from_angle(angle);
        worst = fmax(worst, fmax(error_of(lam_sin(angle), sin((double)angle)),
                                 error_of(lam_cos(angle), cos((double)angle))));
        worst = unit.x == lam_cos(angle) && unit.y == lam_sin(angle) ? worst : HUGE_VAL;
    }
    CHECK_BETWEEN(worst, 0, 1.3e-7);
    CHECK(lam_sin(0) == 0 && lam_cos(0) == 1 && lam_sin(1e-20f) == 1e-20f);
}

static void any_finite_angle_gives_a_unit_vector_and_wraps_into_range(void) {
    lam_random random = lam_random_make(2, 0);
    double worst = 0;
    float widest = 0;
    for (uint32_t i = 0; i < SAMPLES / 10; i++) {
        const float angle = any_finite(&random);
        const lam_vec2 unit = lam_vec2_from_angle(angle);
        const lam_vec2 wrapped = lam_vec2_from_angle(lam_angle_wrap(angle));
        worst = fmax(worst, error_of(lam_vec2_length(unit), 1));
        worst = fmax(worst, error_of(lam_vec2_length(lam_vec2_subtract(unit, wrapped)), 0));
        widest = lam_max(widest, fabsf(lam_angle_wrap(angle)));
    }
    CHECK_BETWEEN(worst, 0, 4e-7);
    CHECK_BETWEEN(widest, 3, LAM_PI);
    CHECK(lam_angle_wrap(-1.25f) == -1.25f);
}

static void the_arctangent_is_as_accurate_as_stated(void) {
    lam_random random = lam_random_make(3, 0);
    double worst = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const float x = i % 2 ? any_finite(&random) : lam_random_range(&random, -1, 1);
        const float y = i % 2 ? any_finite(&random) : lam_random_range(&random, -1, 1);
        worst = fmax(worst, relative_error(lam_atan2(y, x), atan2((double)y, (double)x)));
    }
    CHECK_BETWEEN(worst, 0, 1.2e-7);
    CHECK(lam_atan2(0, 0) == 0 && lam_atan2(-0.0f, -0.0f) == 0 && lam_atan2(0, -1) == LAM_PI);
    CHECK_NEAR(lam_atan2(FLT_MAX, FLT_MAX), pi / 4, 1e-7);
}

static void exp_log_and_tanh_are_as_accurate_as_stated(void) {
    lam_random random = lam_random_make(4, 0);
    double worst[3] = {0};
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const float power = lam_random_range(&random, -105, 88.7f);
        const float any = i % 2 ? any_finite(&random) : lam_random_range(&random, -3, 3);
        worst[0] = fmax(worst[0], relative_error(lam_exp(power), exp((double)power)));
        worst[1] = fmax(worst[1], relative_error(lam_log(fabsf(any)), log(fabs((double)any))));
        worst[2] = fmax(worst[2], relative_error(lam_tanh(any), tanh((double)any)));
    }
    CHECK_BETWEEN(worst[0], 0, 1e-7);
    CHECK_BETWEEN(worst[1], 0, 1e-7);
    CHECK_BETWEEN(worst[2], 0, 1e-7);
    CHECK(lam_exp(0) == 1 && lam_log(1) == 0 && lam_tanh(0) == 0);
}

static void infinity_and_nan_give_what_the_c_library_gives(void) {
    float (*const all[])(float) = {lam_sin, lam_cos, lam_exp, lam_log, lam_tanh, lam_angle_wrap};
    for (uint32_t i = 0; i < LAM_COUNT(all); i++) {
        CHECK(isnan(all[i](NAN)));
    }
    CHECK(isnan(lam_sin(INFINITY)) && isnan(lam_angle_wrap(-INFINITY)) && isnan(lam_log(-1)));
    CHECK(isnan(lam_atan2(NAN, 1)) && isnan(lam_atan2(1, NAN)));
    CHECK_NEAR(lam_atan2(-INFINITY, -INFINITY), -0.75 * pi, 2e-7);
    CHECK_NEAR(lam_atan2(INFINITY, 5), pi / 2, 1e-7);
    CHECK(lam_exp(INFINITY) == INFINITY && lam_exp(88.73f) == INFINITY && lam_exp(-INFINITY) == 0);
    CHECK(isfinite(lam_exp(88.7228317f)));
    CHECK(lam_log(0) == -INFINITY && lam_log(INFINITY) == INFINITY);
    CHECK(lam_tanh(INFINITY) == 1 && lam_tanh(-FLT_MAX) == -1);
}

static void every_compiler_gives_the_same_bits(void) {
    lam_random random = lam_random_make(5, 0);
    lam_writer results = {0};
    for (uint32_t i = 0; i < 20000; i++) {
        const float x = i % 4 ? lam_random_range(&random, -20, 20) : any_finite(&random);
        const float y = lam_random_range(&random, -20, 20);
        const float values[] = {lam_sin(x),  lam_cos(x),        lam_atan2(y, x),  lam_exp(x),
                                lam_tanh(x), lam_log(fabsf(x)), lam_angle_wrap(x)};
        for (uint32_t j = 0; j < LAM_COUNT(values); j++) {
            lam_write_float(&results, values[j]);
        }
    }
    CHECK_INT(lam_hash_bytes(0, results.bytes, results.size) >> 1, 5958199456711969511);
    lam_writer_release(&results);
}

static void random_numbers_match_the_published_splitmix64(void) {
    lam_random random = {0};
    CHECK_INT(lam_random_next(&random), 0xE220A839U);
    CHECK_INT(lam_random_next(&random), 0x6E789E6AU);
}

static void random_draws_are_even_and_within_their_bounds(void) {
    lam_random random = lam_random_make(6, 0);
    uint32_t thirds = 0;
    uint32_t lucky = 0;
    bool within = true;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        /* Plain scaling would give multiples of three half of the time. */
        thirds += lam_random_below(&random, 3U << 30) % 3 == 0;
        lucky += lam_random_chance(&random, 0.25f);
        const float unit = lam_random_unit(&random);
        const float wide = lam_random_range(&random, -FLT_MAX, FLT_MAX);
        within = within && unit >= 0 && unit < 1 && isfinite(wide);
    }
    CHECK_NEAR((double)thirds / SAMPLES, 1.0 / 3, 0.005);
    CHECK_NEAR((double)lucky / SAMPLES, 0.25, 0.005);
    CHECK(within);
    CHECK_INT(lam_random_below(&random, 0), 0);
    CHECK(!lam_random_chance(&random, NAN));
}

static void neighbouring_streams_and_seeds_are_unrelated(void) {
    uint32_t agreements = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        lam_random first = lam_random_make(7, i);
        lam_random second = lam_random_make(7 + i % 2, i + 1 - i % 2);
        const bool heads = lam_random_chance(&first, 0.5f);
        agreements += heads == lam_random_chance(&second, 0.5f);
    }
    CHECK_NEAR((double)agreements / SAMPLES, 0.5, 0.005);
}

int main(void) {
    const test_case cases[] = {
        TEST(sine_and_cosine_are_as_accurate_as_stated),
        TEST(any_finite_angle_gives_a_unit_vector_and_wraps_into_range),
        TEST(the_arctangent_is_as_accurate_as_stated),
        TEST(exp_log_and_tanh_are_as_accurate_as_stated),
        TEST(infinity_and_nan_give_what_the_c_library_gives),
        TEST(every_compiler_gives_the_same_bits),
        TEST(random_numbers_match_the_published_splitmix64),
        TEST(random_draws_are_even_and_within_their_bounds),
        TEST(neighbouring_streams_and_seeds_are_unrelated),
    };
    return test_run(cases, LAM_COUNT(cases));
}
