#include <lamina/techniques/steer/steering.h>

#include <lamina/techniques/steer/intercept.h>

/* Fleeing eases off over this last share of the way to the far side of a wrapping plane. */
static const float FAR_SIDE_SHARE = 0.125f;

static const float DEFAULT_WANDER_TURN_RATE = 1.5f;
static const float DEFAULT_WANDER_PERIOD = 1;

/* Seconds in which a wanderer comes most of the way round to where it is really going. */
static const float HEEDING_SECONDS = 0.3f;

/* Below this share of its speed it is held up, and at a standstill it turns at this rate. */
static const float HELD_UP_SHARE = 0.5f;
static const float HELD_UP_TURN_RATE = 4;

enum {
    MOST_BENDS = 64 /* in one call, so that a huge step cannot stall it */
};

const lam_table *lam_handling_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_handling, speed, LAM_FLOAT),
        LAM_FIELD(lam_handling, braking, LAM_FLOAT),
        LAM_FIELD(lam_handling, lag, LAM_FLOAT),
    };
    static const lam_table table = LAM_TABLE(lam_handling, fields);
    return &table;
}

float lam_handling_safe_speed(const lam_handling *handling, float distance) {
    if (distance <= 0) {
        return 0;
    }
    if (distance >= lam_handling_stopping_distance(handling, handling->speed)) {
        return handling->speed;
    }
    const float braking_term = handling->braking > 0 ? 2 * distance / handling->braking : 0;
    return 2 * distance / (handling->lag + sqrtf(handling->lag * handling->lag + braking_term));
}

float lam_steer_turn(float heading, lam_vec2 direction, float turn_rate, float seconds) {
    const float most = turn_rate * seconds;
    if (most <= 0 || (direction.x == 0 && direction.y == 0)) {
        return 0;
    }
    return lam_clamp(lam_angle_wrap(lam_vec2_angle(direction) - heading) / most, -1, 1);
}

static lam_vec2 along(lam_vec2 direction, float speed) {
    return lam_vec2_scale(lam_vec2_normalize(direction), speed);
}

lam_vec2 lam_steer_seek(const lam_plane *plane, lam_vec2 position, lam_vec2 target, float speed) {
    return along(lam_plane_offset(plane, position, target), speed);
}

/* Past half a lap "away" turns round, so full speed up to there would dither across that line. */
static float far_side_easing(float away, float wrap) {
    return wrap > 0 ? lam_clamp((1 - 2 * fabsf(away) / wrap) / FAR_SIDE_SHARE, 0, 1) : 1;
}

static lam_vec2 ease_at_far_side(const lam_plane *plane, lam_vec2 away, lam_vec2 velocity) {
    return lam_vec2_make(velocity.x * far_side_easing(away.x, plane->wrap.x),
                         velocity.y * far_side_easing(away.y, plane->wrap.y));
}

lam_vec2 lam_steer_flee(const lam_plane *plane, lam_vec2 position, lam_vec2 threat, float speed) {
    const lam_vec2 away = lam_plane_offset(plane, threat, position);
    if (lam_vec2_length_squared(away) == 0) {
        return lam_vec2_make(speed, 0);
    }
    return ease_at_far_side(plane, away, along(away, speed));
}

lam_vec2 lam_steer_arrive(const lam_plane *plane, const lam_mover *mover, lam_vec2 target,
                          float tolerance, const lam_handling *handling) {
    const lam_vec2 offset = lam_plane_offset(plane, mover->position, target);
    const float distance = lam_vec2_length(offset);
    if (distance <= tolerance) {
        return lam_vec2_make(0, 0);
    }
    /* Sideways speed must be shed too. Diving in before that is what starts an orbit. */
    const lam_vec2 inward = lam_vec2_scale(offset, 1 / distance);
    const float sideways = fabsf(lam_vec2_cross(inward, mover->velocity));
    const float room = distance - lam_handling_stopping_distance(handling, sideways);
    return lam_vec2_scale(inward, lam_handling_safe_speed(handling, room));
}

/* The soonest that the gap could close. Neither can pass the other in that time, so a guess that
 * looks no further never points backward. */
static float closing_time(lam_vec2 offset, lam_vec2 velocity, float speed) {
    const float closing = speed + lam_vec2_length(velocity);
    return closing > 0 ? lam_vec2_length(offset) / closing : 0;
}

