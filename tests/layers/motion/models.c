/* A game's own vehicle model, and all that can go wrong in setting the layer up. */
#include "rig.h"
#include "support/heap.h"

#include <lamina/core/describe.h>
#include <lamina/core/snapshot.h>
#include <lamina/layers/motion/vehicle.h>

/* A hopper presses its button on every `period`-th update. */
static void bind_hopper(lam_builder *builder, const void *settings, void *plan) {
    *(float *)plan = lam_builder_number(builder, "period", *(const float *)settings, 1, 100);
}

static lam_handling hopper_handling(lam_self *self, const lam_vehicle *vehicle) {
    (void)self;
    return (lam_handling){.speed = *(const float *)vehicle->user};
}

static void drive_hopper(lam_self *self, const lam_vehicle *vehicle, const lam_course *course,
                         lam_vehicle_command *command) {
    (void)self;
    uint32_t *updates = vehicle->state;
    const float period = *(const float *)vehicle->plan;
    command->drive.buttons = ++*updates % (uint32_t)period == 0;
    command->drive.throttle = course->velocity.x / *(const float *)vehicle->user;
    command->drive.steer = 1;
}

static lam_vehicle_def hopper_def(float *speed) {
    return (lam_vehicle_def){
        .name = "hopper",
        .controls = LAM_CONTROL_THROTTLE | LAM_CONTROL_BUTTONS,
        .plan_size = sizeof(float),
        .state = lam_type_table(LAM_UINT32),
        .bind = bind_hopper,
        .handling = hopper_handling,
        .drive = drive_hopper,
        .user = speed,
    };
}

static void a_game_s_own_model_has_its_settings_its_state_and_only_its_controls(void) {
    float speed = 5;
    const float period = 3;
    char name[] = "hopper";
    motion_rig rig = {.def = {"hopper", &period}, .body = {.radius = 1}};
    REQUIRE(rig_create_world(&rig));
    lam_vehicle_def def = hopper_def(&speed);
    def.name = name;
    CHECK_INT(lam_vehicle_register(rig.world, &def), LAM_OK);
    name[0] = 'x';
    REQUIRE(rig_spawn(&rig));
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_SEEK, .position = {-30, 40}});
    for (uint32_t i = 1; i <= 7; i++) {
        lam_world_step(rig.world);
        const lam_drive drive = lam_agent_drive(rig.world, rig.agent);
        CHECK_INT(drive.buttons, i % 3 == 0);
        CHECK_NEAR(drive.throttle, -0.6, 1e-6);
        CHECK_NEAR(drive.steer, 0, 0);
    }
    lam_writer text = {0};
    CHECK_INT(lam_world_describe(rig.world, LAM_DESCRIBE_TEXT, &text), LAM_OK);
    CHECK_CONTAINS((const char *)text.bytes, "vehicle model: hopper");
    lam_writer_release(&text);
    rig_close(&rig);
}

static void an_incomplete_model_is_refused(void) {
    motion_rig rig = {0};
    REQUIRE(rig_create_world(&rig));
    lam_vehicle_def defs[] = {hopper_def(NULL), hopper_def(NULL), hopper_def(NULL)};
    const char *const faults[] = {"`name`", "`drive`", "`controls`"};
    defs[0].name = NULL;
    defs[1].drive = NULL;
    defs[2].controls = 0;
    for (uint32_t i = 0; i < LAM_COUNT(defs); i++) {
        CHECK_INT(lam_vehicle_register(rig.world, &defs[i]), LAM_INVALID);
        CHECK_CONTAINS(lam_world_error(rig.world)->message, faults[i]);
    }
    CHECK_INT(lam_vehicle_register(rig.world, NULL), LAM_INVALID);
    rig_close(&rig);
}

