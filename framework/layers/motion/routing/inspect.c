/* Shows the way that an agent is taking, to the game and in the overlay. */
#include "trip.h"

static const lam_color PATH_COLOR = {90, 220, 130, 140};
static const lam_color SHORT_COLOR = {255, 160, 70, 180};

static lam_path path_of(const lam_view *view) {
    const routing_plan *plan = ((const motion_plan *)view->plan)->routing;
    const routing_state *state = (const routing_state *)(view->state + plan->state.offset);
    return *plan->ground && (state->mode == ROUTING_PATH || state->mode == ROUTING_HALTED)
               ? lam_path_queue_path((*plan->ground)->parts.queue, view->agent.index).path
               : (lam_path){LAM_PATH_NONE};
}

lam_path lam_navigation_path(const lam_world *world, lam_agent agent) {
    lam_view view;
    return lam_agent_view(world, agent, lam_motion_layer(), &view) ? path_of(&view)
                                                                   : (lam_path){LAM_PATH_NONE};
}

void lami_routing_draw(const lam_view *view, const lam_draw *draw) {
    const lam_path path = path_of(view);
    lam_path_draw(&path, lam_world_plane(view->world), draw,
                  path.status == LAM_PATH_FOUND ? PATH_COLOR : SHORT_COLOR);
    const routing_plan *plan = ((const motion_plan *)view->plan)->routing;
    if (*(const bool *)(view->facts + plan->unreachable.slot.offset) &&
        !((const motion_plan *)view->plan)->squad) {
        const lam_body *body = view->body;
        lam_draw_text(draw, lam_vec2_add(body->position, lam_vec2_make(body->radius, 0)),
                      SHORT_COLOR, "unreachable");
    }
}
