/* One agent's step. Times are counted in beats: a beat is how long it takes to answer what happens
 * next to it, so the same numbers serve at any size, speed and length of step. abreast.c takes the
 * usual step for eight at once, and must keep to the same bits. */
#include "crowd.h"

#include <lamina/techniques/space/gaps.h>

/* For how many beats it tries in vain to get back to where it stood. */
static const float HOMING_BEATS = 24;

/* In radii: how near its old place is near enough, and how far it may step aside from a goal that
 * it has reached without setting out anew. */
static const float AT_HOME = 0.05f;
static const float STRAYED = 8;

/* The share of its speed at which it leaves a heap. */
static const float PARTING_PACE = 0.6f;

/* One that stands beside a goal claims this share of its distance too, so that goals which are
 * scattered a little count as the same. */
static const float CLAIM_SHARE = 1.0f / 3;

/* It asks those who move, too, once jammed for this many beats or within this many radii of its
 * place. */
static const float ASKING_BEATS = 4;
static const float CONTESTED = 5;

/* Once still, it takes this many times the speed that it stopped at to set it going. */
static const float STARTING = 3;

enum {
    RESTING_STEPS = 8,
    PLAN_TOGETHER = 16, /* ids in a row that plan in the same step, so the branch is predictable */
};

static void make_for_goal(crowd_look *look) {
    const lam_plane *plane = &look->crowd->plane;
    const lam_crowd_agent *agent = look->agent;
    lam_crowd_state *state = look->state;
    const float radius = agent->body.radius;
    const float moved = lam_vec2_length_squared(lam_plane_offset(plane, state->goal, agent->goal));
    look->offset = lam_plane_offset(plane, agent->body.position, agent->goal);
    look->distance = lam_vec2_length(look->offset);
    if (state->role <= LAM_CROWD_BOUND || moved > radius * radius / 4) {
        state->role = LAM_CROWD_BOUND;
    } else if (state->role == LAM_CROWD_THERE) {
        const bool only_aside = state->displaced && moved == 0;
        const float allowed = state->jammed > HOMING_BEATS * look->beat / 2 ? 0
                              : only_aside                                  ? STRAYED
                                                                            : 1;
        const float beyond = look->distance - agent->reach;
        state->role = beyond > allowed * radius ? LAM_CROWD_BOUND : state->role;
        state->resting = beyond > 0 ? 0 : state->resting;
    }
    if (look->distance <= agent->reach && state->role != LAM_CROWD_BESIDE) {
        state->role = LAM_CROWD_THERE;
    }
    state->goal = agent->goal;
    state->claim = radius + (state->role == LAM_CROWD_BESIDE ? CLAIM_SHARE * look->distance : 0);
}

static void stand_idle(crowd_look *look) {
    const lam_plane *plane = &look->crowd->plane;
    const lam_crowd_agent *agent = look->agent;
    lam_crowd_state *state = look->state;
    if (state->role != LAM_CROWD_IDLE || !state->displaced || state->parting ||
        state->jammed > HOMING_BEATS * look->beat) {
        /* A behavior ends on arrival, and those who come later must still find the place taken. */
        state->home = agent->body.position;
        const bool stays =
            state->claim > 0 && state->role != LAM_CROWD_BOUND &&
            CLAIM_SHARE * lam_plane_distance(plane, state->home, state->goal) < state->claim;
        state->claim = stays ? state->claim : 0;
    }
    state->role = LAM_CROWD_IDLE;
    look->offset = lam_plane_offset(plane, agent->body.position, state->home);
    look->distance = lam_vec2_length(look->offset);
}

static void take_role(crowd_look *look) {
    const lam_crowd_agent *agent = look->agent;
    lam_crowd_state *state = look->state;
    const uint8_t was = state->role;
    if (agent->reach > 0) {
        make_for_goal(look);
    } else if (crowd_is_zero(agent->wanted)) {
        stand_idle(look);
    } else {
        state->role = LAM_CROWD_MOVING;
        state->goal = agent->goal;
        state->claim = 0;
        look->offset = agent->wanted;
        look->distance = FLT_MAX;
    }
    look->moving = state->role == LAM_CROWD_MOVING || state->role == LAM_CROWD_BOUND;
    if (state->role != was) {
        state->resting = state->until_plan = 0;
        state->jammed = 0;
        state->impatience = look->moving ? state->impatience : 0;
        state->pace = was == LAM_CROWD_PASSIVE ? 1 : state->pace;
    }
}

/* It goes on only while that gets it anywhere, or a tight gathering would never be still. */
static lam_vec2 move_up(const crowd_look *look) {
    lam_crowd_state *state = look->state;
    const float speed = look->agent->speed;
    const lam_vec2 way =
        lam_vec2_scale(lami_crowd_way_into_gathering(look), SETTLING_RATE * look->per_beat);
    if (lam_vec2_length(way) < SETTLED * speed) {
        state->jammed = 0;
        state->pace = 1;
        return lam_vec2_make(0, 0);
    }
    return lam_vec2_scale(lam_vec2_limit(way, SETTLING_PACE * speed),
                          crowd_share(1 - state->jammed * look->per_beat / SETTLING_BEATS));
}

