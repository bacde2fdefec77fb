/* How units fight. */
#include "cases.h"

#include <lamina/core/layer.h>

/* Its units stand and do nothing. */
static void stun(fray *fight, uint32_t side) {
    lam_world_switch_layer(assembly_world(fight->minds[side]), "behavior", false);
}

static uint32_t count_blows(const fray *fight, uint32_t side) {
    const game_sight seen = game_observe(fight->stage->game, side);
    uint32_t blows = 0;
    for (uint32_t i = 0; i < seen.event_count; i++) {
        blows += seen.events[i].kind == GAME_EVENT_STRUCK &&
                 game_side_of(seen.events[i].thing.id) == side;
    }
    return blows;
}

void archers_focus_their_fire_without_overkill(void) {
    fray *fight = open_field();
    stun(fight, 1);
    fray_put(fight, 0, "ranged", 16, AT(20, 20));
    const fray_band foes = fray_put(fight, 1, "ranged", 6, AT(24, 20));
    const model_kind *kind = scene_numbers(fight->stage, "ranged");
    const float needed =
        6 * ceilf(kind->health / model_damage(kind, kind, scene_kind(fight->stage, "ranged")));
    uint32_t shots = 0, ticks = 0;
    for (; ticks < 300 && fray_living(fight, &foes) > 0; ticks++) {
        fray_step(fight);
        shots += count_blows(fight, 0);
        /* Spread evenly, two volleys would kill nobody. */
        if (ticks == 2 * MODEL_TICK_RATE + 5) {
            CHECK_BETWEEN(fray_living(fight, &foes), 1, 3);
        }
    }
    CHECK_BETWEEN(shots, needed, needed + 1);
    CHECK_BETWEEN(ticks, 30, 5 * MODEL_TICK_RATE);
    fray_close(fight);
}

void targets_are_chosen_by_counter_and_threat(void) {
    static const char *const choices[][3] = {{"light", "ranged", "heavy"},
                                             {"heavy", "light", "heavy"},
                                             {"ranged", "heavy", "depot"},
                                             {"heavy", "ranged", "worker"},
                                             {"siege", "tower", "barracks"}};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(choices); i++) {
        fray *fight = open_field();
        const float side = i % 2 ? 5 : -5;
        stun(fight, 1);
        fray_put(fight, 0, choices[i / 2][0], 1, AT(20, 20));
        const fray_band better = fray_put(fight, 1, choices[i / 2][1], 1, AT(20 + side, 20));
        fray_put(fight, 1, choices[i / 2][2], 1, AT(20 - side, 20));
        for (uint32_t tick = 0; tick < 100 && count_blows(fight, 0) == 0; tick++) {
            fray_step(fight);
        }
        const game_event *blow = scene_event(fight->stage, 0, GAME_EVENT_STRUCK);
        CHECK(blow && blow->other == better.ids[0]);
        fray_close(fight);
    }
}

void a_faster_unit_cuts_down_one_who_runs(void) {
    for (uint32_t count = 1; count <= 3; count += 2) {
        fray *fight = open_field();
        const fray_band chasers = fray_put(fight, 0, "light", count, AT(4, 20));
        const fray_band runner = fray_put(fight, 1, "worker", 1, AT(7, 20));
        fray_command(fight, &runner, (game_order){GAME_MOVE, .position = {62, 20}});
        fray_command(fight, &chasers, (game_order){GAME_ATTACK, runner.ids[0]});
        CHECK_BETWEEN(fray_finish(fight, &chasers, 20), 2, count == 1 ? 8 : 6);
        CHECK_INT(fray_living(fight, &runner), 0);
        fray_close(fight);
    }
}

/* It can keep away only from what is slower than it is, with its halts to shoot. */
static void slow_the_heavy(game_tuning *tuning, model_rules *rules) {
    tuning->combat.aim = 0.3f;
    rules->kinds[model_kind_named(rules, "heavy")].speed = 2.5f;
}

/* Held to its spot, the same archer loses. */
void an_archer_keeps_its_range(void) {
    for (uint32_t holds = 0; holds < 2; holds++) {
        fray *fight = fray_open(&(fray_def){{.columns = 64, .rows = 40, .adjust = slow_the_heavy}});
        const fray_band archer = fray_put(fight, 0, "ranged", 1, AT(40, 20));
        const fray_band heavy = fray_put(fight, 1, "heavy", 1, AT(47, 20));
        game_set_health(fight->stage->game, heavy.ids[0], 150);
        fray_command(fight, &heavy, (game_order){GAME_ATTACK, archer.ids[0]});
        fray_command(fight, &archer, (game_order){holds ? GAME_HOLD : GAME_ATTACK, heavy.ids[0]});
        fray_play(fight, 18);
        CHECK_INT(fray_living(fight, &archer), !holds);
        CHECK_INT(fray_living(fight, &heavy), holds);
        fray_close(fight);
    }
}

