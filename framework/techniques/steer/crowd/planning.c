/* What an agent decides about once a beat: how to go round those ahead, and who goes first. */
#include "crowd.h"

#include <float.h>

/* Below this pace it is getting nowhere. */
static const float JAMMED_PACE = 0.15f;

/* Within this many radii of its place, nothing farther on matters. */
static const float LAST_STEPS = 4;

/* Any direction will do that few doors and corridors lie square to. */
static const lam_vec2 FAVOURED_WAY = {0.8f, 0.6f};

/* What one that is pushed by a player or a crate passes on to those behind it. */
static const float RANK_FROM_PASSIVE = 2;

/* The impatience at which one that stands cornered breaks out. It then goes on from 1 down to this.
 */
static const float BREAKING_OUT = 0.5f;
/* And that down to which it has the right of way. */
static const float INSISTING = 0.8f;

/* To the right, by an angle whose half has this tangent. */
static lam_vec2 turn_right(lam_vec2 way, float tangent) {
    const lam_vec2 turn = {1 - tangent * tangent, -2 * tangent};
    return lam_vec2_rotate(way, lam_vec2_scale(turn, 1 / (1 + tangent * tangent)));
}

/* Up while a condition holds, and otherwise down; from 0 to 1. */
static float ramp(float value, bool rises, float rise, float fall) {
    return crowd_share(value + (float)rises * (rise + fall) - fall);
}

static bool stands_by_wall(const crowd_look *look) {
    return !look->moving && look->walled && look->state->role != LAM_CROWD_BESIDE;
}

/* It must make way, and is pressed so squarely into the walls that it cannot. */
static bool is_cornered(const crowd_look *look) {
    const float least = JAMMED_PACE * look->agent->speed;
    return stands_by_wall(look) && look->state->inherited > 0 &&
           lam_vec2_dot(look->yielding, look->off_walls) < -CROWD_STILL * look->agent->speed &&
           lam_vec2_length_squared(look->agent->body.velocity) < least * least;
}

/* Backing away only wedges it into the bend of a passage. So for a moment it takes the right of
 * way, and slips out sideways. */
static void break_out(const crowd_look *look) {
    lam_crowd_state *state = look->state;
    const lam_vec2 across = lam_vec2_perpendicular(lam_vec2_normalize(look->survey->throng));
    const lam_vec2 open = state->impatience < 1 ? state->intent : look->off_walls;
    const float side = lam_vec2_dot(across, open) < 0 ? -1 : 1;
    state->planned =
        lam_vec2_subtract(lam_vec2_scale(across, side * look->agent->speed), look->wanted);
    state->jammed = 0;
    if (state->impatience > INSISTING) {
        state->rank += CROWD_MOST_EARNED_RANK;
        state->inherited = 0;
    }
}

static void note_progress(const crowd_look *look, lam_vec2 ahead, lam_vec2 turned, float seconds) {
    lam_crowd_state *state = look->state;
    const lam_crowd_agent *agent = look->agent;
    const float beats = seconds * look->per_beat;
    const float least = CROWD_STILL * agent->speed;
    const float speed = lam_vec2_dot(look->wanted, ahead);
    const bool trying = speed > least;
    const float made_good = lam_vec2_dot(agent->body.velocity, ahead) / lam_max(speed, least);
    const float progress =
        trying ? lam_clamp(made_good, -1, 1) : (float)(state->role != LAM_CROWD_BESIDE);
    state->pace += (progress - state->pace) * crowd_share(beats * PACE_RATE);
    state->jammed =
        (look->survey->jammed + seconds) *
        (float)(state->pace < (state->role == LAM_CROWD_BESIDE ? SETTLED_BELOW : JAMMED_PACE));

    const lam_vec2 hindrance =
        lam_vec2_subtract(look->yielding, lam_vec2_scale(look->survey->throng, agent->speed));
    state->queueing = trying & (lam_vec2_dot(hindrance, ahead) < -least);
    const bool held_up =
        look->survey->obstructed & (lam_vec2_dot(agent->body.velocity, turned) < HELD_UP * speed);
    const bool cornered = is_cornered(look);
    state->impatience = ramp(state->impatience, held_up | cornered, IMPATIENCE_RISE * beats,
                             IMPATIENCE_FALL * beats);
    state->impatience = cornered && state->impatience > BREAKING_OUT ? 1 : state->impatience;
    state->urgency =
        ramp(state->urgency, state->pace < URGENT_PACE, URGENCY_RISE * beats, URGENCY_FALL * beats);
}

/* Two files that meet in a gap must agree which goes first, and keep to that until it is through.
 * So among those who are held up, rank goes by the direction of the goal, which a file shares.
 * Where that leaves a knot, they draw lots from time to time. */
static void take_rank(const crowd_look *look, float seconds) {
    lam_crowd_state *state = look->state;
    const lam_crowd_agent *agent = look->agent;
    const float draws = state->jammed * look->per_beat / LUCK_BEATS;
    if (draws >= 1 && draws - floorf(draws) < seconds * look->per_beat / LUCK_BEATS) {
        const uint32_t lot = agent->body.id + (uint32_t)(crowd_share(state->luck) * 0x1p24f);
        state->luck = crowd_scatter(lot * (lot + 1));
    }
    state->luck = lam_min(state->luck, state->urgency);
    const float favour = (1 + lam_vec2_dot(lam_vec2_normalize(look->offset), FAVOURED_WAY)) / 2;
    const float on_the_way = MOVING_RANK + (look->walled ? WALL_RANK : 0) +
                             PACE_RANK * state->pace + URGENT_RANK * state->urgency * favour +
                             LUCK_RANK * state->luck;
    state->rank = agent->priority * CROWD_RANK_PER_PRIORITY + (look->moving ? on_the_way : 0);

    /* One that must make way needs those behind it to make way in turn. */
    const float highest = look->survey->highest;
    const float lost = RANK_LOST + PRIORITY_LOST * lam_max(highest - CROWD_MOST_EARNED_RANK, 0);
    state->inherited =
        highest > CROWD_PASSIVE_RANK / 2 ? RANK_FROM_PASSIVE : lam_max(highest - lost, 0);
}

