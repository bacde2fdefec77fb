/* Driving at a crawl: stopping after a spin, turning round, backing out, and making for a place. */
#include "driver.h"

/* Radians from the way that it should go: beyond the first it turns round, beyond the second either
 * way will do, and within the third it has done. */
static const float TURN_BEGINS = 1.4f;
static const float TURN_IS_OPEN = 2.5f;
static const float TURN_ENDS = 0.6f;

static const float TURNING_GRIP = 0.6f; /* the share that it uses on full lock */
static const float STANDSTILL = 0.5f;
static const float SCRAPING = 0.3f; /* of the turn that full lock gives: a wall holds it straight */
static const float STALL_SECONDS = 0.7f;

/* Each try backs for longer, in a cycle, so that no trap meets the same attempt twice running. */
static const float BACKING_SECONDS = 1.1f;
static const float BACKING_PER_TRY = 0.45f;
static const float LONGEST_BACKING = 3.5f;
static const uint32_t TRIES_IN_A_CYCLE = 5;
static const float BACKING_GAIN = 3; /* locks for each radian to go */

static const float SIDESTEP_IN_WIDTHS = 3;
static const float DETOUR_IN_LENGTHS = 2; /* past where it was blocked */

static const float HEADING_RATE = 3; /* a second, with no road */

const lam_table *lam_driving_state_table(void) {
    static const lam_field place_fields[] = {
        LAM_FIELD(lam_driving_place, middle, LAM_BOOL),
        LAM_FIELD(lam_driving_place, side, LAM_FLOAT),
        LAM_FIELD(lam_driving_place, offset, LAM_FLOAT),
        LAM_FIELD(lam_driving_place, bounded, LAM_BOOL),
        LAM_FIELD(lam_driving_place, least, LAM_FLOAT),
        LAM_FIELD(lam_driving_place, most, LAM_FLOAT),
    };
    static const lam_table place_table = LAM_TABLE(lam_driving_place, place_fields);
    static const lam_field fields[] = {
        LAM_FIELD_STRUCT(lam_driving_state, held, &place_table),
        LAM_FIELD(lam_driving_state, in_refuge, LAM_BOOL),
        LAM_FIELD(lam_driving_state, origin, LAM_FLOAT),
        LAM_FIELD(lam_driving_state, turn, LAM_FLOAT),
        LAM_FIELD(lam_driving_state, stalled, LAM_FLOAT),
        LAM_FIELD(lam_driving_state, backing, LAM_FLOAT),
        LAM_FIELD(lam_driving_state, blocked_at, LAM_FLOAT),
        LAM_FIELD(lam_driving_state, sidestep, LAM_FLOAT),
        LAM_FIELD(lam_driving_state, detour, LAM_FLOAT),
        LAM_FIELD(lam_driving_state, tries, LAM_UINT32),
        LAM_FIELD(lam_driving_state, doubt, LAM_FLOAT),
        LAM_FIELD(lam_driving_state, straining, LAM_FLOAT),
        LAM_FIELD(lam_driving_state, best_share, LAM_FLOAT),
        LAM_FIELD(lam_driving_state, asked, LAM_FLOAT),
        LAM_FIELD(lam_driving_state, velocity, LAM_VEC2),
    };
    static const lam_table table = LAM_TABLE(lam_driving_state, fields);
    return &table;
}

const lam_table *lam_driving_report_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_driving_report, speed, LAM_FLOAT),
        LAM_FIELD(lam_driving_report, excess, LAM_FLOAT),
        LAM_FIELD(lam_driving_report, error, LAM_FLOAT),
        LAM_FIELD(lam_driving_report, to_edge, LAM_FLOAT),
        LAM_FIELD(lam_driving_report, sliding, LAM_BOOL),
        LAM_FIELD(lam_driving_report, turning, LAM_BOOL),
        LAM_FIELD(lam_driving_report, reversing, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(lam_driving_report, fields);
    return &table;
}

