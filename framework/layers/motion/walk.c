/* Carries out a walker's drive, in place of a game's physics. */
#include "walking.h"

#include <lamina/layers/motion/walk.h>

enum {
    MOST_SLIDES = 3 /* a wall, the other wall of a corner, and one to spare */
};

/* A slide leans off its wall by this share of its length, so that rounding cannot stop it. */
static const float LEAN = 1e-3f;

/* How far it gets of `offset`. */
static lam_vec2 slide(const lam_world *world, const lam_body *body, lam_vec2 offset) {
    const lam_plane *plane = lam_world_plane(world);
    lam_vec2 made = {0, 0};
    for (int i = 0; i < MOST_SLIDES && lam_vec2_length_squared(offset) > 0; i++) {
        const lam_vec2 from = lam_plane_wrap(plane, lam_vec2_add(body->position, made));
        lam_hit hit;
        if (!lam_walls_sweep(lam_world_walls(world), plane, from, offset, body->radius, &hit)) {
            return lam_vec2_add(made, offset);
        }
        made = lam_vec2_advance(made, offset, hit.share);
        offset = lam_vec2_scale(offset, 1 - hit.share);
        offset = lam_vec2_advance(offset, hit.normal, -lam_vec2_dot(offset, hit.normal));
        offset = lam_vec2_advance(offset, hit.normal, LEAN * lam_vec2_length(offset));
    }
    return made;
}

lam_status lam_motion_walk(lam_world *world, lam_agent agent) {
    if (!lam_agent_exists(world, agent)) {
        return lam_world_report(world, LAM_STALE, "lam_motion_walk: the agent is gone");
    }
    lam_view view;
    if (!lam_agent_body(world, agent) || !lam_agent_view(world, agent, lam_motion_layer(), &view)) {
        return LAM_OK;
    }
    const motion_plan *plan = view.plan;
    if (!plan->walks) {
        return LAM_OK;
    }
    const walker_plan *own = plan->model_plan;
    const lam_drive drive = lam_agent_drive(world, agent);
    const float seconds = lam_world_tick_seconds(world);
    lam_body body = *view.body;
    const lam_vec2 made = slide(world, &body, lam_vec2_scale(drive.velocity, seconds));
    body.position = lam_plane_wrap(lam_world_plane(world), lam_vec2_add(body.position, made));
    body.velocity = lam_vec2_scale(made, 1 / seconds);
    body.spin = lam_clamp(drive.steer, -1, 1) * own->walker.turn_rate;
    body.heading = lam_angle_wrap(body.heading + body.spin * seconds);
    return lam_agent_set_body(world, agent, &body);
}
