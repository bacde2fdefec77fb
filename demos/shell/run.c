#include "inspect.h"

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
    return shell_options_override(&run->options, &run->game, &run->error);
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
    run->session.recipe.memory = *memory;
    lam_writer copy = {0};
    lam_write_bytes(&copy, memory->bytes, memory->size);
    status = status == LAM_OK ? shell_output_open(&output, run->options.memory, error) : status;
    status = status == LAM_OK ? shell_output_write(&output, &copy, error) : status;
    status = status == LAM_OK ? shell_output_commit(&output, error) : status;
    shell_output_discard(&output);
    lam_writer_release(&copy);
    return status;
}

lam_status shell_run_prepare(shell_run *run) {
    shell_options *options = &run->options;
    run->last_tick = UINT32_MAX;
    if (options->seconds >= 0) {
        run->last_tick = (uint32_t)fmin(options->seconds * run->game.tick_rate + 0.5, UINT32_MAX);
    } else if (options->headless && !options->replay) {
        run->last_tick = run->game.longest_seconds * run->game.tick_rate;
    }
    run->next = (shell_moment){options->human, 0, calloc(1, run->game.controls->size)};
    if (!run->next.controls) {
        return lam_error_set(&run->error, LAM_NO_MEMORY, "out of memory for the controls");
    }
    if ((recording_path(run) && read_recording(run) != LAM_OK) ||
        (options->memory && read_memory(run) != LAM_OK)) {
        return run->error.status;
    }
    if (open_session(run, recording_path(run) ? &run->recording.edition : NULL) != LAM_OK) {
        return LAM_FAILED;
    }
    return find_layers_off(run);
}

static void close_match(shell_run *run) {
    shell_inspect_detach(run);
    if (run->view) {
        run->game.view.destroy(run->view);
        run->view = NULL;
    }
    shell_session_close(&run->session);
}

static lam_status step(shell_run *run, bool replayed) {
    const shell_tape *tape = &run->recording.tape;
    if (replayed) {
        const shell_moment *moment = &tape->moments[run->session.tick - tape->start];
        run->next.human = moment->human;
        run->next.layers_off = moment->layers_off;
        if (shell_session_repeat_reloads(&run->session, &run->recording, &run->error) != LAM_OK) {
            shell_output_discard(&run->session.save);
            return run->error.status;
        }
    }
    const lam_status status = replayed ? shell_session_replay(&run->session, tape, &run->error)
                                       : shell_session_step(&run->session, &run->next, &run->error);
    if (status != LAM_OK) {
        shell_output_discard(&run->session.save);
        return status;
    }
    if (run->view) {
        run->game.view.watch(run->view, run->session.match, run->audio);
    }
    shell_inspect_after_tick(run);
    return LAM_OK;
}

lam_status shell_run_tick(shell_run *run) {
    return step(run, run->options.replay != NULL);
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
    close_match(run);
    run->options.recipe.seed = seed;
    const lam_status status =
        open_session(run, run->options.replay ? &run->recording.edition : &edition);
    lam_writer_release(&edition);
    return status;
}

lam_status shell_run_begin(shell_run *run, shell_phase phase, uint64_t seed) {
    if (shell_run_end(run) != LAM_OK) {
        return run->error.status;
    }
    /* The match that shell_run_prepare() made will do, if it is untouched. */
    if ((run->view || run->session.tick > 0 || seed != run->session.recipe.seed) &&
        open_next_match(run, seed) != LAM_OK) {
        return LAM_FAILED;
    }
    const bool resumes = recording_path(run) && run->matches == 0;
    lam_error reason;
    if (resumes && shell_session_seek(&run->session, &run->recording, &reason) != LAM_OK) {
        return lam_error_set(&run->error, reason.status, "cannot play '%.120s': %s",
                             recording_path(run), reason.message);
    }
    if (shell_inspect_attach(run) != LAM_OK) {
        return run->error.status;
    }
    if (run->canvas) {
        lam_error_set(&reason, LAM_NO_MEMORY, "out of memory for the view");
        run->view = run->game.view.create(run->session.match, &reason);
        if (!run->view) {
            run->error = reason;
            return reason.status;
        }
    }
    if (phase == SHELL_PLAYING &&
        shell_session_begin_files(&run->session, &run->options, ++run->matches, &run->error) !=
            LAM_OK) {
        return run->error.status;
    }
    if (resumes && run->options.load && catch_up(run) != LAM_OK) {
        return run->error.status;
    }
    run->phase = phase;
    return LAM_OK;
}

bool shell_run_is_done(const shell_run *run) {
    return run->session.tick >= run->last_tick || run->game.match.is_over(run->session.match);
}

lam_status shell_run_end(shell_run *run) {
    if (run->phase != SHELL_PLAYING) {
        return LAM_OK;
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
    shell_inspect_end(run);
    lam_canvas_destroy(run->canvas);
    shell_recording_release(&run->recording);
    shell_options_release(&run->options);
    lam_writer_release(&run->result);
    lam_arena_release(&run->tuning_names);
    free(run->next.controls);
}
