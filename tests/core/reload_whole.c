/* A reload happens wholly or not at all, and leaves nothing behind. */
#include "camp.h"

#include <support/heap.h>

enum {
    GUARDS = 8
};

static studio here;
static studio twin; /* which is spared what `here` goes through */
static test_heap heap;
static lam_agent guards[GUARDS];

static camp_recipe begin(void) {
    const camp_recipe recipe = camp_full_recipe();
    studio_close(&here);
    CHECK_INT(heap.bytes, 0);
    heap = (test_heap){0};
    camp_open(&here, (lam_world_def){.allocator = test_heap_allocator(&heap), .trace_length = 256},
              &recipe, guards, GUARDS);
    camp_open(&twin, (lam_world_def){0}, &recipe, guards, GUARDS);
    studio_step(&here, 20);
    studio_step(&twin, 20);
    return recipe;
}

static bool runs_alike(uint32_t ticks) {
    studio_step(&here, ticks);
    studio_step(&twin, ticks);
    return lam_world_hash(here.world) == lam_world_hash(twin.world);
}

/* Most of its parts differ from the full recipe's. */
static const camp_recipe overhaul = {
    {0, 4, 3}, {4, 0, 1}, {0, 3, 0, 4, 2}, {2, 0, 3}, 1, 3, 0, 2, 0, 2, 3, 2};

static void reloading_unchanged_files_in_every_tick_changes_nothing(void) {
    const camp_recipe recipe = begin();
    for (uint32_t tick = 0; tick < 100; tick++) {
        REQUIRE(camp_load(&here, &recipe, "") == LAM_OK);
        REQUIRE(runs_alike(0) && runs_alike(1));
    }
    CHECK_TEXT(studio_take_log(&here), studio_take_log(&twin));
    CHECK_INT(here.failures + here.warnings, 0);
}

static void an_unchanged_group_does_not_tell_its_members_their_roles_again(void) {
    camp_recipe recipe = begin();
    for (uint32_t i = 0; i < CAMP_STATES; i++) {
        recipe.states[i] = 0;
    }
    REQUIRE(camp_load(&twin, &recipe, "") == LAM_OK);
    for (uint32_t repeat = 0; repeat < 2; repeat++) {
        REQUIRE(camp_load(&here, &recipe, "") == LAM_OK);
    }
    CHECK(runs_alike(0) && runs_alike(5));
}

static void a_fault_in_the_last_file_keeps_the_first_as_it_was(void) {
    begin();
    CHECK_INT(camp_load(&here, &overhaul, "blends: stere\n"), LAM_NOT_FOUND);
    CHECK(runs_alike(0) && runs_alike(30));
    CHECK_TEXT(studio_take_log(&here), studio_take_log(&twin));
    CHECK_TEXT(studio_describe(&here, "squad", LAM_DESCRIBE_TEXT),
               studio_describe(&twin, "squad", LAM_DESCRIBE_TEXT));
}

static lam_status try_new_names(uint32_t number) {
    char fresh[128];
    lam_format(fresh, sizeof fresh, "name: kind%u\ntags: new%u\ntopics: news%u\ntraits: {n%u: 1}",
               number, number, number, number);
    return studio_load_all(&here, (const char *[]){fresh, "name: guard\nblends: stere"}, 2);
}

static void a_refused_reload_leaves_no_name_and_no_byte_behind(void) {
    begin();
    try_new_names(0);
    const size_t bytes = heap.bytes;
    for (uint32_t i = 1; i < 2 * LAM_MAX_TAGS; i++) {
        CHECK_INT(try_new_names(i), LAM_NOT_FOUND);
    }
    CHECK_INT(heap.bytes, bytes);
    CHECK_INT(lam_archetype_find(here.world, "kind1").id, 0);
    CHECK_INT(lam_fact_find(here.world, "n1").id, 0);
    CHECK(lam_world_tags(here.world, "other") == lam_world_tags(twin.world, "other"));
    const lam_topic_def with_payload = {"news1", lam_type_table(LAM_INT)};
    CHECK(lam_topic_declare(here.world, &with_payload).id != 0);
}

