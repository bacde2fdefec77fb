/* The register of vehicle models, and the two that are built in. */
#include "walking.h"

#include <lamina/core/resource.h>

static const float WALKER_TURN_RATE = 4 * LAM_PI;
static const float THRUSTER_SECONDS_TO_SPEED = 0.5f;
static const float THRUSTER_TURN_RATE = LAM_PI;

static float read_setting(lam_builder *builder, const char *name, const float *value) {
    return lam_builder_setting(builder, name, value, 0, LAM_MAX_LENGTH);
}

/* ---- The walker ---- */

static void bind_walker(lam_builder *builder, const void *settings, void *plan) {
    const lam_walker *given = settings != NULL ? settings : &(const lam_walker){0};
    walker_plan *own = plan;
    lam_walker *walker = &own->walker;
    own->agility =
        lam_builder_bounded_trait(builder, "agility", 1, WALKER_LEAST_AGILITY, WALKER_MOST_AGILITY);
    walker->top_speed = read_setting(builder, "top_speed", &given->top_speed);
    walker->turn_rate =
        lam_or_default(read_setting(builder, "turn_rate", &given->turn_rate), WALKER_TURN_RATE);
    walker->acceleration = read_setting(builder, "acceleration", &given->acceleration);
}

static lam_handling walker_handling(lam_self *self, const lam_vehicle *vehicle) {
    const lam_walker walker = walker_of(self, vehicle->plan, vehicle->speed);
    return lam_walker_handling(&walker, vehicle->response);
}

static void drive_walker(lam_self *self, const lam_vehicle *vehicle, const lam_course *course,
                         lam_vehicle_command *command) {
    const lam_walker walker = walker_of(self, vehicle->plan, vehicle->speed);
    command->drive.velocity = walker_velocity(self, &walker, course->velocity, vehicle->limits);
    command->limited = true;
    command->drive.steer = walker_steer(self, &walker, course, vehicle->limits != NULL);
    command->aiming = LAM_CONTROL_STEER;
}

bool lami_motion_is_walker(const lam_vehicle_def *model) {
    return model->drive == drive_walker;
}

/* ---- The thruster ---- */

static void bind_thruster(lam_builder *builder, const void *settings, void *plan) {
    const lam_thruster *given = settings != NULL ? settings : &(const lam_thruster){0};
    lam_thruster *thruster = plan;
    thruster->top_speed = read_setting(builder, "top_speed", &given->top_speed);
    thruster->turn_rate =
        lam_or_default(read_setting(builder, "turn_rate", &given->turn_rate), THRUSTER_TURN_RATE);
    thruster->thrust = read_setting(builder, "thrust", &given->thrust);
    thruster->reverse = read_setting(builder, "reverse", &given->reverse);
    thruster->drag = read_setting(builder, "drag", &given->drag);
    if (thruster->thrust > 0 && thruster->thrust <= thruster->drag) {
        lam_builder_fault(builder, &given->thrust, LAM_INVALID,
                          "a thrust of %g cannot overcome a drag of %g; both are accelerations",
                          (double)thruster->thrust, (double)thruster->drag);
    }
}

static lam_thruster thruster_of(const lam_self *self, const lam_vehicle *vehicle) {
    lam_thruster thruster = *(const lam_thruster *)vehicle->plan;
    const float speed = vehicle_top_speed(self, vehicle->speed, thruster.top_speed);
    thruster.thrust = lam_or_default(
        thruster.thrust,
        lam_max(speed, thruster.top_speed) / THRUSTER_SECONDS_TO_SPEED + thruster.drag);
    thruster.top_speed = speed;
    return thruster;
}

static lam_handling thruster_handling(lam_self *self, const lam_vehicle *vehicle) {
    const lam_thruster thruster = thruster_of(self, vehicle);
    return lam_thruster_handling(&thruster, vehicle->response);
}

static void drive_thruster(lam_self *self, const lam_vehicle *vehicle, const lam_course *course,
                           lam_vehicle_command *command) {
    const lam_thruster thruster = thruster_of(self, vehicle);
    const lam_mover mover = {self->body->position, self->body->velocity, self->body->heading};
    const lam_thrust thrust = lam_thruster_drive(&thruster, &mover, course, vehicle->interval);
    command->drive.throttle = thrust.throttle;
    command->drive.steer = thrust.steer;
    command->aiming = thrust.facing ? LAM_CONTROL_STEER : 0;
}

/* ---- The register ---- */

lam_status lam_vehicle_register(lam_world *world, const lam_vehicle_def *def) {
    const uint32_t all_controls =
        LAM_CONTROL_STEER | LAM_CONTROL_THROTTLE | LAM_CONTROL_VELOCITY | LAM_CONTROL_BUTTONS;
    if (world == NULL) {
        return LAM_INVALID;
    }
    if (def == NULL || def->name == NULL || def->name[0] == '\0') {
        return lam_world_report(world, LAM_INVALID, "a vehicle model needs a `name`");
    }
    if (def->handling == NULL || (def->drive == NULL && def->foresight.pose == NULL)) {
        return lam_world_report(world, LAM_INVALID,
                                "vehicle model '%s' needs both `handling` and `drive`", def->name);
    }
    if (def->controls == 0 || (def->controls & ~all_controls) != 0) {
        return lam_world_report(world, LAM_INVALID,
                                "vehicle model '%s' must set `controls` to some lam_control bits",
                                def->name);
    }
    if (def->foresight.pose != NULL && (def->controls & LAM_CONTROL_BUTTONS) == 0) {
        return lam_world_report(world, LAM_INVALID,
                                "vehicle model '%s' has foresight, so it must control the buttons",
                                def->name);
    }
    lam_error error;
    if (def->state != NULL && lam_table_check(def->state, &error) != LAM_OK) {
        return lam_world_report(world, error.status, "the state of vehicle model '%s': %s",
                                def->name, error.message);
    }
    const lam_name name = lam_world_name(world, def->name);
    if (name.id == 0) {
        return lam_world_error(world)->status;
    }
    lam_vehicle_def kept = *def;
    kept.name = lam_world_name_text(world, name);
    return lam_code_register(world, MOTION_VEHICLE_KIND, kept.name, &kept, sizeof kept);
}

lam_status lami_motion_attach(lam_world *world, void *user) {
    (void)user;
    const lam_vehicle_def walker = {
        .name = "walker",
        .controls = LAM_CONTROL_STEER | LAM_CONTROL_VELOCITY,
        .plan_size = sizeof(walker_plan),
        .state = lam_type_table(LAM_VEC2),
        .bind = bind_walker,
        .handling = walker_handling,
        .drive = drive_walker,
        .form = &lami_walker_form,
    };
    const lam_vehicle_def thruster = {
        .name = "thruster",
        .controls = LAM_CONTROL_STEER | LAM_CONTROL_THROTTLE,
        .plan_size = sizeof(lam_thruster),
        .bind = bind_thruster,
        .handling = thruster_handling,
        .drive = drive_thruster,
        .thruster = thruster_of,
        .form = &lami_thruster_form,
    };
    const lam_status status = lam_vehicle_register(world, &walker);
    return status == LAM_OK ? lam_vehicle_register(world, &thruster) : status;
}
