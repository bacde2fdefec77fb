/* A world keeps no index of the game's ids, so this makes one: an open hash table. */
#include "codec.h"

#include <string.h>

typedef struct lami_roll_entry {
    uint64_t id; /* 0 is a free place */
    lam_agent agent;
} lami_roll_entry;

static lami_roll_entry *place_of(const lami_roll *roll, uint64_t id) {
    uint32_t at = (uint32_t)lam_hash_uint64(0, id) & (roll->size - 1);
    while (roll->entries[at].id != 0 && roll->entries[at].id != id) {
        at = (at + 1) & (roll->size - 1);
    }
    return &roll->entries[at];
}

static bool fill(lami_roll *roll) {
    const lam_roster roster = lam_world_roster(roll->world);
    roll->size = 2;
    while (roll->size < 2 * roster.count) {
        roll->size *= 2;
    }
    if (!lam_reserve(lam_world_allocator(roll->world), &roll->entries, &roll->capacity, roll->size,
                     sizeof *roll->entries)) {
        return false;
    }
    memset(roll->entries, 0, roll->size * sizeof *roll->entries);
    for (uint32_t i = 0; i < roster.count; i++) {
        const uint64_t id = lam_agent_id(roll->world, roster.agents[i]);
        lami_roll_entry *entry = id != 0 ? place_of(roll, id) : NULL;
        if (entry && entry->id == 0) {
            *entry = (lami_roll_entry){id, roster.agents[i]};
        }
    }
    return true;
}

bool lami_roll_find(lami_roll *roll, uint64_t id, lam_agent *agent) {
    roll->is_current = roll->is_current || fill(roll);
    *agent = roll->is_current ? place_of(roll, id)->agent : (lam_agent){0};
    return roll->is_current;
}

void lami_roll_release(lami_roll *roll) {
    lam_release(lam_world_allocator(roll->world), roll->entries, roll->capacity,
                sizeof *roll->entries);
    *roll = (lami_roll){roll->world};
}
