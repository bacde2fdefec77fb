/* Compiles channels and their tables. */
#include "plan.h"

#include <stdio.h>
#include <string.h>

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

static float read_amount(lam_builder *builder, const char *name, const float *value,
                         float fallback) {
    return lam_or_default(lam_builder_setting(builder, name, value, 0, LAM_MAX_LENGTH), fallback);
}

static void declare_channel(lam_builder *builder, const lam_channel_def *def,
                            animation_channel *channel) {
    channel->text = lam_builder_text(builder, def->name);
    channel->name = lam_builder_name(builder, def->name);
    channel->linger = read_amount(builder, "linger", &def->linger, DEFAULT_LINGER);
    channel->turn_rate = read_amount(builder, "turn_rate", &def->turn_rate, 0);
    if (lam_builder_list(builder, "row_count", def->rows, def->row_count, LAM_MAX_ANIMATION_ROWS) &&
        def->row_count > 0) {
        channel->row_count = def->row_count;
        channel->playback = lam_builder_state(builder, def->name, &playback_table, 1);
    }
    if (channel->turn_rate > 0) {
        char fact[LAM_NAME_LENGTH + sizeof ".angle"];
        snprintf(fact, sizeof fact, "%s.angle", def->name);
        channel->angle = lam_builder_fact(builder, fact, lam_type_table(LAM_FLOAT), 1);
        lam_builder_note(builder, "channel %s: turns toward the aim", def->name);
        animation_plan *plan = lam_builder_plan(builder);
        plan->needs.aim = true;
    }
}

