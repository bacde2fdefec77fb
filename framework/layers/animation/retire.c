/* Carries a playing clip over into an edited definition. */
#include "plan.h"

#include <string.h>

static const char *condition_of(const animation_row *row) {
    return row->when != NULL ? lam_expression_text(row->when) : "";
}

static bool is_same_span(animation_span first, animation_span second) {
    return first.least == second.least && first.most == second.most;
}

/* Rows have no names, so a row's successor is the one with its clip that is most like it. */
static uint32_t likeness(const animation_row *old, const animation_row *next) {
    if (!lam_name_equal(old->clip->name, next->clip->name)) {
        return 0;
    }
    const bool same_bounds = is_same_span(old->to_start.speed, next->to_start.speed) &&
                             is_same_span(old->to_start.throttle, next->to_start.throttle) &&
                             is_same_span(old->to_start.steer, next->to_start.steer) &&
                             old->buttons == next->buttons;
    return (lam_name_equal(old->gesture, next->gesture) ? 4U : 1U) +
           (strcmp(condition_of(old), condition_of(next)) == 0) + same_bounds;
}

static void fit_to_clip(animation_playback *playback, const animation_clip *clip) {
    playback->ended = playback->ended && clip->once;
    playback->time = playback->ended ? clip->seconds : lam_min(playback->time, clip->seconds);
    uint32_t frame = 0;
    while (frame + 1 < clip->frame_count && playback->time >= clip->frames[frame].end) {
        frame++;
    }
    playback->frame = (uint16_t)frame;
}

static bool is_timed_alike(const animation_clip *old, const animation_clip *next) {
    bool alike = old->once == next->once && old->frame_count == next->frame_count;
    for (uint32_t i = 0; alike && i < old->frame_count; i++) {
        alike = old->frames[i].end == next->frames[i].end;
    }
    return alike;
}

static void carry_over(animation_playback *playback, const animation_row *row,
                       const animation_channel *next) {
    uint32_t best = 0;
    const uint32_t was = playback->row;
    for (uint32_t i = 0; i < next->row_count; i++) {
        const uint32_t score = likeness(row, &next->rows[i]);
        if (score > best || (score == best && i == was)) {
            best = score;
            playback->row = (uint8_t)i;
        }
    }
    if (best == 0) {
        *playback = (animation_playback){0};
    } else if (!is_timed_alike(row->clip, next->rows[playback->row].clip)) {
        fit_to_clip(playback, next->rows[playback->row].clip);
    }
}

void lami_animation_retire(lam_self *self, const void *next_plan) {
    const animation_plan *plan = self->plan;
    const animation_plan *next = next_plan;
    for (uint32_t i = 0; i < plan->channel_count; i++) {
        const animation_channel *channel = &plan->channels[i];
        animation_playback *playback = lam_self_state(self, channel->playback);
        const animation_row *row =
            channel->row_count > 0 ? animation_current_row(channel, playback) : NULL;
        for (uint32_t at = 0; row != NULL && at < next->channel_count; at++) {
            if (lam_name_equal(next->channels[at].name, channel->name)) {
                carry_over(playback, row, &next->channels[at]);
            }
        }
    }
}
