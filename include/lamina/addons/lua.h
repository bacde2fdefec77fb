/* Lua 5.4 scripts as actions, tasks and computed values, and archetypes as Lua tables. Link with
 * lamina-lua. docs/lua.md is the manual for those who write the scripts.
 *
 *     lam_lua_attach(world, NULL);   // before the archetypes that use it
 *
 *     behavior:
 *       - {name: patrol, do: lua, file: patrol.lua}
 *
 * Or from C:
 *
 *     const lam_lua_script_def spin = {.code = "while true do signals.steer = 1; wait() end"};
 *     const lam_entry_def entry = {"spin", .action = "lua", .settings = &spin};
 *
 * A world has one Lua state, and a layer with a script in it runs on the game's thread. Scripts
 * allocate in a tick, from the world's allocator. One that fails is reported once for each agent,
 * with its file and line, and nothing else stops.
 */
#ifndef LAMINA_ADDONS_LUA_H
#define LAMINA_ADDONS_LUA_H

#include <lamina/core/decision.h>

enum {
    LAM_LUA_SCRIPT_BYTES = 256 << 10,
    LAM_LUA_TEXT_LENGTH = 16 << 10, /* bytes in a text that a script makes */
    LAM_LUA_MAX_NAMES = 4096,       /* different fields and short texts in a script */
    LAM_LUA_MAX_TASKS = 64,         /* that one script runs */
    LAM_LUA_INBOX = 64,             /* messages that wait for a script; then the oldest go */
};

typedef struct lam_lua_def {
    uint32_t steps;       /* instructions for one script and agent in one update; 100,000 */
    size_t script_memory; /* bytes that one script holds for one agent; 1 MiB */
    size_t memory;        /* bytes in the whole state; 64 MiB */

    /* Gets what scripts print, on the game's thread. It must not change the world. */
    void (*print)(void *user, lam_agent agent, lam_place place, const char *text);
    void *user;
} lam_lua_def;

/* Gives the world its Lua state, which goes when the world does. This registers the action "lua",
 * the task "lua", the computations "lua" (a float) and "lua_target" (a lam_percept), and for the
 * data add-on the format of files named *.lua. `def` may be NULL. A second call is refused. */
LAM_API lam_status lam_lua_attach(lam_world *world, const lam_lua_def *def);

typedef struct lam_lua_task {
    const char *name;
    lam_task_def task;
} lam_lua_task;

/* The settings of the action, the task and the computations. Give `file` or `code`. */
typedef struct lam_lua_script_def {
    lam_file file;
    const char *code;      /* statements, or one expression */
    const char *call;      /* a global function to run after the script's own statements; none */
    const lam_value *args; /* a map, which the script reads as `args` */

    /* Of an action: facts that the behavior layer's scripts may write. A task writes its layer's.
     */
    const lam_variable_def *variables;
    uint32_t variable_count;

    /* Of a task: what it may run(), besides the tasks that need only a name. */
    const lam_lua_task *tasks;
    uint32_t task_count;
    int32_t priority; /* of a task's signals. An action's have its entry's */
} lam_lua_script_def;

LAM_API lam_task_def lam_lua_use(const lam_lua_script_def *def);

/* None of this is state. */
typedef struct lam_lua_statistics {
    size_t bytes; /* garbage included */
    uint32_t coroutines;
    /* Coroutines that were under way in the snapshot last restored, and so start again. The
     * restore also reports this as a warning. */
    uint32_t restarted;
    uint64_t failures;
    uint64_t most_steps; /* that any script has taken in one update, to within 100 */
} lam_lua_statistics;

/* Zeros for a world without Lua. */
LAM_API lam_lua_statistics lam_lua_measure(const lam_world *world);

/* ---- The console ---- */

typedef struct lam_lua_console_def {
    lam_lua_def limits; /* of each line; its `print` is not used */
    lam_agent player;   /* whom "player" names */
    /* Optional. Appends the game's own name for an agent, or returns false for the usual one. */
    bool (*name_agent)(void *user, const lam_world *world, lam_agent agent, lam_writer *text);
    void *user;
    bool rehearses;   /* it answers as usual, but changes nothing */
    uint32_t changes; /* an output: the facts that the last line set and the messages it posted */
} lam_lua_console_def;

/* Runs a line for an agent, which may be null, and appends its values or its fault to `answer`.
 * docs/tuning.md says what a line can do. `def` is NULL or a lam_lua_console_def, so that this fits
 * the inspector's lam_console. Call it between ticks.
 *
 * Each line has a sandbox of its own, so the world need not have Lua, and the same line on the same
 * world does the same. One that only reads, or has a fault, changes nothing. */
LAM_API lam_status lam_lua_console(void *def, lam_world *world, lam_agent agent, const char *line,
                                   lam_writer *answer);

/* ---- For tools. Neither needs a world ---- */

/* Whether the file is data, such as an archetype, rather than a script: it ends by returning a
 * table, and uses nothing of an agent's. */
LAM_API bool lam_lua_is_data(lam_draft *draft, const lam_file *file);

/* Finds the faults that a script has whichever archetype names it: syntax, and unknown names other
 * than the world's. Returns whether there were none. */
LAM_API bool lam_lua_check(lam_draft *draft, const lam_file *file);

#endif
