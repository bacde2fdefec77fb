/* "go" and "patrol" with the real motion layer: places out of reach, and places that are taken. */
#include "paddock.h"

enum {
    HERD = 30
};

static const lam_vec2 middle = {0, 0};

/* Round (20, 0), with no way in. */
static void build_pen(paddock *farm) {
    paddock_wall(farm, (lam_vec2){14, -6}, (lam_vec2){26, 6});
    lam_terrain_fill_rectangle(farm->terrain, (lam_vec2){16, -4}, (lam_vec2){24, 4}, 1, NULL);
}

static uint32_t count_messages(paddock *farm, lam_topic topic) {
    uint32_t count = 0;
    for (lam_message message; lam_bus_next(farm->world, topic, &message);) {
        count++;
    }
    return count;
}

static void go_fails_as_near_as_it_can_come_to_a_place_out_of_reach(void) {
    for (int stays = 0; stays < 2; stays++) {
        paddock farm = {.motion = {.navigate = {.stay = stays}}};
        REQUIRE(paddock_open(&farm));
        build_pen(&farm);
        const lam_entry_def entries[] = {
            {"visit", NULL, "go", .point = &(lam_vec2){19, 0}, .once = true},
            {"home", NULL, "go", .point = &(lam_vec2){-10, 0}},
        };
        const lam_agent sheep = paddock_spawn(&farm, paddock_breed(&farm, entries, 2), 0, 0);
        for (int i = 0; i < 300 && paddock_result(&farm, sheep) == LAM_RESULT_RUNNING; i++) {
            paddock_run(&farm, 0);
        }
        CHECK_INT(paddock_result(&farm, sheep), LAM_RESULT_FAILED);
        CHECK_NEAR(paddock_body(&farm, sheep).position.x, stays ? 0 : 12.5, 1);
        paddock_run(&farm, 6);
        CHECK_BETWEEN(paddock_distance(&farm, sheep, (lam_vec2){-10, 0}), 0, 1);
        paddock_close(&farm);
    }
}

static void go_tries_again_and_gets_there_once_a_way_opens(void) {
    paddock farm = {0};
    REQUIRE(paddock_open(&farm));
    build_pen(&farm);
    const lam_entry_def visit = {"visit", NULL, "go", .point = &(lam_vec2){19, 0}};
    const lam_agent sheep = paddock_spawn(&farm, paddock_breed(&farm, &visit, 1), 0, 0);
    paddock_run(&farm, 6);
    CHECK_INT(paddock_result(&farm, sheep), LAM_RESULT_FAILED);
    lam_terrain_fill_rectangle(farm.terrain, (lam_vec2){24, -3}, (lam_vec2){26, 3}, 1, NULL);
    paddock_run(&farm, 10);
    CHECK_INT(paddock_result(&farm, sheep), LAM_RESULT_SUCCEEDED);
    CHECK_BETWEEN(paddock_distance(&farm, sheep, *visit.point), 0, 1);
    paddock_close(&farm);
}

static void a_patrol_passes_over_each_point_that_is_out_of_reach(void) {
    paddock farm = {0};
    REQUIRE(paddock_open(&farm) &&
            lam_bus_listen(farm.world, &(lam_listener_def){LAM_TOPIC_UNREACHABLE}).id);
    build_pen(&farm);
    const lam_vec2 route[] = {{19, 0}, {21, 2}, {0, 12}};
    const lam_entry_def rounds = {"rounds", NULL, "patrol", .once = true,
                                  .settings = &(lam_patrol_def){route, 3, .laps = 2}};
    const lam_agent sheep = paddock_spawn(&farm, paddock_breed(&farm, &rounds, 1), 0, 0);
    paddock_run(&farm, 25);
    CHECK_INT(paddock_result(&farm, sheep), LAM_RESULT_SUCCEEDED);
    CHECK_INT(count_messages(&farm, LAM_TOPIC_UNREACHABLE), 4);
    CHECK_BETWEEN(paddock_distance(&farm, sheep, route[2]), 0, 1);
    paddock_close(&farm);
}

static void spawn_herd(paddock *farm, const lam_entry_def *entry, lam_agent *herd) {
    const lam_archetype breed = paddock_breed(farm, entry, 1);
    for (uint32_t i = 0; i < HERD; i++) {
        const lam_vec2 at = lam_vec2_scale(lam_vec2_from_angle(2.4f * (float)i), 14 + (float)i / 2);
        herd[i] = paddock_spawn(farm, breed, at.x, at.y);
    }
}

