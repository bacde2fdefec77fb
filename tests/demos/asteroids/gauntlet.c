/* The gauntlet is a fixed measure, so every number here is written out, not taken from model.h. */
#include "scene.h"
#include "support/harness.h"

#include <lamina/base/random.h>

static const game_ship_controls idle = {0};
static const game_ship_controls firing = {.fire = true};
static const lam_vec2 still = {0, 0};

static game_thing ship_of(const game_session *game) {
    return scene_first(game, GAME_SHIP);
}

static void the_field_is_1000_by_800_and_wraps_at_60_ticks_a_second(void) {
    game_session *game = scene_empty(true);
    game_add_rock(game, 1, (lam_vec2){990, 10}, (lam_vec2){60, -30});
    scene_run(game, idle, 60);
    CHECK_NEAR(scene_first(game, GAME_ROCK).position.x, 50, 0.01);
    CHECK_NEAR(scene_first(game, GAME_ROCK).position.y, 780, 0.01);
    game_destroy(game);
}

static void the_ship_thrusts_at_480_either_way_against_a_drag_of_80(void) {
    for (int way = -1; way <= 1; way += 2) {
        game_session *game = scene_empty(true);
        scene_run(game, (game_ship_controls){.thrust = (float)way}, 30);
        CHECK_NEAR(ship_of(game).velocity.x, way * 200, 0.01);
        scene_run(game, idle, 60);
        CHECK_NEAR(ship_of(game).velocity.x, way * 120, 0.01);
        scene_run(game, idle, 100);
        CHECK_NEAR(ship_of(game).velocity.x, 0, 0);
        game_destroy(game);
    }
}

static void the_ship_has_a_top_speed_of_240_and_turns_180_degrees_a_second(void) {
    game_session *game = scene_empty(true);
    scene_run(game, (game_ship_controls){.thrust = 1}, 120);
    CHECK_NEAR(lam_vec2_length(ship_of(game).velocity), 240, 0.01);
    scene_run(game, (game_ship_controls){.turn = 1}, 30);
    CHECK_NEAR(ship_of(game).heading, LAM_PI / 2, 1e-4);
    scene_run(game, (game_ship_controls){.turn = -0.5f}, 30);
    CHECK_NEAR(ship_of(game).heading, LAM_PI / 4, 1e-4);
    game_destroy(game);
}

static void controls_out_of_range_gain_nothing(void) {
    game_session *game = scene_empty(true);
    scene_run(game, (game_ship_controls){.thrust = NAN, .turn = NAN}, 5);
    CHECK_NEAR(ship_of(game).position.x, 500, 0);
    scene_run(game, (game_ship_controls){.thrust = INFINITY}, 15);
    CHECK_NEAR(ship_of(game).velocity.x, 100, 0.01);
    scene_run(game, (game_ship_controls){.turn = 50}, 30);
    CHECK_NEAR(ship_of(game).heading, LAM_PI / 2, 1e-4);
    game_destroy(game);
}

static void the_gun_fires_10_shots_a_second_at_most_even_through_deaths(void) {
    game_session *game = scene_empty(true);
    for (uint32_t tick = 0; tick < 600; tick++) {
        game_clear(game, true);
        game_place_ship(game, (model_motion){{500, 400}}, 0);
        if (tick % 7 == 0) {
            game_add_rock(game, 1, (lam_vec2){480, 400}, still);
        }
        scene_run(game, firing, 1);
        CHECK_INT(game_figures(game).shots, tick / 6 + 1);
    }
    CHECK_INT(game_figures(game).deaths, 86);
    game_destroy(game);
}

static void a_shot_leaves_the_nose_at_800_whatever_the_ships_speed(void) {
    game_session *game = scene_empty(true);
    game_place_ship(game, (model_motion){{500, 400}, {150, -150}, 0}, 0);
    scene_run(game, firing, 1);
    const game_thing shot = scene_first(game, GAME_SHOT);
    CHECK_NEAR(shot.position.x, 520 + 800.0 / 60, 0.001);
    CHECK_NEAR(shot.position.y, 400, 0.001);
    CHECK_NEAR(shot.velocity.x, 800, 0.001);
    CHECK_NEAR(shot.velocity.y, 0, 0.001);
    CHECK_NEAR(shot.radius, 0, 0);
    game_destroy(game);
}

static uint32_t hits_on_a_rock_at(lam_vec2 place) {
    game_session *game = scene_empty(true);
    game_add_rock(game, 1, place, still);
    scene_run(game, firing, 1);
    scene_run(game, idle, 90);
    const uint32_t hits = game_figures(game).hits;
    game_destroy(game);
    return hits;
}

