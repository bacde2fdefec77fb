/* Predicts a player's next move from the moves before it. It needs no world, leaves nothing to
 * chance, and allocates nothing once it is made.
 *
 *     lam_predictor *habits = lam_predictor_create(&(lam_predictor_def){3}, &error);
 *     const lam_prediction next = lam_predictor_predict(habits);
 *     if (next.confidence > 0.6f) { block(next.move); }
 *     lam_predictor_observe(habits, what_the_player_did);
 *
 * It counts what has followed each run of up to `order` moves. A run that has seldom been seen
 * backs off to the shorter one, and the orders are mixed by how well each has lately predicted. For
 * what an opponent fields and when it attacks, see decide/opponent.h. See docs/adapting.md.
 */
#ifndef LAMINA_TECHNIQUES_LEARN_PREDICTOR_H
#define LAMINA_TECHNIQUES_LEARN_PREDICTOR_H

#include <lamina/base/error.h>
#include <lamina/base/stream.h>

enum {
    LAM_MAX_PREDICTOR_MOVES = 32,
    LAM_MAX_PREDICTOR_ORDER = 8,
    LAM_MAX_PREDICTOR_COUNTS = 1 << 21, /* floats: moves + moves² + ... + moves^(order + 1) */
};

typedef struct lam_predictor_def {
    uint32_t moves; /* how many different ones there are: 2 or more */
    uint32_t order; /* the longest run that it looks back on; 3 */
    /* What followed a run counts half once that run has come up so many more times. At least 1;
     * INFINITY never forgets; 16. */
    float half_life;
    lam_allocator allocator;
} lam_predictor_def;

typedef struct lam_predictor lam_predictor;

/* NULL on failure. */
LAM_API lam_predictor *lam_predictor_create(const lam_predictor_def *def, lam_error *error);
LAM_API void lam_predictor_destroy(lam_predictor *predictor);

/* The player made a move, from 0. False, and nothing changes, if there is no such move. */
LAM_API bool lam_predictor_observe(lam_predictor *predictor, uint32_t move);

/* The next move does not follow from the last ones, as in a new round. What it has learned stays.
 */
LAM_API void lam_predictor_interrupt(lam_predictor *predictor);

typedef struct lam_prediction {
    uint32_t move; /* the likeliest, and of equals the first */
    /* The chance that it is right, by how often such predictions have been. Against a player who
     * throws dice it stays near 1 / moves. */
    float confidence;
    uint32_t order; /* the length of run that has lately predicted best; 0 if none helps */
    float odds[LAM_MAX_PREDICTOR_MOVES]; /* of each move: above 0, and adding up to 1 */
} lam_prediction;

LAM_API lam_prediction lam_predictor_predict(const lam_predictor *predictor);

/* Of all its state; the same on every platform. */
LAM_API uint64_t lam_predictor_hash(const lam_predictor *predictor);

/* Appends all its state, as an archive (base/archive.h) of kind LAMP. */
LAM_API lam_status lam_predictor_save(const lam_predictor *predictor, lam_writer *writer,
                                      lam_error *error);

/* Into one with the same moves and order. Bytes that are damaged, newer or out of range are
 * refused, and nothing changes. It allocates for the time of the call. */
LAM_API lam_status lam_predictor_load(lam_predictor *predictor, const void *bytes, size_t size,
                                      lam_error *error);

#endif
