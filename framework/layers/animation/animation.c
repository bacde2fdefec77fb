/* The layer itself: its update, its facts and its turrets. */
#include "matching.h"

static animation_inputs read_inputs(lam_self *self) {
    const animation_plan *plan = self->plan;
    const animation_needs *needs = &plan->needs;
    animation_inputs inputs = {.speed = lam_vec2_length(self->body->velocity), .time_scale = 1};
    if (plan->time_scale != NULL) {
        inputs.time_scale = lam_expression_value(plan->time_scale, self->facts);
    }
    if (needs->gesture) {
        inputs.gesture_cause =
            lam_self_read(self, LAM_SIGNAL_ANIMATE, LAM_PAYLOAD(inputs.gesture)).cause;
    }
    if (needs->throttle) {
        inputs.throttle_cause =
            lam_self_read(self, LAM_SIGNAL_THROTTLE, LAM_PAYLOAD(inputs.throttle)).cause;
    }
    if (needs->steer) {
        inputs.steer_cause = lam_self_read(self, LAM_SIGNAL_STEER, LAM_PAYLOAD(inputs.steer)).cause;
    }
    if (needs->buttons) {
        inputs.buttons_cause =
            lam_self_read(self, LAM_SIGNAL_BUTTONS, LAM_PAYLOAD(inputs.buttons)).cause;
    }
    return inputs;
}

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

static bool runs_forward(lam_self *self, const animation_inputs *inputs) {
    if (inputs->gesture.rate < 0) {
        lam_self_fail(self, "a gesture has the rate %g; clips play forward only, and 0 means 1",
                      (double)inputs->gesture.rate);
        return false;
    }
    if (!(inputs->time_scale >= 0 && inputs->time_scale <= LAM_MAX_LENGTH)) {
        lam_self_fail(self, "time_scale is %g, but must be from 0 to %g",
                      (double)inputs->time_scale, (double)LAM_MAX_LENGTH);
        return false;
    }
    return true;
}

/* Whether a clip has neither a window to report, nor a cue or its end by that time. */
static bool is_quiet_until(const animation_clip *clip, const animation_playback *playback,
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
static bool keeps_its_place(const lam_self *self, const animation_inputs *inputs,
                            const animation_channel *channel, const animation_row *row) {
    for (const animation_row *above = channel->rows; above != row; above++) {
        if (matches_plainly(self, inputs, above, &above->to_start)) {
            return false;
        }
    }
    return matches_plainly(self, inputs, row, &row->to_stay);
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
    playback->time = time;
    /* Whether the frame turns is as good as random, so the first step takes no branch. */
    const animation_frame *frames = row->clip->frames;
    uint32_t frame = playback->frame + (uint32_t)(time >= frames[playback->frame].end);
    while (time >= frames[frame].end) {
        frame++;
    }
    playback->frame = (uint16_t)frame;
    playback->unmatched = 0;
    playback->rate = rate_of(row, inputs);
    return true;
}

/* A stand-in keeps to its row, unless a gesture or a fact that other layers wait on is at stake. */
static bool may_keep_row(const animation_player *player, bool has_facts) {
    const animation_row *row = player->now.row;
    return player->self->stand_in && !has_facts && row != NULL && row->gesture.id == 0 &&
           player->inputs->gesture.name.id == 0 && row->when == NULL && row->options == NULL &&
           !player->playback->ended;
}

static void update_agent(lam_self *self) {
    const animation_plan *plan = self->plan;
    const animation_inputs inputs = read_inputs(self);
    if (!runs_forward(self, &inputs)) {
        return;
    }
    const bool has_facts = plan->window_count > 0 || plan->commits;
    window_report report = {0};
    for (uint32_t i = 0; i < plan->channel_count; i++) {
        const animation_channel *channel = &plan->channels[i];
        if (channel->turn_rate > 0) {
            turn_turret(self, channel);
        }
        if (channel->row_count == 0 || (channel->is_plain && coast(self, &inputs, channel))) {
            continue;
        }
        animation_player player = {
            self,
            &inputs,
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

static void update(lam_self *self) {
    while (lam_self_next(self)) {
        update_agent(self);
    }
}

const lam_layer_def *lam_animation_layer(void) {
    static const lam_layer_def layer = {
        .name = "animation",
        .plan_size = sizeof(animation_plan),
        .declare = lami_animation_declare,
        .bind = lami_animation_bind,
        .update = update,
        .retire = lami_animation_retire,
        .draw = lami_animation_draw_poses,
        .outline = lami_animation_outline,
        .file = "framework/layers/animation/",
        .form = &lami_animation_form,
    };
    return &layer;
}

lam_layer_use lam_animation_use(const lam_animation_def *def) {
    return (lam_layer_use){lam_animation_layer()->name, def, def != NULL ? def->interval : 0};
}
