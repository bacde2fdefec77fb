#include "world.h"

#include <lamina/core/inventory.h>

static uint32_t count_of(const lam_world *world, const lam_listing *listing) {
    const lam_listed what = listing->what;
    if (what == LAM_LISTED_FACTS && listing->archetype.id != 0) {
        const lami_archetype *archetype = lami_archetype_of(world, listing->archetype);
        return archetype ? archetype->fact_count : 0;
    }
    const uint32_t counts[] = {
        [LAM_LISTED_FACTS] = world->fact_count,
        [LAM_LISTED_TOPICS] = world->bus.topic_count,
        [LAM_LISTED_SIGNALS] = world->signal_count,
        [LAM_LISTED_TAGS] = world->tag_count,
        [LAM_LISTED_RESOURCES] = world->holding_count,
        [LAM_LISTED_CODE] = world->holding_count,
        [LAM_LISTED_ARCHETYPES] = world->archetype_count,
    };
    return (uint32_t)what < LAM_COUNT(counts) ? counts[what] : 0;
}

static bool take_holding(const lam_world *world, const lami_holding *holding, lam_listing *item) {
    item->name = holding->def.name;
    item->kind = holding->def.kind;
    item->data = holding->def.data;
    return (!item->only_kind || strcmp(item->only_kind, item->kind) == 0) &&
           holding ==
               lami_holding_find(world, item->what == LAM_LISTED_CODE, item->kind, item->name);
}

static bool take_fact(const lami_fact *fact, lam_listing *item) {
    item->name = fact->name;
    item->table = fact->table;
    item->count = fact->slot.count;
    return fact->fact.id != 0 && fact->writer != LAMI_BY_GROUP;
}

/* False if the one at that index is not listed. */
static bool take(const lam_world *world, uint32_t index, lam_listing *item) {
    switch (item->what) {
    case LAM_LISTED_FACTS:
        if (item->archetype.id != 0) {
            return take_fact(&lami_archetype_of(world, item->archetype)->facts[index], item);
        }
        item->name = world->facts[index].name;
        item->table = world->facts[index].table;
        item->count = world->facts[index].count;
        return item->table != NULL;
    case LAM_LISTED_TOPICS:
        item->name = world->bus.topics[index]->name;
        item->table = world->bus.topics[index]->shape.table;
        return true;
    case LAM_LISTED_SIGNALS:
        item->name = world->signals[index]->name;
        item->table = world->signals[index]->shape.table;
        item->blend = world->signals[index]->blend;
        return true;
    case LAM_LISTED_TAGS:
        item->name = world->tags[index];
        return true;
    case LAM_LISTED_ARCHETYPES:
        item->name = lam_archetype_name(world, (lam_archetype){index + 1});
        return true;
    default:
        return take_holding(world, &world->holdings[index], item);
    }
}

bool lam_world_next_listed(const lam_world *world, lam_listing *listing) {
    while (world && listing && listing->next < count_of(world, listing)) {
        lam_listing item = {listing->what, listing->only_kind, listing->archetype, ++listing->next,
                            .kind = ""};
        if (take(world, item.next - 1, &item)) {
            *listing = item;
            return true;
        }
    }
    return false;
}
