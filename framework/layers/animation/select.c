/* Chooses the row that a channel plays. */
#include "matching.h"

/* A row, and if it is to begin afresh with one of its choices, those that it may. */
typedef struct selection {
    const animation_row *row;
    uint32_t openings;
} selection;

static bool is_bounded_span(animation_span span) {
    return isfinite(span.least) || isfinite(span.most);
}

static bool has_fit(const animation_row *row) {
    return row->options != NULL && row->options->fit != NULL;
}

static inline bool matches(const animation_player *player, const animation_row *row,
                           bool is_playing) {
    const animation_spans *spans = is_playing ? &row->to_stay : &row->to_start;
    return matches_plainly(player->self, player->inputs, row, spans) &&
           (row->options == NULL ||
            lami_animation_options_hold(player, row->options,
                                        is_playing ? player->channel->margin : 0));
}

/* No row if it may not begin. */
static inline selection try_to_begin(const animation_player *player, const animation_row *row) {
    if (!matches(player, row, false)) {
        animation_end_occasion(player, row);
        return (selection){0};
    }
    if (row->options == NULL) {
        return (selection){row};
    }
    const uint32_t openings = lami_animation_openings(player, row, rate_of(row, player->inputs));
    return (selection){openings != 0 ? row : NULL, openings};
}

/* Whether the playing row keeps its place against the rows below it. */
static bool stays(const animation_player *player) {
    const animation_row *row = player->now.row;
    animation_playback *playback = player->playback;
    bool is_wanted = true;
    bool finishes = row->finish;
    if (has_fit(row)) {
        const animation_approach approach =
            lami_animation_approach(player, rate_of(row, player->inputs));
        if (approach == APPROACH_HOPELESS || playback->ended) {
            return false;
        }
        is_wanted = approach != APPROACH_NO_MOMENT;
        finishes = finishes && approach == APPROACH_MET;
    }
    if (is_wanted && matches(player, row, true)) {
        playback->unmatched = 0;
        return true;
    }
    playback->unmatched += player->self->elapsed;
    return (finishes && !playback->ended) ||
           (has_gesture(row, player->inputs) && playback->unmatched <= player->channel->linger);
}

/* Whether a fitted clip has met its moment, and another is coming. */
static bool has_new_moment(const animation_player *player) {
    const animation_row *row = player->now.row;
    return has_fit(row) &&
           lami_animation_moment(player, row->options) > player->self->interval / 2 &&
           lami_animation_approach(player, 1) == APPROACH_MET;
}

static selection try_to_go_on(const animation_player *player, bool is_held) {
    const animation_row *row = player->now.row;
    if (row->options != NULL && (!is_held || row->urgent)) {
        if (has_gesture(row, player->inputs) &&
            take_for(row, player->inputs) != player->playback->take) {
            return try_to_begin(player, row);
        }
        const selection again = has_new_moment(player) ? try_to_begin(player, row) : (selection){0};
        if (again.row != NULL) {
            return again;
        }
    }
    return (selection){stays(player) ? row : NULL};
}

static selection choose_row(const animation_player *player, bool is_held) {
    const animation_channel *channel = player->channel;
    const animation_row *end = channel->rows + channel->row_count;
    for (const animation_row *row = channel->rows; row != end; row++) {
        selection chosen = {0};
        if (row == player->now.row) {
            chosen = try_to_go_on(player, is_held);
        } else if (!is_held || row->urgent) {
            chosen = try_to_begin(player, row);
        }
        if (chosen.row != NULL) {
            return chosen;
        }
    }
    return (selection){is_held ? player->now.row : NULL};
}

/* The cause of the most particular thing that the row asks for. */
static lam_cause cause_of(const animation_player *player, const animation_row *row) {
    const lam_self *self = player->self;
    const animation_inputs *inputs = player->inputs;
    if (row->gesture.id != 0) {
        return inputs->gesture_cause;
    }
    if (row->options != NULL && row->options->behaviors.count > 0) {
        return lam_self_fact_cause(self, ((const animation_plan *)self->plan)->behavior);
    }
    const lam_expression *fit = row->options != NULL ? row->options->fit : NULL;
    if (fit != NULL || row->when != NULL) {
        return lam_self_expression_cause(self, fit != NULL ? fit : row->when);
    }
    if (row->buttons != 0) {
        return inputs->buttons_cause;
    }
    if (is_bounded_span(row->to_start.throttle)) {
        return inputs->throttle_cause;
    }
    return is_bounded_span(row->to_start.steer) ? inputs->steer_cause : (lam_cause){0};
}

