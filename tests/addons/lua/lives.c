/* Scripts over reloads and restores, and short of memory. */
#include "studio.h"

#include <support/heap.h>

#include <string.h>

static lam_data_outcome edit(studio *set, const char *path, const char *text) {
    studio_write(set, path, text);
    const lam_data_outcome first = lam_data_poll(set->data);
    return first != LAM_DATA_UNCHANGED ? first : lam_data_poll(set->data);
}

#define COUNTER "behavior: [{name: think, do: lua, file: mind.lua, facts: {count: 0}}]\n"

static const char counting[] = "print(self.restarted)\n"
                               "while true do facts.count = facts.count + 1; wait() end";

static void an_edited_script_restarts_and_its_facts_stay(void) {
    studio set = {{0}};
    studio_begin(&set, COUNTER, counting);
    CHECK_TEXT(studio_step(&set, 3), "false;");
    CHECK_INT(edit(&set, "mind.lua", "print('new', self.restarted, facts.count) wait(9)"),
              LAM_DATA_RELOADED);
    CHECK_TEXT(studio_step(&set, 3), "new true 3.0;");
    CHECK_INT(lam_lua_measure(set.world).coroutines, 1);
    studio_close(&set);
}

static void a_broken_edit_is_reported_and_the_old_script_runs_on(void) {
    studio set = {{0}};
    studio_begin(&set, COUNTER, counting);
    studio_step(&set, 3);
    CHECK_INT(edit(&set, "mind.lua", "wait()\nif facts.count != 1 then end"), LAM_DATA_REFUSED);
    CHECK_CONTAINS(lam_data_faults(set.data), "mind.lua:2:1: 'then' expected near '!'; Lua writes");
    CHECK_INT(edit(&set, "mind.lua", "print(facts.cuont)"), LAM_DATA_REFUSED);
    CHECK_CONTAINS(lam_data_faults(set.data), "mind.lua:1:13: ");
    CHECK_TEXT(studio_step(&set, 3), "");
    CHECK_NEAR(studio_fact(&set, "count"), 6, 0);
    CHECK_INT(edit(&set, "mind.lua", counting), LAM_DATA_RELOADED);
    CHECK_TEXT(studio_step(&set, 1), "");
    studio_close(&set);
}

static void a_coroutine_outlives_an_edit_that_moves_the_facts_that_it_reads(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "traits: {nerve: 1}\n"
                 "perception: {rocks: {tags: rock, list: yes}}\n"
                 "tactics: {lua: mind.lua}\n" ONE_SCRIPT,
                 "local rocks, turns = facts.rocks, 0\n"
                 "while true do\n"
                 "    turns = turns + 1 print(turns, facts.nerve, #rocks.all) wait()\n"
                 "end");
    studio_rock(&set, lam_vec2_make(5, 0), lam_vec2_make(0, 0));
    CHECK_TEXT(studio_step(&set, 1), "1 1.0 1;1 1.0 1;");
    CHECK_INT(edit(&set, "mind.yaml",
                   "traits: {added: 7, nerve: 2}\n"
                   "perception: {more: {tags: rock}, rocks: {tags: rock, list: yes, capacity: 9}}\n"
                   "tactics: {lua: mind.lua}\n" ONE_SCRIPT),
              LAM_DATA_RELOADED);
    CHECK_TEXT(studio_step(&set, 1), "2 2.0 1;2 2.0 1;");
    studio_close(&set);
}

static void an_edited_task_is_halted_in_good_order_and_its_state_stays(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "tactics:\n"
                 "  machine:\n"
                 "    states:\n"
                 "      first: {do: {lua: {code: 'print(1) go_to(\"second\")'}}}\n"
                 "      second: {do: {lua: mind.lua}}\n"
                 "behavior: [{name: look, requested: yes, do: face, point: [1, 1]}]",
                 "finally(print) run('look')");
    CHECK_TEXT(studio_step(&set, 3), "1;");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "look");
    CHECK_INT(edit(&set, "mind.lua", "print('new') wait(9)"), LAM_DATA_RELOADED);
    CHECK_TEXT(studio_step(&set, 2), "abandoned;new;");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "");
    studio_close(&set);
}

static void a_script_that_failed_gets_another_try_once_it_is_edited(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "perception: {values: {v: {computation: lua, file: mind.lua}}}\n"
                 "tactics: {lua: mind.lua}\n"
                 "behavior: [{name: think, do: lua, file: mind.lua}]",
                 "error('oops')");
    studio_step(&set, 10);
    CHECK_INT(set.reports, 3);
    CHECK_INT(edit(&set, "mind.lua", "print('mended') wait(9)"), LAM_DATA_RELOADED);
    CHECK_TEXT(studio_step(&set, 1), "mended;mended;mended;");
    CHECK_INT(edit(&set, "mind.yaml", "traits: {a: 1}"), LAM_DATA_RELOADED);
    CHECK_INT(lam_lua_measure(set.world).coroutines, 0);
    studio_close(&set);
}

