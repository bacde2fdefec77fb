/* What the game and its overlay see of the layer. */
#include "player.h"

#include <string.h>

static const lam_color LABEL_COLOR = {225, 160, 255, 220};
static const float TURRET_LINE_RADII = 2;

static lam_fading fading_of(const lam_view *view, const animation_channel *channel) {
    const animation_fade *fade = (const void *)(view->state + channel->fade_state.offset);
    if (!(fade->weight > 0)) {
        return (lam_fading){0};
    }
    lam_fading old = {.weight = lam_min(fade->weight, 1)};
    const animation_clip *clip =
        lami_animation_clip_named(view->plan, fade->clip, fade->clip_index);
    if (clip != NULL) {
        old.clip = clip->name;
        old.frame = clip->frames[lami_animation_frame_at(clip, fade->time)].in_sheet;
        old.progress = lam_clamp(fade->time / clip->seconds, 0, 1);
    }
    return old;
}

static lam_pose pose_of(const lam_view *view, const animation_channel *channel) {
    lam_pose pose = {.angle = view->body->heading};
    if (channel->turn_rate > 0) {
        const float turned = *(const float *)(view->facts + channel->angle.slot.offset);
        pose.angle = lam_angle_wrap(pose.angle + turned);
    }
    if (channel->fades) {
        pose.old = fading_of(view, channel);
    }
    const animation_clip *clip =
        channel->row_count > 0 ? animation_showing_of(view->plan, channel, view->state).clip : NULL;
    if (clip == NULL) {
        return pose;
    }
    const animation_playback *playback = (const void *)(view->state + channel->playback.offset);
    pose.clip = clip->name;
    pose.frame = clip->frames[playback->frame].in_sheet;
    pose.progress = playback->time / clip->seconds;
    pose.ended = playback->ended;
    if (channel->has_extras) {
        const animation_extras *extras = (const void *)(view->state + channel->extras.offset);
        pose.committed = extras->committed;
    }
    return pose;
}

/* NULL unless the layer is running for the agent. */
static const animation_plan *look_at(const lam_world *world, lam_agent agent, lam_view *view) {
    const bool is_running =
        world != NULL && lam_agent_view(world, agent, lam_animation_layer(), view) && view->running;
    return is_running ? view->plan : NULL;
}

lam_pose lam_animation_pose(const lam_world *world, lam_agent agent, const char *channel) {
    lam_view view;
    const animation_plan *plan = look_at(world, agent, &view);
    for (uint32_t i = 0; plan != NULL && i < plan->channel_count; i++) {
        if (channel == NULL || strcmp(plan->channels[i].text, channel) == 0) {
            return pose_of(&view, &plan->channels[i]);
        }
    }
    const lam_body *body = world != NULL ? lam_agent_body(world, agent) : NULL;
    return (lam_pose){.angle = body != NULL ? body->heading : 0};
}

static bool is_open(const lam_view *view, const animation_window_fact *window) {
    return *(const bool *)(view->facts + window->fact.slot.offset);
}

bool lam_animation_is_open(const lam_world *world, lam_agent agent, const char *window) {
    lam_view view;
    const animation_plan *plan = look_at(world, agent, &view);
    const lam_name name = lam_name_of(window);
    for (uint32_t i = 0; plan != NULL && i < plan->window_count; i++) {
        if (lam_name_equal(plan->windows[i].name, name)) {
            return is_open(&view, &plan->windows[i]);
        }
    }
    return false;
}

void lami_animation_draw_poses(const lam_view *view, const lam_draw *draw) {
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
            lam_draw_text(draw, label, LABEL_COLOR, "%s: %s %u%s", channel->text,
                          lam_world_name_text(view->world, pose.clip), (unsigned)pose.frame,
                          pose.committed ? ", committed" : "");
            label.y -= body->radius;
        }
    }
    for (uint32_t i = 0; i < plan->window_count; i++) {
        if (is_open(view, &plan->windows[i])) {
            lam_draw_text(draw, label, LABEL_COLOR, "window: %s",
                          lam_world_name_text(view->world, plan->windows[i].name));
            label.y -= body->radius;
        }
    }
}

static void outline_channel(const lam_view *view, const animation_channel *channel,
                            const lam_outline *rows) {
    const lam_pose pose = pose_of(view, channel);
    lam_outline_row row = {channel->text, .mark = LAM_OUTLINE_LIVE};
    if (pose.clip.id != 0) {
        const char *old =
            pose.old.weight > 0 ? lam_world_name_text(view->world, pose.old.clip) : "";
        row.has_share = true;
        row.share = lam_clamp(pose.progress, 0, 1);
        lam_outline_add(rows, &row, "%s, frame %u%s%s%s%s",
                        lam_world_name_text(view->world, pose.clip), (unsigned)pose.frame,
                        pose.ended ? ", ended" : "", pose.committed ? ", committed" : "",
                        *old ? ", fading from " : "", old);
    } else if (channel->turn_rate > 0) {
        const float degrees = lam_angle_wrap(pose.angle - view->body->heading) * 180 / LAM_PI;
        lam_outline_add(rows, &row, "turned by %.0f degrees",
                        fabsf(degrees) <= 0.5f ? 0.0 : (double)degrees); /* never "-0" */
    } else {
        row.mark = LAM_OUTLINE_IDLE;
        lam_outline_add(rows, &row, "no clip");
    }
}

void lami_animation_outline(const lam_view *view, const lam_outline *rows) {
    const animation_plan *plan = view->plan;
    lam_error clips = {LAM_OK, ""};
    for (uint32_t i = 0; i < plan->channel_count; i++) {
        const char *clip = lam_world_name_text(view->world, pose_of(view, &plan->channels[i]).clip);
        lam_error_set(&clips, LAM_OK, "%s%s%s", clips.message, *clip && *clips.message ? " + " : "",
                      clip);
    }
    lam_outline_add(rows, &(lam_outline_row){""}, "%s", *clips.message ? clips.message : "no clip");
    for (uint32_t i = 0; i < plan->channel_count; i++) {
        outline_channel(view, &plan->channels[i], rows);
    }
    for (uint32_t i = 0; i < plan->window_count; i++) {
        const bool open = is_open(view, &plan->windows[i]);
        lam_outline_add(rows,
                        &(lam_outline_row){lam_world_name_text(view->world, plan->windows[i].name),
                                           .mark = open ? LAM_OUTLINE_LIVE : LAM_OUTLINE_IDLE},
                        "window %s", open ? "open" : "shut");
    }
}
