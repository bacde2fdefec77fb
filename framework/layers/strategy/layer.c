#include "plan.h"

#include <float.h>
#include <string.h>

static const lam_strategy_def no_settings = {0};

strategy_plan *lami_strategy_plan(lam_compiler *compiler) {
    if (!lam_compiler_builder(compiler)) {
        return NULL;
    }
    if (strcmp(lam_compiler_layer(compiler), STRATEGY_NAME) != 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "'%s' works only in the strategy layer",
                           lam_compiler_kind(compiler)->name);
        return NULL;
    }
    return lam_compiler_context(compiler);
}

/* ---- What it hands out: a decider of its own, which is only compiled, never run. That way these
 * have the same checks, faults and chart as a play's. ---- */

static void compile_tokens(lam_compiler *compiler, const lam_strategy_def *def,
                           strategy_plan *plan) {
    if (!lam_compiler_list(compiler, "tokens", def->tokens, def->token_count,
                           LAM_MAX_LISTED_TOKENS) ||
        !lam_compiler_unique(compiler, "token", def->tokens, def->token_count,
                             sizeof *def->tokens)) {
        return;
    }
    plan->tokens = lam_compiler_allocate(compiler, def->token_count, sizeof *plan->tokens);
    plan->token_count = plan->tokens ? def->token_count : 0;
    for (uint32_t i = 0; i < plan->token_count; i++) {
        const lam_token_def *token = &def->tokens[i];
        if (lam_compiler_enter(compiler, "token", token->name, token)) {
            plan->tokens[i].name = lam_compiler_name(compiler, token->name);
            plan->tokens[i].count =
                lam_compiler_bounded(compiler, "count", token->count, 0, FLT_MAX);
            lam_compiler_define(compiler, LAM_TERMS_TOKENS, token->name);
            lam_compiler_caption(compiler, "%s", token->count ? token->count : "1");
        }
        lam_compiler_leave(compiler);
    }
}

static void compile_shares(lam_compiler *compiler, const void *settings, void *unused) {
    (void)unused;
    const lam_strategy_def *def = settings;
    strategy_plan *plan = lam_compiler_context(compiler);
    strategy_plan rehearsal = {0};
    plan = lam_compiler_builder(compiler) ? plan : &rehearsal;
    lami_cast_compile(compiler, &def->cast, &plan->cast);
    compile_tokens(compiler, def, plan);
    lami_totals_compile(compiler, def, plan);
}

static lam_result never_run(lam_turn *turn, const void *plan) {
    (void)turn;
    (void)plan;
    return LAM_RESULT_RUNNING;
}

static lam_decision_def shares_of(strategy_plan *plan, const lam_strategy_def *def) {
    static const lam_task_kind kind = {"shares", .compile = compile_shares, .update = never_run};
    return (lam_decision_def){
        {&kind, def}, .layer = STRATEGY_NAME, .name = "shares", .context = plan};
}

/* ---- The layer ---- */

static lam_decision_def decision_of(strategy_plan *plan, const lam_strategy_def *def) {
    return (lam_decision_def){def->task, def->variables, def->variable_count, STRATEGY_NAME,
                              .context = plan};
}

static void declare(lam_builder *builder, const void *given) {
    const lam_strategy_def *def = given ? given : &no_settings;
    strategy_plan *plan = lam_builder_plan(builder);
    const lam_decision_def decision = decision_of(plan, def);
    const lam_decision_def shares = shares_of(plan, def);
    lami_members_declare(builder, def);
    plan->follower = lam_follower_declare(builder, STRATEGY_NAME);
    if (def->token_count > 0 && def->token_count <= LAM_MAX_LISTED_TOKENS) {
        plan->limits =
            lam_builder_fact(builder, LAM_TOKEN_LIMITS, lam_token_limit_table(), def->token_count);
    }
    if (def->cast.roles || def->cast.role_count > 0 || def->tokens || def->token_count > 0 ||
        def->totals || def->total_count > 0) {
        plan->shares = lam_decision_declare(builder, &shares);
    }
    plan->decision = lam_decision_declare(builder, &decision);
}

static void bind(lam_builder *builder, const void *given) {
    const lam_strategy_def *def = given ? given : &no_settings;
    strategy_plan *plan = lam_builder_plan(builder);
    const lam_decision_def decision = decision_of(plan, def);
    const lam_decision_def shares = shares_of(plan, def);
    plan->broker = lam_claims_bind(builder, STRATEGY_NAME);
    lam_follower_bind(builder, plan->follower, &def->morale);
    if (!lam_task_is_given(&def->task)) {
        lam_follower_heed(builder); /* the game does, by their facts */
    }
    const uint32_t failures = lam_builder_draft(builder)->failures;
    lam_decision_bind(builder, plan->shares, &shares);
    /* A decider with a fault is destroyed, and the roles with it. */
    if (lam_builder_draft(builder)->failures == failures) {
        lam_decision_bind(builder, plan->decision, &decision);
    }
}

