/* Game search against plain expectiminimax. */
#include "search_games.h"
#include "support/harness.h"

#include <lamina/base/random.h>

static random_game game;

static lam_search_result search_from(lam_search *search, uint32_t node,
                                     lam_search_request request) {
    REQUIRE(lam_search_begin(search, &node, &request, NULL) == LAM_OK);
    const lam_search_result result = lam_search_run(search, UINT64_MAX, NULL);
    REQUIRE(result.finished);
    return result;
}

static bool has_choice(uint32_t node) {
    return game.nodes[node].turn < LAM_SEARCH_CHANCE && game.nodes[node].move_count > 0;
}

/* Each move keeps the score, and the line stops only where it must. With estimates held to bounds
 * there may be no such move. */
static void check_line(uint32_t node, const lam_search_result *result, uint32_t last_depth) {
    const bool is_solved = result->outcome == LAM_SEARCH_SOLVED;
    if (game.has_bounds && !is_solved) {
        return;
    }
    REQUIRE(result->line_count > 0 && result->line[0] == result->move);
    for (uint32_t index = 0; index < result->line_count; index++) {
        REQUIRE(has_choice(node));
        node = game.nodes[node].targets[result->line[index]];
        const uint32_t depth = is_solved ? GAME_DEPTH : result->depth - index - 1;
        CHECK_INT(game.scores[depth][node], result->score);
    }
    if (!is_solved || last_depth == GAME_DEPTH) {
        CHECK(!has_choice(node) || result->line_count == last_depth);
    }
}

static void check_result(uint32_t node, const lam_search_result *result, uint32_t depth) {
    REQUIRE(result->outcome == LAM_SEARCH_SOLVED || result->outcome == LAM_SEARCH_BEST_SO_FAR);
    CHECK_INT(result->score, game.scores[depth][node]);
    CHECK(result->range.least == result->score && result->range.most == result->score);
    if (result->outcome == LAM_SEARCH_SOLVED) {
        for (uint32_t deeper = result->depth; deeper <= GAME_DEPTH; deeper++) {
            REQUIRE(result->score == game.scores[deeper][node]);
        }
    } else {
        CHECK_INT(result->depth, depth);
    }
    check_line(node, result, depth);
}

/* One search serves each game throughout, so its cache holds other roots' and depths' scores. */
static void scores_and_lines_equal_expectiminimax_at_every_depth(void) {
    uint32_t outcomes[LAM_SEARCH_FAILED] = {0};
    for (uint64_t seed = 0; seed < 300; seed++) {
        random_game_make(&game, seed);
        lam_random dice = lam_random_make(seed, 1);
        for (uint32_t variant = 0; variant < SEARCH_VARIANTS; variant++) {
            lam_search *search = random_game_search(&game, variant);
            for (uint32_t round = 0; round < 12; round++) {
                const uint32_t node = lam_random_below(&dice, 12);
                const uint32_t depth = 1 + lam_random_below(&dice, 8);
                const lam_search_request request = {depth, round % 2 == 1, GAME_DEPTH};
                const lam_search_result result = search_from(search, node, request);
                if (has_choice(node)) {
                    check_result(node, &result, depth);
                } else {
                    REQUIRE(result.outcome == LAM_SEARCH_NO_MOVE);
                    CHECK_INT(result.score, game.nodes[node].score);
                    CHECK_INT(result.line_count, 0);
                }
                outcomes[result.outcome]++;
            }
            lam_search_destroy(search);
        }
    }
    CHECK(outcomes[LAM_SEARCH_NO_MOVE] > 1000 && outcomes[LAM_SEARCH_SOLVED] > 1000 &&
          outcomes[LAM_SEARCH_BEST_SO_FAR] > 1000);
}

static void a_game_that_ends_is_solved(void) {
    for (uint64_t seed = 0; seed < 450; seed++) {
        random_game_make(&game, seed);
        for (uint32_t variant = 0; variant < 2 * SEARCH_VARIANTS && !game.has_cycles; variant++) {
            lam_search *search = random_game_search(&game, variant);
            const lam_search_request request = {0, variant >= SEARCH_VARIANTS, GAME_DEPTH};
            const lam_search_result result = search_from(search, 0, request);
            CHECK_INT(result.outcome, LAM_SEARCH_SOLVED);
            check_result(0, &result, GAME_DEPTH);
            lam_search_destroy(search);
        }
    }
}

static void an_endless_game_is_never_called_solved(void) {
    random_game_make(&game, 0);
    game.nodes[0] = (game_node){LAM_SEARCH_FIRST, 1, .move_count = 1};
    lam_search *search = random_game_search(&game, SEARCH_VARIANTS - 1);
    for (int exact = 0; exact < 2; exact++) {
        const lam_search_result result = search_from(search, 0, (lam_search_request){0, exact});
        CHECK_INT(result.outcome, LAM_SEARCH_BEST_SO_FAR);
        CHECK_INT(result.depth, GAME_DEPTH);
        CHECK_INT(result.line_count, 1);
    }
    lam_search_destroy(search);
}

