#include "paddock.h"
#include "support/heap.h"

#include <lamina/core/snapshot.h>

static const lam_vec2 route[] = {{-10, -10}, {10, -10}, {0, 10}};

/* Every kind that keeps state, and every guard. */
static const lam_force_def forces[] = {
    {LAM_FORCE_AVOID_WALLS},
    {LAM_FORCE_AVOID_OBSTACLES, .with = {"rocks wolf"}},
    {LAM_FORCE_CONTAIN, .point = route, .with = {.radius = 28}},
    {LAM_FORCE_QUEUE, .point = route, .when = "mates.count > 7", .with = {"mates"}},
    {LAM_FORCE_MATCH_SPEED, "wolf", .degree = "0.3"},
    {LAM_FORCE_HIDE, "wolf", .chance = 0.1f},
    {LAM_FORCE_FOLLOW, "mates", .chance = 0.2f},
    {LAM_FORCE_FOLLOW_LANE, .chance = 0.2f, .with = {.route = route, 3, .closed = true}},
    {LAM_FORCE_PATROL, .chance = 0.2f, .with = {.route = route, 3, .pause = 1}},
    {LAM_FORCE_WANDER},
    {LAM_FORCE_WANDER},
    {LAM_FORCE_FLOCK, .with = {"mates"}},
};
static const lam_combine_def everything = {forces, LAM_COUNT(forces), LAM_COMBINE_DITHER,
                                           .publish = "urge"};
static const lam_steering_def cover = {"rocks"};
static const lam_entry_def entries[] = {
    {"cower", "wolf.known and wolf.distance < 6", "hide", "wolf", &cover},
    {"muddle", NULL, "combine", NULL, &everything},
};

static void populate(paddock *farm, lam_archetype breed, uint32_t count) {
    paddock_wall(farm, (lam_vec2){4, -2}, (lam_vec2){8, 4});
    paddock_thing(farm, "wolf", (lam_body){{-20, 0}, {1, 0}});
    paddock_thing(farm, "rock", (lam_body){{-8, 5}, .radius = 2});
    for (uint32_t i = 0; i < count; i++) {
        paddock_spawn(farm, breed, -(float)(i % 17) * 2, (float)(i % 19) * 2 - 20);
    }
}

static void each_failed_allocation_is_reported(void) {
    test_heap heap = {0};
    for (uint64_t failing = 1; failing == 1 || heap.refused > 0; failing++) {
        heap = (test_heap){0};
        paddock farm = {{.allocator = test_heap_allocator(&heap)}};
        REQUIRE(paddock_open(&farm));
        heap.fail_at = heap.requests + failing;
        if (paddock_breed(&farm, entries, 2).id == 0) {
            CHECK_INT(farm.report.status, LAM_NO_MEMORY);
            CHECK(paddock_breed(&farm, entries, 2).id != 0);
        }
        lam_world_destroy(farm.world);
        CHECK_INT(heap.bytes, 0);
    }
}

static void a_warm_tick_allocates_nothing(void) {
    test_heap heap = {0};
    paddock farm = {{.allocator = test_heap_allocator(&heap)},
                    {.navigate = {.method = LAM_NAVIGATE_STRAIGHT}}};
    REQUIRE(paddock_open(&farm));
    populate(&farm, paddock_breed(&farm, entries, 2), 10);
    paddock_run(&farm, 10);
    const uint64_t requests = heap.requests;
    paddock_run(&farm, 10);
    CHECK_INT(heap.requests, requests);
    paddock_close(&farm);
}

static void a_restored_world_carries_on_alike_with_workers_and_tracing(void) {
    paddock first = {0};
    paddock second = {{.threads = TEST_THREADS}};
    REQUIRE(paddock_open(&first) && paddock_open(&second) && paddock_breed(&second, entries, 2).id);
    lam_world_set_tracing(second.world, true);
    populate(&first, paddock_breed(&first, entries, 2), 300);
    paddock_run(&first, 0.3f);
    lam_writer saved = {0};
    CHECK_INT(lam_world_save(first.world, &saved), LAM_OK);
    CHECK_INT(lam_world_restore(second.world, saved.bytes, saved.size), LAM_OK);
    paddock_run(&first, 0.4f);
    paddock_run(&second, 0.4f);
    CHECK(lam_world_hash(first.world) == lam_world_hash(second.world));
    lam_writer_release(&saved);
    paddock_close(&first);
    paddock_close(&second);
}

