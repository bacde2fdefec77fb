#include "helm.h"

#include <stdlib.h>
#include <string.h>

static bool is_empty(const game_selection *who) {
    return memcmp(who, &(game_selection){0}, sizeof *who) == 0;
}

static bool may_command(view_helm *helm) {
    if (!helm->commands) {
        news_refuse(&helm->news, "The AI is in command: Tab takes over");
    }
    return helm->commands;
}

static bool is_for_units(uint32_t verb) {
    return verb <= GAME_STOP;
}

/* An order to units makes void those that still wait to go to the same ones, so that a flurry of
 * clicks neither lags nor uses up the rate limit. */
static void post(view_helm *helm, game_order order, game_selection who, bool queued) {
    if ((is_empty(&who) && order.verb != GAME_RESIGN) || !may_command(helm)) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < helm->outbox_count; i++) {
        const game_command *waiting = &helm->outbox[i];
        if (queued || !is_for_units(order.verb) || !is_for_units(waiting->order.verb) ||
            memcmp(&waiting->who, &who, sizeof who) != 0) {
            helm->outbox[kept++] = *waiting;
        }
    }
    helm->outbox_count = kept;
    if (kept == HELM_OUTBOX) {
        news_refuse(&helm->news, "Too many orders at once");
        return;
    }
    const lam_vec2 map = helm->camera.map;
    order.position = lam_vec2_make(lam_clamp(order.position.x, 0.5f, map.x - 0.5f),
                                   lam_clamp(order.position.y, 0.5f, map.y - 0.5f));
    helm->outbox[helm->outbox_count++] = (game_command){order, who, queued};
    helm->latest = order;
    helm->latest_age = 0;
    helm->news.cues |= 1U << SOUND_ORDER;
}

void orders_send(view_helm *helm, game_commands *commands) {
    uint32_t count = 0;
    while (count < helm->outbox_count && count < helm->allowance && count < GAME_MAX_COMMANDS) {
        commands->items[count] = helm->outbox[count];
        count++;
    }
    commands->count = count;
    helm->outbox_count -= count;
    memmove(helm->outbox, helm->outbox + count, helm->outbox_count * sizeof(game_command));
}

/* ---- Clicks on the map ---- */

static game_order march(const view_helm *helm, const selection_summary *selected, game_verb verb,
                        lam_vec2 place) {
    return (game_order){verb, .position = place,
                        .shape = selected->unit_count > selected->worker_count + 1 ? helm->shape
                                                                                   : GAME_LOOSE};
}

static game_order rally(const game_sight *seen, lam_vec2 place, const known_thing *target) {
    const bool gathers = target && seen->rules->kinds[target->thing.kind].class_of == MODEL_DEPOSIT;
    return gathers ? (game_order){GAME_RALLY, target->thing.id, target->thing.position}
                   : (game_order){GAME_RALLY, 0, place};
}

/* GAME_IDLE if the thing means nothing to them. */
static game_verb verb_for(const selection_summary *selected, const game_sight *seen,
                          const game_thing *thing) {
    const model_kind *kind = &seen->rules->kinds[thing->kind];
    const uint32_t side = game_side_of(thing->id);
    if (side != seen->side && side != GAME_WILD) {
        return GAME_ATTACK;
    }
    if (selected->worker_count == 0 || kind->size == 0) {
        return GAME_IDLE;
    }
    if (kind->class_of == MODEL_DEPOSIT) {
        return GAME_GATHER;
    }
    if (thing->built < 1 ||
        thing->health < model_improved(seen->rules, thing->kind, seen->stock.techs).health) {
        return GAME_BUILD;
    }
    return kind->shelters > 0 ? GAME_SHELTER : GAME_IDLE;
}

game_order orders_implied(const view_helm *helm, const game_sight *seen, lam_vec2 place,
                          const known_thing *target) {
    const selection_summary selected = selection_sum_up(&helm->selection, seen);
    if (selected.unit_count == 0) {
        const view_card card = card_for(&selected, seen);
        return card.buttons[CARD_COLUMNS].action == CARD_RALLY ? rally(seen, place, target)
                                                               : (game_order){0};
    }
    const game_verb verb = target ? verb_for(&selected, seen, &target->thing) : GAME_IDLE;
    return verb == GAME_IDLE ? march(helm, &selected, GAME_MOVE, place)
                             : (game_order){verb, target->thing.id, target->thing.position,
                                            verb == GAME_BUILD ? target->thing.kind : 0};
}

