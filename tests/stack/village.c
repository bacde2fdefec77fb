/* Behavior and motion must agree on what is near enough, where there are walls and buildings. */
#include "arena.h"

#include <lamina/layers/motion/march.h>

#include <string.h>

enum {
    LONG_ENOUGH = 1800,
};

static const lam_vec2 beyond_wall = {8, 1.5f};
static const lam_vec2 hall = {15.5f, 7.5f}; /* the middle of a solid building, three cells wide */

static arena open_village(void) {
    const arena game = arena_open((lam_vec2){0, 0});
    lam_terrain *map = lam_terrain_create(&(lam_terrain_def){20, 12}, NULL);
    lam_terrain_fill_rectangle(map, (lam_vec2){6, 0}, (lam_vec2){7, 7}, LAM_TERRAIN_BLOCKED, NULL);
    lam_terrain_fill_rectangle(map, (lam_vec2){14, 6}, (lam_vec2){17, 9}, LAM_TERRAIN_BLOCKED,
                               NULL);
    REQUIRE(lam_navigation_add(game.world, &(lam_navigation_def){.terrain = map, .walls = true}) ==
            LAM_OK);
    return game;
}

static void cast_villager(arena *game, const lam_entry_def *entry, lam_navigate_method method) {
    const lam_perception_def senses = {&(lam_percept_def){"place", .through_walls = true}, 1};
    const lam_behavior_def stack = {entry, 1};
    const lam_motion_def legs = {.navigate.method = method};
    const lam_archetype_def def = {
        "villager",
        .layers = {lam_perception_use(&senses), lam_behavior_use(&stack), lam_motion_use(&legs)}};
    arena_cast(game, &def, (lam_body){{5, 1.5f}, .radius = 0.3f});
}

static void only_a_ghost_is_near_enough_through_a_wall(void) {
    const lam_move_def near = {.distance = 4};
    const lam_entry_def entries[] = {
        {"walk", NULL, "go", .settings = &near, .point = &beyond_wall},
        {"walk", NULL, "seek", .settings = &near, .point = &beyond_wall},
        {"walk", NULL, "pursue", .settings = &near, .point = &beyond_wall},
        {"walk", NULL, "intercept", .settings = &near, .point = &beyond_wall},
        {"walk", NULL, "patrol",
         .settings = &(lam_patrol_def){&beyond_wall, 1, .laps = 1, .distance = 4}},
    };
    for (uint32_t i = 0; i < 2 * LAM_COUNT(entries); i++) {
        const bool is_ghost = i % 2 != 0;
        arena game = open_village();
        cast_villager(&game, &entries[i / 2], is_ghost ? LAM_NAVIGATE_STRAIGHT : LAM_NAVIGATE_PATH);
        CHECK_INT(arena_finish(&game, LONG_ENOUGH), LAM_RESULT_SUCCEEDED);
        CHECK_INT(game.body.position.x < 6, is_ghost);
        CHECK_BETWEEN(arena_distance(&game, beyond_wall), 3, 4);
        lam_world_destroy(game.world);
    }
}

static void a_worker_gets_to_a_building_given_as_a_body_or_by_a_distance(void) {
    const lam_entry_def entries[] = {
        {"work", NULL, "go", "place"},
        {"work", NULL, "go", .settings = &(lam_move_def){.distance = 1.9f}, .point = &hall},
    };
    for (uint32_t i = 0; i < LAM_COUNT(entries); i++) {
        arena game = open_village();
        lam_bus_listen(game.world, &(lam_listener_def){LAM_TOPIC_UNREACHABLE});
        cast_villager(&game, &entries[i], LAM_NAVIGATE_PATH);
        arena_add_other(&game, (lam_body){hall, .radius = 1.5f});
        CHECK_INT(arena_finish(&game, LONG_ENOUGH), LAM_RESULT_SUCCEEDED);
        CHECK_BETWEEN(arena_distance(&game, hall), 1.78, 1.9);
        CHECK(!lam_bus_next(game.world, LAM_TOPIC_UNREACHABLE, &(lam_message){0}));
        lam_world_destroy(game.world);
    }
}