static void a_shot_wraps_and_lives_for_one_second(void) {
    CHECK_INT(hits_on_a_rock_at((lam_vec2){320 + 7.9f, 400}), 1);
    CHECK_INT(hits_on_a_rock_at((lam_vec2){320 + 8.1f, 400}), 0);
}

static void a_shot_is_a_point_that_never_tunnels_even_at_the_seam(void) {
    for (int i = 0; i < 40; i++) {
        const float x = fmodf(980 + (float)i, 1000);
        CHECK_INT(hits_on_a_rock_at((lam_vec2){x, 407.95f}), 1);
        CHECK_INT(hits_on_a_rock_at((lam_vec2){x, 408.05f}), 0);
    }
}

/* The least distance in one second, found by small steps in doubles. */
static double closest_approach(lam_vec2 offset, lam_vec2 velocity) {
    double least = HUGE_VAL;
    for (int i = 0; i <= 8000; i++) {
        const double x = remainder((double)offset.x + (double)velocity.x * i / 8000, 1000);
        const double y = remainder((double)offset.y + (double)velocity.y * i / 8000, 800);
        least = fmin(least, sqrt(x * x + y * y));
    }
    return least;
}

static void a_shot_is_swept_against_the_rocks_own_motion(void) {
    lam_random dice = lam_random_make(5, 0);
    uint32_t hits = 0;
    for (int i = 0; i < 600; i++) {
        const float heading = lam_random_range(&dice, -LAM_PI, LAM_PI);
        const float course = lam_random_range(&dice, -LAM_PI, LAM_PI);
        const float meeting = lam_random_range(&dice, 0.1f, 0.9f);
        const float aside = lam_random_range(&dice, -14, 14);
        const lam_vec2 ahead = lam_vec2_from_angle(heading);
        const lam_vec2 nose = lam_vec2_advance((lam_vec2){500, 400}, ahead, 20);
        const lam_vec2 drift = lam_vec2_scale(lam_vec2_from_angle(course), 207);
        const lam_vec2 closing = lam_vec2_advance(drift, ahead, -800);
        const lam_vec2 offset = lam_vec2_advance(lam_vec2_scale(closing, -meeting),
                                                 lam_vec2_perpendicular(ahead), aside);
        const double closest = closest_approach(offset, closing);
        if (fabs(closest - 8) < 0.02) {
            continue;
        }
        game_session *game = scene_empty(true);
        game_place_ship(game, (model_motion){{500, 400}, still, heading}, 0);
        game_add_rock(game, 1, lam_vec2_add(nose, offset), drift);
        scene_run(game, firing, 1);
        for (int tick = 1; tick < 60 && scene_count(game, GAME_SHOT) > 0; tick++) {
            const game_thing shot = scene_first(game, GAME_SHOT);
            const game_thing rock = scene_first(game, GAME_ROCK);
            const float share = model_sweep((model_motion){shot.position, shot.velocity},
                                            (model_motion){rock.position, rock.velocity}, 8);
            scene_run(game, idle, 1);
            CHECK_INT(game_figures(game).hits, share >= 0);
        }
        CHECK_INT(game_figures(game).hits, closest < 8);
        hits += game_figures(game).hits;
        game_destroy(game);
    }
    CHECK_BETWEEN(hits, 200, 500);
}

static void a_shot_hits_one_rock_and_that_the_first_on_its_path(void) {
    game_session *game = scene_empty(true);
    const uint32_t farther = game_add_rock(game, 1, (lam_vec2){704, 400}, still);
    game_add_rock(game, 1, (lam_vec2){702, 400}, still);
    scene_run(game, firing, 1);
    scene_run(game, idle, 70);
    CHECK_INT(scene_count(game, GAME_ROCK), 1);
    CHECK_INT(scene_first(game, GAME_ROCK).id, farther);
    game_destroy(game);
}

static void two_shots_cannot_both_hit_one_rock(void) {
    game_session *game = scene_empty(true);
    game_add_rock(game, 1, (lam_vec2){700, 400}, still);
    scene_run(game, firing, 6);
    game_place_ship(game, (model_motion){{580, 400}}, 0);
    scene_run(game, firing, 1);
    scene_run(game, idle, 20);
    CHECK_INT(game_figures(game).hits, 1);
    CHECK_INT(scene_count(game, GAME_SHOT), 1);
    game_destroy(game);
}

