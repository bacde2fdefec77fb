/* The causes of an agent's facts. causes.h says how causes are stored. */
#include "causes.h"
#include "cursor.h"

lam_cause lam_self_because(lam_self *self, const lam_reason *reason) {
    const lami_cursor *cursor = lami_cursor_of(self);
    if (cursor && self->tracing) {
        self->cause =
            lami_cause_add(self->world, cursor->lane, self->agent, cursor->stage->layer, reason);
    }
    return self->cause;
}

/* NULL unless tracing, and the slot is a real one. */
static lami_stamp *stamp_of(const lam_self *self, uint32_t slot_id) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    if (!self->tracing || !cursor->turn || slot_id - 1 >= cursor->archetype->fact_count) {
        return NULL;
    }
    lami_stamp_fetch_ahead(cursor->archetype, cursor->row, slot_id - 1);
    return lami_stamp_of(cursor->archetype, cursor->row, slot_id - 1);
}

void lam_self_explain(lam_self *self, lam_own_slot own) {
    lami_stamp *stamp = stamp_of(self, own.slot.id);
    if (stamp && stamp->cause.id != self->cause.id) {
        *stamp = (lami_stamp){self->cause, self->tick};
    }
}

/* For lam_self_because_still(), which often follows. */
static lam_cause with_story_fetched(const lam_self *self, lam_cause cause) {
    const lami_causes *causes = self->world->causes;
    lam_prefetch(&causes->stories[lami_causes_hint(causes, cause.id)], 1);
    return cause;
}

lam_cause lam_self_fact_cause(const lam_self *self, lam_slot slot) {
    const lami_stamp *stamp = stamp_of(self, slot.id);
    return stamp ? with_story_fetched(self, stamp->cause) : (lam_cause){0};
}

static lam_cause *memo_in(const lami_archetype *archetype, uint32_t row, lam_memo memo) {
    return memo.id - 1 < archetype->memo_count && lami_has_stamps(archetype)
               ? &lami_stamp_of(archetype, row, lami_memo_cause(archetype, memo.id - 1))->cause
               : NULL;
}

void lam_self_keep(lam_self *self, lam_memo memo, lam_cause cause) {
    const lami_cursor *cursor = lami_cursor_of(self);
    lam_cause *kept = cursor ? memo_in(cursor->archetype, cursor->row, memo) : NULL;
    if (kept) {
        *kept = cause;
    }
}

lam_cause lam_self_recall(const lam_self *self, lam_memo memo) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const lam_cause *kept = cursor->turn ? memo_in(cursor->archetype, cursor->row, memo) : NULL;
    if (!kept) {
        return (lam_cause){0};
    }
    lami_stamp_fetch_ahead(cursor->archetype, cursor->row,
                           lami_memo_cause(cursor->archetype, memo.id - 1));
    return with_story_fetched(self, *kept);
}

lam_cause lam_view_recall(const lam_view *view, lam_memo memo) {
    const lami_place *place = lami_place_of(view->world, view->agent);
    const lam_cause *kept = place ? memo_in(place->archetype, place->row, memo) : NULL;
    return kept ? *kept : (lam_cause){0};
}
