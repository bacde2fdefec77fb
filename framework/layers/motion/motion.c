/* The layer itself, and how it compiles a definition. */
#include "plan.h"

#include <string.h>

/* Three ticks at 60 a second: steady down to about 15 frames a second, and too brief to see. */
static const float DEFAULT_RESPONSE = 0.05f;
static const float DEFAULT_PATIENCE = 1;

/* Bends shorter than this would use up lam_steer_wander()'s allowance in a tick. */
static const float SHORTEST_BEND = 0.001f;

static const lam_motion_def default_def = {0};

/* Stands in for a model that the world lacks, so that the rest can still be checked. */
static const lam_vehicle_def unknown_model = {.name = "unknown"};

static lam_source add_control(lam_builder *builder, lam_control control, lam_signal signal) {
    const motion_plan *plan = lam_builder_plan(builder);
    return (plan->model->controls & (uint32_t)control) != 0
               ? lam_builder_source(builder, signal, "motion", 0)
               : (lam_source){0};
}

static void read_settings(lam_builder *builder, const lam_motion_def *def) {
    motion_plan *plan = lam_builder_plan(builder);
    plan->interval = lam_builder_interval(builder);
    const float response = lam_builder_setting(builder, "response", &def->response, 0, LAM_NEVER);
    plan->response = lam_max(lam_or_default(response, DEFAULT_RESPONSE), plan->interval);
    const float patience = lam_builder_setting(builder, "patience", &def->patience, 0, LAM_NEVER);
    plan->patience = lam_or_default(patience, DEFAULT_PATIENCE);
    plan->wander.turn_rate =
        lam_builder_setting(builder, "wander.turn_rate", &def->wander.turn_rate, 0, LAM_NEVER);
    if (def->wander.period != 0) {
        plan->wander.period = lam_builder_setting(builder, "wander.period", &def->wander.period,
                                                  SHORTEST_BEND, LAM_NEVER);
    }
}

