/* The actions that set a movement goal. */
#include "going.h"
#include "settings.h"

#include <lamina/core/fact.h>

/* The share of an area's radius within which an agent is in it, and clear of its neighbours. */
static const float area_share = 0.5f;

/* A chase carries on through a gap this brief: a post in the way, or a report in transit. */
static const float cold_trail_seconds = 0.5f;

/* One that has settled in a crowd may be moved this much further off by those who come later. */
static const float jostling_in_radii = 3;

/* Motion halts further in than this, so bodies that can overlap still meet. */
static const float touching_in_radii = 0.25f;

static const float beyond_any_speed = 1e9f;

static const lam_color route_color = {130, 200, 255, 110};

static inline float distance_to(const lam_self *self, lam_vec2 point) {
    return lam_plane_distance(self->plane, self->body->position, point);
}

/* A reach of 0 becomes one update's travel, so that the agent cannot step over the spot. Time spent
 * asleep is not travel. */
static inline bool is_within(const lam_self *self, lam_vec2 point, float reach) {
    const float seconds = lam_min(self->elapsed, self->interval);
    return has_body(self) &&
           distance_to(self, point) <=
               (reach > 0 ? reach : lam_vec2_length(self->body->velocity) * seconds);
}

/* Motion has this fact unless the agent takes no notice of walls, and the two must agree. */
static bool bind_wall_sense(lam_builder *builder) {
    return lam_builder_fact_table(builder, "walled_off") != NULL;
}

static bool is_walled_off(const lam_self *self, bool minds_walls, lam_vec2 point) {
    const lam_body *body = self->body;
    return minds_walls && has_body(self) && distance_to(self, point) > body->radius &&
           lam_walls_screen(lam_world_walls(self->world), self->plane, body->position,
                            lam_plane_offset(self->plane, body->position, point), body->radius);
}

static inline bool is_at(const lam_self *self, bool minds_walls, lam_vec2 point, float reach) {
    return is_within(self, point, reach) && !is_walled_off(self, minds_walls, point);
}

typedef struct chase_plan {
    lam_move_def move; /* first, as in the other moving actions */
    bool minds_walls;
} chase_plan;

static void bind_chase(lam_builder *builder, const lam_action_setup *setup) {
    ((chase_plan *)setup->plan)->minds_walls = bind_wall_sense(builder);
}

static void declare_move(lam_builder *builder, const lam_action_setup *setup) {
    lam_move_def *move = setup->plan;
    copy_settings(move, setup, sizeof *move);
    move->pace = read_pace(builder, move->pace);
    move->distance = read_length(builder, "distance", move->distance);
}

static inline lam_result set_goal(lam_self *self, const lam_activity *activity, lam_goal_kind kind,
                                  float distance) {
    const lam_move_def *move = activity->plan;
    const lam_target *target = &activity->target;
    const lam_vec2 position = target->known ? target->position : self->body->position;
    const lam_goal goal = {kind, target->agent, position, target->velocity, distance, move->pace};
    lam_activity_move(self, activity, &goal);
    return LAM_RESULT_RUNNING;
}

static lam_result approach(lam_self *self, const lam_activity *activity, lam_goal_kind kind) {
    const chase_plan *plan = activity->plan;
    const float reach = plan->move.distance;
    if (reach > 0 && is_at(self, plan->minds_walls, activity->target.position, reach)) {
        return LAM_RESULT_SUCCEEDED;
    }
    /* Nothing is there to be caught, so at full speed it would whirl round the spot. */
    const bool cold = activity->target.remembered && activity->target.age > cold_trail_seconds;
    return set_goal(self, activity, cold ? LAM_GOAL_ARRIVE : kind, reach * arrival_share);
}

