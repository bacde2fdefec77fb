/* Chains of causes in the demos: one at a time, and all those of a real run. */
#ifndef TESTS_DEMOS_CHAIN_H
#define TESTS_DEMOS_CHAIN_H

#include "shell/session.h"
#include "support/harness.h"

#include <lamina/base/number.h>
#include <lamina/core/agent.h>
#include <lamina/core/cause.h>
#include <lamina/core/standard.h>

typedef struct chain {
    lam_cause_info links[LAM_CHAIN_LENGTH]; /* the nearest first */
    uint32_t count;
    lam_cause_info root;
    bool whole;
    char text[2048]; /* "verb name; " for each link */
} chain;

/* Behind the source that wins a signal. It is good until the next call. */
const chain *chain_behind(const lam_world *world, lam_agent agent, lam_signal signal);

/* Whether any link was recorded for that agent, or is about it. */
bool chain_involves(const chain *links, lam_agent agent);

/* A match as the shell runs it, with a checkpoint every two seconds. */
typedef struct chain_run {
    shell_game game;
    const char *brain;
    void *settings;
    float seconds;
} chain_run;

/* Plays it with and without tracing, and compares the hashes of the game and of every world. */
void chain_check_hashes(const chain_run *run);

/* Twice a second, follows each control of each agent that is acting. Checks that at least 99% of
 * those agents have only whole chains, and 95% only sensible roots; and prints the shares. With
 * LAMINA_CHAINS=N in the environment, it also prints every Nth of them in the inspector's words. */
void chain_sweep(const chain_run *run);

#endif