static void a_force_keeps_its_progress_when_a_save_meets_an_edited_list(void) {
    const lam_force_def edited[] = {{LAM_FORCE_SEPARATE, .with = {"mates"}},
                                    {LAM_FORCE_PATROL, .with = {.route = route, 3}}};
    paddock farms[2] = {0};
    lam_archetype breeds[2];
    for (uint32_t i = 0; i < 2; i++) {
        const lam_combine_def def = {&edited[1 - i], 1 + i};
        REQUIRE(paddock_open(&farms[i]));
        breeds[i] =
            paddock_breed(&farms[i], &(lam_entry_def){"rounds", NULL, "combine", NULL, &def}, 1);
    }
    const lam_agent sheep = paddock_spawn(&farms[0], breeds[0], -10, -10);
    paddock_run(&farms[0], 3.5f);
    lam_writer saved = {0};
    lam_world_save(farms[0].world, &saved);
    REQUIRE(lam_world_restore(farms[1].world, saved.bytes, saved.size) == LAM_OK);
    paddock_run(&farms[1], 2);
    CHECK_BETWEEN(paddock_distance(&farms[1], sheep, route[2]), 0, 3);
    lam_writer_release(&saved);
    paddock_close(&farms[0]);
    paddock_close(&farms[1]);
}

static void check_refused(const char *action, const void *settings, const char *words) {
    paddock farm = {0};
    REQUIRE(paddock_open(&farm));
    CHECK_INT(paddock_breed(&farm, &(lam_entry_def){"odd", NULL, action, NULL, settings}, 1).id, 0);
    CHECK_CONTAINS(farm.report.message, words);
    lam_world_destroy(farm.world);
}

static void check_force_refused(lam_force_def force, const char *words) {
    check_refused("combine", &(lam_combine_def){&force, 1}, words);
}

static void a_bad_definition_in_c_is_refused_with_its_cause(void) {
    check_refused("combine", NULL, "needs forces");
    check_refused("combine", &(lam_combine_def){forces, LAM_MAX_FORCES + 1}, "the most is 16");
    check_refused("combine", &(lam_combine_def){forces, 1, (lam_combining)3}, "lam_combining");
    check_refused("combine", &(lam_combine_def){forces, 1, .budget = -1}, "budget");
    check_refused("combine", &(lam_combine_def){forces, 1, .smoothing = NAN}, "smoothing");
    check_refused("flock", NULL, "'flock' needs `others`");
    check_refused("orbit", NULL, "needs a target");
    check_refused("follow_lane", &(lam_steering_def){.route_count = 3}, "needs `route`");
    check_refused("follow_lane", &(lam_steering_def){.route = &(lam_vec2){NAN, 0}, 1}, "route");
    check_refused("follow_field", &(lam_steering_def){.field = "pond"},
                  "no direction field 'pond'");
    check_force_refused((lam_force_def){(lam_force_kind)31}, "lam_force_kind");
    check_force_refused((lam_force_def){.target = "wolf", .weight = NAN}, "weight");
    check_force_refused((lam_force_def){.target = "wolf", .with = {.pace = 2}}, "pace");
    check_force_refused((lam_force_def){LAM_FORCE_FLEE, "wolf", .with = {.range = INFINITY}},
                        "range");
    check_force_refused((lam_force_def){LAM_FORCE_FOLLOW, "wolf", .with = {.offset = {0, NAN}}},
                        "offset");
    check_force_refused((lam_force_def){LAM_FORCE_WANDER, .with = {.wander = {-1}}}, "turn_rate");
    CHECK_INT(lam_direction_field_register(NULL, "pond", NULL), LAM_INVALID);
}

static void count_line(void *user, lam_vec2 from, lam_vec2 to, lam_color color) {
    (void)color;
    *(uint32_t *)user += lam_vec2_is_finite(from) && lam_vec2_is_finite(to);
}

static void routes_and_forces_are_drawn(void) {
    paddock farm = {0};
    REQUIRE(paddock_open(&farm));
    const lam_agent sheep = paddock_spawn(&farm, paddock_breed(&farm, entries, 2), 0, 0);
    paddock_run(&farm, 0.1f);
    uint32_t lines = 0;
    lam_agent_draw(farm.world, sheep, "behavior", &(lam_draw){count_line, .user = &lines});
    CHECK_BETWEEN(lines, 3 + 3 + 3, 20);
    paddock_close(&farm);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_failed_allocation_is_reported),
        TEST(a_warm_tick_allocates_nothing),
        TEST(a_restored_world_carries_on_alike_with_workers_and_tracing),
        TEST(a_force_keeps_its_progress_when_a_save_meets_an_edited_list),
        TEST(a_bad_definition_in_c_is_refused_with_its_cause),
        TEST(routes_and_forces_are_drawn),
    };
    return test_run(cases, LAM_COUNT(cases));
}
