/* The model "jumper", with no other layer on the bus. */
#include "support/harness.h"
#include "support/heap.h"
#include "techniques/navigate/jumping/cave.h"

#include <lamina/lamina.h>
#include <lamina/layers/motion/jumping.h>

enum {
    MOST_KNIGHTS = 80,
    STANDING = CAVE_FLOOR - 1,
};

/* All of the game's own state, so that a copy is a save. */
typedef struct keep {
    cave level;
    cave_body bodies[MOST_KNIGHTS];
} keep;

typedef struct match {
    cave_breed breed; /* first, since it is the jumper's `user` */
    lam_world_def world_def;
    lam_motion_def motion;
    keep game;
    lam_world *world;
    lam_archetype archetype;
    lam_agent agents[MOST_KNIGHTS];
    uint32_t count, reports, arrivals, refusals;
    bool pinned; /* the game holds every body still */
} match;

static bool recall(const void *user, const lam_world *world, lam_agent agent, void *state) {
    *(cave_body *)state = ((const match *)user)->game.bodies[lam_agent_id(world, agent)];
    return true;
}

static void count_report(void *user, const lam_error *report) {
    (void)report;
    ((match *)user)->reports++;
}

static void count_news(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    match *play = user;
    ++*(message->topic.id == LAM_TOPIC_ARRIVED.id ? &play->arrivals : &play->refusals);
}

static lam_archetype add_knights(match *play, const char *name, const char *graph) {
    lam_motion_def motion = play->motion;
    motion.model = "jumper";
    motion.settings = &(lam_jumper_settings){graph};
    return lam_archetype_create(play->world,
                                &(lam_archetype_def){.name = name,
                                                     .layers = {lam_motion_use(&motion)},
                                                     .sources = &(lam_source_def){"orders", "move"},
                                                     .source_count = 1});
}

/* A pit, a wall, a stair of planks, and a shelf that nothing reaches. */
static bool try_to_open(match *play) {
    play->breed = cave_knight;
    cave *level = &play->game.level;
    *level = cave_flat();
    cave_draw(level, 0, 7, CAVE_FLOOR, 4, 1);
    cave_draw(level, '#', 15, 9, 1, 2);
    cave_draw(level, '=', 22, 8, 2, 1);
    cave_draw(level, '=', 26, 5, 4, 1);
    cave_draw(level, '#', 1, 3, 2, 1);
    play->world_def.layers.items[0] = lam_motion_layer();
    play->world_def.on_report = count_report;
    play->world_def.user = play;
    play->world = lam_world_create(&play->world_def, NULL);
    const lam_jumping_def def = {"knight", cave_def(&play->breed, level), recall, .budget = 500};
    if (!play->world || lam_jumping_add(play->world, &def) != LAM_OK) {
        return false;
    }
    play->archetype = add_knights(play, "knight", "knight");
    return play->archetype.id &&
           lam_bus_listen(play->world, &(lam_listener_def){LAM_TOPIC_ARRIVED, count_news, play})
               .id &&
           lam_bus_listen(play->world, &(lam_listener_def){LAM_TOPIC_UNREACHABLE, count_news, play})
               .id;
}

static lam_body body_of(const cave_body *body) {
    return (lam_body){body->at, lam_vec2_scale(body->speed, 60), .radius = 0.4f};
}

static bool spawn(match *play, int32_t column) {
    const uint32_t number = play->count;
    play->game.bodies[number] = cave_stand(&play->breed, &play->game.level, column, STANDING);
    const lam_body body = body_of(&play->game.bodies[number]);
    play->agents[number] = lam_agent_spawn(play->world, play->archetype, &body);
    play->count += !lam_agent_is_null(play->agents[number]);
    return play->count > number &&
           lam_agent_set_id(play->world, play->agents[number], number) == LAM_OK;
}

static void open_with_one(match *play, int32_t column) {
    REQUIRE(try_to_open(play) && spawn(play, column));
}

static void close_quietly(match *play) {
    CHECK_INT(play->reports, 0);
    lam_world_destroy(play->world);
}

static lam_vec2 spot(int32_t column, int32_t row) {
    return lam_vec2_make((float)column + 0.5f, (float)row + 1 - cave_knight.half.y);
}

