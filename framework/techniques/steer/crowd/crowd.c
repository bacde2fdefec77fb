/* One agent's step. */
#include "crowd.h"

#include <float.h>

static const float MOST_LENGTH = 1e15f;

const lam_table *lam_crowd_state_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_crowd_state, wish, LAM_VEC2),
        LAM_FIELD(lam_crowd_state, goal, LAM_VEC2),LAM_FIELD(lam_crowd_state, claim, LAM_FLOAT),LAM_FIELD(lam_crowd_state, home, LAM_VEC2),
        LAM_FIELD(lam_crowd_state, rank, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, jammed, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, swerve, LAM_VEC2),LAM_FIELD(lam_crowd_state, detour, LAM_VEC2),LAM_FIELD(lam_crowd_state, target, LAM_UINT32),LAM_FIELD(lam_crowd_state, displaced, LAM_BOOL),
        LAM_FIELD(lam_crowd_state, impatience, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, pace, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, sight, LAM_FLOAT),
        LAM_FIELD(lam_crowd_state, role, LAM_UINT8),
        LAM_FIELD(lam_crowd_state, resting, LAM_UINT8),
        LAM_FIELD(lam_crowd_state, queueing, LAM_BOOL),
        LAM_FIELD(lam_crowd_state, touching, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(lam_crowd_state, fields);
    return &table;
}

static bool is_zero(lam_vec2 vector) {
    return vector.x == 0 && vector.y == 0;
}

static float temper_of(uint32_t id) {
    return 0.5f + (float)((id * 0x9E3779B9U) >> 8) * 0x1p-25f;
}

/* Takes up the role that the agent's wants give it. Returns the distance to its place. */
static float take_role(const lam_crowd *crowd, const lam_crowd_agent *agent, lam_crowd_state *state, lam_vec2 *offset) {
    const lam_plane *plane = &crowd->plane;
    const float radius = agent->body.radius;
    if (agent->reach > 0) {
        const float moved = lam_vec2_length_squared(lam_plane_offset(plane, state->goal, agent->goal));
        *offset = lam_plane_offset(plane, agent->body.position, agent->goal);
        const float distance = lam_vec2_length(*offset);
        const bool same = state->role >= LAM_CROWD_BOUND && moved <= radius * radius / 4;
        const bool away = state->role == LAM_CROWD_THERE && distance > agent->reach;
        state->resting = moved > 0 || away ? 0 : state->resting;
        if (!same || (away && distance > agent->reach + radius && (moved > 0 || !state->displaced))) {
            state->role = LAM_CROWD_BOUND;
        }
        if (distance <= agent->reach) {
            state->role = LAM_CROWD_THERE;
        }
        state->goal = agent->goal;
 state->claim = radius + (state->role == LAM_CROWD_BESIDE ? distance / 3 : 0);
        return distance;
    }
    if (!is_zero(agent->wanted)) {
        state->role = LAM_CROWD_MOVING;
 state->claim = 0;
        return FLT_MAX;
    }
    if (state->role != LAM_CROWD_IDLE || !state->displaced || state->jammed > 4) {
        state->home = agent->body.position;
        const bool near = state->claim > 0 && lam_plane_distance(plane, state->home, state->goal) < 3 * state->claim;
        state->claim = near && state->role != LAM_CROWD_BOUND ? state->claim : 0;
    }
    state->role = LAM_CROWD_IDLE;
    *offset = lam_plane_offset(plane, agent->body.position, state->home);
    return lam_vec2_length(*offset);
}

static void keep_off_walls(crowd_look *look, const lam_walls *walls) {
    if (!walls || !(walls->cast)) {
        return;
    }
    lam_face faces[8];
    const lam_crowd_agent *agent = look->agent;
    const float radius = agent->body.radius;
    const float braking = look->per_beat * T(19, 2.f);
    const uint32_t count = lam_walls_near(walls, &look->crowd->plane, look->position, radius + agent->speed / braking, faces, LAM_COUNT(faces));
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 away = lam_face_away(&faces[i]);
        const float gap = faces[i].distance - radius;
        crowd_add_limit(look->limits, lam_vec2_scale(away, -1), lam_max(gap, 0) * braking);
        look->parting = lam_vec2_advance(look->parting, away, lam_max(-gap, 0) * braking);
        if (faces[i].distance < 0) {
            break;
        }
    }
}

