#include "stage.h"
#include "support/heap.h"

static void check_refused(const lam_perception_def *def, const char *complaint) {
    stage scene = stage_open((lam_world_def){0});
    const lam_archetype_def guard = {.name = "guard", .layers = {lam_perception_use(def)}};
    CHECK_INT(lam_archetype_create(scene.world, &guard).id, 0);
    CHECK_CONTAINS(lam_world_error(scene.world)->message, complaint);
    stage_kind_with(&scene, "guard", (lam_percept_def){0});
    stage_close(&scene);
}

static void a_bad_percept_is_refused_by_name_and_setting(void) {
    const struct {
        lam_percept_def def;
        const char *complaint;
    } faults[] = {
        {{0}, "needs a name"},
        {{"foe", .range = -1}, "foe"},
        {{"foe", .range = NAN}, "range"},
        {{"foe", .angle = 110}, "radians"},
        {{"foe", .remember = INFINITY}, "remember"},
        {{"foe", .capacity = LAM_MAX_MEMORIES + 1}, "capacity"},
        {{"foe", .lasting_after = 256}, "lasting_after"},
        {{"foe", .threshold = 1}, "threshold"},
        {{"foe", .sense = (lam_sense)9}, "sense"},
        {{"foe", .sounds = "step"}, "LAM_SENSE_HEARING"},
        {{"foe", LAM_SENSE_HEARING, .angle = 1}, "LAM_SENSE_SIGHT"},
        {{"foe", LAM_SENSE_REPORTS, .tags = "thing"}, "name alone"},
        {{"foe", LAM_SENSE_REPORTS, .lasting_after = 2}, "sender"},
        {{"foe", .share = LAM_SHARE_NEARBY}, "share_range"},
        {{"foe", .timing.update = LAM_UPDATE_EVENTS}, "topics"},
        {{"foe", .timing.topics = "suond"}, "did you mean 'sound'"},
        {{"foe", .timing.when = "awake"}, "awake"},
        {{"foe", .timing = {.delay = 1, .instant = true}}, "instant"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        check_refused(&(lam_perception_def){&faults[i].def, 1}, faults[i].complaint);
    }
    const lam_percept_def twins[] = {{"foe"}, {"foe"}};
    check_refused(&(lam_perception_def){twins, 2}, "foe");
    check_refused(&(lam_perception_def){twins, 0}, "percept_count");
    check_refused(&(lam_perception_def){NULL, 1}, "NULL");
}

static void a_bad_value_is_refused(void) {
    const struct {
        lam_perception_value_def def;
        const char *complaint;
    } faults[] = {
        {{"fear"}, "either"},
        {{"fear", "1 +"}, "fear"},
        {{"fear", .computation = "dread"}, "dread"},
        {{"fear", "1", .threshold = 1}, "flag"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        check_refused(&(lam_perception_def){NULL, 0, &faults[i].def, 1}, faults[i].complaint);
    }
}

static void no_definition_means_no_senses(void) {
    stage scene = stage_open((lam_world_def){0});
    const lam_agent dull = stage_spawn(&scene, stage_kind(&scene, "dull", NULL), 0, 0);
    stage_run(&scene, 2);
    CHECK_INT(lam_agent_layer_state(scene.world, dull, "perception"), LAM_LAYER_RUNNING);
    stage_close(&scene);
}

static void bad_calls_are_refused_and_change_nothing(void) {
    stage scene = stage_with((lam_percept_def){.sense = LAM_SENSE_HEARING});
    lam_world *world = scene.world;
    CHECK_INT(lam_perception_sound(world, NULL), LAM_INVALID);
    CHECK_INT(lam_perception_sound(world, &(lam_sound){.range = 0}), LAM_INVALID);
    CHECK_INT(lam_perception_sound(world, &(lam_sound){.position.x = NAN, .range = 1}),
              LAM_INVALID);
    CHECK_INT(lam_perception_shift(world, lam_to_all(), &(lam_shift){.amount = 1}), LAM_INVALID);
    CHECK_INT(lam_perception_shift(world, lam_to_all(), &(lam_shift){.amount = NAN, .seconds = 1}),
              LAM_INVALID);
    CHECK_INT(lam_perception_tell(world, (lam_agent){0}, "it", lam_to_all()), LAM_STALE);
    CHECK_INT(lam_perception_tell(world, scene.watcher, "noise", lam_to_all()), LAM_NOT_FOUND);
    CHECK_INT(lam_computation_register(world, "empty", &(lam_computation){0}), LAM_INVALID);
    stage_run(&scene, 1);
    CHECK(!stage_percept(&scene).known);
    stage_close(&scene);
}

static void a_group_given_eyes_is_told_that_it_has_no_body(void) {
    stage scene = stage_open((lam_world_def){0});
    lam_agent_spawn(scene.world, stage_kind_with(&scene, "team", (lam_percept_def){.range = 5}),
                    NULL);
    CHECK_INT(lam_world_step(scene.world), LAM_FAILED);
    CHECK_CONTAINS(lam_world_error(scene.world)->message, "needs a body");
    stage_close(&scene);
}

/* Goes on after a failure, as a game might. */
static void build_and_run(lam_world *world) {
    const lam_percept_def percepts[] = {
        {"it", .ignore = "ghost", .range = 9, .list = true, .events = true, .timing.when = "1"},
        {"noise", LAM_SENSE_HEARING, .sounds = "step shot", .timing.topics = "contact"},
    };
    const lam_perception_value_def value = {"fear", "it.count", .flag = "afraid"};
    const lam_perception_def def = {percepts, 2, &value, 1};
    const lam_archetype_def guard = {.name = "guard", .layers = {lam_perception_use(&def)}};
    lam_archetype kind = lam_archetype_create(world, &guard);
    if (kind.id == 0) {
        CHECK_INT(lam_world_error(world)->status, LAM_NO_MEMORY);
        kind = lam_archetype_create(world, &guard);
    }
    lam_agent last = {0};
    for (uint32_t i = 0; i < 20; i++) {
        const lam_agent agent = lam_agent_spawn(world, kind, &(lam_body){.radius = 1});
        last = lam_agent_is_null(agent) ? last : agent;
    }
    lam_perception_sound(world, &(lam_sound){lam_name_of("step"), .range = 5});
    for (uint32_t i = 0; i < 3; i++) {
        lam_world_step(world);
    }
    CHECK_NEAR(lam_fact_get_float(world, last, lam_fact_find(world, "fear")), 4, 0);
}

static void each_allocation_may_fail_in_turn(void) {
    test_heap heap = {.refused = 1};
    for (uint64_t failing = 1; heap.refused > 0; failing++) {
        heap = (test_heap){.fail_at = failing};
        lam_error error;
        lam_world *world =
            lam_world_create(&(lam_world_def){.layers = {{lam_perception_layer()}},
                                              .allocator = test_heap_allocator(&heap)},
                             &error);
        if (world == NULL) {
            CHECK_INT(error.status, LAM_NO_MEMORY);
        } else {
            build_and_run(world);
        }
        lam_world_destroy(world);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_bad_percept_is_refused_by_name_and_setting),
        TEST(a_bad_value_is_refused),
        TEST(no_definition_means_no_senses),
        TEST(bad_calls_are_refused_and_change_nothing),
        TEST(a_group_given_eyes_is_told_that_it_has_no_body),
        TEST(each_allocation_may_fail_in_turn),
    };
    return test_run(cases, LAM_COUNT(cases));
}
