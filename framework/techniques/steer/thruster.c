#include <lamina/techniques/steer/thruster.h>

/* Arriving counts on this share of the thrust. The rest corrects sideways drift. */
static const float BRAKING_SHARE = 0.8f;

/* Thrust that is off the line of the error swings that line further from the nose. If it swung as
 * fast as the nose turns, the ship would spin for ever. So the throttle works over twice the
 * steering's response, and may swing the line at only a share of the turn rate. */
static const float THROTTLE_RESPONSES = 2;
static const float SWING_SHARE = 0.35f;

/* An error below these shares of the wanted and the top speed is not worth turning for. */
static const float CRUISE_TOLERANCE = 0.02f;
static const float REST_TOLERANCE = 1e-5f;

static lam_handling braking_with(const lam_thruster *thruster, float push, float turn) {
    return (lam_handling){thruster->top_speed, BRAKING_SHARE * push + thruster->drag,
                          turn / thruster->turn_rate};
}

/* With reverse, one end or the other is never more than a quarter turn from any line. */
static lam_handling braking_either_way(const lam_thruster *thruster) {
    return braking_with(thruster, lam_min(thruster->thrust, thruster->reverse), LAM_PI / 2);
}

/* Whether it stops from top speed sooner by counting on reverse than by turning round. */
static bool brakes_in_reverse(const lam_thruster *thruster) {
    if (thruster->reverse <= 0 || thruster->reverse >= thruster->thrust) {
        return thruster->reverse > 0;
    }
    const lam_handling reversing = braking_either_way(thruster);
    const lam_handling turning = braking_with(thruster, thruster->thrust, LAM_PI);
    return lam_handling_stopping_distance(&reversing, thruster->top_speed) <
           lam_handling_stopping_distance(&turning, thruster->top_speed);
}

lam_handling lam_thruster_handling(const lam_thruster *thruster, float response) {
    lam_handling handling = brakes_in_reverse(thruster)
                                ? braking_either_way(thruster)
                                : braking_with(thruster, thruster->thrust, LAM_PI);
    handling.lag += THROTTLE_RESPONSES * response;
    return handling;
}

static lam_vec2 after_drag(lam_vec2 velocity, float loss) {
    const float speed = lam_vec2_length(velocity);
    return speed > loss ? lam_vec2_scale(velocity, (speed - loss) / speed) : lam_vec2_make(0, 0);
}

/* The change of velocity that thrust must supply, given that drag will take `loss`. */
static lam_vec2 velocity_error(lam_vec2 velocity, lam_vec2 wanted, float wanted_speed, float loss) {
    if (wanted_speed == 0) {
        return lam_vec2_scale(after_drag(velocity, loss), -1);
    }
    return lam_vec2_subtract(lam_vec2_scale(wanted, 1 + loss / wanted_speed), velocity);
}

/* `push` is an acceleration along the nose, negative for backward. */
static float throttle_for(const lam_thruster *thruster, float push) {
    const float most = push >= 0 ? thruster->thrust : thruster->reverse;
    return most > 0 ? lam_clamp(push / most, -1, 1) : 0;
}

/* `bearing` is the error's angle from the nose, from 0 to pi. `help` is how much of the drag works
 * with the thrust, negative if it works against it. */
static bool reverse_is_quicker(const lam_thruster *thruster, float bearing, float error,
                               float help) {
    const float forward = thruster->thrust + help;
    const float backward = thruster->reverse + help;
    if (thruster->reverse <= 0 || backward <= 0 || forward <= 0) {
        return thruster->reverse > thruster->thrust;
    }
    const float turning_saved = (2 * bearing - LAM_PI) / thruster->turn_rate;
    return error / backward - error / forward < turning_saved;
}

lam_thrust lam_thruster_drive(const lam_thruster *thruster, const lam_mover *mover,
                              const lam_course *course, float seconds) {
    const float response = lam_max(course->response, seconds);
    const float settling = THROTTLE_RESPONSES * response;
    const lam_vec2 wanted = lam_vec2_limit(course->velocity, thruster->top_speed);
    const float wanted_speed = lam_vec2_length(wanted);
    const lam_vec2 error =
        velocity_error(mover->velocity, wanted, wanted_speed, thruster->drag * settling);
    const float size = lam_vec2_length(error);
    const lam_vec2 nose = lam_vec2_from_angle(mover->heading);
    const float ahead = lam_vec2_dot(nose, error);

    const bool has_facing = course->facing.x != 0 || course->facing.y != 0;
    const bool at_rest = size <= REST_TOLERANCE * thruster->top_speed;
    /* Against drag even a steady course needs the nose. */
    const bool on_course =
        at_rest || (thruster->drag == 0 && size <= CRUISE_TOLERANCE * wanted_speed);
    if (on_course || (has_facing && !course->move_first)) {
        return (lam_thrust){
            .steer = lam_steer_turn(mover->heading, course->facing, thruster->turn_rate, response),
            .throttle = at_rest ? 0 : throttle_for(thruster, ahead / settling),
            .facing = has_facing,
        };
    }

    const float aside = lam_vec2_cross(nose, error);
    float bearing = lam_atan2(aside, ahead);
    const bool slowing = lam_vec2_dot(error, mover->velocity) < 0;
    /* A gradual slowing is the start of a stop, however small each step of it looks, so it must
     * brake the way that the handling counted on. */
    const bool easing_off = slowing && lam_vec2_dot(wanted, mover->velocity) > 0;
    if ((!easing_off || brakes_in_reverse(thruster)) &&
        reverse_is_quicker(thruster, fabsf(bearing), size,
                           slowing ? thruster->drag : -thruster->drag)) {
        bearing -= bearing > 0 ? LAM_PI : -LAM_PI;
    }
    /* Whichever end it is turning, either may help on the way round. */
    float push = ahead / settling;
    const float swing = fabsf(push) * (fabsf(aside) / size) / size;
    const float most_swing = SWING_SHARE * thruster->turn_rate;
    if (swing > most_swing) {
        push *= most_swing / swing;
    }
    return (lam_thrust){
        .steer = lam_clamp(bearing / (thruster->turn_rate * response), -1, 1),
        .throttle = throttle_for(thruster, push),
    };
}

lam_mover lam_thruster_step(const lam_thruster *thruster, const lam_plane *plane, lam_mover mover,
                            lam_thrust controls, float seconds) {
    const float turn = lam_clamp(controls.steer, -1, 1) * thruster->turn_rate * seconds;
    mover.heading = lam_angle_wrap(mover.heading + turn);
    const float throttle = lam_clamp(controls.throttle, -1, 1);
    const float push = throttle * (throttle >= 0 ? thruster->thrust : thruster->reverse);
    const lam_vec2 pushed =
        lam_vec2_advance(mover.velocity, lam_vec2_from_angle(mover.heading), push * seconds);
    mover.velocity =
        lam_vec2_limit(after_drag(pushed, thruster->drag * seconds), thruster->top_speed);
    mover.position =
        lam_plane_wrap(plane, lam_vec2_advance(mover.position, mover.velocity, seconds));
    return mover;
}
