/* Running any decision technique within a layer. Tactics and strategy are built on this, and a
 * game's own layer can be.
 *
 * The decider's facts are the agent's, its variables are facts that the layer writes, its news is
 * the layer's mail, its chance is the agent's stream, and each choice leaves a cause. A game adds
 * its own leaves with lam_task_register().
 */
#ifndef LAMINA_CORE_DECISION_H
#define LAMINA_CORE_DECISION_H

#include <lamina/core/self.h>
#include <lamina/techniques/decide/compiler.h>

/* Copies the kind. A name that is taken, even by a built-in one, is replaced for the archetypes
 * that follow. */
LAM_API lam_status lam_task_register(lam_world *world, const lam_task_kind *kind);

/* ---- For a kind of task that needs the world ---- */

/* The builder, in its `bind` pass. NULL while a layer is only learning the variables, and then
 * there is nothing to do; and NULL, with a fault, outside any layer. */
LAM_API lam_builder *lam_compiler_builder(lam_compiler *compiler);

/* The name of the hosting layer, or "", and the `context` of its lam_decision_def. */
LAM_API const char *lam_compiler_layer(const lam_compiler *compiler);
LAM_API void *lam_compiler_context(const lam_compiler *compiler);

/* The agent whose turn it is. Its `cause` is that of the newest choice. The turn's `user` is the
 * hosting layer's. NULL outside any layer, and in a kind's `describe`. */
LAM_API lam_self *lam_turn_self(const lam_turn *turn);

/* ---- For a layer ---- */

/* A fact that tasks may write: a number, or with `point` a vector. In a file, `alert: 0` or
 * `home: [4, 2]`. */
typedef struct lam_variable_def {
    const char *name;
    float value; /* at first */
    const lam_vec2 *point;
} lam_variable_def;

LAM_API const lam_form *lam_variable_form(void);

/* Declares such facts for the current layer, and gives them their first values: call
 * lam_variables_prime() as the layer starts and ahead of each update, which covers those that a
 * reload has added. lam_decision_declare() does all this for its own. */
typedef struct lam_variables lam_variables;
LAM_API const lam_variables *lam_variables_declare(lam_builder *builder,
                                                   const lam_variable_def *defs, uint32_t count);
LAM_API void lam_variables_prime(lam_self *self, const lam_variables *variables);

typedef struct lam_decision_def {
    lam_task_def task;
    const lam_variable_def *variables;
    uint32_t variable_count;
    const char *layer; /* the host's name */
    const char *name;  /* of its state, unique within the layer; "decision" */
    /* The kind that a task stands for if its name is no kind's. That name is its main setting. */
    const lam_task_kind *fallback;
    void *context; /* for the layer's own kinds, while they compile */
} lam_decision_def;

typedef struct lam_decision lam_decision;

/* One for each of the layer's passes, with the same definition. NULL is ignored by all that follow.
 */
LAM_API lam_decision *lam_decision_declare(lam_builder *builder, const lam_decision_def *def);
LAM_API void lam_decision_bind(lam_builder *builder, lam_decision *decision,
                               const lam_decision_def *def);

/* What the layer adds to a turn. NULL means none of it. */
typedef struct lam_decision_turn {
    void *user;
    const lam_broker *broker;
    /* Gets each message before the decider runs. It may change the news that the message makes, or
     * return false for none. */
    bool (*hear)(lam_self *self, void *user, const lam_message *message, lam_news *news);
} lam_decision_turn;

/* Each is for the current agent. `update` takes the layer's mail, and a turn that fails fails the
 * layer. `stop` halts all that runs, and the next update starts it again. */
LAM_API void lam_decision_start(lam_self *self, const lam_decision *decision);
LAM_API lam_result lam_decision_update(lam_self *self, const lam_decision *decision,
                                       const lam_decision_turn *extras);
LAM_API void lam_decision_stop(lam_self *self, const lam_decision *decision,
                               const lam_decision_turn *extras);

/* For a layer's `retire`. `next` is NULL if the edited archetype has no such decision. */
LAM_API void lam_decision_retire(lam_self *self, const lam_decision *decision,
                                 const lam_decision *next, const lam_decision_turn *extras);

/* The decider, or NULL, and a turn with the agent's facts and state: for a technique's queries. */
LAM_API const lam_decider *lam_decision_peek(const lam_view *view, const lam_decision *decision,
                                             lam_turn *turn);

/* As lam_decider_describe(). */
LAM_API void lam_decision_describe(const lam_view *view, const lam_decision *decision,
                                   lam_writer *text);

/* ---- The task `post` ---- */

typedef enum lam_post_audience {
    LAM_POST_TO_SELF,
    LAM_POST_TO_GROUP, /* the agent's group and all in it; from a group, its own members */
    LAM_POST_TO_NEARBY,
    LAM_POST_TO_ALL,
    LAM_POST_TO_GAME,
} lam_post_audience;

/* Posts a message, with zeros for any payload, and succeeds. It fails for want of a group. */
typedef struct lam_post_def {
    const char *topic;
    lam_post_audience to;
    float range; /* of "nearby" */
    float delay; /* seconds */
} lam_post_def;

LAM_API lam_task_def lam_post_use(const lam_post_def *def);

#endif