static lam_vec2 go_back(const crowd_look *look) {
    const lam_crowd_agent *agent = look->agent;
    const float radius = agent->body.radius;
    const float slack = look->state->role == LAM_CROWD_IDLE
                            ? AT_HOME * radius
                            : agent->reach - lam_min(agent->reach, radius) / 2;
    const float speed =
        lam_clamp((look->distance - slack) * RETURN_RATE * look->per_beat, 0, agent->speed);
    return lam_vec2_scale(
        lam_vec2_normalize(crowd_is_zero(agent->wanted) ? look->offset : agent->wanted), speed);
}

static void choose_way(crowd_look *look) {
    const lam_crowd_agent *agent = look->agent;
    if (look->moving) {
        look->wanted = lam_vec2_limit(agent->wanted, NEARLY_TOP_SPEED * agent->speed);
        if (agent->target != 0) {
            look->wanted = lami_crowd_way_round_target(look);
        }
        look->state->lean = lam_vec2_scale(look->wanted, 1 / agent->speed);
    } else {
        look->wanted = look->state->role == LAM_CROWD_BESIDE ? move_up(look) : go_back(look);
        look->state->lean = lam_vec2_make(0, 0);
    }
    look->intent = lam_vec2_add(look->wanted, look->state->detour);
}

/* Returns the velocity that would take it out of any wall that it is in. */
static lam_vec2 keep_off_walls(crowd_look *look, const lam_walls *walls,
                               lam_crowd_limits *only_walls) {
    const float radius = WALL_FIT * look->agent->body.radius;
    const float rate = lam_min(look->per_beat * WALL_RATE, look->per_step);
    lam_gap gaps[LAM_MAX_GAPS];
    const uint32_t count = lam_walls_gaps(walls, &look->crowd->plane, look->position,
                                          radius + look->agent->speed / rate, gaps);
    lam_vec2 escape = {0, 0};
    look->walled = count > 0;
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 away = gaps[i].away;
        const float gap = gaps[i].distance - radius;
        const float bound = lam_max(gap, 0) * rate;
        crowd_add_limit(look->limits, lam_vec2_scale(away, -1), bound);
        crowd_add_limit(only_walls, lam_vec2_scale(away, -1), bound);
        look->off_walls = lam_vec2_advance(look->off_walls, away,
                                           crowd_share(1 - gap * rate / look->agent->speed));
        escape = lam_vec2_advance(escape, away, lam_max(-gap, 0) * rate);
    }
    return escape;
}

/* In a heap it only makes its way out, gently. Those on one spot fan out as a sunflower's seeds. */
static lam_vec2 leave_heap(const crowd_look *look, float beats) {
    const lam_crowd_agent *agent = look->agent;
    lam_crowd_state *state = look->state;
    const float pace = PARTING_PACE * agent->speed;
    lam_vec2 out = lam_vec2_limit(lam_vec2_scale(look->yielding, 2), pace);
    const uint32_t id = agent->body.id;
    const float unsure = (pace - lam_vec2_length(out)) * (1 + crowd_scatter(id * id)) / 2;
    out = lam_vec2_advance(out, lam_vec2_from_angle(LAM_TAU * crowd_scatter(id)), unsure);
    /* Pressed flat against a wall they would stay in one line, so some step out of it. */
    out = lam_vec2_advance(out, look->off_walls, 2 * pace * crowd_scatter(id * id));
    state->parting = true;
    const lam_vec2 change = lam_vec2_subtract(lam_vec2_limit(out, pace), state->intent);
    return lam_vec2_advance(state->intent, change, beats * RELAXING);
}

static lam_vec2 next_intent(const crowd_look *look, float beats) {
    if (look->overlaps > 0) {
        return leave_heap(look, beats);
    }
    const lam_vec2 unplanned = lam_vec2_subtract(look->state->detour, look->state->planned);
    const lam_vec2 relaxed = lam_vec2_advance(look->intent, unplanned, -beats * RELAXING);
    const lam_vec2 intent =
        lam_vec2_advance(relaxed, look->yielding, lam_min(beats * CONTACT_GAIN, MOST_CONTACT_GAIN));
    return look->state->parting ? lam_vec2_limit(intent, PARTING_PACE * look->agent->speed)
                                : intent;
}

/* For one that is not on its way: stands quite still once there is next to nothing to do. Returns
 * its velocity. */
static lam_vec2 come_to_rest(const crowd_look *look) {
    lam_crowd_state *state = look->state;
    const float least = CROWD_STILL * look->agent->speed;
    const bool stood = crowd_is_zero(look->agent->body.velocity) &&
                       lam_vec2_length_squared(look->wanted) < least * least;
    const float start = stood ? STARTING * least : least;
    const bool rests = lam_vec2_length_squared(state->intent) < start * start;
    const bool urged = lam_vec2_length_squared(state->detour) > start * start;
    state->parting = state->parting && !(rests && look->overlaps == 0 && state->since_plan == 0 &&
                                         lam_vec2_length_squared(look->yielding) < start * start);
    state->displaced = urged || (state->displaced &&
                                 (lam_vec2_length_squared(look->wanted) > least * least || !rests));
    const float urge =
        lam_vec2_length_squared(look->yielding) + lam_vec2_length_squared(state->planned);
    const bool calm = rests && !state->displaced && urge < least * least / 16;
    state->resting = calm && state->since_plan == 0 ? RESTING_STEPS : 0;
    if (calm) {
        state->intent = state->detour = lam_vec2_make(0, 0);
    }
    return rests ? lam_vec2_make(0, 0) : state->intent;
}

