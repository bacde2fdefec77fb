/* Solves positions from lines of "moves" or "moves score". */
#include "commands.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    CACHE_SIZE = 1 << 20 /* 24 MiB */
};

typedef struct solver {
    const options *chosen;
    const console *streams;
    lam_search *search;
    const char *file;
    uint64_t line_number;
    uint64_t solved;
    uint64_t compared;
    uint64_t agreed;
    uint64_t steps;
    bool has_faults;
} solver;

static void complain(solver *work, const char *format, ...) LAM_PRINTF(2, 3);

static void complain(solver *work, const char *format, ...) {
    FILE *errors = work->streams->errors;
    fprintf(errors, "%s:%" PRIu64 ": ", work->file, work->line_number);
    va_list values;
    va_start(values, format);
    vfprintf(errors, format, values);
    va_end(values);
    fputc('\n', errors);
    work->has_faults = true;
}

static bool read_moves(solver *work, const char *moves, board *position) {
    for (; *moves; moves++) {
        const uint32_t number = position->count + 1;
        const uint32_t column = (uint32_t)(*moves - '1');
        if (*moves < ' ' || *moves > '~') {
            complain(work, "move %u is the byte 0x%02X; columns are 1 to %d", number,
                     (unsigned char)*moves, COLUMNS);
        } else if (column >= COLUMNS) {
            complain(work, "move %u is '%c'; columns are 1 to %d", number, *moves, COLUMNS);
        } else if (board_is_won(position)) {
            complain(work, "move %u comes after the game was won", number);
        } else if (!board_has_room(position, column)) {
            complain(work, "move %u is in column %c, which is full", number, *moves);
        } else {
            board_drop(position, column);
            continue;
        }
        return false;
    }
    return true;
}

static bool read_score(solver *work, const char *text, int32_t *score) {
    char *end;
    const long number = strtol(text, &end, 10);
    if (*end == ' ' && end != text) {
        complain(work, "there is more after the score; a line is \"moves\" or \"moves score\"");
        return false;
    }
    if (*end || number <= -WIN_SCORE || number >= WIN_SCORE) {
        complain(work, "the score must be a whole number from %d to %d", 1 - WIN_SCORE,
                 WIN_SCORE - 1);
        return false;
    }
    *score = (int32_t)number;
    return true;
}

/* Prints the score for the side to move, and compares it with `expected` unless that is NULL. */
static void solve_board(solver *work, const char *moves, const board *position,
                        const int32_t *expected) {
    const options *chosen = work->chosen;
    const lam_search_request request = {.exact = true,
                                        .line_length = chosen->shows_line ? CELLS : 1};
    lam_error error = {0};
    lam_search_begin(work->search, position, &request, &error);
    const lam_search_result result =
        lam_search_run(work->search, chosen->steps ? chosen->steps : UINT64_MAX, &error);
    work->steps += result.steps;
    work->compared += expected != NULL;
    if (error.status != LAM_OK) {
        complain(work, "%s", error.message);
        return;
    }
    const bool is_second = position->count % 2 == 1;
    const int32_t least = is_second ? -result.range.most : result.range.least;
    const int32_t most = is_second ? -result.range.least : result.range.most;
    if (!result.finished) {
        complain(work, "not finished in %" PRIu64 " steps; the score is from %d to %d",
                 result.steps, (int)least, (int)most);
        return;
    }
    work->solved++;
    FILE *output = work->streams->output;
    fprintf(output, "%s %d", moves, (int)least);
    for (uint32_t index = 0; chosen->shows_line && index < result.line_count; index++) {
        fprintf(output, "%s%u", index == 0 ? " # " : "", result.line[index] + 1);
    }
    fputc('\n', output);
    fflush(output);
    if (expected && *expected != least) {
        complain(work, "the score is %d, but the line says %d", (int)least, (int)*expected);
    } else if (expected) {
        work->agreed++;
    }
}

static void solve_line(solver *work, char *text) {
    char *score_text = strchr(text, ' ');
    if (score_text) {
        *score_text++ = 0;
    }
    board position = {0};
    int32_t expected = 0;
    if (read_moves(work, text, &position) &&
        (!score_text || read_score(work, score_text, &expected))) {
        solve_board(work, text, &position, score_text ? &expected : NULL);
    }
}

static void complain_of_file(solver *work, const char *name) {
    fprintf(work->streams->errors, "%s: cannot be read: %s\n", name, strerror(errno));
    work->has_faults = true;
}

static void solve_stream(solver *work, FILE *file, const char *name) {
    work->file = name;
    work->line_number = 0;
    for (text_line line; read_line(file, &line);) {
        work->line_number++;
        if (line.is_binary) {
            complain(work, "this is not plain text; save it as UTF-8 or ASCII");
            return;
        }
        if (line.is_too_long) {
            complain(work, "the line is too long; a game has at most %d moves", CELLS);
        } else if (line.text[0]) {
            solve_line(work, line.text);
        }
    }
    if (ferror(file)) {
        complain_of_file(work, name);
    }
}

static void solve_file(solver *work, const char *name) {
    if (strcmp(name, "-") == 0) {
        solve_stream(work, work->streams->input, "<stdin>");
        return;
    }
    FILE *file = fopen(name, "rb");
    if (!file) {
        complain_of_file(work, name);
        return;
    }
    solve_stream(work, file, name);
    fclose(file);
}

int connect4_solve(const options *chosen, const char *const *files, int count,
                   const console *streams) {
    int32_t unit = 1;
    const lam_search_game game = connect4_game(&unit);
    const lam_search_def def = {.game = &game, .max_depth = CELLS, .cache_size = CACHE_SIZE};
    lam_error error;
    solver work = {chosen, streams, lam_search_create(&def, &error)};
    if (!work.search) {
        fprintf(streams->errors, "connect4: %s\n", error.message);
        return 1;
    }
    if (count == 0) {
        solve_file(&work, "-");
    }
    for (int index = 0; index < count; index++) {
        solve_file(&work, files[index]);
    }
    lam_search_destroy(work.search);
    fprintf(streams->errors, "%" PRIu64 " solved in %" PRIu64 " steps", work.solved, work.steps);
    if (work.compared > 0) {
        fprintf(streams->errors, "; %" PRIu64 " of %" PRIu64 " given scores agree", work.agreed,
                work.compared);
    }
    fputc('\n', streams->errors);
    return work.has_faults ? 1 : 0;
}
