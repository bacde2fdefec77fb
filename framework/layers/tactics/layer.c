#include "plan.h"

static const lam_color label_color = {150, 235, 190, 255};

/* The length of a course at top speed, as drawn. */
static const float course_radii = 4;

static const lam_field summary_fields[] = {
    LAM_FIELD(lam_tactics_summary, request, LAM_NAME),
    LAM_FIELD(lam_tactics_summary, requests, LAM_UINT32),
    LAM_FIELD(lam_tactics_summary, course, LAM_VEC2),
};
static const lam_table summary_table = LAM_TABLE(lam_tactics_summary, summary_fields);

static const lam_tactics_def no_settings = {0};

static lam_decision_def decision_of(tactics_plan *plan, const lam_tactics_def *def) {
    return (lam_decision_def){def->task,
                              def->variables,
                              def->variable_count,
                              TACTICS_NAME,
                              .fallback = lam_request_use(NULL).kind,
                              .context = plan};
}

static void declare(lam_builder *builder, const void *given) {
    const lam_tactics_def *def = given ? given : &no_settings;
    tactics_plan *plan = lam_builder_plan(builder);
    const lam_decision_def decision = decision_of(plan, def);
    plan->priority = def->priority;
    plan->summary = lam_builder_fact(builder, TACTICS_NAME, &summary_table, 1);
    lam_builder_offer(builder, LAM_TERMS_OFFER, TACTICS_NAME ".request", LAM_TERMS_ENTRIES);
    plan->follower = lam_follower_declare(builder, TACTICS_NAME);
    plan->decision = lam_decision_declare(builder, &decision);
}

static void bind(lam_builder *builder, const void *given) {
    const lam_tactics_def *def = given ? given : &no_settings;
    tactics_plan *plan = lam_builder_plan(builder);
    const lam_decision_def decision = decision_of(plan, def);
    plan->broker = lam_claims_bind(builder, TACTICS_NAME);
    lam_follower_bind(builder, plan->follower, &def->morale);
    if (!lam_task_is_given(&def->task)) {
        lam_follower_heed(builder); /* the game does, by their facts */
    }
    lam_decision_bind(builder, plan->decision, &decision);
}

static bool hear(lam_self *self, void *user, const lam_message *message, lam_news *news) {
    (void)user;
    if (message->topic.id == LAM_TOPIC_FINISHED.id) {
        lami_errands_hear(self, message);
    }
    return lam_follower_hear(self, ((const tactics_plan *)self->plan)->follower, message, news);
}

static lam_decision_turn extras_of(const tactics_plan *plan) {
    return (lam_decision_turn){NULL, plan->broker, hear};
}

static void start(lam_self *self) {
    const tactics_plan *plan = self->plan;
    lam_follower_refresh(self, plan->follower);
    lam_decision_start(self, plan->decision);
}

static void update(lam_self *self) {
    const tactics_plan *plan = self->plan;
    const lam_decision_turn extras = extras_of(plan);
    while (lam_self_next(self)) {
        lam_follower_refresh(self, plan->follower);
        lami_errands_open(self);
        lam_decision_update(self, plan->decision, &extras);
        lami_errands_close(self);
    }
}

static void stop(lam_self *self) {
    const tactics_plan *plan = self->plan;
    const lam_decision_turn extras = extras_of(plan);
    lam_decision_stop(self, plan->decision, &extras);
}

/* Requests are made anew in each turn, so the next drops those of the tasks that were halted. */
static void retire(lam_self *self, const void *next_plan) {
    const tactics_plan *plan = self->plan;
    const lam_decision_turn extras = extras_of(plan);
    lam_decision_retire(self, plan->decision, ((const tactics_plan *)next_plan)->decision, &extras);
}

static lam_status attach(lam_world *world, void *user) {
    (void)user;
    const lam_task_def uses[] = {lam_request_use(NULL), lam_pull_use(NULL), lam_obey_use(),
                                 lam_report_use(NULL)};
    lam_status status = lam_claims_attach(world);
    for (uint32_t i = 0; i < LAM_COUNT(uses) && status == LAM_OK; i++) {
        status = lam_task_register(world, uses[i].kind);
    }
    return status;
}

