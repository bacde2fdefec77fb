/* Bodies in, drive out. */
#include "link.h"

static lam_mover mover_of(const cpBody *body) {
    /* Chipmunk's angles grow without end, and would lose their precision as floats. */
    return (lam_mover){link_narrow(cpBodyGetPosition(body)), link_narrow(cpBodyGetVelocity(body)),
                       (float)remainder(cpBodyGetAngle(body), 2 * CP_PI)};
}

lam_status lam_chipmunk_read_bodies(lam_chipmunk *link) {
    lam_status first_failure = LAM_OK;
    for (uint32_t i = 0; i < link->attachment_capacity; i++) {
        const cpBody *source = lam_link_body_at(link, i);
        const lam_agent agent = link->attachments[i].agent;
        const lam_body *known = source ? lam_agent_body(link->world, agent) : NULL;
        if (!known) {
            continue;
        }
        const lam_mover mover = mover_of(source);
        lam_body body = *known;
        body.position = mover.position;
        body.velocity = mover.velocity;
        body.heading = mover.heading;
        body.spin = (float)cpBodyGetAngularVelocity(source);
        const lam_status status = lam_agent_set_body(link->world, agent, &body);
        first_failure = first_failure == LAM_OK ? status : first_failure;
    }
    return first_failure;
}

static bool is_amount(float value) {
    return value >= 0 && value < LAM_MAX_LENGTH;
}

static bool is_positive(float value) {
    return value > 0 && is_amount(value);
}

static lam_status refuse(const lam_chipmunk *link, lam_status status, lam_agent agent,
                         const char *why) {
    return lam_world_report(link->world, status, "Chipmunk cannot drive agent %u: %s",
                            (unsigned)agent.index, why);
}

static lam_status check_body(const lam_chipmunk *link, lam_agent agent, cpBody *body) {
    if (!lam_agent_exists(link->world, agent)) {
        return refuse(link, LAM_STALE, agent, "it does not exist; it may have been removed");
    }
    if (!body) {
        return refuse(link, LAM_NOT_FOUND, agent, "it has no body; call lam_chipmunk_attach()");
    }
    if (cpBodyGetType(body) == CP_BODY_TYPE_STATIC) {
        return refuse(link, LAM_INVALID, agent, "its body is static; make it dynamic or kinematic");
    }
    return LAM_OK;
}

static lam_status move(const lam_chipmunk *link, lam_agent agent, cpBody *body, lam_vec2 velocity,
                       float steer, float turn_rate) {
    const float spin = lam_clamp(steer, -1, 1) * turn_rate;
    if (!lam_vec2_is_finite(velocity)) {
        return refuse(link, LAM_INVALID, agent, "its body's velocity is too great for a float");
    }
    /* Setting either wakes the body, so an idle agent's is left alone. */
    if (!cpveql(cpBodyGetVelocity(body), link_widen(velocity))) {
        cpBodySetVelocity(body, link_widen(velocity));
    }
    if (cpBodyGetAngularVelocity(body) != (cpFloat)spin) {
        cpBodySetAngularVelocity(body, (cpFloat)spin);
    }
    return LAM_OK;
}

lam_status lam_chipmunk_drive_thruster(lam_chipmunk *link, lam_agent agent,
                                       const lam_thruster *thruster) {
    cpBody *body = lam_chipmunk_body(link, agent);
    const lam_status status = check_body(link, agent, body);
    if (status != LAM_OK) {
        return status;
    }
    if (!thruster || !is_positive(thruster->top_speed) || !is_positive(thruster->turn_rate) ||
        !is_positive(thruster->thrust) || !is_amount(thruster->reverse) ||
        !is_amount(thruster->drag)) {
        return refuse(link, LAM_INVALID, agent,
                      "a thruster needs a finite top_speed, turn_rate and thrust above zero, and "
                      "a finite reverse and drag of zero or more");
    }
    const lam_drive drive = lam_agent_drive(link->world, agent);
    const lam_mover next =
        lam_thruster_step(thruster, lam_world_plane(link->world), mover_of(body),
                          (lam_thrust){.steer = drive.steer, .throttle = drive.throttle},
                          lam_world_tick_seconds(link->world));
    return move(link, agent, body, next.velocity, drive.steer, thruster->turn_rate);
}

lam_status lam_chipmunk_drive_walker(lam_chipmunk *link, lam_agent agent,
                                     const lam_walker *walker) {
    cpBody *body = lam_chipmunk_body(link, agent);
    const lam_status status = check_body(link, agent, body);
    if (status != LAM_OK) {
        return status;
    }
    if (!walker || !is_positive(walker->top_speed) || !is_positive(walker->turn_rate) ||
        !is_positive(walker->acceleration)) {
        return refuse(link, LAM_INVALID, agent,
                      "a walker needs a finite top_speed, turn_rate and acceleration above zero");
    }
    const lam_drive drive = lam_agent_drive(link->world, agent);
    const lam_mover next =
        lam_walker_step(walker, lam_world_plane(link->world), mover_of(body),
                        (lam_stride){.velocity = drive.velocity, .steer = drive.steer},
                        lam_world_tick_seconds(link->world));
    return move(link, agent, body, next.velocity, drive.steer, walker->turn_rate);
}
