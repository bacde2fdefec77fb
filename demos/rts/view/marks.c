#include "hud.h"

static const float MARK_SECONDS = 0.6f;

enum {
    MOST_ROUTES = 48 /* that are drawn for a selection */
};

static lam_color color_of(uint32_t verb) {
    return verb == GAME_ATTACK || verb == GAME_ATTACK_MOVE ? STAGE_BAD
           : verb == GAME_MOVE                             ? STAGE_WHITE
                                                           : (lam_color){255, 226, 110, 255};
}

static view_box plot_box(const view_stage *stage, const model_kind *kind, lam_vec2 place) {
    const lam_vec2 point = stage_point(stage, place);
    return box_grown((view_box){point, point}, (float)kind->size / 2 * stage->lens.unit);
}

static void outline(const view_stage *stage, const model_kind *kind, lam_vec2 place,
                    lam_color color) {
    const float width = lam_clamp(stage->lens.unit / 14, 1.2f, 2.5f);
    if (kind->size > 0) {
        stage_frame(stage, box_grown(plot_box(stage, kind, place), 1), stage->lens.unit / 5, color,
                    width);
    } else {
        lam_canvas_circle(stage->canvas, stage_point(stage, place),
                          lam_max((kind->radius + 0.13f) * stage->lens.unit, 5.5f),
                          &(lam_pen){color, width});
    }
}

static void draw_range(const view_stage *stage, uint32_t index, lam_vec2 place) {
    const model_kind kind = model_improved(stage->rules, index, stage->seen.stock.techs);
    const float reach = kind.weapon.range * stage->lens.unit;
    if (kind.size > 0 && kind.weapon.damage > 0) {
        stage_frame(stage, box_grown(plot_box(stage, &kind, place), reach), reach,
                    lam_color_fade(STAGE_WHITE, 0.5f), 1.5f);
    }
}

static void draw_ghost(const view_stage *stage, uint32_t kind, lam_vec2 place, float fade,
                       lam_color flash) {
    stamps_draw(stage->stamps, stage->canvas, stage->rules,
                (toy_pose){(uint8_t)kind, (uint8_t)stage->seen.side}, stage_point(stage, place),
                stage->lens.scale, (lam_sprite){.flash = flash, .fade = fade});
}

/* A plain order to gather is not drawn, as the worker's own way shows it. */
static void draw_route(const view_stage *stage, const game_inner *inner, lam_vec2 from,
                       float strength) {
    for (const game_order *order = inner->orders; order < inner->orders + inner->order_count;
         order++) {
        if (order->verb != GAME_HOLD && (order->verb != GAME_GATHER || inner->order_count > 1)) {
            const lam_vec2 end = stage_point(stage, order->position);
            lam_canvas_line(stage->canvas, stage_point(stage, from), end,
                            &(lam_pen){lam_color_fade(color_of(order->verb), strength), 1.2f});
            lam_canvas_fill_circle(stage->canvas, end, 3, color_of(order->verb));
            from = order->position;
        }
    }
}

/* Each order is drawn once, from the first of those who share it. */
static void draw_orders(const view_stage *stage, const view_helm *helm, const view_actors *actors) {
    const game_sight *seen = &stage->seen;
    uint32_t routes[MOST_ROUTES];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        const game_inner *inner = &seen->inner[slot];
        if (seen->own[slot].id == 0 || inner->order_count == 0) {
            continue;
        }
        bool is_new = count < MOST_ROUTES && selection_has(&helm->selection, seen->own[slot].id);
        for (uint32_t i = 0; is_new && i < count; i++) {
            is_new = routes[i] != inner->orders[0].number ||
                     stage->rules->kinds[seen->own[slot].kind].size > 0;
        }
        if (is_new) {
            routes[count++] = inner->orders[0].number;
            draw_route(stage, inner, actors_place(actors, stage, &seen->own[slot]), 0.55f);
        }
        for (const game_order *order = inner->orders; order < inner->orders + inner->order_count;
             order++) {
            if (order->verb == GAME_BUILD && order->target == 0 &&
                box_holds(stage->shown, order->position)) {
                draw_ghost(stage, order->kind, order->position, 0.65f, (lam_color){0});
            }
        }
    }
}

static bool points_at_map(const view_helm *helm) {
    const view_layout layout = layout_of(&helm->camera);
    return helm->has_pointer && !layout_covers(&layout, helm->pointer);
}

static const known_thing *hovered(const view_stage *stage, const view_helm *helm) {
    return points_at_map(helm) && helm->aim != HELM_PLACING
               ? helm_pick(helm, stage->rules, helm->pointer)
               : NULL;
}