lam_vec2 lam_crowd_steer(const lam_crowd *crowd, const lam_crowd_agent *agent,
                         const lam_walls *walls, float seconds, lam_crowd_state *state,
                         lam_crowd_limits *limits) {
    const float radius = agent->body.radius;
    const float speed = agent->speed;
    const lam_vec2 still = {0, 0};
    limits->count = 0;
    limits->speed = speed;
    if (!(speed > 0 && radius > 0 && seconds > 0)) {
        *state = (lam_crowd_state){0};
        return lam_vec2_limit(agent->wanted, speed);
    }
    const float beat = lam_max(lam_max(radius / speed, agent->lag), 2 * seconds);
    const float beats = seconds / beat;
    lam_vec2 offset = still;
    const uint8_t was = state->role;
    const float distance = take_role(crowd, agent, state, &offset);
    const bool moving = state->role == LAM_CROWD_MOVING || state->role == LAM_CROWD_BOUND;
    const float space = lam_or_default(agent->space, T(26, 0.6f) * radius);
    crowd_push pushes[CROWD_PUSHES + 1];
    crowd_look look = {
        .crowd = crowd, .agent = agent, .state = state, .limits = limits,
        .position = crowd->wraps ? lam_plane_wrap(&crowd->plane, agent->body.position) : agent->body.position,
        .wanted = lam_vec2_limit(agent->wanted, speed),
        .per_step = 1 / seconds,
        .per_beat = 1 / beat,
        .space = space * T(27, 0.5f),
        .near = space + speed * beat,
        .horizon = lam_or_default(agent->horizon, T(6, 6.f) * beat),
        .base_rank = agent->priority + (moving ? 0.3f : 0),
        .pushes = pushes,
        .jammed = state->jammed,
    };
    if (state->resting > 1 && state->role == was && !moving && !lami_crowd_is_stirred(crowd, look.position, radius + look.near + state->sight)) {
        state->resting--;
        limits->speed = 0;
        return still;
    }
    if (!moving) {
        const float slack = state->role == LAM_CROWD_IDLE ? 0.05f * radius : lam_max(0.75f * agent->reach, agent->reach - radius / 2);
        look.ahead = lam_vec2_normalize(is_zero(look.wanted) ? offset : look.wanted);
        look.wanted = lam_vec2_scale(look.ahead, state->role == LAM_CROWD_BESIDE ? 0 : lam_clamp((distance - slack) * look.per_beat * T(7, 0.5f), 0, speed));
    } else {
        look.ahead = lam_vec2_normalize(look.wanted);
    }
    const float own_rank = look.base_rank + 0.6f * state->impatience * temper_of(agent->body.id);
    look.rank = lam_clamp(state->rank, own_rank, FLT_MAX);
    keep_off_walls(&look, walls);
    lam_crowd_limits wall_limits;
    wall_limits.count = limits->count;
    wall_limits.speed = limits->speed;
    for (uint32_t i = 0; i < limits->count; i++) {
        wall_limits.toward[i] = limits->toward[i];
        wall_limits.bound[i] = limits->bound[i];
    }
    lam_crowd_limits comfort = wall_limits;
 look.comfort = &comfort; look.moving = moving; look.full = space;
    lami_crowd_look_round(&look);

    const float wanted_squared = lam_vec2_length_squared(look.wanted);
    const float least = 0.02f * speed;
    const bool trying = wanted_squared > least * least;
    const float progress = trying ? lam_vec2_dot(agent->body.velocity, look.wanted) / wanted_squared : 1;
    state->pace += (lam_clamp(progress, -1, 1) - state->pace) * beats * 0.25f;
    state->queueing = look.blocked > 0;
    state->touching = look.touching;
    state->jammed = !trying || state->pace > 0.15f ? 0 : look.jammed + seconds;
    const float vexed = state->queueing && progress < T(8, 0.5f) ? T(9, 0.25f) : -T(10, 0.1f);
    state->impatience = crowd_share(state->impatience + vexed * beats);
    if (state->role == LAM_CROWD_BESIDE && !look.taken) {
        state->role = LAM_CROWD_THERE;
    } else if (look.taken && distance > agent->reach && state->role != LAM_CROWD_BESIDE && state->impatience > T(11, 0.3f)) {
        state->role = LAM_CROWD_BESIDE;
        state->impatience = 0;
    }
    const float crowding = look.seen > T(12, 8) ? -1.f : look.seen < T(12, 8) - 2 ? 1.f : 0;
    state->sight = lam_clamp(state->sight + crowding * beats * (radius + state->sight) * 0.5f, 0, speed * look.horizon);

    /* Nothing beyond its goal is in its way. */
    const float far = moving ? crowd_share(distance / (4 * radius)) : 1;
    const lam_vec2 swerve = lam_vec2_limit(lam_vec2_scale(look.swerve, far * (moving ? T(13, 3.f) : state->role == LAM_CROWD_BESIDE ? 0 : T(14, 2.f))), speed);
    state->swerve = lam_vec2_advance(state->swerve, lam_vec2_subtract(swerve, state->swerve), beats * T(15, 0.6f));
    const float turn = state->impatience * T(16, 1.f) * far;
    lam_vec2 wish = lam_vec2_advance(look.wanted, lam_vec2_perpendicular(look.wanted), -turn);
    wish = lam_vec2_limit(lam_vec2_add(wish, state->swerve), lam_max(sqrtf(wanted_squared), lam_vec2_length(state->swerve)));
    float inherited = -FLT_MAX;
    for (uint32_t i = look.push_count; i-- > 0;) {
        const crowd_push *push = &pushes[i];
        const float closing = lam_vec2_dot(wish, push->toward);
        if (push->speed + closing > 0) {
            lam_vec2 yielded = lam_vec2_advance(wish, push->toward, -lam_max(closing, 0));
            yielded = lam_vec2_scale(yielded, T(20, 0.5f));
            yielded = lam_vec2_advance(yielded, push->away, push->speed + lam_vec2_dot(yielded, push->toward));
            wish = lam_vec2_advance(wish, lam_vec2_subtract(yielded, wish), T(28, 0.f) * push->deference * crowd_share(T(21, 4.f) * lam_min(push->speed, push->speed + closing) / speed));
            inherited = push->rank < 1e30f ? push->rank : inherited;
        }
    }
    if (look.overlaps > 0) {
        wish = lam_vec2_scale(wish, 0.25f);
        if (state->role == LAM_CROWD_IDLE) {
            state->home = agent->body.position;
        }
    }
    wish = lam_vec2_limit(lam_vec2_add(wish, lam_vec2_limit(look.parting, speed * 0.6f)), speed);
    state->detour = lam_vec2_advance(state->detour, lam_vec2_subtract(lam_vec2_subtract(wish, look.wanted), state->detour), lam_min(beats * T(17, 2.f), 1));
    state->wish = lam_crowd_limit(&wall_limits, lam_vec2_add(look.wanted, state->detour));
    state->target = agent->target;
    state->displaced = !moving && (state->displaced || lam_vec2_length_squared(state->detour) > least * least);
    state->rank = lam_max(own_rank, inherited - T(18, 1.f));
    if (!moving && lam_vec2_length_squared(wish) + lam_vec2_length_squared(look.spacing) < least * least && lam_vec2_length_squared(state->wish) < least * least) {
        state->wish = still;
        state->displaced = state->displaced && trying;
        state->resting = state->displaced ? 0 : 8;
        return still;
    }
    state->resting = 0;
    const float drive = T(29, 0.5f) / (1 + T(30, 2.f) * look.squeeze) * (1 + T(31, 0.f) * (own_rank - 0.3f));
 return lam_crowd_limit(limits, lam_vec2_add(lam_vec2_advance(agent->body.velocity, lam_vec2_subtract(state->wish, agent->body.velocity), drive), look.spacing));
}

