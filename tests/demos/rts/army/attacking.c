/* The army's manoeuvres, judged by where its soldiers go. */
#include "field.h"

#include <lamina/core/layer.h>

static const lam_vec2 home = {10, 32}, town = {76, 32};

/* With no mind for a second force. */
static fray *open_plain(const field_def *def) {
    fray *fight = field_open(def);
    field_set_trait(fight, "attention", 0.4f);
    return fight;
}

static fray_band put_known(fray *fight, const char *kind, uint32_t count, lam_vec2 place) {
    const fray_band band = fray_put(fight, 1, kind, count, place);
    field_reveal(fight, at(place.x - 5, place.y));
    return band;
}

static void it_marches_with_the_ranged_behind_and_strikes_together(void) {
    fray *fight = open_plain(&(field_def){0});
    const fray_band base = put_known(fight, "base", 1, town);
    const fray_band bows = fray_put(fight, 0, "ranged", 6, at(26, 22));
    const fray_band stout = fray_put(fight, 0, "heavy", 4, at(6, 44));
    const fray_band swift = fray_put(fight, 0, "light", 4, at(28, 40));
    const fray_band melee = fray_join(stout, &swift), all = fray_join(melee, &bows);
    uint32_t marching = 0, behind = 0, at_first_blow = 0;
    const float whole = field_health(fight, &base);
    FIELD_FOR(fight, 50) {
        const float x = fray_middle(fight, &all).x;
        marching += x > 40 && x < 55;
        behind += x > 40 && x < 55 && fray_middle(fight, &bows).x < fray_middle(fight, &melee).x;
        if (at_first_blow == 0 && field_health(fight, &base) < whole) {
            at_first_blow = field_count_near(fight, &all, town, 18);
        }
    }
    CHECK(marching > 0 && behind * 10 > marching * 9);
    CHECK_INT(at_first_blow, all.count);
    CHECK_INT(fray_living(fight, &base), 0);
    fray_close(fight);
}

static bool attacks_with(const char *kind, uint32_t count, float aggression) {
    fray *fight = open_plain(&(field_def){0});
    field_set_trait(fight, "aggression", aggression);
    put_known(fight, "barracks", 1, town);
    put_known(fight, "heavy", 7, at(70, 40));
    const fray_band army = fray_put(fight, 0, kind, count, at(18, 32));
    fray_play(fight, 14);
    const bool attacks = fray_middle(fight, &army).x > 30;
    fray_close(fight);
    return attacks;
}

static void it_attacks_with_a_counter_and_not_with_as_much_of_its_prey(void) {
    CHECK(attacks_with("ranged", 15, 0.5f));
    CHECK(!attacks_with("light", 16, 0.5f));
}

static void it_attacks_once_it_has_seen_that_the_enemy_cannot_train(void) {
    for (uint32_t looks = 0; looks < 2; looks++) {
        fray *fight = open_plain(&(field_def){0});
        fray_put(fight, 1, "base", 1, town);
        fray_play(fight, 95);
        const fray_band army = fray_put(fight, 0, "heavy", 7, at(18, 32));
        if (looks) {
            const uint32_t spy = scene_put(fight->stage, 0, "worker", town.x - 5, town.y);
            fray_play(fight, 1);
            game_remove(fight->stage->game, spy);
        }
        fray_play(fight, 14);
        CHECK_INT(fray_middle(fight, &army).x > 30, looks);
        fray_close(fight);
    }
}

static void aggression_takes_worse_odds(void) {
    CHECK(attacks_with("heavy", 11, 1));
    CHECK(!attacks_with("heavy", 11, 0));
}

static void it_attacks_from_two_sides_at_once(void) {
    fray *fight = field_open(&(field_def){0});
    field_set_trait(fight, "guile", 1.05f);
    const fray_band base = put_known(fight, "base", 1, town);
    const fray_band army = fray_put(fight, 0, "heavy", 14, at(18, 32));
    const float whole = field_health(fight, &base);
    for (uint32_t i = 0; i < 1200 && field_health(fight, &base) == whole; i++) {
        fray_step(fight);
    }
    const uint32_t west = field_count_near(fight, &army, at(66, 32), 8);
    const uint32_t sides = field_count_near(fight, &army, at(76, 21), 9) +
                           field_count_near(fight, &army, at(76, 43), 9);
    CHECK(west >= 4);
    CHECK(sides >= 4);
    CHECK(field_play_out(fight, &base, 30));
    fray_close(fight);
}

/* The town lies in a pocket, so that there is no second side. */
static const field_def pocket = {{{'#', 62, 20, 95, 23}, {'#', 62, 41, 95, 44}}};

