/* A few hints for a first game. Each shows until the player has done what it says. */
#include "hud.h"

typedef enum hint {
    GATHER,
    TRAIN_WORKER,
    SUPPLY,
    BARRACKS,
    TRAIN_SOLDIER,
    ATTACK,
    HINTS
} hint;

static bool trains_soldiers(const model_rules *rules, uint32_t kind) {
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        if (rules->kinds[i].class_of == MODEL_UNIT && rules->kinds[i].load == 0 &&
            rules->kinds[i].recipe.makers >> kind & 1) {
            return true;
        }
    }
    return false;
}

void hints_watch(uint32_t *done, const game_sight *seen) {
    for (uint32_t slot = 0; *done != (1U << HINTS) - 1 && slot < seen->slot_count; slot++) {
        const game_inner *inner = &seen->inner[slot];
        const game_order order =
            seen->own[slot].id != 0 && inner->order_count > 0 ? inner->orders[0] : (game_order){0};
        *done |= order.verb == GAME_GATHER                            ? 1U << GATHER
                 : order.verb == GAME_ATTACK_MOVE && order.number > 0 ? 1U << ATTACK
                                                                      : 0;
        if (order.verb == GAME_BUILD) {
            *done |= seen->rules->kinds[order.kind].supply > 0  ? 1U << SUPPLY
                     : trains_soldiers(seen->rules, order.kind) ? 1U << BARRACKS
                                                                : 0;
        }
        if (seen->own[slot].id != 0 && inner->work_count > 0 &&
            inner->works[0].verb == GAME_TRAIN) {
            *done |= 1U << (seen->rules->kinds[inner->works[0].kind].load > 0 ? TRAIN_WORKER
                                                                              : TRAIN_SOLDIER);
        }
    }
}

const char *hints_next(uint32_t done, const game_sight *seen) {
    static const char *const texts[HINTS] = {
        [GATHER] =
            "Drag a box round your workers, and right-click the gold ore. Send two to the timber.",
        [TRAIN_WORKER] = "Click your base, and press Q for another worker. Keep them coming.",
        [SUPPLY] =
            "Supply is running short. Select a worker, choose Depot, and click on free grass.",
        [BARRACKS] =
            "The enemy is arming. Select a worker, choose Barracks, and click on free grass.",
        [TRAIN_SOLDIER] = "Click the barracks, and train soldiers. Light beats ranged, ranged "
                          "beats heavy, and heavy beats light.",
        [ATTACK] = "U selects your army. Press A, then click the map or the minimap. Raze every "
                   "enemy building to win.",
    };
    uint32_t workers = 0;
    uint32_t soldiers = 0;
    bool has_barracks = false;
    for (const game_thing *thing = seen->own; thing < seen->own + seen->slot_count; thing++) {
        const model_kind *kind = &seen->rules->kinds[thing->kind];
        if (thing->id != 0) {
            workers += kind->load > 0;
            soldiers += kind->size == 0 && kind->load == 0;
            has_barracks |=
                kind->size > 0 && thing->built >= 1 && trains_soldiers(seen->rules, thing->kind);
        }
    }
    const bool applies[HINTS] = {workers > 0,
                                 workers > 0,
                                 workers > 0 && seen->stock.upkeep + 2 >= seen->stock.supply,
                                 workers > 0 && !has_barracks,
                                 has_barracks,
                                 soldiers >= 5};
    const bool is_early = seen->stock.upkeep < seen->rules->supply_limit / 3;
    for (hint i = GATHER; is_early && i < HINTS; i++) {
        if (applies[i] && !(done >> i & 1)) {
            return texts[i];
        }
    }
    return NULL;
}

void hints_draw(const view_stage *stage, uint32_t done) {
    const float width = 226;
    const char *text = hints_next(done, &stage->seen);
    if (text) {
        const float height =
            stage_paragraph(stage, stage->screen, width - 24, (lam_text_style){.size = 13}, text);
        const view_box box = box_at(6, CAMERA_TOP + 8, width, height + 38);
        const lam_text_style heading = {STAGE_BRASS, 11, LAM_TYPEFACE_BOLD, .spacing = 1};
        const lam_text_style key = {STAGE_MUTED, 11, .align = LAM_ALIGN_RIGHT};
        stage_panel(stage, box);
        STAGE_TEXT(stage, stage_offset(box.least, 12, 16), heading, "HINT");
        STAGE_TEXT(stage, stage_offset(box.least, width - 12, 16), key, "F4 hides these");
        stage_paragraph(stage, stage_offset(box.least, 12, 28), width - 24,
                        (lam_text_style){STAGE_WHITE, 13}, text);
    }
}
