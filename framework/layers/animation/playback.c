/* Moves a channel through its clips and fades, and posts the cues on the way. */
#include "player.h"

static const float BEFORE_THE_START = -1;

/* Shares of two clips that differ by less than this are the same but for rounding. */
static const float SAME_SHARE = 1e-5f;

const animation_clip *lami_animation_clip_named(const animation_plan *plan, lam_name name,
                                                uint32_t likely_index) {
    if (likely_index < plan->clip_count && lam_name_equal(plan->clips[likely_index].name, name)) {
        return &plan->clips[likely_index];
    }
    for (uint32_t i = 0; name.id != 0 && i < plan->clip_count; i++) {
        if (lam_name_equal(plan->clips[i].name, name)) {
            return &plan->clips[i];
        }
    }
    return NULL;
}

static uint16_t index_of(const animation_player *player, const animation_clip *clip) {
    return (uint16_t)(clip - ((const animation_plan *)player->self->plan)->clips);
}

uint32_t lami_animation_frame_at(const animation_clip *clip, float time) {
    uint32_t first = 0;
    for (uint32_t last = clip->frame_count - 1; first < last;) {
        const uint32_t middle = (first + last) / 2;
        if (time >= clip->frames[middle].end) {
            first = middle + 1;
        } else {
            last = middle;
        }
    }
    return first;
}

uint32_t lami_animation_windows_at(const animation_clip *clip, float time) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < clip->window_count; i++) {
        const animation_window *window = &clip->windows[i];
        bits |= time >= window->from && time < window->until ? window->bit : 0;
    }
    return bits;
}

bool lami_animation_is_committed(const animation_player *player) {
    const animation_clip *clip = player->now.clip;
    const animation_playback *playback = player->playback;
    if (clip == NULL || !clip->committed || playback->ended) {
        return false;
    }
    /* A clip that the body's speed has brought to a halt would never let go. */
    if (playback->rate == 0 && animation_interlude_of(player) == INTERLUDE_NONE) {
        return false;
    }
    const animation_plan *plan = player->self->plan;
    const uint32_t open = player->opened | lami_animation_windows_at(clip, playback->time);
    return (open & plan->interrupt_bit) == 0;
}

/* ---- Cues ---- */

/* An interlude's cues name no gesture, or its end would pass for that of the gesture's clip. */
static void post_cue(const animation_player *player, lam_name name) {
    lam_self *self = player->self;
    lam_cue cue = {name, player->now.clip->name, player->channel->name};
    if (animation_interlude_of(player) == INTERLUDE_NONE) {
        cue.gesture = player->now.row->gesture;
        cue.take = player->playback->take;
    }
    self->cause = player->playback->cause;
    lam_self_post(self, &(lam_post){LAM_TOPIC_CUE, lam_to_agent(self->agent), LAM_PAYLOAD(cue)});
}

/* Those after one time, which is not past the current frame, up to and including another. Each
 * stretch begins with the very number that ended the last, so none is skipped or doubled. */
static inline void post_events(animation_player *player, float after, float through) {
    const animation_clip *clip = player->now.clip;
    for (uint32_t i = clip->frames[player->playback->frame].first_event;
         i < clip->event_count && clip->events[i].time <= through; i++) {
        if (clip->events[i].time > after) {
            player->opened |= clip->events[i].window;
            post_cue(player, clip->events[i].name);
        }
    }
}

/* ---- From one clip to the next ---- */

static float rate_shown(const animation_player *player) {
    if (player->playback->ended) {
        return 0;
    }
    return animation_interlude_of(player) == INTERLUDE_NONE ? player->playback->rate : 1;
}

/* A pose has room for two clips. Of the two that are showing, the heavier stays to fade out. */
static void fade_out(const animation_player *player, float seconds) {
    if (!player->channel->fades) {
        return;
    }
    animation_fade *fade = lam_self_state(player->self, player->channel->fade_state);
    const animation_clip *clip = player->now.clip;
    if (seconds <= 0) {
        *fade = (animation_fade){0};
    } else if (fade->weight > 0.5f) {
        fade->seconds = seconds;
    } else if (clip == NULL) {
        *fade = (animation_fade){.weight = 1, .seconds = seconds};
    } else {
        *fade = (animation_fade){
            clip->name, index_of(player, clip), player->playback->time, rate_shown(player), 1,
            seconds};
    }
}

static void advance_fade(const animation_player *player, float seconds) {
    animation_fade *fade = lam_self_state(player->self, player->channel->fade_state);
    if (fade->weight == 0) {
        return;
    }
    const float weight = fade->seconds > 0 ? fade->weight - seconds / fade->seconds : 0;
    if (!(weight > 0)) {
        *fade = (animation_fade){0};
        return;
    }
    fade->weight = weight;
    const animation_clip *clip =
        lami_animation_clip_named(player->self->plan, fade->clip, fade->clip_index);
    if (clip != NULL && fade->rate > 0) {
        const float time =
            lam_clamp(fade->time + fade->rate * seconds, 0, LAM_MAX_CLIP_LAPS * clip->seconds);
        fade->time = clip->once ? lam_min(time, clip->seconds) : fmodf(time, clip->seconds);
    }
}