/* It looks as far as it can while keeping only a few in view: far in the open, and near in a
 * throng, where nothing far matters yet. */
static void adjust_sight(const crowd_look *look) {
    lam_crowd_state *state = look->state;
    const float room = lam_clamp((NEIGHBOURS_SEEN - look->survey->seen) / 8, -0.5f, 0.75f);
    /* One that is slow to stop plans seldom, and goes many radii meanwhile. */
    const float radius = look->agent->body.radius;
    const float momentum = lam_max(look->agent->speed * look->beat - radius, 0);
    const float growth = radius + (look->survey->seen <= 1 ? HORIZON_IN_BEATS * momentum : 0);
    state->sight = lam_clamp(state->sight + room * (growth + state->sight), 0,
                             look->agent->speed * crowd_horizon(look));
}

static void settle_beside_goal(crowd_look *look) {
    lam_crowd_state *state = look->state;
    if (state->role == LAM_CROWD_BESIDE &&
        ((!look->survey->taken && !lami_crowd_is_in_gathering(look)) ||
         lami_crowd_is_goal_vacant(look))) {
        state->role = LAM_CROWD_BOUND;
    } else if (look->survey->taken && state->role != LAM_CROWD_BESIDE &&
               look->distance > look->agent->reach && !lami_crowd_is_goal_vacant(look)) {
        state->role = LAM_CROWD_BESIDE;
        state->jammed = 0;
        state->pace = 1;
    }
}

static void swerve(const crowd_look *look, float far, float seconds) {
    lam_crowd_state *state = look->state;
    const lam_crowd_agent *agent = look->agent;
    const float openness = crowd_share(state->sight / (THRONG_SIGHT * agent->body.radius));
    const float keenness = look->moving ? SWERVE_GAIN * openness * far * (1 - state->impatience)
                           : state->role == LAM_CROWD_BESIDE ? 0
                                                             : STANDING_SWERVE;
    const lam_vec2 needed =
        lam_vec2_limit(lam_vec2_scale(look->survey->swerve, keenness), agent->speed);
    state->swerve =
        lam_vec2_advance(state->swerve, lam_vec2_subtract(needed, state->swerve),
                         crowd_share(seconds * look->per_beat *
                                     (look->moving ? SWERVE_RATE : STANDING_SWERVE_RATE)));
}

void lami_crowd_plan(crowd_look *look, float seconds) {
    lam_crowd_state *state = look->state;
    const crowd_survey *survey = look->survey;
    const float speed = lam_vec2_length(look->wanted);
    const lam_vec2 ahead = lam_vec2_scale(look->wanted, 1 / lam_max(speed, FLT_MIN));
    const float far = crowd_share(look->distance / (LAST_STEPS * look->agent->body.radius));
    const lam_vec2 turned =
        turn_right(ahead, (state->impatience * (look->walled ? WALLED_TURN : IMPATIENT_TURN) +
                           crowd_share(1 - state->pace) * (float)state->queueing * THRONG_TURN) *
                              (look->touching ? 0 : far));
    note_progress(look, ahead, turned, seconds);
    swerve(look, far, seconds);

    /* Where all in a throng press the same way and get nowhere, it packs solid. So each holds back
     * from that drift and from the thick of it, but never so as to turn round. */
    lam_vec2 pressing =
        lam_vec2_advance(lam_vec2_scale(survey->drift, THRONG_DRIFT), survey->throng, THRONG_PUSH);
    pressing =
        lam_vec2_advance(pressing, ahead, lam_min(MOST_HOLDING - lam_vec2_dot(pressing, ahead), 0));
    lam_vec2 course =
        lam_vec2_advance(state->swerve,
                         lam_vec2_advance(turned, pressing,
                                          (look->moving ? crowd_share(state->pace) - 1 : 0) *
                                              (look->walled ? WALL_THRONG : 1)),
                         speed);
    if (look->moving) {
        course = lam_vec2_advance(course, turned,
                                  lam_max(LEAST_ONWARD * speed - lam_vec2_dot(course, turned), 0));
        course = lam_vec2_scale(course, speed / lam_max(lam_vec2_length(course), speed + FLT_MIN));
    }

    if (!look->moving) {
        /* One that is stepping aside does not start back until the other is past. */
        course = lam_vec2_advance(
            course, look->wanted,
            -crowd_share(ASIDE_FIRST * lam_vec2_length(state->swerve) / look->agent->speed));
    }
    state->planned = lam_vec2_subtract(course, look->wanted);

    take_rank(look, seconds);
    if (stands_by_wall(look) && state->impatience > BREAKING_OUT && !survey->obstructed) {
        break_out(look);
    }
    adjust_sight(look);
    settle_beside_goal(look);
    state->parting |= survey->parting;
}
