/* Connect Four, and how it is described to the search. */
#ifndef CONNECT4_RULES_H
#define CONNECT4_RULES_H

#include <lamina/techniques/decide/search.h>

enum {
    COLUMNS = 7,
    ROWS = 6,
    CELLS = COLUMNS * ROWS,
    /* A win scores this less the winner's stones, so a quicker one scores more. */
    WIN_SCORE = CELLS / 2 + 1,
};

/* Start from {0}. Each column is seven bits from the bottom up; the seventh stays empty, so that no
 * line wraps into the next column. */
typedef struct board {
    uint64_t stones[2]; /* the first side's and the second's */
    uint32_t count;
} board;

/* Columns and rows count from 0, and so do sides. */
bool board_has_room(const board *position, uint32_t column);
bool board_has_stone(const board *position, uint32_t side, uint32_t column, uint32_t row);
void board_drop(board *position, uint32_t column);
bool board_is_won(const board *position); /* by the side that moved last */
bool board_is_over(const board *position);

/* Scores are multiplied by `*unit`, which leaves room for estimates between a draw and the slowest
 * win. Solving needs none, and takes a unit of 1. It must outlive the search. */
lam_search_game connect4_game(int32_t *unit);

#endif
