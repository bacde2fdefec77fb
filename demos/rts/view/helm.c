#include "helm.h"

#include "../ai/assembly.h"

static const double DOUBLE_SECONDS = 0.4;
static const double CONFIRM_SECONDS = 3;
static const float LEAST_DRAG = 5;      /* screen units, as are the next three */
static const float SLACK = 4;           /* around a unit, within which a click picks it */
static const float EDGE = 4;            /* of the window, where the pointer scrolls */
static const float SCROLL_SPEED = 1100; /* in a second */

static lam_vec2 place_at(const view_helm *helm, lam_vec2 point) {
    return lens_to_map(camera_lens_of(&helm->camera), point);
}

static void look_at(view_helm *helm, lam_vec2 place) {
    helm->follows = false;
    camera_look_at(&helm->camera, place);
}

const known_thing *helm_pick(const view_helm *helm, const model_rules *rules, lam_vec2 point) {
    return known_pick(&helm->known, rules, place_at(helm, point),
                      SLACK / camera_lens_of(&helm->camera).unit);
}

bool helm_is_boxing(const view_helm *helm) {
    const lam_vec2 from = lens_to_screen(camera_lens_of(&helm->camera), helm->drag_from);
    return helm->drag == HELM_BOXING &&
           lam_vec2_length(lam_vec2_subtract(helm->pointer, from)) > LEAST_DRAG;
}

bool helm_cancel(view_helm *helm) {
    const bool was_busy = helm->aim != HELM_SELECTING || helm->drag != HELM_STILL;
    helm->aim = HELM_SELECTING;
    helm->drag = HELM_STILL;
    return was_busy;
}

/* ---- Selecting ---- */

static void begin_selection(view_helm *helm, bool adds) {
    if (!adds) {
        helm->selection = (view_selection){0};
    }
    helm->inspected = 0;
    helm->aim = HELM_SELECTING;
    helm->news.cues |= 1U << SOUND_SELECT;
}

static bool is_in_box(const game_sight *seen, uint32_t slot, view_box box, model_kinds kinds) {
    const game_thing *thing = &seen->own[slot];
    /* A soldier counts from his stand to his chest. */
    box = box_grown(box, seen->rules->kinds[thing->kind].radius);
    box.most.y += 0.3f;
    return thing->id != 0 && kinds >> thing->kind & 1 && seen->inner[slot].shelter == 0 &&
           box_holds(box, thing->position);
}

/* Changes nothing if the box holds none of these kinds. */
static bool select_within(view_helm *helm, const game_sight *seen, view_box box,
                          model_kinds kinds) {
    bool found = false;
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        if (is_in_box(seen, slot, box, kinds)) {
            begin_selection(helm, found || helm->shift);
            selection_set(&helm->selection, seen->own[slot].id, true);
            found = true;
        }
    }
    return found;
}

static model_kinds units_of(const model_rules *rules, bool with_workers) {
    model_kinds kinds = 0;
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        kinds |=
            rules->kinds[i].class_of == MODEL_UNIT && (with_workers || rules->kinds[i].load == 0)
                ? 1U << i
                : 0;
    }
    return kinds;
}

static void select_by_click(view_helm *helm, const game_sight *seen) {
    const known_thing *picked = helm_pick(helm, seen->rules, helm->pointer);
    const uint32_t id = picked ? picked->thing.id : 0;
    const bool is_double = id == helm->last_clicked;
    helm->last_clicked = id;
    if (!picked || game_side_of(id) != helm->side) {
        if (!helm->shift) {
            helm->selection = (view_selection){0};
            helm->inspected = id;
        }
    } else if (is_double || helm->control) {
        const view_box screen = {place_at(helm, lam_vec2_make(0, 0)),
                                 place_at(helm, helm->camera.screen)};
        select_within(helm, seen, screen, 1U << picked->thing.kind);
    } else {
        begin_selection(helm, helm->shift);
        selection_set(&helm->selection, id, !selection_has(&helm->selection, id));
    }
}