static void a_bad_definition_is_named_and_leaves_the_world_usable(void) {
    const struct {
        lam_motion_def def;
        const char *fault;
    } table[] = {
        {{.model = "thrustr"}, "did you mean 'thruster'"},
        {{.settings = &(lam_walker){.top_speed = -1}}, "top_speed"},
        {{.settings = &(lam_walker){.acceleration = NAN}}, "acceleration"},
        {{"thruster", &(lam_thruster){.reverse = INFINITY}}, "reverse"},
        {{"thruster", &(lam_thruster){.thrust = 5, .drag = 6}}, "cannot overcome"},
        {{.response = -1}, "response"},
        {{.patience = NAN}, "patience"},
        {{.wander = {.period = -2}}, "wander.period"},
    };
    motion_rig rig = rig_walker();
    REQUIRE(rig_create_world(&rig));
    for (uint32_t i = 0; i < LAM_COUNT(table); i++) {
        rig.def = table[i].def;
        CHECK(!rig_spawn(&rig));
        CHECK_CONTAINS(lam_world_error(rig.world)->message, table[i].fault);
    }
    const lam_archetype_def plain = {.name = "plain", .layers = {lam_motion_use(NULL)}};
    CHECK(lam_archetype_create(rig.world, &plain).id != 0);
    rig_close(&rig);
}

static void a_bad_goal_or_speed_fails_the_agent_with_the_reason(void) {
    const struct {
        lam_goal goal;
        float radius, speed;
        const char *fault;
    } table[] = {
        {{.kind = 256}, 1, 0, "kind 256"},
        {{LAM_GOAL_SEEK, .pace = -1}, 1, 0, "negative pace"},
        {{LAM_GOAL_SEEK, .distance = -1}, 1, 0, "negative distance"},
        {{LAM_GOAL_ARRIVE, .position = {0, -1e30f}}, 1, 0, "position or velocity"},
        {{LAM_GOAL_SEEK}, 1, -3, "'speed' is -3"},
        {{LAM_GOAL_SEEK}, 0, 0, "give the body a radius"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(table); i++) {
        motion_rig rig = {.body = {.radius = table[i].radius}};
        rig_open(&rig);
        lam_fact_set_float(rig.world, rig.agent, lam_fact_find(rig.world, "speed"), table[i].speed);
        rig_goal(&rig, "plan", table[i].goal);
        CHECK_INT(lam_world_step(rig.world), LAM_FAILED);
        CHECK_CONTAINS(lam_world_error(rig.world)->message, table[i].fault);
        CHECK_INT(lam_world_step(rig.world), LAM_OK);
        rig_close(&rig);
    }
}

static void each_failed_allocation_is_an_error_and_leaks_nothing(void) {
    test_heap heap = {.refused = 1};
    for (uint64_t request = 1; heap.refused > 0; request++) {
        heap = (test_heap){.fail_at = request};
        motion_rig rig = rig_thruster();
        rig.world_def.allocator = test_heap_allocator(&heap);
        if (rig_create_world(&rig) && !rig_spawn(&rig)) {
            CHECK_INT(lam_world_error(rig.world)->status, LAM_NO_MEMORY);
            CHECK_INT(lam_world_step(rig.world), LAM_OK);
        }
        rig_close(&rig);
        CHECK_INT(heap.bytes, 0);
    }
}

static void a_restored_wanderer_takes_the_same_path_without_allocating(void) {
    motion_rig rig = rig_walker();
    rig_open(&rig);
    rig_goal(&rig, "plan", (lam_goal){LAM_GOAL_WANDER});
    rig_run(&rig, 0.2f);
    lam_writer save = {0};
    REQUIRE(lam_world_save(rig.world, &save) == LAM_OK);
    const lam_body saved_body = rig.body;
    const uint64_t allocations = lam_world_statistics(rig.world).allocations;
    rig_run(&rig, 5);
    CHECK_INT(lam_world_statistics(rig.world).allocations, allocations);
    const uint64_t hash = lam_world_hash(rig.world);

    REQUIRE(lam_world_restore(rig.world, save.bytes, save.size) == LAM_OK);
    rig.body = saved_body;
    rig_run(&rig, 5);
    CHECK(lam_world_hash(rig.world) == hash);
    lam_writer_release(&save);
    rig_close(&rig);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_game_s_own_model_has_its_settings_its_state_and_only_its_controls),
        TEST(an_incomplete_model_is_refused),
        TEST(a_bad_definition_is_named_and_leaves_the_world_usable),
        TEST(a_bad_goal_or_speed_fails_the_agent_with_the_reason),
        TEST(each_failed_allocation_is_an_error_and_leaks_nothing),
        TEST(a_restored_wanderer_takes_the_same_path_without_allocating),
    };
    return test_run(cases, LAM_COUNT(cases));
}
