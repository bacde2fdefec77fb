/* The action "use": it claims a smart object, and follows the directions that come with it. */
#include "going.h"
#include "settings.h"

#include <lamina/base/number.h>
#include <lamina/core/offers.h>

/* Radians off, within which it faces the object. */
static const float facing_tolerance = 0.1f;

/* The next in a queue leaves room for the user to get out, and each after it for one more body. */
static const float queue_gap_in_radii = 5;
static const float queue_step_in_radii = 2.5f;

/* Nearer to the slot than this, one that queues is in the user's way, and a crowd would take the
 * place for occupied. */
static const float clearance_in_radii = 3.5f;

/* A claim that is not answered in this time was lost to a full queue, and is made again. */
static const float reminder_seconds = 1;

typedef struct use_plan {
    go_plan go; /* first, for lami_go_bind() */
    lam_name want;
    lam_slot offer;
    lam_topic usage;
    lam_source buttons;
} use_plan;

typedef struct use_state {
    go_state go; /* first, for lami_go() */
    uint32_t claim, take;
    uint32_t asked_at; /* the tick */
    uint32_t step;
    float step_began; /* in the activity's seconds */
    uint32_t gesture_take;
    uint32_t place; /* in a queue */
    bool answered, begun, cued;
} use_state;

static const lam_field use_fields[] = {
    LAM_FIELD_STRUCT(use_state, go, &lami_go_table),
    LAM_FIELD(use_state, claim, LAM_UINT32),
    LAM_FIELD(use_state, take, LAM_UINT32),
    LAM_FIELD(use_state, asked_at, LAM_UINT32),
    LAM_FIELD(use_state, step, LAM_UINT32),
    LAM_FIELD(use_state, step_began, LAM_FLOAT),
    LAM_FIELD(use_state, gesture_take, LAM_UINT32),
    LAM_FIELD(use_state, answered, LAM_BOOL),
    LAM_FIELD(use_state, place, LAM_UINT32),
    LAM_FIELD(use_state, begun, LAM_BOOL),
    LAM_FIELD(use_state, cued, LAM_BOOL),
};
static const lam_table use_table = LAM_TABLE(use_state, use_fields);

static void declare_use(lam_builder *builder, const lam_action_setup *setup) {
    use_plan *plan = setup->plan;
    lam_use_def def = {0};
    copy_settings(&def, setup, sizeof def);
    plan->go.move.pace = read_pace(builder, def.pace);
    plan->buttons = lam_action_source(builder, setup, LAM_SIGNAL_BUTTONS);
}

static void bind_use(lam_builder *builder, const lam_action_setup *setup) {
    use_plan *plan = setup->plan;
    lam_word offer;
    lam_format(offer.text, sizeof offer.text, "%s" LAM_OFFER_SUFFIX,
               setup->target ? setup->target : "");
    /* A target that is no fact at all is the entry's fault already. */
    if (lam_builder_fact_table(builder, offer.text) &&
        strncmp(offer.text, "group.", strlen("group.")) != 0) {
        plan->offer = lam_builder_bind(builder, offer.text, lam_offer_table());
    } else if (!setup->target || lam_builder_fact_table(builder, setup->target)) {
        lam_builder_fault(
            builder, setup->target, LAM_INVALID,
            "the target of 'use' must be one of the `wants` of the agent's location layer");
    }
    plan->want = lam_name_of(setup->target);
    plan->usage = lam_builder_topic(builder, LAM_USAGE_TOPIC);
    lam_builder_posts(builder, plan->usage);
    lam_action_listen(builder, setup, LAM_TOPIC_CUE);
    lami_go_bind(builder, setup);
}

static const lam_offer *offer_of(const lam_self *self, const lam_activity *activity) {
    return lam_self_fact(self, ((const use_plan *)activity->plan)->offer);
}

/* A save may hold any count. */
static const lam_direction *direction_at(const lam_offer *offer, uint32_t step) {
    return step < offer->direction_count && step < LAM_MAX_OFFER_DIRECTIONS
               ? &offer->directions[step]
               : NULL;
}

static void announce(lam_self *self, const lam_activity *activity, lam_usage_stage stage) {
    const use_plan *plan = activity->plan;
    const use_state *state = activity->state;
    const lam_usage usage = {plan->want, stage, state->claim, state->take};
    lam_self_post(self, &(lam_post){plan->usage, lam_to_agent(self->agent), LAM_PAYLOAD(usage)});
}

static void begin_step(const lam_self *self, const lam_activity *activity, uint32_t step) {
    use_state *state = activity->state;
    state->go = (go_state){0};
    state->step = step;
    state->step_began = activity->seconds;
    state->gesture_take = self->tick;
    state->cued = false;
}

