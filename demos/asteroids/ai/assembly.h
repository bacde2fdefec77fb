/* The minds of asteroids: the pilot and the three saucers, in one Lamina world.
 *
 *     assembly *minds = assembly_create(&world_def, &error);
 *     assembly_load(minds, data, folder, "layered", &error);
 *     while (playing) {
 *         assembly_observe(minds, game_observe(game), &error);
 *         assembly_think(minds, &seat, &controls, &error);
 *         game_step(game, &controls);
 *     }
 *
 * It knows only what a player can see, and does only what a player can do.
 */
#ifndef ASTEROIDS_AI_ASSEMBLY_H
#define ASTEROIDS_AI_ASSEMBLY_H

#include "../game/observe.h"

#include <lamina/addons/data.h>
#include <lamina/base/archive.h>
#include <lamina/base/draw.h>
#include <lamina/core/world.h>

typedef struct assembly assembly;

/* Who flies the ship in one tick. Zeroed, the pilot does. */
typedef struct assembly_seat {
    bool human;
    bool assist; /* the evade reflex may briefly override the human */
    game_ship_controls controls;
} assembly_seat;

/* `world` gives the seed, threads, walls, allocator and `on_report`; the layers, plane and tick
 * rate are filled in here. NULL on failure. */
assembly *assembly_create(const lam_world_def *world, lam_error *error);
void assembly_destroy(assembly *minds);

/* Adds the saucers and a pilot to a set of files on this world, which has the tuning already. The
 * brain is the name of a file in the folder's pilots/, or a path: of an archetype, or of a
 * .network for pilots/pupil.yaml to dodge by. */
bool assembly_load(assembly *minds, lam_data *data, const char *folder, const char *brain,
                   lam_error *error);

/* Whether a brain is such a .network. */
bool assembly_is_model(const char *brain);

/* Gives each thing an agent with its body, and removes the agents of things that are gone. Call it
 * once after each tick of the game, or before the next; then contacts may be posted. It keeps no
 * pointer into the observation. */
lam_status assembly_observe(assembly *minds, const game_observation *seen, lam_error *error);

/* Steps the world, and fills in the controls of the ship and of each saucer. A layer or a script
 * that fails for an agent is reported, and is no failure here. */
lam_status assembly_think(assembly *minds, const assembly_seat *seat, game_controls *controls,
                          lam_error *error);

lam_world *assembly_world(const assembly *minds);

/* The agent of a thing, or of the ship, as last observed. Null if there is none. */
lam_agent assembly_agent(const assembly *minds, uint32_t thing_id);
lam_agent assembly_player(const assembly *minds);

/* Switches a layer for the pilot, in this life and later ones. A failure's reason is the world's.
 */
lam_status assembly_switch_layer(assembly *minds, const char *layer, bool on);

/* Hashes, saves or loads the little that is kept outside the world, whose own state goes through
 * lam_world_hash(), lam_world_save() and lam_world_restore(). Restore the world first. */
void assembly_transfer(assembly *minds, lam_archive *archive);

/* How the animation layer shows a ship or a saucer. Without that layer all is zero but `turret`,
 * which is then the heading. */
typedef struct assembly_pose {
    int engine;            /* 1 while the main engine burns, -1 for the retros, else 0 */
    int jet;               /* 1 or -1 while a turning jet burns, as the sign of the turn */
    uint32_t engine_frame; /* 0 to 3: the flame's flicker */
    uint32_t lights_frame; /* 0 to 7: a saucer's running lights */
    float turret;          /* the direction in which the gun's mount points, in radians */
    float recoil;          /* 1 as the gun fires, falling to 0 */
} assembly_pose;

assembly_pose assembly_pose_of(const assembly *minds, uint32_t thing_id);

/* What moves a ship or saucer now, or else what has its gun: "evade", say, or "human"; or "". */
const char *assembly_behavior(const assembly *minds, uint32_t thing_id);

/* Whether the evade reflex overrode the human in the last tick. */
bool assembly_is_assisting(const assembly *minds);

/* Whether the ship is there, and its pilot keeps a forecast. */
bool assembly_foresees(const assembly *minds);

/* Draws the danger map, the forecast or else the percepts, and each winning behavior, in field
 * units. */
void assembly_draw(const assembly *minds, const lam_draw *draw);

#endif
