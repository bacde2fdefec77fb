/* The turns of plain walkers in a crowd. Most are on their way to a place, with nothing new to
 * notice, and are built like the one before. Such a one's turn skips what would only come out the
 * same again. */
#include "../progress.h"
#include "../routing/ahead.h"
#include "../routing/cruise.h"
#include "company.h"

/* All that a walker's task is made from, but for where it and its goal are. */
typedef struct gait_source {
    float radius, interval;
    float speed, agility, priority, space; /* traits */
    float distance, pace;                  /* its goal's */
} gait_source;

/* What follows from that. */
typedef struct gait {
    gait_source source;
    bool serves;
    lam_walker walker;
    lam_handling full_pace;
    float response;
    motion_task task;
    lam_crowd_agent agent;
} gait;

static inline gait_source source_of(const lam_self *self, const lam_goal *goal) {
    const motion_plan *plan = self->plan;
    return (gait_source){
        self->body->radius,
        self->interval,
        lam_self_float(self, plan->speed),
        lam_self_float(self, ((const walker_plan *)plan->model_plan)->agility),
        lam_self_float(self, plan->avoiding.priority),
        lam_self_float(self, plan->avoiding.personal_space),
        goal->distance,
        goal->pace,
    };
}

static inline uint32_t bits_apart(float first, float second) {
    uint32_t bits[2];
    memcpy(&bits[0], &first, sizeof first);
    memcpy(&bits[1], &second, sizeof second);
    return bits[0] ^ bits[1];
}

static inline bool are_alike(const gait_source *first, const gait_source *second) {
    return (bits_apart(first->radius, second->radius) |
            bits_apart(first->interval, second->interval) |
            bits_apart(first->speed, second->speed) | bits_apart(first->agility, second->agility) |
            bits_apart(first->priority, second->priority) |
            bits_apart(first->space, second->space) |
            bits_apart(first->distance, second->distance) |
            bits_apart(first->pace, second->pace)) == 0;
}

/* A reach wider than its body needs a look for walls between. */
LAM_NEVER_INLINE static void take_gait(const lam_self *self, const lam_goal *goal, gait *own) {
    const motion_plan *plan = self->plan;
    own->source = source_of(self, goal);
    own->walker = walker_of(self, plan->model_plan, own->source.speed);
    own->response = motion_response(self);
    own->full_pace = lam_walker_handling(&own->walker, own->response);
    own->task = (motion_task){self->body,
                              {LAM_GOAL_ARRIVE, .distance = goal->distance, .pace = goal->pace},
                              .handling = own->full_pace};
    own->serves = motion_is_sound(&own->task.goal, own->source.speed) && own->full_pace.speed > 0;
    if (own->serves) {
        motion_measure_task(self, &own->task);
        avoiding_describe(self, &own->task, lam_vec2_make(0, 0), &own->agent);
        own->serves = own->task.reach <= routing_size(self, &own->task);
    }
}

static inline bool is_for_a_mere_place(const lam_goal *goal) {
    return goal->kind == LAM_GOAL_ARRIVE && lam_agent_is_null(goal->target) &&
           (bits_apart(goal->velocity.x, 0) | bits_apart(goal->velocity.y, 0)) == 0 &&
           fabsf(goal->position.x) + fabsf(goal->position.y) <= LAM_MAX_LENGTH;
}

/* Its last goal was of this kind too, and no flag is up that might have to come down. */
static inline bool has_nothing_to_notice(const lam_self *self) {
    const motion_plan *plan = self->plan;
    const motion_state *state = lam_self_state(self, plan->state);
    const lam_crowd_state *crowd = lam_self_state(self, plan->avoiding.state);
    return state->kind == LAM_GOAL_ARRIVE && !motion_flag(self, plan->arrived) &&
           !motion_flag(self, plan->stuck) && !crowd->touching && crowd->role != LAM_CROWD_BESIDE &&
           !routing_was_walled_off(self);
}

/* Does what lami_motion_take_turn() would, or else returns false and has done nothing. */
LAM_ALWAYS_INLINE bool march(lam_self *self, gait *own, motion_company *company) {
    const motion_plan *plan = self->plan;
    motion_task *task = &own->task;
    lam_winner winner;
    const lam_goal *goal = self->stand_in ? NULL : lam_self_peek(self, LAM_SIGNAL_MOVE, &winner);
    if (!goal || !is_for_a_mere_place(goal) || !has_nothing_to_notice(self)) {
        return false;
    }
    const gait_source source = source_of(self, goal);
    if (LAM_RARELY(!are_alike(&source, &own->source))) {
        take_gait(self, goal, own);
    }
    task->body = self->body;
    task->goal.position = goal->position;
    task->offset = lam_plane_offset(self->plane, self->body->position, goal->position);
    task->distance = lam_vec2_length(task->offset);
    if (LAM_RARELY(!own->serves || task->distance <= task->reach ||
                   lam_self_peek(self, LAM_SIGNAL_AIM, &task->winner))) {
        return false;
    }
    task->winner = winner;
    *(lam_handling *)lam_self_edit(self, plan->handling) = own->full_pace;

    lam_course course = {.response = own->response};
    if (!routing_cruise(self, task, &course.velocity)) {
        course.velocity = lami_routing_steer(self, task, lami_motion_wanted_velocity(self, task));
    }
    task->way.waiting |= avoiding_is_waiting(self);
    motion_note_progress(self, task, course.velocity);

    lam_crowd_agent *agent =
        &company_join(self, company, task, &own->walker, &course, winner.priority)->agent;
    *agent = own->agent;
    agent->body = avoiding_body(self->agent.index, self->body);
    agent->wanted = course.velocity;
    agent->goal = task->goal.position;
    agent->reach = task->reach * (float)avoiding_has_place_to_stay(task);
    return true;
}

bool lami_company_may_march(const lam_self *self, const motion_company *company) {
    const motion_plan *plan = self->plan;
    return company->walls && !plan->member && !plan->avoiding.may_slip && !plan->lookahead.room &&
           plan->dodging.forecast.id == 0;
}

void lami_company_march(lam_self *self, motion_company *company) {
    gait last = {0};
    routing_fetching fetching = routing_begin_fetching(self);
    while (motion_next(self)) {
        routing_fetch_ahead(self, &fetching);
        if (!march(self, &last, company)) {
            lami_motion_take_turn(self, company);
        }
    }
}
