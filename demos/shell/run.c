#include "inspect.h"
#include "link.h"
#include "log.h"
#include "rewind.h"
#include "tune.h"

#include <stdlib.h>
#include <string.h>

static const char *recording_path(const shell_run *run) {
    return run->options.replay ? run->options.replay : run->options.load;
}

static lam_status read_recording(shell_run *run) {
    shell_recipe *recipe = &run->options.recipe;
    const char *path = recording_path(run);
    if (shell_recording_read(&run->recording, path, &run->game, recipe, &run->error) != LAM_OK) {
        return run->error.status;
    }
    const shell_tape *tape = &run->recording.tape;
    if (run->recording.cut_short) {
        fprintf(stderr, "lamina-%s: '%s' is cut short; it plays as far as tick %u\n",
                run->game.name, path, tape->start + tape->count);
    }
    if (run->options.replay && tape->start + tape->count < run->last_tick) {
        run->last_tick = tape->start + tape->count;
    }
    run->bad_usage = shell_options_override(&run->options, &run->game, &run->error) != LAM_OK;
    return run->bad_usage ? LAM_INVALID : LAM_OK;
}

static lam_status find_layers_off(shell_run *run) {
    for (uint32_t i = 0; i < run->options.without_count; i++) {
        lam_word name;
        for (const char *list = run->options.without[i]; lam_word_next(&list, &name);) {
            lam_hint hint = {name.text};
            const uint32_t bit = shell_session_layer_bit(&run->session, name.text, &hint);
            if (bit == 0) {
                run->bad_usage = true;
                return lam_error_set(&run->error, LAM_INVALID, "--without: %s has no layer '%s'%s",
                                     run->game.name, name.text,
                                     *lam_hint_text(&hint) ? lam_hint_text(&hint)
                                                           : "; --describe names its layers");
            }
            run->next.layers_off |= bit;
        }
    }
    return LAM_OK;
}

static lam_status open_session(shell_run *run, const lam_writer *edition) {
    const lam_status status = shell_session_open(&run->session, &run->game, &run->options.recipe,
                                                 edition, run->options.threads, &run->error);
    fputs(shell_session_notices(&run->session), stderr);
    if (status != LAM_OK && run->session.refusal.size > 0) {
        lam_error_set(&run->error, run->error.status, "cannot start, for the faults above");
    } else if (status == LAM_BAD_DATA && run->options.memory) {
        const lam_error reason = run->error;
        lam_error_set(&run->error, status, "cannot use '%.120s', which is left as it is: %s",
                      run->options.memory, reason.message);
    }
    return status;
}

/* A file that is not there yet holds no memories. */
static lam_status read_memory(shell_run *run) {
    const char *path = run->options.memory;
    if (shell_file_exists(path) &&
        shell_file_read(path, &run->options.recipe.memory, &run->error) != LAM_OK) {
        return run->error.status;
    }
    return shell_file_check_writable(path, &run->error);
}

/* The next match of this run starts from it too. */
static lam_status write_memory(shell_run *run, lam_error *error) {
    lam_writer *memory = &run->options.recipe.memory;
    shell_output output = {0};
    memory->size = 0;
    lam_status status = run->game.match.remember(run->session.match, memory, error);
    lam_writer copy = {0};
    lam_write_bytes(&copy, memory->bytes, memory->size);
    status = status == LAM_OK ? shell_output_open(&output, run->options.memory, error) : status;
    status = status == LAM_OK ? shell_output_write(&output, &copy, error) : status;
    status = status == LAM_OK ? shell_output_commit(&output, error) : status;
    shell_output_discard(&output);
    lam_writer_release(&copy);
    return status;
}

static void find_last_tick(shell_run *run) {
    const shell_options *options = &run->options;
    run->last_tick = UINT32_MAX;
    if (options->seconds >= 0) {
        run->last_tick = (uint32_t)fmin(options->seconds * run->game.tick_rate + 0.5, UINT32_MAX);
    } else if (options->headless && !options->replay) {
        run->last_tick = run->game.longest_seconds * run->game.tick_rate;
    }
}

