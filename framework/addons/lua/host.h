/* A world's scripts, and the coroutines in which its agents run them.
 *
 * Each run has globals of its own and begins at the script's first line, so agents share nothing
 * that can change. A run holds no offset or table of its archetype's, and so can outlive a reload.
 */
#ifndef LAMINA_ADDONS_LUA_HOST_H
#define LAMINA_ADDONS_LUA_HOST_H

#include "survey.h"

#include <lamina/layers/behavior/action.h>

typedef enum lami_role {
    LAMI_ACTION,
    LAMI_TASK,
    LAMI_VALUE,
} lami_role;

/* A fact, or with no table only the first part of some facts' names, as "group" is. */
typedef struct lami_fact_node {
    const char *path;
    const lam_table *table;
    lam_slot slot;
    lam_slot percept; /* that says how many items of a list are in use */
    bool writable;
    bool has_children;
    uint32_t number; /* from 1 */
    struct lami_fact_node *next;
} lami_fact_node;

/* A signal that a script writes or reads, or a topic that it posts or receives. */
typedef struct lami_port {
    const char *name;
    const lam_table *table;
    uint32_t id;
    lam_source source;
    uint32_t channel; /* without which an action's writes count for nothing */
    uint32_t wish;    /* where its value lies among a run's wishes, after a byte that says so */
    struct lami_port *next;
} lami_port;

typedef struct lami_child {
    const char *name;
    const lam_task *task;
    bool is_change; /* of state */
} lami_child;

typedef struct lami_text {
    lam_name name;
    const char *text;
} lami_text;

/* One use of a script in an archetype. */
typedef struct lami_script {
    struct lami_host *host;
    lami_role role;
    int chunk;
    uint64_t key;         /* tells an agent's scripts apart, the same after a reload */
    uint32_t fingerprint; /* of all that a coroutine under way depends on; never 0 */
    lam_place origin;
    uint32_t line;
    const char *call;
    const char *owner; /* for messages: "entry 'patrol'" */
    const lam_value *args;
    bool reads_args;

    lami_fact_node *facts;
    lam_slot handling;
    lami_port *signals;
    lami_port *posts;
    lami_port *hearing;
    uint32_t wish_bytes;
    lami_child *children;
    uint32_t child_count;
    lami_text *texts; /* so that a name has its text even if the world was never told it */
    uint32_t text_count;

    lami_survey survey; /* only while compiling */
    struct lami_script *next;
} lami_script;

/* What an agent's state holds of a script. */
typedef struct lami_standing {
    uint32_t broken; /* the fingerprint of the version that failed */
    bool under_way;
} lami_standing;

/* What a run keeps in a table of Lua's. */
enum {
    LAMI_KEPT_THREAD = 1,
    LAMI_KEPT_WISHES,
    LAMI_KEPT_CACHE, /* the facts that it has read since it was last resumed */
    LAMI_KEPT_INBOX,
    LAMI_KEPT_FINALLY,
};

/* Times are in ticks of its own, which stand still while it is paused. */
typedef struct lami_run {
    lami_account account;
    lam_agent agent; /* null while it is spare */
    uint64_t key;
    uint32_t fingerprint;
    int kept;
    lua_State *thread;
    uint8_t *wishes;
    bool restarted;
    uint32_t age;
    uint32_t wakes_at;
    uint32_t last_tick;

    /* A bit for each child. */
    uint64_t wanted;
    uint64_t to_halt;
    uint64_t succeeded;
    uint64_t awaited;

    struct lami_run *next; /* of those at its agent's index, or of the spare ones */
    struct lami_run *made_before;
} lami_run;

typedef struct lami_host {
    lami_sandbox sandbox;
    lam_world *world;
    lami_script *scripts;
    lami_run **runs; /* by agent index */
    uint32_t run_capacity;
    lami_run *newest;
    lami_run *spare;
    lami_run *swept; /* the next to be looked at, for whether its agent is gone */
    uint32_t loaded; /* coroutines, according to the snapshot being restored */
    uint32_t lost;   /* those of them that have not yet started again */
    lam_lua_statistics statistics;
} lami_host;

/* One script's part in one agent's update. */
typedef struct lami_call {
    const lami_script *script;
    lam_self *self;
    lami_standing *standing;
    const lam_activity *activity; /* of an action */
    lam_turn *turn;               /* of a task */
    const lam_table *value_table; /* of a value, with `value` */
    void *value;

    lami_run *run;
    lami_meter meter;
    bool ending;
    lam_cause prompt; /* of the last fact that it read or message that it got, where that has one */
} lami_call;

/* NULL if the world has none. */
lami_host *lami_host_of(const lam_world *world);

/* ---- Compiling ---- */

const lam_form *lami_role_form(lami_role role);

