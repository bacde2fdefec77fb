/* A model of an opponent, made from sightings: what it fields, what it must therefore have, and
 * when and from where it attacks. What it learns can be carried to the next match. It is one plain
 * struct, which needs no world and allocates nothing. Times are seconds since the match began.
 *
 *     const lam_opponent_kind kinds[] = {{"knight", "stable", 3}, {"stable", "forge"}, {"forge"}};
 *     lam_opponent foe = {0};
 *     lam_opponent_define(&foe, &(lam_opponent_def){kinds, 3}, &error);
 *     lam_opponent_see(&foe, 0, 4, now);                  // four knights
 *     lam_opponent_believe(&foe, 2, now).known;           // so there is a forge
 *
 * Calls with a kind that is not there, or a number that is not finite, do nothing.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_OPPONENT_H
#define LAMINA_TECHNIQUES_DECIDE_OPPONENT_H

#include <lamina/base/maths.h>
#include <lamina/base/stream.h>
#include <lamina/techniques/decide/task.h>

enum {
    LAM_MAX_OPPONENT_KINDS = 64,
    LAM_OPPONENT_SECTORS = 12, /* of the compass, by which attacks are counted */
};

/* A kind of unit, building or technology. */
typedef struct lam_opponent_kind {
    const char *name;
    const char *needs; /* a list of kinds, all of which it takes to make one; none */
    /* What one counts for in the mix. A kind with none, such as a building or a technology, is no
     * part of the mix, and its count never fades. */
    float worth;
} lam_opponent_kind;

typedef struct lam_opponent_def {
    const lam_opponent_kind *kinds;
    uint32_t kind_count;
    float half_life; /* seconds in which counts and confidence halve; 60 */
    float lull;      /* seconds of quiet that part one attack from the next; 20 */
    float retention; /* what a match or an attack counts for beside the one after it; 0.7 */
} lam_opponent_def;

/* A mean in which later values count for more. */
typedef struct lam_opponent_mean {
    float value, weight;
} lam_opponent_mean;

typedef struct lam_opponent_entry {
    lam_name name;
    uint64_t needs; /* a bit for each kind, at any remove */
    float worth;
    float count, counted; /* and when */
    float fielded, lost;  /* in this match */
    float first;          /* when it was first known of */
    bool seen, known;
    lam_opponent_mean usual_share, usual_use, usual_first; /* of earlier matches */
} lam_opponent_entry;

/* Start from zeros, and leave the members to the functions. It may be copied. */
typedef struct lam_opponent {
    lam_opponent_entry entries[LAM_MAX_OPPONENT_KINDS];
    uint32_t kind_count;
    float half_life, lull, retention;
    float coverage, surveyed;
    uint32_t matches, attacks;
    float first_attack, attack_began, attack_ended, attack_strength;
    lam_opponent_mean usual_opening, usual_interval, usual_strength;
    lam_vec2 approaches[LAM_OPPONENT_SECTORS]; /* the sum of the directions in each */
} lam_opponent;

/* For hashing and saving it in the middle of a match. */
LAM_API const lam_table *lam_opponent_table(void);

/* Sets the kinds, whose indexes the other calls take. A model that has been used keeps what it
 * knows of those whose names remain. After a failure nothing has changed. */
LAM_API lam_status lam_opponent_define(lam_opponent *model, const lam_opponent_def *def,
                                       lam_error *error);

/* ---- Telling it ---- */

/* There are at least `count` of a kind. True if the kind was not known of before. */
LAM_API bool lam_opponent_see(lam_opponent *model, uint32_t kind, float count, float now);

/* So many were seen destroyed. */
LAM_API void lam_opponent_lose(lam_opponent *model, uint32_t kind, float count, float now);

/* A share of all that the opponent has, from 0 to 1, has just been looked over. */
LAM_API void lam_opponent_survey(lam_opponent *model, float coverage, float now);

