/* The rules of movement, shots and splitting, as pure functions. A prediction made with them is
 * what the game does, to within a float's rounding.
 *
 * One tick, in order:
 *
 *   1. The ship turns. Then it thrusts along its new heading, drag slows it, and its speed is
 *      capped (model_steer_ship). Saucers change velocity (model_steer_saucer).
 *   2. A gun that is ready and triggered fires. The ship's shot starts at the nose: from the
 *      position before this tick's move, along the new heading (model_muzzle). It moves, and can
 *      hit, in this same tick.
 *   3. Everything moves by velocity * MODEL_TICK, and wraps.
 *   4. Each shot, oldest first, hits the first thing on the path that it just swept, measured
 *      relative to that thing's own motion (model_sweep). A rock that one shot has hit is gone for
 *      the others. Its fragments start from where its centre is after the move (model_fragment);
 *      they move, can be hit and can kill from the next tick on.
 *   5. A shot that has now moved `life_ticks` times ends. Its place in the gun's allowance is free
 *      for the next tick, as is that of a shot that hit.
 *   6. A ship that is not invulnerable dies if its circle now overlaps a rock that was not hit in
 *      this tick, or a saucer. It collects the power-ups that it overlaps.
 *   7. Timers count down. With no rock left, the next wave comes: in the gauntlet, at once.
 *
 * Rocks pass through each other, saucers and power-ups. A saucer's shots pass through rocks. The
 * arcade's planet stops every shot, and everything else bounces off it unharmed.
 */
#ifndef ASTEROIDS_GAME_MODEL_H
#define ASTEROIDS_GAME_MODEL_H

#include "controls.h"

#include <lamina/techniques/space/plane.h>

enum {
    MODEL_WIDTH = 1000, /* the field runs from (0, 0), with y down the screen, and wraps */
    MODEL_HEIGHT = 800,
    MODEL_TICK_RATE = 60,
    MODEL_LARGEST_ROCK = 4,
    MODEL_ROCK_RADIUS = 8, /* for each unit of size */
    MODEL_FRAGMENTS = 3,
};

#define MODEL_TICK (1.0f / MODEL_TICK_RATE)
#define MODEL_SPLIT_ANGLE (15 * LAM_PI / 180)
#define MODEL_SPLIT_SPEEDUP 1.2f

typedef struct model_gun {
    uint32_t reload_ticks; /* from one shot to the next, at least */
    uint32_t most_shots;   /* in flight; the gun is ready only if all its barrels fit */
    uint32_t life_ticks;   /* how many times a shot moves */
    float speed;           /* of a shot, whatever the shooter's own */
    uint32_t barrels;      /* an odd number of shots at once; the middle one flies straight */
    float spread;          /* radians between barrels */
    uint32_t hits;         /* how many things one shot can destroy, one a tick */
} model_gun;

typedef struct model_ship {
    float radius;
    float thrust; /* units/s², either way */
    float drag;   /* units/s² against the velocity, under thrust too; it never reverses the ship */
    float top_speed;
    float turn_rate; /* radians/s */
} model_ship;

typedef struct model_saucer {
    float radius;
    float acceleration;
    float top_speed;
    model_gun gun; /* its shots start on its rim */
} model_saucer;

typedef struct model_motion {
    lam_vec2 position, velocity;
    float heading;
} model_motion;

/* The gauntlet's fixed ship and gun. The arcade's are tuned, so read those in the observation. */
model_ship model_gauntlet_ship(void);
model_gun model_gauntlet_gun(void);

static inline lam_plane model_plane(void) {
    return (lam_plane){.wrap = {MODEL_WIDTH, MODEL_HEIGHT}};
}

static inline float model_rock_radius(uint32_t size) {
    return (float)(MODEL_ROCK_RADIUS * size);
}

/* A control as the game reads it: from -1 to 1, with NaN as 0. */
static inline float model_lever(float value) {
    return isnan(value) ? 0 : lam_clamp(value, -1, 1);
}

/* Step 1: the new heading and velocity. The position is left alone. */
model_motion model_steer_ship(const model_ship *ship, model_motion motion, float thrust,
                              float turn);
lam_vec2 model_steer_saucer(const model_saucer *saucer, lam_vec2 velocity, lam_vec2 move);

/* Step 2: the shot from one barrel, counted from 0, of a shooter that has already turned. */
model_motion model_muzzle(const model_gun *gun, model_motion shooter, float radius,
                          uint32_t barrel);

/* Step 3: where something is after some ticks. */
lam_vec2 model_move(lam_vec2 position, lam_vec2 velocity, uint32_t ticks);

/* Step 4, from the positions before the move: the share of the tick, 0 to 1, at which the shot
 * meets the target. 0 if it starts inside; negative if it misses. */
float model_sweep(model_motion shot, model_motion target, float radius);

/* The velocity of a fragment, counted from 0: at -15, 0 and +15 degrees from its parent's. */
lam_vec2 model_fragment(lam_vec2 velocity, uint32_t fragment);

#endif
