#include <lamina/techniques/steer/walker.h>

lam_stride lam_walker_drive(const lam_walker *walker, const lam_mover *mover,
                            const lam_course *course, float seconds) {
    return (lam_stride){lam_walker_accelerate(walker, mover->velocity, course->velocity, seconds),
                        lam_walker_steer(walker, mover->heading, course, seconds)};
}

lam_mover lam_walker_step(const lam_walker *walker, const lam_plane *plane, lam_mover mover,
                          lam_stride controls, float seconds) {
    const float turn = lam_clamp(controls.steer, -1, 1) * walker->turn_rate * seconds;
    mover.heading = lam_angle_wrap(mover.heading + turn);
    mover.velocity = lam_walker_accelerate(walker, mover.velocity, controls.velocity, seconds);
    mover.position =
        lam_plane_wrap(plane, lam_vec2_advance(mover.position, mover.velocity, seconds));
    return mover;
}
