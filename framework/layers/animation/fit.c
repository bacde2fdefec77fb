/* Choice by fit: beginning the clip whose contact will meet a moment, and keeping it on time. */
#include "player.h"

/* Contact is aimed this share of a tick early, so that rounding cannot make it an update late. */
static const float EARLY_TICKS = 0.01f;

/* Clips whose need of stretching differs by less than this share fit equally well. */
static const float AS_GOOD = 1e-3f;

float lami_animation_moment(const animation_player *player, const animation_options *options) {
    const float seconds = lam_expression_value(options->fit, player->self->facts);
    return seconds >= 0 && seconds < LAM_NEVER ? seconds : -1;
}

/* How many times faster or slower a clip must play to take `given` seconds, not `natural`. */
static float strain_of(float natural, float given) {
    const float shorter = lam_min(natural, given);
    return natural == given ? 1 : shorter > 0 ? lam_max(natural, given) / shorter : INFINITY;
}

uint32_t lami_animation_fitting(const animation_player *player, const animation_options *options,
                                uint32_t among, float rate) {
    const float interval = player->self->interval;
    const float moment = lami_animation_moment(player, options);
    const float pace = rate * player->inputs->time_scale;
    float best = INFINITY;
    bool improves = false;
    uint32_t fitting = 0;
    for (uint32_t i = 0; pace > 0 && i < options->clips.count; i++) {
        const float lead = options->clips.choices[i].contact / pace;
        /* No update is nearer to the right time than this one, however short the lead. */
        const bool is_nearest = fabsf(moment - lead) <= interval / 2;
        const float most = 1 + options->stretch;
        const float strain = lam_min(strain_of(lead, moment), is_nearest ? most : INFINITY);
        if ((among >> i & 1U) == 0 || strain > most || strain > best * (1 + AS_GOOD)) {
            continue;
        }
        if (strain * (1 + AS_GOOD) < best) {
            best = strain;
            fitting = 0;
            improves = moment > lead && !is_nearest && strain_of(lead, moment - interval) < strain;
        }
        fitting |= 1U << i;
    }
    return improves ? 0 : fitting;
}

/* The seconds of the playing clip that lie before its contact. */
static float left_to_contact(const animation_player *player) {
    const animation_choice *choice = animation_choice_of(player->now.row, player->now.own->name);
    return choice->contact - player->playback->time;
}

animation_approach lami_animation_approach(const animation_player *player, float rate) {
    const animation_options *options = player->now.row->options;
    const float left = left_to_contact(player);
    if (left <= 0) {
        return APPROACH_MET;
    }
    const float moment = lami_animation_moment(player, options);
    if (moment < 0) {
        return APPROACH_NO_MOMENT;
    }
    const float interval = player->self->interval;
    const float slowest = rate * player->inputs->time_scale / (1 + options->stretch);
    const float patience = lam_max(player->channel->linger, interval);
    return (moment - patience) * slowest > left ? APPROACH_HOPELESS : APPROACH_ON;
}

float lami_animation_stretched(const animation_player *player, float rate) {
    const animation_options *options = player->now.row->options;
    const float left = left_to_contact(player);
    const float moment = lami_animation_moment(player, options);
    if (left <= 0 || moment < 0) {
        return rate;
    }
    const float most = 1 + options->stretch;
    const float seconds =
        (moment - EARLY_TICKS * player->self->tick_seconds) * player->inputs->time_scale;
    return seconds > 0 ? lam_clamp(left / seconds, rate / most, rate * most) : rate * most;
}