/* It is attacking. `direction` points to where it comes from, in a frame that means the same in the
 * next match; it may be zero. True if this begins an attack: only then does the direction count. */
LAM_API bool lam_opponent_attack(lam_opponent *model, lam_vec2 direction, float strength,
                                 float now);

/* ---- Asking it ---- */

typedef struct lam_opponent_belief {
    float count; /* the most that a sighting, faded and less the losses since, vouches for */
    /* Of the worth of its forces. The less is in sight, the more this leans on what it has fielded
     * in this match and earlier ones. The shares add up to 1, or are all 0. */
    float share;
    bool seen;
    bool known;       /* seen, or needed for something that was */
    float likelihood; /* that it has one by now: 1 if known, or else by earlier matches */
} lam_opponent_belief;

LAM_API lam_opponent_belief lam_opponent_believe(const lam_opponent *model, uint32_t kind,
                                                 float now);

typedef struct lam_opponent_outlook {
    float worth;        /* of all that is counted */
    float confidence;   /* from 0 to 1: the best survey, faded */
    uint32_t attacks;   /* in this match */
    uint32_t matches;   /* that it remembers, before this one */
    bool attacking;     /* within the lull */
    bool expects;       /* whether there is anything to tell `next_attack` by */
    float next_attack;  /* when it should begin. It lies in the past if it is overdue */
    float strength;     /* of its usual attack, at the height */
    lam_vec2 direction; /* of most attacks: a unit vector, or zero */
    float steadiness;   /* the share of attacks that came from about there */
} lam_opponent_outlook;

LAM_API lam_opponent_outlook lam_opponent_expect(const lam_opponent *model, float now);

/* ---- Between matches ---- */

/* Appends its habits, this match's among them, as an archive (base/archive.h) of kind LAMO. */
LAM_API lam_status lam_opponent_save(const lam_opponent *model, lam_writer *writer,
                                     lam_error *error);

/* Begins a new match with those habits, in a model that has been defined. Kinds are matched by
 * name. Bytes that are damaged, newer or out of range are refused, and nothing changes. The
 * allocator, which may be NULL, is for the time of the call. */
LAM_API lam_status lam_opponent_load(lam_opponent *model, const void *bytes, size_t size,
                                     const lam_allocator *allocator, lam_error *error);

/* ---- As the task `opponent`, which never ends ----
 *
 *     opponent:
 *       name: foe
 *       kinds:
 *         knight: {sighted: knights.count, needs: stable, worth: 3}
 *         stable: {}
 *       attack: {strength: raiders.count, x: raiders.offset.x, y: raiders.offset.y}
 *
 * It publishes the floats NAME.KIND.count, .share and .likelihood; and NAME.worth, .confidence,
 * .attacks, .attack_in (seconds; 1e9 if it cannot tell), .bearing (radians) and .steadiness.
 */

typedef struct lam_opponent_watch_def {
    lam_opponent_kind kind;
    const char *sighted; /* an expression: how many are in sight; none */
    const char *lost;    /* news, each of which is `amount` destroyed; none */
} lam_opponent_watch_def;

typedef struct lam_opponent_attack_def {
    const char *strength; /* expressions. It is attacking while this is above 0 */
    const char *x, *y;    /* its direction */
} lam_opponent_attack_def;

typedef struct lam_opponent_task_def {
    const char *name; /* "opponent" */
    const lam_opponent_watch_def *kinds;
    uint32_t kind_count;
    lam_opponent_attack_def attack;
    const char *coverage; /* an expression, for lam_opponent_survey(); 0 */
    float half_life, lull, retention;
} lam_opponent_task_def;

LAM_API lam_task_def lam_opponent_use(const lam_opponent_task_def *def);

/* An agent's model in the decider's task of that name, or with a NULL name in its first; or NULL.
 * Needs only the turn's `state`. For a group, see lam_strategy_opponent(). */
LAM_API lam_opponent *lam_opponent_of(const lam_decider *decider, const lam_turn *turn,
                                      const char *name);

#endif
