/* One update: from goal and aim to a course, from the course to a command, and onto the bus. */
#include "crowd/company.h"
#include "progress.h"
#include "routing/ahead.h"
#include "routing/cruise.h"
#include "task.h"
#include "walking.h"

typedef struct motion_orders {
    motion_task task;
    lam_winner aimer;
    bool stepping_aside; /* with no goal */
    lam_vec2 wanted;     /* by the way to the goal, before any crowd */
    lam_cause detour;    /* the last that was recorded; only while tracing, with a goal */
} motion_orders;

/* Where the aim will lie once a turn has taken effect, so that a moving one is not trailed. */
static lam_vec2 facing_for(const lam_self *self, const lam_aim *aim, float response) {
    const lam_vec2 offset = lam_plane_offset(self->plane, self->body->position, aim->position);
    const lam_vec2 drift = lam_vec2_subtract(aim->velocity, self->body->velocity);
    return lam_vec2_advance(offset, drift, response);
}

/* `for_aim` says whose priority and cause the value inherits. */
static inline void write_control(lam_self *self, const motion_orders *orders, lam_source source,
                                 bool for_aim, lam_cause own, const void *value, size_t size) {
    const bool moves = orders->task.goal.kind != LAM_GOAL_NONE || orders->stepping_aside;
    if (source.id == 0 || !(for_aim || moves)) {
        return;
    }
    const lam_winner *served = for_aim ? &orders->aimer : &orders->task.winner;
    self->cause = own.id != 0 ? own : served->cause;
    lam_self_write(self, source, &(lam_write){value, size, .priority = served->priority});
}

static lam_cause own_cause(const lam_vehicle_command *command, lam_control control) {
    return (command->explained & control) != 0 ? command->cause : (lam_cause){0};
}

static void write_command(lam_self *self, const motion_orders *orders,
                          const lam_vehicle_command *command, uint32_t left) {
    const motion_plan *plan = self->plan;
    const uint32_t aiming = orders->aimer.source != NULL ? command->aiming : 0;
    const lam_source none = {0};
    write_control(self, orders, (left & LAM_CONTROL_STEER) != 0 ? none : plan->steer,
                  (aiming & LAM_CONTROL_STEER) != 0, own_cause(command, LAM_CONTROL_STEER),
                  LAM_PAYLOAD(command->drive.steer));
    write_control(self, orders, (left & LAM_CONTROL_THROTTLE) != 0 ? none : plan->throttle,
                  (aiming & LAM_CONTROL_THROTTLE) != 0, own_cause(command, LAM_CONTROL_THROTTLE),
                  LAM_PAYLOAD(command->drive.throttle));
    write_control(self, orders, plan->velocity, (aiming & LAM_CONTROL_VELOCITY) != 0,
                  own_cause(command, LAM_CONTROL_VELOCITY), LAM_PAYLOAD(command->drive.velocity));
    write_control(self, orders, plan->buttons, (aiming & LAM_CONTROL_BUTTONS) != 0,
                  own_cause(command, LAM_CONTROL_BUTTONS), LAM_PAYLOAD(command->drive.buttons));
    self->cause = orders->task.winner.cause;
}

static bool is_winning(const lam_self *self, lam_source source) {
    return source.id == 0 || lam_self_standing(self, source) == LAM_STANDING_WINNING;
}

/* A vehicle that is given its velocity goes there whoever turns it. Any other needs every control.
 */
static bool is_driving(const lam_self *self) {
    const motion_plan *plan = self->plan;
    if (plan->velocity.id != 0) {
        return is_winning(self, plan->velocity);
    }
    return is_winning(self, plan->throttle) && is_winning(self, plan->steer) &&
           is_winning(self, plan->buttons);
}

static lam_vehicle vehicle_of(const lam_self *self, const motion_task *task) {
    const motion_plan *plan = self->plan;
    const motion_state *state = lam_self_state(self, plan->state);
    return (lam_vehicle){
        .plan = plan->model_plan,
        .state = plan->model->state != NULL ? lam_self_state(self, plan->model_state) : NULL,
        .user = plan->model->user,
        .goal = &task->goal,
        .speed = lam_self_float(self, plan->speed),
        .interval = self->interval,
        .response = motion_response(self),
        .driving = state->driving,
    };
}

lam_vehicle lami_motion_vehicle(const lam_self *self, const motion_task *task) {
    return vehicle_of(self, task);
}

