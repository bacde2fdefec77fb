#include "rules.h"

enum {
    STRIDE = ROWS + 1,
    CENTRE = COLUMNS / 2,
};

static const uint64_t first_column = (UINT64_C(1) << ROWS) - 1;
static const uint64_t bottom_row =
    ((UINT64_C(1) << STRIDE * COLUMNS) - 1) / ((UINT64_C(1) << STRIDE) - 1);

/* From a cell to the next in a line: up, across, and along each diagonal. */
static const uint32_t directions[] = {1, STRIDE, STRIDE - 1, STRIDE + 1};

static uint64_t column_cells(uint32_t column) {
    return first_column << column * STRIDE;
}

static uint64_t taken_cells(const board *position) {
    return position->stones[0] | position->stones[1];
}

static uint64_t empty_cells(const board *position) {
    return (bottom_row * first_column) ^ taken_cells(position);
}

/* Adding one to a column carries up to its lowest empty cell. */
static uint64_t playable_cells(const board *position) {
    return (taken_cells(position) + bottom_row) & empty_cells(position);
}

static int32_t count_cells(uint64_t cells) {
    int32_t count = 0;
    for (; cells; cells &= cells - 1) {
        count++;
    }
    return count;
}

/* The cells, taken or not, that would make a line of four with three of these stones. */
static uint64_t completions(uint64_t stones) {
    uint64_t cells = 0;
    for (uint32_t index = 0; index < LAM_COUNT(directions); index++) {
        const uint32_t step = directions[index];
        const uint64_t two_behind = (stones << step) & (stones << 2 * step);
        const uint64_t two_ahead = (stones >> step) & (stones >> 2 * step);
        cells |= two_behind & ((stones << 3 * step) | (stones >> step));
        cells |= two_ahead & ((stones >> 3 * step) | (stones << step));
    }
    return cells;
}

static uint32_t mover(const board *position) {
    return position->count % 2;
}

static uint64_t threats(const board *position, uint32_t side) {
    return completions(position->stones[side]) & empty_cells(position);
}

static uint64_t winning_cells(const board *position) {
    return threats(position, mover(position)) & playable_cells(position);
}

/* Where the mover can play and not lose to the very next stone. */
static uint64_t safe_cells(const board *position) {
    const uint64_t dangers = threats(position, 1 - mover(position));
    const uint64_t urgent = dangers & playable_cells(position);
    if (count_cells(urgent) > 1) {
        return 0;
    }
    return (urgent ? urgent : playable_cells(position)) & ~(dangers >> 1);
}

bool board_has_room(const board *position, uint32_t column) {
    return (empty_cells(position) & column_cells(column)) != 0;
}

bool board_has_stone(const board *position, uint32_t side, uint32_t column, uint32_t row) {
    return (position->stones[side] >> (column * STRIDE + row) & 1) != 0;
}

void board_drop(board *position, uint32_t column) {
    position->stones[mover(position)] |= playable_cells(position) & column_cells(column);
    position->count++;
}

bool board_is_won(const board *position) {
    const uint64_t stones = position->stones[1 - mover(position)];
    uint64_t fours = 0;
    for (uint32_t index = 0; index < LAM_COUNT(directions); index++) {
        const uint64_t pairs = stones & (stones >> directions[index]);
        fours |= pairs & (pairs >> 2 * directions[index]);
    }
    return fours != 0;
}

bool board_is_over(const board *position) {
    return position->count == CELLS || board_is_won(position);
}

static lam_search_turn whose_turn(void *user, const void *position) {
    (void)user;
    if (board_is_over(position)) {
        return LAM_SEARCH_OVER;
    }
    return mover(position) == 0 ? LAM_SEARCH_FIRST : LAM_SEARCH_SECOND;
}

/* The moves worth trying. When all lose at once, blocking one threat at least looks like a try. */
static uint64_t candidate_cells(const board *position) {
    uint64_t cells = winning_cells(position);
    cells = cells ? cells : safe_cells(position);
    cells = cells ? cells : threats(position, 1 - mover(position)) & playable_cells(position);
    return cells ? cells : playable_cells(position);
}

/* The hint favours moves that make threats, and then the middle, which lies on the most lines. */
static uint32_t list_moves(void *user, const void *subject, lam_search_move *moves,
                           uint32_t capacity) {
    (void)user;
    const board *position = subject;
    const uint64_t candidates = candidate_cells(position);
    uint32_t count = 0;
    for (uint32_t column = 0; column < COLUMNS && count < capacity; column++) {
        const uint64_t cell = candidates & column_cells(column);
        if (cell) {
            const uint64_t stones = position->stones[mover(position)] | cell;
            const int32_t made = count_cells(completions(stones) & (empty_cells(position) ^ cell));
            const uint32_t off_centre = column > CENTRE ? column - CENTRE : CENTRE - column;
            moves[count++] = (lam_search_move){column, made * COLUMNS - (int32_t)off_centre};
        }
    }
    return count;
}

static void play_move(void *user, void *position, uint32_t move) {
    (void)user;
    board_drop(position, move);
}

/* The first side's score if the game's `count`th stone wins it; a draw if there is no such stone.
 */
static int32_t score_of_win(uint32_t count) {
    const int32_t score = count > CELLS ? 0 : WIN_SCORE - (int32_t)(count + 1) / 2;
    return count % 2 == 1 ? score : -score;
}

static int32_t promise(const board *position, uint32_t side) {
    const int32_t threat_worth = 4; /* in stones of the middle column */
    return threat_worth * count_cells(threats(position, side)) +
           count_cells(position->stones[side] & column_cells(CENTRE));
}

static int32_t score_board(void *user, const void *subject) {
    const board *position = subject;
    const int32_t unit = *(const int32_t *)user;
    if (board_is_over(position)) {
        return board_is_won(position) ? unit * score_of_win(position->count) : 0;
    }
    const int32_t lead = promise(position, 0) - promise(position, 1);
    return lead >= unit ? unit - 1 : lead <= -unit ? 1 - unit : lead;
}

/* The score lies between the soonest wins that each side can still have. */
static void bound_score(void *user, const void *subject, lam_search_range *range) {
    const board *position = subject;
    const int32_t unit = *(const int32_t *)user;
    int32_t best = score_of_win(position->count + 3);
    int32_t worst = score_of_win(position->count + 4);
    if (winning_cells(position)) {
        best = worst = score_of_win(position->count + 1);
    } else if (!safe_cells(position)) {
        best = worst = score_of_win(position->count + 2);
    }
    range->least = unit * (best < worst ? best : worst);
    range->most = unit * (best < worst ? worst : best);
}

/* The first side's stones, and a mark above each column's top stone: no two boards share that. */
static uint64_t key_of(void *user, const void *subject) {
    (void)user;
    const board *position = subject;
    return position->stones[0] | (taken_cells(position) + bottom_row);
}

static const lam_field board_fields[] = {
    LAM_FIELD(board, stones, LAM_UINT64),
    LAM_FIELD(board, count, LAM_UINT32),
};
static const lam_table board_table = LAM_TABLE(board, board_fields);

lam_search_game connect4_game(int32_t *unit) {
    return (lam_search_game){
        .position = &board_table,
        .turn = whose_turn,
        .moves = list_moves,
        .play = play_move,
        .score = score_board,
        .bounds = bound_score,
        .key = key_of,
        .unique_keys = true,
        .score_limit = *unit * WIN_SCORE,
        .max_moves = COLUMNS,
        .user = unit,
    };
}
