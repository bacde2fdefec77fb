/* Shots, sparks, smoke and the fallen, with their sounds. */
#ifndef RTS_VIEW_EFFECTS_H
#define RTS_VIEW_EFFECTS_H

#include "stage.h"

typedef enum effect_kind {
    EFFECT_NONE,
    EFFECT_REMAINS,
    EFFECT_SCORCH,
    EFFECT_SPARKS,
    EFFECT_PUFF,
    EFFECT_BLAST,
    EFFECT_DUST,
    EFFECT_GAIN,
} effect_kind;

typedef struct effect {
    effect_kind kind;
    bool unseen; /* by the player */
    uint32_t tick;
    lam_vec2 place;
    float size; /* in tiles; or the amount gained */
    toy_pose pose;
} effect;

/* Start from zeros. In each ring the newest takes the place of the oldest. */
typedef struct view_effects {
    effect lasting[384], brief[512];
    uint32_t lasting_count, brief_count;
} view_effects;

/* After each tick. `heard` is the part of the map in view. */
void effects_watch(view_effects *effects, const game_session *game, shell_audio *audio,
                   view_box heard, bool all_seeing);

void effects_draw_ground(const view_effects *effects, const view_stage *stage);
void effects_draw_air(const view_effects *effects, const view_stage *stage);

#endif
