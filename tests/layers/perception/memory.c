#include "stage.h"

#include <lamina/core/snapshot.h>

static void glimpse(const stage *scene, lam_agent thing, float x) {
    stage_move(scene, thing, x, 0);
    stage_run(scene, 1);
    stage_move(scene, thing, 500, 0);
    stage_run(scene, 1);
}

static void a_memory_keeps_the_last_sighting_and_fades(void) {
    stage scene = stage_with((lam_percept_def){.range = 10, .remember = 2});
    const lam_agent thing = lam_agent_spawn(scene.world, scene.thing,
                                            &(lam_body){.position = {5, 0}, .velocity = {0, 3}});
    stage_run(&scene, 1);
    lam_agent_set_body(scene.world, thing, &(lam_body){.position = {50, 0}, .velocity = {9, 9}});
    stage_run(&scene, 60);
    const lam_percept kept = stage_percept(&scene);
    CHECK(kept.known && !kept.visible);
    CHECK(kept.position.x == 5 && kept.position.y == 0 && kept.velocity.y == 3);
    CHECK_NEAR(kept.age, 1, 1e-5);
    CHECK_NEAR(kept.strength, 0.25, 1e-5);
    CHECK_INT(stage_run_until_known(&scene, false), 60);
    const lam_percept after = stage_percept(&scene);
    CHECK(lam_table_equal(lam_percept_table(), &after, &(lam_percept){0}));
    stage_close(&scene);
}

static void what_happens_out_of_sight_leaves_no_trace(void) {
    stage scenes[3];
    for (uint32_t i = 0; i < LAM_COUNT(scenes); i++) {
        scenes[i] = stage_with((lam_percept_def){.tags = "prey", .range = 10, .remember = 1});
        stage *scene = &scenes[i];
        stage_raise_wall(scene, 3, 1);
        const lam_agent thing = lam_agent_spawn(
            scene->world, scene->thing, &(lam_body){.tags = lam_world_tags(scene->world, "prey")});
        stage_move(scene, thing, 6, 3);
        stage_run(scene, 1);
        stage_move(scene, thing, 6, 0);
        stage_run(scene, 1);
        if (i == 1) {
            lam_agent_remove(scene->world, thing);
            stage_put(scene, 1, 0);
        } else if (i == 2) {
            lam_agent_set_body(scene->world, thing, &(lam_body){.position = {8, 0}});
        }
    }
    CHECK(stage_percept(&scenes[0]).known);
    for (uint32_t tick = 0; tick < 70; tick++) {
        lam_percept beliefs[LAM_COUNT(scenes)];
        for (uint32_t i = 0; i < LAM_COUNT(scenes); i++) {
            stage_run(&scenes[i], 1);
            beliefs[i] = stage_percept(&scenes[i]);
            CHECK(lam_table_equal(lam_percept_table(), &beliefs[0], &beliefs[i]));
        }
    }
    for (uint32_t i = 0; i < LAM_COUNT(scenes); i++) {
        stage_close(&scenes[i]);
    }
}

static void what_vanishes_in_plain_view_is_forgotten_at_once(void) {
    stage scene = stage_with((lam_percept_def){.range = 10, .events = true, .list = true});
    stage_record(&scene, LAM_TOPIC_LOST);
    const lam_agent thing = stage_put(&scene, 5, 0);
    stage_run(&scene, 1);
    lam_agent_remove(scene.world, thing);
    stage_run(&scene, 1);
    CHECK(!stage_percept(&scene).known);
    CHECK(lam_agent_is_null(stage_tracks(&scene, scene.watcher)[0].agent));
    CHECK_INT(stage_count(&scene, LAM_TOPIC_LOST), 1);
    stage_close(&scene);
}

static void a_thing_removed_as_it_leaves_the_view_is_remembered(void) {
    stage scene = stage_with((lam_percept_def){.range = 10});
    const lam_agent thing = lam_agent_spawn(
        scene.world, scene.thing, &(lam_body){.position = {9.9f, 0}, .velocity = {60, 0}});
    stage_run(&scene, 1);
    lam_agent_remove(scene.world, thing);
    stage_run(&scene, 5);
    CHECK(stage_percept(&scene).known);
    stage_close(&scene);
}

