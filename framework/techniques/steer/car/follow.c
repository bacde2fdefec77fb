/* Keeping to a lane: how to get onto its path, and how fast the car may go meanwhile. */
#include "driver.h"

/* Rates, a second, at which it closes the last of a gap and takes up the course that closes it.
 * Below the least speed they go by distance, as the wheel could not keep up. */
static const float CLOSING_RATE = 2.4f;
static const float COURSE_RATE = 5;
static const float LEAST_SPEED = 8;

static const float REACHED = 0.5f;      /* metres from its path */
static const float LAST_RESORT = 0.05f; /* of its speed: too fast by this, it leaves its lane */
static const float SETTLING =
    0.6f; /* of a response's braking: how far below a lane's speed it returns to it */
static const float OVERSHOOT = 0.5f; /* metres past its path that it may drift, on the brakes */
static const float STEEPEST = 0.65f; /* radians at which it makes for its path */

/* Shares of its grip that it spends on moving over: the most, and the least in a bend or on the
 * brakes. */
static const float MOST_MOVING = 0.5f;
static const float LEAST_MOVING = 0.08f;
static const float MOVING_ON_BRAKES = 0.2f;

static const float LIMIT_BRAKING = 0.85f; /* the share of its grip that it counts on for a limit */
static const float THERE = 0.1f;          /* metres from a stop, at which it holds the brake */

static const float DEFAULT_VERGE = 0.5f;
static const float VERGE_SPEED =
    2.6f;                        /* seconds of the verge's grip: the most that it does there */
static const float ASKEW = 0.1f; /* radians from its path, beyond which it minds the edge */
static const float LEAST_ROOM = 0.5f;
static const float CRAWL = 5;
static const float ACROSS_THE_ROAD = 1; /* radians */

typedef struct bearings {
    lam_racetrack_section section;
    float left, right; /* room to each edge */
    float angle;       /* of its course from its path */
} bearings;

/* The course that closes the gap, and no faster than it can straighten up at the end. */
static float approach(const car_feel *feel, const car_path *path, float speed, float *rate) {
    const float straightening = car_sign(path->error) * path->lean;
    const float spare = lam_clamp(0.7f * (feel->grip - straightening),
                                  (path->squeezed ? MOVING_ON_BRAKES : LEAST_MOVING) * feel->grip,
                                  (path->slows ? MOVING_ON_BRAKES : MOST_MOVING) * feel->grip);
    const float closing = lam_min(CLOSING_RATE, 0.3f / feel->seconds);
    const float knee = spare / closing;
    const float root = sqrtf(knee * knee + 2 * spare * fabsf(path->error));
    const float angle = (root - knee) / speed;
    *rate = angle < STEEPEST ? spare / root : 0;
    return -car_sign(path->error) * lam_min(angle, STEEPEST);
}

static float curvature_for(const car_feel *feel, const car_path *path, float angle,
                           float *bearing) {
    const float speed = lam_max(feel->speed, car_metres(feel, LEAST_SPEED));
    float rate = 0;
    *bearing = lam_angle_wrap(approach(feel, path, speed, &rate) - angle);
    const lam_vec2 course = lam_vec2_from_angle(angle);
    const float gain = lam_min(COURSE_RATE, 0.6f / feel->seconds);
    float correction = (gain * *bearing - rate * course.y) / speed;

    /* Braking that is missed cannot be made up, so a correction gets what the brakes leave, or as
     * much as checks a drift in time. */
    const float braking = lam_clamp((feel->speed - path->speed) / feel->response, 0, feel->grip);
    const bool checks = correction * angle < 0;
    if (!checks || (braking > 0 && fabsf(angle) < STEEPEST)) {
        const float spare =
            car_spare(feel->grip, braking) - car_sign(correction) * path->curvature * speed * speed;
        const float drift = checks ? course.y * speed : 0;
        const float room = lam_max(-car_sign(angle) * path->error, 0) + car_metres(feel, OVERSHOOT);
        const float least = lam_max(MOVING_ON_BRAKES * feel->grip, drift * drift / (2 * room));
        const float ceiling = checks ? feel->grip : (MOST_MOVING + MOVING_ON_BRAKES) * feel->grip;
        const float most = lam_max(lam_min(spare, ceiling), least) / (speed * speed);
        correction = lam_clamp(correction, -most, most);
    }
    return path->curvature * lam_max(course.x, 0) + correction;
}

