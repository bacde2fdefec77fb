/* What the files of ai/ share. */
#ifndef ASTEROIDS_AI_MINDS_H
#define ASTEROIDS_AI_MINDS_H

#include "assembly.h"
#include "pilot.h"

#include <lamina/core/archetype.h>
#include <lamina/core/roll.h>
#include <lamina/core/self.h>

#define MINDS_HUMAN "human"

/* The human's priority, among those of a pilot's entries. */
enum {
    RANK_HUMAN = 90,
    RANK_ASSISTED_HUMAN = 50,
};

enum {
    BUTTON_FIRE = 1,
    BUTTON_JUMP = 2,
};

struct assembly {
    lam_allocator allocator;
    lam_world *world;

    /* All the state that is kept outside the world. */
    lam_roll *roll;
    lam_agent ship, flying[GAME_SAUCER_KINDS];

    lam_archetype things[GAME_KINDS]; /* but for saucers, which have the next */
    lam_archetype saucers[GAME_SAUCER_KINDS];
    model_ship ship_model; /* as last observed */
    model_saucer saucer_models[GAME_SAUCER_KINDS];

    lam_fact life, hits_left, reload;        /* of any thing */
    lam_fact gun, shielded, can_jump, alarm; /* of the ship */
};

/* Each leaves a failure's reason in the world. */
lam_status cover_register(lam_world *world); /* computes `cover` and `vantage` */
lam_status radar_register(lam_world *world); /* computes `radar` */

#endif
