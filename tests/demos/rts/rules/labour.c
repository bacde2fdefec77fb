/* Gathering, building, repair, shelter, training and research. */
#include "cases.h"
#include "puppets.h"

static game_order build(const scene *stage, const char *kind, float x, float y) {
    return (game_order){GAME_BUILD, .position = {x, y}, .kind = scene_kind(stage, kind)};
}

static game_order train(const scene *stage, const char *kind) {
    return (game_order){GAME_TRAIN, .kind = scene_kind(stage, kind)};
}

static game_order research(const scene *stage, const char *tech) {
    return (game_order){GAME_RESEARCH, .kind = scene_tech(stage, tech)};
}

static uint32_t ticks_until(scene *stage, game_event_kind kind) {
    uint32_t ticks = 0;
    do {
        puppets_obey(stage);
        scene_step(stage, 1);
        REQUIRE(++ticks < 200 * MODEL_TICK_RATE);
    } while (!scene_event(stage, 0, kind));
    return ticks;
}

static void shrink_deposits(game_tuning *tuning, model_rules *rules) {
    (void)tuning;
    rules->kinds[model_kind_named(rules, "timber")].amount = 21;
}

void a_deposit_gives_what_it_holds_and_goes(void) {
    scene *stage = scene_open(&(scene_def){.adjust = shrink_deposits});
    scene_put(stage, 0, "depot", 10, 10);
    const uint32_t pile = scene_put(stage, GAME_WILD, "timber", 15, 10);
    const uint32_t worker = scene_put(stage, 0, "worker", 12, 10);
    CHECK_INT(puppets_ask(stage, worker, (game_order){GAME_GATHER, pile}), ACCEPTED);
    puppets_play(stage, 30);
    CHECK(!scene_thing(stage, pile));
    CHECK_INT(stock_of(stage, 0).resources[MODEL_TIMBER], 21);
    CHECK_INT(stock_of(stage, 0).resources[MODEL_ORE], 0);
    CHECK_INT(game_figures(stage->game).sides[0].now.gathered, 21);
    scene_put(stage, 0, "depot", 15, 10);
    scene_close(stage);
}

void a_deposit_has_limited_room_and_miners_keep_their_places(void) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t ore = scene_put(stage, GAME_WILD, "ore", 15, 10);
    const uint32_t room = scene_numbers(stage, "ore")->gatherers;
    const uint32_t late = scene_put(stage, 0, "worker", 13.6f, 10);
    const uint32_t far = scene_put(stage, 0, "worker", 13, 10);
    *scene_deed(stage, far) = (game_deed){.act = GAME_MINE, .target = ore};
    uint32_t early = 0;
    for (uint32_t i = 0; i < room; i++) {
        early = scene_put(stage, 0, "worker", 16.4f, 10);
        *scene_deed(stage, early) = *scene_deed(stage, far);
    }
    scene_step(stage, 1);
    *scene_deed(stage, late) = *scene_deed(stage, far);
    scene_step(stage,
               (uint32_t)(scene_numbers(stage, "worker")->gather_time * MODEL_TICK_RATE) - 2);
    CHECK_INT(scene_thing(stage, late)->act, GAME_NO_ACT);
    CHECK_INT(scene_thing(stage, early)->amount, 0);
    scene_step(stage, 1);
    CHECK_INT(scene_thing(stage, early)->amount, scene_numbers(stage, "worker")->load);
    scene_step(stage, 1);
    CHECK_INT(scene_thing(stage, late)->act, GAME_MINE);
    CHECK_INT(scene_thing(stage, far)->act, GAME_NO_ACT);
    scene_close(stage);
}

void those_who_wait_at_a_deposit_take_turns(void) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t ore = scene_put(stage, GAME_WILD, "ore", 15, 10);
    const uint32_t room = scene_numbers(stage, "ore")->gatherers;
    scene_put(stage, 0, "depot", 12, 10);
    game_command *command = scene_command(stage, scene_put(stage, 0, "worker", 13.5f, 10),
                                          (game_order){GAME_GATHER, ore});
    for (uint32_t i = 1; i < 3 * room; i++) {
        game_select(&command->who, game_slot_of(scene_put(stage, 0, "worker", 13.5f, 10)));
    }
    puppets_play(stage, 60);
    CHECK_NEAR(game_figures(stage->game).sides[0].longest_stall,
               2 * scene_numbers(stage, "worker")->gather_time, 0.5);
    scene_close(stage);
}

