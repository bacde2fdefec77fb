#include "stage.h"

#include <lamina/core/detail.h>

#include <lamina/core/describe.h>

static bool sees_at(const stage *scene, lam_agent thing, float x, float y) {
    stage_move(scene, thing, x, y);
    stage_run(scene, 1);
    return stage_percept(scene).visible;
}

static lam_agent throw_rock(const stage *scene, lam_vec2 position, lam_vec2 velocity) {
    return lam_agent_spawn(scene->world, scene->thing,
                           &(lam_body){.position = position, .velocity = velocity, .radius = 1.5f});
}

static void a_percept_describes_what_is_seen(void) {
    stage scene = stage_with((lam_percept_def){.tags = "thing", .range = 17});
    const lam_agent rock = throw_rock(&scene, (lam_vec2){10, 0}, (lam_vec2){-4, 0});
    stage_run(&scene, 1);
    const lam_percept seen = stage_percept(&scene);
    CHECK(seen.visible && seen.known && lam_agent_equal(seen.agent, rock));
    CHECK_NEAR(seen.position.x, 10, 0);
    CHECK_NEAR(seen.velocity.x, -4, 0);
    CHECK_NEAR(seen.radius, 1.5, 0);
    CHECK_NEAR(seen.distance, 10, 0);
    CHECK_NEAR(seen.age, 0, 0);
    CHECK_NEAR(seen.strength, 0.5, 1e-6);
    CHECK_NEAR(seen.impact, 2, 1e-5);
    CHECK_INT(seen.count, 1);
    stage_close(&scene);
}

static void sight_ends_at_its_range_its_cone_and_a_wall(void) {
    stage scene = stage_with((lam_percept_def){.range = 10, .angle = lam_radians(90)});
    const lam_agent thing = stage_put(&scene, 0, 0);
    CHECK(sees_at(&scene, thing, 9.9f, 0));
    CHECK(!sees_at(&scene, thing, 10.1f, 0));
    CHECK(sees_at(&scene, thing, 5, -4.9f));
    CHECK(!sees_at(&scene, thing, 5, 5.1f));
    CHECK(!sees_at(&scene, thing, -1, 0));
    stage_raise_wall(&scene, 3, 1);
    CHECK(!sees_at(&scene, thing, 6, 1.9f));
    CHECK(sees_at(&scene, thing, 6, 2.1f));
    stage_close(&scene);
}

static void sight_through_walls_casts_no_ray(void) {
    stage scene = stage_with((lam_percept_def){.through_walls = true});
    stage_raise_wall(&scene, 3, 100);
    CHECK(sees_at(&scene, stage_put(&scene, 0, 0), 6, 0));
    CHECK_INT(scene.rays, 0);
    stage_close(&scene);
}

static void sight_and_impacts_cross_the_wrap(void) {
    stage scene = stage_open((lam_world_def){.plane = {.wrap = {100, 80}}});
    const lam_percept_def eyes = {.range = 12, .angle = 1};
    scene.watcher = stage_spawn(&scene, stage_kind_with(&scene, "watcher", eyes), 95, 0);
    throw_rock(&scene, (lam_vec2){5, 0}, (lam_vec2){-8, 0});
    stage_run(&scene, 1);
    CHECK_NEAR(stage_percept(&scene).distance, 10, 1e-4);
    CHECK_NEAR(stage_percept(&scene).impact, 1, 1e-4);
    stage_raise_wall(&scene, 2, 5);
    stage_run(&scene, 1);
    CHECK(!stage_percept(&scene).visible);
    stage_close(&scene);
}

static void tags_and_teams_choose_what_is_seen(void) {
    const uint32_t expected[] = {[LAM_RELATION_ANY] = 7,
                                 [LAM_RELATION_ALLY] = 1,
                                 [LAM_RELATION_ENEMY] = 2,
                                 [LAM_RELATION_NOT_ALLY] = 6};
    const uint32_t teams[] = {1, 2, 3, 0, 0, 0, 0};
    for (uint32_t i = 0; i < LAM_COUNT(expected); i++) {
        stage scene = stage_with((lam_percept_def){
            .tags = "thing", .ignore = "ghost", .relation = (lam_relation)i, .capacity = 16});
        for (uint32_t j = 0; j < LAM_COUNT(teams); j++) {
            lam_agent_spawn(scene.world, scene.thing, &(lam_body){.team = teams[j]});
        }
        lam_agent_spawn(scene.world, scene.thing,
                        &(lam_body){.team = 2, .tags = lam_world_tags(scene.world, "ghost")});
        stage_spawn(&scene, lam_agent_archetype(scene.world, scene.watcher), 1, 1);
        stage_run(&scene, 1);
        CHECK_INT(stage_percept(&scene).count, expected[i]);
        stage_close(&scene);
    }
}

static void an_agent_sees_neither_itself_nor_a_group(void) {
    stage scene = stage_with((lam_percept_def){0});
    lam_agent_spawn(scene.world, scene.thing, NULL);
    lam_agent_remove(scene.world, stage_put(&scene, 0, 0));
    stage_run(&scene, 1);
    CHECK(!stage_percept(&scene).known);
    stage_close(&scene);
}