void the_outnumbered_fall_back_and_then_resume(void) {
    fray *fight = open_field();
    const fray_band one = fray_put(fight, 0, "light", 1, AT(20, 20));
    const fray_band foes = fray_put(fight, 1, "heavy", 4, AT(30, 20));
    fray_command(fight, &foes, (game_order){GAME_HOLD});
    fray_command(fight, &one, (game_order){GAME_ATTACK_MOVE, .position = {50, 20}});
    for (uint32_t tick = 0; tick < 100 && !is_in_mode(fight, one.ids[0], "fall_back"); tick++) {
        fray_step(fight);
    }
    fray_play(fight, 2);
    CHECK_BETWEEN(thing_of(fight, &one, 0)->position.x, 15, 25);
    for (uint32_t i = 0; i < foes.count; i++) {
        game_remove(fight->stage->game, foes.ids[i]);
    }
    fray_finish(fight, &one, 20);
    CHECK_BETWEEN(apart(thing_of(fight, &one, 0)->position, AT(50, 20)), 0, 0.5);
    fray_close(fight);
}

void a_direct_order_is_obeyed_in_a_fight(void) {
    for (uint32_t wait = 0; wait < 3; wait++) {
        fray *fight = open_field();
        const fray_band one = fray_put(fight, 0, "heavy", 1, AT(20, 20));
        fray_put(fight, 1, "worker", 1, AT(21, 20));
        const fray_band depot = fray_put(fight, 1, "depot", 1, AT(20, 26));
        stun(fight, 1);
        fray_play(fight, 0.4f + (float)wait / MODEL_TICK_RATE);
        REQUIRE(is_in_mode(fight, one.ids[0], "fight"));
        fray_command(fight, &one, (game_order){GAME_MOVE, .position = {5, 20}});
        fray_step(fight);
        fray_step(fight);
        CHECK(thing_of(fight, &one, 0)->velocity.x < -0.5f);
        fray_command(fight, &one, (game_order){GAME_ATTACK, depot.ids[0]});
        for (uint32_t tick = 0; tick < 100 && count_blows(fight, 0) == 0; tick++) {
            fray_step(fight);
        }
        const game_event *blow = scene_event(fight->stage, 0, GAME_EVENT_STRUCK);
        CHECK(blow && blow->other == depot.ids[0]);
        fray_close(fight);
    }
}

void idle_units_help_a_friend_and_return(void) {
    fray *fight = open_field();
    const fray_band depot = fray_put(fight, 0, "depot", 1, AT(30, 20));
    const fray_band guards = fray_put(fight, 0, "heavy", 2, AT(21, 20));
    const fray_band raider = fray_put(fight, 1, "light", 1, AT(32, 20));
    fray_command(fight, &raider, (game_order){GAME_ATTACK, depot.ids[0]});
    fray_play(fight, 16);
    CHECK_INT(fray_living(fight, &raider), 0);
    CHECK_BETWEEN(apart(fray_middle(fight, &guards), AT(21, 20)), 0, 1);
    fray_close(fight);
}

/* The nearest place to the goal on their own side is the bank, far from the wall. */
void an_attack_breaks_through_a_wall(void) {
    static const char *const kinds[] = {"heavy", "ranged"};
    for (uint32_t i = 0; i < 4; i++) {
        fray *fight = open_river(2);
        fray_put(fight, 1, "wall", 1, AT(21.5f, 15.5f));
        fray_put(fight, 1, "wall", 1, AT(21.5f, 16.5f));
        fray_put(fight, 1, "depot", 1, AT(27, 16));
        const fray_band aside = fray_put(fight, 1, "wall", 1, AT(16.5f, 12.5f));
        const fray_band army = fray_put(fight, 0, kinds[i / 2], 9, AT(8, 10));
        fray_command(fight, &army,
                     (game_order){GAME_ATTACK_MOVE, .position = {30, 3}, .shape = i % 2});
        CHECK_BETWEEN(fray_finish(fight, &army, 90), 15, 70);
        CHECK_BETWEEN(apart(fray_middle(fight, &army), AT(30, 3)), 0, 2);
        CHECK_INT(fray_living(fight, &aside), 1);
        CHECK_INT(tally_of(fight, 0).orders_failed, 0);
        CHECK_BETWEEN(tally_of(fight, 0).longest_stall, 0, 9);
        fray_close(fight);
    }
}

void nobody_walks_round_a_river_after_a_foe(void) {
    fray *fight = open_river(2);
    const fray_band one = fray_put(fight, 0, "light", 1, AT(21, 2));
    fray_put(fight, 1, "worker", 1, AT(27, 5));
    fray_command(fight, &one, (game_order){GAME_ATTACK_MOVE, .position = {21, 10}});
    CHECK_BETWEEN(fray_finish(fight, &one, 20), 2, 3);
    fray_close(fight);
}

void towers_and_those_who_hold_shoot_from_where_they_are(void) {
    static const char *const kinds[] = {"tower", "ranged"};
    for (uint32_t i = 0; i < LAM_COUNT(kinds); i++) {
        fray *fight = open_field();
        stun(fight, 1);
        const fray_band shooter = fray_put(fight, 0, kinds[i], 1, AT(20, 20));
        const fray_band near = fray_put(fight, 1, "worker", 1, AT(25, 20));
        const fray_band far = fray_put(fight, 1, "worker", 1, AT(20, 28.5f));
        if (i == 1) {
            fray_command(fight, &shooter, (game_order){GAME_HOLD});
        }
        fray_play(fight, 10);
        CHECK_INT(fray_living(fight, &near), 0);
        CHECK_INT(fray_living(fight, &far), 1);
        CHECK_BETWEEN(apart(thing_of(fight, &shooter, 0)->position, AT(20, 20)), 0, 0.2);
        fray_close(fight);
    }
}
