/* The predictor, the repertoire, and the task `adaptive`. */
#include "../../decide/actor.h"
#include "support/damage.h"
#include "support/heap.h"

#include <lamina/base/maths.h>
#include <lamina/techniques/decide/parts.h>
#include <lamina/techniques/learn/predictor.h>
#include <lamina/techniques/learn/repertoire.h>

#include <stdio.h>
#include <string.h>

/* ---- The predictor ---- */

static lam_predictor *predictor_of(lam_predictor_def def) {
    lam_predictor *predictor = lam_predictor_create(&def, NULL);
    REQUIRE(predictor);
    return predictor;
}

/* Returns how many of the digits it got wrong. */
static uint32_t recite(lam_predictor *predictor, const char *digits, uint32_t times) {
    uint32_t wrong = 0;
    for (size_t i = 0; i < times * strlen(digits); i++) {
        const uint32_t move = (uint32_t)(digits[i % strlen(digits)] - '0');
        wrong += lam_predictor_predict(predictor).move != move;
        lam_predictor_observe(predictor, move);
    }
    return wrong;
}

static void a_pattern_is_learned_at_the_order_that_it_needs(void) {
    const char *pattern = "00010111"; /* each run of three comes once */
    lam_predictor *deep = predictor_of((lam_predictor_def){2, 3});
    lam_predictor *shallow = predictor_of((lam_predictor_def){2, 2});
    recite(deep, pattern, 10);
    recite(shallow, pattern, 10);
    CHECK_INT(recite(deep, pattern, 20), 0);
    CHECK(recite(shallow, pattern, 20) >= 80);
    CHECK_INT(lam_predictor_predict(deep).order, 3);
    CHECK(lam_predictor_predict(deep).confidence > 0.95f);
    CHECK(lam_predictor_predict(shallow).confidence < 0.55f);
    lam_predictor_destroy(deep);
    lam_predictor_destroy(shallow);
}

static void an_old_habit_is_forgotten(void) {
    uint32_t wrong[2];
    for (int lasting = 0; lasting < 2; lasting++) {
        lam_predictor *predictor = predictor_of((lam_predictor_def){3, 1, lasting ? INFINITY : 8});
        recite(predictor, "012", 200);
        wrong[lasting] = recite(predictor, "021", 100);
        lam_predictor_destroy(predictor);
    }
    CHECK(wrong[0] <= 30);
    CHECK(wrong[1] >= 150);
}

static void an_interruption_parts_one_round_from_the_next(void) {
    lam_predictor *predictor = predictor_of((lam_predictor_def){4, 1});
    for (int round = 0; round < 20; round++) {
        recite(predictor, "30003", 1);
        lam_predictor_interrupt(predictor);
    }
    lam_predictor_observe(predictor, 3);
    CHECK(lam_predictor_predict(predictor).odds[3] < 0.2f);
    CHECK(!lam_predictor_observe(predictor, 4));
    lam_predictor_destroy(predictor);
}

/* The odds of a move at `now` by runs of one length, counted afresh from the whole history. */
static double counted_odds(const uint32_t *history, int now, int length, uint32_t move) {
    if (length < 0) {
        return 1.0 / 3;
    }
    double matches = 0;
    double seen = 0;
    double weight = 1;
    for (int then = now - 1; then >= length; then--) {
        if (memcmp(history + then - length, history + now - length,
                   (size_t)length * sizeof *history) == 0) {
            matches += history[then] == move ? weight : 0;
            seen += weight;
            weight *= pow(0.5, 1.0 / 16);
        }
    }
    return (matches + 2 * counted_odds(history, now, length - 1, move)) / (seen + 2);
}

static void the_odds_are_those_counted_from_the_whole_history(void) {
    double worst = 0;
    for (uint32_t seed = 0; seed < 8; seed++) {
        lam_random dice = lam_random_make(seed, 0);
        lam_predictor *predictor = predictor_of((lam_predictor_def){3, 3});
        uint32_t history[120];
        double says[5] = {0.2, 0.2, 0.2, 0.2, 0.2};
        for (int now = 0; now < (int)LAM_COUNT(history); now++) {
            const int lag = 1 + (int)seed % 3;
            const bool repeats = now >= lag && lam_random_chance(&dice, 0.7f);
            const uint32_t move = repeats ? history[now - lag] : lam_random_below(&dice, 3);
            double mixed = 0;
            for (int i = 0; i < 5; i++) {
                says[i] *= counted_odds(history, now, i - 1, move);
                mixed += says[i];
            }
            for (int i = 0; i < 5; i++) {
                says[i] = 0.99 * says[i] / mixed + 0.01 / 5;
            }
            worst = fmax(worst, fabs((double)lam_predictor_predict(predictor).odds[move] - mixed));
            lam_predictor_observe(predictor, history[now] = move);
        }
        lam_predictor_destroy(predictor);
    }
    CHECK_NEAR(worst, 0, 1e-4);
}

