#include "selection.h"

static lam_vec2 middle_of(const game_selection *some, const game_sight *seen, lam_vec2 center) {
    lam_vec2 middle = center;
    float least = INFINITY;
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        const float distance =
            lam_vec2_length_squared(lam_vec2_subtract(seen->own[slot].position, center));
        if (game_is_selected(some, slot) && distance < least) {
            least = distance;
            middle = seen->own[slot].position;
        }
    }
    return middle;
}

selection_summary selection_sum_up(const view_selection *selection, const game_sight *seen) {
    selection_summary sum = {0};
    lam_vec2 total = {0, 0};
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        const game_thing *thing = &seen->own[slot];
        if (!selection_has(selection, thing->id)) {
            continue;
        }
        const model_kind *kind = &seen->rules->kinds[thing->kind];
        sum.first = sum.count++ == 0 ? slot : sum.first;
        sum.counts[thing->kind]++;
        sum.kinds |= 1U << thing->kind;
        sum.finished |= thing->built >= 1 ? 1U << thing->kind : 0;
        total = lam_vec2_add(total, thing->position);
        game_select(&sum.all, slot);
        game_select(kind->size > 0   ? &sum.buildings
                    : kind->load > 0 ? &sum.workers
                                     : &sum.soldiers,
                    slot);
        if (kind->size == 0) {
            game_select(&sum.units, slot);
            sum.unit_count++;
            sum.worker_count += kind->load > 0;
        }
    }
    sum.middle = middle_of(&sum.all, seen, lam_vec2_scale(total, 1 / lam_max((float)sum.count, 1)));
    return sum;
}

bool selection_is_idle(const game_sight *seen, uint32_t slot) {
    return seen->own[slot].id != 0 && seen->rules->kinds[seen->own[slot].kind].load > 0 &&
           seen->inner[slot].order_count == 0 && seen->inner[slot].shelter == 0;
}