static void a_few_show_themselves_elsewhere_before_the_rest_strike(void) {
    fray *fight = field_open(&pocket);
    field_set_trait(fight, "guile", 1.05f);
    const fray_band base = put_known(fight, "base", 1, town);
    const fray_band depot = put_known(fight, "depot", 1, at(84, 8));
    put_known(fight, "heavy", 4, at(88, 32));
    const fray_band stout = fray_put(fight, 0, "heavy", 12, at(18, 32));
    const fray_band swift = fray_put(fight, 0, "light", 4, at(18, 26));
    const float base_whole = field_health(fight, &base), depot_whole = field_health(fight, &depot);
    for (uint32_t i = 0; i < 1200 && field_health(fight, &depot) == depot_whole; i++) {
        fray_step(fight);
    }
    CHECK_BETWEEN(field_count_near(fight, &swift, at(84, 8), 10), 2, 4);
    CHECK_INT(field_count_near(fight, &stout, at(56, 32), 12), 12);
    CHECK_NEAR(field_health(fight, &base), base_whole, 0);
    CHECK(field_play_out(fight, &base, 60));
    fray_close(fight);
}

static void a_bait_draws_the_enemy_from_its_tower_into_an_ambush(void) {
    field_def wooded = pocket;
    wooded.patches[2] = (field_patch){'T', 36, 25, 54, 27};
    fray *fight = field_open(&wooded);
    field_set_trait(fight, "guile", 1.05f);
    put_known(fight, "barracks", 1, town);
    put_known(fight, "tower", 1, at(82, 28));
    put_known(fight, "tower", 1, at(82, 36));
    const fray_band foes = put_known(fight, "heavy", 4, at(70, 32));
    const fray_band stout = fray_put(fight, 0, "heavy", 14, at(18, 32));
    const fray_band swift = fray_put(fight, 0, "light", 4, at(18, 26));
    for (uint32_t i = 0; i < 1200 && field_nearest(fight, &swift, at(70, 32)) > 7; i++) {
        fray_step(fight);
    }
    const lam_vec2 lair = fray_middle(fight, &stout);
    CHECK(lair.y < 25 && lair.x > 34);
    /* They give chase, as a player might. */
    for (uint32_t i = 0; i < 25 && fray_living(fight, &foes) > 0; i++) {
        fray_command(fight, &foes,
                     (game_order){GAME_ATTACK_MOVE, .position = fray_middle(fight, &swift)});
        fray_play(fight, 1);
    }
    CHECK(fray_living(fight, &foes) <= 1);
    CHECK(fray_middle(fight, &stout).x < 62);
    CHECK(fray_living(fight, &stout) >= 13);
    fray_close(fight);
}

static void a_relief_goes_round_a_tower_that_has_killed(void) {
    fray *fight = open_plain(&(field_def){0});
    const lam_vec2 tower = {46, 33};
    const fray_band base = put_known(fight, "base", 1, town);
    const fray_band army = fray_put(fight, 0, "heavy", 14, at(18, 32));
    fray_play(fight, 28);
    REQUIRE(fray_middle(fight, &army).x > 62);
    fray_put(fight, 1, "tower", 1, tower);
    const fray_band victim = fray_put(fight, 0, "worker", 1, at(42, 33));
    game_set_health(fight->stage->game, victim.ids[0], 1);
    REQUIRE(field_play_out(fight, &victim, 3));
    const fray_band relief = fray_put(fight, 0, "light", 8, at(18, 32));
    float nearest = INFINITY;
    FIELD_FOR(fight, 22) {
        game_set_health(fight->stage->game, base.ids[0], 1500);
        nearest = lam_min(nearest, field_nearest(fight, &relief, tower));
    }
    CHECK(fray_middle(fight, &relief).x > 55);
    CHECK(nearest > 8);
    CHECK_INT(fray_living(fight, &relief), 8);
    fray_close(fight);
}

static void recruits_wait_until_they_are_enough_to_go_together(void) {
    fray *fight = open_plain(&(field_def){0});
    const fray_band base = put_known(fight, "base", 1, town);
    fray_put(fight, 0, "heavy", 9, at(18, 32));
    fray_play(fight, 18);
    const fray_band first = fray_put(fight, 0, "light", 2, at(16, 32));
    fray_play(fight, 10);
    CHECK_INT(field_count_near(fight, &first, home, 14), 2);
    const fray_band more = fray_put(fight, 0, "light", 4, at(16, 36));
    const fray_band relief = fray_join(first, &more);
    FIELD_FOR(fight, 26) {
        game_set_health(fight->stage->game, base.ids[0], 1500);
    }
    CHECK_INT(field_count_near(fight, &relief, town, 14), 6);
    CHECK(field_commander_is(fight, first.ids[0], "role", "main"));
    fray_close(fight);
}

static void siege_levels_towers_while_its_escort_keeps_out_of_reach(void) {
    fray *fight = open_plain(&(field_def){0});
    field_set_trait(fight, "aggression", 1);
    const fray_band north = put_known(fight, "tower", 1, at(70, 30));
    const fray_band south = put_known(fight, "tower", 1, at(70, 35));
    const fray_band towers = fray_join(north, &south);
    const fray_band engines = fray_put(fight, 0, "siege", 2, at(14, 26));
    const fray_band escort = fray_put(fight, 0, "heavy", 6, at(18, 32));
    const fray_band all = fray_join(engines, &escort);
    const float whole = field_health(fight, &all);
    for (uint32_t i = 0; i < 1500 && fray_living(fight, &towers) == 2; i++) {
        fray_step(fight);
    }
    CHECK_NEAR(field_health(fight, &all), whole, 0);
    CHECK_INT(field_count_near(fight, &escort, fray_middle(fight, &engines), 10), 6);
    CHECK(field_play_out(fight, &towers, 30));
    CHECK_INT(fray_living(fight, &all), all.count);
    fray_close(fight);
}

