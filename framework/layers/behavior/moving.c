/* The actions that set a movement goal. */
#include "actions.h"
#include "settings.h"

/* Motion is sent a little further in than counts as arrived, since it may stop right at the edge.
 */
static const float arrival_share = 0.9f;

static const lam_color route_color = {130, 200, 255, 110};

static float distance_to(const lam_self *self, lam_vec2 point) {
    return lam_plane_distance(self->plane, self->body->position, point);
}

/* A body without a size takes one update's travel instead, so that it cannot step over the spot. */
static float arrival_distance(const lam_self *self, float given, float other_radius) {
    const float touching = lam_or_default(given, self->body->radius + other_radius);
    return touching > 0 ? touching : lam_vec2_length(self->body->velocity) * self->elapsed;
}

static void declare_move(lam_builder *builder, const lam_action_setup *setup) {
    lam_move_def *move = setup->plan;
    copy_settings(move, setup, sizeof *move);
    move->pace = read_pace(builder, move->pace);
    move->distance = read_length(builder, "distance", move->distance);
}

static lam_result set_goal(lam_self *self, const lam_activity *activity, lam_goal_kind kind,
                           float distance) {
    const lam_move_def *move = activity->plan;
    const lam_target *target = &activity->target;
    const lam_vec2 position = target->known ? target->position : self->body->position;
    const lam_goal goal = {kind, target->agent, position, target->velocity, distance, move->pace};
    lam_activity_move(self, activity, &goal);
    return LAM_RESULT_RUNNING;
}

static lam_result approach(lam_self *self, const lam_activity *activity, lam_goal_kind kind) {
    const float reach = ((const lam_move_def *)activity->plan)->distance;
    if (reach > 0 && distance_to(self, activity->target.position) <= reach) {
        return LAM_RESULT_SUCCEEDED;
    }
    return set_goal(self, activity, kind, reach * arrival_share);
}

static lam_result retreat(lam_self *self, const lam_activity *activity, lam_goal_kind kind) {
    const float safe = ((const lam_move_def *)activity->plan)->distance;
    if (safe > 0 && distance_to(self, activity->target.position) >= safe) {
        return LAM_RESULT_SUCCEEDED;
    }
    return set_goal(self, activity, kind, safe / arrival_share);
}

static lam_result seek(lam_self *self, const lam_activity *activity) {
    return approach(self, activity, LAM_GOAL_SEEK);
}

static lam_result pursue(lam_self *self, const lam_activity *activity) {
    return approach(self, activity, LAM_GOAL_PURSUE);
}

static lam_result intercept(lam_self *self, const lam_activity *activity) {
    return approach(self, activity, LAM_GOAL_INTERCEPT);
}

static lam_result flee(lam_self *self, const lam_activity *activity) {
    return retreat(self, activity, LAM_GOAL_FLEE);
}

static lam_result evade(lam_self *self, const lam_activity *activity) {
    return retreat(self, activity, LAM_GOAL_EVADE);
}

static lam_result dodge(lam_self *self, const lam_activity *activity) {
    return set_goal(self, activity, LAM_GOAL_DODGE,
                    ((const lam_move_def *)activity->plan)->distance);
}

static lam_result wander(lam_self *self, const lam_activity *activity) {
    return set_goal(self, activity, LAM_GOAL_WANDER, 0);
}

static lam_result stop(lam_self *self, const lam_activity *activity) {
    lam_activity_move(self, activity, &(lam_goal){LAM_GOAL_STOP, .pace = 1});
    return LAM_RESULT_RUNNING;
}

/* ---- go ---- */

typedef struct go_plan {
    lam_move_def move; /* first, as in the other moving actions */
    lam_slot arrived;
} go_plan;

typedef struct journey {
    bool stuck;
    bool at_rest;
} journey;

static const lam_field journey_fields[] = {
    LAM_FIELD(journey, stuck, LAM_BOOL),
    LAM_FIELD(journey, at_rest, LAM_BOOL),
};
static const lam_table journey_table = LAM_TABLE(journey, journey_fields);