static void publish_tokens(lam_self *self) {
    const strategy_plan *plan = self->plan;
    lam_token_limit *limits = lam_self_edit(self, plan->limits);
    for (uint32_t i = 0; i < plan->token_count; i++) {
        const token_plan *token = &plan->tokens[i];
        const float count = token->count ? lam_expression_value(token->count, self->facts) : 1;
        if (isnan(count)) {
            lam_self_fail(self, "the count of tokens \"%s\" gives NaN",
                          lam_expression_text(token->count));
            return;
        }
        limits[i] = (lam_token_limit){token->name, (uint32_t)lam_clamp(count, 0, LAM_MAX_AGENTS)};
    }
}

static void hand_out_roles(lam_self *self) {
    const strategy_plan *plan = self->plan;
    lami_cast_run(self, &plan->cast, 0);
    lami_cast_publish(self, &plan->cast, 0);
}

static bool hear(lam_self *self, void *user, const lam_message *message, lam_news *news) {
    (void)user;
    if (message->topic.id == LAM_TOPIC_REPORT.id && lami_members_hear(self, message)) {
        hand_out_roles(self);
    }
    return lam_follower_hear(self, ((const strategy_plan *)self->plan)->follower, message, news);
}

static lam_decision_turn extras_of(const strategy_plan *plan) {
    return (lam_decision_turn){NULL, plan->broker, hear};
}

static void start(lam_self *self) {
    const strategy_plan *plan = self->plan;
    lam_follower_refresh(self, plan->follower);
    lam_decision_start(self, plan->decision);
    lami_cast_publish(self, &plan->cast, 0);
    lami_casts_prime(self);
    /* Members may claim ahead of its first update. Until then it has none to give, rather than as
     * many as their own tasks say. */
    lam_token_limit *limits = lam_self_edit(self, plan->limits);
    for (uint32_t i = 0; i < plan->token_count; i++) {
        limits[i] = (lam_token_limit){plan->tokens[i].name, 0};
    }
}

static void update(lam_self *self) {
    const strategy_plan *plan = self->plan;
    const lam_decision_turn extras = extras_of(plan);
    while (lam_self_next(self)) {
        lam_follower_refresh(self, plan->follower);
        lami_members_open(self);
        lami_totals_publish(self);
        lami_casts_prime(self);
        hand_out_roles(self);
        lam_decision_update(self, plan->decision, &extras);
        publish_tokens(self);
        lami_members_close(self);
    }
}

static void stop(lam_self *self) {
    const strategy_plan *plan = self->plan;
    const lam_decision_turn extras = extras_of(plan);
    lam_decision_stop(self, plan->decision, &extras);
    const seating all = seating_of(self);
    for (uint32_t i = 0; i < all.count; i++) {
        all.seats[i].standing = (post){0};
        all.seats[i].command_renewed = false;
    }
    lami_members_close(self);
}

static void retire(lam_self *self, const void *next_plan) {
    const strategy_plan *plan = self->plan;
    const strategy_plan *next = next_plan;
    const lam_decision_turn extras = extras_of(plan);
    lam_decision_retire(self, plan->decision, next->decision, &extras);
    const seating all = seating_of(self);
    for (uint32_t i = next->capacity; i < all.count; i++) {
        all.seats[i].standing = (post){0};
        all.seats[i].command_renewed = false;
    }
    /* An order that the edit has ended may name an entry that it has removed, so is not left
     * standing for the rest of an interval. */
    for (uint32_t i = 0; i < all.count; i++) {
        if (all.seats[i].has_order && all.seats[i].command == 0) {
            lam_self_sleep(self, 0);
        }
    }
    /* Those who keep their seats hear at the next update, so an unchanged file posts nothing. */
    if (next->capacity < all.count) {
        lami_members_close(self);
    }
}

static lam_status attach(lam_world *world, void *user) {
    (void)user;
    const lam_task_def uses[] = {lam_command_use(NULL), lam_squad_play_use(NULL),
                                 lam_assign_use(NULL), lam_report_use(NULL)};
    lam_status status = lam_claims_attach(world);
    for (uint32_t i = 0; i < LAM_COUNT(uses) && status == LAM_OK; i++) {
        status = lam_task_register(world, uses[i].kind);
    }
    return status;
}

static const lam_layer_def strategy_layer = {
    .name = STRATEGY_NAME,
    .plan_size = sizeof(strategy_plan),
    .declare = declare,
    .bind = bind,
    .update = update,
    .start = start,
    .stop = stop,
    .attach = attach,
    .after = lam_claims_settle,
    .draw = lami_strategy_draw,
    .file = "framework/layers/strategy/",
    .explains_facts = true,
    .form = &lami_strategy_layer_form,
    .retire = retire,
};

const lam_layer_def *lam_strategy_layer(void) {
    return &strategy_layer;
}

lam_layer_use lam_strategy_use(const lam_strategy_def *def) {
    return (lam_layer_use){strategy_layer.name, def, def ? def->interval : 0};
}