static void select_idle(view_helm *helm, const game_sight *seen) {
    bool found = false;
    for (uint32_t i = 1, from = helm->last_idle; i <= seen->slot_count && (!found || helm->shift);
         i++) {
        const uint32_t slot = (from + i) % seen->slot_count;
        if (selection_is_idle(seen, slot)) {
            begin_selection(helm, found);
            selection_set(&helm->selection, seen->own[slot].id, true);
            look_at(helm, seen->own[slot].position);
            helm->last_idle = slot;
            found = true;
        }
    }
    if (!found) {
        news_refuse(&helm->news, "No worker is idle");
    }
}

static void select_army(view_helm *helm, const game_sight *seen, bool is_double) {
    if (!select_within(helm, seen, (view_box){{0, 0}, helm->camera.map},
                       units_of(seen->rules, false))) {
        news_refuse(&helm->news, "There are no soldiers");
    } else if (is_double) {
        look_at(helm, selection_sum_up(&helm->selection, seen).middle);
    }
}

/* Each press takes the next. */
static void select_base(view_helm *helm, const game_sight *seen) {
    const uint32_t from = selection_sum_up(&helm->selection, seen).first;
    for (uint32_t i = 1; i <= seen->slot_count; i++) {
        const game_thing *thing = &seen->own[(from + i) % seen->slot_count];
        if (thing->id != 0 && (int32_t)thing->kind == model_base_kind(seen->rules)) {
            begin_selection(helm, false);
            selection_set(&helm->selection, thing->id, true);
            look_at(helm, thing->position);
            return;
        }
    }
}

static void use_group(view_helm *helm, const game_sight *seen, view_selection *group,
                      bool is_double) {
    const selection_summary members = selection_sum_up(group, seen);
    if (helm->control) {
        *group = helm->selection;
    } else if (helm->shift) {
        for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
            if (selection_has(&helm->selection, seen->own[slot].id)) {
                selection_set(group, seen->own[slot].id, true);
            }
        }
    } else if (members.count > 0) {
        begin_selection(helm, false);
        helm->selection = *group;
        if (is_double) {
            look_at(helm, members.middle);
        }
    }
}

/* A click on one kind among several keeps only that kind; with Shift, all but that. */
static void click_details(view_helm *helm, const game_sight *seen, const view_layout *layout) {
    const selection_summary selected = selection_sum_up(&helm->selection, seen);
    const uint32_t works = selected.count == 1 ? seen->inner[selected.first].work_count : 0;
    if (works > 0 && box_holds(layout_work(layout, works - 1), helm->pointer)) {
        orders_press(helm, seen, (card_button){CARD_CANCEL}, false);
    }
    for (uint32_t kind = 0, index = 0; selected.count > 1 && kind < MODEL_MAX_KINDS; kind++) {
        if (selected.counts[kind] > 0 && box_holds(layout_kind(layout, index++), helm->pointer)) {
            begin_selection(helm, true);
            for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
                helm->selection.ids[slot] =
                    (seen->own[slot].kind == kind) == helm->shift ? 0 : helm->selection.ids[slot];
            }
        }
    }
}

/* ---- The pointer ---- */

static void press_button(view_helm *helm, const game_sight *seen, uint32_t index, bool repeated) {
    const selection_summary selected = selection_sum_up(&helm->selection, seen);
    orders_press(helm, seen, card_for(&selected, seen).buttons[index], repeated);
}

static lam_vec2 place_on_minimap(const view_helm *helm) {
    const view_layout layout = layout_of(&helm->camera);
    return lens_to_map(layout_minimap_lens(&layout, &helm->camera), helm->pointer);
}

static void click_panels(view_helm *helm, const game_sight *seen, const view_layout *layout,
                         double since) {
    if (box_holds(layout->chart, helm->pointer) &&
        (helm->aim == HELM_ATTACKING || helm->aim == HELM_RALLYING)) {
        orders_aim(helm, seen, place_on_minimap(helm), NULL);
    } else if (box_holds(layout->chart, helm->pointer)) {
        helm->drag = HELM_CHARTING;
    } else if (box_holds(layout->idle, helm->pointer)) {
        select_idle(helm, seen);
    } else if (box_holds(layout->army, helm->pointer)) {
        select_army(helm, seen, since < DOUBLE_SECONDS);
    } else if (box_holds(layout->details, helm->pointer)) {
        click_details(helm, seen, layout);
    }
    for (uint32_t i = 0; helm->commands && i < CARD_BUTTONS; i++) {
        const view_box button = layout_button(layout, i);
        if (box_holds(button, helm->pointer)) {
            press_button(helm, seen, i,
                         since < CONFIRM_SECONDS && box_holds(button, helm->last.pointer));
        }
    }
}

