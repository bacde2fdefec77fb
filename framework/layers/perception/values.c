/* Named computed values, and the flags that follow them. */
#include "senses.h"

#include <string.h>

static void explain(lam_self *self, const value_plan *value, const void *fact, lam_cause old) {
    const lam_computation *code = value->computation;
    lam_reason reason = {"computed", value->text, .kind = LAM_REASON_MEASURED};
    if (value->is_float) {
        reason.measure = "value";
        reason.value = *(const float *)fact;
    } else if (value->table == lam_percept_table()) {
        reason.subject = ((const lam_percept *)fact)->agent;
    }
    if (code->explain) {
        code->explain(self, value->computation_plan, code->user, fact, &reason);
    }
    if (!reason.verb) {
        self->cause = (lam_cause){0};
        return;
    }
    lam_self_because_still(self, &reason, reason.measure ? (lam_cause){0} : old);
}

static bool is_nobody(const value_plan *value, const void *fact) {
    return value->table == lam_percept_table() && !((const lam_percept *)fact)->known;
}

static void compute(lam_self *self, const value_plan *value) {
    void *fact = lam_self_edit(self, value->fact);
    const bool is_float = value->is_float;
    const float before = is_float ? *(const float *)fact : 0;
    /* Asked for early, so that the fetching of it overlaps the computation. */
    const lam_cause old =
        self->tracing ? lam_self_fact_cause(self, value->fact.slot) : (lam_cause){0};
    const bool was_nobody = old.id != 0 && is_nobody(value, fact);
    if (value->expression != NULL) {
        *(float *)fact = lam_expression_value(value->expression, self->facts);
    } else {
        value->computation->compute(self, value->computation_plan, value->computation->user, fact);
    }
    const float now = is_float ? *(const float *)fact : 0;
    if (is_float ? !isfinite(now) : lam_table_find_non_finite(value->table, fact) != NULL) {
        memset(fact, 0, value->table->size);
        lam_self_fail(self,
                      "value '%s' came out as NaN or infinity: look for a division by zero, or "
                      "guard it with `when`",
                      value->text);
        return;
    }
    if (!self->tracing || (is_float && now == before) || (was_nobody && is_nobody(value, fact))) {
        return;
    }
    if (value->expression != NULL) {
        self->cause = lam_self_expression_cause(self, value->expression);
    } else {
        explain(self, value, fact, old);
    }
    lam_self_explain(self, value->fact);
}

static void update_flag(lam_self *self, const value_plan *value) {
    flag_state *state = lam_self_state(self, value->state);
    bool *flag = lam_self_edit(self, value->flag);
    const float level = lam_self_float(self, value->fact.slot);
    const float threshold = lami_senses_shifted(value->threshold, state->shifts, self->tick);
    if (level <= (*flag ? threshold - value->hysteresis : threshold)) {
        state->due = 0;
    } else if (state->due == 0) {
        state->due = lami_senses_draw_due(self, &value->timing);
    }
    const bool on = state->due != 0 && self->tick >= state->due;
    if (on != *flag && self->tracing) {
        lam_self_because(self, &(lam_reason){.verb = on ? "became" : "ceased to be",
                                             .name = value->flag_text,
                                             .parent = lam_self_fact_cause(self, value->fact.slot),
                                             .measure = value->text,
                                             .value = level});
        lam_self_explain(self, value->flag);
    }
    *flag = on;
}

void lami_senses_update_values(lam_self *self, uint64_t prompted) {
    const perception_plan *plan = self->plan;
    /* A value that waited for its first turn or event would read as a false zero until then. */
    bool *started = lam_self_state(self, plan->started);
    if (!*started) {
        *started = true;
        prompted = UINT64_MAX;
    }
    for (uint32_t i = 0; i < plan->value_count; i++) {
        const value_plan *value = &plan->values[i];
        const bool turn = is_turn(self, cadence_of(self, &value->timing), plan->percept_count + i);
        const bool wanted = (prompted >> i & 1) != 0 || (turn && value->timing.polled);
        if (wanted && timing_allows(self, &value->timing)) {
            compute(self, value);
        }
        if (value->flag_text != NULL && (wanted || turn)) {
            update_flag(self, value);
        }
    }
}
