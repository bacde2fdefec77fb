/* What the rest of the motion layer asks of its formations. */
#ifndef LAMINA_MOTION_SQUAD_H
#define LAMINA_MOTION_SQUAD_H

#include <lamina/core/self.h>
#include <lamina/layers/motion/march.h>

typedef struct squad_plan squad_plan;

extern const lam_form lami_squad_form;

/* `def` is NULL for an archetype without a formation. With one, the first sets the plan's `squad`,
 * and the layer then leaves the archetype's updates and drawing to the last two. */
void lami_squad_declare(lam_builder *builder, const lam_march_def *def);
void lami_squad_bind(lam_builder *builder, const lam_march_def *def);
void lami_squad_update(lam_self *self);
void lami_squad_draw(const lam_view *view, const lam_draw *draw);

#endif
