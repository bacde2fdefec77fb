/* The computations `holdings`, `threat`, `muster` and `site`, for a general's conditions. */
#include "../dossier.h"
#include "household.h"

#include <lamina/layers/perception/computation.h>

/* docs/rts-ai.md explains each. */
typedef struct own_report {
    float seconds;
    float ore, timber, ore_wanted, timber_wanted;
    float workers, places, ore_places, far_workers;
    float soldiers, engines, army;
    float bases, open_bases, barracks, towers, makers;
    float supply, spare;
    float hurt;
    bool has_barracks, can_grow, can_recover, helpless;
} own_report;

typedef struct threat_report {
    float worth, odds;
    float nearing;
    float distance;
    float towers, bases, barracks;
    float engines;
} threat_report;

static const float town_edge = 13; /* tiles from a building, within which an enemy threatens */
static const float lasting_amount = 400; /* a deposit with less will soon have no places */

static void count_places(const staff *office, const holdings *count, own_report *own) {
    const ledger *book = office->ledger;
    const model_kinds stores = holdings_stores(&office->rules);
    const model_kind *worker = &office->rules.kinds[count->roles[ROLE_WORKER]];
    for (const ledger_other *wild = book->wild; wild < book->wild + book->wild_count; wild++) {
        const model_kind *kind = &office->rules.kinds[wild->thing.kind];
        if (wild->thing.id != 0 && kind->class_of == MODEL_DEPOSIT) {
            const float gap = holdings_gap(count, stores, false, wild->thing.position);
            const float places = gap <= TOWN_REACH
                                     ? town_places_at(worker, kind, gap) *
                                           lam_min(1, (float)wild->thing.amount / lasting_amount)
                                     : 0;
            own->places += places;
            own->ore_places += kind->gives == MODEL_ORE ? places : 0;
        }
    }
    for (const ledger_own *each = book->own; each < book->own + book->own_count; each++) {
        const dispatch_own *told = &each->told;
        const ledger_other *deposit =
            told->order.verb == GAME_GATHER && told->thing.act == GAME_MINE
                ? ledger_find_other(book, told->order.target)
                : NULL;
        if (deposit && holdings_gap(count, stores, false, deposit->thing.position) > TOWN_REACH) {
            own->far_workers++;
        }
        own->hurt += told->thing.id != 0 && town_since(office, each->hurt) < 2 ? 1 : 0;
    }
}

/* All that it has, or could get back by cancelling. */
static void count_means(const staff *office, uint32_t means[MODEL_RESOURCES]) {
    const ledger *book = office->ledger;
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++) {
        means[i] = book->state.stock.resources[i];
        for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
            const dispatch_own *told = &own->told;
            if (told->thing.id != 0 && told->thing.built < 1) {
                means[i] += office->rules.kinds[told->thing.kind].recipe.cost[i];
            }
            for (uint32_t work = 0; work < told->work_count; work++) {
                const uint32_t item = told->works[work].kind +
                                      (told->works[work].verb == GAME_RESEARCH ? TREE_TECHS : 0);
                means[i] += tree_recipe(&office->rules, item)->cost[i];
            }
        }
    }
}

static bool has_tower_in_range(const staff *office, const holdings *count) {
    const ledger *book = office->ledger;
    for (uint32_t i = 0; i < count->building_count; i++) {
        const holding *own = &count->buildings[i];
        const model_kind kind = model_improved(&office->rules, own->kind, book->state.stock.techs);
        for (const ledger_other *foe = book->foes;
             own->finished && kind.weapon.damage > 0 && foe < book->foes + book->foe_count; foe++) {
            const model_kind *other = &office->rules.kinds[foe->thing.kind];
            if (foe->thing.id != 0 && other->vital &&
                model_gap_between(&kind, own->position, other, foe->thing.position) <=
                    kind.weapon.range) {
                return true;
            }
        }
    }
    return false;
}

/* It can recover while it has something that trains, with the money or the workers to get it; or
 * the money and a worker to build such a thing. */
static void judge_hope(const staff *office, const holdings *count, own_report *own) {
    const model_rules *rules = &office->rules;
    uint32_t means[MODEL_RESOURCES];
    model_kinds trainers = 0;
    count_means(office, means);
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        const model_recipe *recipe = &rules->kinds[kind].recipe;
        const bool can_pay = recipe->cost[MODEL_ORE] <= means[MODEL_ORE] &&
                             recipe->cost[MODEL_TIMBER] <= means[MODEL_TIMBER];
        if (rules->kinds[kind].class_of == MODEL_UNIT) {
            trainers |= recipe->makers;
            own->can_recover |=
                (can_pay || own->workers > 0) &&
                holdings_gap(count, recipe->makers, own->workers == 0, count->seat) < INFINITY;
        }
    }
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        const uint32_t *cost = rules->kinds[kind].recipe.cost;
        own->can_recover |= trainers & kind_bit(kind) && own->workers > 0 &&
                            cost[MODEL_ORE] <= means[MODEL_ORE] &&
                            cost[MODEL_TIMBER] <= means[MODEL_TIMBER];
    }
    own->helpless = own->workers == 0 && own->soldiers == 0 && !own->can_recover &&
                    !has_tower_in_range(office, count);
}

