/* The code that the `layered` and `tree` pilots name: pilot.c, foresight.c and gunner.c. It knows
 * nothing else of asteroids, so another game can take those three with this header, and write the
 * two functions at its end. docs/examples/icebreaker.c does.
 */
#ifndef ASTEROIDS_AI_PILOT_H
#define ASTEROIDS_AI_PILOT_H

#include <lamina/core/archetype.h>
#include <lamina/core/self.h>
#include <lamina/core/standard.h>
#include <lamina/techniques/steer/forecast.h>

/* Adds the map `danger`, the computations `forecast` and `threat`, and the actions "gunnery" and
 * "ambush". `field` is the size of the field from (0, 0), and counts only where the plane does not
 * wrap. A failure leaves its reason in the world. */
lam_status pilot_register(lam_world *world, lam_vec2 field);

/* The fact `gun`: what a player knows of the ship's own. Times are seconds. */
typedef struct gun_status {
    float speed, life, turn_rate;
    float period, reload;
    uint32_t most_shots; /* it fires only while fewer than this fly */
} gun_status;

const lam_table *gun_status_table(void);

/* Whether to carry out an act `fire`, given the heading that this tick's drive leads to. A shot is
 * chosen before the motion layer has its say, and that may turn the nose elsewhere. */
bool pilot_is_on_target(const lam_act *shot, float heading);

/* ---- Between those files ---- */

lam_status foresight_register(lam_world *world); /* computes `forecast` and `threat` */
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
uint32_t foresight_split(const void *user, const lam_disc *parent, lam_disc *fragments);

/* Seconds until a disc comes too near the ship, whose `from` is when its shield ends. Negative if
 * it is no threat, as the planet never is. */
float foresight_impact(const lam_forecast *forecast, const lam_disc *ship, const lam_disc *disc);

/* ---- What the game supplies ---- */

enum {
    PILOT_LARGEST_SIZE = 99
};

/* Of a rock, from 1 for the smallest up to PILOT_LARGEST_SIZE. */
uint32_t pilot_rock_size(float radius);

/* What a shot leaves of a rock, as a lam_split. A disc's `label` is its size. */
uint32_t pilot_split_rock(const lam_disc *rock, lam_disc *fragments);

#endif
