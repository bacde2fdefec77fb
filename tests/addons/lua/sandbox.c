/* What scripts cannot do, what they may spend, and the libraries that they have. */
#include "studio.h"

#include <lamina/base/number.h>

#include <string.h>

static void check_outcomes(const char *const (*cases)[2], uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        CHECK_CONTAINS(outcome_of(cases[i][0]), cases[i][1]);
    }
}

static void there_are_no_files_process_or_bytecode(void) {
    const char *names = "io os package require dofile loadfile load debug coroutine _G "
                        "collectgarbage rawset rawget";
    for (lam_word name; lam_word_next(&names, &name);) {
        char script[200];
        lam_format(script, sizeof script, "print(%s)", name.text);
        CHECK_CONTAINS(outcome_of(script), "mind.lua:1:7: nothing defines");
        lam_format(script, sizeof script, "print(_ENV['%s'])", name.text);
        CHECK_TEXT(outcome_of(script), "nil;");
    }
    CHECK_CONTAINS(outcome_of("io.open('x')"), "scripts are sandboxed");
    CHECK_CONTAINS(outcome_of("string.dump(print)"), "string has no 'dump'");
    CHECK_CONTAINS(outcome_of("print(('').dump)"), "string has no 'dump'");
    CHECK_CONTAINS(outcome_of("\033LuaT"), "Compiled Lua is not accepted");
}

static void nothing_that_agents_share_can_be_changed(void) {
    static const char *const cases[][2] = {
        {"math.pi = 3", "'pi' cannot be set in math"},
        {"table.insert(string, 1)", "cannot be set in string"},
        {"world.offset = nil", "cannot be set in world"},
        {"setmetatable(math, {})", "shared by all agents"},
        {"setmetatable(facts, {})", "table expected, got facts"},
        {"print(getmetatable(''), getmetatable(_ENV), getmetatable(math), getmetatable(vec(0, 0)))",
         "nil nil nil nil;"},
    };
    check_outcomes(cases, LAM_COUNT(cases));
    studio set = {{0}};
    studio_begin(&set, ONE_SCRIPT, "print(type(math)) math = 1");
    studio_spawn(&set, lam_vec2_make(1, 1));
    CHECK_TEXT(studio_step(&set, 1), "table;table;");
    studio_close(&set);
}

static void no_runaway_script_gets_past_the_cap_on_steps(void) {
    static const char *const scripts[] = {
        "while true do end",
        "::again:: goto again",
        "local function f() return f() end f()",
        "while true do pcall(function() while true do end end) end",
        "while true do xpcall(error, function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "finally(function() while true do end end)",
        "wait_until(function() while true do end end)",
        "table.sort({1, 2}, function() while true do end end)",
        "print(setmetatable({}, {__tostring = function() while true do end end}))",
        "table.move({}, 1, math.maxinteger - 1, 2)",
        "table.unpack({}, math.mininteger, math.maxinteger)",
        "table.concat(setmetatable({}, {__index = tostring}), '', 1, 1 << 40)",
        "string.rep('', 1 << 40)",
        "local s = ('a'):rep(9000) while true do s:upper() end",
        "local s = ('a'):rep(9000) s:find(('a'):rep(4000) .. 'b', 1, true)",
        "for i = 1, 2000 do act('a') end",
    };
    for (uint32_t i = 0; i < LAM_COUNT(scripts); i++) {
        CHECK_CONTAINS(outcome_of(scripts[i]), "mind.lua:1: it took more than 100000 steps");
    }
}

static void a_pattern_that_could_backtrack_for_long_is_refused_first(void) {
    const char *calls = "find match gmatch gsub";
    for (lam_word call; lam_word_next(&calls, &call);) {
        char script[200];
        lam_format(script, sizeof script, "(('a'):rep(200)):%s(('a*'):rep(20) .. 'b', %s)",
                   call.text, strcmp(call.text, "gsub") == 0 ? "''" : "1");
        CHECK_CONTAINS(outcome_of(script), "this pattern could take too many steps");
    }
    CHECK_CONTAINS(outcome_of("(('a'):rep(40)):match(('a?'):rep(40) .. ('a'):rep(40))"),
                   "could take too many steps");
    CHECK_TEXT(outcome_of("for k, v in ('a=1, bc=22'):gmatch('(%w+)=(%d+)') do print(k, v) end\n"
                          "print((' left flank '):match('^%s*(.-)%s*$'), ('a b'):gsub(' ', '_'))"),
               "a 1;bc 22;left flank a_b 1;");
}

