/* Looking ahead of a cursor. */
#include "cursor.h"

#include <lamina/core/ahead.h>

bool lam_self_look_ahead(const lam_self *self, uint32_t turns, lam_ahead *ahead) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    if (turns == 0 || turns > cursor->found - cursor->taken) {
        return false;
    }
    const lami_archetype *archetype = cursor->archetype;
    const uint32_t row = cursor->coming[(cursor->taken + turns - 1) % LAMI_COMING];
    *ahead = (lam_ahead){
        .body = &self->world->bodies[lami_identity_of(archetype, row)->agent.index],
        .facts = lami_cell(&archetype->columns[LAMI_FACTS], row),
        .state = lami_cell(cursor->stage->state, row),
    };
    return true;
}
