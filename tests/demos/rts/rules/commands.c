/* Commands, their rate, orders and stalls. */
#include "cases.h"
#include "puppets.h"

static game_order move(float x, float y) {
    return (game_order){GAME_MOVE, .position = {x, y}};
}

static float stall_of(const scene *stage) {
    return game_figures(stage->game).sides[0].longest_stall;
}

void no_minute_holds_too_many_commands_even_as_the_tuning_changes(void) {
    enum {
        MINUTE = 60 * MODEL_TICK_RATE
    };
    static uint32_t totals[4 * MINUTE];
    scene *stage = scene_open(&(scene_def){.columns = 8, .rows = 8});
    const uint32_t unit = scene_put(stage, 0, "light", 4, 4);
    uint32_t busiest = 0;
    stage->tuning.commands.burst = 25;
    game_set_rules(stage->game, &stage->tuning, &stage->rules);
    for (uint32_t tick = 0; tick < LAM_COUNT(totals); tick++) {
        const uint32_t before = tick ? totals[tick - 1] : 0, allowed = stock_of(stage, 0).commands;
        const uint32_t given = tick >= MINUTE ? GAME_MAX_COMMANDS : 0;
        if (tick == MINUTE + 30) {
            stage->tuning.commands.burst = 2;
            game_set_rules(stage->game, &stage->tuning, &stage->rules);
        }
        for (uint32_t i = 0; i < given; i++) {
            scene_command(stage, unit, move(4, 4));
        }
        scene_step(stage, 1);
        totals[tick] = scene_inner(stage, unit)->orders[0].number;
        REQUIRE(totals[tick] - before >= (allowed < given ? allowed : given));
        const uint32_t minute = totals[tick] - (tick >= MINUTE ? totals[tick - MINUTE] : 0);
        busiest = minute > busiest ? minute : busiest;
    }
    CHECK_INT(busiest, 200);
    CHECK_INT(game_figures(stage->game).sides[0].commands_per_minute, busiest);
    CHECK_INT(scene_event(stage, 0, GAME_EVENT_REFUSED)->detail, GAME_TOO_FAST);
    scene_close(stage);
}

void a_refusal_tells_nothing_of_what_is_under_the_fog(void) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t worker = scene_put(stage, 0, "worker", 5, 10);
    const uint32_t hidden = scene_put(stage, 1, "wall", 25, 10);
    const game_order build = {GAME_BUILD, .position = {25, 10}, .kind = scene_kind(stage, "depot")};
    game_grant(stage->game, 0, 100, 100, 0);
    CHECK_INT(puppets_ask(stage, worker, (game_order){GAME_ATTACK, hidden}), GAME_NO_TARGET);
    CHECK_INT(puppets_ask(stage, worker, build), ACCEPTED);
    puppets_play(stage, 7);
    CHECK_INT(game_figures(stage->game).sides[0].orders_failed, 1);
    CHECK_INT(stock_of(stage, 0).resources[MODEL_ORE], 100);
    CHECK_INT(puppets_ask(stage, worker, build), GAME_NO_ROOM);

    /* Out of sight, it stands as it was last seen. */
    puppets_ask(stage, worker, move(5, 10));
    puppets_play(stage, 7);
    game_remove(stage->game, hidden);
    CHECK_INT(game_observe(stage->game, 0).memory_count, 1);
    CHECK_INT(puppets_ask(stage, worker, build), GAME_NO_ROOM);
    CHECK_INT(puppets_ask(stage, worker, (game_order){GAME_ATTACK, hidden}), ACCEPTED);
    puppets_ask(stage, worker, move(22, 10));
    puppets_play(stage, 7);
    CHECK_INT(game_observe(stage->game, 0).memory_count, 0);
    CHECK_INT(puppets_ask(stage, worker, build), ACCEPTED);
    scene_close(stage);
}

void orders_queue_up_and_are_told_in_turn(void) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t unit = scene_put(stage, 0, "light", 5, 5);
    for (uint32_t i = 0; i <= GAME_MAX_ORDERS; i++) {
        scene_step(stage, 5);
        scene_command(stage, unit, move(10 + (float)i, -50))->queued = true;
        scene_step(stage, 1);
        CHECK((scene_event(stage, 0, GAME_EVENT_ORDERED) != NULL) == (i == 0));
    }
    CHECK_INT(scene_event(stage, 0, GAME_EVENT_REFUSED)->detail, GAME_QUEUE_FULL);
    scene_deed(stage, unit)->outcome = GAME_FAILED;
    scene_step(stage, 1);
    CHECK_NEAR(scene_event(stage, 0, GAME_EVENT_ORDERED)->order.position.x, 11, 0);
    CHECK_NEAR(scene_event(stage, 0, GAME_EVENT_ORDERED)->order.position.y, 0.5, 0);
    CHECK_INT(game_figures(stage->game).sides[0].orders_failed, 1);
    puppets_ask(stage, unit, (game_order){GAME_STOP});
    CHECK_INT(scene_event(stage, 0, GAME_EVENT_ORDERED)->order.verb, GAME_IDLE);
    CHECK_INT(puppets_ask(stage, unit, move(NAN, 1)), GAME_NO_TARGET);
    CHECK_INT(puppets_ask(stage, unit, (game_order){GAME_RALLY}), GAME_NOBODY);
    scene_close(stage);
}

