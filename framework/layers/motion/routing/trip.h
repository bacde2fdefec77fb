/* What the files of way-finding share: the plan, an agent's state, and one update's trip. */
#ifndef LAMINA_MOTION_TRIP_H
#define LAMINA_MOTION_TRIP_H

#include "../plan.h"
#include "navigation.h"

#include <lamina/techniques/navigate/groping.h>

typedef struct routing_ability {
    lam_name link;
    const lam_expression *when;
} routing_ability;

struct routing_plan {
    navigation *const *ground; /* where to find it, since the usual one may be added later */
    navigation *named;
    lam_navigate_method method;
    routing_ability abilities[LAM_MAX_ABILITIES];
    uint32_t ability_count;
    uint32_t look_ticks;    /* between looks at the way ahead */
    uint32_t rethink_ticks; /* 0 for the default */
    uint32_t danger_rethink_ticks;
    uint32_t step_limit;
    bool stay, give_up;
    bool may_detour; /* without a map, it has the state to follow a wall when stuck */
    lam_state_slot state, crossing, recovery, detour, feeling;
    lam_own_slot unreachable, link;
    lam_own_slot walled_off; /* none for one that takes no notice of walls */
    lam_slot caution;
};

typedef enum routing_mode {
    ROUTING_UNDECIDED,
    ROUTING_STRAIGHT,
    ROUTING_PATH,
    ROUTING_HALTED, /* at the end of a path that falls short */
    ROUTING_FIELD,
    ROUTING_ESCAPE, /* it flees, and found no field to spare at its last look */
} routing_mode;

/* How it may carry on until its next look; see cruise.h. */
typedef enum routing_cruise_kind {
    ROUTING_NO_CRUISE,
    ROUTING_CRUISE_STRAIGHT,
    ROUTING_CRUISE_ON_PATH,
    ROUTING_CRUISE_UNHINDERED, /* it evades as if there were no walls */
    ROUTING_CRUISE_ESCAPING,   /* it flees with no field */
} routing_cruise_kind;

/* How far it has walked since it last got any nearer to a goal that stays put. */
typedef struct routing_circling {
    lam_vec2 goal;
    float nearest; /* the least that has been left of the way */
    float walked;
} routing_circling;

/* What a cruise reads comes first. Each union holds one thing for a field, and another for a path.
 */
typedef struct routing_state {
    lam_vec2 goal; /* that the way was chosen for */
    union {
        lam_vec2 field_goal; /* of the field in use, until the one for `goal` is ready */
        lam_vec2 point;      /* a copy of the path's next one */
    };
    float rest;        /* of the path, beyond its next point */
    float run_on;      /* how far past that point it could be let stop, given the turn there */
    uint32_t edition;  /* of the path that `next` counts in, or that is shelved; 0 for none */
    uint32_t revision; /* of the map, when edits ahead were last looked for */
    uint32_t look_at, rethink_at, turning_until; /* ticks */
    uint8_t cruise;                              /* a routing_cruise_kind */
    uint8_t respite; /* near a turn, updates until it next looks round it */
    uint8_t mode;    /* a routing_mode */
    uint8_t able;    /* a bit for each ability that held when the way was chosen */
    uint8_t escape;  /* the way that it flees where no field serves; see roaming.c */
    uint8_t looks;   /* counts them */
    bool linking;    /* it is on a special link */
    bool held;       /* it waits for a way, and has seen that a wall bars the straight one */
    union {
        uint32_t field_asked_at; /* a tick */
        uint32_t next;
    };
    routing_circling circling;
} routing_state;

/* One agent on its way, for one update. */
typedef struct routing_trip {
    lam_self *self;
    motion_task *task;
    const routing_plan *plan;
    routing_state *state;
    navigation *ground;
    lam_vec2 straight; /* the velocity that would serve in the open */
    lam_traveller who;
    uint8_t able;
    float size;   /* its radius, or for a point a length to go by */
    bool looking; /* this is one of the updates in which it checks its way */
} routing_trip;

