/* Failures, warnings, and the checks that each of the game's calls begins with. */
#include "world.h"

#include <stdio.h>

const lam_error *lam_world_error(const lam_world *world) {
    static const lam_error no_world = {LAM_INVALID, "the world is NULL"};
    return world ? &world->error : &no_world;
}

lam_status lam_world_pass_error(const lam_world *world, lam_status status, lam_error *error) {
    if (status != LAM_OK && error) {
        *error = *lam_world_error(world);
    }
    return status;
}

lam_status lam_world_report(lam_world *world, lam_status status, const char *format, ...) {
    if (!world || world->reporting || world->activity == LAMI_UPDATING_ON_WORKERS) {
        return status;
    }
    lam_error report;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&report, status, format, values);
    va_end(values);

    const bool failure = status != LAM_SUSPECT;
    if (failure) {
        world->error = report;
        if (world->tick_status == LAM_OK) {
            world->tick_status = status;
        }
    }
    /* The archetype reports its failure once, when it can also say where. */
    if (world->def.on_report && !(failure && world->compiling)) {
        world->reporting = true;
        world->def.on_report(world->def.user, &report);
        world->reporting = false;
    }
    return status;
}

void lam_report_print(void *user, const lam_error *report) {
    (void)user;
    fprintf(stderr, "lamina: %s: %s\n", report->status == LAM_SUSPECT ? "warning" : "error",
            report->message);
}

lam_status lami_guard(lam_world *world, const char *call) {
    if (!world) {
        return LAM_INVALID;
    }
    /* A report may come from the middle of any change, and to report this would only recur. */
    if (world->reporting) {
        return LAM_BUSY;
    }
    if (world->activity != LAMI_AT_REST) {
        lam_world_report(world, LAM_BUSY,
                         "%s was called from inside a layer; use the lam_self functions, or "
                         "lam_self_defer()",
                         call);
        return LAM_BUSY;
    }
    return LAM_OK;
}

lam_status lami_guard_between_ticks(lam_world *world, const char *call) {
    const lam_status status = lami_guard(world, call);
    if (status == LAM_OK && (world->ticking || world->compiling || world->draining)) {
        return lam_world_report(world, LAM_BUSY, "%s may be called only between ticks", call);
    }
    return status;
}

lam_status lami_guard_agent(lam_world *world, const char *call, lam_agent agent,
                            lami_place **place) {
    const lam_status status = lami_guard(world, call);
    if (status != LAM_OK) {
        return status;
    }
    *place = lami_place_of(world, agent);
    if (*place) {
        return LAM_OK;
    }
    if (lam_agent_is_null(agent)) {
        lam_world_report(world, LAM_STALE, "%s: the agent is null; did its spawn fail?", call);
    } else {
        lam_world_report(world, LAM_STALE, "%s: agent %u has been removed", call, agent.index);
    }
    return LAM_STALE;
}

lam_status lami_out_of_memory(lam_world *world, const char *doing) {
    return lam_world_report(world, LAM_NO_MEMORY, "out of memory while %s", doing);
}

const char *lami_writer_name(const lam_world *world, int32_t writer) {
    if (writer >= 0) {
        return world->def.layers.items[writer]->name;
    }
    return writer == LAMI_BY_GAME ? "game" : writer == LAMI_BY_GROUP ? "group" : "detail";
}
