/* Running a line at the console, and showing its values. */
#include "console.h"

#include <lamina/core/agent.h>
#include <lamina/core/fact.h>

#include <string.h>

enum {
    MOST_SAID = 8 << 10, /* bytes in an answer */
    MOST_DEPTH = 4,
    SHORT_TABLE = 56, /* bytes that stay on one line */
};

static const char help[] = "facts, facts.health        the chosen agent's\n"
                           "signals, signals.steer     the winning values\n"
                           "self, self.position        its body\n"
                           "facts.speed = 2            a trait or game's fact\n"
                           "agents(), agents('rock')   by archetype\n"
                           "agent('rock 7').facts      or by id or handle\n"
                           "post(topic, payload, to)   a message\n"
                           "topics                     what can be posted\n"
                           "Variables last for one line.";

/* ---- Showing ---- */

static void show(lua_State *lua, int index, uint32_t depth, bool spread);

static bool is_full(const lami_console *console) {
    return console->said.size > MOST_SAID || console->said.failed;
}

static bool is_word(const char *text) {
    for (const char *at = text; *at; at++) {
        if (lam_name_letter(at) == 0 && (at == text || !strchr("0123456789.", *at))) {
            return false;
        }
    }
    return *text != '\0';
}

static void show_key(lua_State *lua, int index, uint32_t depth) {
    lam_writer *said = &lami_console_of(lua)->said;
    if (lua_type(lua, index) == LUA_TSTRING && is_word(lua_tostring(lua, index))) {
        lam_write_text(said, "%s = ", lua_tostring(lua, index));
    } else {
        lam_write_text(said, "[");
        show(lua, index, depth, false);
        lam_write_text(said, "] = ");
    }
}

static void show_table(lua_State *lua, int index, uint32_t depth, bool spread) {
    lami_console *console = lami_console_of(lua);
    lam_writer *said = &console->said;
    lami_push_contents(lua, index);
    const int table = lua_gettop(lua);
    lami_push_keys(lua, table);
    lam_write_text(said, "{");
    for (lua_Integer i = 1; !is_full(console) && lua_rawgeti(lua, table + 1, i) != LUA_TNIL; i++) {
        lam_write_text(said, "%s%s", i > 1 ? "," : "", spread ? "\n  " : i > 1 ? " " : "");
        if (!lua_isinteger(lua, -1) || lua_tointeger(lua, -1) != i) {
            show_key(lua, lua_gettop(lua), depth + 1);
        }
        lua_rawget(lua, table);
        show(lua, lua_gettop(lua), depth + 1, false);
        lua_pop(lua, 1);
    }
    lam_write_text(said, "%s}", spread ? "\n" : "");
}

static void show_number(lua_State *lua, int index) {
    lami_console *console = lami_console_of(lua);
    const uint64_t bits = lua_isinteger(lua, index) ? (uint64_t)lua_tointeger(lua, index) : 0;
    const lam_agent agent = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    if (lam_agent_exists(console->world, agent)) {
        lam_write_text(&console->said, "agent(\"%s\")", lami_console_name(console, agent));
    } else if (lua_isinteger(lua, index) || !isfinite(lua_tonumber(lua, index))) {
        lam_write_text(&console->said, "%s", lami_push_text(lua, index, NULL));
    } else {
        lam_write_text(&console->said, "%.7g", lua_tonumber(lua, index));
    }
}

static void show(lua_State *lua, int index, uint32_t depth, bool spread) {
    const int room = 12;
    lam_writer *said = &lami_console_of(lua)->said;
    const int top = lua_gettop(lua);
    lam_vec2 vector;
    luaL_checkstack(lua, room, NULL);
    lami_charge(lua, 1);
    if (luaL_getmetafield(lua, index, LAMI_SHOWN) != LUA_TNIL) {
        lua_pushvalue(lua, index);
        lua_pushinteger(lua, depth);
        lua_call(lua, 2, 1);
        index = lua_gettop(lua);
    }
    if (lua_type(lua, index) == LUA_TNUMBER) {
        show_number(lua, index);
    } else if (lua_type(lua, index) == LUA_TUSERDATA && lami_to_vec2(lua, index, &vector)) {
        lam_write_text(said, "vec(%.6g, %.6g)", (double)vector.x, (double)vector.y);
    } else if (lua_type(lua, index) == LUA_TSTRING && depth > 0) {
        lam_write_text(said, "\"%s\"", lua_tostring(lua, index));
    } else if (!lua_istable(lua, index) ||
               luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
        lam_write_text(said, "%s", lami_push_text(lua, index, NULL));
    } else if (depth < MOST_DEPTH) {
        show_table(lua, index, depth, spread);
    } else {
        lam_write_text(said, "{...}");
    }
    lua_settop(lua, top);
}

