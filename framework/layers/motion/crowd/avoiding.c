/* One agent in the crowd: from its task to what the crowd asks, and back. */
#include "../plan.h"

/* A queue is a jam once nobody ahead has got anywhere for this many times the layer's patience. */
static const float QUEUE_PATIENCE = 4;

/* Jostling and steps aside pass for progress, and could go on for ever. So it is also stuck if it
 * gains less than a radius in one place, while its queue stands still for this many times its
 * patience in all. The back of a queue that moves at its head may well wait much longer. */
static const float STANDING_JAM_PATIENCE = 12;
static const float MOVING_JAM_PATIENCE = 180;
static const float JAM_IN_RADII = 12;

static const float MOST_DETOUR = 1.1f;

/* An agent is held up while it makes good less than this share of the speed that it wants. */
static const float HELD_UP_PACE = 0.4f;
/* One that is out of its place in a formation may be kept behind a row that marches nearly as fast.
 */
static const float HELD_BACK_PACE = 0.9f;
static const float SQUEEZE_IN_RADII = 8;

static bool is_place_to_stay(const lam_goal *goal) {
    return goal->kind == LAM_GOAL_ARRIVE || (goal->kind == LAM_GOAL_PURSUE && goal->distance > 0 &&
                                             lam_vec2_length_squared(goal->velocity) == 0);
}

/* Nobody stands beside a goal that is still round a wall. */
static bool is_nearly_straight(const motion_task *task) {
    const bool screened = task->reach < task->goal.distance;
    return !screened && (!task->way.turns || task->way.remaining <= MOST_DETOUR * task->distance);
}

static bool is_after_target(const lam_self *self, const lam_goal *goal) {
    return !lam_agent_is_null(goal->target) && motion_has_position(goal->kind) &&
           !motion_is_flight(goal->kind) && goal->kind != LAM_GOAL_DODGE &&
           lam_agent_exists(self->world, goal->target);
}

/* A trait that is NaN counts as 0. */
static float trait_within(const lam_self *self, lam_slot trait, float least, float most) {
    const float value = lam_self_float(self, trait);
    return value == 0 || isnan(value) ? 0 : lam_clamp(value, least, most);
}

static lam_crowd_agent agent_for(const lam_self *self, const motion_task *task, lam_vec2 wanted) {
    const avoiding_plan *plan = &((const motion_plan *)self->plan)->avoiding;
    const lam_handling *handling = &task->handling;
    return (lam_crowd_agent){
        .body = avoiding_body(self->agent, self->body),
        .speed = handling->speed,
        .wanted = wanted,
        .goal = task->goal.position,
        .reach = is_place_to_stay(&task->goal) && is_nearly_straight(task) ? task->reach : 0,
        .priority =
            trait_within(self, plan->priority, -AVOIDING_MOST_RIGHT, AVOIDING_MOST_RIGHT) +
            (((const motion_plan *)self->plan)->member ? lami_member_right_of_way(self) : 0),
        .space = trait_within(self, plan->personal_space, 0, LAM_MAX_LENGTH),
        .horizon = plan->horizon,
        .lag =
            lam_max(handling->lag, handling->braking > 0 ? handling->speed / handling->braking : 0),
        .tags = plan->tags,
        .ignored = plan->ignored,
        .target = is_after_target(self, &task->goal) ? task->goal.target.index + 1 : 0,
    };
}

void lami_avoiding_steer(lam_self *self, motion_task *task, lam_course *course,
                         lam_crowd_limits *limits) {
    const motion_plan *plan = self->plan;
    lam_crowd_state *state = lam_self_state(self, plan->avoiding.state);
    const lam_vec2 wanted = course->velocity;
    const lam_crowd_agent agent = agent_for(self, task, wanted);
    course->velocity = lam_crowd_steer(plan->avoiding.crowd, &agent, lami_routing_walls(self),
                                       self->interval, state, limits);
    const bool queues = state->queueing && state->jammed < QUEUE_PATIENCE * plan->patience;
    task->way.waiting |=
        state->role == LAM_CROWD_BESIDE || (queues && !motion_flag(self, plan->stuck));

    /* One that has only a velocity to obey need not turn for every sidestep. */
    if (plan->velocity.id != 0 && course->facing.x == 0 && course->facing.y == 0) {
        const bool moving = state->role == LAM_CROWD_MOVING || state->role == LAM_CROWD_BOUND;
        course->facing = moving ? lam_vec2_advance(self->body->velocity, wanted, 0.5f)
                                : lam_vec2_from_angle(self->body->heading);
    }
}