/* Preemption released the slot, so even a resumed use starts from the first direction. */
static void start_use(lam_self *self, const lam_activity *activity) {
    *(use_state *)activity->state = (use_state){
        .claim = self->tick, .take = offer_of(self, activity)->take, .asked_at = self->tick};
    begin_step(self, activity, 0);
    announce(self, activity, LAM_USAGE_CLAIMED);
}

static void stop_use(lam_self *self, const lam_activity *activity, lam_result result) {
    const bool has_failed = result == LAM_RESULT_FAILED || result == LAM_RESULT_TIMED_OUT;
    announce(self, activity,
             result == LAM_RESULT_SUCCEEDED ? LAM_USAGE_DONE
             : has_failed                   ? LAM_USAGE_FAILED
                                            : LAM_USAGE_DROPPED);
}

static void hear_news(lam_self *self, const lam_activity *activity, const lam_message *message) {
    if (message->topic.id != LAM_TOPIC_CUE.id) {
        lami_hear_motion(self, activity, message);
        return;
    }
    use_state *state = activity->state;
    const lam_cue *cue = message->payload;
    const lam_direction *direction = direction_at(offer_of(self, activity), state->step);
    state->cued |= direction && cue->take == state->gesture_take &&
                   lam_name_equal(cue->name, direction->until) &&
                   lam_name_equal(cue->gesture, direction->name) && is_own_news(self, message);
}

/* ---- The directions ---- */

static lam_vec2 beside(const lam_self *self, lam_vec2 place, const lam_offer *offer, lam_vec2 at) {
    return lam_plane_wrap(self->plane, lam_vec2_add(place, lam_vec2_rotate(at, offer->facing)));
}

static lam_result walk(lam_self *self, const lam_activity *activity, lam_vec2 at, float distance) {
    go_plan plan = ((const use_plan *)activity->plan)->go;
    lam_activity leg = *activity;
    plan.move.distance = distance;
    leg.plan = &plan;
    leg.seconds -= ((const use_state *)activity->state)->step_began;
    leg.target.position = beside(self, leg.target.position, offer_of(self, activity), at);
    leg.target.radius = at.x == 0 && at.y == 0 ? leg.target.radius : 0;
    return lami_go(self, &leg);
}

static lam_result stand(lam_self *self, const lam_activity *activity) {
    lam_activity_move(self, activity, &(lam_goal){LAM_GOAL_STOP, .pace = 1});
    return look_again_next_tick(self);
}

static bool is_facing(lam_self *self, const lam_activity *activity,
                      const lam_direction *direction) {
    const lam_offer *offer = offer_of(self, activity);
    const lam_vec2 place = beside(self, offer->center, offer, direction->at);
    const lam_vec2 offset = lam_plane_offset(self->plane, self->body->position, place);
    if (!(activity->channels & LAM_CHANNEL_AIM) || lam_vec2_length_squared(offset) == 0 ||
        fabsf(lam_angle_wrap(lam_vec2_angle(offset) - self->body->heading)) <= facing_tolerance) {
        return true;
    }
    lam_activity_aim(self, activity, &(lam_aim){offer->object, place, activity->target.velocity});
    return false;
}

static lam_result act(lam_self *self, const lam_activity *activity,
                      const lam_direction *direction) {
    const lam_offer *offer = offer_of(self, activity);
    const lam_vec2 offset = lam_plane_offset(self->plane, self->body->position, offer->center);
    const lam_act deed = {direction->name, .target = offer->object, .position = offer->center,
                          .direction = lam_vec2_normalize(offset), .amount = direction->amount};
    if (!(activity->channels & LAM_CHANNEL_ACT)) {
        return stand(self, activity);
    }
    return lam_activity_act(self, activity, &deed) ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED;
}

static lam_result follow(lam_self *self, const lam_activity *activity,
                         const lam_direction *direction) {
    const use_plan *plan = activity->plan;
    use_state *state = activity->state;
    const bool is_over = direction->seconds > 0 &&
                         has_run_for(self, activity, state->step_began + direction->seconds);
    if (direction->kind == LAM_DIRECTION_GO) {
        lam_result result = walk(self, activity, direction->at, direction->distance);
        /* To have settled at the edge of a crowd will not do. Motion moves up as room is made. */
        if (result == LAM_RESULT_SUCCEEDED && state->go.settled_at > 0) {
            state->go = (go_state){0};
            result = walk(self, activity, direction->at, direction->distance);
        }
        return result == LAM_RESULT_RUNNING && is_over ? LAM_RESULT_FAILED : result;
    }
    if (!state->begun) {
        state->begun = true;
        announce(self, activity, LAM_USAGE_BEGUN);
    }
    if (direction->kind == LAM_DIRECTION_ACT) {
        return act(self, activity, direction);
    }
    if (is_over || state->cued ||
        (direction->kind == LAM_DIRECTION_FACE && is_facing(self, activity, direction))) {
        lam_self_withdraw(self, plan->buttons);
        return LAM_RESULT_SUCCEEDED;
    }
    if (direction->kind == LAM_DIRECTION_PLAY) {
        lam_activity_animate(self, activity,
                             &(lam_gesture){direction->name, state->gesture_take, 1});
    } else if (direction->kind == LAM_DIRECTION_PRESS) {
        lam_self_write(self, plan->buttons, &(lam_write){LAM_PAYLOAD(direction->buttons)});
    }
    return stand(self, activity);
}

