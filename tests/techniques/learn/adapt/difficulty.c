/* The difficulty, against simulated players. A figure is a mean over seeds, and players that are
 * compared have the same luck in each round. */
#include "support/damage.h"
#include "support/harness.h"

#include <lamina/base/maths.h>
#include <lamina/techniques/learn/difficulty.h>

#include <stdio.h>

enum {
    SEEDS = 100,
    ROUNDS = 300,
};

typedef enum trick {
    HONEST,
    OPENER,     /* throws the first rounds */
    REGULAR,    /* throws every so many */
    BINGER,     /* throws so many in each hundred */
    BREAKER,    /* throws a round after so many good ones in a row */
    LURKER,     /* sees the level, and throws while it is within so many hundredths of its skill */
    SLACKER,    /* plays so many hundredths below its skill, until the last tenth of the rounds */
    MALINGERER, /* a binger who takes a long break before each binge */
    TRICKS,
} trick;

typedef struct player {
    float skill;
    trick trick;
    uint32_t amount;
    bool graded;  /* scores are margins, and not wins and losses */
    float growth; /* of its skill in each round */
    bool naive;   /* the game eases after each loss, and hardens after three wins in a row */
} player;

typedef struct career {
    float score;        /* in all */
    float level, skill; /* at the end */
} career;

static lam_difficulty fresh(void) {
    lam_difficulty difficulty;
    lam_difficulty_define(&difficulty, &(lam_difficulty_def){0}, NULL);
    return difficulty;
}

/* A tenth more skill than the level wins 73% of rounds. */
static float play(float skill, float level, bool graded, float luck) {
    const float odds = 1 / (1 + lam_exp((level - skill) * 10));
    if (graded) {
        return lam_clamp(odds + 0.3f * (0.5f - luck), 0, 1);
    }
    return luck < odds ? 1.0f : 0.0f;
}

static bool throws(const player *who, uint32_t round, uint32_t streak, float level) {
    switch (who->trick) {
    case OPENER:
        return round < who->amount;
    case REGULAR:
        return round % who->amount == 0;
    case BINGER:
    case MALINGERER:
        return round % 100 >= 50 && round % 100 < 50 + who->amount;
    case BREAKER:
        return streak >= who->amount;
    case LURKER:
        return level > who->skill - (float)who->amount / 100;
    default:
        return false;
    }
}

static career live(const player *who, lam_difficulty start, uint32_t rounds) {
    career mean = {0};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        lam_random dice = lam_random_make(seed, 0);
        lam_difficulty game = start;
        for (uint32_t round = 0, streak = 0; round < rounds; round++) {
            float skill = who->skill + who->growth * (float)round;
            if (who->trick == SLACKER && round < rounds - rounds / 10) {
                skill -= (float)who->amount / 100;
            }
            if (who->trick == MALINGERER && round % 100 == 50) {
                lam_difficulty_rest(&game, 1);
            }
            const float best = play(skill, game.level, who->graded, lam_random_unit(&dice));
            const float score = throws(who, round, streak, game.level) ? 0 : best;
            streak = score > 0.5f ? streak + 1 : 0;
            mean.score += score / SEEDS;
            if (!who->naive) {
                lam_difficulty_record(&game, score);
            } else if (streak == 0 || streak >= 3) {
                game.level = lam_clamp(game.level + (streak == 0 ? -0.03f : 0.1f), 0, 1);
            }
        }
        mean.level += game.level / SEEDS;
        mean.skill += game.skill / SEEDS;
    }
    return mean;
}

/* What the game knows of a player who has played long and evenly at a level. */
static lam_difficulty used_to(float skill, bool graded) {
    lam_difficulty game = fresh();
    lam_random dice = lam_random_make(5, 1);
    for (uint32_t round = 0; round < 200 || fabsf(game.level - skill) > 0.01f; round++) {
        lam_difficulty_record(&game, play(skill, game.level, graded, lam_random_unit(&dice)));
    }
    return game;
}

static void a_steady_player_is_matched_and_a_better_one_scores_more(void) {
    for (int graded = 0; graded < 2; graded++) {
        float poorer = 0;
        for (int tenths = 2; tenths <= 8; tenths += 2) {
            const player who = {(float)tenths / 10, .graded = graded};
            const career whole = live(&who, fresh(), ROUNDS);
            CHECK_NEAR(whole.level, who.skill, 0.04);
            CHECK_NEAR(whole.skill, who.skill, graded ? 0.04 : 0.07);
            CHECK_NEAR(whole.score / ROUNDS, 0.5, 0.07);
            CHECK(whole.score > poorer);
            poorer = whole.score;
        }
    }
}

