/* Formations: shapes, who takes which slot, and a march that narrows where the walls do. It needs
 * no world and allocates nothing. docs/formations.md has the whole account.
 *
 *     lam_marcher members[12] = ...;                       // positions, radii and speeds
 *     lam_crumb crumbs[LAM_FORMATION_CRUMBS(12)];
 *     lam_formation_state state = {0};
 *     const lam_formation squad = {{LAM_FORMATION_WEDGE}, &state, members, 12, crumbs,
 *                                  LAM_COUNT(crumbs), .walls = &walls};
 *     lam_formation_begin(&squad, &error);
 *     const lam_vec2 *path = ...;                          // from lam_formation_head(&squad)
 *     for (uint32_t next = 0; !state.arrived && !state.stuck;) {
 *         while (next < path_count && lam_formation_lead(&squad, path[next])) {
 *             next++;
 *         }
 *         if (next == path_count) {
 *             lam_formation_finish(&squad, facing);
 *         }
 *         lam_formation_update(&squad, seconds, &error);
 *         ...                                              // steer each member to its `place`
 *     }
 *
 * The caller lays a **way** ahead of the formation, and the slots follow it. Each lies so far along
 * the way and so far to its side, with no wall in between.
 */
#ifndef LAMINA_TECHNIQUES_STEER_FORMATION_H
#define LAMINA_TECHNIQUES_STEER_FORMATION_H

#include <lamina/base/field.h>
#include <lamina/techniques/space/walls.h>

enum {
    LAM_MAX_MARCHERS = 256
};

#define LAM_FORMATION_USUAL_PACE 0.8f

/* ---- Shapes ---- */

typedef enum lam_formation_shape {
    LAM_FORMATION_DEFAULT, /* a line; in a squad's drill, no change */
    LAM_FORMATION_LINE,    /* each rank abreast */
    LAM_FORMATION_COLUMN,  /* two abreast */
    LAM_FORMATION_WEDGE,   /* rows of one, two, three... */
    LAM_FORMATION_CIRCLE,  /* a ring for each rank, the first outermost */
    LAM_FORMATION_CUSTOM,
} lam_formation_shape;

/* The shapes' names in order, as a lam_setting's `choices`. */
#define LAM_FORMATION_SHAPES "default line column wedge circle custom"

typedef struct lam_formation_spot {
    lam_vec2 at; /* in spacings; +x is forward, and the origin is what halts at the goal */
    float rank;  /* members of this rank have first claim to it */
} lam_formation_spot;

typedef struct lam_formation_def {
    lam_formation_shape shape; /* with `slots`, the default is custom */
    float spacing;  /* between centres; 3 radii of a rank's largest member, and at least 2.4 */
    uint32_t files; /* the most abreast in a line, column or wedge; no limit, but 2 in a column */
    /* A custom shape. The first are filled first, and members left over form rows behind. */
    const lam_formation_spot *slots;
    uint32_t slot_count;
    float pace;     /* a share of the slowest member's speed; 0.8, so that all can catch up */
    float patience; /* seconds that it waits for a member which gets nowhere; 2 */
} lam_formation_def;

LAM_API lam_status lam_formation_check(const lam_formation_def *def, lam_error *error);
LAM_API const char *lam_formation_shape_text(lam_formation_shape shape); /* "wedge", or NULL */

typedef struct lam_formation_slot {
    lam_vec2 offset; /* from the shape's middle; +x is forward */
    float rank;
    float radius; /* of the rank's largest member */
} lam_formation_slot;

/* What the formation keeps of a member. */
typedef struct lam_marcher_state {
    lam_formation_slot slot;
    uint32_t order;      /* of its slot from the front, from 1; 0 until it has one */
    float along, aside;  /* where the slot is now, on the way */
    lam_vec2 spot;       /* and on the plane */
    lam_vec2 mark;       /* from which its progress is measured */
    float nearest;       /* that it has come to its place since it fell behind */
    float stalled, late; /* seconds since it left the mark, and since it came nearer */
} lam_marcher_state;

/* Start one from zeros. Members may be added, removed and reordered between any two calls. */
typedef struct lam_marcher {
    lam_vec2 position;
    float radius;
    float speed; /* its top speed */
    float rank;  /* lower ranks go in front, or outside. Any numbers will do */
    bool away;   /* it is busy elsewhere: its slot is kept, but it is not waited for */

    /* Each update sets these. */
    bool placed;       /* it has a slot */
    bool lost;         /* it has fallen behind, and is no longer waited for */
    lam_vec2 place;    /* where it should be: its slot, or where it waits for that to come by */
    lam_vec2 velocity; /* of that place */
    lam_vec2 facing;   /* of its row */

    lam_marcher_state kept;
} lam_marcher;

/* Gives a slot for each member, from front to back and within a row from the middle outward. Only
 * the members' radii and ranks count, and who takes which slot is left open. */
