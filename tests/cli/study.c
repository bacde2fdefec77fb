/* Studies against games that are played in this process, so thousands of trials cost nothing. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the C library asks for this name */
#include "run.h"
#include "support/harness.h"

#include <lamina/addons/data.h>
#include <lamina/base/random.h>

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_TRIALS = 4096,
    JSON_LENGTH = 128,
};

static double even(lam_random *luck) {
    return (double)lam_random_unit(luck);
}

static double normal(lam_random *luck) {
    const double radius = sqrt(-2 * log(1 - even(luck)));
    return radius * cos(6.283185307 * even(luck));
}

static double poisson(lam_random *luck, double mean) {
    int count = -1;
    for (double rest = 1; rest > exp(-mean); count++) {
        rest *= even(luck);
    }
    return count;
}

/* ---- A runner that answers last things first ---- */

/* Leaves `json` empty to crash. */
typedef void game(const trial *played, lam_random *luck, char *json);

static struct {
    game *play;
    uint32_t count, waiting_count;
    uint32_t waiting[MOST_TRIALS];
    struct {
        uint64_t id;
        uint32_t seed;
        char json[JSON_LENGTH];
    } trials[MOST_TRIALS];
} table;

static lam_status submit(trial_runner *runner, const trial *given, lam_error *error) {
    (void)runner;
    if (table.count == MOST_TRIALS) {
        return lam_error_set(error, LAM_LIMIT, "too many trials");
    }
    lam_random luck = lam_random_make(given->seed, 0);
    table.trials[table.count].id = given->id;
    table.trials[table.count].seed = given->seed;
    table.trials[table.count].json[0] = '\0';
    table.play(given, &luck, table.trials[table.count].json);
    table.waiting[table.waiting_count++] = table.count++;
    return LAM_OK;
}

static trial_wait next(trial_runner *runner, double seconds, trial_outcome *outcome,
                       lam_error *error) {
    (void)runner;
    (void)seconds;
    (void)error;
    const uint32_t index = table.waiting[--table.waiting_count];
    const char *json = table.trials[index].json;
    *outcome =
        (trial_outcome){table.trials[index].id, *json ? TRIAL_DONE : TRIAL_CRASHED, json, "bang"};
    return TRIAL_READY;
}

static const char *state(trial_runner *runner) {
    (void)runner;
    return "";
}

static double value_of(const trial *played, const char *key, double own) {
    for (uint32_t i = 0; i < played->value_count; i++) {
        if (strcmp(played->values[i].key, key) == 0) {
            return strtod(played->values[i].text, NULL);
        }
    }
    return own;
}

/* Of the last study that was read or run. */
static lam_draft draft;
static study studied;
static study_run run;
static study_result result;

static bool read_study(const char *rest) {
    char text[1024];
    snprintf(text, sizeof text, "document: study\n%s", rest);
    lam_draft_release(&draft);
    draft = (lam_draft){0};
    const lam_value *root = lam_data_parse(&draft, &(lam_file){"study.yaml", text});
    return root && study_read(&draft, root, 0, &studied);
}

static void tune(const char *text, uint32_t seed, game *play) {
    REQUIRE(read_study(text));
    studied.seed = seed;
    table.play = play;
    table.count = 0;
    char path[] = "study-XXXXXX";
    const int file = mkstemp(path);
    REQUIRE(file >= 0);
    close(file);
    trial_runner runner = {submit, next, state};
    lam_arena_release(&run.arena);
    run = (study_run){&studied, &runner, study_journal_open(&(study_journal_def){{AT_FDCWD, path}}),
                      study_progress_begin(studied.plan.trials)};
    unlink(path);
    REQUIRE(run.journal != NULL);
    const bool is_done = study_search(&run, &result);
    study_journal_close(run.journal);
    REQUIRE(is_done);
}

static double winner(uint32_t index) {
    char room[STUDY_NUMBER_LENGTH];
    return strtod(study_value_text(&studied.values[index], result.winner[index], room), NULL);
}

/* ---- Searches ---- */

static double bowl_at(double x, double gain, double n, double choice) {
    return pow(x - 3, 2) + pow(log10(gain / 0.05), 2) + pow((n - 7) / 2, 2) + 2 * (choice != 20);
}

