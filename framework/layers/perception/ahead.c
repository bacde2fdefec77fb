/* Fetching what a coming turn will read of the world around it: the bodies that it remembers, and
 * its part of the index and the walls. A large world would otherwise mostly wait for those. */
#include "senses.h"

#include <lamina/core/ahead.h>
#include <lamina/techniques/space/grid.h>
#include <lamina/techniques/space/spatial_view.h>

enum {
    /* Turns ahead. An agent's own rows have come by the first, and its cells by the second. */
    EARLY = 3,
    LATE = 1,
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
    lam_ahead early, late;
    if (roster->count < LEAST_AGENTS || !lam_self_look_ahead(self, EARLY, &early) ||
        !lam_self_look_ahead(self, LATE, &late)) {
        return;
    }
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        const percept_plan *percept = &plan->percepts[i];
        if (!scans_in_each_update(percept)) {
            continue;
        }
        const lam_spatial *index = lam_world_index(self->world);
        lam_spatial_filter around = {early.body->position, percept->range, percept->tags};
        fetch_subjects(percept, roster, early.state);
        lam_spatial_prefetch_cells(index, &around);
        around.center = late.body->position;
        lam_spatial_prefetch_items(index, &around);
        if (!percept->through_walls) {
            lam_grid_walls_prefetch(lam_world_walls(self->world), around.center, around.radius);
        }
    }
}