/* Without `once` the entry begins again as soon as it has succeeded. */
static void a_herd_sent_to_one_place_all_succeed_and_lie_still(void) {
    for (int once = 0; once < 2; once++) {
        paddock farm = {.motion = {.avoid = {LAM_AVOID_CROWD}}};
        REQUIRE(paddock_open(&farm));
        lam_agent herd[HERD];
        spawn_herd(&farm, &(lam_entry_def){"gather", NULL, "go", .point = &middle, .once = once},
                   herd);
        paddock_run(&farm, 30);
        lam_vec2 places[HERD];
        for (uint32_t i = 0; i < HERD; i++) {
            places[i] = paddock_body(&farm, herd[i]).position;
        }
        paddock_run(&farm, 3);
        for (uint32_t i = 0; i < HERD; i++) {
            CHECK_INT(paddock_result(&farm, herd[i]), LAM_RESULT_SUCCEEDED);
            CHECK_BETWEEN(paddock_distance(&farm, herd[i], middle), 0, 12);
            CHECK_BETWEEN(paddock_distance(&farm, herd[i], places[i]), 0, 0.05);
        }
        paddock_close(&farm);
    }
}

static void a_patrol_moves_on_from_a_point_that_a_herd_has_taken(void) {
    paddock farm = {.motion = {.avoid = {LAM_AVOID_CROWD}}};
    REQUIRE(paddock_open(&farm));
    lam_agent herd[HERD];
    spawn_herd(&farm, &(lam_entry_def){"gather", NULL, "go", .point = &middle}, herd);
    paddock_run(&farm, 10);
    const lam_vec2 route[] = {middle, {30, 10}};
    const lam_entry_def rounds = {"rounds", NULL, "patrol", .once = true,
                                  .settings = &(lam_patrol_def){route, 2, .laps = 1}};
    const lam_agent sheep = paddock_spawn(&farm, paddock_breed(&farm, &rounds, 1), 30, 0);
    paddock_run(&farm, 15);
    CHECK_INT(paddock_result(&farm, sheep), LAM_RESULT_SUCCEEDED);
    CHECK_BETWEEN(paddock_distance(&farm, sheep, route[1]), 0, 1.5);
    paddock_close(&farm);
}

/* A group's body is all zeros, but it is no more at the origin than anywhere else. */
static void a_group_is_not_taken_to_be_at_the_origin(void) {
    const char *const actions[] = {"go", "seek", "flee", "orbit"};
    for (uint32_t i = 0; i < LAM_COUNT(actions); i++) {
        paddock farm = {0};
        REQUIRE(paddock_open(&farm));
        const bool steers = i == 3;
        const lam_entry_def entry = {"march",
                                     NULL,
                                     actions[i],
                                     NULL,
                                     steers ? NULL : &(lam_move_def){.distance = 2},
                                     &(lam_vec2){i == 2 ? 9 : 1, 0}};
        const lam_behavior_def stack = {&entry, 1};
        const lam_archetype kind = lam_archetype_create(
            farm.world, &(lam_archetype_def){"squad", .layers = {lam_behavior_use(&stack)},
                                             .game_reads = "move"});
        const lam_agent squad = lam_agent_spawn(farm.world, kind, NULL);
        lam_world_step(farm.world);
        CHECK_INT(paddock_result(&farm, squad), steers ? LAM_RESULT_FAILED : LAM_RESULT_RUNNING);
        CHECK_CONTAINS(farm.report.message, steers ? "which a group lacks" : "");
        lam_world_destroy(farm.world);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(go_fails_as_near_as_it_can_come_to_a_place_out_of_reach),
        TEST(go_tries_again_and_gets_there_once_a_way_opens),
        TEST(a_patrol_passes_over_each_point_that_is_out_of_reach),
        TEST(a_herd_sent_to_one_place_all_succeed_and_lie_still),
        TEST(a_patrol_moves_on_from_a_point_that_a_herd_has_taken),
        TEST(a_group_is_not_taken_to_be_at_the_origin),
    };
    return test_run(cases, LAM_COUNT(cases));
}
