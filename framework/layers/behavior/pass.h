/* One agent's pass down its stack, and what each entry's turn in it is made of. */
#ifndef LAMINA_LAYERS_BEHAVIOR_PASS_H
#define LAMINA_LAYERS_BEHAVIOR_PASS_H

#include "stack.h"

typedef struct stack_pass {
    lam_self *self;
    const stack_plan *stack;
    uint32_t free; /* channels */
    channel_winners winners;
} stack_pass;

static inline entry_state *state_of(const lam_self *self, const entry_plan *entry) {
    return lam_self_state(self, entry->state);
}

static inline lam_cause cause_of(const lam_self *self, const entry_plan *entry) {
    return self->tracing ? lam_self_recall(self, entry->cause) : (lam_cause){0};
}

/* For a step whose target is a percept or a request. */
bool lami_step_describe_target(const lam_self *self, const step_plan *step, lam_target *target);

/* With all of the entry's channels. Returns whether the step has the target that it needs. */
static inline bool describe_step(const lam_self *self, const step_plan *step, uint32_t ticks,
                                 lam_activity *activity) {
    *activity = step->activity;
    activity->state = step->action->state ? lam_self_state(self, step->state) : NULL;
    activity->seconds = (float)ticks * self->tick_seconds;
    if (step->target == TARGET_VECTOR) {
        activity->target.position = *(const lam_vec2 *)lam_self_fact(self, step->target_slot);
    } else if (step->target == TARGET_PERCEPT || step->target == TARGET_REQUEST) {
        return lami_step_describe_target(self, step, &activity->target);
    }
    return true;
}

static inline bool has_time_left(const step_plan *step, const entry_state *state) {
    return step->timeout == 0 || state->ticks < step->timeout;
}

/* Those of the channels whose sources nobody has silenced from outside. */
static inline uint32_t unsilenced(const lam_self *self, const entry_plan *entry,
                                  uint32_t channels) {
    const uint32_t with_sources = channels & ~(uint32_t)LAM_CHANNEL_ACT;
    for (uint32_t i = 0; with_sources >> i != 0; i++) {
        if (with_sources >> i & 1U && lam_self_is_inhibited(self, entry->channel_sources[i])) {
            channels &= ~(1U << i);
        }
    }
    return channels;
}

static inline uint32_t ticks_elapsed(const lam_self *self) {
    /* The usual answer, without waiting for a division. */
    if (self->elapsed < 1.5f * self->tick_seconds) {
        return 1;
    }
    return lam_world_ticks_in(self->world, self->elapsed);
}

/* The whole turn of an entry, whatever its phase. */
void lami_entry_consider(stack_pass *pass, const entry_plan *entry, bool wanted);

/* Follows up what the first update of an entry's turn returned. */
void lami_entry_conclude(stack_pass *pass, const entry_plan *entry, lam_activity *activity,
                         entry_phase was, lam_result first);

void lami_entry_deliver(lam_self *self, const entry_plan *entry, const lam_message *message);

#endif
