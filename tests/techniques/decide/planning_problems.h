/* Seeded random planning domains, each both as a definition and as plain rules that share no code
 * with the library. */
#ifndef TESTS_PLANNING_PROBLEMS_H
#define TESTS_PLANNING_PROBLEMS_H

#include <lamina/techniques/decide/network.h>

enum {
    PROBLEM_FACTS = 7,
    PROBLEM_ACTIONS = 12,
    PROBLEM_CLAUSES = 4,
    PROBLEM_TEXT = 96,
    PROBLEM_TASKS = 4,
    PROBLEM_METHODS = 3,
    PROBLEM_STEPS = 3,
    PROBLEM_FIRST_TASK = 100, /* a step is an action, or this plus a task */
};

typedef struct problem_clause {
    uint32_t fact;
    const char *sign;
    int32_t value;
} problem_clause;

typedef struct problem_list {
    problem_clause clauses[PROBLEM_CLAUSES];
    uint32_t count;
    char text[PROBLEM_TEXT];
} problem_list;

typedef struct problem_state {
    int32_t values[PROBLEM_FACTS];
} problem_state;

/* The truths come first, then the numbers. Do not copy it. */
typedef struct problem {
    lam_random random;
    uint32_t truths;
    lam_plan_fact facts[PROBLEM_FACTS];
    lam_plan_action actions[PROBLEM_ACTIONS];
    problem_list needs[PROBLEM_ACTIONS];
    problem_list gives[PROBLEM_ACTIONS];
    problem_state start;
    lam_plan_domain domain;
} problem;

typedef struct problem_recipe {
    problem_list needs;
    uint32_t steps[PROBLEM_STEPS];
    uint32_t count;
    char text[PROBLEM_TEXT];
} problem_recipe;

/* Tasks over a problem's actions. Do not copy it. */
typedef struct problem_network {
    problem_recipe recipes[PROBLEM_TASKS][PROBLEM_METHODS];
    lam_network_method methods[PROBLEM_TASKS][PROBLEM_METHODS];
    lam_network_task tasks[PROBLEM_TASKS];
    lam_network_def def;
} problem_network;

void problem_make(problem *made, uint64_t seed, uint32_t truths, uint32_t numbers);
void problem_draw_conditions(problem *made, uint32_t count, problem_list *list);
void problem_draw_network(problem *made, problem_network *network);
int32_t problem_draw_value(problem *made, uint32_t fact);
bool problem_holds(const problem_list *list, const problem_state *state);

/* False, with the state spoilt, if the action cannot be done. */
bool problem_apply(const problem *made, uint32_t action, problem_state *state);

#endif
