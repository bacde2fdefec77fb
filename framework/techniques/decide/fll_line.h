/* The lines of a FuzzyLite Language file, and the words and numbers on one. */
#ifndef LAMINA_DECIDE_FLL_LINE_H
#define LAMINA_DECIDE_FLL_LINE_H

#include "fuzzy_logic_engine.h"

/* `key: value`, without its comment and the space around either. */
typedef struct lami_fll_line {
    lam_draft *draft;
    const char *key; /* the whole line, if it has no colon */
    lam_place key_place;
    const char *rest; /* of the value; NULL if there is no colon */
    lam_place place;  /* of the rest */
    bool failed;      /* only its first fault is reported */
} lami_fll_line;

/* Those that are not empty. NULL, with a fault, if it is no text or too long. */
lami_fll_line *lami_fll_split(lam_draft *draft, const lam_file *file, uint32_t *count,
                              lam_place *origin);

/* At the rest of the line. */
void lami_fll_fault(lami_fll_line *line, lam_status status, const char *format, ...)
    LAM_PRINTF(3, 4);

uint32_t lami_fll_count_words(const lami_fll_line *line);

/* Each takes the next word. After a fault they give zero. */
const char *lami_fll_name(lami_fll_line *line, const char *noun); /* NULL if there is none */
double lami_fll_number(lami_fll_line *line);
uint32_t lami_fll_count(lami_fll_line *line); /* from 1 */
bool lami_fll_truth(lami_fll_line *line);

/* Takes the next word if it is this one, in any case. */
bool lami_fll_takes(lami_fll_line *line, const char *word);

/* The index of the next word among `choices`, which have spaces between them. */
bool lami_fll_sees_choice(const lami_fll_line *line, const char *choices, uint32_t *index);
uint32_t lami_fll_choice(lami_fll_line *line, const char *noun, const char *choices);
lam_fuzzy_shape lami_fll_shape(lami_fll_line *line);

/* Takes all that is left, as a text that is marked in the draft. */
const char *lami_fll_text(lami_fll_line *line);

#endif
