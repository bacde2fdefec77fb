/* The steering actions, from perception through to a walker's drive. */
#include "paddock.h"

#include <lamina/techniques/navigate/flow.h>

static const lam_vec2 origin = {0, 0};

static lam_agent lone_sheep(paddock *farm, const lam_entry_def *entry, float x, float y) {
    REQUIRE(farm->world || paddock_open(farm));
    return paddock_spawn(farm, paddock_breed(farm, entry, 1), x, y);
}

static void check_at_rest(paddock *farm, lam_agent sheep, float x, float y, float within) {
    CHECK_BETWEEN(paddock_distance(farm, sheep, lam_vec2_make(x, y)), 0, within);
    CHECK_NEAR(lam_vec2_length(paddock_body(farm, sheep).velocity), 0, 0);
    CHECK_BETWEEN(farm->zigzags, 0, 2);
}

static void it_follows_a_leader_round_a_wall_and_stops_behind_it(void) {
    paddock farm = {0};
    const lam_agent sheep =
        lone_sheep(&farm, &(lam_entry_def){"tail", NULL, "follow", "lamb"}, -20, -10);
    paddock_wall(&farm, (lam_vec2){-30, -4}, (lam_vec2){-10, -2});
    const lam_agent lamb = paddock_thing(&farm, "lamb", (lam_body){{-20, 5}, {3, 0}});
    paddock_run(&farm, 12);
    CHECK_BETWEEN(paddock_distance(&farm, sheep, (lam_vec2){11, 5}), 0, 1.2);
    CHECK_NEAR(paddock_body(&farm, sheep).velocity.x, 3, 0.05);
    farm.zigzags = 0;
    lam_agent_set_body(farm.world, lamb,
                       &(lam_body){{16, 5}, .radius = 1, .tags = paddock_body(&farm, lamb).tags});
    paddock_run(&farm, 3);
    check_at_rest(&farm, sheep, 11, 5, 1.2f);
    paddock_close(&farm);
}

static void it_holds_an_offset_and_matches_a_velocity(void) {
    paddock farm = {0};
    const lam_steering_def wing = {.offset = {-2, 4}};
    const lam_agent wingman =
        lone_sheep(&farm, &(lam_entry_def){"wing", NULL, "follow", "lamb", &wing}, 0, -30);
    const lam_agent mimic =
        lone_sheep(&farm, &(lam_entry_def){"mimic", NULL, "match", "lamb"}, 20, -30);
    paddock_thing(&farm, "lamb", (lam_body){{0, -20}, {0, 4}});
    paddock_run(&farm, 10);
    CHECK_BETWEEN(paddock_distance(&farm, wingman, (lam_vec2){-4, 18}), 0, 0.4);
    CHECK_BETWEEN(paddock_distance(&farm, mimic, (lam_vec2){20, 10}), 0, 0.5);
    CHECK_BETWEEN(farm.zigzags, 0, 2);
    paddock_close(&farm);
}

static void it_stands_between_a_ward_and_a_threat_and_fails_without_the_ward(void) {
    paddock farm = {0};
    const lam_steering_def shield = {.ward = "lamb", .distance = 4};
    const lam_agent sheep =
        lone_sheep(&farm, &(lam_entry_def){"shield", NULL, "interpose", "wolf", &shield}, 9, 9);
    paddock_thing(&farm, "wolf", (lam_body){{-20, 0}});
    paddock_run(&farm, 0.2f);
    CHECK_INT(paddock_result(&farm, sheep), LAM_RESULT_FAILED);
    paddock_thing(&farm, "lamb", (lam_body){origin});
    paddock_run(&farm, 5);
    check_at_rest(&farm, sheep, -4, 0, 0.3f);
    paddock_close(&farm);
}

static void it_hides_behind_a_rock_that_it_perceives(void) {
    paddock farm = {0};
    const lam_steering_def cover = {.others = "rocks"};
    const lam_agent sheep =
        lone_sheep(&farm, &(lam_entry_def){"cower", NULL, "hide", "wolf", &cover}, -8, 0);
    paddock_thing(&farm, "wolf", (lam_body){{-25, 0}});
    /* More than a force heeds, and the one that serves comes last. */
    for (int i = 0; i < LAM_MAX_FORCE_OTHERS + 6; i++) {
        paddock_thing(&farm, "rock", (lam_body){{(float)i - 35, 35}, .radius = 0.3f});
    }
    paddock_thing(&farm, "rock", (lam_body){origin, .radius = 3});
    for (int i = 0; i < 300; i++) {
        paddock_run(&farm, 0);
        CHECK(paddock_distance(&farm, sheep, origin) > 4);
    }
    check_at_rest(&farm, sheep, 5, 0, 0.3f);
    paddock_close(&farm);
}