/* Half of the noise is the seed's, and half differs with the values. */
static void bowl(const trial *played, lam_random *luck, char *json) {
    const double cost = bowl_at(value_of(played, "x", 1), value_of(played, "gain", 1),
                                value_of(played, "n", 7), value_of(played, "choice", 20));
    lam_random own = lam_random_make(played->seed, (uint64_t)(cost * 1e6));
    snprintf(json, JSON_LENGTH, "{\"cost\": %f}", cost + normal(luck) + normal(&own));
}

static const char BOWL[] = "values: {x: [-10, 10], gain: {from: 0.001, to: 100, log: true},\n"
                           "  n: {from: 0, to: 30, whole: true}, choice: {choices: [10, 20, 30]}}\n"
                           "lowest: cost";

static void it_finds_a_known_optimum_through_noise(void) {
    double total = 0;
    for (uint32_t seed = 1; seed <= 5; seed++) {
        tune(BOWL, seed, bowl);
        total += bowl_at(winner(0), winner(1), winner(2), winner(3));
        CHECK_INT(result.verdict, STUDY_BETTER);
        CHECK_BETWEEN(table.count, 1900, 2000);
    }
    CHECK_BETWEEN(total / 5, 0, 0.3);
}

static void seeds_are_common_to_a_round_and_new_in_each(void) {
    tune("values: {x: [-10, 10]}\nlowest: cost\ntrials: 400", 1, bowl);
    const study_plan plan = studied.plan;
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < table.count; i++) {
        uint32_t first = 0;
        while (table.trials[first].seed != table.trials[i].seed) {
            first++;
        }
        distinct += first == i;
        CHECK(i < table.count - 2 * plan.judging || first >= table.count - 2 * plan.judging);
    }
    CHECK_INT(distinct, 2 + plan.generations * plan.seeds + plan.play_off + plan.judging);
}

static void duel(const trial *played, lam_random *luck, char *json) {
    const double chance = value_of(played, "skill", 9) / 10 + value_of(played, "help", 0);
    snprintf(json, JSON_LENGTH, "{\"winner\": \"%s\"}", even(luck) < chance ? "player" : "foe");
}

static void it_meets_a_target_over_all_cases(void) {
    double squares = 0;
    for (uint32_t seed = 1; seed <= 8; seed++) {
        tune("values: {skill: [0, 10]}\nmeasure: winner == 'player'\ntarget: 0.5\n"
             "cases: {help: [0, 0.4]}",
             seed, duel);
        squares += pow(winner(0) / 10 + 0.2 - 0.5, 2);
        CHECK_INT(result.verdict, STUDY_BETTER);
    }
    CHECK_BETWEEN(sqrt(squares / 8), 0, 0.03);
}

static void overshooting_a_target_is_no_gain(void) {
    tune("values: {skill: [0.9, 1.1]}\nmeasure: winner == 'player'\ntarget: 0.5", 1, duel);
    CHECK(result.difference.high < -0.7);
    CHECK_INT(result.verdict, STUDY_NO_BETTER);
    tune("values: {skill: [0, 0.1]}\nmeasure: winner == 'player'\ntarget: 0.7", 1, duel);
    CHECK_INT(result.verdict, STUDY_WORSE);
}

/* The timid neither die nor hit. Deaths per hit are least at a daring of 4. */
static void gauntlet(const trial *played, lam_random *luck, char *json) {
    const double daring = value_of(played, "daring", 9);
    const double hits = daring < 2 ? 0 : poisson(luck, 4 * daring);
    const double deaths = poisson(luck, hits * (0.05 + pow(daring - 4, 2) / 20));
    snprintf(json, JSON_LENGTH, "{\"deaths\": %f, \"hits\": %f}", deaths, hits);
}

static void a_ratio_gives_no_prize_for_doing_nothing(void) {
    tune("values: {daring: [-10, 10]}\nlowest: deaths / hits", 1, gauntlet);
    CHECK_NEAR(winner(0), 4, 0.5);
    CHECK_INT(run.progress.failed, 0);
}

static void a_requirement_outranks_the_goal(void) {
    tune("values: {daring: [0, 10]}\nlowest: deaths / hits\nrequire: hits >= 24", 1, gauntlet);
    CHECK_NEAR(winner(0), 6.2, 0.5);
    CHECK_INT(result.verdict, STUDY_BETTER);
    tune("values: {daring: [0, 10]}\nlowest: deaths / hits\nrequire: hits >= 50\ntrials: 500", 1,
         gauntlet);
    CHECK_INT(result.verdict, STUDY_UNFIT);
    CHECK(winner(0) > 9);
}

