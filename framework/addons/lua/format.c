/* Files that return a table, as value trees. A table has no order and no places, so each is matched
 * with the `{` that made it, whose words give both. */
#include "host.h"

#include <lamina/addons/data.h>
#include <lamina/base/number.h>
#include <lamina/core/resource.h>

#include <string.h>

static const lam_lua_def allowance = {.steps = 10000000, .script_memory = 32 << 20};

/* On the stack while a file is read. */
enum {
    MAKERS = 1, /* for each table, the index of its `{` */
};

typedef struct reading {
    lami_survey survey;
    lami_sandbox sandbox;
    lami_source source;
    lami_account account;
    int chunk;
    uint32_t room; /* how many more values there may be */
    lam_value *root;
    bool failed;
    lami_mishap mishap;
} reading;

/* One field between braces. */
typedef struct written_field {
    const lami_lexeme *key; /* NULL if it has none that is spelt out */
    const lami_lexeme *value;
    bool is_item;
} written_field;

/* Steps through the fields, from `{.value = the brace}`. */
static bool next_field(const lami_source *source, const lami_lexeme *brace, written_field *field) {
    const lami_lexeme *end = &source->lexemes[brace->closer];
    const lami_lexeme *at = field->value;
    while (at != brace && at < end && !lami_lexeme_is(at, ", ;")) {
        at = at->closer != 0 ? &source->lexemes[at->closer + 1] : at + 1;
    }
    if (++at >= end) {
        return false;
    }
    *field = (written_field){NULL, at, true};
    if (lami_source_is_key(source, at)) {
        *field = (written_field){at, at + 2};
    } else if (lami_lexeme_is(at, "[")) {
        const bool is_text = at[1].kind == LAMI_LEXEME_TEXT && lami_lexeme_is(at + 2, "]");
        *field = (written_field){is_text ? at + 1 : NULL, &source->lexemes[at->closer + 2]};
    }
    return true;
}

/* Lua drops the line break that a long text begins with. */
static lam_place place_of(const reading *read, const lami_lexeme *at) {
    lam_place place = lami_survey_place(&read->survey, at);
    if (at->kind == LAMI_LEXEME_TEXT && *at->text == '\n') {
        place.line++;
        place.column = 1;
    }
    return place;
}

static void convert(lua_State *lua, reading *read, lam_value *value, uint32_t depth);

static void convert_list(lua_State *lua, reading *read, const lami_lexeme *brace, lam_value *list,
                         lam_value *items, uint32_t depth) {
    written_field field = {.value = brace};
    bool is_written = brace != NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        is_written = is_written && next_field(&read->source, brace, &field) && field.is_item;
        items[i].place = is_written ? place_of(read, field.value) : list->place;
        lua_rawgeti(lua, -1, i + 1);
        convert(lua, read, &items[i], depth + 1);
    }
}

/* Pops a key of the table at `table`. Above that lie its keys, and a set of those that are done. */
static void add_item(lua_State *lua, reading *read, int table, lam_value *map, lam_value *item,
                     uint32_t depth) {
    const char *key = lami_push_text(lua, -1, NULL);
    size_t length = strlen(key);
    lam_word bare;
    lam_format(bare.text, sizeof bare.text, "%.*s", length > 0 ? (int)length - 1 : 0, key);
    const bool is_escaped = length > 0 && key[length - 1] == '_' && lami_is_keyword(bare.text);
    key = lua_pushlstring(lua, key, length -= is_escaped);
    if (lua_getfield(lua, table + 2, key) != LUA_TNIL) {
        lami_survey_fault(&read->survey, item->key_place, LAM_INVALID, "'%.100s' is given twice",
                          key);
    } else if ((item->key = lam_draft_copy(read->survey.draft, key, length)) != NULL) {
        lua_pushboolean(lua, true);
        lua_setfield(lua, table + 2, key);
        lua_pushvalue(lua, table + 3);
        lua_pushboolean(lua, true);
        lua_rawset(lua, table + 2);
        lua_pushvalue(lua, table + 3);
        lua_rawget(lua, table);
        convert(lua, read, item, depth + 1);
        map->count++;
    }
    lua_settop(lua, table + 2);
}

