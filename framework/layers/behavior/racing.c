/* The racing actions: each turns one intent of racecraft's into a lane. */
#include "actions.h"

#include <lamina/layers/behavior/racing.h>

typedef struct racing_kind {
    const char *name;
    lam_race_intent intent;
    const char *verb; /* for causes */
    bool endless;
} racing_kind;

/* In the order of the intents. */
static const racing_kind kinds[] = {
    {"race", LAM_RACE_RUN, "made room for {subject}", true},
    {"tail", LAM_RACE_FOLLOW, "followed {subject}", true},
    {"pass", LAM_RACE_PASS, "attacked {subject}", false},
    {"defend", LAM_RACE_DEFEND, "defended against {subject}", false},
    {"yield", LAM_RACE_YIELD, "gave way to {subject}", false},
    {"avoid", LAM_RACE_AVOID, "avoided {subject}", true},
};

typedef struct racing_plan {
    const racing_kind *kind;
    const lam_road *road;
    lam_race_lines lines;
    lam_slot traffic;
    const lam_expression *effort;
    lam_source lane;
} racing_plan;

typedef struct racing_state {
    lam_race_move move;
    uint32_t rival; /* that `cause` is about */
    lam_cause cause;
} racing_state;

static const lam_field move_fields[] = {
    LAM_FIELD(lam_race_move, rival, LAM_UINT32), LAM_FIELD(lam_race_move, side, LAM_FLOAT),
    LAM_FIELD(lam_race_move, until, LAM_FLOAT),  LAM_FIELD(lam_race_move, pace, LAM_FLOAT),
    LAM_FIELD(lam_race_move, doubt, LAM_FLOAT),
};
static const lam_table move_table = LAM_TABLE(lam_race_move, move_fields);
static const lam_field state_fields[] = {
    LAM_FIELD_STRUCT(racing_state, move, &move_table),
    LAM_FIELD(racing_state, rival, LAM_UINT32),
    LAM_FIELD(racing_state, cause, LAM_CAUSE),
};
static const lam_table state_table = LAM_TABLE(racing_state, state_fields);

static void declare(lam_builder *builder, const lam_action_setup *setup, lam_race_intent intent) {
    racing_plan *plan = setup->plan;
    plan->kind = &kinds[intent];
    plan->lane =
        lam_action_source(builder, setup, lam_road_lane_signal(lam_builder_world(builder)));
}

static void declare_race(lam_builder *builder, const lam_action_setup *setup) {
    declare(builder, setup, LAM_RACE_RUN);
}

static void declare_tail(lam_builder *builder, const lam_action_setup *setup) {
    declare(builder, setup, LAM_RACE_FOLLOW);
}

static void declare_pass(lam_builder *builder, const lam_action_setup *setup) {
    declare(builder, setup, LAM_RACE_PASS);
}

static void declare_defend(lam_builder *builder, const lam_action_setup *setup) {
    declare(builder, setup, LAM_RACE_DEFEND);
}

static void declare_yield(lam_builder *builder, const lam_action_setup *setup) {
    declare(builder, setup, LAM_RACE_YIELD);
}

static void declare_avoid(lam_builder *builder, const lam_action_setup *setup) {
    declare(builder, setup, LAM_RACE_AVOID);
}

static void bind(lam_builder *builder, const lam_action_setup *setup) {
    racing_plan *plan = setup->plan;
    lam_racing_def def = {0};
    copy_settings(&def, setup, sizeof def);
    if (!def.road) {
        lam_builder_fault(builder, setup->settings, LAM_INVALID, "'%s' needs a `road`",
                          plan->kind->name);
        return;
    }
    plan->road = lam_builder_resource(builder, LAM_ROAD_KIND, def.road);
    if (plan->road) {
        plan->lines = lam_road_race_lines(plan->road);
    }
    plan->traffic =
        lam_builder_bind(builder, def.traffic ? def.traffic : "traffic", lam_traffic_table());
    plan->effort = lam_builder_expression(builder, def.effort);
}

static lam_agent agent_of(const lam_world *world, uint32_t rival) {
    lam_agent agent = {0};
    while (lam_world_next_agent(world, &agent)) {
        if (agent.index + 1 == rival) {
            return agent;
        }
    }
    return (lam_agent){0};
}

static void explain(lam_self *self, const racing_plan *plan, racing_state *state, uint32_t rival) {
    state->rival = rival;
    if (self->tracing && rival != 0) {
        const lam_reason reason = {plan->kind->verb, "a rival", self->cause,
                                   agent_of(self->world, rival)};
        state->cause = lam_self_because_still(self, &reason, state->cause);
    }
}

static lam_result update(lam_self *self, const lam_activity *activity) {
    const racing_plan *plan = activity->plan;
    racing_state *state = activity->state;
    if (!plan->road) {
        return LAM_RESULT_FAILED;
    }
    const lam_race_plan chosen = lam_racecraft_plan(
        &plan->lines, lam_self_fact(self, plan->traffic), plan->kind->intent, &state->move);
    explain(self, plan, state, chosen.rival);
    const lam_road_lane lane = {
        .side = chosen.side,
        .offset = chosen.offset,
        .bounded = chosen.bounded,
        .least = chosen.least,
        .most = chosen.most,
        .effort = plan->effort ? lam_expression_value(plan->effort, self->facts) : 0,
        .limited = chosen.limited,
        .speed = chosen.speed,
        .within = chosen.within,
    };
    lam_activity_move(self, activity, &(lam_goal){LAM_GOAL_LANE});
    lam_self_write(self, plan->lane, &(lam_write){LAM_PAYLOAD(lane)});
    return chosen.outcome == LAM_RACE_GOING  ? LAM_RESULT_RUNNING
           : chosen.outcome == LAM_RACE_DONE ? LAM_RESULT_SUCCEEDED
                                             : LAM_RESULT_FAILED;
}

static void show(const lam_view *view, const void *memory, const void *state,
                 const lam_draw *draw) {
    const racing_plan *plan = memory;
    if (!plan->road) {
        return;
    }
    const lam_traffic *traffic = (const lam_traffic *)(view->facts + plan->traffic.offset);
    lam_race_move move = ((const racing_state *)state)->move;
    const lam_race_plan chosen =
        lam_racecraft_plan(&plan->lines, traffic, plan->kind->intent, &move);
    lam_racecraft_draw(&plan->lines, traffic, &chosen, draw);
}

static const lam_setting racing_settings[] = {
    {LAM_SETTING(lam_racing_def, road, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_racing_def, traffic, LAM_SET_TEXT)},
    {LAM_SETTING(lam_racing_def, effort, LAM_SET_TEXT)},
};
static const lam_form racing_form = {LAM_FORM("a racing action", lam_racing_def, racing_settings)};

lam_status lami_register_racing_actions(lam_world *world) {
    void (*const declares[])(lam_builder *, const lam_action_setup *) = {
        declare_race, declare_tail, declare_pass, declare_defend, declare_yield, declare_avoid};
    lam_status status = LAM_OK;
    for (uint32_t i = 0; i < LAM_COUNT(kinds) && status == LAM_OK; i++) {
        status = lam_action_register(world, &(lam_action_def){.name = kinds[i].name,
                                                              .channels = LAM_CHANNEL_MOVE,
                                                              .plan_size = sizeof(racing_plan),
                                                              .state = &state_table,
                                                              .declare = declares[i],
                                                              .bind = bind,
                                                              .update = update,
                                                              .draw = show,

                                                              .form = &racing_form,
                                                              .endless = kinds[i].endless});
    }
    return status;
}
