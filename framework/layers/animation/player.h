/* What each agent keeps of a channel, and the steps of an update. */
#ifndef LAMINA_ANIMATION_PLAYER_H
#define LAMINA_ANIMATION_PLAYER_H

#include "plan.h"

/* All zero while nothing plays. */
typedef struct animation_playback {
    lam_cause cause;
    lam_name clip;   /* vouches for `row`, which a save from an edited archetype may not fit */
    uint32_t take;   /* of the gesture */
    float time;      /* seconds into the clip */
    float rate;      /* of the row's clip, until the next update */
    float unmatched; /* seconds since its row last matched */
    uint16_t frame;
    uint8_t row;
    bool ended;
} animation_playback;

/* A clip that plays once, at its own pace, ahead of the row's. */
typedef enum animation_interlude {
    INTERLUDE_NONE,
    INTERLUDE_TRANSITION,
    INTERLUDE_FIDGET,
} animation_interlude;

/* The indices of clips are only where to look first for their names. */
typedef struct animation_extras {
    lam_name own;      /* the row's clip, during an interlude */
    float fidget_wait; /* seconds */
    uint32_t declined; /* the bits of the rows that lost their chance on this occasion */
    uint32_t declined_take;
    uint16_t clip_index, own_index;
    uint8_t interlude;
    bool committed; /* as last published */
} animation_extras;

/* All zero unless it is fading. */
typedef struct animation_fade {
    lam_name clip;
    uint32_t clip_index;
    float time, rate;
    float weight;
    float seconds; /* in which the weight falls from 1 to 0 */
} animation_fade;

/* What rows are matched against. */
typedef struct animation_inputs {
    lam_gesture gesture;
    float speed, throttle, steer;
    float time_scale;
    uint32_t buttons;
    lam_cause gesture_cause, throttle_cause, steer_cause, buttons_cause;
} animation_inputs;

/* All NULL while nothing plays. */
typedef struct animation_showing {
    const animation_row *row;
    const animation_clip *clip;
    const animation_clip *own; /* the row's, which is `clip` unless that is an interlude */
} animation_showing;

/* One channel of one agent, during its update. */
typedef struct animation_player {
    lam_self *self;
    const animation_inputs *inputs;
    const animation_channel *channel;
    animation_playback *playback;
    animation_extras *extras; /* or NULL */
    animation_showing now;
    uint32_t opened; /* the windows that opened in this update */
} animation_player;

/* playback.c. NULL if the plan has no clip of that name. */
const animation_clip *lami_animation_clip_named(const animation_plan *plan, lam_name name,
                                                uint32_t likely_index);

static inline bool animation_fits(const animation_playback *playback, const animation_clip *clip) {
    return lam_name_equal(clip->name, playback->clip) && playback->frame < clip->frame_count &&
           playback->time >= 0 && playback->time <= clip->seconds;
}

/* State that does not fit the plan, as a damaged save's may not, counts as nothing playing. */
static inline animation_showing animation_showing_of(const animation_plan *plan,
                                                     const animation_channel *channel,
                                                     const uint8_t *state) {
    const animation_playback *playback = (const void *)(state + channel->playback.offset);
    if (playback->row >= channel->row_count) {
        return (animation_showing){0};
    }
    const animation_row *row = &channel->rows[playback->row];
    animation_showing now = {row, row->clip, row->clip};
    if (channel->has_extras) {
        const animation_extras *extras = (const void *)(state + channel->extras.offset);
        now.clip = lami_animation_clip_named(plan, playback->clip, extras->clip_index);
        now.own = extras->interlude == INTERLUDE_NONE
                      ? now.clip
                      : lami_animation_clip_named(plan, extras->own, extras->own_index);
        if (now.clip == NULL || now.own == NULL || !animation_row_offers(row, now.own->name)) {
            return (animation_showing){0};
        }
    }
    return animation_fits(playback, now.clip) ? now : (animation_showing){0};
}

static inline animation_interlude animation_interlude_of(const animation_player *player) {
    return player->extras != NULL ? (animation_interlude)player->extras->interlude : INTERLUDE_NONE;
}

/* The row may try its chance again. */
static inline void animation_end_occasion(const animation_player *player,
                                          const animation_row *row) {
    if (row->options != NULL && player->extras != NULL) {
        player->extras->declined &= ~row->options->chance_bit;
    }
}

/* playback.c. The first three post the cues that fall due. */
void lami_animation_advance(animation_player *player);
/* Gives way to a row's clip, by any transition; or with NULLs to nothing. */
void lami_animation_change(animation_player *player, const animation_row *row,
                           const animation_clip *clip);
void lami_animation_fidget(animation_player *player, const animation_clip *clip);
uint32_t lami_animation_frame_at(const animation_clip *clip, float time);
uint32_t lami_animation_windows_at(const animation_clip *clip, float time);
/* Whether the clip is committed as it stands, and has not passed its window in this update. */
bool lami_animation_is_committed(const animation_player *player);

/* turn.c. The channels before `first` have merely played on. */
void lami_animation_update_from(lam_self *self, const animation_inputs *inputs, uint32_t first);

/* select.c */
void lami_animation_select(animation_player *player);

/* options.c. Sets of choices are bits, by their places in the lot. */
bool lami_animation_options_hold(const animation_player *player, const animation_options *options,
                                 float margin);
/* Those with which the row may begin now; none if it may not. All else that it asks for holds. */
uint32_t lami_animation_openings(const animation_player *player, const animation_row *row,
                                 float rate);
uint32_t lami_animation_eligible(const animation_player *player, const animation_lot *lot);
const animation_clip *lami_animation_draw(const animation_player *player, const animation_lot *lot,
                                          uint32_t among);

/* fit.c. `rate` is the row's before any stretching. */
typedef enum animation_approach {
    APPROACH_ON,        /* it is heading for its moment */
    APPROACH_NO_MOMENT, /* none is coming any more */
    APPROACH_HOPELESS,  /* the moment has moved out of reach */
    APPROACH_MET,       /* its contact is behind it */
} animation_approach;

float lami_animation_moment(const animation_player *player, const animation_options *options);
uint32_t lami_animation_fitting(const animation_player *player, const animation_options *options,
                                uint32_t among, float rate);
animation_approach lami_animation_approach(const animation_player *player, float rate);
float lami_animation_stretched(const animation_player *player, float rate);

/* pose.c */
void lami_animation_draw_poses(const lam_view *view, const lam_draw *draw);
void lami_animation_outline(const lam_view *view, const lam_outline *rows);

/* retire.c */
void lami_animation_retire(lam_self *self, const void *next_plan);

#endif
