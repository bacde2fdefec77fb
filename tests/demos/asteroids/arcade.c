#include "scene.h"
#include "support/harness.h"

static const game_ship_controls idle = {0};
static const game_ship_controls firing = {.fire = true};
static const lam_vec2 still = {0, 0};
static const lam_vec2 centre = {500, 400};

static void fire_once(game_session *game) {
    scene_run(game, firing, 1);
    scene_run(game, idle, 60);
}

static void the_game_ends_with_the_last_life(void) {
    game_session *game = scene_empty(false);
    game_add_rock(game, 4, centre, still);
    for (uint32_t lives = 3; lives > 0; lives--) {
        CHECK_INT(game_figures(game).lives, lives);
        CHECK(!game_figures(game).over);
        scene_run(game, idle, 1);
        CHECK(game_observe(game).ship == NULL);
        scene_run(game, idle, 89 + 180);
    }
    CHECK(game_figures(game).over);
    CHECK_INT(game_figures(game).deaths, 3);
    CHECK(game_observe(game).ship == NULL);
    game_destroy(game);
}

static void each_10000_points_bring_an_extra_life(void) {
    game_session *game = scene_empty(false);
    while (game_figures(game).score < 21000) {
        game_add_rock(game, 1, (lam_vec2){560, 400}, still);
        scene_run(game, firing, 8);
        REQUIRE(game_figures(game).lives == 3 + game_figures(game).score / 10000);
    }
    CHECK_INT(game_figures(game).score, 40 * game_figures(game).hits);
    game_destroy(game);
}

static void a_larger_wave_follows_a_pause(void) {
    game_session *game = scene_start(&(game_def){0});
    CHECK_INT(scene_count(game, GAME_ROCK), 4);
    game_clear(game, false);
    scene_run(game, idle, 150);
    CHECK_INT(scene_count(game, GAME_ROCK), 0);
    scene_run(game, idle, 1);
    CHECK_INT(scene_count(game, GAME_ROCK), 5);
    CHECK_INT(game_figures(game).wave, 2);
    game_destroy(game);
}

static void a_least_value_holds_where_it_is_tuned_past_its_greatest(void) {
    const game_wave wave = {{0, 0, 0, 20}, .slowest = 150, .fastest = 65};
    game_session *game = scene_start(&(game_def){.rules.waves = &(game_waves){&wave, 1}});
    CHECK_INT(scene_count(game, GAME_ROCK), 20);
    CHECK_NEAR(lam_vec2_length(scene_first(game, GAME_ROCK).velocity), 150, 0.01);
    game_destroy(game);
}

static void the_last_wave_repeats_and_may_have_no_saucers(void) {
    const game_wave waves[] = {{{3, 0, 0, 0}}, {{1, 1, 0, 0}}};
    game_session *game = scene_start(&(game_def){.rules.waves = &(game_waves){waves, 2}});
    for (uint32_t wave = 1; wave <= 9; wave++) {
        CHECK_INT(game_figures(game).wave, wave);
        CHECK_INT(scene_count(game, GAME_ROCK), wave == 1 ? 3 : 2);
        game_clear(game, false);
        scene_run(game, idle, 151);
        CHECK_INT(scene_count(game, GAME_SAUCER), 0);
    }
    game_destroy(game);
}

static void hyperspace_lands_at_rest_elsewhere_and_must_recharge(void) {
    game_session *game = scene_empty(false);
    const game_thing planet = scene_first(game, GAME_PLANET);
    for (int tick = 0; tick < 180 * 100; tick++) {
        const lam_vec2 before = scene_first(game, GAME_SHIP).position;
        scene_run(game, (game_ship_controls){.thrust = 1, .hyperspace = true}, 1);
        const game_thing ship = scene_first(game, GAME_SHIP);
        REQUIRE((scene_distance(before, ship.position) > 100) == (tick % 180 == 0));
        if (tick % 180 == 0) {
            CHECK_NEAR(lam_vec2_length(ship.velocity), 0, 0);
            CHECK(scene_distance(ship.position, planet.position) > planet.radius + ship.radius);
        }
    }
    game_destroy(game);
}