static float turning_radius(const lam_car *car) {
    const lam_vec2 wheel = lam_vec2_from_angle(car->lock);
    return car->wheelbase * wheel.x / wheel.y;
}

static float turning_speed(const car_feel *feel) {
    return sqrtf(TURNING_GRIP * feel->grip * turning_radius(feel->car));
}

/* Once it is slow and has chosen a way to turn round, it keeps to it. Returns the radians still to
 * go. */
static float choose_turn(const car_feel *feel, const car_wish *wish, lam_driving_state *state) {
    const float size = fabsf(wish->bearing);
    if (size < TURN_ENDS) {
        state->turn = 0;
    } else if (size < TURN_BEGINS) {
        state->turn = state->turn != 0 ? car_sign(wish->bearing) : 0;
    } else if (state->turn == 0 || feel->speed > 2 * turning_speed(feel)) {
        /* A wall may stand on the side that looks the roomier. */
        const float open = state->tries % 3 == 2 ? -wish->roomier : wish->roomier;
        state->turn = size > TURN_IS_OPEN ? open : car_sign(wish->bearing);
    }
    return wish->bearing * state->turn < 0 ? wish->bearing + state->turn * LAM_TAU : wish->bearing;
}

static void note_block(const car_feel *feel, const car_wish *wish, lam_driving_state *state) {
    const float side = state->sidestep != 0 ? -car_sign(state->sidestep) : wish->roomier;
    state->tries++;
    state->turn = 0;
    state->detour = DETOUR_IN_LENGTHS * feel->car->length;
    if (fabsf(wish->bearing) < TURN_BEGINS) {
        /* Twice to each side, as one try may not take it far enough over. */
        const bool keeps = state->sidestep != 0 && state->tries % 2 == 0;
        state->sidestep = keeps ? state->sidestep : side * SIDESTEP_IN_WIDTHS * feel->car->width;
    }
}

static void choose_gear(const car_feel *feel, const car_wish *wish, float to_go,
                        lam_driving_state *state) {
    if (feel->overruled || wish->speed < 1.5f * car_metres(feel, STANDSTILL)) {
        state->stalled = state->backing = 0;
        return;
    }
    const float way = state->backing > 0 ? -1.0f : 1.0f;
    const float headway =
        lam_min(0.75f * wish->speed, 2 * car_metres(feel, STANDSTILL)); /* less is shoving */
    const bool stands =
        feel->speed < 2 * car_metres(feel, STANDSTILL) && feel->forward * way < headway;
    const float pick_up = lam_min(feel->grip, feel->car->limits.drive);
    const bool scrapes =
        state->turn != 0 && state->backing == 0 && feel->forward > 0 &&
        feel->speed < 1.5f * turning_speed(feel) &&
        state->turn * feel->spin * turning_radius(feel->car) < SCRAPING * feel->forward;
    state->stalled = stands || scrapes ? state->stalled + feel->seconds : 0;
    const bool blocked =
        state->stalled > STALL_SECONDS + 2 * car_metres(feel, STANDSTILL) / pick_up;
    if (state->backing > 0) {
        state->backing += feel->forward < car_metres(feel, STANDSTILL) ? feel->seconds : 0;
        const float least =
            BACKING_SECONDS + BACKING_PER_TRY * (float)(state->tries % TRIES_IN_A_CYCLE);
        const bool clear = state->backing > least && !wish->cramped &&
                           (fabsf(to_go) < TURN_BEGINS || state->backing > 2 * least);
        /* The last tries of a cycle may use the verge. */
        const bool at_edge =
            wish->brink && state->backing > BACKING_SECONDS && state->tries % TRIES_IN_A_CYCLE < 3;
        if (blocked || clear || at_edge || state->backing > LONGEST_BACKING) {
            state->stalled = state->backing = 0;
        }
    } else if (blocked) {
        note_block(feel, wish, state);
        state->stalled = 0;
        state->backing = feel->seconds;
    } else if (wish->cramped && state->tries == 0 && feel->forward > car_metres(feel, STANDSTILL) &&
               feel->speed < 1.5f * turning_speed(feel)) {
        state->backing = feel->seconds;
    }
}