lam_status shell_run_prepare(shell_run *run) {
    shell_options *options = &run->options;
    find_last_tick(run);
    run->resumed = recording_path(run);
    run->next = (shell_moment){options->human, 0, calloc(1, run->game.controls->size)};
    if (!run->next.controls) {
        return lam_error_set(&run->error, LAM_NO_MEMORY, "out of memory for the controls");
    }
    if ((recording_path(run) && read_recording(run) != LAM_OK) ||
        (options->tuning && shell_run_read_tuning(run) != LAM_OK) ||
        (options->memory && read_memory(run) != LAM_OK)) {
        return run->error.status;
    }
    if (open_session(run, recording_path(run) ? &run->recording.edition : NULL) != LAM_OK) {
        return LAM_FAILED;
    }
    if (find_layers_off(run) != LAM_OK) {
        return run->error.status;
    }
    return options->task == SHELL_TASK_PLAY ? shell_link_open(run) : LAM_OK;
}

static void close_match(shell_run *run) {
    shell_rewind_end(run);
    shell_inspect_detach(run);
    if (run->view) {
        run->game.view.destroy(run->view);
        run->view = NULL;
    }
    shell_session_close(&run->session);
}

lam_status shell_run_replay_unseen(shell_run *run) {
    const shell_tape *tape = &run->recording.tape;
    const shell_moment *moment = &tape->moments[run->session.tick - tape->start];
    run->next.human = moment->human;
    run->next.layers_off = moment->layers_off;
    if (shell_session_repeat_reloads(&run->session, &run->recording, &run->error) != LAM_OK ||
        shell_rewind_step(run, moment) != LAM_OK) {
        return run->error.status;
    }
    return shell_session_compare(&run->session, moment, &run->error);
}

static lam_status play_anew(shell_run *run) {
    if (run->phase != SHELL_PLAYING || shell_rewind_is_past(run)) {
        return shell_rewind_step(run, &run->next);
    }
    if (shell_link_receive(run) != LAM_OK) {
        return run->error.status;
    }
    const lam_status status = shell_rewind_step(run, &run->next);
    shell_link_send(run);
    return status;
}

static lam_status step(shell_run *run, bool replayed) {
    if (shell_log_before_tick(run) != LAM_OK) {
        return run->error.status;
    }
    const lam_status status = replayed ? shell_run_replay_unseen(run) : play_anew(run);
    if (status != LAM_OK) {
        shell_output_discard(&run->session.save);
        return status;
    }
    if (run->view) {
        run->game.view.watch(run->view, run->session.match, run->audio);
    }
    shell_inspect_after_tick(run);
    return shell_log_after_tick(run);
}

lam_status shell_run_tick(shell_run *run) {
    const shell_tape *tape = &run->recording.tape;
    return step(run, run->options.replay && !shell_rewind_is_past(run) &&
                         run->session.tick < tape->start + tape->count);
}

lam_status shell_run_poll(shell_run *run, lam_data_outcome *outcome) {
    *outcome = LAM_DATA_UNCHANGED;
    if (run->options.replay || shell_rewind_is_past(run)) {
        return LAM_OK;
    }
    const lam_status status = shell_session_poll(&run->session, outcome, &run->error);
    if (*outcome != LAM_DATA_UNCHANGED) {
        fputs(shell_session_notices(&run->session), stderr);
    }
    run->has_reloaded |= *outcome == LAM_DATA_RELOADED;
    return status;
}

lam_status shell_run_change(shell_run *run, const void *bytes, size_t size) {
    return shell_rewind_branch(run) == LAM_OK
               ? shell_session_change(&run->session, bytes, size, &run->error)
               : run->error.status;
}

lam_status shell_run_branch(shell_run *run) {
    if (run->options.replay) {
        run->options.load = run->options.replay;
        run->options.replay = NULL;
        find_last_tick(run);
    }
    return shell_session_branch(&run->session, &run->options, &run->error);
}

static lam_status catch_up(shell_run *run) {
    for (uint32_t i = 0; i < run->recording.tape.count; i++) {
        if (step(run, true) != LAM_OK) {
            return run->error.status;
        }
    }
    run->next.human = run->next.human && !run->options.headless && !run->options.watch;
    return shell_session_repeat_reloads(&run->session, &run->recording, &run->error);
}

/* The new match starts from the files that the last one ran on, as those on the disk may be broken
 * just now. */
static lam_status open_next_match(shell_run *run, uint64_t seed) {
    lam_writer edition = run->session.edition;
    run->session.edition = (lam_writer){0};
    if (!run->resumed && !run->options.replay) {
        shell_tuning_carry(&run->session, &run->options.recipe);
        run->options.recipe.rechosen |= seed != run->session.recipe.seed;
    }
    close_match(run);
    run->options.recipe.seed = seed;
    const lam_status status =
        open_session(run, run->options.replay ? &run->recording.edition : &edition);
    lam_writer_release(&edition);
    return status;
}