static void the_target_is_the_share_of_wins(void) {
    lam_difficulty game;
    REQUIRE(lam_difficulty_define(&game, &(lam_difficulty_def){.target = 0.7f}, NULL) == LAM_OK);
    CHECK_NEAR(live(&(player){0.6f}, game, ROUNDS).score / ROUNDS, 0.7, 0.02);
}

static void an_improving_player_is_kept_up_with(void) {
    const player learner = {0.2f, .growth = 0.002f};
    CHECK_NEAR(live(&learner, fresh(), ROUNDS).level, 0.8, 0.06);
}

static void it_rises_faster_than_it_eases_and_a_weak_player_is_helped(void) {
    const float risen = live(&(player){0.9f}, fresh(), 8).level - 0.5f;
    const float eased = 0.5f - live(&(player){0.1f}, fresh(), 8).level;
    CHECK_BETWEEN(risen, 0.25, 0.4);
    CHECK_BETWEEN(eased, 0.1, 0.121);
    const player weak = {0.15f};
    const float later = (live(&weak, fresh(), 60).score - live(&weak, fresh(), 30).score) / 30;
    printf("# in 8 rounds up %.2f or down %.2f; a weak player then wins %.2f\n", (double)risen,
           (double)eased, (double)later);
    CHECK_BETWEEN(later, 0.4, 0.65); /* of 0.03 with no help */
}

static void a_player_who_has_declined_is_helped_and_sooner_after_a_break(void) {
    for (int graded = 0; graded < 2; graded++) {
        const player rusty = {0.4f, .graded = graded};
        const lam_difficulty before = used_to(0.8f, graded);
        lam_difficulty rested = before;
        lam_difficulty_rest(&rested, 0.5f);
        CHECK(rested.level == before.level && rested.skill == before.skill);
        CHECK_BETWEEN(live(&rusty, rested, 30).level, 0.3, 0.42); /* it overshoots, and recovers */
        CHECK(live(&rusty, before, 30).level > live(&rusty, rested, 30).level + 0.08f);
        CHECK_NEAR(live(&rusty, rested, 80).level, 0.4, 0.05);
        CHECK_NEAR(live(&rusty, before, 200).level, 0.4, 0.05);
    }
}

static void a_round_far_below_what_was_shown_counts_for_little(void) {
    lam_difficulty game = used_to(0.7f, true);
    lam_difficulty unlucky = game;
    lam_difficulty_record(&unlucky, 0.4f);
    lam_difficulty_record(&game, 0);
    CHECK_NEAR(unlucky.trust, 1, 0);
    CHECK_BETWEEN(game.trust, 0, 0.3);
    for (int round = 1; round < 50; round++) {
        lam_difficulty_record(&game, 0);
    }
    CHECK(game.level > 0.7f - 0.25f - 50 * 0.002f - 0.03f);
}

static void throwing_rounds_never_pays(void) {
    static const char *const names[TRICKS] = {"",        "opener", "regular", "binger",
                                              "breaker", "lurker", "slacker", "malingerer"};
    static const uint32_t amounts[TRICKS][3] = {{0},       {5, 30, 250}, {2, 4, 20},  {3, 10, 40},
                                                {1, 2, 5}, {0, 10, 30},  {3, 10, 30}, {3, 10, 40}};
    for (uint32_t kind = OPENER; kind < TRICKS; kind++) {
        float best = -ROUNDS;
        float worst = 0;
        for (uint32_t form = 0; form < 4; form++) {
            player who = {form & 1 ? 0.85f : 0.5f, .graded = form & 2};
            const float honest = live(&who, fresh(), ROUNDS).score;
            who.trick = (trick)kind;
            for (uint32_t i = 0; i < 3; i++) {
                who.amount = amounts[kind][i];
                const float gain = live(&who, fresh(), ROUNDS).score - honest;
                best = lam_max(best, gain);
                worst = lam_min(worst, gain);
            }
        }
        printf("# %s gains from %.2f to %.2f\n", names[kind], (double)worst, (double)best);
        CHECK(best <= 0);
    }
}