static void order(match *play, uint32_t number, lam_goal goal) {
    lam_signal_write(play->world, play->agents[number], LAM_SIGNAL_MOVE, "orders",
                     &(lam_write){LAM_PAYLOAD(goal)});
}

static void run(match *play, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        lam_world_step(play->world);
        for (uint32_t i = 0; i < play->count && !play->pinned; i++) {
            cave_step(&play->breed, &play->game.level, &play->game.bodies[i],
                      lam_agent_drive(play->world, play->agents[i]).buttons);
            const lam_body body = body_of(&play->game.bodies[i]);
            lam_agent_set_body(play->world, play->agents[i], &body);
        }
    }
}

static bool holds(const match *play, const char *fact) {
    return lam_fact_get_bool(play->world, play->agents[0], lam_fact_find(play->world, fact));
}

static bool run_until(match *play, const char *fact, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks && (tick == 0 || !holds(play, fact)); tick++) {
        run(play, 1);
    }
    return holds(play, fact);
}

static float distance_to(const match *play, lam_vec2 point) {
    return lam_vec2_length(lam_vec2_subtract(play->game.bodies[0].at, point));
}

static void redraw(match *play, char tile, int32_t column, int32_t row, int32_t columns) {
    cave_draw(&play->game.level, tile, column, row, columns, 1);
    lam_jumps_change(lam_jumping_graph(play->world, "knight"), (lam_jump_cell){column, row},
                     (lam_jump_cell){column + columns - 1, row});
}

static void it_builds_its_graph_as_it_goes_and_arrives_once(void) {
    match play = {0};
    open_with_one(&play, 2);
    run(&play, 10);
    CHECK_INT(lam_jumps_tally(lam_jumping_graph(play.world, "knight")).steps, 0);
    order(&play, 0, (lam_goal){LAM_GOAL_ARRIVE, .position = spot(28, 4)});
    CHECK(run_until(&play, "leaping", 100));
    CHECK(run_until(&play, "arrived", 500));
    run(&play, 60);
    CHECK_BETWEEN(distance_to(&play, spot(28, 4)), 0, 0.3);
    CHECK(!holds(&play, "leaping") && !holds(&play, "stuck"));
    CHECK_INT(play.arrivals, 1);
    CHECK_INT(play.refusals, 0);
    close_quietly(&play);
}

static void it_says_once_that_there_is_no_way_and_goes_when_the_map_opens_one(void) {
    match play = {0};
    open_with_one(&play, 13);
    order(&play, 0, (lam_goal){LAM_GOAL_ARRIVE, .position = spot(1, 2)});
    CHECK(run_until(&play, "unreachable", 500));
    run(&play, 60);
    CHECK_INT(play.refusals, 1);
    redraw(&play, '=', 3, 8, 2);
    redraw(&play, '=', 4, 5, 2);
    CHECK(run_until(&play, "arrived", 500));
    CHECK(!holds(&play, "unreachable"));
    close_quietly(&play);
}

static void it_does_not_jump_for_a_bank_that_has_gone_during_its_run_up(void) {
    match play = {0};
    open_with_one(&play, 1);
    lam_jumps_mend(lam_jumping_graph(play.world, "knight"), NULL, NULL);
    order(&play, 0, (lam_goal){LAM_GOAL_ARRIVE, .position = spot(18, STANDING)});
    REQUIRE(run_until(&play, "leaping", 100) && play.game.bodies[0].grounded);
    redraw(&play, 0, 11, CAVE_FLOOR, 5);
    CHECK(run_until(&play, "unreachable", 300));
    CHECK_BETWEEN(distance_to(&play, spot(6, STANDING)), 0, 0.7);
    close_quietly(&play);
}

