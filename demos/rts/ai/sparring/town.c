/* A sparring partner's economy: it buys down its list of wants, and keeps its workers busy. */
#include "sparring.h"

enum {
    NOBODY = GAME_MAX_SLOTS,
    MENDERS = 2,
};

static const float nearly_done = 0.9f;  /* the next work is queued then, so that no time is lost */
static const float planned_income = 40; /* of each worker, over the half minute that it plans for */
static const float crowding = 2.5f;     /* tiles that a deposit seems farther for each gatherer */
static const float worth_mending = 0.8f;

typedef struct town {
    spar_turn *turn;
    const model_rules *rules;
    int32_t purse[MODEL_RESOURCES];   /* less what is promised or saved for; it may be negative */
    uint32_t counts[MODEL_MAX_KINDS]; /* with those under way */
    model_kinds standing, rising;
    uint32_t upkeep, supply; /* the second with what is being built */
    uint32_t makers;
} town;

static void charge(town *state, const model_recipe *recipe) {
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++) {
        state->purse[i] -= (int32_t)recipe->cost[i];
    }
}

/* Takes the cost in any case, so that what follows in the list cannot spend the savings. */
static bool afford(town *state, const model_recipe *recipe) {
    bool enough = true;
    charge(state, recipe);
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++) {
        enough = enough && (recipe->cost[i] == 0 || state->purse[i] >= 0);
    }
    return enough;
}

/* Whether it is the first of those who are on their way to found one building. */
static bool is_founder(const spar_turn *turn, uint32_t slot) {
    const game_order order = spar_order(turn, slot);
    bool is_first = order.verb == GAME_BUILD && order.target == 0;
    for (uint32_t i = 0; is_first && i < slot; i++) {
        is_first = turn->own->own[i].id == 0 || spar_order(turn, i).number != order.number;
    }
    return is_first;
}

static town take_stock(spar_turn *turn) {
    const game_sight *own = turn->own;
    town state = {turn, own->rules, .upkeep = own->stock.upkeep};
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++) {
        state.purse[i] = (int32_t)own->stock.resources[i];
    }
    for (uint32_t slot = 0; slot < own->slot_count; slot++) {
        const game_thing *thing = &own->own[slot];
        if (thing->id == 0) {
            continue;
        }
        state.counts[thing->kind]++;
        state.standing |= thing->built >= 1 ? 1U << thing->kind : 0;
        state.rising |= thing->built < 1 ? 1U << thing->kind : 0;
        state.supply += spar_kind(turn, thing)->supply;
        state.makers += own->inner[slot].work_count > 0;
        for (uint32_t i = 0; i < own->inner[slot].work_count; i++) {
            const game_work *work = &own->inner[slot].works[i];
            state.counts[work->kind] += work->verb == GAME_TRAIN;
        }
        if (is_founder(turn, slot)) {
            const uint32_t kind = spar_order(turn, slot).kind;
            state.counts[kind]++;
            state.rising |= 1U << kind;
            state.supply += own->rules->kinds[kind].supply;
            charge(&state, &own->rules->kinds[kind].recipe);
        }
    }
    return state;
}

static bool is_spare_worker(const spar_turn *turn, uint32_t slot) {
    const game_thing *thing = &turn->own->own[slot];
    return thing->id != 0 && spar_kind(turn, thing)->load > 0 &&
           !game_is_selected(&turn->taken, slot) && spar_order(turn, slot).verb != GAME_BUILD;
}

/* The nearest, and by preference those with empty hands. Returns whether there was any. */
static bool pick_workers(const spar_turn *turn, lam_vec2 place, uint32_t count,
                         game_selection *who) {
    uint32_t picked = 0;
    for (; picked < count; picked++) {
        uint32_t best = NOBODY;
        float best_cost = INFINITY;
        for (uint32_t slot = 0; slot < turn->own->slot_count; slot++) {
            const game_thing *thing = &turn->own->own[slot];
            const float cost = spar_distance(thing->position, place) + (float)thing->amount;
            if (is_spare_worker(turn, slot) && !game_is_selected(who, slot) && cost < best_cost) {
                best = slot;
                best_cost = cost;
            }
        }
        if (best == NOBODY) {
            break;
        }
        game_select(who, best);
    }
    return picked > 0;
}

static bool is_unlocked(const town *state, const model_recipe *recipe) {
    return (recipe->makers & state->standing) && !(recipe->buildings & ~state->standing) &&
           !(recipe->techs & ~state->turn->own->stock.techs);
}

