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
    const lami_pass_rows *rows = &cursor->rows;
    const size_t row = cursor->is_dense ? cursor->next_row + turns - 1
                                        : cursor->coming[(cursor->taken + turns - 1) % LAMI_COMING];
    *ahead = (lam_ahead){
        .body = &rows->bodies[rows->identities[row].agent.index],
        .facts = rows->facts + row * rows->facts_stride,
        .state = rows->state + row * rows->state_stride,
    };
    return true;
}
