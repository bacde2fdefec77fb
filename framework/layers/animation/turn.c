/* An agent's update in full: its turrets, its channels and its facts. */
#include "matching.h"

static void turn_turret(lam_self *self, const animation_channel *channel) {
    float *angle = lam_self_edit(self, channel->angle);
    lam_aim aim;
    const lam_winner aimer = lam_self_read(self, LAM_SIGNAL_AIM, LAM_PAYLOAD(aim));
    float wanted = 0;
    if (aimer.source != NULL) {
        const lam_vec2 offset = lam_plane_offset(self->plane, self->body->position, aim.position);
        if (offset.x == 0 && offset.y == 0) {
            return;
        }
        wanted = lam_angle_wrap(lam_vec2_angle(offset) - self->body->heading);
    }
    const float most = channel->turn_rate * self->elapsed;
    const float error = lam_angle_wrap(wanted - *angle);
    *angle = fabsf(error) <= most ? wanted : lam_angle_wrap(*angle + lam_clamp(error, -most, most));
    if (self->tracing) {
        self->cause = aimer.cause;
        lam_self_explain(self, channel->angle);
    }
}

/* A fact is explained only as it changes. */
static void publish(lam_self *self, lam_own_slot fact, bool value, lam_cause cause) {
    bool *published = lam_self_edit(self, fact);
    if (self->tracing && *published != value) {
        self->cause = cause;
        lam_self_explain(self, fact);
    }
    *published = value;
}

/* What the channels have to tell other layers, between them. */
typedef struct window_report {
    uint32_t open;
    bool committed;
    lam_cause cause;
} window_report;

static void report_windows(const animation_player *player, window_report *report) {
    const animation_clip *clip = player->now.clip;
    const uint32_t open =
        player->opened |
        (clip != NULL ? lami_animation_windows_at(clip, player->playback->time) : 0);
    const bool committed = player->extras != NULL && player->extras->committed;
    report->open |= open;
    report->committed |= committed;
    report->cause = open != 0 || committed ? player->playback->cause : report->cause;
}

static void publish_windows(lam_self *self, const window_report *report) {
    const animation_plan *plan = self->plan;
    for (uint32_t i = 0; i < plan->window_count; i++) {
        publish(self, plan->windows[i].fact, report->open >> i & 1U, report->cause);
    }
    if (plan->commits) {
        publish(self, plan->committed, report->committed, report->cause);
    }
}

/* A stand-in keeps to its row, unless a gesture or a fact that other layers wait on is at stake. */
static bool may_keep_row(const animation_player *player, bool has_facts) {
    const animation_row *row = player->now.row;
    return player->self->stand_in && !has_facts && row != NULL && row->gesture.id == 0 &&
           player->inputs->gesture.name.id == 0 && row->when == NULL && row->options == NULL &&
           !player->playback->ended;
}

void lami_animation_update_from(lam_self *self, const animation_inputs *inputs, uint32_t first) {
    const animation_plan *plan = self->plan;
    const bool has_facts = plan->window_count > 0 || plan->commits;
    window_report report = {0};
    for (uint32_t i = first; i < plan->channel_count; i++) {
        const animation_channel *channel = &plan->channels[i];
        if (channel->turn_rate > 0) {
            turn_turret(self, channel);
        }
        if (channel->row_count == 0 || (channel->is_plain && coast(self, inputs, channel))) {
            continue;
        }
        animation_player player = {
            self,
            inputs,
            channel,
            lam_self_state(self, channel->playback),
            channel->has_extras ? lam_self_state(self, channel->extras) : NULL,
            animation_showing_of(plan, channel, self->state),
        };
        /* The time that has passed belongs to the clip that was showing, so it goes first. */
        lami_animation_advance(&player);
        if (!may_keep_row(&player, has_facts)) {
            lami_animation_select(&player);
        }
        if (player.extras != NULL) {
            player.extras->committed = lami_animation_is_committed(&player);
        }
        if (has_facts) {
            report_windows(&player, &report);
        }
    }
    if (has_facts) {
        publish_windows(self, &report);
    }
}