static void a_restore_restarts_coroutines_and_says_so(void) {
    studio first = {{0}};
    studio second = {{0}};
    studio_begin(&first, COUNTER, counting);
    studio_begin(&second, COUNTER, counting);
    lam_writer saved = {0};
    lam_world_save(first.world, &saved);
    CHECK_INT(lam_world_restore(second.world, saved.bytes, saved.size), LAM_OK);
    CHECK_INT(second.reports, 0);

    studio_spawn(&first, lam_vec2_make(1, 1));
    studio_step(&first, 3);
    saved.size = 0;
    lam_world_save(first.world, &saved);
    CHECK(lam_world_restore(first.world, saved.bytes, saved.size - 1) != LAM_OK);
    CHECK_INT(lam_lua_measure(first.world).coroutines, 2);
    studio *const both[] = {&first, &second};
    for (uint32_t i = 0; i < 2; i++) {
        CHECK_INT(lam_world_restore(both[i]->world, saved.bytes, saved.size), LAM_OK);
        CHECK_CONTAINS(studio_reported(both[i]), "2 Lua scripts restart from the beginning");
        CHECK_INT(lam_lua_measure(both[i]->world).restarted, 2);
        lam_writer again = {0};
        lam_world_save(both[i]->world, &again);
        CHECK(again.size == saved.size && memcmp(again.bytes, saved.bytes, saved.size) == 0);
        lam_writer_release(&again);
        CHECK_TEXT(studio_step(both[i], 2), "true;true;");
        CHECK_NEAR(studio_fact(both[i], "count"), 5, 0);
    }
    lam_writer_release(&saved);
    studio_close(&first);
    studio_close(&second);
}

static void a_restarted_task_drops_the_requests_of_its_lost_coroutine(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "tactics: {lua: mind.lua}\n"
                 "behavior: [{name: look, requested: yes, do: face, point: [1, 1]}]",
                 "wait(0.3) run('look')");
    studio_step(&set, 5);
    lam_writer saved = {0};
    lam_world_save(set.world, &saved);
    lam_world_restore(set.world, saved.bytes, saved.size);
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "look");
    studio_step(&set, 3);
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "");
    studio_step(&set, 1);
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "look");
    lam_writer_release(&saved);
    studio_close(&set);
}

static const char busy_archetype[] =
    "return {name = 'busy', perception = {rocks = {tags = 'rock', list = true},\n"
    "  values = {n = {computation = 'lua', code = '#facts.rocks.all'}}},\n"
    "  tactics = {lua = {code = 'run(\"a\")', tasks = {a = {wait = 1}}}},\n"
    "  behavior = {{name = 'a', do_ = 'lua', args = {to = {1, 2}}, code = [[\n"
    "    finally(tostring) aim(args.to) post('alarm') receive('alarm') act('x')]]}}}";

/* Returns whether all of it worked. */
static bool live_on(test_heap *heap) {
    lam_world *world = lam_world_create(
        &(lam_world_def){.layers = lam_layers_standard(), .allocator = test_heap_allocator(heap)},
        NULL);
    bool worked = world && lam_topic_declare(world, &(lam_topic_def){"alarm"}).id != 0 &&
                  lam_lua_attach(world, NULL) == LAM_OK;
    lam_error error = {LAM_NO_MEMORY};
    const lam_archetype busy =
        worked ? lam_data_read_archetype(world, &(lam_file){"busy.lua", busy_archetype}, &error)
               : (lam_archetype){0};
    CHECK(busy.id != 0 || error.status == LAM_NO_MEMORY);
    worked = busy.id != 0 && !lam_agent_is_null(lam_agent_spawn(world, busy, &(lam_body){{0}}));
    for (uint32_t i = 0; worked && i < 3; i++) {
        lam_world_step(world);
    }
    worked = worked && lam_world_next_act(world, &(lam_act){{0}});
    lam_world_destroy(world);
    CHECK_INT(heap->bytes, 0);
    return worked;
}

static void running_out_of_memory_anywhere_is_an_error_and_leaks_nothing(void) {
    test_heap plenty = {0};
    REQUIRE(live_on(&plenty));
    for (uint64_t request = 1; request <= plenty.requests; request++) {
        live_on(&(test_heap){.fail_at = request, .stays_short = request % 4 != 0});
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(an_edited_script_restarts_and_its_facts_stay),
        TEST(a_broken_edit_is_reported_and_the_old_script_runs_on),
        TEST(a_coroutine_outlives_an_edit_that_moves_the_facts_that_it_reads),
        TEST(an_edited_task_is_halted_in_good_order_and_its_state_stays),
        TEST(a_script_that_failed_gets_another_try_once_it_is_edited),
        TEST(a_restore_restarts_coroutines_and_says_so),
        TEST(a_restarted_task_drops_the_requests_of_its_lost_coroutine),
        TEST(running_out_of_memory_anywhere_is_an_error_and_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
