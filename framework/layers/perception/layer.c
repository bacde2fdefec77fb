/* The perception layer: the order of an agent's update. */
#include "memories.h"

#include <lamina/core/fact.h>

#include <string.h>

static void update_percept(lam_self *self, uint32_t place, const mail_summary *mail,
                           surroundings *around) {
    const perception_plan *plan = self->plan;
    const percept_plan *percept = &plan->percepts[place];
    const cadence pace = cadence_of(self, &percept->timing);
    const bool turn = is_turn(self, pace, place);
    const bool prompted = (mail->prompted_percepts >> place & 1) != 0;
    if (!turn && !prompted && (mail->stirred_percepts >> place & 1) == 0) {
        return;
    }
    const mind owner = open_mind(self, percept, pace);
    const bool polled = percept->timing.polled;
    if (percept->sense == LAM_SENSE_TOUCH && !polled) {
        lami_senses_follow_contacts(&owner);
    } else if ((percept->sense == LAM_SENSE_SIGHT || percept->sense == LAM_SENSE_TOUCH) &&
               (prompted || (turn && polled))) {
        lami_senses_scan(&owner, around);
    }
    /* Sharing keeps time by the percept's own turns, of which it takes one in so many. */
    const uint32_t turns = periods_in(percept->share_ticks, owner.turn_ticks);
    const bool share =
        turns == 1 || (turn && (self->tick / owner.turn_ticks + self->agent.index) % turns == 0);
    lami_senses_publish(&owner, share);
}

/* Agents whose networks have yet to run. It is as many as stay in the nearest cache. */
typedef struct network_batch {
    uint8_t *facts[32];
    uint32_t count;
} network_batch;

static void run_batch(const perception_plan *plan, network_batch *batch) {
    for (uint32_t i = 0; i < plan->network_count; i++) {
        lam_neural_facts_update_batch(plan->networks[i], batch->facts, batch->count);
    }
    batch->count = 0;
}

/* A cause can be recorded only for the current agent, so with tracing each runs alone. */
static void update_networks(lam_self *self, network_batch *batch) {
    const perception_plan *plan = self->plan;
    if (self->tracing) {
        for (uint32_t i = 0; i < plan->network_count; i++) {
            lam_neural_facts_update(self, plan->networks[i], (lam_cause){0});
        }
        return;
    }
    batch->facts[batch->count++] = self->facts;
    if (batch->count == LAM_COUNT(batch->facts)) {
        run_batch(plan, batch);
    }
}

static void update(lam_self *self) {
    const perception_plan *plan = self->plan;
    network_batch batch;
    batch.count = 0;
    const lam_walls *walls = lam_world_walls(self->world);
    surroundings around = {lam_world_roster(self->world), lam_world_awake(self->world),
                           walls->cast != NULL ? walls : NULL};
    while (lam_self_next(self)) {
        if (around.roster.count >= AGENTS_TO_FETCH) {
            lami_senses_fetch_ahead(self, &around);
        }
        const mail_summary mail = self->has_mail ? lami_senses_read_mail(self) : (mail_summary){0};
        for (uint32_t i = 0; i < plan->percept_count; i++) {
            update_percept(self, i, &mail, &around);
        }
        if (plan->value_count > 0) {
            lami_senses_update_values(self, mail.prompted_values);
        }
        if (plan->network_count > 0) {
            update_networks(self, &batch);
        }
    }
    run_batch(plan, &batch);
}

static const percept_plan *find_percept(const perception_plan *plan, lam_name name) {
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        if (lam_name_equal(plan->percepts[i].name, name)) {
            return &plan->percepts[i];
        }
    }
    return NULL;
}

static void fit_percept(lam_self *self, const percept_plan *old, const percept_plan *next) {
    const bool senses_alike =
        old->sense == next->sense && old->timing.polled == next->timing.polled;
    if (senses_alike && old->capacity <= next->capacity) {
        return;
    }
    const mind owner = lami_senses_open(self, old);
    /* Nothing would hear of a contact's end, and it would be remembered for ever. */
    for (uint32_t i = 0; !senses_alike && i < owner.state->count; i++) {
        owner.memories[i].contacts = 0;
    }
    /* Memories are sorted by subject, so cutting the list short would lose any at all. */
    if (owner.state->count > next->capacity) {
        while (owner.state->count > next->capacity) {
            worth bar;
            lami_senses_forget(&owner, lami_senses_weakest(&owner, &bar));
            lami_senses_sweep(&owner);
        }
        lami_senses_publish(&owner, false);
    }
}

static bool is_same_value(const value_plan *old, const value_plan *next) {
    return lam_name_equal(old->name, next->name) && old->computation == next->computation &&
           (!old->expression || !next->expression ||
            strcmp(lam_expression_text(old->expression), lam_expression_text(next->expression)) ==
                0);
}

static void retire(lam_self *self, const void *next_plan) {
    const perception_plan *plan = self->plan;
    const perception_plan *next = next_plan;
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        const percept_plan *successor = find_percept(next, plan->percepts[i].name);
        if (successor) {
            fit_percept(self, &plan->percepts[i], successor);
        }
    }
    /* A new or edited value is worked out at once, as it is for a new agent. */
    for (uint32_t i = 0; plan->value_count > 0 && i < next->value_count; i++) {
        if (i >= plan->value_count || !is_same_value(&plan->values[i], &next->values[i])) {
            *(bool *)lam_self_state(self, plan->started) = false;
        }
    }
}

const lam_layer_def *lam_perception_layer(void) {
    static const lam_layer_def layer = {
        .name = PERCEPTION_LAYER,
        .plan_size = sizeof(perception_plan),
        .declare = lami_senses_declare,
        .bind = lami_senses_bind,
        .update = update,
        .retire = retire,
        .attach = lami_senses_attach,
        .draw = lami_senses_draw,
        .file = "framework/layers/perception/",
        .explains_facts = true,
        .form = &lami_senses_form,
    };
    return &layer;
}

lam_layer_use lam_perception_use(const lam_perception_def *def) {
    return (lam_layer_use){PERCEPTION_LAYER, def, def != NULL ? def->interval : 0};
}

lam_percept lam_perception_percept(const lam_world *world, lam_agent agent, const char *name) {
    const lam_percept *percept =
        lam_fact_get(world, agent, lam_fact_find(world, name), lam_percept_table());
    return percept ? *percept : (lam_percept){.impact = LAM_NEVER};
}
