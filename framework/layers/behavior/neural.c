/* The action "neural". */
#include "actions.h"

#include <lamina/core/inference.h>
#include <lamina/layers/behavior/neural.h>

typedef struct control_plan {
    const lam_expression *value, *when;
    lam_source source;
} control_plan;

typedef struct act_plan {
    lam_name name;
    const lam_expression *when;
} act_plan;

typedef struct neural_plan {
    lam_neural_facts *network;
    const lam_expression *x, *y;
    uint32_t frame;
    control_plan steer, throttle;
    const lam_expression *buttons[LAM_MAX_NEURAL_ACTS];
    uint32_t button_count;
    lam_source button_source;
    act_plan acts[LAM_MAX_NEURAL_ACTS];
    uint32_t act_count;
} neural_plan;

static lam_source declare_source(lam_builder *builder, const lam_action_setup *setup,
                                 lam_signal signal, bool wanted) {
    return wanted ? lam_action_source(builder, setup, signal) : (lam_source){0};
}

static void declare(lam_builder *builder, const lam_action_setup *setup) {
    static const lam_neural_action_def none;
    const lam_neural_action_def *def = setup->settings ? setup->settings : &none;
    neural_plan *plan = setup->plan;
    plan->network = lam_neural_facts_declare(builder, setup->entry, &def->inference);
    if (lam_builder_list(builder, "buttons", def->buttons, def->button_count,
                         LAM_MAX_NEURAL_ACTS)) {
        plan->button_count = def->button_count;
    }
    if (lam_builder_list(builder, "acts", def->acts, def->act_count, LAM_MAX_NEURAL_ACTS)) {
        plan->act_count = def->act_count;
    }
    plan->frame = def->velocity.frame;
    if (plan->frame > LAM_NEURAL_FRAME_TARGET) {
        lam_builder_fault(builder, &def->velocity.frame, LAM_INVALID,
                          "'frame' must be a lam_neural_frame");
    }
    plan->steer.source = declare_source(builder, setup, LAM_SIGNAL_STEER, def->steer.value);
    plan->throttle.source =
        declare_source(builder, setup, LAM_SIGNAL_THROTTLE, def->throttle.value);
    plan->button_source =
        declare_source(builder, setup, LAM_SIGNAL_BUTTONS, plan->button_count > 0);
    const bool moves =
        def->velocity.x || def->velocity.y || def->steer.value || def->throttle.value;
    const bool acts = plan->button_count + plan->act_count > 0;
    lam_action_channels(setup, (moves ? LAM_CHANNEL_MOVE : 0U) | (acts ? LAM_CHANNEL_ACT : 0U));
}

static void bind_control(lam_builder *builder, const lam_neural_control *def, control_plan *plan) {
    plan->value = lam_builder_expression(builder, def->value);
    plan->when = lam_builder_expression(builder, def->when);
}

static void bind(lam_builder *builder, const lam_action_setup *setup) {
    const lam_neural_action_def *def = setup->settings;
    neural_plan *plan = setup->plan;
    /* Without the network, each use of its outputs would be one more fault. */
    if (!plan->network) {
        return;
    }
    lam_neural_facts_bind(builder, plan->network);
    plan->x = lam_builder_expression(builder, def->velocity.x);
    plan->y = lam_builder_expression(builder, def->velocity.y);
    bind_control(builder, &def->steer, &plan->steer);
    bind_control(builder, &def->throttle, &plan->throttle);
    for (uint32_t i = 0; i < plan->button_count; i++) {
        plan->buttons[i] = lam_builder_expression(builder, def->buttons[i]);
    }
    for (uint32_t i = 0; i < plan->act_count; i++) {
        const lam_neural_act *act = &def->acts[i];
        plan->acts[i].name = lam_builder_name(builder, act->name ? act->name : setup->entry);
        plan->acts[i].when = lam_builder_expression(builder, act->when);
    }
}

static bool holds(const lam_self *self, const lam_expression *condition) {
    return !condition || lam_expression_holds(condition, self->facts);
}

static float value_of(const lam_self *self, const lam_expression *expression) {
    return expression ? lam_expression_value(expression, self->facts) : 0;
}

/* Toward the target, or else along the heading. */
static lam_vec2 direction_of(const lam_self *self, const lam_target *target) {
    const lam_body *body = self->body;
    return target && target->known
               ? lam_vec2_normalize(lam_plane_offset(self->plane, body->position, target->position))
               : lam_vec2_from_angle(body->heading);
}

static void move(lam_self *self, const lam_activity *activity) {
    const neural_plan *plan = activity->plan;
    lam_vec2 velocity = {value_of(self, plan->x), value_of(self, plan->y)};
    if (plan->frame != LAM_NEURAL_FRAME_WORLD) {
        const bool at_target = plan->frame == LAM_NEURAL_FRAME_TARGET;
        velocity =
            lam_vec2_rotate(velocity, direction_of(self, at_target ? &activity->target : NULL));
    }
    lam_activity_move(self, activity, &(lam_goal){LAM_GOAL_TRAVEL, .velocity = velocity});
}

