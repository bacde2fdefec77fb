/* How the war stands, and where to defend: the marshal's computations `front`, `intruder`, `post`
 * and `spearhead`. */
#include "camp.h"

#include "../dossier.h"

#include <lamina/core/fact.h>
#include <lamina/techniques/space/analysis.h>

static const float town_range = 13; /* round a building, within which an enemy is an intruder */
static const float band_range = 12; /* within which enemies are one band */
static const float home_range = 22; /* round the post */
static const float tower_margin = 7;
static const float par =
    0.85f; /* of its own army, what it expects of the enemy, losses being equal */
static const float supply_worth = 50; /* the most that it expects, for each point of the limit */
static const float recruits =
    150; /* that each of the enemy's trainers adds while an attack walks there */
static const float least_doubt = 0.4f;  /* the share of that which a look at the town may miss */
static const float unseen_seconds = 90; /* after which a look counts for nothing */
static const float lately = 3;
static const float post_ahead = 8;     /* of a base */
static const float farthest_post = 35; /* along the way out, of a base that it waits before */
static const float choke_range = 24;   /* from a base, within which a choke is worth holding */
static const float gatherers_room = 6; /* round a deposit */
static const float widest_choke = 12;
static const float choke_setback = 4; /* so that the enemy comes out of it into a crescent */

typedef struct front_view {
    float seconds;      /* of the match */
    float strength;     /* of all its soldiers */
    float reserve;      /* of those near the post */
    float van;          /* of those near the spearhead */
    float swift;        /* of those that no kind of soldier outruns */
    float foe_strength; /* that the enemy is believed to have */
    float trainers;  /* of the enemy's buildings, those that the dossier believes to train them */
    float odds;      /* of all its soldiers against those, in the open */
    float chance;    /* and with the towers round the prize */
    float lead;      /* the same for the soldiers near the spearhead */
    float threat;    /* the strength of the intruder's band */
    float home_odds; /* of the soldiers and towers near the intruder */
    float room;      /* the share of the supply limit that is free */
    float unseen;    /* seconds since it saw where the enemy trains */
    bool harried;    /* the intruders are hurting the town, or those at the post */
    bool invaded;    /* the prize is an army */
    bool has_town;
    bool planned; /* forces have lately been allotted */
} front_view;

static const lam_field view_fields[] = {
    LAM_FIELD(front_view, invaded, LAM_BOOL),  LAM_FIELD(front_view, van, LAM_FLOAT),
    LAM_FIELD(front_view, swift, LAM_FLOAT),   LAM_FIELD(front_view, lead, LAM_FLOAT),
    LAM_FIELD(front_view, seconds, LAM_FLOAT), LAM_FIELD(front_view, strength, LAM_FLOAT),
    LAM_FIELD(front_view, reserve, LAM_FLOAT), LAM_FIELD(front_view, foe_strength, LAM_FLOAT),
    LAM_FIELD(front_view, odds, LAM_FLOAT),    LAM_FIELD(front_view, chance, LAM_FLOAT),
    LAM_FIELD(front_view, threat, LAM_FLOAT),  LAM_FIELD(front_view, home_odds, LAM_FLOAT),
    LAM_FIELD(front_view, room, LAM_FLOAT),    LAM_FIELD(front_view, unseen, LAM_FLOAT),
    LAM_FIELD(front_view, harried, LAM_BOOL),  LAM_FIELD(front_view, has_town, LAM_BOOL),
    LAM_FIELD(front_view, planned, LAM_BOOL),  LAM_FIELD(front_view, trainers, LAM_FLOAT),
};
static const lam_table front_view_table = LAM_TABLE(front_view, view_fields);

/* ---- intruder ---- */

static float distance_to_town(const camp *army, lam_vec2 place) {
    const ledger *book = army->office->ledger;
    float least = FLT_MAX;
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        if (own->told.thing.id != 0 && camp_kind(army, &own->told.thing)->vital) {
            least = lam_min(least, camp_distance(own->told.thing.position, place));
        }
    }
    return least;
}

static float band_strength(const camp *army, lam_vec2 place) {
    forecast_troop band = {0};
    census_add_foes(army, place, band_range, &band);
    return forecast_worth(&army->office->rules, &band);
}

