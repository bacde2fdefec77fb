/* One agent's step. Times are counted in beats: a beat is how long it takes to answer what happens
 * next to it, so the same numbers serve at any size, speed and length of step. */
#include "crowd.h"

#include <float.h>

/* Below this share of its speed, an agent with nowhere to go stands still. */
static const float STILL = 0.02f;

/* Below this pace it is getting nowhere. */
static const float JAMMED_PACE = 0.15f;

/* In beats: how long it tries to get back to where it stood, how long it presses on toward a goal
 * that is taken, and how often it asks a queue for news. */
static const float HOMING_BEATS = 12;
static const float SETTLING_BEATS = 6;
static const float ASKING_BEATS = 4;

/* In radii: how near its old place is near enough, how far it may be from a goal that it has
 * reached without setting out anew, and within what distance of its goal it ceases to swerve. */
static const float AT_HOME = 0.05f;
static const float STRAYED = 5;
static const float LAST_STEPS = 4;

/* As shares of its speed: how fast it moves up beside a goal that is taken, and out of a heap. */
static const float SETTLING_PACE = 0.4f;
static const float PARTING_PACE = 0.6f;

/* One that stands beside a goal claims this share of its distance too, so that goals which are
 * scattered a little count as the same. */
static const float CLAIM_SHARE = 1.0f / 3;

/* With more of a neighbour's excess than this taken in one step, a packed crowd would tremble. */
static const float MOST_CONTACT_GAIN = 0.45f;

enum {
    RESTING_STEPS = 8,
    MOST_FACES = 8,
};

/* What the parts of a step share, beyond the look. */
typedef struct turn {
    lam_crowd_state *state;
    float seconds, beat, beats;
    lam_vec2 offset; /* to its goal or its home */
    float distance;  /* FLT_MAX with neither */
    lam_vec2 wanted;
    float wanted_speed;
    bool moving;
} turn;

/* From 0 to 1, and well apart for neighbouring ids. */
static float temper_of(uint32_t id) {
    return (float)((id * 0x9E3779B9U) >> 8) * 0x1p-24f;
}

static void make_for_goal(const lam_plane *plane, const lam_crowd_agent *agent, turn *now) {
    lam_crowd_state *state = now->state;
    const float radius = agent->body.radius;
    const float moved = lam_vec2_length_squared(lam_plane_offset(plane, state->goal, agent->goal));
    now->offset = lam_plane_offset(plane, agent->body.position, agent->goal);
    now->distance = lam_vec2_length(now->offset);
    if (state->role <= LAM_CROWD_BOUND || moved > radius * radius / 4) {
        state->role = LAM_CROWD_BOUND;
    } else if (state->role == LAM_CROWD_THERE) {
        const bool only_aside =
            state->displaced && moved == 0 && state->jammed < HOMING_BEATS * now->beat;
        const float beyond = now->distance - agent->reach;
        state->role = beyond > (only_aside ? STRAYED : 1) * radius ? LAM_CROWD_BOUND : state->role;
        state->resting = beyond > 0 ? 0 : state->resting;
    }
    state->role = now->distance <= agent->reach ? LAM_CROWD_THERE : state->role;
    state->goal = agent->goal;
    state->claim = radius + (state->role == LAM_CROWD_BESIDE ? CLAIM_SHARE * now->distance : 0);
}

static void stand_idle(const lam_plane *plane, const lam_crowd_agent *agent, turn *now) {
    lam_crowd_state *state = now->state;
    if (state->role != LAM_CROWD_IDLE || !state->displaced ||
        state->jammed > HOMING_BEATS * now->beat) {
        /* A behavior ends on arrival, and those who come later must still find the place taken. */
        state->home = agent->body.position;
        const bool stays =
            state->claim > 0 && state->role != LAM_CROWD_BOUND &&
            CLAIM_SHARE * lam_plane_distance(plane, state->home, state->goal) < state->claim;
        state->claim = stays ? state->claim : 0;
    }
    state->role = LAM_CROWD_IDLE;
    now->offset = lam_plane_offset(plane, agent->body.position, state->home);
    now->distance = lam_vec2_length(now->offset);
}

