/* How each part of a decider stands for one agent, running or not, for a tool to show. Parts are
 * numbered as in the decider's chart, which has their names.
 *
 *     const lam_chart *chart = lam_decider_chart(decider);
 *     lam_part_info info;
 *     for (uint32_t part = 1; lam_decider_inspect(decider, &turn, part, &info); part++) {
 *         printf("%s: %s\n", chart->parts[part - 1].name, lam_part_status_text(info.status));
 *     }
 *
 * It is all worked out when asked, so a turn pays nothing for it.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_PARTS_H
#define LAMINA_TECHNIQUES_DECIDE_PARTS_H

#include <lamina/techniques/decide/compiler.h>

typedef enum lam_part_status {
    LAM_PART_PLAIN, /* it keeps nothing to tell by */
    LAM_PART_IDLE,
    LAM_PART_RUNNING,
    LAM_PART_PAUSED, /* interrupted, or queued behind what runs */
    LAM_PART_BARRED, /* by a cooldown, a limit or the want of a token; the note says which */
    LAM_PART_SUCCEEDED,
    LAM_PART_FAILED,
} lam_part_status;

enum {
    LAM_PART_NOTE_SIZE = 160
};

typedef struct lam_part_info {
    lam_part_status status;
    bool is_task;
    bool is_told;    /* by a probe or a `describe`; if not, its state is all there is to go by */
    bool is_summary; /* the note is a `describe`, which sums up the parts within it too */
    bool choice;     /* it is chosen among others: a state, an option, a node */
    const lam_expression *condition; /* that must hold for it to begin, if any */
    bool has_score;
    float score;                   /* by which it is chosen, or its degree */
    float seconds;                 /* that it has run or is still barred for, where that is kept */
    char note[LAM_PART_NOTE_SIZE]; /* anything more: "round 2" */
} lam_part_info;

/* Changes nothing. The turn needs its `facts`, `state` and `tick`. False past the last part. */
LAM_API bool lam_decider_inspect(const lam_decider *decider, const lam_turn *turn, uint32_t part,
                                 lam_part_info *info);

/* What must hold for the chart's link of that index to be taken, or NULL. */
LAM_API const lam_expression *lam_decider_link_condition(const lam_decider *decider, uint32_t link);

/* Steps through the state that a part declared, from a `cursor` of 0. The field's offset counts
 * from the turn's `state`. */
LAM_API bool lam_decider_next_state(const lam_decider *decider, uint32_t part, uint32_t *cursor,
                                    lam_field *field);

/* A word or two, such as "running". */
LAM_API const char *lam_part_status_text(lam_part_status status);

/* ---- For a kind of task ---- */

/* Fills in `info`, which begins as idle, or for a task with its status and `describe`. `plan` is
 * that of the task that the part is or lies in. It must not change the facts or the state. The turn
 * is a copy with no chance, so lam_turn_value() is safe. */
typedef void lam_part_probe(lam_turn *turn, const void *plan, const void *item,
                            lam_part_info *info);

/* Gives the current part its probe. `item` must live as long as the decider. NULL says that
 * the caption tells all, and that the part's state is not worth showing. */
LAM_API void lam_compiler_probe(lam_compiler *compiler, lam_part_probe *probe, const void *item);

/* Gives the newest link its condition. */
LAM_API void lam_compiler_link_condition(lam_compiler *compiler, const lam_expression *condition);

/* Adds to the note, after a comma if it has words already. */
LAM_API void lam_part_note(lam_part_info *info, const char *format, ...) LAM_PRINTF(2, 3);

#endif