lam_vec2 lam_steer_pursue(const lam_plane *plane, lam_vec2 position, lam_vec2 target,
                          lam_vec2 target_velocity, float speed) {
    const lam_vec2 offset = lam_plane_offset(plane, position, target);
    const float time = closing_time(offset, target_velocity, speed);
    return along(lam_vec2_advance(offset, target_velocity, time), speed);
}

lam_vec2 lam_steer_evade(const lam_plane *plane, lam_vec2 position, lam_vec2 threat,
                         lam_vec2 threat_velocity, float speed) {
    const float threat_speed = lam_vec2_length(threat_velocity);
    if (threat_speed > speed) {
        /* The widest miss comes of running square to the path that the threat then seems to take.
         */
        const lam_vec2 away = lam_plane_offset(plane, threat, position);
        const float onward = speed / threat_speed;
        const float aside = sqrtf(1 - onward * onward);
        const lam_vec2 turn = {onward, lam_vec2_cross(threat_velocity, away) < 0 ? -aside : aside};
        const lam_vec2 escape = lam_vec2_rotate(lam_vec2_scale(threat_velocity, onward), turn);
        if (lam_vec2_dot(away, lam_vec2_subtract(threat_velocity, escape)) >= 0) {
            return ease_at_far_side(plane, away, escape);
        }
    }
    return lam_steer_flee(plane, position, threat, speed);
}

lam_vec2 lam_steer_intercept(const lam_plane *plane, lam_vec2 position, lam_vec2 target,
                             lam_vec2 target_velocity, float speed) {
    const lam_intercept_def def = {
        .position = position, .target = target, .target_velocity = target_velocity, .speed = speed};
    const lam_intercept meeting = lam_intercept_find(plane, &def);
    if (meeting.found && meeting.time > 0) {
        return lam_vec2_scale(meeting.direction, speed);
    }
    return lam_steer_pursue(plane, position, target, target_velocity, speed);
}

const lam_table *lam_wander_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_wander, heading, LAM_FLOAT),
        LAM_FIELD(lam_wander, turn, LAM_FLOAT),
        LAM_FIELD(lam_wander, remaining, LAM_FLOAT),
    };
    static const lam_table table = LAM_TABLE(lam_wander, fields);
    return &table;
}

lam_vec2 lam_steer_wander(lam_wander *wander, const lam_wander_def *def, lam_random *random,
                          float speed, float seconds) {
    const float turn_rate = lam_or_default(def->turn_rate, DEFAULT_WANDER_TURN_RATE);
    const float period = lam_or_default(def->period, DEFAULT_WANDER_PERIOD);
    for (int bend = 0; bend < MOST_BENDS && seconds > 0; bend++) {
        if (wander->remaining <= 0) {
            wander->turn = lam_random_range(random, -turn_rate, turn_rate);
            wander->remaining = period * lam_random_range(random, 0.5f, 1.5f);
        }
        const float spent = lam_min(seconds, wander->remaining);
        wander->heading = lam_angle_wrap(wander->heading + wander->turn * spent);
        wander->remaining -= spent;
        seconds -= spent;
    }
    return lam_vec2_scale(lam_vec2_from_angle(wander->heading), speed);
}

void lam_wander_heed(lam_wander *wander, lam_vec2 outcome, float speed, float seconds) {
    if (!(speed > 0)) {
        return;
    }
    const lam_vec2 forward = lam_vec2_from_angle(wander->heading);
    const float held_up = lam_clamp(1 - lam_vec2_length(outcome) / (HELD_UP_SHARE * speed), 0, 1);
    const float error = lam_atan2(lam_vec2_cross(forward, outcome), lam_vec2_dot(forward, outcome));
    /* Each wall of a corner would turn it toward the other, so there it keeps to the way that it is
     * bending, which the first wall has set. */
    if (held_up == 0 && error * wander->turn < 0 &&
        fabsf(error) > fabsf(wander->turn) * HEEDING_SECONDS) {
        wander->turn = -wander->turn;
    }
    const float escape = wander->turn < 0 ? -HELD_UP_TURN_RATE : HELD_UP_TURN_RATE;
    const float heeded = error * (1 - lam_exp(-seconds / HEEDING_SECONDS));
    wander->heading = lam_angle_wrap(wander->heading + lam_lerp(heeded, escape * seconds, held_up));
    wander->remaining = lam_max(wander->remaining, held_up * HEEDING_SECONDS);
}