static void at_most_8_shots_fly_at_once(void) {
    game_session *game = scene_empty(true);
    for (int tick = 0; tick < 600; tick++) {
        const game_observation before = game_observe(game);
        scene_run(game, firing, 1);
        CHECK_INT(scene_events(game, GAME_EVENT_FIRED, GAME_SHOT), before.gun_ready);
        CHECK(scene_count(game, GAME_SHOT) <= 8);
    }
    CHECK_INT(game_figures(game).shots, 80);
    game_destroy(game);
}

static void rocks_pass_through_each_other(void) {
    game_session *game = scene_empty(true);
    game_add_rock(game, 4, (lam_vec2){100, 100}, (lam_vec2){100, 0});
    game_add_rock(game, 3, (lam_vec2){200, 105}, (lam_vec2){-100, 0});
    scene_run(game, idle, 120);
    CHECK_NEAR(scene_distance(scene_first(game, GAME_ROCK).position, (lam_vec2){300, 100}), 0,
               0.01);
    game_destroy(game);
}

static void a_rock_splits_at_its_centre_into_three_smaller_and_faster(void) {
    for (uint32_t size = 1; size <= 4; size++) {
        game_session *game = scene_empty(true);
        game_add_rock(game, size, (lam_vec2){700, 400}, (lam_vec2){60, 0});
        CHECK_NEAR(scene_first(game, GAME_ROCK).radius, 8 * size, 0);
        scene_run(game, firing, 1);
        while (scene_count(game, GAME_SHOT) > 0) {
            scene_run(game, idle, 1);
        }
        const game_observation seen = game_observe(game);
        CHECK_INT(seen.thing_count, size > 1 ? 4 : 1);
        for (uint32_t i = 1; i < seen.thing_count; i++) {
            const game_thing *fragment = &seen.things[i];
            CHECK_INT(fragment->size, size - 1);
            CHECK_NEAR(fragment->position.x, 700 + seen.tick, 0.01);
            CHECK_NEAR(fragment->position.y, 400, 0.01);
            CHECK_NEAR(lam_vec2_length(fragment->velocity), 72, 0.001);
            CHECK_NEAR(lam_vec2_angle(fragment->velocity), lam_radians(15 * ((float)i - 2)), 1e-5);
        }
        game_destroy(game);
    }
}

static void each_wave_comes_at_once_with_its_rocks_at_least_200_from_the_ship(void) {
    game_session *game = scene_start(&(game_def){.seed = 3, .gauntlet = true});
    float slowest = INFINITY;
    float fastest = 0;
    float nearest = INFINITY;
    for (uint32_t wave = 1; wave <= 60; wave++) {
        const game_observation seen = game_observe(game);
        CHECK_INT(seen.wave, wave);
        CHECK_INT(seen.thing_count - 1, wave < 8 ? 4 + 2 * wave : 20);
        for (uint32_t i = 1; i < seen.thing_count; i++) {
            CHECK_INT(seen.things[i].size, 4);
            slowest = lam_min(slowest, lam_vec2_length(seen.things[i].velocity));
            fastest = lam_max(fastest, lam_vec2_length(seen.things[i].velocity));
            nearest =
                lam_min(nearest, scene_distance(seen.ship->position, seen.things[i].position));
        }
        game_clear(game, false);
        game_place_ship(game, (model_motion){{(float)wave * 97, 5}}, 0);
        game_add_rock(game, 1, (lam_vec2){(float)wave * 97 + 35, 5}, still);
        while (!game_observe(game).gun_ready) {
            scene_run(game, idle, 1);
        }
        scene_run(game, firing, 1);
    }
    CHECK_BETWEEN(slowest, 29.999, 31);
    CHECK_BETWEEN(fastest, 119, 120.001);
    CHECK_BETWEEN(nearest, 200, 205);
    game_destroy(game);
}

static void there_are_no_power_ups_saucers_or_hyperspace_and_lives_are_unlimited(void) {
    game_session *game = scene_start(&(game_def){.seed = 1, .gauntlet = true});
    for (int tick = 0; tick < 60 * 300; tick++) {
        scene_run(game, (game_ship_controls){.hyperspace = true}, 1);
        REQUIRE(game_observe(game).thing_count == 7);
        REQUIRE(scene_distance(ship_of(game).position, (lam_vec2){500, 400}) == 0);
    }
    CHECK(game_figures(game).deaths > 5);
    CHECK(!game_figures(game).over);
    game_destroy(game);
}

static void tuning_cannot_change_the_gauntlet(void) {
    game_tuning tuning = *scene_rules().tuning;
    tuning.ship.radius = 5;
    tuning.gun.rate = 30;
    game_session *game = scene_start(&(game_def){.gauntlet = true, .rules = {&tuning}});
    CHECK_NEAR(ship_of(game).radius, 20, 0);
    CHECK_INT(game_observe(game).gun.reload_ticks, 6);
    CHECK_INT(game_observe(game).invulnerable_ticks, 0);
    game_destroy(game);
}

