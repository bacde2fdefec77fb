/* The look-ahead on seeded roads of moving dangers, against a search of every state at every time.
 */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/archive.h>
#include <lamina/base/random.h>
#include <lamina/techniques/navigate/lookahead.h>

#include <string.h>

enum {
    LENGTH = 14,
    SPEEDS = 5, /* from -2 to 2 */
    TIMES = 160,
    HORIZON = 40,
    LINGER = 4,
    CASES = 150,
};

/* A cart with inertia, whose controls are 0, 1 and 2 for slower, steady and faster. */
typedef struct cart {
    int32_t place, speed;
} cart;

typedef struct road {
    bool deadly[TIMES][LENGTH];
    float toll[LENGTH];
    uint32_t now;
    uint32_t steps; /* that were asked of it */
} road;

static road make_road(uint64_t seed, float danger) {
    lam_random dice = lam_random_make(seed, 0);
    road way = {0};
    for (uint32_t place = 0; place < LENGTH; place++) {
        way.toll[place] = (float)(1 + lam_random_below(&dice, 3));
        bool deadly = false;
        for (uint32_t time = 1; time < TIMES; time++) {
            deadly = time % 3 == place % 3 ? lam_random_chance(&dice, danger) : deadly;
            way.deadly[time][place] = deadly;
        }
    }
    return way;
}

static lam_lookahead_outcome roll(void *user, void *state, uint32_t controls, uint32_t time,
                                  float *cost) {
    road *way = user;
    cart *me = state;
    way->steps++;
    me->speed += (int32_t)controls - 1;
    me->place += me->speed;
    time += way->now + 1;
    if (me->speed < -2 || me->speed > 2 || me->place < 0 || me->place >= LENGTH || time >= TIMES ||
        way->deadly[time][me->place]) {
        return LAM_LOOKAHEAD_FAILS;
    }
    *cost = way->toll[me->place];
    return me->place == LENGTH - 1 ? LAM_LOOKAHEAD_ARRIVES : LAM_LOOKAHEAD_GOES_ON;
}

static uint32_t pedals(void *user, const void *state, uint32_t time, lam_lookahead_move *moves) {
    (void)user, (void)state, (void)time;
    for (uint32_t i = 0; i < 3; i++) {
        moves[i] = (lam_lookahead_move){i, 1};
    }
    return 3;
}

static float to_go(void *user, const void *state, uint32_t time) {
    (void)user, (void)time;
    return (float)(LENGTH - 1 - ((const cart *)state)->place) / 2;
}

static uint64_t key(void *user, const void *state, uint32_t time) {
    const cart *me = state;
    (void)user;
    return (uint64_t)time << 32 | (uint32_t)(me->place * SPEEDS + me->speed + 2);
}

static bool brake(void *user, const void *state, uint32_t *controls) {
    const cart *me = state;
    (void)user;
    *controls = me->speed > 0 ? 0 : me->speed < 0 ? 2 : 1;
    return true;
}

static lam_vec2 place_of(const void *state) {
    return (lam_vec2){(float)((const cart *)state)->place, 0};
}

static lam_lookahead_problem problem_of(const cart *me, road *way) {
    return (lam_lookahead_problem){me, way, roll, pedals, to_go, key, brake, place_of};
}

static lam_lookahead *make_search(void) {
    lam_lookahead *search = lam_lookahead_create(&(lam_lookahead_def){sizeof(cart), 4096}, NULL);
    REQUIRE(search != NULL);
    return search;
}

static uint32_t lasts(road *way, cart me, uint32_t time) {
    uint32_t lasted = 0;
    for (uint32_t controls = 0; lasted < LINGER; lasted++) {
        brake(way, &me, &controls);
        if (roll(way, &me, controls, time + lasted, &(float){0}) == LAM_LOOKAHEAD_FAILS) {
            break;
        }
    }
    return lasted;
}

typedef struct truth {
    float cheapest; /* of cost and estimate, among safe ends that arrive or reach the horizon */
    bool has_refuge;
    uint32_t longest; /* survival */
} truth;