static void press_left(view_helm *helm, const game_sight *seen, double since) {
    const view_layout layout = layout_of(&helm->camera);
    const lam_vec2 place = place_at(helm, helm->pointer);
    helm->last_clicked = since < DOUBLE_SECONDS ? helm->last_clicked : 0;
    helm->drag_from = place;
    for (uint32_t i = 0; i < CONTROL_GROUPS; i++) {
        const view_box button = layout_group(&layout, i);
        if (box_holds(button, helm->pointer) &&
            selection_sum_up(&helm->groups[i], seen).count > 0) {
            use_group(helm, seen, &helm->groups[i],
                      since < DOUBLE_SECONDS && box_holds(button, helm->last.pointer));
            return;
        }
    }
    if (layout_covers(&layout, helm->pointer)) {
        click_panels(helm, seen, &layout, since);
    } else if (helm->aim == HELM_SELECTING) {
        helm->drag = HELM_BOXING;
    } else if (helm->aim != HELM_PLACING) {
        orders_aim(helm, seen, place, helm_pick(helm, seen->rules, helm->pointer));
    } else if (seen->rules->kinds[helm->placing].size == 1) {
        helm->drag = HELM_WALLING;
    } else {
        orders_place(helm, seen, place);
    }
}

static void release_left(view_helm *helm, const game_sight *seen) {
    const lam_vec2 place = place_at(helm, helm->pointer);
    if (helm_is_boxing(helm)) {
        const view_box box = box_between(helm->drag_from, place);
        if (!select_within(helm, seen, box, units_of(seen->rules, true))) {
            select_within(helm, seen, box, UINT32_MAX);
        }
    } else if (helm->drag == HELM_BOXING) {
        select_by_click(helm, seen);
    } else if (helm->drag == HELM_WALLING && helm->aim == HELM_PLACING) {
        orders_place(helm, seen, place);
    }
    helm->drag = HELM_STILL;
}

static void press_right(view_helm *helm, const game_sight *seen) {
    const view_layout layout = layout_of(&helm->camera);
    if (helm_cancel(helm)) {
        return;
    }
    if (box_holds(layout.chart, helm->pointer)) {
        orders_imply(helm, seen, place_on_minimap(helm), NULL);
    } else if (!layout_covers(&layout, helm->pointer)) {
        orders_imply(helm, seen, place_at(helm, helm->pointer),
                     helm_pick(helm, seen->rules, helm->pointer));
    }
}

static void move_pointer(view_helm *helm, lam_vec2 pointer) {
    helm->pointer = pointer;
    if (helm->drag == HELM_CHARTING) {
        look_at(helm, place_on_minimap(helm));
    } else if (helm->drag == HELM_PANNING) {
        look_at(helm, lam_vec2_add(helm->camera.center,
                                   lam_vec2_subtract(helm->drag_from, place_at(helm, pointer))));
    }
}

/* ---- Keys ---- */

static void change_side(view_helm *helm) {
    if (!helm->all_seeing || helm->commands) {
        news_refuse(&helm->news, "Only a spectator may look at the other side");
        return;
    }
    begin_selection(helm, false);
    helm->side = 1 - helm->side;
}

