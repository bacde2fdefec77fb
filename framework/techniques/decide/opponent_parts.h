/* What the opponent model's files share. */
#ifndef LAMINA_TECHNIQUES_DECIDE_OPPONENT_PARTS_H
#define LAMINA_TECHNIQUES_DECIDE_OPPONENT_PARTS_H

#include <lamina/techniques/decide/opponent.h>

/* Bounds every count, time and strength, so that no sum of them overflows. */
#define LAMI_OPPONENT_LARGEST 1e12f

/* A restored snapshot may hold any count. */
static inline uint32_t lami_opponent_kinds(const lam_opponent *model) {
    return model->kind_count < LAM_MAX_OPPONENT_KINDS ? model->kind_count : LAM_MAX_OPPONENT_KINDS;
}

/* Folds the present match into the habits, and forgets the rest of it. */
void lami_opponent_conclude(lam_opponent *model);

/* Takes the kinds and settings of `defined`, and keeps what it knows of those that remain. */
void lami_opponent_adopt(lam_opponent *model, const lam_opponent *defined);

#endif