/* The player follows a rule on the last two moves with some chance, and else throws dice. */
static void its_confidence_is_how_often_it_is_right(void) {
    for (int tenths = 0; tenths <= 9; tenths += 3) {
        const float habit = (float)tenths / 10;
        const int moves = 4000;
        lam_random dice = lam_random_make(3, (uint64_t)tenths);
        lam_predictor *predictor = predictor_of((lam_predictor_def){3});
        uint32_t last = 0;
        uint32_t before = 0;
        float right = 0;
        float claimed = 0;
        for (int i = 0; i < moves; i++) {
            const uint32_t move = lam_random_chance(&dice, habit) ? (last + before + 1) % 3
                                                                  : lam_random_below(&dice, 3);
            const lam_prediction guess = lam_predictor_predict(predictor);
            right += guess.move == move ? 1 / (float)moves : 0;
            claimed += guess.confidence / (float)moves;
            lam_predictor_observe(predictor, move);
            before = last;
            last = move;
        }
        const float possible = habit + (1 - habit) / 3;
        printf("# at best %.2f, right %.2f, claimed %.2f\n", (double)possible, (double)right,
               (double)claimed);
        CHECK_NEAR(claimed, right, 0.03);
        CHECK_NEAR(right, possible, 0.07);
        lam_predictor_destroy(predictor);
    }
}

static void it_soon_doubts_itself_when_a_habit_gives_way_to_dice(void) {
    float claimed = 0;
    for (uint32_t seed = 0; seed < 20; seed++) {
        lam_random dice = lam_random_make(seed, 0);
        lam_predictor *predictor = predictor_of((lam_predictor_def){3});
        recite(predictor, "0012", 50);
        for (int i = 0; i < 70; i++) {
            claimed += i >= 20 ? lam_predictor_predict(predictor).confidence / (20 * 50) : 0;
            lam_predictor_observe(predictor, lam_random_below(&dice, 3));
        }
        lam_predictor_destroy(predictor);
    }
    CHECK_BETWEEN(claimed, 0.28, 0.4);
}

static void a_predictor_is_saved_whole_and_then_allocates_nothing(void) {
    test_heap heap = {0};
    const lam_predictor_def def = {3, 2, .allocator = test_heap_allocator(&heap)};
    lam_predictor *first = predictor_of(def);
    lam_predictor *second = predictor_of(def);
    lam_predictor *other = predictor_of((lam_predictor_def){3, 1});
    const uint64_t requests = heap.requests;
    recite(first, "0112021", 9);
    CHECK_INT(heap.requests, requests);
    CHECK(lam_predictor_hash(first) != lam_predictor_hash(second));

    lam_writer save = {0};
    lam_error error;
    REQUIRE(lam_predictor_save(first, &save, NULL) == LAM_OK);
    CHECK_INT(lam_predictor_load(other, save.bytes, save.size, &error), LAM_BAD_DATA);
    CHECK_CONTAINS(error.message, "has 3 moves and order 2, not 3 and 1");
    CHECK_INT(lam_predictor_load(second, save.bytes, save.size, &error), LAM_OK);
    CHECK_INT(recite(first, "2101", 5), recite(second, "2101", 5));
    CHECK(lam_predictor_hash(first) == lam_predictor_hash(second));

    lam_random dice = lam_random_make(1, 0);
    for (int i = 0; i < 300; i++) {
        lam_writer damaged = damaged_copy(&save, &dice);
        const uint64_t hash = lam_predictor_hash(second);
        if (lam_predictor_load(second, damaged.bytes, damaged.size, NULL) != LAM_OK) {
            CHECK(lam_predictor_hash(second) == hash);
        }
        recite(second, "012", 1);
        const lam_prediction guess = lam_predictor_predict(second);
        CHECK_NEAR(guess.odds[0] + guess.odds[1] + guess.odds[2], 1, 1e-3);
        CHECK_BETWEEN(guess.confidence, 0, 1);
        lam_writer_release(&damaged);
    }
    lam_writer_release(&save);
    lam_predictor_destroy(first);
    lam_predictor_destroy(second);
    lam_predictor_destroy(other);
    for (uint64_t request = 1; request <= 2; request++) {
        heap.fail_at = heap.requests + request;
        CHECK(!lam_predictor_create(&def, &error) && error.status == LAM_NO_MEMORY);
    }
    CHECK_INT(heap.bytes, 0);
    CHECK(!lam_predictor_create(&(lam_predictor_def){32, 8}, &error) && error.status == LAM_LIMIT);
    CHECK(!lam_predictor_create(&(lam_predictor_def){1}, &error) && error.status == LAM_INVALID);
}

