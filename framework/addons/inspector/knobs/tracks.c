/* The traits and the other numbers of one agent. */
#include "bank.h"

#include <lamina/base/number.h>
#include <lamina/core/agent.h>
#include <lamina/core/fact.h>
#include <lamina/core/inventory.h>
#include <lamina/core/standard.h>

#include <string.h>

static bool is_number(const lam_listing *fact) {
    static const lam_type types[] = {LAM_FLOAT, LAM_BOOL, LAM_INT, LAM_UINT32};
    bool found = fact->table == lam_percept_table();
    for (uint32_t i = 0; i < LAM_COUNT(types); i++) {
        found |= fact->table == lam_type_table(types[i]);
    }
    return found && fact->count == 1;
}

/* Any other fact that the game may write came with the archetype. */
static bool is_declared(const lam_world *world, const char *name) {
    for (lam_listing fact = {LAM_LISTED_FACTS}; lam_world_next_listed(world, &fact);) {
        if (strcmp(fact.name, name) == 0) {
            return true;
        }
    }
    return false;
}

double lami_track_value(const lami_track *track, const lam_world *world, lam_agent agent) {
    const lam_table *table = lam_fact_inspect(world, agent, track->fact).table;
    const void *value = table ? lam_fact_get(world, agent, track->fact, table) : NULL;
    if (!value) {
        return (double)NAN;
    }
    if (table == lam_percept_table()) {
        const lam_percept *percept = value;
        return (double)(percept->known ? percept->distance : NAN);
    }
    switch (table->fields[0].type) {
    case LAM_FLOAT:
        return (double)*(const float *)value;
    case LAM_BOOL:
        return *(const bool *)value;
    case LAM_INT:
        return *(const int32_t *)value;
    case LAM_UINT32:
        return *(const uint32_t *)value;
    default:
        return (double)NAN;
    }
}

static void add_track(lami_tracks *tracks, const lam_world *world, const lam_listing *fact) {
    if (tracks->count == LAMI_TRACKS) {
        tracks->left_out++;
        return;
    }
    lami_track *track = &tracks->items[tracks->count++];
    *track = (lami_track){.fact = lam_fact_find(world, fact->name)};
    lam_format(track->name.text, sizeof track->name.text, "%s%s", fact->name,
               fact->table == lam_percept_table() ? ".distance" : "");
    track->is_trait =
        fact->table == lam_type_table(LAM_FLOAT) && !is_declared(world, fact->name) &&
        strcmp(lam_fact_inspect(world, tracks->agent, track->fact).writer, "game") == 0;
    track->first_value = lami_track_value(track, world, tracks->agent);
}

void lami_tracks_follow(lami_tracks *tracks, uint32_t index, const lam_world *world,
                        lam_agent agent) {
    const bool exists = lam_agent_exists(world, agent);
    const lam_listing first = {LAM_LISTED_FACTS, .archetype = lam_agent_archetype(world, agent)};
    uint64_t shape = 0;
    for (lam_listing fact = first; exists && lam_world_next_listed(world, &fact);) {
        shape = lam_hash_uint64(shape, lam_fact_find(world, fact.name).id);
    }
    if (index == tracks->world && lam_agent_equal(agent, tracks->agent) && shape == tracks->shape) {
        return;
    }
    tracks->world = index;
    tracks->agent = agent;
    tracks->shape = shape;
    tracks->count = tracks->left_out = 0;
    for (lam_listing fact = first; exists && lam_world_next_listed(world, &fact);) {
        if (is_number(&fact)) {
            add_track(tracks, world, &fact);
        }
    }
}
