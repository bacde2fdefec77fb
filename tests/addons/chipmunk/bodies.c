#include "rig.h"

#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/random.h>

static const lam_thruster engine = {
    .top_speed = 20, .turn_rate = 2, .thrust = 30, .reverse = 10, .drag = 3};
static const lam_walker legs = {.top_speed = 5, .turn_rate = 4, .acceleration = 20};

static void an_agent_gets_its_bodys_motion_and_keeps_the_rest(void) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    cpBody *body = rig_add_body(&rig, cpv(3, 4), cpv(5, 6));
    cpBodySetAngle(body, 2e6 * CP_PI + 1);
    cpBodySetAngularVelocity(body, -2);
    const lam_agent agent = rig_add_agent(&rig, body);
    CHECK_INT(lam_chipmunk_read_bodies(rig.link), LAM_OK);
    const lam_body *read = lam_agent_body(rig.world, agent);
    CHECK(read->position.x == 3 && read->position.y == 4);
    CHECK(read->velocity.x == 5 && read->velocity.y == 6);
    CHECK_NEAR(read->heading, 1, 1e-6);
    CHECK(read->spin == -2 && read->radius == 1 && read->team == 3);
    rig_close(&rig);
}

static void one_wild_body_is_reported_and_the_others_are_still_read(void) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    const lam_agent wild = rig_add_agent(&rig, rig_add_body(&rig, cpvzero, cpv(1e200, 0)));
    const lam_agent tame = rig_add_agent(&rig, rig_add_body(&rig, cpv(9, 0), cpvzero));
    CHECK_INT(lam_chipmunk_read_bodies(rig.link), LAM_INVALID);
    CHECK_NEAR(lam_agent_body(rig.world, wild)->velocity.x, 0, 0);
    CHECK_NEAR(lam_agent_body(rig.world, tame)->position.x, 9, 0);
    CHECK_INT(lam_chipmunk_drive_walker(rig.link, wild, &legs), LAM_INVALID);
    rig_close(&rig);
}

static void follow_random_drive(bool walking) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    const lam_agent agent = rig_add_agent(&rig, rig_add_body(&rig, cpvzero, cpvzero));
    const lam_plane plane = {0};
    const float seconds = lam_world_tick_seconds(rig.world);
    lam_random dice = lam_random_make(1, walking);
    lam_mover expected = {0};
    for (int tick = 0; tick < 300; tick++) {
        const float steer = lam_random_range(&dice, -1, 2);
        const float throttle = lam_random_range(&dice, -1, 2);
        const lam_vec2 wish = {9 * steer, 9 * throttle};
        lam_signal_write(rig.world, agent, LAM_SIGNAL_STEER, "test",
                         &(lam_write){LAM_PAYLOAD(steer)});
        lam_signal_write(rig.world, agent, LAM_SIGNAL_THROTTLE, "test",
                         &(lam_write){LAM_PAYLOAD(throttle)});
        lam_signal_write(rig.world, agent, LAM_SIGNAL_VELOCITY, "test",
                         &(lam_write){LAM_PAYLOAD(wish)});
        if (walking) {
            REQUIRE(lam_chipmunk_drive_walker(rig.link, agent, &legs) == LAM_OK);
            expected = lam_walker_step(&legs, &plane, expected, (lam_stride){wish, steer}, seconds);
        } else {
            REQUIRE(lam_chipmunk_drive_thruster(rig.link, agent, &engine) == LAM_OK);
            expected = lam_thruster_step(&engine, &plane, expected, (lam_thrust){steer, throttle},
                                         seconds);
        }
        cpSpaceStep(rig.space, (cpFloat)seconds);
    }
    lam_chipmunk_read_bodies(rig.link);
    const lam_body *body = lam_agent_body(rig.world, agent);
    CHECK(lam_vec2_length(expected.position) > 5);
    CHECK_NEAR(lam_plane_distance(&plane, body->position, expected.position), 0, 0.01);
    CHECK_NEAR(lam_angle_wrap(body->heading - expected.heading), 0, 0.001);
    rig_close(&rig);
}

static void a_driven_body_moves_as_its_thruster_predicts(void) {
    follow_random_drive(false);
}

static void a_driven_body_moves_as_its_walker_predicts(void) {
    follow_random_drive(true);
}

static void bad_vehicles_and_bodies_never_reach_chipmunk(void) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    const lam_agent agent = rig_add_agent(&rig, rig_add_body(&rig, cpvzero, cpv(1, 0)));
    const float bad[] = {NAN, INFINITY, -1};
    for (uint32_t i = 0; i < LAM_COUNT(bad) * 5; i++) {
        lam_thruster thruster = engine;
        lam_walker walker = legs;
        float *const of_thruster[] = {&thruster.top_speed, &thruster.turn_rate, &thruster.thrust,
                                      &thruster.reverse, &thruster.drag};
        float *const of_walker[] = {&walker.top_speed, &walker.turn_rate, &walker.acceleration};
        *of_thruster[i % 5] = bad[i / 5];
        *of_walker[i % 3] = bad[i / 5];
        CHECK_INT(lam_chipmunk_drive_thruster(rig.link, agent, &thruster), LAM_INVALID);
        CHECK_INT(lam_chipmunk_drive_walker(rig.link, agent, &walker), LAM_INVALID);
    }
    CHECK_INT(lam_chipmunk_drive_thruster(rig.link, agent, NULL), LAM_INVALID);
    CHECK_INT(lam_chipmunk_drive_walker(rig.link, rig_add_agent(&rig, NULL), &legs), LAM_NOT_FOUND);
    CHECK_CONTAINS(lam_world_error(rig.world)->message, "lam_chipmunk_attach");
    const lam_agent post = rig_add_agent(&rig, cpSpaceGetStaticBody(rig.space));
    CHECK_INT(lam_chipmunk_drive_walker(rig.link, post, &legs), LAM_INVALID);
    CHECK_CONTAINS(lam_world_error(rig.world)->message, "static");
    CHECK_NEAR(cpBodyGetVelocity(lam_chipmunk_body(rig.link, agent)).x, 1, 0);
    rig_close(&rig);
}