static lam_cause explain_detour(lam_self *self, const motion_orders *orders, const char *verb,
                                lam_cause parent) {
    const lam_cause cause =
        lam_self_because_still(self, &(lam_reason){verb, "", parent}, orders->detour);
    if (cause.id != orders->detour.id) {
        lam_self_keep(self, ((const motion_plan *)self->plan)->detour, cause);
    }
    return cause;
}

/* A crowd counts once it changes the velocity by this share of what was wanted. */
static const float noticeable_share = 0.5f;

/* Why the agent does not make straight for its goal. Null if it does. */
static lam_cause explain_course(lam_self *self, const motion_orders *orders,
                                const lam_course *course, const lam_crowd_limits *limits) {
    const lam_cause goal = orders->task.winner.cause;
    if (orders->task.goal.kind == LAM_GOAL_DODGE) {
        return (lam_cause){0};
    }
    if (limits &&
        lam_vec2_length_squared(
            lam_vec2_subtract(lam_crowd_limit(limits, course->velocity), orders->wanted)) >
            noticeable_share * noticeable_share * lam_vec2_length_squared(orders->wanted)) {
        return explain_detour(self, orders, "gave way in the crowd", goal);
    }
    return orders->task.way.turns ? explain_detour(self, orders, "took a way round obstacles", goal)
                                  : (lam_cause){0};
}

/* `before` is the drive as it was ahead of any dodging. */
static void explain_command(lam_self *self, const motion_orders *orders, const lam_vehicle *vehicle,
                            const lam_course *course, const lam_drive *before,
                            lam_vehicle_command *command) {
    const motion_plan *plan = self->plan;
    const motion_task *task = &orders->task;
    const lam_cause goal = task->winner.cause;
    const uint32_t dodged =
        (command->drive.steer != before->steer ? LAM_CONTROL_STEER : 0U) |
        (command->drive.throttle != before->throttle ? LAM_CONTROL_THROTTLE : 0U);
    const uint32_t moving = ~(orders->aimer.source != NULL ? command->aiming : 0);
    if (task->goal.kind == LAM_GOAL_NONE || task->goal.kind == LAM_GOAL_DODGE) {
        return;
    }
    if (dodged != 0) {
        const lam_cause hazard = lam_self_fact_cause(self, plan->dodging.forecast);
        command->cause =
            explain_detour(self, orders, "swerved from a hazard", hazard.id != 0 ? hazard : goal);
        command->explained = dodged;
    } else if (command->explained == 0) {
        command->cause = explain_course(self, orders, course, vehicle->limits);
        command->explained = moving;
    }
}

/* Has the vehicle follow the course, within the limits if there are any. Returns the command's
 * `wanted`. */
LAM_NEVER_INLINE static lam_vec2 follow(lam_self *self, motion_orders *orders,
                                        const lam_vehicle *vehicle, const lam_course *course) {
    const motion_plan *plan = self->plan;
    lam_vehicle_command command = {0};
    if (plan->lookahead.room && orders->task.goal.kind != LAM_GOAL_NONE) {
        command.drive.buttons = lami_motion_look_ahead(self, vehicle, &orders->task);
    }
    if (plan->model->drive) {
        plan->model->drive(self, vehicle, course, &command);
    }
    if (vehicle->limits && !command.limited) {
        command.drive.velocity = lam_crowd_limit(vehicle->limits, command.drive.velocity);
    }
    const lam_drive before = command.drive;
    const uint32_t left = plan->dodging.forecast.id != 0 && orders->task.goal.kind != LAM_GOAL_NONE
                              ? lami_motion_dodge(self, vehicle, &orders->aimer, course, &command)
                              : 0;
    if (self->tracing) {
        explain_command(self, orders, vehicle, course, &before, &command);
    }
    write_command(self, orders, &command, left);
    return command.wanted;
}

LAM_NEVER_INLINE static bool write_explained_walk(lam_self *self, const motion_orders *orders,
                                                  const lam_course *course,
                                                  const lam_crowd_limits *limits, float steer,
                                                  lam_vec2 velocity) {
    const motion_plan *plan = self->plan;
    const lam_cause detour = explain_course(self, orders, course, limits);
    lam_winner mover = orders->task.winner;
    mover.cause = detour.id != 0 ? detour : mover.cause;
    const lam_winner *turner = orders->aimer.source != NULL ? &orders->aimer : &mover;
    self->cause = turner->cause;
    lam_self_write_float(self, plan->steer, steer, turner->priority);
    self->cause = mover.cause;
    const lam_standing standing =
        lam_self_write_vec2(self, plan->velocity, velocity, mover.priority);
    self->cause = orders->task.winner.cause;
    return standing == LAM_STANDING_WINNING;
}