void orders_imply(view_helm *helm, const game_sight *seen, lam_vec2 place,
                  const known_thing *target) {
    const selection_summary selected = selection_sum_up(&helm->selection, seen);
    const game_order order = orders_implied(helm, seen, place, target);
    if (order.verb == GAME_RALLY) {
        post(helm, order, selected.buildings, false);
    } else if (order.verb == GAME_MOVE || order.verb == GAME_ATTACK) {
        post(helm, order, selected.units, helm->shift);
    } else if (order.verb != GAME_IDLE) {
        post(helm, march(helm, &selected, GAME_MOVE, place), selected.soldiers, helm->shift);
        post(helm, order, selected.workers, helm->shift);
    }
}

/* With Shift held, the next click does the same again. */
static void finish_aim(view_helm *helm) {
    helm->aim = helm->shift ? helm->aim : HELM_SELECTING;
    helm->has_placed = true;
}

void orders_aim(view_helm *helm, const game_sight *seen, lam_vec2 place,
                const known_thing *target) {
    const selection_summary selected = selection_sum_up(&helm->selection, seen);
    if (helm->aim == HELM_RALLYING) {
        post(helm, rally(seen, place, target), selected.buildings, false);
    } else if (target && game_side_of(target->thing.id) != seen->side &&
               seen->rules->kinds[target->thing.kind].class_of != MODEL_DEPOSIT) {
        post(helm, (game_order){GAME_ATTACK, target->thing.id, target->thing.position},
             selected.units, helm->shift);
    } else {
        post(helm, march(helm, &selected, GAME_ATTACK_MOVE, place), selected.units, helm->shift);
    }
    finish_aim(helm);
}

/* A line of walls steps along one axis at a time, so that each touches the last. */
uint32_t orders_sites(const view_helm *helm, const game_sight *seen, lam_vec2 place,
                      lam_vec2 sites[GAME_MAX_ORDERS]) {
    const model_kind *kind = &seen->rules->kinds[helm->placing];
    const lam_vec2 end = model_snap(kind, place);
    sites[0] = helm->drag == HELM_WALLING ? model_snap(kind, helm->drag_from) : end;
    const lam_vec2 way = lam_vec2_subtract(end, sites[0]);
    const uint32_t count = (uint32_t)lam_min(fabsf(way.x) + fabsf(way.y) + 1.5f, GAME_MAX_ORDERS);
    for (uint32_t i = 1; i < count; i++) {
        const lam_vec2 gone = lam_vec2_subtract(sites[i - 1], sites[0]);
        const bool across =
            (fabsf(gone.x) + 0.5f) * fabsf(way.y) < (fabsf(gone.y) + 0.5f) * fabsf(way.x);
        sites[i] = lam_vec2_add(sites[i - 1], across ? lam_vec2_make(copysignf(1, way.x), 0)
                                                     : lam_vec2_make(0, copysignf(1, way.y)));
    }
    return count;
}

void orders_place(view_helm *helm, const game_sight *seen, lam_vec2 place) {
    const selection_summary selected = selection_sum_up(&helm->selection, seen);
    const card_text lack = card_lack(seen, GAME_BUILD, helm->placing);
    lam_vec2 sites[GAME_MAX_ORDERS];
    const uint32_t count = lack.text[0] ? 0 : orders_sites(helm, seen, place, sites);
    bool placed = false;
    for (uint32_t i = 0; i < count; i++) {
        if (known_has_room(&helm->known, seen, helm->placing, sites[i])) {
            post(helm, (game_order){GAME_BUILD, 0, sites[i], helm->placing}, selected.workers,
                 placed || helm->shift);
            placed = true;
        }
    }
    if (placed) {
        finish_aim(helm);
    } else {
        news_refuse(&helm->news, lack.text[0] ? lack.text : "There is no room to build there");
    }
}

/* ---- The card ---- */

