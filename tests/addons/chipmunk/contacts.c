#include "rig.h"

#include "support/harness.h"

#include <lamina/core/snapshot.h>

typedef struct heard {
    lam_agent to[64];
    lam_contact contacts[64];
    uint32_t count;
} heard;

static heard run(test_rig *rig, int ticks) {
    heard all = {0};
    for (int tick = 0; tick < ticks; tick++) {
        cpSpaceStep(rig->space, 1.0 / 60);
        CHECK_INT(lam_chipmunk_post_contacts(rig->link), LAM_OK);
        lam_chipmunk_read_bodies(rig->link);
        lam_world_step(rig->world);
        for (lam_message message; lam_bus_next(rig->world, LAM_TOPIC_CONTACT, &message);) {
            REQUIRE(all.count < LAM_COUNT(all.to));
            all.to[all.count] = message.to.agent;
            all.contacts[all.count++] = *(const lam_contact *)message.payload;
        }
    }
    return all;
}

static void add_wall(test_rig *rig, cpVect from, cpVect to) {
    rig_keep(rig, cpSegmentShapeNew(cpSpaceGetStaticBody(rig->space), from, to, 0));
}

/* A ball that rests on a floor along y = 0. */
static cpBody *build_floor_scene(test_rig *rig) {
    cpSpaceSetGravity(rig->space, cpv(0, -10));
    add_wall(rig, cpv(-50, 0), cpv(50, 0));
    return rig_add_body(rig, cpv(0, 0.95), cpvzero);
}

static void both_agents_hear_of_a_collision_and_of_its_end(void) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    const lam_agent left = rig_add_agent(&rig, rig_add_body(&rig, cpv(-2, 7), cpv(3, 0)));
    const lam_agent right = rig_add_agent(&rig, rig_add_body(&rig, cpv(2, 7), cpv(-3, 0)));
    cpShapeSetElasticity(rig.shapes[0], 1);
    cpShapeSetElasticity(rig.shapes[1], 1);
    const heard all = run(&rig, 60);
    REQUIRE(all.count == 4);
    for (uint32_t i = 0; i < all.count; i++) {
        const lam_contact *contact = &all.contacts[i];
        CHECK(lam_agent_equal(all.to[i], i % 2 ? right : left));
        CHECK(lam_agent_equal(contact->other, i % 2 ? left : right));
        CHECK_NEAR(contact->normal.x, i % 2 ? -1 : 1, 1e-6);
        CHECK_NEAR(contact->point.x, 0, 1e-6);
        CHECK_NEAR(contact->point.y, 7, 1e-6);
        CHECK_NEAR(contact->impulse, i < 2 ? 2 * 6 : 0, 1e-4);
        CHECK_INT(contact->ended, i >= 2);
    }
    rig_close(&rig);
}

static void a_wall_is_heard_of_while_the_floor_is_still_touched(void) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    cpBody *ball = build_floor_scene(&rig);
    rig_add_agent(&rig, ball);
    add_wall(&rig, cpv(3, 0), cpv(3, 9));
    cpBodySetVelocity(ball, cpv(4, 0));
    const heard all = run(&rig, 90);
    REQUIRE(all.count == 2);
    CHECK(lam_agent_is_null(all.contacts[0].other) && lam_agent_is_null(all.contacts[1].other));
    CHECK_NEAR(all.contacts[0].normal.y, -1, 1e-6);
    CHECK_NEAR(all.contacts[1].normal.x, 1, 1e-6);
    rig_close(&rig);
}

static void a_rebuilt_space_repeats_no_contact_and_loses_no_end(void) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    const lam_agent agent = rig_add_agent(&rig, build_floor_scene(&rig));
    CHECK_INT(run(&rig, 10).count, 1);
    rig_replace_space(&rig);
    CHECK(lam_chipmunk_body(rig.link, agent) == NULL);
    lam_chipmunk_attach(rig.link, agent, build_floor_scene(&rig));
    CHECK_INT(run(&rig, 10).count, 0);
    rig_replace_space(&rig);
    lam_chipmunk_attach(rig.link, agent, rig_add_body(&rig, cpvzero, cpvzero));
    const heard all = run(&rig, 10);
    CHECK(all.count == 1 && all.contacts[0].ended);
    rig_close(&rig);
}