/* Thirty seconds of going to and fro, with the order given anew in each. */
static float stall_when_pacing(uint32_t half_period, game_outcome claim) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t unit = scene_put(stage, 0, "light", 10, 10);
    for (uint32_t tick = 0; tick < 30 * MODEL_TICK_RATE; tick++) {
        if (tick % MODEL_TICK_RATE == 0) {
            scene_deed(stage, unit)->outcome = claim;
            scene_command(stage, unit, move(40, 40));
        }
        scene_deed(stage, unit)->velocity.x =
            half_period ? (tick / half_period % 2 ? -3.0f : 3.0f) : 0;
        scene_step(stage, 1);
    }
    const float stall = stall_of(stage);
    scene_close(stage);
    return stall;
}

void standing_trembling_and_pacing_are_stalls_whatever_the_unit_says(void) {
    CHECK_NEAR(stall_when_pacing(0, GAME_GOING), 30, 0.1);
    CHECK_NEAR(stall_when_pacing(0, GAME_DONE), 30, 0.1);
    CHECK_NEAR(stall_when_pacing(0, GAME_FAILED), 30, 0.1);
    CHECK_NEAR(stall_when_pacing(1, GAME_GOING), 30, 0.1);
    CHECK_BETWEEN(stall_when_pacing(45, GAME_GOING), 26, 28);
}

void walking_gathering_holding_and_idling_are_no_stalls(void) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t walker = scene_put(stage, 0, "siege", 5, 5);
    const uint32_t worker = scene_put(stage, 0, "worker", 12, 30);
    scene_put(stage, 0, "depot", 10, 30);
    scene_command(stage, worker,
                  (game_order){GAME_GATHER, scene_put(stage, GAME_WILD, "ore", 17, 30)});
    scene_command(stage, scene_put(stage, 0, "heavy", 30, 30), (game_order){GAME_HOLD});
    scene_command(stage, walker, move(25, 5));
    scene_command(stage, walker, move(5, 5))->queued = true;
    puppets_play(stage, 40);
    CHECK_INT(scene_inner(stage, walker)->order_count, 0);
    CHECK_BETWEEN(stall_of(stage), 0.3, 1.5);
    scene_close(stage);
}

void a_side_loses_with_its_last_vital_building_or_by_resigning(void) {
    for (uint32_t way = 0; way < 3; way++) {
        scene *stage = scene_open(&(scene_def){.with_towns = true});
        const uint32_t base = game_observe(stage->game, 1).own[0].id;
        const uint32_t depot = scene_put(stage, 1, "depot", 40, 40);
        CHECK_INT(puppets_count(stage, 1, "worker"), stage->tuning.start.workers);
        scene_put(stage, 1, "wall", 30, 40);
        puppets_ask(stage, base, (game_order){GAME_DEMOLISH});
        CHECK_INT(game_figures(stage->game).winner, GAME_UNDECIDED);
        if (way > 0) {
            scene_command(stage, 0, (game_order){GAME_RESIGN});
        }
        if (way != 1) {
            scene_command(stage, depot, (game_order){GAME_DEMOLISH});
        }
        scene_step(stage, 2);
        CHECK_INT(game_figures(stage->game).winner, GAME_SIDE_0 + way);
        CHECK_INT(game_figures(stage->game).sides[0].resigned, way > 0);
        scene_close(stage);
    }
}

void samples_span_a_match_of_any_length(void) {
    scene *stage = scene_open(&(scene_def){.columns = 4, .rows = 4});
    scene_step(stage, 600 * MODEL_TICK_RATE - 1);
    const uint32_t unit = scene_put(stage, 0, "worker", 2, 2);
    scene_step(stage, 1);
    game_remove(stage->game, unit);
    scene_step(stage, 2000 * MODEL_TICK_RATE);
    const game_tally tally = game_figures(stage->game);
    CHECK_NEAR(tally.sample_seconds, 10, 0);
    REQUIRE(tally.sample_count == 261);
    for (uint32_t i = 0; i < tally.sample_count; i++) {
        CHECK_INT(tally.sides[0].samples[i].workers, i == 60);
    }
    scene_close(stage);
}