static void power_ups_come_every_4_to_10_seconds(void) {
    game_session *game = scene_start(&(game_def){.seed = 4});
    uint32_t last = 0;
    uint32_t powers = 0;
    for (uint32_t tick = 1; tick < 60 * 400; tick++) {
        game_place_ship(game, (model_motion){centre}, 2);
        scene_run(game, idle, 1);
        const game_observation seen = game_observe(game);
        for (uint32_t i = 0; i < seen.event_count; i++) {
            const game_thing *thing = &seen.events[i].thing;
            if (seen.events[i].kind == GAME_EVENT_APPEARED && thing->kind == GAME_POWER_UP) {
                CHECK_BETWEEN(tick - last, 240, 600);
                last = tick;
                powers |= 1U << thing->variant;
            }
        }
    }
    CHECK_INT(powers, (1U << GAME_POWERS) - 2);
    game_destroy(game);
}

static void each_of_the_first_three_waves_brings_one_more_kind_of_saucer(void) {
    game_session *game = scene_start(&(game_def){.seed = 4});
    for (uint32_t wave = 1; wave <= 4; wave++) {
        bool visited[GAME_SAUCER_KINDS] = {false};
        for (uint32_t tick = 0; tick < 60 * 60; tick++) {
            game_place_ship(game, (model_motion){centre}, 2);
            scene_run(game, idle, 1);
            for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
                visited[kind] |= game_observe(game).saucers[kind] != NULL;
            }
        }
        CHECK_INT(game_figures(game).wave, wave);
        CHECK(visited[GAME_SAUCER_DANCER]);
        CHECK_INT(visited[GAME_SAUCER_HUNTER], wave >= 2);
        CHECK_INT(visited[GAME_SAUCER_LURKER], wave >= 3);
        game_clear(game, false);
    }
    game_destroy(game);
}

static game_session *armed_with(game_power power) {
    game_session *game = scene_empty(false);
    game_add_power_up(game, power, centre, still);
    scene_run(game, idle, 1);
    return game;
}

static void a_power_up_improves_the_gun_for_a_time(void) {
    const uint32_t shots[GAME_POWERS] = {15, 30, 45, 15};
    for (game_power power = GAME_POWER_NONE; power < GAME_POWERS; power++) {
        game_session *game = armed_with(power);
        scene_run(game, firing, 120);
        CHECK_INT(game_observe(game).power, power);
        CHECK_INT(game_figures(game).shots, shots[power]);
        scene_run(game, idle, 360);
        CHECK_INT(game_observe(game).power, GAME_POWER_NONE);
        game_destroy(game);
    }
}

static void a_piercing_shot_destroys_four_rocks_and_counts_as_one_hit(void) {
    game_session *game = armed_with(GAME_POWER_PIERCE);
    for (int i = 0; i < 6; i++) {
        game_add_rock(game, 1, (lam_vec2){600 + 40 * (float)i, 400}, still);
    }
    fire_once(game);
    CHECK_INT(scene_count(game, GAME_ROCK), 2);
    CHECK_INT(game_figures(game).hits, 1);
    game_destroy(game);
}

static void a_saucer_follows_its_controls_and_its_shot_kills(void) {
    game_session *game = scene_empty(false);
    game_add_saucer(game, GAME_SAUCER_HUNTER, (lam_vec2){500, 700});
    CHECK_INT(game_add_saucer(game, GAME_SAUCER_HUNTER, still), 0);
    game_controls controls = {0};
    controls.saucers[GAME_SAUCER_HUNTER] = (game_saucer_controls){{0, 7}, LAM_PI / 2, true};
    for (int tick = 0; tick < 200 && game_figures(game).deaths == 0; tick++) {
        game_step(game, &controls);
    }
    const game_thing saucer = scene_first(game, GAME_SAUCER);
    CHECK_NEAR(saucer.velocity.y, 140, 0.01);
    CHECK_INT(game_figures(game).deaths, 1);
    CHECK(scene_distance(saucer.position, centre) > 100);
    game_destroy(game);
}

