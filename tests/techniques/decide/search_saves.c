/* Hashing, saving and loading a game search. */
#include "search_games.h"
#include "support/damage.h"
#include "support/harness.h"

#include <string.h>

static const lam_archive_format format = {"TEST", 1, "test save"};
static random_game game;

static void save(lam_search *search, lam_writer *writer) {
    lam_archive archive;
    writer->size = 0;
    lam_archive_begin_save(&archive, &format, writer);
    lam_search_transfer(search, &archive);
    REQUIRE(lam_archive_end(&archive) == LAM_OK);
}

static lam_error load(lam_search *search, const lam_writer *writer) {
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, writer->bytes, writer->size, NULL);
    lam_search_transfer(search, &archive);
    lam_archive_end(&archive);
    return archive.error;
}

static void a_loaded_search_goes_on_step_for_step(void) {
    lam_writer writer = {0};
    for (uint32_t seed = 0; seed < 210; seed++) {
        random_game_make(&game, seed);
        const lam_search_request request = {6, seed % 4 < 2, 6};
        lam_search *steady = random_game_search(&game, seed / 7);
        lam_search *copies[] = {random_game_search(&game, seed / 7),
                                random_game_search(&game, seed / 7)};
        lam_search_begin(steady, &(uint32_t){0}, &request, NULL);
        lam_search_begin(copies[0], &(uint32_t){0}, &request, NULL);
        lam_search_result expected = {0};
        for (uint32_t turn = 0; !expected.finished; turn++) {
            lam_search *next = copies[1 - turn % 2];
            save(copies[turn % 2], &writer);
            REQUIRE(load(next, &writer).status == LAM_OK);
            expected = lam_search_run(steady, 1 + turn, NULL);
            const lam_search_result result = lam_search_run(next, 1 + turn, NULL);
            REQUIRE(result.steps == expected.steps && result.line_count == expected.line_count);
            CHECK(result.outcome == expected.outcome && result.score == expected.score);
            CHECK(memcmp(result.line, expected.line, result.line_count * sizeof *result.line) == 0);
            CHECK(hash_search(next) == hash_search(steady));
        }
        lam_search_destroy(steady);
        lam_search_destroy(copies[0]);
        lam_search_destroy(copies[1]);
    }
    lam_writer_release(&writer);
}

static void the_cache_is_hashed_and_saved_between_searches(void) {
    random_game_make(&game, 4);
    const lam_search_request request = {8};
    lam_search *warm = random_game_search(&game, SEARCH_VARIANTS - 1);
    lam_search *other = random_game_search(&game, SEARCH_VARIANTS - 1);
    const uint64_t fresh = hash_search(warm);
    lam_search_begin(warm, &(uint32_t){0}, &request, NULL);
    const uint64_t cold_steps = lam_search_run(warm, UINT64_MAX, NULL).steps;
    lam_search_begin(warm, NULL, NULL, NULL); /* leaves nothing but what was learned */
    CHECK(hash_search(warm) != fresh);

    lam_writer writer = {0};
    save(warm, &writer);
    CHECK_INT(load(other, &writer).status, LAM_OK);
    lam_search_begin(other, &(uint32_t){0}, &request, NULL);
    CHECK(lam_search_run(other, UINT64_MAX, NULL).steps < cold_steps);
    lam_search_clear(warm);
    CHECK(hash_search(warm) == fresh);
    lam_writer_release(&writer);
    lam_search_destroy(warm);
    lam_search_destroy(other);
}

static void a_save_of_another_definition_is_refused(void) {
    random_game_make(&game, 3);
    const lam_search_game rules = random_game_rules(&game);
    lam_search_game edited[] = {rules, rules, rules};
    edited[0].revision = 2;
    edited[1].position = lam_type_table(LAM_INT);
    edited[2].max_moves = 9;
    const lam_search_def others[] = {
        {&edited[0]},
        {&edited[1]},
        {&edited[2]},
        {&rules, .max_depth = 9},
        {&rules, .cache_size = 64},
        {&rules, .order = LAM_SEARCH_ORDER_LISTED},
    };
    lam_search *search = lam_search_create(&(lam_search_def){&rules}, NULL);
    lam_writer writer = {0};
    save(search, &writer);
    for (uint32_t index = 0; index < LAM_COUNT(others); index++) {
        lam_search *other = lam_search_create(&others[index], NULL);
        lam_search_begin(other, &(uint32_t){0}, NULL, NULL);
        const lam_error error = load(other, &writer);
        CHECK_CONTAINS(error.message, "define it as it was saved");
        CHECK_INT(lam_search_run(other, 10, NULL).outcome, LAM_SEARCH_NO_MOVE);
        lam_search_destroy(other);
    }
    lam_writer_release(&writer);
    lam_search_destroy(search);
}

/* A game that takes any position and any move, so that only the search is on trial. */
static lam_search_turn any_turn(void *user, const void *position) {
    (void)user;
    return (lam_search_turn)(*(const uint32_t *)position % 3);
}

static uint32_t any_moves(void *user, const void *position, lam_search_move *moves,
                          uint32_t capacity) {
    (void)user;
    (void)position;
    for (uint32_t move = 0; move < capacity; move++) {
        moves[move] = (lam_search_move){move, 1};
    }
    return capacity;
}

static void any_play(void *user, void *position, uint32_t move) {
    (void)user;
    *(uint32_t *)position = *(uint32_t *)position * 5 + move + 1;
}

static int32_t any_score(void *user, const void *position) {
    (void)user;
    return (int32_t)(*(const uint32_t *)position % 19) - 9;
}

static void a_damaged_save_is_refused_or_runs_to_an_end(void) {
    const lam_search_game rules = {
        lam_type_table(LAM_UINT32), any_turn,      any_moves, any_play, any_score,
        .score_limit = 9,           .max_moves = 3};
    lam_search *search = lam_search_create(&(lam_search_def){&rules, 4, 4}, NULL);
    lam_search_begin(search, &(uint32_t){0}, &(lam_search_request){4, true, 4}, NULL);
    lam_search_run(search, 20, NULL);
    lam_writer writer = {0};
    save(search, &writer);
    uint32_t refused = 0;
    for (size_t change = 0; change < 2 * (writer.size - 32); change++) {
        const uint8_t flip = change % 2 ? 0x01 : 0xC2;
        writer.bytes[32 + change / 2] ^= flip;
        reseal(&writer);
        const lam_error error = load(search, &writer);
        refused += strstr(error.message, "the saved search is damaged") != NULL;
        CHECK(lam_search_run(search, 100000, NULL).finished);
        writer.bytes[32 + change / 2] ^= flip;
    }
    CHECK(refused > 100);
    lam_writer_release(&writer);
    lam_search_destroy(search);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_loaded_search_goes_on_step_for_step),
        TEST(the_cache_is_hashed_and_saved_between_searches),
        TEST(a_save_of_another_definition_is_refused),
        TEST(a_damaged_save_is_refused_or_runs_to_an_end),
    };
    return test_run(cases, LAM_COUNT(cases));
}
