/* A crowd in a world is repeatable, and careful with memory. */
#include "scene.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/core/snapshot.h>

/* Something of everything: streams at a door, a gathering, a heap and a rock. */
static scene *open_busy(scene_def def) {
    def.columns = 44;
    def.rows = 22;
    def.blind = true;
    scene *stage = scene_open(&def);
    if (!stage) {
        return NULL;
    }
    scene_doorway(stage, 16, 3, 2, 5, true);
    for (int i = 0; i < 10; i++) {
        scene_add(stage, (walker_def){{14, 18}, {14, 13}, .kind = i < 7 ? GOING : IDLE});
    }
    scene_add(stage, (walker_def){{28, 11}, .radius = 2, .kind = ROCK});
    return stage;
}

static bool are_alike(const scene *one, const scene *other) {
    bool alike = one->count == other->count;
    for (uint32_t i = 0; alike && i < one->count; i++) {
        alike = one->walkers[i].position.x == other->walkers[i].position.x &&
                one->walkers[i].position.y == other->walkers[i].position.y;
    }
    return alike;
}

static void threads_and_a_scale_of_32_change_nothing(void) {
    const scene_def defs[] = {{{0}}, {.world.threads = 2}, {.world.threads = 5}, {.unit = 32}};
    scene *stages[LAM_COUNT(defs)];
    for (uint32_t i = 0; i < LAM_COUNT(defs); i++) {
        stages[i] = open_busy(defs[i]);
        REQUIRE(stages[i] != NULL);
        scene_run(stages[i], 25);
        CHECK(are_alike(stages[0], stages[i]));
        CHECK(defs[i].unit > 0 ||
              lam_world_hash(stages[i]->world) == lam_world_hash(stages[0]->world));
    }
    for (uint32_t i = 0; i < LAM_COUNT(defs); i++) {
        scene_close(stages[i]);
    }
}

static void a_crowd_restored_at_any_moment_goes_on_alike(void) {
    scene *first = open_busy((scene_def){0});
    scene *second = open_busy((scene_def){0});
    REQUIRE(first && second);
    for (int round = 0; round < 8; round++) {
        scene_run(first, 1.3f);
        lam_writer saved = {0};
        CHECK_INT(lam_world_save(first->world, &saved), LAM_OK);
        CHECK_INT(lam_world_restore(second->world, saved.bytes, saved.size), LAM_OK);
        lam_writer_release(&saved);
        scene_run(first, 3);
        scene_run(second, 3);
        CHECK(are_alike(first, second));
        CHECK(lam_world_hash(first->world) == lam_world_hash(second->world));
    }
    scene_close(first);
    scene_close(second);
}

static void a_warm_tick_allocates_nothing(void) {
    test_heap heap = {0};
    scene *stage = scene_open(&(scene_def){.world.allocator = test_heap_allocator(&heap)});
    REQUIRE(stage != NULL);
    scene_circle(stage, 100, 1, true);
    scene_step(stage);
    const uint64_t requests = heap.requests;
    scene_run(stage, 8);
    CHECK_INT(heap.requests, requests);
    scene_close(stage);
    CHECK_INT(heap.bytes, 0);
}

static void each_allocation_may_fail_with_a_report_and_no_leak(void) {
    for (uint64_t request = 1;; request++) {
        test_heap heap = {.fail_at = request};
        scene *stage = scene_open(&(scene_def){.world.allocator = test_heap_allocator(&heap)});
        if (stage) {
            scene_circle(stage, 8, 1, false);
            scene_run(stage, 0.5f);
            CHECK_INT(stage->reports > 0, heap.refused > 0);
            scene_close(stage);
        }
        CHECK_INT(heap.bytes, 0);
        if (heap.refused == 0) {
            CHECK(request > 20);
            return;
        }
    }
}

static void one_that_is_switched_off_is_an_obstacle_and_one_removed_is_none(void) {
    scene *stage = scene_open(&(scene_def){0});
    REQUIRE(stage != NULL);
    const walker *gone = scene_add(stage, (walker_def){{4, 0}, .kind = IDLE});
    const walker *frozen = scene_add(stage, (walker_def){{20, 0}, .kind = IDLE});
    const walker *who = scene_add(stage, (walker_def){{0, 0}, {26, 0}});
    lam_agent_remove(stage->world, gone->agent);
    lam_agent_switch_layer(stage->world, frozen->agent, "motion", false);
    scene_run(stage, 4);
    CHECK_NEAR(who->widest, 0, 0);
    CHECK(scene_settle(stage, 20));
    CHECK(frozen->walked == 0 && who->widest > 1);
    scene_close(stage);
}

int main(void) {
    const test_case cases[] = {
        TEST(threads_and_a_scale_of_32_change_nothing),
        TEST(a_crowd_restored_at_any_moment_goes_on_alike),
        TEST(a_warm_tick_allocates_nothing),
        TEST(each_allocation_may_fail_with_a_report_and_no_leak),
        TEST(one_that_is_switched_off_is_an_obstacle_and_one_removed_is_none),
    };
    return test_run(cases, LAM_COUNT(cases));
}
