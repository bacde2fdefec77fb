/* The top bar, the news, the minimap and the spectator's panel. */
#include "hud.h"

#include <lamina/base/number.h>
#include <lamina/core/fact.h>
#include <lamina/layers/behavior/bark.h>

enum {
    STOCK_WIDTH = 400
};

static void draw_stock(const view_stage *stage, uint32_t side, float left) {
    const game_stock stock = game_observe(stage->match->game, side).stock;
    const float middle = CAMERA_TOP / 2.0f;
    lam_text_style style = {stage_side_color(side), 13, LAM_TYPEFACE_BOLD};
    stage_badge(stage, lam_vec2_make(left + 7, middle), 7, side);
    STAGE_TEXT(stage, lam_vec2_make(left + 21, middle), style, "%.12s",
               stage_side_name(stage, side).text);
    style = (lam_text_style){STAGE_WHITE, 14, LAM_TYPEFACE_BOLD};
    for (model_resource resource = MODEL_ORE; resource < MODEL_RESOURCES; resource++) {
        const float x = left + 134 + 84 * (float)resource;
        stage_resource_icon(stage, resource, lam_vec2_make(x, middle - 1), 28);
        STAGE_TEXT(stage, lam_vec2_make(x + 17, middle), style, "%u", stock.resources[resource]);
    }
    const int32_t worker = model_worker_kind(stage->rules);
    if (worker >= 0) {
        stage_icon(stage, side, (uint32_t)worker, lam_vec2_make(left + 298, middle), 26, false);
    }
    style.color = stock.upkeep >= stock.supply && stock.supply > 0 ? STAGE_BAD : STAGE_WHITE;
    STAGE_TEXT(stage, lam_vec2_make(left + 312, middle), style, stock.supply > 0 ? "%u / %u" : "%u",
               stock.upkeep, stock.supply);
}

static void draw_shortcut(const view_stage *stage, view_box box, const char *key, const char *label,
                          uint32_t count, bool urgent) {
    const float middle = box_middle(box).y;
    const lam_text_style cap = {STAGE_BRASS, 11, LAM_TYPEFACE_BOLD};
    const lam_text_style style = {urgent      ? STAGE_BRASS
                                  : count > 0 ? STAGE_WHITE
                                              : STAGE_MUTED,
                                  12, urgent ? LAM_TYPEFACE_BOLD : LAM_TYPEFACE_REGULAR};
    stage_panel(stage, box);
    if (urgent) {
        stage_frame(stage, box, 6,
                    lam_color_fade(STAGE_BRASS, 0.6f + 0.4f * lam_sin(stage->seconds * 5)), 2);
    }
    STAGE_TEXT(stage, lam_vec2_make(box.least.x + 8, middle), cap, "%s", key);
    STAGE_TEXT(stage, lam_vec2_make(box.least.x + 22, middle), style, "%s %u", label, count);
}

static void draw_groups(const view_stage *stage, const view_helm *helm, const view_layout *layout) {

    for (uint32_t i = 0; i < CONTROL_GROUPS; i++) {
        const selection_summary group = selection_sum_up(&helm->groups[i], &stage->seen);
        if (group.count > 0) {
            const view_box box = layout_group(layout, i);
            const lam_text_style key = {STAGE_BRASS, 11, LAM_TYPEFACE_BOLD};
            const lam_text_style count = {STAGE_WHITE, 9, .align = LAM_ALIGN_RIGHT};
            stage_fill(stage, box, 4, STAGE_PANEL);
            STAGE_TEXT(stage, stage_offset(box.least, 4, 11), key, "%u", i + 1);
            stage_icon(stage, helm->side, stage->seen.own[group.first].kind,
                       stage_offset(box.least, 21, 11), 19, false);
            STAGE_TEXT(stage, stage_offset(box.least, 42, 12), count, "%u", group.count);
        }
    }
}

void hud_draw_top(const view_stage *stage, const view_helm *helm) {
    const view_layout layout = layout_of(&helm->camera);
    const lam_text_style clock = {STAGE_BRASS, 14, LAM_TYPEFACE_BOLD, LAM_ALIGN_CENTER};
    stage_fill(stage, layout.top, 0, STAGE_PANEL);
    stage_fill(stage, box_at(0, CAMERA_TOP - 1, stage->screen.x, 1), 0,
               (lam_color){128, 108, 70, 255});
    STAGE_TEXT(stage, box_middle(layout.top), clock, "%s",
               stage_clock((float)stage->seen.tick * STAGE_TICK + 0.01f).text);
    draw_stock(stage, 0, 12);
    if (stage->all_seeing) {
        draw_stock(stage, 1, stage->screen.x - STOCK_WIDTH);
    } else {
        const lam_text_style style = {stage_side_color(1), 13, LAM_TYPEFACE_BOLD, LAM_ALIGN_RIGHT};
        stage_badge(stage, lam_vec2_make(stage->screen.x - 19, CAMERA_TOP / 2.0f), 7, 1);
        STAGE_TEXT(stage, lam_vec2_make(stage->screen.x - 33, CAMERA_TOP / 2.0f), style,
                   "against %s", stage_side_name(stage, 1).text);
    }
    uint32_t idle = 0;
    uint32_t soldiers = 0;
    for (uint32_t slot = 0; slot < stage->seen.slot_count; slot++) {
        const model_kind *kind = &stage->rules->kinds[stage->seen.own[slot].kind];
        idle += selection_is_idle(&stage->seen, slot);
        soldiers +=
            stage->seen.own[slot].id != 0 && kind->class_of == MODEL_UNIT && kind->load == 0;
    }
    draw_shortcut(stage, layout.idle, "I", "Idle", idle, idle > 0 && helm->commands);
    draw_shortcut(stage, layout.army, "U", "Army", soldiers, false);
    draw_groups(stage, helm, &layout);
}

