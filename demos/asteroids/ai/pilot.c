#include "pilot.h"

#include <lamina/layers/location/maps.h>

/* Where is it dangerous, and where is there room? */
static const lam_body_feed hazards[] = {
    {"rock saucer", {.radius = 15, .reach = 45}},
    {"bolt", {.radius = 15, .reach = 30}},
    {"planet", {.reach = 60}},
};

lam_status pilot_register(lam_world *world, lam_vec2 field) {
    const lam_map_def danger = {
        .name = "danger",
        .influence = {.kind = LAM_INFLUENCE_DANGER, .size = field, .cell_size = 40, .horizon = 3},
        .interval = 0.15f,
        .bodies = hazards,
        .body_count = LAM_COUNT(hazards),
    };
    const bool is_done = lam_location_add_map(world, &danger) &&
                         foresight_register(world) == LAM_OK && gunner_register(world) == LAM_OK;
    return is_done ? LAM_OK : lam_world_error(world)->status;
}

/* An act may give, as its amount, the radians by which it can be off. */
bool pilot_is_on_target(const lam_act *shot, float heading) {
    return shot->amount == 0 ||
           fabsf(lam_angle_wrap(heading - lam_vec2_angle(shot->direction))) <= shot->amount;
}
