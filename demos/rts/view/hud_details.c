/* The panel that says what is selected. */
#include "hud.h"

#include <lamina/base/number.h>

static const char *doing(const game_thing *thing, const game_inner *inner) {
    static const char *const verbs[GAME_VERBS] = {
        [GAME_MOVE] = "Moving",           [GAME_ATTACK_MOVE] = "Advancing",
        [GAME_ATTACK] = "Attacking",      [GAME_GATHER] = "Gathering",
        [GAME_BUILD] = "Building",        [GAME_HOLD] = "Holding",
        [GAME_SHELTER] = "Taking shelter"};
    const char *verb = inner->order_count > 0 ? verbs[inner->orders[0].verb] : NULL;
    return inner->shelter != 0                              ? "In shelter"
           : verb                                           ? verb
           : thing->act == GAME_STRIKE || inner->reload > 0 ? "Fighting"
                                                            : "Idle";
}

static void draw_queue(const view_stage *stage, const view_layout *layout,
                       const game_inner *inner) {
    for (uint32_t i = 0; i < GAME_MAX_WORKS; i++) {
        const view_box box = layout_work(layout, i);
        stage_fill(stage, box, 4, lam_color_fade(STAGE_WELL, i < inner->work_count ? 1 : 0.4f));
        if (i < inner->work_count) {
            hud_draw_ware(stage, inner->works[i].verb, inner->works[i].kind, box, false);
        }
        if (i == 0) {
            stage_bar(stage,
                      (view_box){{box.least.x + 1, box.most.y}, stage_offset(box.most, -1, 4)},
                      inner->progress, STAGE_BRASS);
        }
        if (i + 1 == inner->work_count && stage->human) {
            const lam_text_style cross = {STAGE_BAD, 12, LAM_TYPEFACE_BOLD, LAM_ALIGN_RIGHT};
            STAGE_TEXT(stage, lam_vec2_make(box.most.x - 1, box.least.y + 7), cross, "✕");
        }
    }
}

static void draw_numbers(const view_stage *stage, lam_vec2 place, const game_thing *thing,
                         bool is_own) {
    const model_kind kind =
        model_improved(stage->rules, thing->kind, is_own ? stage->seen.stock.techs : 0);
    const struct {
        const char *name;
        float value;
    } numbers[] = {{"Damage", kind.weapon.damage},
                   {"Armour", kind.armour},
                   {"Range", kind.weapon.shot_speed > 0 ? kind.weapon.range : 0},
                   {"Speed", kind.speed},
                   {thing->carries == MODEL_ORE ? "Ore" : "Timber", (float)thing->amount}};
    const lam_text_style name = {STAGE_MUTED, 12};
    const lam_text_style value = {STAGE_WHITE, 12, LAM_TYPEFACE_BOLD};
    for (uint32_t i = 0; i < LAM_COUNT(numbers); i++) {
        if (numbers[i].value > 0) {
            place.x += STAGE_TEXT(stage, place, name, "%s ", numbers[i].name);
            place.x += STAGE_TEXT(stage, place, value, "%.3g", (double)numbers[i].value) + 12;
        }
    }
}

static uint32_t count_sheltered(const game_sight *seen, uint32_t id) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        count += seen->own[slot].id != 0 && seen->inner[slot].shelter == id;
    }
    return count;
}

static void draw_one(const view_stage *stage, const view_layout *layout, const game_thing *thing,
                     bool remembered) {
    const model_kind *kind = &stage->rules->kinds[thing->kind];
    const uint32_t side = game_side_of(thing->id);
    const game_inner *inner =
        side == stage->seen.side ? &stage->seen.inner[game_slot_of(thing->id)] : NULL;
    const view_box portrait =
        box_at(layout->details.least.x + 10, layout->details.least.y + 10, 88, 88);
    const lam_vec2 corner = stage_offset(layout->details.least, 110, 19);
    const float width = layout->details.most.x - corner.x - 12;
    const lam_text_style title = {stage_side_color(side), 16, LAM_TYPEFACE_BOLD};
    const lam_text_style state = {STAGE_MUTED, 12, .align = LAM_ALIGN_RIGHT};
    const lam_text_style plain = {STAGE_WHITE, 12};
    stage_fill(stage, portrait, 4, (lam_color){104, 142, 88, 255});
    stage_icon(stage, side, thing->kind, box_middle(portrait), 78, false);
    STAGE_TEXT(stage, corner, title, "%s", stage_title(kind->name).text);
    if (remembered) {
        STAGE_TEXT(stage, stage_offset(corner, width, 0), state, "As last seen");
    } else if (thing->built < 1) {
        STAGE_TEXT(stage, stage_offset(corner, width, 0), state, "%.0f%% built",
                   (double)floorf(thing->built * 100));
    } else if (inner && kind->size == 0) {
        STAGE_TEXT(stage, stage_offset(corner, width, 0), state,
                   inner->order_count > 1 ? "%s, then %u more" : "%s", doing(thing, inner),
                   inner->order_count - 1);
    } else if (inner && count_sheltered(&stage->seen, thing->id) > 0) {
        STAGE_TEXT(stage, stage_offset(corner, width, 0), state, "%u in shelter",
                   count_sheltered(&stage->seen, thing->id));
    }
    if (kind->class_of == MODEL_DEPOSIT) {
        STAGE_TEXT(stage, stage_offset(corner, 0, 24), plain,
                   "%u left. Room for %u workers at once.", thing->amount, kind->gatherers);
        return;
    }
    const float full = actors_full_health(stage, thing);
    stage_health(stage, box_at(corner.x + 1, corner.y + 17, 130, 7), thing->health / full);
    STAGE_TEXT(stage, stage_offset(corner, 140, 20), plain, "%.0f / %.0f",
               (double)ceilf(thing->health), (double)ceilf(full));
    if (inner && inner->work_count > 0) {
        draw_queue(stage, layout, inner);
    } else {
        draw_numbers(stage, stage_offset(corner, 0, 39), thing, inner != NULL);
        stage_paragraph(stage, stage_offset(corner, 0, 50), width,
                        (lam_text_style){STAGE_MUTED, 12},
                        card_describe_kind(stage->rules, thing->kind).text);
    }
}

