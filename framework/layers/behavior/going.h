/* The action "go", which "use" runs within itself. */
#ifndef LAMINA_LAYERS_BEHAVIOR_GOING_H
#define LAMINA_LAYERS_BEHAVIOR_GOING_H

#include "actions.h"

#include <float.h>

/* Each is none where the archetype has no such bool. */
typedef struct motion_flags {
    lam_slot arrived, stuck, unreachable;
    bool minds_walls;
} motion_flags;

/* The state of "go" and "patrol" begins with this. */
typedef struct journey {
    bool stuck; /* or as near as it can come to a place that is out of reach */
    bool arrived;
    lam_cause news; /* of motion's last message */
} journey;

typedef struct go_plan {
    lam_move_def move; /* first, as in the other moving actions */
    motion_flags motion;
} go_plan;

typedef struct go_state {
    journey leg;
    bool at_rest;
    lam_vec2 place; /* of the last goal */
    /* How far off motion last said that it had arrived, and the tick at which that last held. */
    float settled_at;
    uint32_t settled_tick;
} go_state;

static inline bool has_same_bits(const lam_vec2 *first, const lam_vec2 *second) {
    uint64_t bits[2];
    memcpy(&bits[0], first, sizeof *first);
    memcpy(&bits[1], second, sizeof *second);
    return bits[0] == bits[1];
}

static inline uint32_t bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

extern const lam_table lami_go_table;

void lami_go_bind(lam_builder *builder, const lam_action_setup *setup);
lam_result lami_go(lam_self *self, const lam_activity *activity);

/* Motion is sent a little further in than counts as arrived, since it may stop right at the edge.
 */
static const float arrival_share = 0.9f;

/* The margin is by the agent's size, or a long reach to a building would end inside its wall. */
static inline float reach_within(float reach, float size) {
    return reach - (1 - arrival_share) * lam_min(reach, size);
}

static inline float inner_reach(const lam_self *self, float reach) {
    return reach_within(reach, lam_or_default(self->body->radius, reach));
}

/* If the agent is well short of the place that it last made for, with no word from motion, stores
 * the distance of the goal that lami_go() would set, having changed nothing else. */
static inline bool is_on_its_way(const lam_self *self, const go_plan *plan, const go_state *state,
                                 const lam_vec2 *place, float *distance) {
    /* Enough to cover the rounding of a square root, which is then not needed. */
    const float margin = 1.001f;
    const float radius = self->body->radius;
    if (state->leg.arrived || state->leg.stuck || bits_of_float(state->settled_at) != 0 ||
        !has_same_bits(&state->place, place) || !(radius > 0)) {
        return false;
    }
    const float reach = bits_of_float(plan->move.distance) != 0 ? plan->move.distance : radius;
    const lam_vec2 offset = lam_plane_offset(self->plane, self->body->position, *place);
    *distance = reach_within(reach, radius);
    return reach * reach > FLT_MIN && lam_vec2_length_squared(offset) > margin * (reach * reach);
}

/* For an activity whose state begins with a journey. */
void lami_hear_motion(lam_self *self, const lam_activity *activity, const lam_message *message);

#endif
