/* How the motion layer marches a squad in formation. docs/formations.md has the whole account.
 *
 *     const lam_motion_def drill = {.formation = &(lam_squad_def){LAM_FORMATION_WEDGE}};
 *     const lam_motion_def legs = {.marches = true, .avoid = {LAM_AVOID_CROWD}};
 *     ...                                        // an archetype with each
 *     lam_agent squad = lam_agent_spawn(world, squad_kind, NULL);
 *     lam_agent_join(world, bob, squad);
 *     lam_signal_write(world, squad, LAM_SIGNAL_MOVE, "player", &(lam_write){LAM_PAYLOAD(goal)});
 *     lam_squad_drill(world, squad, &(lam_drill){LAM_FORMATION_COLUMN});
 *
 * A squad follows its signal "move" as any agent does, along one path, and posts "arrived", "stuck"
 * and "unreachable" for itself. When the goal ends it halts, and keeps its shape.
 *
 * Each member's slot is a source named "formation" of its own signals "move" and "aim". While a
 * higher source has the member, its slot is kept and the rest do not wait. Its trait `rank` puts
 * it among the front rows, or in the outer ring, if it is low.
 */
#ifndef LAMINA_LAYERS_MOTION_MARCH_H
#define LAMINA_LAYERS_MOTION_MARCH_H

#include <lamina/core/handles.h>
#include <lamina/techniques/decide/task.h>
#include <lamina/techniques/steer/formation.h>

/* All but the last are as in a lam_formation_def. */
typedef struct lam_squad_def {
    lam_formation_shape shape;
    float spacing;
    uint32_t files;
    const lam_formation_spot *slots;
    uint32_t slot_count;
    float pace;
    float patience;
    uint32_t capacity; /* members that get a slot, up to LAM_MAX_MARCHERS; 32 */
} lam_squad_def;

/* ---- Changing shape ---- */

/* The topic whose payload is a lam_drill. */
#define LAM_DRILL_TOPIC "drill"

/* What is left zero stays as it is; but a `shape` first puts the next two back to the squad's own.
 */
typedef struct lam_drill {
    uint32_t shape; /* a lam_formation_shape; "custom" is the squad's `slots` */
    uint32_t files;
    float spacing;
    lam_vec2 facing; /* a direction to face at this halt, or at the end of this march */
    bool dismiss;    /* a squad with no goal lets its members go, until it next has one */
} lam_drill;

/* Posts a drill to a squad, which takes it up in the next tick. It refuses an agent that has no
 * formation, and a drill that it could not carry out. Not within a layer's update. */
LAM_API lam_status lam_squad_drill(lam_world *world, lam_agent squad, const lam_drill *drill);

/* ---- Tasks, for the tactics and strategy layers ---- */

/* `form_up` posts a drill and succeeds. A member's goes to its group, and fails if it has none. */
LAM_API lam_task_def lam_form_up_use(const lam_drill *drill);

/* `march_to` gives the squad a goal, through the source "LAYER.march". It succeeds when the squad
 * has arrived, and fails when it is stuck, or the target is unreachable or not known. */
typedef struct lam_march_def {
    const char *target; /* a percept or a vector fact; "order" is the order's */
    const lam_vec2 *point;
    lam_drill drill; /* posted as it sets out */
    float distance;  /* that its middle halts short of the target, or its front follows at; none */
    float pace;      /* a share of the squad's own; 1 */
    bool keep;       /* it never ends: it follows the target, and waits while that is not known */
} lam_march_def;

LAM_API lam_task_def lam_march_use(const lam_march_def *def);

/* ---- Seeing what it does. Not for use within a layer's update ---- */

/* A squad's fact `formation`. */
typedef struct lam_squad_summary {
    lam_name shape;
    uint32_t count; /* of members that march */
    uint32_t away;  /* of those, how many a higher source has */
    uint32_t lost;  /* and how many have fallen behind, and are not waited for */
    bool marching;
    bool formed;   /* it has halted, and all who are waited for are in their places */
    bool narrowed; /* walls keep it out of its shape */
    lam_vec2 middle;
    lam_vec2 facing;
    uint32_t tick; /* of the update that wrote this */
} lam_squad_summary;

/* Zeros if the agent has no formation. */
LAM_API lam_squad_summary lam_squad_summarize(const lam_world *world, lam_agent squad);

/* Where a member's squad wants it now. False if it has no slot. */
LAM_API bool lam_squad_place(const lam_world *world, lam_agent member, lam_vec2 *place);

#endif
