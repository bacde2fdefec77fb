/* Walking, blows, shots and the counters. */
#include "cases.h"
#include "puppets.h"

#include <stdio.h>

static float wound(const scene *stage, uint32_t id) {
    const game_thing *thing = scene_thing(stage, id);
    return stage->rules.kinds[thing->kind].health - thing->health;
}

static void strike(scene *stage, uint32_t striker, uint32_t target) {
    *scene_deed(stage, striker) = (game_deed){.act = GAME_STRIKE, .target = target};
}

void a_unit_keeps_to_its_speed_and_slides_along_walls(void) {
    static const char *const picture[] = {
        "......#.....", "......#.....", "............", "......#.....",
        "......#.....", ".....#......", ".....#......", NULL,
    };
    scene *stage = scene_open(&(scene_def){picture});
    const uint32_t wide = scene_put(stage, 0, "siege", 1.5f, 2.7f);
    const uint32_t slim = scene_put(stage, 0, "worker", 4.5f, 3.5f);
    scene_deed(stage, wide)->velocity = lam_vec2_make(100, 0);
    scene_deed(stage, slim)->velocity = lam_vec2_make(100, 60);
    scene_step(stage, MODEL_TICK_RATE);
    CHECK_NEAR(scene_thing(stage, wide)->position.x, 1.5f + scene_numbers(stage, "siege")->speed,
               1e-3);
    scene_step(stage, 8 * MODEL_TICK_RATE);
    CHECK_NEAR(scene_thing(stage, wide)->position.x, 11.5, 1e-3);
    CHECK_NEAR(scene_thing(stage, slim)->position.x, 5.7, 1e-3);
    CHECK_NEAR(scene_thing(stage, slim)->position.y, 4.7, 1e-3);
    CHECK_NEAR(lam_vec2_length(scene_thing(stage, slim)->velocity), 0, 1e-3);
    scene_close(stage);
}

void a_unit_that_holds_a_gap_lets_no_enemy_through(void) {
    static const char *const picture[] = {"....#....", ".........", "....#....", NULL};
    scene *stage = scene_open(&(scene_def){picture});
    const uint32_t guard = scene_put(stage, 1, "heavy", 4.5f, 1.5f);
    const uint32_t runner = scene_put(stage, 0, "light", 1.5f, 1.4f);
    scene_command(stage, guard, (game_order){GAME_HOLD});
    scene_deed(stage, runner)->velocity.x = 10;
    scene_step(stage, 5 * MODEL_TICK_RATE);
    CHECK_NEAR(scene_thing(stage, guard)->position.x, 4.5, 0.05);
    CHECK(scene_thing(stage, runner)->position.x < 3.9f);
    scene_close(stage);
}

void a_blow_needs_range_and_a_reload_and_meets_armour(void) {
    scene *stage = scene_open(&(scene_def){0});
    const model_kind *light = scene_numbers(stage, "light"), *heavy = scene_numbers(stage, "heavy");
    const uint32_t first = scene_put(stage, 0, "light", 10, 10);
    const uint32_t far = scene_put(stage, 0, "light", 11, 12);
    const uint32_t second = scene_put(stage, 1, "heavy", 11, 10);
    strike(stage, first, second);
    strike(stage, far, second);
    strike(stage, second, first);
    scene_step(stage, (uint32_t)(light->weapon.reload * MODEL_TICK_RATE + 0.5f));
    CHECK_NEAR(wound(stage, second), light->weapon.damage - heavy->armour, 1e-3);
    CHECK_NEAR(wound(stage, first),
               heavy->weapon.damage * heavy->weapon.bonus[scene_kind(stage, "light")], 1e-3);
    scene_step(stage, 1);
    CHECK_NEAR(wound(stage, second), 2 * (light->weapon.damage - heavy->armour), 1e-3);
    scene_close(stage);
}

