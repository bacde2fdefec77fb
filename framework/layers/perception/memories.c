/* A percept's bounded store of memories: finding, admitting and forgetting. */
#include "memories.h"

#include <string.h>

mind lami_senses_open(lam_self *self, const percept_plan *plan) {
    return open_mind(self, plan, cadence_of(self, &plan->timing));
}

static uint32_t locate(const mind *owner, lam_agent subject) {
    const uint64_t order = subject_order(subject);
    uint32_t low = 0;
    uint32_t high = owner->state->count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (subject_order(owner->memories[middle].subject) < order) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

memory *lami_senses_find(const mind *owner, lam_agent subject) {
    const uint32_t place = locate(owner, subject);
    if (place < owner->state->count && lam_agent_equal(owner->memories[place].subject, subject)) {
        return &owner->memories[place];
    }
    return NULL;
}

worth lami_senses_claim(const mind *owner, const memory *item) {
    if (!item->present) {
        return (worth){item->hold == HOLD_ORDINARY ? TIER_FADING : TIER_LASTING,
                       -memory_strength(owner->plan, item, owner->self->tick)};
    }
    const bool by_impact = owner->plan->rank == LAM_RANK_SOONEST;
    worth claim = memory_rank(owner, item, by_impact ? memory_impact(owner, item) : LAM_NEVER);
    claim.tier += item->hold == HOLD_IMPORTANT ? TIER_IMPORTANT : TIER_PRESENT;
    return claim;
}

/* Lasting memories must outlive a passing crowd, yet not leave the agent blind to it: they are safe
 * while they fill no more than half the store. */
memory *lami_senses_weakest(const mind *owner, worth *bar) {
    const uint32_t count = owner->state->count;
    uint32_t lasting = 0;
    for (uint32_t i = 0; i < count; i++) {
        lasting += owner->memories[i].hold != HOLD_ORDINARY;
    }
    const bool lasting_are_safe = lasting <= owner->plan->capacity / 2;
    memory *weakest = owner->memories;
    worth least = {TIER_SAFE, 0};
    for (uint32_t i = 0; i < count; i++) {
        memory *item = &owner->memories[i];
        if (item->hold != HOLD_ORDINARY && lasting_are_safe) {
            continue;
        }
        const worth claim = lami_senses_claim(owner, item);
        if (worth_exceeds(least, claim)) {
            least = claim;
            weakest = item;
        }
    }
    *bar = worth_defended(owner->plan, least);
    return weakest;
}

memory *lami_senses_insert(const mind *owner, const memory *item) {
    const uint32_t place = locate(owner, item->subject);
    const uint32_t later = owner->state->count++ - place;
    memmove(&owner->memories[place + 1], &owner->memories[place], later * sizeof(memory));
    owner->memories[place] = *item;
    if (owner->causes != NULL) {
        memmove(&owner->causes[place + 1], &owner->causes[place], later * sizeof(lam_cause));
        owner->causes[place] = (lam_cause){0};
    }
    return &owner->memories[place];
}

memory *lami_senses_admit(const mind *owner, const memory *item) {
    if (owner->state->count == owner->plan->capacity) {
        worth bar;
        memory *weakest = lami_senses_weakest(owner, &bar);
        if (!worth_exceeds(lami_senses_claim(owner, item), bar)) {
            return NULL;
        }
        lami_senses_forget(owner, weakest);
        lami_senses_sweep(owner);
    }
    return lami_senses_insert(owner, item);
}

void lami_senses_lose(const mind *owner, memory *item) {
    if (item->known && owner->plan->events) {
        lami_senses_announce(owner, item, LAM_TOPIC_LOST);
    }
    item->known = false;
    item->due = 0;
}

void lami_senses_forget(const mind *owner, memory *item) {
    lami_senses_lose(owner, item);
    item->sensed = 0;
}

void lami_senses_sweep(const mind *owner) {
    const uint32_t count = owner->state->count;
    uint32_t kept = 0;
    while (kept < count && owner->memories[kept].sensed != 0) {
        kept++;
    }
    for (uint32_t i = kept; i < count; i++) {
        if (owner->memories[i].sensed != 0) {
            if (owner->causes != NULL) {
                owner->causes[kept] = owner->causes[i];
            }
            owner->memories[kept++] = owner->memories[i];
        }
    }
    memset(&owner->memories[kept], 0, (count - kept) * sizeof(memory));
    owner->state->count = kept;
}