static void a_snapshot_remembers_who_touches(void) {
    test_rig first;
    rig_open(&first, 0, NULL);
    const lam_agent agent = rig_add_agent(&first, build_floor_scene(&first));
    run(&first, 10);
    lam_writer saved = {0};
    REQUIRE(lam_world_save(first.world, &saved) == LAM_OK);
    test_rig second;
    rig_open(&second, 0, NULL);
    REQUIRE(lam_world_restore(second.world, saved.bytes, saved.size) == LAM_OK);
    CHECK(lam_world_hash(first.world) == lam_world_hash(second.world));
    CHECK_INT(lam_chipmunk_attach(second.link, agent, build_floor_scene(&second)), LAM_OK);
    CHECK_INT(run(&second, 10).count, 0);
    lam_writer_release(&saved);
    rig_close(&first);
    rig_close(&second);
}

static void the_order_is_that_of_the_agents_whatever_that_of_the_bodies(void) {
    enum {
        COUNT = 9
    };
    for (uint32_t stride = 1; stride < COUNT; stride += 3) {
        test_rig rig;
        rig_open(&rig, 0, NULL);
        lam_agent agents[COUNT];
        for (uint32_t i = 0; i < COUNT; i++) {
            agents[i] = rig_add_agent(&rig, NULL);
        }
        for (uint32_t i = 0; i < COUNT; i++) {
            const uint32_t at = i * stride % COUNT;
            lam_chipmunk_attach(rig.link, agents[at],
                                rig_add_body(&rig, cpv(1.95 * at, 0), cpvzero));
        }
        for (int ended = 0; ended < 2; ended++) {
            const heard all = run(&rig, 1);
            REQUIRE(all.count == 2 * (COUNT - 1));
            for (uint32_t i = 0; i < all.count; i++) {
                CHECK(lam_agent_equal(all.to[i], agents[(i + 1) / 2]));
                CHECK(lam_agent_equal(all.contacts[i].other, agents[i / 2 + 1 - i % 2]));
                CHECK_INT(all.contacts[i].ended, ended);
            }
            for (uint32_t i = 0; i < COUNT; i++) {
                cpBodySetPosition(rig.bodies[i], cpv(5.0 * i, 0));
            }
        }
        rig_close(&rig);
    }
}

static void only_the_survivor_hears_that_a_removed_agent_has_gone(void) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    const lam_agent stays = rig_add_agent(&rig, rig_add_body(&rig, cpvzero, cpvzero));
    const lam_agent goes = rig_add_agent(&rig, rig_add_body(&rig, cpv(1.95, 0), cpvzero));
    run(&rig, 1);
    lam_agent_remove(rig.world, goes);
    cpSpaceRemoveShape(rig.space, rig.shapes[1]);
    const heard all = run(&rig, 5);
    CHECK(all.count == 1 && all.contacts[0].ended && lam_agent_equal(all.to[0], stays));
    rig_close(&rig);
}

static cpBool note(cpArbiter *arbiter, cpSpace *space, cpDataPointer link) {
    (void)space;
    CHECK_INT(lam_chipmunk_note_contact(link, arbiter), LAM_OK);
    return cpTrue;
}

static void a_sensor_is_heard_of_when_a_handler_notes_it(void) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    rig_add_agent(&rig, rig_add_body(&rig, cpv(-3, 0), cpv(6, 0)));
    rig_add_agent(&rig, rig_add_body(&rig, cpv(0, 1), cpvzero));
    cpShapeSetSensor(rig.shapes[1], cpTrue);
    cpCollisionHandler *handler = cpSpaceAddDefaultCollisionHandler(rig.space);
    handler->preSolveFunc = note;
    handler->userData = rig.link;
    const heard all = run(&rig, 60);
    REQUIRE(all.count == 4);
    CHECK(all.contacts[0].normal.y > 0 && all.contacts[1].normal.y < 0);
    CHECK(all.contacts[0].impulse == 0 && !all.contacts[1].ended && all.contacts[2].ended);
    rig_close(&rig);
}

int main(void) {
    const test_case cases[] = {
        TEST(both_agents_hear_of_a_collision_and_of_its_end),
        TEST(a_wall_is_heard_of_while_the_floor_is_still_touched),
        TEST(a_rebuilt_space_repeats_no_contact_and_loses_no_end),
        TEST(a_snapshot_remembers_who_touches),
        TEST(the_order_is_that_of_the_agents_whatever_that_of_the_bodies),
        TEST(only_the_survivor_hears_that_a_removed_agent_has_gone),
        TEST(a_sensor_is_heard_of_when_a_handler_notes_it),
    };
    return test_run(cases, LAM_COUNT(cases));
}
