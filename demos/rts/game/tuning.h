/* The numbers of the rules. data/tuning.yaml gives each its value and meaning. */
#ifndef RTS_GAME_TUNING_H
#define RTS_GAME_TUNING_H

#include "model.h"

#include <lamina/base/form.h>

typedef enum game_scenario {
    GAME_SKIRMISH,
    GAME_BATTLE, /* two armies, and no towns */
} game_scenario;

typedef struct game_tuning {
    uint32_t scenario; /* a game_scenario */
} game_tuning;

const lam_form *game_tuning_form(void);

#endif
