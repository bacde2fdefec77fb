/* How the animation layer gets at the files that `sheet` and `table` name. The data add-on provides
 * this wherever it reads an archetype. A game that builds value trees of its own registers one:
 *
 *     lam_code_register(world, LAM_ANIMATION_FILES_CODE, LAM_ANIMATION_FILES_CODE, &files,
 *                       sizeof files);
 */
#ifndef LAMINA_LAYERS_ANIMATION_FILES_H
#define LAMINA_LAYERS_ANIMATION_FILES_H

#include <lamina/base/draft.h>
#include <lamina/layers/animation/sheet.h>

/* Both the kind and the name, in a draft's registry. */
#define LAM_ANIMATION_FILES_CODE "animation files"

/* Each makes its result in the draft's memory, or leaves a fault there and gives NULL. */
typedef struct lam_animation_files {
    const lam_sheet *(*sheet)(void *user, lam_draft *draft, const lam_value *name);
    /* The named file's settings, with the map `own` laid over them. */
    const lam_value *(*table)(void *user, lam_draft *draft, const lam_value *name,
                              const lam_value *own);
    void *user;
} lam_animation_files;

#endif
