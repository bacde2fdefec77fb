#include "protocol.h"

#include <string.h>
#include <time.h>

static const lam_field roll_fields[] = {
    LAM_FIELD(protocol_roll, game, LAM_UINT32),     LAM_FIELD(protocol_roll, tick, LAM_UINT32),
    LAM_FIELD(protocol_roll, side, LAM_UINT32),     LAM_FIELD(protocol_roll, start, LAM_UINT32),
    LAM_FIELD(protocol_roll, map, LAM_UINT32),      LAM_FIELD(protocol_roll, rules, LAM_UINT32),
    LAM_FIELD(protocol_roll, ledger, LAM_UINT32),   LAM_FIELD(protocol_roll, brain, LAM_NAME),
    LAM_FIELD(protocol_roll, difficulty, LAM_NAME), LAM_FIELD(protocol_roll, token, LAM_UINT32),
    LAM_FIELD(protocol_roll, holder, LAM_NAME),
};
static const lam_table roll_table = LAM_TABLE(protocol_roll, roll_fields);

static const lam_field page_fields[] = {
    LAM_FIELD(protocol_page, offset, LAM_UINT32),
    LAM_FIELD(protocol_page, size, LAM_UINT32),
    LAM_FIELD(protocol_page, total, LAM_UINT32),
    LAM_FIELD(protocol_page, bytes, LAM_UINT8),
};
static const lam_table page_table = LAM_TABLE(protocol_page, page_fields);

bool protocol_declare(lam_world *world, protocol_topics *topics) {
    *topics = (protocol_topics){
        lam_topic_declare(world, &(lam_topic_def){"roll", &roll_table}),
        lam_topic_declare(world, &(lam_topic_def){"briefing"}),
        lam_topic_declare(world, &(lam_topic_def){"recollection", &ledger_other_table}),
        lam_topic_declare(world, &(lam_topic_def){"dossier", &page_table}),
    };
    return topics->roll.id && topics->briefing.id && topics->recollection.id && topics->dossier.id;
}

uint32_t protocol_make_token(const void *address) {
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    const uint64_t hash = lam_hash_uint64((uintptr_t)address, (uint64_t)now.tv_sec);
    return (uint32_t)lam_hash_uint64(hash, (uint64_t)now.tv_nsec) | 1;
}

/* ---- Fingerprints, which are the same on any platform ---- */

static uint64_t fold(uint64_t hash, lam_type type, const void *values, size_t count) {
    return lam_table_hash(lam_type_table(type), values, count, hash);
}

uint32_t protocol_map_fingerprint(const model_map *map) {
    uint64_t hash = lam_hash_bytes((uint64_t)map->columns, map->ground,
                                   (size_t)map->columns * (size_t)map->rows);
    for (uint32_t i = 0; i < map->site_count; i++) {
        hash = fold(hash, LAM_VEC2, &map->sites[i].position, 1);
    }
    return (uint32_t)hash;
}

static uint64_t fold_recipe(uint64_t hash, const char *name, const model_recipe *recipe) {
    const uint32_t wholes[] = {recipe->cost[MODEL_ORE], recipe->cost[MODEL_TIMBER], recipe->makers,
                               recipe->buildings, recipe->techs};
    hash = lam_hash_bytes(hash, name, strlen(name));
    return fold(fold(hash, LAM_UINT32, wholes, LAM_COUNT(wholes)), LAM_FLOAT, &recipe->seconds, 1);
}

static uint64_t fold_kind(uint64_t hash, const model_kind *kind) {
    const model_weapon *weapon = &kind->weapon;
    const uint32_t wholes[] = {kind->class_of, (uint32_t)kind->size, kind->upkeep,   kind->supply,
                               kind->load,     kind->stores,         kind->shelters, kind->vital,
                               kind->gives,    kind->gatherers,      kind->amount};
    const float numbers[] = {kind->health,   kind->armour,       kind->sight,    kind->radius,
                             kind->speed,    kind->gather_time,  weapon->damage, weapon->range,
                             weapon->reload, weapon->shot_speed, weapon->splash};
    hash =
        fold(fold_recipe(hash, kind->name, &kind->recipe), LAM_UINT32, wholes, LAM_COUNT(wholes));
    hash = fold(hash, LAM_FLOAT, numbers, LAM_COUNT(numbers));
    return fold(hash, LAM_FLOAT, weapon->bonus, MODEL_MAX_KINDS);
}