LAM_API lam_status lam_formation_arrange(const lam_formation_def *def, const lam_marcher *members,
                                         uint32_t count, lam_formation_slot *slots,
                                         lam_error *error);

/* Pairs points with as many others for the least total distance, so that no two of the straight
 * ways cross: `from[i]` goes to `to[chosen[i]]`. Of totals that agree to five digits, it prefers
 * the one whose ways are most alike. `plane` may be NULL. */
LAM_API lam_status lam_formation_assign(const lam_plane *plane, const lam_vec2 *from,
                                        const lam_vec2 *to, uint32_t count, uint32_t *chosen,
                                        lam_error *error);

/* ---- Marching ---- */

/* A point of the way. */
typedef struct lam_crumb {
    lam_vec2 position;
    lam_vec2 direction; /* in which a row faces here; zero until it is needed */
    float along;
    float room[2]; /* to the walls at lesser and greater angles, since the crumb before */
    bool measured;
} lam_crumb;

/* How many are needed for so many members. */
#define LAM_FORMATION_CRUMBS(members) (2 * (members) + 96)

typedef enum lam_formation_stage {
    LAM_FORMATION_IDLE,
    LAM_FORMATION_SCOUTING, /* a way is begun, and slots are handed out once there is enough */
    LAM_FORMATION_MARCHING,
    LAM_FORMATION_HALTED, /* the slots are at rest at the end of the way */
} lam_formation_stage;

/* Start from zeros, and only read it. */
typedef struct lam_formation_state {
    uint32_t stage;  /* a lam_formation_stage */
    bool arrived;    /* it has halted, and all who are waited for are in their places */
    bool stuck;      /* most of its members are lost, so it holds */
    bool narrowed;   /* walls keep it out of its shape */
    bool blocked;    /* a wall stopped the last lam_formation_lead() */
    float speed;     /* of its front */
    lam_vec2 facing; /* of its front, and once halted of its members */
    /* It grows whenever the head of the way is put elsewhere, as when a door shuts across the way.
     * Any path must then be planned again from there. */
    uint32_t revision;

    uint32_t crumb_count;
    uint32_t member_count;
    uint64_t layout; /* a hash of all that the slots depend on */
    uint64_t shape;  /* and of the definition alone */
    float front;     /* how far along the way the first slot is */
    float scouted;   /* seconds */
    float step;      /* the most between two crumbs */
    float radius;    /* the largest */
    float half_width, depth;
    float nose;  /* from the shape's middle to its front */
    float reach; /* to each side, within which walls have been looked for */
    float share; /* of its pace, for the next update */
    float held;  /* seconds for which laggards have lately kept it at a stand */
    lam_vec2 goal, approach, wanted_facing;
    bool finished, halting, redirected, changed, reshaped;
} lam_formation_state;

/* All that a call works on. The three pointers are the whole of the state. */
typedef struct lam_formation {
    lam_formation_def def; /* it may change at any time */
    lam_formation_state *state;
    lam_marcher *members;
    uint32_t member_count;
    lam_crumb *crumbs;
    uint32_t crumb_capacity;
    const lam_plane *plane; /* endless */
    const lam_walls *walls; /* none */
} lam_formation;

/* Begins a new way: from the middle of the members, or on the march from just ahead of the front.
 * If that one then turns back sharply, it is begun again from the middle, and the members face
 * about where they stand. */
LAM_API lam_status lam_formation_begin(const lam_formation *formation, lam_error *error);

/* Where the way ends so far, and how much more of it is wanted now: 0 if there is enough. */
LAM_API lam_vec2 lam_formation_head(const lam_formation *formation);
LAM_API float lam_formation_wanted(const lam_formation *formation);

/* Carries the way straight on toward a point, as far as is wanted and walls allow. Returns whether
 * it got there. To follow a leader, pass its position in each update. */
LAM_API bool lam_formation_lead(const lam_formation *formation, lam_vec2 point);

/* The way ends at its head. The formation halts with its middle there, facing in a direction, or
 * with zero the way that it came. Calling it again changes only the facing. */
LAM_API void lam_formation_finish(const lam_formation *formation, lam_vec2 facing);

/* Ends the way where the formation is. */
LAM_API lam_status lam_formation_halt(const lam_formation *formation, lam_vec2 facing,
                                      lam_error *error);

/* Moves the slots on, and sets each member's place. It refuses NaN, a negative size or speed, and
 * members with neither a radius nor a spacing, and then changes nothing. */
LAM_API lam_status lam_formation_update(const lam_formation *formation, float seconds,
                                        lam_error *error);

/* The point of the way at which the shape's middle is. */
LAM_API lam_vec2 lam_formation_middle(const lam_formation *formation);

LAM_API const lam_table *lam_formation_state_table(void);
LAM_API const lam_table *lam_marcher_table(void);
LAM_API const lam_table *lam_crumb_table(void);

#endif
