/* What a commander makes of its force: the computations `force`, `enemy`, `tower` and `quarry`. */
#include "camp.h"

#include <lamina/core/fact.h>

static const float meeting_range = 10;  /* between a soldier and an enemy that it has met */
static const float touching_range = 3;  /* within which no wall is looked for between them */
static const float field_range = 15;    /* round the heart or the enemy, of those who would fight */
static const float tower_margin = 8;    /* beyond its reach, within which a tower is in the way */
static const float contact_seconds = 2; /* after a hurt */

typedef struct force_view {
    float count, strength;
    float health;   /* the share that is left */
    float engines;  /* how many outrange towers */
    float gathered; /* the share of its strength that is together */
    float distance; /* from its heart to its order's place */
    float odds;     /* of all who are here, against the enemy that it has met */
    float chance;   /* of the whole force, against what is at its order's place */
    float storm;    /* as `odds`, with the nearest tower and what stands by it */
    bool hurt;      /* lately */
    bool covered;   /* the enemy that it has met stands under a tower */
    lam_vec2 heart;
} force_view;

static const lam_field view_fields[] = {
    LAM_FIELD(force_view, count, LAM_FLOAT),    LAM_FIELD(force_view, strength, LAM_FLOAT),
    LAM_FIELD(force_view, health, LAM_FLOAT),   LAM_FIELD(force_view, engines, LAM_FLOAT),
    LAM_FIELD(force_view, gathered, LAM_FLOAT), LAM_FIELD(force_view, distance, LAM_FLOAT),
    LAM_FIELD(force_view, odds, LAM_FLOAT),     LAM_FIELD(force_view, chance, LAM_FLOAT),
    LAM_FIELD(force_view, storm, LAM_FLOAT),    LAM_FIELD(force_view, hurt, LAM_BOOL),
    LAM_FIELD(force_view, covered, LAM_BOOL),   LAM_FIELD(force_view, heart, LAM_VEC2),
};
static const lam_table force_view_table = LAM_TABLE(force_view, view_fields);

typedef struct force_plan {
    lam_slot order, enemy, tower;
} force_plan;

static void bind_view(lam_builder *builder, const void *settings, void *plan) {
    (void)settings;
    *(force_plan *)plan = (force_plan){lam_builder_bind(builder, "order", lam_percept_table()),
                                       lam_builder_bind(builder, "enemy", lam_percept_table()),
                                       lam_builder_bind(builder, "tower", lam_percept_table())};
}

static void muster(const camp *army, const lam_self *self, census_band *band) {
    const uint32_t force = camp_force_of(army, self->agent);
    census_muster(army, force > 0 ? force : CAMP_ANY_FORCE, band);
}

/* How far the nearest soldier is from an enemy. One across a river is not met until it shoots. */
static float gap_to(const camp *army, const census_band *band, const game_thing *foe) {
    const ledger_own *nearest = NULL;
    float least = meeting_range;
    for (uint32_t i = 0; i < band->count; i++) {
        const lam_vec2 place = band->members[i]->told.thing.position;
        if (camp_is_within(place, foe->position, least) &&
            camp_is_within(place, band->heart, field_range)) {
            least = camp_distance(place, foe->position);
            nearest = band->members[i];
        }
    }
    const bool is_met =
        nearest && (least < touching_range || foe->act == GAME_STRIKE ||
                    ways_is_clear(army, nearest->told.thing.position, foe->position));
    return is_met ? least : FLT_MAX;
}

/* The one nearest to the force's heart. Its `distance` is from the nearest soldier. */
static lam_percept meet(const camp *army, const lam_self *self, bool workers) {
    const ledger *book = army->office->ledger;
    census_band band;
    muster(army, self, &band);
    lam_percept met = {0};
    float least = field_range + meeting_range, nearest = FLT_MAX;
    for (uint32_t i = 0; band.count > 0 && i < book->foe_count; i++) {
        const game_thing *foe = &book->foes[i].thing;
        const model_kind *kind = camp_kind(army, foe);
        if (!book->foes[i].in_sight || !(workers ? kind->load > 0 : model_is_soldier(kind)) ||
            !camp_is_within(foe->position, band.heart, field_range + meeting_range)) {
            continue;
        }
        const float gap = gap_to(army, &band, foe);
        nearest = lam_min(nearest, gap);
        if (gap < FLT_MAX && camp_is_within(foe->position, band.heart, least)) {
            least = camp_distance(foe->position, band.heart);
            met = camp_place(foe->position);
        }
    }
    met.distance = met.known ? nearest : 0;
    return met;
}

static void compute_enemy(const lam_self *self, const void *plan, void *user, void *value) {
    (void)plan;
    *(lam_percept *)value = meet(user, self, false);
}

static void compute_quarry(const lam_self *self, const void *plan, void *user, void *value) {
    (void)plan;
    *(lam_percept *)value = meet(user, self, true);
}

