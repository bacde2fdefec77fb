/* Running one script for one agent. */
#include "host.h"

#include <lamina/core/archetype.h>

#include <string.h>

enum {
    SHOWN_PATH = 120 /* bytes of a path's end, which leaves a message room for its cause */
};

/* ---- Failure ---- */

static void report(lam_world *world, lam_agent agent, const void *data) {
    const lam_error *error = data;
    lam_world_report(world, LAM_FAILED, "%s (agent %u of '%s')", error->message,
                     (unsigned)agent.index,
                     lam_archetype_name(world, lam_agent_archetype(world, agent)));
}

static void fail(lami_call *call, const lami_mishap *mishap) {
    const lami_script *script = call->script;
    const lam_place place =
        lami_place_within(script->origin, mishap->line > 0 ? mishap->line : script->line, 1);
    const size_t length = strlen(place.file);
    const char *path = place.file + (length > SHOWN_PATH ? length - SHOWN_PATH : 0);
    while ((*path & 0xC0) == 0x80) {
        path++;
    }
    lam_error error;
    lam_error_set(&error, LAM_FAILED, "%s%s:%u: %s; %s has stopped",
                  path == place.file ? "" : "...", path, (unsigned)place.line,
                  mishap->error.message, script->owner);
    /* A script's own words must not end the line or drive a terminal. */
    for (char *at = error.message; *at; at++) {
        *at = (char)((unsigned char)*at < ' ' || *at == 0x7F ? ' ' : *at);
    }
    lam_self_defer(call->self, report, &error, sizeof error);
    lami_run_close(script->host, call->run);
    call->run = NULL;
    *call->standing = (lami_standing){script->fingerprint};
    script->host->statistics.failures++;
}

/* ---- Working within the sandbox ---- */

typedef struct job {
    lami_call *call;
    const lam_message *message;
    lam_result result;
    bool failed;
    lami_mishap mishap;
} job;

static bool perform(lami_work *work, job *asked) {
    lami_call *call = asked->call;
    lami_host *host = call->script->host;
    lami_sandbox *sandbox = &host->sandbox;
    sandbox->call = call;
    sandbox->random = call->self->random;
    sandbox->agent = call->self->agent;
    sandbox->origin = call->script->origin;
    if (!lami_sandbox_protect(sandbox, &call->meter, work, asked, &asked->mishap)) {
        asked->failed = true;
    }
    sandbox->call = NULL;
    if (call->meter.steps > host->statistics.most_steps) {
        host->statistics.most_steps = call->meter.steps;
    }
    if (asked->failed) {
        fail(call, &asked->mishap);
    }
    return !asked->failed;
}

lami_call *lami_call_for(lua_State *lua, const char *word) {
    lami_call *call = lami_call_of(lua);
    const char *refusal =
        call->script->role == LAMI_TASK ? NULL : lami_role_refusal(call->script->role, word);
    if (refusal) {
        luaL_error(lua, "'%s' %s", word, refusal);
    }
    return call;
}

int lami_push_kept(lua_State *lua, int which) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, lami_call_of(lua)->run->kept);
    const int type = lua_rawgeti(lua, -1, which);
    lua_remove(lua, -2);
    return type;
}

void lami_keep(lua_State *lua, int which) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, lami_call_of(lua)->run->kept);
    lua_insert(lua, -2);
    lua_rawseti(lua, -2, which);
    lua_pop(lua, 1);
}

/* ---- The body of a coroutine. Its globals lie at index 1 ---- */

static int conclude(lua_State *lua, int status, lua_KContext context) {
    (void)status;
    (void)context;
    const lami_call *call = lami_call_of(lua);
    lua_remove(lua, 1);
    const bool succeeded = lua_gettop(lua) == 0 || lua_toboolean(lua, 1);
    if (call->value) {
        lua_settop(lua, 1);
        lami_store_value(lua, call);
    }
    lua_settop(lua, 0);
    lua_pushboolean(lua, succeeded);
    return 1;
}

static int call_function(lua_State *lua, int status, lua_KContext context) {
    const char *name = lami_call_of(lua)->script->call;
    if (name) {
        lua_settop(lua, 1);
        lua_pushstring(lua, name);
        if (lua_rawget(lua, 1) != LUA_TFUNCTION) {
            return luaL_error(lua, "'%s' is %s, not a function", name, luaL_typename(lua, -1));
        }
        lua_callk(lua, 0, LUA_MULTRET, 0, conclude);
    }
    return conclude(lua, status, context);
}

static int run_script(lua_State *lua) {
    const lami_script *script = lami_call_of(lua)->script;
    lami_push_globals(lua);
    if (script->reads_args) {
        lami_push_tree(lua, script->args ? script->args : &(const lam_value){LAM_VALUE_MAP});
        lua_setfield(lua, 1, "args");
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, script->chunk);
    lua_pushvalue(lua, 1);
    lua_callk(lua, 1, LUA_MULTRET, 0, call_function);
    return call_function(lua, LUA_OK, 0);
}

/* ---- Beginning ---- */

static void make_coroutine(lua_State *lua, void *data) {
    const lami_call *call = ((job *)data)->call;
    lami_run *run = call->run;
    lua_createtable(lua, LAMI_KEPT_FINALLY, 0);
    run->kept = luaL_ref(lua, LUA_REGISTRYINDEX);
    run->thread = lua_newthread(lua);
    lami_keep(lua, LAMI_KEPT_THREAD);
    run->wishes = lua_newuserdatauv(lua, call->script->wish_bytes, 0);
    memset(run->wishes, 0, call->script->wish_bytes);
    lami_keep(lua, LAMI_KEPT_WISHES);
    lua_pushcfunction(run->thread, run_script);
}

