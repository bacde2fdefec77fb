/* What a row asks of an agent, its options aside, and the rate that it gives. */
#ifndef LAMINA_ANIMATION_MATCHING_H
#define LAMINA_ANIMATION_MATCHING_H

#include "player.h"

static inline bool has_gesture(const animation_row *row, const animation_inputs *inputs) {
    return row->gesture.id == 0 || lam_name_equal(row->gesture, inputs->gesture.name);
}

static inline uint32_t take_for(const animation_row *row, const animation_inputs *inputs) {
    return row->gesture.id != 0 ? inputs->gesture.take : 0;
}

static inline bool matches_plainly(const lam_self *self, const animation_inputs *inputs,
                                   const animation_row *row, const animation_spans *spans) {
    return has_gesture(row, inputs) && animation_within(spans->speed, inputs->speed) &&
           animation_within(spans->throttle, inputs->throttle) &&
           animation_within(spans->steer, inputs->steer) &&
           (inputs->buttons & row->buttons) == row->buttons &&
           (row->when == NULL || lam_expression_holds(row->when, self->facts));
}

static inline float rate_of(const animation_row *row, const animation_inputs *inputs) {
    float rate = row->rate;
    if (row->gesture.id != 0) {
        rate *= lam_min(lam_or_default(inputs->gesture.rate, 1), LAM_MAX_LENGTH);
    }
    if (row->natural_speed > 0) {
        rate *= inputs->speed / row->natural_speed;
    }
    return lam_clamp(rate, 0, LAM_MAX_LENGTH);
}

#endif
