/* What the animation layer's files share. */
#ifndef LAMINA_ANIMATION_PLAN_H
#define LAMINA_ANIMATION_PLAN_H

#include <lamina/core/self.h>
#include <lamina/layers/animation.h>

typedef struct animation_frame {
    float end;          /* seconds from the start of the clip */
    uint32_t marks_end; /* its marks follow those of the frame before, up to here */
} animation_frame;

typedef struct animation_clip {
    const char *text;
    lam_name name;
    const animation_frame *frames;
    const lam_name *marks;
    uint32_t frame_count;
    uint32_t first_frame;
    float seconds;
    bool once;
} animation_clip;

/* Open at both ends, and infinite where there is no bound. */
typedef struct animation_span {
    float least, most;
} animation_span;

typedef struct animation_spans {
    animation_span speed, throttle, steer;
} animation_spans;

typedef struct animation_row {
    const animation_clip *clip;
    const lam_expression *when;
    lam_name gesture;
    animation_spans to_start;
    animation_spans to_stay;
    uint32_t buttons;
    float rate;
    float natural_speed;
    bool finish;
} animation_row;

typedef struct animation_channel {
    const char *text;
    lam_name name;
    const animation_row *rows;
    uint32_t row_count;
    lam_state_slot playback; /* if it has rows */
    lam_own_slot angle;      /* if it has a turn rate */
    float turn_rate;
    float linger;
} animation_channel;

/* The signals that some row or turret needs. The rest are never read. */
typedef struct animation_needs {
    bool gesture, throttle, steer, buttons, aim;
} animation_needs;

typedef struct animation_plan {
    animation_channel *channels;
    uint32_t channel_count;
    animation_needs needs;
    lam_name end;
} animation_plan;

/* One channel of one agent. All zero while nothing plays. */
typedef struct animation_playback {
    lam_cause cause;
    lam_name clip;   /* vouches for `row`, which a save from an edited archetype may not fit */
    uint32_t take;   /* of the gesture */
    float time;      /* seconds into the clip */
    float rate;      /* until the next update */
    float unmatched; /* seconds since its row last matched */
    uint16_t frame;
    uint8_t row;
    bool ended;
} animation_playback;

/* What rows are matched against. */
typedef struct animation_inputs {
    lam_gesture gesture;
    float speed, throttle, steer;
    uint32_t buttons;
    lam_cause gesture_cause, throttle_cause, steer_cause, buttons_cause;
} animation_inputs;

/* The row that is playing, or NULL. */
static inline const animation_row *animation_current_row(const animation_channel *channel,
                                                         const animation_playback *playback) {
    if (playback->row >= channel->row_count) {
        return NULL;
    }
    const animation_row *row = &channel->rows[playback->row];
    const bool fits = lam_name_equal(row->clip->name, playback->clip) &&
                      playback->frame < row->clip->frame_count && playback->time >= 0 &&
                      playback->time <= row->clip->seconds;
    return fits ? row : NULL;
}

/* clips.c. NULL if there are none, or the archetype has failed. */
const animation_clip *lami_animation_compile_clips(lam_builder *builder,
                                                   const lam_animation_def *def);

/* channels.c */
void lami_animation_declare(lam_builder *builder, const void *given);
void lami_animation_bind(lam_builder *builder, const void *given);

/* retire.c */
void lami_animation_retire(lam_self *self, const void *next_plan);

/* playback.c. Both post the cues that fall due. */
void lami_animation_start(lam_self *self, const animation_channel *channel,
                          const animation_row *row, animation_playback *playback);
void lami_animation_advance(lam_self *self, const animation_channel *channel,
                            const animation_row *row, animation_playback *playback);

/* select.c. `current` is the row that has been playing, or NULL. */
void lami_animation_select(lam_self *self, const animation_channel *channel,
                           const animation_row *current, const animation_inputs *inputs);

extern const lam_form lami_animation_form;

#endif
