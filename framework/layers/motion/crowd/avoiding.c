/* One agent in the crowd: its step, its jams, and its slipping out. */
#include "giving_way.h"

/* Jostling and steps aside pass for progress, and could go on for ever. So it is also stuck if it
 * gains less than a radius in one place, while its queue stands still for this many times its
 * patience in all. The back of a queue that moves at its head may well wait much longer. */
static const float STANDING_JAM_PATIENCE = 12;
static const float MOVING_JAM_PATIENCE = 180;
static const float JAM_IN_RADII = 12;

/* An agent is held up while it makes good less than this share of the speed that it wants. */
static const float HELD_UP_PACE = 0.4f;
/* One that is out of its place in a formation may be kept behind a row that marches nearly as fast.
 */
static const float HELD_BACK_PACE = 0.9f;
static const float SQUEEZE_IN_RADII = 8;

void lami_avoiding_steer(lam_self *self, const motion_task *task, lam_course *course,
                         lam_crowd_limits *limits) {
    const motion_plan *plan = self->plan;
    lam_crowd_state *state = lam_self_state(self, plan->avoiding.state);
    const lam_vec2 wanted = course->velocity;
    lam_crowd_agent agent;
    avoiding_describe(self, task, wanted, &agent);
    course->velocity = lam_crowd_steer(plan->avoiding.crowd, &agent, lami_routing_walls(self),
                                       self->interval, state, limits);
    if (plan->velocity.id != 0 && !(lam_vec2_length_squared(course->facing) > 0)) {
        /* A walker that is given no facing keeps its own. */
        course->facing = avoiding_is_on_its_way(state) ? avoiding_steady_facing(self->body, wanted)
                         : plan->walks                 ? lam_vec2_make(0, 0)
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
