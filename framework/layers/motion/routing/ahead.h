/* Fetching what coming turns will read of their paths and the walls, which may lie anywhere. It
 * changes nothing but their time. */
#ifndef LAMINA_MOTION_ROUTING_AHEAD_H
#define LAMINA_MOTION_ROUTING_AHEAD_H

#include "trip.h"

#include <lamina/core/ahead.h>
#include <lamina/techniques/space/grid.h>

enum {
    /* Turns ahead. The queue's entry has come two turns later, and says where the points lie. */
    ROUTING_FETCHES_EARLY = 3,
    /* The paths of fewer stay in the cache. */
    ROUTING_LEAST_FETCHED = 1024,
};

typedef struct routing_fetching {
    const lam_path_queue *queue; /* NULL if there is nothing worth fetching */
    const lam_walls *walls;
    const lam_body *bodies;
    lam_state_slot state;
    uint32_t last, earlier; /* whose paths the last two turns sent for: an index from 1, or 0 */
} routing_fetching;

static inline routing_fetching routing_begin_fetching(const lam_self *self) {
    const routing_plan *plan = routing_plan_of(self);
    const navigation *ground = plan->method != LAM_NAVIGATE_STRAIGHT ? *plan->ground : NULL;
    const lam_roster roster = lam_world_roster(self->world);
    if (!ground || roster.count < ROUTING_LEAST_FETCHED) {
        return (routing_fetching){0};
    }
    return (routing_fetching){ground->parts.queue, lam_pathfinder_walls(ground->parts.finder),
                              roster.bodies, plan->state};
}

/* Whether its cruise is likely to end: a look is due, or it is near a turn. None of these can be
 * predicted, so they are summed to make one branch. */
static inline bool routing_will_read_path(const routing_state *state, const lam_body *body,
                                          uint32_t tick) {
    const float near = 2 * ROUTING_NEAR_TURN * body->radius;
    const float gap = lam_vec2_length_squared(lam_vec2_subtract(state->point, body->position));
    const int reasons = (tick >= state->look_at) | (state->cruise == ROUTING_NO_CRUISE) |
                        ((gap <= near * near) & (state->respite == 0));
    return (reasons & (state->mode == ROUTING_PATH)) != 0;
}

/* For each turn. */
LAM_ALWAYS_INLINE void routing_fetch_ahead(const lam_self *self, routing_fetching *fetching) {
    if (fetching->earlier != 0) {
        lam_path_queue_fetch_points(fetching->queue, fetching->earlier - 1);
    }
    fetching->earlier = fetching->last;
    fetching->last = 0;
    lam_ahead coming;
    if (fetching->queue && lam_self_look_ahead(self, ROUTING_FETCHES_EARLY, &coming) &&
        routing_will_read_path((const void *)(coming.state + fetching->state.offset), coming.body,
                               self->tick)) {
        const uint32_t index = (uint32_t)(coming.body - fetching->bodies);
        lam_path_queue_fetch_entry(fetching->queue, index);
        lam_grid_walls_prefetch(fetching->walls, coming.body->position, 8 * coming.body->radius);
        fetching->last = index + 1;
    }
}

#endif
