/* Where an agent is on each road that it asks about. */
#include "plan.h"

#include <lamina/core/inventory.h>

enum {
    MOST_ROADS = 16,
    DRAWN_STEPS = 40,
};

/* The road is drawn for this many of its widths ahead. */
static const float DRAWN_WIDTHS = 16;

static const lam_color edge_color = {200, 200, 200, 160};
static const lam_color line_color = {120, 240, 170, 220};
static const lam_color braking_color = {255, 120, 100, 220};

/* A slip in its name would otherwise pass for a road that this world lacks. */
static const lam_road *find_optional(lam_builder *builder, const char *name) {
    const lam_world *world = lam_builder_world(builder);
    const lam_road *road = lam_road_find(world, name);
    lam_hint hint = {name};
    for (lam_listing other = {LAM_LISTED_RESOURCES, LAM_ROAD_KIND};
         !road && lam_world_next_listed(world, &other);) {
        lam_hint_offer(&hint, other.name);
    }
    if (*lam_hint_text(&hint) && !lam_hint_is_loose(&hint)) {
        lam_builder_fault(builder, name, LAM_SUSPECT, "there is no road '%s'%s", name,
                          lam_hint_text(&hint));
    }
    return road;
}

void lami_roads_declare(lam_builder *builder, location_plan *plan, const lam_location_def *def) {
    if (!lam_builder_list(builder, "road_count", def->roads, def->road_count, MOST_ROADS) ||
        def->road_count == 0) {
        return;
    }
    plan->roads = lam_builder_allocate(builder, def->road_count, sizeof *plan->roads);
    for (uint32_t i = 0; plan->roads && i < def->road_count; i++) {
        const lam_road_query_def *query = &def->roads[i];
        if (!lami_location_is_named(builder, "road", def->roads, i, sizeof *def->roads)) {
            continue;
        }
        lam_builder_place(builder, "road", query->name);
        const char *wanted = query->road ? query->road : query->name;
        plan->roads[plan->road_count++] = (road_plan){
            lam_builder_text(builder, query->name),
            query->optional ? find_optional(builder, wanted)
                            : lam_builder_resource(builder, LAM_ROAD_KIND, wanted),
            lam_builder_fact(builder, query->name, lam_road_fix_table(), 1),
        };
        lam_builder_note(builder, "%s: where it is on the road %s%s", query->name, wanted,
                         query->optional ? ", if there is one" : "");
        lam_builder_place(builder, NULL, NULL);
    }
}

/* What has changed that a driver would act on, or NULL. */
static const char *news_of(const lam_road_fix *last, const lam_road_fix *fix) {
    if (!last->known) {
        return "found";
    }
    if (last->on_road != fix->on_road) {
        return fix->on_road ? "rejoined" : "left";
    }
    if (last->wrong_way != fix->wrong_way) {
        return fix->wrong_way ? "faced back along" : "faced along";
    }
    if (last->apex_speed != fix->apex_speed) {
        return "saw the next corner of";
    }
    return last->to_braking > 0 && fix->to_braking <= 0 ? "reached a braking point of" : NULL;
}

void lami_road_answer(lam_self *self, const road_plan *plan) {
    lam_road_fix *fix = lam_self_edit(self, plan->fact);
    if (!plan->road || !lam_agent_body(self->world, self->agent)) {
        *fix = (lam_road_fix){0};
        return;
    }
    const lam_road_fix last = *fix;
    lam_road_take_fix(plan->road, self->body, self->elapsed, fix);
    const char *news = self->tracing ? news_of(&last, fix) : NULL;
    if (news) {
        const lam_cause before = self->cause;
        lam_self_because(self,
                         &(lam_reason){news, plan->name, .measure = "along", .value = fix->along});
        lam_self_explain(self, plan->fact);
        self->cause = before;
    }
}

typedef struct drawn_place {
    lam_vec2 right, left, line;
} drawn_place;

static drawn_place place_at(const lam_road *road, float along) {
    const lam_racetrack *track = lam_road_track(road);
    const float within = lam_racetrack_wrap(track, along);
    const lam_racetrack_section section = lam_racetrack_section_at(track, within);
    return (drawn_place){
        lam_racetrack_position(track, (lam_racetrack_spot){within, -section.right}),
        lam_racetrack_position(track, (lam_racetrack_spot){within, section.left}),
        lam_raceline_at(lam_road_line_of(road, LAM_ROAD_RACING), within).position,
    };
}

static void draw_corner(const lam_road *road, const lam_road_fix *fix, const lam_draw *draw) {
    const float apex_share = 0.1f;
    const drawn_place braking = place_at(road, fix->along + fix->to_braking);
    const lam_vec2 apex = place_at(road, fix->along + fix->to_apex).line;
    lam_draw_line(draw, braking.right, braking.left, braking_color);
    lam_draw_circle(draw, apex, apex_share * fix->width, braking_color);
    lam_draw_text(draw, apex, braking_color, "apex %.0f", (double)fix->apex_speed);
}

void lami_road_draw(const lam_view *view, const road_plan *plan, const lam_draw *draw) {
    const lam_road_fix *fix = (const lam_road_fix *)(view->facts + plan->fact.slot.offset);
    const float reach = DRAWN_WIDTHS * fix->width;
    if (!plan->road || !fix->known || fix->margin < -reach) {
        return;
    }
    drawn_place from = place_at(plan->road, fix->along);
    lam_draw_line(draw, from.right, from.left, edge_color);
    lam_draw_text(draw, from.left, line_color, "%s %.0f, %+.1f", plan->name, (double)fix->along,
                  (double)fix->across);
    for (int step = 1; step <= DRAWN_STEPS; step++) {
        const float ahead = reach * (float)step / DRAWN_STEPS;
        const drawn_place to = place_at(plan->road, fix->along + ahead);
        const bool brakes = ahead > fix->to_braking && ahead <= fix->to_apex;
        lam_draw_line(draw, from.right, to.right, edge_color);
        lam_draw_line(draw, from.left, to.left, edge_color);
        lam_draw_line(draw, from.line, to.line, brakes ? braking_color : line_color);
        from = to;
    }
    if (fix->to_apex < LAM_NEVER) {
        draw_corner(plan->road, fix, draw);
    }
}
