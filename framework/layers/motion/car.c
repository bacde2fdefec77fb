/* The vehicle model "car": from the bus to the driving technique, and back. */
#include "plan.h"

#include <lamina/core/racing.h>
#include <lamina/core/resource.h>
#include <lamina/core/world.h>

static const float GOAL_BRAKING = 0.6f; /* the share of its grip that it counts on, off a lane */
static const float GOAL_LAG = 0.15f;    /* seconds, beyond the layer's response */
static const float HEADWAY = 5;         /* the most speed by which its progress is judged */

/* For causes: the seconds ahead in which it looks for what it brakes for, and the metres a second
 * below the speed that it wants at which that is what holds it back. */
static const float FORESIGHT = 3;
static const float AT_SPEED = 2;

typedef struct car_plan {
    lam_car car;
    const lam_road *road;
    lam_signal lane;
    lam_slot own_car, grip, shelter, fix; /* each may be none */
    lam_own_slot report;
    lam_state_slot driving;
} car_plan;

typedef struct car_state {
    lam_name road; /* that the spot is on */
    lam_racetrack_spot spot;
} car_state;

static void declare(lam_builder *builder, const void *settings, void *memory) {
    (void)settings;
    car_plan *plan = memory;
    plan->lane = lam_road_lane_signal(lam_builder_world(builder));
    plan->report = lam_builder_fact(builder, "driving", lam_driving_report_table(), 1);
    plan->driving = lam_builder_state(builder, "manoeuvre", lam_driving_state_table(), 1);
    lam_builder_reads(builder, plan->lane);
}

/* A fact of the same name and another type is the game's own affair. */
static lam_slot bind_if_there(lam_builder *builder, const char *name, const lam_table *table) {
    const lam_table *found = lam_builder_fact_table(builder, name);
    return found && lam_table_same(found, table) ? lam_builder_bind(builder, name, table)
                                                 : (lam_slot){0};
}

static void check_car(lam_builder *builder, const lam_car *car) {
    const struct {
        const char *name;
        const float *value;
    } sizes[] = {{"grip", &car->limits.grip},
                 {"drive", &car->limits.drive},
                 {"top_speed", &car->limits.top_speed},
                 {"power", &car->limits.power},
                 {"drag", &car->limits.drag},
                 {"length", &car->length},
                 {"width", &car->width},
                 {"wheelbase", &car->wheelbase},
                 {"steer_rate", &car->steer_rate},
                 {"reverse_speed", &car->reverse_speed},
                 {"metre", &car->metre}};
    for (uint32_t i = 0; i < LAM_COUNT(sizes); i++) {
        lam_builder_setting(builder, sizes[i].name, sizes[i].value, 0, LAM_MAX_LENGTH);
    }
    lam_builder_setting(builder, "lock", &car->lock, 0, LAM_CAR_MAX_LOCK);
    lam_builder_setting(builder, "balance", &car->balance, -1, 1);
}

static lam_car completed(lam_car car, float metre) {
    car.metre = lam_or_default(car.metre, metre);
    return lam_car_complete(&car);
}

static void bind(lam_builder *builder, const void *given, void *memory) {
    static const lam_car_settings defaults = {NULL};
    const lam_car_settings *settings = given ? given : &defaults;
    car_plan *plan = memory;
    check_car(builder, &settings->car);
    if (settings->road) {
        plan->road = lam_builder_resource(builder, LAM_ROAD_KIND, settings->road);
        lam_builder_note(builder, "road: %s", settings->road);
    }
    plan->car = completed(settings->car, plan->road ? lam_road_car(plan->road)->metre : 1);
    plan->own_car = bind_if_there(builder, "car", lam_car_table());
    plan->grip = bind_if_there(builder, "grip", lam_type_table(LAM_FLOAT));
    plan->shelter = bind_if_there(builder, "shelter", lam_type_table(LAM_FLOAT));
    plan->fix = bind_if_there(builder, "road", lam_road_fix_table());
}

