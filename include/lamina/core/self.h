/* What a layer may do in a tick. An agent changes only its own facts, state and signals, and sees
 * other agents and resources as of the last barrier. Everything else is queued, and applied at the
 * next barrier in agent order. That is why updates can run on any number of threads.
 *
 * Misuse, NaN in a signal or message included, fails the layer for that agent.
 */
#ifndef LAMINA_CORE_SELF_H
#define LAMINA_CORE_SELF_H

#include <lamina/base/random.h>
#include <lamina/core/builder.h>
#include <lamina/core/cause.h>
#include <lamina/core/inbox.h>

/* The agent whose turn it is. A layer sets `cause`, and only reads the rest. */
struct lam_self {
    /* The same for the whole range. */
    const lam_world *world;
    const lam_plane *plane;
    const void *plan;
    void *user; /* the layer's */
    uint32_t tick;
    float tick_seconds;
    bool tracing;

    bool scheduled; /* false if only a message woke it, between its scheduled updates */
    bool has_mail;
    bool stand_in;  /* its level of detail asks for a cheaper version of this layer's work */
    float elapsed;  /* seconds since this layer last ran for it; at least one tick */
    float interval; /* seconds between its scheduled updates, at its level of detail */
    lam_agent agent;
    const lam_body *body; /* zeroed for a group */
    lam_random *random;   /* this agent's stream for this layer */
    uint8_t *facts;       /* pass this to an expression */
    uint8_t *state;
    lam_cause cause; /* stamped on what it writes and posts; null at the start of each turn */
    lam_internal_inbox inbox; /* private */
};

/* Moves to the next agent that is due or has mail. False at the end of the range. */
LAM_API bool lam_self_next(lam_self *self);

/* Gives up on this agent. It is reported once, the layer stops for it at the barrier, and its other
 * layers carry on. */
LAM_API void lam_self_fail(lam_self *self, const char *format, ...) LAM_PRINTF(2, 3);

/* Warns of a likely mistake in a definition. Each text is reported once for the archetype, however
 * many of its agents give it, and again after a reload; past 16 texts the rest are dropped. */
LAM_API void lam_self_warn(lam_self *self, const char *format, ...) LAM_PRINTF(2, 3);

/* Puts off the next scheduled update; the signals that it has written last until then. A message
 * still wakes it, and it may then sleep anew. 0 means the next tick. After that update the agent
 * returns to its own place in the stagger. */
LAM_API void lam_self_sleep(lam_self *self, float seconds);

/* ---- Facts and state ---- */

static inline const void *lam_self_fact(const lam_self *self, lam_slot slot) {
    return self->facts + slot.offset;
}

static inline float lam_self_float(const lam_self *self, lam_slot slot) {
    return *(const float *)lam_self_fact(self, slot);
}

static inline void *lam_self_edit(const lam_self *self, lam_own_slot own) {
    return self->facts + own.slot.offset;
}

static inline void *lam_self_state(const lam_self *self, lam_state_slot slot) {
    return self->state + slot.offset;
}

/* ---- Signals ---- */

LAM_API void lam_self_write(lam_self *self, lam_source source, const lam_write *write);
LAM_API void lam_self_withdraw(lam_self *self, lam_source source);

struct lam_goal; /* core/standard.h */

/* The same as lam_self_write() with no hold or weight, for less. The first two return how the
 * source then stands. */
LAM_API lam_standing lam_self_write_float(lam_self *self, lam_source source, float value,
                                          int32_t priority);
LAM_API lam_standing lam_self_write_vec2(lam_self *self, lam_source source, lam_vec2 value,
                                         int32_t priority);
LAM_API void lam_self_write_goal(lam_self *self, lam_source source, const struct lam_goal *goal);

/* A layer may put off the end of some turns, to work on them together. Their `body`, `facts` and
 * `state` stay where they are until its update returns, and the agents still change only their own.
 */
typedef struct lam_late_mark {
    uint32_t id;
} lam_late_mark;

/* The current one. */
LAM_API lam_late_mark lam_self_mark(const lam_self *self);

/* A write of one float or two, for a turn that this update has taken. */
typedef struct lam_late_write {
    lam_late_mark turn;
    int32_t priority;
    lam_vec2 value; /* one float lies in `x` */
} lam_late_write;

/* Makes up to 64 such writes of `size` bytes, with no cause. Returns a bit for each that is
 * winning. */
