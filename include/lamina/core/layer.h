/* A layer is one stage of thought. The built-in ones use only this interface, as a game's own do.
 *
 *     typedef struct hunger_plan { lam_own_slot hunger; } hunger_plan;
 *
 *     static void declare(lam_builder *builder, const void *def) {
 *         hunger_plan *plan = lam_builder_plan(builder);
 *         plan->hunger = lam_builder_fact(builder, "hunger", lam_type_table(LAM_FLOAT), 1);
 *     }
 *
 *     static void update(lam_self *self) {
 *         const hunger_plan *plan = self->plan;
 *         while (lam_self_next(self)) {
 *             *(float *)lam_self_edit(self, plan->hunger) += self->elapsed;
 *         }
 *     }
 *
 *     static const lam_layer_def hunger = {
 *         .name = "hunger",
 *         .plan_size = sizeof(hunger_plan),
 *         .declare = declare,
 *         .update = update,
 *     };
 *
 * builder.h has what a layer may do while an archetype compiles, and self.h what it may do in a
 * tick.
 */
#ifndef LAMINA_CORE_LAYER_H
#define LAMINA_CORE_LAYER_H

#include <lamina/base/draw.h>
#include <lamina/base/form.h>
#include <lamina/core/agent.h>
#include <lamina/core/outline.h>
#include <lamina/core/world.h>

typedef struct lam_builder lam_builder;
typedef struct lam_self lam_self;

/* One layer of one agent, read-only, for queries and drawing. Valid until the world next changes.
 */
typedef struct lam_view {
    const lam_world *world;
    lam_agent agent;
    const lam_body *body; /* zeroed for a group */
    const void *plan;
    const uint8_t *facts; /* slots' offsets count from these two */
    const uint8_t *state;
    bool running;
    bool stand_in; /* as in lam_self */
} lam_view;

/* Every function is optional. */
typedef struct lam_layer_def {
    const char *name;
    size_t plan_size; /* bytes of settings that an archetype's agents share */

    /* Compiling an archetype. Every layer declares its names before any binds those of the others.
     * `def` is the archetype's lam_layer_use.def, and may be NULL. */
    void (*declare)(lam_builder *builder, const void *def);
    void (*bind)(lam_builder *builder, const void *def);

    /* Runs over a range of agents of one archetype: loop on lam_self_next(). */
    void (*update)(lam_self *self);

    /* Each runs for one agent, already current, on the game's thread: as it spawns or the layer is
     * switched on, and as it is removed, the layer is switched off or it fails. After `stop` the
     * layer's signals lapse, and its facts and state return to zero. They must not query the
     * spatial index, which may be out of date. A restore calls neither, but for layers that the
     * snapshot lacks. */
    void (*start)(lam_self *self);
    void (*stop)(lam_self *self);

    /* Runs once as the world is made, to declare topics and register code and resources. */
    lam_status (*attach)(lam_world *world, void *user);

    /* Runs on the game's thread each tick ahead of the updates, unless the layer is switched off
     * for the whole world. The place for work on resources. */
    void (*before)(lam_world *world, void *user);

    /* Likewise, once the layer's deferred calls are made and ahead of its messages: the place to
     * apply in bulk what those calls gathered. */
    void (*after)(lam_world *world, void *user);

    void (*draw)(const lam_view *view, const lam_draw *draw);

    bool serial;      /* `update` is not safe on workers; see also lam_builder_serial() */
    const char *file; /* where its source is, for descriptions */
    void *user;

    const lam_form *form; /* reads its definition from a file */

    /* Runs like `stop`, just before the agent moves to an edited archetype that has this layer too:
     * the place to end whatever the new plan will not carry on. */
    void (*retire)(lam_self *self, const void *next_plan);

    /* Runs on the game's thread after a restore, for what the layer keeps outside the state. */
    void (*restored)(lam_world *world, void *user);

    /* Says in rows of text what it knows and does for one agent, for a tool to show. */
    void (*outline)(const lam_view *view, const lam_outline *rows);

    /* It calls lam_self_explain() for each change to its facts, so one with no cause has not
     * changed and is not blamed. Otherwise such a fact may have changed at any time. */
    bool explains_facts;
} lam_layer_def;

/* Replaces the layer of the same name, or else inserts this one ahead of `before` (NULL for last).
 */
LAM_API lam_status lam_layers_put(lam_layers *layers, const lam_layer_def *layer,
                                  const char *before, lam_error *error);

/* The world's layers in tick order, from 0 until NULL. */
LAM_API const lam_layer_def *lam_world_layer(const lam_world *world, uint32_t index);

/* Whether any archetype has the layer of that name. */
LAM_API bool lam_world_uses_layer(const lam_world *world, const char *layer);

/* All but the dormant, and those for whom the layer of that name is now a stand-in. */
LAM_API lam_selection lam_world_in_full(const lam_world *world, const char *layer);

/* Three switches: a layer runs for an agent while all three are on, and it has not failed there.
 * Switching it on for an agent also gives a failed layer another try. An archetype that lacks the
 * layer is left as it is. The switches are state, so they are hashed and saved. */
LAM_API lam_status lam_world_switch_layer(lam_world *world, const char *layer, bool on);
LAM_API lam_status lam_archetype_switch_layer(lam_world *world, lam_archetype archetype,
                                              const char *layer, bool on);
LAM_API lam_status lam_agent_switch_layer(lam_world *world, lam_agent agent, const char *layer,
                                          bool on);

typedef enum lam_layer_state {
    LAM_LAYER_ABSENT,
    LAM_LAYER_RUNNING,
    LAM_LAYER_OFF,
    LAM_LAYER_FAILED,
} lam_layer_state;

LAM_API lam_layer_state lam_agent_layer_state(const lam_world *world, lam_agent agent,
                                              const char *layer);

/* False if the agent does not have this very layer, and while any layer is updating. */
LAM_API bool lam_agent_view(const lam_world *world, lam_agent agent, const lam_layer_def *layer,
                            lam_view *view);

/* A view's `plan` and `state`, for a pass over many agents. */
typedef struct lam_glimpse {
    const void *plan;
    const uint8_t *state;
} lam_glimpse;

/* One for each of `count` places in the roster. It is zeroed where no agent is running this very
 * layer, and while any layer is updating. The jobs of a layer's `before` or `after` may call it. */
LAM_API void lam_world_glimpse(const lam_world *world, const lam_layer_def *layer,
                               const uint32_t *places, uint32_t count, lam_glimpse *glimpses);

/* Has one running layer of the agent draw what it knows; with a NULL name, all of them. */
LAM_API void lam_agent_draw(const lam_world *world, lam_agent agent, const char *layer,
                            const lam_draw *draw);

#endif