static void look_and_plan(crowd_look *look, float seconds) {
    lam_crowd_state *state = look->state;
    const float least = CROWD_STILL * look->agent->speed;
    crowd_survey survey = {
        .center = look->ahead,
        .course = look->moving ? lam_vec2_add(look->wanted, state->swerve) : lam_vec2_make(0, 0),
        .per_horizon = 1 / crowd_horizon(look),
        .per_speed_squared =
            1 / ((look->moving ? lam_vec2_length_squared(look->wanted) : 0) + least * least),
        .per_throng_gap = 1 / (THRONG_GAP * look->agent->body.radius),
        .seen = 1, /* itself */
        .jammed = state->jammed,
        .asks_all = state->jammed > ASKING_BEATS * look->beat ||
                    look->distance < CONTESTED * look->agent->body.radius,
    };
    look->survey = &survey;
    lami_crowd_look_round(look);
    lami_crowd_plan(look, (float)state->since_plan * seconds);
    look->survey = NULL;

    /* Those who plan for the first time together take turns from then on. */
    const uint32_t steps =
        (uint32_t)lam_clamp(PLAN_BEATS * look->beat * look->per_step + 0.5f, 1, UINT8_MAX - 1);
    state->until_plan =
        (uint8_t)(state->until_plan > 0 ? steps : 1 + look->agent->body.id / PLAN_TOGETHER % steps);
    state->since_plan = 0;
}

/* Sizes and speeds that are many powers of ten apart can overflow. The agent then starts afresh. */
static bool is_sound(const lam_crowd_state *state) {
    const float stepped = state->detour.x + state->detour.y + state->range;
    return isfinite(state->since_plan > 0 ? stepped
                                          : stepped + state->planned.x + state->planned.y +
                                                state->sight + state->rank + state->pace);
}

lam_vec2 lam_crowd_steer(const lam_crowd *crowd, const lam_crowd_agent *agent,
                         const lam_walls *walls, float seconds, lam_crowd_state *state,
                         lam_crowd_limits *limits) {
    const float radius = agent->body.radius;
    const float speed = agent->speed;
    limits->count = 0;
    limits->speed = speed;
    if (!(speed > 0 && radius > 0 && seconds > 0)) {
        *state = (lam_crowd_state){0};
        return agent->wanted;
    }
    crowd_look look;
    look.crowd = crowd;
    look.agent = agent;
    look.state = state;
    look.limits = limits;
    look.survey = NULL;
    const float stride = lam_max(radius, speed * lam_max(agent->lag, 2 * seconds));
    look.beat = stride / speed;
    look.per_beat = speed / stride;
    look.per_step = 1 / seconds;
    look.space = lam_or_default(agent->space, SPACE_IN_RADII * radius);
    look.position = crowd_place(crowd, agent->body.position);
    look.ahead = crowd_ahead(state);
    look.touching = look.walled = false;
    look.overlaps = 0;
    look.yielding = look.off_walls = lam_vec2_make(0, 0);
    look.range = state->range =
        radius + lam_max(look.space + NEAR_IN_STRIDES * stride, speed * seconds / CROWD_CLOSABLE);
    take_role(&look);
    const bool at_ease =
        state->resting > 1 && (state->role != LAM_CROWD_BESIDE || crowd_is_zero(move_up(&look)));
    if (at_ease && !lami_crowd_is_stirred(&look)) {
        state->resting--;
        limits->speed = 0;
        return state->intent;
    }
    choose_way(&look);

    lam_crowd_limits wall_limits;
    wall_limits.count = 0;
    wall_limits.speed = speed;
    const lam_vec2 escape =
        walls && walls->cast ? keep_off_walls(&look, walls, &wall_limits) : lam_vec2_make(0, 0);
    state->since_plan++;
    const bool plans = state->until_plan <= 1 || state->resting > 0;
    if (plans) {
        look_and_plan(&look, seconds);
    } else {
        state->until_plan--;
        lami_crowd_look_round(&look);
    }

    const float beats = seconds * look.per_beat;
    const lam_vec2 intent = lam_vec2_advance(next_intent(&look, beats), escape, beats);
    state->intent = lam_crowd_limit(&wall_limits, intent);
    state->detour = lam_vec2_subtract(state->intent, look.wanted);
    if (!is_sound(state)) {
        *state = (lam_crowd_state){0};
        limits->count = 0;
        return state->intent;
    }
    state->touching = look.touching;
    state->target = agent->target;
    if (look.moving) {
        state->displaced = state->parting = false;
        return state->intent;
    }
    return come_to_rest(&look);
}
