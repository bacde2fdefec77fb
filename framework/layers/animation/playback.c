/* Moves a clip through its frames, and posts the cues on the way. */
#include "plan.h"

static void post_cue(lam_self *self, const animation_channel *channel, const animation_row *row,
                     const animation_playback *playback, lam_name name) {
    const lam_cue cue = {name, row->clip->name, channel->name, row->gesture, playback->take};
    self->cause = playback->cause;
    lam_self_post(self, &(lam_post){LAM_TOPIC_CUE, lam_to_agent(self->agent), LAM_PAYLOAD(cue)});
}

static void enter_frame(lam_self *self, const animation_channel *channel, const animation_row *row,
                        animation_playback *playback, uint32_t frame) {
    const animation_clip *clip = row->clip;
    playback->frame = (uint16_t)frame;
    const uint32_t first = frame > 0 ? clip->frames[frame - 1].marks_end : 0;
    for (uint32_t i = first; i < clip->frames[frame].marks_end; i++) {
        post_cue(self, channel, row, playback, clip->marks[i]);
    }
}

void lami_animation_start(lam_self *self, const animation_channel *channel,
                          const animation_row *row, animation_playback *playback) {
    playback->clip = row->clip->name;
    playback->time = 0;
    playback->ended = false;
    enter_frame(self, channel, row, playback, 0);
}

void lami_animation_advance(lam_self *self, const animation_channel *channel,
                            const animation_row *row, animation_playback *playback) {
    const animation_plan *plan = self->plan;
    const animation_clip *clip = row->clip;
    if (playback->ended) {
        return;
    }
    playback->time +=
        lam_clamp(playback->rate * self->elapsed, 0, LAM_MAX_CLIP_LAPS * clip->seconds);
    while (playback->time >= clip->frames[playback->frame].end) {
        if (playback->frame + 1U < clip->frame_count) {
            enter_frame(self, channel, row, playback, playback->frame + 1U);
            continue;
        }
        /* Nobody waits for an idle loop to end, and a crowd of them would fill the bus. */
        if (clip->once || row->gesture.id != 0) {
            post_cue(self, channel, row, playback, plan->end);
        }
        if (clip->once) {
            playback->time = clip->seconds;
            playback->ended = true;
            return;
        }
        playback->time -= clip->seconds;
        enter_frame(self, channel, row, playback, 0);
    }
}
