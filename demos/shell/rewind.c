#include "rewind.h"

#include "inspect.h"
#include "inspection.h"
#include "log.h"

#include <lamina/core/cause.h>

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* A longer seek goes on in the next frame, so that the window answers. */
#define SEEK_SECONDS 0.25

enum {
    MOST_BYTES = 128 << 20
};

/* A moment as the store keeps it. Its arrivals follow its controls. */
typedef struct kept_moment {
    uint32_t human;
    uint32_t layers_off;
    max_align_t controls[];
} kept_moment;

typedef struct shell_past {
    lam_rewind *store;
    lam_writer given, taken; /* kept moments, to the store and from it */
    /* As in the latest tick or, before the first, as that will have them. */
    bool human;
    uint32_t layers_off;
    uint64_t deadline; /* of the seek under way, on SDL's counter; 0 if it has none */
} shell_past;

/* ---- The store's callbacks ---- */

/* So that what began before the checkpoint can still say why. */
static void save_causes(const shell_run *run, lam_writer *state) {
    lam_inspected worlds[SHELL_MAX_WORLDS];
    lam_writer causes = {0};
    for (uint32_t i = 0, count = shell_inspected_worlds(run, worlds); i < count; i++) {
        causes.size = 0;
        const bool saved = lam_world_save_causes(worlds[i].world, &causes) == LAM_OK;
        lam_write_uint32(state, saved ? (uint32_t)causes.size : 0);
        lam_write_bytes(state, causes.bytes, saved ? causes.size : 0);
    }
    lam_writer_release(&causes);
}

/* The game does not depend on them, so it goes on if they are refused. */
static void load_causes(const shell_run *run, lam_reader *state) {
    lam_inspected worlds[SHELL_MAX_WORLDS];
    for (uint32_t i = 0, count = shell_inspected_worlds(run, worlds); i < count; i++) {
        const uint32_t size = lam_read_uint32(state);
        const uint8_t *causes = lam_read_bytes(state, size);
        if (size > 0 && lam_world_restore_causes(worlds[i].world, causes, size) != LAM_OK) {
            fprintf(stderr, "lamina-%s: warning: the causes before tick %u are lost: %s\n",
                    run->game.name, run->session.tick, lam_world_error(worlds[i].world)->message);
        }
    }
}

static lam_status save(void *user, lam_writer *state, lam_error *error) {
    shell_run *run = user;
    shell_session *session = &run->session;
    if (shell_session_runs_scripts(session)) {
        return LAM_OK;
    }
    lam_write_uint32(state, session->tick);
    lam_write_uint32(state, session->changes_made);
    lam_write_uint8(state, run->past->human);
    lam_write_uint32(state, run->past->layers_off);
    const lam_status status = shell_session_save_state(session, state, error);
    save_causes(run, state);
    return status;
}

/* No change can be undone but by starting again. */
static lam_status remake_match(shell_run *run, lam_error *error) {
    shell_inspect_detach(run);
    if (run->view) {
        run->game.view.destroy(run->view);
        run->view = NULL;
    }
    if (shell_session_remake(&run->session, error) != LAM_OK) {
        run->is_lost = true;
        return error->status;
    }
    return LAM_OK;
}

static lam_status load(void *user, const void *bytes, size_t size, lam_error *error) {
    shell_run *run = user;
    shell_session *session = &run->session;
    lam_reader state = {bytes, size};
    const uint32_t tick = lam_read_uint32(&state);
    const uint32_t changes = lam_read_uint32(&state);
    run->past->human = lam_read_uint8(&state);
    run->past->layers_off = lam_read_uint32(&state);
    if ((changes < session->changes_made && remake_match(run, error) != LAM_OK) ||
        shell_session_load_state(session, tick, changes, &state, error) != LAM_OK) {
        return error->status;
    }
    if (shell_inspect_attach(run) != LAM_OK) {
        *error = run->error;
        return error->status;
    }
    load_causes(run, &state);
    return shell_session_redo_changes(session, UINT32_MAX, error);
}

