/* Matching the signal "request" to the entries that run on request. */
#include "stack.h"

#include <lamina/core/grounds.h>

static bool is_new(const request_state *held, const lam_request *request) {
    const lam_request *last = &held->last;
    if (!held->standing || request->take != last->take) {
        return true;
    }
    return request->take == 0 &&
           (!lam_agent_equal(request->target, last->target) ||
            request->position.x != last->position.x || request->position.y != last->position.y);
}

static bool can_begin(const lam_self *self, const entry_plan *entry) {
    lam_target target;
    return (!entry->when || lam_expression_holds(entry->when, self->facts)) &&
           find_target(&entry->steps[0], self->facts, self->state, &target) &&
           !(entry->may_break && lami_entry_is_broken(self, entry));
}

static void refuse(lam_self *self, const entry_plan *entry, lam_cause request) {
    entry_state *state = lam_self_state(self, entry->state);
    state->phase = PHASE_DONE;
    state->result = LAM_RESULT_FAILED;
    lam_reason reason = {"could not begin", entry->text, request};
    if (self->tracing && entry->when && !lam_expression_holds(entry->when, self->facts)) {
        lam_self_ground(self, entry->when, (lam_cause){0}, &reason);
    }
    lam_self_keep(self, entry->cause, lam_self_because(self, &reason));
    lami_entry_announce(self, entry, LAM_RESULT_FAILED);
}

static void accept(lam_self *self, const entry_plan *entry, const lam_tie *tie) {
    const lam_request *request = tie->value;
    request_state *held = lam_self_state(self, entry->request);
    entry_state *state = lam_self_state(self, entry->state);
    if (is_under_way(state) && request->take != held->last.take) {
        if (is_committed(entry, self->facts, self->state)) {
            return; /* the new take waits */
        }
        held->standing = false;
        lami_entry_interrupt(self, entry, LAM_RESULT_ABANDONED);
    } else if (state->phase == PHASE_DONE && is_new(held, request)) {
        state->phase = PHASE_IDLE;
    }
    *held = (request_state){*request, true, tie->winner.cause};
    if (request->prompt && state->phase == PHASE_IDLE && !can_begin(self, entry)) {
        refuse(self, entry, held->cause);
    }
}

/* Ending it here, ahead of the pass, is what stops it before any successor starts. */
static void withdraw(lam_self *self, const entry_plan *entry) {
    ((request_state *)lam_self_state(self, entry->request))->standing = false;
    const entry_state *state = lam_self_state(self, entry->state);
    if (is_under_way(state) && self->tick > state->held_until &&
        !is_committed(entry, self->facts, self->state)) {
        lami_entry_interrupt(self, entry, LAM_RESULT_ABANDONED);
    }
}

void lami_requests_read(lam_self *self) {
    const stack_plan *stack = self->plan;
    uint64_t named[(LAM_MAX_BEHAVIOR_ENTRIES + 63) / 64] = {0};
    for (lam_tie tie = {0}; lam_self_read_tied(self, LAM_SIGNAL_REQUEST, &tie);) {
        const lam_name name = ((const lam_request *)tie.value)->behavior;
        for (uint32_t i = 0; i < stack->entry_count; i++) {
            const entry_plan *entry = &stack->entries[i];
            const uint64_t bit = (uint64_t)1 << i % 64;
            if (entry->requested && lam_name_equal(entry->name, name) && !(named[i / 64] & bit)) {
                named[i / 64] |= bit;
                accept(self, entry, &tie);
            }
        }
    }
    for (uint32_t i = 0; i < stack->entry_count; i++) {
        if (stack->entries[i].requested && !(named[i / 64] >> i % 64 & 1U)) {
            withdraw(self, &stack->entries[i]);
        }
    }
}
