#include <lamina/techniques/steer/walker.h>

/* Arriving counts on this share of the acceleration. The rest corrects sideways drift. */
static const float BRAKING_SHARE = 0.8f;

lam_handling lam_walker_handling(const lam_walker *walker, float response) {
    return (lam_handling){walker->top_speed, BRAKING_SHARE * walker->acceleration, response};
}

static lam_vec2 accelerate(const lam_walker *walker, lam_vec2 velocity, lam_vec2 wanted,
                           float seconds) {
    const lam_vec2 allowed = lam_vec2_limit(wanted, walker->top_speed);
    const lam_vec2 change = lam_vec2_subtract(allowed, velocity);
    return lam_vec2_add(velocity, lam_vec2_limit(change, walker->acceleration * seconds));
}

lam_stride lam_walker_drive(const lam_walker *walker, const lam_mover *mover,
                            const lam_course *course, float seconds) {
    const bool has_facing = course->facing.x != 0 || course->facing.y != 0;
    return (lam_stride){
        .velocity = accelerate(walker, mover->velocity, course->velocity, seconds),
        .steer = lam_steer_turn(mover->heading, has_facing ? course->facing : course->velocity,
                                walker->turn_rate, lam_max(course->response, seconds)),
    };
}

lam_mover lam_walker_step(const lam_walker *walker, const lam_plane *plane, lam_mover mover,
                          lam_stride controls, float seconds) {
    const float turn = lam_clamp(controls.steer, -1, 1) * walker->turn_rate * seconds;
    mover.heading = lam_angle_wrap(mover.heading + turn);
    mover.velocity = accelerate(walker, mover.velocity, controls.velocity, seconds);
    mover.position =
        lam_plane_wrap(plane, lam_vec2_advance(mover.position, mover.velocity, seconds));
    return mover;
}
