/* A difficulty that follows a player's skill, and that playing badly on purpose does not profit
 * from. It is one plain struct, which needs no world, leaves nothing to chance and allocates
 * nothing.
 *
 *     lam_difficulty difficulty;
 *     lam_difficulty_define(&difficulty, &(lam_difficulty_def){0}, &error);
 *     while (playing) {
 *         const bool won = play_round(difficulty.level);
 *         lam_difficulty_record(&difficulty, won ? 1.0f : 0.0f);
 *     }
 *
 * Levels and skill run from 0 to 1, and the game decides what they mean. The estimate of skill is a
 * ledger of scores above and below the aim: whatever easing a thrown round buys is used up by
 * winning back just what was thrown. docs/adapting.md has the rules and their limits.
 */
#ifndef LAMINA_TECHNIQUES_LEARN_DIFFICULTY_H
#define LAMINA_TECHNIQUES_LEARN_DIFFICULTY_H

#include <lamina/base/field.h>
#include <lamina/base/stream.h>

/* All run from 0 to 1. For a real zero, give FLT_MIN. */
typedef struct lam_difficulty_def {
    float start;  /* the first level; 0.5 */
    float target; /* the mean score to aim for at a level of 0.5, from 0.1 to 0.9; 0.5 */
    /* How much higher the aim is at level 1 than at 0, so that a better player always scores more.
     * It must leave the aim between 0 and 1; 0.15. */
    float incentive;
    float pace;  /* how far the estimate moves for each unit of score beyond the aim; 0.08 */
    float ease;  /* the most that the level falls in a round; 0.015 */
    float reach; /* the most that it lies below what the player has shown; 0.25 */
    float fade;  /* how much of what was shown is forgotten in a round; 0.002 */
} lam_difficulty_def;

/* Read the members, but leave changing them to the functions. It may be copied. */
typedef struct lam_difficulty {
    float level;   /* for the next round */
    float skill;   /* the estimate, to which the level rises at once and falls slowly */
    float shown;   /* the level at which the player has done well, slowly forgotten */
    float scatter; /* how far scores usually lie from the aim */
    float trust;   /* how much the last round counted for, from 0 to 1 */
    uint32_t rounds;
    lam_difficulty_def def; /* with its defaults filled in */
} lam_difficulty;

/* For hashing it, and saving it among other state. */
LAM_API const lam_table *lam_difficulty_table(void);

/* Starts afresh. After a failure nothing has changed. */
LAM_API lam_status lam_difficulty_define(lam_difficulty *difficulty, const lam_difficulty_def *def,
                                         lam_error *error);

/* A round was played at `level`. The score runs from 0, a loss, to 1, a win, and is clamped; NaN is
 * ignored. It must be what the game rewards: if a narrow win pays as well as a rout, both are 1.
 * Returns the next level. */
LAM_API float lam_difficulty_record(lam_difficulty *difficulty, float score);

/* The player has been away, and may be rusty: from 0, not at all, to 1, for very long. Poor rounds
 * are then believed more readily. The level stays, so a break alone buys nothing. */
LAM_API void lam_difficulty_rest(lam_difficulty *difficulty, float rust);

/* Appends what it knows of the player, as an archive (base/archive.h) of kind LAMD. */
LAM_API lam_status lam_difficulty_save(const lam_difficulty *difficulty, lam_writer *writer,
                                       lam_error *error);

/* Into one that has been defined, whose settings stay. Bytes that are damaged, newer or out of
 * range are refused, and nothing changes. The allocator, which may be NULL, is for the time of the
 * call. */
LAM_API lam_status lam_difficulty_load(lam_difficulty *difficulty, const void *bytes, size_t size,
                                       const lam_allocator *allocator, lam_error *error);

#endif
