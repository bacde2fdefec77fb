/* What the rest of the motion layer asks of its crowds. */
#ifndef LAMINA_MOTION_AVOIDING_H
#define LAMINA_MOTION_AVOIDING_H

#include <lamina/layers/motion/avoidance.h>
#include <lamina/layers/motion/vehicle.h>

#define AVOIDING_MOST_RIGHT ((float)LAM_CROWD_MAX_PRIORITY)

struct motion_task;

/* A long wait in one jam. */
typedef struct avoiding_jam {
    lam_vec2 place;  /* where it began */
    float remaining; /* of the way, then */
    float seconds;
    float stood; /* of those, with the whole queue at a standstill */
} avoiding_jam;

/* How an agent stands toward slipping out of the crowd. */
typedef struct avoiding_slip {
    float held; /* seconds for which it has been held up */
    float left; /* of a squeeze, in seconds */
    bool out;   /* of the crowd, at its next update */
} avoiding_slip;

typedef struct avoiding_plan {
    const lam_crowd *crowd; /* NULL if the archetype avoids nothing */
    lam_state_slot state, jam;
    lam_slot priority, personal_space;
    lam_tags tags, ignored;
    float horizon;
    bool may_slip; /* it has either of the last two */
    lam_state_slot slip;
    const lam_expression *unless, *squeeze;
} avoiding_plan;

extern const lam_form lami_avoiding_form;

/* gathering.c */
void lami_avoiding_declare(lam_builder *builder, const lam_avoid_def *def);
void lami_avoiding_bind(lam_builder *builder, const lam_avoid_def *def);
void lami_avoiding_gather(lam_world *world, const lam_jobs *jobs);

static inline lam_crowd_body avoiding_body(uint32_t place, const lam_body *body) {
    return (lam_crowd_body){body->position, body->velocity, body->radius, place + 1, body->tags};
}

/* avoiding.c. Changes the course to suit the crowd, and fills in the limits. */
void lami_avoiding_steer(lam_self *self, const struct motion_task *task, lam_course *course,
                         lam_crowd_limits *limits);

/* The same for an agent with no goal, whose task it fills in. False if it has no need to move. */
bool lami_avoiding_stand_by(lam_self *self, const lam_vehicle *vehicle, struct motion_task *task,
                            lam_course *course, lam_crowd_limits *limits);

/* For one that is held up, each time that it has planned. True, once, when it has been in one jam
 * so long that it is stuck. */
bool lami_avoiding_note_jam(lam_self *self, const struct motion_task *task);
void lami_avoiding_forget_jam(lam_self *self);

/* Once in each update of an archetype that `may_slip`. True if the agent is out of the crowd for
 * this one. `task` is NULL while it has no goal. */
bool lami_avoiding_slips(lam_self *self, const struct motion_task *task, lam_vec2 wanted);

/* Another source moves the agent, so its neighbours cannot count on it. */
void lami_avoiding_stand_down(lam_self *self);

#endif
