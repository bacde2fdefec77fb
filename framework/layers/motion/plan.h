/* What the motion layer's files share. */
#ifndef LAMINA_MOTION_PLAN_H
#define LAMINA_MOTION_PLAN_H

#include "crowd/avoiding.h"
#include "jumping/jumping.h"
#include "routing/routing.h"
#include "squad/squad.h"

#include <lamina/layers/motion.h>
#include <lamina/layers/motion/vehicle.h>

#define MOTION_VEHICLE_KIND "vehicle model"

typedef struct motion_dodging {
    lam_slot forecast; /* none if the agent does not look ahead */
    lam_slot shield;
    lam_own_slot trapped;
    float horizon, room;
} motion_dodging;

typedef struct motion_lookahead {
    lam_lookahead *room; /* NULL unless the model has foresight */
    lam_lookahead_effort effort;
    lam_state_slot plan, goal;
    lam_own_slot outlook;
} motion_lookahead;

typedef struct motion_plan {
    const lam_vehicle_def *model;
    void *model_plan;
    bool walks; /* the model is the built-in walker */
    lam_state_slot model_state;
    lam_state_slot state;
    lam_state_slot wandering;
    lam_memo detour;                               /* why it last left the straight way */
    lam_source steer, throttle, velocity, buttons; /* none where the model has no such control */
    lam_own_slot arrived, stuck, handling;
    lam_slot speed;
    float interval; /* at full detail; an update goes by `self->interval` */
    float response;
    float patience;
    lam_wander_def wander;
    motion_dodging dodging;
    motion_lookahead lookahead;
    avoiding_plan avoiding;
    routing_plan *routing;
    squad_plan *squad;     /* NULL without a formation */
    member_plan *member;   /* NULL unless it marches in one */
    jumping_plan *jumping; /* NULL unless its model is the jumper */
} motion_plan;

typedef struct motion_state {
    /* Under way, the point from which progress is measured. Once arrived, where the goal was. */
    lam_vec2 mark;
    float stalled;     /* seconds without progress */
    lam_name reported; /* the source whose goal `arrived` or `stuck` speaks of */
    uint8_t kind;      /* of the last update's goal */
    bool driving;
} motion_state;

/* Where the way to a goal leads next. */
typedef struct motion_way {
    lam_vec2 offset; /* to its next turn, or to the goal */
    float remaining; /* along the whole of it, as far as is known */
    bool turns;      /* the goal cannot be made for straight */
    bool waiting;    /* for a search or on a link, or there is no way: standing still is no fault */
} motion_way;

/* One agent's goal, for one update. */
typedef struct motion_task {
    const lam_body *body; /* the agent's; for a formation, that of the point which it follows */
    lam_goal goal;
    lam_winner winner;
    lam_handling handling; /* at the goal's pace */
    float slack;           /* a length too small to matter to this agent */
    float reach;           /* the goal's distance, or its default; 0 for a flight without end */
    lam_vec2 offset;       /* to the goal's position */
    float distance;
    motion_way way;
} motion_task;

/* Motion takes `elapsed` for the time in which the body has been following its last command. A
 * command lapses as sleep begins, so the time asleep is no stride, and no time spent stuck. */
static inline bool motion_next(lam_self *self) {
    if (!lam_self_next(self)) {
        return false;
    }
    self->elapsed = lam_min(self->elapsed, self->interval);
    return true;
}

static inline float motion_response(const lam_self *self) {
    return lam_max(((const motion_plan *)self->plan)->response, self->interval);
}

static inline bool motion_is_flight(uint32_t kind) {
    return kind == LAM_GOAL_FLEE || kind == LAM_GOAL_EVADE;
}

static inline bool motion_has_position(uint32_t kind) {
    return kind != LAM_GOAL_NONE && kind != LAM_GOAL_STOP && kind != LAM_GOAL_WANDER &&
           kind != LAM_GOAL_TRAVEL && kind != LAM_GOAL_LANE;
}

static inline bool motion_flag(const lam_self *self, lam_own_slot flag) {
    return *(const bool *)lam_self_fact(self, flag.slot);
}

static inline void motion_lower_flag(lam_self *self, lam_own_slot flag) {
    if (motion_flag(self, flag)) {
        *(bool *)lam_self_edit(self, flag) = false;
        lam_self_explain(self, flag);
    }
}

/* NULL unless the archetype avoids. */
static inline const lam_crowd_state *motion_crowd(const lam_self *self) {
    const motion_plan *plan = self->plan;
    return plan->avoiding.crowd ? lam_self_state(self, plan->avoiding.state) : NULL;
}

/* goal.c. The first fills in the rest of a task from its goal; false if the agent has failed. */
bool lami_motion_prepare_task(lam_self *self, const lam_vehicle *vehicle, motion_task *task);
const char *lami_motion_goal_text(uint32_t kind);

/* progress.c. Raises a flag, and posts the topic to the agent with the goal's source and cause. */
void lami_motion_announce(lam_self *self, const motion_task *task, lam_own_slot flag,
                          lam_topic topic, const char *verb);

/* dodging.c. The last changes the command, and returns the lam_control bits that are to be left to
 * other sources. */
void lami_motion_declare_dodging(lam_builder *builder, const lam_dodging_def *def);
void lami_motion_bind_dodging(lam_builder *builder, const lam_dodging_def *def);
uint32_t lami_motion_dodge(lam_self *self, const lam_vehicle *vehicle, const lam_winner *aimer,
                           const lam_course *course, lam_vehicle_command *command);

/* lookahead.c. The last gives the buttons for a goal. */
void lami_motion_declare_lookahead(lam_builder *builder, const lam_motion_def *motion);
void lami_motion_drop_lookahead(lam_self *self);
uint32_t lami_motion_look_ahead(lam_self *self, const lam_vehicle *vehicle,
                                const motion_task *task);

lam_vehicle lami_motion_vehicle(const lam_self *self, const motion_task *task);
void lami_motion_update(lam_self *self);
void lami_motion_draw(const lam_view *view, const lam_draw *draw);
void lami_motion_outline(const lam_view *view, const lam_outline *rows);

/* vehicles.c. Registers the built-in models. */
lam_status lami_motion_attach(lam_world *world, void *user);
bool lami_motion_is_walker(const lam_vehicle_def *model);

/* car.c. Registers that model. */
lam_status lami_car_attach(lam_world *world);

extern const lam_form lami_motion_form;
extern const lam_form lami_lookahead_form;
extern const lam_form lami_walker_form;
extern const lam_form lami_thruster_form;

#endif