static void attaching_refuses_what_could_not_work(void) {
    test_rig rig;
    rig_open(&rig, 0, NULL);
    cpBody *body = rig_add_body(&rig, cpvzero, cpvzero);
    cpBody *loose = cpBodyNew(1, 1);
    const lam_agent first = rig_add_agent(&rig, body);
    const lam_agent second = rig_add_agent(&rig, NULL);
    CHECK_INT(lam_chipmunk_attach(rig.link, second, loose), LAM_INVALID);
    CHECK_CONTAINS(lam_world_error(rig.world)->message, "cpSpaceAddBody");
    CHECK_INT(lam_chipmunk_attach(rig.link, second, body), LAM_INVALID);
    const lam_agent group = lam_agent_spawn(rig.world, rig.ball, NULL);
    lam_agent_remove(rig.world, first);
    CHECK_INT(lam_chipmunk_attach(rig.link, group, body), LAM_INVALID);
    CHECK_INT(lam_chipmunk_attach(rig.link, first, body), LAM_STALE);
    CHECK_INT(lam_chipmunk_attach(rig.link, second, body), LAM_OK);
    CHECK(lam_chipmunk_create(rig.world, &(lam_chipmunk_def){0}) == NULL);
    cpBodyFree(loose);
    rig_close(&rig);
}

static void look_ups_agree_with_a_plain_list_through_random_changes(void) {
    enum {
        COUNT = 80
    };
    test_rig rig;
    rig_open(&rig, 0, NULL);
    lam_agent agents[COUNT] = {0};
    bool attached[COUNT] = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        rig_add_body(&rig, cpvzero, cpvzero);
    }
    lam_random dice = lam_random_make(2, 0);
    for (int round = 0; round < 1500; round++) {
        const uint32_t pick = lam_random_below(&dice, COUNT);
        if (lam_agent_is_null(agents[pick]) || lam_random_chance(&dice, 0.3f)) {
            lam_agent_remove(rig.world, agents[pick]);
            agents[pick] = rig_add_agent(&rig, rig.bodies[pick]);
            attached[pick] = true;
        } else {
            attached[pick] = !attached[pick];
            lam_chipmunk_attach(rig.link, agents[pick], attached[pick] ? rig.bodies[pick] : NULL);
        }
        for (uint32_t i = 0; i < COUNT; i++) {
            REQUIRE(lam_chipmunk_body(rig.link, agents[i]) == (attached[i] ? rig.bodies[i] : NULL));
            REQUIRE(lam_agent_equal(lam_chipmunk_agent(rig.link, rig.bodies[i]),
                                    attached[i] ? agents[i] : (lam_agent){0}));
        }
    }
    rig_close(&rig);
}

static void any_failed_allocation_is_an_error_that_can_be_retried(void) {
    for (uint64_t failure = 1;; failure++) {
        test_heap heap = {0};
        const lam_allocator allocator = test_heap_allocator(&heap);
        test_rig rig;
        rig_open(&rig, 0, &allocator);
        lam_world *other = lam_world_create(&(lam_world_def){.allocator = allocator}, NULL);
        lam_agent agents[20];
        for (uint32_t i = 0; i < LAM_COUNT(agents); i++) {
            agents[i] = lam_agent_spawn(rig.world, rig.ball, &(lam_body){.radius = 1});
            rig_add_body(&rig, cpv(1.5 * i, 0), cpvzero);
        }
        cpSpaceStep(rig.space, 0.01);
        heap.fail_at = heap.requests + failure;
        uint32_t refusals = lam_chipmunk_create(other, &(lam_chipmunk_def){0}) == NULL;
        for (uint32_t i = 0; i < LAM_COUNT(agents); i++) {
            refusals += lam_chipmunk_attach(rig.link, agents[i], rig.bodies[i]) == LAM_NO_MEMORY;
            CHECK_INT(lam_chipmunk_attach(rig.link, agents[i], rig.bodies[i]), LAM_OK);
        }
        refusals += lam_chipmunk_post_contacts(rig.link) == LAM_NO_MEMORY;
        CHECK_INT(refusals, heap.refused);
        heap.fail_at = 0;
        CHECK_INT(lam_chipmunk_post_contacts(rig.link), LAM_OK);
        lam_world_destroy(other);
        rig_close(&rig);
        CHECK_INT(heap.bytes, 0);
        if (heap.refused == 0) {
            break;
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(an_agent_gets_its_bodys_motion_and_keeps_the_rest),
        TEST(one_wild_body_is_reported_and_the_others_are_still_read),
        TEST(a_driven_body_moves_as_its_thruster_predicts),
        TEST(a_driven_body_moves_as_its_walker_predicts),
        TEST(bad_vehicles_and_bodies_never_reach_chipmunk),
        TEST(attaching_refuses_what_could_not_work),
        TEST(look_ups_agree_with_a_plain_list_through_random_changes),
        TEST(any_failed_allocation_is_an_error_that_can_be_retried),
    };
    return test_run(cases, LAM_COUNT(cases));
}
