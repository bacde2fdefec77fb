/* Seeded random games, and their scores by plain expectiminimax. A position is the number of a
 * node, and moves skip ahead by varying amounts, so one position is met at many depths. */
#ifndef TESTS_SEARCH_GAMES_H
#define TESTS_SEARCH_GAMES_H

#include <lamina/techniques/decide/search.h>

enum {
    GAME_NODES = 40,
    GAME_BRANCHES = 4,
    GAME_DEPTH = GAME_NODES, /* a game with no cycles has ended by then */
};

typedef struct game_node {
    lam_search_turn turn;
    int32_t score;
    lam_search_range bounds;
    uint32_t move_count;
    lam_search_move moves[GAME_BRANCHES];
    uint32_t targets[GAME_BRANCHES]; /* by move id */
} game_node;

typedef struct random_game {
    game_node nodes[GAME_NODES];
    int32_t scores[GAME_DEPTH + 1][GAME_NODES]; /* by depth */
    int32_t limit;
    bool has_cycles;
    bool has_bounds; /* true of best play, and so at odds with some estimates */
    uint64_t visits;
} random_game;

/* The seed also picks whether it has chance, cycles and bounds, and how wide its scores are. It
 * starts at node 0, with a side to move. */
void random_game_make(random_game *game, uint64_t seed);
lam_search_game random_game_rules(random_game *game);

/* One of the ways to search it: by order, cache size and kind of key. */
lam_search *random_game_search(random_game *game, uint32_t variant);

enum {
    SEARCH_VARIANTS = 3 * 5
};

uint64_t hash_search(lam_search *search);

#endif