/* NULL after a fault that leaves nothing to go on with. `label` is unique in the archetype. */
lami_script *lami_script_load(lami_host *host, lam_builder *builder, lami_role role,
                              const lam_lua_script_def *def, const char *label, const char *owner);

/* Makes a text part of the fingerprint. */
void lami_script_mix(lami_script *script, const char *text);

/* `source` makes the script's source on a signal. Returns the channels that the script uses. */
typedef lam_source lami_source_maker(lam_builder *builder, const void *user, lam_signal signal);
uint32_t lami_bind_signals(lami_script *script, lam_builder *builder, lami_source_maker *source,
                           const void *user);
void lami_bind_topics(lami_script *script, lam_builder *builder);
void lami_bind_facts(lami_script *script, lam_builder *builder);

/* Ahead of a call of the builder's that may find a fault in a mention. */
void lami_script_point_at(const lami_script *script, lam_builder *builder,
                          const lami_mention *mention);

lam_status lami_register_action(lami_host *host);
lam_status lami_register_task(lami_host *host);
lam_status lami_register_values(lami_host *host);
lam_status lami_register_format(lami_host *host);

const lam_table *lami_standing_table(void);
lami_fact_node *lami_fact_node_find(const lami_script *script, const char *path);
const lami_port *lami_port_find(const lami_port *ports, const char *name);

/* ---- Runs ---- */

lami_run *lami_run_find(const lami_host *host, lam_agent agent, uint64_t key);

/* With no coroutine yet. NULL if out of memory. */
lami_run *lami_run_open(lami_host *host, lam_agent agent, const lami_script *script);
void lami_run_close(lami_host *host, lami_run *run);

/* Puts into words where an agent's script stands: "waits at guard.lua:12". */
void lami_script_whereabouts(const lami_script *script, const lami_standing *standing,
                             lam_agent agent, char *text, size_t size);

/* ---- Calls. Start from the first members of a lami_call ---- */

/* Finds the run, or begins one. False if the script is broken. */
bool lami_call_begin(lami_call *call);
void lami_call_hear(lami_call *call, const lam_message *message);

/* Runs the script until it waits or ends. After an error, `run` is NULL. */
lam_result lami_call_resume(lami_call *call);

/* Writes the signals that the script wishes for, and withdraws its others. */
void lami_call_publish(const lami_call *call);

/* Runs what was given to finally(), and closes the run if there is one. */
void lami_call_end(lami_call *call, lam_result result);

/* ---- The agent's globals. Each adds to the table on top of the stack ---- */

void lami_open_facts(lua_State *lua);
void lami_open_senses(lua_State *lua);
void lami_open_steering(lua_State *lua);
void lami_open_deeds(lua_State *lua);
void lami_open_waits(lua_State *lua);

/* The running call, if its role may use the word; otherwise an error. */
lami_call *lami_call_for(lua_State *lua, const char *word);

/* Why a role cannot use a word, or NULL. */
const char *lami_role_refusal(lami_role role, const char *word);

static inline lami_call *lami_call_of(lua_State *lua) {
    return lami_sandbox_of(lua)->call;
}

/* Pushes one of the running call's LAMI_KEPT things, and returns its type; and pops one into it. */
int lami_push_kept(lua_State *lua, int which);
void lami_keep(lua_State *lua, int which);

/* Takes a message, whose topic is at `at`, out of the inbox at `index`. */
void lami_inbox_remove(lua_State *lua, int index, lua_Integer at);

/* Raises the error for a name that is none of the ports'. */
int lami_refuse_port(lua_State *lua, const lami_port *ports, const char *noun, const char *name);

/* Stores what a value's script returned, at index 1. */
void lami_store_value(lua_State *lua, const lami_call *call);

/* ---- Structs as Lua's values ---- */

static inline bool lami_is_plain(const lam_table *table) {
    return table->field_count == 1 && !*table->fields[0].name;
}

/* A copy: a plain value as itself, and a struct as a table. An agent is an integer and a name a
 * text, or either is false for none. */
void lami_push_record(lua_State *lua, const lam_table *table, const void *value);
void lami_push_records(lua_State *lua, const lam_table *table, const void *values, uint32_t count);
void lami_push_agent(lua_State *lua, lam_agent agent);
void lami_push_tree(lua_State *lua, const lam_value *value);

/* Overwrites the fields that are given. `what` names the whole in errors. A table with other keys
 * is refused if `exact`. */
void lami_read_record(lua_State *lua, int index, const lam_table *table, void *value,
                      const char *what, bool exact);

/* Reads one field of the table at `index`, if it is given. Returns whether it is. */
bool lami_read_field(lua_State *lua, int index, const char *key, lam_type type, void *value);

#endif