void lami_console_show(lua_State *lua, int index) {
    lami_console *console = lami_console_of(lua);
    const size_t begun = console->said.size;
    if (is_full(console)) {
        return;
    }
    index = lua_absindex(lua, index);
    show(lua, index, 0, false);
    if (console->said.size - begun > SHORT_TABLE && lami_has_fields(lua, index)) {
        console->said.size = begun;
        show(lua, index, 0, true);
    }
    lam_write_text(&console->said, "\n");
}

static void hear_print(void *user, lam_agent agent, lam_place place, const char *text) {
    lami_console *console = user;
    (void)agent;
    (void)place;
    if (!is_full(console)) {
        lam_write_text(&console->said, "%s\n", text);
    }
}

/* ---- Running ---- */

/* A name that is misspelt would otherwise show as nil. */
static int read_global(lua_State *lua) {
    const lami_console *console = lami_console_of(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, console->sandbox.builtins);
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, 3) != LUA_TNIL) {
        return 1;
    }
    lam_hint hint = {lami_push_text(lua, 2, NULL)};
    const lam_fact fact = lam_fact_find(console->world, hint.typed);
    if (lam_fact_inspect(console->world, console->agent, fact).table) {
        return luaL_error(lua, "there is no '%s'; write facts.%s", hint.typed, hint.typed);
    }
    lami_offer_keys(lua, 1, &hint);
    lami_offer_keys(lua, 3, &hint);
    const char *absence = lami_absence_text(hint.typed);
    return luaL_error(lua, "there is no '%s'%s", hint.typed,
                      *absence                ? absence
                      : *lam_hint_text(&hint) ? lam_hint_text(&hint)
                                              : "; a variable lasts for one line. Try help");
}

/* Within the coroutine, so that showing is metered too. It gets the chunk and its globals. */
static int run_and_show(lua_State *lua) {
    lua_call(lua, 1, LUA_MULTRET);
    for (int i = 1; i <= lua_gettop(lua); i++) {
        lami_console_show(lua, i);
    }
    return 0;
}

static void run_line(lua_State *lua, void *data) {
    lami_console *console = data;
    lua_State *thread = lua_newthread(lua);
    lua_pushcfunction(lua, run_and_show);
    if (!lami_source_compile(lua, &console->source, LAMI_CHUNK_BODY, 1, &console->mishap)) {
        console->has_failed = true;
        return;
    }
    lua_newtable(lua);
    lami_open_console(lua);
    lua_pushstring(lua, help);
    lua_setfield(lua, -2, "help");
    lua_newtable(lua);
    lami_set_event(lua, "__index", read_global, "");
    lua_setmetatable(lua, -2);
    lua_xmove(lua, thread, 3);
    int results = 0;
    console->has_failed = lami_sandbox_resume(lua, thread, 2, &results, &console->mishap) != LUA_OK;
}

/* Lua takes `x = 0,5` for two values, and drops the second. */
static bool check_commas(lami_console *console) {
    const lami_source *source = &console->source;
    bool is_in_loop = false;
    for (uint32_t i = 1; i + 1 < source->count; i++) {
        const lami_lexeme *comma = &source->lexemes[i];
        const bool is_in_brackets = lami_lexeme_is(&source->lexemes[comma->opener], "( {");
        is_in_loop = lami_lexeme_is(comma, "for") || (is_in_loop && !lami_lexeme_is(comma, "do"));
        if (lami_lexeme_is_tight_comma(comma) && !is_in_brackets && !is_in_loop) {
            lam_error_set(&console->mishap.error, LAM_INVALID,
                          "write a point in place of a decimal comma, or a space after a comma "
                          "between two values");
            return false;
        }
    }
    return true;
}

