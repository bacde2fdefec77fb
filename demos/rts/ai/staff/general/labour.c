/* The chores `gather`, `mend` and `rally`. */
#include "../charts.h"
#include "household.h"

enum {
    MINES = 256 /* deposits that it keeps in mind */
};

static const float balance_rest = 3; /* seconds between two workers' changes of work */

typedef struct mine {
    const game_thing *deposit;
    model_resource gives;
    float haul;   /* tiles to a store, and more where it is not safe */
    float places; /* for workers */
    float hands;
    game_selection sent;
    bool has_sent;
} mine;

typedef struct works {
    mine mines[MINES];
    uint32_t count;
    float hands[MODEL_RESOURCES];
} works;

static mine *mine_of(works *all, uint32_t id) {
    for (mine *each = all->mines; each < all->mines + all->count; each++) {
        if (each->deposit->id == id) {
            return each;
        }
    }
    return NULL;
}

static void add_hands(works *all, mine *at, float hands) {
    at->hands += hands;
    all->hands[at->gives] += hands;
}

static void list_mines(const errand *job, works *all) {
    const float peril = 40, their_side = 0.5f; /* as tiles of haul */
    const staff *office = job->office;
    const ledger *book = office->ledger;
    const charts *maps = charts_of(office->world);
    const model_kinds stores = holdings_stores(&office->rules);
    const model_kind *worker = &office->rules.kinds[job->count.roles[ROLE_WORKER]];
    for (const ledger_other *wild = book->wild;
         wild < book->wild + book->wild_count && all->count < MINES; wild++) {
        const model_kind *kind = &office->rules.kinds[wild->thing.kind];
        const lam_vec2 place = wild->thing.position;
        if (wild->thing.id == 0 || kind->class_of != MODEL_DEPOSIT) {
            continue;
        }
        const float gap = holdings_gap(&job->count, stores, true, place);
        const float walk = survey_from_home(job->home->land, place);
        if (gap == INFINITY || walk >= SURVEY_FAR) {
            continue;
        }
        float haul = gap;
        if (gap > TOWN_REACH) {
            haul += their_side * walk + peril * lam_min(1, charts_danger(maps, place));
        }
        haul += town_is_menaced(office, place, 3) ? peril : 0;
        all->mines[all->count++] =
            (mine){&wild->thing, kind->gives, haul, town_places_at(worker, kind, lam_min(gap, 20))};
    }
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        mine *at = own->told.order.verb == GAME_GATHER ? mine_of(all, own->told.order.target) : NULL;
        if (at && !game_is_selected(&job->count.busy, game_slot_of(own->told.thing.id))) {
            add_hands(all, at, 1);
        }
    }
    const desk_request *request;
    for (uint32_t i = 0; (request = desk_waiting(office->desk, i)); i++) {
        const game_command *command = &request->command;
        mine *at = command->order.verb == GAME_GATHER ? mine_of(all, command->order.target) : NULL;
        for (uint32_t slot = 0; at && slot < book->own_count; slot++) {
            add_hands(all, at, game_is_selected(&command->who, slot) ? 1 : 0);
        }
    }
}

/* In tiles of haul, for the last of so many workers. One who only waits is worth little. */
static float toil(const mine *at, float hands) {
    const float sharing = 3, waiting = 45;
    return at->haul + sharing * hands / lam_max(1, at->places) +
           waiting * lam_max(0, hands - at->places);
}

/* The same, and what it costs to gather the resource of which it has too much already. */
static float cost_of(const errand *job, const works *all, const mine *at, lam_vec2 from) {
    const float surfeit = 12, most_surfeit = 36, walking = 0.15f;
    const float total = all->hands[MODEL_ORE] + all->hands[MODEL_TIMBER] + 1;
    const float timber = lam_clamp(job->settings[0], 0, 1);
    const float due = total * (at->gives == MODEL_TIMBER ? timber : 1 - timber);
    return toil(at, at->hands + 1) + walking * town_distance(from, at->deposit->position) +
           lam_clamp(surfeit * (all->hands[at->gives] + 1 - due), 0, most_surfeit);
}

