/* The subsumption: one pass down the stack, in which each entry takes what channels are left. */
#include "pass.h"

#include <string.h>

static bool is_wanted(const stack_pass *pass, const entry_plan *entry) {
    const lam_self *self = pass->self;
    return is_requested(entry, self->state) &&
           (!entry->when || lam_expression_holds(entry->when, self->facts));
}

/* The whole turn of a wanted entry that runs on with all of its channels, as most do in most turns.
 * False, with nothing changed, if there is more to consider. */
static inline bool carry_on(stack_pass *pass, const entry_plan *entry, entry_state *state) {
    lam_self *self = pass->self;
    const uint32_t channels = entry->channels;
    if (state->phase != PHASE_RUNNING || !entry->is_plain || self->tracing ||
        state->channels != channels || unsilenced(self, entry, channels & pass->free) != channels) {
        return false;
    }
    const step_plan *step = current_step(entry, state);
    const uint32_t ticks = state->ticks + ticks_elapsed(self);
    lam_activity activity;
    if (!describe_step(self, step, ticks, &activity)) {
        return false;
    }
    state->ticks = ticks;
    state->held_until = self->tick + entry->hold;
    const lam_result result = step->action->update(self, &activity);
    if (result != LAM_RESULT_RUNNING || !has_time_left(step, state)) {
        lami_entry_conclude(pass, entry, &activity, PHASE_RUNNING, result);
        return true;
    }
    pass->free &= ~channels;
    channel_winners winners = entry->as_winner;
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++) {
        winners.names[i].id |= pass->winners.names[i].id;
    }
    pass->winners = winners;
    return true;
}

static void publish_winners(const stack_pass *pass) {
    lam_self *self = pass->self;
    const stack_plan *stack = pass->stack;
    channel_winners *published = lam_self_edit(self, stack->winners);
    if (self->tracing && memcmp(published, &pass->winners, sizeof *published) != 0) {
        uint32_t same = 0;
        while (lam_name_equal(published->names[same], pass->winners.names[same])) {
            same++;
        }
        self->cause = (lam_cause){0};
        for (uint32_t i = 0; i < stack->entry_count && self->cause.id == 0; i++) {
            const entry_plan *entry = &stack->entries[i];
            if (lam_name_equal(entry->name, pass->winners.names[same])) {
                self->cause = cause_of(self, entry);
            }
        }
        lam_self_explain(self, stack->winners);
    }
    *published = pass->winners;
}

void lami_stack_update(lam_self *self) {
    const stack_plan *stack = self->plan;
    const entry_plan *end = stack->entries + stack->entry_count;
    while (lam_self_next(self)) {
        stack_pass pass = {self, stack, ALL_CHANNELS};
        for (const action_variables *own = stack->variables; own; own = own->next) {
            lam_variables_prime(self, own->variables);
        }
        for (lam_message message; self->has_mail && lam_self_receive(self, &message);) {
            for (const entry_plan *entry = stack->entries; entry != end; entry++) {
                lami_entry_deliver(self, entry, &message);
            }
        }
        if (stack->takes_requests) {
            lami_requests_read(self);
        }
        for (const entry_plan *entry = stack->entries; entry != end; entry++) {
            /* Most entries are idle and stay so; a suppressed one need not even be asked. */
            entry_state *state = state_of(self, entry);
            const bool idle = state->phase == PHASE_IDLE;
            if (idle && (entry->needs & ~pass.free) != 0) {
                continue;
            }
            const bool wanted = is_wanted(&pass, entry);
            if (wanted ? !carry_on(&pass, entry, state) : !idle) {
                lami_entry_consider(&pass, entry, wanted);
            }
        }
        publish_winners(&pass);
    }
}