/* `since` is the time since the last press, if that was of the same control. */
static void press(view_helm *helm, const game_sight *seen, uint32_t control, double since) {
    switch (control) {
    case CONTROL_SELECT:
        press_left(helm, seen, since);
        break;
    case CONTROL_ORDER:
        press_right(helm, seen);
        break;
    case CONTROL_PAN:
        helm->drag = HELM_PANNING;
        helm->drag_from = place_at(helm, helm->pointer);
        break;
    case CONTROL_IDLE:
        select_idle(helm, seen);
        break;
    case CONTROL_ARMY:
        select_army(helm, seen, since < DOUBLE_SECONDS);
        break;
    case CONTROL_HOME:
        select_base(helm, seen);
        break;
    case CONTROL_ALERT:
        if (news_foremost(&helm->news)) {
            look_at(helm, news_foremost(&helm->news)->place);
        }
        break;
    case CONTROL_ZOOM_IN:
    case CONTROL_ZOOM_OUT:
        camera_zoom_by(&helm->camera, control == CONTROL_ZOOM_IN ? 1 : -1,
                       box_middle(camera_field(&helm->camera)));
        break;
    case CONTROL_OVERLAY:
        helm->overlay = (helm->overlay + 1) % ASSEMBLY_OVERLAYS;
        break;
    case CONTROL_SIDE:
        change_side(helm);
        break;
    case CONTROL_FOLLOW:
        helm->follows = !helm->follows;
        helm->camera.zoom =
            helm->follows && helm->camera.zoom < 3 ? CAMERA_USUAL_ZOOM - 1 : helm->camera.zoom;
        break;
    case CONTROL_HINTS:
        helm->hides_hints = !helm->hides_hints;
        break;
    case CONTROL_RESIGN:
        orders_resign(helm, since < CONFIRM_SECONDS);
        break;
    default:
        if (control >= CONTROL_CARD && control < CONTROL_CARD + CARD_BUTTONS) {
            press_button(helm, seen, control - CONTROL_CARD, since < CONFIRM_SECONDS);
        } else if (control >= CONTROL_GROUP && control < CONTROL_GROUP + CONTROL_GROUPS) {
            use_group(helm, seen, &helm->groups[control - CONTROL_GROUP], since < DOUBLE_SECONDS);
        }
    }
}

static void take(view_helm *helm, const game_sight *seen, const shell_stroke *stroke) {
    move_pointer(helm, stroke->pointer);
    if (stroke->action == CONTROL_SHIFT) {
        helm->shift = stroke->down;
        helm->aim = !stroke->down && helm->has_placed && helm->drag == HELM_STILL ? HELM_SELECTING
                                                                                  : helm->aim;
    } else if (stroke->action == CONTROL_CTRL) {
        helm->control = stroke->down;
    } else if (stroke->down) {
        const bool repeats = stroke->action == helm->last.action && helm->last.down;
        press(helm, seen, stroke->action,
              repeats ? stroke->seconds - helm->last.seconds : (double)INFINITY);
        helm->last = *stroke;
    } else if (stroke->action == CONTROL_SELECT) {
        release_left(helm, seen);
    } else if (stroke->action == CONTROL_PAN) {
        helm->drag = HELM_STILL;
    }
}

static void scroll(view_helm *helm, const shell_input *input, float seconds) {
    const shell_action *keys = input->actions;
    lam_vec2 way = {keys[CONTROL_RIGHT].value - keys[CONTROL_LEFT].value,
                    keys[CONTROL_DOWN].value - keys[CONTROL_UP].value};
    if (input->has_pointer && helm->drag == HELM_STILL) {
        way.x += (float)((input->pointer.x >= input->screen.x - EDGE) - (input->pointer.x < EDGE));
        way.y += (float)((input->pointer.y >= input->screen.y - EDGE) - (input->pointer.y < EDGE));
    }
    if (way.x != 0 || way.y != 0) {
        look_at(helm,
                lam_vec2_advance(helm->camera.center, way,
                                 SCROLL_SPEED * seconds / camera_lens_of(&helm->camera).unit));
    }
    helm->wheel += input->wheel;
    const int32_t steps = (int32_t)helm->wheel;
    if (steps != 0) {
        helm->wheel -= (float)steps;
        camera_zoom_by(&helm->camera, steps, input->pointer);
    }
}

static void change_seat(view_helm *helm, bool commands) {
    helm_cancel(helm);
    helm->commands = commands;
    helm->outbox_count = 0;
    helm->side = commands ? 0 : helm->side;
    helm->follows &= !commands;
}

void helm_interact(view_helm *helm, const game_session *game, const shell_input *input,
                   float seconds) {
    if (input->commands != helm->commands) {
        change_seat(helm, input->commands);
    }
    helm->camera.screen = input->screen;
    helm->has_pointer = input->has_pointer;
    helm->latest_age += seconds;
    news_age(&helm->news, seconds);
    known_gather(&helm->known, game, helm->all_seeing);
    for (uint32_t i = 0; i < input->stroke_count; i++) {
        const game_sight seen = game_observe(game, helm->side);
        take(helm, &seen, &input->strokes[i]);
    }
    move_pointer(helm, input->pointer);
    scroll(helm, input, seconds);
}