static void a_ship_of_radius_20_meets_rocks_across_every_seam(void) {
    const lam_vec2 places[] = {{500, 400}, {1, 1}, {999, 799}, {1, 799}, {999, 400}, {500, 2}};
    for (uint32_t i = 0; i < LAM_COUNT(places) * 16; i++) {
        const bool touching = i % 2;
        const lam_vec2 place = places[i / 16];
        const lam_vec2 toward = lam_vec2_from_angle((float)(i - i % 2) * LAM_TAU / 16);
        game_session *game = scene_empty(true);
        game_place_ship(game, (model_motion){place}, 0);
        game_add_rock(game, 4, lam_vec2_advance(place, toward, touching ? 51.95f : 52.05f), still);
        scene_run(game, idle, 1);
        CHECK_INT(game_figures(game).deaths, touching);
        game_destroy(game);
    }
}

static void a_death_leaves_the_rock_whole_and_the_ship_safe_in_the_centre_for_3_seconds(void) {
    game_session *game = scene_empty(true);
    game_place_ship(game, (model_motion){{540, 400}, {-100, 0}}, 0);
    const uint32_t rock = game_add_rock(game, 4, (lam_vec2){510, 400}, still);
    scene_run(game, idle, 1);
    CHECK_INT(game_figures(game).deaths, 1);
    CHECK_INT(game_observe(game).invulnerable_ticks, 180);
    scene_run(game, idle, 180);
    CHECK_INT(game_figures(game).deaths, 1);
    CHECK_NEAR(scene_distance(ship_of(game).position, (lam_vec2){500, 400}), 0, 0);
    CHECK_INT(scene_first(game, GAME_ROCK).id, rock);
    CHECK_NEAR(scene_first(game, GAME_ROCK).position.x, 510, 0);
    scene_run(game, idle, 1);
    CHECK_INT(game_figures(game).deaths, 2);
    game_destroy(game);
}

static void the_model_predicts_the_ship(void) {
    game_session *game = scene_empty(true);
    const model_ship model = model_gauntlet_ship();
    model_motion expected = {{500, 400}};
    lam_random dice = lam_random_make(9, 0);
    for (int tick = 0; tick < 600; tick++) {
        const float thrust = lam_random_range(&dice, -0.3f, 1);
        const float turn = lam_random_range(&dice, -1, 1);
        expected = model_steer_ship(&model, expected, thrust, turn);
        expected.position = model_move(expected.position, expected.velocity, 1);
        scene_run(game, (game_ship_controls){thrust, turn}, 1);
    }
    CHECK_NEAR(scene_distance(ship_of(game).position, expected.position), 0, 0.01);
    game_destroy(game);
}

int main(void) {
    const test_case cases[] = {
        TEST(the_field_is_1000_by_800_and_wraps_at_60_ticks_a_second),
        TEST(the_ship_thrusts_at_480_either_way_against_a_drag_of_80),
        TEST(the_ship_has_a_top_speed_of_240_and_turns_180_degrees_a_second),
        TEST(controls_out_of_range_gain_nothing),
        TEST(the_gun_fires_10_shots_a_second_at_most_even_through_deaths),
        TEST(a_shot_leaves_the_nose_at_800_whatever_the_ships_speed),
        TEST(a_shot_wraps_and_lives_for_one_second),
        TEST(a_shot_is_a_point_that_never_tunnels_even_at_the_seam),
        TEST(a_shot_is_swept_against_the_rocks_own_motion),
        TEST(a_shot_hits_one_rock_and_that_the_first_on_its_path),
        TEST(two_shots_cannot_both_hit_one_rock),
        TEST(at_most_8_shots_fly_at_once),
        TEST(rocks_pass_through_each_other),
        TEST(a_rock_splits_at_its_centre_into_three_smaller_and_faster),
        TEST(each_wave_comes_at_once_with_its_rocks_at_least_200_from_the_ship),
        TEST(there_are_no_power_ups_saucers_or_hyperspace_and_lives_are_unlimited),
        TEST(tuning_cannot_change_the_gauntlet),
        TEST(a_ship_of_radius_20_meets_rocks_across_every_seam),
        TEST(a_death_leaves_the_rock_whole_and_the_ship_safe_in_the_centre_for_3_seconds),
        TEST(the_model_predicts_the_ship),
    };
    return test_run(cases, LAM_COUNT(cases));
}
