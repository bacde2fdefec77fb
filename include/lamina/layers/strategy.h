/* The strategy layer answers "what should we do, in the long run?". It runs for a group, and hosts
 * any task. Its leaves give orders to the group's members, which may be groups themselves.
 * docs/strategy.md has the whole account.
 *
 *     const lam_role_def roles[] = {{"scout", .near = "noise"}, {"guard", .most = 8}};
 *     const lam_command_def look = {"investigate", "scout", "noise"};
 *     const lam_strategy_def captain = {lam_command_use(&look), .cast = {roles, 2}};
 *     ... .layers = {lam_perception_use(&reports), lam_strategy_use(&captain)} ...
 *
 * Members take orders through their tactics or strategy layers (core/orders.h), and their reports
 * are news here: "report.done". Its facts are:
 *
 *     members.count         its own members
 *     members.ready         those that take orders, and have not lately refused one
 *     members.bodies        the agents with bodies in it, at any depth
 *     members.center        their mean position
 *     members.spread        the distance from there to the farthest
 *     totals.NAME           a sum over its members
 *     roles.NAME.count      how many have a role
 *     roles.NAME.distance   from the nearest of them to the role's `near`; or LAM_NEVER
 */
#ifndef LAMINA_LAYERS_STRATEGY_H
#define LAMINA_LAYERS_STRATEGY_H

#include <lamina/core/archetype.h>
#include <lamina/core/claims.h>
#include <lamina/core/orders.h>
#include <lamina/techniques/decide/leaves.h>
#include <lamina/techniques/decide/opponent.h>
#include <lamina/techniques/decide/roles.h>

enum {
    LAM_MAX_PLAY_STEPS = 64,
    LAM_MAX_STEP_ORDERS = 64,
    LAM_MAX_LISTED_TOKENS = 32,
    LAM_MAX_TOTALS = 16,
    LAM_MAX_MEMBER_INPUTS = 16, /* different names in one expression over a member */
};

/* Its expressions read the member's facts, and this group's as `group.NAME`. A member that lacks a
 * fact that they read is not eligible. */
typedef struct lam_role_def {
    const char *name;
    uint32_t count;    /* that it needs; 1 */
    uint32_t most;     /* that it takes, once every role has its count; the count */
    bool optional;     /* it needs none */
    const char *when;  /* who is eligible; all */
    const char *score; /* how well a member suits it; 0 */
    const char *near;  /* a percept or vector of the group's: the distance is taken off the score */
    const char *archetype; /* a list of those that may have it; any */
} lam_role_def;

/* Earlier roles are filled first. techniques/decide/roles.h says what is best. */
typedef struct lam_cast_def {
    const lam_role_def *roles;
    uint32_t role_count;
    /* Added to the score of the role that a member has. By default it is 0.25; but for `near` it is
     * the member's radius and a tenth of its distance, and for `near` with `score`, all three. */
    float stickiness;
    float tenure; /* seconds for which no better score takes a new role away; 1 */
} lam_cast_def;

typedef struct lam_token_def {
    const char *name;
    const char *count; /* an expression: how many may hold it, whatever their tasks say */
} lam_token_def;

typedef struct lam_strategy_def {
    lam_task_def task; /* with none, it only hands out roles and tokens */
    const lam_variable_def *variables;
    uint32_t variable_count;
    float interval;    /* seconds between updates; every tick. News wakes it sooner */
    lam_cast_def cast; /* standing roles, which members read as their fact `role` */
    const lam_token_def *tokens;
    uint32_t token_count;
    lam_morale_def morale; /* toward its own orders */
    float respite;         /* seconds for which one who refuses gets no role or order; 5 */
    uint32_t capacity;     /* members that it can command, up to LAM_MAX_CANDIDATES; 32 */
    /* Each is the sum of an expression over the members that take orders. A member that has a total
     * of that name gives that instead, so the sums pass up a hierarchy. */
    const lam_assignment *totals;
    uint32_t total_count;
} lam_strategy_def;

LAM_API const lam_layer_def *lam_strategy_layer(void);

/* For an archetype's `layers`. */
LAM_API lam_layer_use lam_strategy_use(const lam_strategy_def *def);

/* ---- Its tasks ---- */

/* `order` stands while the task runs, follows its target, and passes to whoever has the role. It
 * succeeds when all that have it report "done", not counting those that refuse. It fails when one
 * reports "failed", when nobody is left to take it, and when its target is not known.
 *
 * Of two for one member, the more urgent stands, or else the older. A member in a play takes only
 * that play's orders. */