static lam_status step(void *user, const void *input, size_t size, lam_error *error) {
    shell_run *run = user;
    shell_past *self = run->past;
    self->taken.size = 0;
    lam_write_bytes(&self->taken, input, size);
    if (self->taken.failed) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for rewinding");
    }
    kept_moment *kept = (void *)self->taken.bytes;
    const size_t fixed = sizeof *kept + run->game.controls->size;
    self->human = kept->human;
    self->layers_off = kept->layers_off;
    const shell_moment moment = {self->human, self->layers_off, kept->controls,
                                 .arrivals = self->taken.bytes + fixed, (uint32_t)(size - fixed)};
    return shell_session_step(&run->session, &moment, error) == LAM_OK
               ? shell_session_redo_changes(&run->session, UINT32_MAX, error)
               : error->status;
}

/* The tape's is from before any change that followed the tick. */
static uint64_t hash(void *user) {
    const shell_tape *tape = &((const shell_run *)user)->session.tape;
    return tape->moments[tape->count - 1].hash;
}

static bool interrupts(void *user) {
    const shell_past *self = ((const shell_run *)user)->past;
    return self->deadline != 0 && SDL_GetPerformanceCounter() > self->deadline;
}

/* ---- Ticks ---- */

lam_status shell_rewind_begin(shell_run *run) {
    if (!run->keeps_past && !(run->inspection && run->canvas)) {
        return LAM_OK;
    }
    shell_past *self = run->past = calloc(1, sizeof *self);
    if (!self) {
        return lam_error_set(&run->error, LAM_NO_MEMORY, "out of memory for rewinding");
    }
    *self = (shell_past){.human = run->next.human, run->next.layers_off};
    run->session.may_save = true;
    self->store = lam_rewind_create(&(lam_rewind_def){save, load, step, run, hash, interrupts,
                                                      run->session.tick, run->game.checkpoint_ticks,
                                                      MOST_BYTES},
                                    &run->error);
    if (!self->store) {
        shell_rewind_end(run);
        return run->error.status;
    }
    return LAM_OK;
}

void shell_rewind_end(shell_run *run) {
    if (run->past) {
        lam_rewind_destroy(run->past->store);
        lam_writer_release(&run->past->given);
        lam_writer_release(&run->past->taken);
        free(run->past);
        run->past = NULL;
    }
}

static void take_seat_and_layers(shell_run *run) {
    run->next.human = run->past->human;
    run->next.layers_off = run->past->layers_off;
}

/* The store has dropped what followed a tick that did not repeat. */
static lam_status go_on_differently(shell_run *run) {
    fprintf(stderr, "lamina-%s: warning: %s; the game goes on from there\n", run->game.name,
            run->error.message);
    return shell_run_branch(run);
}

lam_status shell_rewind_step(shell_run *run, const shell_moment *moment) {
    shell_past *self = run->past;
    if (self && run->phase == SHELL_OVER) {
        lam_rewind_stray(self->store);
    }
    if (!self || run->phase == SHELL_OVER) {
        return shell_session_step(&run->session, moment, &run->error);
    }
    const bool was_past = shell_rewind_is_past(run);
    kept_moment kept;
    memset(&kept, 0, sizeof kept);
    kept.human = moment->human;
    kept.layers_off = moment->layers_off;
    self->given.size = 0;
    lam_write_bytes(&self->given, &kept, sizeof kept);
    lam_write_bytes(&self->given, moment->controls, run->game.controls->size);
    lam_write_bytes(&self->given, moment->arrivals, moment->arrival_size);
    if (self->given.failed) {
        return lam_error_set(&run->error, LAM_NO_MEMORY, "out of memory for rewinding");
    }
    const lam_status status =
        lam_rewind_tick(self->store, self->given.bytes, self->given.size, &run->error);
    if (was_past) {
        take_seat_and_layers(run);
    }
    return was_past && status == LAM_SUSPECT ? go_on_differently(run) : status;
}

bool shell_rewind_is_past(const shell_run *run) {
    const lam_timeline_span span =
        run->past ? lam_rewind_span(run->past->store) : (lam_timeline_span){0};
    return span.now < span.last;
}

lam_timeline_span shell_rewind_span(const shell_run *run) {
    if (!run->past) {
        return (lam_timeline_span){run->session.tick, run->session.tick, run->session.tick};
    }
    lam_timeline_span span = lam_rewind_span(run->past->store);
    if (run->options.replay && run->last_tick > span.last && run->phase == SHELL_PLAYING) {
        span.last = run->last_tick;
    }
    return span;
}

