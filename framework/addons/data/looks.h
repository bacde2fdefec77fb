/* The files that the animation layer names: sheets and tables. */
#ifndef LAMINA_DATA_LOOKS_H
#define LAMINA_DATA_LOOKS_H

#include "resolve.h"

#include <lamina/layers/animation/files.h>

#define LAMI_TABLE_DOCUMENT "animation"

typedef struct lami_looks {
    lam_registry inner;
    const lami_request *request;
    lam_animation_files files;
} lami_looks;

/* Between the two, the layer's form can read such files into the draft. `def` is the archetype that
 * was read meanwhile, or NULL. */
void lami_looks_begin(lami_looks *looks, lam_draft *draft, const lami_request *request);
void lami_looks_end(const lami_looks *looks, lam_draft *draft, lam_archetype_def *def);

/* Whether a file that is checked is meant as one. */
bool lami_looks_is_sheet(const lam_value *root);
bool lami_looks_is_table(const lami_lineage *lineage);

/* Finds the faults that it would have in any archetype. */
void lami_looks_check_table(lam_world *world, lam_draft *draft, const lami_lineage *lineage,
                            lami_request request);

/* aseprite.c. NULL after a fault. */
const lam_sheet *lami_aseprite_read_tree(lam_draft *draft, const lam_value *root);

/* aseprite_parts.c. Stacks split layers and moves split tags, by the names of a sound sheet's
 * frames. */
void lami_aseprite_arrange(lam_draft *draft, const lam_value *frames, lam_sheet *sheet);

#endif
