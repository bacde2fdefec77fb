/* The inside of lam_data_check(). */
#ifndef LAMINA_DATA_CHECK_H
#define LAMINA_DATA_CHECK_H

#include "names.h"

typedef struct lami_checker {
    lam_draft *report; /* the caller's */
    const lam_data_check_def *def;
    lam_draft lasting; /* holds the names and the lineage */
    lami_game game;
    const char *names; /* their path; NULL if there are none */
    lami_lineage lineage;
} lami_checker;

/* An empty draft for one piece of work. `world` may be NULL. */
lam_draft lami_check_draft(const lami_checker *with, lam_world *world);

/* Copies its faults to the report. One with no place is put at the start of its file, or `path`. */
void lami_check_pass_on(const lami_checker *with, const lam_draft *draft, const char *path);

/* NULL after a fault. */
lam_world *lami_check_world(lami_checker *with);

/* Checks the lineage at one difficulty, which may be NULL. */
void lami_check_level(lami_checker *with, const char *level);

/* Whether it is a scalar with that text. It may be NULL. */
bool lami_value_is(const lam_value *value, const char *text);

#endif
