/* The chores `gather`, `mend` and `rally`. */
#include "../charts.h"
#include "household.h"

enum {
    MINES = 96 /* that it keeps in mind */
};

static const float balance_rest = 3; /* seconds between two changes of work */
static const float mine_width = 12;

/* The deposits of one resource that lie together. Workers spread over them by themselves. */
typedef struct mine {
    const game_thing *deposit; /* the one that they are sent to, near the middle */
    lam_vec2 first, sum;       /* of the deposits' positions */
    float deposits;
    model_resource gives;
    float haul;   /* tiles to a store, and more where it is not safe */
    float places; /* for workers */
    float hands;
    game_selection sent;
    bool has_sent, is_menaced;
} mine;

typedef struct works {
    mine mines[MINES];
    uint32_t count;
    uint8_t of_slot[GAME_MAX_SLOTS]; /* each deposit's mine, from 1 */
    float hands[MODEL_RESOURCES];
} works;

static mine *mine_of(const errand *job, works *all, const game_order *order) {
    const bool is_known = order->verb == GAME_GATHER && game_side_of(order->target) == GAME_WILD &&
                          ledger_find_other(job->office->ledger, order->target);
    const uint32_t number = is_known ? all->of_slot[game_slot_of(order->target)] : 0;
    return number > 0 ? &all->mines[number - 1] : NULL;
}

static void add_hands(works *all, mine *at, float hands) {
    at->hands += hands;
    all->hands[at->gives] += hands;
}

static void add_deposit(const errand *job, works *all, const game_thing *deposit) {
    const model_rules *rules = &job->office->rules;
    const model_kind *kind = &rules->kinds[deposit->kind];
    const float gap = holdings_gap(&job->count, holdings_stores(rules), true, deposit->position);
    mine *in = all->mines;
    while (in < all->mines + all->count &&
           (in->gives != kind->gives || town_distance(in->first, deposit->position) > mine_width)) {
        in++;
    }
    if (in == all->mines + MINES || gap == INFINITY ||
        survey_from_home(job->home->land, deposit->position) >= SURVEY_FAR) {
        return;
    }
    if (in == all->mines + all->count) {
        all->mines[all->count++] = (mine){deposit, deposit->position, .gives = kind->gives};
    }
    all->of_slot[game_slot_of(deposit->id)] = (uint8_t)(in - all->mines + 1);
    in->sum = lam_vec2_add(in->sum, deposit->position);
    in->deposits++;
    in->haul += (gap - in->haul) / in->deposits;
    in->places +=
        town_places_at(&rules->kinds[job->count.roles[ROLE_WORKER]], kind, lam_min(gap, 20));
    const lam_vec2 middle = lam_vec2_scale(in->sum, 1 / in->deposits);
    if (town_distance(deposit->position, middle) < town_distance(in->deposit->position, middle)) {
        in->deposit = deposit;
    }
}

static void list_mines(const errand *job, works *all) {
    const float peril = 40, remoteness = 0.5f; /* as tiles of haul */
    const staff *office = job->office;
    const ledger *book = office->ledger;
    for (const ledger_other *wild = book->wild; wild < book->wild + book->wild_count; wild++) {
        if (wild->thing.id != 0 &&
            office->rules.kinds[wild->thing.kind].class_of == MODEL_DEPOSIT) {
            add_deposit(job, all, &wild->thing);
        }
    }
    for (mine *each = all->mines; each < all->mines + all->count; each++) {
        const lam_vec2 place = each->deposit->position;
        if (each->haul > TOWN_REACH) {
            each->haul += remoteness * survey_from_home(job->home->land, place) +
                          peril * lam_min(1, charts_danger(charts_of(office->world), place));
        }
        each->is_menaced = town_is_menaced(office, place, 5);
    }
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        mine *at = mine_of(job, all, &own->told.order);
        if (at && !game_is_selected(&job->count.busy, game_slot_of(own->told.thing.id))) {
            add_hands(all, at, 1);
        }
    }
    const desk_request *request;
    for (uint32_t i = 0; (request = desk_waiting(office->desk, i)); i++) {
        mine *at = mine_of(job, all, &request->command.order);
        for (uint32_t slot = 0; at && slot < book->own_count; slot++) {
            add_hands(all, at, game_is_selected(&request->command.who, slot) ? 1 : 0);
        }
    }
}

/* In tiles of haul, for the last of so many workers. One who only waits is worth little. */
static float toil(const mine *at, float hands) {
    const float sharing = 6, waiting = 45, peril = 40;
    return at->haul + (at->is_menaced ? peril : 0) + sharing * hands / lam_max(1, at->places) +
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

/* Moves a few whose work is clearly worse than some other. None leaves a load half got, and
 * those who have fled from a mine stay in their shelter. */
static void balance(errand *job, works *all) {
    const float margin = 9;
    const ledger *book = job->office->ledger;
    uint32_t moves = 4;
    job->home->state.balanced = job->self->tick;
    for (const ledger_own *own = book->own; own < book->own + book->own_count && moves > 0; own++) {
        const dispatch_own *told = &own->told;
        mine *at = mine_of(job, all, &told->order);
        if (!at || at->is_menaced || (told->thing.act == GAME_MINE && told->progress > 0.3f) ||
            !errand_is_free(job, own)) {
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

/* One whose deposit is used up has found another, but only it knows where. */
static bool is_idle(const errand *job, const ledger_own *own) {
    const game_order *order = &own->told.order;
    const bool gathers =
        order->verb == GAME_GATHER && ledger_find_other(job->office->ledger, order->target);
    return !gathers && order->verb != GAME_BUILD && errand_is_free(job, own);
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
    works all = {0};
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
    const uint32_t *stock = job->office->ledger->state.stock.resources;
    const bool can_pay = stock[MODEL_ORE] > 0 && stock[MODEL_TIMBER] > 0;
    if (thing->built >= 1 && (thing->health >= whole * job->settings[0] || !can_pay)) {
        return 0;
    }
    if (town_is_menaced(job->office, thing->position, 4)) {
        return shoots && thing->built > 0.6f ? 2 : 0;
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
        const float whole =
            model_improved(&office->rules, thing->kind, book->state.stock.techs).health;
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
const chore mend_chore = {"mend", &mend_form, {0.9f, 1}, mend};

const chore rally_chore = {"rally", .run = rally};