/* A worker that only looks round is not worth an army's chasing. */
static void compute_intruder(const lam_self *self, const void *plan, void *user, void *value) {
    camp *army = user;
    const ledger *book = army->office->ledger;
    lam_percept *intruder = value;
    float best = 0;
    (void)self;
    (void)plan;
    *intruder = (lam_percept){0};
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        const model_kind *kind = camp_kind(army, &foe->thing);
        if (kind->class_of != MODEL_UNIT || foe->thing.id == 0 ||
            (!foe->in_sight && camp_seconds_since(army, foe->seen) > lately)) {
            continue;
        }
        const float distance = distance_to_town(army, foe->thing.position);
        const float strength = distance < town_range ? band_strength(army, foe->thing.position) : 0;
        const float weight = strength / (distance + town_range);
        if (weight > best && (kind->load == 0 || strength >= model_price(kind))) {
            best = weight;
            *intruder = camp_place(foe->thing.position);
            intruder->strength = strength;
            intruder->distance = camp_distance(foe->thing.position, army->marks.post);
            army->marks.intruder_seen = foe->cause;
        }
    }
}

static void explain_intruder(lam_self *self, const void *plan, void *user, const void *value,
                             lam_reason *reason) {
    const bool known = ((const lam_percept *)value)->known;
    (void)self;
    (void)plan;
    reason->verb =
        known ? "{agent} has an {name} near the town" : "{agent} has no {name} near the town";
    reason->parent = known ? ((const camp *)user)->marks.intruder_seen : (lam_cause){0};
}

/* ---- post ---- */

typedef struct post_def {
    const char *muster, *approach, *forward;
} post_def;

typedef struct post_plan {
    lam_slot muster, approach;
    const lam_expression *forward;
} post_plan;

static const lam_setting post_settings[] = {
    {LAM_SETTING(post_def, muster, LAM_SET_TEXT)},
    {LAM_SETTING(post_def, approach, LAM_SET_TEXT)},
    {LAM_SETTING(post_def, forward, LAM_SET_TEXT)},
};
static const lam_form post_form = {LAM_FORM("post", post_def, post_settings)};

static void bind_post(lam_builder *builder, const void *settings, void *plan) {
    const post_def *def = settings;
    post_plan *post = plan;
    if (def && def->muster) {
        post->muster = lam_builder_bind(builder, def->muster, lam_type_table(LAM_VEC2));
    }
    if (def && def->approach) {
        post->approach = lam_builder_bind(builder, def->approach, lam_type_table(LAM_VEC2));
    }
    post->forward = lam_builder_expression(builder, def ? def->forward : NULL);
}

/* Zero stands for a place that nobody has named. */
static lam_vec2 place_or(const lam_self *self, lam_slot slot, lam_vec2 fallback) {
    const lam_vec2 place = slot.id != 0 ? *(const lam_vec2 *)lam_self_fact(self, slot) : fallback;
    return place.x == 0 && place.y == 0 ? fallback : place;
}

/* Of its bases beside the way out of its start, the farthest along. */
static lam_vec2 foremost_base(camp *army, lam_vec2 approach) {
    const ledger *book = army->office->ledger;
    const int32_t base = model_base_kind(&army->office->rules);
    lam_vec2 foremost = camp_home(army);
    float farthest = 0;
    ways_route route;
    ways_find(army, &(ways_query){camp_home(army), approach}, &route);
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        const game_thing *thing = &own->told.thing;
        if (thing->id == 0 || (int32_t)thing->kind != base) {
            continue;
        }
        const float along = ways_until_near(&route, thing->position, town_range);
        if (along > farthest && along < lam_min(route.length, farthest_post)) {
            farthest = along;
            foremost = thing->position;
        }
    }
    return foremost;
}

/* How far along the way out its first narrow choke lies; or 0. */
static float first_choke(const camp *army, const ways_route *route) {
    const lam_analysis *land = charts_land(army->maps);
    float first = choke_range;
    for (uint32_t i = 0; land && i < lam_analysis_choke_count(land); i++) {
        const lam_choke *choke = lam_analysis_choke(land, i);
        const float half = choke->width / 2 + 1;
        const float entry = ways_until_near(route, choke->center, half);
        if (choke->width <= widest_choke && entry < route->length && entry + half > post_ahead) {
            first = lam_min(first, entry + half);
        }
    }
    return first < choke_range ? first : 0;
}