static lam_result retreat(lam_self *self, const lam_activity *activity, lam_goal_kind kind) {
    const float safe = ((const lam_move_def *)activity->plan)->distance;
    if (safe > 0 && has_body(self) && distance_to(self, activity->target.position) >= safe) {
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

/* The request's velocity is a share of top speed. Only motion knows that speed, so it is asked for
 * more than any, and the pace holds it to the share. */
static lam_result steer(lam_self *self, const lam_activity *activity) {
    const lam_vec2 course = activity->target.velocity;
    const float pace =
        lam_min(lam_vec2_length(course), 1) * ((const lam_move_def *)activity->plan)->pace;
    const lam_goal goal = {LAM_GOAL_TRAVEL, .pace = pace > 0 ? pace : 1,
                           .velocity =
                               lam_vec2_scale(lam_vec2_normalize(course), beyond_any_speed)};
    lam_activity_move(self, activity, &goal);
    return LAM_RESULT_RUNNING;
}

/* ---- What "go" and "patrol" hear from motion ---- */

static const lam_field journey_fields[] = {
    LAM_FIELD(journey, stuck, LAM_BOOL),
    LAM_FIELD(journey, arrived, LAM_BOOL),
    LAM_FIELD(journey, news, LAM_CAUSE),
};
static const lam_table journey_table = LAM_TABLE(journey, journey_fields);

static lam_slot bind_flag(lam_builder *builder, const char *name) {
    const lam_table *flag = lam_type_table(LAM_BOOL);
    return lam_table_same(lam_builder_fact_table(builder, name), flag)
               ? lam_builder_bind(builder, name, flag)
               : (lam_slot){0};
}

static motion_flags bind_motion(lam_builder *builder, const lam_action_setup *setup) {
    lam_action_listen(builder, setup, LAM_TOPIC_STUCK);
    lam_action_listen(builder, setup, LAM_TOPIC_ARRIVED);
    lam_action_listen(builder, setup, LAM_TOPIC_UNREACHABLE);
    motion_flags flags;
    flags.arrived = bind_flag(builder, "arrived");
    flags.stuck = bind_flag(builder, "stuck");
    flags.unreachable = bind_flag(builder, "unreachable");
    flags.minds_walls = bind_wall_sense(builder);
    return flags;
}

static bool is_raised(const lam_self *self, lam_slot flag) {
    return flag.id != 0 && *(const bool *)lam_self_fact(self, flag);
}

static bool is_thwarted(const lam_self *self, const motion_flags *flags) {
    return is_raised(self, flags->stuck) || is_raised(self, flags->unreachable);
}

void lami_hear_motion(lam_self *self, const lam_activity *activity, const lam_message *message) {
    const lam_event *event = message->payload;
    journey *leg = activity->state;
    if (lam_name_equal(event->name, activity->entry) && is_own_news(self, message)) {
        *(message->topic.id == LAM_TOPIC_ARRIVED.id ? &leg->arrived : &leg->stuck) = true;
        leg->news = message->cause;
    }
}

/* Motion says "stuck" once, until it sees another kind of goal. Going straight on to the next place
 * would leave a second wall unreported, so the agent first stops until motion has seen it do so. */
static lam_result stand_down(lam_self *self, const lam_activity *activity) {
    stop(self, activity);
    return look_again_next_tick(self);
}

/* ---- go ---- */

static const lam_field go_fields[] = {
    LAM_FIELD_STRUCT(go_state, leg, &journey_table),
    LAM_FIELD(go_state, at_rest, LAM_BOOL),
    LAM_FIELD(go_state, place, LAM_VEC2),
    LAM_FIELD(go_state, settled_at, LAM_FLOAT),
    LAM_FIELD(go_state, settled_tick, LAM_UINT32),
};
const lam_table lami_go_table = LAM_TABLE(go_state, go_fields);

void lami_go_bind(lam_builder *builder, const lam_action_setup *setup) {
    ((go_plan *)setup->plan)->motion = bind_motion(builder, setup);
}

/* A body is touched, with a little to spare since it may be solid. An area, such as a map's cell,
 * is entered: its edge is no refuge. */
static inline float usual_reach(const lam_self *self, const lam_target *target) {
    const float own = self->body->radius;
    if (!lam_agent_is_null(target->agent) || target->radius <= 0) {
        return own + target->radius + (target->radius > 0 ? touching_in_radii * own : 0);
    }
    const float inside = target->radius * area_share;
    return own > 0 ? lam_min(own, inside) : inside;
}

/* Withdrawing the goal too soon would leave the agent coasting, and the arrival unannounced. So it
 * waits for motion's word, unless there is reason to think that none will come. */
static bool is_still_arriving(const lam_self *self, const lam_activity *activity) {
    const lam_slot arrived = ((const go_plan *)activity->plan)->motion.arrived;
    go_state *state = activity->state;
    const bool was_at_rest = state->at_rest;
    state->at_rest = lam_vec2_length_squared(self->body->velocity) == 0;
    return arrived.id != 0 && !is_raised(self, arrived) && !state->leg.stuck &&
           activity->seconds > 0 && lam_vec2_length_squared(activity->target.velocity) == 0 &&
           !(was_at_rest && state->at_rest);
}

/* Its state lasts, so that an entry which begins again as soon as it has arrived knows that it has.
 */
static void start_go(lam_self *self, const lam_activity *activity) {
    go_state *state = activity->state;
    const float since = (float)(self->tick - state->settled_tick) * self->tick_seconds;
    if (state->settled_at > 0 && since < self->elapsed + self->tick_seconds / 2) {
        state->leg = (journey){0};
    } else if (!activity->resumed) {
        *state = (go_state){0};
    }
}

/* In a crowd it may arrive well outside its reach. Pressing in again would keep all of them astir.
 */
static bool stays_settled(const lam_self *self, const go_plan *plan, go_state *state,
                          lam_vec2 place, float reach) {
    if (!state->leg.arrived && state->settled_at == 0) {
        return false;
    }
    const float distance = has_body(self) ? distance_to(self, place) : 0;
    const bool same_place = lam_plane_distance(self->plane, state->place, place) <= reach;
    if (state->leg.arrived && same_place) {
        const bool is_held_off = distance > reach + self->body->radius / 2 ||
                                 is_walled_off(self, plan->motion.minds_walls, place);
        state->settled_at = is_held_off ? distance : 0;
    } else if (state->settled_at == 0 || !same_place ||
               distance > state->settled_at + jostling_in_radii * self->body->radius) {
        state->settled_at = 0;
        return false;
    }
    state->settled_tick = self->tick;
    return true;
}

lam_result lami_go(lam_self *self, const lam_activity *activity) {
    const go_plan *plan = activity->plan;
    go_state *state = activity->state;
    const lam_vec2 place = activity->target.position;
    const float reach = lam_or_default(plan->move.distance, usual_reach(self, &activity->target));
    /* Once motion has arrived it goes no nearer, even after a nudge, so its word is final. */
    if (stays_settled(self, plan, state, place, reach)) {
        return LAM_RESULT_SUCCEEDED;
    }
    state->leg.arrived = false;
    state->place = place;
    if (is_at(self, plan->motion.minds_walls, place, reach)) {
        if (!is_still_arriving(self, activity)) {
            return LAM_RESULT_SUCCEEDED;
        }
    } else if (state->leg.stuck) {
        self->cause = state->leg.news;
        return is_thwarted(self, &plan->motion) ? stand_down(self, activity) : LAM_RESULT_FAILED;
    }
    return set_goal(self, activity, LAM_GOAL_ARRIVE, inner_reach(self, reach));
}

/* ---- patrol ---- */

typedef struct patrol_plan {
    lam_patrol_def def; /* first, so that the plan can be read as the settings */
    motion_flags motion;
    lam_slot itinerary; /* if `def` has no route */
} patrol_plan;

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

const lam_table *lam_itinerary_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_itinerary, count, LAM_UINT32),
        LAM_FIELD(lam_itinerary, points, LAM_VEC2),
    };
    static const lam_table table = LAM_TABLE(lam_itinerary, fields);
    return &table;
}

