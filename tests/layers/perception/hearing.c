#include "stage.h"

#include <lamina/core/cause.h>

static lam_percept hear(const stage *scene, lam_sound sound) {
    REQUIRE(lam_perception_sound(scene->world, &sound) == LAM_OK);
    stage_run(scene, 1);
    return stage_percept(scene);
}

static void a_sound_weakens_with_distance_and_behind_walls(void) {
    stage scene = stage_with((lam_percept_def){.sense = LAM_SENSE_HEARING, .muffling = 0.5f});
    const lam_sound bang = {.position = {5, 0}, .loudness = 2, .range = 20};
    const lam_percept heard = hear(&scene, bang);
    CHECK(heard.visible && heard.known && lam_agent_is_null(heard.agent));
    CHECK_NEAR(heard.strength, 1.5, 1e-6);
    CHECK_NEAR(heard.position.x, 5, 0);
    stage_raise_wall(&scene, 2, 10);
    CHECK_NEAR(hear(&scene, bang).strength, 0.75, 1e-6);
    stage_close(&scene);
}

static void a_sound_carries_across_the_wrap(void) {
    stage scene = stage_open((lam_world_def){.plane = {.wrap = {100, 100}}});
    const lam_percept_def ears = {.sense = LAM_SENSE_HEARING};
    scene.watcher = stage_spawn(&scene, stage_kind_with(&scene, "watcher", ears), 1, 1);
    CHECK_NEAR(hear(&scene, (lam_sound){.position = {1, 96}, .range = 10}).strength, 0.5, 1e-6);
    stage_close(&scene);
}

static void a_faint_sound_is_heard_only_by_one_already_listening_to_it(void) {
    stage scene = stage_with(
        (lam_percept_def){.sense = LAM_SENSE_HEARING, .threshold = 0.4f, .hysteresis = 0.5f});
    stage_raise_wall(&scene, -5, 1);
    const lam_sound faint = {.position = {7, 0}, .range = 10};
    CHECK(!hear(&scene, faint).known);
    CHECK_INT(scene.rays, 0);
    CHECK(hear(&scene, (lam_sound){.position = {5, 0}, .range = 10}).visible);
    CHECK_NEAR(hear(&scene, faint).position.x, 7, 0);
    stage_close(&scene);
}

static void hysteresis_does_not_overcome_deafness(void) {
    stage scene = stage_with((lam_percept_def){.sense = LAM_SENSE_HEARING, .hysteresis = 1});
    CHECK(hear(&scene, (lam_sound){.range = 10}).visible);
    lam_perception_shift(scene.world, lam_to_all(),
                         &(lam_shift){.amount = LAM_SHIFT_NUMB, .seconds = 1});
    CHECK(!hear(&scene, (lam_sound){.range = 10}).visible);
    stage_close(&scene);
}

static void a_sound_is_sensed_for_a_moment_and_then_remembered(void) {
    stage scene = stage_with((lam_percept_def){.sense = LAM_SENSE_HEARING});
    hear(&scene, (lam_sound){.range = 10});
    stage_run(&scene, 1);
    CHECK(!stage_percept(&scene).visible);
    CHECK_INT(stage_run_until_known(&scene, false), 3 * 60 - 1);
    stage_close(&scene);
}

static void the_loudest_sound_is_foremost(void) {
    stage scene = stage_with((lam_percept_def){.sense = LAM_SENSE_HEARING});
    lam_perception_sound(scene.world, &(lam_sound){lam_name_of("shot"), {0}, {8, 0}, 5, 16});
    lam_perception_sound(scene.world, &(lam_sound){lam_name_of("shot"), {0}, {9, 0}, 1, 16});
    const lam_percept heard = hear(&scene, (lam_sound){lam_name_of("step"), {0}, {1, 0}, 1, 16});
    CHECK_INT(heard.count, 2);
    CHECK_NEAR(heard.position.x, 8, 0);
    CHECK_INT(heard.agent.index, 0);
    stage_close(&scene);
}

static void sounds_are_chosen_by_name_and_maker(void) {
    stage scene = stage_with(
        (lam_percept_def){.sense = LAM_SENSE_HEARING, .sounds = "step, shot", .tags = "thing"});
    const lam_agent thing = stage_put(&scene, 3, 0);
    CHECK(!hear(&scene, (lam_sound){lam_name_of("song"), thing, .range = 10}).known);
    CHECK(!hear(&scene, (lam_sound){lam_name_of("shot"), .range = 10}).known);
    CHECK(lam_agent_equal(hear(&scene, (lam_sound){lam_name_of("shot"), thing, .range = 10}).agent,
                          thing));
    stage_close(&scene);
}

