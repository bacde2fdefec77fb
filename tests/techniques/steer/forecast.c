#include "rocks.h"
#include "support/harness.h"

static void a_shot_dooms_the_first_target_on_its_path(void) {
    const lam_disc rocks[] = {{{500, 100}, .radius = 10}, {{310, 100}, .radius = 10}};
    const lam_shot shot = {{100, 100}, {800, 0}, 1};
    const lam_forecast forecast = rocks_forecast(rocks, 2, &shot, 1);
    CHECK(forecast.shots[0].strike.found);
    CHECK_INT(forecast.shots[0].strike.disc, 1);
    CHECK_NEAR(forecast.shots[0].strike.time, 0.25, 1e-5);
    CHECK_BETWEEN(forecast.discs[1].until, 0.249, 0.267);
    CHECK_NEAR(forecast.discs[0].until, 0, 0);
}

static void a_shot_hits_across_the_seam_but_not_past_its_life(void) {
    const lam_disc rock = {{110, 100}, .radius = 10};
    lam_shot shot = {{700, 100}, {800, 0}, 0.51f};
    CHECK_NEAR(rocks_forecast(&rock, 1, &shot, 1).shots[0].strike.time, 0.5, 1e-5);
    shot.life = 0.49f;
    CHECK(!rocks_forecast(&rock, 1, &shot, 1).shots[0].strike.found);
}

static void a_shot_whose_target_is_taken_flies_on(void) {
    const lam_disc rocks[] = {{{300, 100}, .radius = 10}, {{600, 100}, .radius = 10}};
    /* Both reach the first rock within one tick. The one listed first has it. */
    const lam_shot shots[] = {{{100, 100}, {800, 0}, 1}, {{101, 100}, {800, 0}, 1}};
    const lam_forecast forecast = rocks_forecast(rocks, 2, shots, 2);
    CHECK_INT(forecast.shots[0].strike.disc, 0);
    CHECK_INT(forecast.shots[1].strike.disc, 1);
}

static void fragments_appear_where_and_when_their_parent_ends(void) {
    const lam_disc rock = {{500, 100}, {60, 0}, 20, .label = 1};
    const lam_shot shot = {{100, 100}, {800, 0}, 1};
    const lam_forecast forecast = rocks_forecast(&rock, 1, &shot, 1);
    REQUIRE(forecast.disc_count == 3);
    const lam_disc *fragment = &forecast.discs[1];
    CHECK_NEAR(fragment->from, 31.0 / 60, 1e-5);
    CHECK_NEAR(forecast.discs[0].until, fragment->from, 0);
    const lam_vec2 born = lam_vec2_advance(fragment->position, fragment->velocity, fragment->from);
    CHECK_NEAR(born.x, 531, 1e-3);
    CHECK_NEAR(born.y, 100, 1e-3);

    const lam_disc below = {{531, 200}, .radius = 30};
    const lam_strike strike = lam_forecast_strike(&forecast, &below, 5);
    CHECK_INT(strike.disc, 1);
    CHECK_NEAR(strike.time, fragment->from + 1, 1e-4);
}

static void shots_pass_through_hazards_and_end_on_obstacles(void) {
    const lam_disc discs[] = {{{200, 100}, .radius = 10, .kind = LAM_DISC_HAZARD},
                              {{300, 100}, .radius = 10, .kind = LAM_DISC_OBSTACLE},
                              {{400, 100}, .radius = 10}};
    const lam_shot shots[] = {{{100, 100}, {800, 0}, 1}, {{50, 100}, {800, 0}, 1}};
    const lam_forecast forecast = rocks_forecast(discs, 3, shots, 2);
    CHECK_INT(forecast.shots[0].strike.disc, 1);
    CHECK_INT(forecast.shots[1].strike.disc, 1);
    CHECK_NEAR(forecast.discs[1].until + forecast.discs[2].until, 0, 0);
    const lam_disc probe = {{100, 100}, {800, 0}};
    CHECK_INT(lam_forecast_trace(&forecast, &probe, 1).disc, 1);
    CHECK_INT(lam_forecast_strike(&forecast, &probe, 1).disc, 0);
}

