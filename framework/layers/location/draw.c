#include "plan.h"

static const lam_color answer_color = {120, 240, 170, 220};

static bool is_first_on_its_map(const location_plan *plan, uint32_t index) {
    for (uint32_t i = 0; i < index; i++) {
        if (plan->questions[i].map == plan->questions[index].map) {
            return false;
        }
    }
    return true;
}

static void draw_spot(const lam_view *view, const lam_draw *draw, const char *name,
                      const lam_percept *spot) {
    const lam_vec2 from = view->body->position;
    const lam_vec2 way = lam_plane_offset(lam_world_plane(view->world), from, spot->position);
    lam_draw_line(draw, from, lam_vec2_add(from, way), answer_color);
    lam_draw_circle(draw, spot->position, spot->radius, answer_color);
    lam_draw_text(draw, lam_vec2_add(spot->position, lam_vec2_make(spot->radius, 0)), answer_color,
                  "%s", name);
}

void lami_location_draw(const lam_view *view, const lam_draw *draw) {
    const location_plan *plan = view->plan;
    for (uint32_t i = 0; i < plan->question_count; i++) {
        if (is_first_on_its_map(plan, i)) {
            lam_influence_draw(plan->questions[i].map->influence, draw, NULL);
        }
    }
    for (uint32_t i = 0; i < plan->question_count; i++) {
        const question_plan *question = &plan->questions[i];
        const char *name = question->def.name;
        const void *fact = view->facts + question->fact.slot.offset;
        const lam_vec2 point =
            lam_plane_wrap(lam_world_plane(view->world), question_point(question, view->body));
        if (question->def.ask == LAM_ASK_VALUE) {
            lam_draw_text(draw, point, answer_color, "%s %.2f", name, (double)*(const float *)fact);
        } else if (question->def.ask == LAM_ASK_FLAGS) {
            lam_draw_text(draw, point, answer_color, "%s%s", *(const bool *)fact ? "" : "not ",
                          name);
        } else if (((const lam_percept *)fact)->known) {
            draw_spot(view, draw, name, fact);
        }
    }
}
