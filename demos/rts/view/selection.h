/* Some of one side's things. They are held by id, so a newcomer in a dead one's slot is not among
 * them.
 */
#ifndef RTS_VIEW_SELECTION_H
#define RTS_VIEW_SELECTION_H

#include "../game/observe.h"

/* Start from zeros. */
typedef struct view_selection {
    uint32_t ids[GAME_MAX_SLOTS]; /* by slot */
} view_selection;

static inline bool selection_has(const view_selection *selection, uint32_t id) {
    return id != 0 && game_slot_of(id) < GAME_MAX_SLOTS && selection->ids[game_slot_of(id)] == id;
}

static inline void selection_set(view_selection *selection, uint32_t id, bool is_in) {
    selection->ids[game_slot_of(id)] = is_in ? id : 0;
}

/* What is alive of a selection. */
typedef struct selection_summary {
    uint32_t count;
    uint32_t counts[MODEL_MAX_KINDS];
    model_kinds kinds;
    model_kinds finished; /* of which one at least is */
    uint32_t first;       /* a slot */
    lam_vec2 middle;      /* the place of the one that is nearest to their centre */
    game_selection all, units, workers, soldiers, buildings;
    uint32_t unit_count, worker_count;
} selection_summary;

selection_summary selection_sum_up(const view_selection *selection, const game_sight *seen);

/* A worker with no order, and in no shelter. */
bool selection_is_idle(const game_sight *seen, uint32_t slot);

#endif
