/* Reading scripts and tables: however they were saved, and with each fault in its place. */
#include "studio.h"

#include <lamina/base/number.h>

#include <lamina/core/archetype_read.h>

static const char *faults_of(const char *yaml, const char *script) {
    static char faults[4096];
    studio set = {{0}};
    studio_open(&set);
    studio_write(&set, "mind.lua", script);
    lam_format(faults, sizeof faults, "%s", studio_load(&set, yaml));
    studio_close(&set);
    return faults;
}

static void a_script_reads_alike_however_it_was_saved(void) {
    static const char *const scripts[] = {
        "-- caf\xC3\xA9\nprint([[a\nb]] == 'a\\nb')\nerror('\xC3\xA9')\n",
        "\xEF\xBB\xBF-- x\nprint([[a\nb]] == 'a\\nb')\nerror('\xC3\xA9')",
        "-- x\r\nprint([[a\r\nb]] == 'a\\nb')\r\nerror('\xC3\xA9')\r\n\x1A",
        "-- x\rprint([[a\rb]] == 'a\\nb')\rerror('\xC3\xA9')\r",
        "#!/usr/bin/lua\n\tprint([[a\nb]]\xC2\xA0== 'a\\nb')  \nerror('\xC3\xA9')",
        "-- caf\xE9\nprint([[a\nb]] == 'a\\nb')\nerror('\xC3\xA9')",
    };
    for (uint32_t i = 0; i < LAM_COUNT(scripts); i++) {
        CHECK_CONTAINS(outcome_of(scripts[i]), "true;mind.lua:4: \xC3\xA9; entry");
    }
    const char plain[] = "\r\nprint('\xE9')";
    for (uint32_t high = 0; high < 2; high++) {
        char wide[2 * sizeof plain] = {0};
        wide[high] = '\xFE';
        wide[1 - high] = '\xFF';
        for (size_t i = 0; i + 1 < sizeof plain; i++) {
            wide[2 + 2 * i + 1 - high] = plain[i];
        }
        studio set = {{0}};
        studio_open(&set);
        lam_data_hold(set.data, &(lam_file){"mind.lua", wide, sizeof wide}, NULL);
        studio_begin(&set, ONE_SCRIPT, NULL);
        CHECK_TEXT(studio_step(&set, 1), "\xC3\xA9;");
        CHECK_INT(set.printed_at.line, 2);
        studio_close(&set);
    }
}