static mine *best_mine(const errand *job, works *all, lam_vec2 from, float *cost) {
    mine *best = NULL;
    *cost = INFINITY;
    for (mine *each = all->mines; each < all->mines + all->count; each++) {
        if (each->haul < *cost) {
            const float own = cost_of(job, all, each, from);
            best = own < *cost ? each : best;
            *cost = lam_min(*cost, own);
        }
    }
    return best;
}

static void send(works *all, mine *to, uint32_t id) {
    add_hands(all, to, 1);
    game_select(&to->sent, game_slot_of(id));
    to->has_sent = true;
}

/* Moves a few whose work is clearly worse than some other. None throws a load away. */
static void balance(errand *job, works *all) {
    const float margin = 9;
    const ledger *book = job->office->ledger;
    uint32_t moves = 3;
    job->home->state.balanced = job->self->tick;
    for (const ledger_own *own = book->own; own < book->own + book->own_count && moves > 0; own++) {
        const dispatch_own *told = &own->told;
        mine *at = told->order.verb == GAME_GATHER && told->thing.amount == 0 && !told->shelter &&
                           errand_is_free(job, own)
                       ? mine_of(all, told->order.target)
                       : NULL;
        if (!at) {
            continue;
        }
        add_hands(all, at, -1);
        float cost;
        mine *to = best_mine(job, all, told->thing.position, &cost);
        if (to && cost + margin < cost_of(job, all, at, told->thing.position)) {
            send(all, to, told->thing.id);
            moves--;
        } else {
            add_hands(all, at, 1);
        }
    }
}

static bool is_idle(const errand *job, const ledger_own *own) {
    const uint32_t verb = own->told.order.verb;
    return verb != GAME_GATHER && verb != GAME_BUILD && errand_is_free(job, own);
}

static void gather(errand *job) {
    const ledger *book = job->office->ledger;
    const bool balances = town_since(job->office, job->home->state.balanced) >= balance_rest &&
                          desk_slack(job->office->desk) >= 1;
    bool has_idle = false;
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        has_idle |= is_idle(job, own);
    }
    if (!has_idle && !balances) {
        return;
    }
    works all;
    all.count = 0;
    all.hands[MODEL_ORE] = all.hands[MODEL_TIMBER] = 0;
    list_mines(job, &all);
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        float cost;
        mine *to = is_idle(job, own) ? best_mine(job, &all, own->told.thing.position, &cost) : NULL;
        if (to) {
            send(&all, to, own->told.thing.id);
        }
    }
    if (!has_idle) {
        balance(job, &all);
    }
    for (const mine *to = all.mines; to < all.mines + all.count; to++) {
        if (to->has_sent) {
            const game_order order = {GAME_GATHER, to->deposit->id, to->deposit->position};
            errand_ask(job, has_idle ? "found idle hands for" : "moved hands to",
                       job->office->rules.kinds[to->deposit->kind].name,
                       (desk_request){{order, to->sent}, has_idle ? 0.7f : 0.3f, 10});
        }
    }
}

/* ---- Mending ---- */

static uint32_t builders_of(const errand *job, const game_thing *building) {
    const ledger *book = job->office->ledger;
    uint32_t count = 0;
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        count += own->told.order.verb == GAME_BUILD && own->told.order.target == building->id;
    }
    const desk_request *request;
    for (uint32_t i = 0; (request = desk_waiting(job->office->desk, i)); i++) {
        const game_order *order = &request->command.order;
        count += order->verb == GAME_BUILD && order->target == building->id;
    }
    return count;
}

