/* The bot's actions: "advance", and "collect" for what a smart object offers. */
#include "bot.h"

#include <lamina/base/number.h>
#include <lamina/core/offers.h>
#include <lamina/layers/behavior/action.h>
#include <lamina/layers/motion/lookahead.h>
#include <lamina/techniques/space/trail.h>

/* ---- advance ---- */

typedef struct advance_def {
    float pace; /* a share of a run; 1 */
} advance_def;

static const lam_setting advance_settings[] = {
    {LAM_SETTING(advance_def, pace, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO, .most = 1},
};
static const lam_form advance_form = {LAM_FORM("advance", advance_def, advance_settings)};

static void bind_advance(lam_builder *builder, const lam_action_setup *setup) {
    (void)builder;
    if (setup->settings) {
        *(advance_def *)setup->plan = *(const advance_def *)setup->settings;
    }
}

/* A finish that has not been seen is somewhere to the right. */
static lam_result advance(lam_self *self, const lam_activity *activity) {
    const advance_def *plan = activity->plan;
    lam_activity_move(
        self, activity,
        &(lam_goal){LAM_GOAL_TRAVEL, .velocity = {MODEL_TOP_SPEED, 0}, .pace = plan->pace});
    return LAM_RESULT_RUNNING;
}

/* ---- collect ---- */

/* The strength of a trail that was laid about a second ago. */
static const float FRESH = 0.8f;

typedef struct collect_def {
    const char *want;  /* of the location layer */
    const char *avoid; /* a trail: it leaves an object whose place is freshly trodden */
    float behind;      /* tiles that it will go back for one; 4 */
    float doubt;       /* seconds for which it goes on with no safe plan that gets there */
    float patience;    /* seconds for one; 3 */
} collect_def;

typedef struct collect_plan {
    lam_name want;
    lam_slot percept, offer, way, outlook;
    lam_topic usage;
    const lam_trail *avoid;
    float behind, doubt, patience;
} collect_plan;

typedef struct collect_state {
    uint32_t take; /* of the offer in hand */
    float seconds, doubted;
} collect_state;

static const lam_setting collect_settings[] = {
    {LAM_SETTING(collect_def, want, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(collect_def, avoid, LAM_SET_TEXT)},
    {LAM_SETTING(collect_def, behind, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(collect_def, doubt, LAM_SET_NUMBER)},
    {LAM_SETTING(collect_def, patience, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
};
static const lam_form collect_form = {LAM_FORM("collect", collect_def, collect_settings)};

static const lam_field collect_fields[] = {
    LAM_FIELD(collect_state, take, LAM_UINT32),
    LAM_FIELD(collect_state, seconds, LAM_FLOAT),
    LAM_FIELD(collect_state, doubted, LAM_FLOAT),
};
static const lam_table collect_table = LAM_TABLE(collect_state, collect_fields);

static void bind_collect(lam_builder *builder, const lam_action_setup *setup) {
    const collect_def *def = setup->settings;
    collect_plan *plan = setup->plan;
    if (!def || !def->want) {
        return;
    }
    char offer[LAM_NAME_LENGTH + sizeof LAM_OFFER_SUFFIX];
    lam_format(offer, sizeof offer, "%s%s", def->want, LAM_OFFER_SUFFIX);
    plan->want = lam_builder_name(builder, def->want);
    plan->percept = lam_builder_bind(builder, def->want, lam_percept_table());
    plan->offer = lam_builder_bind(builder, offer, lam_offer_table());
    plan->way = lam_builder_bind(builder, "way", bot_way_table());
    plan->outlook = lam_builder_bind(builder, "outlook", lam_outlook_table());
    plan->usage = lam_usage_topic(lam_builder_world(builder));
    plan->avoid = def->avoid ? lam_builder_resource(builder, LAM_TRAIL_KIND, def->avoid) : NULL;
    plan->behind = lam_or_default(def->behind, 4);
    plan->doubt = def->doubt;
    plan->patience = lam_or_default(def->patience, 3);
    lam_builder_posts(builder, plan->usage);
}

/* The motion layer has had its say on this object since the tick after it was taken up. */
static bool is_worth_it(const lam_self *self, const collect_plan *plan, collect_state *state) {
    const lam_offer *offer = lam_self_fact(self, plan->offer);
    const bot_way *way = lam_self_fact(self, plan->way);
    const lam_outlook *outlook = lam_self_fact(self, plan->outlook);
    if (offer->take != state->take || state->seconds == 0) {
        *state = (collect_state){offer->take, self->elapsed};
        const lam_percept *percept = lam_self_fact(self, plan->percept);
        return offer->center.x >= self->body->position.x - plan->behind &&
               !(plan->avoid && lam_trail_at(plan->avoid, percept->position).strength > FRESH);
    }
    state->seconds += self->elapsed;
    state->doubted += outlook->arrives ? 0 : self->elapsed;
    return way->in_reach && outlook->safe && state->doubted <= plan->doubt &&
           state->seconds <= plan->patience;
}

/* The look-ahead times its own jump, so of the directions it needs only whether there is one. */
static lam_vec2 place_to_touch(const lam_percept *percept, const lam_offer *offer) {
    for (uint32_t i = 0; i < offer->direction_count && i < LAM_MAX_OFFER_DIRECTIONS; i++) {
        const lam_direction *step = &offer->directions[i];
        if (step->kind == LAM_DIRECTION_PRESS && (step->buttons & GAME_JUMP) != 0) {
            return offer->center;
        }
    }
    return percept->position;
}

static lam_result collect(lam_self *self, const lam_activity *activity) {
    const collect_plan *plan = activity->plan;
    const lam_percept *percept = lam_self_fact(self, plan->percept);
    const lam_offer *offer = lam_self_fact(self, plan->offer);
    if (!percept->known) {
        return LAM_RESULT_SUCCEEDED;
    }
    if (!is_worth_it(self, plan, activity->state)) {
        const lam_usage usage = {plan->want, LAM_USAGE_FAILED, .take = offer->take};
        lam_self_post(self,
                      &(lam_post){plan->usage, lam_to_agent(self->agent), LAM_PAYLOAD(usage)});
        return LAM_RESULT_FAILED;
    }
    const bool loose = percept->velocity.x != 0 || percept->velocity.y != 0;
    lam_activity_move(self, activity,
                      &(lam_goal){loose ? LAM_GOAL_PURSUE : LAM_GOAL_SEEK,
                                  .position = place_to_touch(percept, offer),
                                  .velocity = percept->velocity});
    return LAM_RESULT_RUNNING;
}

lam_status bot_errands_register(lam_world *world) {
    const lam_action_def advancing = {"advance",
                                      LAM_CHANNEL_MOVE,
                                      .plan_size = sizeof(advance_def),
                                      .bind = bind_advance,
                                      .update = advance,
                                      .form = &advance_form,
                                      .endless = true};
    const lam_action_def collecting = {"collect",
                                       LAM_CHANNEL_MOVE,
                                       .plan_size = sizeof(collect_plan),
                                       .state = &collect_table,
                                       .bind = bind_collect,
                                       .update = collect,
                                       .form = &collect_form};
    const lam_status status = lam_action_register(world, &advancing);
    return status == LAM_OK ? lam_action_register(world, &collecting) : status;
}
