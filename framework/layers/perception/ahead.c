/* Fetching what a coming turn will read of the world around it: the bodies that it remembers, and
 * its part of the index and the walls. A large world would otherwise mostly wait for those. */
#include "senses.h"

#include <lamina/core/ahead.h>
#include <lamina/techniques/space/grid.h>
#include <lamina/techniques/space/spatial_view.h>

enum {
    /* With fewer, where the index's cells start is near enough to read at once. */
    AGENTS_TO_FETCH_CELLS = 49152,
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

static void fetch_place(const lam_self *self, const percept_plan *percept, surroundings *around,
                        const lam_body *body) {
    const lam_spatial *index = index_of(self, around);
    const lam_spatial_filter circle = {body->position, percept->range, percept->tags};
    lam_ahead later;
    if (around->roster.count >= AGENTS_TO_FETCH_CELLS && lam_self_look_ahead(self, 2, &later)) {
        lam_spatial_prefetch_cells(
            index, &(lam_spatial_filter){later.body->position, circle.radius, circle.tags});
    }
    lam_spatial_prefetch_items(index, &circle);
    if (!percept->through_walls && around->walls != NULL) {
        lam_grid_walls_prefetch(around->walls, circle.center, circle.radius);
    }
}

void lami_senses_fetch_ahead(const lam_self *self, surroundings *around) {
    const perception_plan *plan = self->plan;
    lam_ahead next; /* one turn is long enough for anything to come */
    if (!lam_self_look_ahead(self, 1, &next)) {
        return;
    }
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        const percept_plan *percept = &plan->percepts[i];
        if (scans_in_each_update(percept)) {
            fetch_subjects(percept, &around->roster, next.state);
            fetch_place(self, percept, around, next.body);
        }
    }
}
