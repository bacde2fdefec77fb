/* Planners over an actor's facts, for more than one test program. */
#ifndef TESTS_DECIDE_PLANNER_CASES_H
#define TESTS_DECIDE_PLANNER_CASES_H

/* x is gold, and y a sword. */
#define ARMING(keys)                                                                               \
    "{planner: {state: {gold: x, armed: y}, goals: {arm: armed}, " keys                            \
    " actions: {mine: {gives: gold += 100, do: {act: mine}},"                                      \
    " buy: {gives: [gold -= 250, armed], do: {act: buy}}}}}"

/* A meal needs a fire (y) and meat (x). */
#define COOKING(fire_cost)                                                                         \
    "{planner: {state: {meat: x, fire: y, fed: z}, goals: {eat: fed}, actions: {"                  \
    "hunt: {gives: meat, cost: 2, do: {act: hunt}},"                                               \
    " kindle: {gives: fire, cost: " fire_cost ", do: {act: kindle}},"                              \
    " cook: {needs: meat and fire, gives: fed, do: {act: cook}},"                                  \
    " forage: {gives: fed, cost: 6, do: {act: forage}}}}}"

#endif