lam_status shell_run_make_view(shell_run *run) {
    if (!run->canvas) {
        return LAM_OK;
    }
    lam_error reason = {LAM_NO_MEMORY, "out of memory for the view"};
    run->view = run->game.view.create(run->session.match, &reason);
    if (!run->view) {
        run->error = reason;
    }
    return run->view ? LAM_OK : reason.status;
}

/* All that comes between opening a session and its first tick. */
static lam_status set_out(shell_run *run, shell_phase phase, const char *resumed) {
    lam_error reason;
    if (resumed && shell_session_seek(&run->session, &run->recording, &reason) != LAM_OK) {
        return lam_error_set(&run->error, reason.status, "cannot play '%.120s': %s", resumed,
                             reason.message);
    }
    run->next.layers_off = resumed ? run->session.layers_off : run->next.layers_off;
    run->session.may_save = !run->options.headless;
    shell_log_set_out(run);
    if (shell_inspect_attach(run) != LAM_OK || shell_run_make_view(run) != LAM_OK ||
        shell_rewind_begin(run) != LAM_OK) {
        return run->error.status;
    }
    return phase == SHELL_PLAYING ? shell_session_begin_files(&run->session, &run->options,
                                                              run->matches + 1, &run->error)
                                  : LAM_OK;
}

/* The ticks of a save did not repeat, so it opens from its own state. */
static lam_status fall_back(shell_run *run, const char *path) {
    const shell_tape *tape = &run->recording.tape;
    const shell_moment last = tape->count > 0 ? tape->moments[tape->count - 1] : run->next;
    if (!shell_recording_fall_back(&run->recording)) {
        return run->error.status;
    }
    fprintf(stderr,
            "lamina-%s: warning: '%s' opens as it was left, but may not go on as it would have, "
            "since %s\n",
            run->game.name, path, run->error.message);
    close_match(run);
    run->next.human = last.human;
    if (open_session(run, &run->recording.edition) != LAM_OK ||
        set_out(run, SHELL_PLAYING, path) != LAM_OK) {
        return LAM_FAILED;
    }
    return catch_up(run);
}

lam_status shell_run_begin(shell_run *run, shell_phase phase, uint64_t seed) {
    if (shell_run_end(run) != LAM_OK) {
        return run->error.status;
    }
    run->phase = SHELL_TITLE;
    /* The match that shell_run_prepare() made will do, if it is untouched. */
    const bool is_used = run->view || run->past || run->session.tick > 0;
    if ((is_used || seed != run->session.recipe.seed) && open_next_match(run, seed) != LAM_OK) {
        return LAM_FAILED;
    }
    const char *resumed = run->resumed;
    run->resumed = NULL;
    if (set_out(run, phase, resumed) != LAM_OK ||
        (resumed && !run->options.replay && catch_up(run) != LAM_OK &&
         fall_back(run, resumed) != LAM_OK)) {
        return LAM_FAILED;
    }
    run->matches += phase == SHELL_PLAYING;
    run->phase = phase;
    return LAM_OK;
}

lam_status shell_run_resume(shell_run *run, const char *path) {
    close_match(run);
    run->resumed = path;
    return open_session(run, &run->recording.edition) == LAM_OK
               ? shell_run_begin(run, SHELL_PLAYING, run->options.recipe.seed)
               : LAM_FAILED;
}

bool shell_run_is_done(const shell_run *run) {
    return run->session.tick >= run->last_tick || run->game.match.is_over(run->session.match);
}

lam_status shell_run_end(shell_run *run) {
    if (run->phase != SHELL_PLAYING) {
        return LAM_OK;
    }
    /* Looking back does not shorten what was played. */
    if (shell_rewind_return(run) != LAM_OK) {
        return run->error.status;
    }
    run->phase = SHELL_OVER;
    shell_session_report(&run->session, run->options.json, &run->result);
    lam_error reason;
    lam_status status = shell_session_end_files(&run->session, &reason);
    status = status == LAM_OK && run->options.memory ? write_memory(run, &reason) : status;
    if (status != LAM_OK) {
        run->error = reason;
    }
    return status;
}

void shell_run_release(shell_run *run) {
    close_match(run);
    shell_link_close(run);
    shell_log_release(run);
    shell_inspect_end(run);
    lam_canvas_destroy(run->canvas);
    shell_recording_release(&run->recording);
    shell_options_release(&run->options);
    lam_writer_release(&run->result);
    lam_arena_release(&run->tuning_names);
    free(run->next.controls);
}
