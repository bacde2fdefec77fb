/* Looking ahead of a cursor. */
#include "cursor.h"

#include <lamina/core/peek.h>

bool lam_self_peek(const lam_self *self, lam_peek *peek) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const lami_archetype *archetype = cursor->archetype;
    uint32_t row = peek->progress > cursor->next_row ? peek->progress : cursor->next_row;
    while (row < cursor->end_row && lami_turn_of(cursor->stage, row)->due > self->tick) {
        row++;
    }
    if (row >= cursor->end_row) {
        peek->progress = row;
        return false;
    }
    *peek = (lam_peek){
        .body = &self->world->bodies[lami_identity_of(archetype, row)->agent.index],
        .facts = lami_cell(&archetype->columns[LAMI_FACTS], row),
        .state = lami_cell(cursor->stage->state, row),
        .progress = row + 1,
    };
    return true;
}