static const lam_tactics_summary *summary_in(const lam_view *view) {
    return (const void *)(view->facts + ((const tactics_plan *)view->plan)->summary.slot.offset);
}

static void draw_requests(const lam_view *view, const lam_draw *draw) {
    const tactics_plan *plan = view->plan;
    const lam_body *body = lam_agent_body(view->world, view->agent);
    if (!body) {
        return;
    }
    const lam_vec2 course = summary_in(view)->course;
    if (lam_vec2_length_squared(course) > 0) {
        lam_draw_arrow(draw, body->position,
                       lam_vec2_advance(body->position, course, course_radii * body->radius),
                       label_color);
    }
    lam_error label = {LAM_OK, ""};
    for (const errand_plan *errand = plan->errands; errand; errand = errand->next) {
        const errand_state *state = (const void *)(view->state + errand->state.offset);
        if (state->askers > 0 || lam_world_tick(view->world) < state->lingers_until) {
            lam_error_set(&label, LAM_OK, "%s%s%s", label.message,
                          label.message[0] ? " + " : "wants ", errand->text);
        }
    }
    if (label.message[0]) {
        const lam_vec2 corner = {1.5f * body->radius, 1.5f * body->radius};
        lam_draw_text(draw, lam_vec2_add(body->position, corner), label_color, "%s", label.message);
    }
}

static void read_tactics(lam_draft *draft, const lam_value *value, void *target);

static const lam_setting tactics_settings[] = {
    {LAM_SETTING(lam_tactics_def, interval, LAM_SET_NUMBER)},
    {LAM_SETTING_LIST("facts", lam_tactics_def, variables, variable_count, LAM_SET_STRUCT),
     .form_of = lam_variable_form},
    {LAM_SETTING(lam_tactics_def, morale, LAM_SET_STRUCT), .form_of = lam_morale_form},
    {LAM_SETTING(lam_tactics_def, priority, LAM_SET_INT), .least = LAM_NO_LEAST},
    {LAM_SETTING_TASK("do", lam_tactics_def, task)},
};
static const lam_form tactics_form = {LAM_FORM(TACTICS_NAME, lam_tactics_def, tactics_settings),
                                      .read = read_tactics};

static void read_tactics(lam_draft *draft, const lam_value *value, void *target) {
    lam_tactics_def *def = target;
    if (lam_value_find(value, "do")) {
        lam_form_read_parts(draft, value, &(lam_form_part){&tactics_form, def}, 1);
    } else {
        lam_task_read_among(draft, value, &tactics_form, def, &def->task);
    }
}

static const lam_layer_def tactics_layer = {
    .name = TACTICS_NAME,
    .plan_size = sizeof(tactics_plan),
    .declare = declare,
    .bind = bind,
    .update = update,
    .start = start,
    .stop = stop,
    .attach = attach,
    .after = lam_claims_settle,
    .draw = draw_requests,
    .file = "framework/layers/tactics/",
    .explains_facts = true,
    .form = &tactics_form,
    .retire = retire,
};

const lam_layer_def *lam_tactics_layer(void) {
    return &tactics_layer;
}

lam_layer_use lam_tactics_use(const lam_tactics_def *def) {
    return (lam_layer_use){tactics_layer.name, def, def ? def->interval : 0};
}

lam_tactics_summary lam_tactics_summarize(const lam_world *world, lam_agent agent) {
    lam_view view;
    return lam_agent_view(world, agent, &tactics_layer, &view) ? *summary_in(&view)
                                                               : (lam_tactics_summary){0};
}

void lam_tactics_describe(const lam_world *world, lam_agent agent, lam_writer *text) {
    lam_view view;
    lam_write_text(text, "%s", "");
    if (lam_agent_view(world, agent, &tactics_layer, &view)) {
        lam_decision_describe(&view, ((const tactics_plan *)view.plan)->decision, text);
    }
}