/* ---- Words ---- */

static void draw_line(const view_stage *stage, lam_vec2 place, lam_text_style style, float strength,
                      const char *text) {
    const float width = lam_canvas_text_width(stage->canvas, &style, text);
    const float left = style.align == LAM_ALIGN_CENTER ? place.x - width / 2 : place.x;
    stage_fill(stage, box_at(left - 8, place.y - style.size + 2, width + 16, 2 * style.size - 4), 5,
               lam_color_fade(STAGE_INK, 0.82f * lam_min(strength, 1)));
    style.color = lam_color_fade(style.color, strength);
    STAGE_TEXT(stage, place, style, "%s", text);
}

void hud_draw_news(const view_stage *stage, const view_helm *helm) {
    const view_layout layout = layout_of(&helm->camera);
    const view_news *news = &helm->news;
    lam_vec2 place = stage_offset(layout.idle.least, 8, -18);
    for (const news_item *item = news->alerts; item < news->alerts + NEWS_LINES; item++) {
        if (item->text[0] && item->age < NEWS_SECONDS) {
            char text[sizeof item->text + 16];
            lam_format(text, sizeof text, "%s%s", item->text,
                       item->is_alarm && item == news_foremost(news) ? "  (Space)" : "");
            draw_line(stage, place,
                      (lam_text_style){item->is_alarm ? STAGE_BAD : STAGE_WHITE, 13,
                                       item->is_alarm ? LAM_TYPEFACE_BOLD : LAM_TYPEFACE_REGULAR},
                      NEWS_SECONDS - item->age, text);
            place.y -= 25;
        }
    }
    if (news->refusal.text[0] && news->refusal.age < NEWS_REFUSAL_SECONDS) {
        draw_line(stage, lam_vec2_make(stage->screen.x / 2, layout.card.least.y - 40),
                  (lam_text_style){{255, 214, 120, 255}, 16, LAM_TYPEFACE_BOLD, LAM_ALIGN_CENTER},
                  2 * (NEWS_REFUSAL_SECONDS - news->refusal.age), news->refusal.text);
    }
}

void hud_draw_taunts(const view_stage *stage) {
    const float width = 250;
    for (uint32_t side = stage->human; side < GAME_PLAYERS; side++) {
        const assembly *minds = stage->match->sides[side].minds;
        const char *text = lam_bark_text(assembly_world(minds), assembly_general(minds));
        if (*text) {
            const float height = stage_paragraph(stage, lam_vec2_make(0, 0), width - 20,
                                                 (lam_text_style){.size = 13}, text);
            const view_box bubble = box_at(side == 0 ? 12 : stage->screen.x - width - 12,
                                           CAMERA_TOP + 12, width, height + 14);
            const float x = side == 0 ? bubble.least.x + 30 : bubble.most.x - 50;
            const lam_vec2 tail[] = {
                {x, bubble.least.y + 1}, {x + 8, CAMERA_TOP - 2}, {x + 16, bubble.least.y + 1}};
            stage_fill(stage, bubble, 8, STAGE_WHITE);
            lam_canvas_fill_polygon(stage->canvas, tail, LAM_COUNT(tail), STAGE_WHITE);
            stage_paragraph(stage, stage_offset(bubble.least, 10, 7), width - 20,
                            (lam_text_style){STAGE_INK, 13}, text);
        }
    }
}

/* ---- The minimap ---- */

static void draw_dots(const view_stage *stage, const view_helm *helm, camera_lens lens) {
    /* All the dark rims first, so that a crowd is one shape. */
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (const known_thing *item = helm->known.items;
             item < helm->known.items + helm->known.count; item++) {
            const model_kind *kind = &stage->rules->kinds[item->thing.kind];
            const uint32_t side = game_side_of(item->thing.id);
            const lam_vec2 point = lens_to_screen(lens, item->thing.position);
            const view_box dot =
                box_grown((view_box){point, point}, lam_max((float)kind->size / 2 * lens.unit, 1));
            const lam_color color = side != GAME_WILD          ? stage_side_color(side)
                                    : kind->gives == MODEL_ORE ? (lam_color){250, 240, 170, 255}
                                                               : (lam_color){132, 96, 62, 255};
            if (pass == 0 && side != GAME_WILD) {
                stage_fill(stage, box_grown(dot, 1), 0, STAGE_INK);
            } else if (pass == 1 && kind->class_of != MODEL_BEAST) {
                stage_fill(stage, dot, 0,
                           selection_has(&helm->selection, item->thing.id) ? STAGE_WHITE : color);
            }
        }
    }
}

