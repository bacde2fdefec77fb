/* Fetching what the next turns will read. Waiting for memory would otherwise be half of a turn. */
#include "senses.h"

#include <lamina/techniques/space/spatial_view.h>

enum {
    /* The processor follows a longer array by itself. */
    MOST_FETCHED = 8,
    /* The index of fewer stays in the cache. */
    LEAST_AGENTS = 1024,
};

/* In each update; fetching for a rarer turn would mostly be wasted. */
static bool is_scanned(const percept_plan *percept) {
    return percept->timing.polled && percept->timing.updates == 1 &&
           (percept->sense == LAM_SENSE_SIGHT || percept->sense == LAM_SENSE_TOUCH);
}

static uint32_t fetched_of(const percept_plan *percept) {
    return percept->capacity < MOST_FETCHED ? percept->capacity : MOST_FETCHED;
}

static void fetch_rows(const perception_plan *plan, const lam_ahead *agent) {
    prefetch_all(agent->body, sizeof(lam_body));
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        const percept_plan *percept = &plan->percepts[i];
        prefetch_all(agent->facts + percept->fact.slot.offset, sizeof(lam_percept));
        lam_prefetch(agent->state + percept->state.offset, 1);
        prefetch_all(agent->state + percept->memories.offset, fetched_of(percept) * sizeof(memory));
    }
}

/* An empty place names index 0, and fetching that costs less than a branch. */
static void fetch_subjects(const percept_plan *percept, const lam_roster *roster,
                           const uint8_t *state) {
    const memory *memories = (const void *)(state + percept->memories.offset);
    for (uint32_t i = 0; i < fetched_of(percept); i++) {
        const uint32_t index = memories[i].subject.index;
        if (index < roster->count) {
            lam_prefetch(&roster->agents[index], 1);
            prefetch_all(&roster->bodies[index], sizeof(lam_body));
        }
    }
}

static void fetch_surroundings(const perception_plan *plan, const lookahead *ahead,
                               const lam_ahead *agent) {
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        const percept_plan *percept = &plan->percepts[i];
        if (!is_scanned(percept)) {
            continue;
        }
        fetch_subjects(percept, &ahead->roster, agent->state);
        if (ahead->index != NULL && percept->range > 0) {
            lam_spatial_prefetch(
                ahead->index,
                &(lam_spatial_filter){agent->body->position, percept->range, percept->tags});
        }
    }
}

void lami_senses_fetch_ahead(const lam_self *self, lookahead *ahead) {
    const perception_plan *plan = self->plan;
    lam_ahead *slot = &ahead->coming[ahead->turns++ % LAM_COUNT(ahead->coming)];
    if (slot->body != NULL) {
        fetch_surroundings(plan, ahead, slot);
        slot->body = NULL;
    }
    if (lam_self_look_ahead(self, &ahead->furthest)) {
        fetch_rows(plan, &ahead->furthest);
        *slot = ahead->furthest;
    }
}

lookahead lami_senses_begin_ahead(const lam_self *self) {
    const perception_plan *plan = self->plan;
    lookahead ahead = {.roster = lam_world_roster(self->world)};
    /* Asking for the index may build it, so that is left alone unless a scan is likely to. */
    for (uint32_t i = 0; i < plan->percept_count && ahead.roster.count >= LEAST_AGENTS; i++) {
        const percept_plan *percept = &plan->percepts[i];
        if (is_scanned(percept) && percept->range > 0 && percept->timing.when == NULL) {
            ahead.index = lam_world_index(self->world);
        }
    }
    for (uint32_t i = 0; i < 2 * LAM_COUNT(ahead.coming); i++) {
        lami_senses_fetch_ahead(self, &ahead);
    }
    return ahead;
}
