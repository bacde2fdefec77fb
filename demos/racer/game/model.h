/* The rules of movement, as pure functions. Lengths are metres, and y is up. A car moves by
 * lam_car_push(), under the conditions given here.
 */
#ifndef RACER_GAME_MODEL_H
#define RACER_GAME_MODEL_H

#include "controls.h"

enum {
    MODEL_TICK_RATE = 60
};

#define MODEL_TICK (1.0f / MODEL_TICK_RATE)

typedef enum model_surface {
    MODEL_TARMAC,
    MODEL_KERB,
    MODEL_GRASS,
    MODEL_OIL,
    MODEL_SURFACES
} model_surface;

typedef struct model_ground {
    float grip;       /* a share of dry tarmac's */
    float resistance; /* as in lam_car_conditions */
} model_ground;

typedef struct model_compound {
    float dry, wet; /* shares of grip when new, on a dry road and a soaked one */
    float worn;     /* the share of that which is left when worn out */
    float life;     /* metres of hard driving on a dry road */
} model_compound;

typedef struct model_rules {
    model_ground grounds[MODEL_SURFACES];
    model_compound compounds[GAME_TYRE_KINDS];
    float wake_length, wake_shelter; /* of a slipstream */
    float pit_speed;                 /* the limit, which the car's limiter holds it to */
    float pit_seconds;               /* to change tyres */
} model_rules;

/* The share of a car's grip that its tyres give. Wear and wetness run from 0 to 1. */
float model_tyre_grip(const model_rules *rules, game_tyres tyres, float wear, float wetness);

#endif
