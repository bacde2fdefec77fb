/* What workers do: gather, deliver, build, repair and take shelter. */
#include "state.h"

static bool reaches(const game_session *game, const game_thing *worker, const model_kind *kind,
                    lam_vec2 position) {
    return model_gap(worker->position, kind_of(game, worker)->radius, kind, position) <=
           MODEL_REACH + GAME_SLACK;
}

static bool is_at_own(const game_session *game, const game_thing *worker,
                      const game_thing *building) {
    return game_side_of(building->id) == game_side_of(worker->id) &&
           reaches(game, worker, kind_of(game, building), building->position);
}

/* ---- Gathering ---- */

bool labour_mine(game_session *game, game_thing *worker, game_thing *deposit) {
    const model_kind *kind = kind_of(game, worker), *source = kind_of(game, deposit);
    const uint32_t held = worker->carries == deposit->carries ? worker->amount : 0;
    if (source->class_of != MODEL_DEPOSIT || held >= kind->load ||
        secret_of(game, deposit)->hands >= source->gatherers ||
        !reaches(game, worker, source, deposit->position)) {
        return false;
    }
    game_inner *inner = inner_of(game, worker);
    game_secret *secret = secret_of(game, worker);
    secret_of(game, deposit)->hands++;
    inner->progress =
        works_advance(secret->deposit == deposit->id ? inner->progress : 0, kind->gather_time);
    secret->deposit = deposit->id;
    if (inner->progress == 1) {
        const uint32_t wanted = kind->load - held;
        const uint32_t taken = wanted < deposit->amount ? wanted : deposit->amount;
        inner->progress = 0;
        worker->amount = held + taken;
        worker->carries = deposit->carries;
        deposit->amount -= taken;
        if (deposit->amount == 0) {
            things_kill(game, deposit, NULL, 0);
        }
    }
    return true;
}

bool labour_deliver(game_session *game, game_thing *worker, const game_thing *store) {
    if (worker->amount == 0 || !kind_of(game, store)->stores || store->built < 1 ||
        !is_at_own(game, worker, store)) {
        return false;
    }
    game_account *account = &side_of(game, worker->id)->account;
    const game_inner *inner = inner_of(game, worker);
    account->stock.resources[worker->carries] += worker->amount;
    account->now.gathered += worker->amount;
    events_tell(game, game_side_of(worker->id),
                &(game_event){GAME_EVENT_DELIVERED, *worker, store->id, worker->position,
                              worker->carries, (float)worker->amount});
    worker->amount = 0;
    if (inner->order_count > 1 && inner->orders[0].verb == GAME_GATHER) {
        orders_end(game, worker, GAME_DONE);
    }
    return true;
}

/* ---- Building ---- */

static bool has_enemy_on(const game_session *game, uint32_t side, const model_kind *kind,
                         lam_vec2 position) {
    EACH_THING (enemy, &game->state->sides[1 - side]) {
        if (kind_of(game, enemy)->class_of == MODEL_UNIT &&
            model_gap(enemy->position, 0, kind, position) <= 0) {
            return true;
        }
    }
    return false;
}

static bool give_up(game_session *game, game_thing *worker, game_refusal why) {
    const game_order *order = &inner_of(game, worker)->orders[0];
    if (order->verb == GAME_BUILD) {
        events_refuse(game, game_side_of(worker->id), order, why, worker);
        orders_end(game, worker, GAME_FAILED);
    }
    return false;
}

/* All who were given the same command now work on the one building. */
static void share_out(game_session *game, uint32_t number, const game_thing *building) {
    EACH_THING (unit, side_of(game, building->id)) {
        game_inner *inner = inner_of(game, unit);
        for (uint32_t i = 0; i < inner->order_count; i++) {
            if (inner->orders[i].number == number && inner->orders[i].verb == GAME_BUILD) {
                inner->orders[i].target = building->id;
                secret_of(game, unit)->is_reordered |= i == 0;
            }
        }
    }
}

