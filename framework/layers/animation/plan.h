/* An archetype's animation once compiled, and the steps of compiling it. */
#ifndef LAMINA_ANIMATION_PLAN_H
#define LAMINA_ANIMATION_PLAN_H

#include <lamina/core/self.h>
#include <lamina/layers/animation.h>

/* Times within a clip are seconds from its start. */
typedef struct animation_frame {
    float end;
    uint32_t first_event; /* that is not before this frame */
    uint32_t in_sheet;
} animation_frame;

/* A mark, or the opening of a window. */
typedef struct animation_event {
    float time;
    lam_name name;
    uint32_t window; /* its bit, or 0 */
    uint32_t listed;
} animation_event;

typedef struct animation_window {
    float from, until;
    uint32_t bit;
} animation_window;

typedef struct animation_clip {
    const animation_frame *frames;
    const animation_event *events; /* in order of time */
    lam_name name;
    uint32_t frame_count;
    uint32_t event_count;
    float seconds;
    bool once;
    bool committed;
    uint32_t window_count;
    const animation_window *windows;
    const char *text;
} animation_clip;

/* Open at both ends, and infinite where there is no bound. */
typedef struct animation_span {
    float least, most;
} animation_span;

typedef struct animation_spans {
    animation_span speed, throttle, steer;
} animation_spans;

typedef struct animation_arc {
    float toward;
    float within; /* 0 for no bound */
} animation_arc;

typedef struct animation_choice {
    const animation_clip *clip;
    const lam_expression *when;
    float weight;
    float contact; /* the time of its mark, in a row that has a `fit` */
} animation_choice;

typedef struct animation_lot {
    const animation_choice *choices;
    uint32_t count;
    uint32_t avoid;
    lam_state_slot recent; /* the names of the last `avoid` clips drawn, the latest first */
} animation_lot;

typedef struct animation_names {
    const lam_name *items;
    uint32_t count;
} animation_names;

/* What only some rows have. The rest do not pay for it. */
typedef struct animation_options {
    animation_names behaviors;
    animation_arc direction, course, heading;
    animation_span skill;
    bool asks_skill;
    float chance;
    uint32_t chance_bit; /* 0 if it is certain */
    animation_lot clips;
    const lam_expression *fit;
    float stretch;
    animation_lot fidgets;
    float fidget_after, fidget_spread;
} animation_options;

/* All that it takes to play on a row which asks only for a speed, and whose clip has no cues or
 * windows. It repeats the clip's numbers, so that an update has no pointers to follow. */
typedef struct animation_glide {
    animation_span speeds; /* the row's safe ones; empty for any other row */
    lam_name clip;
    uint32_t frame_count;
    float seconds;
    /* The rate is the row's, times (speed * by_speed + by_nothing) / natural_speed. Which rows have
     * a natural speed cannot be predicted, and this comes to just 1 for those that have none. */
    float by_speed, by_nothing, natural_speed;
    const animation_frame *frames;
} animation_glide;

typedef struct animation_row {
    animation_glide glide;
    const animation_clip *clip; /* the first, if it has a choice */
    const lam_expression *when;
    const animation_options *options; /* or NULL */
    lam_name gesture;
    animation_spans to_start;
    animation_spans to_stay;
    animation_span safe_speeds; /* at which it stays and none above begins, whatever else is so */
    uint32_t buttons;
    float rate;
    float natural_speed;
    uint32_t chances_so_far; /* the bits of this row and those above it */
    bool finish;
    bool urgent;
} animation_row;

typedef struct animation_transition {
    animation_names from, to; /* none for any */
    const animation_clip *clip;
    float fade;
    bool in_step;
} animation_transition;