static void many_reloads_take_no_more_memory_than_a_few(void) {
    const camp_recipe recipe = begin();
    lam_world_set_tracing(here.world, true);
    studio_step(&here, 1);
    size_t bytes = 0;
    for (uint32_t round = 0; round < 100; round++) {
        REQUIRE(camp_load(&here, &overhaul, "") == LAM_OK);
        REQUIRE(camp_load(&here, &recipe, "") == LAM_OK);
        bytes = round == 1 ? heap.bytes : bytes;
    }
    CHECK_INT(heap.bytes, bytes);
}

static void begin_tracing(void) {
    begin();
    lam_world_set_tracing(here.world, true);
    CHECK(runs_alike(5));
}

/* Returns whether the reload asked for that many. One that can do without has to be whole. */
static bool reload_failing_at(uint32_t request, bool stays_short) {
    const uint64_t hash = lam_world_hash(here.world);
    heap = (test_heap){heap.bytes, .fail_at = request, .stays_short = stays_short};
    const lam_status status = camp_load(&here, &overhaul, "");
    const bool was_reached = heap.refused > 0;
    heap = (test_heap){heap.bytes};
    if (status != LAM_OK) {
        CHECK_INT(status, LAM_NO_MEMORY);
        CHECK(lam_world_hash(here.world) == hash);
        CHECK_INT(status, LAM_NO_MEMORY);
        return CHECK(was_reached);
    }
    REQUIRE(camp_load(&twin, &overhaul, "") == LAM_OK);
    CHECK(runs_alike(0) && runs_alike(10));
    CHECK_TEXT(studio_take_log(&here), studio_take_log(&twin));
    begin_tracing();
    return was_reached;
}

static void running_out_of_memory_anywhere_changes_nothing(void) {
    for (uint32_t stays_short = 0; stays_short < 2; stays_short++) {
        begin_tracing();
        uint32_t request = 1;
        while (reload_failing_at(request, stays_short)) {
            request++;
        }
        CHECK(request > 100);
    }
}

static void reload_on_hearing(void *user, lam_world *world, const lam_message *message) {
    (void)message;
    *(lam_status *)user = lam_archetype_reload(world, &(lam_archetype_def){.name = "guard"}, 1);
}

static void a_reload_within_a_tick_or_of_nothing_is_refused(void) {
    begin();
    lam_status status = LAM_OK;
    const lam_listener_def listener = {LAM_TOPIC_FINISHED, .hear = reload_on_hearing,
                                       .user = &status};
    lam_bus_listen(here.world, &listener);
    CHECK(runs_alike(20));
    CHECK_INT(status, LAM_BUSY);
    CHECK_INT(lam_archetype_reload(NULL, NULL, 0), LAM_INVALID);
    CHECK_INT(lam_archetype_reload(here.world, NULL, 1), LAM_INVALID);
    CHECK_INT(lam_archetype_reload(here.world, NULL, 0), LAM_OK);
    CHECK_INT(lam_archetype_reload(here.world, &(lam_archetype_def){0}, 1), LAM_INVALID);
    CHECK(runs_alike(0));
}

int main(void) {
    const test_case cases[] = {
        TEST(reloading_unchanged_files_in_every_tick_changes_nothing),
        TEST(an_unchanged_group_does_not_tell_its_members_their_roles_again),
        TEST(a_fault_in_the_last_file_keeps_the_first_as_it_was),
        TEST(a_refused_reload_leaves_no_name_and_no_byte_behind),
        TEST(many_reloads_take_no_more_memory_than_a_few),
        TEST(running_out_of_memory_anywhere_changes_nothing),
        TEST(a_reload_within_a_tick_or_of_nothing_is_refused),
    };
    const int status = studio_run(&here, cases, LAM_COUNT(cases));
    studio_close(&twin);
    return status;
}
