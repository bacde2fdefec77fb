/* What an agent that is getting nowhere tries, before it says that it is stuck. */
#include "trip.h"

typedef enum recovery_try {
    TRY_ANOTHER_WAY, /* a new plan, or with no map a walk along the wall */
    TRY_RIGHT,
    TRY_LEFT,
    TRY_COUNT,
} recovery_try;

typedef struct recovery_state {
    lam_vec2 aside; /* the direction of a step aside */
    float left;     /* seconds for which the present try may go on */
    float
        calm; /* seconds at speed with no stall, after which the tries start again from the first */
    float nearest; /* the way that was left, at the stall that was furthest on */
    uint8_t tries;
    bool detouring;
} recovery_state;

/* In sizes: a step aside that clears a crate or two, and the most wall that a detour follows. */
static const float STEP_ASIDE = 4;
static const float LONGEST_DETOUR = 64;

/* A step aside also backs off by this share, to come free of whatever it was pressed against. */
static const float BACKING_SHARE = 0.25f;

/* In sizes: a try that gets it this much further on is worth making again. */
static const float WORTHWHILE_GAIN = 0.25f;

/* Long enough to come back to the same obstacle and stall there, with room to spare. */
static const float CALM_IN_TRIES = 3;

/* In sizes: a way that is longer by more than the first is another way, not a setback. The second
 * is enough walking to make good any setback, with every try thrown in. */
static const float MOST_SETBACK = 32;
static const float LONGEST_IN_VAIN = 96;

void lami_routing_declare_recovery(lam_builder *builder, routing_plan *plan, bool has_map) {
    static const lam_field fields[] = {
        LAM_FIELD(recovery_state, aside, LAM_VEC2),
        LAM_FIELD(recovery_state, left, LAM_FLOAT),
        LAM_FIELD(recovery_state, calm, LAM_FLOAT),
        LAM_FIELD(recovery_state, tries, LAM_UINT8),
        LAM_FIELD(recovery_state, detouring, LAM_BOOL),
        LAM_FIELD(recovery_state, nearest, LAM_FLOAT),
    };
    static const lam_table table = LAM_TABLE(recovery_state, fields);
    plan->recovery = lam_builder_state(builder, "recovery", &table, 1);
    plan->may_detour = !has_map && !plan->give_up && plan->method <= LAM_NAVIGATE_FIELD;
    if (plan->may_detour) {
        plan->detour = lam_builder_state(builder, "detour", lam_detour_table(), 1);
    }
}

void lami_routing_forget_recovery(lam_self *self) {
    *(recovery_state *)lam_self_state(self, routing_plan_of(self)->recovery) = (recovery_state){0};
}

static lam_vec2 take_detour(lam_self *self, motion_task *task, recovery_state *state,
                            lam_vec2 wanted) {
    lam_detour *detour = lam_self_state(self, routing_plan_of(self)->detour);
    const lam_groper body = lami_routing_groper(self, task);
    const lam_vec2 direction = lam_detour_step(detour, &body, task->goal.position);
    if (detour->laps > 0 || task->distance <= task->reach + body.stride) {
        state->left = 0;
    }
    if (detour->hold.hand == LAM_HAND_EITHER || lam_vec2_length_squared(direction) == 0) {
        return wanted;
    }
    const lam_vec2 velocity =
        lami_routing_feel_along(task, &body, direction, task->handling.speed, true);
    /* The allowance is for so much wall, at whatever speed; and the way back may take as long. */
    state->left -= self->elapsed * lam_vec2_length(velocity) / task->handling.speed;
    state->calm += self->elapsed;
    return velocity;
}

static void end_cruise(const lam_self *self) {
    ((routing_state *)lam_self_state(self, routing_plan_of(self)->state))->cruise =
        ROUTING_NO_CRUISE;
}

/* One that cruises is here only now and then, so it counts the time from look to look. */
static float seconds_to_count(const lam_self *self, bool looked) {
    const routing_plan *plan = routing_plan_of(self);
    const routing_state *way = lam_self_state(self, plan->state);
    if (way->cruise == ROUTING_NO_CRUISE) {
        return self->elapsed;
    }
    return looked ? lam_max(self->elapsed, (float)plan->look_ticks * self->tick_seconds) : 0;
}

