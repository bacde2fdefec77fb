/* What the rules ask of a circuit each tick. */
#include "../circuit.h"

/* A point of a car is never further than this along the track from the car's own place. */
#define CAR_REACH 15.0f

bool circuit_is_within(const game_circuit *circuit, float along, float from, float to) {
    return lam_racetrack_wrap(circuit->track, along - from) <=
           lam_racetrack_wrap(circuit->track, to - from);
}

static bool is_on_oil(const game_circuit *circuit, lam_vec2 position, float along) {
    for (uint32_t index = 0; index < circuit->slick_count; index++) {
        const circuit_slick *slick = &circuit->slicks[index];
        if (fabsf(lam_racetrack_gap(circuit->track, slick->center.along, along)) >
            slick->length / 2 + CAR_REACH) {
            continue;
        }
        const lam_racetrack_spot spot = lam_racetrack_locate(circuit->track, position, along);
        const lam_vec2 share = {
            2 * lam_racetrack_gap(circuit->track, slick->center.along, spot.along) / slick->length,
            2 * (spot.across - slick->center.across) / slick->width,
        };
        if (lam_vec2_length_squared(share) <= 1) {
            return true;
        }
    }
    return false;
}

static bool is_in_pit_lane(const game_circuit *circuit, lam_vec2 position, float along) {
    const circuit_pits *pits = &circuit->pits;
    if (!pits->lane || !circuit_is_within(circuit, along, pits->entry, pits->exit)) {
        return false;
    }
    const float guess = lam_racetrack_wrap(circuit->track, along - pits->entry);
    const lam_racetrack_spot spot = lam_racetrack_locate(pits->lane, position, guess);
    return lam_racetrack_margin(pits->lane, position, spot.along) >= 0;
}

model_surface circuit_surface(const game_circuit *circuit, lam_vec2 position, float along) {
    const float margin = lam_racetrack_margin(circuit->track, position, along);
    if (margin >= 0) {
        return is_on_oil(circuit, position, along) ? MODEL_OIL : MODEL_TARMAC;
    }
    const lam_racetrack_spot spot = lam_racetrack_locate(circuit->track, position, along);
    if (is_in_pit_lane(circuit, position, spot.along)) {
        return MODEL_TARMAC;
    }
    for (uint32_t index = 0; index < circuit->kerb_count; index++) {
        const circuit_kerb *kerb = &circuit->kerbs[index];
        const bool after = spot.along >= kerb->from, before = spot.along <= kerb->to;
        if ((kerb->from <= kerb->to ? after && before : after || before) &&
            -margin <= kerb->width && kerb->side * spot.across > 0) {
            return MODEL_KERB;
        }
    }
    return MODEL_GRASS;
}

static bool is_above(const game_circuit *circuit, const circuit_bridge *bridge, float upper,
                     float lower) {
    return circuit_is_within(circuit, upper, bridge->from, bridge->to) &&
           circuit_is_within(circuit, lower, bridge->under_from, bridge->under_to);
}

bool circuit_is_apart(const game_circuit *circuit, float along, float other_along) {
    for (uint32_t index = 0; index < circuit->bridge_count; index++) {
        const circuit_bridge *bridge = &circuit->bridges[index];
        if (is_above(circuit, bridge, along, other_along) ||
            is_above(circuit, bridge, other_along, along)) {
            return true;
        }
    }
    return false;
}