/* Two rows may share a clip, to play it at two rates; it carries on from one to the other. */
static bool carries_on(const animation_player *player, selection chosen) {
    const animation_showing *now = &player->now;
    const animation_row *row = chosen.row;
    if (now->row == NULL || has_fit(row) || animation_interlude_of(player) == INTERLUDE_FIDGET ||
        !lam_name_equal(row->gesture, now->row->gesture) ||
        take_for(row, player->inputs) != player->playback->take) {
        return false;
    }
    const animation_choice *choice = animation_choice_of(row, now->own->name);
    return choice != NULL ? chosen.openings >> (choice - row->options->clips.choices) & 1U
                          : row->clip == now->own;
}

static void begin(animation_player *player, selection chosen) {
    const animation_row *row = chosen.row;
    animation_playback *playback = player->playback;
    const bool is_same_clip = carries_on(player, chosen);
    const animation_clip *clip = is_same_clip ? player->now.own : row->clip;
    if (!is_same_clip && chosen.openings != 0) {
        clip = lami_animation_draw(player, &row->options->clips, chosen.openings);
    }
    playback->row = (uint8_t)(row - player->channel->rows);
    playback->take = take_for(row, player->inputs);
    playback->unmatched = 0;
    if (player->self->tracing) {
        const lam_reason reason = {"played", clip->text, cause_of(player, row)};
        playback->cause = lam_self_because(player->self, &reason);
    }
    if (is_same_clip) {
        player->now.row = row;
    } else {
        lami_animation_change(player, row, clip);
    }
}

static void stop(animation_player *player) {
    if (player->now.row != NULL) {
        lami_animation_change(player, NULL, NULL);
    }
    *player->playback = (animation_playback){0};
    animation_extras *extras = player->extras;
    if (extras != NULL) {
        *extras = (animation_extras){.declined = extras->declined,
                                     .declined_take = extras->declined_take};
    }
}

/* A wait of 0 is one that has yet to be drawn. */
static void consider_fidgeting(animation_player *player, const animation_options *options) {
    float *wait = &player->extras->fidget_wait;
    if (*wait == 0) {
        const float more = lam_random_range(player->self->random, 0, options->fidget_spread);
        *wait = lam_max(options->fidget_after + more, LAM_ABOVE_ZERO);
        return;
    }
    *wait -= player->self->elapsed * player->inputs->time_scale;
    if (*wait > 0) {
        return;
    }
    *wait = 0;
    const uint32_t among = lami_animation_eligible(player, &options->fidgets);
    if (among != 0) {
        lami_animation_fidget(player, lami_animation_draw(player, &options->fidgets, among));
    }
}

void lami_animation_select(animation_player *player) {
    const animation_inputs *inputs = player->inputs;
    animation_playback *playback = player->playback;
    animation_extras *extras = player->extras;
    /* The layers ahead of this one act on the last update's fact, so what it allowed stays allowed.
     */
    const bool is_held = extras != NULL && extras->committed && lami_animation_is_committed(player);
    if (extras != NULL && extras->declined_take != inputs->gesture.take) {
        extras->declined &= ~player->channel->gesture_chances;
        extras->declined_take = inputs->gesture.take;
    }
    const selection chosen = choose_row(player, is_held);
    const animation_row *row = chosen.row;
    if (row == NULL) {
        stop(player);
        return;
    }
    if (extras != NULL) {
        extras->declined &= row->chances_so_far;
    }
    if (!has_gesture(row, inputs)) {
        return; /* it is finishing, at the rate that it had */
    }
    const bool is_new_take = take_for(row, inputs) != playback->take && row->options == NULL;
    if (row != player->now.row || chosen.openings != 0 ||
        (is_new_take && (!is_held || row->urgent))) {
        begin(player, chosen);
    }
    playback->rate = rate_of(row, inputs);
    if (has_fit(row)) {
        playback->rate = lami_animation_stretched(player, playback->rate);
    } else if (row->options != NULL && row->options->fidgets.count > 0 && !is_held &&
               animation_interlude_of(player) == INTERLUDE_NONE) {
        consider_fidgeting(player, row->options);
    }
}
