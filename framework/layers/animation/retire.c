/* Carries a playing clip over into an edited definition. */
#include "player.h"

#include <string.h>

static const char *condition_of(const animation_row *row) {
    return row->when != NULL ? lam_expression_text(row->when) : "";
}

static bool is_same_span(animation_span first, animation_span second) {
    return first.least == second.least && first.most == second.most;
}

/* Rows have no names, so a row's successor is the one with its clip that is most like it. */
static uint32_t likeness(const animation_showing *now, const animation_row *next) {
    const animation_row *old = now->row;
    if (!animation_row_offers(next, now->own->name)) {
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
    playback->frame = (uint16_t)lami_animation_frame_at(clip, playback->time);
}

static bool is_timed_alike(const animation_clip *old, const animation_clip *next) {
    bool alike = old->once == next->once && old->frame_count == next->frame_count;
    for (uint32_t i = 0; alike && i < old->frame_count; i++) {
        alike = old->frames[i].end == next->frames[i].end;
    }
    return alike;
}

static void carry_over(animation_playback *playback, const animation_showing *now,
                       const animation_plan *next_plan, const animation_channel *next) {
    uint32_t best = 0;
    const uint32_t was = playback->row;
    for (uint32_t i = 0; i < next->row_count; i++) {
        const uint32_t score = likeness(now, &next->rows[i]);
        if (score > best || (score == best && i == was)) {
            best = score;
            playback->row = (uint8_t)i;
        }
    }
    const animation_clip *clip = lami_animation_clip_named(next_plan, now->clip->name, 0);
    if (best == 0 || clip == NULL) {
        *playback = (animation_playback){0};
    } else if (!is_timed_alike(now->clip, clip)) {
        fit_to_clip(playback, clip);
    }
}

void lami_animation_retire(lam_self *self, const void *next_plan) {
    const animation_plan *plan = self->plan;
    const animation_plan *next = next_plan;
    for (uint32_t i = 0; i < plan->channel_count; i++) {
        const animation_channel *channel = &plan->channels[i];
        const animation_showing now = channel->row_count > 0
                                          ? animation_showing_of(plan, channel, self->state)
                                          : (animation_showing){0};
        for (uint32_t at = 0; now.row != NULL && at < next->channel_count; at++) {
            if (lam_name_equal(next->channels[at].name, channel->name)) {
                carry_over(lam_self_state(self, channel->playback), &now, next,
                           &next->channels[at]);
            }
        }
    }
}
