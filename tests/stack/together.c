/* The five layers together, in the town. */
#include "town.h"

#include <support/harness.h>
#include <support/heap.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    AGENTS = 200,
    TICKS = 360,
};

static uint32_t reports;

static void count_report(void *user, const lam_error *report) {
    (void)user;
    (void)report;
    reports++;
}

static void open_town(town *place, town_def def) {
    lam_error error = {0};
    def.agents = def.agents > 0 ? def.agents : AGENTS;
    def.world.on_report = count_report;
    reports = 0;
    town_open(place, &def, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(place->world);
}

static void run(const town *place, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        lam_world_step(place->world);
    }
}

static uint64_t finish(town *place) {
    const uint64_t hash = lam_world_hash(place->world);
    CHECK_INT(reports, 0);
    town_close(place);
    return hash;
}

static uint64_t hash_of_plain_run(void) {
    town place;
    open_town(&place, (town_def){0});
    run(&place, TICKS);
    return finish(&place);
}

static void agents_notice_decide_arrive_and_animate(void) {
    town place;
    open_town(&place, (town_def){0});
    run(&place, TICKS);
    CHECK(place.noticed > AGENTS / 2);
    CHECK_BETWEEN(place.arrived, AGENTS / 10.0, AGENTS); /* the mean errand takes ten seconds */
    CHECK_BETWEEN(place.calls, 5 * AGENTS, 6 * AGENTS);
    uint32_t fleeing = 0;
    uint32_t running = 0;
    for (lam_agent agent = {0}; lam_world_next_agent(place.world, &agent);) {
        fleeing += strcmp(lam_behavior_winner(place.world, agent, LAM_CHANNEL_MOVE), "flee") == 0;
        running +=
            lam_name_equal(lam_animation_pose(place.world, agent, "legs").clip, lam_name_of("run"));
    }
    CHECK_BETWEEN(fleeing, 1, 0.25 * AGENTS);
    CHECK(running > AGENTS / 4);
    finish(&place);
}

/* CI runs this with gcc and with clang. A deliberate change to a layer changes the number. */
static void every_compiler_gives_the_same_bits(void) {
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, hash_of_plain_run());
    CHECK_TEXT(hash, "769f0f84f652264d");
}

static void threads_and_tracing_change_no_bit(void) {
    const uint64_t expected = hash_of_plain_run();
    for (uint32_t threads = 2; threads <= 3; threads++) {
        town place;
        open_town(&place, (town_def){.world.threads = threads});
        lam_world_set_tracing(place.world, threads == 3);
        run(&place, TICKS);
        CHECK(finish(&place) == expected);
    }
}

static void any_frame_rate_gives_the_same_bits(void) {
    const uint64_t expected = hash_of_plain_run();
    const double frames[] = {1.0 / 30, 1.0 / 144, 0};
    for (uint32_t i = 0; i < LAM_COUNT(frames); i++) {
        town place;
        open_town(&place, (town_def){0});
        lam_random jitter = lam_random_make(1, 0);
        for (double left = TICKS / 60.0; left > 0;) {
            const double frame =
                frames[i] > 0 ? frames[i] : (double)lam_random_range(&jitter, 0.001f, 0.08f);
            lam_world_advance(place.world, frame < left ? frame : left);
            left -= frame;
        }
        CHECK_INT(lam_world_tick(place.world), TICKS);
        CHECK(finish(&place) == expected);
    }
}

static void scaling_the_town_by_32_scales_every_step_exactly(void) {
    town metres;
    town pixels;
    open_town(&metres, (town_def){0});
    open_town(&pixels, (town_def){.unit = 32});
    run(&metres, TICKS);
    run(&pixels, TICKS);
    for (lam_agent agent = {0}; lam_world_next_agent(metres.world, &agent);) {
        const lam_body *small = lam_agent_body(metres.world, agent);
        const lam_body *large = lam_agent_body(pixels.world, agent);
        CHECK_NEAR(large->position.x, 32 * small->position.x, 0);
        CHECK_NEAR(large->position.y, 32 * small->position.y, 0);
        CHECK_NEAR(large->heading, small->heading, 0);
    }
    CHECK_INT(pixels.noticed, metres.noticed);
    CHECK_INT(pixels.arrived, metres.arrived);
    finish(&metres);
    finish(&pixels);
}