static inline const routing_plan *routing_plan_of(const lam_self *self) {
    return ((const motion_plan *)self->plan)->routing;
}

static inline bool routing_is_for_a_place(uint32_t kind) {
    return kind == LAM_GOAL_ARRIVE || kind == LAM_GOAL_SEEK || kind == LAM_GOAL_PURSUE ||
           kind == LAM_GOAL_INTERCEPT;
}

/* Whether the queue has a path for it, or a request, that is for its present goal. */
static inline bool routing_is_on_path(const routing_state *state) {
    return state->mode == ROUTING_PATH || state->mode == ROUTING_HALTED;
}

static inline float routing_size(const lam_self *self, const motion_task *task) {
    return lam_or_default(task->body->radius, 2 * task->handling.speed * motion_response(self));
}

/* A goal that has moved by this share of the way to it gets a new way. */
#define ROUTING_DRIFT_SHARE 0.15f

static inline bool routing_has_drifted(const motion_task *task, float moved) {
    return moved > lam_max(task->slack, ROUTING_DRIFT_SHARE * task->distance);
}

/* In sizes: how near counts as on a point, and how near a turn it starts to look round it. */
#define ROUTING_ON_POINT 0.15f
#define ROUTING_NEAR_TURN 2.0f

/* No less than it moves in an update, without a square root. */
static inline float routing_longest_stride(const lam_self *self, const motion_task *task) {
    return (fabsf(task->body->velocity.x) + fabsf(task->body->velocity.y)) * self->elapsed;
}

/* Near enough to a path's point that it might pass it, or slow for it. */
static inline bool routing_is_near_point(const lam_self *self, const motion_task *task,
                                         float distance) {
    const float braking = lam_handling_stopping_distance(&task->handling, task->handling.speed);
    return distance <= lam_max(lam_max(ROUTING_NEAR_TURN * routing_size(self, task), braking),
                               routing_longest_stride(self, task));
}

static inline lam_vec2 routing_slow_for_point(const motion_task *task, const routing_state *state,
                                              lam_vec2 offset, float distance) {
    const float speed = lam_handling_safe_speed(&task->handling, distance + state->run_on);
    return lam_vec2_scale(offset, lam_min(speed, task->handling.speed) / distance);
}

/* A trait may be shifted to anything, and a search must not be refused for it. */
static inline float routing_caution(const navigation *ground, float trait) {
    return ground->parts.has_danger && trait > 0 ? lam_min(trait, LAM_NEVER) : 0;
}

static inline lam_vec2 routing_offset_to(const routing_trip *trip, lam_vec2 point) {
    return lam_plane_offset(trip->self->plane, trip->task->body->position, point);
}

/* A way is taken only if the whole body fits, but kept while this share of it does, so that
 * rounding and jostling do not undo the choice. */
#define ROUTING_KEEP_SHARE 0.7f

/* Most looks on a terrain are brief. One in so many sees to all that they pass over. */
enum {
    ROUTING_LOOKS_TO_A_FAR_ONE = 4
};

static inline bool routing_looks_far(const routing_trip *trip) {
    return trip->looking && trip->state->looks % ROUTING_LOOKS_TO_A_FAR_ONE == 0;
}

/* choose.c. A leg is tested for that share of the agent's radius. `is_barred` is for one that was
 * clear before, and at a brief look minds only as much of it as the agent is about to walk. */
float lami_routing_brief_reach(const routing_trip *trip);
bool lami_routing_is_barred(const routing_trip *trip, lam_vec2 to, float share);
lam_vec2 lami_routing_navigate(routing_trip *trip);
lam_leg lami_routing_leg(const routing_trip *trip, lam_vec2 to, float share);
bool lami_routing_go_straight(routing_trip *trip, lam_leg least, float share);
void lami_routing_ask(routing_trip *trip, bool fresh);
lam_path_query lami_routing_query(const routing_trip *trip, lam_vec2 goal);
void lami_routing_let_go(lam_self *self, routing_state *state);
lam_vec2 lami_routing_stand(const routing_trip *trip);
lam_vec2 lami_routing_wait(routing_trip *trip);

