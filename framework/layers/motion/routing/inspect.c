/* Shows the way that an agent is taking, to the game and in the overlay. */
#include "trip.h"

static const lam_color PATH_COLOR = {90, 220, 130, 140};
static const lam_color SHORT_COLOR = {255, 160, 70, 180};

enum {
    MOST_CELLS_DRAWN = 2048 /* along a field */
};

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

/* A field has no path, so this walks it from cell to cell. */
static void draw_field_way(const lam_view *view, const lam_draw *draw) {
    const lam_flow *field = lami_routing_field_of(view);
    const lam_plane *plane = lam_world_plane(view->world);
    lam_vec2 at = view->body->position;
    for (uint32_t i = 0; field && i < MOST_CELLS_DRAWN; i++) {
        const lam_flow_reading reading = lam_flow_at(field, at);
        const lam_vec2 leg = lam_plane_offset(plane, at, reading.next);
        if (reading.status != LAM_PATH_FOUND || lam_vec2_length_squared(reading.direction) == 0 ||
            lam_vec2_length_squared(leg) == 0) {
            return;
        }
        lam_draw_line(draw, at, lam_vec2_add(at, leg), PATH_COLOR);
        at = reading.next;
    }
}

void lami_routing_draw(const lam_view *view, const lam_draw *draw) {
    draw_field_way(view, draw);
    const lam_path path = path_of(view);
    lam_path_draw(&path, lam_world_plane(view->world), draw,
                  path.status == LAM_PATH_FOUND ? PATH_COLOR : SHORT_COLOR);
    if (lami_routing_is_unreachable(view) && !((const motion_plan *)view->plan)->squad) {
        const lam_body *body = view->body;
        lam_draw_text(draw, lam_vec2_add(body->position, lam_vec2_make(body->radius, 0)),
                      SHORT_COLOR, "unreachable");
    }
}

static void outline_path(const lam_view *view, const routing_state *state, lam_outline_row *row,
                         const lam_outline *rows) {
    const lam_path path = path_of(view);
    if (path.status == LAM_PATH_PENDING || path.status == LAM_PATH_NONE) {
        lam_outline_add(rows, row, "searching for a path");
    } else if (path.count == 0 || state->mode == ROUTING_HALTED) {
        row->mark = LAM_OUTLINE_TROUBLE;
        lam_outline_add(rows, row, "%s",
                        path.count == 0 ? "there is no path"
                                        : "at the end of a path that falls short");
    } else {
        const uint32_t next = state->next < path.count ? state->next : path.count - 1;
        row->mark = path.status == LAM_PATH_FOUND ? row->mark : LAM_OUTLINE_TROUBLE;
        lam_outline_add(rows, row, "path %.1f long%s, leg %u of %u", (double)path.length,
                        path.status == LAM_PATH_FOUND ? "" : " that falls short", next,
                        path.count - 1);
    }
}

void lami_routing_outline(const lam_view *view, const lam_outline *rows) {
    const routing_plan *plan = ((const motion_plan *)view->plan)->routing;
    const routing_state *state = (const void *)(view->state + plan->state.offset);
    const lam_flow *field = lami_routing_field_of(view);
    lam_outline_row row = {"way", .mark = LAM_OUTLINE_LIVE};
    if (!*plan->ground) {
        return;
    }
    if (state->linking) {
        const lam_name *link = (const void *)(view->facts + plan->link.slot.offset);
        lam_outline_add(rows, &row, "on the link '%s'", lam_world_name_text(view->world, *link));
    } else if (state->mode == ROUTING_PATH || state->mode == ROUTING_HALTED) {
        outline_path(view, state, &row, rows);
    } else if (field && lam_flow_at(field, view->body->position).status == LAM_PATH_FOUND) {
        lam_outline_add(rows, &row, "flow field, cost %.1f from here",
                        (double)lam_flow_at(field, view->body->position).cost);
    } else {
        row.mark = state->mode == ROUTING_UNDECIDED ? LAM_OUTLINE_IDLE : row.mark;
        lam_outline_add(rows, &row, "%s",
                        state->mode == ROUTING_FIELD      ? "flow field"
                        : state->mode == ROUTING_ESCAPE   ? "straight runs, with no field to spare"
                        : state->mode == ROUTING_STRAIGHT ? "straight"
                                                          : "none needed");
    }
}

bool lami_routing_is_walled_off(const lam_view *view) {
    const lam_slot flag = ((const motion_plan *)view->plan)->routing->walled_off.slot;
    return flag.id != 0 && *(const bool *)(view->facts + flag.offset);
}

bool lami_routing_is_unreachable(const lam_view *view) {
    return *(const bool *)(view->facts +
                           ((const motion_plan *)view->plan)->routing->unreachable.slot.offset);
}