static bool is_among_gatherers(const camp *army, lam_vec2 place) {
    const ledger *book = army->office->ledger;
    bool is_among = false;
    for (uint32_t i = 0; !is_among && i < book->wild_count; i++) {
        const game_thing *thing = &book->wild[i].thing;
        is_among = thing->id != 0 && camp_kind(army, thing)->class_of == MODEL_DEPOSIT &&
                   camp_is_within(thing->position, place, gatherers_room);
    }
    return is_among;
}

/* So far along the way out, or a little farther if it would stand in the workers' way. */
static lam_vec2 camping_ground(const camp *army, const ways_route *route, float distance) {
    for (uint32_t farther = 0; (float)farther < 2 * gatherers_room; farther++) {
        const lam_vec2 place = ways_along(route, distance + (float)farther);
        if (!is_among_gatherers(army, place)) {
            return place;
        }
    }
    return ways_along(route, distance);
}

static void compute_post(const lam_self *self, const void *plan, void *user, void *value) {
    camp *army = user;
    const post_plan *post = plan;
    const bool is_usual = dossier_outlook(army->office).steadiness > 0.5f;
    lam_vec2 approach =
        place_or(self, is_usual ? post->approach : (lam_slot){0}, camp_enemy_home(army));
    ways_route route;
    ways_find(army, &(ways_query){camp_home(army), camp_enemy_home(army)}, &route);
    const lam_vec2 road = ways_along(&route, choke_range);
    const bool is_beside_road = ways_until_near(&route, approach, post_ahead) < route.length;
    /* What comes from beyond a cliff on that side comes in by the road all the same. */
    const lam_vec2 side = lam_vec2_normalize(lam_vec2_subtract(approach, camp_home(army)));
    const lam_vec2 beyond = lam_vec2_advance(camp_home(army), side, farthest_post);
    ways_find(army, &(ways_query){camp_home(army), beyond}, &route);
    const bool is_by_road = is_beside_road || route.count == 0 ||
                            ways_until_near(&route, road, choke_setback) < route.length;
    approach = is_by_road ? camp_enemy_home(army) : approach;
    const bool forward = post->forward && lam_expression_holds(post->forward, self->facts);
    const lam_vec2 base = forward ? foremost_base(army, approach) : camp_home(army);
    const bool is_home = camp_is_within(base, camp_home(army), 1);
    ways_find(army, &(ways_query){base, is_home ? approach : camp_enemy_home(army)}, &route);
    const float choke = forward ? first_choke(army, &route) : 0;
    lam_vec2 place =
        route.count == 0
            ? base
            : camping_ground(army, &route, choke > 0 ? choke - choke_setback : post_ahead);
    place = choke == 0 && is_home ? place_or(self, post->muster, place) : place;
    army->marks.post = ways_footing(army, place);
    *(lam_percept *)value = camp_place(army->marks.post);
}

/* ---- spearhead ---- */

typedef struct spearhead_def {
    const char *role;
} spearhead_def;

typedef struct spearhead_plan {
    lam_name role;
    lam_fact roles;
} spearhead_plan;

static const lam_setting spearhead_settings[] = {
    {LAM_SETTING(spearhead_def, role, LAM_SET_TEXT), .required = true},
};
static const lam_form spearhead_form = {LAM_FORM("spearhead", spearhead_def, spearhead_settings)};

static void bind_spearhead(lam_builder *builder, const void *settings, void *plan) {
    const spearhead_def *def = settings;
    *(spearhead_plan *)plan = (spearhead_plan){lam_builder_name(builder, def ? def->role : NULL),
                                               lam_builder_watch(builder, "role")};
}

/* The heart of the force that has a role; or the post, while that has nobody. With no forces at
 * all, the heart of the whole army. Its `age` is the time since one of them was hurt. */
static void compute_spearhead(const lam_self *self, const void *plan, void *user, void *value) {
    camp *army = user;
    const spearhead_plan *wanted = plan;
    lam_percept *spearhead = value;
    uint32_t found = CAMP_ANY_FORCE;
    for (uint32_t force = 1; force <= ARMY_FORCES; force++) {
        const lam_name *role = lam_fact_get(self->world, army->forces[force].commander,
                                            wanted->roles, lam_type_table(LAM_NAME));
        found = role && lam_name_equal(*role, wanted->role) ? force : found;
    }
    census_band band;
    census_muster(army, found, &band);
    *spearhead = camp_place(band.count > 0 ? band.heart : army->marks.post);
    spearhead->strength = band.strength;
    spearhead->age = LAM_NEVER;
    for (uint32_t i = 0; i < band.count; i++) {
        spearhead->age = lam_min(spearhead->age, camp_seconds_since(army, band.members[i]->hurt));
    }
    spearhead->distance = camp_distance(spearhead->position, army->marks.post);
    army->marks.spearhead = spearhead->position;
}

