/* What the rest of the motion layer asks of its way-finding. */
#ifndef LAMINA_MOTION_ROUTING_H
#define LAMINA_MOTION_ROUTING_H

#include <lamina/core/self.h>
#include <lamina/layers/motion/navigation.h>
#include <lamina/techniques/navigate/queue.h>

struct motion_task;

typedef struct routing_plan routing_plan;

extern const lam_form lami_routing_form;

lam_status lami_routing_attach(lam_world *world);
void lami_routing_declare(lam_builder *builder, const lam_navigate_def *def);
void lami_routing_bind(lam_builder *builder, const lam_navigate_def *def);
void lami_routing_after(lam_world *world);

/* searching.c. Spends a tick's budget on what was asked for before it, and calls `other`, whose
 * first jobs run beside the searches. They must not touch a navigation, or allocate. */
void lami_routing_search(lam_world *world, void (*other)(lam_world *world, const lam_jobs *jobs));

/* Being within a goal's distance does not count through one of the world's walls. The first tests
 * for that. The second then narrows the task's reach and returns true, and the third keeps the
 * fact. */
bool lami_routing_is_screened(const lam_self *self, lam_vec2 from, lam_vec2 goal, float size);
bool lami_routing_mind_walls(const lam_self *self, struct motion_task *task);
void lami_routing_note_walls(lam_self *self, struct motion_task *task);

/* Turns the velocity that would serve the goal in the open into the one that follows the way there,
 * and fills in the task's `way`. It may post "unreachable". */
lam_vec2 lami_routing_steer(lam_self *self, struct motion_task *task, lam_vec2 straight);

/* The goal has ended, or changed its kind or source. */
void lami_routing_forget(lam_self *self);

/* The agent moves to another plan. Its way is kept if that would find ways alike. */
void lami_routing_retire(lam_self *self, const routing_plan *next);

/* The same for a goal of another kind, but a special link is finished first if that is a place. */
void lami_routing_change_goal(lam_self *self, uint32_t kind);

/* The agent is getting nowhere. False once there is nothing else left to try. */
bool lami_routing_try_again(lam_self *self, const struct motion_task *task);

/* For a squad: whether it is at the end of a way that falls short, and the fact `unreachable`. */
bool lami_routing_has_halted(const lam_self *self);
lam_own_slot lami_routing_flag(const lam_self *self);

/* Its navigation's walls, or else the world's; the same for all the agents of one update. */
const lam_walls *lami_routing_walls(const lam_self *self);

void lami_routing_draw(const lam_view *view, const lam_draw *draw);
bool lami_routing_is_walled_off(const lam_view *view);
bool lami_routing_is_unreachable(const lam_view *view);
void lami_routing_outline(const lam_view *view, const lam_outline *rows);

#endif
