/* Effort shared among goals, and forces among objectives. */
#include "actor.h"

#include <lamina/techniques/decide/effort.h>
#include <lamina/techniques/decide/forces.h>

enum {
    GOALS = 6,
    AIMS = 4,
    FORCES = 9,
    CASES = 1500,
};

static float sometimes(lam_random *random, float chance, float least, float most) {
    return lam_random_chance(random, chance) ? lam_random_range(random, least, most) : 0;
}

/* Raises the level in steps that halve, with no thought of where the bounds lie. */
static float bisected_share(const lam_effort_goal *goals, uint32_t index) {
    float level = 0;
    for (int power = 24; power > -30; power--) {
        float total = 0;
        for (uint32_t i = 0; i < GOALS; i++) {
            total += lam_clamp(goals[i].weight * (level + ldexpf(1, power)), goals[i].least,
                               lam_or_default(goals[i].most, 1));
        }
        level += total <= 1 ? ldexpf(1, power) : 0;
    }
    return lam_clamp(goals[index].weight * level, goals[index].least,
                     lam_or_default(goals[index].most, 1));
}

static void shares_agree_with_a_bisection_and_credits_with_the_funds(void) {
    lam_random random = lam_random_make(1, 0);
    for (uint32_t round = 0; round < CASES; round++) {
        lam_effort_goal goals[GOALS] = {{0}};
        for (uint32_t i = 0; i < GOALS; i++) {
            goals[i].weight = sometimes(&random, 0.8f, 0.01f, 9);
            goals[i].least = sometimes(&random, 0.3f, 0, 0.15f);
            goals[i].most = sometimes(&random, 0.5f, 0.15f, 0.5f);
            goals[i].price = sometimes(&random, 0.7f, 1, 99);
            goals[i].limit = sometimes(&random, 0.5f, 1, 99);
            goals[i].credit = sometimes(&random, 0.5f, 0, 99);
        }
        const float funds = lam_random_range(&random, 0, 400);
        REQUIRE(lam_effort_fund(goals, GOALS, funds, NULL) == LAM_OK);
        float held = 0;
        bool has_room = false;
        for (uint32_t i = 0; i < GOALS; i++) {
            const lam_effort_goal *goal = &goals[i];
            const float room = goal->limit > 0   ? lam_max(goal->limit, goal->price)
                               : goal->price > 0 ? INFINITY
                                                 : 0;
            CHECK_NEAR(goal->share, bisected_share(goals, i), 1e-4);
            CHECK_BETWEEN(goal->credit, 0, room + 1e-3f);
            has_room = has_room || (goal->share > 0 && goal->credit < room - 1e-3f);
            held += goal->credit;
        }
        CHECK_BETWEEN(held, has_room ? funds - 0.01f : 0, funds + 0.01f);
    }
}

static void floors_that_ask_too_much_are_scaled_down(void) {
    lam_effort_goal goals[] = {{9, 0.5f}, {1, 1}, {5}};
    CHECK_INT(lam_effort_share(goals, 3, NULL), LAM_OK);
    CHECK_NEAR(goals[0].share, 1 / 3.0, 1e-6);
    CHECK_NEAR(goals[1].share, 2 / 3.0, 1e-6);
    CHECK_NEAR(goals[2].share, 0, 0);
}

static void a_dear_purchase_gets_its_share_beside_a_cheap_one(void) {
    lam_effort_goal goals[] = {{3, .price = 5}, {1, .price = 400}};
    uint32_t bought[2] = {0};
    float gold = 0;
    for (uint32_t second = 0; second < 1000; second++) {
        gold += 16;
        REQUIRE(lam_effort_fund(goals, 2, gold, NULL) == LAM_OK);
        for (uint32_t next; (next = lam_effort_next(goals, 2)) != 0; bought[next - 1]++) {
            gold -= goals[next - 1].price;
            goals[next - 1].credit -= goals[next - 1].price;
        }
    }
    CHECK_INT(bought[0], 12000 / 5);
    CHECK_INT(bought[1], 4000 / 400);
}