static void it_hides_behind_a_wall_and_moves_on_as_the_threat_comes_round(void) {
    paddock farm = {0};
    const lam_agent sheep =
        lone_sheep(&farm, &(lam_entry_def){"cower", NULL, "hide", "wolf"}, 3, 9);
    lam_body wolf = {{-25, 0}, .radius = 1, .tags = lam_world_tags(farm.world, "wolf")};
    const lam_agent threat = paddock_thing(&farm, "wolf", wolf);
    paddock_run(&farm, 0.2f);
    CHECK_INT(paddock_result(&farm, sheep), LAM_RESULT_FAILED);
    paddock_wall(&farm, (lam_vec2){-3, -3}, (lam_vec2){3, 3});
    for (int i = 0; i < 8; i++) {
        wolf.position = lam_vec2_scale(lam_vec2_from_angle((float)i * LAM_TAU / 8), -25);
        lam_agent_set_body(farm.world, threat, &wolf);
        paddock_run(&farm, 4);
        const lam_vec2 sight =
            lam_vec2_subtract(paddock_body(&farm, sheep).position, wolf.position);
        CHECK(lam_walls_cast(lam_world_walls(farm.world), lam_world_plane(farm.world),
                             wolf.position, sight, NULL));
        CHECK_NEAR(lam_vec2_length(paddock_body(&farm, sheep).velocity), 0, 0);
    }
    paddock_close(&farm);
}

static void it_orbits_at_the_speed_that_its_vehicle_has(void) {
    paddock farm = {.motion = {.settings = &(lam_walker){.top_speed = 12}}};
    const lam_steering_def ring = {.distance = 10, .pace = 0.5f, .reverse = true};
    const lam_agent sheep =
        lone_sheep(&farm, &(lam_entry_def){"ring", NULL, "orbit", NULL, &ring, &origin}, 2, 0);
    paddock_run(&farm, 6);
    const lam_body body = paddock_body(&farm, sheep);
    CHECK_NEAR(lam_vec2_length(body.position), 10, 0.1);
    CHECK_NEAR(lam_vec2_cross(body.position, body.velocity), -10 * 6, 1);
    CHECK_INT(farm.zigzags, 0);
    paddock_close(&farm);
}

static void it_follows_a_lane_to_its_end_and_then_a_flow_field_round_a_wall(void) {
    paddock farm = {0};
    REQUIRE(paddock_open(&farm));
    paddock_wall(&farm, (lam_vec2){0, -10}, (lam_vec2){2, 10});
    lam_flow *flow = lam_flow_create(farm.terrain, NULL, NULL);
    const lam_flow_goal pond = {{15.5f, 0.5f}};
    REQUIRE(flow && lam_flow_aim(flow, &(lam_flow_def){&pond, 1, .radius = 1}, NULL) == LAM_OK &&
            lam_flow_run(flow, NULL, NULL) == LAM_OK);
    const lam_direction_field field = lam_flow_directions(flow);
    CHECK_INT(lam_direction_field_register(farm.world, "pond", &field), LAM_OK);
    const lam_vec2 route[] = {{-30, 20}, {-30, 0}, {-15, 0}};
    const lam_step_def steps[] = {
        {"follow_lane", .settings = &(lam_steering_def){.route = route, 3, .width = 4}},
        {"follow_field", .settings = &(lam_steering_def){.field = "pond"}},
    };
    const lam_agent sheep =
        lone_sheep(&farm, &(lam_entry_def){"drink", .steps = steps, 2}, -30, 20);
    lam_entry_info info = {0};
    for (int i = 0; i < 600 && info.step == 0; i++) {
        paddock_run(&farm, 0);
        lam_behavior_inspect(farm.world, sheep, 0, &info);
    }
    CHECK_BETWEEN(paddock_distance(&farm, sheep, route[2]), 0, 0.5);
    for (int i = 0; i < 600; i++) {
        paddock_run(&farm, 0);
        const lam_vec2 at = paddock_body(&farm, sheep).position;
        CHECK(fabsf(at.x - 1) > 1.5f || fabsf(at.y) > 10.5f);
    }
    check_at_rest(&farm, sheep, 15.5f, 0.5f, 1.5f);
    lam_flow_destroy(flow);
    paddock_close(&farm);
}

static float nearest_pair(const paddock *farm, const lam_agent *herd, uint32_t count) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            nearest = lam_min(
                nearest, paddock_distance(farm, herd[i], paddock_body(farm, herd[j]).position));
        }
    }
    return nearest;
}

