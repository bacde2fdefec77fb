/* The pit lane: who is in it, the limiter, and the stop. */
#include "state.h"

#define LANE_SLACK                                                                                 \
    3.0f               /* metres by which a car may stray from the lane and still be in the pits   \
                        */
#define REJOINING 8.0f /* seconds for a car to come back up to racing speed */
#define APPROACH_GRIP                                                                              \
    0.8f /* the share with which the limiter slows a car for the limit's start                     \
          */

/* How far along the lane a car is; negative if it is not level with the lane, or not on its side.
 */
static float along_lane(const game_session *game, const game_car *car) {
    const circuit_pits *pits = &game->circuit->pits;
    const lam_racetrack *track = game->circuit->track;
    if (!pits->lane || car->spot.across * pits->side <= 0) {
        return -1;
    }
    const float share = lam_racetrack_wrap(track, car->spot.along - pits->entry) /
                        lam_racetrack_wrap(track, pits->exit - pits->entry);
    if (share > 1) {
        return -1;
    }
    const float guess = share * lam_racetrack_length(pits->lane);
    return lam_racetrack_locate(pits->lane, car->motion.position, guess).along;
}

/* The lane's ends lie on the track, where a car is not yet, or no longer, in the pits. */
static bool is_in_lane(const game_session *game, const game_car *car) {
    const lam_vec2 position = car->motion.position;
    const float along = along_lane(game, car);
    return along >= 0 &&
           lam_racetrack_margin(game->circuit->track, position, car->spot.along) < 0 &&
           lam_racetrack_margin(game->circuit->pits.lane, position, along) >=
               (car->pit == GAME_ON_TRACK ? 0 : -LANE_SLACK);
}

static bool is_caught(const game_session *game, uint32_t index) {
    const game_tuning *tuning = &game->tuning;
    const game_car *car = &game->state.cars[index];
    const uint32_t team = game->entries[index].team;
    for (uint32_t i = 0; i < game->car_count; i++) {
        if (game->entries[i].team == team && game->state.cars[i].pit == GAME_PIT_SERVICE) {
            return false;
        }
    }
    const circuit_slot *box = &game->circuit->pits.boxes[team];
    const lam_vec2 offset = lam_vec2_subtract(car->motion.position, box->position);
    const lam_vec2 facing = lam_vec2_from_angle(box->heading);
    return !game_has_finished(car) && lam_vec2_length(car->motion.velocity) <= tuning->box_speed &&
           fabsf(lam_vec2_dot(offset, facing)) <= tuning->box_length / 2 &&
           fabsf(lam_vec2_cross(facing, offset)) <= tuning->box_width / 2;
}

static void serve(game_session *game, uint32_t index, game_tyres wanted) {
    game_car *car = &game->state.cars[index];
    car->service_left -= MODEL_TICK;
    if (car->service_left < MODEL_TICK / 2) {
        car->service_left = 0;
        car->pit = GAME_PIT_OUT;
        car->stops++;
        game->state.progress.tally.stops++;
        game_fit_tyres(game, index, wanted, 0);
        game_report(game, GAME_EVENT_RELEASE, index, index, 0);
    }
}

void pits_update(game_session *game, uint32_t index, game_tyres wanted) {
    game_car *car = &game->state.cars[index];
    game_record *record = &game->state.records[index];
    if (car->pit == GAME_PIT_SERVICE) {
        serve(game, index, wanted);
    } else if (!is_in_lane(game, car)) {
        car->pit = GAME_ON_TRACK;
    } else if (car->pit == GAME_ON_TRACK) {
        car->pit = GAME_PIT_IN;
    } else if (car->pit == GAME_PIT_IN && is_caught(game, index)) {
        car->pit = GAME_PIT_SERVICE;
        car->service_left = game->tuning.model.pit_seconds;
        game_report(game, GAME_EVENT_SERVICE, index, index, car->service_left);
    }
    if (car->pit != GAME_ON_TRACK) {
        record->rejoining = game_ticks_in(REJOINING);
    } else if (record->rejoining > 0) {
        record->rejoining--;
    }
}

float pits_speed_limit(const game_session *game, uint32_t index) {
    const game_car *car = &game->state.cars[index];
    const circuit_pits *pits = &game->circuit->pits;
    const float limit = game->tuning.model.pit_speed;
    if (car->penalty > 0) {
        return limit;
    }
    const float along = car->pit == GAME_ON_TRACK ? -1 : along_lane(game, car);
    if (along < 0 || along > pits->limit_to) {
        return 2 * GAME_FASTEST;
    }
    const float braking = APPROACH_GRIP * car->grip * game->entries[index].car.limits.grip;
    return sqrtf(limit * limit + 2 * braking * lam_max(pits->limit_from - along, 0));
}
