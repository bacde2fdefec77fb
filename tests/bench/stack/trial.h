/* One town, timed tick by tick, and a look at what its people are doing. */
#ifndef TESTS_BENCH_STACK_TRIAL_H
#define TESTS_BENCH_STACK_TRIAL_H

#include <stack/town.h>

enum {
    TRIAL_WARM_TICKS = 300,
    TRIAL_TICKS = 600, /* two musters and twenty barricades */
};

typedef struct timing {
    double ticks[TRIAL_TICKS]; /* seconds */
    uint32_t count;
} timing;

double timing_mean(const timing *times);
double timing_percentile(const timing *times, uint32_t percent);

typedef struct trial {
    town place;
    town at_start;
    lam_statistics before;
    timing processor, wall; /* without the game's part */
} trial;

/* Builds the town and warms it up. False, having said why, on failure. */
bool trial_open(trial *run, town_def def);

/* Forgets the ticks so far. */
void trial_begin(trial *run);
void trial_play(trial *run, uint32_t ticks);

/* So many since it began, for each agent and each second. */
double trial_rate(const trial *run, uint64_t count);

typedef struct census {
    double fleeing, chasing, on_errands, on_paths, moving; /* shares of the people */
    double overlapping; /* those who are a tenth of a body into another, or more */
} census;

census trial_census(const trial *run);

/* A fast benchmark of agents that do nothing would mean nothing. NULL if all is well. */
const char *trial_find_fault(const trial *run);

#endif
