/* Failed allocations, and ticks that need none. */
#include "bazaar.h"
#include "rig.h"

#include <support/heap.h>

static uint32_t shortages;

static void count_shortage(void *user, const lam_error *report) {
    (void)user;
    shortages += report->status == LAM_NO_MEMORY;
}

static void live_a_life(test_heap *heap) {
    const lam_world_def def = {
        .allocator = test_heap_allocator(heap), .trace_length = 64, .on_report = count_shortage};
    lam_error error = {0};
    shortages = 0;
    lam_world *world = bazaar_create(def, false, &error);
    if (!world) {
        CHECK_INT(error.status, LAM_NO_MEMORY);
        CHECK_CONTAINS(error.message, "memory");
        return;
    }
    lam_world_set_tracing(world, true);
    lam_bus_listen(world, &(lam_listener_def){LAM_TOPIC_SPAWNED});
    bazaar_populate(world, 30);
    bazaar_play(world, 12);
    lam_writer saved = {def.allocator};
    if (lam_world_save(world, &saved) == LAM_OK) {
        const uint64_t at_save = lam_world_hash(world);
        bazaar_play(world, 4);
        const uint64_t later = lam_world_hash(world);
        const lam_status status = lam_world_restore(world, saved.bytes, saved.size);
        CHECK(lam_world_hash(world) == (status == LAM_OK ? at_save : later));
    }
    lam_writer_release(&saved);
    CHECK_INT(shortages > 0, heap->refused > 0);
    heap->fail_at = 0;
    CHECK_INT(bazaar_play(world, 4), LAM_OK);
    lam_world_destroy(world);
}

static void each_allocation_can_fail_with_an_error_no_leak_and_a_usable_world(void) {
    test_heap whole = {0};
    live_a_life(&whole);
    CHECK(whole.requests > 100);
    for (uint64_t request = 1; request <= whole.requests; request++) {
        test_heap heap = {.fail_at = request};
        live_a_life(&heap);
        CHECK_INT(heap.refused, 1);
        CHECK_INT(heap.bytes, 0);
    }
}

static void a_restore_that_runs_out_of_memory_is_undone(void) {
    lam_world *large = bazaar_create((lam_world_def){0}, false, NULL);
    bazaar_populate(large, 200);
    bazaar_play(large, 20);
    lam_writer saved = {0};
    lam_world_save(large, &saved);
    lam_status status = LAM_NO_MEMORY;
    for (uint64_t allowed = 1; status != LAM_OK && allowed < 1000; allowed++) {
        test_heap heap = {0};
        lam_world *small =
            bazaar_create((lam_world_def){.allocator = test_heap_allocator(&heap)}, false, NULL);
        bazaar_populate(small, 10);
        bazaar_play(small, 10);
        const uint64_t before = lam_world_hash(small);
        heap.fail_at = heap.requests + allowed;
        heap.stays_short = true;
        status = lam_world_restore(small, saved.bytes, saved.size);
        CHECK(lam_world_hash(small) == (status == LAM_OK ? lam_world_hash(large) : before));
        lam_world_destroy(small);
    }
    CHECK_INT(status, LAM_OK);
    lam_writer_release(&saved);
    lam_world_destroy(large);
}

static void chatter(lam_self *self) {
    const int32_t number = 1;
    lam_self_post(self, &(lam_post){rig.numbers, lam_to_area(self->body->position, 2),
                                    LAM_PAYLOAD(number), .delay = (float)(self->agent.index % 3),
                                    .receipt = true});
}

static void a_warm_tick_allocates_nothing_and_the_count_of_bytes_is_true(void) {
    static test_heap heap;
    lam_world *world = rig_open((lam_world_def){.allocator = test_heap_allocator(&heap)});
    rig.first.declare = rig_subscribe;
    rig.second.turn = chatter;
    const lam_archetype kind = rig_archetype("unit", "12");
    lam_agent last = {0};
    for (int i = 0; i < 100; i++) {
        last = rig_spawn(kind, (float)i, 0);
    }
    rig_step(40);
    const uint64_t warm = heap.requests;
    for (int tick = 0; tick < 100; tick++) {
        lam_agent_remove(world, last);
        last = rig_spawn(kind, 99, 0);
        rig_step(1);
        lam_world_hash(world);
    }
    CHECK_INT(heap.requests, warm);
    CHECK_INT(lam_world_statistics(world).allocations, heap.requests);
    CHECK_INT(lam_world_statistics(world).bytes, heap.bytes);
}

static uint32_t asking_until;

static void ignore(lam_world *world, lam_agent agent, const void *data) {
    (void)world;
    (void)agent;
    (void)data;
}

static void ask(lam_self *self) {
    static const uint64_t request[16] = {0};
    if (self->tick <= asking_until) {
        lam_self_defer(self, ignore, request, sizeof request);
    }
}

static void queues_give_back_what_only_the_first_rush_needed(void) {
    for (int lasts = 0; lasts < 2; lasts++) {
        asking_until = lasts ? UINT32_MAX : 1;
        lam_world *world = rig_open((lam_world_def){0});
        rig.first.turn = ask;
        const lam_archetype asker = rig_archetype("asker", "1");
        for (int i = 0; i < 1000; i++) {
            rig_spawn(asker, 0, 0);
        }
        rig_step(2);
        const lam_statistics rushed = lam_world_statistics(world);
        rig_step(18);
        const lam_statistics calm = lam_world_statistics(world);
        CHECK(lasts ? calm.allocations == rushed.allocations : calm.bytes + 100000 < rushed.bytes);
        rig_step(40);
        CHECK(lam_world_statistics(world).allocations == calm.allocations);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(each_allocation_can_fail_with_an_error_no_leak_and_a_usable_world),
        TEST(a_restore_that_runs_out_of_memory_is_undone),
        TEST(a_warm_tick_allocates_nothing_and_the_count_of_bytes_is_true),
        TEST(queues_give_back_what_only_the_first_rush_needed),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
