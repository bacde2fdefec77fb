/* Fair randomness: luck that looks as players expect it to. It needs no decider.
 *
 *     lam_fair aim = {0};   // one for each thing that is rolled for
 *     bool hits = lam_fair_roll(&aim, 0.7f, &dice);
 *
 * Draws come in rounds of 20, in which each outcome gets its share in a shuffled order: 70% is 14
 * in each round. What does not divide is carried over. No outcome comes up twice as often in a row
 * as it does on average with plain dice, though any may come twice. The odds may change at any
 * draw. docs/utility.md has the guarantees.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_FAIR_H
#define LAMINA_TECHNIQUES_DECIDE_FAIR_H

#include <lamina/techniques/decide/task.h>

enum {
    LAM_FAIR_ROUND = 20,
    LAM_MAX_FAIR_OUTCOMES = 64,
};

/* These three start from zeros, and any bits in them are safe. */
typedef struct lam_fair_round {
    uint16_t drawn;
    uint16_t offset; /* settles which way this round's shares are rounded */
} lam_fair_round;

typedef struct lam_fair_tally {
    int32_t owed;
    uint32_t streak;
} lam_fair_tally;

typedef struct lam_fair {
    lam_fair_round round;
    lam_fair_tally tallies[2];
} lam_fair;

/* For hashing and saving them. */
LAM_API const lam_table *lam_fair_round_table(void);
LAM_API const lam_table *lam_fair_tally_table(void);
LAM_API const lam_table *lam_fair_table(void);

/* Never true for a chance of 0 or less, or NaN; always for 1 or more. */
LAM_API bool lam_fair_roll(lam_fair *fair, float chance, lam_random *random);

/* Picks one of `count` outcomes, each with a weight and a tally. A weight that is not finite and
 * above 0 is never picked. Returns `count` if none can be, or there are too many. */
LAM_API uint32_t lam_fair_pick(lam_fair_round *round, lam_fair_tally *tallies, const float *weights,
                               uint32_t count, lam_random *random);

/* The same by plain dice, which remember nothing. */
LAM_API uint32_t lam_plain_pick(const float *weights, uint32_t count, lam_random *random);

/* ---- The task `chance` ---- */

typedef enum lam_luck {
    LAM_LUCK_FAIR,
    LAM_LUCK_PLAIN,
} lam_luck;

/* Rolls in each turn that it gets, and succeeds or fails at once: `chance: 0.7`. */
typedef struct lam_chance_def {
    const char *odds; /* an expression, from 0 to 1 */
    lam_luck luck;
} lam_chance_def;

LAM_API lam_task_def lam_chance_use(const lam_chance_def *def);

#endif
