/* The layer itself: its inputs, and the update in which clips merely play on. */
#include "matching.h"

/* Those that the plan does not need keep their first values. */
static void read_inputs(lam_self *self, animation_inputs *inputs) {
    const animation_plan *plan = self->plan;
    const animation_needs *needs = &plan->needs;
    if (plan->time_scale != NULL) {
        inputs->time_scale = lam_expression_value(plan->time_scale, self->facts);
    }
    if (needs->gesture) {
        inputs->gesture_cause =
            lam_self_read(self, LAM_SIGNAL_ANIMATE, LAM_PAYLOAD(inputs->gesture)).cause;
    }
    if (needs->throttle) {
        inputs->throttle_cause =
            lam_self_read(self, LAM_SIGNAL_THROTTLE, LAM_PAYLOAD(inputs->throttle)).cause;
    }
    if (needs->steer) {
        inputs->steer_cause =
            lam_self_read(self, LAM_SIGNAL_STEER, LAM_PAYLOAD(inputs->steer)).cause;
    }
    if (needs->buttons) {
        inputs->buttons_cause =
            lam_self_read(self, LAM_SIGNAL_BUTTONS, LAM_PAYLOAD(inputs->buttons)).cause;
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

/* The channels from `channel` on, of which those before `plain_end` may still merely play on. */
static void finish_update(lam_self *self, const animation_inputs *inputs,
                          const animation_channel *channel, const animation_channel *plain_end,
                          bool has_more) {
    const animation_plan *plan = self->plan;
    while (channel != plain_end && coast(self, inputs, channel)) {
        channel++;
    }
    if (channel != plain_end || has_more) {
        lami_animation_update_from(self, inputs, (uint32_t)(channel - plan->channels));
    }
}

static void update(lam_self *self) {
    const animation_plan *plan = self->plan;
    const animation_needs *needs = &plan->needs;
    const bool reads_more = plan->time_scale != NULL || needs->gesture || needs->throttle ||
                            needs->steer || needs->buttons;
    const bool has_facts = plan->window_count > 0 || plan->commits;
    const animation_channel *first = plan->channels;
    const animation_channel *end = plan->channel_count > 0 ? first + plan->channel_count : first;
    const animation_channel *plain_end = first;
    while (plain_end != end && plain_end->is_plain && plain_end->turn_rate == 0) {
        plain_end++;
    }
    const bool has_more = plain_end != end || has_facts;
    animation_inputs inputs = {.time_scale = 1};
    while (lam_self_next(self)) {
        float seconds = self->elapsed;
        if (reads_more) {
            read_inputs(self, &inputs);
            if (!runs_forward(self, &inputs)) {
                continue;
            }
            seconds *= inputs.time_scale;
        }
        const float speed = lam_vec2_length(self->body->velocity);
        const animation_channel *channel = first;
        while (channel != plain_end &&
               glide(lam_self_state(self, channel->playback), channel, speed, seconds)) {
            channel++;
        }
        if (channel != plain_end || has_more) {
            inputs.speed = speed;
            finish_update(self, &inputs, channel, plain_end, has_more);
        }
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
        .explains_facts = true,
        .form = &lami_animation_form,
    };
    return &layer;
}

lam_layer_use lam_animation_use(const lam_animation_def *def) {
    return (lam_layer_use){lam_animation_layer()->name, def, def != NULL ? def->interval : 0};
}