static bool is_chosen(const view_helm *helm, uint32_t id) {
    return selection_has(&helm->selection, id) || id == helm->inspected;
}

void marks_draw_under(const view_stage *stage, const view_helm *helm, const view_actors *actors) {
    const known_thing *under_pointer = hovered(stage, helm);
    draw_orders(stage, helm, actors);
    for (const actor *item = actors->shown; item < actors->shown + actors->count; item++) {
        const game_thing *thing = &item->known->thing;
        const model_kind *kind = &stage->rules->kinds[thing->kind];
        const uint32_t side = game_side_of(thing->id);
        const lam_color color = side == helm->side  ? STAGE_WHITE
                                : side == GAME_WILD ? STAGE_BRASS
                                                    : STAGE_BAD;
        if (thing->id == helm->latest.target && helm->latest_age < MARK_SECONDS) {
            outline(
                stage, kind, item->place,
                lam_color_fade(color_of(helm->latest.verb), 0.5f + lam_cos(helm->latest_age * 30)));
        } else if (is_chosen(helm, thing->id)) {
            outline(stage, kind, item->place, color);
            draw_range(stage, thing->kind, item->place);
        } else if (item->known == under_pointer) {
            outline(stage, kind, item->place, lam_color_fade(color, 0.5f));
        }
    }
}

/* ---- Over the things ---- */

static void draw_gauges(const view_stage *stage, const view_helm *helm, const actor *item,
                        bool crowded) {
    const game_thing *thing = &item->known->thing;
    const model_kind *kind = &stage->rules->kinds[thing->kind];
    const bool chosen = is_chosen(helm, thing->id);
    if (kind->class_of == MODEL_DEPOSIT ||
        (kind->size == 0 && (stage->lens.unit < 15 || crowded) && !chosen) ||
        (kind->size == 0 && actors_are_far(stage))) {
        return;
    }
    const float health = thing->health / actors_full_health(stage, thing);
    const float unit = stage->lens.unit;
    const float width =
        lam_max(kind->size > 0 ? (float)kind->size * 0.7f * unit : kind->radius * 2.2f * unit, 10);
    const float height = lam_clamp(roundf(unit / 11), 2, 4);
    const lam_vec2 top = stage_point(stage, stage_offset(item->place, 0, -toys_top(kind)));
    const view_box bar =
        box_at(roundf(top.x - width / 2), roundf(top.y) - height - 2, width, height);
    if (chosen || (health < 0.995f && !item->known->remembered)) {
        stage_health(stage, bar, health);
    }
    const game_inner *inner =
        game_side_of(thing->id) == helm->side ? &stage->seen.inner[game_slot_of(thing->id)] : NULL;
    if (kind->size > 0 && inner && inner->work_count > 0) {
        stage_bar(stage, box_at(bar.least.x, bar.most.y + 2, width, height), inner->progress,
                  STAGE_BRASS);
    }
}

static void draw_flags(const view_stage *stage, const view_helm *helm) {
    const game_sight *seen = &stage->seen;
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        if (selection_has(&helm->selection, seen->own[slot].id) &&
            stage->rules->kinds[seen->own[slot].kind].size > 0 &&
            seen->inner[slot].order_count > 0) {
            const lam_vec2 foot = stage_point(stage, seen->inner[slot].orders[0].position);
            const lam_vec2 cloth[] = {stage_offset(foot, 0, -26), stage_offset(foot, 17, -20),
                                      stage_offset(foot, 0, -14)};
            lam_canvas_fill_polygon(stage->canvas, cloth, LAM_COUNT(cloth),
                                    stage_side_color(seen->side));
            lam_canvas_polygon(stage->canvas, cloth, LAM_COUNT(cloth), &(lam_pen){STAGE_WHITE});
            lam_canvas_line(stage->canvas, foot, cloth[0], &(lam_pen){STAGE_WHITE, 2});
        }
    }
}

