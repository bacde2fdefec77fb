/* The look-ahead: flies each command through a forecast before it goes on the bus. */
#include "plan.h"

#include <lamina/techniques/steer/dodge.h>

/* How long another source, such as a human, is expected to keep turning. */
static const float RIVAL_TURN_SECONDS = 0.25f;

/* Each step of the look-ahead is a straight line, which is too coarse beyond this. */
static const float LONGEST_HORIZON = 10;

void lami_motion_declare_dodging(lam_builder *builder, const lam_dodging_def *def) {
    if (def->forecast == NULL) {
        return;
    }
    motion_plan *plan = lam_builder_plan(builder);
    motion_dodging *dodging = &plan->dodging;
    dodging->horizon =
        lam_builder_setting(builder, "dodging.horizon", &def->horizon, 0, LONGEST_HORIZON);
    dodging->room = lam_builder_setting(builder, "dodging.room", &def->room, 0, LAM_MAX_LENGTH);
    dodging->trapped = lam_builder_fact(builder, "trapped", lam_type_table(LAM_BOOL), 1);
    lam_builder_note(builder, "dodging: manoeuvres tried ahead through '%s'", def->forecast);
}

void lami_motion_bind_dodging(lam_builder *builder, const lam_dodging_def *def) {
    motion_plan *plan = lam_builder_plan(builder);
    if (def->forecast != NULL) {
        plan->dodging.forecast = lam_builder_bind(builder, def->forecast, lam_forecast_table());
    }
    if (def->forecast != NULL && def->shield != NULL) {
        plan->dodging.shield = lam_builder_bind(builder, def->shield, lam_type_table(LAM_FLOAT));
    }
}

static lam_mover fly(const void *thruster, lam_mover mover, lam_thrust controls, float seconds) {
    const lam_plane endless = {0};
    return lam_thruster_step(thruster, &endless, mover, controls, seconds);
}

/* Whether another source would have a control that served nothing but `least`. */
static bool read_rival(lam_self *self, lam_source own, lam_signal signal, const lam_winner *least,
                       float *value) {
    lam_self_withdraw(self, own);
    float written = 0;
    const lam_winner rival = lam_self_read(self, signal, LAM_PAYLOAD(written));
    if (rival.source == NULL || (least->source != NULL && rival.priority < least->priority)) {
        return false;
    }
    *value = written;
    return true;
}

uint32_t lami_motion_dodge(lam_self *self, const lam_vehicle *vehicle, const lam_winner *aimer,
                           const lam_course *course, lam_vehicle_command *command) {
    const motion_plan *plan = self->plan;
    const motion_dodging *dodging = &plan->dodging;
    const lam_body *body = self->body;
    const lam_thruster thruster = plan->model->thruster(self, vehicle);
    const bool reflex = vehicle->goal->kind == LAM_GOAL_DODGE;
    lam_dodge_def def = {
        .mover = {body->position, body->velocity, body->heading},
        .radius = body->radius,
        .top_speed = thruster.top_speed,
        .turn_rate = thruster.turn_rate,
        .step = fly,
        .user = &thruster,
        .wanted = {command->drive.steer, command->drive.throttle},
        .has_refuge = reflex,
        .refuge = vehicle->goal->position,
        .shielded = dodging->shield.id != 0 ? lam_self_float(self, dodging->shield) : 0,
        .horizon = dodging->horizon,
        .room = dodging->room,
    };

    /* A reflex has no wish of its own, so it takes from a lower source only what it must. */
    uint32_t left = 0;
    if (reflex && read_rival(self, plan->steer, LAM_SIGNAL_STEER, aimer, &def.wanted.steer)) {
        left |= LAM_CONTROL_STEER;
    }
    if (reflex && read_rival(self, plan->throttle, LAM_SIGNAL_THROTTLE, &(lam_winner){0},
                             &def.wanted.throttle)) {
        left |= LAM_CONTROL_THROTTLE;
    }
    const bool aiming = (command->aiming & ~left & LAM_CONTROL_STEER) != 0;
    def.heading = aiming
                      ? lam_vec2_angle(course->facing)
                      : body->heading + def.wanted.steer * thruster.turn_rate * RIVAL_TURN_SECONDS;

    const lam_dodge_result way = lam_dodge(&def, lam_self_fact(self, dodging->forecast));
    *(bool *)lam_self_edit(self, dodging->trapped) = way.trapped;
    if (way.steered) {
        command->drive.steer = way.controls.steer;
        command->aiming &= ~(uint32_t)LAM_CONTROL_STEER;
        left &= ~(uint32_t)LAM_CONTROL_STEER;
    }
    if (way.throttled) {
        command->drive.throttle = way.controls.throttle;
        left &= ~(uint32_t)LAM_CONTROL_THROTTLE;
    }
    return left;
}
