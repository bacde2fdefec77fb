/* Game search: the best move in a turn-based game of two sides, with or without dice.
 *
 *     static const lam_search_game nim = {&pile_table, whose_turn, list_takes, take, score};
 *
 *     lam_search *search = lam_search_create(&(lam_search_def){.game = &nim}, &error);
 *     lam_search_begin(search, &pile, NULL, &error);
 *     lam_search_result result = lam_search_run(search, 10000, &error); // again next frame
 *     if (result.outcome == LAM_SEARCH_SOLVED || result.outcome == LAM_SEARCH_BEST_SO_FAR) {
 *         take(NULL, &pile, result.move);
 *     }
 *
 * Scores are whole numbers, and always the first side's: it wants them high, the second side low.
 * The score at a depth is exactly that of plain expectiminimax to that depth, where every move and
 * every outcome of chance counts as one, and an average is rounded toward zero. Pruning, ordering
 * and the cache change only the steps taken, and which of equally good moves is found. How the
 * steps are sliced changes nothing.
 *
 * Only creating allocates. A search is for one thread at a time; any number may share one game.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_SEARCH_H
#define LAMINA_TECHNIQUES_DECIDE_SEARCH_H

#include <lamina/base/archive.h>

enum {
    LAM_SEARCH_MAX_DEPTH = 250,
    LAM_SEARCH_MAX_MOVES = 1024,
    LAM_SEARCH_MAX_SCORE = 1000000000,
    LAM_SEARCH_MAX_WEIGHT = 1000000,
    LAM_SEARCH_MAX_CACHE = 1 << 28,
};

/* Sides need not alternate. */
typedef enum lam_search_turn {
    LAM_SEARCH_FIRST,
    LAM_SEARCH_SECOND,
    LAM_SEARCH_CHANCE,
    LAM_SEARCH_OVER,
} lam_search_turn;

typedef struct lam_search_move {
    uint32_t id; /* the game's own code; best if it means a like move in every position */
    /* For a side, a hint: higher is tried sooner. For chance, the odds against the other outcomes,
     * from 0 (never) to LAM_SEARCH_MAX_WEIGHT. */
    int32_t weight;
} lam_search_move;

typedef struct lam_search_range {
    int32_t least;
    int32_t most;
} lam_search_range;

/* The rules. A position is a struct with no pointers, which the search copies, so moves are never
 * undone. Each answer must depend on the position alone: a rule on repetition keeps its count
 * there. */
typedef struct lam_search_game {
    const lam_table *position; /* every field that the callbacks read */
    lam_search_turn (*turn)(void *user, const void *position);

    /* Writes at most `capacity` moves, and returns how many there are. With none the game is over,
     * so a pass is a move. Moves that are surely no better than a listed one may be left out. */
    uint32_t (*moves)(void *user, const void *position, lam_search_move *moves, uint32_t capacity);
    void (*play)(void *user, void *position, uint32_t move);

    /* The result of a game that is over, else an estimate of it. */
    int32_t (*score)(void *user, const void *position);

    /* Optional: narrows `range`, which starts as all scores, to what best play can still give in a
     * game that is not over. The position's score is held within it, at any depth. */
    void (*bounds)(void *user, const void *position, lam_search_range *range);

    /* Optional: a quicker hash than that of the table. The cache compares whole positions, so equal
     * keys do no harm. With `unique_keys` it keeps keys alone, and the game promises that positions
     * with one key have one score for the side to move. */
    uint64_t (*key)(void *user, const void *position);
    bool unique_keys;

    int32_t score_limit; /* no score is further from 0; the tighter, the more chance is pruned.
                            Default LAM_SEARCH_MAX_SCORE */
    uint32_t max_moves;  /* in one position; default 64 */
    uint32_t revision;   /* change it with the rules or the estimate, and old saves are refused */
    void *user;
} lam_search_game;

typedef enum lam_search_order {
    LAM_SEARCH_ORDER_LEARNED, /* the last best move, then by hint, then by success elsewhere */
    LAM_SEARCH_ORDER_HINTED,  /* the last best move, then by hint, then as listed */
    LAM_SEARCH_ORDER_LISTED,
} lam_search_order;

typedef struct lam_search_def {
    const lam_search_game *game; /* copied; its table and `user` must outlive the search */
    uint32_t max_depth;          /* default 64 */
    uint32_t cache_size;         /* positions, rounded up to a power of two; default 16,384 */
    bool no_cache;
    lam_search_order order;
    lam_allocator allocator;
} lam_search_def;

typedef struct lam_search_request {
    uint32_t depth; /* stop after this one; default max_depth */

    /* Go to the full depth at once and close in on the score with yes-or-no questions, in place of
     * deepening by one move at a time. Quicker where the end of the game is in reach, but there
     * may be no good move until late. */
    bool exact;

    uint32_t line_length; /* moves of the principal line to find, at most; default 1 */
} lam_search_request;

typedef enum lam_search_outcome {
    LAM_SEARCH_NO_MOVE,     /* the game is over, chance is to move, or nothing was begun */
    LAM_SEARCH_PENDING,     /* too few steps so far to name a move */
    LAM_SEARCH_BEST_SO_FAR, /* more steps or more depth might change the move or the score */
    LAM_SEARCH_SOLVED,      /* a best move and the true score, which rest on no estimate */
    LAM_SEARCH_FAILED,      /* a callback broke its contract */
} lam_search_outcome;

typedef struct lam_search_result {
    lam_search_outcome outcome;
    bool finished; /* more steps would change nothing */
    uint32_t move;
    int32_t score;          /* what `move` secures; with no move, the position's own score */
    lam_search_range range; /* holds the best score; wider than it only amid an exact search */
    uint32_t depth;         /* that the move and score are for */
    uint64_t steps;         /* since the search was begun */

    /* Best play by both sides, starting with `move`, up to chance, the end or the depth. It belongs
     * to the search, and changes as that runs. */
    const uint32_t *line;
    uint32_t line_count;
} lam_search_result;

typedef struct lam_search lam_search;

LAM_API lam_search *lam_search_create(const lam_search_def *def, lam_error *error);
LAM_API void lam_search_destroy(lam_search *search);

/* Drops any search under way and starts on a copy of `position`, keeping the cache. `request` may
 * be NULL. After a failure nothing is under way. */
LAM_API lam_status lam_search_begin(lam_search *search, const void *position,
                                    const lam_search_request *request, lam_error *error);

/* Goes on for at most `steps`, and says how things stand; 0 only asks. A step visits one position.
 * `error` is written by the call in which the search fails. Callbacks must not use the search. */
LAM_API lam_search_result lam_search_run(lam_search *search, uint64_t steps, lam_error *error);

/* Makes the search as new. Needed when the callbacks' answers change. */
LAM_API void lam_search_clear(lam_search *search);

/* Hashes, saves or loads the work under way, the cache and what ordering has learned, so a loaded
 * search goes on step for step. Loading allocates nothing, may call `turn`, and refuses a search of
 * another definition; if it fails, the search is cleared. */
LAM_API void lam_search_transfer(lam_search *search, lam_archive *archive);

#endif