static void build(town *state, const spar_want *want) {
    spar_turn *turn = state->turn;
    const model_kind *kind = &state->rules->kinds[want->index];
    const lam_vec2 home = turn->ground->home;
    const float outward = want->in_front                           ? 0.8f
                          : kind->supply > 0 && kind->shelters > 0 ? 0
                                                                   : -0.3f;
    const lam_vec2 wish =
        lam_vec2_advance(home, lam_vec2_subtract(turn->ground->gate, home), outward);
    game_order order = {GAME_BUILD, .kind = want->index};
    game_selection who = {{0}};
    if (is_unlocked(state, &kind->recipe) && afford(state, &kind->recipe) && turn->commands > 0 &&
        pick_workers(turn, wish, want->builders, &who) &&
        spar_find_plot(turn, kind, wish, &order.position) &&
        spar_command(turn, &who, order, "build")) {
        state->counts[want->index]++;
        state->rising |= 1U << want->index;
        state->supply += kind->supply;
    }
}

static uint32_t find_maker(const town *state, const model_recipe *recipe) {
    const game_sight *own = state->turn->own;
    for (uint32_t slot = 0; slot < own->slot_count; slot++) {
        const game_thing *thing = &own->own[slot];
        const game_inner *inner = &own->inner[slot];
        if (thing->id != 0 && thing->built >= 1 && (recipe->makers >> thing->kind & 1) &&
            !game_is_selected(&state->turn->taken, slot) &&
            (inner->work_count == 0 || (inner->work_count == 1 && inner->progress > nearly_done))) {
            return slot;
        }
    }
    return NOBODY;
}

static void produce(town *state, const spar_want *want) {
    const model_kind *kind = want->is_tech ? NULL : &state->rules->kinds[want->index];
    const model_recipe *recipe = kind ? &kind->recipe : &state->rules->techs[want->index].recipe;
    const uint32_t upkeep = kind ? kind->upkeep : 0;
    const uint32_t maker = is_unlocked(state, recipe) ? find_maker(state, recipe) : NOBODY;
    const bool is_stream = kind && want->count == GAME_MAX_SLOTS;
    if (is_stream && maker == NOBODY && (recipe->makers & (state->standing | state->rising))) {
        charge(state, recipe); /* so as to start the next the moment that a maker is free */
        state->upkeep += upkeep;
    }
    if (maker == NOBODY || (kind && state->upkeep + upkeep > state->turn->own->stock.supply)) {
        return;
    }
    const game_order order = {kind ? GAME_TRAIN : GAME_RESEARCH, .kind = want->index};
    if (afford(state, recipe) && spar_command_one(state->turn, maker, order, "produce")) {
        state->counts[want->index] += kind != NULL;
    }
    state->upkeep += upkeep;
    game_select(&state->turn->taken, maker);
}

static uint32_t cost_of(const model_kind *kind) {
    return kind->recipe.cost[MODEL_ORE] + kind->recipe.cost[MODEL_TIMBER];
}

static void keep_supplied(town *state) {
    const model_rules *rules = state->rules;
    uint32_t best = MODEL_MAX_KINDS;
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        if (rules->kinds[i].supply > 0 && rules->kinds[i].recipe.makers != 0 &&
            (best == MODEL_MAX_KINDS || cost_of(&rules->kinds[i]) < cost_of(&rules->kinds[best]))) {
            best = i;
        }
    }
    /* Where one worker is all the income, a depot waits until nothing else can be bought. */
    const uint32_t margin = state->turn->plan->gatherers > 1 ? 1 + 2 * state->makers : 0;
    if (best != MODEL_MAX_KINDS && state->supply < rules->supply_limit &&
        state->upkeep + margin >= state->supply) {
        build(state, &(spar_want){best, .builders = state->upkeep + 1 >= state->supply ? 2 : 1});
    }
}

static void buy(town *state) {
    const spar_plan *plan = state->turn->plan;
    const game_stock *stock = &state->turn->own->stock;
    keep_supplied(state);
    for (const spar_want *want = plan->wants; want != plan->wants + plan->want_count; want++) {
        if (want->is_tech ? (stock->techs | stock->researching) >> want->index & 1
                          : state->counts[want->index] >= want->count) {
            continue;
        }
        if (!want->is_tech && state->rules->kinds[want->index].class_of == MODEL_BUILDING) {
            build(state, want);
        } else {
            produce(state, want);
        }
    }
}

static uint32_t count_orders(const spar_turn *turn, game_verb verb, uint32_t target) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < turn->own->slot_count; slot++) {
        const game_inner *inner = &turn->own->inner[slot];
        count += turn->own->own[slot].id != 0 && inner->order_count > 0 &&
                 inner->orders[0].verb == verb && inner->orders[0].target == target;
    }
    return count;
}

