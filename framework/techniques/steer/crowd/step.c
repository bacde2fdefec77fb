/* A whole step, for a caller with nothing but arrays. */
#include "crowd.h"

const lam_table *lam_crowd_state_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_crowd_state, intent, LAM_VEC2),
        LAM_FIELD(lam_crowd_state, lean, LAM_VEC2),
        LAM_FIELD(lam_crowd_state, goal, LAM_VEC2),
        LAM_FIELD(lam_crowd_state, claim, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, target, LAM_UINT32),
        LAM_FIELD(lam_crowd_state, detour, LAM_VEC2),
        LAM_FIELD(lam_crowd_state, role, LAM_UINT8),
        LAM_FIELD(lam_crowd_state, until_plan, LAM_UINT8),
        LAM_FIELD(lam_crowd_state, since_plan, LAM_UINT8),
        LAM_FIELD(lam_crowd_state, resting, LAM_UINT8),
        LAM_FIELD(lam_crowd_state, displaced, LAM_BOOL),
        LAM_FIELD(lam_crowd_state, parting, LAM_BOOL),
        LAM_FIELD(lam_crowd_state, queueing, LAM_BOOL),
        LAM_FIELD(lam_crowd_state, touching, LAM_BOOL),
        LAM_FIELD(lam_crowd_state, planned, LAM_VEC2),
        LAM_FIELD(lam_crowd_state, rank, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, inherited, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, jammed, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, range, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, sight, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, pace, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, urgency, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, impatience, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, luck, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, swerve, LAM_VEC2),
        LAM_FIELD(lam_crowd_state, home, LAM_VEC2),
    };
    static const lam_table table = LAM_TABLE(lam_crowd_state, fields);
    return &table;
}

static bool is_size(float value) {
    return value >= 0 && value < LAM_MAX_LENGTH;
}

static bool is_point(lam_vec2 point) {
    return fabsf(point.x) < LAM_MAX_LENGTH && fabsf(point.y) < LAM_MAX_LENGTH;
}

/* The name of an agent's first unusable number, or NULL. */
static const char *fault_of(const lam_crowd_agent *agent) {
    const struct {
        bool sound;
        const char *name;
    } checks[] = {
        {is_point(agent->body.position), "position"},
        {is_point(agent->body.velocity), "velocity"},
        {is_size(agent->body.radius), "radius"},
        {is_size(agent->speed), "speed"},
        {is_point(agent->wanted), "wanted velocity"},
        {is_point(agent->goal), "goal"},
        {is_size(agent->reach), "reach"},
        {fabsf(agent->priority) <= LAM_CROWD_MAX_PRIORITY, "priority"},
        {is_size(agent->space), "space"},
        {is_size(agent->horizon), "horizon"},
        {is_size(agent->lag), "lag"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(checks); i++) {
        if (!checks[i].sound) {
            return checks[i].name;
        }
    }
    return NULL;
}

static lam_status check_step(const lam_crowd_agent *agents, const lam_crowd_state *states,
                             uint32_t count, float seconds, lam_error *error) {
    if (count > 0 && (!agents || !states)) {
        return lam_error_set(error, LAM_INVALID,
                             "lam_crowd_step: `%s` is NULL, but the count is %u",
                             agents ? "states" : "agents", count);
    }
    if (!(seconds > 0 && is_size(seconds))) {
        return lam_error_set(error, LAM_INVALID, "lam_crowd_step: a step cannot last %g seconds",
                             (double)seconds);
    }
    /* Too great a count is the build's to refuse. */
    for (uint32_t i = 0; i < count && count <= LAM_CROWD_MAX_BODIES; i++) {
        const char *fault = fault_of(&agents[i]);
        if (fault) {
            return lam_error_set(error, LAM_INVALID,
                                 "lam_crowd_step: the %s of agent %u is out of range or NaN", fault,
                                 i);
        }
    }
    return LAM_OK;
}

typedef struct arrays {
    lam_crowd_agent *agents;
    const lam_crowd_state *states;
} arrays;

static void add_agents(void *user, lam_crowd *crowd, uint32_t first, uint32_t end) {
    const arrays *all = user;
    for (uint32_t i = first; i < end; i++) {
        all->agents[i].body.id = i + 1;
        lam_crowd_add(crowd, &all->agents[i].body, &all->states[i]);
    }
}

lam_status lam_crowd_step(lam_crowd *crowd, lam_crowd_agent *agents, lam_crowd_state *states,
                          uint32_t count, const lam_walls *walls, float seconds, lam_error *error) {
    arrays all = {agents, states};
    lam_status status = check_step(agents, states, count, seconds, error);
    status =
        status == LAM_OK ? lam_crowd_build(crowd, count, add_agents, &all, NULL, error) : status;
    if (status != LAM_OK) {
        return status;
    }
    for (uint32_t i = 0; i < count; i++) {
        lam_crowd_body *body = &agents[i].body;
        lam_crowd_limits limits;
        const lam_vec2 velocity =
            lam_crowd_steer(crowd, &agents[i], walls, seconds, &states[i], &limits);
        body->velocity = agents[i].speed > 0 ? lam_crowd_limit(&limits, velocity) : body->velocity;
        body->position = lam_plane_wrap(&crowd->plane,
                                        lam_vec2_advance(body->position, body->velocity, seconds));
    }
    return LAM_OK;
}
