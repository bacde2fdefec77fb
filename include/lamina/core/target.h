/* A target that a definition names: a percept, a vector fact or a fixed point. For kinds of task
 * that run within a layer.
 *
 *     plan->target = lam_compiler_target(compiler, def->target, def->point);   // compiling
 *     const lam_percept seen = lam_self_target(self, &plan->target);           // running
 */
#ifndef LAMINA_CORE_TARGET_H
#define LAMINA_CORE_TARGET_H

#include <lamina/core/decision.h>
#include <lamina/core/standard.h>

typedef enum lam_target_kind {
    LAM_TARGET_NONE,
    LAM_TARGET_PERCEPT,
    LAM_TARGET_VECTOR,
    LAM_TARGET_POINT,
} lam_target_kind;

typedef struct lam_target_slot {
    lam_target_kind kind;
    lam_slot fact;
    lam_vec2 point;
    const char *name; /* of the fact, or "" */
} lam_target_slot;

/* Give a fact's name, which may be a parameter, or a point, or neither. */
LAM_API lam_target_slot lam_compiler_target(lam_compiler *compiler, const char *name,
                                            const lam_vec2 *point);

/* A mere place is `known` and `visible`, and has only a position. No target is not known. */
LAM_API lam_percept lam_self_target(const lam_self *self, const lam_target_slot *target);

/* Where it will be in so many seconds, if it has kept its velocity since it was sensed. The point
 * is not wrapped. */
LAM_API lam_vec2 lam_self_foresee(const lam_self *self, const lam_percept *target, float seconds);

/* Records why a task acts, and leaves `self->cause` as it was. If the reason has no parent, that is
 * the newest choice, or with none the cause of the target's fact. */
LAM_API lam_cause lam_self_because_of(lam_self *self, const lam_reason *reason, lam_slot target);

#endif
