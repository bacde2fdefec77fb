/* The numbers of the rules, and the breeds. data/tuning.yaml and data/breeds.yaml give each its
 * value and meaning, and tuning.c and breeds.c its range. Times are seconds.
 */
#ifndef PLATFORMER_GAME_TUNING_H
#define PLATFORMER_GAME_TUNING_H

#include "model.h"

#include <lamina/base/form.h>

enum {
    GAME_MAX_BREEDS = 64,
    GAME_MAX_LIVES = 99,
    GAME_MAX_FAILURES = 16, /* the latest deaths in a level, which the ghost remembers */
};

typedef enum game_enemies {
    GAME_PLAIN,
    GAME_CUNNING,
} game_enemies;

typedef struct game_foe_tuning {
    float wake, sleep, posting, lob;
    float sidestep, spread, feint; /* only minds read these */
} game_foe_tuning;

typedef struct game_cannon_tuning {
    float period, shy;
} game_cannon_tuning;

typedef struct game_help_tuning {
    uint32_t failures;
    float place, ghost_stays, ghost_rests, rejoin, reach;
} game_help_tuning;

typedef struct game_prop_tuning {
    float gravity, hero_mass, crate_mass, plank_mass, friction, push, tilt, sag, debris_life;
} game_prop_tuning;

typedef struct game_tuning {
    uint32_t enemies; /* a game_enemies. The rules are the same for both; the minds differ */
    bool ghost;       /* what game_controls.ghost starts as */
    bool companion;
    uint32_t lives, coins_for_life, shots;
    float dying, cheering;
    game_foe_tuning foe;
    game_cannon_tuning cannon;
    game_help_tuning help;
    game_prop_tuning props;
} game_tuning;

const lam_form *game_tuning_form(void);

typedef struct game_breeds {
    const struct game_breed_entry *entries; /* as they were read */
    uint32_t count;
    model_breed items[GAME_MAX_BREEDS]; /* game_breeds_check() fills these in */
} game_breeds;

const lam_form *game_breeds_form(void);

/* A document's `check`. It turns names into indices, and wants the breeds that the rules name. */
void game_breeds_check(void *user, lam_draft *draft, void *document);

/* The index of the breed with this name, or -1. */
int32_t game_breed_named(const model_breed *breeds, uint32_t count, const char *name);

#endif
