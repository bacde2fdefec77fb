/* Showing what a group has told its members. */
#include "plan.h"

static const lam_color label_color = {225, 170, 255, 255};
static const lam_color link_color = {225, 170, 255, 90};

static bool describe_member(const lam_view *view, uint32_t index, lam_member_info *info) {
    const strategy_plan *plan = view->plan;
    const roll *state = (const void *)(view->state + plan->roll.offset);
    if (index >= state->count || index >= plan->capacity) {
        return false;
    }
    const lam_world *world = view->world;
    const seat *member = (const seat *)(view->state + plan->seats.offset) + index;
    const lam_member_status status =
        member->status < LAM_MEMBER_REFUSED ? (lam_member_status)member->status : LAM_MEMBER_IDLE;
    *info = (lam_member_info){
        member->agent,
        lam_world_name_text(world, member->standing.role),
        lam_world_name_text(world, member->part.role),
        lam_world_name_text(world, member->order),
        is_resting(member, lam_world_tick(world)) ? LAM_MEMBER_REFUSED : status,
    };
    return true;
}

bool lam_strategy_inspect(const lam_world *world, lam_agent group, uint32_t index,
                          lam_member_info *info) {
    lam_view view;
    return info && lam_agent_view(world, group, lam_strategy_layer(), &view) &&
           describe_member(&view, index, info);
}

void lam_strategy_describe(const lam_world *world, lam_agent group, lam_writer *text) {
    lam_view view;
    lam_write_text(text, "%s", "");
    if (lam_agent_view(world, group, lam_strategy_layer(), &view)) {
        lam_decision_describe(&view, ((const strategy_plan *)view.plan)->decision, text);
    }
}

lam_opponent *lam_strategy_opponent(lam_world *world, lam_agent group, const char *name) {
    lam_view view;
    lam_turn turn;
    if (!lam_agent_view(world, group, lam_strategy_layer(), &view)) {
        return NULL;
    }
    const lam_decision *decision = ((const strategy_plan *)view.plan)->decision;
    return lam_opponent_of(lam_decision_peek(&view, decision, &turn), &turn, name);
}

void lami_strategy_draw(const lam_view *view, const lam_draw *draw) {
    const strategy_plan *plan = view->plan;
    const lam_vec2 center = *(const lam_vec2 *)(view->facts + plan->center.slot.offset);
    lam_member_info info;
    for (uint32_t i = 0; describe_member(view, i, &info); i++) {
        lam_vec2 position;
        if (!lami_member_position(view->world, info.agent, &position)) {
            continue;
        }
        const lam_vec2 inward = lam_plane_offset(lam_world_plane(view->world), position, center);
        lam_draw_line(draw, position, lam_vec2_add(position, inward), link_color);
        const char *role = *info.play_role ? info.play_role : info.role;
        const char *order = info.status == LAM_MEMBER_REFUSED ? "refuses" : info.order;
        const lam_body *body = lam_agent_body(view->world, info.agent);
        const float clear = body ? 1.5f * body->radius : 0;
        if (*role || *order) {
            lam_draw_text(draw, lam_vec2_make(position.x + clear, position.y - clear), label_color,
                          "%s%s%s", role, *role && *order ? ": " : "", order);
        }
    }
}
