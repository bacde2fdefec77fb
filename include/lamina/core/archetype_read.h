/* Reading an archetype's definition from a value tree. The data add-on does this for files.
 *
 * The keys `name`, `tags`, `traits`, `sources`, `game_reads`, `blends` and `topics` are the core's.
 * Any other names a layer, whose own form reads it. A layer that is given as `true`, or as
 * nothing, has its defaults, and one that is `false` is left out.
 */
#ifndef LAMINA_CORE_ARCHETYPE_READ_H
#define LAMINA_CORE_ARCHETYPE_READ_H

#include <lamina/base/form.h>
#include <lamina/core/archetype.h>

/* The core's keys, for tools that list them. */
LAM_API const lam_form *lam_archetype_form(void);

/* The world's registered code, for a draft. */
LAM_API lam_registry lam_world_registry(lam_world *world);

/* Fills in `def`, its `draft` and `file` included, from the draft's memory. A draft with no
 * registry gets the world's. The world does not change.
 * Returns whether it found no fault; even if it did, `def` may be compiled to find more. */
LAM_API bool lam_archetype_read(lam_world *world, lam_draft *draft, const lam_value *value,
                                lam_archetype_def *def);

#endif
