/* The minds of the platformer, in one Lamina world: the bot, the foes and their overseer, the
 * companion and the ghost.
 *
 *     assembly *minds = assembly_create(&world_def, &error);
 *     assembly_load(minds, &cast, &error);
 *     while (playing) {
 *         const game_observation seen = game_observe(game);
 *         assembly_observe(minds, &seen, &error);
 *         assembly_think(minds, &seat, &controls, &error);
 *         game_step(game, &controls);
 *     }
 */
#ifndef PLATFORMER_AI_ASSEMBLY_H
#define PLATFORMER_AI_ASSEMBLY_H

#include "../game/observe.h"

#include <lamina/addons/data.h>
#include <lamina/base/archive.h>
#include <lamina/base/draw.h>
#include <lamina/core/world.h>
#include <lamina/layers/animation.h>

typedef struct assembly assembly;

/* Who plays the hero in one tick. Zeroed, the bot does. */
typedef struct assembly_seat {
    bool human;
    uint32_t buttons;
} assembly_seat;

typedef struct assembly_cast {
    lam_data *data;     /* a set of files on this world */
    const char *folder; /* it must outlive the minds */
    const char *brain;  /* the name of a file in the folder's bots/, or a path */
    bool cunning;
    const model_breed *breeds; /* each has the mind minds/NAME.yaml */
    uint32_t breed_count;
    const char *const *archetypes; /* the paths that the levels' spawns name */
    uint32_t archetype_count;
} assembly_cast;

/* `world` gives the seed, threads, allocator and `on_report`. NULL on failure. */
assembly *assembly_create(const lam_world_def *world, lam_error *error);
void assembly_destroy(assembly *minds);

bool assembly_load(assembly *minds, const assembly_cast *cast, lam_error *error);

/* Gives each thing an agent with its body, and removes the agents of things that are gone. Call it
 * once after each tick of the game. What the observation points to is read until the next
 * assembly_think() returns. */
lam_status assembly_observe(assembly *minds, const game_observation *seen, lam_error *error);

/* Renews those pointers, after the game has been loaded or its rules changed between ticks. */
void assembly_refresh(assembly *minds, const game_observation *seen);

/* Steps the world, and fills in everyone's controls. */
lam_status assembly_think(assembly *minds, const assembly_seat *seat, game_controls *controls,
                          lam_error *error);

lam_world *assembly_world(const assembly *minds);

/* The agent of a thing, as last observed. Null if there is none. */
lam_agent assembly_agent(const assembly *minds, uint32_t thing_id);

/* Switches a layer for the hero, in this life and later ones; or for all, if he lacks it. */
lam_status assembly_switch_layer(assembly *minds, const char *layer, bool on);

/* Hashes, saves or loads what is kept outside the world. Restore the game and the world first, and
 * refresh. */
void assembly_transfer(assembly *minds, lam_archive *archive);

/* ---- For the view ---- */

/* Of a channel, "body" for the first. Its frame is an index into the breed's sheet. */
lam_pose assembly_pose(const assembly *minds, uint32_t thing_id, const char *channel);

/* A mark that some clip has reached, such as "footfall". */
typedef struct assembly_cue {
    uint32_t thing; /* its id */
    lam_name name, clip;
} assembly_cue;

/* Those of the last tick, for dust and sound. */
const assembly_cue *assembly_cues(const assembly *minds, uint32_t *count);

/* The behavior that moves a thing now, or "human", or "". */
const char *assembly_behavior(const assembly *minds, uint32_t thing_id);

/* Whether the bot has given up on a game that a human began, and waits for him to take it back. */
bool assembly_is_stumped(const assembly *minds);

/* The line that it is saying, or "". */
const char *assembly_bark(const assembly *minds, uint32_t thing_id);

/* The text of the sign that the hero stands at, or "". `box`, which may be NULL, gets its place. */
const char *assembly_sign(const assembly *minds, game_box *box);

/* Draws what the minds know and want, in tiles. */
void assembly_draw(const assembly *minds, const lam_draw *draw);

#endif