lam_rewind_statistics shell_rewind_measure(const shell_run *run) {
    return run->past ? lam_rewind_measure(run->past->store) : (lam_rewind_statistics){0};
}

/* ---- Seeking ---- */

/* The view has seen none of the ticks that led here. */
static lam_status renew_view(shell_run *run) {
    const shell_view_def *def = &run->game.view;
    if (run->view && !def->leapt) {
        def->destroy(run->view);
        run->view = NULL;
    }
    if (!run->view && shell_run_make_view(run) != LAM_OK) {
        run->is_lost = true;
        return run->error.status;
    }
    if (run->view && def->leapt) {
        def->leapt(run->view, run->session.match);
    }
    return LAM_OK;
}

static lam_status travel(shell_run *run, uint32_t tick) {
    shell_past *self = run->past;
    const uint32_t last = lam_rewind_span(self->store).last;
    lam_status status = lam_rewind_seek(self->store, tick < last ? tick : last, &run->error);
    if (run->is_lost) {
        return status;
    }
    if (run->phase == SHELL_OVER && shell_rewind_is_past(run)) {
        run->phase = SHELL_PLAYING;
    }
    take_seat_and_layers(run);
    if (status == LAM_SUSPECT) {
        const lam_error reason = run->error;
        run->error = shell_run_branch(run) == LAM_OK ? reason : run->error;
    }
    /* The rest of a replay is new to the store. */
    while (status == LAM_OK && run->session.tick < tick && !shell_rewind_is_past(run) &&
           !shell_run_is_done(run)) {
        status = shell_run_replay_unseen(run);
        if (interrupts(run)) {
            break;
        }
    }
    return status;
}

lam_status shell_rewind_seek(shell_run *run, uint32_t tick, double seconds) {
    const lam_timeline_span span = shell_rewind_span(run);
    if (!run->past || tick < span.first || tick > span.last) {
        return lam_error_set(&run->error, LAM_INVALID, "tick %u is not among those kept, %u to %u",
                             tick, span.first, span.last);
    }
    const double counts = seconds * (double)SDL_GetPerformanceFrequency();
    run->past->deadline = seconds > 0 ? SDL_GetPerformanceCounter() + (uint64_t)counts : 0;
    shell_log_seek(run);
    const lam_status status = travel(run, tick);
    if (run->is_lost || shell_inspect_attach(run) != LAM_OK || renew_view(run) != LAM_OK) {
        return LAM_FAILED;
    }
    return status;
}

lam_status shell_rewind_return(shell_run *run) {
    return shell_rewind_is_past(run)
               ? shell_rewind_seek(run, lam_rewind_span(run->past->store).last, 0)
               : LAM_OK;
}

lam_status shell_rewind_branch(shell_run *run) {
    const lam_timeline_span span = shell_rewind_span(run);
    if (span.now == span.last) {
        return LAM_OK;
    }
    lam_rewind_branch(run->past->store);
    return shell_run_branch(run);
}

/* ---- The inspector's timeline ---- */

static lam_timeline_span span_of(void *user) {
    return shell_rewind_span(user);
}

static lam_status pass_on(const shell_run *run, lam_status status, lam_error *error) {
    return status == LAM_OK ? LAM_OK : lam_error_set(error, status, "%s", run->error.message);
}

static lam_status seek_in(void *user, uint32_t tick, lam_error *error) {
    return pass_on(user, shell_rewind_seek(user, tick, SEEK_SECONDS), error);
}

/* Two looks make an edit count, so it applies from the very next tick. */
static lam_status branch_in(void *user, lam_error *error) {
    shell_run *run = user;
    lam_status status = shell_rewind_branch(run);
    lam_data_outcome outcome = LAM_DATA_UNCHANGED;
    for (int looks = 0; looks < 2 && status == LAM_OK && outcome == LAM_DATA_UNCHANGED; looks++) {
        status = shell_run_poll(run, &outcome);
    }
    return pass_on(run, status, error);
}

static uint32_t landmark_of(void *user, uint32_t tick) {
    const shell_past *self = ((const shell_run *)user)->past;
    return self ? lam_rewind_landmark(self->store, tick) : tick;
}

lam_timeline shell_rewind_timeline(shell_run *run) {
    return (lam_timeline){span_of, seek_in, branch_in, run, landmark_of};
}
