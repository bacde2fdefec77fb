/* The layer itself: its update, turrets, poses and drawing. */
#include "plan.h"

#include <string.h>

static const lam_color LABEL_COLOR = {225, 160, 255, 220};
static const float TURRET_LINE_RADII = 2;

static animation_inputs read_inputs(lam_self *self) {
    const animation_needs *needs = &((const animation_plan *)self->plan)->needs;
    animation_inputs inputs = {.speed = lam_vec2_length(self->body->velocity)};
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

static void update_agent(lam_self *self) {
    const animation_plan *plan = self->plan;
    const animation_inputs inputs = read_inputs(self);
    if (inputs.gesture.rate < 0) {
        lam_self_fail(self, "a gesture has the rate %g; clips play forward only, and 0 means 1",
                      (double)inputs.gesture.rate);
        return;
    }
    for (uint32_t i = 0; i < plan->channel_count; i++) {
        const animation_channel *channel = &plan->channels[i];
        if (channel->turn_rate > 0) {
            turn_turret(self, channel);
        }
        if (channel->row_count == 0) {
            continue;
        }
        /* The time that has passed belongs to the clip that was showing, so it goes first. */
        animation_playback *playback = lam_self_state(self, channel->playback);
        const animation_row *current = animation_current_row(channel, playback);
        if (current != NULL) {
            lami_animation_advance(self, channel, current, playback);
        }
        lami_animation_select(self, channel, current, &inputs);
    }
}

static void update(lam_self *self) {
    while (lam_self_next(self)) {
        update_agent(self);
    }
}

static lam_pose pose_of(const lam_view *view, const animation_channel *channel) {
    lam_pose pose = {.angle = view->body->heading};
    if (channel->turn_rate > 0) {
        const float turned = *(const float *)(view->facts + channel->angle.slot.offset);
        pose.angle = lam_angle_wrap(pose.angle + turned);
    }
    if (channel->row_count == 0) {
        return pose;
    }
    const animation_playback *playback =
        (const animation_playback *)(view->state + channel->playback.offset);
    const animation_row *row = animation_current_row(channel, playback);
    if (row != NULL) {
        pose.clip = row->clip->name;
        pose.frame = row->clip->first_frame + playback->frame;
        pose.progress = playback->time / row->clip->seconds;
        pose.ended = playback->ended;
    }
    return pose;
}

lam_pose lam_animation_pose(const lam_world *world, lam_agent agent, const char *channel) {
    lam_view view;
    if (world == NULL) {
        return (lam_pose){0};
    }
    if (lam_agent_view(world, agent, lam_animation_layer(), &view) && view.running) {
        const animation_plan *plan = view.plan;
        for (uint32_t i = 0; i < plan->channel_count; i++) {
            if (channel == NULL || strcmp(plan->channels[i].text, channel) == 0) {
                return pose_of(&view, &plan->channels[i]);
            }
        }
    }
    const lam_body *body = lam_agent_body(world, agent);
    return (lam_pose){.angle = body != NULL ? body->heading : 0};
}

static void draw_poses(const lam_view *view, const lam_draw *draw) {
    const animation_plan *plan = view->plan;
    const lam_body *body = view->body;
    lam_vec2 label = lam_vec2_add(body->position, lam_vec2_make(body->radius, -body->radius));
    for (uint32_t i = 0; i < plan->channel_count; i++) {
        const animation_channel *channel = &plan->channels[i];
        const lam_pose pose = pose_of(view, channel);
        if (channel->turn_rate > 0) {
            const lam_vec2 tip = lam_vec2_advance(body->position, lam_vec2_from_angle(pose.angle),
                                                  TURRET_LINE_RADII * body->radius);
            lam_draw_line(draw, body->position, tip, LABEL_COLOR);
        }
        if (pose.clip.id != 0) {
            lam_draw_text(draw, label, LABEL_COLOR, "%s: %s %u", channel->text,
                          lam_world_name_text(view->world, pose.clip), (unsigned)pose.frame);
            label.y -= body->radius;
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
        .draw = draw_poses,
        .file = "framework/layers/animation/",
        .form = &lami_animation_form,
    };
    return &layer;
}

lam_layer_use lam_animation_use(const lam_animation_def *def) {
    return (lam_layer_use){lam_animation_layer()->name, def, def != NULL ? def->interval : 0};
}
