/* The world's Lua state, its runs, and what a restore does to them. */
#include "host.h"

#include <lamina/core/resource.h>

#define RESOURCE_KIND "interpreter"
#define RESOURCE_NAME "lua"

lami_host *lami_host_of(const lam_world *world) {
    return lam_resource_find(world, RESOURCE_KIND, RESOURCE_NAME);
}

/* ---- Runs ---- */

lami_run *lami_run_find(const lami_host *host, lam_agent agent, uint64_t key) {
    lami_run *run = agent.index < host->run_capacity ? host->runs[agent.index] : NULL;
    while (run && (run->key != key || !lam_agent_equal(run->agent, agent))) {
        run = run->next;
    }
    return run;
}

void lami_run_close(lami_host *host, lami_run *run) {
    if (!run || lam_agent_is_null(run->agent)) {
        return;
    }
    lami_run **link = &host->runs[run->agent.index];
    while (*link != run) {
        link = &(*link)->next;
    }
    *link = run->next;
    if (run->kept != 0) {
        luaL_unref(host->sandbox.lua, LUA_REGISTRYINDEX, run->kept);
    }
    *run = (lami_run){run->account, .next = host->spare, .made_before = run->made_before};
    host->spare = run;
    host->statistics.coroutines--;
}

/* A value is never told that its agent has gone. Looking at two runs for each that opens keeps such
 * leftovers in proportion. */
static void sweep(lami_host *host) {
    for (uint32_t i = 0; i < 2 && host->newest; i++) {
        lami_run *run = host->swept ? host->swept : host->newest;
        host->swept = run->made_before;
        if (!lam_agent_exists(host->world, run->agent)) {
            lami_run_close(host, run);
        }
    }
}

lami_run *lami_run_open(lami_host *host, lam_agent agent, const lami_script *script) {
    const lam_allocator *allocator = &host->sandbox.allocator;
    sweep(host);
    if (!lam_reserve(allocator, &host->runs, &host->run_capacity, (size_t)agent.index + 1,
                     sizeof(lami_run *))) {
        return NULL;
    }
    lami_run *run = host->spare ? host->spare : lam_allocate(allocator, 1, sizeof *run);
    if (!run) {
        return NULL;
    }
    if (run == host->spare) {
        host->spare = run->next;
    } else {
        run->made_before = host->newest;
        host->newest = run;
    }
    lami_account_open(&run->account);
    run->agent = agent;
    run->key = script->key;
    run->fingerprint = script->fingerprint;
    run->next = host->runs[agent.index];
    host->runs[agent.index] = run;
    host->statistics.coroutines++;
    return run;
}

/* ---- Snapshots ---- */

/* Only the number of coroutines is saved, for the warning. No agent depends on it. */
static void transfer(void *data, lam_archive *archive) {
    lami_host *host = data;
    if (archive->mode == LAM_ARCHIVE_LOAD) {
        host->loaded = (uint32_t)lam_archive_number(archive, 0);
    } else if (archive->mode == LAM_ARCHIVE_SAVE) {
        uint64_t count = host->lost;
        for (const lami_run *run = host->newest; run; run = run->made_before) {
            count += lam_agent_exists(host->world, run->agent);
        }
        lam_archive_number(archive, count);
    }
}

static void restored(lam_world *world, void *data) {
    lami_host *host = data;
    for (lami_run *run = host->newest; run; run = run->made_before) {
        lami_run_close(host, run);
    }
    host->statistics.restarted = host->lost = host->loaded;
    host->loaded = 0;
    if (host->lost > 0) {
        lam_world_report(world, LAM_SUSPECT,
                         "a coroutine cannot be saved, so %u Lua script%s from the beginning; "
                         "facts are as they were",
                         (unsigned)host->lost, host->lost == 1 ? " restarts" : "s restart");
    }
}

/* ---- Life ---- */

static void destroy(void *data) {
    lami_host *host = data;
    const lam_allocator allocator = host->sandbox.allocator;
    lami_sandbox_close(&host->sandbox);
    for (lami_run *run; (run = host->newest) != NULL;) {
        host->newest = run->made_before;
        lam_release(&allocator, run, 1, sizeof *run);
    }
    lam_release(&allocator, host->runs, host->run_capacity, sizeof(lami_run *));
    lam_release(&allocator, host, 1, sizeof *host);
}

static void open_agent_globals(lua_State *lua, void *data) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, ((const lami_sandbox *)data)->builtins);
    lami_open_facts(lua);
    lami_open_senses(lua);
    lami_open_steering(lua);
    lami_open_deeds(lua);
    lami_open_waits(lua);
}

static lam_status open_state(lami_sandbox *sandbox, const lam_allocator *allocator,
                             const lam_lua_def *def, lam_error *error) {
    lami_mishap mishap;
    const lam_status status = lami_sandbox_open(sandbox, allocator, def, error);
    if (status == LAM_OK &&
        !lami_sandbox_protect(sandbox, NULL, open_agent_globals, sandbox, &mishap)) {
        return lam_error_set(error, LAM_NO_MEMORY, "%s", mishap.error.message);
    }
    return status;
}

lam_status lam_lua_attach(lam_world *world, const lam_lua_def *def) {
    if (!world) {
        return LAM_INVALID;
    }
    const lam_allocator *allocator = lam_world_allocator(world);
    lami_host *host = lam_allocate(allocator, 1, sizeof *host);
    if (!host) {
        return lam_world_report(world, LAM_NO_MEMORY, "out of memory for Lua");
    }
    host->world = world;
    lam_error error;
    lam_status status = open_state(&host->sandbox, allocator, def, &error);
    status = status != LAM_OK
                 ? lam_world_report(world, status, "%s", error.message)
                 : lam_resource_add(world, &(lam_resource_def){RESOURCE_KIND, RESOURCE_NAME, host,
                                                               transfer, false, destroy, restored});
    if (status != LAM_OK) {
        destroy(host);
        return status;
    }
    status = lami_register_action(host);
    status = status == LAM_OK ? lami_register_task(host) : status;
    status = status == LAM_OK ? lami_register_values(host) : status;
    return status == LAM_OK ? lami_register_format(host) : status;
}

lam_lua_statistics lam_lua_measure(const lam_world *world) {
    const lami_host *host = lami_host_of(world);
    lam_lua_statistics statistics = host ? host->statistics : (lam_lua_statistics){0};
    statistics.bytes = host ? host->sandbox.bytes : 0;
    return statistics;
}

bool lam_lua_check(lam_draft *draft, const lam_file *file) {
    const uint32_t failures = draft->failures;
    lami_survey survey = {draft, {file && file->path ? file->path : "(text)", 1, 1}};
    lami_sandbox sandbox = {0};
    lami_source source = {0};
    lam_error error = {LAM_INVALID, "a file needs its `text`"};
    if (file && file->text &&
        open_state(&sandbox, &draft->arena.allocator, NULL, &error) == LAM_OK) {
        lami_survey_load(&survey, &sandbox, &source, file, LAMI_CHUNK_SCRIPT);
    } else {
        lami_survey_fault(&survey, survey.origin, error.status, "%s", error.message);
    }
    lami_source_release(&source);
    lami_sandbox_close(&sandbox);
    return draft->failures == failures;
}