static void bad_numbers_and_overflow_are_refused(void) {
    lam_forecast forecast = rocks_forecast(NULL, 0, NULL, 0);
    CHECK_INT(lam_table_check(lam_forecast_table(), NULL), LAM_OK);
    CHECK(!lam_forecast_add_disc(&forecast, &(lam_disc){{NAN, 0}}));
    CHECK(!lam_forecast_add_disc(&forecast, &(lam_disc){.radius = -1}));
    CHECK(!lam_forecast_add_shot(&forecast, &(lam_shot){.life = INFINITY}));
    const lam_disc rock = {{500, 100}, .radius = 20, .label = 1};
    while (lam_forecast_add_disc(&forecast, &rock)) {
    }
    while (lam_forecast_add_shot(&forecast, &(lam_shot){{100, 100}, {800, 0}, 1})) {
    }
    CHECK(!lam_forecast_settle(&forecast, &rocks_rule));
    CHECK_INT(forecast.disc_count, LAM_FORECAST_DISCS);
    CHECK_INT(forecast.shot_count, LAM_FORECAST_SHOTS);
}

enum {
    ROCKS = 40,
    SHOTS = 12,
    SAMPLES = 64 /* of each tick, in the reference */
};

/* The rock that a shot is first inside during one tick, found by sampling; or `count`. */
static uint32_t first_entered(const lam_shot *shot, const lam_disc *rocks, uint32_t count) {
    for (int sample = 0; sample <= SAMPLES; sample++) {
        const float time = ROCKS_TICK * (float)sample / SAMPLES;
        const lam_vec2 point = lam_vec2_advance(shot->position, shot->velocity, time);
        for (uint32_t i = 0; i < count; i++) {
            const lam_vec2 centre = lam_vec2_advance(rocks[i].position, rocks[i].velocity, time);
            if (lam_plane_distance(&rocks_plane, point, centre) < rocks[i].radius) {
                return i;
            }
        }
    }
    return count;
}

/* Plays a scene out tick by tick, and notes the tick, from 1, in which each shot lands. */
static void play_out(lam_disc *rocks, lam_shot *shots, int *landed) {
    uint32_t count = ROCKS;
    for (int tick = 1; tick <= 60; tick++) {
        const uint32_t before = count;
        for (int i = 0; i < SHOTS; i++) {
            const uint32_t hit = landed[i] ? before : first_entered(&shots[i], rocks, before);
            if (hit < before) {
                landed[i] = tick;
                rocks[count] = rocks[count + 1] = rocks[hit];
                const uint32_t made = rocks_split(&rocks_half, &rocks[hit], &rocks[count]);
                for (uint32_t j = 0; j < made; j++, count++) {
                    rocks[count].position =
                        lam_vec2_advance(rocks[hit].position, rocks[hit].velocity, ROCKS_TICK);
                }
                rocks[hit].radius = 0;
            }
            shots[i].position = lam_vec2_advance(shots[i].position, shots[i].velocity, ROCKS_TICK);
        }
        for (uint32_t i = 0; i < before; i++) {
            rocks[i].position = lam_vec2_advance(rocks[i].position, rocks[i].velocity, ROCKS_TICK);
        }
    }
}

static void it_agrees_with_playing_the_shots_out(void) {
    lam_random dice = lam_random_make(5, 0);
    int agreed = 0;
    int on_fragments = 0;
    const int scenes = 60;
    for (int scene = 0; scene < scenes; scene++) {
        lam_disc rocks[ROCKS + 2 * SHOTS];
        lam_shot shots[SHOTS];
        for (int i = 0; i < ROCKS; i++) {
            rocks[i] = rocks_random(&dice);
        }
        for (int i = 0; i < SHOTS; i++) {
            const lam_vec2 way = lam_vec2_from_angle(lam_random_range(&dice, 0, 0.2f));
            shots[i] = (lam_shot){{(float)(20 * i), 400}, lam_vec2_scale(way, 800), 1};
        }
        const lam_forecast forecast = rocks_forecast(rocks, ROCKS, shots, SHOTS);
        int landed[SHOTS] = {0};
        play_out(rocks, shots, landed);
        for (int i = 0; i < SHOTS; i++) {
            const lam_strike strike = forecast.shots[i].strike;
            const float tick = strike.found ? floorf(strike.time / ROCKS_TICK + 1e-4f) + 1 : 0;
            agreed += (int)tick == landed[i];
            on_fragments += strike.found && strike.disc >= ROCKS;
        }
    }
    /* Sampling can miss the thinnest graze. */
    CHECK_BETWEEN(agreed, 0.995 * scenes * SHOTS, scenes * SHOTS);
    CHECK(on_fragments > scenes);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_shot_dooms_the_first_target_on_its_path),
        TEST(a_shot_hits_across_the_seam_but_not_past_its_life),
        TEST(a_shot_whose_target_is_taken_flies_on),
        TEST(fragments_appear_where_and_when_their_parent_ends),
        TEST(shots_pass_through_hazards_and_end_on_obstacles),
        TEST(bad_numbers_and_overflow_are_refused),
        TEST(it_agrees_with_playing_the_shots_out),
    };
    return test_run(cases, LAM_COUNT(cases));
}
