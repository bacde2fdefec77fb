/* Fetching what coming turns will read of their paths, which may lie anywhere. */
#include "trip.h"

#include <lamina/core/ahead.h>

enum {
    /* Turns ahead. The queue's entry has come two turns later, and says where the points lie. */
    EARLY = 3,
    /* The paths of fewer stay in the cache. */
    LEAST_AGENTS = 1024,
};

routing_fetching lami_routing_begin_fetching(const lam_self *self) {
    const routing_plan *plan = routing_plan_of(self);
    const navigation *ground = plan->method != LAM_NAVIGATE_STRAIGHT ? *plan->ground : NULL;
    const lam_roster roster = lam_world_roster(self->world);
    if (!ground || roster.count < LEAST_AGENTS) {
        return (routing_fetching){0};
    }
    return (routing_fetching){ground->parts.queue, roster.bodies, plan->state};
}

/* Whether its cruise is likely to end: a look is due, or it is near a turn. None of these can be
 * predicted, so they are summed to make one branch. */
static inline bool will_read_path(const routing_state *state, const lam_body *body, uint32_t tick) {
    const float near = 2 * ROUTING_NEAR_TURN * body->radius;
    const float gap = lam_vec2_length_squared(lam_vec2_subtract(state->point, body->position));
    const int reasons = (tick >= state->look_at) + (state->cruise == ROUTING_NO_CRUISE) +
                        (gap <= near * near) * (state->respite == 0);
    return reasons * (state->mode == ROUTING_PATH) > 0;
}

void lami_routing_fetch_ahead(const lam_self *self, routing_fetching *fetching) {
    if (fetching->earlier != 0) {
        lam_path_queue_fetch_points(fetching->queue, fetching->earlier - 1);
    }
    fetching->earlier = fetching->last;
    fetching->last = 0;
    lam_ahead coming;
    if (!lam_self_look_ahead(self, EARLY, &coming)) {
        return;
    }
    if (will_read_path((const void *)(coming.state + fetching->state.offset), coming.body,
                       self->tick)) {
        const uint32_t index = (uint32_t)(coming.body - fetching->bodies);
        lam_path_queue_fetch_entry(fetching->queue, index);
        fetching->last = index + 1;
    }
}
