/* Shows an agent's goal, its aim and the drive that wins. */
#include "plan.h"

static const lam_color GOAL_COLOR = {90, 220, 130, 200};
static const lam_color STUCK_COLOR = {255, 90, 70, 255};
static const lam_color AIM_COLOR = {255, 210, 80, 140};
static const lam_color DRIVE_COLOR = {110, 190, 255, 220};

static const float VELOCITY_ARROW_SECONDS = 0.5f;
static const float THROTTLE_ARROW_RADII = 3;

/* The image of a point that is nearest to the agent, so that no line crosses the whole plane. */
static lam_vec2 nearest_image(const lam_view *view, lam_vec2 point) {
    const lam_vec2 position = view->body->position;
    return lam_vec2_add(position, lam_plane_offset(lam_world_plane(view->world), position, point));
}

static void draw_goal(const lam_view *view, const lam_draw *draw) {
    const motion_plan *plan = view->plan;
    lam_goal goal;
    lam_signal_read(view->world, view->agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal));
    const char *kind = lami_motion_goal_text(goal.kind);
    if (goal.kind == LAM_GOAL_NONE || kind == NULL) {
        return;
    }
    const bool arrived = *(const bool *)(view->facts + plan->arrived.slot.offset);
    const bool stuck = *(const bool *)(view->facts + plan->stuck.slot.offset);
    const lam_color color = stuck ? STUCK_COLOR : GOAL_COLOR;
    const lam_body *body = view->body;
    if (motion_has_position(goal.kind)) {
        const lam_vec2 place = nearest_image(view, goal.position);
        lam_draw_line(draw, body->position, place, color);
        lam_draw_circle(draw, place, lam_or_default(goal.distance, body->radius / 2), color);
    }
    lam_draw_text(draw, lam_vec2_add(body->position, lam_vec2_make(body->radius, body->radius)),
                  color, "%s%s%s", kind, arrived ? ": arrived" : "", stuck ? ": stuck" : "");
}

static void draw_model(const lam_view *view, const lam_draw *draw) {
    const motion_plan *plan = view->plan;
    if (plan->lookahead.room) {
        const void *kept = view->state + plan->lookahead.plan.offset;
        lam_lookahead_draw(kept, view->body->position, draw);
    }
    if (plan->model->draw) {
        const void *state = plan->model->state ? view->state + plan->model_state.offset : NULL;
        plan->model->draw(view, plan->model_plan, state, draw);
    }
}

void lami_motion_draw(const lam_view *view, const lam_draw *draw) {
    const lam_body *body = view->body;
    lami_routing_draw(view, draw);
    if (((const motion_plan *)view->plan)->squad) {
        lami_squad_draw(view, draw);
        return;
    }
    draw_goal(view, draw);
    draw_model(view, draw);

    lam_aim aim;
    if (lam_signal_read(view->world, view->agent, LAM_SIGNAL_AIM, LAM_PAYLOAD(aim)).source !=
        NULL) {
        lam_draw_line(draw, body->position, nearest_image(view, aim.position), AIM_COLOR);
    }

    const lam_drive drive = lam_agent_drive(view->world, view->agent);
    const lam_vec2 push = lam_vec2_advance(lam_vec2_scale(drive.velocity, VELOCITY_ARROW_SECONDS),
                                           lam_vec2_from_angle(body->heading),
                                           drive.throttle * THROTTLE_ARROW_RADII * body->radius);
    if (lam_vec2_length_squared(push) > 0) {
        lam_draw_arrow(draw, body->position, lam_vec2_add(body->position, push), DRIVE_COLOR);
    }
}