void equals_fall_together_and_beasts_can_be_hunted(void) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t hunter = scene_put(stage, 0, "worker", 40, 40);
    const uint32_t sheep = scene_put(stage, GAME_WILD, "sheep", 43, 40);
    scene_put(stage, 0, "light", 10, 10);
    scene_put(stage, 1, "light", 14, 10);
    CHECK(puppets_find(game_observe(stage->game, GAME_WILD).others, 1, hunter));
    CHECK_INT(puppets_ask(stage, hunter, (game_order){GAME_ATTACK, sheep}), ACCEPTED);
    puppets_play(stage, 12);
    CHECK_INT(puppets_count(stage, 0, "light") + puppets_count(stage, 1, "light"), 0);
    CHECK(!scene_thing(stage, sheep) && scene_inner(stage, hunter)->order_count == 0);
    const uint32_t *cost = scene_numbers(stage, "light")->recipe.cost;
    CHECK_INT(game_figures(stage->game).sides[1].now.lost, cost[MODEL_ORE] + cost[MODEL_TIMBER]);
    scene_close(stage);
}

static void quicken_arrows(game_tuning *tuning, model_rules *rules) {
    (void)tuning;
    rules->kinds[model_kind_named(rules, "ranged")].weapon.shot_speed = 60;
}

void an_enemy_wall_stops_arrows_at_any_speed_but_not_shells(void) {
    for (uint32_t trial = 0; trial < 4; trial++) {
        scene *stage = scene_open(&(scene_def){.adjust = trial == 1 ? quicken_arrows : NULL});
        const uint32_t shooter = scene_put(stage, 0, trial == 3 ? "siege" : "ranged", 10, 10.5f);
        const uint32_t wall = scene_put(stage, trial == 2 ? 0 : 1, "wall", 11.5f, 10.5f);
        const uint32_t second_wall = scene_put(stage, trial == 2 ? 0 : 1, "wall", 12.5f, 10.5f);
        const uint32_t target = scene_put(stage, 1, "heavy", 15, 10.5f);
        strike(stage, shooter, target);
        scene_step(stage, MODEL_TICK_RATE);
        CHECK((wound(stage, wall) > 0) == (trial < 2));
        CHECK((wound(stage, target) > 0) == (trial >= 2));
        CHECK_NEAR(wound(stage, second_wall), 0, 0);
        scene_close(stage);
    }
}

void a_shell_bursts_and_throws_units_back_off_buildings(void) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t gun = scene_put(stage, 0, "siege", 10, 10.5f);
    const uint32_t hit = scene_put(stage, 1, "light", 18.4f, 10.5f);
    const uint32_t near = scene_put(stage, 1, "light", 18.4f, 11.6f);
    const uint32_t far = scene_put(stage, 1, "light", 18.4f, 13);
    const uint32_t own = scene_put(stage, 0, "light", 18.4f, 9.5f);
    const uint32_t wall = scene_put(stage, 1, "wall", 19.5f, 10.5f);
    strike(stage, gun, hit);
    scene_step(stage, 3);
    CHECK_INT(game_observe(stage->game, 1).shot_count, 1);
    CHECK_NEAR(wound(stage, hit), 0, 0);
    scene_step(stage, 2 * MODEL_TICK_RATE);
    CHECK_NEAR(wound(stage, hit), scene_numbers(stage, "siege")->weapon.damage, 1e-3);
    CHECK_BETWEEN(wound(stage, near), 1, wound(stage, hit) - 1);
    CHECK(wound(stage, far) == 0 && wound(stage, own) == 0 && wound(stage, wall) > 0);
    CHECK(scene_thing(stage, near)->position.y > 11.9f);
    CHECK_BETWEEN(scene_thing(stage, hit)->position.x, 18.3, 18.6);
    scene_close(stage);
}

void whoever_strikes_from_the_fog_is_seen_for_a_moment(void) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t gun = scene_put(stage, 0, "siege", 10, 10);
    const uint32_t worker = scene_put(stage, 1, "worker", 19, 10);
    strike(stage, gun, worker);
    scene_step(stage, 1);
    CHECK(!scene_event(stage, 1, GAME_EVENT_STRUCK) && scene_event(stage, 0, GAME_EVENT_STRUCK));
    CHECK_INT(game_observe(stage->game, 1).shot_count, 0);
    for (uint32_t tick = 0; !scene_event(stage, 1, GAME_EVENT_HURT); tick++) {
        REQUIRE(tick < 30 && game_observe(stage->game, 1).other_count == 0);
        scene_step(stage, 1);
    }
    strike(stage, gun, 0);
    CHECK_INT(scene_event(stage, 1, GAME_EVENT_HURT)->other, gun);
    CHECK_INT(game_observe(stage->game, 1).other_count, 1);
    scene_step(stage, (uint32_t)(stage->tuning.combat.reveal * MODEL_TICK_RATE));
    CHECK_INT(game_observe(stage->game, 1).other_count, 0);
    scene_close(stage);
}