static void a_saucer_takes_several_hits_and_leaves_if_ignored(void) {
    game_session *game = scene_empty(false);
    game_add_saucer(game, GAME_SAUCER_DANCER, (lam_vec2){700, 400});
    game_add_saucer(game, GAME_SAUCER_LURKER, (lam_vec2){100, 100});
    fire_once(game);
    CHECK_INT(scene_count(game, GAME_SAUCER), 2);
    fire_once(game);
    CHECK_INT(scene_count(game, GAME_SAUCER), 1);
    scene_run(game, idle, 60 * 30);
    CHECK_INT(scene_count(game, GAME_SAUCER), 0);
    CHECK_INT(game_figures(game).score, 300);
    game_destroy(game);
}

static void the_planet_stops_shots_and_bounces_ships_and_rocks(void) {
    game_session *game = scene_empty(false);
    const game_thing planet = scene_first(game, GAME_PLANET);
    const lam_vec2 middle = planet.position;
    game_place_ship(game, (model_motion){{middle.x - 200, middle.y}}, 0);
    game_add_rock(game, 1, (lam_vec2){middle.x + 180, middle.y}, (lam_vec2){-50, 0});
    fire_once(game);
    CHECK_INT(game_figures(game).hits, 0);
    uint32_t bounces = 0;
    for (int tick = 0; tick < 300; tick++) {
        scene_run(game, (game_ship_controls){.thrust = 1}, 1);
        bounces += scene_events(game, GAME_EVENT_BOUNCED, GAME_SHIP);
        REQUIRE(scene_first(game, GAME_SHIP).position.x < middle.x - planet.radius);
    }
    CHECK_BETWEEN(bounces, 2, 10);
    CHECK_NEAR(scene_first(game, GAME_ROCK).velocity.x, 50, 0.01);
    CHECK_INT(game_figures(game).deaths, 0);
    game_destroy(game);
}

static void set_to_extreme(const lam_form *form, void *target, bool most) {
    for (uint32_t i = 0; i < form->setting_count; i++) {
        const lam_setting *setting = &form->settings[i];
        void *member = (char *)target + setting->offset;
        const float value = most ? setting->most : setting->least;
        if (setting->kind == LAM_SET_STRUCT) {
            set_to_extreme(setting->form, member, most);
        } else if (setting->kind == LAM_SET_NUMBER) {
            *(float *)member = value;
        } else if (setting->kind == LAM_SET_COUNT) {
            *(uint32_t *)member = (uint32_t)value;
        }
    }
}

static void the_game_runs_with_all_tuning_at_either_extreme(void) {
    for (int end = 0; end < 2; end++) {
        game_tuning tuning = {0};
        set_to_extreme(game_tuning_form(), &tuning, end);
        game_session *game = scene_start(&(game_def){.rules = {&tuning}});
        scene_run(game, (game_ship_controls){1, 0.3f, true, true}, 3000);
        CHECK(game_figures(game).shots > 0);
        game_destroy(game);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(the_game_ends_with_the_last_life),
        TEST(each_10000_points_bring_an_extra_life),
        TEST(a_larger_wave_follows_a_pause),
        TEST(a_least_value_holds_where_it_is_tuned_past_its_greatest),
        TEST(the_last_wave_repeats_and_may_have_no_saucers),
        TEST(hyperspace_lands_at_rest_elsewhere_and_must_recharge),
        TEST(power_ups_come_every_4_to_10_seconds),
        TEST(each_of_the_first_three_waves_brings_one_more_kind_of_saucer),
        TEST(a_power_up_improves_the_gun_for_a_time),
        TEST(a_piercing_shot_destroys_four_rocks_and_counts_as_one_hit),
        TEST(a_saucer_follows_its_controls_and_its_shot_kills),
        TEST(a_saucer_takes_several_hits_and_leaves_if_ignored),
        TEST(the_planet_stops_shots_and_bounces_ships_and_rocks),
        TEST(the_game_runs_with_all_tuning_at_either_extreme),
    };
    return test_run(cases, LAM_COUNT(cases));
}
