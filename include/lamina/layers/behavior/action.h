/* An action is what an entry does. The built-in ones use this interface, as a game's own do.
 *
 *     static lam_result circle(lam_self *self, const lam_activity *activity) {
 *         const lam_vec2 inward =
 *             lam_plane_offset(self->plane, self->body->position, activity->target.position);
 *         const lam_goal goal = {LAM_GOAL_TRAVEL, .velocity = lam_vec2_perpendicular(inward)};
 *         lam_activity_move(self, activity, &goal);
 *         return LAM_RESULT_RUNNING;
 *     }
 *
 *     static const lam_action_def circling = {
 *         "circle", LAM_CHANNEL_MOVE, .needs_target = true, .update = circle};
 *     lam_action_register(world, &circling);   // before the archetypes that use it
 *
 * An action runs within the layer's update, so all of self.h is open to it and its rules apply.
 */
#ifndef LAMINA_LAYERS_BEHAVIOR_ACTION_H
#define LAMINA_LAYERS_BEHAVIOR_ACTION_H

#include <lamina/core/decision.h>
#include <lamina/core/self.h>
#include <lamina/core/standard.h>

/* The parts of an agent that entries compete for. */
typedef enum lam_channel {
    LAM_CHANNEL_MOVE = 1,
    LAM_CHANNEL_AIM = 2,
    LAM_CHANNEL_ACT = 4,
    LAM_CHANNEL_ANIMATE = 8,
} lam_channel;

/* What the agent believes of an entry's target. A mere place has only a position. */
typedef struct lam_target {
    bool known; /* false, and the rest zero, if there is none; in `stop`, also if it was lost */
    lam_agent agent;
    lam_vec2 position;
    lam_vec2 velocity;
    float radius;
    float age;       /* seconds since it was there */
    bool remembered; /* a percept that is not sensed now */
} lam_target;

/* One use of an action by one agent. Valid for the call. */
typedef struct lam_activity {
    const void *plan; /* what `declare` and `bind` made of the settings */
    void *state;      /* the agent's own; NULL if the action has no table */
    void *user;       /* the action's */
    lam_name entry;
    uint32_t channels; /* those that it has now */
    lam_target target;
    float seconds; /* that it has run, pauses aside; 0 in its first update */
    bool resumed;  /* in `start`: it carries on after preemption, with its state as it was */
    bool ending;   /* in `stop`: what it writes to its channels' signals is dropped */
    const struct lam_entry_plan *detail;
} lam_activity;

/* One use of an action in an archetype, while that compiles. */
typedef struct lam_action_setup {
    const void *settings; /* the entry's or step's; may be NULL, and is not kept */
    void *plan;           /* `plan_size` bytes, zeroed at first, the same in both passes */
    void *user;           /* the action's */
    const char *entry;    /* its name */
    const char *label;    /* unique in the layer: a prefix for the names of further state */
    struct lam_step_plan *detail;
    bool resumes;       /* after preemption the entry carries on where it was */
    const char *target; /* the name of its target's fact, or NULL */
} lam_action_setup;

/* Every function but `update` is optional. */
typedef struct lam_action_def {
    const char *name;
    uint32_t channels; /* lam_channel bits */
    uint32_t optional; /* those of them that it can run without */
    bool needs_target;

    size_t plan_size;
    const lam_table *state; /* for each agent; zeroed before a fresh start */
    bool lasting;           /* the state is never zeroed, as for a gun's reloading */

    /* The layer's two passes; all of builder.h may be used, but for lam_builder_plan(). */
    void (*declare)(lam_builder *builder, const lam_action_setup *setup);
    void (*bind)(lam_builder *builder, const lam_action_setup *setup);

    /* Each `start` is followed at once by an `update`, and in the end by exactly one `stop`.
     * `update` returns LAM_RESULT_RUNNING, _SUCCEEDED or _FAILED, and must write anew each time
     * what it still wants. After `stop` its signals are withdrawn and its subscriptions end. */
    void (*start)(lam_self *self, const lam_activity *activity);
    lam_result (*update)(lam_self *self, const lam_activity *activity);
    void (*stop)(lam_self *self, const lam_activity *activity, lam_result result);

    /* Runs ahead of `update`, for each message of a topic given to lam_action_listen(). */
    void (*hear)(lam_self *self, const lam_activity *activity, const lam_message *message);

    /* While it runs, from lam_agent_draw(). */
    void (*draw)(const lam_view *view, const void *plan, const void *state, const lam_draw *draw);

    bool serial; /* its functions are not safe on workers */
    void *user;
    const lam_form *form; /* reads its settings from a file, where they stand among the entry's */

    /* While this says true of an agent's state, no entry that has the action begins, so none below
     * is disturbed by an attempt that is sure to fail. */
    bool (*is_broken)(const void *plan, const void *state);

    /* It was stopped for preemption, to be resumed, and now never will be. */
    void (*discard)(lam_self *self, const lam_activity *activity);

    bool endless; /* it never succeeds or fails, so with no condition it hides the entries below */

    /* Rows for a tool (core/outline.h), running or not. Without it, `state` is shown by its table.
     */
    void (*outline)(const lam_view *view, const void *plan, const void *state,
                    const lam_outline *rows);
} lam_action_def;

/* Copies the definition. A name that is taken, even by a built-in action, is replaced for the
 * archetypes that follow. */
LAM_API lam_status lam_action_register(lam_world *world, const lam_action_def *def);

/* ---- In `declare` or `bind` ---- */

/* Subscribes the agent to a topic for as long as the action runs. */
LAM_API void lam_action_listen(lam_builder *builder, const lam_action_setup *setup,
                               lam_topic topic);

/* The entry's source on any signal, such as LAM_SIGNAL_BUTTONS, for lam_self_write(). It is
 * withdrawn when the action stops. */
LAM_API lam_source lam_action_source(lam_builder *builder, const lam_action_setup *setup,
                                     lam_signal signal);

/* In `declare`: the channels of this use, where they depend on its settings. */
LAM_API void lam_action_channels(const lam_action_setup *setup, uint32_t channels);

/* In `declare`: facts that the layer writes, with first values from its first update on, whether or
 * not the action has run. */
LAM_API void lam_action_variables(lam_builder *builder, const lam_variable_def *defs,
                                  uint32_t count);

/* ---- While running. Each does nothing unless the activity has that channel ---- */

LAM_API void lam_activity_move(lam_self *self, const lam_activity *activity, const lam_goal *goal);
LAM_API void lam_activity_aim(lam_self *self, const lam_activity *activity, const lam_aim *aim);
LAM_API void lam_activity_animate(lam_self *self, const lam_activity *activity,
                                  const lam_gesture *gesture);

/* Posts the act to the game, with its `agent` filled in. Returns whether it did. */
LAM_API bool lam_activity_act(lam_self *self, const lam_activity *activity, const lam_act *act);

#endif
