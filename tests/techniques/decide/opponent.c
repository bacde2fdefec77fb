#include "support/harness.h"

#include <lamina/techniques/decide/opponent.h>

#include <stdio.h>
#include <string.h>

enum {
    KNIGHT,
    ARCHER,
    STABLE,
    FORGE,
};

static lam_opponent make_foe(void) {
    const lam_opponent_kind kinds[] = {
        {"knight", "stable", 3}, {"archer", NULL, 1}, {"stable", "forge"}, {"forge"}};
    lam_opponent foe = {0};
    REQUIRE(lam_opponent_define(&foe, &(lam_opponent_def){kinds, 4}, NULL) == LAM_OK);
    return foe;
}

static void mark(bool needs[10][10], uint32_t kind, bool *known) {
    if (!known[kind]) {
        known[kind] = true;
        for (uint32_t i = 0; i < 10; i++) {
            if (needs[kind][i]) {
                mark(needs, i, known);
            }
        }
    }
}

static void it_infers_what_a_walk_of_the_needs_finds_even_round_a_ring(void) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
    lam_random random = lam_random_make(1, 0);
    for (uint32_t round = 0; round < 300; round++) {
        bool needs[10][10], known[10] = {0};
        char lists[10][24] = {""};
        lam_opponent_kind kinds[10];
        for (uint32_t i = 0; i < 100; i++) {
            char *list = lists[i / 10];
            needs[i / 10][i % 10] = lam_random_chance(&random, 0.1f);
            if (needs[i / 10][i % 10]) {
                snprintf(list + strlen(list), 3, "%s ", names[i % 10]);
            }
            kinds[i / 10] = (lam_opponent_kind){names[i / 10], list};
        }
        lam_opponent foe = {0};
        REQUIRE(lam_opponent_define(&foe, &(lam_opponent_def){kinds, 10}, NULL) == LAM_OK);
        for (uint32_t look = 0; look < 3; look++) {
            const uint32_t kind = lam_random_below(&random, 10);
            CHECK(lam_opponent_see(&foe, kind, 1, 0) == !known[kind]);
            mark(needs, kind, known);
            for (uint32_t i = 0; i < 10; i++) {
                CHECK(lam_opponent_believe(&foe, i, 0).known == known[i]);
            }
        }
    }
}

static void a_count_is_the_best_of_all_sightings_faded(void) {
    lam_random random = lam_random_make(2, 0);
    lam_opponent foe = make_foe();
    float counts[100];
    for (uint32_t now = 0; now < 100; now++) {
        counts[now] = (float)lam_random_below(&random, 1 + (100 - now) / 4);
        lam_opponent_see(&foe, KNIGHT, counts[now], 7 * (float)now);
        double best = 0;
        for (uint32_t then = 0; then <= now; then++) {
            best = fmax(best, (double)counts[then] * pow(0.5, 7.0 * (now - then) / 60));
        }
        CHECK_NEAR(lam_opponent_believe(&foe, KNIGHT, 7 * (float)now).count, best, 1e-3);
    }
    lam_opponent_see(&foe, STABLE, 2, 0);
    lam_opponent_survey(&foe, 0.8f, 0);
    lam_opponent_survey(&foe, 0.1f, 60);
    CHECK_NEAR(lam_opponent_believe(&foe, STABLE, 999).count, 2, 0);
    CHECK_NEAR(lam_opponent_expect(&foe, 120).confidence, 0.2, 1e-4);
}

static void the_mix_follows_what_is_in_sight_and_outlives_the_army(void) {
    lam_opponent foe = make_foe();
    CHECK_NEAR(lam_opponent_believe(&foe, KNIGHT, 0).share, 0, 0);
    lam_opponent_see(&foe, KNIGHT, 10, 0);
    lam_opponent_see(&foe, ARCHER, 10, 0);
    CHECK_NEAR(lam_opponent_believe(&foe, KNIGHT, 0).share, 0.75, 1e-5);
    CHECK_NEAR(lam_opponent_expect(&foe, 0).worth, 40, 1e-4);
    lam_opponent_lose(&foe, KNIGHT, 10, 0);
    lam_opponent_lose(&foe, ARCHER, 10, 0);
    CHECK_NEAR(lam_opponent_expect(&foe, 0).worth, 0, 0);
    CHECK_NEAR(lam_opponent_believe(&foe, KNIGHT, 0).share, 0.75, 1e-5);
    lam_opponent_see(&foe, ARCHER, 40, 9);
    CHECK_BETWEEN(lam_opponent_believe(&foe, ARCHER, 9).share, 0.9, 1);
    CHECK_NEAR(lam_opponent_believe(&foe, ARCHER, 9).share +
                   lam_opponent_believe(&foe, KNIGHT, 9).share,
               1, 1e-5);
}

/* Each 100 s from 150 s on, for ten seconds: from the west, but for the third. */
static void suffer_attacks(lam_opponent *foe) {
    for (uint32_t i = 0; i < 50; i++) {
        const uint32_t wave = i / 10;
        const lam_vec2 from = {wave == 2 ? 5 : -5, wave % 2 ? 0.5f : -0.5f};
        const float now = (float)(150 + 100 * wave + i % 10);
        CHECK(lam_opponent_attack(foe, from, (float)(i % 10), now) == (i % 10 == 0));
    }
}