void a_building_is_paid_for_once_and_helpers_speed_it(void) {
    for (uint32_t workers = 1; workers <= 3; workers += 2) {
        scene *stage = scene_open(&(scene_def){0});
        const model_kind *depot = scene_numbers(stage, "depot");
        const uint32_t first = scene_put(stage, 0, "worker", 8.6f, 10);
        game_grant(stage->game, 0, 1000, 1000, 0);
        game_command *command = scene_command(stage, first, build(stage, "depot", 10.2f, 9.9f));
        for (uint32_t i = 1; i < workers; i++) {
            game_select(&command->who, game_slot_of(scene_put(stage, 0, "worker", 11.4f, 10)));
        }
        ticks_until(stage, GAME_EVENT_BORN);
        const uint32_t id = scene_event(stage, 0, GAME_EVENT_BORN)->thing.id;
        CHECK_INT(stock_of(stage, 0).supply, 0);
        const float effort = 1 + stage->tuning.building.helper * (float)(workers - 1);
        CHECK_NEAR(ticks_until(stage, GAME_EVENT_FINISHED),
                   depot->recipe.seconds * MODEL_TICK_RATE / effort, 1);
        CHECK_NEAR(scene_thing(stage, id)->health, depot->health, 0);
        CHECK_NEAR(scene_thing(stage, id)->position.x, 10, 0);
        CHECK_INT(stock_of(stage, 0).supply, depot->supply);
        CHECK_INT(stock_of(stage, 0).resources[MODEL_ORE], 1000 - depot->recipe.cost[MODEL_ORE]);
        CHECK_INT(scene_inner(stage, first)->order_count, 0);
        CHECK_INT(game_figures(stage->game).sides[0].orders_failed, 0);
        scene_close(stage);
    }
}

void repair_costs_its_share_and_stops_with_the_money(void) {
    scene *stage = scene_open(&(scene_def){0});
    const model_kind *kind = scene_numbers(stage, "depot");
    const uint32_t depot = scene_put(stage, 0, "depot", 10, 10);
    const uint32_t worker = scene_put(stage, 0, "worker", 8.6f, 10);
    CHECK_INT(puppets_ask(stage, worker, (game_order){GAME_BUILD, depot}), GAME_NO_TARGET);
    game_set_health(stage->game, depot, kind->health / 2);
    CHECK_INT(puppets_ask(stage, worker, (game_order){GAME_BUILD, depot}), ACCEPTED);
    puppets_play(stage, 10);
    CHECK(scene_thing(stage, depot)->health < kind->health * 0.6f);
    CHECK_INT(game_figures(stage->game).sides[0].orders_failed, 1);
    game_grant(stage->game, 0, 100, 100, 0);
    puppets_ask(stage, worker, (game_order){GAME_BUILD, depot});
    puppets_play(stage, 30);
    CHECK_NEAR(scene_thing(stage, depot)->health, kind->health, 0);
    CHECK_NEAR(100 - stock_of(stage, 0).resources[MODEL_ORE],
               (float)kind->recipe.cost[MODEL_ORE] * stage->tuning.building.repair_cost / 2, 1);
    scene_close(stage);
}

void a_building_neither_buries_nor_traps(void) {
    static const char *const picture[] = {
        "####............", "#...............", "####............", "................",
        "................", "................", "................", NULL,
    };
    scene *stage = scene_open(&(scene_def){picture});
    const uint32_t worker = scene_put(stage, 0, "worker", 2.6f, 1.5f);
    const uint32_t inside = scene_put(stage, 0, "heavy", 1.5f, 1.5f);
    const uint32_t under = scene_put(stage, GAME_WILD, "sheep", 3.5f, 1.5f);
    game_grant(stage->game, 0, 100, 100, 0);
    CHECK_INT(puppets_ask(stage, worker, build(stage, "wall", 3.5f, 1.5f)), ACCEPTED);
    ticks_until(stage, GAME_EVENT_FINISHED);
    CHECK(scene_thing(stage, worker)->position.x > 4.29f);
    CHECK(scene_thing(stage, inside)->position.x > 4.29f);
    CHECK(scene_thing(stage, under)->position.x > 4.29f);
    scene_close(stage);
}

