/* The behavior layer answers "how is that done, and does a reflex come first?". It is a stack of
 * entries, each a condition and an action. docs/behavior.md has the whole account.
 *
 *     const lam_entry_def entries[] = {
 *         {"flee", "health < 0.25", "evade", "intruder", .hold = 2},
 *         {"shoot", "intruder.visible", "fire", "intruder", &(lam_fire_def){.speed = 30}},
 *         {"chase", "intruder.known", "pursue", "intruder"},
 *         {"roam", .action = "wander"},
 *     };
 *     const lam_behavior_def stack = {entries, LAM_COUNT(entries)};
 *     lam_archetype guard = lam_archetype_create(
 *         world, &(lam_archetype_def){.name = "guard", .layers = {lam_behavior_use(&stack)}});
 *
 * In each update, from the highest priority down, an entry runs if its condition holds, its target
 * is known and no entry above has taken a channel that it needs. So "flee" suppresses "chase", and
 * "shoot" runs beside either.
 *
 * An entry writes the signals "move", "aim" and "animate" as a source of its own name and priority.
 * Each end of an entry is posted to the agent on LAM_TOPIC_FINISHED. The facts `behavior.move`,
 * `.aim`, `.act` and `.animate` name the entry that has each channel.
 *
 * behavior/builtin.h and steering.h list the built-in actions, and action.h shows how to add one.
 */
#ifndef LAMINA_LAYERS_BEHAVIOR_H
#define LAMINA_LAYERS_BEHAVIOR_H

#include <lamina/core/archetype.h>
#include <lamina/layers/behavior/action.h>
#include <lamina/layers/behavior/builtin.h>
#include <lamina/layers/behavior/racing.h>
#include <lamina/layers/behavior/steering.h>

enum {
    LAM_MAX_BEHAVIOR_ENTRIES = 255, /* in a stack */
    LAM_MAX_BEHAVIOR_STEPS = 255,   /* in a sequence */
};

/* One action of a sequence. The fields are as in lam_entry_def. */
typedef struct lam_step_def {
    const char *action;
    const char *target; /* with neither this nor a point, the entry's */
    const void *settings;
    const lam_vec2 *point;
    float timeout; /* the entry's */
} lam_step_def;

typedef struct lam_entry_def {
    const char *name;
    const char *when;   /* an expression on facts; always */
    const char *action; /* a registered action's name */
    /* A fact that is a lam_percept or a vector: "intruder", "group.rally". While a percept is not
     * known the entry cannot run, whatever its hold. */
    const char *target;
    const void *settings;  /* the action's own definition; its defaults */
    const lam_vec2 *point; /* a fixed place, instead of `target` */
    float timeout;         /* seconds that an action may run; no limit */

    /* Instead of `action`: each begins in the update in which the last succeeds. */
    const lam_step_def *steps;
    uint32_t step_count;

    /* Against other entries, and the other sources of its signals. The default counts down the
     * list to 1 for the last. Of equals the first listed wins. */
    int32_t priority;
    uint32_t channels; /* lam_channel bits; all that its actions use */
    uint32_t optional; /* those of them that it can run without; what its actions say */

    float hold;     /* seconds that it runs on after its condition ends */
    float cooldown; /* seconds before it may begin again, after any end but preemption */
    float retry;    /* the least such wait after its action fails or times out; 0.5 */

    /* Names of entries, or of other sources such as a human's, to silence while this one runs and
     * for `inhibit_for` seconds after. It need not outrank them or share a channel. */
    const char *inhibits;
    float inhibit_for;

    bool resume; /* after preemption it carries on where it was, rather than starting again */
    bool once;   /* after its action ends, it waits until its condition has been false */

    /* It runs only while a request on LAM_SIGNAL_REQUEST names it, and once for each. The request's
     * target is its own unless it has another. */
    bool requested;

    /* An expression, such as "animation.committed". While it holds, a running entry is neither
     * abandoned nor preempted, except by one that is `urgent` or inhibits it. */
    const char *commit;
    bool urgent;
} lam_entry_def;

typedef struct lam_behavior_def {
    const lam_entry_def *entries;
    uint32_t entry_count;
    float interval; /* seconds between updates; every tick */
} lam_behavior_def;

LAM_API const lam_layer_def *lam_behavior_layer(void);

/* For an archetype's `layers`. */
LAM_API lam_layer_use lam_behavior_use(const lam_behavior_def *def);

/* ---- Queries. Not for use within a layer's update ---- */

/* The entry that has a channel, or "" if none has or the layer is not running. */
LAM_API const char *lam_behavior_winner(const lam_world *world, lam_agent agent,
                                        lam_channel channel);

/* Where several reasons keep an entry from running, the first in this order is given. */
typedef enum lam_entry_status {
    LAM_ENTRY_RUNNING,
    LAM_ENTRY_HOLDING, /* running, though its condition has ended */
    LAM_ENTRY_OFF,     /* the layer is switched off or has failed */
    LAM_ENTRY_UNREQUESTED,
    LAM_ENTRY_CONDITION_FALSE,
    LAM_ENTRY_NO_TARGET,
    LAM_ENTRY_DONE, /* it ran once, and waits for a new occasion */
    LAM_ENTRY_INHIBITED,
    LAM_ENTRY_COOLING,
    LAM_ENTRY_SUPPRESSED,
    LAM_ENTRY_READY, /* nothing stands in its way at the next update */
} lam_entry_status;

/* The texts live as long as the world, and are never NULL. */
typedef struct lam_entry_info {
    const char *name;
    const char *when;
    const char *action; /* of the step that it is at */
    uint32_t step;
    int32_t priority;
    uint32_t channels;
    lam_entry_status status;
    const char *by;    /* the entry that suppresses or inhibits it, if one does */
    float seconds;     /* for which its action has run, or for which it must still wait */
    lam_result result; /* of its last end; LAM_RESULT_RUNNING before the first */
    lam_cause cause;
    const lam_expression *condition; /* `when` as compiled, over a lam_view's facts; or NULL */
    const char *target;              /* the fact that its step aims at, if any */
} lam_entry_info;

/* Describes the entries, highest first, from `index` 0 until it returns false. */
LAM_API bool lam_behavior_inspect(const lam_world *world, lam_agent agent, uint32_t index,
                                  lam_entry_info *info);

/* What an entry's present step works with. Valid until the world next changes. */
typedef struct lam_entry_work {
    const lam_action_def *action; /* NULL if there is no such entry */
    const void *plan;
    const void *state; /* NULL if the action has no table */
    lam_target target;
    uint32_t step_count;
} lam_entry_work;

LAM_API lam_entry_work lam_behavior_work(const lam_world *world, lam_agent agent, uint32_t index);

/* A few fixed words, such as "condition false". */
LAM_API const char *lam_entry_status_text(lam_entry_status status);

#endif
