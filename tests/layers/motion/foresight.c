/* A game's own vehicle model that looks ahead: a barrow on a line, with a gate that opens late. */
#include "rig.h"
#include "support/heap.h"

#include <lamina/layers/motion/vehicle.h>

enum {
    GATE = 3,
    END = 6,
    OPENING = 20, /* the tick from which the gate is harmless */
};

typedef struct yard {
    int32_t place;
    uint32_t now;
    bool blind;
    uint32_t stale_plans; /* that the model has been shown */
} yard;

static lam_lookahead_outcome roll(void *user, void *state, uint32_t push, uint32_t time,
                                  float *cost) {
    int32_t *place = state;
    *place += (int32_t)push;
    *cost = 1;
    if (*place > END || (*place == GATE && ((yard *)user)->now + time < OPENING)) {
        return LAM_LOOKAHEAD_FAILS;
    }
    return *place == END ? LAM_LOOKAHEAD_ARRIVES : LAM_LOOKAHEAD_GOES_ON;
}

static uint32_t pushes(void *user, const void *state, uint32_t time, lam_lookahead_move *moves) {
    (void)user, (void)state, (void)time;
    moves[0] = (lam_lookahead_move){0, 1};
    moves[1] = (lam_lookahead_move){1, 1};
    return 2;
}

static float to_go(void *user, const void *state, uint32_t time) {
    (void)user, (void)time;
    return (float)(END - *(const int32_t *)state);
}

static uint64_t key(void *user, const void *state, uint32_t time) {
    (void)user;
    return (uint64_t)time << 32 | (uint32_t) * (const int32_t *)state;
}

static bool pose(lam_self *self, const lam_vehicle *vehicle, lam_lookahead_problem *problem,
                 lam_lookahead_plan *plan) {
    yard *scene = vehicle->user;
    (void)self;
    scene->stale_plans += plan->stale;
    *problem = (lam_lookahead_problem){&scene->place, scene, roll, pushes, to_go, key};
    return !scene->blind;
}

static lam_handling handling(lam_self *self, const lam_vehicle *vehicle) {
    (void)self, (void)vehicle;
    return (lam_handling){.speed = 1};
}

static bool open_yard(motion_rig *rig, yard *scene) {
    const lam_vehicle_def barrow = {.name = "barrow",
                                    .controls = LAM_CONTROL_BUTTONS,
                                    .handling = handling,
                                    .user = scene,
                                    .foresight = {pose, sizeof scene->place}};
    return rig_create_world(rig) && lam_vehicle_register(rig->world, &barrow) == LAM_OK &&
           rig_spawn(rig);
}

static void its_buttons_follow_the_plan_and_the_outlook_tells_of_it(void) {
    motion_rig rig = {.def = {"barrow"}, .body = {.radius = 1}};
    yard scene = {0};
    REQUIRE(open_yard(&rig, &scene));
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_SEEK, .position = {END, 0}});
    for (; scene.place < END; scene.now++) {
        REQUIRE(lam_world_step(rig.world) == LAM_OK && scene.now < 2 * OPENING);
        scene.blind = scene.now == 0;
        const lam_outlook *outlook = lam_fact_get(
            rig.world, rig.agent, lam_fact_find(rig.world, "outlook"), lam_outlook_table());
        REQUIRE(outlook != NULL);
        CHECK_INT(outlook->arrives, scene.now != 1);
        const uint32_t push = lam_agent_drive(rig.world, rig.agent).buttons;
        CHECK(push == 0 || scene.now != 1);
        REQUIRE(roll(&scene, &scene.place, push, 0, &(float){0}) != LAM_LOOKAHEAD_FAILS);
    }
    CHECK_INT(scene.now, OPENING + 1 + END - GATE);
    rig_close(&rig);
}

static void a_goal_of_another_kind_makes_the_plan_stale(void) {
    static const lam_goal_kind kinds[] = {LAM_GOAL_SEEK, LAM_GOAL_SEEK, LAM_GOAL_FLEE};
    motion_rig rig = {.def = {"barrow"}, .body = {.radius = 1}};
    yard scene = {0};
    REQUIRE(open_yard(&rig, &scene));
    for (uint32_t i = 0; i < LAM_COUNT(kinds); i++) {
        rig_goal(&rig, "plan", (lam_goal){kinds[i], .position = {END, (float)i}});
        CHECK_INT(lam_world_step(rig.world), LAM_OK);
        CHECK_INT(scene.stale_plans, i < 2 ? 1 : 2);
    }
    rig_close(&rig);
}

static void a_look_ahead_that_cannot_work_is_refused_with_the_reason(void) {
    const struct {
        lam_motion_def def;
        const char *fault;
    } table[] = {
        {{.lookahead = {.horizon = 1}}, "has no foresight"},
        {{"barrow", .interval = 0.5f}, "leave out `interval`"},
        {{"barrow", .lookahead = {.horizon = 100}}, "horizon"},
        {{"barrow", .lookahead = {.greed = 0.5f}}, "greed"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(table); i++) {
        motion_rig rig = {.def = table[i].def, .body = {.radius = 1}};
        CHECK(!open_yard(&rig, &(yard){0}));
        CHECK_CONTAINS(lam_world_error(rig.world)->message, table[i].fault);
        rig_close(&rig);
    }
}

static void each_failed_allocation_is_clean(void) {
    bool opened = false;
    for (uint64_t failing = 1; !opened; failing++) {
        test_heap heap = {.fail_at = failing};
        motion_rig rig = {{.allocator = test_heap_allocator(&heap)},
                          {"barrow", .lookahead = {.states = 64}},
                          {.radius = 1}};
        opened = open_yard(&rig, &(yard){0});
        CHECK_INT(opened, heap.refused == 0);
        rig_close(&rig);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(its_buttons_follow_the_plan_and_the_outlook_tells_of_it),
        TEST(a_goal_of_another_kind_makes_the_plan_stale),
        TEST(a_look_ahead_that_cannot_work_is_refused_with_the_reason),
        TEST(each_failed_allocation_is_clean),
    };
    return test_run(cases, LAM_COUNT(cases));
}