/* Every state at every time, with no queue and no estimate to guide it. */
static truth search_all(road *way) {
    static float costs[2 * HORIZON + 1][LENGTH * SPEEDS];
    for (uint32_t i = 0; i < (2 * HORIZON + 1) * LENGTH * SPEEDS; i++) {
        costs[i / (LENGTH * SPEEDS)][i % (LENGTH * SPEEDS)] = i == 2 ? 0 : INFINITY;
    }
    truth all = {INFINITY};
    for (uint32_t time = 0; time <= 2 * HORIZON; time++) {
        for (int32_t index = 0; index < LENGTH * SPEEDS; index++) {
            const cart me = {index / SPEEDS, index % SPEEDS - 2};
            const float cost = costs[time][index];
            if (cost == INFINITY) {
                continue;
            }
            const uint32_t lasted = lasts(way, me, time);
            all.longest = time + lasted > all.longest ? time + lasted : all.longest;
            all.has_refuge |= lasted == LINGER;
            if (lasted == LINGER && (me.place == LENGTH - 1 || time >= HORIZON)) {
                all.cheapest = lam_min(all.cheapest, cost + to_go(way, &me, time));
            }
            for (uint32_t controls = 0; controls < 3 && time < 2 * HORIZON; controls++) {
                cart next = me;
                float toll = 0;
                if (roll(way, &next, controls, time, &toll) != LAM_LOOKAHEAD_FAILS) {
                    float *best = &costs[time + 1][next.place * SPEEDS + next.speed + 2];
                    *best = lam_min(*best, cost + toll);
                }
            }
        }
    }
    return all;
}

/* Plays a plan. Returns for how long the cart lives, lingering included. */
static uint32_t follow(road *way, const lam_lookahead_plan *plan, cart *me, float *cost) {
    uint32_t time = 0;
    for (uint32_t i = 0; i < plan->move_count; i++, time++) {
        float toll = 0;
        REQUIRE(roll(way, me, plan->moves[i].controls, time, &toll) != LAM_LOOKAHEAD_FAILS);
        CHECK_NEAR(plan->places[i].x, me->place, 0);
        *cost += toll;
    }
    return time + lasts(way, *me, time);
}

static void it_agrees_with_a_search_of_everything(void) {
    lam_lookahead *search = make_search();
    uint32_t met[LAM_LOOKAHEAD_TRAPPED + 1] = {0};
    for (uint32_t seed = 0; seed < CASES; seed++) {
        road way = make_road(seed, 0.15f + 0.1f * (float)(seed % 5));
        const truth all = search_all(&way);
        const float greed = seed % 2 ? 1 : 2;
        const lam_lookahead_effort effort = {HORIZON, LINGER, greed, .burst = 1000000};
        cart me = {0};
        const lam_lookahead_problem problem = problem_of(&me, &way);
        lam_lookahead_plan plan = {0};
        const lam_lookahead_status status = lam_lookahead_search(search, &problem, &effort, &plan);
        met[status]++;
        float cost = 0;
        const uint32_t lived = follow(&way, &plan, &me, &cost);
        CHECK_NEAR(plan.cost, cost, 0);
        if (all.cheapest < INFINITY) {
            CHECK_INT(status, me.place == LENGTH - 1 ? LAM_LOOKAHEAD_FOUND : LAM_LOOKAHEAD_ONWARD);
            CHECK_BETWEEN(cost + to_go(&way, &me, 0), all.cheapest, greed * all.cheapest);
        } else {
            CHECK_INT(status, all.has_refuge ? LAM_LOOKAHEAD_BLOCKED : LAM_LOOKAHEAD_TRAPPED);
        }
        CHECK_INT(lived, all.has_refuge ? plan.move_count + LINGER : all.longest);
    }
    CHECK(met[LAM_LOOKAHEAD_FOUND] > 10 && met[LAM_LOOKAHEAD_BLOCKED] > 10 &&
          met[LAM_LOOKAHEAD_TRAPPED] > 10);
    lam_lookahead_destroy(search);
}

static void a_small_budget_is_kept_and_still_ends_safely(void) {
    lam_lookahead *search = make_search();
    uint32_t partial = 0;
    for (uint32_t seed = 0; seed < CASES; seed++) {
        road way = make_road(seed, 0.15f);
        cart me = {0};
        const bool could_stay = lasts(&way, me, 0) == LINGER;
        const lam_lookahead_effort effort = {HORIZON, LINGER, .burst = 10 + seed % 50};
        const lam_lookahead_problem problem = problem_of(&me, &way);
        lam_lookahead_plan plan = {0};
        way.steps = 0;
        const lam_lookahead_status status = lam_lookahead_search(search, &problem, &effort, &plan);
        CHECK_INT(plan.spent, way.steps);
        CHECK_BETWEEN(way.steps, 1, effort.burst + 2 * LINGER);
        CHECK(status != LAM_LOOKAHEAD_TRAPPED || !could_stay);
        if (status == LAM_LOOKAHEAD_PARTIAL) {
            partial++;
            CHECK_INT(follow(&way, &plan, &me, &(float){0}), plan.move_count + LINGER);
        }
    }
    CHECK(partial > CASES / 2);
    lam_lookahead_destroy(search);
}