/* Keys that the braces do not spell out come last, in the order of `pairs`. */
static void convert_map(lua_State *lua, reading *read, const lami_lexeme *brace, lam_value *map,
                        lam_value *items, uint32_t depth) {
    const int table = lua_gettop(lua) - 1;
    const uint32_t count = map->count;
    lam_value spare;
    map->count = 0;
    lua_newtable(lua);
    for (written_field field = {.value = brace};
         brace && next_field(&read->source, brace, &field);) {
        if (!field.key) {
            continue;
        }
        lami_push_lexeme(lua, field.key);
        lua_pushvalue(lua, -1);
        const bool is_gone = lua_rawget(lua, table) == LUA_TNIL;
        lua_pop(lua, 1 + is_gone);
        if (is_gone) {
            continue;
        }
        lam_value *item = map->count < count ? &items[map->count] : &spare;
        *item = (lam_value){.place = place_of(read, field.value),
                            .key_place = place_of(read, field.key)};
        add_item(lua, read, table, map, item, depth);
    }
    for (uint32_t i = 1; i <= count && map->count < count; i++) {
        lua_rawgeti(lua, table + 1, i);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, table + 2) == LUA_TNIL) {
            lua_pop(lua, 1);
            items[map->count] = (lam_value){.place = map->place, .key_place = map->place};
            add_item(lua, read, table, map, &items[map->count], depth);
        }
        lua_settop(lua, table + 2);
    }
}

static void convert_table(lua_State *lua, reading *read, lam_value *value, uint32_t depth) {
    const int table = lua_gettop(lua);
    lua_pushvalue(lua, table);
    const lami_lexeme *brace =
        lua_rawget(lua, MAKERS) == LUA_TNIL ? NULL : &read->source.lexemes[lua_tointeger(lua, -1)];
    lua_pop(lua, 1);
    value->place = brace ? place_of(read, brace) : value->place;
    lami_push_keys(lua, table);
    const lua_Integer count = (lua_Integer)lua_rawlen(lua, -1);
    lua_Integer numbered = 0;
    lua_Integer named = 0;
    for (lua_Integer i = 1; i <= count; i++) {
        named += lua_rawgeti(lua, -1, i) == LUA_TSTRING;
        numbered += lua_isinteger(lua, -1) && lua_tointeger(lua, -1) == i;
        lua_pop(lua, 1);
    }
    if (depth >= LAM_VALUE_DEPTH || count > read->room) {
        lami_survey_fault(&read->survey, value->place, LAM_LIMIT,
                          "there may be %d values, %d deep; does this table contain itself?",
                          LAM_DATA_MAX_VALUES, LAM_VALUE_DEPTH);
        read->failed = true;
    } else if (numbered != count && named != count) {
        lami_survey_fault(&read->survey, value->place, LAM_INVALID,
                          "a table must be a list with no gaps, or have only names as keys");
    } else {
        read->room -= (uint32_t)count;
        lam_value *items = lam_draft_allocate(read->survey.draft, (size_t)count, sizeof *items);
        value->kind = count == 0 ? LAM_VALUE_NOTHING : named > 0 ? LAM_VALUE_MAP : LAM_VALUE_LIST;
        value->count = items ? (uint32_t)count : 0;
        value->items = items;
        if (items && named > 0) {
            convert_map(lua, read, brace, value, items, depth);
        } else if (items) {
            lua_settop(lua, table);
            convert_list(lua, read, brace, value, items, depth);
        }
    }
}

/* In the fewest digits that give the same number back. */
static const char *push_number(lua_State *lua) {
    const int most_digits = 17;
    const double number = lua_tonumber(lua, -1);
    char text[32];
    double again = (double)NAN;
    for (int digits = most_digits - 2; digits <= most_digits && again != number; digits++) {
        lam_format(text, sizeof text, "%.*g", digits, number);
        lam_number_read(text, &again);
    }
    return lua_pushstring(lua, isnan(number) ? "nan" : text);
}

/* Pops a value into one that has its place already. */
static void convert(lua_State *lua, reading *read, lam_value *value, uint32_t depth) {
    const int stack_for_a_level = 12;
    const int below = lua_gettop(lua) - 1;
    const int type = lua_type(lua, -1);
    luaL_checkstack(lua, stack_for_a_level, NULL);
    if (type == LUA_TTABLE && !read->failed) {
        convert_table(lua, read, value, depth);
    } else if (type == LUA_TFUNCTION) {
        lami_survey_fault(&read->survey, value->place, LAM_INVALID,
                          "data cannot hold a function; write code = [[ ... ]], or name a `file`");
    } else if (type == LUA_TUSERDATA) {
        lua_createtable(lua, 2, 0);
        for (int i = 1; i <= 2; i++) {
            lua_getfield(lua, below + 1, i == 1 ? "x" : "y");
            lua_rawseti(lua, -2, i);
        }
        convert(lua, read, value, depth);
    } else if (type != LUA_TTABLE) {
        const char *text = type == LUA_TNUMBER ? push_number(lua) : lami_push_text(lua, -1, NULL);
        const size_t bytes_per_step = 4;
        lami_charge(lua, (double)strlen(text) / (double)bytes_per_step);
        value->text = lam_draft_copy(read->survey.draft, text, strlen(text));
        value->kind = value->text ? LAM_VALUE_SCALAR : LAM_VALUE_NOTHING;
    }
    lua_settop(lua, below);
}

