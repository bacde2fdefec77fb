/* What the files of the model "jumper" share, and what the rest of the layer asks of them. */
#ifndef LAMINA_MOTION_JUMPING_H
#define LAMINA_MOTION_JUMPING_H

#include <lamina/core/self.h>
#include <lamina/layers/motion/jumping.h>
#include <lamina/techniques/navigate/jump_pilot.h>

/* The resource. */
typedef struct jumping_ability {
    lam_allocator allocator;
    lam_jumping_def def;
    lam_jumps *jumps;
    lam_jump_search *search; /* scratch, so its agents run on the game's thread */
    uint32_t rested;         /* the tick from which it has a budget again */
} jumping_ability;

typedef struct jumping_plan {
    jumping_ability *ability;
    lam_state_slot pilot;
    lam_own_slot leaping;
} jumping_plan;

typedef struct jumping_state {
    float balked; /* seconds for which the goal has been out of reach */
    bool moving;  /* it has not come to rest since its last goal */
} jumping_state;

typedef union jumping_body {
    max_align_t alignment;
    unsigned char bytes[LAM_JUMP_MAX_STATE];
} jumping_body;

/* ability.c. The first registers the model; the second has the graph mended at the barrier. */
lam_status lami_jumping_attach(lam_world *world);
void lami_jumping_ask_for_mending(lam_self *self, jumping_ability *ability, lam_jump_cell near);

/* follow.c. In place of the layer's usual update. */
void lami_jumping_update(lam_self *self);

#endif
