/* The action "go", which "use" runs within itself. */
#ifndef LAMINA_LAYERS_BEHAVIOR_GOING_H
#define LAMINA_LAYERS_BEHAVIOR_GOING_H

#include "actions.h"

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

extern const lam_table lami_go_table;

void lami_go_bind(lam_builder *builder, const lam_action_setup *setup);
lam_result lami_go(lam_self *self, const lam_activity *activity);

/* For an activity whose state begins with a journey. */
void lami_hear_motion(lam_self *self, const lam_activity *activity, const lam_message *message);

#endif