lam_status lam_fact_set_itinerary(lam_world *world, lam_agent agent, lam_fact fact,
                                  const lam_vec2 *points, uint32_t count) {
    lam_error error;
    if (lam_list_check("count", points, count, LAM_ITINERARY_POINTS, &error) != LAM_OK) {
        return lam_world_report(world, error.status, "an itinerary: %s", error.message);
    }
    lam_itinerary itinerary = {count};
    for (uint32_t i = 0; i < count; i++) {
        itinerary.points[i] = points[i];
    }
    return lam_fact_set(world, agent, fact, lam_itinerary_table(), &itinerary, 1);
}

static void declare_patrol(lam_builder *builder, const lam_action_setup *setup) {
    lam_patrol_def *plan = setup->plan;
    copy_settings(plan, setup, sizeof *plan);
    const lam_patrol_def *given = setup->settings;
    const bool has_route = plan->route && plan->route_count > 0;
    if (has_route == (plan->along != NULL)) {
        if (!given || !(lam_builder_is_misread(builder, &given->route) ||
                        lam_builder_is_misread(builder, &given->along))) {
            lam_builder_fault(builder, given, LAM_INVALID,
                              "the action 'patrol' needs a route: either its points in `route`, "
                              "or in `along` the fact that holds them");
        }
        return;
    }
    plan->along = NULL;
    plan->route_count = has_route ? plan->route_count : 0;
    plan->pace = read_pace(builder, plan->pace);
    plan->distance = read_length(builder, "distance", plan->distance);
    plan->pause = read_seconds(builder, "pause", plan->pause);
    lam_vec2 *route =
        has_route ? lam_builder_allocate(builder, plan->route_count, sizeof *route) : NULL;
    for (uint32_t i = 0; route && i < plan->route_count; i++) {
        route[i] = read_point(builder, "route", plan->route[i]);
    }
    plan->route = route;
}