/* Puts a clip on show at a time within it, and posts nothing. */
static void place(animation_player *player, const animation_clip *clip,
                  animation_interlude interlude, float time) {
    animation_playback *playback = player->playback;
    animation_extras *extras = player->extras;
    const animation_plan *plan = player->self->plan;
    player->now.clip = clip;
    player->opened &= ~plan->interrupt_bit;
    playback->clip = clip->name;
    playback->time = time;
    playback->frame = (uint16_t)(time > 0 ? lami_animation_frame_at(clip, time) : 0);
    playback->ended = false;
    if (extras != NULL) {
        const bool is_own = interlude == INTERLUDE_NONE;
        extras->interlude = (uint8_t)interlude;
        extras->clip_index = index_of(player, clip);
        extras->own = is_own ? (lam_name){0} : player->now.own->name;
        extras->own_index = is_own ? 0 : index_of(player, player->now.own);
        extras->fidget_wait = 0;
        extras->committed = true; /* what the last update allowed was for another clip */
    }
}

static void show(animation_player *player, const animation_clip *clip,
                 animation_interlude interlude) {
    place(player, clip, interlude, 0);
    post_events(player, BEFORE_THE_START, 0);
}

static const animation_transition *find_transition(const animation_player *player,
                                                   const animation_clip *next) {
    const animation_channel *channel = player->channel;
    const animation_clip *last =
        animation_interlude_of(player) == INTERLUDE_FIDGET ? player->now.own : player->now.clip;
    for (uint32_t i = 0; last != NULL && i < channel->transition_count; i++) {
        const animation_transition *way = &channel->transitions[i];
        if ((way->from.count == 0 || animation_names_have(way->from, last->name)) &&
            (way->to.count == 0 || (next != NULL && animation_names_have(way->to, next->name)))) {
            return way;
        }
    }
    return NULL;
}

static bool is_at_share(const animation_clip *clip, const animation_event *event, float share) {
    return fabsf(event->time / clip->seconds - share) < SAME_SHARE;
}

/* As far through the next clip as `time` is through the old. A mark that both have just there stays
 * behind or ahead, as it was, or rounding would skip or double it. */
static float time_in_step(const animation_clip *old, float time, const animation_clip *next) {
    const float share = time / old->seconds;
    float matched = share * next->seconds;
    for (uint32_t i = 0; i < old->event_count; i++) {
        const animation_event *mark = &old->events[i];
        for (uint32_t j = 0; j < next->event_count && is_at_share(old, mark, share); j++) {
            const animation_event *twin = &next->events[j];
            if (lam_name_equal(twin->name, mark->name) && is_at_share(next, twin, share)) {
                matched = mark->time <= time ? lam_max(matched, twin->time)
                                             : lam_min(matched, nextafterf(twin->time, 0));
            }
        }
    }
    return matched;
}

void lami_animation_change(animation_player *player, const animation_row *row,
                           const animation_clip *clip) {
    const animation_transition *way = find_transition(player, clip);
    const animation_clip *old = player->now.clip;
    fade_out(player, way != NULL ? way->fade : player->channel->fade);
    player->now = (animation_showing){row, NULL, clip};
    if (row == NULL) {
        return;
    }
    /* A clip that is fitted to a moment must begin now, and at its start. */
    const bool is_free = way != NULL && (row->options == NULL || row->options->fit == NULL);
    if (is_free && way->clip != NULL && way->clip != old && !row->urgent) {
        show(player, way->clip, INTERLUDE_TRANSITION);
    } else if (is_free && way->in_step && !player->playback->ended) {
        place(player, clip, INTERLUDE_NONE, time_in_step(old, player->playback->time, clip));
    } else {
        show(player, clip, INTERLUDE_NONE);
    }
}

void lami_animation_fidget(animation_player *player, const animation_clip *clip) {
    fade_out(player, player->channel->fade);
    show(player, clip, INTERLUDE_FIDGET);
}

/* ---- Time ---- */

/* Plays so many seconds of the clip, and returns those that were left when it ended. */
static inline float play(animation_player *player, float seconds, bool once) {
    animation_playback *playback = player->playback;
    const animation_clip *clip = player->now.clip;
    float after = playback->time;
    float time = after + seconds;
    while (time >= clip->seconds) {
        post_events(player, after, clip->seconds);
        /* Nobody waits for an idle loop to end, and a crowd of them would fill the bus. */
        if (once || player->now.row->gesture.id != 0) {
            post_cue(player, ((const animation_plan *)player->self->plan)->end);
        }
        if (once) {
            playback->time = clip->seconds;
            playback->frame = (uint16_t)(clip->frame_count - 1);
            playback->ended = true;
            return time - clip->seconds;
        }
        time -= clip->seconds;
        after = BEFORE_THE_START;
        playback->frame = 0;
    }
    post_events(player, after, time);
    playback->time = time;
    while (time >= clip->frames[playback->frame].end) {
        playback->frame++;
    }
    return 0;
}

void lami_animation_advance(animation_player *player) {
    animation_playback *playback = player->playback;
    float seconds = player->self->elapsed * player->inputs->time_scale;
    if (player->channel->fades) {
        advance_fade(player, seconds);
    }
    if (player->now.row == NULL) {
        return;
    }
    if (animation_interlude_of(player) != INTERLUDE_NONE) {
        seconds = play(player, seconds, true);
        if (!playback->ended) {
            return;
        }
        fade_out(player, player->channel->fade);
        show(player, player->now.own, INTERLUDE_NONE);
    }
    if (!playback->ended) {
        const animation_clip *clip = player->now.clip;
        const float step = playback->rate * seconds;
        play(player, step > 0 ? lam_min(step, LAM_MAX_CLIP_LAPS * clip->seconds) : 0, clip->once);
    }
}
