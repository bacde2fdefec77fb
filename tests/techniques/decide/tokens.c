/* Pools of tokens, alone and as trees use them. */
#include "actor.h"

#include "support/heap.h"

#include <lamina/techniques/decide/tokens.h>

#include <math.h>

#define WOLF(token)                                                                                \
    "{tree: {reactive_selector: [{token: {name: bite, bid: x, " token                              \
    "}, act: bite}, {act: wait}]}}"

enum {
    WOLVES = 4
};

static const lam_archive_format format = {"TEST", 1, "pool"};
static actor wolves[WOLVES];
static lam_tokens *pool;

static void begin_pack(const char *definition) {
    pool = lam_tokens_create(NULL, NULL);
    for (uint32_t i = 0; i < WOLVES; i++) {
        actor_begin(&wolves[i], definition);
        wolves[i].turn.broker = lam_tokens_broker(pool);
        wolves[i].turn.holder = i;
    }
}

static void end_pack(void) {
    for (uint32_t i = 0; i < WOLVES; i++) {
        lam_decider_halt(wolves[i].decider, &wolves[i].turn);
        actor_end(&wolves[i]);
    }
    CHECK_INT(lam_tokens_holders(pool, lam_name_of("bite")), 0);
    lam_tokens_destroy(pool);
}

/* Gives each a turn, and returns a 'B' for each that then holds the token. */
static const char *step_pack(void) {
    static char biters[WOLVES + 1];
    for (uint32_t i = 0; i < WOLVES; i++) {
        actor_step(&wolves[i], 1);
        biters[i] = lam_tokens_is_held(pool, lam_name_of("bite"), i) ? 'B' : '.';
    }
    return biters;
}

static void a_free_place_goes_to_the_highest_bid_and_then_the_longest_wait(void) {
    begin_pack(WOLF("capacity: 2"));
    CHECK_TEXT(step_pack(), "BB..");
    wolves[3].facts.x = 5;
    CHECK_TEXT(step_pack(), "BB..");
    actor_finish(&wolves[0], 'b', LAM_RESULT_SUCCEEDED);
    CHECK_TEXT(step_pack(), ".B.B");
    actor_finish(&wolves[1], 'b', LAM_RESULT_SUCCEEDED);
    CHECK_TEXT(step_pack(), "..BB");
    CHECK_TEXT(actor_trace(&wolves[3]), "+wait -wait +bite");
    end_pack();
}

static void a_node_that_queues_waits_and_its_time_out_does_not_count_that(void) {
    begin_pack("{tree: {token: {name: bite, queue: yes}, timeout: 0.3, act: bite}}");
    const char *const by_tick[] = {"B...", "B...", "B...", ".B..", ".B..", ".B..", "..B."};
    for (size_t i = 0; i < LAM_COUNT(by_tick); i++) {
        CHECK_TEXT(step_pack(), by_tick[i]);
    }
    CHECK_INT(wolves[3].result, LAM_RESULT_RUNNING);
    CHECK_CONTAINS(actor_describe(&wolves[3]), "bite (waits for its token)");
    end_pack();
}

static void one_who_stops_asking_leaves_the_line(void) {
    begin_pack("{tree: {reactive_selector: [{when: not y, token: bite, act: bite}, {act: wait}]}}");
    CHECK_TEXT(step_pack(), "B...");
    wolves[1].facts.y = 1;
    CHECK_TEXT(step_pack(), "B...");
    wolves[0].facts.y = 1;
    wolves[1].facts.y = 0;
    CHECK_TEXT(step_pack(), "..B.");
    end_pack();
}

static void several_claims_of_one_agent_take_one_place(void) {
    begin_pack("{tree: {parallel: [{token: {name: bite, capacity: 2}, act: a},"
               "                   {token: {name: bite, capacity: 2}, act: b}]}}");
    CHECK_TEXT(step_pack(), "BB..");
    actor_finish(&wolves[0], 'a', LAM_RESULT_SUCCEEDED);
    CHECK_TEXT(step_pack(), "BB..");
    end_pack();
}

/* ---- Against a simple reference ---- */

typedef struct standing {
    uint32_t claimants; /* bits */
    uint32_t since;
    float bid;
    bool held;
} standing;

static bool is_granted(const standing *all, const standing *own, uint32_t capacity) {
    uint32_t ahead = 0;
    for (const standing *other = all; other < all + WOLVES; other++) {
        const bool is_earlier = other->bid == own->bid && other->since < own->since;
        ahead += other->claimants && (other->held || other->bid > own->bid || is_earlier);
    }
    return own->held || ahead < capacity;
}

static lam_status load(lam_tokens *into, const lam_writer *save) {
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, save->bytes, save->size, &save->allocator);
    lam_tokens_transfer(into, &archive);
    return lam_archive_end(&archive);
}

