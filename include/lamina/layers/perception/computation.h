/* Computed values in C, for what an expression cannot say.
 *
 *     static void bind_speed(lam_builder *builder, const void *settings, void *plan) {
 *         *(lam_slot *)plan = lam_builder_trait(builder, "speed", 1);
 *     }
 *
 *     static void compute_haste(const lam_self *self, const void *plan, void *user, void *value) {
 *         const float top = lam_self_float(self, *(const lam_slot *)plan);
 *         *(float *)value = lam_vec2_length(self->body->velocity) / top;
 *     }
 *
 *     lam_computation_register(world, "haste", &(lam_computation){
 *         .compute = compute_haste, .bind = bind_speed, .plan_size = sizeof(lam_slot)});
 *     const lam_perception_value_def value = {.name = "haste", .computation = "haste"};
 */
#ifndef LAMINA_LAYERS_PERCEPTION_COMPUTATION_H
#define LAMINA_LAYERS_PERCEPTION_COMPUTATION_H

#include <lamina/core/self.h>

typedef struct lam_computation {
    /* `value` is the fact, and holds the last result. NaN or infinity in it fails the layer for
     * that agent. Workers call this at once, so it must change nothing else, unless `serial`. */
    void (*compute)(const lam_self *self, const void *plan, void *user, void *value);

    /* Optional. Runs for each archetype, to bind what it reads in `plan_size` zeroed bytes.
     * `settings` is the value's; it may be NULL, and is not kept. */
    void (*bind)(lam_builder *builder, const void *settings, void *plan);
    size_t plan_size;

    const lam_table *table; /* of the value; a float. With lam_percept_table() it can be a target */
    bool serial;
    void *user;
    const lam_form *form; /* reads its settings from a file, where they stand among the value's */

    /* Optional, and called only with tracing, after `compute`. `reason` comes as "computed NAME",
     * with a percept's agent as its subject. It may reword that, and give it a parent: what the
     * result rests on, such as a sighting, which lam_self_because() may record now. A reason with
     * no `measure` is recorded again only when it changes, and one with a NULL `verb` leaves the
     * value with no cause, so that what else a condition reads is given as its reason. */
    void (*explain)(lam_self *self, const void *plan, void *user, const void *value,
                    lam_reason *reason);
} lam_computation;

/* An `explain` that leaves the value with no cause, for what is no news, such as its own state. */
LAM_API void lam_computation_no_news(lam_self *self, const void *plan, void *user,
                                     const void *value, lam_reason *reason);

/* Keeps a copy. Call it before creating the archetypes that name it. */
LAM_API lam_status lam_computation_register(lam_world *world, const char *name,
                                            const lam_computation *computation);

#endif
