/* Running one of several named tasks, and remembering which. A technique only says which is next.
 */
#ifndef LAMINA_DECIDE_CHOOSER_H
#define LAMINA_DECIDE_CHOOSER_H

#include <lamina/techniques/decide/choosing.h>
#include <lamina/techniques/decide/parts.h>

/* The index of no course. */
#define NO_COURSE UINT32_MAX

/* One thing that may be chosen. */
typedef struct lami_course {
    const char *name;
    lam_name published;
    uint32_t key; /* what the state knows it by, which an edit keeps. Never 0 */
    const lam_task *task;
    const struct lami_chooser *chooser;
} lami_course;

typedef struct lami_chooser {
    lami_course *courses;
    uint32_t count;
    uint32_t state;
    uint32_t dwell; /* ticks */
    float tick_seconds;
    const char *fact; /* the name of `published` */
    lam_variable published;
    bool publishes;
    bool once;
} lami_chooser;

extern const lam_form lami_choosing_form;
extern const lam_form lami_named_task_form;

#define CHOOSING_SETTING(owner)                                                                    \
    LAM_SETTING(owner, choosing, LAM_SET_STRUCT), LAM_HELD_INLINE, .form = &lami_choosing_form

/* Makes room for so many courses; false if there is none. */
bool lami_chooser_compile(lam_compiler *compiler, const lam_choosing *def, uint32_t room,
                          lami_chooser *chooser);

/* Makes the current part the next course, and returns its index. It gives that part a probe, which
 * a technique may then replace. */
uint32_t lami_chooser_add(lam_compiler *compiler, lami_chooser *chooser, const char *name,
                          const lam_task_def *task);

uint32_t lami_chooser_current(const lam_turn *turn, const lami_chooser *chooser);

/* Whether the current course was taken too lately to be left. */
bool lami_chooser_dwells(const lam_turn *turn, const lami_chooser *chooser);

/* Halts the current task, for `why`, and takes another course. `choice` is told with that course's
 * name, and may be NULL for NO_COURSE. Taking the current course again does nothing. */
void lami_chooser_take(lam_turn *turn, const lami_chooser *chooser, uint32_t index, lam_result why,
                       const lam_choice *choice);

/* Publishes the current course and gives its task a turn. With no course, it fails. */
lam_result lami_chooser_run(lam_turn *turn, const lami_chooser *chooser);

/* What the technique returns, given what lami_chooser_run() did. */
static inline lam_result lami_chooser_result(const lami_chooser *chooser, lam_result result) {
    return chooser->once ? result : LAM_RESULT_RUNNING;
}

void lami_chooser_stop(lam_turn *turn, const lami_chooser *chooser, lam_result result);

/* "chase for 1.5 s", or "nothing". */
void lami_chooser_describe(const lam_turn *turn, const lami_chooser *chooser, lam_writer *text);

/* Says whether a course is the current one, and for how long. */
void lami_chooser_probe(const lam_turn *turn, const lami_chooser *chooser, uint32_t index,
                        lam_part_info *info);

/* Whether an expression is missing or reads no fact. */
bool lami_is_fixed(const lam_expression *expression);

#endif