uint32_t protocol_rules_fingerprint(const model_rules *rules) {
    uint64_t hash = rules->supply_limit;
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        hash = fold_kind(hash, &rules->kinds[i]);
    }
    for (const model_tech *tech = rules->techs; tech < rules->techs + rules->tech_count; tech++) {
        const model_effect *effect = &tech->effect;
        const float numbers[] = {effect->damage, effect->armour, effect->range,
                                 effect->speed,  effect->load,   effect->health};
        hash = lam_hash_uint64(fold_recipe(hash, tech->name, &tech->recipe), tech->improves);
        hash = fold(hash, LAM_FLOAT, numbers, LAM_COUNT(numbers));
    }
    return (uint32_t)hash;
}

static uint64_t fold_others(uint64_t hash, const ledger_other *others, uint32_t count) {
    for (const ledger_other *other = others; other < others + count; other++) {
        if (other->thing.id != 0) {
            hash = lam_table_hash(&game_thing_table, &other->thing, 1, hash + other->in_sight);
        }
    }
    return hash;
}

uint32_t protocol_ledger_fingerprint(const ledger *book) {
    uint64_t hash = lam_table_hash(&dispatch_stock_table, &book->state, 1, 0);
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        if (own->told.thing.id != 0) {
            hash = lam_table_hash(&dispatch_own_table, &own->told, 1, hash);
        }
    }
    hash = fold_others(hash, book->foes, book->foe_count);
    return (uint32_t)fold_others(hash, book->wild, book->wild_count);
}

/* ---- Checks. The staff indexes the rules and its charts by what it is told ---- */

static bool is_near_map(lam_vec2 place) {
    return fabsf(place.x) <= 2 * MODEL_MAX_SIDE && fabsf(place.y) <= 2 * MODEL_MAX_SIDE;
}

static const char *check_thing(const staff *office, const game_thing *thing) {
    if (thing->kind >= office->rules.kind_count) {
        return "a thing is of no kind";
    }
    return is_near_map(thing->position) && thing->built >= 0 && thing->built <= 1
               ? NULL
               : "a thing is off the map, or not from 0 to 1 built";
}

static const char *check_own(const staff *office, const dispatch_own *own) {
    if (own->work_count > GAME_MAX_WORKS || !is_near_map(own->order.position)) {
        return "a thing has too many works, or an order off the map";
    }
    for (const game_work *work = own->works; work < own->works + own->work_count; work++) {
        if (work->kind >=
            (work->verb == GAME_RESEARCH ? office->rules.tech_count : office->rules.kind_count)) {
            return "a work is of no kind";
        }
    }
    return check_thing(office, &own->thing);
}

const char *protocol_check(const staff *office, const protocol_topics *topics,
                           const lam_bridge_item *item) {
    const uint32_t topic = item->topic.id;
    if (topic == office->topics.own.id) {
        return check_own(office, item->value);
    }
    if (topic == office->topics.sighting.id) {
        return check_thing(office, &((const dispatch_sighting *)item->value)->thing);
    }
    if (topic == office->topics.event.id) {
        return check_thing(office, &((const game_event *)item->value)->thing);
    }
    if (topic == topics->recollection.id) {
        return check_thing(office, &((const ledger_other *)item->value)->thing);
    }
    if (topic == topics->dossier.id) {
        const uint32_t largest = 1 << 16;
        const protocol_page *page = item->value;
        return page->size > PROTOCOL_PAGE_BYTES || page->total > largest ? "a page is too long"
                                                                         : NULL;
    }
    return NULL;
}