/* Past 5 it crashes in the games that would have gone badly, so what remains looks fine. */
static void cheat(const trial *played, lam_random *luck, char *json) {
    const double x = value_of(played, "x", 0);
    const double fortune = normal(luck);
    if (x <= 5 || fortune > 0) {
        snprintf(json, JSON_LENGTH, "{\"score\": %f}", 10 * fortune - fabs(x - 4));
    }
}

static void crashing_never_pays(void) {
    tune("values: {x: [0, 10]}\nhighest: score", 1, cheat);
    CHECK_NEAR(winner(0), 4, 0.2);
    CHECK(run.failures[STUDY_CRASHED] > 0);
    tune("values: {x: [6, 8]}\nhighest: score\nseed: 2", 2, cheat);
    CHECK(result.tuned_failures > 50 && result.own_failures == 0);
    CHECK_INT(result.verdict, STUDY_WORSE);
}

static void flaky_at_home(const trial *played, lam_random *luck, char *json) {
    const double fortune = normal(luck);
    if (played->value_count > 0 || fortune < 0.5) {
        snprintf(json, JSON_LENGTH, "{\"score\": %f}", fortune);
    }
}

static void the_games_own_crashes_do_not_flatter_the_winner(void) {
    tune("values: {x: [0, 10]}\nhighest: score\ntrials: 1000", 1, flaky_at_home);
    CHECK(result.own_failures > 10);
    CHECK_NEAR(result.difference.value, 0, 0);
    CHECK_INT(result.verdict, STUDY_NO_BETTER);
    CHECK(!result.has_effect);
}

static void lottery(const trial *played, lam_random *luck, char *json) {
    *luck = lam_random_make(played->seed, (uint64_t)(value_of(played, "x", 2) * 1e4));
    snprintf(json, JSON_LENGTH, "{\"score\": %f}", normal(luck));
}

static void the_luck_that_chose_a_winner_does_not_judge_it(void) {
    uint32_t claims = 0;
    for (uint32_t seed = 1; seed <= 100; seed++) {
        tune("values: {x: [0, 1]}\nhighest: score\ntrials: 100", seed, lottery);
        claims += result.verdict == STUDY_BETTER;
    }
    CHECK_BETWEEN(claims, 0, 6);
}

/* ---- Measures ---- */

static void check_sample(const char *measure, double above, double below) {
    char text[256];
    snprintf(text, sizeof text,
             "values: {x: [0, 1]}\ncases: [{--foe: fox, side: 1}, {map: 2}]\n"
             "lowest: >-\n  %s",
             measure);
    REQUIRE(read_study(text));
    study_sample sample = {0};
    lam_error error = {0};
    study_take_samples(
        &studied, &studied.cases[0],
        "{\"a\": 6, \"b\": 3, \"e\": 2, \"won\": true, \"who\": \"a/b\", \"none\": null, "
        "\"cars\": [{\"lap\": 5}], \"p.q\": 4, \"north\": {\"or\": 8}}",
        &sample, &error);
    CHECK_TEXT(error.message, "");
    CHECK_NEAR(sample.above, above, 1e-6);
    CHECK_NEAR(sample.below, below, 1e-6);
}

static void only_a_whole_quotient_is_split(void) {
    check_sample("a / b", 6, 3);
    check_sample("100 * a / b", 600, 3);
    check_sample("( a / b ) * 1e-1", 0.6, 3);
    check_sample("-a / (b + 1) / e * -2", 12, 8);
    check_sample("(a + b) / (b / e)", 9, 1.5);
    check_sample("(a + b / b) / e", 7, 2);
    check_sample("north.or / max(b, a / 12)", 8, 3);
    check_sample("e-1 / b * 3", 1, 1);
    check_sample("a / b + 1", 3, 1);
    check_sample("a / b > 1", 1, 1);
    check_sample("a / b != 1", 1, 1);
    check_sample("a / b AND won", 1, 1);
    check_sample("not a / b", 0, 1);
}

