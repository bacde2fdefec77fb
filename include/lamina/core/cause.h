/* Why an agent did what it did. With tracing on, every message, signal write and fact carries a
 * cause, and each cause names the one before it.
 *
 *     lam_world_set_tracing(world, true);
 *     ...
 *     lam_cause cause = lam_signal_read(world, ship, LAM_SIGNAL_STEER, LAM_PAYLOAD(steer)).cause;
 *     for (lam_cause_info link; lam_cause_inspect(world, cause, &link);) {
 *         printf("%s %s at tick %u\n", link.reason.verb, link.reason.name, link.tick);
 *         cause = link.reason.parent;
 *     }
 *     puts(cause.id == 0 ? "that is the root" : "the rest is forgotten");
 *
 * A world keeps the newest causes, and each that is still held, with up to LAM_CHAIN_LENGTH links
 * of its chain. Facts, signals and waiting messages hold theirs, and so does each LAM_CAUSE field
 * of a layer's state, a resource or a holder. Others are forgotten, always as a tick begins. If
 * more is held than the world's `trace_length` allows, the longest chains lose their far ends.
 *
 * Chains are the same at any thread count, though the numbers in a lam_cause are not. A cause
 * belongs to one world. Causes are no part of a hash or a snapshot.
 */
#ifndef LAMINA_CORE_CAUSE_H
#define LAMINA_CORE_CAUSE_H

#include <lamina/base/archive.h>
#include <lamina/core/handles.h>

enum {
    LAM_CHAIN_LENGTH = 64
};

/* The numbers are stored in saved causes. */
typedef enum lam_reason_kind {
    LAM_REASON_NOTE,     /* none of the others */
    LAM_REASON_BEGAN,    /* a decision: the behavior, state, option or plan `name` begins */
    LAM_REASON_ENDED,    /* a decision: it ends */
    LAM_REASON_SENSED,   /* the percept `name` took in the subject, or lost it */
    LAM_REASON_MEASURED, /* the fact `name` was worked out */
    LAM_REASON_SENT,     /* a message of the topic `name`; the world records these three itself */
    LAM_REASON_SET,      /* the game changed the fact `name` */
    LAM_REASON_WROTE,    /* the source `name` wrote a signal, and gave no reason */
} lam_reason_kind;

/* The texts must be literals, or else live as long as their archetype, as lam_builder_text()'s do.
 * Those that a lam_cause_info gives last until the next reload, restore or change of tracing, which
 * cut them to LAM_NAME_LENGTH bytes. */
typedef struct lam_reason {
    const char *verb; /* "saw", "began" */
    const char *name; /* "intruder", "flee" */
    lam_cause parent;
    lam_agent subject;
    const char *measure; /* what `value` is, if anything: "distance" */
    float value;
    lam_reason_kind kind;
    const char *detail; /* anything more, such as the text of a condition; may be NULL */
} lam_reason;

/* Enough to name an agent that has since been removed. */
typedef struct lam_cause_party {
    const char *archetype; /* NULL for no agent, or one long gone when the cause was recorded */
    uint64_t id;           /* the game's */
} lam_cause_party;

typedef struct lam_cause_info {
    lam_reason reason; /* `verb` and `name` are never NULL */
    lam_agent agent;
    const char *writer; /* a layer's name, or "game" */
    uint32_t tick;
    bool cut; /* it had a parent, which is forgotten */
    lam_cause cause;
    lam_cause_party agent_was, subject_was;
} lam_cause_info;

/* Not within a tick. It never changes what agents do. Turning it off forgets all causes. */
LAM_API lam_status lam_world_set_tracing(lam_world *world, bool on);
LAM_API bool lam_world_is_tracing(const lam_world *world);

/* Records a reason of the game's own, to pass with a post or a write. Null without tracing. */
LAM_API lam_cause lam_cause_record(lam_world *world, lam_agent agent, const lam_reason *reason);

/* Gives one of the game's facts a cause, until a new value is set: so set it first. */
LAM_API lam_status lam_fact_explain(lam_world *world, lam_agent agent, lam_fact fact,
                                    lam_cause cause);

/* False for a null or forgotten cause, and while a layer is updating. */
LAM_API bool lam_cause_inspect(const lam_world *world, lam_cause cause, lam_cause_info *info);

typedef struct lam_cause_cursor {
    lam_cause last;
    uint32_t hint;
} lam_cause_cursor;

/* Steps through causes in the order of recording, which is the same at any thread count. A zeroed
 * cursor starts with what the game recorded just before the last tick, and then that tick's own.
 * One that is kept goes on from where it stopped, so that each cause is met once.
 *
 *     lam_cause_cursor cursor = {0};
 *     for (lam_cause_info info; lam_cause_next(world, &cursor, &info);)
 */
LAM_API bool lam_cause_next(const lam_world *world, lam_cause_cursor *cursor, lam_cause_info *info);

/* ---- Causes that the game holds ---- */

/* Keeps alive the LAM_CAUSE fields that `transfer` passes to lam_archive_values(). It is called now
 * and then with a hashing archive, and must pass the values where they lie, not copies. To pin
 * plain causes, pass them with lam_type_table(LAM_CAUSE). */
typedef struct lam_cause_holder {
    const char *name; /* a literal. With one, its causes are saved and restored with the world's */
    void (*transfer)(void *data, lam_archive *archive);
    void *data;
} lam_cause_holder;

/* Tracing may be on or off. Adding the same `data` again replaces its holder. */
LAM_API lam_status lam_cause_holder_add(lam_world *world, const lam_cause_holder *holder);
LAM_API void lam_cause_holder_remove(lam_world *world, const void *data);

/* ---- Beside a snapshot ---- */

/* Appends the causes that are held, and who holds each. Without tracing there are none. */
LAM_API lam_status lam_world_save_causes(lam_world *world, lam_writer *writer);

/* Call it straight after restoring the snapshot that was saved with them. It turns tracing on if
 * they were saved with it on. Holders are matched by name, and causes keep their numbers. Damaged
 * or newer data, or that of another moment, is refused, and nothing changes. */
LAM_API lam_status lam_world_restore_causes(lam_world *world, const void *bytes, size_t size);

typedef struct lam_cause_statistics {
    uint32_t kept;
    uint64_t recorded;  /* since tracing began, as are the next two */
    uint64_t dropped;   /* at once, because one tick filled all the room */
    uint64_t shortened; /* links that were held, but forgotten for want of room */
} lam_cause_statistics;

LAM_API lam_cause_statistics lam_world_cause_statistics(const lam_world *world);

#endif