static lam_car car_of(const uint8_t *facts, const car_plan *plan) {
    const lam_car *own =
        plan->own_car.id != 0 ? (const void *)(facts + plan->own_car.offset) : NULL;
    return own && own->limits.grip > 0 ? completed(*own, plan->car.metre) : plan->car;
}

static float float_if_there(const uint8_t *facts, lam_slot slot) {
    return slot.id != 0 ? *(const float *)(facts + slot.offset) : 0;
}

static float tyres_of(const uint8_t *facts, const car_plan *plan) {
    const float grip = float_if_there(facts, plan->grip);
    return grip > 0 ? lam_min(grip, LAM_ROAD_MAX_GRIP) : 1;
}

/* Where the location layer knows the stretch, it has the last word. */
static lam_racetrack_spot find_spot(const lam_self *self, const car_plan *plan,
                                    const lam_road *road, car_state *state) {
    const lam_racetrack *track = lam_road_track(road);
    const lam_body *body = self->body;
    const lam_road_fix *told = plan->fix.id != 0 ? lam_self_fact(self, plan->fix) : NULL;
    const lam_name name = lam_road_name(road);
    if (told && told->known && lam_name_equal(told->name, name)) {
        const lam_vec2 was =
            lam_racetrack_position(track, (lam_racetrack_spot){told->along, told->across});
        if (lam_vec2_length(lam_vec2_subtract(was, body->position)) < told->width) {
            state->road = name;
            state->spot = lam_racetrack_locate(track, body->position, told->along);
            return state->spot;
        }
    }
    const lam_racetrack_section section = lam_racetrack_section_at(track, state->spot.along);
    lam_road_fix fix = {.known = true,
                        .along = state->spot.along,
                        .across = state->spot.across,
                        .width = section.left + section.right,
                        .name = state->road};
    lam_road_take_fix(road, body, self->elapsed, &fix);
    state->road = name;
    state->spot = (lam_racetrack_spot){fix.along, fix.across};
    return state->spot;
}

static float least_grip(const void *road, lam_racetrack_spot centre, float length, float width) {
    return lam_road_least_grip(road, centre, length, width);
}

static lam_handling handling(lam_self *self, const lam_vehicle *vehicle) {
    const car_plan *plan = vehicle->plan;
    const lam_car car = car_of(self->facts, plan);
    const float surface =
        plan->road && vehicle->goal->kind != LAM_GOAL_LANE
            ? lam_road_grip(plan->road, find_spot(self, plan, plan->road, vehicle->state))
            : 1;
    return (lam_handling){vehicle->speed > 0 ? lam_min(vehicle->speed, car.limits.top_speed)
                                             : car.limits.top_speed,
                          GOAL_BRAKING * car.limits.grip * tyres_of(self->facts, plan) * surface,
                          vehicle->response + GOAL_LAG};
}

static lam_driving_lane lane_on(const lam_road *road, const lam_road_lane *asked) {
    return (lam_driving_lane){.track = lam_road_track(road),
                              .line = lam_road_line_of(road, LAM_ROAD_RACING),
                              .left = lam_road_line_of(road, LAM_ROAD_LEFT),
                              .right = lam_road_line_of(road, LAM_ROAD_RIGHT),
                              .middle = lam_road_line_of(road, LAM_ROAD_MIDDLE),
                              .place = {asked->middle, asked->side, asked->offset, asked->bounded,
                                        asked->least, asked->most},
                              .effort = asked->effort,
                              .limited = asked->limited,
                              .speed = asked->speed,
                              .within = asked->within,
                              .surface = {least_grip, road, lam_road_verge_grip(road)}};
}

