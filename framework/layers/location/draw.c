#include "plan.h"

#include <string.h>

static const lam_color answer_color = {120, 240, 170, 220};
static const lam_color trail_color = {230, 170, 255, 255};
static const lam_color offer_color = {255, 230, 120, 220};

static bool is_first_to_ask(const location_plan *plan, uint32_t index) {
    for (uint32_t i = 0; i < index; i++) {
        if (plan->questions[i].map == plan->questions[index].map &&
            plan->questions[i].trail == plan->questions[index].trail) {
            return false;
        }
    }
    return true;
}

static void draw_spot(const lam_view *view, const lam_draw *draw, const char *name,
                      const lam_percept *spot) {
    const lam_vec2 from = view->body->position;
    const lam_vec2 way = lam_plane_offset(lam_world_plane(view->world), from, spot->position);
    if (lam_agent_body(view->world, view->agent)) {
        lam_draw_line(draw, from, lam_vec2_add(from, way), answer_color);
    }
    lam_draw_circle(draw, spot->position, spot->radius, answer_color);
    lam_draw_text(draw, lam_vec2_add(spot->position, lam_vec2_make(spot->radius, 0)), answer_color,
                  "%s", name);
}

static void draw_want(const lam_view *view, const lam_draw *draw, const want_plan *want) {
    const lam_percept *spot = (const lam_percept *)(view->facts + want->percept.slot.offset);
    const lam_offer *offer = (const lam_offer *)(view->facts + want->offer.slot.offset);
    if (spot->known) {
        char label[3 * LAM_NAME_LENGTH];
        lam_format(label, sizeof label, "%s: %s%s", want->def.name,
                   lam_world_name_text(view->world, offer->name),
                   offer->granted     ? " (held)"
                   : offer->place > 0 ? " (queueing)"
                                      : "");
        draw_spot(view, draw, label, spot);
    }
}

/* Its slots, and the offers whose conditions hold. */
static void draw_object(const lam_view *view, const lam_draw *draw, const object_plan *plan) {
    const float slot_share = 0.25f;
    const lam_body *body = view->body;
    char label[LAM_NAME_LENGTH] = "";
    for (uint32_t i = 0; i < plan->offer_count; i++) {
        const offer_plan *offer = &plan->offers[i];
        const size_t used = strlen(label);
        if (!offer->when || lam_expression_holds(offer->when, view->facts)) {
            lam_format(label + used, sizeof label - used, "%s%s", used > 0 ? ", " : "",
                       offer->text);
        }
    }
    lam_draw_circle(draw, body->position, body->radius, offer_color);
    lam_draw_text(draw, body->position, offer_color, "%s", label);
    for (uint32_t i = 0; i < plan->slot_count; i++) {
        lam_draw_line(draw, body->position, slot_place(plan, body, i), offer_color);
        lam_draw_circle(draw, slot_place(plan, body, i), slot_share * body->radius, offer_color);
    }
}

void lami_location_draw(const lam_view *view, const lam_draw *draw) {
    const location_plan *plan = view->plan;
    if (plan->object.offer_count > 0) {
        draw_object(view, draw, &plan->object);
    }
    for (uint32_t i = 0; i < plan->road_count; i++) {
        lami_road_draw(view, &plan->roads[i], draw);
    }
    for (uint32_t i = 0; i < plan->want_count; i++) {
        draw_want(view, draw, &plan->wants[i]);
    }
    for (uint32_t i = 0; i < plan->trigger_count; i++) {
        const zone area = lami_zone_of(&plan->triggers[i], view->body);
        lami_zone_draw(&area, lam_world_name_text(view->world, area.plan->name), draw);
    }
    for (uint32_t i = 0; i < plan->question_count; i++) {
        if (plan->questions[i].map && is_first_to_ask(plan, i)) {
            lam_influence_draw(plan->questions[i].map->influence, draw, NULL);
        } else if (plan->questions[i].trail && is_first_to_ask(plan, i)) {
            lam_trail_draw(plan->questions[i].trail, draw, trail_color);
        }
        lami_formula_draw(plan->questions[i].formula, lam_agent_team(view->world, view->agent),
                          draw);
    }
    for (uint32_t i = 0; i < plan->position_count; i++) {
        const position_plan *position = &plan->positions[i];
        const lam_percept *spot = (const lam_percept *)(view->facts + position->fact.slot.offset);
        lami_position_draw(view, position, draw);
        if (spot->known) {
            draw_spot(view, draw, position->name, spot);
        }
    }
    for (uint32_t i = 0; i < plan->question_count; i++) {
        const question_plan *question = &plan->questions[i];
        const char *name = question->def.name;
        const void *fact = view->facts + question->fact.slot.offset;
        const lam_vec2 point =
            lam_plane_wrap(lam_world_plane(view->world), question_point(question, view->body));
        const lam_ask ask = question->def.ask;
        if ((ask == LAM_ASK_COUNT || ask == LAM_ASK_VALUE || ask == LAM_ASK_FLAGS) &&
            !lam_agent_body(view->world, view->agent)) {
            continue;
        }
        if (ask == LAM_ASK_COUNT) {
            lam_draw_text(draw, point, answer_color, "%s %u", name,
                          (unsigned)*(const uint32_t *)fact);
        } else if (ask == LAM_ASK_VALUE && question->trigger.id == 0) {
            lam_draw_text(draw, point, answer_color, "%s %.2f", name, (double)*(const float *)fact);
        } else if (ask == LAM_ASK_FLAGS || question->trigger.id != 0) {
            lam_draw_text(draw, point, answer_color, "%s%s", *(const bool *)fact ? "" : "not ",
                          name);
        } else if (((const lam_percept *)fact)->known) {
            draw_spot(view, draw, name, fact);
        }
    }
}