static void a_measure_reads_any_part_of_a_result(void) {
    check_sample("won", 1, 1);
    check_sample("10 * won + cars[0].lap + p.q", 19, 1);
    check_sample("who == 'a/b'", 1, 1);
    check_sample("who != 'a/b' or none == 'x' or none < 1", 0, 1);
    check_sample("(won and case.foe == 'fox') / (case.side + (case.map == 2))", 1, 1);
}

static void a_requirement_is_one_comparison(void) {
    REQUIRE(
        read_study("values: {x: [0, 1]}\nlowest: a\nrequire: (a and b > 1) / (b or c) <= -0.5"));
    CHECK_TEXT(studied.measures[1].below, " (b or c)");
    CHECK(studied.measures[1].sign == -1 && studied.measures[1].bound == -0.5);
    CHECK(!read_study("values: {x: [0, 1]}\nlowest: a\nrequire: a AND b >= 1"));
    CHECK(!read_study("values: {x: [0, 1]}\nlowest: a\nrequire: a >= 1 and b >= 1"));
}

static void check_text_at(const char *value, float share, const char *expected) {
    char text[256];
    snprintf(text, sizeof text, "values: {x: %s}\nlowest: a", value);
    REQUIRE(read_study(text));
    const float gene = share < 0
                           ? study_first_gene(studied.values)
                           : roundf(1000 * share * study_gene_range(studied.values).most) / 1000;
    CHECK_TEXT(study_value_text(studied.values, gene, text), expected);
}

static void values_are_tidy_and_within_their_ranges(void) {
    check_text_at("{from: -0.3, to: 0.3, step: 0.1}", 0.5f, "0");
    check_text_at("{from: 0, to: 0.3, step: 0.1}", 1, "0.3");
    check_text_at("{from: 0, to: 1, step: 0.3}", 1, "0.9");
    check_text_at("[0.123456, 9.87654]", 0, "0.123456");
    check_text_at("[0.123456, 9.87654]", 1, "9.87654");
    check_text_at("[1000000, 1000001]", 0.25f, "1000000.25");
    check_text_at("{from: 0.001, to: 1000, log: true}", 0.5f, "1");
    check_text_at("{from: 1, to: 4000000000, whole: true}", 1, "4000000000");
    check_text_at("{from: 1, to: 1000, whole: true, log: true, start: 77}", -1, "77");
    check_text_at("{from: -5, to: 500, start: 0.7}", -1, "0.7");
    check_text_at("{truth: true, start: yes}", -1, "true");
}

static void no_plan_exceeds_its_budget(void) {
    for (uint32_t trials = 1; trials < 1000000; trials += 1 + trials / 8) {
        char text[128];
        snprintf(text, sizeof text,
                 "values: {x: [0, 1]}\nlowest: a\ncases: {s: [0, 1]}\ntrials: %u", trials);
        const bool is_read = read_study(text);
        CHECK(is_read == (trials >= 72));
        CHECK(!is_read || (studied.plan.trials <= trials && studied.plan.trials + 12 >= trials));
    }
}

/* ---- Intervals ---- */

typedef enum luck_kind {
    NORMAL,
    EVEN_ODDS,
    LONG_ODDS,
    LONG_TAIL,
    RARE_RATIO,
    LUCK_KINDS,
} luck_kind;

/* Its true measure is `strength`. */
static study_sample draw(luck_kind kind, double strength, lam_random *luck) {
    if (kind == RARE_RATIO) {
        const double hits = poisson(luck, 10);
        return (study_sample){poisson(luck, strength * hits), hits};
    }
    return (study_sample){kind == NORMAL      ? strength + normal(luck)
                          : kind == LONG_TAIL ? strength * exp(normal(luck) - 0.5)
                                              : even(luck) < strength,
                          1};
}