/* What follow() comes to for a walker. Returns whether it is driving. */
static inline bool walk(lam_self *self, const motion_orders *orders, const lam_walker *walker,
                        const lam_course *course, const lam_crowd_limits *limits) {
    const motion_plan *plan = self->plan;
    const int32_t priority = orders->task.winner.priority;
    const lam_vec2 velocity = walker_velocity(self, walker, course->velocity, limits);
    const float steer = walker_steer(self, walker, course, limits != NULL);
    if (self->tracing) {
        return write_explained_walk(self, orders, course, limits, steer, velocity);
    }
    lam_self_write_float(self, plan->steer, steer,
                         orders->aimer.source != NULL ? orders->aimer.priority : priority);
    return lam_self_write_vec2(self, plan->velocity, velocity, priority) == LAM_STANDING_WINNING;
}

/* The velocity that follows the way to the goal, before any crowd. */
static inline lam_vec2 find_course(lam_self *self, motion_task *task, bool reflex) {
    if (routing_may_be_walled_off(self, task)) {
        lami_routing_note_walls(self, task);
    }
    if (motion_may_be_there(self, task)) {
        lami_motion_note_arrival(self, task);
    }
    lam_vec2 wanted;
    if (routing_cruise(self, task, &wanted)) {
        return wanted;
    }
    return lami_routing_steer(
        self, task, reflex ? lam_vec2_make(0, 0) : lami_motion_wanted_velocity(self, task));
}

/* Whether the agent takes notice of a crowd in this update. */
static inline bool minds_crowd(lam_self *self, const motion_task *task, lam_vec2 wanted) {
    const avoiding_plan *plan = &((const motion_plan *)self->plan)->avoiding;
    if (!plan->crowd || (plan->may_slip && lami_avoiding_slips(self, task, wanted))) {
        return false;
    }
    if (self->stand_in) {
        lami_avoiding_stand_down(self);
    }
    return !self->stand_in;
}

/* Ends the turn, for a walker if `vehicle` is NULL. Returns the velocity that counts for progress.
 */
LAM_NEVER_INLINE static lam_vec2 drive(lam_self *self, motion_orders *orders, lam_vehicle *vehicle,
                                       lam_walker walker, lam_course course, bool is_in_crowd) {
    const motion_plan *plan = self->plan;
    motion_state *state = lam_self_state(self, plan->state);
    lam_crowd_limits room;
    const lam_crowd_limits *limits = is_in_crowd ? &room : NULL;
    lam_vec2 wanted = orders->wanted = course.velocity;
    if (is_in_crowd) {
        lami_avoiding_steer(self, &orders->task, &course, &room);
    }
    if (vehicle) {
        vehicle->limits = limits;
        const lam_vec2 own_way = follow(self, orders, vehicle, &course);
        vehicle->limits = NULL;
        wanted = orders->task.goal.kind == LAM_GOAL_LANE ? own_way : wanted;
        state->driving = is_driving(self);
    } else {
        state->driving = walk(self, orders, &walker, &course, limits);
    }
    if (plan->avoiding.crowd && !state->driving) {
        lami_avoiding_stand_down(self);
    }
    return wanted;
}

LAM_ALWAYS_INLINE void serve_goal(lam_self *self, motion_orders *orders, lam_course *course,
                                  motion_company *company) {
    const motion_plan *plan = self->plan;
    motion_task *task = &orders->task;
    const bool just_walks = plan->walks;
    if (self->tracing) { /* early, so that the fetching of its story overlaps the steering */
        orders->detour = lam_self_recall(self, plan->detour);
    }
    lam_vehicle vehicle;
    lam_walker walker = {0};
    if (just_walks) {
        const float speed = lam_self_float(self, plan->speed);
        walker = walker_of(self, plan->model_plan, speed);
        if (!motion_check_task(self, task, speed) ||
            !motion_take_task(self, task, lam_walker_handling(&walker, course->response))) {
            return;
        }
    } else {
        vehicle = vehicle_of(self, task);
        if (!lami_motion_prepare_task(self, &vehicle, task)) {
            return;
        }
    }
    const bool reflex = plan->dodging.forecast.id != 0 && task->goal.kind == LAM_GOAL_DODGE;
    lam_vec2 wanted = course->velocity = find_course(self, task, reflex);
    const bool aims = orders->aimer.source != NULL;
    course->move_first = aims && !reflex && task->winner.priority > orders->aimer.priority;

    /* A walker's progress in a crowd goes by its last step, so that this one can be put off. */
    const bool is_in_crowd = minds_crowd(self, task, wanted);
    const bool drives_last = is_in_crowd && just_walks;
    if (!drives_last) {
        wanted = drive(self, orders, just_walks ? NULL : &vehicle, walker, *course, is_in_crowd);
    }
    if (is_in_crowd) {
        task->way.waiting |= avoiding_is_waiting(self);
    }
    motion_note_progress(self, task, wanted);
    if (drives_last && company->walls) {
        lam_crowd_walker *joined =
            company_join(self, company, task, &walker, course,
                         aims ? orders->aimer.priority : task->winner.priority);
        avoiding_describe(self, task, wanted, &joined->agent);
    } else if (drives_last) {
        drive(self, orders, NULL, walker, *course, true);
    }
}