/* For one that joins the queue from the slot, or is pushed there. False if it is clear already. */
static bool make_way(lam_self *self, const lam_activity *activity, lam_vec2 at) {
    const lam_vec2 slot = beside(self, activity->target.position, offer_of(self, activity), at);
    const float distance = lam_plane_distance(self->plane, self->body->position, slot);
    if (!(distance < clearance_in_radii * self->body->radius)) {
        return false;
    }
    const go_plan *plan = activity->plan;
    ((use_state *)activity->state)->go = (go_state){0};
    lam_activity_move(self, activity,
                      &(lam_goal){LAM_GOAL_FLEE, .position = slot, .pace = plan->move.pace});
    return true;
}

/* Until the slot is granted it may only draw near. */
static lam_result await(lam_self *self, const lam_activity *activity, const lam_offer *offer) {
    use_state *state = activity->state;
    const lam_direction *first = direction_at(offer, 0);
    if (!state->answered &&
        (float)(self->tick - state->asked_at) * self->tick_seconds > reminder_seconds) {
        state->asked_at = self->tick;
        announce(self, activity, LAM_USAGE_CLAIMED);
    }
    if (!first || first->kind != LAM_DIRECTION_GO) {
        return stand(self, activity);
    }
    if (offer->place > 0 && make_way(self, activity, first->at)) {
        return look_again_next_tick(self);
    }
    const float radii = queue_gap_in_radii + queue_step_in_radii * ((float)offer->place - 1);
    const float gap = offer->place > 0 ? activity->target.radius + radii * self->body->radius : 0;
    const lam_result result = walk(self, activity, first->at, lam_max(first->distance, gap));
    return result == LAM_RESULT_SUCCEEDED ? stand(self, activity)
           : result == LAM_RESULT_RUNNING ? look_again_next_tick(self)
                                          : result;
}

static lam_result use(lam_self *self, const lam_activity *activity) {
    use_state *state = activity->state;
    const lam_offer *offer = offer_of(self, activity);
    const bool is_answered = offer->claim == state->claim;
    if ((state->answered && !is_answered) || (state->begun && offer->take != state->take)) {
        return LAM_RESULT_FAILED;
    }
    state->answered = is_answered;
    if (offer->take != state->take || offer->place != state->place) {
        state->take = offer->take;
        state->place = offer->place;
        begin_step(self, activity, 0);
    }
    if (!is_answered || !offer->granted) {
        const lam_direction *first = direction_at(offer, 0);
        if (first && first->kind != LAM_DIRECTION_GO) {
            begin_step(self, activity, 0);
            state->step_began += self->tick_seconds;
        }
        return await(self, activity, offer);
    }
    for (const lam_direction *direction; (direction = direction_at(offer, state->step));) {
        const lam_result result = follow(self, activity, direction);
        if (result != LAM_RESULT_SUCCEEDED) {
            return result;
        }
        begin_step(self, activity, state->step + 1);
    }
    return LAM_RESULT_SUCCEEDED;
}

lam_status lami_register_using_action(lam_world *world) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_use_def, pace, LAM_SET_NUMBER), .most = 1, .has_default = true},
    };
    static const lam_form form = {LAM_FORM("'use'", lam_use_def, settings)};
    static const lam_action_def action = {
        "use",
        LAM_CHANNEL_MOVE | LAM_CHANNEL_AIM | LAM_CHANNEL_ACT | LAM_CHANNEL_ANIMATE,
        LAM_CHANNEL_AIM | LAM_CHANNEL_ANIMATE,
        .needs_target = true,
        .plan_size = sizeof(use_plan),
        .state = &use_table,
        .declare = declare_use,
        .bind = bind_use,
        .start = start_use,
        .update = use,
        .stop = stop_use,
        .hear = hear_news,
        .form = &form,
    };
    return lam_usage_topic(world).id != 0 ? lam_action_register(world, &action)
                                          : lam_world_error(world)->status;
}
