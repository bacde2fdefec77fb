/* Compiled moods, and what each agent keeps for them. */
#ifndef LAMINA_DECIDE_MOODS_PLAN_H
#define LAMINA_DECIDE_MOODS_PLAN_H

#include <lamina/techniques/decide/moods.h>
#include <lamina/techniques/decide/parts.h>

typedef struct lami_mood_cause {
    lam_news news; /* with no name if it works by the second */
    const lam_expression *add;
    const lam_expression *when;
} lami_mood_cause;

typedef struct lami_mood {
    const char *text;
    lam_name name;
    lam_variable fact;
    lami_mood_cause *causes;
    uint32_t cause_count;
    double decay; /* a second: log(2) over the half-life */
    double rate;
    double rest, start, least, most;
    const lam_task *override;
    float at, until;
    uint32_t record; /* where its lami_mood_record lies */
    uint32_t strand; /* of what last stirred it */
    bool blames;
    lam_variable against;
    uint32_t blame; /* where its lami_mood_blame lies */
} lami_mood;

typedef struct lami_mood_shift {
    const lami_mood *mood;
    float add;
    float times;
    const struct lami_mood_shift *next;
} lami_mood_shift;

/* A trait, and every mood's shift of it. */
typedef struct lami_moody_trait {
    lam_name name;
    lam_trait_pair pair;
    const lami_mood_shift *shifts;
    struct lami_moody_trait *next;
} lami_moody_trait;

typedef struct lami_moods {
    lami_mood *moods;
    uint32_t mood_count;
    lami_moody_trait *traits;
    const lam_task *task;
    double tick_seconds;
    uint32_t ruler; /* where the name of the mood whose override runs lies */
} lami_moods;

typedef struct lami_mood_record {
    double value; /* a float would lose a slow mood's change in one tick */
    uint32_t tick;
    bool known; /* false until its first turn */
    bool overrides;
} lami_mood_record;

typedef struct lami_mood_blame {
    lam_who who;
    float share; /* of the mood's height above rest that stands against them */
} lami_mood_blame;

extern const lam_form lami_moods_form;
void lami_moods_compile(lam_compiler *compiler, const void *settings, void *plan);

lam_part_probe lami_mood_probe;

#endif
