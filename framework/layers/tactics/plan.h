/* The compiled layer, and the errands through which its tasks reach the behavior layer. */
#ifndef LAMINA_LAYERS_TACTICS_PLAN_H
#define LAMINA_LAYERS_TACTICS_PLAN_H

#include <lamina/core/target.h>
#include <lamina/layers/tactics.h>

#define TACTICS_NAME "tactics"

/* All the asking for one entry, by however many tasks: one source of the signal "request". */
typedef struct errand_plan {
    lam_name name;
    const char *text;
    lam_source source;
    lam_state_slot state;
    bool steered; /* by `steer` tasks, rather than requested outright */
    bool needs_target;
    struct errand_plan *next;
} errand_plan;

typedef struct errand_state {
    uint32_t take;
    uint32_t ended; /* the newest take that has, and how */
    uint8_t result;
    uint32_t lingers_until;

    /* Tasks ask anew in each turn, so nothing stands that an edit or a restore has dropped. */
    uint32_t askers;
    float degree;        /* the highest among them */
    lam_request request; /* of the first with that degree; pulls are summed in its velocity */
    lam_cause cause;
} errand_state;

typedef struct tactics_plan {
    lam_decision *decision;
    lam_follower *follower;
    const lam_broker *broker;
    errand_plan *errands;
    lam_own_slot summary;
    int32_t priority;
} tactics_plan;

static inline errand_state *errand_of(const lam_self *self, const errand_plan *errand) {
    return lam_self_state(self, errand->state);
}

/* ---- Compiling ---- */

/* NULL in the first pass; and NULL, with a fault, in any other layer. */
tactics_plan *lami_tactics_plan(lam_compiler *compiler);

/* The errand for an entry, made on first use. NULL, with a fault `about` that address, unless the
 * entry is there to be requested. `offer` may be NULL. */
errand_plan *lami_errand_bind(lam_compiler *compiler, const char *entry, const void *about,
                              bool steered, lam_entry_offer *offer);

/* Warns if the task gets a single turn, and so would withdraw its request as it made it. */
void lami_errand_check_turns(lam_compiler *compiler, const char *advice);

/* ---- Running ---- */

void lami_errands_open(lam_self *self);
void lami_errands_hear(lam_self *self, const lam_message *message);

/* Writes the requests that stand, and withdraws the rest. */
void lami_errands_close(lam_self *self);

/* Starts a new take, and returns it. */
uint32_t lami_errand_begin(const lam_self *self, const errand_plan *errand);

/* How the errand has ended since a take, or LAM_RESULT_RUNNING. */
lam_result lami_errand_result(const lam_self *self, const errand_plan *errand, uint32_t since);

#endif
