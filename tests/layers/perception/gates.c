/* Preconditions, thresholds and hysteresis hold for the senses that come by message, as for sight.
 */
#include "stage.h"

static lam_percept post(const stage *scene, lam_topic topic, const void *payload, size_t size) {
    lam_bus_post(scene->world, &(lam_post){topic, lam_to_agent(scene->watcher), payload, size});
    stage_run(scene, 1);
    return stage_percept(scene);
}

static lam_percept knock(const stage *scene, float impulse) {
    const lam_contact contact = {.impulse = impulse};
    return post(scene, LAM_TOPIC_CONTACT, LAM_PAYLOAD(contact));
}

static lam_percept report(const stage *scene, lam_sighting told) {
    told.percept = lam_name_of("it");
    told.tick = lam_world_tick(scene->world) + 1;
    return post(scene, lam_topic_find(scene->world, LAM_SIGHTING_TOPIC), LAM_PAYLOAD(told));
}

static lam_percept stimulate(const stage *scene, lam_sense sense) {
    const lam_sound sound = {.loudness = 1, .range = 10};
    if (sense == LAM_SENSE_HEARING) {
        return post(scene, LAM_TOPIC_SOUND, LAM_PAYLOAD(sound));
    }
    return sense == LAM_SENSE_TOUCH ? knock(scene, 0)
                                    : report(scene, (lam_sighting){.strength = 1, .current = 1});
}

static void a_false_precondition_shuts_out_sounds_contacts_and_reports(void) {
    const lam_sense senses[] = {LAM_SENSE_HEARING, LAM_SENSE_TOUCH, LAM_SENSE_REPORTS};
    for (uint32_t i = 0; i < LAM_COUNT(senses); i++) {
        stage scene = stage_open((lam_world_def){0});
        lam_fact_declare(scene.world, "asleep", LAM_FLOAT);
        const lam_percept_def percept = {.sense = senses[i], .timing.when = "not asleep"};
        scene.watcher = stage_spawn(&scene, stage_kind_with(&scene, "watcher", percept), 0, 0);
        stage_set(&scene, scene.watcher, "asleep", 1);
        CHECK(!stimulate(&scene, senses[i]).known);
        stage_set(&scene, scene.watcher, "asleep", 0);
        CHECK(stimulate(&scene, senses[i]).visible);
        stage_set(&scene, scene.watcher, "asleep", 1);
        stage_run(&scene, 2);
        CHECK(stage_percept(&scene).known && !stage_percept(&scene).visible);
        stage_close(&scene);
    }
}

static void a_light_knock_is_felt_only_while_already_touching_and_not_when_numb(void) {
    stage scene =
        stage_with((lam_percept_def){.sense = LAM_SENSE_TOUCH, .threshold = 4, .hysteresis = 0.5f});
    CHECK(!knock(&scene, 2).known);
    CHECK_NEAR(knock(&scene, 4).strength, 5, 0);
    CHECK_NEAR(knock(&scene, 2).strength, 3, 0);
    lam_perception_shift(scene.world, lam_to_all(),
                         &(lam_shift){.amount = LAM_SHIFT_NUMB, .seconds = 0.5f});
    stage_run(&scene, 2);
    CHECK(!stage_percept(&scene).visible);
    stage_run(&scene, 30);
    CHECK(stage_percept(&scene).visible);
    stage_close(&scene);
}

static void polled_touch_reaches_farther_for_what_it_already_touches(void) {
    stage scene = stage_with((lam_percept_def){
        .sense = LAM_SENSE_TOUCH, .timing.update = LAM_UPDATE_POLLED, .hysteresis = 0.5f});
    const lam_agent thing = stage_put(&scene, 0, 0);
    const float places[] = {0.7f, 0.4f, 0.7f, 0.8f, 0.7f};
    const bool felt[] = {false, true, true, false, false};
    for (uint32_t i = 0; i < LAM_COUNT(places); i++) {
        stage_move(&scene, thing, places[i], 0);
        stage_run(&scene, 1);
        CHECK_INT(stage_percept(&scene).visible, felt[i]);
    }
    stage_close(&scene);
}

static void hearing_ends_at_its_own_range_however_far_the_sound_carries(void) {
    stage scene = stage_with((lam_percept_def){.sense = LAM_SENSE_HEARING, .range = 5});
    lam_sound sound = {.position = {5.1f, 0}, .loudness = 1, .range = 100};
    CHECK(!post(&scene, LAM_TOPIC_SOUND, LAM_PAYLOAD(sound)).known);
    sound.position.x = 4.9f;
    CHECK(post(&scene, LAM_TOPIC_SOUND, LAM_PAYLOAD(sound)).known);
    stage_close(&scene);
}

static void a_faint_report_is_believed_only_of_a_thing_in_memory(void) {
    stage scene = stage_with(
        (lam_percept_def){.sense = LAM_SENSE_REPORTS, .threshold = 0.5f, .hysteresis = 0.5f});
    const lam_sighting faint = {.position = {7, 0}, .strength = 0.3f};
    CHECK(!report(&scene, faint).known);
    CHECK(report(&scene, (lam_sighting){.strength = 0.6f}).known);
    CHECK_NEAR(report(&scene, faint).position.x, 7, 0);
    stage_close(&scene);
}

static void a_tale_carries_the_velocity_and_lasts_as_the_tellers_memory_does(void) {
    stage scene = stage_with(
        (lam_percept_def){.sense = LAM_SENSE_REPORTS, .remember = 1, .remember_lasting = 3});
    const lam_percept_def eyes = {.tags = "thing", .important = "thing"};
    const lam_agent scout = stage_spawn(&scene, stage_kind_with(&scene, "scout", eyes), 9, 0);
    lam_agent_spawn(scene.world, scene.thing, &(lam_body){{12, 0}, {0, 2}});
    stage_run(&scene, 1);
    lam_perception_tell(scene.world, scout, "it", lam_to_agent(scene.watcher));
    stage_run(&scene, 1);
    CHECK_NEAR(stage_percept(&scene).velocity.y, 2, 0);
    CHECK_INT(stage_run_until_known(&scene, false), 3 * 60 - 1);
    stage_close(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_false_precondition_shuts_out_sounds_contacts_and_reports),
        TEST(a_light_knock_is_felt_only_while_already_touching_and_not_when_numb),
        TEST(polled_touch_reaches_farther_for_what_it_already_touches),
        TEST(hearing_ends_at_its_own_range_however_far_the_sound_carries),
        TEST(a_faint_report_is_believed_only_of_a_thing_in_memory),
        TEST(a_tale_carries_the_velocity_and_lasts_as_the_tellers_memory_does),
    };
    return test_run(cases, LAM_COUNT(cases));
}
