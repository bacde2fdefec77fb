/* A decider within a layer. */
#ifndef LAMINA_CORE_PRIVATE_DECISION_H
#define LAMINA_CORE_PRIVATE_DECISION_H

#include <lamina/core/decision.h>

struct lam_decision {
    lam_decider *decider;
    const lam_variables *variables;
    lam_state_slot state;
    lam_state_slot cause; /* of the newest choice */
};

/* inventory.c. Has the layer describe the decision's chart, and list it for tools. */
void lami_decision_list(lam_builder *builder, const lam_decision *decision);

#endif