static void an_agent_ignores_its_own_noise(void) {
    stage scene = stage_with((lam_percept_def){.sense = LAM_SENSE_HEARING});
    CHECK(!hear(&scene, (lam_sound){.maker = scene.watcher, .range = 10}).known);
    stage_close(&scene);
}

static void a_sound_wakes_a_slow_agent_unless_hearing_is_polled(void) {
    const lam_updating modes[] = {LAM_UPDATE_EVENTS, LAM_UPDATE_POLLED};
    for (uint32_t i = 0; i < LAM_COUNT(modes); i++) {
        stage scene = stage_open((lam_world_def){0});
        const lam_percept_def ears = {"it", LAM_SENSE_HEARING, {modes[i]}};
        const lam_archetype kind =
            stage_kind(&scene, "watcher", &(lam_perception_def){&ears, 1, .interval = 0.5f});
        lam_agent crowd[30];
        for (uint32_t j = 0; j < LAM_COUNT(crowd); j++) {
            crowd[j] = stage_spawn(&scene, kind, 0, 0);
        }
        stage_run(&scene, 40);
        lam_perception_sound(scene.world, &(lam_sound){.range = 10});
        uint32_t counts[2] = {0};
        for (uint32_t j = 0; j < 2; j++) {
            stage_run(&scene, j == 0 ? 1 : 29);
            for (uint32_t k = 0; k < LAM_COUNT(crowd); k++) {
                counts[j] += stage_percept_of(&scene, crowd[k]).visible;
            }
        }
        CHECK_BETWEEN(counts[0], i == 0 ? 30 : 0, i == 0 ? 30 : 3);
        CHECK_INT(counts[1], 30);
        stage_close(&scene);
    }
}

static void repeated_faint_sounds_add_up_to_awareness(void) {
    stage scene = stage_with(
        (lam_percept_def){.sense = LAM_SENSE_HEARING, .awareness_rise = 2.5f, .remember = 10});
    for (uint32_t i = 0; i < 3; i++) {
        CHECK_INT(hear(&scene, (lam_sound){.range = 10}).known, i == 2);
        stage_run(&scene, 10);
    }
    stage_close(&scene);
}

static void a_delayed_reaction_still_names_the_sound_as_its_cause(void) {
    stage scene = stage_with((lam_percept_def){.sense = LAM_SENSE_HEARING, .timing.delay = 0.2f});
    REQUIRE(lam_world_set_tracing(scene.world, true) == LAM_OK);
    const lam_sound bang = {.loudness = 1, .range = 10};
    const lam_cause slam = lam_cause_record(scene.world, (lam_agent){0},
                                            &(lam_reason){.verb = "slammed", .name = "door"});
    lam_bus_post(scene.world,
                 &(lam_post){LAM_TOPIC_SOUND, lam_to_all(), LAM_PAYLOAD(bang), .cause = slam});
    CHECK_INT(stage_run_until_known(&scene, true), 13);
    lam_cause_info link;
    const lam_fact fact = lam_fact_find(scene.world, "it");
    REQUIRE(lam_cause_inspect(scene.world, lam_fact_inspect(scene.world, scene.watcher, fact).cause,
                              &link));
    CHECK_TEXT(link.reason.verb, "heard");
    while (lam_cause_inspect(scene.world, link.reason.parent, &(lam_cause_info){0})) {
        lam_cause_inspect(scene.world, link.reason.parent, &link);
    }
    CHECK_TEXT(link.reason.verb, "slammed");
    stage_close(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_sound_weakens_with_distance_and_behind_walls),
        TEST(a_sound_carries_across_the_wrap),
        TEST(a_faint_sound_is_heard_only_by_one_already_listening_to_it),
        TEST(hysteresis_does_not_overcome_deafness),
        TEST(a_sound_is_sensed_for_a_moment_and_then_remembered),
        TEST(the_loudest_sound_is_foremost),
        TEST(sounds_are_chosen_by_name_and_maker),
        TEST(an_agent_ignores_its_own_noise),
        TEST(a_sound_wakes_a_slow_agent_unless_hearing_is_polled),
        TEST(repeated_faint_sounds_add_up_to_awareness),
        TEST(a_delayed_reaction_still_names_the_sound_as_its_cause),
    };
    return test_run(cases, LAM_COUNT(cases));
}