/* Its upvalues are the table of makers and the source. */
static int mark_table(lua_State *lua) {
    lua_settop(lua, 2);
    const lami_source *source = lua_touserdata(lua, lua_upvalueindex(2));
    const lua_Integer index = lua_tointeger(lua, 1);
    if (lua_istable(lua, 2) && index > 0 && index < source->count &&
        lami_lexeme_is(&source->lexemes[index], "{")) {
        lua_pushvalue(lua, 2);
        lua_pushinteger(lua, index);
        lua_rawset(lua, lua_upvalueindex(1));
    }
    return 1;
}

static void run_and_convert(lua_State *lua, void *data) {
    reading *read = data;
    lua_newtable(lua);
    lua_State *thread = lua_newthread(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, read->chunk);
    lami_push_globals(lua);
    lua_pushvalue(lua, MAKERS);
    lua_pushlightuserdata(lua, &read->source);
    lua_pushcclosure(lua, mark_table, 2);
    lua_setfield(lua, -2, LAMI_TABLE_MARKER);
    lua_xmove(lua, thread, 2);
    int count = 0;
    if (lami_sandbox_resume(lua, thread, 1, &count, &read->mishap) != LUA_OK) {
        return;
    }
    lua_settop(thread, 1);
    lua_xmove(thread, lua, 1);
    if (!lua_istable(lua, -1)) {
        lam_error_set(&read->mishap.error, LAM_INVALID,
                      "the file must end with `return {...}`; a script is named by `file` instead");
        return;
    }
    read->root = lam_draft_allocate(read->survey.draft, 1, sizeof *read->root);
    if (read->root) {
        read->root->place = read->survey.origin;
        convert(lua, read, read->root, 0);
    }
}

/* In a state of its own, so that reading a file changes nothing in a world. */
static void open_file(reading *read, lam_draft *draft, const lam_file *file) {
    *read = (reading){{draft, {file->path, 1, 1}}, .room = LAM_DATA_MAX_VALUES};
    if (lami_sandbox_open(&read->sandbox, &draft->arena.allocator, &allowance,
                          &read->mishap.error) == LAM_OK) {
        read->chunk =
            lami_survey_load(&read->survey, &read->sandbox, &read->source, file, LAMI_CHUNK_DATA);
    }
}

static void close_file(reading *read) {
    if (read->mishap.error.status != LAM_OK) {
        lami_survey_fault(&read->survey,
                          lami_place_within(read->survey.origin, read->mishap.line, 1),
                          read->mishap.error.status, "%s", read->mishap.error.message);
    }
    lami_source_release(&read->source);
    lami_sandbox_close(&read->sandbox);
}

static const lami_mention *find_agent_word(const lami_survey *survey) {
    const lami_mention *mention = survey->mentions;
    while (mention && mention->unsure) {
        mention = mention->next;
    }
    return mention;
}

static const lam_value *parse(void *user, lam_draft *draft, const lam_file *file) {
    (void)user;
    const uint32_t failures = draft->failures;
    reading read;
    open_file(&read, draft, file);
    const lami_mention *mention = find_agent_word(&read.survey);
    if (mention) {
        lami_survey_fault(&read.survey, lam_draft_place(draft, mention->word), LAM_INVALID,
                          "'%s' is for scripts, and this file is read as data; put that part in "
                          "code = [[ ... ]]",
                          mention->word);
    } else if (read.chunk != 0 && draft->failures == failures) {
        lami_meter meter = lami_sandbox_meter(&read.sandbox, &read.account);
        lami_sandbox_protect(&read.sandbox, &meter, run_and_convert, &read, &read.mishap);
    }
    close_file(&read);
    return draft->failures == failures ? read.root : NULL;
}

bool lam_lua_is_data(lam_draft *draft, const lam_file *file) {
    if (!file || !file->text) {
        return false;
    }
    lam_draft unheeded = {{draft->arena.allocator}};
    reading read;
    open_file(&read, &unheeded, file);
    close_file(&read);
    const bool is_data = read.survey.returns_table && !find_agent_word(&read.survey);
    draft->out_of_memory |= unheeded.out_of_memory;
    draft->failures += unheeded.out_of_memory;
    lam_draft_release(&unheeded);
    return is_data;
}

/* As lam_data_format_register() does, which this library does not link with. */
lam_status lami_register_format(lami_host *host) {
    const lam_data_format format = {"lua", parse};
    return lam_code_register(host->world, LAM_FORMAT_CODE, format.extension, &format,
                             sizeof format);
}