static void take_role(const lam_plane *plane, const lam_crowd_agent *agent, turn *now) {
    lam_crowd_state *state = now->state;
    const uint8_t was = state->role;
    if (agent->reach > 0) {
        make_for_goal(plane, agent, now);
    } else if (crowd_is_zero(agent->wanted)) {
        stand_idle(plane, agent, now);
    } else {
        state->role = LAM_CROWD_MOVING;
        state->claim = 0;
        now->offset = agent->wanted;
        now->distance = FLT_MAX;
    }
    now->moving = state->role == LAM_CROWD_MOVING || state->role == LAM_CROWD_BOUND;
    if (state->role != was) {
        state->resting = 0;
        state->jammed = 0;
        state->pace = was == LAM_CROWD_PASSIVE ? 1 : state->pace;
    }
}

/* The speed at which one that is not on its way goes back to its place. */
static float homing_speed(const lam_crowd_agent *agent, const turn *now) {
    const lam_crowd_state *state = now->state;
    const float radius = agent->body.radius;
    if (state->role == LAM_CROWD_BESIDE) {
        return SETTLING_PACE * agent->speed *
               crowd_share(1 - state->jammed / (SETTLING_BEATS * now->beat));
    }
    const float slack = state->role == LAM_CROWD_IDLE
                            ? AT_HOME * radius
                            : agent->reach - lam_min(agent->reach, radius) / 2;
    return lam_clamp((now->distance - slack) * RETURN_RATE / now->beat, 0, agent->speed);
}

static void choose_way(crowd_look *look, turn *now) {
    const lam_crowd_agent *agent = look->agent;
    const float asked = lam_vec2_length(agent->wanted);
    look->ahead =
        asked > 0 ? lam_vec2_scale(agent->wanted, 1 / asked) : lam_vec2_normalize(now->offset);
    now->wanted_speed = now->moving ? lam_min(asked, agent->speed) : homing_speed(agent, now);
    now->wanted = lam_vec2_scale(look->ahead, now->wanted_speed);
    look->lean = lam_vec2_scale(now->wanted, now->moving ? 1 / agent->speed : 0);
    look->course = lam_vec2_add(now->wanted, now->state->swerve);
    look->intent = lam_vec2_add(now->wanted, now->state->detour);
}

/* Those who are getting somewhere go before those who wait, so a stand-off tips one way and stays
 * tipped, and a whole file follows its first through a gap. */
static float rank_of(const lam_crowd_agent *agent, const turn *now) {
    const float on_the_way =
        MOVING_RANK + PACE_RANK * now->state->pace +
        TEMPER_RANK * temper_of(agent->body.id) * now->state->impatience +
        URGENT_RANK * now->state->urgency *
            (0.5f + 0.5f * lam_vec2_dot(now->offset, lam_vec2_make(0.8f, 0.6f)) /
                        (now->distance < FLT_MAX ? now->distance + FLT_MIN : agent->speed));
    return agent->priority * CROWD_RANK_PER_PRIORITY + (now->moving ? on_the_way : 0);
}

/* Returns the velocity that would take it out of any wall that it is in. */
static lam_vec2 keep_off_walls(const crowd_look *look, const lam_walls *walls) {
    const float radius = look->agent->body.radius;
    const float rate = lam_min(look->per_beat * WALL_RATE, look->per_step);
    lam_face faces[MOST_FACES];
    const uint32_t count = lam_walls_near(walls, &look->crowd->plane, look->position,
                                          radius + look->agent->speed / rate, faces, MOST_FACES);
    lam_vec2 escape = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 away = lam_face_away(&faces[i]);
        const float gap = faces[i].distance - radius;
        lami_crowd_add_limit(look->limits, lam_vec2_scale(away, -1), lam_max(gap, 0) * rate);
        escape = lam_vec2_advance(escape, away, lam_max(-gap, 0) * rate);
        if (faces[i].distance < 0) {
            break;
        }
    }
    return escape;
}

static lam_vec2 turned_way(const crowd_look *look, const turn *now) {
    const float far = crowd_share(now->distance / (LAST_STEPS * look->agent->body.radius));
    const float half = now->state->impatience * IMPATIENT_TURN * far;
    return lam_vec2_rotate(look->ahead, lam_vec2_scale(lam_vec2_make(1 - half * half, -2 * half),
                                                       1 / (1 + half * half)));
}

