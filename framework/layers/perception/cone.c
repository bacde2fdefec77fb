/* The outline of what a percept of sight takes in. */
#include "memories.h"

#include <lamina/layers/perception/cone.h>

#include <string.h>

static const percept_plan *find_sight(const perception_plan *plan, const char *name) {
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        if (plan->percepts[i].sense == LAM_SENSE_SIGHT &&
            strcmp(plan->percepts[i].text, name) == 0) {
            return &plan->percepts[i];
        }
    }
    return NULL;
}

uint32_t lam_perception_cone(const lam_world *world, lam_agent agent, const char *percept,
                             lam_vec2 *points, uint32_t capacity) {
    lam_view view;
    if (!percept || !points || capacity < 3 || !lam_agent_body(world, agent) ||
        !lam_agent_view(world, agent, lam_perception_layer(), &view) || !view.running) {
        return 0;
    }
    const percept_plan *plan = find_sight(view.plan, percept);
    if (!plan) {
        return 0;
    }
    const percept_state *state = (const void *)(view.state + plan->state.offset);
    const float reach = plan->range * (1 - lami_senses_shifted(plan->threshold, state->shifts,
                                                               lam_world_tick(world)));
    if (!(reach > 0)) {
        return 0;
    }
    const float angle = plan->angle > 0 ? plan->angle : LAM_TAU;
    points[0] = view.body->position;
    for (uint32_t i = 1; i < capacity; i++) {
        const float turn = angle * ((float)(i - 1) / (float)(capacity - 2) - 0.5f);
        const lam_vec2 ray = lam_vec2_scale(lam_vec2_from_angle(view.body->heading + turn), reach);
        lam_hit hit;
        const bool is_cut =
            !plan->through_walls &&
            lam_walls_cast(lam_world_walls(world), lam_world_plane(world), points[0], ray, &hit);
        points[i] = lam_vec2_advance(points[0], ray, is_cut ? hit.share : 1);
    }
    return capacity;
}
