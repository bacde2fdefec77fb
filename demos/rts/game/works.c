/* Paying for things, and what buildings do with their queues: training and research. */
#include "state.h"

#include <string.h>

bool works_are_open(const game_account *account, const model_recipe *recipe) {
    return !(recipe->buildings & ~account->standing) && !(recipe->techs & ~account->stock.techs);
}

bool works_can_pay(const game_account *account, const model_recipe *recipe) {
    return account->stock.resources[MODEL_ORE] >= recipe->cost[MODEL_ORE] &&
           account->stock.resources[MODEL_TIMBER] >= recipe->cost[MODEL_TIMBER];
}

void works_pay(game_account *account, const model_recipe *recipe) {
    for (uint32_t resource = 0; resource < MODEL_RESOURCES; resource++) {
        account->stock.resources[resource] -= recipe->cost[resource];
    }
}

void works_refund(game_account *account, const model_recipe *recipe) {
    for (uint32_t resource = 0; resource < MODEL_RESOURCES; resource++) {
        account->stock.resources[resource] += recipe->cost[resource];
    }
}

const model_recipe *works_recipe(const model_rules *rules, game_work work) {
    return work.verb == GAME_TRAIN ? &rules->kinds[work.kind].recipe
                                   : &rules->techs[work.kind].recipe;
}

void works_cancel(game_session *game, game_thing *building) {
    game_inner *inner = inner_of(game, building);
    game_work *last = &inner->works[--inner->work_count];
    works_refund(&side_of(game, building->id)->account, works_recipe(&game->rules, *last));
    *last = (game_work){0};
    inner->progress = inner->work_count > 0 ? inner->progress : 0;
}

static bool train(game_session *game, const game_thing *building, uint32_t kind) {
    const uint32_t side = game_side_of(building->id);
    const game_inner *inner = inner_of(game, building);
    const model_map *map = &game->level->map;
    game_thing *unit = things_add(game, side, kind, building->position);
    if (!unit) {
        return false;
    }
    game_order rally = inner->orders[0];
    const lam_vec2 middle = {(float)map->columns / 2, (float)map->rows / 2};
    ground_set_down(game, unit, model_plot_at(kind_of(game, building), building->position),
                    inner->order_count > 0 ? rally.position : middle);
    unit->heading = lam_vec2_angle(lam_vec2_subtract(unit->position, building->position));
    orders_start_trail(game, unit);
    events_tell(game, side, &(game_event){GAME_EVENT_BORN, *unit, building->id, unit->position});
    if (inner->order_count > 0) {
        const bool is_worker = kind_of(game, unit)->load > 0;
        rally.verb = !is_worker ? GAME_ATTACK_MOVE : rally.target ? GAME_GATHER : GAME_MOVE;
        rally.target = is_worker ? rally.target : 0;
        orders_give(game, unit, &rally, false);
    }
    return true;
}

static void learn(game_session *game, const game_thing *building, uint32_t tech) {
    const uint32_t side = game_side_of(building->id);
    game->state->sides[side].account.stock.techs |= 1u << tech;
    things_improve(game, side);
    events_tell(game, side,
                &(game_event){GAME_EVENT_RESEARCHED, *building, .position = building->position,
                              .detail = tech});
}

void works_run(game_session *game, uint32_t side) {
    EACH_THING (building, &game->state->sides[side]) {
        if (kind_of(game, building)->class_of != MODEL_BUILDING ||
            inner_of(game, building)->work_count == 0) {
            continue;
        }
        game_inner *inner = inner_of(game, building);
        const game_work work = inner->works[0];
        inner->progress = works_advance(inner->progress, works_recipe(&game->rules, work)->seconds);
        if (inner->progress < 1 || (work.verb == GAME_TRAIN && !train(game, building, work.kind))) {
            continue;
        }
        if (work.verb == GAME_RESEARCH) {
            learn(game, building, work.kind);
        }
        inner->progress = 0;
        memmove(inner->works, inner->works + 1, --inner->work_count * sizeof *inner->works);
        inner->works[inner->work_count] = (game_work){0};
        things_count(game, side);
    }
}

float works_advance(float progress, float seconds) {
    const float step = GAME_TICK_SECONDS / lam_max(seconds, GAME_TICK_SECONDS);
    /* The half step keeps rounding from costing a tick. */
    return progress + 1.5f * step >= 1 ? 1 : progress + step;
}
