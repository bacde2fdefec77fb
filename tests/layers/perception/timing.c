#include "stage.h"

#include <lamina/core/detail.h>

enum {
    CROWD = 240
};

static void shift(const stage *scene, lam_shift change) {
    REQUIRE(lam_perception_shift(scene->world, lam_to_agent(scene->watcher), &change) == LAM_OK);
}

static void the_reaction_trait_adds_to_the_delay(void) {
    stage scene = stage_with((lam_percept_def){.timing.delay = 0.25f});
    stage_set(&scene, scene.watcher, "reaction", 0.5f);
    stage_put(&scene, 1, 0);
    CHECK_INT(stage_run_until_known(&scene, true), 1 + 45);
    stage_close(&scene);
}

static void an_instant_percept_ignores_the_traits(void) {
    stage scene = stage_open((lam_world_def){0});
    lam_fact_declare(scene.world, "reaction", LAM_FLOAT);
    const lam_percept_def eyes = {.timing.instant = true};
    scene.watcher = stage_spawn(&scene, stage_kind_with(&scene, "watcher", eyes), 0, 0);
    stage_set(&scene, scene.watcher, "reaction", 0.5f);
    stage_put(&scene, 1, 0);
    CHECK_INT(stage_run_until_known(&scene, true), 1);
    stage_close(&scene);
}

static void low_skill_makes_reactions_slower_and_uneven(void) {
    stage scene = stage_with((lam_percept_def){.timing.delay = 1});
    stage_set(&scene, scene.watcher, "skill", 0.5f);
    float quickest = LAM_NEVER;
    float slowest = 0;
    for (uint32_t i = 0; i < 60; i++) {
        const lam_agent thing = stage_put(&scene, 1, 0);
        const float ticks = (float)stage_run_until_known(&scene, true) - 1;
        quickest = lam_min(quickest, ticks);
        slowest = lam_max(slowest, ticks);
        lam_agent_remove(scene.world, thing);
        stage_run(&scene, 1);
    }
    CHECK_BETWEEN(quickest, 60, 66);
    CHECK_BETWEEN(slowest, 84, 90);
    stage_close(&scene);
}

static void a_glimpse_shorter_than_the_delay_is_noticed_afterwards(void) {
    stage scene = stage_with((lam_percept_def){.range = 10, .timing.delay = 0.5f});
    const lam_agent thing = stage_put(&scene, 4, 0);
    stage_run(&scene, 1);
    stage_move(&scene, thing, 50, 0);
    CHECK_INT(stage_run_until_known(&scene, true), 30);
    CHECK(!stage_percept(&scene).visible);
    CHECK_NEAR(stage_percept(&scene).age, 0.5, 1e-5);
    stage_close(&scene);
}

static void a_percepts_own_interval_is_staggered_over_the_agents(void) {
    const float layer_intervals[] = {0, 0.05f};
    for (uint32_t i = 0; i < LAM_COUNT(layer_intervals); i++) {
        stage scene = stage_open((lam_world_def){0});
        const lam_percept_def eyes = {.name = "it", .tags = "thing", .timing.interval = 0.2f};
        const lam_archetype kind = stage_kind(
            &scene, "watcher", &(lam_perception_def){&eyes, 1, .interval = layer_intervals[i]});
        for (uint32_t j = 0; j < CROWD; j++) {
            stage_spawn(&scene, kind, 0, 0);
        }
        stage_put(&scene, 1, 0);
        stage_raise_wall(&scene, 5, 1);
        stage_run(&scene, 12);
        uint32_t total = 0;
        for (uint32_t tick = 0; tick < 12; tick++) {
            scene.rays = 0;
            stage_run(&scene, 1);
            CHECK_BETWEEN(scene.rays, 16, 24);
            total += scene.rays;
        }
        CHECK_INT(total, CROWD);
        stage_close(&scene);
    }
}

/* The layer's updates every 3 ticks become one in 6, 12 or 24, and the percept wants one in 12. */
static void a_percept_keeps_its_interval_at_a_lower_level_of_detail(void) {
    const uint32_t expected[] = {4, 4, 2};
    for (uint32_t i = 0; i < LAM_COUNT(expected); i++) {
        stage scene = stage_open((lam_world_def){0});
        const lam_percept_def eyes = {.name = "it", .tags = "thing", .timing.interval = 0.2f};
        const lam_perception_def senses = {&eyes, 1, .interval = 0.05f};
        const lam_pace slowly = {"perception", 0.1f * (float)(1 << i)};
        const lam_detail_level far = {"far", .paces = &slowly, .pace_count = 1};
        const lam_archetype kind = lam_archetype_create(
            scene.world, &(lam_archetype_def){.name = "watcher",
                                              .layers = {lam_perception_use(&senses)},
                                              .detail = &(lam_detail_def){&far, 1}});
        lam_agent watchers[CROWD];
        for (uint32_t j = 0; j < CROWD; j++) {
            watchers[j] = stage_spawn(&scene, kind, 0, 0);
        }
        stage_put(&scene, 1, 0);
        stage_raise_wall(&scene, 5, 1);
        stage_run(&scene, 48);
        scene.rays = 0;
        stage_run(&scene, 48);
        CHECK_INT(scene.rays, expected[i] * CROWD);
        for (uint32_t j = 0; j < CROWD; j++) {
            CHECK(stage_percept_of(&scene, watchers[j]).tick > 96 - 48 / expected[i]);
        }
        stage_close(&scene);
    }
}