/* NULL if the agent has failed. */
static const lam_road *road_for(lam_self *self, const car_plan *plan, const lam_road_lane *asked) {
    if (asked->road.id == 0) {
        if (!plan->road) {
            lam_self_fail(self, "its goal is a lane, but it has no road; set the car's `road`");
        }
        return plan->road;
    }
    const char *name = lam_world_name_text(self->world, asked->road);
    const lam_road *road = name ? lam_road_find(self->world, name) : NULL;
    if (!road) {
        lam_self_fail(self, "its lane is on '%s', but the world has no such road",
                      name ? name : "");
    }
    return road;
}

static lam_driving_command drive_lane(lam_self *self, const lam_vehicle *vehicle,
                                      const lam_driving_seat *seat) {
    const car_plan *plan = vehicle->plan;
    car_state *state = vehicle->state;
    lam_road_lane asked = {.effort = 0};
    lam_self_read(self, plan->lane, LAM_PAYLOAD(asked));
    const lam_road *road = road_for(self, plan, &asked);
    if (!road) {
        return (lam_driving_command){.controls = {0}};
    }
    lam_driving_lane lane = lane_on(road, &asked);
    if (!lam_name_equal(state->road, lam_road_name(road))) {
        *(lam_driving_state *)lam_self_state(self, plan->driving) = (lam_driving_state){lane.place};
    }
    const float pace = lam_min(lam_or_default(vehicle->goal->pace, 1), 1);
    if (vehicle->speed > 0 || pace < 1) {
        lane.top_speed = pace * lam_or_default(vehicle->speed, seat->car->limits.top_speed);
    }
    return lam_driving_follow(seat, &lane, find_spot(self, plan, road, state),
                              lam_self_state(self, plan->driving));
}

static lam_driving_command drive_course(lam_self *self, const lam_vehicle *vehicle,
                                        lam_driving_seat seat, const lam_course *course) {
    const car_plan *plan = vehicle->plan;
    const lam_goal *goal = vehicle->goal;
    car_state *state = vehicle->state;
    if (plan->road && goal->kind != LAM_GOAL_NONE) {
        seat.grip *= lam_road_grip(plan->road, state->spot);
    }
    const float distance =
        motion_has_position(goal->kind) && !motion_is_flight(goal->kind)
            ? lam_plane_distance(self->plane, self->body->position, goal->position)
            : 0;
    return lam_driving_head(&seat, course->velocity, distance, lam_self_state(self, plan->driving));
}

/* The root of a slowing that the line asks for. Null if the location layer knows of none. */
static lam_cause explain_line(lam_self *self, const car_plan *plan, const car_state *state,
                              float metre) {
    const lam_road_fix *fix = plan->fix.id != 0 ? lam_self_fact(self, plan->fix) : NULL;
    if (!fix || !fix->known || !lam_name_equal(fix->name, state->road)) {
        return (lam_cause){0};
    }
    const bool patch = fix->to_patch < fix->to_apex && fix->to_braking > fix->to_patch;
    const float distance = patch ? fix->to_patch : fix->to_apex;
    /* A car with less grip than the line's brakes sooner, but not this much. */
    if (distance >= LAM_NEVER || (patch ? distance : fix->to_braking) > FORESIGHT * fix->progress) {
        return (lam_cause){0};
    }
    return lam_self_because(self,
                            &(lam_reason){patch ? "a slippery patch is {value} m ahead"
                                                : "a corner's apex is {value} m ahead",
                                          patch ? "patch" : "corner", .measure = "distance, m",
                                          .value = distance / metre, .kind = LAM_REASON_MEASURED});
}

