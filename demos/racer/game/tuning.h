/* The numbers of the rules, from data/tuning.yaml, and the cars and drivers, from data/field.yaml.
 */
#ifndef RACER_GAME_TUNING_H
#define RACER_GAME_TUNING_H

#include "model.h"

#include <lamina/base/form.h>

typedef struct game_tuning {
    model_rules model;
} game_tuning;

typedef struct game_field game_field;

const lam_form *game_tuning_form(void);

#endif