static void check_unfinished(const lam_search_result *result, uint32_t depth, bool is_exact) {
    if (is_exact) {
        CHECK_BETWEEN(game.scores[depth][0], result->range.least, result->range.most);
    }
    if (result->outcome == LAM_SEARCH_PENDING) {
        CHECK(!result->finished && result->line_count == 0);
    } else if (!is_exact) {
        CHECK_INT(result->score, game.scores[result->depth][0]);
    } else if (!game.has_bounds) {
        const int32_t after = game.scores[depth - 1][game.nodes[0].targets[result->move]];
        CHECK(game.nodes[0].turn == LAM_SEARCH_FIRST ? after >= result->score
                                                     : after <= result->score);
    }
}

static void slices_keep_to_their_budget_and_change_nothing(void) {
    for (uint32_t seed = 0; seed < 1200; seed++) {
        random_game_make(&game, seed);
        lam_random dice = lam_random_make(seed, 2);
        const uint32_t variant = lam_random_below(&dice, SEARCH_VARIANTS);
        const lam_search_request request = {7, seed % 4 < 2, 5};
        lam_search *whole = random_game_search(&game, variant);
        lam_search *sliced = random_game_search(&game, variant);
        const lam_search_result expected = search_from(whole, 0, request);
        lam_search_begin(sliced, &(uint32_t){0}, &request, NULL);
        lam_search_result result = lam_search_run(sliced, 0, NULL);
        CHECK_INT(result.outcome, LAM_SEARCH_PENDING);
        while (!result.finished) {
            const uint32_t budget = lam_random_below(&dice, 2 + seed % 7 * 5);
            const uint64_t before = result.steps;
            game.visits = 0;
            result = lam_search_run(sliced, budget, NULL);
            CHECK(game.visits <= budget && result.steps == before + game.visits);
            check_unfinished(&result, request.depth, request.exact);
        }
        CHECK_INT(result.steps, expected.steps);
        CHECK_INT(result.move, expected.move);
        CHECK(hash_search(sliced) == hash_search(whole));
        CHECK_INT(lam_search_run(sliced, 100, NULL).steps, expected.steps);
        lam_search_destroy(whole);
        lam_search_destroy(sliced);
    }
}

static void chance_stops_once_the_rest_cannot_matter(void) {
    random_game_make(&game, 18); /* scores to 1,000, with no bounds */
    game.nodes[0] = (game_node){LAM_SEARCH_FIRST, 0, {0}, 2, {{0}, {1}}, {1, 2}};
    game.nodes[1] = (game_node){LAM_SEARCH_OVER, 500};
    game.nodes[2] = (game_node){LAM_SEARCH_CHANCE, 0, {0}, 2, {{0, 1}, {1, 3}}, {3, 4}};
    game.nodes[3] = (game_node){LAM_SEARCH_OVER, 5000}; /* a fault, were it looked at */
    game.nodes[4] = (game_node){LAM_SEARCH_OVER, 334};  /* (3 * 334 + 1000) / 4 is 500 */
    lam_search *search = random_game_search(&game, 0);
    const lam_search_result result = search_from(search, 0, (lam_search_request){0});
    CHECK_INT(result.outcome, LAM_SEARCH_SOLVED);
    CHECK_INT(result.score, 500);
    game.nodes[4].score = 335;
    CHECK_INT(search_from(search, 0, (lam_search_request){0}).outcome, LAM_SEARCH_FAILED);
    lam_search_destroy(search);
}

static uint64_t steps_of_variant(uint32_t variant) {
    uint64_t steps = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        random_game_make(&game, seed);
        lam_search *search = random_game_search(&game, variant);
        steps += search_from(search, 0, (lam_search_request){10}).steps;
        lam_search_destroy(search);
    }
    return steps;
}

static void the_cache_and_ordering_each_save_steps(void) {
    const uint32_t large_cache = 3 * 3;
    const uint64_t plain = steps_of_variant(LAM_SEARCH_ORDER_LISTED);
    const uint64_t cached = steps_of_variant(large_cache + LAM_SEARCH_ORDER_LISTED);
    CHECK(cached < plain);
    CHECK(steps_of_variant(large_cache + LAM_SEARCH_ORDER_LEARNED) < cached);
}

int main(void) {
    const test_case cases[] = {
        TEST(scores_and_lines_equal_expectiminimax_at_every_depth),
        TEST(a_game_that_ends_is_solved),
        TEST(an_endless_game_is_never_called_solved),
        TEST(slices_keep_to_their_budget_and_change_nothing),
        TEST(chance_stops_once_the_rest_cannot_matter),
        TEST(the_cache_and_ordering_each_save_steps),
    };
    return test_run(cases, LAM_COUNT(cases));
}