static bool is_size(float value) {
    return value >= 0 && value < MOST_LENGTH;
}

static bool is_point(lam_vec2 point) {
    return fabsf(point.x) < MOST_LENGTH && fabsf(point.y) < MOST_LENGTH;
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
        {is_size(fabsf(agent->priority)), "priority"},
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
        return lam_error_set(error, LAM_INVALID, "lam_crowd_step: `%s` is NULL, but the count is %u",
                             agents ? "states" : "agents", count);
    }
    if (!(seconds > 0 && is_size(seconds))) {
        return lam_error_set(error, LAM_INVALID, "lam_crowd_step: a step cannot last %g seconds",
                             (double)seconds);
    }
    for (uint32_t i = 0; i < count; i++) {
        const char *fault = fault_of(&agents[i]);
        if (fault) {
            return lam_error_set(error, LAM_INVALID,
                                 "lam_crowd_step: the %s of agent %u is out of range or NaN", fault, i);
        }
    }
    return LAM_OK;
}

lam_status lam_crowd_step(lam_crowd *crowd, lam_crowd_agent *agents, lam_crowd_state *states,
                          uint32_t count, const lam_walls *walls, float seconds, lam_error *error) {
    lam_status status = lam_crowd_begin(crowd, count, error);
    status = status == LAM_OK ? check_step(agents, states, count, seconds, error) : status;
    if (status != LAM_OK) {
        return status;
    }
    for (uint32_t i = 0; i < count; i++) {
        agents[i].body.id = i + 1;
        lam_crowd_add(crowd, &agents[i].body, &states[i]);
    }
    lam_crowd_build(crowd);
    for (uint32_t i = 0; i < count; i++) {
        lam_crowd_body *body = &agents[i].body;
        lam_crowd_limits limits;
        const lam_vec2 velocity = lam_crowd_steer(crowd, &agents[i], walls, seconds, &states[i], &limits);
        body->velocity = agents[i].speed > 0 ? velocity : body->velocity;
        body->position =
            lam_plane_wrap(&crowd->plane, lam_vec2_advance(body->position, body->velocity, seconds));
    }
    return LAM_OK;
}