static float speed_for_limit(const car_feel *feel, const lam_driving_lane *lane, float lean) {
    const float limit = lam_max(lane->speed, 0);
    if (limit == 0 && lane->within < car_metres(feel, THERE)) {
        return 0;
    }
    const float effort = lam_min(lane->effort > 0 ? lane->effort : 1, LIMIT_BRAKING);
    const float braking = lam_max(effort * car_spare(feel->grip, lean), feel->grip / 4);
    const float left = lane->within - lam_max(feel->speed - limit, 0) * feel->response;
    return sqrtf(limit * limit + 2 * braking * lam_max(left, 0));
}

/* Slow enough to turn along the road before it runs out. */
static float speed_for_room(const car_feel *feel, const car_path *path, const bearings *at) {
    if (fabsf(at->angle) < ASKEW) {
        return FLT_MAX;
    }
    const float side = car_sign(at->angle);
    const float room = lam_max(lam_max(side > 0 ? at->left : at->right, -side * path->error),
                               car_metres(feel, LEAST_ROOM));
    const float bend = (1 - lam_cos(at->angle)) / room - side * path->curvature;
    return bend > 0 ? lam_max(sqrtf(feel->grip / bend), car_metres(feel, CRAWL)) : FLT_MAX;
}

static float seconds_to_edge(const car_feel *feel, const bearings *at) {
    if (at->left < 0 || at->right < 0) {
        return 0;
    }
    const float drift =
        feel->speed * lam_vec2_cross(at->section.direction, lam_vec2_from_angle(feel->course));
    return fabsf(drift) > 0.01f ? (drift > 0 ? at->left : at->right) / fabsf(drift) : FLT_MAX;
}

/* Its nose is about to leave the road, and there is road behind to back into. */
static bool is_cramped(const car_feel *feel, const bearings *at) {
    const float outward = lam_vec2_cross(at->section.direction, feel->facing);
    const float ahead = outward > 0 ? at->left : at->right;
    const float stop = feel->speed * feel->speed / (2 * feel->grip);
    return fabsf(at->angle) > ACROSS_THE_ROAD && fabsf(outward) > 0.7f &&
           ahead < feel->car->length / 2 * fabsf(outward) + stop;
}

static bool is_same_place(const lam_driving_place *first, const lam_driving_place *second) {
    return first->middle == second->middle && first->side == second->side &&
           first->offset == second->offset && first->bounded == second->bounded &&
           first->least == second->least && first->most == second->most;
}

/* How much too fast the car is for a path, if it were to use all of its grip. */
static float overrun(const car_feel *feel, const lam_driving_lane *lane, const car_path *path) {
    const float effort = lane->effort > 0 ? lam_min(lane->effort, 1) : 1;
    return feel->speed - path->speed / sqrtf(effort) - feel->grip * feel->response;
}

/* To turn in for a tighter path at the speed of a wider one ends on the grass. So it keeps to the
 * path that it has while that is the safer, or in the last resort takes the road's own line, and
 * slows toward the speed in `rather`. */
static car_path choose_path(const car_feel *feel, const lam_driving_lane *lane, lam_vec2 position,
                            float along, lam_driving_state *state, float *rather) {
    const float origin = state->origin;
    car_path best = lami_car_plan(feel, lane, position, along, &state->origin);
    const float slack = state->in_refuge ? -SETTLING * feel->grip * feel->response : 0;
    state->in_refuge = false;
    if (overrun(feel, lane, &best) <= slack) {
        state->held = fabsf(best.error) < car_metres(feel, REACHED) ? lane->place : state->held;
        return best;
    }
    *rather = best.speed;
    const lam_driving_place refuges[] = {state->held, {.middle = false}};
    const float beyond[] = {slack, LAST_RESORT * feel->speed};
    for (uint32_t i = 0; i < LAM_COUNT(refuges) && overrun(feel, lane, &best) > beyond[i]; i++) {
        if (!is_same_place(&refuges[i], i == 0 ? &lane->place : &state->held)) {
            lam_driving_lane other = *lane;
            other.place = refuges[i];
            float from = origin;
            const car_path path = lami_car_plan(feel, &other, position, along, &from);
            if (path.speed > best.speed) {
                best = path;
                state->in_refuge = true;
            }
        }
    }
    return best;
}

static lam_driving_lane with_sidestep(const lam_driving_lane *lane,
                                      const lam_driving_state *state) {
    lam_driving_lane chosen = *lane;
    if (state->sidestep != 0) {
        const float across = state->blocked_at + state->sidestep;
        chosen.place =
            (lam_driving_place){.middle = true, .bounded = true, .least = across, .most = across};
    }
    return chosen;
}

