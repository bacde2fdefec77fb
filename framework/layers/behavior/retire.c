/* Ending entries as the layer stops, or as its stack is edited. */
#include "stack.h"

/* This answers no request: one that still stands is taken up again when the entry can run. */
static void abandon(lam_self *self, const entry_plan *entry) {
    entry_state *state = lam_self_state(self, entry->state);
    if (!is_under_way(state)) {
        return;
    }
    if (entry->requested) {
        ((request_state *)lam_self_state(self, entry->request))->standing = false;
    }
    lami_entry_interrupt(self, entry, LAM_RESULT_ABANDONED);
    state->ready_at = 0;
}

void lami_stack_stop(lam_self *self) {
    const stack_plan *stack = self->plan;
    for (uint32_t i = 0; i < stack->entry_count; i++) {
        abandon(self, &stack->entries[i]);
    }
}

static bool has_same_topics(const step_topic *first, const step_topic *second) {
    while (first && second && first->topic.id == second->topic.id) {
        first = first->next;
        second = second->next;
    }
    return !first && !second;
}

static bool is_same_step(const step_plan *first, const step_plan *second) {
    return first->action == second->action && first->target == second->target &&
           lam_name_equal(first->target_name, second->target_name) &&
           first->point.x == second->point.x && first->point.y == second->point.y &&
           has_same_topics(first->topics, second->topics);
}

static bool carries_on(const entry_plan *entry, const stack_plan *next) {
    for (uint32_t i = 0; i < next->entry_count; i++) {
        const entry_plan *edited = &next->entries[i];
        if (!lam_name_equal(edited->name, entry->name)) {
            continue;
        }
        bool same = edited->step_count == entry->step_count &&
                    edited->channels == entry->channels && edited->requested == entry->requested &&
                    edited->resume == entry->resume;
        for (uint32_t step = 0; same && step < entry->step_count; step++) {
            same = is_same_step(&entry->steps[step], &edited->steps[step]);
        }
        return same;
    }
    return false;
}

void lami_stack_retire(lam_self *self, const void *next_plan) {
    const stack_plan *stack = self->plan;
    for (uint32_t i = 0; i < stack->entry_count; i++) {
        const entry_plan *entry = &stack->entries[i];
        if (is_under_way(lam_self_state(self, entry->state)) && !carries_on(entry, next_plan)) {
            abandon(self, entry);
        }
    }
}
