/* The minds of the racer: the drivers and their pit walls, in one Lamina world.
 *
 *     assembly *minds = assembly_create(&world_def, &error);
 *     assembly_load(minds, &cast, &seen, &error);
 *     while (racing) {
 *         assembly_observe(minds, &seen, &error);
 *         assembly_think(minds, &seat, &controls, &error);
 *         game_step(game, &controls);
 *     }
 *
 * It knows only what a driver can see, and does only what a driver can do.
 */
#ifndef RACER_AI_ASSEMBLY_H
#define RACER_AI_ASSEMBLY_H

#include "../game/observe.h"

#include <lamina/addons/data.h>
#include <lamina/base/archive.h>
#include <lamina/base/draw.h>
#include <lamina/core/racing.h>
#include <lamina/core/world.h>

typedef struct assembly assembly;

/* What a human does with the player's car in one tick. */
typedef struct assembly_hands {
    float steer;    /* -1 to 1, of as much lock as is of use at this speed */
    float throttle; /* -1 to 1; the brake, held at a standstill, reverses */
    bool handbrake;
    bool braking_assist, steering_assist; /* the driver's reflexes may override the human */
    uint32_t tyres;                       /* a game_tyres: to fit at the next stop */
} assembly_hands;

/* Who drives the player's car in one tick. Zeroed, its own driver does. */
typedef struct assembly_seat {
    bool human;
    assembly_hands hands;
} assembly_seat;

/* `world` gives the seed, threads, allocator and `on_report`; the layers and tick rate are filled
 * in here. NULL on failure. */
assembly *assembly_create(const lam_world_def *world, lam_error *error);
void assembly_destroy(assembly *minds);

typedef struct assembly_cast {
    lam_data *data;    /* a set of files on this world, which has the tuning already */
    const char *brain; /* of the player's car: a file in the folder's drivers/, or a path */
} assembly_cast;

/* Learns the circuit, and gives each car its driver and each team its pit wall. */
bool assembly_load(assembly *minds, const assembly_cast *cast, const game_observation *seen,
                   lam_error *error);

/* Call it once after each tick of the game. It keeps no pointer but the circuit's. */
lam_status assembly_observe(assembly *minds, const game_observation *seen, lam_error *error);

/* After a reload or a load: takes up the rules and the cars, and changes nothing else. */
void assembly_refresh(assembly *minds, const game_observation *seen);

/* Steps the world, and fills in every car's controls. A layer that fails for an agent is reported,
 * and is no failure here. */
lam_status assembly_think(assembly *minds, const assembly_seat *seat, game_controls *controls,
                          lam_error *error);

lam_world *assembly_world(const assembly *minds);
lam_agent assembly_agent(const assembly *minds, uint32_t car);
const lam_road *assembly_road(const assembly *minds);

/* Switches a layer for the player's driver or, for one that drivers lack, its pit wall. A failure's
 * reason is the world's. */
lam_status assembly_switch_layer(assembly *minds, const char *layer, bool on);

/* Hashes, saves or loads the little that is kept outside the world. Restore the world first. */
void assembly_transfer(assembly *minds, lam_archive *archive);

/* How the animation layer shows a car. Without that layer all is zero. */
typedef struct assembly_pose {
    float wheels;   /* the front wheels' angle */
    uint32_t tread; /* 0 to 3: the frame of the tyres' rolling */
    bool brake_lights, reverse_light;
    bool rain_light; /* it blinks */
    bool skidding;   /* the tyres leave marks and smoke */
    bool flame;      /* from the exhaust, on lifting off */
} assembly_pose;

assembly_pose assembly_pose_of(const assembly *minds, uint32_t car);

/* The driver's state, such as "pass"; or "human", or "". */
const char *assembly_state(const assembly *minds, uint32_t car);

/* What its pit wall asks of a car, in a few words for the screen; or "". */
const char *assembly_radio(const assembly *minds, uint32_t car);

/* Whether that is a call to the pits. If so, it stores which tyres wait there. */
bool assembly_calls_in(const assembly *minds, uint32_t car, game_tyres *tyres);

/* Which of the human's controls a reflex overrode in the last tick. */
typedef struct assembly_assists {
    bool braking, steering;
} assembly_assists;

assembly_assists assembly_assisting(const assembly *minds);

/* Draws the lines and passing zones, and what one car's driver sees and plans, in metres. */
void assembly_draw(const assembly *minds, uint32_t car, const lam_draw *draw);

#endif