static float count_open_bases(const holdings *count) {
    const uint32_t tower = count->roles[ROLE_TOWER];
    float open = 0;
    for (uint32_t i = 0; tower != NO_ITEM && i < count->building_count; i++) {
        const holding *base = &count->buildings[i];
        open += (float)(base->kind == count->roles[ROLE_BASE] && base->finished &&
                        holdings_gap(count, kind_bit(tower), false, base->position) >= TOWN_REACH);
    }
    return open;
}

static void compute_holdings(const lam_self *self, const void *plan, void *user, void *value) {
    const household *home = user;
    const staff *office = home->office;
    const model_rules *rules = &office->rules;
    own_report *own = value;
    holdings count;
    (void)plan;
    holdings_take(home, &count);
    *own = (own_report){(float)self->tick / MODEL_TICK_RATE,
                        (float)count.purse[MODEL_ORE],
                        (float)count.purse[MODEL_TIMBER],
                        (float)home->state.wanted[MODEL_ORE],
                        (float)home->state.wanted[MODEL_TIMBER],
                        .bases = (float)holdings_total(&count, count.roles[ROLE_BASE]),
                        .barracks = (float)holdings_total(&count, count.roles[ROLE_BARRACKS]),
                        .towers = (float)holdings_total(&count, count.roles[ROLE_TOWER])};
    model_kinds makers = 0;
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        const model_kind *kind = &rules->kinds[i];
        const float total = (float)holdings_total(&count, i);
        const bool is_slow = i == count.roles[ROLE_BASE]; /* too slow to count on */
        own->workers += kind->load > 0 ? total : 0;
        own->soldiers += kind_is_soldier(kind) ? total : 0;
        own->army += kind_is_soldier(kind) ? total * tree_price(rules, i) : 0;
        own->supply += (float)kind->supply * (is_slow ? (float)count.have[i] : total);
        own->spare -= (float)kind->upkeep * total;
        makers |= kind->class_of == MODEL_UNIT ? kind->recipe.makers : 0;
    }
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        own->makers += makers & kind_bit(i) ? (float)count.have[i] : 0;
    }
    own->has_barracks =
        count.roles[ROLE_BARRACKS] != NO_ITEM && count.have[count.roles[ROLE_BARRACKS]] > 0;
    own->can_grow = own->supply < (float)rules->supply_limit;
    own->supply = lam_min(own->supply, (float)rules->supply_limit);
    own->spare += own->supply;
    if (count.roles[ROLE_WORKER] != NO_ITEM) {
        count_places(office, &count, own);
    }
    own->engines = (float)holdings_total(&count, count.roles[ROLE_SIEGE]);
    own->open_bases = count_open_bases(&count);
    judge_hope(office, &count, own);
}

static float believed(const staff *office, uint32_t kind) {
    return kind == NO_ITEM ? 0 : dossier_kind(office, kind).count;
}

static void compute_threat(const lam_self *self, const void *plan, void *user, void *value) {
    const float recent = 20; /* seconds */
    const household *home = user;
    const staff *office = home->office;
    const ledger *book = office->ledger;
    const model_rules *rules = &office->rules;
    threat_report *threat = value;
    forecast_troop ours = {.techs = book->state.stock.techs}, theirs = {0};
    holdings count;
    (void)self;
    (void)plan;
    holdings_take(home, &count);
    *threat = (threat_report){
        .odds = FORECAST_SURE,
        .distance = survey_from_foe(home->land, office->map->sites[office->start].position),
        .towers = believed(office, count.roles[ROLE_TOWER]),
        .bases = believed(office, count.roles[ROLE_BASE]),
        .engines = choose_engines(office, &count),
        .barracks = believed(office, count.roles[ROLE_BARRACKS])};
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        const game_thing *thing = &foe->thing;
        if (town_is_menace(office, foe) && rules->kinds[thing->kind].size == 0 &&
            holdings_gap(&count, UINT32_MAX, false, thing->position) < town_edge) {
            forecast_add(&theirs, thing->kind, 1, thing->health);
        }
        if (thing->id != 0 && rules->kinds[thing->kind].class_of == MODEL_UNIT &&
            (foe->in_sight || town_since(office, foe->seen) < recent) &&
            survey_from_home(home->land, thing->position) < 0.75f * threat->distance) {
            threat->nearing += tree_price(rules, thing->kind);
        }
    }
    threat->worth = forecast_worth(rules, &theirs);
    for (uint32_t slot = 0; threat->worth > 0 && slot < book->own_count; slot++) {
        const game_thing *thing = &book->own[slot].told.thing;
        const bool counts = rules->kinds[thing->kind].load == 0 && thing->built >= 1;
        if (thing->id != 0 && counts && rules->kinds[thing->kind].weapon.damage > 0) {
            forecast_add(&ours, thing->kind, 1, thing->health);
        }
    }
    threat->odds = threat->worth > 0 ? forecast_odds(rules, &ours, &theirs) : threat->odds;
}

