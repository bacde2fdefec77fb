/* The inspector's life in a run. */
#include "inspection.h"
#include "log.h"
#include "rewind.h"

#include <lamina/base/number.h>
#include <lamina/core/agent.h>

#include <stdlib.h>
#include <string.h>

uint32_t shell_inspected_worlds(const shell_run *run, lam_inspected worlds[SHELL_MAX_WORLDS]) {
    const shell_match_def *def = &run->game.match;
    memset(worlds, 0, SHELL_MAX_WORLDS * sizeof *worlds);
    worlds[0].world = def->world(run->session.match);
    return def->inspected ? def->inspected(run->session.match, worlds) : 1;
}

lam_agent shell_inspected_agent(shell_run *run, const char *name, uint32_t *world) {
    lam_inspected worlds[SHELL_MAX_WORLDS];
    const uint32_t count = shell_inspected_worlds(run, worlds);
    for (*world = 0; *world < count; ++*world) {
        const char *own = worlds[*world].name;
        if (own && strncmp(name, own, strlen(own)) == 0 && name[strlen(own)] == '/') {
            return lam_words_find_agent(&worlds[*world], name + strlen(own) + 1, &run->error);
        }
    }
    lam_error ignored;
    for (*world = 0; *world < count; ++*world) {
        const lam_agent agent =
            lam_words_find_agent(&worlds[*world], name, *world == 0 ? &run->error : &ignored);
        if (lam_agent_exists(worlds[*world].world, agent)) {
            return agent;
        }
    }
    return (lam_agent){0};
}

lam_status shell_inspect_begin(shell_run *run) {
    const shell_options *options = &run->options;
    if (options->headless && !options->inspect && options->break_count == 0 && !options->warnings) {
        return LAM_OK;
    }
    shell_inspection *self = run->inspection = calloc(1, sizeof *self);
    if (!self) {
        return lam_error_set(&run->error, LAM_NO_MEMORY, "out of memory for the inspector");
    }
    lam_inspector_def def = {.traces_at_once = true,
                             .covers = shell_inspect_covers,
                             .user = run,
                             .moves_camera = run->game.view.look_at != NULL};
    if (run->canvas) {
        def.timeline = shell_rewind_timeline(run);
        self->page =
            lam_canvas_create(&(lam_canvas_def){options->width, options->height}, &run->error);
        if (!self->page) {
            return run->error.status;
        }
        def.letter = lam_canvas_letter(self->page);
    }
    shell_tune_define(run, &def);
    self->inspector = lam_inspector_create(&def, &run->error);
    return self->inspector && shell_tune_begin(run) == LAM_OK ? shell_inspect_attach(run)
                                                              : run->error.status;
}

void shell_inspect_end(shell_run *run) {
    shell_inspection *self = run->inspection;
    if (self) {
        lam_inspector_destroy(self->inspector);
        lam_canvas_destroy(self->page);
        free(self);
        run->inspection = NULL;
    }
}

lam_status shell_inspect_attach(shell_run *run) {
    lam_inspected worlds[SHELL_MAX_WORLDS];
    const uint32_t count = run->inspection ? shell_inspected_worlds(run, worlds) : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (lam_inspector_attach(run->inspection->inspector, i, &worlds[i], &run->error) !=
            LAM_OK) {
            return run->error.status;
        }
    }
    return LAM_OK;
}

void shell_inspect_detach(shell_run *run) {
    shell_log_detach(run);
    for (uint32_t i = 0; run->inspection && i < SHELL_MAX_WORLDS; i++) {
        lam_inspector_attach(run->inspection->inspector, i, NULL, NULL);
    }
}

/* The player may be another agent after any tick, so the words are renewed. */
void shell_inspect_after_tick(shell_run *run) {
    if (run->inspection && shell_inspect_attach(run) == LAM_OK) {
        lam_inspector_after_tick(run->inspection->inspector);
    }
}

lam_status shell_inspect_open(shell_run *run) {
    const char *wish = run->options.inspect;
    if (!wish) {
        return LAM_OK;
    }
    lam_inspector *inspector = run->inspection->inspector;
    const char *page = strrchr(wish, ':');
    lam_word name;
    lam_format(name.text, sizeof name.text, "%.*s",
               (int)(page ? (size_t)(page - wish) : strlen(wish)), wish);
    lam_inspector_set_open(inspector, true);
    if (page && !lam_inspector_show_page(inspector, page + 1)) {
        run->bad_usage = true;
        return lam_error_set(&run->error, LAM_INVALID, "--inspect: there is no page '%s'",
                             page + 1);
    }
    if (*name.text) {
        uint32_t world = 0;
        const lam_agent agent = shell_inspected_agent(run, name.text, &world);
        if (lam_agent_equal(agent, (lam_agent){0})) {
            return run->error.status;
        }
        lam_inspector_choose(inspector, world, agent);
    }
    return LAM_OK;
}

bool shell_inspect_share_pause(shell_run *run, bool paused) {
    shell_inspection *self = run->inspection;
    if (lam_inspector_is_paused(self->inspector) != self->was_paused) {
        paused = !self->was_paused;
    } else if (paused != self->was_paused) {
        lam_inspector_set_paused(self->inspector, paused);
    }
    self->was_paused = paused;
    return paused;
}

bool shell_inspect_wants_step(shell_run *run) {
    lam_inspector *inspector = run->inspection->inspector;
    return lam_inspector_is_paused(inspector) && lam_inspector_may_tick(inspector);
}