static void it_keeps_a_sound_plan_and_drops_one_that_a_new_danger_breaks(void) {
    lam_lookahead *search = make_search();
    const lam_lookahead_effort effort = {HORIZON, LINGER, .rethink = 100};
    road way = make_road(1, 0);
    cart me = {0};
    const lam_lookahead_problem problem = problem_of(&me, &way);
    lam_lookahead_plan plan = {0};
    for (; way.now < 2; way.now++) {
        roll(&way, &me, lam_lookahead_tick(search, &problem, &effort, &plan), 0, &(float){0});
    }
    CHECK_INT(plan.age, 2);
    CHECK_INT(plan.spent, plan.move_count + 1 + LINGER);

    REQUIRE(plan.move_count > 3);
    way.deadly[way.now + 4][(int32_t)plan.places[3].x] = true;
    lam_lookahead_outcome outcome = LAM_LOOKAHEAD_GOES_ON;
    for (const uint32_t first = way.now; outcome == LAM_LOOKAHEAD_GOES_ON; way.now++) {
        outcome =
            roll(&way, &me, lam_lookahead_tick(search, &problem, &effort, &plan), 0, &(float){0});
        CHECK_INT(plan.age, way.now - first + 1);
    }
    CHECK_INT(outcome, LAM_LOOKAHEAD_ARRIVES);
    lam_lookahead_destroy(search);
}

static uint64_t timeless_key(void *user, const void *state, uint32_t time) {
    (void)time;
    return key(user, state, 0);
}

static void at_its_goal_it_stays_still(void) {
    lam_lookahead *search = make_search();
    road way = make_road(1, 0);
    lam_lookahead_problem problem = problem_of(&(cart){LENGTH - 1}, &way);
    problem.key = timeless_key;
    lam_lookahead_plan plan = {0};
    CHECK_INT(lam_lookahead_search(search, &problem, NULL, &plan), LAM_LOOKAHEAD_FOUND);
    CHECK_INT(plan.move_count, 1);
    CHECK_INT(plan.moves[0].controls, 1);
    lam_lookahead_destroy(search);
}

/* The goal is cut off, and all the road but its start is swept at one moment. */
static void it_finds_a_poor_refuge_when_every_promising_one_is_unsafe(void) {
    const uint32_t linger = 60;
    lam_lookahead *search = make_search();
    road way = make_road(1, 0);
    for (uint32_t time = 1; time < TIMES; time++) {
        way.deadly[time][LENGTH - 1] = way.deadly[time][0] = true;
    }
    memset(&way.deadly[linger][7], true, LENGTH - 7);
    const lam_lookahead_problem problem = problem_of(&(cart){8}, &way);
    const lam_lookahead_effort effort = {100, linger, .burst = 2000};
    lam_lookahead_plan plan = {0};
    CHECK_INT(lam_lookahead_search(search, &problem, &effort, &plan), LAM_LOOKAHEAD_PARTIAL);
    lam_lookahead_destroy(search);
}

static lam_lookahead_plan through_a_save(lam_lookahead_plan plan) {
    static const lam_archive_format format = {"TEST", 1, "plan"};
    lam_writer writer = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &writer);
    lam_archive_values(&archive, lam_lookahead_plan_table(), &plan, 1);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_lookahead_plan loaded = {0};
    lam_archive_begin_load(&archive, &format, writer.bytes, writer.size, NULL);
    lam_archive_values(&archive, lam_lookahead_plan_table(), &loaded, 1);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_writer_release(&writer);
    return loaded;
}

static void a_restored_plan_carries_on_the_same_in_other_room(void) {
    lam_lookahead *first = make_search();
    lam_lookahead *second = make_search();
    const lam_lookahead_effort effort = {12, LINGER, .budget = 15, .burst = 90, .rethink = 2};
    for (uint32_t seed = 0; seed < 10; seed++) {
        road way = make_road(seed, 0.2f);
        cart me = {0};
        const lam_lookahead_problem problem = problem_of(&me, &way);
        lam_lookahead_plan plan = {0};
        for (bool alive = true; alive && way.now < 30; way.now++) {
            lam_lookahead_plan twin = through_a_save(plan);
            const uint32_t controls = lam_lookahead_tick(first, &problem, &effort, &plan);
            CHECK_INT(lam_lookahead_tick(second, &problem, &effort, &twin), controls);
            CHECK(lam_table_equal(lam_lookahead_plan_table(), &plan, &twin));
            alive = roll(&way, &me, controls, 0, &(float){0}) != LAM_LOOKAHEAD_FAILS;
        }
    }
    lam_lookahead_destroy(first);
    lam_lookahead_destroy(second);
}

