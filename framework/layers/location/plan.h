/* An archetype's location definition, compiled. */
#ifndef LAMINA_LOCATION_PLAN_H
#define LAMINA_LOCATION_PLAN_H

#include <lamina/core/self.h>
#include <lamina/core/standard.h>

#include "map_state.h"

typedef struct presence_plan {
    map_state *map;
    lam_mark mark;
    /* The lam_stamp that the agent has on the map, of strength 0 if none. All of it is kept, so
     * that it comes off exactly even after its definition has been edited. */
    lam_state_slot state;
} presence_plan;

typedef struct question_plan {
    lam_question def; /* with its defaults filled in, and texts that last */
    const map_state *map;
    const presence_plan *own; /* to leave out, or NULL */
    lam_own_slot fact;
} question_plan;

typedef struct location_plan {
    presence_plan *presences;
    uint32_t presence_count;
    question_plan *questions;
    uint32_t question_count;
} location_plan;

void lami_location_declare(lam_builder *builder, const void *definition);

/* Writes the answer to its fact. */
void lami_location_answer(lam_self *self, const question_plan *question);

void lami_location_draw(const lam_view *view, const lam_draw *draw);

static inline const presence_plan *presence_on(const location_plan *plan, const map_state *map) {
    for (uint32_t i = 0; i < plan->presence_count; i++) {
        if (plan->presences[i].map == map) {
            return &plan->presences[i];
        }
    }
    return NULL;
}

/* Where a question is asked from. */
static inline lam_vec2 question_point(const question_plan *question, const lam_body *body) {
    return lam_vec2_advance(body->position, body->velocity, question->def.ahead);
}

extern const lam_form lami_location_form;

#endif