static void a_false_precondition_spares_the_work_and_lets_memory_fade(void) {
    stage scene = stage_open((lam_world_def){0});
    lam_fact_declare(scene.world, "sleep", LAM_FLOAT);
    const lam_percept_def eyes = {.timing.when = "sleep < 0.5", .remember = 1};
    scene.watcher = stage_spawn(&scene, stage_kind_with(&scene, "watcher", eyes), 0, 0);
    stage_raise_wall(&scene, 5, 1);
    stage_put(&scene, 1, 0);
    stage_run(&scene, 1);
    stage_set(&scene, scene.watcher, "sleep", 1);
    CHECK_INT(stage_run_until_known(&scene, false), 60);
    CHECK_INT(scene.rays, 1);
    stage_close(&scene);
}

static void sight_on_events_looks_only_when_prompted(void) {
    stage scene = stage_with((lam_percept_def){.timing = {LAM_UPDATE_EVENTS, .topics = "sound"}});
    stage_put(&scene, 1, 0);
    stage_run(&scene, 30);
    CHECK(!stage_percept(&scene).known);
    lam_perception_sound(scene.world, &(lam_sound){.range = 5});
    stage_run(&scene, 1);
    CHECK(stage_percept(&scene).visible);
    stage_run(&scene, 1);
    CHECK(stage_percept(&scene).known && !stage_percept(&scene).visible);
    stage_close(&scene);
}

static void a_blinded_agent_hears_on_and_recovers_on_time(void) {
    stage scene = stage_open((lam_world_def){0});
    const lam_percept_def senses[] = {{"it"}, {"noise", LAM_SENSE_HEARING}};
    scene.watcher =
        stage_spawn(&scene, stage_kind(&scene, "watcher", &(lam_perception_def){senses, 2}), 0, 0);
    stage_put(&scene, 1, 0);
    shift(&scene, (lam_shift){{0}, LAM_SENSE_BIT(LAM_SENSE_SIGHT), LAM_SHIFT_NUMB, 1});
    shift(&scene, (lam_shift){.amount = -0.5f, .seconds = 0.25f});
    lam_perception_sound(scene.world, &(lam_sound){.range = 5});
    CHECK_INT(stage_run_until_known(&scene, true), 61);
    const lam_percept *noise = lam_fact_get(
        scene.world, scene.watcher, lam_fact_find(scene.world, "noise"), lam_percept_table());
    CHECK(noise != NULL && noise->known);
    stage_close(&scene);
}

static void a_startled_agent_sees_farther_for_a_time(void) {
    stage scene = stage_with((lam_percept_def){.range = 10});
    stage_put(&scene, 14, 0);
    shift(&scene, (lam_shift){lam_name_of("other"), 0, -0.5f, 1});
    stage_run(&scene, 1);
    CHECK(!stage_percept(&scene).known);
    shift(&scene, (lam_shift){lam_name_of("it"), 0, -0.5f, 1});
    stage_run(&scene, 60);
    CHECK(stage_percept(&scene).visible);
    stage_run(&scene, 1);
    CHECK(!stage_percept(&scene).visible);
    stage_close(&scene);
}

static void many_lesser_shifts_do_not_cut_a_blinding_short(void) {
    stage scene = stage_with((lam_percept_def){.range = 10});
    stage_put(&scene, 1, 0);
    shift(&scene, (lam_shift){.amount = LAM_SHIFT_NUMB, .seconds = 1});
    for (uint32_t i = 1; i <= 6; i++) {
        shift(&scene, (lam_shift){.amount = -0.1f * (float)i, .seconds = 2});
    }
    CHECK_INT(stage_run_until_known(&scene, true), 61);
    stage_close(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(the_reaction_trait_adds_to_the_delay),
        TEST(an_instant_percept_ignores_the_traits),
        TEST(low_skill_makes_reactions_slower_and_uneven),
        TEST(a_glimpse_shorter_than_the_delay_is_noticed_afterwards),
        TEST(a_percepts_own_interval_is_staggered_over_the_agents),
        TEST(a_percept_keeps_its_interval_at_a_lower_level_of_detail),
        TEST(a_false_precondition_spares_the_work_and_lets_memory_fade),
        TEST(sight_on_events_looks_only_when_prompted),
        TEST(a_blinded_agent_hears_on_and_recovers_on_time),
        TEST(a_startled_agent_sees_farther_for_a_time),
        TEST(many_lesser_shifts_do_not_cut_a_blinding_short),
    };
    return test_run(cases, LAM_COUNT(cases));
}
