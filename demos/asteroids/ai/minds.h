/* What the files of ai/ share. */
#ifndef ASTEROIDS_AI_MINDS_H
#define ASTEROIDS_AI_MINDS_H

#include "assembly.h"

#include <lamina/core/archetype.h>
#include <lamina/core/self.h>
#include <lamina/techniques/steer/forecast.h>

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

/* The fact `gun`: what a player knows of the ship's own. Times are seconds. */
typedef struct gun_status {
    float speed, life, turn_rate;
    float period, reload;
    uint32_t most_shots; /* it fires only while fewer than this fly */
} gun_status;

const lam_table *gun_status_table(void);

typedef struct thing_agent {
    uint32_t thing; /* its id */
    lam_agent agent;
} thing_agent;

/* All that is kept outside the world. */
typedef struct agent_roll {
    thing_agent entries[GAME_MAX_THINGS]; /* by rising id */
    uint32_t count;
    lam_agent ship;
    lam_agent saucers[GAME_SAUCER_KINDS];
} agent_roll;

struct assembly {
    lam_allocator allocator;
    lam_world *world;
    agent_roll roll;

    lam_archetype things[GAME_KINDS]; /* but for saucers, which have the next */
    lam_archetype saucers[GAME_SAUCER_KINDS];
    model_ship ship_model; /* as last observed */
    model_saucer saucer_models[GAME_SAUCER_KINDS];

    lam_fact life, hits_left, reload;        /* of any thing */
    lam_fact gun, shielded, can_jump, alarm; /* of the ship */
};

/* Copies the world's latest failure, unless `status` is LAM_OK. */
lam_status minds_pass_on(const assembly *minds, lam_status status, lam_error *error);

/* Each leaves a failure's reason in the world. */
lam_status foresight_register(lam_world *world); /* computes `forecast` and `threat` */
lam_status cover_register(lam_world *world);     /* computes `cover` and `vantage` */
lam_status radar_register(lam_world *world);     /* computes `radar` */
lam_status gunner_register(lam_world *world);    /* the actions "gunnery" and "ambush" */

/* The percepts that a forecast is made of. */
typedef struct percept_list {
    lam_slot foremost, all;
} percept_list;

typedef struct foresight_sources {
    percept_list rocks, saucers, bolts;
} foresight_sources;

foresight_sources foresight_bind_sources(lam_builder *builder);

/* Makes the thing that a disc is, or comes of, the reason's subject, and its sighting the parent.
 * It leaves the reason as it is for a fragment of a fragment. */
void foresight_explain(lam_self *self, const foresight_sources *sources, const lam_disc *disc,
                       lam_reason *reason);

/* What a shot leaves of a rock or a saucer in the pilot's forecast. */
uint32_t foresight_split(const lam_disc *parent, lam_disc *fragments);

/* Seconds until a disc comes too near the ship, whose `from` is when its shield ends. Negative if
 * it is no threat, as the planet never is. */
float foresight_impact(const lam_forecast *forecast, const lam_disc *ship, const lam_disc *disc);

#endif
