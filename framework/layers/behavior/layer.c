#include "actions.h"
#include "stack.h"

static lam_status attach(lam_world *world, void *user) {
    (void)user;
    lam_status status = lami_register_moving_actions(world);
    status = status == LAM_OK ? lami_register_aiming_actions(world) : status;
    status = status == LAM_OK ? lami_register_bark_action(world) : status;
    status = status == LAM_OK ? lami_register_steering_actions(world) : status;
    status = status == LAM_OK ? lami_register_using_action(world) : status;
    status = status == LAM_OK ? lami_register_racing_actions(world) : status;
    status = status == LAM_OK ? lami_register_neural_action(world) : status;
    return status == LAM_OK ? lami_register_plain_actions(world) : status;
}

static const lam_layer_def behavior_layer = {
    .name = "behavior",
    .plan_size = sizeof(stack_plan),
    .declare = lami_stack_declare,
    .bind = lami_stack_bind,
    .update = lami_stack_update,
    .stop = lami_stack_stop,
    .retire = lami_stack_retire,
    .attach = attach,
    .draw = lami_stack_draw,
    .file = "framework/layers/behavior/",
    .explains_facts = true,
    .form = &lami_behavior_form,
};

const lam_layer_def *lam_behavior_layer(void) {
    return &behavior_layer;
}

lam_layer_use lam_behavior_use(const lam_behavior_def *def) {
    return (lam_layer_use){behavior_layer.name, def, def ? def->interval : 0};
}