void lam_driving_draw(const lam_driving_seat *seat, const lam_driving_lane *lane,
                      lam_racetrack_spot spot, const lam_driving_state *state,
                      const lam_draw *draw) {
    lam_car believed = *seat->car;
    believed.limits.grip *= 1 - state->doubt;
    const car_feel feel = lami_car_feel(seat, &believed);
    lam_driving_lane chosen = with_sidestep(lane, state);
    chosen.place = state->in_refuge ? state->held : chosen.place;
    lami_car_draw_plan(&feel, &chosen, seat->motion.position, spot.along, state->origin, draw);
}

lam_driving_command lam_driving_follow(const lam_driving_seat *seat, const lam_driving_lane *lane,
                                       lam_racetrack_spot spot, lam_driving_state *state) {
    lam_car believed = *seat->car;
    believed.limits.grip *= 1 - state->doubt;
    const lam_car *car = &believed;
    car_feel feel = lami_car_feel(seat, car);
    bearings at = {lam_racetrack_section_at(lane->track, spot.along)};
    at.left = at.section.left - spot.across;
    at.right = at.section.right + spot.across;
    const float off = lam_clamp(-2 * lam_min(at.left, at.right) / car->width, 0, 1);
    feel.grip *= car_surface_grip(lane, spot, car->wheelbase, car->width / 2) *
                 lam_lerp(1, lam_or_default(lane->surface.verge, DEFAULT_VERGE), off);
    feel.grip = lam_max(feel.grip, 1e-3f * feel.tyres);

    float rather = FLT_MAX;
    const lam_driving_lane chosen = with_sidestep(lane, state);
    const car_path path =
        choose_path(&feel, &chosen, seat->motion.position, spot.along, state, &rather);
    at.angle = lam_angle_wrap(feel.course - lam_vec2_angle(path.direction));
    car_wish wish = {.speed = lam_min(path.speed, speed_for_room(&feel, &path, &at)),
                     .rather = rather,
                     .cramped = is_cramped(&feel, &at)};
    wish.curvature = curvature_for(&feel, &path, at.angle, &wish.bearing);
    const float tail = lam_vec2_cross(at.section.direction, feel.facing);
    wish.brink = off == 0 && fabsf(tail) > ASKEW &&
                 (tail > 0 ? at.right : at.left) < car->length / 2 * fabsf(tail);
    const bool faces_on = lam_vec2_dot(feel.facing, at.section.direction) > 0;
    wish.roomier = (at.left > at.right) == faces_on ? 1.0f : -1.0f;
    const float on_road = wish.speed;
    if (off == 1) {
        wish.speed =
            lam_min(wish.speed, lam_max(VERGE_SPEED * feel.grip, car_metres(&feel, CRAWL)));
    }
    if (off > 0) {
        wish.speed = lam_min(wish.speed, lam_max(path.speed * sqrtf(feel.grip / feel.tyres),
                                                 car_metres(&feel, CRAWL)));
    }
    const float unlimited = wish.speed;
    if (lane->limited) {
        wish.speed = lam_min(wish.speed, speed_for_limit(&feel, lane, path.lean));
    }
    if (lane->top_speed > 0) {
        wish.speed = lam_min(wish.speed, lane->top_speed);
    }

    const uint32_t tries = state->tries;
    lam_driving_command command = lami_car_manoeuvre(&feel, &wish, state);
    state->blocked_at = state->tries > tries ? spot.across : state->blocked_at;
    const lam_vec2 asked = {lam_min(command.controls.throttle, 0) * car->limits.grip,
                            wish.curvature * feel.speed * feel.speed};
    /* Only braking nearly straight, with all wheels on the road, is a fair test of the tyres. */
    const bool is_fair =
        lam_min(at.left, at.right) > car->width / 3 && fabsf(asked.y) < -asked.x / 2;
    lami_car_weigh_grip(&feel, seat->motion.velocity, is_fair ? lam_vec2_length(asked) : 0, state);
    command.restraint = wish.speed < unlimited ? LAM_RESTRAINT_LIMIT
                        : unlimited < on_road  ? LAM_RESTRAINT_VERGE
                        : on_road < path.speed ? LAM_RESTRAINT_ROOM
                                               : LAM_RESTRAINT_LINE;
    command.report.error = path.error;
    command.report.to_edge = seconds_to_edge(&feel, &at);
    return command;
}