void a_trained_unit_comes_out_where_it_can_walk_away(void) {
    static const char *const picture[] = {
        "..........##..............", "..........##..............",
        "..........##..............", "..........##..............",
        "..........##..............", "..........##..............",
        "..........##..............", "..........##..............",
        "..........##..............", NULL,
    };
    scene *stage = scene_open(&(scene_def){picture});
    const uint32_t base = scene_put(stage, 0, "base", 8, 2);
    /* A yard of one column, walled off. Across the rock is nearer to the rally, and roomier. */
    for (uint32_t i = 0; i < 5; i++) {
        scene_put(stage, 0, "wall", 4.5f, (float)i + 0.5f);
        scene_put(stage, 0, "wall", 5.5f + (float)i, 4.5f);
    }
    game_grant(stage->game, 0, 100, 0, 0);
    puppets_ask(stage, base, (game_order){GAME_RALLY, .position = {13, 2}});
    CHECK_INT(puppets_ask(stage, base, train(stage, "worker")), ACCEPTED);
    ticks_until(stage, GAME_EVENT_BORN);
    const game_thing born = scene_event(stage, 0, GAME_EVENT_BORN)->thing;
    CHECK(born.position.x < 10 && (born.position.x < 4 || born.position.y > 5));
    CHECK_INT(scene_inner(stage, born.id)->orders[0].verb, GAME_MOVE);
    scene_close(stage);
}

void training_queues_reserve_supply_and_cancel_with_a_refund(void) {
    scene *stage = scene_open(&(scene_def){0});
    const model_kind *heavy = scene_numbers(stage, "heavy");
    const uint32_t first = scene_put(stage, 0, "barracks", 10, 10);
    const uint32_t second = scene_put(stage, 0, "barracks", 20, 10);
    CHECK_INT(puppets_ask(stage, first, train(stage, "heavy")), GAME_TOO_POOR);
    game_grant(stage->game, 0, 2000, 2000, 0);
    CHECK_INT(puppets_ask(stage, first, train(stage, "heavy")), GAME_NO_SUPPLY);
    CHECK_INT(puppets_ask(stage, first, train(stage, "siege")), GAME_NOBODY);
    scene_put(stage, 0, "base", 10, 20);
    for (uint32_t i = 0; i < GAME_MAX_WORKS; i++) {
        CHECK_INT(puppets_ask(stage, first, train(stage, "heavy")), ACCEPTED);
    }
    CHECK_INT(puppets_ask(stage, first, train(stage, "heavy")), GAME_QUEUE_FULL);
    game_select(&scene_command(stage, first, train(stage, "heavy"))->who, game_slot_of(second));
    scene_step(stage, 1);
    CHECK_INT(scene_inner(stage, second)->work_count, 1);
    CHECK_INT(stock_of(stage, 0).upkeep, 6 * heavy->upkeep);
    CHECK_INT(puppets_ask(stage, second, (game_order){GAME_CANCEL}), ACCEPTED);
    CHECK_INT(stock_of(stage, 0).resources[MODEL_ORE], 2000 - 5 * heavy->recipe.cost[MODEL_ORE]);
    ticks_until(stage, GAME_EVENT_BORN);
    CHECK_INT(ticks_until(stage, GAME_EVENT_BORN), heavy->recipe.seconds * MODEL_TICK_RATE);
    game_remove(stage->game, first);
    CHECK_INT(stock_of(stage, 0).resources[MODEL_ORE], 2000 - 2 * heavy->recipe.cost[MODEL_ORE]);
    CHECK_INT(stock_of(stage, 0).upkeep, 2 * heavy->upkeep);
    scene_close(stage);
}