static void it_lands_and_stops_when_its_goal_ends_in_the_air(void) {
    match play = {0};
    open_with_one(&play, 1);
    order(&play, 0, (lam_goal){LAM_GOAL_SEEK, .position = spot(30, STANDING)});
    for (uint32_t tick = 0; tick < 300 && play.game.bodies[0].at.x < 8; tick++) {
        run(&play, 1);
    }
    REQUIRE(!play.game.bodies[0].grounded);
    lam_signal_withdraw(play.world, play.agents[0], LAM_SIGNAL_MOVE, "orders");
    run(&play, 90);
    CHECK(play.game.bodies[0].grounded && play.game.bodies[0].speed.x == 0);
    CHECK_BETWEEN(play.game.bodies[0].at.x, 10.7, 16);
    CHECK_INT(lam_agent_drive(play.world, play.agents[0]).buttons, 0);
    close_quietly(&play);
}

static void it_flees_wanders_and_keeps_a_pace_without_falling(void) {
    match play = {0};
    open_with_one(&play, 13);
    order(&play, 0, (lam_goal){LAM_GOAL_FLEE, .position = spot(14, STANDING), .distance = 9});
    CHECK(run_until(&play, "arrived", 300));
    CHECK(play.game.bodies[0].at.x < 6);
    order(&play, 0, (lam_goal){LAM_GOAL_WANDER});
    float furthest = 0;
    for (uint32_t tick = 0; tick < 1500; tick++) {
        run(&play, 1);
        furthest = lam_max(furthest, play.game.bodies[0].at.x);
    }
    CHECK(furthest > 11 && play.game.bodies[0].at.y < CAVE_FLOOR);
    REQUIRE(spawn(&play, 17));
    order(&play, 1, (lam_goal){LAM_GOAL_TRAVEL, .velocity = {6, 0}});
    run(&play, 60);
    CHECK_BETWEEN(play.game.bodies[1].at.x - 17.5f, 4.5, 6); /* he could do 12 */
    close_quietly(&play);
}

static void it_is_stuck_when_its_body_does_not_do_what_the_step_function_says(void) {
    match play = {.pinned = true};
    open_with_one(&play, 17);
    order(&play, 0, (lam_goal){LAM_GOAL_ARRIVE, .position = spot(21, STANDING)});
    CHECK(run_until(&play, "stuck", 90));
    play.pinned = false;
    CHECK(run_until(&play, "arrived", 200));
    CHECK(!holds(&play, "stuck"));
    close_quietly(&play);
}

static void what_a_jumper_cannot_do_is_refused_with_its_reason(void) {
    match play = {0};
    open_with_one(&play, 1);
    CHECK_INT(add_knights(&play, "lost", "knigth").id, 0);
    CHECK_CONTAINS(lam_world_error(play.world)->message, "did you mean 'knight'?");
    CHECK_INT(add_knights(&play, "bare", NULL).id, 0);
    CHECK_CONTAINS(lam_world_error(play.world)->message, "`graph`");
    play.motion.interval = 0.1f;
    CHECK_INT(add_knights(&play, "slow", "knight").id, 0);
    CHECK_CONTAINS(lam_world_error(play.world)->message, "leave out `interval`");
    CHECK_INT(lam_jumping_add(play.world, &(lam_jumping_def){"odd", .recall = recall}),
              LAM_INVALID);
    CHECK_CONTAINS(lam_world_error(play.world)->message, "jump graph 'odd'");
    CHECK(!lam_jumping_graph(play.world, "odd"));
    lam_world_destroy(play.world);
}

/* Orders come and a plank comes and goes, by the world's own clock. */
static void bustle(match *play, uint32_t ticks) {
    static const lam_jump_cell ends[] = {{28, 4}, {2, STANDING}, {19, STANDING}, {1, 2}};
    for (uint32_t i = 0; i < ticks; i++) {
        const uint32_t tick = lam_world_tick(play->world);
        for (uint32_t number = 0; tick % 150 == 0 && number < play->count; number++) {
            const lam_jump_cell end = ends[(tick / 150 + number) % LAM_COUNT(ends)];
            order(play, number, (lam_goal){LAM_GOAL_ARRIVE, .position = spot(end.column, end.row)});
        }
        if (tick % 75 == 40) {
            redraw(play, tick % 150 == 40 ? '=' : 0, 19, 8, 2);
        }
        run(play, 1);
    }
}

static void open_busy(match *play, uint32_t count) {
    REQUIRE(try_to_open(play));
    for (uint32_t i = 0; i < count; i++) {
        REQUIRE(spawn(play, (int32_t)(i % 2 ? 16 + i % 15 : i % 7)));
    }
}

