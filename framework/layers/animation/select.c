/* Chooses the row that a channel plays. */
#include "plan.h"

static bool within(animation_span span, float value) {
    return value > span.least && value < span.most;
}

static bool is_bounded_span(animation_span span) {
    return isfinite(span.least) || isfinite(span.most);
}

static bool has_gesture(const animation_row *row, const animation_inputs *inputs) {
    return row->gesture.id == 0 || lam_name_equal(row->gesture, inputs->gesture.name);
}

static bool matches(const lam_self *self, const animation_row *row, const animation_spans *spans,
                    const animation_inputs *inputs) {
    return has_gesture(row, inputs) && within(spans->speed, inputs->speed) &&
           within(spans->throttle, inputs->throttle) && within(spans->steer, inputs->steer) &&
           (inputs->buttons & row->buttons) == row->buttons &&
           (row->when == NULL || lam_expression_holds(row->when, self->facts));
}

/* Whether the playing row keeps its place against the rows below it. */
static bool stays(const lam_self *self, const animation_channel *channel, const animation_row *row,
                  animation_playback *playback, const animation_inputs *inputs) {
    if (matches(self, row, &row->to_stay, inputs)) {
        playback->unmatched = 0;
        return true;
    }
    playback->unmatched += self->elapsed;
    return (row->finish && !playback->ended) ||
           (has_gesture(row, inputs) && playback->unmatched <= channel->linger);
}

/* The cause of the most particular thing that the row asks for. */
static lam_cause cause_of(const lam_self *self, const animation_row *row,
                          const animation_inputs *inputs) {
    if (row->gesture.id != 0) {
        return inputs->gesture_cause;
    }
    if (row->when != NULL) {
        return lam_self_expression_cause(self, row->when);
    }
    if (row->buttons != 0) {
        return inputs->buttons_cause;
    }
    if (is_bounded_span(row->to_start.throttle)) {
        return inputs->throttle_cause;
    }
    return is_bounded_span(row->to_start.steer) ? inputs->steer_cause : (lam_cause){0};
}

static float rate_of(const animation_row *row, const animation_inputs *inputs) {
    float rate = row->rate;
    if (row->gesture.id != 0) {
        rate *= lam_min(lam_or_default(inputs->gesture.rate, 1), LAM_MAX_LENGTH);
    }
    if (row->natural_speed > 0) {
        rate *= inputs->speed / row->natural_speed;
    }
    return lam_clamp(rate, 0, LAM_MAX_LENGTH);
}

static const animation_row *choose_row(const lam_self *self, const animation_channel *channel,
                                       const animation_row *current, animation_playback *playback,
                                       const animation_inputs *inputs) {
    for (uint32_t i = 0; i < channel->row_count; i++) {
        const animation_row *row = &channel->rows[i];
        if (row == current ? stays(self, channel, row, playback, inputs)
                           : matches(self, row, &row->to_start, inputs)) {
            return row;
        }
    }
    return NULL;
}

void lami_animation_select(lam_self *self, const animation_channel *channel,
                           const animation_row *current, const animation_inputs *inputs) {
    animation_playback *playback = lam_self_state(self, channel->playback);
    const animation_row *row = choose_row(self, channel, current, playback, inputs);
    if (row == NULL) {
        *playback = (animation_playback){0};
        return;
    }
    if (!has_gesture(row, inputs)) {
        return; /* it is finishing, at the rate that it had */
    }
    playback->rate = rate_of(row, inputs);
    const uint32_t take = row->gesture.id != 0 ? inputs->gesture.take : 0;
    if (row == current && take == playback->take) {
        return;
    }

    /* Two rows may share a clip, to play it at two rates; it carries on from one to the other. */
    const bool carries_on = current != NULL && row->clip == current->clip &&
                            lam_name_equal(row->gesture, current->gesture) &&
                            take == playback->take;
    playback->row = (uint8_t)(row - channel->rows);
    playback->take = take;
    playback->unmatched = 0;
    if (self->tracing) {
        playback->cause = lam_self_because(
            self, &(lam_reason){"played", row->clip->text, cause_of(self, row, inputs)});
    }
    if (!carries_on) {
        lami_animation_start(self, channel, row, playback);
    }
}
