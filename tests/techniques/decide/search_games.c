#include "search_games.h"

#include "support/harness.h"

#include <lamina/base/random.h>

#include <string.h>

static const game_node *node_of(void *user, const void *position) {
    return &((const random_game *)user)->nodes[*(const uint32_t *)position];
}

static lam_search_turn turn_of(void *user, const void *position) {
    ((random_game *)user)->visits++;
    return node_of(user, position)->turn;
}

static uint32_t moves_of(void *user, const void *position, lam_search_move *moves,
                         uint32_t capacity) {
    const game_node *node = node_of(user, position);
    memcpy(moves, node->moves,
           (node->move_count < capacity ? node->move_count : capacity) * sizeof *moves);
    return node->move_count;
}

static void play(void *user, void *position, uint32_t move) {
    const game_node *node = node_of(user, position);
    REQUIRE(move < node->move_count);
    *(uint32_t *)position = node->targets[move];
}

static int32_t score_of(void *user, const void *position) {
    return node_of(user, position)->score;
}

static void bounds_of(void *user, const void *position, lam_search_range *range) {
    *range = node_of(user, position)->bounds;
}

static uint64_t unique_key(void *user, const void *position) {
    (void)user;
    return *(const uint32_t *)position;
}

static uint64_t colliding_key(void *user, const void *position) {
    return unique_key(user, position) % 3;
}

static int32_t clamp(int64_t score, lam_search_range range) {
    return (int32_t)(score < range.least ? range.least : score > range.most ? range.most : score);
}

static int32_t back_up(const game_node *node, const int32_t *below) {
    int64_t sum = 0;
    int64_t total = 0;
    int32_t highest = INT32_MIN;
    int32_t lowest = INT32_MAX;
    for (uint32_t move = 0; move < node->move_count; move++) {
        const int32_t score = below[node->targets[move]];
        sum += (int64_t)score * node->moves[move].weight;
        total += node->moves[move].weight;
        highest = score > highest ? score : highest;
        lowest = score < lowest ? score : lowest;
    }
    if (node->turn == LAM_SEARCH_CHANCE && total > 0) {
        return (int32_t)(sum / total);
    }
    return node->turn == LAM_SEARCH_FIRST ? highest : lowest;
}

static void score_all(random_game *game) {
    for (uint32_t depth = 0; depth <= GAME_DEPTH; depth++) {
        for (uint32_t index = 0; index < GAME_NODES; index++) {
            const game_node *node = &game->nodes[index];
            const bool is_leaf = depth == 0 || node->move_count == 0;
            const int32_t score = is_leaf ? node->score : back_up(node, game->scores[depth - 1]);
            game->scores[depth][index] = clamp(score, node->bounds);
        }
    }
}

static void make_node(random_game *game, uint32_t index, bool has_chance, lam_random *dice) {
    game_node *node = &game->nodes[index];
    const uint32_t ahead = GAME_NODES - 1 - index;
    node->score = (int32_t)lam_random_below(dice, 2 * (uint32_t)game->limit + 1) - game->limit;
    node->bounds = (lam_search_range){-game->limit, game->limit};
    node->turn = (lam_search_turn)lam_random_below(dice, has_chance && index > 0 ? 3 : 2);
    if (ahead == 0 || (index > 0 && lam_random_below(dice, GAME_NODES) < index / 2)) {
        /* Some games end by saying so, and some by running out of moves. */
        node->turn = lam_random_chance(dice, 0.7f) ? LAM_SEARCH_OVER : node->turn;
        return;
    }
    node->move_count = 1 + lam_random_below(dice, GAME_BRANCHES);
    const uint32_t heaviest = game->limit == LAM_SEARCH_MAX_SCORE ? LAM_SEARCH_MAX_WEIGHT : 3;
    for (uint32_t move = 0; move < node->move_count; move++) {
        const uint32_t weight = (move == 0) + lam_random_below(dice, heaviest);
        node->moves[move] = (lam_search_move){move, (int32_t)weight};
        node->targets[move] = index + 1 + lam_random_below(dice, ahead < 12 ? ahead : 12);
        if (game->has_cycles && lam_random_chance(dice, 0.15f)) {
            node->targets[move] = lam_random_below(dice, index + 1);
        }
    }
}

static void add_bounds(random_game *game, lam_random *dice) {
    for (uint32_t index = 0; index < GAME_NODES; index++) {
        game_node *node = &game->nodes[index];
        const int64_t truth = game->scores[GAME_DEPTH][index];
        const int64_t below = lam_random_below(dice, (uint32_t)game->limit + 1);
        const int64_t above = lam_random_below(dice, (uint32_t)game->limit + 1);
        node->bounds = (lam_search_range){clamp(truth - below, node->bounds),
                                          clamp(truth + above, node->bounds)};
    }
    score_all(game);
}

void random_game_make(random_game *game, uint64_t seed) {
    static const int32_t limits[] = {1, 3, 10, 1000, LAM_SEARCH_MAX_SCORE};
    lam_random dice = lam_random_make(seed, 0);
    *game = (random_game){.limit = limits[seed % LAM_COUNT(limits)]};
    game->has_cycles = seed % 3 == 1;
    game->has_bounds = seed % 3 == 2;
    for (uint32_t index = 0; index < GAME_NODES; index++) {
        make_node(game, index, seed % 2 == 1, &dice);
    }
    score_all(game);
    if (game->has_bounds) {
        add_bounds(game, &dice);
    }
}

lam_search_game random_game_rules(random_game *game) {
    return (lam_search_game){
        .position = lam_type_table(LAM_UINT32),
        .turn = turn_of,
        .moves = moves_of,
        .play = play,
        .score = score_of,
        .bounds = game->has_bounds ? bounds_of : NULL,
        .score_limit = game->limit,
        .max_moves = GAME_BRANCHES,
        .user = game,
    };
}

lam_search *random_game_search(random_game *game, uint32_t variant) {
    static const uint32_t cache_sizes[] = {0, 1, 8, 256, 256};
    const uint32_t kind = variant / 3 % LAM_COUNT(cache_sizes);
    lam_search_game rules = random_game_rules(game);
    rules.key = kind == 2 ? colliding_key : kind == 3 ? unique_key : NULL;
    rules.unique_keys = kind == 3;
    const lam_search_def def = {
        .game = &rules,
        .max_depth = GAME_DEPTH,
        .cache_size = cache_sizes[kind],
        .no_cache = kind == 0,
        .order = (lam_search_order)(variant % 3),
    };
    lam_search *search = lam_search_create(&def, NULL);
    REQUIRE(search);
    return search;
}

uint64_t hash_search(lam_search *search) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    lam_search_transfer(search, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    return archive.hash;
}