/* ---- front ---- */

static bool trains_soldiers(const model_rules *rules, uint32_t kind) {
    bool trains = false;
    for (uint32_t i = 0; !trains && i < rules->kind_count; i++) {
        trains = model_is_soldier(&rules->kinds[i]) && (rules->kinds[i].recipe.makers >> kind & 1);
    }
    return trains;
}

/* Those that it has seen and not seen die. If those and the slain are fewer than it has trained
 * itself, it suspects more, of the kinds that the dossier expects or else like its own. */
static forecast_troop believe(camp *army, const forecast_troop *ours) {
    const staff *office = army->office;
    const ledger *book = office->ledger;
    army->marks.foe_techs = 0;
    for (uint32_t tech = 0; tech < office->rules.tech_count; tech++) {
        army->marks.foe_techs |= (model_techs)dossier_tech(office, tech).known << tech;
    }
    forecast_troop seen = census_no_foes(army);
    float trainers = 0;
    uint32_t newest = 0;
    bool sees_start = false;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        if (foe->thing.id == 0) {
            continue;
        }
        if (model_is_soldier(camp_kind(army, &foe->thing))) {
            forecast_add(&seen, foe->thing.kind, 1, foe->thing.health);
        } else if (trains_soldiers(&office->rules, foe->thing.kind)) {
            trainers++;
            army->marks.spied = foe->in_sight ? lam_world_tick(office->world) : army->marks.spied;
        }
        sees_start |= foe->in_sight && camp_kind(army, &foe->thing)->vital &&
                      camp_is_within(foe->thing.position, camp_enemy_home(army), post_ahead);
        army->marks.enemy_seen = foe->seen >= newest ? foe->cause : army->marks.enemy_seen;
        newest = foe->seen > newest ? foe->seen : newest;
    }
    /* A town with nowhere to train soldiers has been spied out too. */
    army->marks.spied =
        sees_start && trainers == 0 ? lam_world_tick(office->world) : army->marks.spied;
    const float known = forecast_worth(&office->rules, &seen);
    const float doubt =
        lam_clamp(camp_seconds_since(army, army->marks.spied) / unseen_seconds, least_doubt, 1);
    const float expected =
        lam_min(par * forecast_worth(&office->rules, ours) + army->marks.fallen - army->marks.slain,
                supply_worth * (float)office->rules.supply_limit);
    const float more = lam_max(lam_max(trainers * recruits, doubt * (expected - known)),
                               dossier_outlook(office).worth - known);
    float shares[MODEL_MAX_KINDS], sum = 0;
    for (uint32_t kind = 0; kind < office->rules.kind_count; kind++) {
        shares[kind] = dossier_kind(office, kind).share;
        sum += shares[kind];
    }
    const float own = lam_max(1, forecast_worth(&office->rules, ours));
    for (uint32_t kind = 0; kind < office->rules.kind_count; kind++) {
        const model_kind *made = &office->rules.kinds[kind];
        if (model_is_soldier(made)) {
            const float count = sum > 0 ? more * shares[kind] / lam_max(1, model_price(made))
                                        : more * ours->count[kind] / own;
            forecast_add(&seen, kind, count, made->health);
        }
    }
    return seen;
}

static forecast_troop troop_near(const camp *army, const census_band *all, lam_vec2 place,
                                 float range) {
    forecast_troop troop = {.techs = army->office->ledger->state.stock.techs};
    for (uint32_t i = 0; i < all->count; i++) {
        const game_thing *thing = &all->members[i]->told.thing;
        if (camp_is_within(thing->position, place, range)) {
            forecast_add(&troop, thing->kind, 1, thing->health);
        }
    }
    return troop;
}

