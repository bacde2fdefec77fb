/* Walkers in a crowd whose turns are ended together, which lets the crowd steer them eight at a
 * time. What is put off posts nothing, and comes to just what each turn would have done by itself.
 */
#ifndef LAMINA_MOTION_COMPANY_H
#define LAMINA_MOTION_COMPANY_H

#include "../walking.h"
#include "giving_way.h"

enum {
    COMPANY_SIZE = 64
};

typedef struct motion_company {
    const lam_walls *walls; /* NULL if the archetype's agents cannot join */
    lam_roster roster;
    float interval; /* of all its members */
    uint32_t count;
    uint64_t aiming; /* a bit for each that has a facing of its own */
    lam_crowd_walker walkers[COMPANY_SIZE];
    lam_late_write steers[COMPANY_SIZE], velocities[COMPANY_SIZE];
    uint8_t *states[COMPANY_SIZE];
    float facing_x[COMPANY_SIZE], facing_y[COMPANY_SIZE];
    float headings[COMPANY_SIZE], full_turns[COMPANY_SIZE];
} motion_company;

/* The second ends its members' turns, and leaves it empty. */
void lami_company_begin(const lam_self *self, motion_company *company);
void lami_company_walk(lam_self *self, motion_company *company);

/* marching.c. The second takes all the turns of an update, if the first allows it. */
bool lami_company_may_march(const lam_self *self, const motion_company *company);
void lami_company_march(lam_self *self, motion_company *company);

/* update.c. Any turn at all. */
void lami_motion_take_turn(lam_self *self, motion_company *company);

/* Gives the current agent a place, of which the `agent` is yet to be filled in. `steering` is the
 * priority of its steer. */
LAM_ALWAYS_INLINE lam_crowd_walker *company_join(lam_self *self, motion_company *company,
                                                 const motion_task *task, const lam_walker *walker,
                                                 const lam_course *course, int32_t steering) {
    const motion_plan *plan = self->plan;
    if (LAM_RARELY(company->count == COMPANY_SIZE || company->interval != self->interval)) {
        lami_company_walk(self, company);
        company->interval = self->interval;
    }
    const lam_late_mark turn = lam_self_mark(self);
    const size_t at = company->count++;
    const bool aims = lam_vec2_length_squared(course->facing) > 0;
    const lam_vec2 facing =
        aims ? course->facing : avoiding_steady_facing(self->body, course->velocity);
    company->steers[at].turn = company->velocities[at].turn = turn;
    company->steers[at].priority = steering;
    company->velocities[at].priority = task->winner.priority;
    company->states[at] = self->state;
    company->aiming |= (uint64_t)aims << at;
    company->facing_x[at] = facing.x;
    company->facing_y[at] = facing.y;
    company->headings[at] = walker_heading(self->body);
    company->full_turns[at] = walker_full_turn(self, walker, course);
    lam_crowd_walker *own = &company->walkers[at];
    own->state = lam_self_state(self, plan->avoiding.state);
    own->velocity = walker_last_velocity(self);
    own->top_speed = walker->top_speed;
    own->acceleration = walker->acceleration;
    return own;
}

#endif