static void each_fault_of_a_script_has_its_place_and_its_fix(void) {
    static const char *const cases[][2] = {
        {"x = 1\nx += 1", "mind.lua:2:1: syntax error near '+'; Lua has no `+=`"},
        {"if true && false then end", "Lua writes `and` and `or`"},
        {"print(\xE2\x80\x9Chi\xE2\x80\x9D)", "use only plain quotes"},
        {"if true then\n\nwait()", "mind.lua:3:1: 'end' expected (to close 'if' at line 1)"},
        {"wait()\n// note", "2:1: unexpected symbol near '//'; a comment in Lua begins with"},
        {"# note", "a comment in Lua begins with `--`"},
        {"move('wander', {pace: 0.7})", "in a table write `key = value`"},
        {"if facts.health = 0 then end", "to compare, write `==`"},
        {"if facts.health < 0,5 then end", "write a point in place of a decimal comma"},
        {"act(shoot)", "1:5: nothing defines 'shoot'; if that is the name itself, put it in"},
        {"local a = 0,5", "1:11: warning: to Lua '0,5' is two numbers; for a decimal write '0.5'"},
        {"t = {} t[math.max(1, 2)].a = #t + 2,5 * 3", "1:35: warning: to Lua '2,5'"},
        {"if true then a, b = 1, 2 a = math.min(a, b) * 1,5 end", "to Lua '1,5'"},
        {"move('wander', {pace = 0,7})", "1:24: warning: to Lua '0,7'"},
        {"wait(1,5)", "to Lua '1,5'"},
        {"print(math.min(1, 0,05))", "to Lua '0,05'"},
        {"for _, r in ipairs(facts.rock) do end", "1:26: warning: 'rock' is a percept, and as a"},
        {"print(facts.rock, #facts.rock)", "its things are in 'rock.all'"},
        {"  wiat()", "mind.lua:1:3: nothing defines 'wiat'; did you mean 'wait'?"},
        {"local best print(bets)", "did you mean 'best'?"},
        {"print({speed = 1}, speed)", "1:20: nothing defines 'speed'; if it is a fact, put"},
        {"print('\xC3\xA9', math.flor(1))", "1:17: math has no 'flor'; did you mean 'floor'?"},
        {"print(self.positon)", "1:12: self has no 'positon'; did you mean 'position'?"},
        {"print(facts.helth)", "1:13: entry 'think': there is no fact 'helth'; did you mean"},
        {"print(facts.rock.distanse)", "1:18: 'rock' has no 'distanse'; did you mean 'distance'?"},
        {"print(facts.rock.all)", "give the percept `list: true`"},
        {"print(facts.rock.position.z)", "and has no 'z'"},
        {"print(facts.group.alarm)", "no group has a fact 'alarm'"},
        {"facts.health = 1", "1:7: 'health' is not this script's to write"},
        {"facts.rock.known, x = true, 1", "'rock.known' is not this script's to write"},
        {"if not facts.health then end", "warning: 'health' is a number, and in Lua even 0 is"},
        {"signals.stere = 1", "did you mean 'steer'?"},
        {"receive('alram')", "1:10: entry 'think': there is no topic 'alram'; did you mean"},
        {"move('seak')", "did you mean 'seek'?"},
        {"run('a')", "1:1: 'run' is only for a task"},
        {"function update() end", "only defines functions; name the one to run in `call`"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK_CONTAINS(faults_of("perception: {rock: {tags: rock}}\n" ONE_SCRIPT, cases[i][0]),
                       cases[i][1]);
    }
}

static void each_fault_of_a_use_has_its_place(void) {
    static const char *const cases[][3] = {
        {"tactics: {lua: mind.lua, call: fihgt}", "function fight() end",
         "mind.yaml:1:32: the script has no global function 'fihgt'; did you mean 'fight'?"},
        {"tactics: {lua: mind.lua, call: f}", "local function f() end", "take away its `local`"},
        {"tactics: {lua: mind.lua, args: [1]}", "wait()", "1:32: 'args' must be a map"},
        {"tactics: {lua: mind.lua, args: {speed: 1}}", "print(args.sped, {speed = 1})",
         "mind.lua:1:12: warning: 'args' has no 'sped'; did you mean 'speed'?"},
        {"tactics: {lua: mind.lua}", "\nrun('nap')", "mind.lua:2:6: "},
        {"tactics: {machine: {states: {calm: {do: {lua: mind.lua}}}}}", "go_to('clam')",
         "did you mean 'calm'?"},
        {"tactics: {lua: {code: 'wait() wiat()'}}", "", "mind.yaml:1:31: nothing defines"},
        {"tactics: {lua: {code: facts.health >}}", "", "unexpected symbol near <eof>"},
        {"perception: {values: {v: {computation: lua, code: act('a')}}}", "",
         "'act' is not for a computed value"},
        {"behavior: [{name: a, do: lua}]", "", "needs either `file` or `code`"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK_CONTAINS(faults_of(cases[i][0], cases[i][1]), cases[i][2]);
    }
    CHECK_TEXT(faults_of("tactics: {lua: mind.lua, args: {speed: 1}}",
                         "print(args.speeds or args.speed, args.other)"),
               "");
    CHECK_TEXT(faults_of("tactics: {lua: absent.lua}", ""),
               "mind.yaml:1:16: cannot read 'absent.lua': there is no such file\n");
}

static void sound_lua_is_never_taken_for_a_fault(void) {
    static const char *const scripts[] = {
        "local a <const>, b <const> = 1, 2 print(a + b)",
        "t = {{}} a, t[1].x, t[#t][2], b = 1, 0, 0, 2 print(a + b)",
        "function f(...) return {} end a, f().x, f('x')[1], b = 1, 0, 0, 2 print(a + b)",
        "t = {} a, (t).x, b = 1, 0, 2 print(a + b)",
        "function f() return {} end a, f'x'.y, f{}.y, b = 1, 0, 0, 2 print(a + b)",
        "t = {f = function(n) m = n return m end; k = 2} print(t.f(3))",
        "for i = 3, 3 do goto on ::on:: print(i) end",
        "repeat local n = 3 until n > 0 and print(n) == nil",
        "local function run(n) return n end local start = 1 print(run('2') and start + 2)",
        "local stop = function(n) return #n end print(stop('abc'))",
        "local signals, facts = {a = 1}, {b = 2} signals.c = 0 print(signals.a + facts.b)",
        "local math = {three = 3} print(math.three)",
        "print(#[==[]]']==] --[[ wiat() ]] + 0x0 + 0e-1 // 1 | 0) -- wiat()",
        "print(#'\\'\\\\\"')",
        "local a,b = 1,2 t = {1,2} t[1],t.x = 1,2 for i = 1,1 do print(vec(a+b,0).x // 1 | 0) end",
        "local function f() local a = 1 return 1,2 end print(math.max(2,3,f()))",
        "if facts.health == 0 and not facts.behavior.aim then print(3) end",
    };
    for (uint32_t i = 0; i < LAM_COUNT(scripts); i++) {
        CHECK_TEXT(outcome_of(scripts[i]), "3;");
        CHECK_TEXT(faults_of(ONE_SCRIPT, scripts[i]), "");
    }
}

static void scripts_past_a_limit_are_refused(void) {
    lam_writer text = {0};
    for (uint32_t i = 0; i <= LAM_LUA_MAX_NAMES; i++) {
        lam_write_text(&text, "x = 'w%u'\n", (unsigned)i);
    }
    CHECK_CONTAINS(outcome_of((const char *)text.bytes), "may have 4096 different");
    while (text.size <= LAM_LUA_SCRIPT_BYTES) {
        lam_write_text(&text, "%100s", "");
    }
    CHECK_CONTAINS(outcome_of((const char *)text.bytes), "a script may have 262144");
    text.size = 0;
    for (uint32_t i = 0; i <= LAM_LUA_MAX_TASKS; i++) {
        lam_write_text(&text, "go_to('s%u')\n", (unsigned)i);
    }
    CHECK_CONTAINS(faults_of("tactics: {lua: mind.lua}", (const char *)text.bytes), "may have 64");
    lam_writer_release(&text);
}

/* ---- Tables ---- */

static void write_tree(lam_writer *text, const lam_value *value) {
    lam_write_text(text, "%s%s", value->key ? value->key : "", value->key ? "=" : "");
    lam_write_text(text, "%s", value->text ? value->text : value->count > 0 ? "(" : "~");
    for (uint32_t i = 0; i < value->count; i++) {
        write_tree(text, &value->items[i]);
        lam_write_text(text, "%s", i + 1 < value->count ? " " : ")");
    }
}

static const char *tree_of(const char *source) {
    static char result[4096];
    studio set = {{0}};
    studio_open(&set);
    lam_draft draft = {.registry = lam_world_registry(set.world)};
    const lam_value *root = lam_data_parse(&draft, &(lam_file){"t.lua", source});
    lam_writer text = {0};
    lam_draft_write_faults(&draft, &text);
    if (root) {
        write_tree(&text, root);
    }
    lam_format(result, sizeof result, "%s", (const char *)text.bytes);
    lam_writer_release(&text);
    lam_draft_release(&draft);
    studio_close(&set);
    return result;
}

static void a_table_keeps_the_order_of_its_braces(void) {
    CHECK_TEXT(
        tree_of("local t = {z = 1, gone = 1, ['do'] = 0.1; until_ = {true, vec(1, 2)},\n"
                "  ['k' .. 1] = {}, a_ = 2^40, f = table.concat{'x', 'y'},}\n"
                "t.gone, t.c, t.b = nil, 1/3, 3\n"
                "return t"),
        "(z=1 do=0.1 until=(true (1 2)) a_=1099511627776 f=xy b=3 c=0.3333333333333333 k1=~)");
}

static void a_table_that_is_no_data_is_refused_in_its_place(void) {
    static const char *const cases[][2] = {
        {"return {a = 1,\n a = 2}", "t.lua:2:2: 'a' is given twice"},
        {"return {do_ = 1, ['do'] = 2}", "'do' is given twice"},
        {"return {do = 1}", "needs an underscore"},
        {"return {a = {1, b = 2}}", "t.lua:1:13: a table must be a list with no gaps, or"},
        {"return {1, nil, 3}", "a list with no gaps"},
        {"return {a = function() end}", "t.lua:1:13: data cannot hold a function"},
        {"local t = {} t.t = t return t", "does this table contain itself?"},
        {"local t = {1} for i = 1, 60 do t = {t, t} end return t", "t.lua:1:"},
        {"return {a = walker}", "t.lua:1:13: nothing defines 'walker'"},
        {"return {a = facts.health}", "'facts' is for scripts"},
        {"\nreturn {a = math.random()}", "t.lua:2:1: chance belongs to an agent"},
        {"while true do end", "more than 10000000 steps"},
        {"x = 1", "must end with `return {...}`"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK_CONTAINS(tree_of(cases[i][0]), cases[i][1]);
    }
}

static void an_archetype_can_be_a_table_that_inherits_and_reloads(void) {
    studio set = {{0}};
    studio_open(&set);
    studio_write(&set, "base.yaml", "traits: {nerve: 1, reach: 2}");
    studio_write(&set, "mind.lua",
                 "return {extends = 'base.yaml', traits = {nerve = 3},\n"
                 "  behavior = {{name = 'a', do_ = 'lua', code = [[\n"
                 "    print(facts.nerve, facts.reach)\n"
                 "    wait(9)]]}}}");
    studio_begin(&set, "extends: mind.lua", NULL);
    CHECK_TEXT(studio_step(&set, 1), "3.0 2.0;");
    CHECK_INT(set.printed_at.line, 3);
    studio_write(&set, "mind.lua", "return {behavior = {\n  {name = 'a', do_ = 'wandr'}}}");
    CHECK(lam_data_reload(set.data, NULL) != LAM_OK);
    CHECK_CONTAINS(lam_data_faults(set.data), "mind.lua:2:23: ");
    studio_close(&set);
}

/* ---- Without a game ---- */

static void a_tool_tells_scripts_from_data_and_checks_them(void) {
    static const char *const data[] = {"return {}", "local t = {} t.a = 1 return t",
                                       "local function make(t) return t end return make{a = 1}"};
    static const char *const scripts[] = {"wait()", "return {position = self.position}",
                                          "function f() return {} end", "return {", ""};
    lam_draft draft = {0};
    for (uint32_t i = 0; i < LAM_COUNT(data); i++) {
        CHECK(lam_lua_is_data(&draft, &(lam_file){"a.lua", data[i]}));
    }
    for (uint32_t i = 0; i < LAM_COUNT(scripts); i++) {
        CHECK(!lam_lua_is_data(&draft, &(lam_file){"a.lua", scripts[i]}));
    }
    CHECK(lam_lua_check(&draft, &(lam_file){"a.lua", "run('any') print(facts.anything)"}));
    CHECK(!lam_lua_check(&draft, &(lam_file){"a.lua", "world.ofset()\nwiat()"}));
    CHECK_INT(draft.fault_count, 2);
    CHECK(!lam_lua_check(&draft, NULL));
    lam_draft_release(&draft);
}

static void a_game_with_lua_can_export_its_names(void) {
    studio set = {{0}};
    studio_open(&set);
    lam_writer text = {0};
    CHECK_INT(lam_data_export_names(set.data, &text, NULL), LAM_OK);
    CHECK_CONTAINS((const char *)text.bytes, "lua_target");
    CHECK_INT(set.reports, 0);
    lam_writer_release(&text);
    studio_close(&set);
}

static void random_words_are_either_a_script_or_a_fault_with_a_place(void) {
    static const char *const words[] = {
        "a",  "a",   "facts", "f",  "move", "self",  "signals",  ".",   ".",      ",",
        ",",  "=",   "=",     "(",  ")",    "()",    "{",        "}",   "{}",     "[",
        "]",  "'x'", "1",     "^",  ":",    "local", "function", "end", "return", "<const>",
        "::", "--",  "[[",    "\n", "a =",  "a.b",   "a[1]",     "f()"};
    lam_random random = lam_random_make(5, 0);
    uint32_t sound = 0;
    for (uint32_t i = 0; i < 1500; i++) {
        lam_writer text = {0};
        for (uint32_t left = 1 + lam_random_below(&random, 6); left > 0; left--) {
            lam_write_text(&text, "%s ", words[lam_random_below(&random, LAM_COUNT(words))]);
        }
        lam_draft draft = {0};
        const bool passed = lam_lua_check(&draft, &(lam_file){"a.lua", (const char *)text.bytes});
        CHECK(passed || draft.faults[0].place.line > 0);
        sound += passed;
        lam_draft_release(&draft);
        lam_writer_release(&text);
    }
    CHECK(sound > 25);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_script_reads_alike_however_it_was_saved),
        TEST(each_fault_of_a_script_has_its_place_and_its_fix),
        TEST(each_fault_of_a_use_has_its_place),
        TEST(sound_lua_is_never_taken_for_a_fault),
        TEST(scripts_past_a_limit_are_refused),
        TEST(a_table_keeps_the_order_of_its_braces),
        TEST(a_table_that_is_no_data_is_refused_in_its_place),
        TEST(an_archetype_can_be_a_table_that_inherits_and_reloads),
        TEST(a_tool_tells_scripts_from_data_and_checks_them),
        TEST(a_game_with_lua_can_export_its_names),
        TEST(random_words_are_either_a_script_or_a_fault_with_a_place),
    };
    return test_run(cases, LAM_COUNT(cases));
}
