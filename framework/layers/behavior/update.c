/* The subsumption: one pass down the stack, in which each entry takes what channels are left. */
#include "going.h"
#include "pass.h"

#include <string.h>

static inline bool is_wanted(const lam_self *self, const entry_plan *entry) {
    return is_requested(entry, self->state) &&
           (!entry->when || lam_sieve_holds(&entry->sieve, self->facts));
}

/* Keeps the goal alive, if it is the very one that "go" would set anew. If it is not, the update
 * that must follow is sure to replace it. */
static inline bool goes_on(lam_self *self, const step_plan *step) {
    const go_plan *plan = step->plan;
    const lam_vec2 *place =
        step->target == TARGET_VECTOR ? lam_self_fact(self, step->target_slot) : &step->point;
    float distance;
    if (!is_on_its_way(self, plan, lam_self_state(self, step->state), place, &distance)) {
        return false;
    }
    const lam_goal *goal = lam_self_renew(self, step->entry->channel_sources[MOVE_INDEX]);
    return goal && goal->kind == LAM_GOAL_ARRIVE && has_same_bits(&goal->position, place) &&
           goal->distance == distance && goal->pace == plan->move.pace &&
           (goal->target.index | goal->target.generation) == 0 &&
           has_same_bits(&goal->velocity, &(lam_vec2){0, 0});
}

/* Whether a step that has now run for so many ticks needs no update, as that would change nothing.
 */
static inline bool keeps_routine(lam_self *self, const step_plan *step, uint32_t ticks) {
    if (step->timeout != 0 && ticks >= step->timeout) {
        return false;
    }
    if (step->routine == ROUTINE_WAIT) {
        return !has_waited(self, step->plan, lam_self_state(self, step->state),
                           (float)ticks * self->tick_seconds);
    }
    return step->routine == ROUTINE_GO && goes_on(self, step);
}

/* Most entries are idle and stay so, and most that run go on as they were. */
static inline void take_turn(stack_pass *pass, lam_self *self, const entry_plan *entry,
                             uint32_t elapsed) {
    entry_state *state = state_of(self, entry);
    if (state->phase == PHASE_IDLE) {
        /* A suppressed one need not even be asked. */
        if ((entry->needs & ~pass->free) == 0 && is_wanted(self, entry)) {
            lami_entry_consider(pass, entry, true);
        }
        return;
    }
    const bool wanted = is_wanted(self, entry);
    if (wanted && state->phase == PHASE_RUNNING && entry->is_plain && !self->tracing &&
        state->channels == entry->channels && (entry->channels & ~pass->free) == 0) {
        const uint32_t ticks = state->ticks + elapsed;
        if (keeps_routine(self, current_step(entry, state), ticks)) {
            note_running(self, entry, ticks);
            claim_all_channels(pass, entry);
            return;
        }
        if (lami_entry_carry_on(pass, entry, ticks)) {
            return;
        }
    }
    lami_entry_consider(pass, entry, wanted);
}

static void publish_winners(const stack_pass *pass, lam_self *self, const stack_plan *stack) {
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
        stack_pass pass = {.self = self, .stack = stack, .free = ALL_CHANNELS};
        const uint32_t elapsed = ticks_elapsed(self);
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
            take_turn(&pass, self, entry, elapsed);
        }
        publish_winners(&pass, self, stack);
    }
}
