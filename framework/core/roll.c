#include <lamina/core/roll.h>
#include <lamina/core/world.h>

#include <string.h>

typedef struct roll_entry {
    uint64_t id;
    lam_agent agent;
} roll_entry;

/* One call's things, and an open hash table of their indices. */
typedef struct roll_list {
    roll_entry *entries;
    uint32_t *slots; /* an index plus one, or 0 */
    uint32_t count;
    uint32_t mask; /* of the slots in use, so that a short list clears few */
} roll_list;

struct lam_roll {
    lam_world *world;
    uint32_t capacity;
    roll_list now;
    roll_list spare; /* where the next is made, so that a refused one changes nothing */
};

/* A power of two, and at most half full. */
static uint32_t slots_for(uint32_t count) {
    uint32_t slots = 2;
    while (slots < 2 * count) {
        slots *= 2;
    }
    return slots;
}

static bool open_list(const lam_roll *roll, roll_list *list) {
    const lam_allocator *allocator = lam_world_allocator(roll->world);
    list->entries = lam_allocate(allocator, roll->capacity, sizeof *list->entries);
    list->slots = lam_allocate(allocator, slots_for(roll->capacity), sizeof *list->slots);
    return list->entries && list->slots;
}

static void close_list(const lam_roll *roll, const roll_list *list) {
    const lam_allocator *allocator = lam_world_allocator(roll->world);
    lam_release(allocator, list->entries, roll->capacity, sizeof *list->entries);
    lam_release(allocator, list->slots, slots_for(roll->capacity), sizeof *list->slots);
}

/* The slot that has the id, or the empty one that would. */
static uint32_t slot_of(const roll_list *list, uint64_t id) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    uint32_t slot = (uint32_t)(((id ^ id >> 32) * golden_ratio) >> 32) & list->mask;
    while (list->slots[slot] != 0 && list->entries[list->slots[slot] - 1].id != id) {
        slot = (slot + 1) & list->mask;
    }
    return slot;
}

/* Makes the spare list's first entries the roll. NULL, or else an entry that repeats an id. */
static const roll_entry *adopt_spare(lam_roll *roll, uint32_t count) {
    roll_list next = {roll->spare.entries, roll->spare.slots, count, slots_for(count) - 1};
    memset(next.slots, 0, ((size_t)next.mask + 1) * sizeof *next.slots);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *slot = &next.slots[slot_of(&next, next.entries[i].id)];
        if (*slot != 0) {
            return &next.entries[i];
        }
        *slot = i + 1;
    }
    roll->spare = roll->now;
    roll->now = next;
    return NULL;
}

lam_roll *lam_roll_create(lam_world *world, uint32_t capacity) {
    if (!world || capacity == 0 || capacity > LAM_MAX_AGENTS) {
        lam_world_report(world, LAM_INVALID, "a roll's capacity must be from 1 to %d, not %u",
                         LAM_MAX_AGENTS, capacity);
        return NULL;
    }
    lam_roll *roll = lam_allocate(lam_world_allocator(world), 1, sizeof *roll);
    if (roll) {
        *roll = (lam_roll){world, capacity};
        if (open_list(roll, &roll->now) && open_list(roll, &roll->spare)) {
            return roll;
        }
    }
    lam_roll_destroy(roll);
    lam_world_report(world, LAM_NO_MEMORY, "out of memory for a roll");
    return NULL;
}

void lam_roll_destroy(lam_roll *roll) {
    if (roll) {
        close_list(roll, &roll->now);
        close_list(roll, &roll->spare);
        lam_release(lam_world_allocator(roll->world), roll, 1, sizeof *roll);
    }
}

lam_status lam_roll_call(lam_roll *roll, const uint64_t *ids, uint32_t count) {
    if (!roll) {
        return LAM_INVALID;
    }
    lam_error error;
    if (lam_list_check("count", count > 0 ? ids : NULL, count, roll->capacity, &error) != LAM_OK) {
        return lam_world_report(roll->world, error.status, "a roll call: %s", error.message);
    }
    for (uint32_t i = 0; i < count; i++) {
        roll->spare.entries[i] = (roll_entry){ids[i], lam_roll_agent(roll, ids[i])};
    }
    const roll_entry *twice = adopt_spare(roll, count);
    if (twice) {
        return lam_world_report(roll->world, LAM_INVALID, "a roll call has the id %llu twice",
                                (unsigned long long)twice->id);
    }
    for (uint32_t i = 0; i < roll->spare.count; i++) {
        const roll_entry *old = &roll->spare.entries[i];
        if (lam_roll_find(roll, old->id) == count && lam_agent_exists(roll->world, old->agent)) {
            lam_agent_remove(roll->world, old->agent);
        }
    }
    return LAM_OK;
}

lam_agent lam_roll_place(lam_roll *roll, uint32_t index, lam_archetype archetype,
                         const lam_body *body, bool *is_new) {
    if (is_new) {
        *is_new = false;
    }
    if (index >= lam_roll_count(roll) || !body) {
        lam_world_report(roll ? roll->world : NULL, LAM_INVALID,
                         "placing thing %u needs a body, and an index below the %u last called",
                         index, lam_roll_count(roll));
        return (lam_agent){0};
    }
    lam_world *world = roll->world;
    roll_entry *entry = &roll->now.entries[index];
    if (lam_agent_exists(world, entry->agent)) {
        if (lam_agent_archetype(world, entry->agent).id == archetype.id) {
            return lam_agent_set_body(world, entry->agent, body) == LAM_OK ? entry->agent
                                                                           : (lam_agent){0};
        }
        lam_agent_remove(world, entry->agent);
    }
    entry->agent = lam_agent_spawn(world, archetype, body);
    if (!lam_agent_is_null(entry->agent)) {
        lam_agent_set_id(world, entry->agent, entry->id);
        if (is_new) {
            *is_new = true;
        }
    }
    return entry->agent;
}

uint32_t lam_roll_count(const lam_roll *roll) {
    return roll ? roll->now.count : 0;
}

uint32_t lam_roll_find(const lam_roll *roll, uint64_t id) {
    const uint32_t found = roll ? roll->now.slots[slot_of(&roll->now, id)] : 0;
    return found != 0 ? found - 1 : lam_roll_count(roll);
}

lam_agent lam_roll_agent(const lam_roll *roll, uint64_t id) {
    return lam_roll_agent_at(roll, lam_roll_find(roll, id));
}

lam_agent lam_roll_agent_at(const lam_roll *roll, uint32_t index) {
    return index < lam_roll_count(roll) ? roll->now.entries[index].agent : (lam_agent){0};
}

void lam_roll_transfer(lam_roll *roll, lam_archive *archive) {
    static const lam_field fields[] = {
        LAM_FIELD(roll_entry, id, LAM_UINT64),
        LAM_FIELD(roll_entry, agent, LAM_HANDLE),
    };
    static const lam_table table = LAM_TABLE(roll_entry, fields);
    if (!roll) {
        lam_archive_fail(archive, LAM_INVALID, "the roll is NULL");
        return;
    }
    const uint32_t count = lam_archive_count(archive, roll->now.count, roll->capacity);
    if (!lam_archive_is_loading(archive)) {
        lam_archive_values(archive, &table, roll->now.entries, count);
        return;
    }
    memset(roll->spare.entries, 0, count * sizeof *roll->spare.entries);
    lam_archive_values(archive, &table, roll->spare.entries, count);
    if (lam_archive_is_ok(archive) && adopt_spare(roll, count)) {
        lam_archive_fail(archive, LAM_BAD_DATA, "a roll has an id twice");
    }
}
