/* What a row asks of an agent, its options aside, the rate that it gives, and when it merely plays
 * on. */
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

/* Whether a clip has neither a window to report, nor a cue or its end by that time. */
static inline bool is_quiet_until(const animation_clip *clip, const animation_playback *playback,
                                  float time) {
    for (uint32_t i = clip->event_count > 0 ? clip->frames[playback->frame].first_event : 0;
         i < clip->event_count && clip->events[i].time <= time; i++) {
        if (clip->events[i].time > playback->time) {
            return false;
        }
    }
    return time >= playback->time && time < clip->seconds && clip->window_count == 0;
}

/* Whether a row of a plain channel matches still, and none above it does. */
static inline bool keeps_its_place(const lam_self *self, const animation_inputs *inputs,
                                   const animation_channel *channel, const animation_row *row) {
    for (const animation_row *above = channel->rows; above != row; above++) {
        if (matches_plainly(self, inputs, above, &above->to_start)) {
            return false;
        }
    }
    return matches_plainly(self, inputs, row, &row->to_stay);
}

/* To a time that is short of the clip's end. */
static inline void play_on(animation_playback *playback, const animation_frame *frames, float time,
                           float rate) {
    /* Whether the frame turns is as good as random, so the first step takes no branch. */
    uint32_t frame = playback->frame + (uint32_t)(time >= frames[playback->frame].end);
    while (time >= frames[frame].end) {
        frame++;
    }
    playback->time = time;
    playback->frame = (uint16_t)frame;
    playback->unmatched = 0;
    playback->rate = rate;
}

/* The whole update of a plain channel whose clip merely plays on, as most do in most updates. It is
 * false, with nothing changed, if more is to be done. */
static inline bool coast(lam_self *self, const animation_inputs *inputs,
                         const animation_channel *channel) {
    animation_playback *playback = lam_self_state(self, channel->playback);
    if (playback->row >= channel->row_count || playback->ended) {
        return false;
    }
    const animation_row *row = &channel->rows[playback->row];
    const float time = playback->time + playback->rate * (self->elapsed * inputs->time_scale);
    if (!animation_fits(playback, row->clip) || !is_quiet_until(row->clip, playback, time) ||
        take_for(row, inputs) != playback->take ||
        !(animation_within(row->safe_speeds, inputs->speed) ||
          keeps_its_place(self, inputs, channel, row))) {
        return false;
    }
    play_on(playback, row->clip->frames, time, rate_of(row, inputs));
    return true;
}

/* The same as coast(), but false for all except the simplest rows. `seconds` have passed for it. */
static inline bool glide(animation_playback *playback, const animation_channel *channel,
                         float speed, float seconds) {
    if (playback->row >= channel->row_count || playback->ended || playback->take != 0) {
        return false;
    }
    const animation_row *row = &channel->rows[playback->row];
    const animation_glide *plan = &row->glide;
    const float time = playback->time + playback->rate * seconds;
    if (!(animation_within(plan->speeds, speed) && time < plan->seconds && playback->time >= 0 &&
          time >= playback->time && lam_name_equal(plan->clip, playback->clip) &&
          playback->frame < plan->frame_count)) {
        return false;
    }
    const float rate =
        row->rate * ((speed * plan->by_speed + plan->by_nothing) / plan->natural_speed);
    play_on(playback, plan->frames, time, lam_clamp(rate, 0, LAM_MAX_LENGTH));
    return true;
}

#endif
