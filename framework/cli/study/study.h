/* A study says what `lamina tune` may change, and what for. docs/studies.md describes the file. */
#ifndef LAMINA_CLI_STUDY_H
#define LAMINA_CLI_STUDY_H

#include "statistics.h"

#include <lamina/techniques/learn/genetic.h>

enum {
    STUDY_MOST_VALUES = 128,
    STUDY_MOST_CASES = 256,
    STUDY_MOST_CASE_KEYS = 32,
    STUDY_MOST_REQUIREMENTS = 16,
    STUDY_MOST_TRIALS = 1000000,
    STUDY_FINALISTS = 6,
    STUDY_NUMBER_LENGTH = 32,
};

/* The first line of an override file that a study wrote. */
#define STUDY_OVERRIDES_HEADING "# Tuned values. This remakes them:"

typedef struct study_words {
    const char *const *items;
    uint32_t count;
} study_words;

/* ---- Values, each of which is one real gene ---- */

typedef struct study_value {
    const char *key;
    study_words choices; /* none, for a number */
    bool is_truth;       /* its choices are false and true */
    double from, to, step;
    bool is_log;
    double start; /* a number or a choice's index; NaN if none is given */
} study_value;

void study_read_value(lam_draft *draft, const lam_value *source, study_value *value);
lam_gene_range study_gene_range(const study_value *value);

/* Its start, or else the middle of its range. */
float study_first_gene(const study_value *value);

/* What `--set` is given: a choice, or `room`. */
const char *study_value_text(const study_value *value, float gene, char room[STUDY_NUMBER_LENGTH]);

/* "lower" or "upper" if a number lies at that end of its range, and else NULL. */
const char *study_value_end(const study_value *value, float gene);

/* ---- Measures ---- */

typedef struct study_measure {
    const char *text;
    const char *above, *below; /* the parts of a quotient; or all of it, and NULL */
    double sign;               /* 1 if higher is better, -1 if lower, 0 if nearer to `bound` */
    double bound;              /* a target, or what a requirement asks for */
} study_measure;

/* A requirement ends in a comparison with a number, which gives its sign and bound. */
void study_read_measure(lam_draft *draft, const lam_value *source, bool is_requirement,
                        study_measure *measure);

/* ---- The whole ---- */

/* One way of playing a seed. A key that begins with '-' is an option, and any other is for `--set`.
 */
typedef struct study_case {
    const char **keys, **texts;
    uint32_t count;
} study_case;

/* How the budget is spent. */
typedef struct study_plan {
    uint32_t population, generations;
    uint32_t seeds, play_off,
        judging;     /* seeds for a generation, for the finalists, for the winner */
    uint32_t trials; /* in all */
} study_plan;

typedef struct study {
    study_words program, arguments;
    study_value *values;
    uint32_t value_count;
    study_measure measures[1 + STUDY_MOST_REQUIREMENTS]; /* the goal, then the requirements */
    uint32_t measure_count;
    study_case *cases; /* with none in the file, one that is empty */
    uint32_t case_count;
    uint32_t seed;
    float spread, timeout;
    study_plan plan;
} study;

/* A map of lists gives every combination, and a list of maps just those. `source` may be NULL. */
void study_read_cases(lam_draft *draft, const lam_value *source, const lam_value *values,
                      study *read);

/* Takes each measure's sample from what a game printed. LAM_NOT_FOUND is for a key that it lacks.
 */
lam_status study_take_samples(const study *studied, const study_case *played, const char *json,
                              study_sample *samples, lam_error *error);

/* The options among the cases' keys, each once, between commas. */
void study_write_case_options(const study *studied, lam_writer *text);

/* Whether the file says `document: study`. */
bool study_recognise(const lam_value *root);

/* It lives in the draft. `trials` replaces the file's budget, unless it is 0. */
bool study_read(lam_draft *draft, const lam_value *root, uint32_t trials, study *read);

/* Of all that decides which trials are played, but for the program and its arguments. */
uint64_t study_hash(const study *read);

/* For `lamina check`. Returns false, having done nothing, for a file that is no study, journal or
 * override file. */
bool study_check(lam_draft *draft, const char *path);

#endif
