/* The Lua console, and its page. */
#include "../panel/host.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/addons/lua.h>

#include <stdio.h>
#include <string.h>

static host *stage;
static lam_lua_console_def def;
static lam_status status;

static void begin(void) {
    stage = host_create((lam_allocator){0});
    def = (lam_lua_console_def){.player = stage->guard};
    host_play(stage, 240);
}

static const char *ask_as(lam_world *world, lam_agent agent, const char *line) {
    static char text[10000];
    lam_writer answer = {0};
    status = lam_lua_console(&def, world, agent, line, &answer);
    snprintf(text, sizeof text, "%s", answer.size > 0 ? (char *)answer.bytes : "");
    lam_writer_release(&answer);
    return text;
}

static const char *ask(const char *line) {
    return ask_as(stage->world, stage->guard, line);
}

static void reading_shows_values_and_changes_no_hash(void) {
    begin();
    const uint64_t hash = lam_world_hash(stage->world);
    CHECK_TEXT(ask("1 + 2, 2^0.5, nil, 'a'"), "3\n1.414214\nnil\na");
    CHECK_TEXT(ask("{1, 'b', {c = true}, ['d e'] = 0.5}"),
               "{1, \"b\", {c = true}, [\"d e\"] = 0.5}");
    CHECK_CONTAINS(ask("local t = {}; t.t = t; return t"), "{...}");
    CHECK_TEXT(ask("for i = 1, 2 do print(i) end"), "1\n2");
    CHECK_TEXT(ask("facts.nerve, vec(0.1, 2)"), "0.9\nvec(0.1, 2)");
    CHECK_TEXT(ask("facts.intruder.agent"), "agent(\"thief 8\")");
    CHECK_CONTAINS(ask("facts"), "\n  nerve = 0.9");
    CHECK_CONTAINS(ask("signals"), "velocity = ");
    CHECK_TEXT(ask("signals.velocity:length() > 0"), "true");
    CHECK_CONTAINS(ask("self"), "group = agent(\"watch 9\")");
    CHECK_TEXT(ask("agent(8).position.x, agent(facts.intruder).id, agent('player').name"),
               "15\n8\nguard 7");
    CHECK_TEXT(ask("agents('thief'), #agents(), agent('watch 9').position"),
               "{agent(\"thief 8\")}\n3\nnil");
    CHECK_CONTAINS(ask("topics"), "\"alarm\"");
    CHECK_CONTAINS(ask("help"), "post(");
    CHECK_TEXT(ask("x = math.random(6)"), "Nothing changed.");
    CHECK_TEXT(ask_as(stage->world, (lam_agent){0}, "agent(7).facts.nerve"), "0.9");
    CHECK_CONTAINS(ask("for i = 1, 200 do print(('x'):rep(99)) end"), "... and more");
    CHECK(status == LAM_OK && def.changes == 0 && lam_world_hash(stage->world) == hash);
    CHECK_TEXT(lam_world_error(stage->world)->message, "");
    host_destroy(stage);
}