/* Why it is not at full throttle on a lane. Null if it is only short of grip to speed up with. */
static lam_cause explain_pedals(lam_self *self, const lam_vehicle *vehicle,
                                const lam_driving_command *made, float metre) {
    static const char *const verbs[] = {
        [LAM_RESTRAINT_LINE] = "the road allows {value} m/s here",
        [LAM_RESTRAINT_ROOM] = "it is running out of road above {value} m/s",
        [LAM_RESTRAINT_VERGE] = "with wheels off the road it can hold {value} m/s",
        [LAM_RESTRAINT_LIMIT] = "keeping to {value} m/s",
    };
    const car_plan *plan = vehicle->plan;
    const float speed = lam_vec2_length(self->body->velocity);
    if (made->report.turning || made->report.reversing ||
        speed + AT_SPEED * metre < made->report.speed) {
        return (lam_cause){0};
    }
    const lam_cause goal = self->cause;
    lam_reason reason = {verbs[made->restraint], "speed", .measure = "speed, m/s",
                         .value = made->report.speed / metre};
    if (made->restraint == LAM_RESTRAINT_LINE && made->controls.throttle < 0) {
        reason.parent = explain_line(self, plan, vehicle->state, metre);
    } else if (made->restraint == LAM_RESTRAINT_LIMIT) {
        lam_road_lane asked;
        const lam_cause lane = lam_self_read(self, plan->lane, LAM_PAYLOAD(asked)).cause;
        reason.parent = lane.id != 0 ? lane : goal;
    }
    const lam_cause cause = lam_self_because(self, &reason);
    self->cause = goal;
    return cause;
}

static void drive(lam_self *self, const lam_vehicle *vehicle, const lam_course *course,
                  lam_vehicle_command *command) {
    const car_plan *plan = vehicle->plan;
    const lam_body *body = self->body;
    const lam_car car = car_of(self->facts, plan);
    const lam_driving_seat seat = {
        .car = &car,
        .motion = {body->position, body->velocity, body->heading, body->spin},
        .seconds = vehicle->interval,
        .grip = tyres_of(self->facts, plan),
        .shelter = float_if_there(self->facts, plan->shelter),
        .overruled = !vehicle->driving};
    const lam_driving_command made = vehicle->goal->kind == LAM_GOAL_LANE
                                         ? drive_lane(self, vehicle, &seat)
                                         : drive_course(self, vehicle, seat, course);
    command->drive.steer = made.controls.steer;
    command->drive.throttle = made.controls.throttle;
    command->drive.buttons = made.controls.buttons;
    command->wanted =
        lam_vec2_scale(made.direction, lam_min(made.report.speed, HEADWAY * car.metre));
    *(lam_driving_report *)lam_self_edit(self, plan->report) = made.report;
    if (self->tracing && vehicle->goal->kind == LAM_GOAL_LANE && made.controls.throttle < 1) {
        command->explained = LAM_CONTROL_THROTTLE;
        command->cause = explain_pedals(self, vehicle, &made, car.metre);
    }
}

static void draw_path(const lam_view *view, const void *memory, const void *own,
                      const lam_draw *draw) {
    const car_plan *plan = memory;
    const car_state *state = own;
    const lam_road *road =
        lam_road_find(view->world, lam_world_name_text(view->world, state->road));
    lam_goal goal;
    lam_signal_read(view->world, view->agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal));
    if (!road || goal.kind != LAM_GOAL_LANE) {
        return;
    }
    lam_road_lane asked;
    lam_signal_read(view->world, view->agent, plan->lane, LAM_PAYLOAD(asked));
    const lam_body *body = view->body;
    const lam_car car = car_of(view->facts, plan);
    const lam_driving_seat seat = {&car,
                                   {body->position, body->velocity, body->heading, body->spin},
                                   ((const motion_plan *)view->plan)->interval,
                                   tyres_of(view->facts, plan),
                                   float_if_there(view->facts, plan->shelter)};
    const lam_driving_lane lane = lane_on(road, &asked);
    lam_driving_draw(&seat, &lane,
                     lam_racetrack_locate(lane.track, body->position, state->spot.along),
                     (const void *)(view->state + plan->driving.offset), draw);
}

