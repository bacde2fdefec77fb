/* What a session writes: its recording, its saves, its trace and its lessons. */
#include "session.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct numbered_path {
    char text[SHELL_PATH_LENGTH + 16];
} numbered_path;

static numbered_path number_path(const char *path, uint32_t number) {
    numbered_path numbered;
    if (number > 1) {
        snprintf(numbered.text, sizeof numbered.text, "%s.%u", path, number);
    } else {
        snprintf(numbered.text, sizeof numbered.text, "%s", path);
    }
    return numbered;
}

static lam_status refuse_rows(const shell_trace *rows, lam_error *error) {
    return lam_error_set(error, LAM_UNSUPPORTED, "cannot write '%.200s': %s", rows->path,
                         strerror(errno));
}

static void begin_file(shell_session *session, lam_writer *bytes) {
    shell_recording_begin(bytes, session->game, &session->recipe,
                          session->game->match.world(session->match), &session->first_edition);
    for (uint32_t i = 0; i < session->changes_made; i++) {
        shell_recording_add_change(bytes, &session->changes[i]);
    }
    bytes->failed |= session->first_edition.failed;
}

static lam_status open_output(const shell_session *session, shell_output *output, const char *path,
                              lam_error *error) {
    return path ? shell_output_open(output, number_path(path, session->number).text, error)
                : LAM_OK;
}

/* ---- The trace and the lessons ---- */

/* Does nothing if the option was not given, or the file is open. */
static lam_status open_rows(const shell_session *session, const shell_options *options,
                            shell_trace *rows, const char *mode, lam_error *error) {
    if (!rows->path || rows->file) {
        return LAM_OK;
    }
    rows->file = fopen(number_path(rows->path, session->number).text, mode);
    if (!rows->file) {
        return refuse_rows(rows, error);
    }
    /* In a window there is time to write each row as it comes, for whoever follows the file. */
    setvbuf(rows->file, NULL, options->headless ? _IOFBF : _IOLBF, BUFSIZ);
    return LAM_OK;
}

static void end_lessons(shell_session *session) {
    if (session->lessons) {
        session->game->lessons.destroy(session->lessons);
        session->lessons = NULL;
    }
}

static lam_status open_all_rows(shell_session *session, const shell_options *options,
                                const char *mode, lam_error *error) {
    session->trace.path = options->trace;
    session->lesson_rows.path = options->lessons;
    end_lessons(session);
    if (options->lessons) {
        session->lessons = session->game->lessons.create(session->match, &options->course, error);
        if (!session->lessons) {
            return error->status;
        }
    }
    return open_rows(session, options, &session->trace, mode, error) == LAM_OK
               ? open_rows(session, options, &session->lesson_rows, mode, error)
               : error->status;
}

static void write_headings(const shell_session *session) {
    if (session->trace.file) {
        fputs("time,id,x,y\n", session->trace.file);
    }
    FILE *lessons = session->lesson_rows.file;
    if (lessons) {
        fputs("time", lessons);
        for (uint32_t i = 0; session->game->lessons.column(i); i++) {
            fprintf(lessons, ",%s", session->game->lessons.column(i));
        }
        fputc('\n', lessons);
    }
}

lam_status shell_session_write_rows(shell_session *session, const shell_turn *turn,
                                    lam_error *error) {
    const shell_game *game = session->game;
    if (session->tick <= session->traced) {
        return LAM_OK;
    }
    session->traced = session->tick;
    session->trace.seconds = session->lesson_rows.seconds = shell_session_seconds(session);
    if (session->trace.file && game->match.trace) {
        game->match.trace(session->match, &session->trace);
    }
    return session->lesson_rows.file ? game->lessons.watch(session->lessons, session->match, turn,
                                                           &session->lesson_rows, error)
                                     : LAM_OK;
}

lam_status shell_session_close_rows(shell_session *session, lam_error *error) {
    shell_trace *const tables[] = {&session->trace, &session->lesson_rows};
    lam_status status = LAM_OK;
    end_lessons(session);
    for (uint32_t i = 0; i < LAM_COUNT(tables); i++) {
        FILE *file = tables[i]->file;
        tables[i]->file = NULL;
        const bool failed = file && ferror(file);
        if (file && (fclose(file) != 0 || failed)) {
            status = refuse_rows(tables[i], error);
        }
    }
    return status;
}

/* ---- Beginning, and the recording ---- */

lam_status shell_session_begin_files(shell_session *session, const shell_options *options,
                                     uint32_t number, lam_error *error) {
    session->number = number;
    session->may_save |= options->save != NULL;
    session->first_recorded = session->recorded = session->traced = session->tick;
    if (open_output(session, &session->recording, options->record, error) != LAM_OK ||
        open_output(session, &session->save, options->save, error) != LAM_OK ||
        open_all_rows(session, options, "w", error) != LAM_OK) {
        return error->status;
    }
    write_headings(session);
    if (options->record) {
        begin_file(session, &session->pending);
    }
    return LAM_OK;
}

