/* Shows what an agent knows: the reach of its senses, its memories, and what is about to hit it. */
#include "memories.h"

static const lam_color field_color = {250, 220, 120, 90};
static const lam_color sensed_color = {120, 230, 160, 110};
static const lam_color foremost_color = {120, 230, 160, 255};
static const lam_color remembered_color = {140, 170, 255, 220};
static const lam_color suspected_color = {200, 200, 200, 120};
static const lam_color threat_color = {255, 90, 80, 255};

/* A ring lies just outside its body, so that the game's own drawing does not hide it. */
#define RING_SCALE 1.2f

/* The faintest that a memory or a distant threat is drawn. */
#define LEAST_OPACITY 0.25f

static lam_color dimmed(lam_color color, float share) {
    color.alpha =
        (uint8_t)((float)color.alpha * lam_lerp(LEAST_OPACITY, 1, lam_clamp(share, 0, 1)));
    return color;
}

static void draw_field(const lam_view *view, const percept_plan *plan, const percept_state *state,
                       const lam_draw *draw) {
    const float threshold =
        lami_senses_shifted(plan->threshold, state->shifts, lam_world_tick(view->world));
    if (plan->sense != LAM_SENSE_SIGHT || threshold >= 1 ||
        !lam_agent_body(view->world, view->agent)) {
        return;
    }
    /* A cone without a range is drawn long enough to show its direction. */
    const float stub = 8 * view->body->radius;
    const float reach = plan->range > 0 ? plan->range * (1 - threshold) : stub;
    if (plan->angle > 0) {
        lam_draw_cone(draw, view->body->position, view->body->heading, plan->angle, reach,
                      field_color);
    } else if (plan->range > 0) {
        lam_draw_circle(draw, view->body->position, reach, field_color);
    }
}

/* Returns whether the thing is a threat, whose course to the impact it then draws. */
static bool draw_threat(const lam_view *view, const percept_plan *plan, const memory *item,
                        float ring, const lam_draw *draw) {
    if (plan->rank != LAM_RANK_SOONEST || lam_agent_body(view->world, view->agent) == NULL) {
        return false;
    }
    const float age =
        (float)(lam_world_tick(view->world) - item->sensed) * lam_world_tick_seconds(view->world);
    const float impact = predict_impact(plan, lam_world_plane(view->world), view->body, item, age);
    if (impact >= LAM_NEVER) {
        return false;
    }
    const lam_color color = dimmed(threat_color, 1 - impact / plan->horizon);
    lam_draw_circle(draw, item->position, ring, color);
    lam_draw_line(draw, item->position,
                  lam_vec2_advance(item->position, item->velocity, age + impact), color);
    lam_draw_text(draw, lam_vec2_make(item->position.x + ring, item->position.y), color, "%.1f s",
                  (double)impact);
    return true;
}

static void draw_memory(const lam_view *view, const percept_plan *plan, const memory *item,
                        bool foremost, const lam_draw *draw) {
    const uint32_t tick = lam_world_tick(view->world);
    const float ring = RING_SCALE * (item->radius > 0 ? item->radius : view->body->radius / 2);
    if (!item->known) {
        lam_draw_circle(draw, item->position, ring,
                        dimmed(suspected_color, memory_awareness(plan, item, tick)));
        return;
    }
    if (draw_threat(view, plan, item, ring, draw)) {
        return;
    }
    lam_color color = foremost ? foremost_color : sensed_color;
    if (!item->present) {
        color = dimmed(remembered_color, memory_freshness(plan, item, tick));
    }
    /* Rings on hundreds of harmless things would hide the threats among them. */
    if (foremost || !item->present || plan->rank != LAM_RANK_SOONEST) {
        lam_draw_circle(draw, item->position, ring, color);
    }
    if (foremost) {
        lam_draw_text(draw, lam_vec2_make(item->position.x + ring, item->position.y), color, "%s",
                      plan->text);
    }
}

void lami_senses_draw(const lam_view *view, const lam_draw *draw) {
    const perception_plan *plan = view->plan;
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        const percept_plan *percept = &plan->percepts[i];
        const percept_state *state = (const void *)(view->state + percept->state.offset);
        const memory *memories = (const void *)(view->state + percept->memories.offset);
        draw_field(view, percept, state, draw);
        for (uint32_t j = 0; j < memory_count(percept, state); j++) {
            draw_memory(view, percept, &memories[j],
                        lam_agent_equal(memories[j].subject, state->foremost), draw);
        }
    }
}
