/* What percepts and values have in common: turns, reaction delays and shifted thresholds. */
#include "senses.h"

/* 2^32 over the golden ratio. Its multiples spread any run of indices evenly. */
#define GOLDEN_STEP 2654435769U

/* Keeps "now plus a time" from running past the end of the clock. */
static uint32_t tick_after(const lam_self *self, float seconds) {
    const uint32_t ticks = lam_world_ticks_in(self->world, seconds);
    return ticks < UINT32_MAX - self->tick ? self->tick + ticks : UINT32_MAX;
}

bool lami_senses_is_in_phase(const lam_self *self, cadence pace, uint32_t place) {
    const uint32_t spread = self->agent.index * GOLDEN_STEP;
    const uint32_t phase = (uint32_t)((uint64_t)spread * pace.updates >> 32);
    return (self->tick / pace.period + phase + place) % pace.updates == 0;
}

bool lami_senses_is_prompted_by(const timing_plan *timing, lam_topic topic) {
    for (uint32_t i = 0; i < timing->topic_count; i++) {
        if (timing->topics[i].id == topic.id) {
            return true;
        }
    }
    return false;
}

uint32_t lami_senses_draw_due(const lam_self *self, const timing_plan *timing) {
    if (timing->instant) {
        return self->tick;
    }
    const perception_plan *plan = self->plan;
    const float seconds = timing->delay + lam_max(lam_self_float(self, plan->reaction), 0);
    if (seconds == 0) {
        return self->tick;
    }
    const float clumsiness = 1 - lam_clamp(lam_self_float(self, plan->skill), 0, 1);
    return tick_after(self, seconds * (1 + clumsiness * lam_random_unit(self->random)));
}

static float force_of(const threshold_shift *shift, uint32_t tick) {
    return tick < shift->until ? fabsf(shift->amount) : 0;
}

/* A repeat extends its like. Otherwise the slightest gives way, which one that has ended is. */
void lami_senses_add_shift(const lam_self *self, threshold_shift *shifts, const lam_shift *shift) {
    if (shift->seconds <= 0) {
        return;
    }
    const uint32_t until = tick_after(self, shift->seconds);
    threshold_shift *slightest = shifts;
    for (uint32_t i = 0; i < SHIFT_SLOTS; i++) {
        if (shifts[i].amount == shift->amount) {
            shifts[i].until = until > shifts[i].until ? until : shifts[i].until;
            return;
        }
        if (force_of(&shifts[i], self->tick) < force_of(slightest, self->tick)) {
            slightest = &shifts[i];
        }
    }
    if (fabsf(shift->amount) > force_of(slightest, self->tick)) {
        *slightest = (threshold_shift){shift->amount, until};
    }
}

float lami_senses_shifted(float threshold, const threshold_shift *shifts, uint32_t tick) {
    float rise = 0;
    float fall = 0;
    for (uint32_t i = 0; i < SHIFT_SLOTS; i++) {
        if (tick < shifts[i].until) {
            rise = lam_max(rise, shifts[i].amount);
            fall = lam_min(fall, shifts[i].amount);
        }
    }
    return threshold + rise + fall;
}