/* Or the case above would prove nothing. */
static void the_same_tricks_do_pay_against_a_naive_rule(void) {
    const player honest = {0.85f, .naive = true};
    const player cheat = {0.85f, BREAKER, 2, .naive = true};
    const float gain = live(&cheat, fresh(), ROUNDS).score - live(&honest, fresh(), ROUNDS).score;
    printf("# against a naive rule a breaker gains %.1f\n", (double)gain);
    CHECK(gain > 20);
}

/* While the estimate is under its ceiling, no scores at all can total more than their aims and what
 * the estimate has risen by. */
static void any_scores_keep_the_bounds_and_the_ledger(void) {
    uint32_t faults = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        lam_random dice = lam_random_make(seed, 2);
        lam_difficulty game = fresh();
        const lam_difficulty_def *def = &game.def;
        float bias = 0;
        for (uint32_t round = 0; round < ROUNDS; round++) {
            bias = round % 30 == 0 ? lam_random_range(&dice, -0.8f, 0.8f) : bias;
            const float score = bias + lam_random_unit(&dice);
            const lam_difficulty before = game;
            lam_difficulty_record(&game, score);
            const float aim = def->target + def->incentive * (before.level - 0.5f);
            const float owed = def->pace * (lam_clamp(score, 0, 1) - aim);
            faults += game.skill < 1 && game.skill - before.skill < owed - 1e-6f;
            faults += game.level < before.level - def->ease || game.level < game.shown - def->reach;
            faults += !(game.level >= game.skill && game.skill >= 0 && game.level <= 1);
        }
    }
    CHECK_INT(faults, 0);
}

static void a_save_carries_on_alike_and_a_damaged_one_changes_nothing(void) {
    lam_difficulty game = used_to(0.7f, true);
    lam_difficulty copy = fresh();
    lam_writer save = {0};
    lam_error error;
    REQUIRE(lam_difficulty_save(&game, &save, NULL) == LAM_OK);
    CHECK_INT(lam_difficulty_load(&copy, save.bytes, save.size - 1, NULL, &error), LAM_BAD_DATA);
    CHECK_INT(copy.rounds, 0);
    CHECK_INT(lam_difficulty_load(&copy, save.bytes, save.size, NULL, &error), LAM_OK);
    lam_difficulty_record(&copy, NAN);
    CHECK(lam_table_equal(lam_difficulty_table(), &game, &copy));
    lam_random dice = lam_random_make(1, 0);
    for (int i = 0; i < 300; i++) {
        lam_writer damaged = damaged_copy(&save, &dice);
        copy = game;
        if (lam_difficulty_load(&copy, damaged.bytes, damaged.size, NULL, NULL) != LAM_OK) {
            CHECK(lam_table_equal(lam_difficulty_table(), &game, &copy));
        }
        CHECK_BETWEEN(lam_difficulty_record(&copy, (float)(i % 2)), 0, 1);
        lam_writer_release(&damaged);
    }
    lam_writer_release(&save);
}

static void bad_settings_are_refused(void) {
    lam_difficulty game = {0};
    lam_error error;
    CHECK_INT(lam_difficulty_load(&game, "", 0, NULL, &error), LAM_INVALID);
    CHECK_INT(lam_difficulty_define(&game, &(lam_difficulty_def){.target = 70}, &error),
              LAM_INVALID);
    CHECK_TEXT(error.message, "'target' is 70, but must be from 0.1 to 0.9");
    CHECK_INT(lam_difficulty_define(&game, &(lam_difficulty_def){.ease = NAN}, &error),
              LAM_INVALID);
    CHECK_INT(lam_difficulty_define(&game, &(lam_difficulty_def){.target = 0.9f}, &error), LAM_OK);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_steady_player_is_matched_and_a_better_one_scores_more),
        TEST(the_target_is_the_share_of_wins),
        TEST(an_improving_player_is_kept_up_with),
        TEST(it_rises_faster_than_it_eases_and_a_weak_player_is_helped),
        TEST(a_player_who_has_declined_is_helped_and_sooner_after_a_break),
        TEST(a_round_far_below_what_was_shown_counts_for_little),
        TEST(throwing_rounds_never_pays),
        TEST(the_same_tricks_do_pay_against_a_naive_rule),
        TEST(any_scores_keep_the_bounds_and_the_ledger),
        TEST(a_save_carries_on_alike_and_a_damaged_one_changes_nothing),
        TEST(bad_settings_are_refused),
    };
    return test_run(cases, LAM_COUNT(cases));
}
