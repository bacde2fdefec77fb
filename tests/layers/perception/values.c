#include "stage.h"

static stage stage_valuing(lam_perception_value_def value) {
    stage scene = stage_open((lam_world_def){0});
    lam_fact_declare(scene.world, "heat", LAM_FLOAT);
    value.name = "level";
    const lam_perception_def def = {.values = &value, .value_count = 1};
    scene.watcher = stage_spawn(&scene, stage_kind(&scene, "watcher", &def), 0, 0);
    return scene;
}

static float float_of(const stage *scene, lam_agent agent, const char *name) {
    return lam_fact_get_float(scene->world, agent, lam_fact_find(scene->world, name));
}

static bool is_hot_at(const stage *scene, float heat, uint32_t ticks) {
    stage_set(scene, scene->watcher, "heat", heat);
    stage_run(scene, ticks);
    return lam_fact_get_bool(scene->world, scene->watcher, lam_fact_find(scene->world, "hot"));
}

static void a_value_reads_percepts_and_earlier_values_of_the_same_update(void) {
    stage scene = stage_open((lam_world_def){0});
    const lam_percept_def eyes = {"it"};
    const lam_perception_value_def values[] = {{"gap", "it.distance - 1"}, {"twice", "gap * 2"}};
    const lam_perception_def def = {&eyes, 1, values, 2};
    scene.watcher = stage_spawn(&scene, stage_kind(&scene, "watcher", &def), 0, 0);
    stage_put(&scene, 4, 0);
    stage_run(&scene, 1);
    CHECK_NEAR(float_of(&scene, scene.watcher, "twice"), 6, 0);
    stage_close(&scene);
}

static void count_calls(const lam_self *self, const void *plan, void *user, void *value) {
    (void)self;
    (void)plan;
    *(float *)value = (float)++*(uint32_t *)user;
}

static void a_teams_value_is_worked_out_once_for_all_its_members(void) {
    stage scene = stage_open((lam_world_def){0});
    uint32_t calls = 0;
    lam_computation_register(scene.world, "calls",
                             &(lam_computation){count_calls, .serial = true, .user = &calls});
    const lam_perception_value_def shared = {"morale", .computation = "calls",
                                             .timing.interval = 0.5f};
    const lam_perception_value_def own = {"mood", "group.morale"};
    const lam_agent team = lam_agent_spawn(
        scene.world,
        stage_kind(&scene, "team", &(lam_perception_def){.values = &shared, .value_count = 1}),
        NULL);
    const lam_archetype kind =
        stage_kind(&scene, "member", &(lam_perception_def){.values = &own, .value_count = 1});
    lam_agent members[5];
    for (uint32_t i = 0; i < LAM_COUNT(members); i++) {
        members[i] = stage_spawn(&scene, kind, 0, 0);
        lam_agent_join(scene.world, members[i], team);
    }
    stage_run(&scene, 1);
    CHECK_INT(calls, 1);
    stage_run(&scene, 120);
    CHECK_INT(calls, 5);
    stage_run(&scene, 1);
    for (uint32_t i = 0; i < LAM_COUNT(members); i++) {
        CHECK_NEAR(float_of(&scene, members[i], "mood"), 5, 0);
    }
    stage_close(&scene);
}

static void bind_tracks(lam_builder *builder, const void *settings, void *plan) {
    (void)settings;
    *(lam_slot *)plan = lam_builder_bind(builder, "it.all", lam_track_table());
}

static void find_middle(const lam_self *self, const void *plan, void *user, void *value) {
    (void)user;
    const lam_track *tracks = lam_self_fact(self, *(const lam_slot *)plan);
    *(lam_vec2 *)value = lam_vec2_scale(lam_vec2_add(tracks[0].position, tracks[1].position), 0.5f);
}

static void a_computation_binds_a_list_and_writes_any_type(void) {
    stage scene = stage_open((lam_world_def){0});
    lam_computation_register(
        scene.world, "middle",
        &(lam_computation){find_middle, bind_tracks, sizeof(lam_slot), lam_type_table(LAM_VEC2)});
    const lam_percept_def eyes = {"it", .list = true};
    const lam_perception_value_def value = {"middle", .computation = "middle"};
    scene.watcher = stage_spawn(
        &scene, stage_kind(&scene, "watcher", &(lam_perception_def){&eyes, 1, &value, 1}), 0, 0);
    stage_put(&scene, 4, 0);
    stage_put(&scene, 0, 8);
    stage_run(&scene, 1);
    const lam_vec2 middle =
        lam_fact_get_vec2(scene.world, scene.watcher, lam_fact_find(scene.world, "middle"));
    CHECK(middle.x == 2 && middle.y == 4);
    stage_close(&scene);
}

