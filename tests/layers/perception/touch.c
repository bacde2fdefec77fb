#include "stage.h"

static lam_percept touch(const stage *scene, lam_contact contact) {
    lam_bus_post(scene->world, &(lam_post){LAM_TOPIC_CONTACT, lam_to_agent(scene->watcher),
                                           LAM_PAYLOAD(contact)});
    stage_run(scene, 1);
    return stage_percept(scene);
}

static void a_contact_is_felt_until_it_ends(void) {
    stage scene = stage_with((lam_percept_def){.sense = LAM_SENSE_TOUCH});
    const lam_agent thing = stage_put(&scene, 0.5f, 0);
    CHECK_NEAR(touch(&scene, (lam_contact){thing, .impulse = 3}).strength, 4, 0);
    stage_move(&scene, thing, 0, 0.5f);
    stage_run(&scene, 200);
    CHECK(stage_percept(&scene).visible);
    CHECK_NEAR(stage_percept(&scene).position.y, 0.5, 0);
    CHECK(!touch(&scene, (lam_contact){thing, .ended = true}).visible);
    CHECK_INT(stage_run_until_known(&scene, false), 59);
    stage_close(&scene);
}

static void a_wall_is_felt_until_the_last_of_its_contacts_ends(void) {
    stage scene = stage_with((lam_percept_def){.sense = LAM_SENSE_TOUCH});
    touch(&scene, (lam_contact){.point = {0.5f, 0}});
    CHECK_NEAR(touch(&scene, (lam_contact){.point = {0, 0.5f}}).position.y, 0.5, 0);
    CHECK(touch(&scene, (lam_contact){.ended = true}).visible);
    CHECK(!touch(&scene, (lam_contact){.ended = true}).visible);
    stage_close(&scene);
}

static void a_contact_whose_end_is_never_told_gives_nothing_away(void) {
    stage scene = stage_with((lam_percept_def){.sense = LAM_SENSE_TOUCH});
    const lam_agent thing = stage_put(&scene, 0.5f, 0);
    touch(&scene, (lam_contact){thing});
    stage_move(&scene, thing, 40, 0);
    stage_run(&scene, 1);
    CHECK(!stage_percept(&scene).visible);
    CHECK_NEAR(stage_percept(&scene).position.x, 0.5, 0);
    stage_close(&scene);
}

static void a_hit_is_remembered_though_the_bullet_is_gone(void) {
    stage scene = stage_with((lam_percept_def){.sense = LAM_SENSE_TOUCH, .threshold = 3});
    const lam_agent bullet = stage_put(&scene, 0.5f, 0);
    lam_agent_remove(scene.world, bullet);
    CHECK(!touch(&scene, (lam_contact){bullet, {0.5f, 0}, .impulse = 1}).known);
    CHECK(touch(&scene, (lam_contact){bullet, {0.5f, 0}, .impulse = 5}).visible);
    stage_run(&scene, 1);
    CHECK(stage_percept(&scene).known && !stage_percept(&scene).visible);
    CHECK_NEAR(stage_percept(&scene).position.x, 0.5, 0);
    stage_close(&scene);
}

static void polled_touch_finds_overlaps_without_any_physics(void) {
    stage scene = stage_with((lam_percept_def){
        .sense = LAM_SENSE_TOUCH, .timing.update = LAM_UPDATE_POLLED, .range = 0.25f});
    const lam_agent thing =
        lam_agent_spawn(scene.world, scene.thing, &(lam_body){.position = {-1.8f, 0}, .radius = 1});
    CHECK(!touch(&scene, (lam_contact){thing}).known);
    stage_move(&scene, thing, -1.7f, 0);
    stage_run(&scene, 1);
    CHECK(stage_percept(&scene).visible);
    stage_close(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_contact_is_felt_until_it_ends),
        TEST(a_wall_is_felt_until_the_last_of_its_contacts_ends),
        TEST(a_contact_whose_end_is_never_told_gives_nothing_away),
        TEST(a_hit_is_remembered_though_the_bullet_is_gone),
        TEST(polled_touch_finds_overlaps_without_any_physics),
    };
    return test_run(cases, LAM_COUNT(cases));
}
