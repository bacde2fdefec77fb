/* What trees and scripts share: times and counts that are written as expressions, and the names of
 * things that a designer left unnamed. */
#ifndef LAMINA_TECHNIQUES_DECIDE_QUANTITY_H
#define LAMINA_TECHNIQUES_DECIDE_QUANTITY_H

#include <lamina/techniques/decide/parts.h>

enum {
    MOST_ROUNDS = UINT16_MAX, /* so that a loop's count takes two bytes */
    MOST_SECONDS = 1000000,   /* which in milliseconds still fit a tick's 32 bits */
};

/* Most are plain numbers, which are worked out and checked once. */
typedef struct quantity {
    const lam_expression *expression; /* NULL if it is constant */
    float constant;
    float most;
    bool given;
    bool endless; /* "forever" */
} quantity;

quantity lami_quantity_seconds(lam_compiler *compiler, const char *setting, const char *text);
quantity lami_quantity_rounds(lam_compiler *compiler, const char *setting, const char *text,
                              float least);
quantity lami_quantity_weight(lam_compiler *compiler, const char *text);

/* From 0 to its most. NaN or infinity fails the turn. */
float lami_quantity_value(lam_turn *turn, const quantity *amount);

/* The name of a task, or the one that it is given, as in `{request: chase}`. Never NULL. */
const char *lami_task_label(lam_compiler *compiler, const lam_task_def *def);

/* Adds "key text" to the current part's caption, unless the text is NULL. */
void lami_caption_add(lam_compiler *compiler, const char *key, const char *text);

/* Whether a map has some of the form's keys, other than as settings of a task that it names. */
bool lami_is_more_than_task(const lam_draft *draft, const lam_value *map, const lam_form *form);

#endif
