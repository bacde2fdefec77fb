/* Compiles channels and their transitions, and declares their state. */
#include "player.h"

#include <lamina/base/number.h>

static const float DEFAULT_MARGIN = 0.1f;
static const float DEFAULT_LINGER = 0.1f;

static const lam_field playback_fields[] = {
    LAM_FIELD(animation_playback, cause, LAM_CAUSE),
    LAM_FIELD(animation_playback, clip, LAM_NAME),
    LAM_FIELD(animation_playback, take, LAM_UINT32),
    LAM_FIELD(animation_playback, time, LAM_FLOAT),
    LAM_FIELD(animation_playback, rate, LAM_FLOAT),
    LAM_FIELD(animation_playback, unmatched, LAM_FLOAT),
    LAM_FIELD(animation_playback, frame, LAM_UINT16),
    LAM_FIELD(animation_playback, row, LAM_UINT8),
    LAM_FIELD(animation_playback, ended, LAM_BOOL),
};
static const lam_table playback_table = LAM_TABLE(animation_playback, playback_fields);

static const lam_field extras_fields[] = {
    LAM_FIELD(animation_extras, own, LAM_NAME),
    LAM_FIELD(animation_extras, fidget_wait, LAM_FLOAT),
    LAM_FIELD(animation_extras, declined, LAM_UINT32),
    LAM_FIELD(animation_extras, declined_take, LAM_UINT32),
    LAM_FIELD(animation_extras, clip_index, LAM_UINT16),
    LAM_FIELD(animation_extras, own_index, LAM_UINT16),
    LAM_FIELD(animation_extras, interlude, LAM_UINT8),
    LAM_FIELD(animation_extras, committed, LAM_BOOL),
};
static const lam_table extras_table = LAM_TABLE(animation_extras, extras_fields);

static const lam_field fade_fields[] = {
    LAM_FIELD(animation_fade, clip, LAM_NAME),    LAM_FIELD(animation_fade, clip_index, LAM_UINT32),
    LAM_FIELD(animation_fade, time, LAM_FLOAT),   LAM_FIELD(animation_fade, rate, LAM_FLOAT),
    LAM_FIELD(animation_fade, weight, LAM_FLOAT), LAM_FIELD(animation_fade, seconds, LAM_FLOAT),
};
static const lam_table fade_table = LAM_TABLE(animation_fade, fade_fields);

static void declare_channel(lam_builder *builder, const lam_animation_channel_def *def,
                            animation_channel *channel) {
    channel->text = lam_builder_text(builder, def->name);
    channel->name = lam_builder_name(builder, def->name);
    channel->linger = animation_read(builder, "linger", &def->linger, LAM_NEVER, DEFAULT_LINGER);
    channel->margin = animation_read(builder, "margin", &def->margin, 1, DEFAULT_MARGIN);
    channel->fade = animation_read(builder, "fade", &def->fade, LAM_NEVER, 0);
    channel->turn_rate = animation_read(builder, "turn_rate", &def->turn_rate, LAM_MAX_LENGTH, 0);
    if (lam_builder_list(builder, "row_count", def->rows, def->row_count, LAM_MAX_ANIMATION_ROWS) &&
        def->row_count > 0) {
        channel->row_count = def->row_count;
        channel->playback = lam_builder_state(builder, def->name, &playback_table, 1);
    }
    if (channel->turn_rate > 0) {
        char fact[LAM_NAME_LENGTH + sizeof ".angle"];
        lam_format(fact, sizeof fact, "%s.angle", def->name);
        channel->angle = lam_builder_fact(builder, fact, lam_type_table(LAM_FLOAT), 1);
        lam_builder_note(builder, "channel %s: turns toward the aim", def->name);
        animation_plan *plan = lam_builder_plan(builder);
        plan->needs.aim = true;
    }
}

static bool is_named_well(lam_builder *builder, const lam_animation_channel_def *channels,
                          uint32_t index) {
    const char *name = channels[index].name;
    if (lam_name_of(name).id == 0) {
        lam_builder_fault(builder, &channels[index], LAM_INVALID, "channel %u needs a name",
                          (unsigned)index);
        return false;
    }
    lam_builder_place(builder, "channel", name);
    for (uint32_t i = 0; i < index; i++) {
        if (lam_name_equal(lam_name_of(channels[i].name), lam_name_of(name))) {
            lam_builder_fault(builder, name, LAM_INVALID, "there are two of that name; rename one");
            return false;
        }
    }
    return true;
}