static const char *manoeuvre_text(const lam_driving_report *report,
                                  const lam_driving_state *state) {
    if (report->sliding || report->turning || report->reversing) {
        return report->sliding ? "sliding" : report->turning ? "turning round" : "reversing";
    }
    if (state->sidestep != 0) {
        return "going round what blocked it";
    }
    return state->in_refuge ? "too fast to change lane yet" : NULL;
}

static void outline(const lam_view *view, const void *memory, const void *own,
                    const lam_outline *rows) {
    (void)own;
    const car_plan *plan = memory;
    const lam_driving_report *report = (const void *)(view->facts + plan->report.slot.offset);
    const lam_driving_state *state = (const void *)(view->state + plan->driving.offset);
    lam_outline_add(rows, &(lam_outline_row){"wants"}, "%.1f%s", (double)report->speed,
                    report->excess > 0 ? ", so it slows" : "");
    lam_outline_add(rows,
                    &(lam_outline_row){"lane", .mark = report->to_edge == 0 && report->speed > 0
                                                           ? LAM_OUTLINE_TROUBLE
                                                           : LAM_OUTLINE_PLAIN},
                    "%.1f to the %s of it", (double)fabsf(report->error),
                    report->error > 0 ? "left" : "right");
    const char *manoeuvre = manoeuvre_text(report, state);
    lam_outline_add(
        rows,
        &(lam_outline_row){"manoeuvre", .mark = manoeuvre ? LAM_OUTLINE_LIVE : LAM_OUTLINE_IDLE},
        "%s", manoeuvre ? manoeuvre : "none");
    lam_outline_add(rows, &(lam_outline_row){"trust", .has_share = true, .share = 1 - state->doubt},
                    "%.0f%% of its grip", (double)(100 * (1 - state->doubt)));
}

static const lam_setting limit_settings[] = {
    {LAM_SETTING(lam_car_limits, grip, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_car_limits, drive, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_car_limits, top_speed, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_car_limits, power, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_car_limits, drag, LAM_SET_NUMBER)},
};
static const lam_form limits_form = {LAM_FORM("a car's limits", lam_car_limits, limit_settings)};

static const lam_setting make_settings[] = {
    {LAM_SETTING(lam_car, limits, LAM_SET_STRUCT), LAM_HELD_INLINE, .form = &limits_form},
    {LAM_SETTING(lam_car, length, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_car, width, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_car, wheelbase, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_car, lock, LAM_SET_ANGLE), .least = 1, .most = 68},
    {LAM_SETTING(lam_car, steer_rate, LAM_SET_ANGLE), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_car, reverse_speed, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_car, balance, LAM_SET_NUMBER), .least = -1, .most = 1},
    {LAM_SETTING(lam_car, metre, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
};
static const lam_form make_form = {LAM_FORM("a make of car", lam_car, make_settings)};

static const lam_setting car_settings[] = {
    {LAM_SETTING(lam_car_settings, road, LAM_SET_TEXT)},
    {LAM_SETTING(lam_car_settings, car, LAM_SET_STRUCT), .form = &make_form},
};
static const lam_form car_form = {LAM_FORM("a car", lam_car_settings, car_settings)};

lam_status lami_car_attach(lam_world *world) {
    static const lam_field fields[] = {
        LAM_FIELD(car_state, road, LAM_NAME),
        {"along", LAM_FLOAT, offsetof(car_state, spot.along), sizeof(float)},
        {"across", LAM_FLOAT, offsetof(car_state, spot.across), sizeof(float)},
    };
    static const lam_table table = LAM_TABLE(car_state, fields);
    const lam_vehicle_def model = {
        .name = "car",
        .controls = LAM_CONTROL_STEER | LAM_CONTROL_THROTTLE | LAM_CONTROL_BUTTONS,
        .plan_size = sizeof(car_plan),
        .state = &table,
        .bind = bind,
        .handling = handling,
        .drive = drive,
        .form = &car_form,
        .declare = declare,
        .draw = draw_path,
        .outline = outline,
    };
    return lam_vehicle_register(world, &model);
}