static void a_thing_seen_to_change_sides_is_dropped(void) {
    stage scene = stage_with((lam_percept_def){.relation = LAM_RELATION_ENEMY});
    const lam_agent thing = lam_agent_spawn(scene.world, scene.thing, &(lam_body){.team = 2});
    CHECK_INT(stage_run_until_known(&scene, true), 1);
    lam_agent_set_body(scene.world, thing, &(lam_body){.team = 1});
    CHECK_INT(stage_run_until_known(&scene, false), 1);
    stage_close(&scene);
}

static void the_weakest_memory_is_forgotten_first(void) {
    stage scene = stage_with((lam_percept_def){.range = 10, .capacity = 3, .list = true});
    const float distances[] = {2, 9, 4, 6};
    lam_agent things[LAM_COUNT(distances)];
    for (uint32_t i = 0; i < LAM_COUNT(things); i++) {
        things[i] = stage_put(&scene, 0, 0);
        glimpse(&scene, things[i], distances[i]);
    }
    for (uint32_t i = 0; i < LAM_COUNT(things); i++) {
        CHECK_INT(stage_lists(&scene, things[i]), i != 1);
    }
    stage_close(&scene);
}

static void repetition_makes_a_memory_lasting(void) {
    for (uint32_t encounters = 2; encounters <= 3; encounters++) {
        stage scene = stage_with((lam_percept_def){.range = 10, .remember = 1, .lasting_after = 3});
        const lam_agent thing = stage_put(&scene, 5, 0);
        stage_run(&scene, 20);
        for (uint32_t i = 0; i < encounters; i++) {
            glimpse(&scene, thing, 5);
        }
        CHECK_INT(stage_run_until_known(&scene, false), encounters == 3 ? 599 : 59);
        stage_close(&scene);
    }
}

static void a_strong_stimulus_makes_a_memory_lasting(void) {
    stage scene = stage_with((lam_percept_def){
        .range = 10, .remember = 1, .important_above = 0.8f, .remember_lasting = 4});
    const lam_agent thing = stage_put(&scene, 0, 0);
    glimpse(&scene, thing, 3);
    CHECK_INT(stage_run_until_known(&scene, false), 59);
    glimpse(&scene, thing, 1);
    CHECK_INT(stage_run_until_known(&scene, false), 239);
    stage_close(&scene);
}

static void an_important_thing_is_picked_out_of_a_crowd_and_outlives_it(void) {
    stage scene = stage_with(
        (lam_percept_def){.range = 20, .remember = 1, .important = "king", .list = true});
    for (uint32_t i = 0; i < 30; i++) {
        stage_put(&scene, 1, (float)i / 10);
    }
    stage_run(&scene, 1);
    const lam_agent king = lam_agent_spawn(
        scene.world, scene.thing, &(lam_body){.tags = lam_world_tags(scene.world, "king")});
    glimpse(&scene, king, 19);
    stage_run(&scene, 300);
    CHECK(stage_lists(&scene, king));
    CHECK_INT(stage_percept(&scene).count, 4);
    stage_close(&scene);
}

static void lasting_memories_cannot_blind_an_agent(void) {
    stage scene = stage_with((lam_percept_def){.range = 10, .lasting_after = 1});
    for (uint32_t i = 0; i < 6; i++) {
        glimpse(&scene, stage_put(&scene, 0, 0), 1);
    }
    stage_put(&scene, 9, 0);
    stage_run(&scene, 1);
    CHECK(stage_percept(&scene).visible);
    stage_close(&scene);
}