/* The share of the first kind's health that is left, less the second's, when equal costs meet. */
static float duel(const char *first, const char *second, uint32_t budget) {
    scene *stage = scene_open(&(scene_def){0});
    const char *const kinds[] = {first, second};
    float left[GAME_PLAYERS] = {0};
    uint32_t counts[GAME_PLAYERS];
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        const model_kind *kind = scene_numbers(stage, kinds[side]);
        const float back = (side ? 1.0f : -1.0f) * (kind->size ? 3.0f : 1.0f);
        counts[side] = budget / (kind->recipe.cost[MODEL_ORE] + kind->recipe.cost[MODEL_TIMBER]);
        const game_order march = {GAME_ATTACK_MOVE, .position = {side ? 16.0f : 30.0f, 24}};
        game_command *command = scene_command(stage, side << 11, march);
        for (uint32_t i = 0; i < counts[side]; i++) {
            const uint32_t rank = i / 5;
            const uint32_t id =
                scene_put(stage, side, kinds[side], (side ? 30.0f : 16.0f) + back * (float)rank,
                          24 + ((float)(i % 5) - 2) * fabsf(back));
            game_select(&command->who, game_slot_of(id));
        }
    }
    for (uint32_t seconds = 0;
         seconds < 120 && puppets_count(stage, 0, first) && puppets_count(stage, 1, second);
         seconds++) {
        puppets_play(stage, 1);
    }
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        const game_sight seen = game_observe(stage->game, side);
        for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
            left[side] += seen.own[slot].health;
        }
        left[side] /= (float)counts[side] * scene_numbers(stage, kinds[side])->health;
    }
    printf("# %u %s against %u %s: %.0f%% and %.0f%% are left\n", counts[0], first, counts[1],
           second, (double)(100 * left[0]), (double)(100 * left[1]));
    scene_close(stage);
    return left[0] - left[1];
}

void the_counters_hold_at_equal_cost(void) {
    static const char *const pairs[][2] = {
        {"light", "ranged"}, {"ranged", "heavy"}, {"heavy", "light"},  {"light", "siege"},
        {"siege", "tower"},  {"light", "worker"}, {"heavy", "worker"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(pairs); i++) {
        CHECK(duel(pairs[i][0], pairs[i][1], 600) >= 0.25f);
        CHECK(duel(pairs[i][0], pairs[i][1], 1700) >= 0.25f);
    }
    CHECK(duel("light", "tower", 600) <= -0.3f);
    CHECK(duel("ranged", "tower", 600) <= -0.3f);
}

static void small_battle(game_tuning *tuning, model_rules *rules) {
    (void)rules;
    tuning->scenario = GAME_BATTLE;
    tuning->battle.units = 30;
}

void a_battle_is_fought_to_the_last_unit(void) {
    scene *stage = scene_open(&(scene_def){.with_towns = true, .adjust = small_battle});
    CHECK(puppets_count(stage, 1, "light") > 0 && puppets_count(stage, 1, "siege") > 0);
    CHECK_INT(game_figures(stage->game).sides[0].now.army,
              game_figures(stage->game).sides[1].now.army);
    for (uint32_t seconds = 0; game_figures(stage->game).winner == GAME_UNDECIDED; seconds++) {
        REQUIRE(seconds < 200);
        puppets_play(stage, 1);
    }
    const game_tally tally = game_figures(stage->game);
    CHECK_INT(tally.sides[tally.winner == GAME_SIDE_0].now.army, 0);
    CHECK_INT(tally.sides[0].commands, 0);

    lam_error error;
    stage->tuning.battle.units = 1200;
    CHECK(!game_create(&(game_def){1, &stage->tuning, &stage->rules, &stage->level}, &error));
    CHECK_CONTAINS(error.message, "half of this map holds only");
    game_session *game =
        game_create(&(game_def){1, &stage->tuning, &stage->rules, game_battlefield()}, &error);
    REQUIRE(game);
    CHECK_INT(game_observe(game, 1).slot_count, 1200);
    game_destroy(game);
    scene_close(stage);
}
