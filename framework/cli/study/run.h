/* One run of a study: its rounds of trials, its search, and what it found. */
#ifndef LAMINA_CLI_RUN_H
#define LAMINA_CLI_RUN_H

#include "store.h"
#include "study.h"

enum {
    STUDY_WHY_LENGTH = TRIAL_MOST_WHY + 4096, /* with the options that repeat the trial */
};

/* ---- Progress, on standard error ---- */

typedef struct study_progress {
    char stage[96];
    uint32_t total, done, failed;
    uint32_t played; /* of those done, since this process began */
    uint32_t done_when_shown;
    bool is_terminal, is_shown;
    double began, last_shown;
} study_progress;

study_progress study_progress_begin(uint32_t total);

/* Prints only if it is time to. */
void study_progress_show(study_progress *progress, const char *state);

/* Call before printing anything else. */
void study_progress_clear(study_progress *progress);

/* ---- Rounds: some candidates, each on as many seeds ---- */

typedef enum study_failure {
    STUDY_REFUSED,
    STUDY_CRASHED,
    STUDY_HUNG,
    STUDY_MUTE,
    STUDY_UNMEASURED, /* its JSON gave no number for a measure */
    STUDY_FAILURE_KINDS,
} study_failure;

typedef struct study_run {
    const study *study;
    trial_runner *runner;
    study_journal *journal;
    study_progress progress;
    uint32_t seeds_used;
    uint32_t failures[STUDY_FAILURE_KINDS];
    lam_arena arena;
} study_run;

typedef struct study_round {
    const float *const *candidates; /* each one's genes, or NULL for the game's own values */
    uint32_t count;
    uint32_t seeds;
    uint32_t first_seed; /* counted in the run's order, from 0 */

    bool is_apart; /* each candidate has seeds of its own */

    /* What playing fills in. A candidate has a game for each seed and case. */
    uint32_t games;
    study_sample *samples; /* by measure, candidate and game; zeros for a failed one */
    bool *failed;          /* by candidate and game */
    uint32_t failures;
    bool lacks_key;
    uint32_t first_failed;
    char why[STUDY_WHY_LENGTH]; /* of the first failed game */
    lam_arena arena;
} study_round;

/* Says so if there is no memory. */
void *study_allocate(lam_arena *arena, size_t count, size_t size);

/* Adds a space and the word, quoted for a shell if it needs to be. It stays on one line. */
void study_write_word(lam_writer *command, const char *word);

/* False, having said why, if the run cannot go on. Release the round's arena in any case. */
bool study_play(study_run *run, study_round *round);

study_series study_series_of(const study *studied, const study_round *round, uint32_t measure,
                             uint32_t candidate);

uint32_t study_failures_of(const study_round *round, uint32_t candidate);

/* Counts each failed game of a candidate as the one of the round that does it most harm. */
void study_assume_worst(const study *studied, study_round *round, uint32_t candidate);

typedef struct study_standing {
    uint32_t candidate;
    uint32_t failures;  /* that are held against it */
    double value;       /* of the goal's measure; NaN if it has none */
    double shortfall;   /* from the requirements */
    double loss, below; /* lower is better; the sum below the goal's line, which breaks ties */
} study_standing;

/* Orders the candidates from the best. One that fails more often than another ranks below it;
 * unless, with `forgives_chance`, luck could explain that. NULL if out of memory. */
study_standing *study_rank(const study *studied, study_round *round, bool forgives_chance);
void study_sort(study_standing *standings, uint32_t count);

/* The candidates so far, in the run's arena. Start from zeros. */
typedef struct study_point study_point;
typedef struct study_trend {
    study_point *points;
    uint32_t count;
} study_trend;

/* For a target: adds the round's candidates, and orders them anew by what all the games say. False
 * if out of memory. */
bool study_follow_trend(study_run *run, study_trend *trend, const study_round *round,
                        study_standing *standings);

/* ---- What a run found ---- */

typedef enum study_verdict {
    STUDY_BETTER,
    STUDY_NO_BETTER, /* as far as the judging can tell */
    STUDY_WORSE,
    STUDY_UNFIT, /* it clearly misses a requirement */
} study_verdict;

/* A generation's measures, failures aside, and its genes. */
typedef struct study_moment {
    double best, low, middle, high; /* the last three are its quartiles */
    float *least, *center, *most;
} study_moment;

typedef struct study_result {
    study_moment *history; /* for each generation */
    float *winner;
    study_estimate tuned[1 + STUDY_MOST_REQUIREMENTS], own[1 + STUDY_MOST_REQUIREMENTS];
    study_estimate difference;
    uint32_t tuned_failures, own_failures; /* in the judging */
    study_verdict verdict;
    bool has_effect;            /* two candidates differed on one seed */
    char why[STUDY_WHY_LENGTH]; /* of the run's first failed trial */
} study_result;

/* The result lies in the run's arena. False, having said why, if there is none. */
bool study_search(study_run *run, study_result *result);

/* Of a result whose winner is chosen. */
bool study_judge(study_run *run, study_result *result);

/* ---- Telling it ---- */

void study_write_summary(const study_run *run, const study_result *result, lam_writer *text);
void study_write_json(const study_run *run, const study_result *result, lam_writer *text);
void study_write_overrides(const study *studied, const study_result *result, const char *command,
                           lam_writer *text);
void study_write_plot(const study *studied, const study_result *result, const char *title,
                      lam_writer *text);

/* "lowest deaths / hits" */
void study_write_goal(const study *studied, lam_writer *text);

/* One sentence. */
const char *study_verdict_text(study_verdict verdict);

#endif
