/* The racer's rules and state, on Chipmunk. The same seed and controls give the same bits.
 *
 *     game_session *game = game_create(&(game_def){7, rules, circuit, .cars = 8}, &error);
 *     game_step(game, &controls);
 *     const game_observation seen = game_observe(game);
 */
#ifndef RACER_GAME_GAME_H
#define RACER_GAME_GAME_H

#include "observe.h"
#include "tuning.h"

#include <lamina/base/archive.h>

typedef struct game_session game_session;

/* Both are copied. */
typedef struct game_rules {
    const game_tuning *tuning;
    const game_field *field;
} game_rules;

typedef enum game_weather {
    GAME_WEATHER_USUAL, /* as the circuit's climate and the seed have it */
    GAME_WEATHER_DRY,
    GAME_WEATHER_WET,
    GAME_WEATHER_CHANGING,
} game_weather;

typedef struct game_def {
    uint64_t seed;
    game_rules rules;
    const game_circuit *circuit; /* outlives the game */
    uint32_t cars;               /* 8, or in a trial 1 */
    uint32_t laps;               /* the circuit's */
    bool trial; /* the reference car, which no tuning changes; dry, with no oil, wear or slipstream
                 */
    game_weather weather;
    lam_allocator allocator; /* Chipmunk does not use it */
} game_def;

typedef struct game_tally {
    uint32_t finished; /* cars */
    float best_lap;    /* of any car; 0 until there is one */
    uint32_t overtakes, contacts, stops;
    bool over;
} game_tally;

game_session *game_create(const game_def *def, lam_error *error);
void game_destroy(game_session *game);

/* Changes the rules from the next tick on. */
void game_set_rules(game_session *game, game_rules rules);
const game_tuning *game_tuning_of(const game_session *game);

void game_step(game_session *game, const game_controls *controls);

game_observation game_observe(const game_session *game);
game_tally game_figures(const game_session *game);

/* Hashes, saves or loads all state. A load that fails changes nothing; one that succeeds rebuilds
 * the space. */
void game_transfer(game_session *game, lam_archive *archive);

/* ---- Staging a scene ---- */

/* Puts out the lights. */
void game_start_now(game_session *game);

/* Moves a car to where it has raced `distance`, which also says which stretch it is on. */
void game_place_car(game_session *game, uint32_t car, lam_car_motion motion, float distance);
void game_fit_tyres(game_session *game, uint32_t car, game_tyres tyres, float wear);

#endif