/* Finishes what has lost its builders, and repairs towers. */
static void mend(const town *state) {
    spar_turn *turn = state->turn;
    const uint32_t *stock = turn->own->stock.resources;
    for (uint32_t slot = 0; slot < turn->own->slot_count; slot++) {
        const game_thing *thing = &turn->own->own[slot];
        const model_kind *kind = spar_kind(turn, thing);
        if (thing->id == 0 || kind->class_of != MODEL_BUILDING) {
            continue;
        }
        const bool is_battered = kind->weapon.damage > 0 && stock[MODEL_ORE] > 0 &&
                                 stock[MODEL_TIMBER] > 0 &&
                                 thing->health < worth_mending * kind->health;
        const uint32_t wanted = thing->built < 1 ? 1 : is_battered ? MENDERS : 0;
        game_selection who = {{0}};
        if (wanted > 0 && count_orders(turn, GAME_BUILD, thing->id) < wanted &&
            pick_workers(turn, thing->position, 1, &who)) {
            spar_command(turn, &who, (game_order){GAME_BUILD, thing->id}, "mend");
        }
    }
}

/* From 0 until NULL: all that it sees or remembers of the other sides. */
static const game_thing *known_at(const game_sight *own, uint32_t index) {
    return index < own->other_count                       ? &own->others[index]
           : index - own->other_count < own->memory_count ? &own->memories[index - own->other_count]
                                                          : NULL;
}

static bool send_to_gather(spar_turn *turn, uint32_t slot, model_resource resource) {
    const game_thing *best = NULL;
    float best_cost = INFINITY;
    const game_thing *thing;
    for (uint32_t i = 0; (thing = known_at(turn->own, i)); i++) {
        const model_kind *kind = spar_kind(turn, thing);
        const float distance = spar_distance(thing->position, turn->ground->home);
        if (kind->class_of != MODEL_DEPOSIT || kind->gives != resource || distance >= best_cost) {
            continue;
        }
        const uint32_t busy = count_orders(turn, GAME_GATHER, thing->id);
        const float cost =
            distance + crowding * (float)(busy > kind->gatherers ? 2 * busy : busy / 2);
        if (cost < best_cost) {
            best = thing;
            best_cost = cost;
        }
    }
    return best && spar_command_one(turn, slot, (game_order){GAME_GATHER, best->id}, "gather");
}

/* MODEL_RESOURCES if it is not gathering. */
static model_resource trade_of(const spar_turn *turn, uint32_t slot) {
    const game_order order = spar_order(turn, slot);
    const game_thing *thing;
    for (uint32_t i = 0; order.verb == GAME_GATHER && (thing = known_at(turn->own, i)); i++) {
        if (thing->id == order.target) {
            return spar_kind(turn, thing)->gives;
        }
    }
    /* Its deposit is used up, and it has gone on to another. */
    return order.verb == GAME_GATHER ? (model_resource)turn->own->own[slot].carries
                                     : MODEL_RESOURCES;
}

/* Of the workers, by what the next half minute's spending lacks. */
static float timber_share(const town *state, float workers) {
    const float usual = state->turn->plan->timber;
    const float spending = planned_income * workers;
    const float timber = lam_max(0, spending * usual - (float)state->purse[MODEL_TIMBER]);
    const float ore = lam_max(0, spending * (1 - usual) - (float)state->purse[MODEL_ORE]);
    return timber + ore > 0 ? timber / (timber + ore) : usual;
}

static void employ(const town *state) {
    spar_turn *turn = state->turn;
    float at[MODEL_RESOURCES + 1] = {0};
    uint32_t mover[MODEL_RESOURCES + 1] = {NOBODY, NOBODY, NOBODY};
    for (uint32_t slot = 0; slot < turn->own->slot_count; slot++) {
        if (is_spare_worker(turn, slot)) {
            const game_thing *worker = &turn->own->own[slot];
            const model_resource trade = trade_of(turn, slot);
            at[trade]++;
            if (trade == MODEL_RESOURCES || worker->act == GAME_DELIVER ||
                (worker->amount == 0 && turn->own->inner[slot].progress == 0)) {
                mover[trade] = slot;
            }
        }
    }
    const float workers = at[MODEL_ORE] + at[MODEL_TIMBER] + at[MODEL_RESOURCES];
    const float lacking = workers * timber_share(state, workers) - at[MODEL_TIMBER];
    if (mover[MODEL_RESOURCES] != NOBODY) {
        const model_resource resource = lacking >= 0.5f ? MODEL_TIMBER : MODEL_ORE;
        if (!send_to_gather(turn, mover[MODEL_RESOURCES], resource)) {
            send_to_gather(turn, mover[MODEL_RESOURCES], MODEL_TIMBER - resource);
        }
    } else if (fabsf(lacking) >= 0.7f + workers / 20 && turn->commands > 2) {
        const model_resource from = lacking > 0 ? MODEL_ORE : MODEL_TIMBER;
        if (mover[from] != NOBODY) {
            send_to_gather(turn, mover[from], MODEL_TIMBER - from);
        }
    }
}

void spar_run_town(spar_turn *turn) {
    town state = take_stock(turn);
    buy(&state);
    mend(&state);
    employ(&state);
}
