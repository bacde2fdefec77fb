/* A level from a Moving AI map. */
#include "level_plan.h"

bool level_read_grid(level_plan *plan, const lam_file *file) {
    lam_draft_fault_at(plan->draft, (lam_place){file->path}, LAM_UNSUPPORTED,
                       "only Tiled's maps can be played as yet");
    return false;
}