typedef struct lam_command_def {
    const char *order;
    const char *to;     /* a list of roles; every member, or within a play its whole cast */
    const char *target; /* a percept or a vector fact; "order" passes on the group's own */
    const lam_vec2 *point;
    float lead; /* seconds: the place is where the target will be by then */
    /* Added to the place: x along the target's velocity, or along +x if it is still. */
    lam_vec2 offset;
    const char *urgency; /* an expression, from 0 to 1; 0 */
    bool any;            /* the first "done" is enough, and it fails only when all have */
    bool keep; /* it never ends: it waits for what is lacking, and is given again after each end */
} lam_command_def;

LAM_API lam_task_def lam_command_use(const lam_command_def *def);

/* It ends when `until` holds or `seconds` have passed; with neither, when all in it has succeeded.
 * If anything in it fails, the play does. */
typedef struct lam_play_step_def {
    const char *name; /* its number */
    const lam_command_def *orders;
    uint32_t order_count;
    lam_task_def task; /* runs beside the orders */
    const char *until;
    float seconds;
} lam_play_step_def;

typedef enum lam_upset {
    LAM_UPSET_LOST = 1,    /* one of the cast is removed, leaves, or stops taking orders */
    LAM_UPSET_REFUSED = 2, /* one refuses an order */
} lam_upset;

typedef struct lam_abandon_def {
    const char *when;
    float after;   /* seconds */
    uint32_t upon; /* lam_upset bits. After any other, the role goes to another if it can */
} lam_abandon_def;

/* `play` casts its roles from the members that are in no other play, and goes through its steps.
 * It fails if it is abandoned, or at any time cannot fill a role. */
typedef struct lam_squad_play_def {
    const char *name; /* "play" */
    const char *when; /* needed to begin */
    lam_cast_def cast;
    const lam_play_step_def *steps;
    uint32_t step_count;
    lam_abandon_def abandon;
} lam_squad_play_def;

LAM_API lam_task_def lam_squad_play_use(const lam_squad_play_def *def);

/* It is a role, with the facts of one and `roles.NAME.strength`. Its expressions read the group's
 * facts, but for `suits`. techniques/decide/forces.h says what the numbers mean. */
typedef struct lam_objective_def {
    const char *name;
    const char *weight; /* 1 */
    const char *need;   /* 1 */
    const char *least;
    const char *most;
    const char *target; /* a percept or a vector fact. While it is not known, nobody is sent */
    const char *suits;  /* over a member, as a role's `score`: multiplies its strength here; 1 */
    const char *order;  /* kept up for those who are sent, with the target; none */
    lam_task_def task;  /* `do` in files: runs while it has anyone. Its orders may name it */
} lam_objective_def;

/* `assign` shares the members that are in no play among objectives, and never ends. Those that it
 * does not need stay free for other tasks. */
typedef struct lam_assign_def {
    const lam_objective_def *objectives; /* up to LAM_MAX_ROLES */
    uint32_t objective_count;
    const char *strength; /* over a member; 1 */
    const char *pinned;   /* likewise: whether it should be left where it is; no */
    float stickiness;     /* a length; a quarter of the mean distance from members to targets */
    float margin;         /* 0.1 */
} lam_assign_def;

LAM_API lam_task_def lam_assign_use(const lam_assign_def *def);

/* ---- Seeing what it does. Not for use within a layer's update ---- */

typedef enum lam_member_status {
    LAM_MEMBER_IDLE,
    LAM_MEMBER_ORDERED, /* and has not yet answered */
    LAM_MEMBER_ACCEPTED,
    LAM_MEMBER_DONE,
    LAM_MEMBER_FAILED,
    LAM_MEMBER_REFUSED, /* until its respite ends */
} lam_member_status;

/* The texts live as long as the world, and are "" for none. */
typedef struct lam_member_info {
    lam_agent agent;
    const char *role;
    const char *play_role;
    const char *order;
    lam_member_status status;
} lam_member_info;

/* Describes the members that it commands, from `index` 0 until it returns false. */
LAM_API bool lam_strategy_inspect(const lam_world *world, lam_agent group, uint32_t index,
                                  lam_member_info *info);

/* The model of its `opponent` task of that name, or with a NULL name of its first; or NULL. It is
 * there to save or load until the world next changes. */
LAM_API lam_opponent *lam_strategy_opponent(lam_world *world, lam_agent group, const char *name);

/* Appends a line for each running task, indented within those that run it. */
LAM_API void lam_strategy_describe(const lam_world *world, lam_agent group, lam_writer *text);

#endif