static void a_queue_is_served_in_order_and_nobody_touches(void) {
    paddock farm = {0};
    REQUIRE(paddock_open(&farm));
    const lam_entry_def entry = {"wait", NULL, "queue", NULL, &(lam_steering_def){"mates"},
                                 &origin};
    const lam_archetype breed = paddock_breed(&farm, &entry, 1);
    lam_agent herd[6];
    for (uint32_t i = 0; i < LAM_COUNT(herd); i++) {
        herd[i] = paddock_spawn(&farm, breed, 30 - 4 * (float)i, (float)(i % 2));
    }
    for (uint32_t left = LAM_COUNT(herd); left > 0; left--) {
        paddock_run(&farm, 3);
        CHECK_BETWEEN(nearest_pair(&farm, herd, left), 2.5, INFINITY);
        for (uint32_t i = 0; i < left; i++) {
            CHECK_INT(paddock_result(&farm, herd[i]) == LAM_RESULT_SUCCEEDED, i == left - 1);
        }
        lam_agent_remove(farm.world, herd[left - 1]);
    }
    paddock_close(&farm);
}

static void a_flock_keeps_together_apart_and_off_the_walls(void) {
    for (uint32_t seed = 0; seed < 3; seed++) {
        paddock farm = {{.seed = seed}};
        REQUIRE(paddock_open(&farm));
        paddock_wall(&farm, (lam_vec2){-40, -40}, (lam_vec2){40, 40});
        lam_terrain_fill_rectangle(farm.terrain, (lam_vec2){-36, -36}, (lam_vec2){36, 36}, 1, NULL);
        const lam_entry_def entry = {"graze", NULL, "flock",
                                     .settings = &(lam_steering_def){"mates"}};
        const lam_archetype breed = paddock_breed(&farm, &entry, 1);
        lam_agent herd[12];
        for (uint32_t i = 0; i < LAM_COUNT(herd); i++) {
            herd[i] = paddock_spawn(&farm, breed, (float)(i % 4) * 5, (float)(i - i % 4));
        }
        float agreement = 0;
        for (int step = 0; step < 100; step++) {
            paddock_run(&farm, 0.2f);
            CHECK_BETWEEN(nearest_pair(&farm, herd, LAM_COUNT(herd)), 1.9, 5);
            for (uint32_t i = 0; i < LAM_COUNT(herd); i++) {
                const lam_body body = paddock_body(&farm, herd[i]);
                CHECK(fabsf(body.position.x) < 35 && fabsf(body.position.y) < 35);
                agreement +=
                    lam_vec2_dot(body.velocity, paddock_body(&farm, herd[0]).velocity) / 1200;
            }
        }
        CHECK_BETWEEN(agreement, 0.4 * 8 * 8, 8 * 8);
        CHECK_BETWEEN(farm.zigzags, 0, 2 * LAM_COUNT(herd));
        paddock_close(&farm);
    }
}

static void a_flock_that_thinks_seldom_still_comes_to_rest_round_its_target(void) {
    for (int tenths = 0; tenths <= 2; tenths++) {
        paddock farm = {.interval = (float)tenths / 10};
        REQUIRE(paddock_open(&farm));
        const lam_entry_def entry = {"gather", NULL, "flock", NULL, &(lam_steering_def){"mates"},
                                     &origin};
        const lam_archetype breed = paddock_breed(&farm, &entry, 1);
        lam_agent herd[8];
        for (uint32_t i = 0; i < LAM_COUNT(herd); i++) {
            herd[i] = paddock_spawn(&farm, breed, 20 + (float)(i % 4) * 4, (float)i);
        }
        paddock_run(&farm, 25);
        CHECK_BETWEEN(nearest_pair(&farm, herd, LAM_COUNT(herd)), 2, 5);
        for (uint32_t i = 0; i < LAM_COUNT(herd); i++) {
            CHECK_BETWEEN(paddock_distance(&farm, herd[i], origin), 0, 8);
            CHECK_NEAR(lam_vec2_length(paddock_body(&farm, herd[i]).velocity), 0, 0);
        }
        paddock_close(&farm);
    }
}

/* The mean velocity, once it is under way, under a far pull along each axis. */
static lam_vec2 pulled(lam_combine_def def, lam_force_def first, float tick_rate) {
    paddock farm = {{.tick_rate = tick_rate}, {.navigate = {.method = LAM_NAVIGATE_STRAIGHT}}};
    first.point = &(lam_vec2){1e6f, 0};
    const lam_force_def forces[] = {first, {LAM_FORCE_SEEK, .point = &(lam_vec2){0, 1e6f}}};
    def.forces = forces;
    def.force_count = 2;
    const lam_agent sheep =
        lone_sheep(&farm, &(lam_entry_def){"torn", NULL, "combine", NULL, &def}, 0, 0);
    paddock_run(&farm, 2);
    const lam_vec2 from = paddock_body(&farm, sheep).position;
    const float seconds = def.by == LAM_COMBINE_DITHER ? 100 : 2;
    paddock_run(&farm, seconds);
    const lam_vec2 moved = lam_vec2_subtract(paddock_body(&farm, sheep).position, from);
    CHECK_INT(farm.zigzags, 0);
    paddock_close(&farm);
    return lam_vec2_scale(moved, 1 / seconds);
}