static void a_follower_comes_round_to_its_leaders_side_of_a_wall(void) {
    const lam_steering_def settings[] = {{.gap = 1.5f}, {.offset = {-2, 0}}, {.offset = {-1, 0}}};
    for (uint32_t i = 0; i < LAM_COUNT(settings); i++) {
        arena game = open_village();
        lam_bus_listen(game.world, &(lam_listener_def){LAM_TOPIC_UNREACHABLE});
        cast_villager(&game, &(lam_entry_def){"heel", NULL, "follow", "place", &settings[i]},
                      LAM_NAVIGATE_PATH);
        const lam_vec2 leader = {7.4f, 1.5f};
        arena_add_other(&game, (lam_body){leader, .radius = 0.3f});
        arena_run(&game, LONG_ENOUGH / 2);
        CHECK(game.body.position.x > 7);
        CHECK_BETWEEN(arena_distance(&game, leader), 0.6, 2.5);
        CHECK_NEAR(lam_vec2_length(game.body.velocity), 0, 0);
        CHECK(!lam_bus_next(game.world, LAM_TOPIC_UNREACHABLE, &(lam_message){0}));
        lam_world_destroy(game.world);
    }
}

static void the_trace_of_a_failed_errand_leads_to_what_motion_found(void) {
    arena game = open_village();
    lam_world_set_tracing(game.world, true);
    cast_villager(&game, &(lam_entry_def){"work", NULL, "go", .point = &hall}, LAM_NAVIGATE_PATH);
    lam_message finished = {0};
    for (uint32_t i = 0;
         i < LONG_ENOUGH && !lam_bus_next(game.world, LAM_TOPIC_FINISHED, &finished); i++) {
        arena_run(&game, 1);
    }
    int findings = 0;
    lam_cause_info link = {.reason = {"", .parent = finished.cause}};
    while (lam_cause_inspect(game.world, link.reason.parent, &link)) {
        findings += strcmp(link.reason.verb, "found no room on the map at the goal of") == 0;
    }
    CHECK_INT(findings, 1);
    lam_world_destroy(game.world);
}

static void a_squad_is_not_near_enough_through_a_wall(void) {
    arena game = open_village();
    const lam_entry_def walk = {"walk", NULL, "go", .settings = &(lam_move_def){.distance = 4},
                                .point = &beyond_wall};
    const lam_behavior_def stack = {&walk, 1};
    const lam_motion_def drill = {.formation = &(lam_squad_def){LAM_FORMATION_COLUMN}};
    const lam_archetype_def squad = {"squad",
                                     .layers = {lam_behavior_use(&stack), lam_motion_use(&drill)}};
    const lam_agent group =
        lam_agent_spawn(game.world, lam_archetype_create(game.world, &squad), NULL);
    const lam_motion_def legs = {.marches = true};
    arena_cast(&game, &(lam_archetype_def){"soldier", .layers = {lam_motion_use(&legs)}},
               (lam_body){{2, 1.5f}, .radius = 0.3f});
    lam_agent_join(game.world, game.agent, group);
    CHECK_INT(arena_finish(&game, LONG_ENOUGH), LAM_RESULT_SUCCEEDED);
    CHECK(game.body.position.x > 7);
    CHECK_BETWEEN(arena_distance(&game, beyond_wall), 3, 4.3);
    lam_world_destroy(game.world);
}

int main(void) {
    const test_case cases[] = {
        TEST(only_a_ghost_is_near_enough_through_a_wall),
        TEST(a_worker_gets_to_a_building_given_as_a_body_or_by_a_distance),
        TEST(a_follower_comes_round_to_its_leaders_side_of_a_wall),
        TEST(the_trace_of_a_failed_errand_leads_to_what_motion_found),
        TEST(a_squad_is_not_near_enough_through_a_wall),
    };
    return test_run(cases, LAM_COUNT(cases));
}