lam_vec2 lami_routing_recover(lam_self *self, motion_task *task, lam_vec2 wanted, bool looked) {
    const routing_plan *plan = routing_plan_of(self);
    const motion_plan *motion = self->plan;
    recovery_state *state = lam_self_state(self, plan->recovery);
    if (state->tries == 0) {
        return wanted;
    }
    if (state->left > 0) {
        end_cruise(self);
    }
    if (motion_flag(self, motion->arrived)) {
        *state = (recovery_state){0};
    } else if (state->left > 0 && state->detouring && plan->may_detour) {
        return take_detour(self, task, state, wanted);
    } else if (state->left > 0) {
        state->left -= self->elapsed;
        return lam_vec2_scale(lam_vec2_normalize(state->aside), task->handling.speed);
    } else if (!motion_flag(self, motion->stuck)) {
        /* A slow slide back to the same place is no calm. */
        state->calm -= seconds_to_count(self, looked) *
                       lam_min(lam_vec2_length(task->body->velocity) / task->handling.speed, 1);
        state->tries = state->calm > 0 ? state->tries : 0;
    }
    return wanted;
}

void lami_routing_watch_for_circles(const routing_trip *trip) {
    lam_self *self = trip->self;
    const motion_plan *motion = self->plan;
    const motion_task *task = trip->task;
    routing_circling *circling = &trip->state->circling;
    /* A crowd's jam is no circle, and a search in parts has no whole way to measure. */
    const lam_crowd_state *crowd = motion_crowd(self);
    if (task->way.waiting || motion->squad || trip->plan->step_limit > 0 ||
        (crowd && crowd->queueing)) {
        return;
    }
    const float gain = circling->nearest - task->way.remaining;
    if (gain > trip->size || gain < -MOST_SETBACK * trip->size ||
        motion_flag(self, motion->arrived) ||
        lam_plane_distance(self->plane, circling->goal, task->goal.position) > trip->size) {
        *circling = (routing_circling){task->goal.position, task->way.remaining};
        return;
    }
    circling->walked += lam_vec2_length(task->body->velocity) *
                        lam_max(self->elapsed, (float)trip->plan->look_ticks * self->tick_seconds);
    if (circling->walked > LONGEST_IN_VAIN * trip->size && !motion_flag(self, motion->stuck)) {
        circling->walked = 0;
        /* Or the ground that it has just covered would count as progress, and end that at once. */
        ((motion_state *)lam_self_state(self, motion->state))->mark = task->body->position;
        lami_motion_announce(self, task, motion->stuck, LAM_TOPIC_STUCK, "went in circles in");
    }
}

static bool is_walled(const lam_self *self, const motion_task *task, lam_vec2 direction) {
    const float size = routing_size(self, task);
    return lam_walls_sweep(lami_routing_walls(self), self->plane, task->body->position,
                           lam_vec2_scale(direction, size), ROUTING_KEEP_SHARE * size, NULL);
}

static lam_vec2 blocked_way(const motion_task *task) {
    const lam_vec2 way = lam_vec2_normalize(task->way.offset);
    return motion_is_flight(task->goal.kind) ? lam_vec2_scale(way, -1) : way;
}

static bool try_another_way(lam_self *self, const motion_task *task, recovery_state *state) {
    const routing_plan *plan = routing_plan_of(self);
    if (plan->method > LAM_NAVIGATE_FIELD || motion_is_flight(task->goal.kind)) {
        return false;
    }
    if (*plan->ground) {
        /* A straight way has just been checked against the map, and would be chosen again. */
        routing_state *way = lam_self_state(self, plan->state);
        if (way->linking) {
            return false; /* a new plan would only take the link a second time */
        }
        const bool may_help = way->mode != ROUTING_STRAIGHT;
        lami_routing_let_go(self, way);
        return may_help;
    }
    if (!plan->may_detour || !is_walled(self, task, blocked_way(task))) {
        return false;
    }
    *(lam_detour *)lam_self_state(self, plan->detour) = (lam_detour){0};
    state->detouring = true;
    state->left = LONGEST_DETOUR * routing_size(self, task) / task->handling.speed;
    return true;
}

