/* The command card, with its tooltips. */
#include "hud.h"

#include <lamina/base/number.h>

typedef struct face {
    const char *sign, *label, *help;
} face;

static face face_of(const view_helm *helm, card_action action) {
    static const face faces[] = {
        [CARD_ATTACK] = {"⚔", "Attack",
                         "Then click a place, to march there and fight whatever is met; or an "
                         "enemy, to attack it."},
        [CARD_STOP] = {"■", "Stop", "Drops all orders."},
        [CARD_HOLD] = {"⚓", "Hold", "Stands fast, and strikes only what comes in range."},
        [CARD_SHELTER] = {"⌂", "Shelter", "Hides in the nearest base until the next order."},
        [CARD_RALLY] =
            {"⚑", "Rally",
             "Then click where new units should go. New workers gather from a deposit there."},
        [CARD_CANCEL] =
            {"✕", "Cancel",
             "Takes back the last thing queued, or an unfinished building, and returns its cost."},
        [CARD_SEND_OUT] = {"➜", "Send out", "Sends the workers inside to the nearest ore."},
        [CARD_DEMOLISH] = {"☠", "Demolish", "Press twice to pull it down. Nothing is returned."},
    };
    static const face shapes[] = {
        [GAME_LOOSE] = {NULL, "Loose",
                        "On the next march, each goes at his own pace. Press for a line, a column "
                        "or a wedge."},
        [GAME_LINE] = {NULL, "Line",
                       "The next march keeps together in a line, with the ranged behind. Press for "
                       "a column."},
        [GAME_COLUMN] = {NULL, "Column",
                         "The next march keeps together in a column. Press for a wedge."},
        [GAME_WEDGE] = {NULL, "Wedge",
                        "The next march keeps together in a wedge. Press to go loose."},
    };
    return action == CARD_FORMATION ? shapes[helm->shape] : faces[action];
}

static void draw_shape(const view_stage *stage, game_shape shape, lam_vec2 center) {
    static const lam_vec2 dots[][6] = {
        [GAME_LOOSE] = {{-10, -5}, {1, -9}, {11, -2}, {-2, 0}, {-8, 8}, {6, 8}},
        [GAME_LINE] = {{-12, -4}, {-4, -4}, {4, -4}, {12, -4}, {-4, 5}, {4, 5}},
        [GAME_COLUMN] = {{-4, -8}, {4, -8}, {-4, 0}, {4, 0}, {-4, 8}, {4, 8}},
        [GAME_WEDGE] = {{0, -8}, {-5, 0}, {5, 0}, {-10, 8}, {0, 8}, {10, 8}},
    };
    for (uint32_t i = 0; i < LAM_COUNT(dots[shape]); i++) {
        lam_canvas_fill_circle(stage->canvas, lam_vec2_add(center, dots[shape][i]), 2.7f,
                               STAGE_WHITE);
    }
}

void hud_draw_ware(const view_stage *stage, uint32_t verb, uint32_t kind, view_box box,
                   bool dimmed) {
    const float size = box.most.y - box.least.y - 4;
    if (verb != GAME_RESEARCH) {
        stage_icon(stage, stage->seen.side, kind, box_middle(box), size, dimmed);
        return;
    }
    const model_effect effect = stage->rules->techs[kind].effect;
    const char *sign = effect.damage > 0   ? "⚔"
                       : effect.armour > 0 ? "♜"
                       : effect.range > 0  ? "◎"
                       : effect.speed > 0  ? "♞"
                       : effect.load > 0   ? "⚒"
                                           : "✚";
    const lam_text_style style = {dimmed ? lam_color_fade(STAGE_MUTED, 0.6f) : STAGE_BRASS, 26,
                                  .align = LAM_ALIGN_CENTER};
    STAGE_TEXT(stage, box_middle(box), style, "%s", sign);
}

static lam_word label_of(const view_stage *stage, const view_helm *helm, card_button button) {
    return stage_title(button.action != CARD_MAKE     ? face_of(helm, button.action).label
                       : button.verb == GAME_RESEARCH ? stage->rules->techs[button.kind].name
                                                      : stage->rules->kinds[button.kind].name);
}

static uint32_t count_queued(const view_stage *stage, const view_helm *helm, card_button button) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < stage->seen.slot_count; slot++) {
        const game_inner *inner = &stage->seen.inner[slot];
        for (uint32_t i = 0;
             selection_has(&helm->selection, stage->seen.own[slot].id) && i < inner->work_count;
             i++) {
            count += inner->works[i].verb == button.verb && inner->works[i].kind == button.kind;
        }
    }
    return count;
}

