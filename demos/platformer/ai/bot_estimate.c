/* The ticks still to go from a state of the look-ahead: the chart's, carried into the air. */
#include "bot.h"

/* Tiles from a boss on guard at which it waits for an opening, and the ticks for each tile amiss.
 */
static const float NEAREST_STATION = 5;
static const float FURTHEST_STATION = 11;
static const float COST_OUT_OF_STATION = 6;

/* The estimate for one who can be saved only by a rebound. */
static const float FORLORN = 3 * BOT_LOST;

/* After an errand, the share of the onward cost that counts, and over how many ticks of it. */
static const float ONWARD_SHARE = 0.25f;
static const float ONWARD_SPAN = 160;

float bot_out_of_station(const bot_trial *trial, lam_vec2 position) {
    if (!trial->stands_off) {
        return 0;
    }
    const float foe = trial->forecast->tracks[trial->quarry].bodies[0].position.x;
    const float apart = fabsf(position.x - foe);
    return lam_max(lam_max(NEAREST_STATION - apart, apart - FURTHEST_STATION), 0);
}

typedef struct reckoning {
    const bot_trial *trial;
    bool reached;
} reckoning;

static float cost_from(const reckoning *reckon, float onward, float errand, lam_vec2 position) {
    const bot_trial *trial = reckon->trial;
    const float back = trial->chart->furthest_back;
    float cost = onward;
    if (trial->aim == BOT_STAY) {
        cost =
            onward < INFINITY ? COST_OUT_OF_STATION * bot_out_of_station(trial, position) : onward;
    } else if (trial->aim != BOT_ONWARD && !reckon->reached) {
        cost = errand + ONWARD_SHARE * ONWARD_SPAN;
    } else if (trial->aim != BOT_ONWARD && back < INFINITY) {
        cost = ONWARD_SHARE * lam_max(onward - back + ONWARD_SPAN, 0) + lam_max(onward - back, 0);
    } else if (trial->aim != BOT_ONWARD) {
        cost = 0;
    }
    return cost < INFINITY ? cost
                           : bot_chart_lost_cost(trial->player, &trial->breed->mover, position);
}

static bool is_on_errand(const reckoning *reckon) {
    return reckon->trial->aim >= BOT_TOUCH && !reckon->reached;
}

static float cost_of_landing(const void *context, lam_jump_cell place) {
    const reckoning *reckon = context;
    const bot_chart *chart = reckon->trial->chart;
    const float cost =
        lam_jump_search_cost(is_on_errand(reckon) ? chart->errand : chart->onward, place);
    return cost_from(reckon, cost, cost,
                     (lam_vec2){(float)place.column + 0.5f, (float)place.row + 0.5f});
}

/* The cell to fly for. That of a quarry is where it will soon be, and for a foe just above it. */
static bot_mark mark_at(const bot_trial *trial, uint32_t time) {
    if (trial->aim != BOT_CATCH) {
        return trial->chart->mark;
    }
    const uint32_t soon =
        time + BOT_SPELL < BOT_FORECAST_TICKS ? time + BOT_SPELL : BOT_FORECAST_TICKS;
    const bot_track *track = &trial->forecast->tracks[trial->quarry];
    bot_forecast_near(trial->forecast, 0, soon);
    return bot_mark_of(track, soon);
}

float bot_estimate(void *user, const void *memory, uint32_t time) {
    const bot_trial *trial = user;
    const bot_state *state = memory;
    const model_body *body = &state->body;
    const model_mover *mover = &trial->breed->mover;
    const reckoning reckon = {trial, state->reached};
    const bool on_errand = is_on_errand(&reckon);
    if (state->won) {
        return trial->aim == BOT_ONWARD ? 0 : BOT_LOST;
    }
    if (body->grounded) {
        const float cost = bot_chart_cost(on_errand ? trial->chart->errand : trial->chart->onward,
                                          trial->player, mover, body);
        return trial->strolling * cost_from(&reckon, cost, cost, body->position);
    }
    const bot_flight flight = {mover,
                               body,
                               .cost = cost_of_landing,
                               .context = &reckon,
                               .mark = on_errand ? mark_at(trial, time) : (bot_mark){0},
                               .finish = trial->aim == BOT_ONWARD ? trial->finish : INFINITY};
    const bot_prospect prospect = bot_survey_fly(&trial->player->survey, &flight);
    float cost = lam_min(prospect.landing, prospect.finish);
    if (cost < INFINITY) {
        cost = lam_min(cost, prospect.mark + ONWARD_SHARE * ONWARD_SPAN);
    } else if (trial->forecast->count > 0 && !trial->phantom) {
        cost = FORLORN + bot_chart_lost_cost(trial->player, mover, body->position);
    }
    return trial->strolling * cost;
}

float bot_estimate_errand(bot_trial *trial) {
    return bot_estimate(trial, &trial->start, 0) / trial->strolling - ONWARD_SHARE * ONWARD_SPAN;
}