static void a_long_wait_spends_no_more_than_the_budget(void) {
    lam_lookahead *search = make_search();
    const lam_lookahead_effort effort = {HORIZON, LINGER, .budget = 40, .burst = 400, .rethink = 1};
    road way = make_road(1, 0);
    for (uint32_t time = 0; time < TIMES; time++) {
        way.deadly[time][6] = way.deadly[time][7] = true;
    }
    cart me = {0};
    const lam_lookahead_problem problem = problem_of(&me, &way);
    lam_lookahead_plan plan = {0};
    uint32_t spent = 0;
    for (; way.now < 100; way.now++) {
        const uint32_t controls = lam_lookahead_tick(search, &problem, &effort, &plan);
        REQUIRE(roll(&way, &me, controls, 0, &(float){0}) != LAM_LOOKAHEAD_FAILS);
        spent += plan.spent;
    }
    CHECK_INT(me.place, 5);
    CHECK_BETWEEN(spent, 50 * effort.budget, 100 * effort.budget + effort.burst);
    lam_lookahead_destroy(search);
}

static void only_creating_allocates_and_each_failure_is_clean(void) {
    test_heap heap = {0};
    const lam_lookahead_def def = {sizeof(cart), 1, test_heap_allocator(&heap)};
    lam_error error;
    lam_lookahead *search = NULL;
    for (uint64_t failing = 1; !search; failing++) {
        CHECK_INT(heap.bytes, 0);
        heap = (test_heap){.fail_at = failing};
        search = lam_lookahead_create(&def, &error);
        CHECK(search || error.status == LAM_NO_MEMORY);
    }
    const uint64_t requests = heap.requests;
    road way = make_road(1, 0);
    const lam_lookahead_problem problem = problem_of(&(cart){0}, &way);
    lam_lookahead_plan plan = {0};
    CHECK_INT(lam_lookahead_search(search, &problem, NULL, &plan), LAM_LOOKAHEAD_PARTIAL);
    CHECK_INT(heap.requests, requests);
    lam_lookahead_destroy(search);
    CHECK_INT(heap.bytes, 0);
}

static void bad_settings_are_named_and_a_damaged_plan_is_harmless(void) {
    lam_error error;
    CHECK(!lam_lookahead_create(&(lam_lookahead_def){0}, &error));
    CHECK_CONTAINS(error.message, "state_size");
    CHECK_INT(lam_lookahead_check(NULL, &(lam_lookahead_effort){.greed = NAN}, &error),
              LAM_INVALID);
    CHECK_CONTAINS(error.message, "greed");
    CHECK_INT(lam_lookahead_check(NULL, &(lam_lookahead_effort){.linger = 5000}, &error),
              LAM_INVALID);
    CHECK_CONTAINS(error.message, "linger");

    lam_lookahead *search = make_search();
    lam_lookahead_plan plan = {0};
    CHECK_INT(lam_lookahead_search(search, &(lam_lookahead_problem){0}, NULL, &plan),
              LAM_LOOKAHEAD_NONE);
    road way = make_road(1, 0);
    way.toll[3] = NAN;
    const lam_lookahead_problem problem = problem_of(&(cart){0}, &way);
    lam_random dice = lam_random_make(1, 1);
    for (uint32_t i = 0; i < 50; i++) {
        plan.status = plan.move_count = plan.debt = lam_random_next(&dice);
        plan.moves[0] = (lam_lookahead_move){i % 3, i % 2 ? UINT32_MAX : 0};
        CHECK_BETWEEN(lam_lookahead_tick(search, &problem, NULL, &plan), 0, 2);
        for (uint32_t move = 0; move < plan.move_count; move++) {
            CHECK(plan.places[move].x != 3);
        }
    }
    lam_lookahead_destroy(search);
}

int main(void) {
    const test_case cases[] = {
        TEST(it_agrees_with_a_search_of_everything),
        TEST(a_small_budget_is_kept_and_still_ends_safely),
        TEST(it_keeps_a_sound_plan_and_drops_one_that_a_new_danger_breaks),
        TEST(at_its_goal_it_stays_still),
        TEST(it_finds_a_poor_refuge_when_every_promising_one_is_unsafe),
        TEST(a_restored_plan_carries_on_the_same_in_other_room),
        TEST(a_long_wait_spends_no_more_than_the_budget),
        TEST(only_creating_allocates_and_each_failure_is_clean),
        TEST(bad_settings_are_named_and_a_damaged_plan_is_harmless),
    };
    return test_run(cases, LAM_COUNT(cases));
}
