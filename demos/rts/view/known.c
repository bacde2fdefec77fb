#include "known.h"

#include "toys.h"

static void add(view_known *known, const game_thing *thing, bool remembered) {
    if (thing->id != 0 && known->count < LAM_COUNT(known->items)) {
        known->items[known->count++] = (known_thing){*thing, remembered};
    }
}

void known_gather(view_known *known, const game_session *game, bool all_seeing) {
    known->count = 0;
    for (uint32_t side = 0; side < (all_seeing ? GAME_SIDES : 1); side++) {
        const game_sight seen = game_observe(game, side);
        for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
            if (seen.inner[slot].shelter == 0) {
                add(known, &seen.own[slot], false);
            }
        }
        for (uint32_t i = 0; !all_seeing && i < seen.other_count; i++) {
            add(known, &seen.others[i], false);
        }
        for (uint32_t i = 0; !all_seeing && i < seen.memory_count; i++) {
            add(known, &seen.memories[i], true);
        }
    }
}

const known_thing *known_find(const view_known *known, uint32_t id) {
    for (uint32_t i = 0; id != 0 && i < known->count; i++) {
        if (known->items[i].thing.id == id) {
            return &known->items[i];
        }
    }
    return NULL;
}

const known_thing *known_pick(const view_known *known, const model_rules *rules, lam_vec2 place,
                              float slack) {
    const float after_units = 100;
    const known_thing *best = NULL;
    float least = INFINITY;
    for (const known_thing *item = known->items; item < known->items + known->count; item++) {
        const model_kind *kind = &rules->kinds[item->thing.kind];
        const lam_vec2 offset = lam_vec2_subtract(place, item->thing.position);
        const float half = kind->size > 0 ? (float)kind->size / 2 : kind->radius + slack;
        const float top = kind->size > 0 ? toys_top(kind) - 0.3f : lam_max(toys_top(kind), half);
        const float distance =
            hypotf(offset.x, offset.y + (top - half) / 2) + (kind->size > 0 ? after_units : 0);
        if (fabsf(offset.x) <= half && offset.y <= half && offset.y >= -top && distance < least) {
            least = distance;
            best = item;
        }
    }
    return best;
}

bool known_is_free(const view_known *known, const game_sight *seen, lam_cell cell) {
    for (const known_thing *item = known->items; item < known->items + known->count; item++) {
        const float half = (float)seen->rules->kinds[item->thing.kind].size / 2;
        if (fabsf((float)cell.column + 0.5f - item->thing.position.x) < half &&
            fabsf((float)cell.row + 0.5f - item->thing.position.y) < half) {
            return false;
        }
    }
    return model_ground_at(seen->map, cell) == MODEL_GRASS;
}

bool known_has_room(const view_known *known, const game_sight *seen, uint32_t kind,
                    lam_vec2 center) {
    const model_plot plot = model_plot_at(&seen->rules->kinds[kind], center);
    for (int32_t row = plot.first.row; row <= plot.last.row; row++) {
        for (int32_t column = plot.first.column; column <= plot.last.column; column++) {
            if (!known_is_free(known, seen, (lam_cell){column, row})) {
                return false;
            }
        }
    }
    return true;
}
