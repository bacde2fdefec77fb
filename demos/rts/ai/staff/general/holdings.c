#include "household.h"

#include <string.h>

static const float menace_memory = 4; /* seconds */

/* How well a kind suits a role; 0 if not at all. */
static float fitness(const model_rules *rules, const holdings *count, town_role role,
                     uint32_t index) {
    const model_kind *kind = &rules->kinds[index];
    const float thrift = 1 / (1 + tree_price(rules, index));
    const bool is_building = kind->class_of == MODEL_BUILDING;
    const bool is_recruit = role > ROLE_BARRACKS && kind_is_soldier(kind) &&
                            kind->recipe.makers & kind_bit(count->roles[ROLE_BARRACKS]);
    float uses = 0;
    switch (role) {
    case ROLE_DEPOT:
        return is_building ? (float)kind->supply * thrift : 0;
    case ROLE_BARRACKS:
        for (uint32_t i = 0; i < rules->kind_count; i++) {
            const bool makes = kind_is_soldier(&rules->kinds[i]) &&
                               rules->kinds[i].recipe.makers & kind_bit(index);
            uses += makes ? 1 / (1 + tree_price(rules, i)) : 0;
        }
        return uses;
    case ROLE_WORKSHOP:
        for (uint32_t i = 0; i < rules->tech_count; i++) {
            uses += rules->techs[i].recipe.makers & kind_bit(index) ? 1 : 0;
        }
        return uses;
    case ROLE_TOWER:
        return is_building ? kind->weapon.damage * thrift : 0;
    case ROLE_WALL:
        return is_building && !kind->vital && kind->size == 1 ? kind->health * thrift : 0;
    case ROLE_SIEGE: {
        const uint32_t tower = count->roles[ROLE_TOWER];
        return kind_is_soldier(kind) && tower != NO_ITEM
                   ? lam_max(0, kind->weapon.range - rules->kinds[tower].weapon.range)
                   : 0;
    }
    case ROLE_STURDY:
        return is_recruit ? kind->health * (1 + kind->armour) : 0;
    case ROLE_SWIFT:
        return is_recruit ? kind->speed : 0;
    default:
        return 0;
    }
}

static void cast_roles(const model_rules *rules, holdings *count) {
    for (uint32_t role = 0; role < TOWN_ROLES; role++) {
        float best = 0;
        count->roles[role] = NO_ITEM;
        for (uint32_t i = 0; i < rules->kind_count; i++) {
            const float fit = rules->kinds[i].recipe.makers ? fitness(rules, count, role, i) : 0;
            count->roles[role] = fit > best ? i : count->roles[role];
            best = lam_max(best, fit);
        }
    }
    const int32_t worker = model_worker_kind(rules), base = model_base_kind(rules);
    count->roles[ROLE_WORKER] = worker >= 0 ? (uint32_t)worker : NO_ITEM;
    count->roles[ROLE_BASE] = base >= 0 ? (uint32_t)base : NO_ITEM;
}

static void list_building(holdings *count, holding building) {
    if (building.kind != count->roles[ROLE_WALL] && count->building_count < HOLDINGS_PLACES) {
        count->buildings[count->building_count++] = building;
    }
}

void holdings_promise(holdings *count, const model_rules *rules, uint32_t item, lam_vec2 position) {
    count->coming[item]++;
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++) {
        count->purse[i] -= (int32_t)tree_recipe(rules, item)->cost[i];
    }
    if (item < TREE_TECHS && rules->kinds[item].class_of == MODEL_BUILDING) {
        list_building(count, (holding){position, item});
    } else if (item < TREE_TECHS) {
        count->supply_left -= (int32_t)rules->kinds[item].upkeep;
    }
}

/* Several workers may be on their way to found one building. */
static void count_order(holdings *count, const model_rules *rules, const game_order *order) {
    if (order->verb == GAME_RESEARCH && order->kind < rules->tech_count) {
        holdings_promise(count, rules, TREE_TECHS + order->kind, order->position);
    } else if (order->kind < rules->kind_count &&
               (order->verb == GAME_TRAIN ||
                (order->verb == GAME_BUILD && order->target == 0 &&
                 holdings_gap(count, kind_bit(order->kind), false, order->position) > 0.5f))) {
        holdings_promise(count, rules, order->kind, order->position);
    }
}

