/* The state, its allocator, its collector and its meter. */
#include "sandbox.h"

#include <locale.h>
#include <string.h>

enum {
    DEFAULT_STEPS = 100000,
    DEFAULT_SCRIPT_MEMORY = 1 << 20,
    DEFAULT_MEMORY = 64 << 20,
    HOOK_PERIOD = 100, /* instructions between looks at the meter */
    CHURN_FACTOR = 8,  /* times its memory that a script may allocate in an update */
    /* Each refusal costs a whole collection, so a script cannot live at its very limit. */
    MOST_REFUSALS = 16,
    /* Lua's text buffers give up without collecting. They get leeway, or whether one fits would
     * depend on how much garbage is about. */
    BUFFER_LEEWAY = 4 * LAM_LUA_TEXT_LENGTH,
    TEXT_OVERHEAD = 64,
    COLLECTOR_STEP = 8 << 10, /* bytes allocated for each step, as in Lua's own pace */
    LEAST_GARBAGE = 128 << 10,
};

/* Ahead of each block. */
typedef struct block_owner {
    lami_account *account;
    uint64_t serial;
} block_owner;

/* ---- Memory ---- */

static lami_account *account_of(const block_owner *owner) {
    return owner->account && owner->account->serial == owner->serial ? owner->account : NULL;
}

static lami_cap cap_on_script(const lami_meter *meter, int type, size_t size, size_t growth) {
    if (type == LUA_TSTRING && size > LAM_LUA_TEXT_LENGTH + TEXT_OVERHEAD) {
        return LAMI_CAP_TEXT;
    }
    const size_t leeway = type == LUA_TNIL ? BUFFER_LEEWAY : 0;
    if (meter->refusals > MOST_REFUSALS || growth > meter->most_bytes ||
        meter->account->bytes + growth > meter->most_bytes + leeway) {
        return LAMI_CAP_MEMORY;
    }
    return (meter->churn + growth) / CHURN_FACTOR > meter->most_bytes ? LAMI_CAP_CHURN
                                                                      : LAMI_CAP_NONE;
}

static void *refuse(lami_meter *meter, lami_cap cap) {
    if (meter) {
        meter->refused = cap;
        meter->refusals++;
    }
    return NULL;
}

/* For a new block, Lua passes the type of its object as the old size. */
static void *resize_block(void *user, void *block, size_t old_size, size_t new_size) {
    lami_sandbox *sandbox = user;
    lami_meter *meter = sandbox->meter;
    block_owner *old = block ? (block_owner *)block - 1 : NULL;
    const int type = block ? LUA_TNIL : (int)old_size;
    const size_t held = block ? old_size + sizeof *old : 0;
    const size_t wanted = new_size > 0 ? new_size + sizeof *old : 0;
    if (held == 0 && wanted == 0) {
        return NULL;
    }
    const block_owner fresh = {meter ? meter->account : NULL, meter ? meter->account->serial : 0};
    const block_owner owner = old ? *old : fresh;
    lami_account *account = account_of(&owner);
    if (wanted > held) {
        const size_t growth = wanted - held;
        const bool metered = meter && account == meter->account;
        const lami_cap cap = metered ? cap_on_script(meter, type, new_size, growth) : LAMI_CAP_NONE;
        if (cap != LAMI_CAP_NONE || growth > sandbox->def.memory - sandbox->bytes) {
            return refuse(meter, cap != LAMI_CAP_NONE ? cap : LAMI_CAP_TOTAL);
        }
        sandbox->collector_debt += growth;
        if (metered) {
            meter->churn += growth;
        }
    }
    block_owner *made = lam_resize(&sandbox->allocator, old, held, wanted);
    if (!made && wanted > 0) {
        return refuse(meter, LAMI_CAP_ALLOCATOR);
    }
    sandbox->bytes = sandbox->bytes - held + wanted;
    if (account) {
        account->bytes = account->bytes - held + wanted;
    }
    if (wanted == 0) {
        return NULL;
    }
    *made = owner;
    return made + 1;
}

void lami_account_open(lami_account *account) {
    account->serial++;
    account->bytes = 0;
}

/* The collector runs only between scripts: it moves other coroutines' stacks, and the running one
 * would be charged for them. */
static void collect(lami_sandbox *sandbox) {
    sandbox->collecting |= sandbox->bytes > sandbox->collect_above;
    while (sandbox->collecting && sandbox->collector_debt >= COLLECTOR_STEP) {
        sandbox->collector_debt -= COLLECTOR_STEP;
        if (lua_gc(sandbox->lua, LUA_GCSTEP, 0)) {
            sandbox->collecting = false;
            sandbox->collect_above = sandbox->bytes + sandbox->bytes / 2 + LEAST_GARBAGE;
        }
    }
    if (!sandbox->collecting) {
        sandbox->collector_debt = 0;
    }
}