static void drive(lam_self *self, const lam_activity *activity, const control_plan *control) {
    if (!control->value) {
        return;
    }
    if ((activity->channels & LAM_CHANNEL_MOVE) && holds(self, control->when)) {
        /* NaN passes through, and so fails the layer as it would in any other signal. */
        const float wanted = value_of(self, control->value);
        const float value = isnan(wanted) ? wanted : lam_clamp(wanted, -1, 1);
        lam_self_write(self, control->source, &(lam_write){LAM_PAYLOAD(value)});
    } else {
        lam_self_withdraw(self, control->source);
    }
}

static void press(lam_self *self, const lam_activity *activity) {
    const neural_plan *plan = activity->plan;
    uint32_t buttons = 0;
    for (uint32_t i = 0; i < plan->button_count; i++) {
        buttons |= plan->buttons[i] && holds(self, plan->buttons[i]) ? 1U << i : 0;
    }
    if (activity->channels & LAM_CHANNEL_ACT) {
        lam_self_write(self, plan->button_source, &(lam_write){LAM_PAYLOAD(buttons)});
    } else {
        lam_self_withdraw(self, plan->button_source);
    }
}

static lam_result update(lam_self *self, const lam_activity *activity) {
    const neural_plan *plan = activity->plan;
    const lam_target *target = &activity->target;
    const lam_cause entry = self->cause;
    lam_neural_facts_update(self, plan->network, entry);
    if (plan->x || plan->y) {
        move(self, activity);
    }
    drive(self, activity, &plan->steer);
    drive(self, activity, &plan->throttle);
    if (plan->button_count > 0) {
        press(self, activity);
    }
    for (uint32_t i = 0; i < plan->act_count; i++) {
        if (holds(self, plan->acts[i].when)) {
            const lam_vec2 position = target->known ? target->position : self->body->position;
            lam_activity_act(self, activity,
                             &(lam_act){plan->acts[i].name, .target = target->agent, position,
                                        direction_of(self, target)});
        }
    }
    self->cause = entry;
    return LAM_RESULT_RUNNING;
}

static void outline(const lam_view *view, const void *plan, const void *state,
                    const lam_outline *rows) {
    (void)state;
    lam_neural_facts_outline(view, ((const neural_plan *)plan)->network, rows);
}

static const lam_setting control_settings[] = {
    {LAM_SETTING(lam_neural_control, value, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_neural_control, when, LAM_SET_TEXT)},
};
static const lam_form control_form = {LAM_FORM("a control", lam_neural_control, control_settings),
                                      .main = "value"};

static const lam_setting velocity_settings[] = {
    {LAM_SETTING(lam_neural_velocity, x, LAM_SET_TEXT)},
    {LAM_SETTING(lam_neural_velocity, y, LAM_SET_TEXT)},
    {LAM_SETTING(lam_neural_velocity, frame, LAM_SET_CHOICE), .choices = "world body target"},
};
static const lam_form velocity_form = {
    LAM_FORM("a velocity", lam_neural_velocity, velocity_settings)};

static const lam_setting act_settings[] = {
    {LAM_SETTING(lam_neural_act, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_neural_act, when, LAM_SET_TEXT), .required = true},
};
static const lam_form act_form = {LAM_FORM("an act", lam_neural_act, act_settings), .main = "when",
                                  .key = "name"};

static const lam_setting neural_settings[] = {
    {LAM_SETTING(lam_neural_action_def, inference, LAM_SET_STRUCT), LAM_HELD_INLINE,
     .form_of = lam_inference_form},
    {LAM_SETTING(lam_neural_action_def, velocity, LAM_SET_STRUCT), .form = &velocity_form},
    {LAM_SETTING(lam_neural_action_def, steer, LAM_SET_STRUCT), .form = &control_form},
    {LAM_SETTING(lam_neural_action_def, throttle, LAM_SET_STRUCT), .form = &control_form},
    {LAM_SETTING_LIST("buttons", lam_neural_action_def, buttons, button_count, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("acts", lam_neural_action_def, acts, act_count, LAM_SET_STRUCT),
     .form = &act_form},
};
static const lam_form neural_form = {LAM_FORM("'neural'", lam_neural_action_def, neural_settings)};

lam_status lami_register_neural_action(lam_world *world) {
    static const lam_action_def action = {"neural",
                                          LAM_CHANNEL_MOVE | LAM_CHANNEL_ACT,
                                          .plan_size = sizeof(neural_plan),
                                          .declare = declare,
                                          .bind = bind,
                                          .update = update,
                                          .form = &neural_form,
                                          .endless = true,
                                          .outline = outline};
    return lam_action_register(world, &action);
}
