#include "stage.h"

static lam_agent form_group(const stage *scene, const char *name, lam_sharing share) {
    const lam_percept_def pool = {.sense = LAM_SENSE_REPORTS, .remember = 2, .share = share};
    return lam_agent_spawn(scene->world, stage_kind_with(scene, name, pool), NULL);
}

static void a_group_knows_without_a_break_what_a_member_sees(void) {
    stage scene = stage_with((lam_percept_def){
        .range = 10, .timing.interval = 0.1f, .share = LAM_SHARE_GROUP, .share_interval = 0.5f});
    const lam_agent squad = form_group(&scene, "squad", LAM_SHARE_GROUP);
    const lam_agent army = form_group(&scene, "army", LAM_SHARE_NOBODY);
    lam_agent_join(scene.world, scene.watcher, squad);
    lam_agent_join(scene.world, squad, army);
    const lam_topic reports = lam_topic_find(scene.world, LAM_SIGHTING_TOPIC);
    stage_record(&scene, reports);
    const lam_agent thing = stage_put(&scene, 5, 0);
    stage_run(&scene, 10);
    stage_count(&scene, reports);
    for (uint32_t tick = 0; tick < 120; tick++) {
        stage_run(&scene, 1);
        CHECK(stage_percept_of(&scene, squad).visible && stage_percept_of(&scene, army).visible);
    }
    CHECK_INT(stage_count(&scene, reports), 2 * 4);
    stage_move(&scene, thing, 50, 0);
    stage_run(&scene, 60);
    const lam_percept pooled = stage_percept_of(&scene, army);
    CHECK(pooled.known && !pooled.visible && pooled.position.x == 5);
    CHECK_NEAR(pooled.age, stage_percept(&scene).age, 0.1);
    stage_close(&scene);
}

static void one_member_losing_sight_does_not_blind_the_group(void) {
    stage scene = stage_with(
        (lam_percept_def){.tags = "thing", .share = LAM_SHARE_GROUP, .share_interval = 1});
    const lam_percept_def eyes = {.tags = "thing", .range = 10, .share = LAM_SHARE_GROUP};
    const lam_agent scout = stage_spawn(&scene, stage_kind_with(&scene, "scout", eyes), 0, 0);
    const lam_agent squad = form_group(&scene, "squad", LAM_SHARE_NOBODY);
    lam_agent_join(scene.world, scene.watcher, squad);
    lam_agent_join(scene.world, scout, squad);
    stage_put(&scene, 5, 0);
    for (uint32_t tick = 0; tick < 200; tick++) {
        stage_move(&scene, scout, tick % 25 < 10 ? 0 : 100, 0);
        stage_run(&scene, 1);
        CHECK_INT(stage_percept_of(&scene, squad).visible, tick > 0);
    }
    stage_close(&scene);
}

static void a_member_reads_what_its_group_has_pooled(void) {
    stage scene = stage_with((lam_percept_def){.tags = "thing", .share = LAM_SHARE_GROUP});
    const lam_agent squad = form_group(&scene, "squad", LAM_SHARE_NOBODY);
    const lam_perception_value_def value = {"place", "group.it.position.x"};
    const lam_agent blind = stage_spawn(
        &scene, stage_kind(&scene, "blind", &(lam_perception_def){NULL, 0, &value, 1}), 0, 0);
    lam_agent_join(scene.world, scene.watcher, squad);
    lam_agent_join(scene.world, blind, squad);
    stage_put(&scene, 5, 0);
    stage_run(&scene, 3);
    CHECK_NEAR(lam_fact_get_float(scene.world, blind, lam_fact_find(scene.world, "place")), 5, 0);
    stage_close(&scene);
}

static void a_group_learns_of_what_vanished_in_plain_view(void) {
    stage scene = stage_with((lam_percept_def){.share = LAM_SHARE_GROUP});
    const lam_agent squad = form_group(&scene, "squad", LAM_SHARE_NOBODY);
    lam_agent_join(scene.world, scene.watcher, squad);
    const lam_agent thing = stage_put(&scene, 5, 0);
    stage_run(&scene, 2);
    CHECK(stage_percept_of(&scene, squad).known);
    lam_agent_remove(scene.world, thing);
    stage_run(&scene, 2);
    CHECK(!stage_percept_of(&scene, squad).known);
    stage_close(&scene);
}