void lami_animation_declare(lam_builder *builder, const void *given) {
    const lam_animation_def *def = given;
    animation_plan *plan = lam_builder_plan(builder);
    if (def == NULL) {
        return;
    }
    lami_animation_declare_clips(builder, def);
    if (!lam_builder_list(builder, "channel_count", def->channels, def->channel_count,
                          LAM_MAX_ANIMATION_CHANNELS) ||
        def->channel_count == 0) {
        return;
    }
    plan->end = lam_builder_name(builder, "end");
    plan->channels = lam_builder_allocate(builder, def->channel_count, sizeof *plan->channels);
    if (plan->channels == NULL) {
        return;
    }
    plan->channel_count = def->channel_count;
    for (uint32_t i = 0; i < def->channel_count && lam_builder_is_ok(builder); i++) {
        if (is_named_well(builder, def->channels, i)) {
            declare_channel(builder, &def->channels[i], &plan->channels[i]);
        }
        lam_builder_place(builder, NULL, NULL);
    }
    lam_builder_posts(builder, LAM_TOPIC_CUE);
}

static animation_names clips_named(lam_builder *builder, const lam_animation_def *def,
                                   const char *list) {
    const animation_names names = lami_animation_names(builder, list);
    for (const char *name; (name = lam_builder_next_word(builder, &list)) != NULL;) {
        lami_animation_find_clip(builder, def, name);
    }
    return names;
}

static animation_transition compile_transition(lam_builder *builder, const lam_animation_def *def,
                                               const lam_clip_transition_def *given,
                                               const animation_channel *channel) {
    animation_transition transition = {.in_step = given->in_step};
    transition.from = clips_named(builder, def, given->from);
    transition.to = clips_named(builder, def, given->to);
    transition.fade = animation_read(builder, "fade", &given->fade, LAM_NEVER, channel->fade);
    if (given->clip != NULL) {
        transition.clip = lami_animation_find_clip(builder, def, given->clip);
        lam_builder_note(builder, "channel %s: %s, from %s to %s", channel->text, given->clip,
                         given->from != NULL ? given->from : "any",
                         given->to != NULL ? given->to : "any");
    }
    if (given->clip != NULL && given->in_step) {
        lam_builder_fault(builder, &given->in_step, LAM_INVALID,
                          "with a `clip` between them, two clips cannot be `in_step`");
    }
    return transition;
}

static void compile_transitions(lam_builder *builder, const lam_animation_def *def,
                                const lam_animation_channel_def *given,
                                animation_channel *channel) {
    if (!lam_builder_list(builder, "transition_count", given->transitions, given->transition_count,
                          LAM_MAX_ANIMATION_ROWS) ||
        given->transition_count == 0) {
        return;
    }
    animation_transition *all = lam_builder_allocate(builder, given->transition_count, sizeof *all);
    for (uint32_t i = 0; all != NULL && i < given->transition_count; i++) {
        char kind[sizeof "transition 4294967295 of channel"];
        lam_format(kind, sizeof kind, "transition %u of channel", (unsigned)i);
        lam_builder_place(builder, kind, given->name);
        all[i] = compile_transition(builder, def, &given->transitions[i], channel);
        channel->has_extras |= all[i].clip != NULL;
        channel->fades |= all[i].fade > 0;
        lam_builder_place(builder, NULL, NULL);
    }
    channel->transitions = all;
    channel->transition_count = given->transition_count;
}

static void bind_channel(lam_builder *builder, const lam_animation_def *def,
                         const lam_animation_channel_def *given, animation_channel *channel) {
    lam_builder_place(builder, "channel", given->name);
    channel->fades = channel->fade > 0;
    compile_transitions(builder, def, given, channel);
    lami_animation_compile_rows(builder, def, given, channel);
    channel->is_plain = !channel->has_extras && !channel->fades;
    for (uint32_t i = 0; channel->rows != NULL && i < channel->row_count; i++) {
        channel->is_plain = channel->is_plain && channel->rows[i].options == NULL;
    }
    if (channel->has_extras) {
        channel->extras = lami_animation_state(builder, channel, "extras", &extras_table, 1);
    }
    if (channel->fades) {
        channel->fade_state = lami_animation_state(builder, channel, "fade", &fade_table, 1);
    }
}

static void record_read(lam_builder *builder, bool needed, lam_signal signal) {
    if (needed) {
        lam_builder_reads(builder, signal);
    }
}

void lami_animation_bind(lam_builder *builder, const void *given) {
    const lam_animation_def *def = given;
    animation_plan *plan = lam_builder_plan(builder);
    if (def == NULL) {
        return;
    }
    plan->time_scale = lam_builder_expression(builder, def->time_scale);
    for (uint32_t i = 0; i < plan->channel_count && lam_builder_is_ok(builder); i++) {
        if (plan->channels[i].row_count > 0) {
            bind_channel(builder, def, &def->channels[i], &plan->channels[i]);
        }
    }
    record_read(builder, plan->needs.gesture, LAM_SIGNAL_ANIMATE);
    record_read(builder, plan->needs.throttle, LAM_SIGNAL_THROTTLE);
    record_read(builder, plan->needs.steer, LAM_SIGNAL_STEER);
    record_read(builder, plan->needs.buttons, LAM_SIGNAL_BUTTONS);
    record_read(builder, plan->needs.aim, LAM_SIGNAL_AIM);
}
