/* Reading the mail of a whole range of agents without giving each a turn. Much mail only changes a
 * number in its addressee's state, and waking the agent costs more than that.
 *
 *     static void update(lam_self *self) {
 *         const wounds_plan *plan = self->plan;
 *         lam_skim skim = lam_self_skim(self);
 *         for (lam_message message; lam_skim_next(&skim, &message);) {
 *             float *health = lam_skim_state(&skim, plan->health);
 *             const float harm = *(const float *)message.payload;
 *             if (harm < *health) {
 *                 *health -= harm;
 *             } else {
 *                 lam_skim_leave(&skim);
 *             }
 *         }
 *         while (lam_self_next(self)) {
 *             ... those that are due, and those that were left a message ...
 *         }
 *     }
 *
 * No agent is current in `self` meanwhile. To post, write a signal, draw a random number or record
 * a cause, leave the message for the agent's turn.
 */
#ifndef LAMINA_CORE_SKIM_H
#define LAMINA_CORE_SKIM_H

#include <lamina/core/self.h>

/* From here to lam_skim, all is in a header only so that the loop can be inlined. It is no
 * promise. */
typedef struct lam_internal_skim_column {
    uint8_t *rows;
    size_t stride;
} lam_internal_skim_column;

typedef struct lam_internal_skim_range {
    lam_internal_skim_column inboxes, agents, facts, state;
    /* The mail of the inboxes that are LAM_INTERNAL_MAIL_UNLINKED, and the mark of its first
     * message. */
    const lam_internal_mail *flood;
    const uint8_t *payloads;
    size_t stride;
    uint32_t first;
} lam_internal_skim_range;

/* The rows that may have mail. In a flood that is all of them, and only the first has a bit. */
typedef struct lam_internal_skim_block {
    uint64_t rows; /* a bit for each from `start`; none at the end of the range */
    uint32_t start, end;
} lam_internal_skim_block;

LAM_API lam_internal_skim_range lam_internal_skim_open(lam_self *self);
LAM_API lam_internal_skim_block lam_internal_skim_find(lam_self *self, uint32_t row);
LAM_API bool lam_internal_skim_put_back(lam_self *self, size_t row, size_t link, size_t last);

/* Valid within one update. All but `agent` is private. */
typedef struct lam_skim {
    lam_agent agent; /* whose inbox held the latest message */
    lam_self *self;
    lam_internal_inbox mailbox;
    lam_internal_skim_range range;
    lam_internal_skim_block block;
    size_t row, run_end, link, last;
    uint8_t *inbox, *owner; /* the row's cells */
} lam_skim;

/* Begins to skim. It finds nothing once lam_self_next() has been called, or outside `update`. */
static inline lam_skim lam_self_skim(lam_self *self) {
    const lam_skim skim = {
        {0, 0}, self, self->inbox, lam_internal_skim_open(self), {0, 0, 0}, 0, 0, 0, 0, NULL, NULL};
    return skim;
}

static inline size_t lam_internal_skim_first_of(uint64_t rows) {
#ifdef __GNUC__
    return (unsigned)__builtin_ctzll(rows);
#else
    size_t first = 0;
    while (!(rows >> first & 1)) {
        first++;
    }
    return first;
#endif
}

/* Moves to the next row that may have mail. */
static inline bool lam_internal_skim_step(lam_skim *skim) {
    if (++skim->row < skim->run_end) {
        skim->inbox += skim->range.inboxes.stride;
        skim->owner += skim->range.agents.stride;
        return true;
    }
    if (skim->block.rows == 0) {
        skim->block = lam_internal_skim_find(skim->self, skim->block.end);
        if (skim->block.rows == 0) {
            skim->link = skim->last = 0;
            return false;
        }
    }
    skim->row = skim->block.start + lam_internal_skim_first_of(skim->block.rows);
    skim->run_end = skim->range.flood ? skim->block.end : skim->row + 1;
    skim->block.rows &= skim->block.rows - 1;
    skim->inbox = skim->range.inboxes.rows + skim->row * skim->range.inboxes.stride;
    skim->owner = skim->range.agents.rows + skim->row * skim->range.agents.stride;
    return true;
}

/* Takes the next message of the range: agent by agent, and each one's oldest first. It gives nobody
 * a turn, so `elapsed` runs on. If a layer stops early, what is unread of the latest agent's mail
 * is gone, and the agents after it are woken as usual. */
static inline bool lam_skim_next(lam_skim *skim, lam_message *message) {
    while (skim->link == skim->last) {
        if (!lam_internal_skim_step(skim)) {
            return false;
        }
        const uint32_t last = *(uint32_t *)skim->inbox;
        skim->link = skim->last = last;
        if (last == 0) {
            continue;
        }
        *(uint32_t *)skim->inbox = 0;
        skim->agent = *(const lam_agent *)skim->owner;
        if (!(last & LAM_INTERNAL_MAIL_UNLINKED)) {
            break;
        }
        const size_t item = last - skim->range.first;
        *message = skim->range.flood->message;
        message->to.agent = skim->agent;
        message->ticket.id += item;
        message->payload = skim->range.payloads + item * skim->range.stride;
        return true;
    }
    skim->link = skim->mailbox.links[skim->link - 1].next;
    lam_internal_inbox_read(&skim->mailbox, skim->link, skim->agent, message);
    return true;
}

/* Puts the latest message back with the rest of its agent's, so that the agent has a turn in this
 * update and receives them there. False, with nothing done, if there is none, if it has been left
 * already, or once lam_self_next() has been called. */
static inline bool lam_skim_leave(lam_skim *skim) {
    const size_t link = skim->link, last = skim->last;
    const bool is_left = lam_internal_skim_put_back(skim->self, skim->row, link, last);
    skim->last = is_left ? link : last;
    return is_left;
}

/* These are as in self.h, for the latest message's agent. A copy of a group's fact is as of that
 * agent's last turn. */
static inline const void *lam_skim_fact(const lam_skim *skim, lam_slot slot) {
    return skim->range.facts.rows + skim->row * skim->range.facts.stride + slot.offset;
}

static inline void *lam_skim_edit(const lam_skim *skim, lam_own_slot own) {
    return skim->range.facts.rows + skim->row * skim->range.facts.stride + own.slot.offset;
}

static inline void *lam_skim_state(const lam_skim *skim, lam_state_slot slot) {
    return skim->range.state.rows + skim->row * skim->range.state.stride + slot.offset;
}

#endif