void a_foundation_is_cancelled_with_a_refund(void) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t worker = scene_put(stage, 0, "worker", 10, 10);
    game_grant(stage->game, 0, 500, 500, 0);
    CHECK_INT(puppets_ask(stage, worker, build(stage, "tower", 10, 10)), GAME_NOT_YET);
    CHECK_INT(puppets_ask(stage, worker, build(stage, "barracks", 10, 10)), ACCEPTED);
    puppets_play(stage, 3);
    const uint32_t site = scene_inner(stage, worker)->orders[0].target;
    CHECK_INT(puppets_ask(stage, worker, build(stage, "tower", 20, 10)), GAME_NOT_YET);
    CHECK_INT(puppets_ask(stage, site, train(stage, "light")), GAME_NOBODY);
    CHECK_INT(puppets_ask(stage, site, (game_order){GAME_CANCEL}), ACCEPTED);
    CHECK(!scene_thing(stage, site));
    CHECK_INT(stock_of(stage, 0).resources[MODEL_ORE], 500);
    CHECK_INT(scene_inner(stage, worker)->order_count, 0);
    scene_close(stage);
}

void research_needs_its_forerunners_and_improves_one_side(void) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t workshop = scene_put(stage, 0, "workshop", 10, 10);
    const uint32_t theirs = scene_put(stage, 1, "wall", 40, 40);
    const float health = scene_numbers(stage, "workshop")->health;
    game_grant(stage->game, 0, 2000, 2000, 0);
    CHECK_INT(puppets_ask(stage, workshop, research(stage, "plating")), GAME_NOT_YET);
    CHECK_INT(puppets_ask(stage, workshop, research(stage, "masonry")), GAME_NOT_YET);
    scene_put(stage, 0, "tower", 20, 10);
    CHECK_INT(puppets_ask(stage, workshop, research(stage, "masonry")), ACCEPTED);
    CHECK_INT(puppets_ask(stage, workshop, research(stage, "masonry")), GAME_NO_TARGET);
    CHECK_INT(puppets_ask(stage, workshop, research(stage, "blades")), ACCEPTED);
    CHECK_INT(puppets_ask(stage, workshop, research(stage, "plating")), GAME_NOT_YET);
    game_set_health(stage->game, workshop, health / 2);
    ticks_until(stage, GAME_EVENT_RESEARCHED);
    const model_effect *effect = &stage->rules.techs[scene_tech(stage, "masonry")].effect;
    CHECK_NEAR(scene_thing(stage, workshop)->health, health / 2 * (1 + effect->health), 0.01);
    CHECK_NEAR(scene_thing(stage, theirs)->health, scene_numbers(stage, "wall")->health, 0);
    ticks_until(stage, GAME_EVENT_RESEARCHED);
    CHECK_INT(puppets_ask(stage, workshop, research(stage, "plating")), ACCEPTED);
    scene_close(stage);
}

void a_shelter_hides_as_many_workers_as_it_has_room_for(void) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t room = scene_numbers(stage, "base")->shelters;
    const uint32_t base = scene_put(stage, 0, "base", 10, 10);
    const uint32_t first = scene_put(stage, 0, "worker", 7.6f, 10);
    const uint32_t raider = scene_put(stage, 1, "ranged", 14, 10);
    game_command *command = scene_command(stage, first, (game_order){GAME_SHELTER, base});
    uint32_t last = 0;
    for (uint32_t i = 0; i < room; i++) {
        last = scene_put(stage, 0, "worker", 7.6f, 10);
        game_select(&command->who, game_slot_of(last));
    }
    scene_step(stage, 1);
    puppets_obey(stage);
    *scene_deed(stage, raider) = (game_deed){.act = GAME_STRIKE, .target = first};
    scene_step(stage, 60);
    CHECK_INT(scene_inner(stage, first)->shelter, base);
    CHECK_INT(scene_inner(stage, last)->shelter, 0);
    CHECK_INT(scene_inner(stage, first)->stalled, 0);
    CHECK(scene_inner(stage, last)->stalled > 60);
    CHECK_NEAR(scene_thing(stage, first)->health, scene_numbers(stage, "worker")->health, 0);
    CHECK_INT(game_observe(stage->game, 1).other_count, 2);
    puppets_ask(stage, first, (game_order){GAME_MOVE, .position = {10, 20}});
    CHECK(scene_inner(stage, first)->shelter == 0 && scene_thing(stage, first)->position.y > 12);
    game_remove(stage->game, base);
    CHECK_INT(scene_inner(stage, last - 1)->shelter, 0);
    CHECK_INT(puppets_count(stage, 0, "worker"), room + 1);
    scene_close(stage);
}
