/* A race has at most one shower, which the seed fixes at the start. So the forecast is exact. */
#include "state.h"

#include <lamina/base/random.h>

enum {
    WEATHER_STREAM = 2
};

#define USUAL_SPEED 35.0f /* to guess how long a race lasts */
#define ONSET 20.0f       /* seconds for rain to reach its strength, or to stop */
#define LIGHTEST 0.65f
#define CLEARING_CHANCE 0.35f /* that changing weather starts wet */
#define NEVER 1e9f

void weather_plan(game_session *game, game_weather weather, uint64_t seed) {
    game_progress *progress = &game->state.progress;
    lam_random sky = lam_random_make(seed, WEATHER_STREAM);
    const bool changes = lam_random_chance(&sky, game->circuit->rain);
    if (weather == GAME_WEATHER_USUAL) {
        weather = changes ? GAME_WEATHER_CHANGING : GAME_WEATHER_DRY;
    }
    if (game->trial || weather == GAME_WEATHER_DRY) {
        return;
    }
    const float race = (float)game->laps * game->length / USUAL_SPEED;
    const float strength = lam_random_range(&sky, LIGHTEST, 1);
    const float change = race * lam_random_range(&sky, 0.15f, 0.45f);
    const float lasts = ONSET + race * lam_random_range(&sky, 0.45f, 1);
    if (weather == GAME_WEATHER_WET) {
        progress->shower = (game_shower){-ONSET, NEVER, strength};
    } else if (lam_random_chance(&sky, CLEARING_CHANCE)) {
        progress->shower = (game_shower){-ONSET, change / 2, strength};
    } else {
        progress->shower = (game_shower){change, change + lasts, strength};
    }
    progress->wetness = weather_rain(game, 0);
}

float weather_rain(const game_session *game, float seconds_ahead) {
    const game_shower *shower = &game->state.progress.shower;
    const float time = game_clock(game) + seconds_ahead;
    const float inside = lam_min(time - shower->begins, shower->ends + ONSET - time);
    return shower->strength * lam_clamp(inside / ONSET, 0, 1);
}

void weather_update(game_session *game) {
    const game_weather_tuning *tuning = &game->tuning.weather;
    float *wetness = &game->state.progress.wetness;
    *wetness = lam_clamp(weather_rain(game, 0), *wetness - MODEL_TICK / tuning->dry,
                         *wetness + MODEL_TICK / tuning->soak);
}