static lam_status run(lami_console *console, const char *line) {
    const lam_allocator *allocator = lam_world_allocator(console->world);
    lam_error *error = &console->mishap.error;
    lam_lua_def limits = console->def.limits;
    limits.print = hear_print;
    limits.user = console;

    /* Turning a name into its text asks for a running script. */
    lam_self self = {.world = console->world};
    const lami_script script = {0};
    lami_call call = {&script, &self};
    lam_random random = lam_random_make(lam_world_tick(console->world), 0);
    lami_account account = {0};
    lami_account_open(&account);

    bool is_sound =
        lami_source_read(&console->source, allocator, line, strlen(line), &console->mishap) &&
        check_commas(console) &&
        lami_sandbox_open(&console->sandbox, allocator, &limits, error) == LAM_OK;
    if (is_sound) {
        lami_meter meter = lami_sandbox_meter(&console->sandbox, &account);
        console->sandbox.call = &call;
        console->sandbox.random = &random;
        is_sound =
            lami_sandbox_protect(&console->sandbox, &meter, run_line, console, &console->mishap) &&
            !console->has_failed;
        if (meter.broken == LAMI_CAP_STEPS) {
            lam_error_set(error, LAM_LIMIT, "it was stopped after %u steps; does a loop never end?",
                          (unsigned)console->sandbox.def.steps);
        }
        console->sandbox.call = NULL;
        console->sandbox.random = NULL;
    }
    lami_sandbox_close(&console->sandbox);
    lami_source_release(&console->source);
    if (is_sound && (console->said.failed || console->name.failed)) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for the answer");
    }
    return is_sound ? LAM_OK : error->status;
}

/* Messages first, as only they can fail. */
static lam_status make_edits(lami_console *console) {
    lam_world *world = console->world;
    uint32_t posted = 0;
    for (const lami_edit *edit = console->edits; edit; edit = edit->next) {
        if (edit->fact.id == 0 && lam_bus_post(world, &edit->post).id == 0) {
            return lam_error_set(&console->mishap.error, lam_world_error(world)->status,
                                 "%s; %u messages went before it, and no fact was set",
                                 lam_world_error(world)->message, (unsigned)posted);
        }
        posted += edit->fact.id == 0;
    }
    for (const lami_edit *edit = console->edits; edit; edit = edit->next) {
        if (edit->fact.id != 0 && lam_fact_set(world, edit->agent, edit->fact, edit->table,
                                               edit->value, edit->count) != LAM_OK) {
            console->mishap.error = *lam_world_error(world);
            return console->mishap.error.status;
        }
    }
    return LAM_OK;
}

/* Without its last line feed, and cut between letters if it is too long. */
static void pass_on(const lam_writer *said, lam_writer *answer) {
    size_t size = said->size > MOST_SAID ? MOST_SAID : said->size - 1;
    while (size > 0 && (said->bytes[size] & 0xC0) == 0x80) {
        size--;
    }
    lam_write_text(answer, "%.*s%s", (int)size, (const char *)said->bytes,
                   said->size > MOST_SAID ? "\n... and more" : "");
}

lam_status lam_lua_console(void *def, lam_world *world, lam_agent agent, const char *line,
                           lam_writer *answer) {
    lam_lua_console_def *given = def;
    if (given) {
        given->changes = 0;
    }
    if (!world || !line || !answer) {
        return LAM_INVALID;
    }
    static const lam_lua_console_def usual;
    const lam_allocator allocator = *lam_world_allocator(world);
    lami_console console = {.def = given ? *given : usual,
                            .world = world,
                            .agent = agent,
                            .said = {allocator},
                            .name = {allocator},
                            .arena = {allocator}};
    console.end = &console.edits;
    lam_status status = run(&console, line);
    const bool has_ended = status == LAM_OK;
    if (has_ended && !console.def.rehearses) {
        status = make_edits(&console);
    }
    if (given && has_ended) {
        given->changes = console.edit_count;
    }
    const bool has_said = console.said.size > 0 && !console.said.failed;
    if (has_said) {
        pass_on(&console.said, answer);
    }
    if (status != LAM_OK) {
        lam_write_text(answer, "%s%s%s", has_said ? "\n" : "", console.mishap.error.message,
                       !has_ended && console.edits ? "\nSo none of that was done." : "");
    } else if (!has_said) {
        lam_write_text(answer, "Nothing changed.");
    }
    lam_writer_release(&console.said);
    lam_writer_release(&console.name);
    lam_arena_release(&console.arena);
    return status;
}
