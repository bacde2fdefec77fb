/* Moods: values such as fear, anger or a grudge, which events raise and time wears down. Each is a
 * fact that conditions can read. It can shift traits, and take over from the task within.
 *
 *     moods:
 *       values:
 *         fear:
 *           half_life: 4
 *           causes: {on: hit, add: 0.3}
 *           shifts: {speed: 2}
 *           override: {at: 0.8, until: 0.3, do: flee}
 *       do: patrol
 *
 * It never ends: when the task within does, that starts again. While it is halted, traits are as
 * written and moods go on wearing down. docs/moods.md has the rules in full.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_MOODS_H
#define LAMINA_TECHNIQUES_DECIDE_MOODS_H

#include <lamina/techniques/decide/task.h>

enum {
    LAM_MAX_MOODS = 32,
    LAM_MAX_MOOD_CAUSES = 64, /* of one mood */
    LAM_MAX_MOOD_SHIFTS = 32, /* of one mood */
};

/* With `on`, each such news adds `add` times its amount. Without, `add` is gained each second. */
typedef struct lam_mood_cause_def {
    const char *on;
    const char *add;  /* an expression; below 0 it lowers the mood */
    const char *when; /* a condition; always */
} lam_mood_cause_def;

/* What happens to a trait with the mood 1 above its rest; less or more in proportion. */
typedef struct lam_mood_shift_def {
    const char *trait;
    float add;
    float times; /* 1 */
} lam_mood_shift_def;

/* A task that runs in place of the one within. If several moods call for theirs, the first wins. */
typedef struct lam_mood_override_def {
    float at;          /* it begins as the mood reaches this, which may be above or below rest */
    float until;       /* and ends as the mood comes back to this; halfway to rest */
    lam_task_def task; /* `do` in files. If it ends, it starts again */
} lam_mood_override_def;

typedef struct lam_mood_def {
    const char *name; /* also that of its fact */
    const lam_mood_cause_def *causes;
    uint32_t cause_count;
    /* Give one of these two, or the mood never wears off. */
    float half_life; /* seconds in which it comes halfway to rest */
    float rate;      /* or how far it comes each second */
    float rest;
    float start; /* `rest` */
    float least;
    float most; /* 1 */
    const lam_mood_shift_def *shifts;
    uint32_t shift_count;
    lam_mood_override_def override;
    /* A LAM_HANDLE fact that gets whom the mood is against: the `who` of the news that has done
     * most to raise it. Null while it is at rest or below. */
    const char *against;
} lam_mood_def;

typedef struct lam_moods_def {
    const lam_mood_def *moods; /* `values` in files */
    uint32_t mood_count;
    lam_task_def task; /* `do` in files; none */
} lam_moods_def;

LAM_API lam_task_def lam_moods_use(const lam_moods_def *def);

#endif
