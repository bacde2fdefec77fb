/* Gathering, building and sheltering. */
#include "cases.h"

static fray_band put_mine(fray *fight, uint32_t count) {
    fray_band ores = {.count = count};
    for (uint32_t i = 0; i < count; i++) {
        ores.ids[i] = scene_put(fight->stage, GAME_WILD, "ore", 17, 17 + 3 * (float)i);
    }
    return ores;
}

static void impoverish(game_tuning *tuning, model_rules *rules) {
    (void)tuning;
    rules->kinds[model_kind_named(rules, "ore")].amount = 80;
}

void workers_spread_over_deposits_and_move_on(void) {
    fray *fight = fray_open(&(fray_def){{.columns = 64, .rows = 40, .adjust = impoverish}});
    fray_put(fight, 0, "base", 1, AT(10, 20));
    const fray_band ores = put_mine(fight, 3);
    const fray_band far = fray_put(fight, GAME_WILD, "ore", 1, AT(10, 35));
    const fray_band timber = fray_put(fight, GAME_WILD, "timber", 1, AT(14, 14));
    const fray_band workers = fray_put(fight, 0, "worker", 6, AT(10, 28));
    fray_command(fight, &workers, (game_order){GAME_GATHER, ores.ids[0]});
    fray_play(fight, 16);
    for (uint32_t i = 0; i < ores.count; i++) {
        CHECK_BETWEEN(thing_of(fight, &ores, i)->amount, 40, 72);
    }
    CHECK_BETWEEN(fray_finish(fight, &workers, 120), 30, 70);
    CHECK_INT(fray_living(fight, &ores) + fray_living(fight, &far), 0);
    CHECK_INT(tally_of(fight, 0).now.gathered, 4 * 80);
    CHECK_INT(thing_of(fight, &timber, 0)->amount, scene_numbers(fight->stage, "timber")->amount);
    CHECK_INT(tally_of(fight, 0).orders_failed, 0);
    fray_close(fight);
}

void nobody_waits_long_at_a_crowded_deposit(void) {
    fray *fight = open_field();
    fray_put(fight, 0, "base", 1, AT(12, 18));
    const fray_band ores = put_mine(fight, 2);
    const fray_band workers = fray_put(fight, 0, "worker", 20, AT(12, 25));
    fray_command(fight, &workers, (game_order){GAME_GATHER, ores.ids[0]});
    fray_play(fight, 60);
    const model_kind *worker = scene_numbers(fight->stage, "worker");
    const float most = 60 / worker->gather_time *
                       (float)(2 * worker->load * scene_numbers(fight->stage, "ore")->gatherers);
    CHECK_BETWEEN(tally_of(fight, 0).now.gathered, 0.8f * most, most);
    CHECK_BETWEEN(tally_of(fight, 0).longest_stall, 1, 11);
    fray_close(fight);
}

void a_load_finds_another_store_or_is_reported(void) {
    fray *fight = open_field();
    const fray_band near = fray_put(fight, 0, "depot", 1, AT(11, 17));
    const fray_band far = fray_put(fight, 0, "depot", 1, AT(17, 5));
    const fray_band ores = put_mine(fight, 1);
    const fray_band worker = fray_put(fight, 0, "worker", 1, AT(15, 17));
    fray_command(fight, &worker, (game_order){GAME_GATHER, ores.ids[0]});
    fray_play(fight, 5);
    REQUIRE(thing_of(fight, &worker, 0)->amount > 0);
    game_remove(fight->stage->game, near.ids[0]);
    fray_play(fight, 5);
    CHECK(tally_of(fight, 0).now.gathered > 0);
    game_remove(fight->stage->game, far.ids[0]);
    CHECK_BETWEEN(fray_finish(fight, &worker, 20), 4, 10);
    CHECK_INT(tally_of(fight, 0).orders_failed, 1);
    fray_close(fight);
}

static void order_building(fray *fight, const fray_band *builders, const char *kind,
                           lam_vec2 place) {
    game_grant(fight->stage->game, 0, 500, 500, 0);
    fray_command(
        fight, builders,
        (game_order){GAME_BUILD, .position = place, .kind = scene_kind(fight->stage, kind)});
}

void a_builder_does_not_wall_himself_in(void) {
    static const char *const picture[] = {"........................",
                                          "..#####.................",
                                          "..#...#.................",
                                          "..#.....................",
                                          "..#...#.................",
                                          "..#####.................",
                                          "........................",
                                          "........................",
                                          "........................",
                                          "........................",
                                          NULL};
    fray *fight = fray_open(&(fray_def){{picture}});
    const fray_band builder = fray_put(fight, 0, "worker", 1, AT(4.5f, 3.5f));
    order_building(fight, &builder, "wall", AT(6.5f, 3.5f));
    CHECK_BETWEEN(fray_finish(fight, &builder, 20), 5, 8);
    CHECK_BETWEEN(thing_of(fight, &builder, 0)->position.x, 7, 8);
    CHECK_INT(tally_of(fight, 0).orders_failed, 0);
    fray_close(fight);
}