static void a_world_restored_in_mid_jump_and_mid_mending_carries_on_the_same(void) {
    match play = {0};
    open_busy(&play, 3);
    uint32_t aloft = 0, unmended = 0;
    for (uint32_t round = 0; round < 8; round++) {
        bustle(&play, 2);
        aloft += !play.game.bodies[0].grounded;
        unmended += !lam_jumps_tally(lam_jumping_graph(play.world, "knight")).mended;
        lam_writer save = {0};
        REQUIRE(lam_world_save(play.world, &save) == LAM_OK);
        match copy = {0};
        open_busy(&copy, 3);
        copy.game = play.game;
        REQUIRE(lam_world_restore(copy.world, save.bytes, save.size) == LAM_OK);
        bustle(&play, 37);
        bustle(&copy, 37);
        CHECK(lam_world_hash(copy.world) == lam_world_hash(play.world));
        close_quietly(&copy);
        lam_writer_release(&save);
    }
    CHECK(aloft > 0 && unmended > 0);
    close_quietly(&play);
}

static void a_world_that_is_wound_back_mends_as_it_did_before(void) {
    match play = {0};
    open_busy(&play, 3);
    const keep game = play.game;
    lam_writer save = {0};
    REQUIRE(lam_world_save(play.world, &save) == LAM_OK);
    bustle(&play, 50);
    const uint64_t hash = lam_world_hash(play.world);
    play.game = game;
    REQUIRE(lam_world_restore(play.world, save.bytes, save.size) == LAM_OK);
    bustle(&play, 50);
    CHECK(lam_world_hash(play.world) == hash);
    lam_writer_release(&save);
    close_quietly(&play);
}

static void threads_change_nothing(void) {
    uint64_t hashes[2];
    for (uint32_t i = 0; i < LAM_COUNT(hashes); i++) {
        match play = {.world_def.threads = 1 + 3 * i};
        open_busy(&play, MOST_KNIGHTS);
        bustle(&play, 100);
        hashes[i] = lam_world_hash(play.world);
        close_quietly(&play);
    }
    CHECK(hashes[0] == hashes[1]);
}

static void going_over_old_ground_allocates_nothing(void) {
    test_heap heap = {0};
    match play = {.world_def.allocator = test_heap_allocator(&heap)};
    open_busy(&play, 4);
    bustle(&play, 600);
    const uint64_t requests = heap.requests;
    bustle(&play, 600);
    CHECK_INT(heap.requests, requests);
    close_quietly(&play);
    CHECK_INT(heap.bytes, 0);
}

static void a_failed_allocation_is_reported_and_leaks_nothing(void) {
    for (uint64_t fail_at = 1, refused = 1; refused > 0; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        match play = {.world_def.allocator = test_heap_allocator(&heap)};
        if (try_to_open(&play) && spawn(&play, 20)) {
            order(&play, 0, (lam_goal){LAM_GOAL_ARRIVE, .position = spot(22, 7)});
            CHECK(run_until(&play, "arrived", 120) || play.reports > 0);
        } else {
            CHECK(heap.refused > 0);
        }
        lam_world_destroy(play.world);
        CHECK_INT(heap.bytes, 0);
        refused = heap.refused;
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(it_builds_its_graph_as_it_goes_and_arrives_once),
        TEST(it_says_once_that_there_is_no_way_and_goes_when_the_map_opens_one),
        TEST(it_does_not_jump_for_a_bank_that_has_gone_during_its_run_up),
        TEST(it_lands_and_stops_when_its_goal_ends_in_the_air),
        TEST(it_flees_wanders_and_keeps_a_pace_without_falling),
        TEST(it_is_stuck_when_its_body_does_not_do_what_the_step_function_says),
        TEST(what_a_jumper_cannot_do_is_refused_with_its_reason),
        TEST(a_world_restored_in_mid_jump_and_mid_mending_carries_on_the_same),
        TEST(a_world_that_is_wound_back_mends_as_it_did_before),
        TEST(threads_change_nothing),
        TEST(going_over_old_ground_allocates_nothing),
        TEST(a_failed_allocation_is_reported_and_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
