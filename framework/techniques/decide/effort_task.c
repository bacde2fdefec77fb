/* The task `effort`. */
#include <lamina/techniques/decide/effort.h>

#include <lamina/base/maths.h>
#include <lamina/techniques/decide/parts.h>

typedef struct goal_state {
    float share, credit;
    float owed; /* of the purchase under way */
    bool active;
} goal_state;

static const lam_field goal_fields[] = {
    LAM_FIELD(goal_state, share, LAM_FLOAT),
    LAM_FIELD(goal_state, credit, LAM_FLOAT),
    LAM_FIELD(goal_state, owed, LAM_FLOAT),
    LAM_FIELD(goal_state, active, LAM_BOOL),
};
static const lam_table goal_table = LAM_TABLE(goal_state, goal_fields);

typedef struct goal_plan {
    const char *name;
    const lam_expression *weight, *least, *most, *price, *limit;
    const lam_task *task;
    lam_variable share, credit;
    bool shows_share, shows_credit;
    uint32_t state;
} goal_plan;

typedef struct effort_plan {
    goal_plan *goals;
    uint32_t count;
    const lam_expression *funds;
    uint32_t last_funds;
} effort_plan;

static const lam_setting goal_settings[] = {
    {LAM_SETTING(lam_effort_goal_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_effort_goal_def, weight, LAM_SET_TEXT)},
    {LAM_SETTING(lam_effort_goal_def, least, LAM_SET_TEXT)},
    {LAM_SETTING(lam_effort_goal_def, most, LAM_SET_TEXT)},
    {LAM_SETTING(lam_effort_goal_def, price, LAM_SET_TEXT)},
    {LAM_SETTING(lam_effort_goal_def, limit, LAM_SET_TEXT)},
    {LAM_SETTING_TASK("do", lam_effort_goal_def, task)},
    {LAM_SETTING(lam_effort_goal_def, publish, LAM_SET_TEXT)},
    {LAM_SETTING(lam_effort_goal_def, credit, LAM_SET_TEXT)},
};
static const lam_form goal_form = {LAM_FORM("goal", lam_effort_goal_def, goal_settings),
                                   .main = "weight", .key = "name"};

static const lam_setting effort_settings[] = {
    {LAM_SETTING_LIST("goals", lam_effort_def, goals, goal_count, LAM_SET_STRUCT), .required = true,
     .form = &goal_form},
    {LAM_SETTING(lam_effort_def, funds, LAM_SET_TEXT)},
};
static const lam_form effort_form = {LAM_FORM("effort", lam_effort_def, effort_settings)};

static void compile_goal(lam_compiler *compiler, const lam_effort_goal_def *def, goal_plan *goal) {
    *goal = (goal_plan){.shows_share = def->publish != NULL, .shows_credit = def->credit != NULL};
    goal->name = lam_compiler_text(compiler, def->name);
    goal->state = lam_compiler_state(compiler, "account", &goal_table, 1);
    goal->weight = lam_compiler_bounded(compiler, "weight", def->weight, 0, FLT_MAX);
    goal->least = lam_compiler_bounded(compiler, "least", def->least, 0, 1);
    goal->most = lam_compiler_bounded(compiler, "most", def->most, 0, 1);
    goal->price = lam_compiler_bounded(compiler, "price", def->price, 0, FLT_MAX);
    goal->limit = lam_compiler_bounded(compiler, "limit", def->limit, 0, FLT_MAX);
    if (def->publish) {
        goal->share = lam_compiler_declare(compiler, def->publish, LAM_FLOAT);
    }
    if (def->credit) {
        goal->credit = lam_compiler_declare(compiler, def->credit, LAM_FLOAT);
    }
    lam_compiler_caption(compiler, "weight %s%s%s", def->weight ? def->weight : "1",
                         def->price ? ", price " : "", def->price ? def->price : "");
    goal->task = lam_compiler_task(compiler, &def->task);
}

static void probe_goal(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    (void)plan;
    const goal_plan *goal = item;
    const goal_state *state = lam_turn_state(turn, goal->state);
    info->choice = info->has_score = true;
    info->score = state->share;
    info->status = state->active ? LAM_PART_RUNNING : LAM_PART_IDLE;
    if (goal->price) {
        lam_part_note(info, "has saved %.0f of %.0f", (double)state->credit,
                      (double)lam_turn_value(turn, goal->price, 0));
    }
}

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_effort_def *def = settings;
    effort_plan *effort = plan;
    if (def->goal_count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "`effort` needs `goals`");
        return;
    }
    if (!lam_compiler_list(compiler, "goals", def->goals, def->goal_count, LAM_MAX_EFFORT_GOALS) ||
        !lam_compiler_unique(compiler, "goal", def->goals, def->goal_count, sizeof *def->goals)) {
        return;
    }
    effort->funds = lam_compiler_bounded(compiler, "funds", def->funds, 0, FLT_MAX);
    effort->last_funds = lam_compiler_state(compiler, "funds", lam_type_table(LAM_FLOAT), 1);
    effort->goals = lam_compiler_allocate(compiler, def->goal_count, sizeof *effort->goals);
    effort->count = effort->goals ? def->goal_count : 0;
    lam_compiler_enclose(compiler);
    for (uint32_t i = 0; i < effort->count; i++) {
        const lam_effort_goal_def *goal = &def->goals[i];
        if (lam_compiler_enter(compiler, "goal", goal->name, goal)) {
            if (goal->price && !def->funds) {
                lam_compiler_fault(compiler, goal->price, LAM_INVALID,
                                   "a goal with a `price` needs the effort's `funds`");
            }
            lam_compiler_probe(compiler, probe_goal, &effort->goals[i]);
            compile_goal(compiler, goal, &effort->goals[i]);
        }
        lam_compiler_leave(compiler);
    }
}