/* Tiles that are taken are crossed as well as red. */
static void draw_site(const view_stage *stage, const view_helm *helm, lam_vec2 center) {
    const model_plot plot = model_plot_at(&stage->rules->kinds[helm->placing], center);
    const bool fits = known_has_room(&helm->known, &stage->seen, helm->placing, center);
    stage_frame(stage, plot_box(stage, &stage->rules->kinds[helm->placing], center), 0,
                fits ? STAGE_GOOD : STAGE_BAD, 2);
    draw_ghost(stage, helm->placing, center, fits ? 0.25f : 0.55f, (lam_color){0});
    for (int32_t row = plot.first.row; !fits && row <= plot.last.row; row++) {
        for (int32_t column = plot.first.column; column <= plot.last.column; column++) {
            const lam_vec2 corner = stage_point(stage, lam_vec2_make((float)column, (float)row));
            const view_box tile = box_at(corner.x, corner.y, stage->lens.unit, stage->lens.unit);
            const view_box cross = box_grown(tile, -stage->lens.unit / 4);
            if (!known_is_free(&helm->known, &stage->seen, (lam_cell){column, row})) {
                stage_fill(stage, tile, 0, (lam_color){220, 40, 40, 140});
                lam_canvas_line(stage->canvas, cross.least, cross.most, &(lam_pen){STAGE_WHITE, 2});
                lam_canvas_line(stage->canvas, lam_vec2_make(cross.least.x, cross.most.y),
                                lam_vec2_make(cross.most.x, cross.least.y),
                                &(lam_pen){STAGE_WHITE, 2});
            }
        }
    }
}

static void draw_tag(const view_stage *stage, lam_vec2 pointer, const char *text, lam_color color) {
    const lam_text_style style = {color, 11, LAM_TYPEFACE_BOLD};
    const view_box plate = box_at(pointer.x + 14, pointer.y + 16,
                                  lam_canvas_text_width(stage->canvas, &style, text) + 12, 19);
    stage_fill(stage, plate, 4, lam_color_fade(STAGE_INK, 0.85f));
    STAGE_TEXT(stage, stage_offset(plate.least, 6, 9.5f), style, "%s", text);
}

/* Says what a click would do. */
static void draw_pointer(const view_stage *stage, const view_helm *helm) {
    static const char *const verbs[GAME_VERBS] = {[GAME_ATTACK] = "Right click: attack",
                                                  [GAME_GATHER] = "Right click: gather",
                                                  [GAME_BUILD] = "Right click: build or repair",
                                                  [GAME_SHELTER] = "Right click: shelter"};
    const lam_vec2 place = lens_to_map(stage->lens, helm->pointer);
    const known_thing *target = hovered(stage, helm);
    if (helm->aim == HELM_PLACING) {
        lam_vec2 sites[GAME_MAX_ORDERS];
        const uint32_t count = orders_sites(helm, &stage->seen, place, sites);
        for (uint32_t i = 0; i < count; i++) {
            draw_site(stage, helm, sites[sites[0].y < sites[count - 1].y ? i : count - 1 - i]);
        }
        draw_range(stage, helm->placing, sites[0]);
    } else if (helm->aim != HELM_SELECTING) {
        const lam_color color = helm->aim == HELM_ATTACKING ? STAGE_BAD : STAGE_BRASS;
        lam_canvas_circle(stage->canvas, helm->pointer, 11, &(lam_pen){color, 2.5f});
        draw_tag(stage, helm->pointer,
                 helm->aim == HELM_ATTACKING ? "Click to attack" : "Click to rally", color);
    } else if (target && helm->commands && helm->drag == HELM_STILL) {
        const uint32_t verb = orders_implied(helm, &stage->seen, place, target).verb;
        if (verbs[verb]) {
            draw_tag(stage, helm->pointer, verbs[verb], color_of(verb));
        }
    }
}

void marks_draw_over(const view_stage *stage, const view_helm *helm, const view_actors *actors) {
    for (uint32_t i = 0; i < actors->count; i++) {
        draw_gauges(stage, helm, &actors->shown[i], actors->count > ACTORS_CROWD);
    }
    draw_flags(stage, helm);
    const uint32_t verb = helm->latest.verb;
    const float age = helm->latest_age / MARK_SECONDS;
    if (age < 1 && helm->latest.target == 0 &&
        (verb == GAME_MOVE || verb == GAME_ATTACK_MOVE || verb == GAME_RALLY ||
         verb == GAME_BUILD)) {
        lam_canvas_circle(stage->canvas, stage_point(stage, helm->latest.position),
                          lam_lerp(20, 3, sqrtf(age)),
                          &(lam_pen){lam_color_fade(color_of(verb), 2 - 2 * age), 2.5f});
    }
    if (helm_is_boxing(helm)) {
        const view_box box = box_between(stage_point(stage, helm->drag_from), helm->pointer);
        stage_fill(stage, box, 0, lam_color_fade(STAGE_WHITE, 0.12f));
        stage_frame(stage, box, 0, STAGE_WHITE, 1.5f);
    } else if (points_at_map(helm) || helm->drag == HELM_WALLING) {
        draw_pointer(stage, helm);
    }
}