/* ---- The locale, which Lua consults to write numbers and to compare and classify text ---- */

#ifdef LAMI_HAS_USELOCALE

static bool make_locale(lami_sandbox *sandbox) {
    sandbox->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return sandbox->c_locale != NULL;
}

static void free_locale(void *locale) {
    freelocale(locale);
}

static void *swap_locale(void *locale) {
    return uselocale(locale);
}

#else

static bool make_locale(lami_sandbox *sandbox) {
    return sandbox != NULL;
}

static void free_locale(void *locale) {
    (void)locale;
}

static void *swap_locale(void *locale) {
    return locale;
}

#endif

/* ---- Steps ---- */

lami_meter lami_sandbox_meter(const lami_sandbox *sandbox, lami_account *account) {
    return (lami_meter){account, sandbox->def.script_memory, sandbox->def.steps};
}

void lami_charge(lua_State *lua, double steps) {
    lami_meter *meter = lami_sandbox_of(lua)->meter;
    if (!meter) {
        return;
    }
    if (steps > (double)(meter->most_steps - meter->steps)) {
        meter->steps = meter->most_steps;
        meter->broken = LAMI_CAP_STEPS;
        lua_pushnil(lua);
        lua_error(lua);
    }
    meter->steps += steps > 0 ? (uint64_t)steps : 0;
}

static void count_steps(lua_State *lua, lua_Debug *where) {
    (void)where;
    lami_charge(lua, HOOK_PERIOD);
}

/* ---- Errors ---- */

/* Of the innermost Lua function. A coroutine that has failed still has its stack. */
static uint32_t current_line(lua_State *thread) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(thread, level, &frame); level++) {
        if (lua_getinfo(thread, "l", &frame) && frame.currentline > 0) {
            return (uint32_t)frame.currentline;
        }
    }
    return 0;
}

static const char *take_line(const char *message, uint32_t *line) {
    const size_t prefix = strlen(LAMI_CHUNK ":");
    if (strncmp(message, LAMI_CHUNK ":", prefix) != 0) {
        return message;
    }
    const char *at = message + prefix;
    uint32_t number = 0;
    for (; *at >= '0' && *at <= '9'; at++) {
        number = number * 10 + (uint32_t)(*at - '0');
    }
    if (at[0] != ':' || at[1] != ' ') {
        return message;
    }
    *line = number;
    return at + 2;
}

static void explain_cap(const lami_sandbox *sandbox, const lami_meter *meter, lami_cap cap,
                        lam_error *error) {
    if (cap == LAMI_CAP_STEPS) {
        lam_error_set(error, LAM_LIMIT,
                      "it took more than %llu steps at one go; does a loop lack a wait()?",
                      (unsigned long long)meter->most_steps);
    } else if (cap == LAMI_CAP_MEMORY) {
        lam_error_set(error, LAM_LIMIT,
                      "it needs more than %zu bytes of memory; does a table keep growing, or a "
                      "function keep calling itself?",
                      meter->most_bytes);
    } else if (cap == LAMI_CAP_CHURN) {
        lam_error_set(error, LAM_LIMIT,
                      "it made and threw away %d times its %zu bytes of memory at one go",
                      CHURN_FACTOR, meter->most_bytes);
    } else if (cap == LAMI_CAP_TEXT) {
        lam_error_set(error, LAM_LIMIT, "a text may have %d bytes at most", LAM_LUA_TEXT_LENGTH);
    } else {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory, with %zu of %zu bytes in use by Lua",
                      sandbox->bytes, sandbox->def.memory);
    }
}

void lami_sandbox_explain(lua_State *thread, const lami_meter *meter, int status,
                          lami_mishap *mishap) {
    lami_cap cap = meter ? meter->broken : LAMI_CAP_NONE;
    if (cap == LAMI_CAP_NONE && status == LUA_ERRMEM) {
        cap = meter && meter->refused != LAMI_CAP_NONE ? meter->refused : LAMI_CAP_ALLOCATOR;
    }
    mishap->line = current_line(thread);
    if (cap != LAMI_CAP_NONE) {
        explain_cap(lami_sandbox_of(thread), meter, cap, &mishap->error);
    } else if (lua_type(thread, -1) == LUA_TSTRING) {
        const char *message = take_line(lua_tostring(thread, -1), &mishap->line);
        lam_error_set(&mishap->error, LAM_INVALID, "%s", message);
    } else {
        lam_error_set(&mishap->error, LAM_INVALID, "it raised an error that is a %s, not a text",
                      luaL_typename(thread, -1));
    }
}

