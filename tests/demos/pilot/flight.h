/* A game of asteroids with its minds, and a log of what the ship did. */
#ifndef TESTS_PILOT_FLIGHT_H
#define TESTS_PILOT_FLIGHT_H

#include "../asteroids/scene.h"
#include "asteroids/ai/assembly.h"

typedef struct flight {
    game_session *game;
    assembly *minds;
    lam_data *files;
    assembly_seat seat;
    game_controls controls; /* of the last tick */
    game_thing planet;      /* the world's one wall */

    uint32_t reports;      /* warnings and failures of the world */
    uint32_t thrust_ticks; /* in which the ship thrusted */
    uint32_t swerve_ticks; /* in which it turned and thrusted, both hard */
    uint32_t assist_ticks;
    uint32_t jumps;
} flight;

/* Takes over the game. The flight must stay where it is until flight_end(), which checks that the
 * world had nothing to report. */
void flight_begin(flight *trip, game_session *game, uint32_t threads);
void flight_begin_as(flight *trip, game_session *game, const char *brain, uint32_t threads);
void flight_end(flight *trip);

/* Loads the saucers and a pilot, with the game's own tuning. NULL on failure. */
lam_data *flight_load(assembly *minds, game_session *game, const char *brain, lam_error *error);

void flight_run(flight *trip, uint32_t ticks);

/* Runs until no such thing is left, and returns the ticks that it took, or `most`. */
uint32_t flight_clear(flight *trip, game_kind kind, uint32_t most);

/* Runs as flight_run(), but no shot leaves the ship. */
void flight_run_unarmed(flight *trip, uint32_t ticks);

/* What moves the oldest thing of a kind. */
const char *flight_behavior(const flight *trip, game_kind kind);

/* Of the game alone, not of the minds. */
uint64_t flight_hash(const flight *trip);

#endif