/* ---- The repertoire ---- */

static lam_repertoire repertoire_of(lam_repertoire_def def) {
    lam_repertoire repertoire;
    REQUIRE(lam_repertoire_define(&repertoire, &def, NULL) == LAM_OK);
    return repertoire;
}

static void a_reward_is_paid_for_evenly_by_those_that_have_room(void) {
    lam_repertoire rules = repertoire_of(
        (lam_repertoire_def){4, (const float[]){30, 30, 28, 12}, 0.1f, 0.5f, 0.3f, 0.5f});
    lam_repertoire_reward(&rules, LAM_OPTION(0), 1);
    const double once[] = {0.45, 0.235, 0.215, 0.1};
    lam_repertoire again = rules;
    lam_repertoire_reward(&again, LAM_OPTION(0) | LAM_OPTION(3), 1);
    const double twice[] = {0.5, 0.135, 0.115, 0.25};
    for (uint32_t i = 0; i < 4; i++) {
        CHECK_NEAR(lam_repertoire_share(&rules, i), once[i], 1e-6);
        CHECK_NEAR(lam_repertoire_share(&again, i), twice[i], 1e-6);
    }
}

static void the_total_and_the_bounds_always_hold(void) {
    uint32_t faults = 0;
    for (uint32_t seed = 0; seed < 128; seed++) {
        lam_random dice = lam_random_make(seed, 0);
        float weights[LAM_MAX_REPERTOIRE];
        lam_repertoire_def def = {1 + seed % LAM_MAX_REPERTOIRE, weights};
        for (uint32_t i = 0; i < def.count; i++) {
            weights[i] = lam_exp(lam_random_range(&dice, -9, 9));
        }
        const float equal = 1 / (float)def.count;
        def.least = seed % 5 == 0 ? equal : equal * lam_random_range(&dice, 0.01f, 1);
        def.most = seed % 7 == 0 ? equal : lam_min(equal * lam_random_range(&dice, 1, 4), 1);
        def.rate = lam_random_unit(&dice);
        lam_repertoire rules = repertoire_of(def);
        for (int round = 0; round < 30; round++) {
            uint32_t total = 0;
            for (uint32_t i = 0; i < def.count; i++) {
                const float share = lam_repertoire_share(&rules, i);
                faults += share < def.least - 1e-7f || share > def.most + 1e-7f;
                total += rules.weights[i];
            }
            faults += total != LAM_REPERTOIRE_TOTAL;
            const uint32_t size = lam_random_below(&dice, def.count + 2);
            const uint64_t script = lam_repertoire_draw(&rules, LAM_ALL_OPTIONS, size, &dice);
            uint32_t drawn = 0;
            for (uint64_t bits = script; bits != 0; bits &= bits - 1) {
                drawn++;
            }
            faults += drawn != (size < def.count ? size : def.count);
            lam_repertoire_reward(&rules, script, lam_random_range(&dice, -1, 2));
        }
    }
    CHECK_INT(faults, 0);
}

static void picks_follow_the_weights_within_the_set(void) {
    const lam_repertoire rules = repertoire_of((lam_repertoire_def){3, (const float[]){1, 4, 3}});
    lam_random dice = lam_random_make(1, 0);
    uint32_t picks[4] = {0};
    for (int i = 0; i < 4000; i++) {
        picks[lam_repertoire_pick(&rules, LAM_OPTION(0) | LAM_OPTION(2), &dice)]++;
    }
    CHECK_NEAR(picks[0], 1000, 90);
    CHECK_INT(picks[0] + picks[2], 4000);
    CHECK_INT(lam_repertoire_pick(&rules, LAM_OPTION(5), &dice), 3);
}

/* Returns the share of the last 200 of 400 picks that went to the best. */
static float practise(lam_repertoire *rules, const float *odds, uint32_t best, lam_random *dice) {
    float share = 0;
    for (int round = 0; round < 400; round++) {
        const uint32_t option = lam_repertoire_pick(rules, LAM_ALL_OPTIONS, dice);
        share += round >= 200 && option == best ? 1.0f / 200 : 0;
        lam_repertoire_reward(rules, LAM_OPTION(option), lam_random_chance(dice, odds[option]));
    }
    return share;
}

