/* A game between a person and the search. */
#include "commands.h"

#include <string.h>

enum {
    DEFAULT_STEPS = 2000000,
    CACHE_SIZE = 1 << 18,
    SCORE_UNIT = 100, /* more than any estimate needs */
};

static void draw(const board *position, FILE *output) {
    fputc('\n', output);
    for (uint32_t row = ROWS; row-- > 0;) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            fputs(board_has_stone(position, 0, column, row)   ? " X"
                  : board_has_stone(position, 1, column, row) ? " O"
                                                              : " .",
                  output);
        }
        fputc('\n', output);
    }
    fputs(" 1 2 3 4 5 6 7\n\n", output);
}

/* Returns false if the person leaves. */
static bool ask_person(const board *position, const console *streams, uint32_t *column) {
    draw(position, streams->output);
    for (;;) {
        fprintf(streams->output, "Your move as %c (1 to %d, or q): ", "XO"[position->count % 2],
                COLUMNS);
        fflush(streams->output);
        text_line line;
        if (!read_line(streams->input, &line) || line.text[0] == 'q' || line.text[0] == 'Q') {
            fputc('\n', streams->output);
            return false;
        }
        *column = (uint32_t)(line.text[0] - '1');
        if (strlen(line.text) != 1 || *column >= COLUMNS) {
            fputs("That is not a column.\n", streams->output);
        } else if (!board_has_room(position, *column)) {
            fputs("That column is full.\n", streams->output);
        } else {
            return true;
        }
    }
}

static bool ask_search(lam_search *search, const board *position, uint64_t steps, FILE *output,
                       uint32_t *column, lam_error *error) {
    lam_search_begin(search, position, NULL, error);
    lam_search_result result = lam_search_run(search, steps, error);
    while (result.outcome == LAM_SEARCH_PENDING) {
        result = lam_search_run(search, 1, error);
    }
    if (result.outcome == LAM_SEARCH_FAILED) {
        return false;
    }
    *column = result.move;
    if (result.outcome == LAM_SEARCH_SOLVED) {
        const int32_t score = position->count % 2 == 0 ? result.score : -result.score;
        fprintf(output, "I play %u. With best play %s.\n", *column + 1,
                score > 0   ? "I will win"
                : score < 0 ? "you will win"
                            : "it is a draw");
    } else {
        fprintf(output, "I play %u, looking to depth %u.\n", *column + 1, result.depth);
    }
    return true;
}

int connect4_play(const options *chosen, const console *streams) {
    int32_t unit = SCORE_UNIT;
    const lam_search_game game = connect4_game(&unit);
    const lam_search_def def = {.game = &game, .max_depth = CELLS, .cache_size = CACHE_SIZE};
    const uint64_t steps = chosen->steps ? chosen->steps : DEFAULT_STEPS;
    const uint32_t person = chosen->goes_second ? 1 : 0;
    lam_error error = {0};
    lam_search *search = lam_search_create(&def, &error);
    board position = {0};
    while (search && !board_is_over(&position)) {
        uint32_t column = 0;
        if (position.count % 2 == person
                ? !ask_person(&position, streams, &column)
                : !ask_search(search, &position, steps, streams->output, &column, &error)) {
            break;
        }
        board_drop(&position, column);
    }
    lam_search_destroy(search);
    if (error.status != LAM_OK) {
        fprintf(streams->errors, "connect4: %s\n", error.message);
        return 1;
    }
    if (board_is_over(&position)) {
        draw(&position, streams->output);
        fputs(!board_is_won(&position)       ? "A draw.\n"
              : position.count % 2 == person ? "I win.\n"
                                             : "You win.\n",
              streams->output);
    }
    return 0;
}