static void bad_goals_are_refused_and_change_nothing(void) {
    lam_effort_goal goals[] = {{1, .price = 1, .share = 7}, {1, .limit = NAN}};
    lam_error error;
    CHECK_INT(lam_effort_fund(goals, 2, 5, &error), LAM_INVALID);
    CHECK_CONTAINS(error.message, "the limit of goal 2");
    goals[1] = (lam_effort_goal){1, 0.5f, 0.25f};
    CHECK_INT(lam_effort_share(goals, 2, &error), LAM_INVALID);
    CHECK_INT(lam_effort_fund(goals, 1, -1, &error), LAM_INVALID);
    CHECK(goals[0].share == 7 && goals[0].credit == 0);
}

#define BUDGET                                                                                     \
    "{effort: {funds: x, goals: {keep: {price: 30, do: {act: k}, credit: out},"                    \
    " farm: {weight: 3, price: 1000, credit: other}}}}"

static void the_task_saves_up_and_charges_a_purchase_to_its_own_goal(void) {
    /* The game takes the price as the purchase begins, or else only as it ends. */
    for (uint32_t pays_first = 0; pays_first < 2; pays_first++) {
        actor self;
        actor_begin(&self, BUDGET);
        self.facts.x = 100;
        CHECK_TURNS(&self, 2, "");
        self.facts.x = 140;
        CHECK_TURNS(&self, 1, "+k");
        CHECK_CONTAINS(self.choices, "could afford keep");
        self.facts.x -= pays_first ? 30 : 0;
        actor_step(&self, 2);
        actor_finish(&self, 'k', LAM_RESULT_SUCCEEDED);
        self.facts.x -= pays_first ? 0 : 30;
        actor_step(&self, 1);
        CHECK_NEAR(self.facts.out, 5, 1e-3);
        CHECK_NEAR(self.facts.other, 105, 1e-3);
        actor_reload(&self, "{effort: {funds: x, goals: {farm: {price: 999, credit: out},"
                            " wall: {price: 999}}}}");
        actor_step(&self, 1);
        CHECK_NEAR(self.facts.out, 107.5, 1e-3);
        actor_end(&self);
    }
}

static void goals_with_no_price_run_to_the_degree_of_their_share(void) {
    actor self;
    actor_begin(&self, "{together: [{fuzzy_machine: {states: {wary: {degree: x, publish: fear}}}},"
                       " {effort: {goals: {guard: {weight: fear, do: {act: g}},"
                       " work: {weight: 0.25, do: {act: w}, publish: out}}}}]}");
    CHECK_TURNS(&self, 1, "+w");
    self.facts.x = 0.75f;
    CHECK_TURNS(&self, 1, "+g");
    CHECK_NEAR(self.degrees['g' - 'a'], 0.75, 1e-6);
    CHECK_NEAR(self.facts.out, 0.25, 1e-6);
    self.facts.x = 0;
    CHECK_TURNS(&self, 1, "-g");
    actor_end(&self);
    check_refused("{effort: {goals: {a: {price: 5}}}}", "needs the effort's `funds`");
    check_refused("{effort: {goals: {a: {least: 2}}}}", "least");
    check_memory(BUDGET);
    check_any_state(BUDGET, "hit");
}

/* ---- Forces ---- */

typedef struct war {
    lam_objective aims[AIMS];
    lam_troop forces[FORCES];
    float suits[FORCES][AIMS];
    lam_deployment given;
} war;

static lam_vec2 anywhere(lam_random *random) {
    const float x = lam_random_range(random, 0, 50);
    return lam_vec2_make(x, lam_random_range(random, 0, 50));
}