static void no_script_gets_past_the_cap_on_memory(void) {
    static const char *const cases[][2] = {
        {"local t = {} for i = 1, 1e9 do t[i] = {1, 2, 3, 4, 5, 6, 7, 8} end", "bytes of memory"},
        {"local function f() while true do pcall(f) end end f()", "bytes of memory"},
        {"local function f() return 1 + f() end f()", "bytes of memory"},
        {"local t = {} while true do pcall(function() t[#t + 1] = ('x'):rep(999) .. {} end) end",
         "steps"},
        {"local t, s = {}, ('x'):rep(9000)\n"
         "while true do pcall(function() t[#t + 1] = s .. #t end) end",
         "mind.lua:2: it needs more than 1048576 bytes"},
        {"local s = 'x' while true do s = s .. s end", "a text may have 16384 bytes"},
        {"print(('x'):rep(1e9))", "a text may have 16384 bytes"},
        {"setmetatable({}, {__gc = print})", "cannot use '__gc'"},
        {"local x <close> = setmetatable({}, {__close = print})", "cannot use '__close'"},
        {"local m = {} local t = setmetatable({}, m) m.__close = print local x <close> = t",
         "non-closable"},
        {"setmetatable({}, {__mode = 'k'})", "cannot use '__mode'"},
    };
    check_outcomes(cases, LAM_COUNT(cases));
}

static void a_hoarder_fails_alone_and_its_memory_comes_back(void) {
    studio set = {.lua = {.script_memory = 100 << 10}};
    studio_begin(&set, ONE_SCRIPT,
                 "local kept = {}\n"
                 "while true do\n"
                 "    for i = 1, 50 do kept[facts.health > 0 and #kept + 1 or i] = {i} end\n"
                 "    signals.steer = 1 wait()\n"
                 "end");
    const lam_agent thrifty = set.agent;
    studio_spawn(&set, lam_vec2_make(1, 1));
    studio_set_health(&set, 1);
    studio_step(&set, 1000);
    CHECK_INT(lam_lua_measure(set.world).failures, 1);
    CHECK_CONTAINS(studio_reported(&set), "mind.lua:3: it needs more than 102400 bytes");
    CHECK_NEAR(lam_agent_drive(set.world, thrifty).steer, 1, 0);
    CHECK_BETWEEN(lam_lua_measure(set.world).bytes, 1, 400 << 10);
    studio_close(&set);
}

static void the_whole_state_has_a_cap_too(void) {
    studio set = {.lua = {.memory = 300 << 10}};
    studio_begin(&set, ONE_SCRIPT, "wait(99)");
    for (uint32_t i = 0; i < 300; i++) {
        studio_spawn(&set, lam_vec2_make(1, 1));
    }
    studio_step(&set, 2);
    const lam_lua_statistics statistics = lam_lua_measure(set.world);
    CHECK_BETWEEN(statistics.bytes, 200 << 10, 300 << 10);
    CHECK(statistics.coroutines > 50 && statistics.failures == 301 - statistics.coroutines);
    CHECK_CONTAINS(studio_reported(&set), "of 307200 bytes in use by Lua");
    studio_close(&set);
}

static void steps_are_counted_afresh_in_each_update(void) {
    studio set = {.lua = {.steps = 1000}};
    studio_begin(&set, ONE_SCRIPT,
                 "for n = 1, 20 do for i = 1, 800 do end pcall(wait) end print('done')\n"
                 "for i = 1, 1200 do end");
    CHECK_TEXT(studio_step(&set, 20), "");
    CHECK_INT(lam_lua_measure(set.world).most_steps, 810);
    CHECK_TEXT(studio_step(&set, 1), "done;");
    CHECK_CONTAINS(studio_reported(&set), "mind.lua:2: it took more than 1000 steps");
    studio_close(&set);
}

static void nothing_depends_on_an_address(void) {
    static const char *const cases[][2] = {
        {"for k in pairs({b = 1, a = 1, 'x', [2.5] = 1, [true] = 1, [-1] = 1}) do print(k) end",
         "-1;1;2.5;a;b;true;"},
        {"local t = {z = 1, y = 2} print(next(t)) print(next(t, 'y')) print(next(t, 'z'))",
         "y 2;z 1;nil;"},
        {"for k in pairs({[{}] = 1}) do end", "cannot be stepped through"},
        {"print({}, print, facts, self, ('%s %s'):format({}, signals), 0/0, -(0/0))",
         "table function facts self table signals nan nan;"},
        {"print(('%f %s'):format(0/0, -(0/0)))", "nan nan;"},
        {"print(('%p'):format({}))", "would give an address"},
    };
    check_outcomes(cases, LAM_COUNT(cases));
}