/* The second step is twice as long, since the first may have left it that far over. */
static bool try_aside(const lam_self *self, const motion_task *task, recovery_state *state,
                      recovery_try side, float seconds) {
    const lam_vec2 way = blocked_way(task);
    const lam_vec2 across = lam_vec2_scale(lam_vec2_perpendicular(way), side == TRY_RIGHT ? -1 : 1);
    state->aside = lam_vec2_advance(across, way, -BACKING_SHARE);
    if (lam_vec2_length_squared(way) == 0 ||
        is_walled(self, task, lam_vec2_normalize(state->aside))) {
        return false;
    }
    state->left = side == TRY_RIGHT ? seconds : 2 * seconds;
    return true;
}

static bool turn_about(lam_self *self) {
    lam_wander *wander = lam_self_state(self, ((const motion_plan *)self->plan)->wandering);
    const float turn = lam_random_range(self->random, LAM_PI / 2, 3 * LAM_PI / 2);
    *wander = (lam_wander){.heading = lam_angle_wrap(wander->heading + turn)};
    return true;
}

/* Many who make for the end of a path that falls short cannot all stand on it. */
static bool is_near_enough(const lam_self *self, const motion_task *task) {
    const routing_plan *plan = routing_plan_of(self);
    const routing_state *state = lam_self_state(self, plan->state);
    if (!*plan->ground || state->mode != ROUTING_PATH || state->linking ||
        motion_is_flight(task->goal.kind)) {
        return false;
    }
    const lam_path path = lam_path_queue_path((*plan->ground)->parts.queue, self->agent.index).path;
    return path.count > 0 && !path.cut_short &&
           (path.status == LAM_PATH_PARTIAL || state->next + 1 == path.count) &&
           lam_plane_distance(self->plane, path.points[path.count - 1].position, state->goal) >
               task->reach;
}

/* A pilot in open space is held up by its own aim or by a rival, and a swerve would help neither.
 */
static bool may_try(const lam_self *self, const motion_task *task) {
    const motion_plan *plan = self->plan;
    return !plan->routing->give_up && !plan->squad && task->goal.kind != LAM_GOAL_TRAVEL &&
           task->goal.kind != LAM_GOAL_DODGE &&
           (plan->velocity.id != 0 || lami_routing_walls(self)->cast);
}

bool lami_routing_try_again(lam_self *self, const motion_task *task) {
    end_cruise(self);
    if (is_near_enough(self, task)) {
        lami_routing_halt(self, task);
        return true;
    }
    if (!may_try(self, task)) {
        return false;
    }
    const motion_plan *plan = self->plan;
    recovery_state *state = lam_self_state(self, plan->routing->recovery);
    const float stepping =
        STEP_ASIDE * routing_size(self, task) / task->handling.speed + task->handling.lag;
    state->calm = lam_max(state->calm, CALM_IN_TRIES * (plan->patience + stepping));
    state->left = 0;
    state->detouring = false;
    const float gain = state->nearest - task->way.remaining;
    if (state->tries == 0 || gain > WORTHWHILE_GAIN * routing_size(self, task)) {
        state->nearest = task->way.remaining;
        if (state->tries > TRY_RIGHT && motion_has_position(task->goal.kind) &&
            !motion_is_flight(task->goal.kind)) {
            state->tries--;
        }
    }
    while (state->tries < TRY_COUNT) {
        const recovery_try next = (recovery_try)state->tries++;
        if (task->goal.kind == LAM_GOAL_WANDER ? turn_about(self)
            : next == TRY_ANOTHER_WAY          ? try_another_way(self, task, state)
                                               : try_aside(self, task, state, next, stepping)) {
            return true;
        }
    }
    return false;
}
