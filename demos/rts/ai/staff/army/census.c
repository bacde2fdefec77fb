#include "camp.h"

static const float fresh_seconds = 6;
static const float cluster_range = 9;
static const float worker_share = 0.3f;
static const float reach_margin = 1; /* for a unit's radius, and a technology that it may have */
enum {
    HEART_TRIALS = 16
};

static bool is_tower_kind(const model_kind *kind) {
    return kind->class_of == MODEL_BUILDING && kind->weapon.damage > 0;
}

/* One that was last seen half built has been finished since. */
bool census_is_tower(const camp *army, const game_thing *thing) {
    if (thing->id == 0 || !is_tower_kind(camp_kind(army, thing))) {
        return false;
    }
    const ledger_other *foe =
        thing->built < 1 ? ledger_find_other(army->office->ledger, thing->id) : NULL;
    return thing->built >= 1 || (foe && !foe->in_sight);
}

bool census_outranges_towers(const camp *army, const model_kind *kind) {
    const model_rules *rules = &army->office->rules;
    bool outranges = kind->weapon.shot_speed > 0;
    for (uint32_t i = 0; outranges && i < rules->kind_count; i++) {
        outranges =
            !is_tower_kind(&rules->kinds[i]) || kind->weapon.range > rules->kinds[i].weapon.range;
    }
    return outranges;
}

bool census_is_swift(const camp *army, const model_kind *kind) {
    const model_rules *rules = &army->office->rules;
    bool swift = true;
    for (uint32_t i = 0; swift && i < rules->kind_count; i++) {
        swift = !model_is_soldier(&rules->kinds[i]) || kind->speed >= rules->kinds[i].speed;
    }
    return swift;
}

float census_reach(const model_kind *tower) {
    return tower->weapon.range + (float)tower->size / 2 + reach_margin;
}

bool census_is_fresh(const camp *army, const ledger_other *foe) {
    return foe->thing.id != 0 && (foe->in_sight || camp_kind(army, &foe->thing)->size > 0 ||
                                  camp_seconds_since(army, foe->seen) < fresh_seconds);
}

float census_share_near(const camp *army, const census_band *band, lam_vec2 place, float range) {
    float near = 0;
    for (uint32_t i = 0; i < band->count; i++) {
        const game_thing *thing = &band->members[i]->told.thing;
        near +=
            camp_is_within(thing->position, place, range) ? model_price(camp_kind(army, thing)) : 0;
    }
    return band->strength > 0 ? near / band->strength : 1;
}

/* A mean of them all may lie in a lake, or between two halves of the force. */
static lam_vec2 find_heart(const camp *army, const census_band *band) {
    lam_vec2 seed = {0}, sum = {0}, heart = {0};
    float best = -1, near = 0, least = FLT_MAX;
    for (uint32_t i = 0; i < band->count; i += 1 + band->count / HEART_TRIALS) {
        const lam_vec2 place = band->members[i]->told.thing.position;
        const float share = census_share_near(army, band, place, cluster_range);
        seed = share > best ? place : seed;
        best = lam_max(best, share);
    }
    for (uint32_t i = 0; i < band->count; i++) {
        const lam_vec2 place = band->members[i]->told.thing.position;
        if (camp_is_within(place, seed, cluster_range)) {
            sum = lam_vec2_add(sum, place);
            near++;
        }
    }
    for (uint32_t i = 0; i < band->count; i++) {
        const lam_vec2 place = band->members[i]->told.thing.position;
        const float distance = camp_distance(place, lam_vec2_scale(sum, 1 / near));
        heart = distance < least ? place : heart;
        least = lam_min(least, distance);
    }
    return heart;
}

static void take_stock(const camp *army, census_band *band) {
    band->strength = 0;
    for (uint32_t i = 0; i < band->count; i++) {
        band->strength += model_price(camp_kind(army, &band->members[i]->told.thing));
    }
    band->heart = find_heart(army, band);
    band->room = 2.5f + sqrtf((float)band->count);
}

void census_muster(const camp *army, uint32_t force, census_band *band) {
    const ledger *book = army->office->ledger;
    band->count = 0;
    for (uint32_t slot = 0; slot < book->own_count; slot++) {
        const game_thing *thing = &book->own[slot].told.thing;
        const camp_soldier *soldier = &army->soldiers[slot];
        if ((force == CAMP_ANY_FORCE || (soldier->force == force && soldier->id == thing->id)) &&
            thing->id != 0 && model_is_soldier(camp_kind(army, thing))) {
            band->members[band->count++] = &book->own[slot];
        }
    }
    take_stock(army, band);
}

void census_split(const camp *army, census_band *band,
                  bool (*pick)(const camp *army, const model_kind *kind), census_band *picked) {
    uint32_t kept = 0;
    picked->count = 0;
    for (uint32_t i = 0; i < band->count; i++) {
        const ledger_own *member = band->members[i];
        if (pick(army, camp_kind(army, &member->told.thing))) {
            picked->members[picked->count++] = member;
        } else {
            band->members[kept++] = member;
        }
    }
    band->count = kept;
    take_stock(army, band);
    take_stock(army, picked);
}

forecast_troop census_troop(const camp *army, const census_band *band) {
    forecast_troop troop = {.techs = army->office->ledger->state.stock.techs};
    for (uint32_t i = 0; i < band->count; i++) {
        const game_thing *thing = &band->members[i]->told.thing;
        forecast_add(&troop, thing->kind, 1, thing->health);
    }
    return troop;
}

forecast_troop census_no_foes(const camp *army) {
    return (forecast_troop){.techs = army->marks.foe_techs};
}

void census_add_foes(const camp *army, lam_vec2 place, float range, forecast_troop *troop) {
    const ledger *book = army->office->ledger;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        const model_kind *kind = camp_kind(army, &foe->thing);
        if (kind->class_of == MODEL_UNIT && camp_is_within(foe->thing.position, place, range) &&
            census_is_fresh(army, foe)) {
            const bool fights = kind->load == 0 || foe->thing.act == GAME_STRIKE;
            forecast_add(troop, foe->thing.kind, fights ? 1 : worker_share, foe->thing.health);
        }
    }
}

static bool covers(const camp *army, const game_thing *thing, lam_vec2 place, float margin) {
    return census_is_tower(army, thing) &&
           camp_is_within(thing->position, place, census_reach(camp_kind(army, thing)) + margin);
}

void census_add_foe_towers(const camp *army, lam_vec2 place, float margin, forecast_troop *troop) {
    const ledger *book = army->office->ledger;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        if (covers(army, &foe->thing, place, margin)) {
            forecast_add(troop, foe->thing.kind, 1,
                         foe->thing.built < 1 ? camp_kind(army, &foe->thing)->health
                                              : foe->thing.health);
        }
    }
}

void census_add_own_towers(const camp *army, lam_vec2 place, float margin, forecast_troop *troop) {
    const ledger *book = army->office->ledger;
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        if (covers(army, &own->told.thing, place, margin)) {
            forecast_add(troop, own->told.thing.kind, 1, own->told.thing.health);
        }
    }
}

const ledger_other *census_tower_over(const camp *army, lam_vec2 place, float margin) {
    const ledger *book = army->office->ledger;
    const ledger_other *nearest = NULL;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        if (covers(army, &foe->thing, place, margin) &&
            (!nearest || camp_distance(foe->thing.position, place) <
                             camp_distance(nearest->thing.position, place))) {
            nearest = foe;
        }
    }
    return nearest;
}