/* Strengths are whole, so that sums are exact. */
static void make_war(war *state, lam_random *random) {
    for (uint32_t j = 0; j < AIMS; j++) {
        lam_objective *aim = &state->aims[j];
        aim->weight = (float)lam_random_below(random, 5);
        aim->need = (float)lam_random_below(random, 12);
        aim->least = floorf(sometimes(random, 0.4f, 0, 12));
        aim->most = floorf(sometimes(random, 0.4f, 0, 20));
        aim->position = anywhere(random);
    }
    for (uint32_t i = 0; i < FORCES; i++) {
        state->forces[i].strength = (float)lam_random_below(random, 5);
        state->forces[i].position = anywhere(random);
        state->forces[i].objective = lam_random_below(random, AIMS + 2);
        state->forces[i].pinned = lam_random_chance(random, 0.2f);
        for (uint32_t j = 0; j < AIMS; j++) {
            state->suits[i][j] = floorf((float)(lam_random_below(random, 5) + 2) / 3);
        }
    }
    state->given = (lam_deployment){state->aims, AIMS, state->forces, FORCES, *state->suits};
    state->given.stickiness = sometimes(random, 0.7f, 0, 9);
    state->given.margin = sometimes(random, 0.5f, 0, 0.6f);
}

/* The most that an objective could have, from its own, the idle and those of lighter ones. */
static float within_reach(const war *state, uint32_t aim) {
    float sum = 0;
    for (uint32_t i = 0; i < FORCES; i++) {
        const uint32_t post = state->forces[i].objective;
        if (post == 0 || post == aim + 1 ||
            state->aims[aim].weight > state->aims[post - 1].weight * (1 + state->given.margin)) {
            sum += state->forces[i].strength * state->suits[i][aim];
        }
    }
    return sum;
}

static void no_objective_is_short_while_a_lighter_holds_what_would_help(void) {
    lam_random random = lam_random_make(2, 0);
    for (uint32_t round = 0; round < 4 * CASES; round++) {
        war state;
        make_war(&state, &random);
        REQUIRE(lam_troops_assign(&state.given, NULL) == LAM_OK);
        for (uint32_t j = 0; j < AIMS; j++) {
            const lam_objective *aim = &state.aims[j];
            const float reach = aim->weight > 0 ? within_reach(&state, j) : 0;
            const float least = lam_min(aim->least, aim->need);
            float sum = 0;
            for (uint32_t i = 0; i < FORCES; i++) {
                const float power = state.forces[i].strength * state.suits[i][j];
                sum += state.forces[i].objective == j + 1 ? power : 0;
                CHECK(state.forces[i].objective != j + 1 || (power > 0 && aim->weight > 0));
            }
            CHECK(aim->strength == sum && (sum == 0 || sum >= least));
            CHECK(reach < least || sum >= lam_min(reach, aim->need));
        }
        const war settled = state;
        REQUIRE(lam_troops_assign(&state.given, NULL) == LAM_OK);
        for (uint32_t i = 0; i < FORCES; i++) {
            CHECK_INT(state.forces[i].objective, settled.forces[i].objective);
        }
    }
}

static void like_forces_go_by_the_shortest_ways_of_any_choice(void) {
    lam_random random = lam_random_make(3, 0);
    for (uint32_t round = 0; round < 100; round++) {
        war state;
        make_war(&state, &random);
        const uint32_t need = 1 + round % FORCES;
        lam_objective aim = {1, (float)need};
        for (uint32_t i = 0; i < FORCES; i++) {
            state.forces[i] = (lam_troop){1, state.forces[i].position, i % 2};
        }
        REQUIRE(lam_troops_assign(&(lam_deployment){&aim, 1, state.forces, FORCES}, NULL) ==
                LAM_OK);
        float best = INFINITY;
        float chosen = 0;
        for (uint32_t set = 0; set < 1U << FORCES; set++) {
            float way = 0;
            uint32_t count = 0;
            bool is_chosen = true;
            for (uint32_t i = 0; i < FORCES; i++) {
                count += set >> i & 1;
                way += set >> i & 1 ? lam_vec2_length(state.forces[i].position) : 0;
                is_chosen = is_chosen && (set >> i & 1) == state.forces[i].objective;
            }
            best = count >= need ? lam_min(best, way) : best;
            chosen = is_chosen ? way : chosen;
        }
        CHECK_NEAR(chosen, best, 1e-3);
    }
}

