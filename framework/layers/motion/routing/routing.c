#include "../plan.h"

static const lam_setting settings[] = {{LAM_SETTING(lam_navigate_def, on, LAM_SET_TEXT)}};
const lam_form lami_routing_form = {LAM_FORM("navigate", lam_navigate_def, settings), .main = "on"};

lam_status lami_routing_attach(lam_world *world) {
    (void)world;
    return LAM_OK;
}
void lami_routing_declare(lam_builder *builder, const lam_navigate_def *def) {
    (void)builder;
    (void)def;
}
void lami_routing_bind(lam_builder *builder, const lam_navigate_def *def) {
    (void)builder;
    (void)def;
}
void lami_routing_after(lam_world *world) {
    (void)world;
}
lam_vec2 lami_routing_steer(lam_self *self, motion_task *task, lam_vec2 straight) {
    (void)self;
    task->way = (motion_way){task->offset, task->distance};
    return straight;
}
void lami_routing_forget(lam_self *self) {
    (void)self;
}
bool lami_routing_try_again(lam_self *self, const motion_task *task) {
    (void)self;
    (void)task;
    return false;
}
const lam_walls *lami_routing_walls(const lam_self *self) {
    return lam_world_walls(self->world);
}
void lami_routing_draw(const lam_view *view, const lam_draw *draw) {
    (void)view;
    (void)draw;
}
