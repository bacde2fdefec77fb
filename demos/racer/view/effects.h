/* What the cars leave behind them, and the rain. */
#ifndef RACER_VIEW_EFFECTS_H
#define RACER_VIEW_EFFECTS_H

#include "stage.h"

#include <lamina/base/random.h>

enum {
    EFFECTS_PUFFS = 512,
    EFFECTS_MARKS = 16384, /* the oldest gives way to a new one */
};

typedef enum effects_kind {
    EFFECTS_SMOKE,
    EFFECTS_DUST,
    EFFECTS_SPRAY,
    EFFECTS_SPARK,
} effects_kind;

typedef struct effects_puff {
    lam_vec2 position, velocity;
    float left; /* seconds */
    float strength;
    effects_kind kind;
    bool aloft;
} effects_puff;

typedef struct effects_mark {
    lam_vec2 from, to;
    bool rut; /* in the grass */
    bool aloft;
} effects_mark;

/* Where a car's wheels last left marks. */
typedef struct effects_trail {
    lam_vec2 wheels[4];
    bool open;
} effects_trail;

/* Start from zero. */
typedef struct view_effects {
    effects_puff puffs[EFFECTS_PUFFS];
    effects_mark marks[EFFECTS_MARKS];
    uint32_t puffs_made, marks_made;
    effects_trail trails[GAME_MAX_CARS];
    lam_random random;
} view_effects;

/* After each tick. Only cars near the one that is followed raise puffs. */
void effects_watch(view_effects *effects, const game_observation *seen, const assembly *minds,
                   uint32_t followed);

void effects_draw_marks(const view_effects *effects, const view_stage *stage, bool aloft);
void effects_draw_puffs(const view_effects *effects, const view_stage *stage, bool aloft);

/* In screen units. */
void effects_draw_rain(const view_stage *stage);

#endif