static void a_value_on_events_waits_for_its_topic(void) {
    stage scene = stage_valuing((lam_perception_value_def){
        .expression = "heat + 1", .timing = {LAM_UPDATE_EVENTS, .topics = "sound"}});
    stage_run(&scene, 1);
    stage_set(&scene, scene.watcher, "heat", 6);
    stage_run(&scene, 10);
    CHECK_NEAR(float_of(&scene, scene.watcher, "level"), 1, 0);
    lam_perception_sound(scene.world, &(lam_sound){.range = 5});
    stage_run(&scene, 1);
    CHECK_NEAR(float_of(&scene, scene.watcher, "level"), 7, 0);
    stage_close(&scene);
}

static void a_false_precondition_keeps_the_last_value(void) {
    stage scene = stage_valuing(
        (lam_perception_value_def){.expression = "8 / heat", .timing.when = "heat > 0"});
    stage_set(&scene, scene.watcher, "heat", 2);
    stage_run(&scene, 1);
    stage_set(&scene, scene.watcher, "heat", 0);
    stage_run(&scene, 1);
    CHECK_NEAR(float_of(&scene, scene.watcher, "level"), 4, 0);
    stage_close(&scene);
}

static void a_flag_has_a_delay_hysteresis_and_a_threshold_that_shifts(void) {
    stage scene = stage_valuing((lam_perception_value_def){.expression = "heat",
                                                           .timing.delay = 0.1f,
                                                           .flag = "hot",
                                                           .threshold = 5,
                                                           .hysteresis = 2});
    CHECK(!is_hot_at(&scene, 6, 6));
    CHECK(!is_hot_at(&scene, 4, 1));
    CHECK(!is_hot_at(&scene, 6, 6));
    CHECK(is_hot_at(&scene, 6, 1));
    CHECK(is_hot_at(&scene, 4, 10));
    CHECK(!is_hot_at(&scene, 3, 1));
    lam_perception_shift(scene.world, lam_to_all(), &(lam_shift){lam_name_of("level"), 0, -4, 1});
    CHECK(is_hot_at(&scene, 2, 60));
    CHECK(!is_hot_at(&scene, 2, 1));
    stage_close(&scene);
}

static void give_nan(const lam_self *self, const void *plan, void *user, void *value) {
    (void)plan;
    (void)user;
    *(float *)value = self->body->position.x > 0 ? NAN : 1;
}

static void a_value_of_nan_fails_that_agent_alone(void) {
    stage scene = stage_open((lam_world_def){0});
    lam_computation_register(scene.world, "broken", &(lam_computation){give_nan});
    const lam_perception_value_def value = {"level", .computation = "broken"};
    const lam_archetype kind =
        stage_kind(&scene, "watcher", &(lam_perception_def){.values = &value, .value_count = 1});
    const lam_agent broken = stage_spawn(&scene, kind, 1, 0);
    const lam_agent sound = stage_spawn(&scene, kind, 0, 0);
    CHECK_INT(lam_world_step(scene.world), LAM_FAILED);
    CHECK_CONTAINS(lam_world_error(scene.world)->message, "value 'level'");
    CHECK_INT(lam_agent_layer_state(scene.world, broken, "perception"), LAM_LAYER_FAILED);
    CHECK_NEAR(float_of(&scene, broken, "level"), 0, 0);
    CHECK_NEAR(float_of(&scene, sound, "level"), 1, 0);
    stage_close(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_value_reads_percepts_and_earlier_values_of_the_same_update),
        TEST(a_teams_value_is_worked_out_once_for_all_its_members),
        TEST(a_computation_binds_a_list_and_writes_any_type),
        TEST(a_value_on_events_waits_for_its_topic),
        TEST(a_false_precondition_keeps_the_last_value),
        TEST(a_flag_has_a_delay_hysteresis_and_a_threshold_that_shifts),
        TEST(a_value_of_nan_fails_that_agent_alone),
    };
    return test_run(cases, LAM_COUNT(cases));
}
