/* Totals: sums over a group's members, which a group of groups adds up in its turn. */
#include "plan.h"

#include <lamina/core/grounds.h>

#include <stdio.h>

struct total_plan {
    const survey *each;
    lam_fact fact;
    uint32_t offset;
    const char *name;
};

void lami_totals_compile(lam_compiler *compiler, const lam_strategy_def *def, strategy_plan *plan) {
    if (!lam_compiler_list(compiler, "totals", def->totals, def->total_count, LAM_MAX_TOTALS) ||
        !lam_compiler_unique(compiler, "total", def->totals, def->total_count,
                             sizeof *def->totals)) {
        return;
    }
    lam_builder *builder = lam_compiler_builder(compiler);
    plan->totals = lam_compiler_allocate(compiler, def->total_count, sizeof *plan->totals);
    plan->total_count = plan->totals ? def->total_count : 0;
    for (uint32_t i = 0; i < plan->total_count; i++) {
        const lam_assignment *given = &def->totals[i];
        char name[2 * LAM_NAME_LENGTH];
        snprintf(name, sizeof name, "totals.%s", given->variable);
        if (lam_compiler_enter(compiler, "total", given->variable, given)) {
            plan->totals[i].offset = lam_compiler_declare(compiler, name, LAM_FLOAT).offset;
            plan->totals[i].name = lam_compiler_text(compiler, name);
            plan->totals[i].each = lami_survey_compile(compiler, given->value);
            plan->totals[i].fact = builder ? lam_builder_watch(builder, name) : (lam_fact){0};
            lam_compiler_caption(compiler, "%s", given->value ? given->value : "1");
        }
        lam_compiler_leave(compiler);
    }
}

/* A total is put down to the member who adds most to it. */
static void explain(lam_self *self, const total_plan *total, lam_agent member, float sum) {
    const lam_cause own = lam_fact_inspect(self->world, member, total->fact).cause;
    lam_self_because(self,
                     &(lam_reason){"totalled", total->name,
                                   own.id != 0 ? own : lami_survey_cause(self, total->each, member),
                                   .measure = "value", .value = sum, .kind = LAM_REASON_MEASURED});
    lam_self_explain_at(self, total->offset);
    self->cause = (lam_cause){0};
}

void lami_totals_publish(lam_self *self) {
    const strategy_plan *plan = self->plan;
    const seating all = seating_of(self);
    for (uint32_t index = 0; index < plan->total_count; index++) {
        const total_plan *total = &plan->totals[index];
        float values[LAM_MAX_CANDIDATES];
        bool surveyed = false; /* only on demand, as it warns if no member has its facts */
        float sum = 0;
        float most = 0;
        lam_agent foremost = {0};
        for (uint32_t i = 0; i < all.count; i++) {
            const float *own = lam_fact_get(self->world, all.seats[i].agent, total->fact,
                                            lam_type_table(LAM_FLOAT));
            if (!own && total->each && !surveyed) {
                lami_survey_run(self, total->each, values);
                surveyed = true;
            }
            const float share = own ? *own : !surveyed ? 1 : isfinite(values[i]) ? values[i] : 0;
            sum += share;
            if (fabsf(share) > most) {
                most = fabsf(share);
                foremost = all.seats[i].agent;
            }
        }
        float *fact = (float *)(self->facts + total->offset);
        sum = lam_clamp(sum, -FLT_MAX, FLT_MAX);
        if (self->tracing && sum != *fact) {
            explain(self, total, foremost, sum);
        }
        *fact = sum;
    }
}
