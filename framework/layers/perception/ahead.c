/* Fetching what a coming turn will read of the world around it: the bodies that it remembers, and
 * its part of the index. Waiting for those would otherwise be a third of a turn. */
#include "senses.h"

#include <lamina/core/ahead.h>
#include <lamina/techniques/space/spatial_view.h>

enum {
    /* Near enough that the agent's own rows have come, and far enough for the rest to. */
    TURNS_AHEAD = 2,
    /* The bodies and the index of fewer stay in the cache. */
    LEAST_AGENTS = 1024,
};

/* Fetching for a rarer scan would mostly be wasted, and might build an index that none needs. */
static bool scans_in_each_update(const percept_plan *percept) {
    return percept->timing.polled && percept->timing.updates == 1 && percept->timing.when == NULL &&
           (percept->sense == LAM_SENSE_TOUCH ||
            (percept->sense == LAM_SENSE_SIGHT && percept->range > 0));
}

/* An empty place names index 0, and fetching that costs less than a branch. */
static void fetch_subjects(const percept_plan *percept, const lam_roster *roster,
                           const uint8_t *state) {
    const memory *memories = (const void *)(state + percept->memories.offset);
    for (uint32_t i = 0; i < percept->capacity && i < FEW_MEMORIES; i++) {
        const uint32_t index = memories[i].subject.index;
        if (index < roster->count) {
            lam_prefetch(&roster->agents[index], 1);
            prefetch_body(&roster->bodies[index]);
        }
    }
}

void lami_senses_fetch_ahead(const lam_self *self, const lam_roster *roster) {
    const perception_plan *plan = self->plan;
    lam_ahead agent;
    if (roster->count < LEAST_AGENTS || !lam_self_look_ahead(self, TURNS_AHEAD, &agent)) {
        return;
    }
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        const percept_plan *percept = &plan->percepts[i];
        if (scans_in_each_update(percept)) {
            const lam_spatial_filter around = {agent.body->position, percept->range, percept->tags};
            fetch_subjects(percept, roster, agent.state);
            lam_spatial_prefetch(lam_world_index(self->world), &around);
        }
    }
}