static void judge_threat(const camp *army, const census_band *all, const lam_percept *intruder,
                         front_view *view) {
    const ledger *book = army->office->ledger;
    forecast_troop ours = troop_near(army, all, intruder->position, 2 * home_range);
    forecast_troop theirs = census_no_foes(army);
    census_add_own_towers(army, intruder->position, 0, &ours);
    census_add_foes(army, intruder->position, band_range, &theirs);
    view->threat = intruder->strength;
    view->home_odds = forecast_odds(&army->office->rules, &ours, &theirs);
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        const bool is_sally =
            model_is_soldier(camp_kind(army, &own->told.thing)) &&
            !camp_is_within(own->told.thing.position, army->marks.post, post_ahead);
        view->harried |= !is_sally && own->hurt != 0 &&
                         camp_seconds_since(army, own->hurt) < lately &&
                         camp_is_within(own->told.thing.position, intruder->position, band_range);
    }
}

static void bind_front(lam_builder *builder, const void *settings, void *plan) {
    (void)settings;
    *(lam_slot *)plan = lam_builder_bind(builder, "intruder", lam_percept_table());
}

static void compute_front(const lam_self *self, const void *plan, void *user, void *value) {
    camp *army = user;
    const model_rules *rules = &army->office->rules;
    const lam_percept *intruder = lam_self_fact(self, *(const lam_slot *)plan);
    front_view *view = value;
    census_band all;
    census_muster(army, CAMP_ANY_FORCE, &all);
    const forecast_troop ours = census_troop(army, &all);
    forecast_troop theirs = believe(army, &ours);
    *view = (front_view){
        (float)self->tick / MODEL_TICK_RATE,
        all.strength,
        all.strength * census_share_near(army, &all, army->marks.post, home_range),
        .foe_strength = forecast_worth(rules, &theirs),
        .odds = forecast_odds(rules, &ours, &theirs),
        .home_odds = FORECAST_SURE,
        .room = 1 - (float)army->office->ledger->state.stock.upkeep /
                        lam_max(1, (float)rules->supply_limit),
        .unseen = camp_seconds_since(army, army->marks.spied),
        .invaded = army->marks.prize_moves,
        .has_town = distance_to_town(army, camp_home(army)) < FLT_MAX,
        .planned = camp_seconds_since(army, army->marks.allotted) < lately,
    };
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        const model_kind *made = &rules->kinds[kind];
        view->trainers += trains_soldiers(rules, kind) ? dossier_kind(army->office, kind).count : 0;
        view->swift += census_is_swift(army, made) ? ours.count[kind] * model_price(made) : 0;
    }
    if (army->marks.has_prize) {
        census_add_foe_towers(army, army->marks.prize, tower_margin, &theirs);
    }
    view->chance = forecast_odds(rules, &ours, &theirs);
    const forecast_troop van = troop_near(army, &all, army->marks.spearhead, home_range);
    view->van = forecast_worth(rules, &van);
    view->lead = forecast_odds(rules, &van, &theirs);
    if (intruder->known) {
        judge_threat(army, &all, intruder, view);
    }
}

static void explain_front(lam_self *self, const void *plan, void *user, const void *value,
                          lam_reason *reason) {
    const camp *army = user;
    const front_view *view = value;
    const lam_percept *intruder = lam_self_fact(self, *(const lam_slot *)plan);
    reason->verb = intruder->known ? "put the intruders' strength at {value}"
                                   : "put its odds against the enemy at {value}";
    reason->measure = intruder->known ? "threat" : "odds";
    reason->value = intruder->known ? view->threat : view->odds;
    reason->parent = intruder->known ? army->marks.intruder_seen : army->marks.enemy_seen;
}

lam_status front_register(camp *army) {
    const lam_computation intruder = {compute_intruder, .explain = explain_intruder};
    const lam_computation spearhead = {compute_spearhead, bind_spearhead, sizeof(spearhead_plan),
                                       .form = &spearhead_form};
    const lam_computation post = {compute_post, bind_post, sizeof(post_plan), .form = &post_form};
    const lam_computation front = {compute_front,           bind_front, sizeof(lam_slot),
                                   &front_view_table,       true,       army,
                                   .explain = explain_front};
    const bool registered =
        camp_register_place(army, "intruder", intruder) == LAM_OK &&
        camp_register_place(army, "post", post) == LAM_OK &&
        camp_register_place(army, "spearhead", spearhead) == LAM_OK &&
        lam_computation_register(army->office->world, "front", &front) == LAM_OK;
    return registered ? LAM_OK : lam_world_error(army->office->world)->status;
}