/* It keeps to the one that it has chosen. */
static void compute_tower(const lam_self *self, const void *plan, void *user, void *value) {
    const camp *army = user;
    lam_percept *tower = value;
    census_band band;
    (void)plan;
    muster(army, self, &band);
    const ledger_other *nearest =
        band.count > 0 ? census_tower_over(army, band.heart, tower_margin + band.room) : NULL;
    const ledger_other *last = tower->known ? census_tower_over(army, tower->position, 0) : NULL;
    if (nearest && last &&
        camp_distance(last->thing.position, band.heart) <
            camp_distance(nearest->thing.position, band.heart) + 2) {
        nearest = last;
    }
    *tower = nearest ? camp_place(nearest->thing.position) : (lam_percept){0};
    tower->distance = nearest ? camp_distance(tower->position, band.heart) : 0;
}

/* Soldiers of other forces fight too. */
static forecast_troop friends_near(const camp *army, lam_vec2 heart, lam_vec2 enemy) {
    const ledger *book = army->office->ledger;
    forecast_troop troop = {.techs = book->state.stock.techs};
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        const game_thing *thing = &own->told.thing;
        if (thing->id != 0 && model_is_soldier(camp_kind(army, thing)) &&
            (camp_is_within(thing->position, heart, field_range) ||
             camp_is_within(thing->position, enemy, field_range))) {
            forecast_add(&troop, thing->kind, 1, thing->health);
        }
    }
    census_add_own_towers(army, enemy, 0, &troop);
    return troop;
}

static float odds_at(const camp *army, const forecast_troop *ours, lam_vec2 place) {
    forecast_troop theirs = census_no_foes(army);
    census_add_foes(army, place, field_range, &theirs);
    census_add_foe_towers(army, place, 0, &theirs);
    return forecast_odds(&army->office->rules, ours, &theirs);
}

static void compute_view(const lam_self *self, const void *plan, void *user, void *value) {
    const camp *army = user;
    const force_plan *slots = plan;
    const lam_percept *order = lam_self_fact(self, slots->order);
    const lam_percept *enemy = lam_self_fact(self, slots->enemy);
    const lam_percept *tower = lam_self_fact(self, slots->tower);
    force_view *view = value;
    census_band band;
    muster(army, self, &band);
    *view = (force_view){(float)band.count,       band.strength,          .odds = FORECAST_SURE,
                         .chance = FORECAST_SURE, .storm = FORECAST_SURE, .heart = band.heart};
    if (band.count == 0) {
        return;
    }
    for (uint32_t i = 0; i < band.count; i++) {
        const ledger_own *own = band.members[i];
        const model_kind *kind = camp_kind(army, &own->told.thing);
        view->health += lam_min(1, own->told.thing.health / kind->health) / view->count;
        view->engines += (float)census_outranges_towers(army, kind);
        view->hurt |= own->hurt != 0 && camp_seconds_since(army, own->hurt) < contact_seconds;
    }
    view->gathered = census_share_near(army, &band, band.heart, band.room + 1);
    if (order->known) {
        view->distance = camp_distance(band.heart, order->position);
        forecast_troop ours = census_troop(army, &band);
        census_add_own_towers(army, order->position, 0, &ours);
        view->chance = odds_at(army, &ours, order->position);
    }
    if (enemy->known) {
        const forecast_troop ours = friends_near(army, band.heart, enemy->position);
        view->odds = odds_at(army, &ours, enemy->position);
        view->covered = census_tower_over(army, enemy->position, 0) != NULL;
    }
    if (tower->known) {
        const forecast_troop ours = friends_near(army, band.heart, tower->position);
        view->storm = odds_at(army, &ours, tower->position);
    }
}

static void explain_view(lam_self *self, const void *plan, void *user, const void *value,
                         lam_reason *reason) {
    const force_plan *slots = plan;
    const force_view *view = value;
    const bool fights = ((const lam_percept *)lam_self_fact(self, slots->enemy))->known;
    const bool storms = ((const lam_percept *)lam_self_fact(self, slots->tower))->known;
    (void)user;
    reason->verb = fights   ? "put its {name}'s odds at {value}"
                   : storms ? "put its {name}'s odds against a tower at {value}"
                            : NULL;
    reason->measure = "odds";
    reason->value = fights ? view->odds : view->storm;
    reason->parent = lam_self_fact_cause(self, fights ? slots->enemy : slots->tower);
}

lam_status force_register(camp *army) {
    lam_computation code = {compute_enemy};
    lam_status status = camp_register_place(army, "enemy", code);
    code.compute = compute_quarry;
    status = status == LAM_OK ? camp_register_place(army, "quarry", code) : status;
    code.compute = compute_tower;
    status = status == LAM_OK ? camp_register_place(army, "tower", code) : status;
    code = (lam_computation){compute_view, bind_view, sizeof(force_plan),     &force_view_table,
                             true,         army,      .explain = explain_view};
    return status == LAM_OK ? lam_computation_register(army->office->world, "force", &code)
                            : status;
}
