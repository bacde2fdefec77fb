/* The computation "traffic": known cars in a road's coordinates. */
#include "senses.h"

#include <lamina/core/fact.h>
#include <lamina/layers/perception/computation.h>
#include <lamina/layers/perception/traffic.h>

#include <stdio.h>

/* The share of its grip that a driver counts on for braking, as it is seldom going straight. */
#define BRAKING_SHARE 0.85f

typedef struct traffic_plan {
    const lam_road *road;
    lam_race_lines lines;
    lam_slot percept, list, fix, car;
    lam_fact their_fix;
    const lam_expression *grip, *risk;
} traffic_plan;

static void bind(lam_builder *builder, const void *settings, void *compiled) {
    const lam_traffic_def def =
        settings ? *(const lam_traffic_def *)settings : (lam_traffic_def){0};
    traffic_plan *plan = compiled;
    if (!def.road) {
        lam_builder_fault(builder, settings, LAM_INVALID,
                          "the computation 'traffic' needs a `road`");
        return;
    }
    plan->road = lam_builder_resource(builder, LAM_ROAD_KIND, def.road);
    if (plan->road) {
        plan->lines = lam_road_race_lines(plan->road);
    }
    const char *cars = def.cars ? def.cars : "cars";
    char list[LAM_NAME_LENGTH + sizeof ".all"];
    snprintf(list, sizeof list, "%s.all", cars);
    plan->percept = lam_builder_bind(builder, cars, lam_percept_table());
    plan->list = lam_builder_bind(builder, list, lam_track_table());
    const char *fix = def.fix ? def.fix : "road";
    plan->fix = lam_builder_bind(builder, fix, lam_road_fix_table());
    plan->their_fix = lam_builder_watch(builder, fix);
    if (def.car || lam_builder_fact_table(builder, "car")) {
        plan->car = lam_builder_bind(builder, def.car ? def.car : "car", lam_car_table());
    }
    plan->grip = lam_builder_expression(builder, def.grip);
    plan->risk = lam_builder_expression(builder, def.risk);
}

/* A car's own fix says only which stretch it is on, which anyone who watched it would know. */
static float along_of(const traffic_plan *plan, const lam_road_fix *fix, lam_vec2 position,
                      float heading) {
    return fix && fix->known
               ? fix->along
               : lam_racetrack_find(plan->lines.track, position, lam_vec2_from_angle(heading))
                     .along;
}

static void notice(const lam_self *self, const traffic_plan *plan, const lam_car *own,
                   const lam_track *seen, lam_traffic *traffic) {
    const lam_body *body = lam_agent_body(self->world, seen->agent);
    if (!body) {
        return;
    }
    const lam_car_motion motion = {lam_vec2_advance(seen->position, seen->velocity, seen->age),
                                   seen->velocity, body->heading};
    const lam_road_fix *fix =
        lam_fact_get(self->world, seen->agent, plan->their_fix, lam_road_fix_table());
    lam_car car = *own;
    car.length = lam_or_default(2 * seen->radius, own->length);
    lam_racer rival = lam_racecraft_place(&plan->lines, &car, &motion,
                                          along_of(plan, fix, motion.position, motion.heading));
    rival.id = seen->agent.index + 1;
    rival.mate = body->team != 0 && body->team == self->body->team;
    lam_racecraft_notice(&plan->lines, traffic, rival);
}

static lam_car car_of(const lam_self *self, const traffic_plan *plan) {
    const lam_car *usual = lam_road_car(plan->road);
    const lam_car *own = plan->car.id ? lam_self_fact(self, plan->car) : usual;
    lam_car car = own->limits.grip > 0 ? *own : *usual;
    car.metre = lam_or_default(car.metre, usual->metre);
    return lam_car_complete(&car);
}