static void draw_button(const view_stage *stage, const view_helm *helm, card_button button,
                        view_box box, char key) {
    const bool lacking =
        button.action == CARD_MAKE && card_lack(&stage->seen, button.verb, button.kind).text[0];
    const bool is_armed =
        (helm->aim == HELM_ATTACKING && button.action == CARD_ATTACK) ||
        (helm->aim == HELM_RALLYING && button.action == CARD_RALLY) ||
        (helm->aim == HELM_PLACING && button.verb == GAME_BUILD && button.kind == helm->placing);
    const view_box picture = {box.least, stage_offset(box.most, 0, -12)};
    stage_fill(stage, box, 4,
               lacking                         ? (lam_color){36, 42, 62, 255}
               : box_holds(box, helm->pointer) ? (lam_color){106, 124, 152, 255}
                                               : (lam_color){74, 88, 114, 255});
    if (button.action == CARD_MAKE) {
        const lam_text_style queued = {STAGE_GOOD, 11, LAM_TYPEFACE_BOLD, LAM_ALIGN_RIGHT};
        const uint32_t count = count_queued(stage, helm, button);
        hud_draw_ware(stage, button.verb, button.kind, picture, lacking);
        if (count > 0) {
            STAGE_TEXT(stage, lam_vec2_make(box.most.x - 4, box.least.y + 9), queued, "%u", count);
        }
    } else if (button.action == CARD_FORMATION) {
        draw_shape(stage, helm->shape, box_middle(picture));
    } else {
        const lam_text_style sign = {STAGE_WHITE, 26, .align = LAM_ALIGN_CENTER};
        STAGE_TEXT(stage, box_middle(picture), sign, "%s", face_of(helm, button.action).sign);
    }
    const lam_word label = label_of(stage, helm, button);
    lam_text_style style = {lacking ? STAGE_MUTED : STAGE_WHITE, 11, .align = LAM_ALIGN_CENTER};
    style.size =
        lam_canvas_text_width(stage->canvas, &style, label.text) > box.most.x - box.least.x - 2
            ? 9
            : 11;
    STAGE_TEXT(stage, lam_vec2_make(box_middle(box).x, box.most.y - 8), style, "%.12s", label.text);
    style = (lam_text_style){STAGE_BRASS, 11, LAM_TYPEFACE_BOLD};
    STAGE_TEXT(stage, stage_offset(box.least, 3, 9), style, "%c", key);
    if (is_armed) {
        stage_frame(stage, box, 4, STAGE_BRASS, 2);
    }
}

static void draw_cost(const view_stage *stage, card_button button, lam_vec2 place) {
    static const char *const names[] = {"ore", "timber"};
    const model_recipe *recipe = card_recipe(stage->rules, button.verb, button.kind);
    lam_text_style style = {.size = 12};
    for (model_resource i = MODEL_ORE; i < MODEL_RESOURCES; i++) {
        if (recipe->cost[i] > 0) {
            style.color =
                recipe->cost[i] > stage->seen.stock.resources[i] ? STAGE_BAD : STAGE_WHITE;
            stage_resource_icon(stage, i, stage_offset(place, 9, -1), 20);
            place.x += STAGE_TEXT(stage, stage_offset(place, 22, 0), style, "%u %s",
                                  recipe->cost[i], names[i]) +
                       32;
        }
    }
    style.color = STAGE_MUTED;
    if (button.verb == GAME_TRAIN) {
        place.x +=
            STAGE_TEXT(stage, place, style, "%u supply", stage->rules->kinds[button.kind].upkeep) +
            10;
    }
    STAGE_TEXT(stage, place, style, "%.0f s", (double)recipe->seconds);
}

static void draw_tooltip(const view_stage *stage, const view_helm *helm, card_button button,
                         view_box card) {
    const bool makes = button.action == CARD_MAKE;
    const card_text about = !makes ? (card_text){""}
                            : button.verb == GAME_RESEARCH
                                ? card_describe_tech(stage->rules, button.kind)
                                : card_describe_kind(stage->rules, button.kind);
    const card_text lack =
        makes ? card_lack(&stage->seen, button.verb, button.kind) : (card_text){""};
    const char *help = makes ? about.text : face_of(helm, button.action).help;
    const float width = card.most.x - card.least.x;
    const float head = makes ? 54 : 30;
    const float text =
        stage_paragraph(stage, card.least, width - 24, (lam_text_style){.size = 12}, help);
    const float height = head + text + (lack.text[0] ? 28.0f : 10);
    const view_box box = box_at(card.least.x, card.least.y - height - 6, width, height);
    lam_text_style style = {STAGE_BRASS, 14, LAM_TYPEFACE_BOLD};
    stage_panel(stage, box);
    STAGE_TEXT(stage, stage_offset(box.least, 12, 17), style, "%s",
               label_of(stage, helm, button).text);
    if (makes) {
        draw_cost(stage, button, stage_offset(box.least, 12, 40));
    }
    stage_paragraph(stage, stage_offset(box.least, 12, head), width - 24,
                    (lam_text_style){STAGE_WHITE, 12}, help);
    style = (lam_text_style){STAGE_BAD, 12, LAM_TYPEFACE_BOLD};
    STAGE_TEXT(stage, stage_offset(box.least, 12, head + text + 10), style, "%s", lack.text);
}

void hud_draw_card(const view_stage *stage, const view_helm *helm) {
    const view_layout layout = layout_of(&helm->camera);
    const selection_summary selected = selection_sum_up(&helm->selection, &stage->seen);
    const view_card card = card_for(&selected, &stage->seen);
    stage_panel(stage, layout.card);
    for (uint32_t i = 0; i < CARD_BUTTONS; i++) {
        const view_box box = layout_button(&layout, i);
        if (card.buttons[i].action == CARD_NOTHING) {
            stage_fill(stage, box, 4, (lam_color){30, 36, 55, 255});
            continue;
        }
        draw_button(stage, helm, card.buttons[i], box, CARD_KEYS[i]);
        if (helm->has_pointer && box_holds(box, helm->pointer)) {
            draw_tooltip(stage, helm, card.buttons[i], layout.card);
        }
    }
}
