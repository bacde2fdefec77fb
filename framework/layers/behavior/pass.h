/* One agent's pass down its stack, and what each entry's turn in it is made of. */
#ifndef LAMINA_LAYERS_BEHAVIOR_PASS_H
#define LAMINA_LAYERS_BEHAVIOR_PASS_H

#include "stack.h"

typedef struct stack_pass {
    channel_winners winners;
    lam_self *self;
    const stack_plan *stack;
    uint32_t free; /* channels */
} stack_pass;

static inline entry_state *state_of(const lam_self *self, const entry_plan *entry) {
    return lam_self_state(self, entry->state);
}

static inline lam_cause cause_of(const lam_self *self, const entry_plan *entry) {
    return self->tracing ? lam_self_recall(self, entry->cause) : (lam_cause){0};
}

static inline uint32_t ticks_elapsed(const lam_self *self) {
    /* The usual answer, without waiting for a division. */
    if (self->elapsed < 1.5f * self->tick_seconds) {
        return 1;
    }
    return lam_world_ticks_in(self->world, self->elapsed);
}

/* For a wanted entry that runs on. */
static inline void note_running(const lam_self *self, const entry_plan *entry, entry_state *state,
                                uint32_t ticks) {
    state->ticks = ticks;
    state->held_until = self->tick + entry->hold;
}

/* They are free, and so have no winner yet. */
static inline void claim_all_channels(stack_pass *pass, const entry_plan *entry) {
    channel_winners winners = entry->as_winner;
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++) {
        winners.names[i].id |= pass->winners.names[i].id;
    }
    pass->winners = winners;
    pass->free &= ~entry->channels;
}

/* The turn of a wanted, plain entry that is running and has all its channels still free, while
 * nobody is tracing. False, with nothing changed, if there is more to consider. */
bool lami_entry_carry_on(stack_pass *pass, const entry_plan *entry, uint32_t ticks);

/* The whole turn of an entry, whatever its phase. */
void lami_entry_consider(stack_pass *pass, const entry_plan *entry, bool wanted);

void lami_entry_deliver(lam_self *self, const entry_plan *entry, const lam_message *message);

#endif