/* With no goal an agent only turns to its aim, and steps aside in a crowd. */
LAM_NEVER_INLINE static void stand_by(lam_self *self, motion_orders *orders, lam_course *course) {
    const motion_plan *plan = self->plan;
    /* Nothing has measured its task. */
    orders->task = (motion_task){self->body, orders->task.goal, orders->task.winner};
    lam_vehicle vehicle = vehicle_of(self, &orders->task);
    lam_crowd_limits limits;
    if (plan->avoiding.crowd && self->stand_in) {
        lami_avoiding_stand_down(self);
    } else if (plan->avoiding.crowd &&
               lami_avoiding_stand_by(self, &vehicle, &orders->task, course, &limits)) {
        vehicle.limits = &limits;
        orders->stepping_aside = true;
        orders->task.winner.priority = INT32_MIN;
        orders->task.winner.cause =
            lam_self_because(self, &(lam_reason){"made room in", "the crowd"});
    }
    if (orders->stepping_aside || orders->aimer.source != NULL) {
        follow(self, orders, &vehicle, course);
    }
    ((motion_state *)lam_self_state(self, plan->state))->driving = orders->stepping_aside;
}

void lami_motion_take_turn(lam_self *self, motion_company *company) {
    static const lam_goal no_goal = {LAM_GOAL_NONE};
    const motion_plan *plan = self->plan;
    if (plan->member) {
        lami_member_update(self);
    }
    motion_orders orders;
    motion_task *task = &orders.task;
    task->body = self->body;
    const lam_goal *goal = lam_self_peek(self, LAM_SIGNAL_MOVE, &task->winner);
    const lam_aim *aim = lam_self_peek(self, LAM_SIGNAL_AIM, &orders.aimer);
    task->goal = *(goal ? goal : &no_goal);
    if (task->goal.target.index < company->roster.count) { /* the crowd will ask if it exists */
        lam_prefetch(&company->roster.agents[task->goal.target.index], 1);
    }
    orders.stepping_aside = false;
    self->cause = task->winner.cause;
    if (motion_may_be_new(self, task)) {
        lami_motion_note_goal(self, task);
    }
    if (plan->dodging.forecast.id != 0) {
        *(bool *)lam_self_edit(self, plan->dodging.trapped) = false;
    }
    if (plan->lookahead.room && task->goal.kind == LAM_GOAL_NONE) {
        lami_motion_drop_lookahead(self);
    }
    lam_course course = {.response = motion_response(self)};
    if (aim) {
        course.facing = facing_for(self, aim, course.response);
    }
    if (task->goal.kind != LAM_GOAL_NONE) {
        serve_goal(self, &orders, &course, company);
    } else if (plan->avoiding.crowd || orders.aimer.source != NULL) {
        stand_by(self, &orders, &course);
    }
}

void lami_motion_update(lam_self *self) {
    if (((const motion_plan *)self->plan)->squad) {
        lami_squad_update(self);
        return;
    }
    if (((const motion_plan *)self->plan)->jumping) {
        lami_jumping_update(self);
        return;
    }
    motion_company company;
    lami_company_begin(self, &company);
    if (lami_company_may_march(self, &company)) {
        lami_company_march(self, &company);
    } else {
        routing_fetching fetching = routing_begin_fetching(self);
        while (motion_next(self)) {
            routing_fetch_ahead(self, &fetching);
            lami_motion_take_turn(self, &company);
        }
    }
    lami_company_walk(self, &company);
}
