/* The actions that neither move nor aim: "wait", "act" and "play". */
#include "actions.h"
#include "settings.h"

static void declare_wait(lam_builder *builder, const lam_action_setup *setup) {
    lam_wait_def *plan = setup->plan;
    copy_settings(plan, setup, sizeof *plan);
    plan->seconds = read_seconds(builder, "seconds", lam_or_default(plan->seconds, 1));
    plan->spread = read_seconds(builder, "spread", plan->spread);
}

static const lam_field wait_fields[] = {LAM_FIELD(wait_state, extra, LAM_FLOAT)};
static const lam_table wait_table = LAM_TABLE(wait_state, wait_fields);

static void start_wait(lam_self *self, const lam_activity *activity) {
    const lam_wait_def *plan = activity->plan;
    if (!activity->resumed && plan->spread > 0) {
        ((wait_state *)activity->state)->extra = lam_random_range(self->random, 0, plan->spread);
    }
}

lam_result lami_wait(lam_self *self, const lam_activity *activity) {
    return has_waited(self, activity->plan, activity->state, activity->seconds)
               ? LAM_RESULT_SUCCEEDED
               : LAM_RESULT_RUNNING;
}

static void declare_act(lam_builder *builder, const lam_action_setup *setup) {
    lam_act_def def = {0};
    copy_settings(&def, setup, sizeof def);
    lam_act *model = setup->plan;
    model->name = lam_builder_name(builder, def.name ? def.name : setup->entry);
    model->amount = read_amount(builder, def.amount);
}

static lam_result update_act(lam_self *self, const lam_activity *activity) {
    const lam_target *target = &activity->target;
    const lam_body *body = self->body;
    lam_act act = *(const lam_act *)activity->plan;
    act.target = target->agent;
    act.position = target->known ? target->position : body->position;
    act.direction =
        target->known
            ? lam_vec2_normalize(lam_plane_offset(self->plane, body->position, target->position))
            : lam_vec2_from_angle(body->heading);
    if (!(activity->channels & LAM_CHANNEL_ACT)) {
        return LAM_RESULT_RUNNING;
    }
    return lam_activity_act(self, activity, &act) ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED;
}

typedef struct play_plan {
    lam_gesture gesture;
    lam_name until;
    float seconds;
} play_plan;

typedef struct play_state {
    uint32_t take;
    bool cued;
} play_state;

static const lam_field play_fields[] = {
    LAM_FIELD(play_state, take, LAM_UINT32),
    LAM_FIELD(play_state, cued, LAM_BOOL),
};
static const lam_table play_table = LAM_TABLE(play_state, play_fields);

static void declare_play(lam_builder *builder, const lam_action_setup *setup) {
    const float fastest = 1000;
    lam_play_def def = {0};
    copy_settings(&def, setup, sizeof def);
    play_plan *plan = setup->plan;
    plan->gesture.name = lam_builder_name(builder, def.gesture ? def.gesture : setup->entry);
    plan->gesture.rate =
        lam_builder_number(builder, "rate", lam_or_default(def.rate, 1), 0, fastest);
    plan->seconds = read_seconds(builder, "seconds", def.seconds);
    if (def.until) {
        plan->until = lam_builder_name(builder, def.until);
        lam_action_listen(builder, setup, LAM_TOPIC_CUE);
    }
}

/* On resuming too, since another gesture has been shown meanwhile. */
static void start_play(lam_self *self, const lam_activity *activity) {
    ((play_state *)activity->state)->take = self->tick;
}

static void hear_cue(lam_self *self, const lam_activity *activity, const lam_message *message) {
    const play_plan *plan = activity->plan;
    const lam_cue *cue = message->payload;
    play_state *state = activity->state;
    /* The take before may still be playing, and has cues of the same names. */
    if (cue->take == state->take && lam_name_equal(cue->name, plan->until) &&
        lam_name_equal(cue->gesture, plan->gesture.name) && is_own_news(self, message)) {
        state->cued = true;
    }
}

static lam_result update_play(lam_self *self, const lam_activity *activity) {
    const play_plan *plan = activity->plan;
    const play_state *state = activity->state;
    if (state->cued || (plan->seconds > 0 && has_run_for(self, activity, plan->seconds))) {
        return LAM_RESULT_SUCCEEDED;
    }
    lam_gesture gesture = plan->gesture;
    gesture.take = state->take;
    lam_activity_animate(self, activity, &gesture);
    return LAM_RESULT_RUNNING;
}

lam_status lami_register_plain_actions(lam_world *world) {
    static const lam_action_def actions[] = {
        {"wait", .plan_size = sizeof(lam_wait_def), .state = &wait_table, .declare = declare_wait,
         .start = start_wait, .update = lami_wait, .form = &lami_wait_form},
        {"act", LAM_CHANNEL_ACT, .plan_size = sizeof(lam_act), .declare = declare_act,
         .update = update_act, .form = &lami_act_form},
        {"play", LAM_CHANNEL_ANIMATE, .plan_size = sizeof(play_plan), .state = &play_table,
         .declare = declare_play, .start = start_play, .update = update_play, .hear = hear_cue,
         .form = &lami_play_form},
    };
    return register_actions(world, actions, LAM_COUNT(actions));
}