/* ---- Running ---- */

int lami_sandbox_resume(lua_State *lua, lua_State *thread, int argument_count, int *result_count,
                        lami_mishap *mishap) {
    lami_sandbox *sandbox = lami_sandbox_of(lua);
    /* This restarts the count, so an update never pays for the one before. */
    lua_sethook(thread, count_steps, LUA_MASKCOUNT, HOOK_PERIOD);
    sandbox->has_exponent = false;
    const int status = lua_resume(thread, lua, argument_count, result_count);
    if (status != LUA_OK && status != LUA_YIELD) {
        lami_sandbox_explain(thread, sandbox->meter, status, mishap);
    }
    return status;
}

typedef struct errand {
    lami_work *work;
    void *data;
} errand;

static int run_errand(lua_State *lua) {
    const int room = 40;
    const errand *asked = lua_touserdata(lua, 1);
    lua_settop(lua, 0);
    luaL_checkstack(lua, room, "out of memory");
    asked->work(lua, asked->data);
    return 0;
}

bool lami_sandbox_protect(lami_sandbox *sandbox, lami_meter *meter, lami_work *work, void *data,
                          lami_mishap *mishap) {
    lua_State *lua = sandbox->lua;
    errand asked = {work, data};
    sandbox->outer_locale = swap_locale(sandbox->c_locale);
    lua_pushcfunction(lua, run_errand);
    lua_pushlightuserdata(lua, &asked);
    sandbox->meter = meter;
    const int status = lua_pcall(lua, 1, 0, 0);
    sandbox->meter = NULL;
    if (status != LUA_OK) {
        lami_sandbox_explain(lua, meter, status, mishap);
        lua_pop(lua, 1);
    }
    swap_locale(sandbox->outer_locale);
    collect(sandbox);
    return status == LUA_OK;
}

void lami_sandbox_print(lua_State *lua, const char *text) {
    const lami_sandbox *sandbox = lami_sandbox_of(lua);
    if (sandbox->def.print) {
        const lam_place place = {sandbox->origin.file,
                                 sandbox->origin.line + current_line(lua) - 1};
        swap_locale(sandbox->outer_locale);
        sandbox->def.print(sandbox->def.user, sandbox->agent, place, text);
        swap_locale(sandbox->c_locale);
    }
}

/* ---- Life ---- */

static void open_libraries(lua_State *lua, void *data) {
    lami_sandbox *sandbox = data;
    lua_newtable(lua);
    lami_open_basics(lua);
    lami_open_tables(lua);
    lami_open_texts(lua);
    lami_open_maths(lua);
    lami_open_vectors(lua);
    sandbox->builtins = luaL_ref(lua, LUA_REGISTRYINDEX);
}

lam_status lami_sandbox_open(lami_sandbox *sandbox, const lam_allocator *allocator,
                             const lam_lua_def *def, lam_error *error) {
    *sandbox = (lami_sandbox){.allocator = *allocator, .def = def ? *def : (lam_lua_def){0}};
    lam_lua_def *own = &sandbox->def;
    own->steps = own->steps ? own->steps : DEFAULT_STEPS;
    own->memory = own->memory ? own->memory : DEFAULT_MEMORY;
    own->script_memory = own->script_memory ? own->script_memory : DEFAULT_SCRIPT_MEMORY;
    sandbox->lua = make_locale(sandbox) ? lua_newstate(resize_block, sandbox) : NULL;
    if (!sandbox->lua) {
        return lam_error_set(error, LAM_NO_MEMORY,
                             "out of memory for Lua, which may have %zu bytes", own->memory);
    }
    *(lami_sandbox **)lua_getextraspace(sandbox->lua) = sandbox;
    lua_gc(sandbox->lua, LUA_GCSTOP);
    lami_mishap mishap;
    if (!lami_sandbox_protect(sandbox, NULL, open_libraries, sandbox, &mishap)) {
        return lam_error_set(error, LAM_NO_MEMORY, "%s", mishap.error.message);
    }
    return LAM_OK;
}

void lami_sandbox_close(lami_sandbox *sandbox) {
    if (sandbox->lua) {
        lua_close(sandbox->lua);
    }
    if (sandbox->c_locale) {
        free_locale(sandbox->c_locale);
    }
    sandbox->lua = NULL;
    sandbox->c_locale = NULL;
}