static void draw_several(const view_stage *stage, const view_layout *layout,
                         const selection_summary *selected) {
    const game_sight *seen = &stage->seen;
    const lam_text_style title = {STAGE_WHITE, 13, LAM_TYPEFACE_BOLD};
    const lam_text_style count = {STAGE_WHITE, 12, LAM_TYPEFACE_BOLD, LAM_ALIGN_RIGHT};
    float health[MODEL_MAX_KINDS] = {0};
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        if (game_is_selected(&selected->all, slot)) {
            health[seen->own[slot].kind] +=
                seen->own[slot].health / actors_full_health(stage, &seen->own[slot]);
        }
    }
    STAGE_TEXT(stage, stage_offset(layout->details.least, 11, 16), title, "%u selected",
               selected->count);
    for (uint32_t kind = 0, index = 0; kind < MODEL_MAX_KINDS; kind++) {
        const view_box box = layout_kind(layout, index);
        if (selected->counts[kind] > 0 && box.most.x < layout->details.most.x) {
            index++;
            stage_fill(stage, box, 4, STAGE_WELL);
            stage_icon(stage, seen->side, kind, stage_offset(box_middle(box), -2, -2), 48, false);
            STAGE_TEXT(stage, lam_vec2_make(box.most.x - 3, box.least.y + 9), count, "%u",
                       selected->counts[kind]);
            stage_health(stage, box_at(box.least.x + 4, box.most.y - 7, 50, 3),
                         health[kind] / (float)selected->counts[kind]);
        }
    }
}

/* With nothing selected: how many of each kind a side has. */
static void draw_muster(const view_stage *stage, uint32_t side, lam_vec2 place, float right) {
    const game_sight seen = game_observe(stage->match->game, side);
    const lam_text_style style = {STAGE_WHITE, 12, LAM_TYPEFACE_BOLD, LAM_ALIGN_RIGHT};
    const lam_text_style shadow = {STAGE_INK, 12, LAM_TYPEFACE_BOLD, LAM_ALIGN_RIGHT};
    uint32_t counts[MODEL_MAX_KINDS] = {0};
    uint32_t kinds = 0;
    for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
        kinds += seen.own[slot].id != 0 && counts[seen.own[slot].kind]++ == 0;
    }
    const float step = floorf(lam_min((right - place.x) / lam_max((float)kinds, 1), 58));
    for (uint32_t kind = 0; kind < MODEL_MAX_KINDS; kind++) {
        if (counts[kind] > 0) {
            stage_fill(stage, box_at(place.x, place.y - 22, step - 3, 44), 4, STAGE_WELL);
            stage_icon(stage, side, kind, stage_offset(place, lam_min(step / 2, 21), 0),
                       step < 48 ? 30 : 38, false);
            STAGE_TEXT(stage, stage_offset(place, step - 4, 15), shadow, "%u", counts[kind]);
            STAGE_TEXT(stage, stage_offset(place, step - 5, 14), style, "%u", counts[kind]);
            place.x += step;
        }
    }
}

void hud_draw_details(const view_stage *stage, const view_helm *helm) {
    const view_layout layout = layout_of(&helm->camera);
    const selection_summary selected = selection_sum_up(&helm->selection, &stage->seen);
    const known_thing *inspected = known_find(&helm->known, helm->inspected);
    stage_panel(stage, layout.details);
    if (selected.count > 1) {
        draw_several(stage, &layout, &selected);
    } else if (selected.count == 1) {
        draw_one(stage, &layout, &stage->seen.own[selected.first], false);
    } else if (inspected) {
        draw_one(stage, &layout, &inspected->thing, inspected->remembered);
    } else {
        const lam_text_style style = {STAGE_MUTED, 12};
        draw_muster(stage, 0, stage_offset(layout.details.least, 9, 30), layout.details.most.x - 6);
        if (stage->all_seeing) {
            draw_muster(stage, 1, stage_offset(layout.details.least, 9, 78),
                        layout.details.most.x - 6);
        } else {
            STAGE_TEXT(stage, stage_offset(layout.details.least, 14, 80), style,
                       "Click something, or drag a box, to select it.");
        }
    }
}
