/* Fetching what the next turns will read. Waiting for memory would otherwise be half of a turn. */
#include "senses.h"

enum {
    /* The processor follows a longer array by itself. */
    MOST_FETCHED = 8
};

static uint32_t fetched_of(const percept_plan *percept) {
    return percept->capacity < MOST_FETCHED ? percept->capacity : MOST_FETCHED;
}

/* Nothing here is aligned, so its last byte may be on a line more. */
static inline void fetch(const void *start, size_t size) {
    lam_prefetch(start, size);
    lam_prefetch((const uint8_t *)start + size - 1, 1);
}

static void fetch_rows(const perception_plan *plan, const lam_ahead *agent) {
    fetch(agent->body, sizeof(lam_body));
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        const percept_plan *percept = &plan->percepts[i];
        fetch(agent->facts + percept->fact.slot.offset, sizeof(lam_percept));
        lam_prefetch(agent->state + percept->state.offset, 1);
        fetch(agent->state + percept->memories.offset, fetched_of(percept) * sizeof(memory));
    }
}

/* An empty place names index 0, and fetching that costs less than a branch. */
static void fetch_subjects(const perception_plan *plan, const lam_roster *roster,
                           const uint8_t *state) {
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        const percept_plan *percept = &plan->percepts[i];
        const memory *memories = (const void *)(state + percept->memories.offset);
        for (uint32_t j = 0; percept->timing.polled && j < fetched_of(percept); j++) {
            const uint32_t index = memories[j].subject.index;
            if (index < roster->count) {
                lam_prefetch(&roster->agents[index], 1);
                fetch(&roster->bodies[index], sizeof(lam_body));
            }
        }
    }
}

void lami_senses_fetch_ahead(const lam_self *self, lookahead *ahead) {
    const perception_plan *plan = self->plan;
    const uint8_t **slot = &ahead->states[ahead->turns++ % LAM_COUNT(ahead->states)];
    if (*slot != NULL) {
        fetch_subjects(plan, &ahead->roster, *slot);
        *slot = NULL;
    }
    if (lam_self_look_ahead(self, &ahead->furthest)) {
        fetch_rows(plan, &ahead->furthest);
        *slot = ahead->furthest.state;
    }
}

lookahead lami_senses_begin_ahead(const lam_self *self) {
    lookahead ahead = {.roster = lam_world_roster(self->world)};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(ahead.states); i++) {
        lami_senses_fetch_ahead(self, &ahead);
    }
    return ahead;
}