static lam_writer save_pool(void) {
    lam_writer save = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &save);
    lam_tokens_transfer(pool, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    return save;
}

static void move_through_a_save(void) {
    lam_writer save = save_pool();
    lam_tokens_destroy(pool);
    pool = lam_tokens_create(NULL, NULL);
    CHECK_INT(load(pool, &save), LAM_OK);
    lam_writer_release(&save);
}

static void random_claims_equal_the_reference_through_saves(void) {
    standing model[2][WOLVES] = {0};
    lam_random random = lam_random_make(3, 0);
    pool = lam_tokens_create(NULL, NULL);
    for (uint32_t step = 0; step < 10000; step++) {
        const uint32_t kind = lam_random_below(&random, 2);
        const uint32_t claimant = lam_random_below(&random, 3);
        const lam_token token = {lam_name_of(kind ? "bite" : "howl"), kind + 1, claimant,
                                 (float)lam_random_below(&random, 3)};
        lam_turn turn = {.holder = lam_random_below(&random, WOLVES),
                         .broker = lam_tokens_broker(pool)};
        standing *own = &model[kind][turn.holder];
        const uint32_t action = lam_random_below(&random, 30);
        if (action == 0) {
            lam_tokens_forget(pool, turn.holder);
            model[0][turn.holder] = model[1][turn.holder] = (standing){0};
        } else if (action < 15) {
            lam_turn_release(&turn, &token);
            own->claimants &= ~(1U << claimant);
            own->held = own->held && own->claimants;
        } else {
            *own = (standing){own->claimants | 1U << claimant, own->claimants ? own->since : step,
                              token.bid, own->held};
            own->held = is_granted(model[kind], own, token.capacity);
            CHECK_INT(lam_turn_claim(&turn, &token),
                      own->held ? LAM_CLAIM_GRANTED : LAM_CLAIM_REFUSED);
        }
        REQUIRE(lam_tokens_is_held(pool, token.name, turn.holder) == own->held);
        REQUIRE(lam_tokens_holders(pool, token.name) <= token.capacity);
        move_through_a_save();
    }
    lam_tokens_destroy(pool);
}

/* ---- Faults ---- */

static void a_save_that_does_not_fit_leaves_the_pool_empty(void) {
    begin_pack(WOLF("capacity: 2"));
    step_pack();
    lam_writer save = save_pool();
    lam_tokens *small = lam_tokens_create(&(lam_tokens_def){2}, NULL);
    CHECK(load(small, &save) != LAM_OK);
    CHECK_INT(lam_tokens_holders(small, lam_name_of("bite")), 0);
    lam_tokens_destroy(small);
    lam_writer_release(&save);
    end_pack();
}

static void a_full_pool_or_a_bid_that_is_nan_fails_the_turn(void) {
    lam_error error = {0};
    pool = lam_tokens_create(&(lam_tokens_def){1}, NULL);
    lam_token token = {lam_name_of("bite"), 5};
    lam_turn turn = {.broker = lam_tokens_broker(pool), .error = &error};
    CHECK_INT(lam_turn_claim(&turn, &token), LAM_CLAIM_GRANTED);
    turn.holder = 1;
    CHECK_INT(lam_turn_claim(&turn, &token), LAM_CLAIM_REFUSED);
    CHECK_CONTAINS(error.message, "full at 1 claims");
    turn.failed = false;
    token.bid = NAN;
    CHECK_INT(lam_turn_claim(&turn, &token), LAM_CLAIM_REFUSED);
    CHECK_CONTAINS(error.message, "NaN");
    lam_tokens_destroy(pool);
    CHECK(!lam_tokens_create(&(lam_tokens_def){LAM_MAX_CLAIMS + 1}, &error));
    CHECK_INT(error.status, LAM_LIMIT);
}

static void either_allocation_may_fail(void) {
    for (uint64_t i = 1; i <= 2; i++) {
        test_heap heap = {.fail_at = i};
        lam_error error = {0};
        CHECK(!lam_tokens_create(&(lam_tokens_def){0, test_heap_allocator(&heap)}, &error));
        CHECK_INT(error.status, LAM_NO_MEMORY);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_free_place_goes_to_the_highest_bid_and_then_the_longest_wait),
        TEST(a_node_that_queues_waits_and_its_time_out_does_not_count_that),
        TEST(one_who_stops_asking_leaves_the_line),
        TEST(several_claims_of_one_agent_take_one_place),
        TEST(random_claims_equal_the_reference_through_saves),
        TEST(a_save_that_does_not_fit_leaves_the_pool_empty),
        TEST(a_full_pool_or_a_bid_that_is_nan_fails_the_turn),
        TEST(either_allocation_may_fail),
    };
    return test_run(cases, LAM_COUNT(cases));
}