static goal_state *state_of(const lam_turn *turn, const goal_plan *goal) {
    return lam_turn_state(turn, goal->state);
}

static float amount_of(lam_turn *turn, const lam_expression *expression, float fallback) {
    return lam_max(0, lam_turn_value(turn, expression, fallback));
}

static void publish(lam_turn *turn, const goal_plan *goal) {
    if (goal->shows_share) {
        lam_turn_set(turn, goal->share, (double)state_of(turn, goal)->share);
    }
    if (goal->shows_credit) {
        lam_turn_set(turn, goal->credit, (double)state_of(turn, goal)->credit);
    }
}

static void pay(goal_state *state, float amount) {
    state->credit = lam_max(0, state->credit - amount);
    state->owed -= amount;
}

/* A fall in the funds is put down to the purchases under way, ahead of everyone's savings. */
static void settle(lam_turn *turn, const effort_plan *effort, float funds) {
    float *last = lam_turn_state(turn, effort->last_funds);
    bool has_fallen = funds < *last;
    float fall = *last - funds;
    for (uint32_t i = 0; i < effort->count; i++) {
        goal_state *state = state_of(turn, &effort->goals[i]);
        if (!isfinite(state->credit) || !isfinite(state->owed)) {
            state->credit = state->owed = 0; /* a save may hold anything */
        }
        if (has_fallen && state->active && state->owed > 0) {
            /* Income in the same turn hides a part of the fall, so the whole price is due. */
            fall -= state->owed;
            pay(state, state->owed);
            has_fallen = fall > 0;
        }
    }
    *last = funds;
}

static lam_effort_goal measure(lam_turn *turn, const goal_plan *goal) {
    const goal_state *state = state_of(turn, goal);
    const float most = lam_min(amount_of(turn, goal->most, 1), 1);
    const float weight = amount_of(turn, goal->weight, 1);
    const float price = amount_of(turn, goal->price, 0);
    return (lam_effort_goal){most > 0 ? weight : 0,
                             lam_min(amount_of(turn, goal->least, 0), most),
                             most,
                             state->active ? lam_max(price, state->owed) : price,
                             amount_of(turn, goal->limit, 0),
                             state->credit};
}

static void pursue(lam_turn *turn, const effort_plan *effort, const goal_plan *goal,
                   const lam_effort_goal *now) {
    goal_state *state = state_of(turn, goal);
    const bool is_due = goal->price ? state->active || lam_effort_next(now, 1) : now->share > 0;
    if (!goal->task || !is_due) {
        state->active = false;
        lam_task_halt(goal->task, turn, LAM_RESULT_ABANDONED);
        return;
    }
    if (!state->active) {
        state->active = true;
        state->owed = now->price;
        lam_turn_choose(turn, &(lam_choice){goal->price ? "could afford" : "took up", goal->name,
                                            goal->weight, NULL, "share", now->share});
    }
    turn->degree *= goal->price ? 1 : now->share;
    const lam_result result = lam_task_run(goal->task, turn);
    if (goal->price && result != LAM_RESULT_RUNNING) {
        const float due = result == LAM_RESULT_SUCCEEDED ? state->owed : 0;
        pay(state, due);
        *(float *)lam_turn_state(turn, effort->last_funds) -= due;
        state->owed = 0;
        state->active = false;
    }
}

static lam_result update(lam_turn *turn, const void *plan) {
    const effort_plan *effort = plan;
    const float outer = turn->degree;
    const float funds = amount_of(turn, effort->funds, 0);
    lam_effort_goal goals[LAM_MAX_EFFORT_GOALS] = {{0}};
    settle(turn, effort, funds);
    for (uint32_t i = 0; i < effort->count; i++) {
        goals[i] = measure(turn, &effort->goals[i]);
    }
    lam_error error;
    if (lam_effort_fund(goals, effort->count, funds, &error) != LAM_OK) {
        lam_turn_fail(turn, "%s", error.message);
    }
    for (uint32_t i = 0; i < effort->count && !turn->failed; i++) {
        state_of(turn, &effort->goals[i])->share = goals[i].share;
        state_of(turn, &effort->goals[i])->credit = goals[i].credit;
        publish(turn, &effort->goals[i]);
    }
    for (uint32_t i = 0; i < effort->count && !turn->failed; i++) {
        pursue(turn, effort, &effort->goals[i], &goals[i]);
        turn->degree = outer;
    }
    return turn->failed ? LAM_RESULT_FAILED : LAM_RESULT_RUNNING;
}

static void stop(lam_turn *turn, const void *plan, lam_result result) {
    const effort_plan *effort = plan;
    for (uint32_t i = effort->count; i-- > 0;) {
        lam_task_halt(effort->goals[i].task, turn, result);
        *state_of(turn, &effort->goals[i]) = (goal_state){0};
        publish(turn, &effort->goals[i]);
    }
}

static void describe(const lam_turn *turn, const void *plan, lam_writer *text) {
    const effort_plan *effort = plan;
    for (uint32_t i = 0; i < effort->count; i++) {
        const goal_state *state = state_of(turn, &effort->goals[i]);
        lam_write_text(text, "%s%s %.2f", i > 0 ? ", " : "", effort->goals[i].name,
                       (double)state->share);
        if (effort->goals[i].price) {
            lam_write_text(text, " with %.0f", (double)state->credit);
        }
    }
}

lam_task_def lam_effort_use(const lam_effort_def *def) {
    static const lam_task_kind kind = {"effort",         &effort_form, sizeof(effort_plan), compile,
                                       .update = update, .stop = stop, .describe = describe};
    return (lam_task_def){&kind, def};
}