/* follow.c */
lam_vec2 lami_routing_follow(routing_trip *trip);
void lami_routing_halt(lam_self *self, const motion_task *task);
float lami_routing_on_point(const routing_trip *trip); /* how near counts as on a point */
lam_vec2 lami_routing_head_on(const routing_trip *trip, const lam_path *path);

/* shelf.c. The first gives the edition of a path that is worth keeping through a change of goal, or
 * 0. The second takes the shelved one up again, if that serves. */
uint32_t lami_routing_path_to_shelve(const lam_self *self, const routing_state *state);
bool lami_routing_resume(routing_trip *trip);
void lami_routing_clear_shelf(lam_self *self, routing_state *state);

/* ending.c. Where going straight would end, for a leg that is tested for that share of the radius:
 * the goal itself may be a building, or hard against a wall. And the verb for a way that falls
 * short.
 */
lam_vec2 lami_routing_straight_end(const routing_trip *trip, float share);
const char *lami_routing_why_short(const lam_self *self, const motion_task *task);

/* roaming.c */
lam_vec2 lami_routing_wander(lam_self *self, const motion_task *task, lam_vec2 straight);
lam_vec2 lami_routing_escape(routing_trip *trip);
/* Along the way of escape that it last chose. */
lam_vec2 lami_routing_run(const lam_self *self, motion_task *task, lam_vec2 straight);
void lami_routing_note_cornered(const routing_trip *trip, bool cornered);

/* crossing.c. `enter` is false if the link cannot be taken, and `cross` once it has been left. */
void lami_routing_declare_crossing(lam_builder *builder, routing_plan *plan);
bool lami_routing_enter_link(const routing_trip *trip, lam_vec2 from, lam_waypoint end);
bool lami_routing_cross(routing_trip *trip, lam_vec2 *velocity);
bool lami_routing_is_through_walls(const lam_self *self);
void lami_routing_leave_link(lam_self *self, routing_state *state);

/* turning.c. The first says whether it can turn for a point from here at the speed that it has. */
bool lami_routing_can_swing(const routing_trip *trip, lam_vec2 to);
float lami_routing_turning_speed(const routing_trip *trip, lam_vec2 heading, lam_vec2 onward);
void lami_routing_begin_turn(const routing_trip *trip);
lam_vec2 lami_routing_turn(const lam_self *self, const motion_task *task, lam_vec2 wanted);

/* fields.c. Each of the first two is false if no field serves. */
bool lami_routing_join_field(routing_trip *trip);
bool lami_routing_follow_field(routing_trip *trip, lam_vec2 *velocity);
lam_vec2 lami_routing_flee(routing_trip *trip);
/* The field that an agent follows, or NULL. */
const lam_flow *lami_routing_field_of(const lam_view *view);

/* feeling.c: the methods that need no map. */
void lami_routing_declare_feeling(lam_builder *builder, routing_plan *plan);
void lami_routing_forget_feeling(lam_self *self);
lam_vec2 lami_routing_feel(lam_self *self, motion_task *task, lam_vec2 straight);
lam_groper lami_routing_groper(const lam_self *self, const motion_task *task);
/* A velocity in that direction, from which the body could stop short of any wall. */
lam_vec2 lami_routing_feel_along(motion_task *task, const lam_groper *body, lam_vec2 direction,
                                 float speed, bool at_wall);

/* recovery.c */
void lami_routing_declare_recovery(lam_builder *builder, routing_plan *plan, bool has_map);
void lami_routing_forget_recovery(lam_self *self);
void lami_routing_watch_for_circles(const routing_trip *trip); /* at each look */
lam_vec2 lami_routing_recover(lam_self *self, motion_task *task, lam_vec2 wanted, bool looked);

/* routing.c. The first is lam_walls_sweep() among the agent's walls. */
bool lami_routing_sweep(const lam_self *self, lam_vec2 from, lam_vec2 offset, float radius,
                        lam_hit *hit);
void lami_routing_lower_flag(lam_self *self);

#endif