static void sorting_is_stable_and_agrees_with_an_insertion_sort(void) {
    studio set = {{7}};
    studio_begin(&set, ONE_SCRIPT,
                 "local agreed = 0\n"
                 "for size = 0, 59 do\n"
                 "    local list, plain = {}, {}\n"
                 "    for i = 1, size do\n"
                 "        local item, at = {key = math.random(5)}, i\n"
                 "        while at > 1 and plain[at - 1].key > item.key do at = at - 1 end\n"
                 "        list[i] = item\n"
                 "        table.insert(plain, at, item)\n"
                 "    end\n"
                 "    table.sort(list, function(a, b) return a.key < b.key end)\n"
                 "    for i = 1, size do assert(list[i] == plain[i]) end\n"
                 "    agreed = agreed + 1\n"
                 "    wait()\n"
                 "end\n"
                 "print(agreed)");
    CHECK_TEXT(studio_step(&set, 61), "60;");
    studio_close(&set);
}

static void our_maths_agrees_with_the_c_librarys(void) {
    lam_random random = lam_random_make(3, 0);
    for (uint32_t i = 0; i < 20; i++) {
        const double x = (double)lam_random_range(&random, 0.01f, 0.99f);
        const double y = (double)lam_random_range(&random, -20, 20);
        const double sum = sin(y) + cos(y) + tan(x) + asin(x) + acos(x) + atan2(y, x) + exp(x) +
                           log(x) + tanh(y) + pow(1 + x, y) - pow(x, 2) + pow(2, pow(x, 3));
        char script[500];
        lam_format(script, sizeof script,
                   "local m, x, y = math, %.17g, %.17g\n"
                   "print(m.sin(y) + m.cos(y) + m.tan(x) + m.asin(x) + m.acos(x) + m.atan(y, x) +\n"
                   "  m.exp(x) + m.log(x) + m.tanh(y) + (1 + x)^y + -x^2 + 2^x^3)",
                   x, y);
        double printed = 0;
        lam_number_read(outcome_of(script), &printed);
        CHECK_NEAR(printed, sum, 1e-11 * (1 + fabs(sum)));
    }
    CHECK_TEXT(outcome_of("print(3^2, 2^-1, '^' --[[ ^ ]], math.log(1000, 10), math.sign(-3))"),
               "9.0 0.5 ^ 3.0 -1;");
    CHECK_TEXT(outcome_of("print(math.clamp(5, 0, 2), math.lerp(2, 4, 0.5), math.wrap(7) < 1)"),
               "2 3.0 true;");
}

static void vectors_do_arithmetic(void) {
    CHECK_TEXT(
        outcome_of("local a, b = vec(3, 4), vec({1, 0})\n"
                   "print(a + b, a - {x = 1, y = 1}, -a, 2 * a / 4, a == vec(3, 4), a == b)\n"
                   "print(a:length(), a:dot(b), a:cross(b), a:unit(), a:limit(2.5))\n"
                   "print(a:perpendicular(), vec(0, 0):unit(), polar(0, 2))\n"
                   "print(math.abs(b:rotate(1):angle() - 1) < 1e-15)"),
        "(4.0, 4.0) (2.0, 3.0) (-3.0, -4.0) (1.5, 2.0) true false;"
        "5.0 3.0 -4.0 (0.6, 0.8) (1.5, 2.0);(-4.0, 3.0) (0.0, 0.0) (2.0, 0.0);true;");
    CHECK_CONTAINS(outcome_of("vec(1, 1):lenght()"), "did you mean 'length'?");
    CHECK_CONTAINS(outcome_of("print(vec(1, 1) + 1)"), "vector expected, got number");
}

static void classes_and_protected_calls_work_as_usual(void) {
    CHECK_TEXT(
        outcome_of("Ship = {speed = 2}\n"
                   "function Ship:new(o) setmetatable(o, self) self.__index = self return o end\n"
                   "function Ship:fast() return self.speed > 5 end\n"
                   "local a = Ship:new{}\n"
                   "print(a:fast(), Ship:new{speed = 9}:fast(), getmetatable(a) == Ship)\n"
                   "print(pcall(error, 'a', 0))\n"
                   "print(xpcall(error, function(e) return e.code end, {code = 4}))\n"
                   "print(select('#', pcall(table.unpack, {1, 2})))"),
        "false true true;false a;false 4;3;");
}

int main(void) {
    const test_case cases[] = {
        TEST(there_are_no_files_process_or_bytecode),
        TEST(nothing_that_agents_share_can_be_changed),
        TEST(no_runaway_script_gets_past_the_cap_on_steps),
        TEST(a_pattern_that_could_backtrack_for_long_is_refused_first),
        TEST(no_script_gets_past_the_cap_on_memory),
        TEST(a_hoarder_fails_alone_and_its_memory_comes_back),
        TEST(the_whole_state_has_a_cap_too),
        TEST(steps_are_counted_afresh_in_each_update),
        TEST(nothing_depends_on_an_address),
        TEST(sorting_is_stable_and_agrees_with_an_insertion_sort),
        TEST(our_maths_agrees_with_the_c_librarys),
        TEST(vectors_do_arithmetic),
        TEST(classes_and_protected_calls_work_as_usual),
    };
    return test_run(cases, LAM_COUNT(cases));
}
