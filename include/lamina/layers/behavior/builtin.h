/* The built-in actions and their settings. NULL settings, or a zero in them, give the defaults.
 *
 *     action     channels   target    settings         succeeds
 *     seek       move       needed    lam_move_def     within `distance`, if one is given
 *     pursue     move       needed    lam_move_def     likewise
 *     intercept  move       needed    lam_move_def     likewise
 *     flee       move       needed    lam_move_def     beyond `distance`, if one is given
 *     evade      move       needed    lam_move_def     likewise
 *     go         move       needed    lam_move_def     on arriving; fails if stuck or out of reach
 *     dodge      move       optional  lam_move_def     never
 *     wander     move                 lam_move_def     never
 *     steer      move       request   lam_move_def     never
 *     stop       move                                  never
 *     patrol     move                 lam_patrol_def   after its laps
 *     wait                            lam_wait_def     after its time
 *     face       aim        needed    lam_face_def     within `tolerance`, if one is given
 *     fire       aim, act   needed    lam_fire_def     after its shots
 *     act        act        optional  lam_act_def      at once
 *     play       animate              lam_play_def     on its cue, or after its time
 *     use        all four   a want    lam_use_def      after the smart object's directions
 *
 * steering.h has the rest.
 */
#ifndef LAMINA_LAYERS_BEHAVIOR_BUILTIN_H
#define LAMINA_LAYERS_BEHAVIOR_BUILTIN_H

#include <lamina/base/field.h>
#include <lamina/base/maths.h>
#include <lamina/core/handles.h>

typedef struct lam_move_def {
    float pace; /* a share of top speed; 1 */
    /* Between centres. By default "go" touches a body, covers a point, and gets well inside an
     * area: a target with a radius but no agent, such as a map's cell. */
    float distance;
} lam_move_def;

/* A point that the agent is stuck on the way to, or cannot reach, is passed over. */
typedef struct lam_patrol_def {
    const lam_vec2 *route;
    uint32_t route_count;
    float pace;          /* 1 */
    float distance;      /* from a point, at which it counts as reached; the agent's radius */
    float pause;         /* seconds at each point */
    uint32_t laps;       /* times that it reaches the last point; no limit */
    bool back_and_forth; /* it turns round at the ends, rather than closing the loop */
    /* In place of `route`: a fact that holds each agent's own, as a lam_itinerary. While that is
     * empty, the action fails. */
    const char *along;
} lam_patrol_def;

enum {
    LAM_ITINERARY_POINTS = 32,
};

/* One agent's route, such as a level gives it.
 *
 *     lam_fact beat = lam_fact_declare_structs(world, "beat", lam_itinerary_table(), 1);
 *     lam_fact_set_itinerary(world, bob, beat, line->points, line->point_count);
 */
typedef struct lam_itinerary {
    uint32_t count;
    lam_vec2 points[LAM_ITINERARY_POINTS];
} lam_itinerary;

LAM_API const lam_table *lam_itinerary_table(void);

/* Copies the points, and refuses too many. A patrol that is under way goes on to the point with the
 * same number, or else the first. */
LAM_API lam_status lam_fact_set_itinerary(lam_world *world, lam_agent agent, lam_fact fact,
                                          const lam_vec2 *points, uint32_t count);

typedef struct lam_wait_def {
    float seconds; /* 1 */
    float spread;  /* up to this much longer, at random */
} lam_wait_def;

typedef struct lam_face_def {
    float tolerance; /* radians */
} lam_face_def;

/* Aims where the shot will meet the target, and posts an act whenever it is loaded and lined up.
 * The trait `skill`, from 0 to 1 (the default), is the share of shots meant to hit. The others pass
 * about a radius clear of the target, and in front of one that moves, where a player sees them. */
typedef struct lam_fire_def {
    const char *act; /* its name; "fire" */
    float speed;     /* of the shot; without one it hits at once, and needs no lead */
    float muzzle;    /* how far from the agent's centre the shot starts */
    float range;     /* that the shot can fly; no limit */
    float reload;    /* seconds between shots; 0.5 */
    float tolerance; /* radians that the heading may be off; what still hits the target's middle */
    float amount;    /* passed on in the act */
    uint32_t shots;  /* no limit */
    bool inherits;   /* the shot gains the agent's velocity */
    bool turret;     /* it can shoot in any direction, whatever the heading */
} lam_fire_def;

/* The act's position and direction are those of the target, or else the agent's own. */
typedef struct lam_act_def {
    const char *name; /* the entry's */
    float amount;
} lam_act_def;

typedef struct lam_play_def {
    const char *gesture; /* the entry's name */
    float rate;          /* 1 */
    const char *until;   /* a cue of this gesture, such as "end"; it plays on */
    /* After which it succeeds with no cue, as it must without an animation layer; no limit. */
    float seconds;
} lam_play_def;

/* Claims the offer that a want of the location layer has found, and follows its directions. It can
 * run without the channels aim and animate. */
typedef struct lam_use_def {
    float pace; /* 1 */
} lam_use_def;

#endif
