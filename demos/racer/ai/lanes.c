/* The action "lane": a way of driving that a file spells out, for all that is not racing. */
#include "minds.h"

#include <lamina/core/traffic.h>
#include <lamina/layers/behavior/action.h>

/* An offset that reaches the edge of any road. */
static const float TO_THE_EDGE = 100;

/* A car that is slower than the first is parked. It is passed at the second, from so many metres.
 */
static const float PARKED_SPEED = 2;
static const float VERGE_SPEED = 6;
static const float VERGE_FROM = 25;

typedef enum lane_course {
    LANE_LINE, /* the racing line */
    LANE_KEPT, /* as far across as it was when the action began */
    LANE_EDGE, /* the edge that was then the nearer */
} lane_course;

typedef struct lane_def {
    lane_course course;
    const char *effort, *speed;
    bool heedless; /* of other cars */
} lane_def;

typedef struct lane_plan {
    lane_course course;
    bool heedless;
    const lam_expression *effort, *speed;
    lam_slot road, traffic;
    lam_source lane;
} lane_plan;

static const lam_setting lane_settings[] = {
    {LAM_SETTING(lane_def, course, LAM_SET_CHOICE), .choices = "line kept edge"},
    {LAM_SETTING(lane_def, effort, LAM_SET_TEXT)},
    {LAM_SETTING(lane_def, speed, LAM_SET_TEXT)},
    {LAM_SETTING(lane_def, heedless, LAM_SET_BOOL)},
};
static const lam_form lane_form = {LAM_FORM("lane", lane_def, lane_settings)};

static void declare_lane(lam_builder *builder, const lam_action_setup *setup) {
    lane_plan *plan = setup->plan;
    plan->lane =
        lam_action_source(builder, setup, lam_road_lane_signal(lam_builder_world(builder)));
}

static void bind_lane(lam_builder *builder, const lam_action_setup *setup) {
    const lane_def def = setup->settings ? *(const lane_def *)setup->settings : (lane_def){0};
    lane_plan *plan = setup->plan;
    plan->course = def.course;
    plan->heedless = def.heedless;
    plan->effort = lam_builder_expression(builder, def.effort);
    plan->speed = lam_builder_expression(builder, def.speed);
    plan->road = lam_builder_bind(builder, "road", lam_road_fix_table());
    if (!def.heedless) {
        plan->traffic = lam_builder_bind(builder, "traffic", lam_traffic_table());
    }
}

/* Notes how far the car is to the left of the road's middle. */
static void start_lane(lam_self *self, const lam_activity *activity) {
    const assembly *minds = activity->user;
    const lam_road_fix *fix = lam_self_fact(self, ((const lane_plan *)activity->plan)->road);
    const lam_raceline *middle = lam_road_line_of(minds->road, LAM_ROAD_MIDDLE);
    *(float *)activity->state =
        fix->known ? fix->across - lam_raceline_at(middle, fix->along).spot.across : 0;
}

/* Whether a car is parked just ahead, between the driver and the road, and none on its own course.
 * Every lane keeps to the road, so any would lead into that car. */
static bool is_walled_off(const lam_road_fix *fix, const lam_traffic *traffic) {
    const lam_racer *self = &traffic->self;
    if (!fix->known || fix->margin > self->half_width / 2 || fabsf(fix->bearing) > 1) {
        return false;
    }
    const float inward = self->left_room < self->right_room ? -1.0f : 1.0f;
    bool walled = false;
    for (uint32_t i = 0; i < traffic->count && i < LAM_TRAFFIC_RIVALS; i++) {
        const lam_racer *rival = &traffic->rivals[i];
        const float aside = inward * (rival->spot.across - self->spot.across);
        const float touching = self->half_width + rival->half_width;
        if (fabsf(rival->speed) < PARKED_SPEED && rival->gap > -rival->half_length &&
            rival->gap < VERGE_FROM) {
            if (fabsf(aside) < touching) {
                return false;
            }
            walled |= aside > 0 && aside + fix->margin < 2.5f * touching;
        }
    }
    return walled;
}

static lam_result update_lane(lam_self *self, const lam_activity *activity) {
    const lane_plan *plan = activity->plan;
    const lam_road_fix *fix = lam_self_fact(self, plan->road);
    if (plan->course == LANE_EDGE && !plan->heedless && !plan->speed &&
        is_walled_off(fix, lam_self_fact(self, plan->traffic))) {
        const assembly *minds = activity->user;
        const lam_vec2 way = lam_racetrack_section_at(minds->circuit->track, fix->along).direction;
        lam_activity_move(
            self, activity,
            &(lam_goal){LAM_GOAL_TRAVEL, .velocity = lam_vec2_scale(way, VERGE_SPEED)});
        return LAM_RESULT_RUNNING;
    }
    const float began = *(const float *)activity->state;
    const float offsets[] = {
        [LANE_KEPT] = began, [LANE_EDGE] = began < 0 ? -TO_THE_EDGE : TO_THE_EDGE};
    lam_road_lane lane = {.middle = plan->course != LANE_LINE, .offset = offsets[plan->course]};
    if (plan->effort) {
        lane.effort = lam_expression_value(plan->effort, self->facts);
    }
    if (plan->speed) {
        lane.limited = true;
        lane.speed = lam_max(lam_expression_value(plan->speed, self->facts), 0);
    }
    if (!plan->heedless) {
        lam_traffic_guard(lam_self_fact(self, plan->traffic), &lane);
    }
    lam_self_write(self, plan->lane, &(lam_write){LAM_PAYLOAD(lane)});
    lam_activity_move(self, activity, &(lam_goal){LAM_GOAL_LANE});
    return LAM_RESULT_RUNNING;
}

lam_status lanes_register(assembly *minds) {
    const lam_action_def lane = {.name = "lane",
                                 .channels = LAM_CHANNEL_MOVE,
                                 .plan_size = sizeof(lane_plan),
                                 .state = lam_type_table(LAM_FLOAT),
                                 .declare = declare_lane,
                                 .bind = bind_lane,
                                 .start = start_lane,
                                 .update = update_lane,
                                 .user = minds,
                                 .form = &lane_form,
                                 .endless = true};
    return lam_action_register(minds->world, &lane);
}