static void a_fault_gives_a_message_and_undoes_the_whole_line(void) {
    begin();
    const uint64_t hash = lam_world_hash(stage->world);
    const char *const faults[][2] = {
        {"while true do end", "stopped after 100000 steps"},
        {"while true do pcall(function() while true do end end) end", "stopped after"},
        {"while true do post('alarm') end", "stopped after"},
        {"return setmetatable({}, {__tostring = function() while true do end end})", "stopped"},
        {"local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(999) .. i end", ""},
        {"local function f() return 1 + f() end f()", ""},
        {"error('no')", "no\nSo none of that was done."},
        {"facts.nerv = 1", "did you mean 'nerve'"},
        {"facts.nerve = 0/0", "a finite number"},
        {"facts.intruder = {}", "only 'perception' writes"},
        {"signals.steer = 1", "can only be read"},
        {"post('alarum')", "did you mean 'alarm'"},
        {"post('alarm', 1)", "no payload"},
        {"post('alarm', nil, 99)", "there is no agent '99'"},
        {"return nerve", "write facts.nerve"},
        {"io.open('x')", "sandboxed"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        char line[200];
        snprintf(line, sizeof line, "facts.nerve = 0; post('alarm'); %s", faults[i][0]);
        CHECK_CONTAINS(ask(line), faults[i][1]);
        CHECK(status != LAM_OK && def.changes == 0 && lam_world_hash(stage->world) == hash);
    }
    CHECK_CONTAINS(ask("facts.nerve != 1"), "Lua writes `~=`");
    CHECK_CONTAINS(ask("facts.nerve = 0,5"), "decimal comma");
    CHECK_CONTAINS(ask_as(stage->world, (lam_agent){0}, "facts.nerve"), "no agent is chosen");
    CHECK(lam_world_hash(stage->world) == hash);
    CHECK_TEXT(lam_world_error(stage->world)->message, "");
    host_destroy(stage);
}

static void a_line_sets_facts_and_posts_messages(void) {
    begin();
    const lam_topic bell =
        lam_topic_declare(stage->world, &(lam_topic_def){"bell", lam_type_table(LAM_VEC2)});
    const lam_fact home = lam_fact_declare(stage->world, "home", LAM_VEC2);
    const lam_agent cat = lam_agent_spawn(
        stage->world, lam_archetype_create(stage->world, &(lam_archetype_def){"cat"}), NULL);
    const char *line = "facts.nerve = 0.25; facts.nerve = facts.nerve / 2; "
                       "agents('cat')[1].facts.home = {3, 4}; post('bell', vec(5, 6), 'game')";
    const uint64_t hash = lam_world_hash(stage->world);
    def.rehearses = true;
    CHECK_CONTAINS(ask(line), "guard 7: nerve = 0.125\n");
    CHECK(def.changes == 4 && lam_world_hash(stage->world) == hash);
    def.rehearses = false;
    CHECK_CONTAINS(ask(line), "posted bell");
    host_play(stage, 1);
    CHECK_TEXT(ask("facts.nerve"), "0.125");
    CHECK_NEAR(lam_fact_get_vec2(stage->world, cat, home).y, 4, 0);
    lam_message message;
    REQUIRE(lam_bus_next(stage->world, bell, &message));
    CHECK_NEAR(((const lam_vec2 *)message.payload)->x, 5, 0);
    CHECK(!lam_bus_next(stage->world, bell, &message));
    host_destroy(stage);
}

static void a_lack_of_memory_changes_nothing_and_leaks_nothing(void) {
    test_heap heap = {0};
    lam_world *world =
        lam_world_create(&(lam_world_def){.allocator = test_heap_allocator(&heap)}, NULL);
    const lam_fact fact = lam_fact_declare(world, "mood", LAM_FLOAT);
    const lam_agent agent =
        lam_agent_spawn(world, lam_archetype_create(world, &(lam_archetype_def){"cat"}), NULL);
    const size_t held = heap.bytes;
    def = (lam_lua_console_def){0};
    heap.stays_short = true;
    for (uint64_t step = 1; step == 1 || heap.refused > 0; step++) {
        heap = (test_heap){heap.bytes, .fail_at = step, .stays_short = true};
        ask_as(world, agent, "facts.mood = 2; return facts, self");
        CHECK(status == LAM_OK || status == LAM_NO_MEMORY);
        CHECK_NEAR(lam_fact_get_float(world, agent, fact), status == LAM_OK ? 2 : 0, 0);
        CHECK_INT(heap.bytes, held);
        lam_fact_set_float(world, agent, fact, 0);
    }
    CHECK_INT(status, LAM_OK);
    lam_world_destroy(world);
}

static void enter(const char *text) {
    host_type(stage, text);
    host_key(stage, LAM_KEY_ENTER);
    host_frame(stage);
}

static void the_page_has_scrollback_and_history(void) {
    begin();
    lam_inspector_set_open(stage->inspector, true);
    lam_inspector_show_page(stage->inspector, "console");
    host_frame(stage);
    CHECK(host_find(stage, "has no console"));
    lam_inspector_destroy(stage->inspector);
    stage->inspector = lam_inspector_create(
        &(lam_inspector_def){{stage->world, .player = stage->guard}, .console = {lam_lua_console}},
        NULL);
    lam_inspector_set_open(stage->inspector, true);
    host_frame(stage);
    host_click(stage, "Console");
    host_click(stage, "A line runs");
    enter("facts.nerve = facts.nerve * 2");
    CHECK(host_find(stage, "guard 7: nerve = 1.8"));
    enter("'\\27[2J\\xff'");
    host_key(stage, LAM_KEY_UP);
    host_key(stage, LAM_KEY_UP);
    host_key(stage, LAM_KEY_UP);
    enter("");
    CHECK(host_find(stage, "nerve = 3.6"));
    host_type(stage, "for i = 1, 300 do ");
    host_key(stage, LAM_KEY_UP);
    host_key(stage, LAM_KEY_DOWN);
    enter("print('n' .. i) end");
    CHECK(host_find(stage, "n300") && !host_find(stage, "n250"));
    host_key(stage, LAM_KEY_PAGE_UP);
    host_frame(stage);
    CHECK(host_find(stage, "n250") && !host_find(stage, "n300"));
    enter("6 * 7");
    CHECK(host_find(stage, "42"));
    host_click(stage, "Clear");
    CHECK(!host_find(stage, "42"));
    host_destroy(stage);
}

int main(void) {
    const test_case cases[] = {
        TEST(reading_shows_values_and_changes_no_hash),
        TEST(a_fault_gives_a_message_and_undoes_the_whole_line),
        TEST(a_line_sets_facts_and_posts_messages),
        TEST(a_lack_of_memory_changes_nothing_and_leaks_nothing),
        TEST(the_page_has_scrollback_and_history),
    };
    return test_run(cases, LAM_COUNT(cases));
}
