/* From the command line to the exit status. */
#include "inspect.h"
#include "log.h"
#include "why.h"

#include <lamina/core/describe.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_TICK_RATE = 60,
    CHECKPOINT_SECONDS = 10,
    LONGEST_SECONDS = 3600,
};

static lam_status check_settings(const shell_setting *list, uint32_t count, lam_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        const lam_field *field = &list[i].field;
        const bool is_whole = field->type == LAM_INT || field->type == LAM_UINT32;
        const bool fits = field->type == LAM_BOOL
                              ? field->size == sizeof(bool)
                              : field->size == sizeof(uint32_t) &&
                                    (is_whole || (field->type == LAM_FLOAT && !list[i].choices));
        if (!fits) {
            return lam_error_set(error, LAM_UNSUPPORTED,
                                 "the setting '%s' must be one float, bool or 32-bit integer",
                                 list[i].name);
        }
    }
    return LAM_OK;
}

/* Each plain key of the form, and of the structs within it, becomes a setting. */
static bool adopt_tuning(shell_run *run, const lam_form *form, const char *prefix, size_t offset) {
    for (const lam_setting *key = form->settings; key != form->settings + form->setting_count;
         key++) {
        const bool is_struct = key->kind == LAM_SET_STRUCT;
        lam_word name;
        snprintf(name.text, sizeof name.text, "%s%s%s", prefix, key->key, is_struct ? "." : "");
        const lam_type type = key->kind == LAM_SET_NUMBER ? LAM_FLOAT
                              : key->kind == LAM_SET_BOOL ? LAM_BOOL
                              : key->kind == LAM_SET_INT  ? LAM_INT
                                                          : LAM_UINT32;
        const bool is_plain =
            type != LAM_UINT32 || key->kind == LAM_SET_COUNT || key->kind == LAM_SET_CHOICE;
        if (key->shape != LAM_HELD_DIRECTLY || (!is_struct && !is_plain)) {
            continue;
        }
        const char *text = lam_arena_copy_text(&run->tuning_names, name.text);
        if (!text || run->game.tuning_count == SHELL_MAX_TUNING ||
            (is_struct && !adopt_tuning(run, lam_setting_form(key), text, offset + key->offset))) {
            return false;
        }
        if (!is_struct) {
            const lam_field field = {text, type, (uint32_t)offset + key->offset,
                                     lam_type_table(type)->size};
            run->tuning[run->game.tuning_count++] =
                (shell_setting){text,
                                field,
                                (double)key->least,
                                key->most != 0 ? (double)key->most : INT32_MAX,
                                NULL,
                                key->choices};
        }
    }
    return true;
}

static lam_status adopt_game(shell_run *run, const shell_game *game) {
    shell_game *own = &run->game;
    *own = *game;
    own->tick_rate = game->tick_rate ? game->tick_rate : DEFAULT_TICK_RATE;
    own->checkpoint_ticks =
        game->checkpoint_ticks ? game->checkpoint_ticks : CHECKPOINT_SECONDS * own->tick_rate;
    own->longest_seconds = game->longest_seconds ? game->longest_seconds : LONGEST_SECONDS;
    if (game->brain_count == 0 || !game->controls || game->binding_count > SHELL_MAX_BINDINGS) {
        return lam_error_set(&run->error, LAM_UNSUPPORTED,
                             "a game needs a brain, a table of controls, and %d bindings at most",
                             SHELL_MAX_BINDINGS);
    }
    if (lam_table_check(game->controls, &run->error) != LAM_OK ||
        check_settings(game->options, game->option_count, &run->error) != LAM_OK) {
        return run->error.status;
    }
    if (game->tuning_form) {
        own->tuning = run->tuning;
        own->tuning_count = 0;
    }
    if (own->tuning_count > SHELL_MAX_TUNING ||
        (game->tuning_form && !adopt_tuning(run, game->tuning_form, "", game->tuning_offset))) {
        return lam_error_set(&run->error, LAM_LIMIT, "there is no room for the tuning values");
    }
    return check_settings(own->tuning, own->tuning_count, &run->error);
}

static lam_status describe(shell_run *run) {
    if (run->options.task == SHELL_TASK_NAMES) {
        return run->game.match.data
                   ? lam_data_export_names(run->game.match.data(run->session.match), &run->result,
                                           &run->error)
                   : lam_error_set(&run->error, LAM_UNSUPPORTED, "this game has no data files");
    }
    lam_world *world = run->game.match.world(run->session.match);
    const lam_describe_style style =
        run->options.task == SHELL_TASK_GRAPH ? LAM_DESCRIBE_MERMAID : LAM_DESCRIBE_TEXT;
    if (lam_world_describe(world, style, &run->result) != LAM_OK) {
        run->error = *lam_world_error(world);
        return LAM_FAILED;
    }
    return LAM_OK;
}

/* Sleeps until a tick is due, and returns when the next is. Lost time is not made up, since a burst
 * of ticks would leave another process behind. */
