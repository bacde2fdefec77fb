/* Task networks as a search alone, against a plain recursive reference. */
#include "planning_problems.h"

#include "support/harness.h"
#include "support/heap.h"

#include <lamina/techniques/decide/network.h>

#include <string.h>

typedef struct puzzle {
    problem problem;
    problem_network network;
} puzzle;

static void make_puzzle(puzzle *made, uint64_t seed) {
    problem_make(&made->problem, seed, 2, 2);
    problem_draw_network(&made->problem, &made->network);
}

typedef struct agenda {
    uint32_t step;
    uint32_t depth;
    const struct agenda *rest;
} agenda;

typedef struct reference {
    const puzzle *puzzle;
    uint8_t actions[LAM_PLAN_MAX_LENGTH];
    uint32_t count;
    bool was_cut;
} reference;

static bool solve(reference *answer, const agenda *next, problem_state state, uint32_t length,
                  uint32_t choices) {
    const puzzle *made = answer->puzzle;
    if (!next) {
        answer->count = length;
        return true;
    }
    if (next->step < PROBLEM_FIRST_TASK) {
        if (!problem_apply(&made->problem, next->step, &state)) {
            return false;
        }
        answer->was_cut |= length == made->network.def.domain.length;
        answer->actions[length] = (uint8_t)next->step;
        return length < made->network.def.domain.length &&
               solve(answer, next->rest, state, length + 1, choices);
    }
    const uint32_t task = next->step - PROBLEM_FIRST_TASK;
    for (uint32_t index = 0; index < made->network.tasks[task].method_count; index++) {
        const problem_recipe *method = &made->network.recipes[task][index];
        if (!problem_holds(&method->needs, &state)) {
            continue;
        }
        if (next->depth == made->network.def.depth || choices == made->network.def.choices) {
            answer->was_cut = true;
            return false;
        }
        agenda steps[PROBLEM_STEPS];
        const agenda *first = next->rest;
        for (uint32_t i = method->count; i-- > 0;) {
            steps[i] = (agenda){method->steps[i], next->depth + 1, first};
            first = &steps[i];
        }
        if (solve(answer, first, state, length, choices + 1)) {
            return true;
        }
    }
    return false;
}

static lam_network *begin(const puzzle *made, const lam_allocator *allocator) {
    lam_error error = {0};
    lam_network *network = lam_network_create(&made->network.def, allocator, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(network);
    const lam_network_request request = {made->problem.start.values};
    REQUIRE(lam_network_begin(network, &request, NULL) == LAM_OK);
    return network;
}

static void plans_are_those_of_plain_recursion_at_any_slicing(void) {
    uint32_t outcomes[LAM_PLAN_OUT_OF_ROOM + 1] = {0};
    for (uint32_t seed = 1; seed <= 3000; seed++) {
        puzzle made;
        make_puzzle(&made, seed);
        reference answer = {&made};
        const bool is_found =
            solve(&answer, &(agenda){PROBLEM_FIRST_TASK}, made.problem.start, 0, 0);
        const lam_plan_outcome failure =
            answer.was_cut ? LAM_PLAN_OUT_OF_ROOM : LAM_PLAN_IMPOSSIBLE;
        lam_network *network = begin(&made, NULL);
        lam_plan_result plan = {LAM_PLAN_SEARCHING};
        while (plan.outcome == LAM_PLAN_SEARCHING) {
            plan = lam_network_run(network, seed % 4 == 0 ? UINT64_MAX : seed % 4);
        }
        CHECK_INT(plan.outcome, is_found ? LAM_PLAN_FOUND : failure);
        REQUIRE(plan.action_count == answer.count);
        CHECK(!plan.actions || memcmp(plan.actions, answer.actions, answer.count) == 0);
        outcomes[plan.outcome]++;
        lam_network_destroy(network);
    }
    CHECK(outcomes[LAM_PLAN_FOUND] > 500);
    CHECK(outcomes[LAM_PLAN_IMPOSSIBLE] > 100 && outcomes[LAM_PLAN_OUT_OF_ROOM] > 100);
}

static uint64_t hash_of(lam_network *network) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    lam_network_transfer(network, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}

static void a_loaded_search_goes_on_step_for_step_without_allocating(void) {
    static const lam_archive_format format = {"PLAN", 1, "plan"};
    for (uint32_t seed = 1; seed <= 300; seed++) {
        puzzle made;
        make_puzzle(&made, seed);
        test_heap heap = {0};
        const lam_allocator allocator = test_heap_allocator(&heap);
        lam_network *first = begin(&made, &allocator);
        lam_network *second = begin(&made, &allocator);
        const uint64_t requests = heap.requests;
        lam_network_run(first, 1 + seed % 5);
        CHECK(hash_of(first) != hash_of(second));
        lam_writer bytes = {0};
        lam_archive archive;
        lam_archive_begin_save(&archive, &format, &bytes);
        lam_network_transfer(first, &archive);
        lam_archive_end(&archive);
        lam_archive_begin_load(&archive, &format, bytes.bytes, bytes.size, NULL);
        lam_network_transfer(second, &archive);
        CHECK_INT(lam_archive_end(&archive), LAM_OK);
        CHECK(hash_of(first) == hash_of(second));
        CHECK_INT(lam_network_run(first, UINT64_MAX).steps,
                  lam_network_run(second, UINT64_MAX).steps);
        CHECK(hash_of(first) == hash_of(second));
        CHECK_INT(heap.requests, requests);
        lam_writer_release(&bytes);
        lam_network_destroy(first);
        lam_network_destroy(second);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(plans_are_those_of_plain_recursion_at_any_slicing),
        TEST(a_loaded_search_goes_on_step_for_step_without_allocating),
    };
    return test_run(cases, LAM_COUNT(cases));
}