bool labour_found(game_session *game, game_thing *worker) {
    const uint32_t side = game_side_of(worker->id);
    game_account *account = &game->state->sides[side].account;
    const game_order order = inner_of(game, worker)->orders[0];
    const model_kind *kind = &game->kinds[side][order.kind];
    if (order.verb != GAME_BUILD || order.target || !reaches(game, worker, kind, order.position)) {
        return false;
    }
    const model_plot plot = model_plot_at(kind, order.position);
    if (!ground_is_free(game, plot) || has_enemy_on(game, side, kind, order.position) ||
        !things_have_room(game, side)) {
        return give_up(game, worker, GAME_NO_ROOM);
    }
    if (!works_are_open(account, &kind->recipe)) {
        return give_up(game, worker, GAME_NOT_YET);
    }
    if (!works_can_pay(account, &kind->recipe)) {
        return give_up(game, worker, GAME_TOO_POOR);
    }
    works_pay(account, &kind->recipe);
    game_thing *building = things_add(game, side, order.kind, model_snap(kind, order.position));
    building->built = 0;
    building->health *= game->tuning.building.foundation;
    things_count(game, side);
    ground_clear(game, plot);
    share_out(game, order.number, building);
    events_tell(game, side,
                &(game_event){GAME_EVENT_BORN, *building, worker->id, building->position});
    return true;
}

static void raise_up(game_session *game, game_thing *building, float effort) {
    const model_kind *kind = kind_of(game, building);
    const float built = works_advance(building->built, kind->recipe.seconds / effort);
    building->health +=
        (built - building->built) * (1 - game->tuning.building.foundation) * kind->health;
    building->built = built;
    /* Rounding must not leave a new building in need of repair. */
    if (building->health > kind->health * (built == 1 ? 0.999f : 1)) {
        building->health = kind->health;
    }
    if (built == 1) {
        things_count(game, game_side_of(building->id));
        events_tell(game, game_side_of(building->id),
                    &(game_event){GAME_EVENT_FINISHED, *building, .position = building->position});
    }
}

static bool repair(game_session *game, game_thing *building, float effort) {
    const game_building_tuning *tuning = &game->tuning.building;
    const model_kind *kind = kind_of(game, building);
    game_account *account = &side_of(game, building->id)->account;
    const float lacking = 1 - building->health / kind->health;
    const float share =
        lam_min(effort * tuning->repair_speed * GAME_TICK_SECONDS / kind->recipe.seconds, lacking);
    model_recipe due = {0};
    float debt[MODEL_RESOURCES];
    for (uint32_t resource = 0; resource < MODEL_RESOURCES; resource++) {
        debt[resource] = account->debt[resource] +
                         share * tuning->repair_cost * (float)kind->recipe.cost[resource];
        due.cost[resource] = (uint32_t)debt[resource];
    }
    if (!works_can_pay(account, &due)) {
        return false;
    }
    works_pay(account, &due);
    for (uint32_t resource = 0; resource < MODEL_RESOURCES; resource++) {
        account->debt[resource] = debt[resource] - (float)due.cost[resource];
    }
    building->health = share < lacking ? building->health + share * kind->health : kind->health;
    return true;
}

bool labour_work(game_session *game, game_thing *worker, game_thing *building) {
    const model_kind *kind = kind_of(game, building);
    if (!(kind->recipe.makers >> worker->kind & 1) || kind->class_of != MODEL_BUILDING ||
        !is_at_own(game, worker, building) ||
        (building->built == 1 && building->health >= kind->health)) {
        return false;
    }
    const float effort = secret_of(game, building)->hands++ == 0 ? 1 : game->tuning.building.helper;
    if (building->built < 1) {
        raise_up(game, building, effort);
        return true;
    }
    return repair(game, building, effort) || give_up(game, worker, GAME_TOO_POOR);
}

/* ---- Shelter ---- */

bool labour_enter(game_session *game, game_thing *worker, const game_thing *building) {
    if (kind_of(game, worker)->load == 0 || building->built < 1 ||
        !is_at_own(game, worker, building)) {
        return false;
    }
    uint32_t inside = 0;
    EACH_THING (other, side_of(game, worker->id)) {
        inside += inner_of(game, other)->shelter == building->id;
    }
    if (inside >= kind_of(game, building)->shelters) {
        return false;
    }
    inner_of(game, worker)->shelter = building->id;
    worker->position = building->position;
    worker->velocity = secret_of(game, worker)->knock = lam_vec2_make(0, 0);
    return true;
}

bool labour_leave(game_session *game, game_thing *worker, lam_vec2 toward) {
    game_inner *inner = inner_of(game, worker);
    const game_thing *building = things_find(game->state, inner->shelter);
    if (building) {
        inner->shelter = 0;
        ground_set_down(game, worker, model_plot_at(kind_of(game, building), building->position),
                        toward);
    }
    return building != NULL;
}
