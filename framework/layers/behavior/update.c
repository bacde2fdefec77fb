/* The subsumption: one pass down the stack, in which each entry takes what channels are left. */
#include "going.h"
#include "pass.h"

#include <lamina/base/vectors.h>

#include <string.h>

/* What every entry's turn reads of the agent. Kept apart from the lam_self, it can stay in
 * registers across the writes to its state. */
typedef struct agent_view {
    uint8_t *state;
    const uint8_t *facts;
    uint32_t elapsed; /* ticks */
} agent_view;

static inline bool is_wanted(agent_view agent, const entry_plan *entry) {
    if (entry->asks == ASKS_SIEVE) {
        return lam_sieve_passes(&entry->sieve, agent.facts);
    }
    return entry->asks == ASKS_NOTHING ||
           (is_requested(entry, agent.state) &&
            (!entry->when || lam_sieve_holds(&entry->sieve, agent.facts)));
}

/* Keeps the goal alive, if it is the very one that "go" would set anew. If it is not, the update
 * that must follow is sure to replace it. */
static inline bool goes_on(lam_self *self, agent_view agent, const step_plan *step) {
    const go_plan *plan = step->plan;
    const lam_vec2 *place = step->target == TARGET_VECTOR
                                ? (const void *)(agent.facts + step->target_slot.offset)
                                : &step->point;
    float distance;
    if (!is_on_its_way(self, plan, (const void *)(agent.state + step->state.offset), place,
                       &distance)) {
        return false;
    }
    const lam_goal *goal = lam_self_renew(self, step->entry->channel_sources[MOVE_INDEX]);
    return goal && goal->kind == LAM_GOAL_ARRIVE && has_same_bits(&goal->position, place) &&
           bits_of_float(goal->distance) == bits_of_float(distance) &&
           bits_of_float(goal->pace) == bits_of_float(plan->move.pace) &&
           (goal->target.index | goal->target.generation) == 0 &&
           has_same_bits(&goal->velocity, &(lam_vec2){0, 0});
}

/* Whether a step that has now run for so many ticks needs no update, as that would change nothing.
 */
static inline bool keeps_routine(lam_self *self, agent_view agent, const step_plan *step,
                                 uint32_t ticks) {
    if (ticks > step->timeout - 1) { /* none, being 0, goes round to the most */
        return false;
    }
    if (step->routine == ROUTINE_WAIT) {
        return !has_waited(self, step->plan, (const void *)(agent.state + step->state.offset),
                           (float)ticks * self->tick_seconds);
    }
    return step->routine == ROUTINE_GO && goes_on(self, agent, step);
}

/* Most entries are idle and stay so, and most that run go on as they were. */
LAM_ALWAYS_INLINE void take_turn(stack_pass *pass, lam_self *self, agent_view agent,
                                 const entry_plan *entry, bool tracing) {
    entry_state *state = (void *)(agent.state + entry->state.offset);
    if (state->phase == PHASE_IDLE) {
        /* A suppressed one need not even be asked. */
        if ((entry->needs & ~pass->free) == 0 && is_wanted(agent, entry)) {
            lami_entry_consider(pass, entry, true);
        }
        return;
    }
    const bool wanted = is_wanted(agent, entry);
    if (wanted && state->phase == PHASE_RUNNING && !tracing &&
        state->channels == entry->plain_channels && (state->channels & ~pass->free) == 0 &&
        state->step < entry->step_count) {
        const uint32_t ticks = state->ticks + agent.elapsed;
        if (keeps_routine(self, agent, &entry->steps[state->step], ticks)) {
            note_running(self, entry, state, ticks);
            claim_all_channels(pass, entry);
            return;
        }
        if (lami_entry_carry_on(pass, entry, ticks)) {
            return;
        }
    }
    lami_entry_consider(pass, entry, wanted);
}

static void explain_winners(const stack_pass *pass, lam_self *self, const stack_plan *stack) {
    const channel_winners *published = lam_self_edit(self, stack->winners);
    if (memcmp(published, &pass->winners, sizeof *published) != 0) {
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
}

static void prepare_pass(lam_self *self, const stack_plan *stack) {
    for (const action_variables *own = stack->variables; own; own = own->next) {
        lam_variables_prime(self, own->variables);
    }
    for (lam_message message; self->has_mail && lam_self_receive(self, &message);) {
        for (uint32_t i = 0; i < stack->entry_count; i++) {
            lami_entry_deliver(self, &stack->entries[i], &message);
        }
    }
    if (stack->takes_requests) {
        lami_requests_read(self);
    }
}

LAM_ALWAYS_INLINE void update_all(lam_self *self, bool tracing) {
    const stack_plan *stack = self->plan;
    const entry_plan *end = stack->entries + stack->entry_count;
    const bool always_prepares = stack->variables || stack->takes_requests;
    stack_pass pass = {.self = self, .stack = stack};
    while (lam_self_next(self)) {
        pass.winners = (channel_winners){0};
        pass.free = ALL_CHANNELS;
        if (always_prepares || self->has_mail) {
            prepare_pass(self, stack);
        }
        const agent_view agent = {self->state, self->facts, ticks_elapsed(self)};
        for (const entry_plan *entry = stack->entries; entry != end; entry++) {
            take_turn(&pass, self, agent, entry, tracing);
        }
        if (tracing) {
            explain_winners(&pass, self, stack);
        }
        *(channel_winners *)lam_self_edit(self, stack->winners) = pass.winners;
    }
}

void lami_stack_update(lam_self *self) {
    if (self->tracing) {
        update_all(self, true);
    } else {
        update_all(self, false);
    }
}
