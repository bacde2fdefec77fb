/* What a layer knows and does for one agent, as rows of text for a tool to show. A layer gives them
 * from its `outline`, from depth 0; one that has none is shown by its facts and state alone. A row
 * with no label sums the layer up. The tool ends a row's text with the name of its `subject`.
 *
 *     static void outline(const lam_view *view, const lam_outline *rows) {
 *         lam_outline_add(rows, &(lam_outline_row){"hunger"}, "for %.1f s", 4.5);
 *     }
 */
#ifndef LAMINA_CORE_OUTLINE_H
#define LAMINA_CORE_OUTLINE_H

#include <lamina/core/handles.h>

typedef enum lam_outline_mark {
    LAM_OUTLINE_PLAIN,
    LAM_OUTLINE_LIVE,       /* running, winning or sensed now */
    LAM_OUTLINE_IDLE,       /* not running, silent or unknown */
    LAM_OUTLINE_SUPPRESSED, /* it would run or win, but for another */
    LAM_OUTLINE_TROUBLE,    /* failed or stuck */
} lam_outline_mark;

/* Its texts are good for the call. */
typedef struct lam_outline_row {
    const char *label;
    uint32_t depth; /* a row belongs to the last one above it of less depth */
    lam_outline_mark mark;
    lam_cause cause;   /* of what it shows, if known */
    lam_agent subject; /* another agent that it is about */
    bool choice;       /* its label names a behavior, state or option, so one can ask why not */
    bool has_share;    /* it has a score, for a bar */
    float share;       /* 0 to 1 */
    const char *text;  /* filled in by lam_outline_add() */
} lam_outline_row;

typedef struct lam_outline {
    void (*row)(void *user, const lam_outline_row *row);
    void *user;
} lam_outline;

LAM_API void lam_outline_add(const lam_outline *outline, const lam_outline_row *row,
                             const char *format, ...) LAM_PRINTF(3, 4);

#endif