static void check_pull(lam_vec2 mean, float x, float y, float within) {
    CHECK_NEAR(mean.x, x, within);
    CHECK_NEAR(mean.y, y, within);
}

static void forces_combine_by_sum_by_priority_or_by_dithering(void) {
    const lam_combine_def sum = {0};
    const lam_combine_def priority = {.by = LAM_COMBINE_PRIORITY};
    const lam_combine_def dither = {.by = LAM_COMBINE_DITHER};
    for (int rate = 30; rate <= 120; rate *= 2) {
        const float ticks = (float)rate;
        check_pull(pulled(sum, (lam_force_def){.weight = 0.75f}, ticks), 4.8f, 6.4f, 0.01f);
        check_pull(pulled(sum, (lam_force_def){.when = "wolf.known"}, ticks), 0, 8, 0.01f);
        check_pull(pulled(priority, (lam_force_def){.degree = "0.25"}, ticks), 2, 6, 0.01f);
        check_pull(pulled(priority, (lam_force_def){.with = {.pace = 0.5f}}, ticks), 4, 4, 0.01f);
        check_pull(
            pulled((lam_combine_def){.by = priority.by, .budget = 0.5f}, (lam_force_def){0}, ticks),
            4, 0, 0.01f);
        check_pull(pulled(dither, (lam_force_def){.chance = 0.25f}, ticks), 2, 6, 0.5f);
    }
}

static const char *urge_of(const paddock *farm, lam_agent sheep) {
    const lam_name *urge = lam_fact_get(farm->world, sheep, lam_fact_find(farm->world, "urge"),
                                        lam_type_table(LAM_NAME));
    REQUIRE(urge != NULL);
    return lam_world_name_text(farm->world, *urge);
}

static void a_guard_outweighs_any_force_and_the_leading_one_is_published(void) {
    const lam_force_def forces[] = {
        {LAM_FORCE_CONTAIN, .point = &origin, .name = "fence", .with = {.size = {30, 30}}},
        {LAM_FORCE_FLEE, "wolf", .weight = 100, .with = {.range = 30}},
        {LAM_FORCE_ARRIVE, .name = "home"},
    };
    const lam_combine_def def = {forces, 3, LAM_COMBINE_PRIORITY, .publish = "urge"};
    paddock farm = {0};
    const lam_agent sheep =
        lone_sheep(&farm, &(lam_entry_def){"live", NULL, "combine", NULL, &def, &origin}, -9, 0);
    paddock_run(&farm, 0.5f);
    CHECK_TEXT(urge_of(&farm, sheep), "home");
    paddock_run(&farm, 3);
    check_at_rest(&farm, sheep, 0, 0, 0.5f);
    CHECK_TEXT(urge_of(&farm, sheep), "");
    paddock_thing(&farm, "wolf", (lam_body){{-5, 0}});
    paddock_run(&farm, 0.5f);
    CHECK_TEXT(urge_of(&farm, sheep), "flee");
    paddock_run(&farm, 5);
    check_at_rest(&farm, sheep, 13.75f, 0, 0.2f);
    paddock_close(&farm);
}

int main(void) {
    const test_case cases[] = {
        TEST(it_follows_a_leader_round_a_wall_and_stops_behind_it),
        TEST(it_holds_an_offset_and_matches_a_velocity),
        TEST(it_stands_between_a_ward_and_a_threat_and_fails_without_the_ward),
        TEST(it_hides_behind_a_rock_that_it_perceives),
        TEST(it_hides_behind_a_wall_and_moves_on_as_the_threat_comes_round),
        TEST(it_orbits_at_the_speed_that_its_vehicle_has),
        TEST(it_follows_a_lane_to_its_end_and_then_a_flow_field_round_a_wall),
        TEST(a_queue_is_served_in_order_and_nobody_touches),
        TEST(a_flock_keeps_together_apart_and_off_the_walls),
        TEST(a_flock_that_thinks_seldom_still_comes_to_rest_round_its_target),
        TEST(forces_combine_by_sum_by_priority_or_by_dithering),
        TEST(a_guard_outweighs_any_force_and_the_leading_one_is_published),
    };
    return test_run(cases, LAM_COUNT(cases));
}
