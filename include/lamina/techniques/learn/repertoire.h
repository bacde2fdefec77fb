/* Options whose weights shift with their success, as in dynamic scripting. The total never changes,
 * and each weight stays within bounds, so no option is starved and none takes over. It is one plain
 * struct, which needs no world and allocates nothing.
 *
 *     lam_repertoire openings;
 *     lam_repertoire_define(&openings, &(lam_repertoire_def){3}, &error);
 *     const uint32_t opening = lam_repertoire_pick(&openings, LAM_ALL_OPTIONS, &dice);
 *     lam_repertoire_reward(&openings, LAM_OPTION(opening), play(opening) ? 1.0f : 0.0f);
 *
 * decide/adaptive.h makes a task of it. See docs/adapting.md.
 */
#ifndef LAMINA_TECHNIQUES_LEARN_REPERTOIRE_H
#define LAMINA_TECHNIQUES_LEARN_REPERTOIRE_H

#include <lamina/base/field.h>
#include <lamina/base/random.h>
#include <lamina/base/stream.h>

enum {
    LAM_MAX_REPERTOIRE = 64,
    LAM_REPERTOIRE_TOTAL = 1 << 24, /* weights are whole numbers, so that their sum is exact */
};

/* A set of options has a bit for each. The `count` that a pick gives for none adds no option. */
#define LAM_OPTION(index) lam_repertoire_option(index)
#define LAM_ALL_OPTIONS UINT64_MAX

static inline uint64_t lam_repertoire_option(uint32_t index) {
    return index < LAM_MAX_REPERTOIRE ? (uint64_t)1 << index : 0;
}

/* Shares run from 0 to 1. */
typedef struct lam_repertoire_def {
    uint32_t count;
    /* At first, on any scale and above 0; equal. They are brought within the bounds. */
    const float *weights;
    float least; /* share of any option; a fifth of an equal share */
    float most;  /* likewise; all that the others leave */
    float rate;  /* that an option gains for each unit of reward; a fifth of an equal share */
    /* The reward that changes nothing. By default it is the mean of recent rewards, so that the
     * best option is found even if all mostly succeed, or all mostly fail. */
    float break_even;
} lam_repertoire_def;

/* Set `frozen` at any time, and leave the other members to the functions. It may be copied. */
typedef struct lam_repertoire {
    bool frozen; /* rewards are ignored */
    uint32_t count;
    uint32_t weights[LAM_MAX_REPERTOIRE];
    float usual; /* the mean of recent rewards */
    uint32_t least, most;
    float rate, break_even;
} lam_repertoire;

/* For hashing it, and saving it among other state. */
LAM_API const lam_table *lam_repertoire_table(void);

/* Starts afresh. After a failure nothing has changed. */
LAM_API lam_status lam_repertoire_define(lam_repertoire *repertoire, const lam_repertoire_def *def,
                                         lam_error *error);

/* Takes up `count` weights on any scale, as kept elsewhere. They are scaled to the total, and
 * brought within the bounds. If all are 0, they become equal. */
LAM_API void lam_repertoire_adopt(lam_repertoire *repertoire, const uint32_t *weights);

/* 0 for an option that is not there. */
LAM_API float lam_repertoire_share(const lam_repertoire *repertoire, uint32_t option);

/* One of a set, by weight; or `count` if the set has none. */
LAM_API uint32_t lam_repertoire_pick(const lam_repertoire *repertoire, uint64_t among,
                                     lam_random *random);

/* A script: `size` different options of a set, or all of it if it has fewer. */
LAM_API uint64_t lam_repertoire_draw(const lam_repertoire *repertoire, uint64_t among,
                                     uint32_t size, lam_random *random);

/* Each option that was used gains or loses, and the others make up for it evenly. The reward runs
 * from 0 to 1, and is clamped. NaN is ignored, and so is a set that has none of the options. */
LAM_API void lam_repertoire_reward(lam_repertoire *repertoire, uint64_t used, float reward);

/* Appends what it has learned and whether it is frozen, as an archive (base/archive.h) of kind
 * LAMS. */
LAM_API lam_status lam_repertoire_save(const lam_repertoire *repertoire, lam_writer *writer,
                                       lam_error *error);

/* Into one with as many options, whose settings stay. Bytes that are damaged, newer or out of range
 * are refused, and nothing changes. The allocator, which may be NULL, is for the time of the call.
 */
LAM_API lam_status lam_repertoire_load(lam_repertoire *repertoire, const void *bytes, size_t size,
                                       const lam_allocator *allocator, lam_error *error);

#endif