static void a_snapshot_of_the_whole_stack_goes_on_exactly(void) {
    const uint64_t expected = hash_of_plain_run();
    for (uint32_t ticks = 1; ticks < TICKS; ticks += 113) {
        town original;
        town copy;
        open_town(&original, (town_def){0});
        open_town(&copy, (town_def){.world.seed = 5});
        run(&original, ticks);
        run(&copy, 20);
        lam_writer saved = {0};
        CHECK_INT(lam_world_save(original.world, &saved), LAM_OK);
        CHECK_INT(lam_world_restore(copy.world, saved.bytes, saved.size), LAM_OK);
        copy.random = original.random;
        run(&copy, TICKS - ticks);
        CHECK(finish(&copy) == expected);
        lam_writer_release(&saved);
        town_close(&original);
    }
}

static void the_town_survives_the_loss_and_return_of_each_layer(void) {
    const char *const names[] = {"location", "perception", "behavior", "motion", "animation"};
    for (uint32_t layer = 0; layer < LAM_COUNT(names); layer++) {
        town place;
        open_town(&place, (town_def){0});
        const char *name = names[layer];
        run(&place, 60);
        lam_world_switch_layer(place.world, name, false);
        town before = place;
        run(&place, 120);
        const bool moves = strcmp(name, "behavior") != 0 && strcmp(name, "motion") != 0;
        /* One that was on its doorstep may still be counted. */
        CHECK_INT(place.arrived > before.arrived + AGENTS / 50, moves);
        CHECK_INT(place.calls > before.calls, strcmp(name, "behavior") != 0);
        CHECK(strcmp(name, "perception") != 0 || place.noticed == before.noticed);

        lam_world_switch_layer(place.world, name, true);
        before = place;
        run(&place, 120);
        CHECK(place.arrived > before.arrived && place.noticed > before.noticed);
        finish(&place);
    }
}

static void a_warm_town_allocates_nothing_and_leaks_nothing(void) {
    test_heap heap = {0};
    town place;
    open_town(&place, (town_def){.world.allocator = test_heap_allocator(&heap)});
    run(&place, 5 * TICKS);
    const uint64_t warm = heap.requests;
    run(&place, TICKS);
    CHECK_INT(heap.requests, warm);
    finish(&place);
    CHECK_INT(heap.bytes, 0);
}

static void each_allocation_can_fail_with_an_error_and_no_leak(void) {
    town unhindered;
    open_town(&unhindered, (town_def){12});
    run(&unhindered, 90);
    const uint64_t expected = finish(&unhindered);
    for (uint64_t request = 1, refused = 1; refused > 0; request++) {
        test_heap heap = {.fail_at = request};
        town place;
        lam_error error = {0};
        reports = 0;
        const town_def def = {
            12, .world = {.allocator = test_heap_allocator(&heap), .on_report = count_report}};
        if (town_open(&place, &def, &error) == LAM_OK) {
            run(&place, 90);
            CHECK(reports > 0 ? heap.refused > 0 : lam_world_hash(place.world) == expected);
            heap.fail_at = 0;
            CHECK_INT(lam_world_step(place.world), LAM_OK);
            town_close(&place);
        } else {
            CHECK_INT(error.status, LAM_NO_MEMORY);
            CHECK_CONTAINS(error.message, "memory");
        }
        CHECK_INT(heap.bytes, 0);
        refused = heap.refused;
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(agents_notice_decide_arrive_and_animate),
        TEST(every_compiler_gives_the_same_bits),
        TEST(threads_and_tracing_change_no_bit),
        TEST(any_frame_rate_gives_the_same_bits),
        TEST(scaling_the_town_by_32_scales_every_step_exactly),
        TEST(a_snapshot_of_the_whole_stack_goes_on_exactly),
        TEST(the_town_survives_the_loss_and_return_of_each_layer),
        TEST(a_warm_town_allocates_nothing_and_leaks_nothing),
        TEST(each_allocation_can_fail_with_an_error_and_no_leak),
    };
    return test_run(cases, LAM_COUNT(cases));
}