static void awareness_builds_faster_up_close_and_decays(void) {
    stage scene = stage_with(
        (lam_percept_def){.range = 10, .awareness_rise = 1, .awareness_fall = 2, .remember = 0.5f});
    const lam_agent thing = stage_put(&scene, 0, 0);
    stage_run(&scene, 30);
    CHECK(!stage_percept(&scene).known);
    CHECK_NEAR(stage_percept(&scene).awareness, 0.5, 1e-4);
    stage_move(&scene, thing, 50, 0);
    stage_run(&scene, 30);
    CHECK_NEAR(stage_percept(&scene).awareness, 0.25, 1e-4);
    stage_move(&scene, thing, 0, 0);
    CHECK_BETWEEN(stage_run_until_known(&scene, true), 45, 47);

    stage_move(&scene, thing, 50, 0);
    CHECK_INT(stage_run_until_known(&scene, false), 30);
    stage_run(&scene, 30);
    CHECK(!stage_percept(&scene).known);
    CHECK_NEAR(stage_percept(&scene).awareness, 0.5, 1e-4);
    stage_run(&scene, 60);
    CHECK_NEAR(stage_percept(&scene).awareness, 0, 0);
    stage_move(&scene, thing, 10, 0);
    CHECK_BETWEEN(stage_run_until_known(&scene, true), 240, 241);
    stage_close(&scene);
}

static void noticed_and_lost_come_once_each_and_only_on_request(void) {
    for (uint32_t wanted = 0; wanted < 2; wanted++) {
        stage scene = stage_with((lam_percept_def){.range = 10, .events = wanted == 1});
        stage_record(&scene, LAM_TOPIC_NOTICED);
        stage_record(&scene, LAM_TOPIC_LOST);
        const lam_agent thing = stage_put(&scene, 0, 0);
        glimpse(&scene, thing, 5);
        glimpse(&scene, thing, 6);
        CHECK_INT(stage_count(&scene, LAM_TOPIC_NOTICED), wanted);
        CHECK_INT(stage_count(&scene, LAM_TOPIC_LOST), 0);
        stage_run(&scene, 400);
        lam_message message;
        if (CHECK_INT(lam_bus_next(scene.world, LAM_TOPIC_LOST, &message), wanted) && wanted == 1) {
            const lam_event *event = message.payload;
            CHECK(lam_name_equal(event->name, lam_name_of("it")));
            CHECK(lam_agent_equal(event->subject, thing) && event->position.x == 6);
        }
        CHECK_INT(stage_count(&scene, LAM_TOPIC_LOST), 0);
        stage_close(&scene);
    }
}

static void a_save_loads_into_a_smaller_memory(void) {
    stage large = stage_with((lam_percept_def){.capacity = 8, .list = true});
    for (uint32_t i = 0; i < 8; i++) {
        stage_put(&large, (float)(80 - 10 * i), 0);
    }
    stage_run(&large, 1);
    lam_writer saved = {0};
    REQUIRE(lam_world_save(large.world, &saved) == LAM_OK);
    stage small = stage_with((lam_percept_def){.capacity = 2, .list = true});
    CHECK_INT(lam_world_restore(small.world, saved.bytes, saved.size), LAM_OK);
    stage_run(&small, 1);
    CHECK_INT(stage_percept(&small).count, 2);
    CHECK_NEAR(stage_percept(&small).distance, 10, 0);
    lam_writer_release(&saved);
    stage_close(&small);
    stage_close(&large);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_memory_keeps_the_last_sighting_and_fades),
        TEST(what_happens_out_of_sight_leaves_no_trace),
        TEST(what_vanishes_in_plain_view_is_forgotten_at_once),
        TEST(a_thing_removed_as_it_leaves_the_view_is_remembered),
        TEST(a_thing_seen_to_change_sides_is_dropped),
        TEST(the_weakest_memory_is_forgotten_first),
        TEST(repetition_makes_a_memory_lasting),
        TEST(a_strong_stimulus_makes_a_memory_lasting),
        TEST(an_important_thing_is_picked_out_of_a_crowd_and_outlives_it),
        TEST(lasting_memories_cannot_blind_an_agent),
        TEST(awareness_builds_faster_up_close_and_decays),
        TEST(noticed_and_lost_come_once_each_and_only_on_request),
        TEST(a_save_loads_into_a_smaller_memory),
    };
    return test_run(cases, LAM_COUNT(cases));
}
