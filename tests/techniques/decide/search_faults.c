/* Game search given bad definitions, a game that breaks its contract, or too little memory. */
#include "search_games.h"
#include "support/harness.h"
#include "support/heap.h"

static random_game game;

static void check_refused(const lam_search_def *def, const char *reason) {
    lam_error error = {0};
    CHECK(!lam_search_create(def, &error));
    CHECK_CONTAINS(error.message, reason);
}

static void a_bad_definition_names_its_fault(void) {
    random_game_make(&game, 0);
    const lam_search_game good = random_game_rules(&game);
    check_refused(NULL, "needs a definition");
    check_refused(&(lam_search_def){0}, "with a game");
    check_refused(&(lam_search_def){&good, .max_depth = 251}, "max_depth is 251; the most is 250");
    check_refused(&(lam_search_def){&good, .cache_size = UINT32_MAX}, "cache_size is 4294967295");
    check_refused(&(lam_search_def){&good, .cache_size = 8, .no_cache = true}, "not both");
    check_refused(&(lam_search_def){&good, .order = (lam_search_order)3}, "order is 3");

    static const lam_field overrun[] = {{"stones", LAM_UINT64, 0, 8}};
    const char *const reasons[] = {
        "no position table", "no turn",           "no moves",
        "no play",           "no score",          "no key",
        "score_limit is -1", "max_moves is 1025", "stones",
        "score_limit is",
    };
    lam_search_game bad[] = {good, good, good, good, good, good, good, good, good, good};
    bad[0].position = NULL;
    bad[1].turn = NULL;
    bad[2].moves = NULL;
    bad[3].play = NULL;
    bad[4].score = NULL;
    bad[5].unique_keys = true;
    bad[6].score_limit = -1;
    bad[7].max_moves = LAM_SEARCH_MAX_MOVES + 1;
    bad[8].position = &(lam_table){"small", 4, overrun, 1};
    bad[9].score_limit = INT32_MAX;
    for (uint32_t index = 0; index < LAM_COUNT(bad); index++) {
        check_refused(&(lam_search_def){&bad[index]}, reasons[index]);
    }
}

static void a_bad_request_leaves_nothing_under_way(void) {
    random_game_make(&game, 0);
    lam_search *search = random_game_search(&game, 0);
    const uint32_t root = 0;
    lam_error error = {0};
    CHECK_INT(lam_search_run(search, 9, NULL).outcome, LAM_SEARCH_NO_MOVE);
    CHECK_INT(lam_search_begin(search, NULL, NULL, &error), LAM_INVALID);
    CHECK_INT(lam_search_begin(search, &root, NULL, &error), LAM_OK);
    CHECK_INT(lam_search_begin(search, &root, &(lam_search_request){41}, &error), LAM_LIMIT);
    CHECK_CONTAINS(error.message, "max_depth is 40");
    CHECK_INT(lam_search_run(search, 9, NULL).outcome, LAM_SEARCH_NO_MOVE);
    lam_search_destroy(search);
}

static void a_callback_at_fault_fails_that_search_alone(void) {
    const lam_search_range all = {-10, 10};
    const struct {
        game_node node;
        const char *reason;
    } faults[] = {
        {{(lam_search_turn)7}, "turn gave 7 at depth 1"},
        {{LAM_SEARCH_OVER, 11}, "score gave 11 at depth 1, past its score_limit of 10"},
        {{LAM_SEARCH_OVER, INT32_MIN}, "score gave -2147483648"},
        {{LAM_SEARCH_FIRST, 0, {3, 2}}, "bounds gave 3 to 2"},
        {{LAM_SEARCH_SECOND, 0, {INT32_MIN, 2}}, "bounds gave -2147483648 to 2"},
        {{LAM_SEARCH_FIRST, 0, all, 5}, "5 moves at depth 1, but its max_moves is 4"},
        {{LAM_SEARCH_CHANCE, 0, all, 1, {{0, -1}}}, "a weight of -1"},
        {{LAM_SEARCH_CHANCE, 0, all, 1, {{0, INT32_MAX}}}, "odds run from 0 to 1000000"},
        {{LAM_SEARCH_CHANCE, 0, all, 2}, "give each a weight of 1"},
    };
    random_game_make(&game, 2); /* scores to 10, with bounds */
    game.nodes[0] = (game_node){LAM_SEARCH_FIRST, 0, all, 1, .targets = {1}};
    lam_search *search = random_game_search(&game, SEARCH_VARIANTS - 1);
    for (uint32_t index = 0; index < LAM_COUNT(faults); index++) {
        lam_error error = {0};
        game.nodes[1] = faults[index].node;
        lam_search_clear(search);
        CHECK_INT(lam_search_begin(search, &(uint32_t){0}, NULL, &error), LAM_OK);
        const lam_search_result result = lam_search_run(search, 100, &error);
        CHECK(result.outcome == LAM_SEARCH_FAILED && result.finished && result.line_count == 0);
        CHECK_CONTAINS(error.message, faults[index].reason);
    }
    game.nodes[1] = faults[0].node;
    CHECK_INT(lam_search_begin(search, &(uint32_t){1}, NULL, NULL), LAM_INVALID);
    CHECK_INT(lam_search_run(search, 100, NULL).outcome, LAM_SEARCH_FAILED);
    game.nodes[1] = (game_node){LAM_SEARCH_OVER, 4};
    lam_search_begin(search, &(uint32_t){0}, NULL, NULL);
    CHECK_INT(lam_search_run(search, 100, NULL).score, 4);
    lam_search_destroy(search);
}

static void only_creating_allocates_and_it_survives_any_failure(void) {
    random_game_make(&game, 3);
    const lam_search_game rules = random_game_rules(&game);
    test_heap heap = {0};
    const lam_search_def def = {&rules, .allocator = test_heap_allocator(&heap)};
    lam_search *search = NULL;
    for (uint64_t request = 1; !search; request++) {
        lam_error error = {0};
        heap = (test_heap){.fail_at = request};
        search = lam_search_create(&def, &error);
        CHECK(search ? request > 1 && heap.refused == 0
                     : error.status == LAM_NO_MEMORY && heap.bytes == 0);
    }
    const uint64_t requests = heap.requests;
    lam_search_begin(search, &(uint32_t){0}, &(lam_search_request){.line_length = 9}, NULL);
    CHECK_INT(lam_search_run(search, UINT64_MAX, NULL).score, game.scores[GAME_DEPTH][0]);
    hash_search(search);
    lam_search_clear(search);
    CHECK_INT(heap.requests, requests);
    lam_search_destroy(search);
    CHECK_INT(heap.bytes, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_bad_definition_names_its_fault),
        TEST(a_bad_request_leaves_nothing_under_way),
        TEST(a_callback_at_fault_fails_that_search_alone),
        TEST(only_creating_allocates_and_it_survives_any_failure),
    };
    return test_run(cases, LAM_COUNT(cases));
}