static void the_best_is_found_and_found_again_even_if_all_win_or_all_lose(void) {
    for (int losing = 0; losing < 2; losing++) {
        const float base = losing ? 0.05f : 0.6f;
        float first = 0;
        float second = 0;
        for (uint32_t seed = 0; seed < 20; seed++) {
            lam_random dice = lam_random_make(seed, 0);
            lam_repertoire rules = repertoire_of((lam_repertoire_def){4});
            first += practise(&rules, (float[]){base, base + 0.35f, base, base}, 1, &dice) / 20;
            second += practise(&rules, (float[]){base, base, base, base + 0.35f}, 3, &dice) / 20;
        }
        printf("# the best gets %.2f, and after a change %.2f\n", (double)first, (double)second);
        CHECK_BETWEEN(first, 0.7, 0.87);
        CHECK_BETWEEN(second, 0.7, 0.87);
    }
}

static void a_frozen_repertoire_learns_nothing_and_a_saved_one_loses_nothing(void) {
    lam_repertoire rules = repertoire_of((lam_repertoire_def){3});
    lam_repertoire copy = rules;
    lam_repertoire other = repertoire_of((lam_repertoire_def){4});
    lam_repertoire_reward(&rules, LAM_OPTION(1), 1);
    rules.frozen = true;
    lam_writer save = {0};
    lam_error error;
    REQUIRE(lam_repertoire_save(&rules, &save, NULL) == LAM_OK);
    CHECK_INT(lam_repertoire_load(&other, save.bytes, save.size, NULL, &error), LAM_BAD_DATA);
    CHECK_CONTAINS(error.message, "has 3 options, not 4");
    CHECK(!lam_table_equal(lam_repertoire_table(), &rules, &copy));
    CHECK_INT(lam_repertoire_load(&copy, save.bytes, save.size, NULL, &error), LAM_OK);
    lam_repertoire_reward(&copy, LAM_OPTION(0), 1);
    CHECK(lam_table_equal(lam_repertoire_table(), &rules, &copy));
    lam_random dice = lam_random_make(1, 0);
    for (int i = 0; i < 200; i++) {
        lam_writer damaged = damaged_copy(&save, &dice);
        lam_repertoire_load(&copy, damaged.bytes, damaged.size, NULL, NULL);
        CHECK_INT(copy.weights[0] + copy.weights[1] + copy.weights[2], LAM_REPERTOIRE_TOTAL);
        lam_writer_release(&damaged);
    }
    lam_writer_release(&save);
}

/* ---- The task ---- */

static float share_of(const actor *self, const char *option) {
    const lam_chart *chart = lam_decider_chart(self->decider);
    lam_part_info info;
    for (uint32_t part = 1; lam_decider_inspect(self->decider, &self->turn, part, &info); part++) {
        if (info.has_score && strcmp(chart->parts[part - 1].name, option) == 0) {
            return info.score;
        }
    }
    return NAN;
}

static void the_task_learns_from_success_unless_it_is_frozen(void) {
    actor self;
    actor_begin(&self, "{adaptive: {frozen: flag, options: {a: {do: {check: x > 0}}, "
                       "b: {do: {check: x < 0}}}}}");
    self.facts.x = 1;
    actor_step(&self, 100);
    CHECK_NEAR(share_of(&self, "a"), 0.88, 0.021);
    const float learned = share_of(&self, "a");
    self.facts = (actor_facts){.x = -1, .flag = true};
    actor_step(&self, 100);
    CHECK_NEAR(share_of(&self, "a"), learned, 0);
    CHECK_CONTAINS(actor_describe(&self), "frozen");
    self.facts.flag = false;
    actor_step(&self, 200);
    CHECK(share_of(&self, "b") > 0.8f);
    actor_end(&self);
}

