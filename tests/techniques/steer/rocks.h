/* The field and the split rule that the tests of forecasts, gunnery and dodging share. */
#ifndef TESTS_STEER_ROCKS_H
#define TESTS_STEER_ROCKS_H

#include <lamina/base/random.h>
#include <lamina/techniques/steer/forecast.h>

#define ROCKS_TICK (1.0f / 60)

static const lam_plane rocks_plane = {.wrap = {1000, 800}};

/* A rock whose label is above 0 leaves two of half its size, a quarter turn to either side. */
static inline uint32_t rocks_split(const void *user, const lam_disc *parent, lam_disc *fragments) {
    if (parent->label == 0) {
        return 0;
    }
    for (uint32_t i = 0; i < 2; i++) {
        fragments[i].label = parent->label - 1;
        fragments[i].radius = parent->radius * *(const float *)user;
        fragments[i].velocity =
            lam_vec2_scale(lam_vec2_perpendicular(parent->velocity), i == 0 ? 1 : -1);
    }
    return 2;
}

static const float rocks_half = 0.5f;
static const lam_split rocks_rule = {rocks_split, &rocks_half};

static inline lam_forecast rocks_forecast(const lam_disc *discs, uint32_t disc_count,
                                          const lam_shot *shots, uint32_t shot_count) {
    lam_forecast forecast = {0};
    lam_forecast_begin(&forecast, &rocks_plane, ROCKS_TICK);
    for (uint32_t i = 0; i < disc_count; i++) {
        lam_forecast_add_disc(&forecast, &discs[i]);
    }
    for (uint32_t i = 0; i < shot_count; i++) {
        lam_forecast_add_shot(&forecast, &shots[i]);
    }
    lam_forecast_settle(&forecast, &rocks_rule);
    return forecast;
}

static inline lam_disc rocks_random(lam_random *dice) {
    lam_disc rock = {.label = lam_random_below(dice, 3)};
    rock.radius = (float)(8U << rock.label);
    rock.position.x = lam_random_range(dice, 0, rocks_plane.wrap.x);
    rock.position.y = lam_random_range(dice, 0, rocks_plane.wrap.y);
    const lam_vec2 direction = lam_vec2_from_angle(lam_random_range(dice, 0, LAM_TAU));
    rock.velocity = lam_vec2_scale(direction, lam_random_range(dice, 30, 150));
    return rock;
}

#endif