static void hysteresis_keeps_a_thing_just_past_the_limits(void) {
    stage scene =
        stage_with((lam_percept_def){.range = 10, .angle = lam_radians(90), .hysteresis = 0.2f});
    const lam_agent thing = stage_put(&scene, 0, 0);
    CHECK(!sees_at(&scene, thing, 11, 0));
    CHECK(sees_at(&scene, thing, 9, 0));
    CHECK(sees_at(&scene, thing, 11, 0));
    CHECK(sees_at(&scene, thing, 4, 5));
    CHECK(!sees_at(&scene, thing, 12.1f, 0));
    CHECK(!sees_at(&scene, thing, 4, 5));
    stage_close(&scene);
}

static void the_foremost_does_not_flap_between_near_equals(void) {
    stage scene = stage_with((lam_percept_def){0});
    const lam_agent first = stage_put(&scene, 10, 0);
    const lam_agent second = stage_put(&scene, 0, 10.2f);
    for (uint32_t i = 0; i < 10; i++) {
        sees_at(&scene, second, 0, i % 2 == 0 ? 10.2f : 9.5f);
        CHECK(lam_agent_equal(stage_percept(&scene).agent, first));
    }
    sees_at(&scene, second, 0, 8.9f);
    CHECK(lam_agent_equal(stage_percept(&scene).agent, second));
    sees_at(&scene, second, 0, 10.5f);
    CHECK(lam_agent_equal(stage_percept(&scene).agent, second));
    stage_close(&scene);
}

static void a_thing_in_view_comes_before_a_nearer_memory(void) {
    stage scene = stage_with((lam_percept_def){.range = 10});
    const lam_agent near = stage_put(&scene, 1, 0);
    const lam_agent far = stage_put(&scene, 9, 0);
    stage_run(&scene, 1);
    CHECK(sees_at(&scene, near, 50, 0));
    CHECK(lam_agent_equal(stage_percept(&scene).agent, far));
    CHECK_INT(stage_percept(&scene).count, 2);
    stage_close(&scene);
}

static void the_soonest_impact_outranks_the_nearest_thing(void) {
    stage scene = stage_with((lam_percept_def){.rank = LAM_RANK_SOONEST, .capacity = 2});
    const lam_agent harmless = throw_rock(&scene, (lam_vec2){3, 0}, (lam_vec2){1, 0});
    const lam_agent slow = throw_rock(&scene, (lam_vec2){0, 6}, (lam_vec2){0, -1});
    const lam_agent fast = throw_rock(&scene, (lam_vec2){-42, 0}, (lam_vec2){20, 0});
    stage_run(&scene, 1);
    CHECK(lam_agent_equal(stage_percept(&scene).agent, fast));
    lam_agent_remove(scene.world, fast);
    stage_run(&scene, 1);
    CHECK(lam_agent_equal(stage_percept(&scene).agent, slow));
    lam_agent_remove(scene.world, slow);
    stage_run(&scene, 1);
    CHECK(lam_agent_equal(stage_percept(&scene).agent, harmless));
    CHECK_NEAR(stage_percept(&scene).impact, LAM_NEVER, 0);
    stage_close(&scene);
}

static void clearance_turns_a_near_miss_into_an_impact(void) {
    for (uint32_t i = 0; i < 2; i++) {
        stage scene = stage_with((lam_percept_def){.clearance = (float)i});
        throw_rock(&scene, (lam_vec2){10, 2.5f}, (lam_vec2){-10, 0});
        stage_run(&scene, 1);
        CHECK_INT(stage_percept(&scene).impact < LAM_NEVER, i);
        stage_close(&scene);
    }
}

static void a_crowd_costs_only_one_ray_for_each_place_in_memory(void) {
    stage scene = stage_with((lam_percept_def){.range = 100, .capacity = 4});
    stage_raise_wall(&scene, -50, 1);
    for (uint32_t i = 0; i < 50; i++) {
        stage_put(&scene, (float)(60 - i), 0);
    }
    stage_run(&scene, 10);
    CHECK_INT(scene.rays, 40);
    CHECK_NEAR(stage_percept(&scene).distance, 11, 0);
    stage_close(&scene);
}

static void a_thing_behind_a_hidden_crowd_is_still_found(void) {
    stage scene = stage_with((lam_percept_def){.range = 100, .capacity = 1});
    stage_raise_wall(&scene, 1, 100);
    for (uint32_t i = 0; i < 300; i++) {
        stage_put(&scene, 2, (float)i / 100);
    }
    const lam_agent open = stage_put(&scene, -90, 0);
    stage_run(&scene, 1);
    CHECK(lam_agent_equal(stage_percept(&scene).agent, open));
    stage_close(&scene);
}

typedef struct sketch {
    uint32_t lines;
    uint32_t red_rings;
    uint32_t rings_at_memory;
} sketch;