/* It rests on the sighting of the unit that is nearest to its start, of those that count. */
static void explain_threat(lam_self *self, const void *plan, void *user, const void *value,
                           lam_reason *reason) {
    const household *home = user;
    const staff *office = home->office;
    const ledger *book = office->ledger;
    const threat_report *threat = value;
    float least = INFINITY;
    (void)self;
    (void)plan;
    if (threat->worth == 0 && threat->nearing == 0) {
        reason->verb = NULL;
        return;
    }
    reason->verb = threat->worth > 0 ? "has enemies worth {value} in its town"
                                     : "has enemies worth {value} on their way";
    reason->measure = "worth";
    reason->value = threat->worth > 0 ? threat->worth : threat->nearing;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        const float stale = foe->in_sight ? 0 : town_since(office, foe->seen); /* a tile a second */
        const float walk = survey_from_home(home->land, foe->thing.position) + stale;
        if (foe->thing.id != 0 && office->rules.kinds[foe->thing.kind].class_of == MODEL_UNIT &&
            walk < least) {
            least = walk;
            reason->parent = foe->cause;
        }
    }
}

static void compute_muster(const lam_self *self, const void *plan, void *user, void *value) {
    holdings count;
    (void)self;
    (void)plan;
    holdings_take(user, &count);
    *(lam_vec2 *)value = layout_muster(user, &count);
}

static void compute_site(const lam_self *self, const void *plan, void *user, void *value) {
    holdings count;
    (void)self;
    (void)plan;
    holdings_take(user, &count);
    const model_site *site = layout_next_site(user, &count);
    *(lam_vec2 *)value = site ? site->position : count.seat;
}

lam_status reports_wire(household *home, lam_world *world) {
    static const lam_field own_fields[] = {
        LAM_FIELD(own_report, seconds, LAM_FLOAT),
        LAM_FIELD(own_report, ore, LAM_FLOAT),
        LAM_FIELD(own_report, timber, LAM_FLOAT),
        LAM_FIELD(own_report, ore_wanted, LAM_FLOAT),
        LAM_FIELD(own_report, timber_wanted, LAM_FLOAT),
        LAM_FIELD(own_report, workers, LAM_FLOAT),
        LAM_FIELD(own_report, places, LAM_FLOAT),
        LAM_FIELD(own_report, ore_places, LAM_FLOAT),
        LAM_FIELD(own_report, far_workers, LAM_FLOAT),
        LAM_FIELD(own_report, soldiers, LAM_FLOAT),
        LAM_FIELD(own_report, army, LAM_FLOAT),
        LAM_FIELD(own_report, bases, LAM_FLOAT),
        LAM_FIELD(own_report, barracks, LAM_FLOAT),
        LAM_FIELD(own_report, towers, LAM_FLOAT),
        LAM_FIELD(own_report, makers, LAM_FLOAT),
        LAM_FIELD(own_report, supply, LAM_FLOAT),
        LAM_FIELD(own_report, spare, LAM_FLOAT),
        LAM_FIELD(own_report, hurt, LAM_FLOAT),
        LAM_FIELD(own_report, has_barracks, LAM_BOOL),
        LAM_FIELD(own_report, can_grow, LAM_BOOL),
        LAM_FIELD(own_report, can_recover, LAM_BOOL),
        LAM_FIELD(own_report, helpless, LAM_BOOL),
        LAM_FIELD(own_report, engines, LAM_FLOAT),
        LAM_FIELD(own_report, open_bases, LAM_FLOAT),
    };
    static const lam_table own_table = LAM_TABLE(own_report, own_fields);
    static const lam_field threat_fields[] = {
        LAM_FIELD(threat_report, worth, LAM_FLOAT),
        LAM_FIELD(threat_report, odds, LAM_FLOAT),
        LAM_FIELD(threat_report, nearing, LAM_FLOAT),
        LAM_FIELD(threat_report, distance, LAM_FLOAT),
        LAM_FIELD(threat_report, towers, LAM_FLOAT),
        LAM_FIELD(threat_report, bases, LAM_FLOAT),
        LAM_FIELD(threat_report, barracks, LAM_FLOAT),
        LAM_FIELD(threat_report, engines, LAM_FLOAT),
    };
    static const lam_table threat_table = LAM_TABLE(threat_report, threat_fields);
    const struct {
        const char *name;
        lam_computation code;
    } all[] = {
        {"holdings",
         {compute_holdings, .table = &own_table, .user = home, .explain = lam_computation_no_news}},
        {"threat",
         {compute_threat, .table = &threat_table, .user = home, .explain = explain_threat}},
        {"site", {compute_site, .table = lam_type_table(LAM_VEC2), .user = home}},
        {"muster", {compute_muster, .table = lam_type_table(LAM_VEC2), .user = home}},
    };
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < LAM_COUNT(all); i++) {
        status = lam_computation_register(world, all[i].name, &all[i].code);
    }
    return status;
}