static lam_car_controls back_up(const car_feel *feel, float to_go) {
    const float steer = lam_clamp(-BACKING_GAIN * to_go, -1, 1);
    if (feel->forward > car_metres(feel, STANDSTILL)) {
        return (lam_car_controls){-steer, -1};
    }
    const float speed = lam_min(turning_speed(feel), feel->car->reverse_speed);
    const float push = (speed - feel->speed) / (2 * feel->response * feel->car->limits.drive);
    return (lam_car_controls){steer, lam_clamp(push, -1, 1), LAM_CAR_REVERSE};
}

lam_driving_command lami_car_manoeuvre(const car_feel *feel, const car_wish *wish,
                                       lam_driving_state *state) {
    const float to_go = choose_turn(feel, wish, state);
    choose_gear(feel, wish, to_go, state);
    const float gained =
        state->backing > 0 && state->tries > 0 ? feel->forward : lam_max(feel->forward, 0);
    state->detour = lam_max(state->detour - gained * feel->seconds, 0);
    if (state->detour == 0) {
        state->sidestep = 0;
        state->tries = 0;
    }

    lam_driving_command command = {.direction = lam_vec2_from_angle(feel->course + wish->bearing)};
    const float speed = state->turn != 0 ? lam_min(wish->speed, turning_speed(feel)) : wish->speed;
    if (state->backing > 0) {
        command.controls = back_up(feel, to_go);
    } else if (feel->speed > 4 * car_metres(feel, STANDSTILL) && feel->forward < feel->speed / 2) {
        command.controls = (lam_car_controls){0, -1}; /* it has spun, or rolls backward */
    } else if (state->turn != 0 && feel->speed > 2 * turning_speed(feel)) {
        command.controls = lami_car_work(feel, 0, speed, speed);
    } else {
        const float sharpest = 1 / turning_radius(feel->car);
        command.controls =
            lami_car_work(feel, state->turn != 0 ? state->turn * sharpest : wish->curvature, speed,
                          lam_min(speed, wish->rather));
    }
    command.report = (lam_driving_report){.speed = lam_min(speed, feel->car->limits.top_speed),
                                          .excess = lam_max(feel->speed - speed, 0),
                                          .to_edge = FLT_MAX,
                                          .sliding = lami_car_is_sliding(feel),
                                          .turning = state->turn != 0,
                                          .reversing = state->backing > 0};
    return command;
}

lam_driving_command lam_driving_head(const lam_driving_seat *seat, lam_vec2 velocity,
                                     float distance, lam_driving_state *state) {
    const car_feel feel = lami_car_feel(seat, seat->car);
    car_wish wish = {.speed = lam_vec2_length(velocity), .rather = FLT_MAX};
    if (wish.speed > 0) {
        const float aside = state->sidestep / (2 * seat->car->length);
        wish.bearing = lam_angle_wrap(lam_vec2_angle(velocity) + aside - feel.course);
    }
    wish.roomier = car_sign(wish.bearing);
    const float radius = turning_radius(seat->car);
    const float rate = lam_min(HEADING_RATE, 0.5f / feel.seconds);
    float bend = fabsf(wish.bearing) * rate / lam_max(feel.speed, rate * radius / 2);
    if (distance > 0) {
        /* The arc through the place. It slows for that, or it would circle it for ever. */
        const float arc = 2 * lam_sin(lam_min(fabsf(wish.bearing), LAM_PI / 2)) / distance;
        bend = lam_max(bend, arc);
        wish.cramped = arc * radius > 1 && fabsf(wish.bearing) > TURN_ENDS;
        const float allowed = sqrtf(TURNING_GRIP * feel.grip / lam_max(arc, 1e-9f));
        wish.speed = lam_min(wish.speed, lam_max(allowed, turning_speed(&feel)));
    }
    wish.curvature = wish.roomier * bend;
    return lami_car_manoeuvre(&feel, &wish, state);
}