static bool is_named_well(lam_builder *builder, const lam_channel_def *channels, uint32_t index) {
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
    if (def == NULL ||
        !lam_builder_list(builder, "channel_count", def->channels, def->channel_count,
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

static bool is_bounded(lam_bounds bounds) {
    return bounds.above != 0 || bounds.below != 0;
}

static animation_span span_of(lam_builder *builder, const char *name, const lam_bounds *bounds,
                              float margin, animation_span possible) {
    const float above =
        lam_builder_setting(builder, name, &bounds->above, possible.least, possible.most);
    const float below =
        lam_builder_setting(builder, name, &bounds->below, possible.least, possible.most);
    if (above != 0 && below != 0 && above >= below) {
        lam_builder_fault(builder, bounds, LAM_INVALID,
                          "%s cannot be both above %g and below %g; use a row for each", name,
                          (double)above, (double)below);
    }
    return (animation_span){above != 0 ? above - margin * fabsf(above) : -INFINITY,
                            below != 0 ? below + margin * fabsf(below) : INFINITY};
}

static animation_spans spans_of(lam_builder *builder, const lam_row_def *def, float margin) {
    const animation_span control = {-1, 1};
    animation_spans spans;
    spans.speed =
        span_of(builder, "speed", &def->speed, margin, (animation_span){0, LAM_MAX_LENGTH});
    spans.throttle = span_of(builder, "throttle", &def->throttle, margin, control);
    spans.steer = span_of(builder, "steer", &def->steer, margin, control);
    return spans;
}

typedef struct clip_list {
    const animation_clip *items;
    uint32_t count;
    bool is_refused; /* as a whole, which is fault enough */
} clip_list;

static const animation_clip *find_clip(lam_builder *builder, clip_list clips,
                                       const lam_row_def *row) {
    const char *name = row->clip;
    if (name == NULL) {
        lam_builder_fault(builder, &row->clip, LAM_INVALID, "it needs a `clip`");
        return NULL;
    }
    for (uint32_t i = 0; i < clips.count; i++) {
        if (strcmp(clips.items[i].text, name) == 0) {
            return &clips.items[i];
        }
    }
    if (clips.is_refused) {
        return NULL;
    }
    lam_hint hint = {.typed = name};
    for (uint32_t i = 0; i < clips.count; i++) {
        lam_hint_offer(&hint, clips.items[i].text);
    }
    lam_builder_fault(builder, name, LAM_NOT_FOUND, "there is no clip '%s'%s", name,
                      lam_hint_text(&hint));
    return NULL;
}

static void compile_row(lam_builder *builder, const lam_row_def *def, clip_list clips, float margin,
                        animation_row *row) {
    row->clip = find_clip(builder, clips, def);
    row->when = lam_builder_expression(builder, def->when);
    if (lam_name_of(def->gesture).id != 0) {
        row->gesture = lam_builder_name(builder, def->gesture);
    }
    row->to_start = spans_of(builder, def, 0);
    row->to_stay = spans_of(builder, def, margin);
    row->buttons = def->buttons;
    row->rate = read_amount(builder, "rate", &def->rate, 1);
    row->natural_speed = read_amount(builder, "natural_speed", &def->natural_speed, 0);
    row->finish = def->finish;
    if (def->finish && row->clip != NULL && !row->clip->once) {
        lam_builder_fault(builder, &def->finish, LAM_INVALID,
                          "clip '%s' loops, so it cannot `finish`; set its `once`", def->clip);
    }

    animation_needs *needs = &((animation_plan *)lam_builder_plan(builder))->needs;
    needs->gesture = needs->gesture || row->gesture.id != 0;
    needs->throttle = needs->throttle || is_bounded(def->throttle);
    needs->steer = needs->steer || is_bounded(def->steer);
    needs->buttons = needs->buttons || def->buttons != 0;
}

static void note_row(lam_builder *builder, const char *channel, const lam_row_def *def) {
    lam_builder_note(
        builder, "channel %s: %s%s%s%s%s%s%s%s%s", channel, def->clip,
        def->gesture != NULL ? ", for the gesture " : "", def->gesture != NULL ? def->gesture : "",
        is_bounded(def->speed) ? ", by speed" : "",
        is_bounded(def->throttle) ? ", by throttle" : "",
        is_bounded(def->steer) ? ", by steer" : "", def->buttons != 0 ? ", by buttons" : "",
        def->when != NULL ? ", when " : "", def->when != NULL ? def->when : "");
}

static void bind_channel(lam_builder *builder, const lam_channel_def *def, clip_list clips,
                         animation_channel *channel) {
    lam_builder_place(builder, "channel", def->name);
    const float margin =
        lam_or_default(lam_builder_setting(builder, "margin", &def->margin, 0, 1), DEFAULT_MARGIN);
    animation_row *rows = lam_builder_allocate(builder, def->row_count, sizeof *rows);
    for (uint32_t i = 0; rows != NULL && i < def->row_count && lam_builder_is_ok(builder); i++) {
        char kind[sizeof "row 4294967295 of channel"];
        snprintf(kind, sizeof kind, "row %u of channel", (unsigned)i);
        lam_builder_place(builder, kind, def->name);
        compile_row(builder, &def->rows[i], clips, margin, &rows[i]);
        if (rows[i].clip != NULL) {
            note_row(builder, def->name, &def->rows[i]);
        }
        lam_builder_place(builder, NULL, NULL);
    }
    channel->rows = rows;
}

static void record_read(lam_builder *builder, bool needed, lam_signal signal) {
    if (needed) {
        lam_builder_reads(builder, signal);
    }
}

void lami_animation_bind(lam_builder *builder, const void *given) {
    const lam_animation_def *def = given;
    const animation_plan *plan = lam_builder_plan(builder);
    if (def == NULL) {
        return;
    }
    const animation_clip *items = lami_animation_compile_clips(builder, def);
    const clip_list clips = {items, items != NULL ? def->clip_count : 0,
                             items == NULL && def->clip_count > 0};
    for (uint32_t i = 0; i < plan->channel_count && lam_builder_is_ok(builder); i++) {
        if (plan->channels[i].row_count > 0) {
            bind_channel(builder, &def->channels[i], clips, &plan->channels[i]);
        }
    }
    record_read(builder, plan->needs.gesture, LAM_SIGNAL_ANIMATE);
    record_read(builder, plan->needs.throttle, LAM_SIGNAL_THROTTLE);
    record_read(builder, plan->needs.steer, LAM_SIGNAL_STEER);
    record_read(builder, plan->needs.buttons, LAM_SIGNAL_BUTTONS);
    record_read(builder, plan->needs.aim, LAM_SIGNAL_AIM);
}
