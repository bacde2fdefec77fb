/* The actions that steer among other things, and "combine", which makes one course of a list of
 * forces. They know others only through percepts. docs/steering.md has the whole account.
 *
 *     const lam_force_def forces[] = {
 *         {LAM_FORCE_AVOID_WALLS},
 *         {LAM_FORCE_EVADE, "hawk", .with = {.range = 10}},
 *         {LAM_FORCE_FLOCK, .with = {.others = "mates"}},
 *     };
 *     const lam_combine_def flight = {forces, LAM_COUNT(forces), LAM_COMBINE_PRIORITY};
 *     const lam_entry_def entries[] = {
 *         {"escort", "queen.known", "follow", "queen", &(lam_steering_def){.offset = {-2, 2}}},
 *         {"fly", .action = "combine", .settings = &flight},
 *     };
 *
 * These forces are also actions, on the channel "move", whose settings are a lam_steering_def:
 * "flock", "match", "follow", "interpose", "hide", "orbit", "follow_lane", "follow_field", "queue".
 */
#ifndef LAMINA_LAYERS_BEHAVIOR_STEERING_H
#define LAMINA_LAYERS_BEHAVIOR_STEERING_H

#include <lamina/core/self.h>
#include <lamina/techniques/steer/flocking.h>
#include <lamina/techniques/steer/following.h>

enum {
    LAM_MAX_FORCES = 16,       /* in a list */
    LAM_MAX_FORCE_OTHERS = 64, /* that a force heeds: the nearest */
};

/* Each takes the members of lam_steering_def that are listed, and all but guards take `pace`. */
typedef enum lam_force_kind {
    LAM_FORCE_SEEK,         /* a target */
    LAM_FORCE_PURSUE,       /* a target */
    LAM_FORCE_INTERCEPT,    /* a target */
    LAM_FORCE_ARRIVE,       /* a target; distance */
    LAM_FORCE_FLEE,         /* a target; range, over which it fades to nothing */
    LAM_FORCE_EVADE,        /* likewise */
    LAM_FORCE_WANDER,       /* wander */
    LAM_FORCE_SEPARATE,     /* others, gap */
    LAM_FORCE_ALIGN,        /* others, range */
    LAM_FORCE_COHERE,       /* others, distance */
    LAM_FORCE_FLOCK,        /* a target, or it wanders; others, gap, range, the weights, wander */
    LAM_FORCE_MATCH,        /* a target, whose velocity it takes */
    LAM_FORCE_FOLLOW,       /* a target; gap or offset */
    LAM_FORCE_INTERPOSE,    /* a target; ward, distance */
    LAM_FORCE_HIDE,         /* a target; others and gap, or else it looks for walls within range */
    LAM_FORCE_ORBIT,        /* a target; distance, reverse */
    LAM_FORCE_FOLLOW_LANE,  /* route, width, closed */
    LAM_FORCE_FOLLOW_FIELD, /* field */
    LAM_FORCE_PATROL,       /* route, distance, pause, back_and_forth */
    /* Guards amend what the other forces come to. The first listed has the last word. */
    LAM_FORCE_AVOID_OBSTACLES, /* others, gap, horizon */
    LAM_FORCE_AVOID_WALLS,     /* gap, horizon */
    LAM_FORCE_CONTAIN,         /* a target as the centre; size or radius, gap, horizon */
    LAM_FORCE_QUEUE,           /* a target; others, gap. As an action, also distance and pace */
    LAM_FORCE_MATCH_SPEED,     /* a target */
} lam_force_kind;

/* The meanings and defaults are those of the functions in techniques/steer/. A member that the
 * force does not take must be zero. */
typedef struct lam_steering_def {
    /* Names of percepts. One without `list` gives only its foremost thing, and so serves for
     * obstacles alone. */
    const char *others;
    const char *ward;  /* a percept or a vector fact: what it shields from the target */
    const char *field; /* a name given to lam_direction_field_register() */
    float pace;        /* a share of top speed; 1 */
    float distance;    /* between centres */
    float gap;         /* between edges */
    float range;
    float horizon;
    lam_vec2 offset;
    lam_vec2 size;
    float radius;
    float separation, alignment, cohesion;
    lam_wander_def wander;
    const lam_vec2 *route;
    uint32_t route_count;
    float width;
    float pause;
    bool closed;
    bool back_and_forth;
    bool reverse;
} lam_steering_def;

/* A force whose target is not known is nothing. */
typedef struct lam_force_def {
    lam_force_kind kind;
    const char *target;    /* a percept or a vector fact; the entry's */
    const lam_vec2 *point; /* instead */
    const char *name;      /* its kind's */
    const char *when;      /* an expression; always */
    const char *degree;    /* an expression, from 0 to 1, that scales it or a guard's effect; 1 */
    float weight;          /* 1; not for a guard */
    float chance;          /* in dithering; 0.5 */
    lam_steering_def with;
} lam_force_def;

typedef enum lam_combining {
    LAM_COMBINE_SUM,
    LAM_COMBINE_PRIORITY, /* from the first on, each spends its length out of the budget */
    LAM_COMBINE_DITHER,   /* one alone, chosen five times a second */
} lam_combining;

/* The settings of the action "combine", which never ends. */
typedef struct lam_combine_def {
    const lam_force_def *forces;
    uint32_t force_count;
    lam_combining by;
    float budget;        /* a share of top speed, up to 16; 1 */
    float smoothing;     /* seconds over which the result is eased; none, or 0.3 in dithering */
    const char *publish; /* a name fact to make, for the force that has the largest part */
} lam_combine_def;

/* The kind of the registered code that is a lam_direction_field. */
#define LAM_DIRECTION_FIELD_CODE "direction field"

/* Names a field, for the archetypes that follow. Workers may call it at once, so it must be pure.
 */
LAM_API lam_status lam_direction_field_register(lam_world *world, const char *name,
                                                const lam_direction_field *field);

/* ---- For steering in an action of one's own ---- */

/* In `bind`: the fact `handling`, which the motion layer writes or the game may declare; or none.
 */
LAM_API lam_slot lam_builder_handling(lam_builder *builder);

/* The agent, for the functions of techniques/steer/. Until that fact has a speed, which motion
 * gives it with the first goal, the handling is a default walker's. */
LAM_API lam_steerer lam_self_steerer(const lam_self *self, lam_slot handling);

#endif
