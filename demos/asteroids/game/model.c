#include "model.h"

model_ship model_gauntlet_ship(void) {
    return (model_ship){
        .radius = 20, .thrust = 480, .drag = 80, .top_speed = 240, .turn_rate = LAM_PI};
}

model_gun model_gauntlet_gun(void) {
    return (model_gun){.reload_ticks = MODEL_TICK_RATE / 10,
                       .most_shots = 8,
                       .life_ticks = MODEL_TICK_RATE,
                       .speed = 800,
                       .barrels = 1,
                       .hits = 1};
}

model_motion model_steer_ship(const model_ship *ship, model_motion motion, float thrust,
                              float turn) {
    motion.heading =
        lam_angle_wrap(motion.heading + model_lever(turn) * ship->turn_rate * MODEL_TICK);
    const lam_vec2 pushed = lam_vec2_advance(motion.velocity, lam_vec2_from_angle(motion.heading),
                                             model_lever(thrust) * ship->thrust * MODEL_TICK);
    const float speed = lam_vec2_length(pushed);
    const float kept = lam_clamp(speed - ship->drag * MODEL_TICK, 0, ship->top_speed);
    motion.velocity = kept > 0 ? lam_vec2_scale(pushed, kept / speed) : lam_vec2_make(0, 0);
    return motion;
}

lam_vec2 model_steer_saucer(const model_saucer *saucer, lam_vec2 velocity, lam_vec2 move) {
    const lam_vec2 share =
        lam_vec2_limit(lam_vec2_make(model_lever(move.x), model_lever(move.y)), 1);
    const lam_vec2 change = lam_vec2_subtract(lam_vec2_scale(share, saucer->top_speed), velocity);
    return lam_vec2_add(velocity, lam_vec2_limit(change, saucer->acceleration * MODEL_TICK));
}

model_motion model_muzzle(const model_gun *gun, model_motion shooter, float radius,
                          uint32_t barrel) {
    const lam_plane plane = model_plane();
    const lam_vec2 nose =
        lam_vec2_advance(shooter.position, lam_vec2_from_angle(shooter.heading), radius);
    const float from_middle = (float)barrel - (float)(gun->barrels - 1) / 2;
    const float heading = shooter.heading + from_middle * gun->spread;
    return (model_motion){lam_plane_wrap(&plane, nose),
                          lam_vec2_scale(lam_vec2_from_angle(heading), gun->speed), heading};
}

lam_vec2 model_move(lam_vec2 position, lam_vec2 velocity, uint32_t ticks) {
    const lam_plane plane = model_plane();
    return lam_plane_wrap(&plane, lam_vec2_advance(position, velocity, (float)ticks * MODEL_TICK));
}

float model_sweep(model_motion shot, model_motion target, float radius) {
    const lam_plane plane = model_plane();
    const lam_vec2 offset = lam_plane_offset(&plane, shot.position, target.position);
    const lam_vec2 velocity = lam_vec2_subtract(target.velocity, shot.velocity);
    return lam_plane_time_to_impact(&plane, offset, lam_vec2_scale(velocity, MODEL_TICK), radius,
                                    1);
}

lam_vec2 model_fragment(lam_vec2 velocity, uint32_t fragment) {
    const lam_vec2 turn = lam_vec2_from_angle(((float)fragment - 1) * MODEL_SPLIT_ANGLE);
    return lam_vec2_scale(lam_vec2_rotate(velocity, turn), MODEL_SPLIT_SPEEDUP);
}