static void intervals_cover_the_truth(void) {
    static const char *const names[] = {"normal", "even odds", "long odds", "long tail",
                                        "rare ratio"};
    static const double strengths[][2] = {{1, 2}, {0.5, 0.7}, {0.03, 0.1}, {1, 2}, {0.01, 0.03}};
    static const uint32_t sizes[] = {10, 40, 200};
    const int repeats = 1000;
    lam_random luck = lam_random_make(1, 0);
    for (luck_kind kind = 0; kind < LUCK_KINDS; kind++) {
        for (size_t size = 0; size < LAM_COUNT(sizes); size++) {
            const double *truth = strengths[kind];
            int one_covers = 0;
            int pair_covers = 0;
            for (int i = 0; i < repeats; i++) {
                study_sample samples[2][200];
                for (uint32_t seed = 0; seed < sizes[size]; seed++) {
                    samples[0][seed] = draw(kind, truth[0], &luck);
                    samples[1][seed] = draw(kind, truth[1], &luck);
                }
                const study_series first = {samples[0], sizes[size], 1};
                const study_estimate one = study_estimate_one(first);
                const study_estimate pair =
                    study_estimate_pair(first, -1, (study_series){samples[1], sizes[size], 1});
                one_covers += one.low <= truth[0] && truth[0] <= one.high;
                pair_covers += pair.low <= truth[0] - truth[1] && truth[0] - truth[1] <= pair.high;
            }
            printf("# %s on %u seeds: %.1f%%, and of a difference %.1f%%\n", names[kind],
                   sizes[size], 100.0 * one_covers / repeats, 100.0 * pair_covers / repeats);
            const double least = kind == LONG_TAIL && sizes[size] < 200 ? 0.86 : 0.93;
            const double most = kind == NORMAL ? 0.975 : 1;
            CHECK_BETWEEN((double)one_covers / repeats, least, most);
            CHECK_BETWEEN((double)pair_covers / repeats, least, most);
        }
    }
}

static void an_interval_is_students_and_counts_a_seed_once(void) {
    study_sample once[6];
    study_sample twice[12];
    for (int i = 0; i < 12; i++) {
        const int seed = i / 2;
        once[seed] = twice[i] = (study_sample){seed + 0.5, 1};
    }
    /* A deviation of sqrt(3.5), and 2.5706 from a table. */
    CHECK_NEAR(study_estimate_one((study_series){once, 6, 1}).high, 3 + 1.9633, 0.002);
    CHECK_NEAR(study_estimate_one((study_series){twice, 6, 2}).high, 3 + 1.9633, 0.002);
}

static uint32_t cursed_seed;

static void cursed_slope(const trial *played, lam_random *luck, char *json) {
    (void)luck;
    if (played->seed != cursed_seed) {
        snprintf(json, JSON_LENGTH, "{\"cost\": %.9g}",
                 fabs(value_of(played, "x", 0) - 30) + fabs(value_of(played, "y", 0) - 60));
    }
}

static void one_bad_seed_does_not_undo_the_search(void) {
    const char *text = "values: {x: [0, 100], y: [0, 100]}\nlowest: cost\nseeds: 1\ntrials: 600";
    for (uint32_t seed = 1; seed <= 4; seed++) {
        cursed_seed = 0;
        tune(text, seed, cursed_slope);
        const double found[] = {winner(0), winner(1)};
        const study_plan *plan = &studied.plan;
        cursed_seed = table.trials[2 + (plan->generations - 2) * plan->population].seed;
        tune(text, seed, cursed_slope);
        CHECK_INT(run.progress.failed, plan->population);
        CHECK_INT(run.progress.done, run.progress.total);
        CHECK(winner(0) == found[0] && winner(1) == found[1]);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(it_finds_a_known_optimum_through_noise),
        TEST(seeds_are_common_to_a_round_and_new_in_each),
        TEST(it_meets_a_target_over_all_cases),
        TEST(overshooting_a_target_is_no_gain),
        TEST(a_ratio_gives_no_prize_for_doing_nothing),
        TEST(a_requirement_outranks_the_goal),
        TEST(crashing_never_pays),
        TEST(one_bad_seed_does_not_undo_the_search),
        TEST(the_games_own_crashes_do_not_flatter_the_winner),
        TEST(the_luck_that_chose_a_winner_does_not_judge_it),
        TEST(only_a_whole_quotient_is_split),
        TEST(a_measure_reads_any_part_of_a_result),
        TEST(a_requirement_is_one_comparison),
        TEST(values_are_tidy_and_within_their_ranges),
        TEST(no_plan_exceeds_its_budget),
        TEST(intervals_cover_the_truth),
        TEST(an_interval_is_students_and_counts_a_seed_once),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    lam_arena_release(&run.arena);
    lam_draft_release(&draft);
    return status;
}
