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
 *
 * Causes are neither hashed nor saved, and the oldest are forgotten.
 */
#ifndef LAMINA_CORE_CAUSE_H
#define LAMINA_CORE_CAUSE_H

#include <lamina/base/error.h>
#include <lamina/core/handles.h>

/* The texts must be literals, or else live as long as their archetype, as lam_builder_text()'s do.
 * Those that lam_cause_inspect() gives last until the next reload or change of tracing. */
typedef struct lam_reason {
    const char *verb; /* "saw", "began" */
    const char *name; /* "intruder", "flee" */
    lam_cause parent;
    lam_agent subject;
    const char *measure; /* what `value` is, if anything: "distance" */
    float value;
} lam_reason;

typedef struct lam_cause_info {
    lam_reason reason; /* `verb` and `name` are never NULL */
    lam_agent agent;
    const char *writer; /* a layer's name, or "game" */
    uint32_t tick;
} lam_cause_info;

/* Not within a tick. It never changes what agents do. */
LAM_API lam_status lam_world_set_tracing(lam_world *world, bool on);

/* Records a reason of the game's own, to pass with a post or a write. Null without tracing. */
LAM_API lam_cause lam_cause_record(lam_world *world, lam_agent agent, const lam_reason *reason);

/* False for a null or forgotten cause, and while a layer is updating. */
LAM_API bool lam_cause_inspect(const lam_world *world, lam_cause cause, lam_cause_info *info);

#endif