static void a_few_swift_ones_raid_unguarded_workers_and_one_keeps_watch(void) {
    fray *fight = field_open(&(field_def){0});
    field_set_trait(fight, "caution", 5);
    field_set_trait(fight, "aggression", 1);
    put_known(fight, "base", 1, town);
    fray_put(fight, 1, "depot", 1, at(70, 58));
    const fray_band ore = fray_put(fight, GAME_WILD, "ore", 1, at(64, 58));
    const fray_band workers = fray_put(fight, 1, "worker", 2, at(66, 58));
    fray_command(fight, &workers, (game_order){GAME_GATHER, ore.ids[0]});
    fray_play(fight, 2);
    field_reveal(fight, at(66, 52));
    const fray_band stout = fray_put(fight, 0, "heavy", 4, at(18, 32));
    const fray_band swift = fray_put(fight, 0, "light", 5, at(18, 26));
    uint32_t most_raiding = 0, most_watching = 0;
    FIELD_FOR(fight, 35) {
        const uint32_t raiding = field_count_near(fight, &swift, at(66, 58), 8);
        const uint32_t watching = field_count_near(fight, &swift, at(50, 32), 7);
        most_raiding = raiding > most_raiding ? raiding : most_raiding;
        most_watching = watching > most_watching ? watching : most_watching;
    }
    CHECK_INT(most_raiding, 3);
    CHECK(most_watching >= 1);
    CHECK(fray_living(fight, &workers) < 2);
    CHECK_INT(field_count_near(fight, &stout, home, 14), 4);
    fray_close(fight);
}

static void it_hunts_down_buildings_that_it_has_never_seen(void) {
    fray *fight = field_open(&(field_def){{{'T', 30, 8, 50, 11}, {'~', 60, 46, 95, 49}}});
    const fray_band north = fray_put(fight, 1, "depot", 1, at(40, 3));
    const fray_band south = fray_put(fight, 1, "depot", 1, at(93, 61));
    const fray_band hidden = fray_join(north, &south);
    fray_put(fight, 0, "light", 14, at(18, 32));
    CHECK(field_play_out(fight, &hidden, 180));
    CHECK(game_figures(fight->stage->game).sides[0].commands_per_minute < 100);
    fray_close(fight);
}

static void with_no_strategy_a_habit_masses_and_then_attacks(void) {
    fray *fight = field_open(&(field_def){0});
    lam_world_switch_layer(field_world(fight), "strategy", false);
    const fray_band base = fray_put(fight, 1, "base", 1, town);
    const fray_band few = fray_put(fight, 0, "heavy", 4, at(30, 10));
    fray_play(fight, 20);
    CHECK_INT(field_count_near(fight, &few, home, 14), 4);
    fray_put(fight, 0, "heavy", 6, at(16, 40));
    CHECK(field_play_out(fight, &base, 60));
    fray_close(fight);
}

static void a_restored_army_carries_on_alike(void) {
    fray *fight = field_open(&pocket), *copy = field_open(&pocket);
    put_known(fight, "tower", 1, at(70, 32));
    fray_put(fight, 0, "heavy", 12, at(18, 32));
    fray_put(fight, 0, "light", 4, at(18, 26));
    fray_play(fight, 12);
    fray_copy(copy, fight);
    fray_play(fight, 20);
    fray_play(copy, 20);
    CHECK(fray_hash(fight) == fray_hash(copy));
    fray_close(fight);
    fray_close(copy);
}

int main(void) {
    const test_case cases[] = {
        TEST(it_marches_with_the_ranged_behind_and_strikes_together),
        TEST(it_attacks_with_a_counter_and_not_with_as_much_of_its_prey),
        TEST(it_attacks_once_it_has_seen_that_the_enemy_cannot_train),
        TEST(aggression_takes_worse_odds),
        TEST(it_attacks_from_two_sides_at_once),
        TEST(a_few_show_themselves_elsewhere_before_the_rest_strike),
        TEST(a_bait_draws_the_enemy_from_its_tower_into_an_ambush),
        TEST(a_relief_goes_round_a_tower_that_has_killed),
        TEST(recruits_wait_until_they_are_enough_to_go_together),
        TEST(siege_levels_towers_while_its_escort_keeps_out_of_reach),
        TEST(a_few_swift_ones_raid_unguarded_workers_and_one_keeps_watch),
        TEST(it_hunts_down_buildings_that_it_has_never_seen),
        TEST(with_no_strategy_a_habit_masses_and_then_attacks),
        TEST(a_restored_army_carries_on_alike),
    };
    return test_run(cases, LAM_COUNT(cases));
}