static void compute(const lam_self *self, const void *compiled, void *user, void *value) {
    (void)user;
    const traffic_plan *plan = compiled;
    lam_traffic *traffic = value;
    if (!plan->road) {
        return;
    }
    const lam_traffic before = *traffic;
    const lam_car car = car_of(self, plan);
    const lam_body *body = self->body;
    const lam_car_motion motion = {body->position, body->velocity, body->heading};
    const float along =
        along_of(plan, lam_self_fact(self, plan->fix), body->position, body->heading);
    *traffic = (lam_traffic){.self = lam_racecraft_place(&plan->lines, &car, &motion, along)};

    const float tyres = plan->grip ? lam_expression_value(plan->grip, self->facts) : 1;
    const float surface = lam_road_grip(plan->road, traffic->self.spot);
    traffic->grip = BRAKING_SHARE * car.limits.grip * lam_max(tyres * surface, 0);
    traffic->risk =
        plan->risk ? lam_clamp(lam_expression_value(plan->risk, self->facts), 0, 1) : 0.5f;

    const lam_percept *cars = lam_self_fact(self, plan->percept);
    const lam_track *seen = lam_self_fact(self, plan->list);
    for (uint32_t i = 0; i < (uint32_t)cars->count && i < plan->list.count; i++) {
        notice(self, plan, &car, &seen[i], traffic);
    }
    lam_racecraft_assess(&plan->lines, traffic, &before, self->elapsed);
}

static lam_agent agent_of(const lam_self *self, const traffic_plan *plan, uint32_t rival) {
    const lam_percept *cars = lam_self_fact(self, plan->percept);
    const lam_track *seen = lam_self_fact(self, plan->list);
    for (uint32_t i = 0; i < (uint32_t)cars->count && i < plan->list.count; i++) {
        if (seen[i].agent.index + 1 == rival) {
            return seen[i].agent;
        }
    }
    return (lam_agent){0};
}

/* One reason serves every condition on the traffic, so it names a rival only if no other could be
 * meant. */
static void explain(lam_self *self, const void *compiled, void *user, const void *value,
                    lam_reason *reason) {
    const float close = 2; /* seconds */
    const lam_traffic *traffic = value;
    const bool ahead =
        traffic->ahead.known && (traffic->ahead.seconds < close || traffic->chance > 0);
    const bool behind =
        traffic->behind.known && (traffic->behind.seconds < close || traffic->threat > 0);
    (void)user;
    if (traffic->hazard) {
        *reason = (lam_reason){"saw a car in trouble ahead", "", .kind = reason->kind};
    } else if (ahead != behind) {
        const lam_race_neighbor *near = ahead ? &traffic->ahead : &traffic->behind;
        reason->verb = ahead ? "saw {subject} {value} s ahead" : "saw {subject} {value} s behind";
        reason->subject = agent_of(self, compiled, near->id);
        reason->measure = "gap, s";
        reason->value = near->seconds;
    } else if (ahead) {
        reason->verb = "saw one car {value} s ahead, and another close behind";
        reason->measure = "gap, s";
        reason->value = traffic->ahead.seconds;
    } else {
        *reason = (lam_reason){"saw no car close by", "", .kind = reason->kind};
    }
}

static const lam_setting traffic_settings[] = {
    {LAM_SETTING(lam_traffic_def, road, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_traffic_def, cars, LAM_SET_TEXT)},
    {LAM_SETTING(lam_traffic_def, fix, LAM_SET_TEXT)},
    {LAM_SETTING(lam_traffic_def, car, LAM_SET_TEXT)},
    {LAM_SETTING(lam_traffic_def, grip, LAM_SET_TEXT)},
    {LAM_SETTING(lam_traffic_def, risk, LAM_SET_TEXT)},
};
static const lam_form traffic_form = {LAM_FORM("traffic", lam_traffic_def, traffic_settings)};

lam_status lami_register_traffic(lam_world *world) {
    const lam_computation traffic = {.compute = compute,
                                     .bind = bind,
                                     .plan_size = sizeof(traffic_plan),
                                     .table = lam_traffic_table(),
                                     .form = &traffic_form,
                                     .explain = explain};
    return lam_computation_register(world, "traffic", &traffic);
}