static void declare_go(lam_builder *builder, const lam_action_setup *setup) {
    declare_move(builder, setup);
    lam_action_listen(builder, setup, LAM_TOPIC_STUCK);
}

static void bind_go(lam_builder *builder, const lam_action_setup *setup) {
    const lam_table *flag = lam_type_table(LAM_BOOL);
    if (lam_table_same(lam_builder_fact_table(builder, "arrived"), flag)) {
        ((go_plan *)setup->plan)->arrived = lam_builder_bind(builder, "arrived", flag);
    }
}

/* The state of "patrol" begins with a journey too. */
static void hear_stuck(lam_self *self, const lam_activity *activity, const lam_message *message) {
    const lam_event *event = message->payload;
    if (lam_name_equal(event->name, activity->entry) && is_own_news(self, message)) {
        ((journey *)activity->state)->stuck = true;
    }
}

/* Withdrawing the goal too soon would leave the agent coasting, and the arrival unannounced. So it
 * waits for motion's word, unless there is reason to think that none will come. */
static bool is_still_arriving(const lam_self *self, const lam_activity *activity) {
    const lam_slot arrived = ((const go_plan *)activity->plan)->arrived;
    journey *state = activity->state;
    const bool was_at_rest = state->at_rest;
    state->at_rest = lam_vec2_length_squared(self->body->velocity) == 0;
    return arrived.id != 0 && !*(const bool *)lam_self_fact(self, arrived) && !state->stuck &&
           activity->seconds > 0 && lam_vec2_length_squared(activity->target.velocity) == 0 &&
           !(was_at_rest && state->at_rest);
}

static lam_result go(lam_self *self, const lam_activity *activity) {
    const go_plan *plan = activity->plan;
    const float reach = arrival_distance(self, plan->move.distance, activity->target.radius);
    if (distance_to(self, activity->target.position) <= reach) {
        if (!is_still_arriving(self, activity)) {
            return LAM_RESULT_SUCCEEDED;
        }
    } else if (((const journey *)activity->state)->stuck) {
        return LAM_RESULT_FAILED;
    }
    return set_goal(self, activity, LAM_GOAL_ARRIVE, reach * arrival_share);
}

/* ---- patrol ---- */

typedef struct patrol_state {
    journey leg;
    bool pausing;
    uint32_t stop; /* along the whole round, so past the last point on the way back */
    uint32_t laps;
    float leaves_at; /* in the activity's seconds */
} patrol_state;

static const lam_field patrol_fields[] = {
    LAM_FIELD_STRUCT(patrol_state, leg, &journey_table), LAM_FIELD(patrol_state, pausing, LAM_BOOL),
    LAM_FIELD(patrol_state, stop, LAM_UINT32),           LAM_FIELD(patrol_state, laps, LAM_UINT32),
    LAM_FIELD(patrol_state, leaves_at, LAM_FLOAT),
};
static const lam_table patrol_table = LAM_TABLE(patrol_state, patrol_fields);

static void declare_patrol(lam_builder *builder, const lam_action_setup *setup) {
    lam_patrol_def *plan = setup->plan;
    copy_settings(plan, setup, sizeof *plan);
    if (!plan->route || plan->route_count == 0) {
        lam_builder_fail(builder, LAM_INVALID,
                         "the action 'patrol' needs a lam_patrol_def with a route and its count");
        return;
    }
    plan->pace = read_pace(builder, plan->pace);
    plan->distance = read_length(builder, "distance", plan->distance);
    plan->pause = read_seconds(builder, "pause", plan->pause);
    lam_vec2 *route = lam_builder_allocate(builder, plan->route_count, sizeof *route);
    for (uint32_t i = 0; route && i < plan->route_count; i++) {
        route[i] = read_point(builder, "route", plan->route[i]);
    }
    plan->route = route;
    lam_action_listen(builder, setup, LAM_TOPIC_STUCK);
}