static void note_progress(const crowd_look *look, const turn *now) {
    lam_crowd_state *state = now->state;
    const lam_crowd_agent *agent = look->agent;
    const float least = STILL * agent->speed;
    const bool trying = now->wanted_speed > least;
    const float made_good =
        lam_vec2_dot(agent->body.velocity, look->ahead) / lam_max(now->wanted_speed, least);
    const float progress = trying ? lam_clamp(made_good, -1, 1) : state->role != LAM_CROWD_BESIDE;
    state->pace += (progress - state->pace) * now->beats * PACE_RATE;
    state->queueing = trying & (lam_vec2_dot(look->yielding, look->ahead) < -least);
    state->touching = look->touching;
    state->jammed = (look->jammed + now->seconds) * (float)(state->pace < JAMMED_PACE);
    const float held = -lam_vec2_dot(look->yielding, turned_way(look, now));
    const float vexed = (float)(trying & (held > least) &
                                (lam_vec2_dot(agent->body.velocity, turned_way(look, now)) <
                                 HELD_UP * now->wanted_speed));
    state->urgency = crowd_share(
        state->urgency + (state->pace < URGENT_PACE ? URGENCY_RISE : -URGENCY_FALL) * now->beats);
    state->impatience =
        crowd_share(state->impatience +
                    (vexed * (IMPATIENCE_RISE + IMPATIENCE_FALL) - IMPATIENCE_FALL) * now->beats);

    if (state->role == LAM_CROWD_BESIDE && !look->taken) {
        state->role = LAM_CROWD_BOUND;
    } else if (look->taken && state->role != LAM_CROWD_BESIDE && now->distance > agent->reach) {
        state->role = LAM_CROWD_BESIDE;
    }

    /* It looks as far as it can while keeping only a few in view: far in the open, and near in a
     * throng, where nothing far matters yet. */
    const float room = lam_clamp(NEIGHBOURS_SEEN - (float)look->seen, -2, 2) / 4;
    state->sight = lam_clamp(state->sight + room * now->beats * (agent->body.radius + state->sight),
                             0, agent->speed / look->per_horizon);
}

/* Where it would go if nobody were close: round those ahead, and to the right when held up. */
static lam_vec2 steer(const crowd_look *look, const turn *now) {
    lam_crowd_state *state = now->state;
    const lam_crowd_agent *agent = look->agent;
    const float far = crowd_share(now->distance / (LAST_STEPS * agent->body.radius));
    const float gain =
        SWERVE_GAIN *
        crowd_share(FOLLOW_SWERVE * 0.2f + state->sight / (THRONG_SIGHT * 2 * agent->body.radius)) *
        (now->moving                       ? far
         : state->role == LAM_CROWD_BESIDE ? 0
                                           : STANDING_SWERVE);
    const lam_vec2 swerve = lam_vec2_limit(lam_vec2_scale(look->swerve, gain), agent->speed);
    state->swerve = lam_vec2_advance(state->swerve, lam_vec2_subtract(swerve, state->swerve),
                                     now->beats * SWERVE_RATE);

    const lam_vec2 turned = lam_vec2_scale(turned_way(look, now), now->wanted_speed);
    if (now->moving)
        state->swerve = lam_vec2_advance(
            state->swerve, look->ahead,
            lam_max(-lam_vec2_dot(state->swerve, look->ahead) - MOST_SLOWING * now->wanted_speed,
                    0));
    const float blocked = lam_max(-lam_vec2_dot(look->yielding, look->ahead), 0);
    const float side =
        lam_clamp(SIDE_GAIN * lam_vec2_cross(look->ahead, look->yielding), -blocked, blocked);
    const lam_vec2 drive =
        lam_vec2_advance(lam_vec2_add(turned, state->swerve), lam_vec2_perpendicular(look->lean),
                         DEFLECTION * side * 4);
    const float most_squared =
        lam_max(now->wanted_speed * now->wanted_speed, lam_vec2_length_squared(state->swerve));
    const float scale = sqrtf(
        most_squared / lam_max(lam_max(lam_vec2_length_squared(drive), most_squared), FLT_MIN));

    /* One that is squeezed stops pressing, so that no pressure builds and a throng stays fluid. */
    const lam_vec2 own = lam_vec2_scale(drive, scale / (1 + SQUEEZE_DAMPING * look->squeeze +
                                                        DEFERENCE * look->pressed / agent->speed));
    const float heed = now->wanted_speed * (1 - THRONG_PACE * crowd_share(state->pace));
    const lam_vec2 back =
        lam_vec2_add(lam_vec2_rotate(look->drift, lam_vec2_make(THRONG_DRIFT, THRONG_TURN)),
                     lam_vec2_scale(look->throng, THRONG_PUSH));
    return lam_vec2_advance(own, back, -heed);
}