static void declare_state(lam_builder *builder) {
    static const lam_field fields[] = {
        LAM_FIELD(motion_state, mark, LAM_VEC2),     LAM_FIELD(motion_state, stalled, LAM_FLOAT),
        LAM_FIELD(motion_state, reported, LAM_NAME), LAM_FIELD(motion_state, kind, LAM_UINT8),
        LAM_FIELD(motion_state, driving, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(motion_state, fields);
    motion_plan *plan = lam_builder_plan(builder);
    plan->state = lam_builder_state(builder, "progress", &table, 1);
    plan->detour = lam_builder_memo(builder, "detour");
    plan->wandering = lam_builder_state(builder, "wander", lam_wander_table(), 1);
    if (plan->model->state != NULL) {
        plan->model_state = lam_builder_state(builder, "vehicle", plan->model->state, 1);
    }
    plan->arrived = lam_builder_fact(builder, "arrived", lam_type_table(LAM_BOOL), 1);
    plan->stuck = lam_builder_fact(builder, "stuck", lam_type_table(LAM_BOOL), 1);
    plan->handling = lam_builder_fact(builder, "handling", lam_handling_table(), 1);
}

static void set_up_model(lam_builder *builder, const lam_motion_def *def,
                         void (*pass)(lam_builder *builder, const void *settings, void *plan)) {
    const motion_plan *plan = lam_builder_plan(builder);
    if (pass != NULL && lam_builder_is_ok(builder)) {
        lam_builder_place(builder, MOTION_VEHICLE_KIND, plan->model->name);
        pass(builder, def->settings, plan->model_plan);
        lam_builder_place(builder, NULL, NULL);
    }
}

static void declare(lam_builder *builder, const void *given) {
    const lam_motion_def *def = given != NULL ? given : &default_def;
    motion_plan *plan = lam_builder_plan(builder);
    plan->model =
        lam_builder_code(builder, MOTION_VEHICLE_KIND, def->model != NULL ? def->model : "walker");
    plan->model = plan->model != NULL ? plan->model : &unknown_model;
    plan->walks = lami_motion_is_walker(plan->model);
    read_settings(builder, def);
    declare_state(builder);
    plan->steer = add_control(builder, LAM_CONTROL_STEER, LAM_SIGNAL_STEER);
    plan->throttle = add_control(builder, LAM_CONTROL_THROTTLE, LAM_SIGNAL_THROTTLE);
    plan->velocity = add_control(builder, LAM_CONTROL_VELOCITY, LAM_SIGNAL_VELOCITY);
    plan->buttons = add_control(builder, LAM_CONTROL_BUTTONS, LAM_SIGNAL_BUTTONS);
    lam_builder_reads(builder, LAM_SIGNAL_MOVE);
    lam_builder_reads(builder, LAM_SIGNAL_AIM);
    lam_builder_posts(builder, LAM_TOPIC_ARRIVED);
    lam_builder_posts(builder, LAM_TOPIC_STUCK);
    lam_builder_note(builder, "steering: seek, flee, arrive, pursue, evade, intercept, wander");
    lam_builder_note(builder, "vehicle model: %s", def->model ? def->model : "walker");
    if (def->dodging.forecast != NULL && plan->model->thruster == NULL &&
        plan->model != &unknown_model) {
        lam_builder_fault(
            builder, def->dodging.forecast, LAM_INVALID,
            "the vehicle model '%s' cannot look ahead; use \"thruster\", or leave out "
            "`dodging.forecast`",
            plan->model->name);
    }
    lami_motion_declare_dodging(builder, &def->dodging);
    lami_motion_declare_lookahead(builder, def);
    lami_avoiding_declare(builder, &def->avoid);
    lami_routing_declare(builder, &def->navigate);
    lami_squad_declare(builder, def);
    if (plan->model->plan_size > 0) {
        plan->model_plan = lam_builder_allocate(builder, 1, plan->model->plan_size);
    }
    set_up_model(builder, def, plan->model->declare);
}

static void bind(lam_builder *builder, const void *given) {
    const lam_motion_def *def = given != NULL ? given : &default_def;
    motion_plan *plan = lam_builder_plan(builder);
    lami_motion_bind_dodging(builder, &def->dodging);
    lami_avoiding_bind(builder, &def->avoid);
    lami_routing_bind(builder, &def->navigate);
    lami_squad_bind(builder);
    plan->speed = lam_builder_bounded_trait(builder, "speed", 0, 0, LAM_NEVER);
    set_up_model(builder, def, plan->model->bind);
}

/* One model's state means nothing to another, even under the same names. */
static void retire(lam_self *self, const void *next_plan) {
    const motion_plan *plan = self->plan;
    lami_routing_retire(self, ((const motion_plan *)next_plan)->routing);
    if (plan->model != ((const motion_plan *)next_plan)->model) {
        ((motion_state *)lam_self_state(self, plan->state))->driving = false;
        if (plan->model->state != NULL) {
            memset(lam_self_state(self, plan->model_state), 0, plan->model->state->size);
        }
    }
}

static lam_status attach(lam_world *world, void *user) {
    lam_status status = lami_motion_attach(world, user);
    status = status == LAM_OK ? lami_car_attach(world) : status;
    status = status == LAM_OK ? lami_squad_attach(world) : status;
    status = status == LAM_OK ? lami_jumping_attach(world) : status;
    return status == LAM_OK ? lami_routing_attach(world) : status;
}

static void before(lam_world *world, void *user) {
    (void)user;
    lami_routing_search(world, lami_avoiding_gather);
}

static void after(lam_world *world, void *user) {
    (void)user;
    lami_routing_after(world);
}

const lam_layer_def *lam_motion_layer(void) {
    static const lam_layer_def layer = {
        .name = "motion",
        .plan_size = sizeof(motion_plan),
        .declare = declare,
        .bind = bind,
        .retire = retire,
        .start = lami_squad_start,
        .stop = lami_routing_forget,
        .before = before,
        .update = lami_motion_update,
        .attach = attach,
        .after = after,
        .draw = lami_motion_draw,
        .file = "framework/layers/motion/",
        .explains_facts = true,
        .form = &lami_motion_form,
        .outline = lami_motion_outline,
    };
    return &layer;
}

lam_layer_use lam_motion_use(const lam_motion_def *def) {
    return (lam_layer_use){lam_motion_layer()->name, def, def != NULL ? def->interval : 0};
}
