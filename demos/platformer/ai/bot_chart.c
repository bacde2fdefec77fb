/* The ticks still to go from each place of the jump graph: onward, and to an errand.
 *
 * Onward is to the finish or, failing that, to a lookout: a place from which a jump could leave the
 * seen map. A dead end that has been seen whole has no lookout, so the costs lead out of it.
 */
#include "bot.h"

#include <string.h>

/* A lookout is worth this many times the ticks that it takes to run that far to the right. Above 1,
 * the furthest is the best even if the way to it is not straight. */
static const float PROGRESS_WORTH = 2;

/* In ticks. High ground keeps more ways open than low. */
static const float COST_OF_A_ROW_DOWN = 3;

/* In ticks. A lookout that shows only what is above or below is for when there is no other. */
static const float SIDE_LOOK = 400;

/* In ticks: a leap over the finish may prove too long, so a place beyond it is better. */
static const float FINAL_LEAP = 20;

/* In ticks, of a jump to an errand. */
static const float ERRAND_LEAP = 6;

/* In tiles: how far from a place that was tried the view is no different, and from how far to the
 * side of an errand a jump sets out. */
static const float SAME_VIEW = 2.5f;
static const int32_t ERRAND_SIDE = 4;
static const int32_t ERRAND_HEIGHT = 6;

static float ticks_per_tile(const model_mover *mover) {
    return MODEL_TICK_RATE / lam_max(mover->run, 1);
}

static float cost_of_position(const bot_player *player, const model_mover *mover,
                              lam_vec2 position) {
    const float behind = lam_max((float)player->sight->tiles.map.width - position.x, 0);
    const float sky = 8;
    return PROGRESS_WORTH * ticks_per_tile(mover) * behind +
           COST_OF_A_ROW_DOWN * lam_max(position.y + sky, 0);
}

float bot_chart_lost_cost(const bot_player *player, const model_mover *mover, lam_vec2 position) {
    /* With no way known, it gives up no height that it cannot win back. */
    const float keeping_high = 4 * COST_OF_A_ROW_DOWN;
    return BOT_LOST + cost_of_position(player, mover, position) / PROGRESS_WORTH +
           keeping_high * lam_max(position.y, 0);
}

static bool was_tried(const bot_tried *tried, lam_vec2 position) {
    for (uint32_t i = 0; i < tried->count && i < BOT_MAX_TRIED; i++) {
        const lam_vec2 apart = lam_vec2_subtract(tried->places[i], position);
        if (fabsf(apart.x) < SAME_VIEW && fabsf(apart.y) < 0.5f) {
            return true;
        }
    }
    return false;
}

/* INFINITY for a place that is no goal. */
static float goal_cost(const bot_player *player, const model_mover *mover, const bot_tried *tried,
                       lam_jump_place place) {
    const game_sight *sight = player->sight;
    const float finish = sight->finish_seen ? sight->finish : INFINITY;
    if (place.position.x >= finish) {
        return 0;
    }
    if (finish - place.position.x > GAME_SCREEN_COLUMNS &&
        !bot_survey_has_unseen_near(&player->survey, place.cell.column)) {
        return INFINITY;
    }
    const model_body body = {place.position};
    const bot_prospect prospect =
        bot_survey_fly(&player->survey, &(bot_flight){mover, &body, true, .finish = finish});
    if ((prospect.finish == INFINITY && !prospect.unseen) || was_tried(tried, place.position)) {
        return INFINITY;
    }
    if (prospect.finish < INFINITY) {
        return FINAL_LEAP + PROGRESS_WORTH * prospect.finish;
    }
    const bool onward = prospect.unseen_onward && !sight->finish_seen;
    return cost_of_position(player, mover, place.position) + (onward ? 0 : SIDE_LOOK);
}

bool bot_chart_onward(bot_chart *chart, const bot_player *player, const model_mover *mover,
                      const bot_tried *tried) {
    const uint64_t wanted = (uint64_t)player->survey.revision << 32 | (tried->count * 2 + 1);
    if (chart->drawn_for == wanted) {
        return true;
    }
    uint32_t count = 0;
    lam_jump_place place;
    for (uint32_t cursor = 0; lam_jumps_next_place(player->jumps, &cursor, &place);) {
        const float cost = goal_cost(player, mover, tried, place);
        if (cost < INFINITY && count < chart->goal_capacity) {
            chart->goals[count++] = (lam_jump_goal){place.cell, cost};
        }
    }
    const bool drawn = lam_jump_search_toward(chart->onward, count ? chart->goals : NULL, count, 0,
                                              NULL) == LAM_OK;
    chart->drawn_for = drawn ? wanted : 0;
    return drawn;
}

bool bot_chart_errand(bot_chart *chart, const bot_player *player, const model_mover *mover,
                      bot_mark mark, float furthest_back) {
    const float range = 4 * MODEL_TICK_RATE;
    const lam_jump_cell at = {bot_cell(mark.position.x), bot_cell(mark.position.y)};
    chart->mark = mark;
    chart->furthest_back = furthest_back;
    uint32_t count = 0;
    for (int32_t row = at.row - ERRAND_HEIGHT / 2; row <= at.row + ERRAND_HEIGHT; row++) {
        for (int32_t side = -ERRAND_SIDE; side <= ERRAND_SIDE; side++) {
            lam_jump_place place;
            if (!lam_jumps_place(player->jumps, (lam_jump_cell){at.column + side, row}, &place) ||
                lam_jump_search_cost(chart->onward, place.cell) > furthest_back) {
                continue;
            }
            const model_body body = {place.position};
            const bot_flight flight = {mover, &body, true, .mark = mark, .finish = INFINITY};
            const bool there = side == 0 && row == at.row;
            const float ticks = bot_survey_fly(&player->survey, &flight).mark;
            if (ticks < INFINITY && count < chart->goal_capacity) {
                const float aside = fabsf((float)side) * ticks_per_tile(mover) / 2;
                chart->goals[count++] =
                    (lam_jump_goal){place.cell, there ? 0 : ERRAND_LEAP + ticks + aside};
            }
        }
    }
    return lam_jump_search_toward(chart->errand, count ? chart->goals : NULL, count, range, NULL) ==
           LAM_OK;
}

float bot_chart_cost(const lam_jump_search *search, const bot_player *player,
                     const model_mover *mover, const model_body *body) {
    const lam_vec2 position = body->position;
    lam_jump_place place;
    if (body->ledge != 0 || !body->grounded) {
        return lam_jumps_beneath(player->jumps, position, &place)
                   ? lam_jump_search_cost(search, place.cell) +
                         fabsf(place.position.x - position.x) * ticks_per_tile(mover)
                   : INFINITY;
    }
    /* The two places whose middles it is between; the further only if it is on the same floor. */
    const lam_jump_cell under = {bot_cell(position.x), bot_cell(position.y)};
    const float aside = position.x - (float)under.column - 0.5f;
    const lam_jump_cell beside = {under.column + (aside < 0 ? -1 : 1), under.row};
    const float here = lam_jump_search_cost(search, under);
    const float there = lam_jump_search_cost(search, beside);
    return lam_min(here + fabsf(aside) * ticks_per_tile(mover),
                   there + (1 - fabsf(aside)) * ticks_per_tile(mover));
}

bool bot_chart_is_lookout(const bot_chart *chart, const model_body *body) {
    const lam_jump_cell under = {bot_cell(body->position.x), bot_cell(body->position.y)};
    lam_jump_link link;
    return lam_jump_search_cost(chart->onward, under) < INFINITY &&
           !lam_jump_search_next(chart->onward, under, &link);
}