lam_status shell_session_write_ticks(shell_session *session, lam_error *error) {
    if (!session->recording.file) {
        return LAM_OK;
    }
    const shell_tape *tape = &session->tape;
    if (tape->count > 0 && tape->start + tape->count > session->recorded) {
        shell_recording_add(&session->pending, tape, session->recorded - tape->start);
        session->recorded = tape->start + tape->count;
    }
    return shell_output_write(&session->recording, &session->pending, error);
}

static lam_status seal(shell_output *output, lam_writer *bytes, lam_error *error) {
    shell_recording_end(bytes);
    return shell_output_write(output, bytes, error) == LAM_OK ? shell_output_commit(output, error)
                                                              : error->status;
}

/* ---- Saves ---- */

static lam_status write_save(shell_session *session, shell_output *output, lam_error *error) {
    lam_writer bytes = {0};
    lam_writer state = {0};
    lam_status status = shell_session_save_state(session, &state, error);
    begin_file(session, &bytes);
    if (session->has_checkpoint && !session->checkpoint_is_partial) {
        lam_write_bytes(&bytes, session->checkpoint.bytes, session->checkpoint.size);
        shell_recording_add(&bytes, &session->tape, 0);
        shell_recording_add_state(&bytes, &state);
    } else {
        /* The game as it stands. A block of no ticks says when that is. */
        lam_write_bytes(&bytes, state.bytes, state.size);
        shell_recording_add(&bytes, &(shell_tape){session->tape.table, session->tick}, 0);
    }
    status = status == LAM_OK ? seal(output, &bytes, error) : status;
    shell_output_discard(output);
    lam_writer_release(&bytes);
    lam_writer_release(&state);
    return status;
}

lam_status shell_session_save(shell_session *session, const char *path, lam_error *error) {
    shell_output output;
    return shell_output_open(&output, path, error) == LAM_OK ? write_save(session, &output, error)
                                                             : error->status;
}

/* ---- Going on from the past ---- */

/* A pipe or a device keeps what it was given, and its time goes back. */
static lam_status cut_rows(const shell_session *session, const shell_trace *table,
                           lam_error *error) {
    if (!table->file) {
        return LAM_OK;
    }
    fflush(table->file);
    const numbered_path path = number_path(table->path, session->number);
    FILE *rows = shell_file_is_regular(path.text) ? fopen(path.text, "r") : NULL;
    if (!rows) {
        return LAM_OK;
    }
    const double end = (session->tick + 0.5) / session->game->tick_rate;
    size_t kept = 0;
    char row[BUFSIZ];
    while (fgets(row, sizeof row, rows) && strtod(row, NULL) < end) {
        kept += strlen(row);
    }
    fclose(rows);
    return shell_file_cut(table->file, kept) ? LAM_OK : refuse_rows(table, error);
}

/* A recording that was completed begins again as a copy of itself, without its end. */
static lam_status reopen_recording(shell_session *session, const char *path, lam_error *error) {
    const numbered_path whole = number_path(path, session->number);
    lam_writer *bytes = &session->pending;
    if (!shell_file_is_regular(whole.text)) {
        return LAM_OK;
    }
    if (shell_file_read(whole.text, bytes, error) != LAM_OK) {
        bytes->size = 0;
        return error->status;
    }
    bytes->size -= bytes->size < SHELL_FRAME_SIZE ? bytes->size : SHELL_FRAME_SIZE;
    return open_output(session, &session->recording, path, error);
}

lam_status shell_session_branch(shell_session *session, const shell_options *options,
                                lam_error *error) {
    shell_changes_cut(session->changes, &session->change_count, session->changes_made);
    if (session->number == 0) {
        return LAM_OK;
    }
    if ((options->record && !session->recording.file &&
         reopen_recording(session, options->record, error) != LAM_OK) ||
        (!session->save.file &&
         open_output(session, &session->save, options->save, error) != LAM_OK) ||
        open_all_rows(session, options, "a", error) != LAM_OK ||
        cut_rows(session, &session->trace, error) != LAM_OK ||
        cut_rows(session, &session->lesson_rows, error) != LAM_OK ||
        shell_session_write_ticks(session, error) != LAM_OK) {
        return error->status;
    }
    if (session->recording.file) {
        shell_recording_add_cut(&session->pending, session->tick, session->changes_made);
    }
    session->recorded = session->traced = session->tick;
    /* Its checkpoint must follow any change that is now made before the first tick. */
    session->recording_has_start &= session->tick > session->first_recorded;
    return shell_session_write_ticks(session, error);
}

lam_status shell_session_end_files(shell_session *session, lam_error *error) {
    if (session->recording.file &&
        (shell_session_write_ticks(session, error) != LAM_OK ||
         seal(&session->recording, &session->pending, error) != LAM_OK)) {
        return error->status;
    }
    if (session->save.file && write_save(session, &session->save, error) != LAM_OK) {
        return error->status;
    }
    return shell_session_close_rows(session, error);
}