static void bind_patrol(lam_builder *builder, const lam_action_setup *setup) {
    patrol_plan *plan = setup->plan;
    const lam_patrol_def *given = setup->settings;
    plan->motion = bind_motion(builder, setup);
    if (given && given->along) {
        plan->itinerary = lam_builder_bind(builder, given->along, lam_itinerary_table());
    }
}

/* The settings, with the route that this agent walks. A fact may hold any count. */
static lam_patrol_def rounds_of(const patrol_plan *plan, const uint8_t *facts) {
    lam_patrol_def rounds = plan->def;
    if (!rounds.route) {
        const lam_itinerary *own = (const void *)(facts + plan->itinerary.offset);
        rounds.route = own->points;
        rounds.route_count = own->count < LAM_ITINERARY_POINTS ? own->count : LAM_ITINERARY_POINTS;
    }
    return rounds;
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
    patrol_state *state = activity->state;
    state->pausing = false;
    state->leg.arrived = false;
}

static lam_result patrol(lam_self *self, const lam_activity *activity) {
    const lam_patrol_def rounds = rounds_of(activity->plan, self->facts);
    const lam_patrol_def *plan = &rounds;
    if (plan->route_count == 0) {
        return LAM_RESULT_FAILED;
    }
    patrol_state *state = activity->state;
    state->stop = state->stop < count_stops(plan) ? state->stop : 0;
    const float reach = lam_or_default(plan->distance, self->body->radius);
    const motion_flags *motion = &((const patrol_plan *)activity->plan)->motion;
    if (state->leg.stuck && is_thwarted(self, motion)) {
        return stand_down(self, activity);
    }
    if (!state->pausing && (state->leg.stuck || state->leg.arrived ||
                            is_at(self, motion->minds_walls, point_of(plan, state->stop), reach))) {
        state->pausing = true;
        state->leaves_at = activity->seconds + plan->pause;
    }
    if (state->pausing && has_run_for(self, activity, state->leaves_at)) {
        state->pausing = false;
        state->leg = (journey){0};
        if (state->stop == plan->route_count - 1 && plan->laps > 0 && ++state->laps >= plan->laps) {
            return LAM_RESULT_SUCCEEDED;
        }
        state->stop = state->stop + 1 < count_stops(plan) ? state->stop + 1 : 0;
    }
    if (state->leg.stuck) {
        return stop(self, activity);
    }
    const lam_goal goal = {LAM_GOAL_ARRIVE, .position = point_of(plan, state->stop),
                           .distance = inner_reach(self, reach), .pace = plan->pace};
    lam_activity_move(self, activity, &goal);
    return LAM_RESULT_RUNNING;
}

static void draw_patrol(const lam_view *view, const void *settings, const void *state,
                        const lam_draw *draw) {
    const lam_patrol_def rounds = rounds_of(settings, view->facts);
    const lam_patrol_def *plan = &rounds;
    if (plan->route_count == 0) {
        return;
    }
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
                                     .update = (function), .form = &lami_move_form                 \
    }

#define CHASING                                                                                    \
    LAM_CHANNEL_MOVE, .needs_target = true, .plan_size = sizeof(chase_plan),                       \
                      .declare = declare_move, .bind = bind_chase, .form = &lami_move_form

lam_status lami_register_moving_actions(lam_world *world) {
    static const lam_action_def actions[] = {
        {"seek", CHASING, .update = seek},
        {"pursue", CHASING, .update = pursue},
        {"intercept", CHASING, .update = intercept},
        MOVING(flee, true),
        MOVING(evade, true),
        MOVING(dodge, false),
        {"wander", LAM_CHANNEL_MOVE, .plan_size = sizeof(lam_move_def), .declare = declare_move,
         .update = wander, .form = &lami_move_form, .endless = true},
        MOVING(steer, true),
        {"stop", LAM_CHANNEL_MOVE, .update = stop, .endless = true},
        {"go", LAM_CHANNEL_MOVE, .needs_target = true, .plan_size = sizeof(go_plan),
         .state = &lami_go_table, .lasting = true, .declare = declare_move, .bind = lami_go_bind,
         .start = start_go, .update = lami_go, .hear = lami_hear_motion, .form = &lami_move_form},
        {"patrol", LAM_CHANNEL_MOVE, .plan_size = sizeof(patrol_plan), .state = &patrol_table,
         .declare = declare_patrol, .bind = bind_patrol, .start = start_patrol, .update = patrol,
         .hear = lami_hear_motion, .draw = draw_patrol, .form = &lami_patrol_form},
    };
    return register_actions(world, actions, LAM_COUNT(actions));
}