static uint32_t count_stops(const lam_patrol_def *plan) {
    const uint32_t points = plan->route_count;
    return plan->back_and_forth && points > 1 ? 2 * (points - 1) : points;
}

/* Takes any number, since a save may come from a longer route. */
static lam_vec2 point_of(const lam_patrol_def *plan, uint32_t stop) {
    const uint32_t stops = count_stops(plan);
    stop = stop < stops ? stop : 0;
    return plan->route[stop < plan->route_count ? stop : stops - stop];
}

static void start_patrol(lam_self *self, const lam_activity *activity) {
    (void)self;
    /* Whatever preempted it may have taken the agent far from where it was pausing. */
    ((patrol_state *)activity->state)->pausing = false;
}

static lam_result patrol(lam_self *self, const lam_activity *activity) {
    const lam_patrol_def *plan = activity->plan;
    patrol_state *state = activity->state;
    const float reach = arrival_distance(self, plan->distance, 0);
    if (!state->pausing &&
        (state->leg.stuck || distance_to(self, point_of(plan, state->stop)) <= reach)) {
        state->pausing = true;
        state->leaves_at = activity->seconds + plan->pause;
    }
    if (state->pausing && has_run_for(self, activity, state->leaves_at)) {
        state->pausing = false;
        state->leg.stuck = false;
        if (state->stop == plan->route_count - 1 && plan->laps > 0 && ++state->laps >= plan->laps) {
            return LAM_RESULT_SUCCEEDED;
        }
        state->stop = state->stop + 1 < count_stops(plan) ? state->stop + 1 : 0;
    }
    const lam_goal goal = {LAM_GOAL_ARRIVE, .position = point_of(plan, state->stop),
                           .distance = reach * arrival_share, .pace = plan->pace};
    lam_activity_move(self, activity, &goal);
    return LAM_RESULT_RUNNING;
}

static void draw_patrol(const lam_view *view, const void *settings, const void *state,
                        const lam_draw *draw) {
    const lam_patrol_def *plan = settings;
    const lam_plane *plane = lam_world_plane(view->world);
    for (uint32_t i = 0; i + plan->back_and_forth < plan->route_count; i++) {
        const lam_vec2 leg = lam_plane_offset(plane, plan->route[i], point_of(plan, i + 1));
        lam_draw_line(draw, plan->route[i], lam_vec2_add(plan->route[i], leg), route_color);
    }
    lam_draw_circle(draw, point_of(plan, ((const patrol_state *)state)->stop),
                    lam_or_default(plan->distance, view->body->radius), route_color);
}

#define MOVING(function, targeted)                                                                 \
    {                                                                                              \
#function, LAM_CHANNEL_MOVE, .needs_target = (targeted),                                   \
                                     .plan_size = sizeof(lam_move_def), .declare = declare_move,   \
                                     .update = (function)                                          \
    }

lam_status lami_register_moving_actions(lam_world *world) {
    static const lam_action_def actions[] = {
        MOVING(seek, true),
        MOVING(pursue, true),
        MOVING(intercept, true),
        MOVING(flee, true),
        MOVING(evade, true),
        MOVING(dodge, false),
        MOVING(wander, false),
        {"stop", LAM_CHANNEL_MOVE, .update = stop},
        {"go", LAM_CHANNEL_MOVE, .needs_target = true, .plan_size = sizeof(go_plan),
         .state = &journey_table, .declare = declare_go, .bind = bind_go, .update = go,
         .hear = hear_stuck},
        {"patrol", LAM_CHANNEL_MOVE, .plan_size = sizeof(lam_patrol_def), .state = &patrol_table,
         .declare = declare_patrol, .start = start_patrol, .update = patrol, .hear = hear_stuck,
         .draw = draw_patrol},
    };
    return register_actions(world, actions, LAM_COUNT(actions));
}
