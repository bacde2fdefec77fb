/* Signals are what is wanted. Several sources may write one signal of an agent, and readers get the
 * winner: the live source of highest priority, or of those the first declared. This is the
 * subsumption.
 *
 *     const lam_source_def human = {"human", "steer throttle buttons", .priority = 50};
 *     ...
 *     lam_signal_write(world, ship, LAM_SIGNAL_STEER, "human", &(lam_write){LAM_PAYLOAD(stick)});
 *     lam_signal_read(world, ship, LAM_SIGNAL_STEER, LAM_PAYLOAD(steer));
 *
 * This is the game's side. A layer uses lam_self_write() and lam_self_read().
 */
#ifndef LAMINA_CORE_SIGNAL_H
#define LAMINA_CORE_SIGNAL_H

#include <lamina/core/message.h>

typedef struct lam_signal_def {
    const char *name;
    const lam_table *table;
    const void *neutral; /* what readers get when no source is live; zeros */
    bool blend; /* readers get the weighted mean of all live sources. Floats and vectors only */
} lam_signal_def;

/* Declaring it again alike gives the same handle. Null on failure. */
LAM_API lam_signal lam_signal_declare(lam_world *world, const lam_signal_def *def);

/* Null, or "", if there is none. */
LAM_API lam_signal lam_signal_find(const lam_world *world, const char *name);
LAM_API const char *lam_signal_name(const lam_world *world, lam_signal signal);

typedef struct lam_write {
    const void *value; /* copied; NaN and infinity are refused */
    size_t size;       /* must be that of the signal's table */
    /* Seconds that the write lives. Otherwise a layer's lives until its next scheduled update, and
     * the game's until it is withdrawn. */
    float hold;
    float weight;     /* in a blend; 1 */
    int32_t priority; /* added to the source's own: this is how a drive inherits its goal's */
    lam_cause cause;  /* from the game. A layer's is its `self->cause` */
} lam_write;

typedef struct lam_winner {
    const char *source; /* NULL if none is live, and the value is the neutral one */
    int32_t priority;
    lam_cause cause;
} lam_winner;

/* `source` names one of the archetype's `sources`. */
LAM_API lam_status lam_signal_write(lam_world *world, lam_agent agent, lam_signal signal,
                                    const char *source, const lam_write *write);
LAM_API lam_status lam_signal_withdraw(lam_world *world, lam_agent agent, lam_signal signal,
                                       const char *source);

/* Silences any source, a layer's too, for a time without replacing it. 0 seconds ends that. */
LAM_API lam_status lam_signal_inhibit(lam_world *world, lam_agent agent, lam_signal signal,
                                      const char *source, float seconds);

/* Stores the winning value. A wrong size gives zeros. A layer cannot read signals this way. */
LAM_API lam_winner lam_signal_read(const lam_world *world, lam_agent agent, lam_signal signal,
                                   void *value, size_t size);

typedef enum lam_standing {
    LAM_STANDING_SILENT,
    LAM_STANDING_WINNING, /* in a blend, every live source is */
    LAM_STANDING_SUPPRESSED,
    LAM_STANDING_INHIBITED, /* whether or not it has written */
} lam_standing;

typedef struct lam_source_info {
    const char *name;
    const char *writer; /* a layer's name, or "game" */
    lam_standing standing;
    int32_t priority;
    const void *value; /* as last written, by it or by one that it takes turns with */
    lam_cause cause;
} lam_source_info;

/* Describes a signal's sources, in the order declared, from `index` 0 until it returns false. */
LAM_API bool lam_signal_inspect(const lam_world *world, lam_agent agent, lam_signal signal,
                                uint32_t index, lam_source_info *info);

#endif
