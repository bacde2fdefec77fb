/* Looking ahead of a cursor. */
#include "cursor.h"

#include <lamina/core/ahead.h>

bool lam_self_look_ahead(const lam_self *self, uint32_t turns, lam_ahead *ahead) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const uint32_t known = !cursor->is_dense                    ? cursor->found - cursor->taken
                           : cursor->next_row < cursor->end_row ? cursor->end_row - cursor->next_row
                                                                : 0;
    if (turns == 0 || turns >= LAMI_COMING || turns > known) {
        return false;
    }
    const lami_archetype *archetype = cursor->archetype;
    const uint32_t row = cursor->is_dense
                             ? cursor->next_row + turns - 1
                             : cursor->coming[(cursor->taken + turns - 1) % LAMI_COMING];
    *ahead = (lam_ahead){
        .body = &self->world->bodies[lami_identity_of(archetype, row)->agent.index],
        .facts = lami_cell(&archetype->columns[LAMI_FACTS], row),
        .state = lami_cell(cursor->stage->state, row),
    };
    return true;
}
