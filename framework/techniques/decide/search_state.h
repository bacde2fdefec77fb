/* What a game search holds. search.c decides which questions to ask of a position, search_walk.c
 * answers each by alpha-beta, search_cache.c remembers answers, and search_transfer.c saves it all.
 *
 * Inside, a score is that of the side to move (the first side's, for chance) unless it says not.
 */
#ifndef LAMINA_DECIDE_SEARCH_STATE_H
#define LAMINA_DECIDE_SEARCH_STATE_H

#include <lamina/techniques/decide/search.h>

enum {
    /* A score's reach is how many moves deep its proof goes, and it holds at that depth and any
     * greater. This reach marks one that rests on an estimate, and holds at its own depth only. */
    REACH_ESTIMATED = UINT8_MAX,
    HISTORY_BITS = 8,
    HISTORY_SLOTS = 1 << HISTORY_BITS,
    BUCKET_SIZE = 2, /* one entry for the deepest position, one for the latest */
};

typedef struct search_value {
    int32_t score;
    uint8_t reach;
} search_value;

typedef struct search_entry {
    uint64_t key;
    int32_t least;
    int32_t most;
    uint32_t move;
    uint8_t least_reach;
    uint8_t most_reach;
    uint8_t depth;
    uint8_t age; /* of the search that wrote it; 0 if empty */
} search_entry;

typedef struct search_cache {
    search_entry *entries;
    uint8_t *positions; /* one for each entry, unless keys are unique */
    uint32_t size;
    uint8_t age;
} search_cache;

/* One position on the way down. Scores at or outside the window are only bounds. */
typedef struct search_frame {
    uint64_t key;
    int32_t alpha; /* the window */
    int32_t beta;
    int32_t least; /* the game's bounds */
    int32_t most;
    int32_t best;
    uint32_t best_move;
    uint32_t move_count;
    uint32_t next; /* the move being tried */
    uint8_t turn;
    uint8_t reach;
    bool is_scouting; /* asking only whether this move beats the best */

    /* For chance. The weights follow from the moves, and are not saved. */
    int64_t sum; /* of weight times score, so far */
    int64_t total_weight;
    int64_t weight_left; /* this outcome's included */
} search_frame;

typedef struct search_progress {
    uint64_t steps;
    uint32_t last_depth;
    uint32_t line_length;
    uint32_t depth; /* of this round */
    uint32_t base;  /* the ply being asked about: 0, or further along the principal line */
    uint32_t ply;   /* the next to visit */
    int32_t low;    /* its window, in the first side's scores */
    int32_t high;

    /* The answer so far. `secured` is what line[0] is sure of. */
    int32_t secured;
    int32_t ceiling;
    int32_t floor; /* the game's own bound, for which no move is known */
    uint32_t answer_depth;
    uint32_t line_count;
    uint8_t outcome;
    bool is_secured_proven;
    bool is_ceiling_proven;
    bool is_second; /* to move at the root */
    bool is_exact;
    bool is_running;
} search_progress;

struct lam_search {
    lam_search_game game;
    lam_allocator allocator;
    uint32_t max_depth;
    lam_search_order order;

    search_progress progress;
    search_cache cache;
    uint32_t history[2][HISTORY_SLOTS]; /* by side and move: how much it has cut off */

    /* Each of these has a place for every ply from 0 to max_depth. */
    search_frame *frames;
    uint8_t *positions;
    lam_search_move *moves;
    uint32_t *line;
};

static inline void *position_at(const lam_search *search, uint32_t ply) {
    return search->positions + (size_t)ply * search->game.position->size;
}

static inline lam_search_move *moves_at(const lam_search *search, uint32_t ply) {
    return search->moves + (size_t)ply * search->game.max_moves;
}

static inline int32_t higher(int32_t first, int32_t second) {
    return first > second ? first : second;
}

static inline int32_t lower(int32_t first, int32_t second) {
    return first < second ? first : second;
}

/* Turns the first side's scores into the mover's, and back. */
static inline lam_search_range range_for(bool is_second, lam_search_range range) {
    return is_second ? (lam_search_range){-range.most, -range.least} : range;
}

/* Checks a definition, and fills in all of a zeroed search but its memory. */
lam_status lami_search_define(lam_search *search, const lam_search_def *def, lam_error *error);

/* For a search whose memory is saved by other means than lam_search_transfer(). */
typedef struct search_tables {
    const lam_table *progress, *frame, *move, *entry;
} search_tables;

search_tables lami_search_tables(void);

/* A hash of all that saved work depends on. */
uint64_t lami_search_fingerprint(const lam_search *search);

/* Whether the work under way is safe to go on with. It also works out what the tables leave out. */
bool lami_search_can_go_on(lam_search *search);

/* The game's answers, checked, in the first side's scores. Each returns false if it was at fault.
 */
bool lami_search_turn(const lam_search *search, uint32_t ply, lam_search_turn *turn,
                      lam_error *error);
bool lami_search_score(const lam_search *search, uint32_t ply, int32_t *score, lam_error *error);
bool lami_search_bounds(const lam_search *search, uint32_t ply, lam_search_range *range,
                        lam_error *error);

/* Fills in the moves of the frame at `ply`, in the order to try them. `favourite` may be NULL. */
bool lami_search_list(lam_search *search, uint32_t ply, const uint32_t *favourite,
                      lam_error *error);

/* Notes that a move cut the search off with `depth` to go. */
void lami_search_reward(lam_search *search, uint8_t turn, uint32_t move, uint32_t depth);

/* Makes the position at `ply` + 1. */
void lami_search_play(lam_search *search, uint32_t ply, uint32_t move);

typedef enum search_walk {
    WALK_UNFINISHED,
    WALK_ANSWERED, /* the frame at the base holds the answer; it has no moves if none was tried */
    WALK_FAILED,
} search_walk;

/* Visits positions until the base is answered or the count of steps reaches `last_step`. */
search_walk lami_search_walk(lam_search *search, uint64_t last_step, lam_error *error);

/* The entry for the position at `ply`, whose frame has its key; or NULL. */
search_entry *lami_search_recall(const lam_search *search, uint32_t ply);

/* Remembers the score that the frame at `ply` came to. */
void lami_search_remember(lam_search *search, uint32_t ply, search_value value);

#endif
