/* Looking ahead of a cursor. */
#include "cursor.h"

#include <lamina/core/ahead.h>

bool lam_self_look_ahead(const lam_self *self, lam_ahead *ahead) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const lami_archetype *archetype = cursor->archetype;
    const uint32_t beyond = cursor->taken > 0 ? cursor->row + 1 : cursor->next_row;
    const uint32_t row =
        lami_find_alarm(cursor, ahead->progress > beyond ? ahead->progress : beyond);
    if (row >= cursor->end_row) {
        ahead->progress = row;
        return false;
    }
    *ahead = (lam_ahead){
        .body = &self->world->bodies[lami_identity_of(archetype, row)->agent.index],
        .facts = lami_cell(&archetype->columns[LAMI_FACTS], row),
        .state = lami_cell(cursor->stage->state, row),
        .progress = row + 1,
    };
    return true;
}