static void count_own(holdings *count, const model_rules *rules, const dispatch_own *told) {
    const game_thing *thing = &told->thing;
    const bool finished = thing->built >= 1;
    (finished ? count->have : count->coming)[thing->kind]++;
    if (rules->kinds[thing->kind].class_of != MODEL_BUILDING) {
        count_order(count, rules, &told->order);
        return;
    }
    list_building(count, (holding){thing->position, thing->kind, thing->id, finished});
    for (uint32_t i = 0; i < told->work_count; i++) {
        count->coming[told->works[i].kind] += told->works[i].verb == GAME_TRAIN;
    }
}

static lam_vec2 seat_of(const household *home, const holdings *count) {
    lam_vec2 seat = home->office->map->sites[home->office->start].position;
    float best = INFINITY;
    for (uint32_t i = 0; i < count->building_count; i++) {
        const holding *building = &count->buildings[i];
        const bool is_base = building->kind == count->roles[ROLE_BASE] && building->finished;
        const float rank =
            survey_from_home(home->land, building->position) + (is_base ? 0 : SURVEY_FAR);
        seat = rank < best ? building->position : seat;
        best = lam_min(best, rank);
    }
    return seat;
}

void holdings_take(const household *home, holdings *count) {
    const staff *office = home->office;
    const ledger *book = office->ledger;
    const game_stock *stock = &book->state.stock;
    memset(count, 0, sizeof *count);
    cast_roles(&office->rules, count);
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++) {
        count->purse[i] = (int32_t)stock->resources[i];
    }
    count->supply_left = (int32_t)stock->supply - (int32_t)stock->upkeep;
    for (uint32_t i = 0; i < office->rules.tech_count; i++) {
        count->have[TREE_TECHS + i] = stock->techs >> i & 1;
        count->coming[TREE_TECHS + i] = stock->researching >> i & 1;
    }
    for (uint32_t slot = 0; slot < book->own_count; slot++) {
        if (book->own[slot].told.thing.id != 0) {
            count_own(count, &office->rules, &book->own[slot].told);
        }
    }
    const desk_request *request;
    for (uint32_t i = 0; (request = desk_waiting(office->desk, i)); i++) {
        count_order(count, &office->rules, &request->command.order);
        for (uint32_t word = 0; word < LAM_COUNT(count->busy.bits); word++) {
            count->busy.bits[word] |= request->command.who.bits[word];
        }
    }
    count->seat = seat_of(home, count);
}

uint32_t holdings_total(const holdings *count, uint32_t item) {
    return item < TREE_ITEMS ? count->have[item] + count->coming[item] : 0;
}

float holdings_gap(const holdings *count, model_kinds kinds, bool finished, lam_vec2 place) {
    float least = INFINITY;
    for (uint32_t i = 0; i < count->building_count; i++) {
        const holding *building = &count->buildings[i];
        if (kinds & kind_bit(building->kind) && (building->finished || !finished)) {
            least = lam_min(least,
                            lam_vec2_length_squared(lam_vec2_subtract(building->position, place)));
        }
    }
    return sqrtf(least);
}

model_kinds holdings_stores(const model_rules *rules) {
    model_kinds stores = 0;
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        stores |= rules->kinds[i].stores ? kind_bit(i) : 0;
    }
    return stores;
}

float town_since(const staff *office, uint32_t tick) {
    return tick == 0 ? INFINITY : (float)(lam_world_tick(office->world) - tick) / MODEL_TICK_RATE;
}

bool town_is_menace(const staff *office, const ledger_other *foe) {
    const model_kind *kind = &office->rules.kinds[foe->thing.kind];
    return foe->thing.id != 0 && kind->weapon.damage > 0 &&
           (foe->in_sight || kind->size > 0 || town_since(office, foe->seen) < menace_memory);
}

bool town_is_menaced(const staff *office, lam_vec2 place, float margin) {
    const ledger *book = office->ledger;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        const model_kind *kind = &office->rules.kinds[foe->thing.kind];
        if (kind->load == 0 && town_is_menace(office, foe) &&
            town_distance(foe->thing.position, place) < kind->weapon.range + margin) {
            return true;
        }
    }
    return false;
}

float town_places_at(const model_kind *worker, const model_kind *deposit, float distance) {
    const float walls = 3; /* of the way between the centres, which nobody walks */
    const float trip = 2 * lam_max(distance - walls, 1) / lam_max(worker->speed, 0.1f);
    return (float)deposit->gatherers * (1 + trip / lam_max(worker->gather_time, 0.1f));
}
