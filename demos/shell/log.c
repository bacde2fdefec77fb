#include "log.h"

#include "inspection.h"
#include "rewind.h"

#include <lamina/addons/inspector/journal.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    PROFILE_MEMORY = 8 << 20 /* for each world */
};

typedef struct shell_log {
    uint32_t world_count;
    lam_journal *journals[SHELL_MAX_WORLDS];
    lam_profile *profiles[SHELL_MAX_WORLDS];
    shell_output file;
    lam_writer text;
    bool stopped; /* by a breakpoint */
} shell_log;

static lam_monitor *monitor_of(const shell_run *run, uint32_t world) {
    return run->inspection ? lam_inspector_monitor(run->inspection->inspector, world) : NULL;
}

/* ---- The options ---- */

static lam_status refuse(shell_run *run, const char *option, const lam_error *reason) {
    run->bad_usage = reason->status != LAM_NO_MEMORY;
    return lam_error_set(&run->error, reason->status, "%s: %s", option, reason->message);
}

/* Each goes to every world that knows its names. */
static lam_status add_breaks(shell_run *run) {
    for (uint32_t i = 0; i < run->options.break_count; i++) {
        lam_error reason = {LAM_INVALID, "the game has no world"};
        const char *doubt = NULL;
        for (uint32_t world = run->log->world_count; world-- > 0;) {
            lam_monitor *monitor = monitor_of(run, world);
            if (lam_monitor_add_break(monitor, run->options.breaks[i], &reason) != LAM_OK) {
                continue;
            }
            lam_monitor_break added = {.doubt = ""};
            for (uint32_t at = 0; lam_monitor_get_break(monitor, at, &added); at++) {
            }
            doubt = !doubt || *doubt ? added.doubt : doubt;
        }
        if (!doubt) {
            return refuse(run, "--break", &reason);
        }
        if (*doubt) {
            fprintf(stderr, "lamina-%s: warning: --break '%s': %s\n", run->game.name,
                    run->options.breaks[i], doubt);
        }
    }
    return LAM_OK;
}

static lam_status open_journals(shell_run *run, const lam_inspected *worlds) {
    shell_log *self = run->log;
    lam_write_text(&self->text, " ");
    for (uint32_t i = 0; i < run->options.filter_count; i++) {
        lam_write_text(&self->text, "%s ", run->options.filters[i]);
    }
    if (self->text.failed) {
        return lam_error_set(&run->error, LAM_NO_MEMORY, "out of memory for the log");
    }
    lam_error reason;
    for (uint32_t i = 0; i < self->world_count; i++) {
        self->journals[i] =
            lam_journal_create(&(lam_journal_def){(const char *)self->text.bytes}, &reason);
        if (!self->journals[i] ||
            lam_journal_check(self->journals[i], worlds, self->world_count, &reason) != LAM_OK) {
            return refuse(run, "--log-filter", &reason);
        }
    }
    self->text.size = 0;
    return shell_output_open(&self->file, run->options.log, &run->error);
}

static lam_status open_profiles(shell_run *run) {
    for (uint32_t i = 0; i < run->log->world_count; i++) {
        run->log->profiles[i] = lam_profile_create(&(lam_profile_def){PROFILE_MEMORY}, &run->error);
        if (!run->log->profiles[i]) {
            return run->error.status;
        }
    }
    return shell_file_check_writable(run->options.profile, &run->error);
}

/* The page Cost measures from when it is first shown, which in a screenshot is too late. */
static lam_status measure_for_page(shell_run *run) {
    const char *page = run->options.inspect ? strrchr(run->options.inspect, ':') : NULL;
    for (uint32_t i = 0; page && strcasecmp(page, ":cost") == 0 && monitor_of(run, i); i++) {
        if (lam_monitor_set_measuring(monitor_of(run, i), true, &run->error) != LAM_OK) {
            return run->error.status;
        }
    }
    return LAM_OK;
}

lam_status shell_log_begin(shell_run *run) {
    if (measure_for_page(run) != LAM_OK) {
        return run->error.status;
    }
    if (!shell_options_monitor(&run->options)) {
        return LAM_OK;
    }
    run->log = calloc(1, sizeof *run->log);
    if (!run->log) {
        return lam_error_set(&run->error, LAM_NO_MEMORY, "out of memory for the log");
    }
    lam_inspected worlds[SHELL_MAX_WORLDS];
    run->log->world_count = shell_inspected_worlds(run, worlds);
    if (add_breaks(run) != LAM_OK || (run->options.profile && open_profiles(run) != LAM_OK)) {
        return run->error.status;
    }
    return run->options.log ? open_journals(run, worlds) : LAM_OK;
}

/* ---- Ticks ---- */

void shell_log_detach(shell_run *run) {
    for (uint32_t i = 0; run->log && i < run->log->world_count; i++) {
        lam_journal_attach(run->log->journals[i], NULL, NULL);
        lam_profile_attach(run->log->profiles[i], NULL, NULL);
    }
}

static void set_mode(const shell_run *run, lam_monitor_mode mode) {
    for (uint32_t i = 0; i < SHELL_MAX_WORLDS; i++) {
        lam_monitor_set_mode(monitor_of(run, i), mode);
    }
}

