/* Turns the tuning into the specifications of ships and guns. */
#include "state.h"

enum {
    SPREAD_BARRELS = 3
};

model_ship fleet_ship(const game_session *game) {
    if (game->gauntlet) {
        return model_gauntlet_ship();
    }
    const game_tuning *tuning = &game->tuning;
    return (model_ship){.radius = tuning->ship.radius,
                        .thrust = tuning->ship.thrust,
                        .drag = tuning->ship.drag,
                        .top_speed = tuning->ship.speed,
                        .turn_rate = lam_radians(tuning->ship.turn)};
}

model_gun fleet_gun(const game_session *game, game_power power) {
    if (game->gauntlet) {
        return model_gauntlet_gun();
    }
    const game_tuning *tuning = &game->tuning;
    const float haste = power == GAME_POWER_RAPID ? tuning->power.rapid : 1;
    const uint32_t barrels = power == GAME_POWER_SPREAD ? SPREAD_BARRELS : 1;
    return (model_gun){.reload_ticks = game_ticks_in(1 / (tuning->gun.rate * haste)),
                       .most_shots = (uint32_t)((float)tuning->gun.shots * haste) * barrels,
                       .life_ticks = game_ticks_in(tuning->gun.life),
                       .speed = tuning->gun.speed,
                       .barrels = barrels,
                       .spread = barrels > 1 ? lam_radians(tuning->power.spread) : 0,
                       .hits = power == GAME_POWER_PIERCE ? tuning->power.pierce : 1};
}

const game_saucer_tuning *fleet_saucer_tuning(const game_session *game, game_saucer_kind kind) {
    switch (kind) {
    case GAME_SAUCER_DANCER:
        return &game->tuning.dancer;
    case GAME_SAUCER_HUNTER:
        return &game->tuning.hunter;
    default:
        return &game->tuning.lurker;
    }
}

model_saucer fleet_saucer(const game_session *game, game_saucer_kind kind) {
    const game_saucer_tuning *saucer = fleet_saucer_tuning(game, kind);
    const uint32_t reload = game_ticks_in(saucer->reload);
    const uint32_t life = game_ticks_in(game->tuning.saucer.shot_life);
    return (model_saucer){
        .radius = saucer->radius,
        .acceleration = saucer->acceleration,
        .top_speed = saucer->speed,
        .gun = {.reload_ticks = reload,
                .most_shots = life / reload + 1, /* only reloading holds it back */
                .life_ticks = life,
                .speed = game->tuning.saucer.shot_speed,
                .barrels = 1,
                .hits = 1}};
}
