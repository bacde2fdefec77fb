/* A first look at a condition, cheap enough to take inline for every agent in every tick: one bound
 * on a float and one flag, without a branch. Most conditions are no more than that.
 *
 *     const lam_sieve sieve = lam_expression_sieve(condition);   // once
 *     if (lam_sieve_holds(&sieve, facts)) ...
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_SIEVE_H
#define LAMINA_TECHNIQUES_DECIDE_SIEVE_H

#include <lamina/techniques/decide/expression.h>

#include <string.h>

/* The members are the library's own. It lives as long as its expression. */
typedef struct lam_sieve {
    uint32_t float_offset, flag_offset;
    float least, most;
    /* A bit for each outcome that passes: 1 for a float within its bounds, plus 2 for a set flag.
     */
    uint32_t passing;
    const lam_expression *rest; /* to be asked as well, or NULL */
} lam_sieve;

LAM_API lam_sieve lam_expression_sieve(const lam_expression *expression);

/* Whether the first look is all that the condition needs. */
static inline bool lam_sieve_is_whole(const lam_sieve *sieve) {
    return sieve->rest == NULL;
}

/* The first look alone. `values` must be four bytes long at least. */
static inline bool lam_sieve_passes(const lam_sieve *sieve, const uint8_t *values) {
    float value;
    memcpy(&value, values + sieve->float_offset, sizeof value);
    const uint8_t is_within = (uint8_t)((value >= sieve->least) & (sieve->most >= value));
    const uint8_t is_set = values[sieve->flag_offset] != 0;
    return (sieve->passing >> (uint8_t)(is_within + is_set + is_set) & 1U) != 0;
}

/* The same as lam_expression_holds(). */
static inline bool lam_sieve_holds(const lam_sieve *sieve, const uint8_t *values) {
    return lam_sieve_passes(sieve, values) &&
           (!sieve->rest || lam_expression_holds(sieve->rest, values));
}

#endif