static void gossip_neither_echoes_nor_keeps_a_memory_alive(void) {
    stage scene = stage_with((lam_percept_def){.tags = "thing",
                                               .range = 10,
                                               .remember = 2,
                                               .share = LAM_SHARE_MEMBERS,
                                               .take_reports = true});
    const lam_agent squad = form_group(&scene, "squad", LAM_SHARE_NOBODY);
    const lam_agent ally =
        stage_spawn(&scene, lam_agent_archetype(scene.world, scene.watcher), -100, 0);
    lam_agent_join(scene.world, scene.watcher, squad);
    lam_agent_join(scene.world, ally, squad);
    const lam_topic reports = lam_topic_find(scene.world, LAM_SIGHTING_TOPIC);
    stage_record(&scene, reports);
    const lam_agent thing = stage_put(&scene, 5, 0);
    stage_run(&scene, 1);
    stage_move(&scene, thing, 50, 0);
    stage_run(&scene, 60);
    CHECK_INT(stage_count(&scene, reports), 1);
    for (uint32_t tick = 0; tick < 60; tick++) {
        CHECK(stage_percept_of(&scene, ally).known && !stage_percept_of(&scene, ally).visible);
        lam_perception_tell(scene.world, ally, "it", lam_to_agent(scene.watcher));
        lam_perception_tell(scene.world, scene.watcher, "it", lam_to_agent(ally));
        stage_run(&scene, 1);
    }
    CHECK(!stage_percept(&scene).known && !stage_percept_of(&scene, ally).known);
    stage_close(&scene);
}

static void pools_that_tell_each_other_fall_silent(void) {
    stage scene = stage_with((lam_percept_def){
        .tags = "thing", .range = 10, .share = LAM_SHARE_NEARBY, .share_range = 3});
    const lam_archetype relay = stage_kind_with(
        &scene, "relay",
        (lam_percept_def){.sense = LAM_SENSE_REPORTS, .share = LAM_SHARE_NEARBY, .share_range = 3});
    lam_agent last = {0};
    for (uint32_t i = 1; i <= 5; i++) {
        last = stage_spawn(&scene, relay, 0, 2 * (float)i);
    }
    const lam_agent enemy = lam_agent_spawn(scene.world, relay, &(lam_body){.team = 2});
    const lam_topic reports = lam_topic_find(scene.world, LAM_SIGHTING_TOPIC);
    stage_record(&scene, reports);
    const lam_agent thing = stage_put(&scene, 5, 0);
    stage_run(&scene, 1);
    stage_move(&scene, thing, 50, 0);
    stage_run(&scene, 60);
    CHECK_INT(stage_count(&scene, reports), 6);
    CHECK_NEAR(stage_percept_of(&scene, last).age, 1, 1e-5);
    CHECK(!stage_percept_of(&scene, enemy).known);
    stage_close(&scene);
}

static void an_old_tale_does_not_replace_a_newer_memory(void) {
    stage scene = stage_with((lam_percept_def){.tags = "thing", .range = 10, .take_reports = true});
    const lam_archetype kind = lam_agent_archetype(scene.world, scene.watcher);
    const lam_agent scout = stage_spawn(&scene, kind, 100, 0);
    const lam_agent thing = stage_put(&scene, 105, 0);
    stage_run(&scene, 1);
    stage_move(&scene, thing, 5, 0);
    stage_run(&scene, 1);
    stage_move(&scene, thing, 50, 0);
    stage_run(&scene, 29);
    CHECK_INT(lam_perception_tell(scene.world, scout, "it", lam_to_all()), LAM_OK);
    CHECK_INT(lam_perception_tell(scene.world, scene.watcher, "it", lam_to_all()), LAM_OK);
    stage_run(&scene, 1);
    CHECK_NEAR(stage_percept(&scene).position.x, 5, 0);
    CHECK_NEAR(stage_percept_of(&scene, scout).position.x, 5, 0);
    CHECK_NEAR(stage_percept_of(&scene, scout).age, 0.5, 1e-5);
    stage_close(&scene);
}

static void a_group_can_watch_for_its_whole_team(void) {
    stage scene = stage_open((lam_world_def){0});
    const lam_percept_def eyes = {.tags = "thing", .through_walls = true};
    scene.watcher = lam_agent_spawn(scene.world, stage_kind_with(&scene, "team", eyes), NULL);
    stage_put(&scene, 5, 0);
    stage_run(&scene, 1);
    const lam_percept seen = stage_percept(&scene);
    CHECK(seen.visible && seen.position.x == 5 && seen.distance == 0 && seen.impact == LAM_NEVER);
    stage_close(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_group_knows_without_a_break_what_a_member_sees),
        TEST(one_member_losing_sight_does_not_blind_the_group),
        TEST(a_member_reads_what_its_group_has_pooled),
        TEST(a_group_learns_of_what_vanished_in_plain_view),
        TEST(gossip_neither_echoes_nor_keeps_a_memory_alive),
        TEST(pools_that_tell_each_other_fall_silent),
        TEST(an_old_tale_does_not_replace_a_newer_memory),
        TEST(a_group_can_watch_for_its_whole_team),
    };
    return test_run(cases, LAM_COUNT(cases));
}