bool lami_avoiding_stand_by(lam_self *self, const lam_vehicle *vehicle, motion_task *task,
                            lam_course *course, lam_crowd_limits *limits) {
    const motion_plan *plan = self->plan;
    /* Its own last write has lapsed by now. A vehicle with momentum is left to coast. */
    lam_vec2 driven;
    if (plan->avoiding.may_slip && lami_avoiding_slips(self, NULL, lam_vec2_make(0, 0))) {
        return false;
    }
    if (plan->velocity.id == 0 || !(vehicle->speed >= 0 && vehicle->speed <= LAM_MAX_LENGTH) ||
        lam_self_read(self, LAM_SIGNAL_VELOCITY, LAM_PAYLOAD(driven)).source != NULL) {
        lami_avoiding_stand_down(self);
        return false;
    }
    task->handling = plan->model->handling(self, vehicle);
    task->way.waiting = false;
    lami_avoiding_steer(self, task, course, limits);
    return course->velocity.x != 0 || course->velocity.y != 0;
}

bool lami_avoiding_note_jam(lam_self *self, const motion_task *task) {
    const motion_plan *plan = self->plan;
    avoiding_jam *jam = lam_self_state(self, plan->avoiding.jam);
    const float radius = task->body->radius;
    if (jam->seconds == 0 || task->way.remaining < jam->remaining - radius ||
        lam_plane_distance(self->plane, jam->place, task->body->position) > JAM_IN_RADII * radius) {
        *jam = (avoiding_jam){task->body->position, task->way.remaining};
    }
    const lam_crowd_state *crowd = motion_crowd(self);
    const float seconds = (float)crowd->until_plan * self->elapsed;
    jam->seconds += seconds;
    jam->stood += crowd->jammed > QUEUE_PATIENCE / 2 * plan->patience ? seconds : 0;
    const bool hopeless = jam->stood > STANDING_JAM_PATIENCE * plan->patience ||
                          jam->seconds > MOVING_JAM_PATIENCE * plan->patience;
    jam->seconds = hopeless ? 0 : jam->seconds;
    return hopeless;
}

void lami_avoiding_forget_jam(lam_self *self) {
    const motion_plan *plan = self->plan;
    if (plan->avoiding.crowd) {
        *(avoiding_jam *)lam_self_state(self, plan->avoiding.jam) = (avoiding_jam){0};
    }
}

static bool is_pressing_on(const lam_self *self, const motion_task *task, lam_vec2 wanted) {
    const lam_crowd_state *crowd = motion_crowd(self);
    return task && crowd->role < LAM_CROWD_THERE && !crowd->touching &&
           !motion_flag(self, ((const motion_plan *)self->plan)->arrived) &&
           lam_vec2_length(wanted) > HELD_UP_PACE * task->handling.speed;
}

/* The pace is summed as it is, so that being jostled to and fro counts as standing. */
static void note_hindrance(const lam_self *self, const motion_task *task, lam_vec2 wanted,
                           avoiding_slip *slip) {
    if (!is_pressing_on(self, task, wanted)) {
        slip->held = lam_max(slip->held - self->elapsed, 0);
        return;
    }
    const float pace = lam_vec2_dot(self->body->velocity, wanted) / lam_vec2_length_squared(wanted);
    const bool is_out_of_place =
        ((const motion_plan *)self->plan)->member && lami_member_right_of_way(self) > 0;
    const float lack = is_out_of_place ? lam_min((HELD_BACK_PACE - pace) / (1 - HELD_BACK_PACE), 1)
                                       : 1 - pace / HELD_UP_PACE;
    slip->held = lam_max(slip->held + self->elapsed * lack, 0);
    if (slip->held == 0) {
        return;
    }
    const float patience =
        lam_expression_value(((const motion_plan *)self->plan)->avoiding.squeeze, self->facts);
    if (slip->held >= patience) {
        slip->held = lam_max(patience, 0) / 2; /* the jam may be longer than one squeeze */
        slip->left = SQUEEZE_IN_RADII * self->body->radius / task->handling.speed;
    }
}

bool lami_avoiding_slips(lam_self *self, const motion_task *task, lam_vec2 wanted) {
    const avoiding_plan *plan = &((const motion_plan *)self->plan)->avoiding;
    avoiding_slip *slip = lam_self_state(self, plan->slip);
    const bool is_out = slip->out;
    slip->left = lam_max(slip->left - self->elapsed, 0);
    if (!is_out && plan->squeeze) {
        note_hindrance(self, task, wanted, slip);
    }
    slip->out = slip->left > 0 || (plan->unless && lam_expression_holds(plan->unless, self->facts));
    if (is_out) {
        lami_avoiding_stand_down(self);
    }
    return is_out;
}

void lami_avoiding_stand_down(lam_self *self) {
    const motion_plan *plan = self->plan;
    *(lam_crowd_state *)lam_self_state(self, plan->avoiding.state) = (lam_crowd_state){0};
}