static void a_trial_ends_an_option_and_a_reward_judges_it(void) {
    actor self;
    actor_begin(&self,
                "{adaptive: {trial: 0.3, reward: y, break_even: 0.5, publish: mode, options: "
                "{a: {do: {act: a}, when: x == 0}, b: {when: x == 1}}}}");
    self.facts.y = 1;
    CHECK_TURNS(&self, 3, "+a");
    CHECK_NEAR(share_of(&self, "a"), 0.5, 0);
    CHECK_TURNS(&self, 1, "-a +a");
    CHECK_INT(self.halted_by, LAM_RESULT_TIMED_OUT);
    CHECK_NEAR(share_of(&self, "a"), 0.55, 1e-6);
    self.facts.x = 1;
    CHECK_TURNS(&self, 1, "-a");
    CHECK_NEAR(share_of(&self, "a"), 0.55, 1e-6); /* cut short, and so not judged */
    CHECK(lam_name_equal(self.facts.mode, lam_name_of("b")));
    actor_step(&self, 3);
    CHECK_NEAR(share_of(&self, "a"), 0.5, 1e-6);
    self.facts.x = 2;
    actor_step(&self, 1);
    CHECK_INT(self.facts.mode.id, 0);
    CHECK_INT(self.result, LAM_RESULT_RUNNING);
    actor_end(&self);
}

static void weights_outlive_the_task_and_follow_their_names_through_an_edit(void) {
    actor self;
    actor_begin(&self, "{adaptive: {once: true, break_even: 0.5, rate: 0.4, options: "
                       "{a: {do: {act: a}}, b: {do: {act: b}, when: flag}}}}");
    actor_finish(&self, 'a', LAM_RESULT_SUCCEEDED);
    CHECK_INT(self.result, LAM_RESULT_SUCCEEDED);
    CHECK_TURNS(&self, 1, "+a -a +a");
    CHECK_NEAR(share_of(&self, "a"), 0.7, 1e-6);
    actor_reload(&self, "{adaptive: {once: true, options: {c: {do: {act: c}, weight: 2}, "
                        "b: {do: {act: b}}, a: {do: {act: a}}}}}");
    CHECK_TURNS(&self, 1, "");
    CHECK_NEAR(share_of(&self, "a"), 0.7 / 1.5, 1e-6);
    CHECK_NEAR(share_of(&self, "c"), 0.5 / 1.5, 1e-6);
    actor_end(&self);
}

static void the_task_refuses_faults_and_survives_any_state(void) {
    const char *sound = "{adaptive: {trial: 0.5, reward: x, options: {a: {do: {act: a}}, "
                        "b: {do: {say: b}, when: x > 0.3}, c: {weight: 3}}}}";
    check_memory(sound);
    check_any_state(sound, "");
    check_refused("{adaptive: {options: {a: {weight: 2}}}}", "needs 'trial' and 'reward'");
    check_refused("{adaptive: {frozen: flog, options: {a: {do: {act: a}}}}}", "'flag'");
    check_refused("{adaptive: {least: 0.6, options: {a: {do: {act: a}}, b: {do: {act: b}}}}}",
                  "'least' is 0.6, but must be from 0 to 0.5");
}

static void rewarding_a_pick_of_none_changes_nothing(void) {
    lam_random dice = lam_random_make(1, 0);
    for (uint32_t count = 1; count <= LAM_MAX_REPERTOIRE; count++) {
        lam_repertoire book;
        REQUIRE(!lam_repertoire_define(&book, &(lam_repertoire_def){count}, NULL));
        const lam_repertoire before = book;
        lam_repertoire_reward(&book, LAM_OPTION(lam_repertoire_pick(&book, 0, &dice)), 1);
        CHECK(book.usual == before.usual && book.weights[0] == before.weights[0]);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_pattern_is_learned_at_the_order_that_it_needs),
        TEST(an_old_habit_is_forgotten),
        TEST(an_interruption_parts_one_round_from_the_next),
        TEST(the_odds_are_those_counted_from_the_whole_history),
        TEST(its_confidence_is_how_often_it_is_right),
        TEST(it_soon_doubts_itself_when_a_habit_gives_way_to_dice),
        TEST(a_predictor_is_saved_whole_and_then_allocates_nothing),
        TEST(a_reward_is_paid_for_evenly_by_those_that_have_room),
        TEST(the_total_and_the_bounds_always_hold),
        TEST(picks_follow_the_weights_within_the_set),
        TEST(the_best_is_found_and_found_again_even_if_all_win_or_all_lose),
        TEST(a_frozen_repertoire_learns_nothing_and_a_saved_one_loses_nothing),
        TEST(the_task_learns_from_success_unless_it_is_frozen),
        TEST(a_trial_ends_an_option_and_a_reward_judges_it),
        TEST(weights_outlive_the_task_and_follow_their_names_through_an_edit),
        TEST(the_task_refuses_faults_and_survives_any_state),
        TEST(rewarding_a_pick_of_none_changes_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
