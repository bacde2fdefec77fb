/* A Lua state that is closed to the outside, metered and repeatable. It knows no world. */
#ifndef LAMINA_ADDONS_LUA_SANDBOX_H
#define LAMINA_ADDONS_LUA_SANDBOX_H

#include <lamina/addons/lua.h>
#include <lamina/base/maths.h>

#include <lauxlib.h>
#include <lua.h>

/* What every chunk is called. Lua cuts long paths short, so the real one is put in afterwards. */
#define LAMI_CHUNK "script"

/* The memory that one coroutine holds. It must outlive the state. */
typedef struct lami_account {
    size_t bytes;
    uint64_t serial; /* blocks from before it was last opened no longer count */
} lami_account;

typedef enum lami_cap {
    LAMI_CAP_NONE,
    LAMI_CAP_STEPS,
    LAMI_CAP_MEMORY,
    LAMI_CAP_CHURN,
    LAMI_CAP_TEXT,
    LAMI_CAP_TOTAL,
    LAMI_CAP_ALLOCATOR,
} lami_cap;

/* What one update of one script may spend. */
typedef struct lami_meter {
    lami_account *account;
    size_t most_bytes;
    uint64_t most_steps;
    uint64_t steps;
    uint64_t churn; /* bytes allocated, whether or not they were kept */
    uint32_t refusals;
    lami_cap refused; /* why an allocation last failed; the collector may then have made room */
    lami_cap broken;  /* an error that no pcall may catch is on its way out */
} lami_meter;

/* A failure, at a line of the chunk; 0 if unknown. */
typedef struct lami_mishap {
    uint32_t line;
    lam_error error;
} lami_mishap;

typedef struct lami_sandbox {
    lua_State *lua;
    lam_allocator allocator;
    lam_lua_def def;
    size_t bytes;
    size_t collect_above;
    size_t collector_debt;
    bool collecting;
    void *c_locale;
    void *outer_locale;
    int builtins; /* in the registry, as is the next */
    int vector_metatable;

    /* While a script runs. */
    lami_meter *meter;
    lam_random *random;
    lam_agent agent;
    lam_place origin; /* of the chunk's first line */
    struct lami_call *call;
    bool has_exponent;
    double exponent;
} lami_sandbox;

/* The sandbox must not move. Close it even if opening fails. */
lam_status lami_sandbox_open(lami_sandbox *sandbox, const lam_allocator *allocator,
                             const lam_lua_def *def, lam_error *error);
void lami_sandbox_close(lami_sandbox *sandbox);

static inline lami_sandbox *lami_sandbox_of(lua_State *lua) {
    return *(lami_sandbox **)lua_getextraspace(lua);
}

/* Everything that can raise a Lua error runs within this. `work` gets an empty stack. The
 * meter may be NULL, unless a script is to run. */
typedef void lami_work(lua_State *lua, void *data);
bool lami_sandbox_protect(lami_sandbox *sandbox, lami_meter *meter, lami_work *work, void *data,
                          lami_mishap *mishap);

void lami_account_open(lami_account *account);

/* A meter with one update's allowance. */
lami_meter lami_sandbox_meter(const lami_sandbox *sandbox, lami_account *account);

/* As lua_resume(), within metered work. An error fills in `mishap`. */
int lami_sandbox_resume(lua_State *lua, lua_State *thread, int argument_count, int *result_count,
                        lami_mishap *mishap);

/* Fills in `mishap` from the error on top of the stack. */
void lami_sandbox_explain(lua_State *thread, const lami_meter *meter, int status,
                          lami_mishap *mishap);

/* Counts work done in C as steps, and raises the error if there are too many. */
void lami_charge(lua_State *lua, double steps);

/* Hands a line to the game's `print`. */
void lami_sandbox_print(lua_State *lua, const char *text);

/* ---- The libraries. Each adds to the table on top of the stack ---- */

void lami_open_basics(lua_State *lua);
void lami_open_tables(lua_State *lua);
void lami_open_texts(lua_State *lua);
void lami_open_maths(lua_State *lua);
void lami_open_vectors(lua_State *lua);

/* Pops a table, and makes it the read-only library `name` of the table below. */
void lami_add_library(lua_State *lua, const char *name);

/* Adds a global whose fields are read and written by C. Each function has "" as its upvalue. With
 * no `write`, it is read-only. */
void lami_add_window(lua_State *lua, const char *name, lua_CFunction read, lua_CFunction write);

/* Whether it is a table or a window, such as `self`. */
static inline bool lami_has_fields(lua_State *lua, int index) {
    const int type = lua_type(lua, index);
    return type == LUA_TTABLE || (type == LUA_TUSERDATA && lua_rawlen(lua, index) == 0);
}

/* Sets a field of the table on top to a function, with the text as its upvalue. */
void lami_set_event(lua_State *lua, const char *event, lua_CFunction function, const char *text);

/* Makes it an error to read what the table on top lacks. */
void lami_refuse_unknown_keys(lua_State *lua, const char *name);

/* Pushes the functions in `names` of one of Lua's own libraries, as a new table. */
void lami_borrow_library(lua_State *lua, lua_CFunction open, const char *names);

/* Puts `wrapper` in place of a function of the table on top, with that one as its upvalue. */
void lami_wrap(lua_State *lua, const char *name, lua_CFunction wrapper);

/* From a wrapper: runs the function that it replaced, on the same arguments. */
int lami_call_wrapped(lua_State *lua);

/* As luaL_tolstring(), with no addresses. */
const char *lami_push_text(lua_State *lua, int index, size_t *length);

/* Pushes a list of a table's keys, in the order of `pairs`. */
void lami_push_keys(lua_State *lua, int index);

/* Why a name of standard Lua's is missing, or "". */
const char *lami_absence_text(const char *name);

/* Whether a name is in a list with spaces between. */
bool lami_is_among(const char *name, const char *list);

/* ---- Vectors ---- */

void lami_push_vec2(lua_State *lua, lam_vec2 value);

/* Takes a vector, {x, y}, {x = , y = }, or anything with one of those as its `position`. */
bool lami_to_vec2(lua_State *lua, int index, lam_vec2 *value);
lam_vec2 lami_check_vec2(lua_State *lua, int index);

/* ---- Tables ---- */

/* Within the metatables that we make, which no script can reach. */
enum {
    LAMI_META_CONTENTS = 1, /* of a library */
    LAMI_META_CLASS,        /* what was passed to setmetatable */
};

/* Pushes what a library holds, or any other table itself. Returns whether it is a library. */
bool lami_push_contents(lua_State *lua, int index);

/* Offers the hint each key of a table that is a text. */
void lami_offer_keys(lua_State *lua, int index, lam_hint *hint);

/* Pops a value onto the end of a list. */
static inline void lami_append(lua_State *lua, int list) {
    lua_rawseti(lua, list, (lua_Integer)lua_rawlen(lua, list) + 1);
}

#endif