/* One of another version is closed. */
static lami_run *find_run(const lami_call *call) {
    lami_host *host = call->script->host;
    lami_run *run = lami_run_find(host, call->self->agent, call->script->key);
    if (run && (run->fingerprint != call->script->fingerprint || !call->standing->under_way)) {
        lami_run_close(host, run);
        return NULL;
    }
    host->lost -= !run && call->standing->under_way && host->lost > 0;
    return run;
}

bool lami_call_begin(lami_call *call) {
    lami_host *host = call->script->host;
    if (call->standing->broken == call->script->fingerprint) {
        return false;
    }
    lami_run *run = find_run(call);
    const bool is_new = !run;
    call->run = run = run ? run : lami_run_open(host, call->self->agent, call->script);
    if (!run) {
        fail(call, &(lami_mishap){0, {LAM_NO_MEMORY, "out of memory"}});
        return false;
    }
    const bool was_paused = call->activity && call->activity->resumed;
    run->age += is_new || was_paused ? 0 : call->self->tick - run->last_tick;
    run->last_tick = call->self->tick;
    call->meter = lami_sandbox_meter(&host->sandbox, &run->account);
    if (!is_new) {
        return true;
    }
    run->restarted = call->standing->under_way;
    run->to_halt = UINT64_MAX;
    *call->standing = (lami_standing){.under_way = true};
    return perform(make_coroutine, &(job){call});
}

/* ---- Mail ---- */

/* The inbox is a list of each message's topic, followed by the message. */
static void deliver(lua_State *lua, void *data) {
    const job *asked = data;
    const lam_message *message = asked->message;
    const lam_table *table = lam_topic_table(asked->call->self->world, message->topic);
    if (lami_push_kept(lua, LAMI_KEPT_INBOX) == LUA_TNIL) {
        lua_newtable(lua);
        lua_replace(lua, 1);
        lua_pushvalue(lua, 1);
        lami_keep(lua, LAMI_KEPT_INBOX);
    }
    if (lua_rawlen(lua, 1) / 2 >= LAM_LUA_INBOX) {
        lami_inbox_remove(lua, 1, 1);
    }
    lua_pushinteger(lua, message->topic.id);
    lami_append(lua, 1);
    lua_newtable(lua);
    if (table) {
        lami_push_record(lua, table, message->payload);
        if (lua_istable(lua, 3)) {
            lua_replace(lua, 2);
        } else {
            lua_setfield(lua, 2, "value");
        }
    }
    if (lua_getfield(lua, 2, "sender") == LUA_TNIL) {
        lami_push_agent(lua, message->sender);
        lua_setfield(lua, 2, "sender");
    }
    lua_settop(lua, 2);
    lami_append(lua, 1);
}

void lami_call_hear(lami_call *call, const lam_message *message) {
    for (const lami_port *port = call->script->hearing; port && call->run; port = port->next) {
        if (port->id == message->topic.id) {
            /* How much mail comes is not the script's doing. */
            const lami_meter before = call->meter;
            perform(deliver, &(job){call, message});
            call->meter = before;
        }
    }
}

/* ---- Running ---- */

static void resume(lua_State *lua, void *data) {
    job *asked = data;
    lua_State *thread = asked->call->run->thread;
    int count = 0;
    const int status = lami_sandbox_resume(lua, thread, 0, &count, &asked->mishap);
    asked->failed = status != LUA_OK && status != LUA_YIELD;
    if (status == LUA_OK) {
        asked->result = lua_toboolean(thread, -1) ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED;
    }
    lua_pushboolean(lua, false);
    lami_keep(lua, LAMI_KEPT_CACHE);
}

lam_result lami_call_resume(lami_call *call) {
    if (call->run && call->run->age < call->run->wakes_at) {
        return LAM_RESULT_RUNNING;
    }
    job asked = {call};
    return call->run && perform(resume, &asked) ? asked.result : LAM_RESULT_FAILED;
}

void lami_call_publish(const lami_call *call) {
    for (const lami_port *port = call->script->signals; port; port = port->next) {
        if (port->source.id == 0) {
            continue;
        }
        const bool may = !call->activity || (port->channel & ~call->activity->channels) == 0;
        if (may && call->run && call->run->wishes[port->wish - 1]) {
            uint64_t value[LAM_MAX_PAYLOAD / sizeof(uint64_t)];
            memcpy(value, call->run->wishes + port->wish, port->table->size);
            lam_self_write(call->self, port->source, &(lam_write){value, port->table->size});
        } else {
            lam_self_withdraw(call->self, port->source);
        }
    }
}

static void run_finally(lua_State *lua, void *data) {
    static const char *const words[] = {"running",   "succeeded", "failed",
                                        "timed out", "preempted", "abandoned"};
    job *asked = data;
    if (lami_push_kept(lua, LAMI_KEPT_FINALLY) == LUA_TNIL) {
        return;
    }
    lua_State *thread = lua_newthread(lua);
    lua_insert(lua, 1);
    lua_pushstring(lua, words[asked->result]);
    lua_xmove(lua, thread, 2);
    int count = 0;
    asked->failed = lami_sandbox_resume(lua, thread, 1, &count, &asked->mishap) != LUA_OK;
}

void lami_call_end(lami_call *call, lam_result result) {
    lami_host *host = call->script->host;
    call->run = find_run(call);
    call->ending = true;
    if (call->run && call->script->role != LAMI_VALUE) {
        call->meter = lami_sandbox_meter(&host->sandbox, &call->run->account);
        perform(run_finally, &(job){call, .result = result});
    }
    lami_run_close(host, call->run);
    call->run = NULL;
    call->standing->under_way = false;
    lami_call_publish(call);
}
