/* Shows a squad's formation, to the game and in the overlay. */
#include "ranks.h"

static const lam_color WAY_COLOR = {150, 200, 255, 110};
static const lam_color SLOT_COLOR = {150, 200, 255, 220};
static const lam_color ABSENT_COLOR = {255, 160, 70, 220};

static const lam_squad_summary *summary_in(const lam_view *view) {
    return (const void *)(view->facts + squad_plan_of(view->plan)->summary.slot.offset);
}

lam_squad_summary lam_squad_summarize(const lam_world *world, lam_agent squad) {
    lam_view view;
    return lam_agent_view(world, squad, lam_motion_layer(), &view) && squad_plan_of(view.plan)
               ? *summary_in(&view)
               : (lam_squad_summary){.count = 0};
}

bool lam_squad_place(const lam_world *world, lam_agent member, lam_vec2 *place) {
    lam_view view;
    const member_plan *plan = lam_agent_view(world, member, lam_motion_layer(), &view)
                                  ? ((const motion_plan *)view.plan)->member
                                  : NULL;
    const squad_place *found = plan ? lami_member_place(world, plan, member, &(uint32_t){0}) : NULL;
    if (found && place) {
        *place = found->position;
    }
    return found != NULL;
}

void lami_squad_draw(const lam_view *view, const lam_draw *draw) {
    const squad_plan *plan = squad_plan_of(view->plan);
    const lam_plane *plane = lam_world_plane(view->world);
    const lam_squad_summary *summary = summary_in(view);
    const lam_formation_state *state = (const void *)(view->state + plan->formation.offset);
    const lam_crumb *crumbs = (const void *)(view->state + plan->crumbs.offset);
    const lam_marcher *members = (const void *)(view->state + plan->marchers.offset);
    if (state->stage == LAM_FORMATION_IDLE) {
        return;
    }
    for (uint32_t i = 1; i < state->crumb_count && i < LAM_FORMATION_CRUMBS(plan->capacity); i++) {
        const lam_vec2 from = lam_plane_wrap(plane, crumbs[i - 1].position);
        const lam_vec2 leg = lam_vec2_subtract(crumbs[i].position, crumbs[i - 1].position);
        lam_draw_line(draw, from, lam_vec2_add(from, leg), WAY_COLOR);
    }
    for (uint32_t i = 0; i < summary->count && i < plan->capacity; i++) {
        if (members[i].placed) {
            lam_draw_circle(draw, members[i].kept.spot, members[i].kept.slot.radius / 2,
                            members[i].away || members[i].lost ? ABSENT_COLOR : SLOT_COLOR);
        }
    }
    lam_draw_text(draw, summary->middle, SLOT_COLOR, "%s%s%s",
                  lam_world_name_text(view->world, summary->shape),
                  summary->narrowed ? ": narrowed" : "", summary->formed ? ": formed" : "");
}

void lami_squad_outline(const lam_view *view, const lam_outline *rows) {
    const motion_plan *plan = view->plan;
    lam_vec2 place;
    if (plan->squad) {
        const lam_squad_summary *summary = summary_in(view);
        const bool is_live = summary->marching || summary->formed;
        lam_outline_add(
            rows,
            &(lam_outline_row){"formation", .mark = is_live ? LAM_OUTLINE_LIVE : LAM_OUTLINE_IDLE},
            "%s, %s%s",
            summary->shape.id ? lam_world_name_text(view->world, summary->shape) : "no shape",
            summary->formed     ? "formed"
            : summary->marching ? "marching"
                                : "not formed",
            summary->narrowed ? ", narrowed" : "");
        lam_outline_add(rows, &(lam_outline_row){"marchers", 1}, "%u, with %u away and %u lost",
                        summary->count, summary->away, summary->lost);
    } else if (lam_squad_place(view->world, view->agent, &place)) {
        const float gap =
            lam_plane_distance(lam_world_plane(view->world), view->body->position, place);
        lam_outline_add(rows,
                        &(lam_outline_row){"formation", .mark = LAM_OUTLINE_LIVE,
                                           .subject = lam_agent_group(view->world, view->agent)},
                        "%.1f from its slot in", (double)gap);
    } else if (plan->member) {
        lam_outline_add(rows, &(lam_outline_row){"formation", .mark = LAM_OUTLINE_IDLE}, "no slot");
    }
}