static void jitter_within_the_stickiness_and_the_margin_moves_nobody(void) {
    lam_random random = lam_random_make(4, 0);
    lam_objective aims[] = {{1, 2}, {1, 9, 9}, {1, 2}};
    lam_troop forces[3] = {{1, .objective = 3}, {1, .objective = 1}, {1, .objective = 3}};
    lam_troop pair[2] = {{1}, {1, .objective = 1}};
    for (uint32_t round = 0; round < 200; round++) {
        aims[0].weight = lam_random_range(&random, 1, 1.19f);
        aims[2].weight = lam_random_range(&random, 1, 1.19f);
        pair[round % 2].position.x = lam_random_range(&random, 10, 12);
        pair[1 - round % 2].position.x = 11;
        lam_troops_assign(&(lam_deployment){aims, 3, forces, 3, .margin = 0.2f}, NULL);
        lam_troops_assign(&(lam_deployment){&(lam_objective){1, 1}, 1, pair, 2, .stickiness = 2},
                          NULL);
        CHECK(forces[0].objective == 3 && forces[1].objective == 1 && forces[2].objective == 3);
        CHECK(pair[0].objective == 0 && pair[1].objective == 1);
    }
}

static void a_stand_in_frees_the_only_force_that_suits_and_the_pinned_go_last(void) {
    lam_objective aims[] = {{2, 1}, {1, 1}};
    lam_troop forces[] = {{1, {1, 0}}, {1, {9, 0}}};
    const float suits[] = {1, 1, 1, 0};
    lam_troops_assign(&(lam_deployment){aims, 2, forces, 2, suits}, NULL);
    CHECK(forces[0].objective == 2 && forces[1].objective == 1);

    aims[1].need = 2;
    forces[0] = (lam_troop){1, {1, 0}, 2, true};
    forces[1] = (lam_troop){1, {9, 0}, 2};
    lam_troops_assign(&(lam_deployment){aims, 2, forces, 2}, NULL);
    CHECK(forces[0].objective == 2 && forces[0].pinned && forces[1].objective == 1);

    lam_error error;
    forces[1] = (lam_troop){NAN, .objective = 7};
    CHECK_INT(lam_troops_assign(&(lam_deployment){aims, 2, forces, 2}, &error), LAM_INVALID);
    CHECK_CONTAINS(error.message, "force 2");
    CHECK_INT(forces[1].objective, 7);
    CHECK_INT(lam_troops_assign(&(lam_deployment){0}, NULL), LAM_OK);
}

static void an_objective_that_has_nobody_has_no_strength(void) {
    lam_random random = lam_random_make(1, 2);
    for (uint32_t round = 0; round < 50; round++) {
        lam_objective aim = {.weight = 1, .need = 1e6f, .least = 1e6f};
        lam_troop forces[4];
        float suits[LAM_COUNT(forces)];
        for (uint32_t i = 0; i < LAM_COUNT(forces); i++) {
            forces[i] = (lam_troop){lam_random_range(&random, 1, i % 2 ? 2 : 900), .objective = 1};
            suits[i] = lam_random_range(&random, 0.1f, 1);
        }
        lam_troops_assign(&(lam_deployment){&aim, 1, forces, LAM_COUNT(forces), suits}, NULL);
        REQUIRE(forces[0].objective == 0 && aim.strength == 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(an_objective_that_has_nobody_has_no_strength),
        TEST(shares_agree_with_a_bisection_and_credits_with_the_funds),
        TEST(floors_that_ask_too_much_are_scaled_down),
        TEST(a_dear_purchase_gets_its_share_beside_a_cheap_one),
        TEST(bad_goals_are_refused_and_change_nothing),
        TEST(the_task_saves_up_and_charges_a_purchase_to_its_own_goal),
        TEST(goals_with_no_price_run_to_the_degree_of_their_share),
        TEST(no_objective_is_short_while_a_lighter_holds_what_would_help),
        TEST(like_forces_go_by_the_shortest_ways_of_any_choice),
        TEST(jitter_within_the_stickiness_and_the_margin_moves_nobody),
        TEST(a_stand_in_frees_the_only_force_that_suits_and_the_pinned_go_last),
    };
    return test_run(cases, LAM_COUNT(cases));
}