static void it_learns_when_and_from_where_attacks_come(void) {
    lam_opponent foe = make_foe();
    CHECK(!lam_opponent_expect(&foe, 0).expects);
    suffer_attacks(&foe);
    const lam_opponent_outlook outlook = lam_opponent_expect(&foe, 600);
    CHECK(outlook.attacks == 5 && outlook.expects && !outlook.attacking);
    CHECK(lam_opponent_expect(&foe, 570).attacking);
    CHECK_NEAR(outlook.next_attack, 650, 1e-2);
    CHECK_NEAR(outlook.strength, 9, 1e-4);
    CHECK_NEAR(outlook.direction.x, -1, 0.01);
    CHECK_NEAR(outlook.steadiness, 1 - 0.49 / (1 + 0.7 + 0.49 + 0.343 + 0.2401), 1e-3);
}

static lam_writer save_a_match(void) {
    lam_opponent foe = make_foe();
    lam_writer bytes = {0};
    suffer_attacks(&foe);
    lam_opponent_see(&foe, KNIGHT, 5, 200);
    REQUIRE(lam_opponent_save(&foe, &bytes, NULL) == LAM_OK);
    return bytes;
}

static void habits_carry_to_a_match_whose_kinds_differ(void) {
    const lam_opponent_kind kinds[] = {{"pike", NULL, 1}, {"forge"}, {"knight", NULL, 2}};
    lam_writer bytes = save_a_match();
    lam_opponent foe = {0};
    CHECK_INT(lam_opponent_load(&foe, bytes.bytes, bytes.size, NULL, NULL), LAM_INVALID);
    lam_opponent_define(&foe, &(lam_opponent_def){kinds, 3}, NULL);
    lam_opponent_see(&foe, 0, 9, 0);
    CHECK_INT(lam_opponent_load(&foe, bytes.bytes, bytes.size, NULL, NULL), LAM_OK);
    const lam_opponent_outlook outlook = lam_opponent_expect(&foe, 0);
    CHECK(outlook.matches == 1 && outlook.attacks == 0 && outlook.expects && outlook.worth == 0);
    CHECK(outlook.next_attack == 150 && outlook.direction.x < -0.9f);
    CHECK_NEAR(lam_opponent_believe(&foe, 2, 0).share, 1, 1e-6);
    CHECK(!lam_opponent_believe(&foe, 1, 50).known && !lam_opponent_believe(&foe, 0, 0).known);
    CHECK_NEAR(lam_opponent_believe(&foe, 1, 50).likelihood, 0.25, 1e-6);

    /* A match in which nothing was seen teaches nothing; and the next counts for more. */
    for (uint32_t matches = 1; matches <= 2; matches++) {
        bytes.size = 0;
        lam_opponent_save(&foe, &bytes, NULL);
        lam_opponent_load(&foe, bytes.bytes, bytes.size, NULL, NULL);
        CHECK_INT(lam_opponent_expect(&foe, 0).matches, matches);
        lam_opponent_see(&foe, 0, matches == 1 ? 4 : 0, 10);
    }
    CHECK_NEAR(lam_opponent_believe(&foe, 0, 0).share, 1 / (1 + 0.7 / 1.7), 1e-5);
    lam_writer_release(&bytes);
}

static void any_damage_is_refused_and_changes_nothing(void) {
    lam_writer bytes = save_a_match();
    lam_opponent foe = make_foe();
    lam_opponent_see(&foe, ARCHER, 2, 0);
    const lam_opponent before = foe;
    for (size_t i = 0; i < bytes.size; i++) {
        CHECK_INT(lam_opponent_load(&foe, bytes.bytes, i, NULL, NULL), LAM_BAD_DATA);
        bytes.bytes[i] ^= 0x10;
        CHECK_INT(lam_opponent_load(&foe, bytes.bytes, bytes.size, NULL, NULL), LAM_BAD_DATA);
        bytes.bytes[i] ^= 0x10;
    }
    lam_opponent forged = make_foe();
    lam_error error;
    forged.usual_interval.value = NAN;
    bytes.size = 0;
    lam_opponent_save(&forged, &bytes, NULL);
    CHECK_INT(lam_opponent_load(&foe, bytes.bytes, bytes.size, NULL, &error), LAM_BAD_DATA);
    CHECK_CONTAINS(error.message, "out of range");
    lam_opponent_see(&foe, 99, 1, 0);
    lam_opponent_see(&foe, KNIGHT, NAN, 0);
    lam_opponent_attack(&foe, lam_vec2_make(INFINITY, 0), 1, 0);
    const lam_opponent_kind slip[] = {{"knight", "stabel"}, {"stable"}};
    CHECK_INT(lam_opponent_define(&foe, &(lam_opponent_def){slip, 2}, &error), LAM_NOT_FOUND);
    CHECK_CONTAINS(error.message, "'stable'");
    CHECK(lam_table_equal(lam_opponent_table(), &foe, &before));
    CHECK_INT(lam_table_check(lam_opponent_table(), NULL), LAM_OK);
    lam_writer_release(&bytes);
}

int main(void) {
    const test_case cases[] = {
        TEST(it_infers_what_a_walk_of_the_needs_finds_even_round_a_ring),
        TEST(a_count_is_the_best_of_all_sightings_faded),
        TEST(the_mix_follows_what_is_in_sight_and_outlives_the_army),
        TEST(it_learns_when_and_from_where_attacks_come),
        TEST(habits_carry_to_a_match_whose_kinds_differ),
        TEST(any_damage_is_refused_and_changes_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
