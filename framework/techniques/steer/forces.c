#include <lamina/techniques/steer/forces.h>

static const float DEFAULT_CHANCE = 0.5f;
static const float LEAD_MARGIN = 1.25f;

/* Shares of top speed. They differ so that a body which has stopped does not start straight off. */
static const float STOPPING_SHARE = 0.02f;
static const float STARTING_SHARE = 0.06f;

static lam_vec2 weighted(const lam_force *force) {
    return lam_vec2_scale(force->velocity, lam_or_default(force->weight, 1));
}

lam_vec2 lam_forces_sum(lam_force *forces, uint32_t count, float budget) {
    lam_vec2 sum = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        sum = lam_vec2_add(sum, weighted(&forces[i]));
    }
    const float length = lam_vec2_length(sum);
    const float share = length > budget ? budget / length : 1;
    for (uint32_t i = 0; i < count; i++) {
        forces[i].part = lam_vec2_scale(weighted(&forces[i]), share);
    }
    return lam_vec2_scale(sum, share);
}

lam_vec2 lam_forces_prioritize(lam_force *forces, uint32_t count, float budget) {
    lam_vec2 sum = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 whole = weighted(&forces[i]);
        forces[i].part = lam_vec2_limit(whole, budget);
        sum = lam_vec2_add(sum, forces[i].part);
        budget = lam_max(budget - lam_vec2_length(whole), 0);
    }
    return sum;
}

lam_vec2 lam_forces_dither(lam_force *forces, uint32_t count, float budget, lam_random *random) {
    lam_force *chosen = NULL;
    bool has_won = false;
    for (uint32_t i = 0; i < count; i++) {
        forces[i].part = lam_vec2_make(0, 0);
        if (!has_won && lam_vec2_length_squared(weighted(&forces[i])) > 0) {
            chosen = &forces[i];
            has_won = lam_random_chance(random, lam_or_default(chosen->chance, DEFAULT_CHANCE));
        }
    }
    if (!chosen) {
        return lam_vec2_make(0, 0);
    }
    chosen->part = lam_vec2_limit(weighted(chosen), budget);
    return chosen->part;
}

uint32_t lam_forces_leader(const lam_force *forces, uint32_t count, uint32_t before) {
    uint32_t leader = count;
    float longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float length = lam_vec2_length(forces[i].part) * (i == before ? LEAD_MARGIN : 1);
        if (length > longest) {
            leader = i;
            longest = length;
        }
    }
    return leader;
}

lam_vec2 lam_steer_ease(lam_vec2 eased, lam_vec2 wanted, float smoothing, float seconds) {
    const float left = smoothing > 0 ? lam_exp(-seconds / smoothing) : 0;
    return lam_vec2_advance(wanted, lam_vec2_subtract(eased, wanted), left);
}

lam_vec2 lam_steer_settle(const lam_steerer *self, lam_vec2 wanted, bool *moving) {
    const float least = (*moving ? STOPPING_SHARE : STARTING_SHARE) * self->handling.speed;
    *moving = lam_vec2_length(wanted) >= least;
    return *moving ? wanted : lam_vec2_make(0, 0);
}