void idle_friends_make_way_for_a_builder(void) {
    fray *fight = open_field();
    const model_kind *barracks = scene_numbers(fight->stage, "barracks");
    const fray_band idlers = fray_put(fight, 0, "heavy", 9, AT(20.5f, 20.5f));
    const fray_band builder = fray_put(fight, 0, "worker", 1, AT(8, 20));
    order_building(fight, &builder, "barracks", AT(20.5f, 20.5f));
    uint32_t in_the_way = 0;
    for (uint32_t tick = 0; tick < 100 && !scene_event(fight->stage, 0, GAME_EVENT_BORN); tick++) {
        in_the_way = 0;
        for (uint32_t i = 0; i < idlers.count; i++) {
            in_the_way += model_gap(thing_of(fight, &idlers, i)->position, 0, barracks,
                                    AT(20.5f, 20.5f)) <= 0;
        }
        fray_step(fight);
    }
    CHECK(scene_event(fight->stage, 0, GAME_EVENT_BORN));
    CHECK_INT(in_the_way, 0);
    fray_close(fight);
}

void workers_shelter_call_for_help_and_go_back(void) {
    fray *fight = open_field();
    fray_put(fight, 0, "base", 1, AT(10, 20));
    const fray_band ores = put_mine(fight, 2);
    const fray_band workers = fray_put(fight, 0, "worker", 4, AT(14, 19));
    const fray_band guards = fray_put(fight, 0, "heavy", 3, AT(20, 34));
    fray_command(fight, &workers, (game_order){GAME_GATHER, ores.ids[0]});
    fray_play(fight, 3);
    const fray_band raider = fray_put(fight, 1, "heavy", 1, AT(24, 18));
    fray_command(fight, &raider, (game_order){GAME_MOVE, .position = {14, 19}});
    uint32_t most_inside = 0;
    for (uint32_t tick = 0; tick < 600 && fray_living(fight, &raider) > 0; tick++) {
        fray_step(fight);
        uint32_t inside = 0;
        for (uint32_t i = 0; i < workers.count; i++) {
            inside += scene_inner(fight->stage, workers.ids[i])->shelter != 0;
        }
        most_inside = inside > most_inside ? inside : most_inside;
    }
    CHECK_INT(most_inside, 4);
    CHECK_INT(fray_living(fight, &raider), 0);
    CHECK_INT(fray_living(fight, &workers), 4);
    const uint32_t before = tally_of(fight, 0).now.gathered;
    fray_play(fight, 10);
    CHECK(tally_of(fight, 0).now.gathered >=
          before + 4 * scene_numbers(fight->stage, "worker")->load);
    CHECK_BETWEEN(apart(fray_middle(fight, &guards), AT(20, 34)), 0, 2);
    fray_close(fight);
}

void workers_leave_a_shelter_promptly_for_a_deposit_behind_it(void) {
    fray *fight = open_field();
    fray_put(fight, 0, "base", 1, AT(10, 20));
    fray_put(fight, 0, "barracks", 1, AT(20.5f, 20.5f));
    const fray_band ore = fray_put(fight, GAME_WILD, "ore", 1, AT(26, 20));
    const fray_band workers = fray_put(fight, 0, "worker", 6, AT(14, 20));
    const fray_band raider = fray_put(fight, 1, "heavy", 1, AT(14, 23));
    fray_command(fight, &raider, (game_order){GAME_HOLD});
    fray_play(fight, 3);
    REQUIRE(scene_inner(fight->stage, workers.ids[5])->shelter != 0);
    game_remove(fight->stage->game, raider.ids[0]);
    fray_play(fight, 3);
    CHECK_BETWEEN(apart(fray_middle(fight, &workers), AT(14, 20)), 0, 1);
    fray_command(fight, &workers, (game_order){GAME_GATHER, ore.ids[0]});
    fray_play(fight, 1);
    const fray_band second = fray_put(fight, 1, "ranged", 1, AT(16, 26));
    fray_command(fight, &second, (game_order){GAME_HOLD});
    fray_play(fight, 4);
    REQUIRE(scene_inner(fight->stage, workers.ids[0])->shelter != 0);
    game_remove(fight->stage->game, second.ids[0]);
    fray_play(fight, 4);
    CHECK_BETWEEN(fray_middle(fight, &workers).x, 18, 30);
    fray_close(fight);
}

void workers_fight_when_ordered_to(void) {
    for (uint32_t verb = GAME_ATTACK_MOVE; verb <= GAME_ATTACK; verb++) {
        fray *fight = open_field();
        fray_put(fight, 0, "base", 1, AT(10, 20));
        const fray_band workers = fray_put(fight, 0, "worker", 6, AT(15, 20));
        const fray_band raider = fray_put(fight, 1, "light", 1, AT(21, 20));
        fray_command(fight, &workers,
                     (game_order){verb, verb == GAME_ATTACK ? raider.ids[0] : 0, {22, 20}});
        CHECK_BETWEEN(fray_finish(fight, &workers, 30), 3, 15);
        CHECK_INT(fray_living(fight, &raider), 0);
        fray_close(fight);
    }
}