static uint32_t builders_wanted(const errand *job, const ledger_own *own, float whole) {
    const game_thing *thing = &own->told.thing;
    const bool shoots = job->office->rules.kinds[thing->kind].weapon.damage > 0;
    const bool can_pay = job->count.purse[MODEL_ORE] > 0 && job->count.purse[MODEL_TIMBER] > 0;
    if (thing->built >= 1 && (thing->health >= whole * job->settings[0] || !can_pay)) {
        return 0;
    }
    if (town_is_menaced(job->office, thing->position, 4)) {
        return shoots && thing->built >= 1 ? 2 : 0;
    }
    const bool is_awaited = job->count.have[thing->kind] == 0 && thing->built < 0.7f &&
                            (shoots || thing->kind == job->count.roles[ROLE_BARRACKS]);
    return is_awaited ? (uint32_t)lam_clamp(job->settings[1], 1, 8) : 1;
}

static void mend(errand *job) {
    const float doomed = 0.12f; /* of its health, at which a foundation is given up for its cost */
    const staff *office = job->office;
    const ledger *book = office->ledger;
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        const game_thing *thing = &own->told.thing;
        const model_kind *kind = &office->rules.kinds[thing->kind];
        if (thing->id == 0 || kind->class_of != MODEL_BUILDING ||
            (thing->built >= 1 && own->hurt == 0 && thing->health >= kind->health)) {
            continue;
        }
        const float whole = model_improved(&office->rules, thing->kind, book->state.stock.techs).health;
        if (thing->built < 1 && town_since(office, own->hurt) < 2 &&
            thing->health < doomed * whole && thing->health < whole * thing->built / 2 &&
            job->count.building_count > 1 &&
            !game_is_selected(&job->count.busy, game_slot_of(thing->id))) {
            errand_ask(job, "gave up", kind->name,
                       (desk_request){{{GAME_CANCEL}, errand_only(thing->id)}, 0.8f, 1});
            continue;
        }
        const uint32_t wanted = builders_wanted(job, own, whole);
        const ledger_own *hand = wanted > 0 && builders_of(job, thing) < wanted
                                     ? errand_hand(job, thing->position)
                                     : NULL;
        if (hand) {
            const game_order order = {GAME_BUILD, thing->id, thing->position, thing->kind};
            errand_ask(job, thing->built < 1 ? "found unfinished" : "found damaged", kind->name,
                       (desk_request){{order, errand_only(hand->told.thing.id)}, 0.6f});
        }
    }
}

/* ---- Rally points ---- */

static void rally(errand *job) {
    const float astray = 4;
    const model_rules *rules = &job->office->rules;
    desk_request request = {{{GAME_RALLY, 0, layout_muster(job->home, &job->count)}}, 0.4f};
    model_kinds makers = 0;
    bool any = false;
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        makers |= kind_is_soldier(&rules->kinds[kind]) ? rules->kinds[kind].recipe.makers : 0;
    }
    for (uint32_t i = 0; i < job->count.building_count; i++) {
        const holding *building = &job->count.buildings[i];
        const uint32_t slot = game_slot_of(building->id);
        const dispatch_own *told = &job->office->ledger->own[slot].told;
        if (building->finished && makers & kind_bit(building->kind) && told->work_count > 0 &&
            !game_is_selected(&job->count.busy, slot) &&
            town_distance(told->order.position, request.command.order.position) > astray) {
            game_select(&request.command.who, slot);
            any = true;
        }
    }
    if (any) {
        errand_ask(job, "rallied to", "the muster", request);
    }
}

static const lam_setting gather_settings[] = {
    {LAM_SETTING_AS("timber", chore_def, texts[0], LAM_SET_TEXT)},
};
static const lam_form gather_form = {LAM_FORM("'gather'", chore_def, gather_settings)};
const chore gather_chore = {"gather", &gather_form, {0.3f}, gather};

static const lam_setting mend_settings[] = {
    {LAM_SETTING_AS("below", chore_def, texts[0], LAM_SET_TEXT)},
    {LAM_SETTING_AS("haste", chore_def, texts[1], LAM_SET_TEXT)},
};
static const lam_form mend_form = {LAM_FORM("'mend'", chore_def, mend_settings)};
const chore mend_chore = {"mend", &mend_form, {0.8f, 1}, mend};

const chore rally_chore = {"rally", .run = rally};