void shell_log_set_out(shell_run *run) {
    for (uint32_t i = 0; i < SHELL_MAX_WORLDS; i++) {
        lam_monitor_forget(monitor_of(run, i));
    }
}

void shell_log_seek(shell_run *run) {
    shell_log_detach(run);
    set_mode(run, LAM_MONITOR_SEEKING);
}

/* The match behind the title, and the ticks that a save catches up on, are not being played. */
lam_status shell_log_before_tick(shell_run *run) {
    if (run->phase == SHELL_TITLE) {
        shell_log_seek(run);
        return LAM_OK;
    }
    const bool is_past = shell_rewind_is_past(run);
    set_mode(run, is_past ? LAM_MONITOR_REPEATING : LAM_MONITOR_LIVE);
    shell_log *self = run->log;
    if (!self || is_past || run->phase != SHELL_PLAYING) {
        shell_log_detach(run);
        return LAM_OK;
    }
    lam_inspected worlds[SHELL_MAX_WORLDS];
    const uint32_t count = shell_inspected_worlds(run, worlds);
    for (uint32_t i = 0; i < count; i++) {
        if ((self->journals[i] &&
             lam_journal_attach(self->journals[i], &worlds[i], &run->error) != LAM_OK) ||
            (self->profiles[i] &&
             lam_profile_attach(self->profiles[i], &worlds[i], &run->error) != LAM_OK)) {
            return run->error.status;
        }
    }
    return LAM_OK;
}

/* Among several, a world is named as --inspect and --why take it: "opponent/". */
static void print_world(const shell_run *run, uint32_t world) {
    lam_inspected worlds[SHELL_MAX_WORLDS];
    if (shell_inspected_worlds(run, worlds) > 1 && worlds[world].name) {
        fprintf(stderr, "%s/", worlds[world].name);
    }
}

static void stop_at_break(shell_run *run) {
    for (uint32_t i = 0; i < run->log->world_count; i++) {
        const char *found = lam_monitor_found(monitor_of(run, i), NULL);
        if (found) {
            fprintf(stderr, "lamina-%s: break at tick %u: ", run->game.name, run->session.tick);
            print_world(run, i);
            fprintf(stderr, "%s\n", found);
            run->last_tick = run->session.tick;
            run->log->stopped = true;
        }
    }
}

lam_status shell_log_after_tick(shell_run *run) {
    shell_log *self = run->log;
    if (self && run->options.headless) {
        stop_at_break(run);
    }
    if (!self || !self->file.file) {
        return LAM_OK;
    }
    for (uint32_t i = 0; i < self->world_count; i++) {
        if (lam_journal_take(self->journals[i], &self->text, &run->error) != LAM_OK) {
            shell_output_discard(&self->file);
            return run->error.status;
        }
    }
    return self->text.size > 0 ? shell_output_write(&self->file, &self->text, &run->error) : LAM_OK;
}

/* ---- The end ---- */

typedef struct printing {
    const shell_run *run;
    uint32_t world;
} printing;

static void print_warning(void *user, const lam_outline_row *row) {
    const printing *print = user;
    if (row->depth == 0) {
        fprintf(stderr, "lamina-%s: %s: %s\n", print->run->game.name, row->label, row->text);
    } else {
        fputs("    ", stderr);
        print_world(print->run, print->world);
        fprintf(stderr, "%s\n", row->text);
    }
}

static void print_warnings(const shell_run *run) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < run->log->world_count; i++) {
        lam_monitor_warnings(monitor_of(run, i),
                             &(lam_outline){print_warning, &(printing){run, i}});
        count += lam_monitor_warning_count(monitor_of(run, i));
    }
    if (count == 0) {
        fprintf(stderr, "lamina-%s: nothing to warn of\n", run->game.name);
    }
}

static lam_status write_profile(shell_run *run) {
    shell_log *self = run->log;
    const lam_profile *profiles[SHELL_MAX_WORLDS] = {0};
    for (uint32_t i = 0; i < self->world_count; i++) {
        profiles[i] = self->profiles[i];
    }
    self->text.size = 0;
    lam_profile_write(profiles, self->world_count, &self->text);
    if (shell_output_open(&self->file, run->options.profile, &run->error) != LAM_OK ||
        shell_output_write(&self->file, &self->text, &run->error) != LAM_OK) {
        return run->error.status;
    }
    return shell_output_commit(&self->file, &run->error);
}

lam_status shell_log_finish(shell_run *run) {
    if (!run->log) {
        return LAM_OK;
    }
    if (run->options.headless && run->options.break_count > 0 && !run->log->stopped) {
        fprintf(stderr, "lamina-%s: no breakpoint was hit by tick %u\n", run->game.name,
                run->session.tick);
    }
    if (run->options.warnings) {
        print_warnings(run);
    }
    const lam_status status = shell_output_commit(&run->log->file, &run->error);
    return status == LAM_OK && run->options.profile ? write_profile(run) : status;
}

void shell_log_release(shell_run *run) {
    shell_log *self = run->log;
    if (!self) {
        return;
    }
    for (uint32_t i = 0; i < self->world_count; i++) {
        lam_journal_destroy(self->journals[i]);
        lam_profile_destroy(self->profiles[i]);
    }
    shell_output_discard(&self->file);
    lam_writer_release(&self->text);
    free(self);
    run->log = NULL;
}
