/* The computed value `drift`: the seconds until the car leaves the tarmac, if a human holds the
 * wheel as it is. The steering assist wakes by it. The pit lane is tarmac too, so it leaves alone a
 * human who heads there.
 */
#include "minds.h"

#include <lamina/layers/perception/computation.h>

enum {
    STEPS = 16
};

static const float STEP_SECONDS = 0.125f;

typedef struct drift_plan {
    lam_slot car, grip, along, hands, pit;
} drift_plan;

static void bind_drift(lam_builder *builder, const void *settings, void *plan) {
    (void)settings;
    drift_plan *bound = plan;
    bound->car = lam_builder_bind(builder, "car", lam_car_table());
    bound->grip = lam_builder_bind(builder, "grip", lam_type_table(LAM_FLOAT));
    bound->along = lam_builder_bind(builder, "along", lam_type_table(LAM_FLOAT));
    bound->hands = lam_builder_bind(builder, "hands", hands_status_table());
    bound->pit = lam_builder_bind(builder, "pit", pit_status_table());
}

static bool is_in_lane(const game_circuit *circuit, lam_vec2 position, float along) {
    const circuit_pits *pits = &circuit->pits;
    if (!pits->lane) {
        return false;
    }
    const float past = lam_racetrack_wrap(circuit->track, along - pits->entry);
    if (past > lam_racetrack_wrap(circuit->track, pits->exit - pits->entry)) {
        return false;
    }
    const float guess = lam_racetrack_wrap(pits->lane, past);
    return lam_racetrack_margin(pits->lane, position,
                                lam_racetrack_locate(pits->lane, position, guess).along) > 0;
}

static void compute_drift(const lam_self *self, const void *memory, void *user, void *value) {
    const game_circuit *circuit = ((const assembly *)user)->circuit;
    const drift_plan *plan = memory;
    const lam_car *car = lam_self_fact(self, plan->car);
    const hands_status *hands = lam_self_fact(self, plan->hands);
    const float speed = lam_max(lam_vec2_length(self->body->velocity), 1);
    const float most = car->limits.grip * lam_self_float(self, plan->grip) / speed;
    const float spin = lam_clamp(hands->steer * car->lock * speed / car->wheelbase, -most, most);
    const lam_vec2 half_turn = lam_vec2_from_angle(spin * STEP_SECONDS / 2);
    lam_vec2 position = self->body->position;
    lam_vec2 velocity = self->body->velocity;
    float along = lam_self_float(self, plan->along);
    *(float *)value = LAM_NEVER;
    for (uint32_t step = 1; step <= STEPS; step++) {
        velocity = lam_vec2_rotate(velocity, half_turn);
        position = lam_vec2_advance(position, velocity, STEP_SECONDS);
        velocity = lam_vec2_rotate(velocity, half_turn);
        along = lam_racetrack_locate(circuit->track, position, along).along;
        if (lam_racetrack_margin(circuit->track, position, along) < 0) {
            if (!is_in_lane(circuit, position, along)) {
                *(float *)value = (float)step * STEP_SECONDS;
            }
            return;
        }
    }
}

lam_status drift_register(assembly *minds) {
    const lam_computation drift = {compute_drift, bind_drift, sizeof(drift_plan), .user = minds};
    return lam_computation_register(minds->world, "drift", &drift);
}