LAM_API uint64_t lam_self_write_late(lam_self *self, lam_source source,
                                     const lam_late_write *writes, uint32_t count, size_t size);

/* Has the source's last write live on as if it were made again, with the same cause, and returns
 * its value. NULL, with nothing changed, if it lapsed before this tick, is inhibited or has a hold.
 */
LAM_API const void *lam_self_renew(lam_self *self, lam_source source);

/* Silences any of the agent's sources for a time. It never shortens a silence, but 0 ends one. */
LAM_API void lam_self_inhibit(lam_self *self, lam_source source, float seconds);

/* Stores the winning value, or the neutral one. */
LAM_API lam_winner lam_self_read(lam_self *self, lam_signal signal, void *value, size_t size);

/* The winning source's own value where it lies, unblended, until the signal is next written. NULL
 * if no source is live. `winner` is always filled in. */
LAM_API const void *lam_self_peek(const lam_self *self, lam_signal signal, lam_winner *winner);

/* Steps through the live sources that share the highest priority, for a signal of which several
 * can be served at once. Start from zeros. */
typedef struct lam_tie {
    lam_winner winner;
    const void *value; /* where it lies */
    uint32_t next;
} lam_tie;

LAM_API bool lam_self_read_tied(lam_self *self, lam_signal signal, lam_tie *tie);

/* How one of the agent's sources stands now. */
LAM_API lam_standing lam_self_standing(const lam_self *self, lam_source source);

/* Whether that is LAM_STANDING_INHIBITED, without a look at its rivals. */
LAM_API bool lam_self_is_inhibited(const lam_self *self, lam_source source);

/* ---- Messages ---- */

/* Takes the next message from this layer's inbox, oldest first. What is left unread is gone when
 * the update ends. */
static inline bool lam_self_receive(lam_self *self, lam_message *message) {
    return lam_internal_inbox_take(&self->inbox, self->agent, message);
}

LAM_API lam_ticket lam_self_post(lam_self *self, const lam_post *post);
LAM_API void lam_self_cancel(lam_self *self, lam_ticket ticket);
LAM_API void lam_self_listen(lam_self *self, lam_subscription subscription, bool on);

/* ---- Changes beyond the agent, applied at the barrier ahead of the messages ---- */

/* The first two are announced on LAM_TOPIC_SPAWNED and LAM_TOPIC_REMOVED. An agent that is gone by
 * the barrier is passed over. */
LAM_API void lam_self_spawn(lam_self *self, lam_archetype archetype, const lam_body *body);
LAM_API void lam_self_remove(lam_self *self, lam_agent agent);
LAM_API void lam_self_join(lam_self *self, lam_agent agent, lam_agent group);

/* Has `call` run on the game's thread with a copy of `data`, of up to LAM_MAX_PAYLOAD bytes: for
 * stamps, claims and other changes to resources. `agent` may have been removed by then. False if
 * memory ran out, which is reported. */
typedef void lam_deferred(lam_world *world, lam_agent agent, const void *data);
LAM_API bool lam_self_defer(lam_self *self, lam_deferred *call, const void *data, size_t size);

/* ---- Causes. Without tracing these do nothing, and can be skipped on `self->tracing` ---- */

/* Records a reason and makes it `self->cause`. Record what changes, such as a thing noticed or an
 * action begun, and keep the cause in state; where nothing was decided, pass on the input's. */
LAM_API lam_cause lam_self_because(lam_self *self, const lam_reason *reason);

/* The same, unless `old` tells the same story, whatever its `value`: then `old` is the cause. */
LAM_API lam_cause lam_self_because_still(lam_self *self, const lam_reason *reason, lam_cause old);

/* Keeps a cause from one update to the next, and gives it back. */
LAM_API void lam_self_keep(lam_self *self, lam_memo memo, lam_cause cause);
LAM_API lam_cause lam_self_recall(const lam_self *self, lam_memo memo);
LAM_API lam_cause lam_view_recall(const lam_view *view, lam_memo memo);

/* Makes `self->cause` the cause of a fact. */
LAM_API void lam_self_explain(lam_self *self, lam_own_slot own);

LAM_API lam_cause lam_self_fact_cause(const lam_self *self, lam_slot slot);

/* The cause of the fact that settles an expression, as core/grounds.h chooses it. */
LAM_API lam_cause lam_self_expression_cause(const lam_self *self, const lam_expression *expression);

#endif