static void take_aim(view_helm *helm, helm_aim aim) {
    helm->aim = aim;
    helm->has_placed = false;
    helm->news.cues |= 1U << SOUND_SELECT;
}

static void make(view_helm *helm, const game_sight *seen, const selection_summary *selected,
                 card_button button) {
    const card_text lack = card_lack(seen, button.verb, button.kind);
    if (lack.text[0]) {
        news_refuse(&helm->news, lack.text);
    } else if (button.verb == GAME_BUILD) {
        take_aim(helm, HELM_PLACING);
        helm->placing = button.kind;
    } else {
        post(helm, (game_order){button.verb, .kind = button.kind}, selected->buildings, false);
    }
}

/* Of the side's own finished shelters, or of the deposits that it knows. NULL if there is none. */
static const game_thing *nearest(const view_helm *helm, const game_sight *seen, lam_vec2 place,
                                 bool shelter) {
    const game_thing *best = NULL;
    float least = INFINITY;
    for (uint32_t i = 0; i < helm->known.count; i++) {
        const game_thing *thing = &helm->known.items[i].thing;
        const model_kind *kind = &seen->rules->kinds[thing->kind];
        const bool fits = shelter ? kind->shelters > 0 && thing->built >= 1 &&
                                        game_side_of(thing->id) == seen->side
                                  : kind->class_of == MODEL_DEPOSIT && kind->gives == MODEL_ORE;
        const float distance = lam_vec2_length_squared(lam_vec2_subtract(thing->position, place));
        if (fits && distance < least) {
            least = distance;
            best = thing;
        }
    }
    return best;
}

static void take_shelter(view_helm *helm, const game_sight *seen,
                         const selection_summary *selected) {
    const game_thing *shelter = nearest(helm, seen, selected->middle, true);
    if (shelter) {
        post(helm, (game_order){GAME_SHELTER, shelter->id, shelter->position}, selected->workers,
             false);
    } else {
        news_refuse(&helm->news, "There is no shelter");
    }
}

static void send_out(view_helm *helm, const game_sight *seen, const selection_summary *selected) {
    game_selection inside = {0};
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        if (seen->own[slot].id != 0 && selection_has(&helm->selection, seen->inner[slot].shelter)) {
            game_select(&inside, slot);
        }
    }
    const game_thing *ore = nearest(helm, seen, selected->middle, false);
    post(helm, ore ? (game_order){GAME_GATHER, ore->id, ore->position} : (game_order){GAME_STOP},
         inside, false);
}

void orders_press(view_helm *helm, const game_sight *seen, card_button button, bool repeated) {
    if (button.action == CARD_NOTHING || !may_command(helm)) {
        return;
    }
    const selection_summary selected = selection_sum_up(&helm->selection, seen);
    helm->aim = HELM_SELECTING;
    switch (button.action) {
    case CARD_MAKE:
        make(helm, seen, &selected, button);
        break;
    case CARD_ATTACK:
    case CARD_RALLY:
        take_aim(helm, button.action == CARD_ATTACK ? HELM_ATTACKING : HELM_RALLYING);
        break;
    case CARD_STOP:
        post(helm, (game_order){GAME_STOP}, selected.units, false);
        break;
    case CARD_HOLD:
        post(helm, (game_order){GAME_HOLD}, selected.units, helm->shift);
        break;
    case CARD_FORMATION:
        helm->shape = (helm->shape + 1) % (GAME_WEDGE + 1);
        helm->news.cues |= 1U << SOUND_SELECT;
        break;
    case CARD_SHELTER:
        take_shelter(helm, seen, &selected);
        break;
    case CARD_CANCEL:
        post(helm, (game_order){GAME_CANCEL}, selected.buildings, false);
        break;
    case CARD_SEND_OUT:
        send_out(helm, seen, &selected);
        break;
    default:
        if (repeated) {
            post(helm, (game_order){GAME_DEMOLISH}, selected.buildings, false);
        } else {
            news_refuse(&helm->news, "Press again to demolish");
        }
    }
}

void orders_resign(view_helm *helm, bool repeated) {
    if (repeated) {
        post(helm, (game_order){GAME_RESIGN}, (game_selection){0}, false);
    } else if (may_command(helm)) {
        news_refuse(&helm->news, "Press F10 again to resign");
    }
}