void hud_draw_minimap(const view_stage *stage, const view_helm *helm, view_land *land,
                      const view_fog *fog) {
    const view_layout layout = layout_of(&helm->camera);
    const view_box map = layout.minimap;
    const camera_lens lens = layout_minimap_lens(&layout, &helm->camera);
    stage_panel(stage, layout.chart);
    lam_canvas_sprite(stage->canvas, map.least, map.most, &(lam_sprite){land_miniature(land)});
    if (!stage->all_seeing) {
        fog_draw(fog, stage, map);
    }
    draw_dots(stage, helm, lens);
    const view_box view = camera_view(&helm->camera);
    const lam_vec2 least = {lam_max(view.least.x, 0), lam_max(view.least.y, 0)};
    const lam_vec2 most = {lam_min(view.most.x, helm->camera.map.x),
                           lam_min(view.most.y, helm->camera.map.y)};
    stage_frame(stage, (view_box){lens_to_screen(lens, least), lens_to_screen(lens, most)}, 0,
                STAGE_WHITE, 1.2f);
    /* The same units, cut off at the minimap's edge. */
    lam_canvas_set_camera(stage->canvas,
                          &(lam_camera){box_middle(map), lam_vec2_subtract(map.most, map.least),
                                        .port_least = map.least, .port_most = map.most});
    for (const news_item *item = helm->news.alerts; item < helm->news.alerts + NEWS_LINES; item++) {
        if (item->is_alarm && item->age < NEWS_SECONDS) {
            lam_canvas_circle(stage->canvas, lens_to_screen(lens, item->place),
                              18 - 14 * fmodf(item->age * 1.3f, 1), &(lam_pen){STAGE_BAD, 2});
        }
    }
    if (helm->latest_age < 0.6f &&
        (helm->latest.verb == GAME_MOVE || helm->latest.verb == GAME_ATTACK_MOVE)) {
        lam_canvas_circle(stage->canvas, lens_to_screen(lens, helm->latest.position),
                          8 - 10 * helm->latest_age, &(lam_pen){STAGE_WHITE, 1.5f});
    }
    lam_canvas_use_screen(stage->canvas);
}

/* ---- The generals ---- */

static void draw_efforts(const view_stage *stage, uint32_t side, lam_vec2 corner, float width) {
    static const char *const facts[] = {"effort.economy", "effort.defence", "effort.attack",
                                        "effort.research"};
    const assembly *minds = stage->match->sides[side].minds;
    const lam_world *world = assembly_world(minds);
    const lam_text_style name = {stage_side_color(side), 12, LAM_TYPEFACE_BOLD};
    const lam_text_style label = {STAGE_MUTED, 12};
    STAGE_TEXT(stage, corner, name, "%.12s", stage_side_name(stage, side).text);
    for (uint32_t i = 0; i < LAM_COUNT(facts); i++) {
        const lam_fact fact = lam_fact_find(world, facts[i]);
        const float y = corner.y + 21 + 19 * (float)i;
        if (side == 0) {
            STAGE_TEXT(stage, lam_vec2_make(corner.x - 76, y), label, "%s",
                       stage_title(facts[i] + sizeof "effort").text);
        }
        stage_bar(stage, box_at(corner.x, y - 4, width, 8),
                  lam_fact_get_float(world, assembly_general(minds), fact), stage_side_color(side));
    }
}

void hud_draw_staff(const view_stage *stage, const view_helm *helm) {
    const view_box card = layout_of(&helm->camera).card;
    const lam_text_style heading = {STAGE_BRASS, 11, LAM_TYPEFACE_BOLD, .spacing = 1};
    stage_panel(stage, card);
    STAGE_TEXT(stage, stage_offset(card.least, 14, 20), heading, "EFFORT");
    for (uint32_t side = 0; side < (stage->all_seeing ? GAME_PLAYERS : 1); side++) {
        draw_efforts(stage, side, stage_offset(card.least, 90 + 120 * (float)side, 20),
                     stage->all_seeing ? 108 : 228);
    }
    stage_paragraph(
        stage, stage_offset(card.least, 14, 116), 310, (lam_text_style){STAGE_MUTED, 12},
        stage->all_seeing ? "[ and ] change the pace. L follows the action.\nF2 shows the plans, "
                            "and F3 turns the page.\nK looks at the other side."
                          : "The AI is in command: Tab takes over.\n[ and ] change the pace. L "
                            "follows the action.\nF2 shows its plans, and F3 turns the page.");
}
