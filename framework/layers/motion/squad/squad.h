/* What the rest of the motion layer asks of its formations. */
#ifndef LAMINA_MOTION_SQUAD_H
#define LAMINA_MOTION_SQUAD_H

#include <lamina/core/self.h>
#include <lamina/layers/motion.h>

typedef struct squad_plan squad_plan;
typedef struct member_plan member_plan;

extern const lam_form lami_squad_form;

/* Declares the topic, and registers the tasks. */
lam_status lami_squad_attach(lam_world *world);

/* The first sets the plan's `squad` or its `member`, if the definition asks for either. */
void lami_squad_declare(lam_builder *builder, const lam_motion_def *def);
void lami_squad_bind(lam_builder *builder);
void lami_squad_start(lam_self *self);

/* A squad's whole update, over the range; and its drawing. */
void lami_squad_update(lam_self *self);
void lami_squad_draw(const lam_view *view, const lam_draw *draw);

/* For a squad, or one that marches in one. */
void lami_squad_outline(const lam_view *view, const lam_outline *rows);

/* Writes a member's slot to its signals, ahead of their being read. */
void lami_member_update(lam_self *self);

/* To add to its priority in a crowd, so that the ranks open for one that is out of its place. */
float lami_member_right_of_way(const lam_self *self);

#endif