/* With a range and many agents it searches the index, and otherwise it walks through them all. */
static void a_dormant_thing_passes_out_of_view_until_it_wakes(void) {
    for (uint32_t i = 0; i < 2; i++) {
        stage scene = stage_with((lam_percept_def){.range = (float)i * 10});
        const lam_detail_level levels[] = {{"near", .within = 50}, {"away", .dormant = true}};
        const lam_archetype kind = lam_archetype_create(
            scene.world, &(lam_archetype_def){.name = "sleeper",
                                              .tags = "thing",
                                              .detail = &(lam_detail_def){levels, 2}});
        for (uint32_t j = 0; j < 20; j++) {
            stage_spawn(&scene, kind, 3, (float)j);
        }
        stage_run(&scene, 1);
        CHECK(stage_percept(&scene).visible);
        lam_world_set_viewpoints(scene.world, &(lam_viewpoint){{1000, 0}}, 1);
        stage_run(&scene, 120);
        CHECK(stage_percept(&scene).known && !stage_percept(&scene).visible);
        lam_world_set_viewpoints(scene.world, &(lam_viewpoint){{0, 0}}, 1);
        stage_run(&scene, 30);
        CHECK(stage_percept(&scene).visible);
        stage_close(&scene);
    }
}

static void a_new_body_in_a_remembered_ones_place_is_seen(void) {
    stage scene = stage_with((lam_percept_def){.range = 10, .list = true});
    for (uint32_t i = 0; i < 20; i++) {
        stage_put(&scene, 100, 0);
    }
    const lam_agent old = stage_put(&scene, 3, 0);
    stage_run(&scene, 1);
    stage_move(&scene, old, 100, 0);
    stage_run(&scene, 1);
    lam_agent_remove(scene.world, old);
    const lam_agent heir = stage_put(&scene, 4, 0);
    REQUIRE(heir.index == old.index);
    stage_run(&scene, 2);
    CHECK(stage_lists(&scene, old) && stage_lists(&scene, heir));
    CHECK_INT(stage_percept(&scene).count, 2);
    stage_close(&scene);
}

static void count_line(void *user, lam_vec2 from, lam_vec2 to, lam_color color) {
    (void)from;
    (void)to;
    (void)color;
    ((sketch *)user)->lines++;
}

static void count_ring(void *user, lam_vec2 center, float radius, lam_color color) {
    sketch *drawn = user;
    drawn->red_rings += color.red > 2 * color.green && center.x == 8;
    drawn->rings_at_memory += center.x == 5 && center.y == 1 && radius > 0;
}

static void drawing_shows_the_cone_memories_and_threats(void) {
    stage scene = stage_with((lam_percept_def){.range = 10, .angle = 2, .rank = LAM_RANK_SOONEST});
    const lam_agent thing = stage_put(&scene, 5, 1);
    throw_rock(&scene, (lam_vec2){8, 0}, (lam_vec2){-4, 0});
    stage_run(&scene, 1);
    sees_at(&scene, thing, -30, 0);
    sketch drawn = {0};
    lam_agent_draw(scene.world, scene.watcher, "perception",
                   &(lam_draw){.line = count_line, .circle = count_ring, .user = &drawn});
    CHECK(drawn.lines > 3);
    CHECK_INT(drawn.red_rings, 1);
    CHECK_INT(drawn.rings_at_memory, 1);
    stage_close(&scene);
}

static void the_description_lists_each_percept(void) {
    stage scene = stage_with((lam_percept_def){.tags = "thing", .range = 12});
    lam_writer text = {0};
    REQUIRE(lam_world_describe(scene.world, LAM_DESCRIBE_TEXT, &text) == LAM_OK);
    CHECK_CONTAINS((const char *)text.bytes, "it: sight of thing within 12, polled");
    lam_writer_release(&text);
    stage_close(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_percept_describes_what_is_seen),
        TEST(sight_ends_at_its_range_its_cone_and_a_wall),
        TEST(sight_through_walls_casts_no_ray),
        TEST(sight_and_impacts_cross_the_wrap),
        TEST(tags_and_teams_choose_what_is_seen),
        TEST(an_agent_sees_neither_itself_nor_a_group),
        TEST(hysteresis_keeps_a_thing_just_past_the_limits),
        TEST(the_foremost_does_not_flap_between_near_equals),
        TEST(a_thing_in_view_comes_before_a_nearer_memory),
        TEST(the_soonest_impact_outranks_the_nearest_thing),
        TEST(clearance_turns_a_near_miss_into_an_impact),
        TEST(a_crowd_costs_only_one_ray_for_each_place_in_memory),
        TEST(a_thing_behind_a_hidden_crowd_is_still_found),
        TEST(a_dormant_thing_passes_out_of_view_until_it_wakes),
        TEST(a_new_body_in_a_remembered_ones_place_is_seen),
        TEST(drawing_shows_the_cone_memories_and_threats),
        TEST(the_description_lists_each_percept),
    };
    return test_run(cases, LAM_COUNT(cases));
}