/* In a heap it only makes its way out, gently. Those on one spot fan out as a sunflower's seeds. */
static lam_vec2 leave_heap(const crowd_look *look, const turn *now) {
    const lam_crowd_agent *agent = look->agent;
    const float pace = PARTING_PACE * agent->speed;
    lam_vec2 out = lam_vec2_limit(look->yielding, pace);
    if (look->coincident > 1) {
        const float spread = 1 + temper_of(agent->body.id * agent->body.id);
        out = lam_vec2_advance(out, lam_vec2_from_angle(LAM_TAU * temper_of(agent->body.id)),
                               pace * spread / 2);
    }
    now->state->home = agent->body.position;
    const lam_vec2 change = lam_vec2_subtract(lam_vec2_limit(out, pace), now->state->intent);
    return lam_vec2_advance(now->state->intent, change, now->beats * RELAXING);
}

static lam_vec2 next_intent(const crowd_look *look, const turn *now) {
    if (look->overlaps > 0 || look->coincident > 1) {
        return leave_heap(look, now);
    }
    const lam_vec2 relaxed = lam_vec2_advance(
        look->intent, lam_vec2_subtract(steer(look, now), look->intent), now->beats * RELAXING);
    return lam_vec2_advance(relaxed, look->yielding,
                            lam_min(now->beats * CONTACT_GAIN, MOST_CONTACT_GAIN));
}

/* For one that is not on its way: stands quite still once there is next to nothing to do. */
static void come_to_rest(const crowd_look *look, const turn *now) {
    lam_crowd_state *state = now->state;
    const float least = STILL * look->agent->speed;
    const bool urged = lam_vec2_length_squared(state->detour) > least * least / 4;
    const bool rests = lam_vec2_length_squared(state->intent) < least * least;
    state->displaced = urged || (state->displaced && (now->wanted_speed > least || !rests));
    const float urge =
        lam_vec2_length_squared(look->yielding) + lam_vec2_length_squared(look->swerve);
    state->resting = rests && !state->displaced && urge < least * least ? RESTING_STEPS : 0;
    state->intent = rests ? lam_vec2_make(0, 0) : state->intent;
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
    turn now = {state, seconds, lam_max(lam_max(radius / speed, agent->lag), 2 * seconds)};
    const float per_beat = 1 / now.beat;
    now.beats = seconds * per_beat;
    take_role(&crowd->plane, agent, &now);

    const float space = lam_or_default(agent->space, SPACE_IN_RADII * radius);
    crowd_look look = {
        crowd,
        agent,
        state,
        limits,
        .position = crowd->wraps ? lam_plane_wrap(&crowd->plane, agent->body.position)
                                 : agent->body.position,
        .own_rank = rank_of(agent, &now),
        .space = space * (1 - IMPATIENT_SPACE * state->impatience),
        .range = radius + space + NEAR_IN_BEATS * speed * now.beat,
        .per_step = 1 / seconds,
        .per_beat = per_beat,
        .per_horizon = 1 / lam_or_default(agent->horizon, HORIZON_IN_BEATS * now.beat),
        .jammed = state->jammed,
    };
    if (state->resting > 1 &&
        !lami_crowd_is_stirred(crowd, look.position, look.range + state->sight)) {
        state->resting--;
        limits->speed = 0;
        return state->intent;
    }
    const float asked = state->jammed * per_beat / ASKING_BEATS;
    look.asks_queue = now.moving & (asked > 1) && asked - floorf(asked) < now.beats / ASKING_BEATS;
    look.rank = look.own_rank + state->inherited;
    choose_way(&look, &now);

    lam_crowd_limits wall_limits;
    const lam_vec2 escape =
        walls && walls->cast ? keep_off_walls(&look, walls) : lam_vec2_make(0, 0);
    const bool walled = limits->count > 0;
    if (walled) {
        wall_limits = *limits;
    }
    lami_crowd_look_round(&look);
    note_progress(&look, &now);

    const lam_vec2 intent = lam_vec2_advance(next_intent(&look, &now), escape, now.beats);
    const float excess = lam_max(lam_vec2_length(intent) / speed, 1);
    state->intent =
        walled ? lam_crowd_limit(&wall_limits, intent) : lam_vec2_scale(intent, 1 / excess);
    state->detour = lam_vec2_subtract(state->intent, now.wanted);
    state->lean = look.lean;
    state->inherited = lam_clamp(look.highest - RANK_LOST, 0, look.highest > 1e20f ? 2 : 1e9f);
    state->rank = look.own_rank + state->inherited;
    state->target = agent->target;
    if (now.moving) {
        state->displaced = false;
    } else {
        come_to_rest(&look, &now);
    }
    return state->intent;
}