typedef struct animation_channel {
    const animation_row *rows;
    uint32_t row_count;
    lam_name name;
    lam_state_slot playback; /* if it has rows */
    float turn_rate;
    float linger;
    bool has_extras; /* it has choices, chances, interludes or a clip that commits */
    bool fades;
    bool is_plain; /* it has neither, and no row with options */
    lam_state_slot extras;
    lam_state_slot fade_state;
    lam_own_slot angle; /* if it has a turn rate */
    float margin;
    float fade;
    const animation_transition *transitions;
    uint32_t transition_count;
    uint32_t gesture_chances; /* the bits of the rows that have both */
    const char *text;
} animation_channel;

/* The signals that some row or turret needs. The rest are never read. */
typedef struct animation_needs {
    bool gesture, throttle, steer, buttons, aim;
} animation_needs;

typedef struct animation_window_fact {
    lam_name name;
    lam_own_slot fact;
} animation_window_fact;

typedef struct animation_plan {
    animation_channel *channels;
    uint32_t channel_count;
    animation_needs needs;
    bool commits; /* it has the fact `committed` */
    lam_name end;
    uint32_t window_count;
    const lam_expression *time_scale;

    animation_window_fact *windows; /* a window's bit is 1 shifted by its index */
    uint32_t interrupt_bit;
    lam_own_slot committed;

    animation_clip *clips; /* the definition's, then the tags that are in use */
    uint32_t clip_count;
    bool lacks_clips; /* they were refused as a whole, which is fault enough */

    lam_slot skill;
    lam_slot behavior;
    const lam_table *behavior_table;
} animation_plan;

/* A setting from 0 to `most`. A file's 0, which is kept as the least float above it so as not to
 * mean the default, is 0 again. */
static inline float animation_read(lam_builder *builder, const char *name, const float *member,
                                   float most, float fallback) {
    const float value = lam_builder_setting(builder, name, member, 0, most);
    return value == LAM_ABOVE_ZERO ? 0 : lam_or_default(value, fallback);
}

static inline bool animation_within(animation_span span, float value) {
    return value > span.least && value < span.most;
}

static inline animation_span animation_widened(animation_span span, float margin) {
    return (animation_span){span.least * (span.least > 0 ? 1 - margin : 1 + margin),
                            span.most * (span.most < 0 ? 1 - margin : 1 + margin)};
}

static inline bool animation_names_have(animation_names names, lam_name name) {
    for (uint32_t i = 0; i < names.count; i++) {
        if (lam_name_equal(names.items[i], name)) {
            return true;
        }
    }
    return false;
}

/* The row's choice of that clip. NULL if it has none such, or no options. */
static inline const animation_choice *animation_choice_of(const animation_row *row, lam_name clip) {
    for (uint32_t i = 0; row->options != NULL && i < row->options->clips.count; i++) {
        if (lam_name_equal(row->options->clips.choices[i].clip->name, clip)) {
            return &row->options->clips.choices[i];
        }
    }
    return NULL;
}

static inline bool animation_row_offers(const animation_row *row, lam_name clip) {
    return lam_name_equal(row->clip->name, clip) || animation_choice_of(row, clip) != NULL;
}

/* clips.c. The second finds a clip, or makes it from a tag; NULL after a fault. */
void lami_animation_declare_clips(lam_builder *builder, const lam_animation_def *def);
const animation_clip *lami_animation_find_clip(lam_builder *builder, const lam_animation_def *def,
                                               const char *name);

/* events.c. `frames` are the clip's own, already timed. */
void lami_animation_compile_events(lam_builder *builder, const lam_clip_def *def,
                                   animation_clip *clip, animation_frame *frames);

/* rows.c */
animation_names lami_animation_names(lam_builder *builder, const char *list);
lam_state_slot lami_animation_state(lam_builder *builder, const animation_channel *channel,
                                    const char *part, const lam_table *table, uint32_t count);
void lami_animation_compile_rows(lam_builder *builder, const lam_animation_def *def,
                                 const lam_animation_channel_def *given,
                                 animation_channel *channel);

/* channels.c */
void lami_animation_declare(lam_builder *builder, const void *given);
void lami_animation_bind(lam_builder *builder, const void *given);

extern const lam_form lami_animation_form;

#endif