static double keep_pace(double due, double interval) {
    const double now = lam_clock_seconds();
    if (now < due) {
        SDL_Delay((uint32_t)((due - now) * 1000));
    }
    return fmax(due, now - interval) + interval;
}

static lam_status run_headless(shell_run *run) {
    const double pace = run->options.pace > 0 ? run->options.pace : run->options.nats != NULL;
    lam_status status = shell_run_begin(run, SHELL_PLAYING, run->options.recipe.seed);
    for (double due = 0; status == LAM_OK && !shell_run_is_done(run);) {
        due = pace > 0 ? keep_pace(due, 1 / (pace * run->game.tick_rate)) : 0;
        status = shell_run_tick(run);
    }
    if (status != LAM_OK) {
        return status;
    }
    const bool over = run->game.match.is_over(run->session.match);
    if (!over && run->options.seconds < 0 && !run->options.replay &&
        run->session.tick >= run->game.longest_seconds * run->game.tick_rate) {
        fprintf(stderr,
                "lamina-%s: stopped after %u s of game time; --seconds sets another limit\n",
                run->game.name, run->game.longest_seconds);
    }
    if (shell_inspect_open(run) != LAM_OK) {
        return LAM_FAILED;
    }
    if (run->view) {
        const shell_hud hud = {
            .frame = {over ? SHELL_OVER : SHELL_PLAYING, 1, shell_session_seconds(&run->session),
                      run->next.human, run->options.overlay, run->options.watch},
        };
        if (shell_inspect_fit(run, NULL) != LAM_OK) {
            return LAM_FAILED;
        }
        shell_inspect_draw(run, &hud);
    }
    return LAM_OK;
}

static lam_status play(shell_run *run) {
    const shell_options *options = &run->options;
    if (options->screenshot &&
        shell_file_check_writable(options->screenshot, &run->error) != LAM_OK) {
        return run->error.status;
    }
    if (!options->headless || options->screenshot) {
        run->canvas =
            lam_canvas_create(&(lam_canvas_def){options->width, options->height}, &run->error);
        if (!run->canvas) {
            return run->error.status;
        }
    }
    if (shell_inspect_begin(run) != LAM_OK || shell_log_begin(run) != LAM_OK) {
        return run->error.status;
    }
    const lam_status status = options->headless ? run_headless(run) : shell_run_window(run);
    /* A run that failed keeps its recording, which is the way to see the failure again. */
    const bool ended = !run->is_lost && shell_run_end(run) == LAM_OK;
    if (shell_log_finish(run) != LAM_OK || !ended || status != LAM_OK) {
        return LAM_FAILED;
    }
    if (run->matches == 0) {
        shell_session_report(&run->session, options->json, &run->result);
    }
    if (!options->headless && !options->json) {
        run->result.size = 0;
    }
    return options->screenshot
               ? lam_canvas_save_png(shell_inspect_page(run), options->screenshot, &run->error)
               : LAM_OK;
}

static lam_status do_task(shell_run *run) {
    if (run->options.task != SHELL_TASK_PLAY) {
        return describe(run);
    }
    return run->options.question_count > 0 ? shell_answer_questions(run) : play(run);
}

static lam_status perform(shell_run *run) {
    const shell_task task = run->options.task;
    if (task == SHELL_TASK_HELP) {
        shell_print_usage(&run->game);
    } else if (task == SHELL_TASK_VERSION) {
        printf("lamina-%s %d.%d.%d\n", run->game.name, LAM_VERSION_MAJOR, LAM_VERSION_MINOR,
               LAM_VERSION_PATCH);
    } else if (shell_run_prepare(run) != LAM_OK || do_task(run) != LAM_OK) {
        return LAM_FAILED;
    }
    if (run->result.failed) {
        return lam_error_set(&run->error, LAM_NO_MEMORY, "out of memory for the result");
    }
    if (run->result.size > 0) {
        fwrite(run->result.bytes, 1, run->result.size, stdout);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return lam_error_set(&run->error, LAM_UNSUPPORTED, "cannot write the result: %s",
                             strerror(errno));
    }
    return LAM_OK;
}

lam_status shell_run_open(shell_run *run, const shell_game *game, int count, char **arguments) {
    lam_status status = adopt_game(run, game);
    if (status == LAM_OK) {
        status = shell_options_read(&run->options, &run->game, count, arguments, &run->error);
        run->bad_usage = status == LAM_INVALID;
    }
    return status;
}

int shell_main(const shell_game *game, int count, char **arguments) {
    shell_run run = {0};
    lam_status status = shell_run_open(&run, game, count, arguments);
    if (status == LAM_OK) {
        status = perform(&run);
    }
    if (status != LAM_OK) {
        fprintf(stderr, "lamina-%s: %s%s\n", game->name, run.error.message,
                run.bad_usage ? " (see --help)" : "");
    }
    const int failure = run.bad_usage ? SHELL_EXIT_USAGE : SHELL_EXIT_FAILED;
    shell_run_release(&run);
    return status == LAM_OK ? EXIT_SUCCESS : failure;
}
