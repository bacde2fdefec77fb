/* The task `adaptive`. */
#include "chooser.h"
#include "quantity.h"

#include <lamina/base/maths.h>
#include <lamina/techniques/decide/adaptive.h>
#include <lamina/techniques/learn/repertoire.h>

typedef struct option {
    const lam_expression *when;
    uint32_t weight; /* where it lies in the state. It is 0 until something is learned */
} option;

typedef struct adaptive_plan {
    lami_chooser chooser;
    option *options;
    lam_repertoire untaught;
    const lam_expression *reward, *frozen;
    uint32_t trial; /* ticks */
    uint32_t record;
} adaptive_plan;

typedef struct record {
    uint32_t began; /* the tick at which the current option did */
    float usual;
    bool is_taught;
} record;

static const lam_field record_fields[] = {
    LAM_FIELD(record, began, LAM_UINT32),
    LAM_FIELD(record, usual, LAM_FLOAT),
    LAM_FIELD(record, is_taught, LAM_BOOL),
};
static const lam_table record_table = LAM_TABLE(record, record_fields);

/* ---- Forms ---- */

static const lam_setting option_settings[] = {
    {LAM_SETTING(lam_adaptive_option, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_TASK("do", lam_adaptive_option, task)},
    {LAM_SETTING(lam_adaptive_option, weight, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_adaptive_option, when, LAM_SET_TEXT)},
};
static const lam_form option_form = {LAM_FORM("option", lam_adaptive_option, option_settings), "do",
                                     "name"};

static const lam_setting adaptive_settings[] = {
    {LAM_SETTING_LIST("options", lam_adaptive_def, options, option_count, LAM_SET_STRUCT),
     .required = true, .form = &option_form},
    {LAM_SETTING(lam_adaptive_def, reward, LAM_SET_TEXT)},
    {LAM_SETTING(lam_adaptive_def, frozen, LAM_SET_TEXT)},
    {LAM_SETTING(lam_adaptive_def, trial, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_adaptive_def, least, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_adaptive_def, most, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_adaptive_def, rate, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_adaptive_def, break_even, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {CHOOSING_SETTING(lam_adaptive_def)},
};
static const lam_form adaptive_form = {LAM_FORM("adaptive", lam_adaptive_def, adaptive_settings)};

/* ---- An agent's weights ---- */

/* Adopting them mends the total and the bounds after an edit. A new option has its first weight. */
static lam_repertoire recall(const lam_turn *turn, const adaptive_plan *plan) {
    const record *past = lam_turn_state(turn, plan->record);
    lam_repertoire repertoire = plan->untaught;
    uint32_t weights[LAM_MAX_REPERTOIRE] = {0};
    for (uint32_t i = 0; i < repertoire.count; i++) {
        const uint32_t *kept = lam_turn_state(turn, plan->options[i].weight);
        weights[i] = *kept != 0 ? *kept : repertoire.weights[i];
    }
    lam_repertoire_adopt(&repertoire, weights);
    repertoire.usual = past->is_taught ? lam_clamp(past->usual, 0, 1) : repertoire.usual;
    return repertoire;
}

static bool is_frozen(const lam_turn *turn, const adaptive_plan *plan) {
    return plan->frozen && lam_turn_holds(turn, plan->frozen);
}

static void judge(lam_turn *turn, const adaptive_plan *plan, uint32_t index, lam_result result) {
    if (turn->failed || is_frozen(turn, plan)) {
        return;
    }
    const float reward =
        lam_turn_value(turn, plan->reward, result == LAM_RESULT_SUCCEEDED ? 1.0f : 0.0f);
    if (turn->failed) {
        return;
    }
    lam_repertoire repertoire = recall(turn, plan);
    lam_repertoire_reward(&repertoire, LAM_OPTION(index), reward);
    for (uint32_t i = 0; i < repertoire.count; i++) {
        *(uint32_t *)lam_turn_state(turn, plan->options[i].weight) = repertoire.weights[i];
    }
    record *past = lam_turn_state(turn, plan->record);
    past->usual = repertoire.usual;
    past->is_taught = true;
}

/* ---- Compiling ---- */

static void probe_option(lam_turn *turn, const void *memory, const void *item,
                         lam_part_info *info) {
    const adaptive_plan *plan = memory;
    const option *one = item;
    const uint32_t index = (uint32_t)(one - plan->options);
    const lam_repertoire repertoire = recall(turn, plan);
    lami_chooser_probe(turn, &plan->chooser, index, info);
    info->condition = one->when;
    info->has_score = true;
    info->score = lam_repertoire_share(&repertoire, index);
}

static void compile_option(lam_compiler *compiler, adaptive_plan *plan,
                           const lam_adaptive_option *def, option *made) {
    if (lam_compiler_enter(compiler, "option", def->name, def)) {
        lami_caption_add(compiler, "when", def->when);
        made->when = lam_compiler_expression(compiler, def->when);
        made->weight = lam_compiler_state(compiler, "weight", lam_type_table(LAM_UINT32), 1);
        lami_chooser_add(compiler, &plan->chooser, def->name, &def->task);
        lam_compiler_probe(compiler, probe_option, made);
    }
    lam_compiler_leave(compiler);
}

static void compile(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_adaptive_def *def = settings;
    adaptive_plan *plan = memory;
    const uint32_t count = def->option_count;
    if (count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "an adaptive choice needs 'options'");
        return;
    }
    if (!lam_compiler_list(compiler, "the number of options", def->options, count,
                           LAM_MAX_REPERTOIRE) ||
        !lam_compiler_unique(compiler, "option", def->options, count, sizeof *def->options) ||
        !lami_chooser_compile(compiler, &def->choosing, count, &plan->chooser)) {
        return;
    }
    lami_caption_add(compiler, "reward", def->reward);
    lami_caption_add(compiler, "frozen when", def->frozen);
    plan->reward = lam_compiler_bounded(compiler, "reward", def->reward, 0, 1);
    plan->frozen = lam_compiler_expression(compiler, def->frozen);
    plan->trial = lam_compiler_ticks(compiler, "trial", &def->trial);
    plan->record = lam_compiler_state(compiler, "record", &record_table, 1);
    plan->options = lam_compiler_allocate(compiler, count, sizeof *plan->options);

    float weights[LAM_MAX_REPERTOIRE] = {0};
    for (uint32_t i = 0; plan->options && i < count; i++) {
        const lam_adaptive_option *one = &def->options[i];
        weights[i] = lam_or_default(one->weight, 1);
        compile_option(compiler, plan, one, &plan->options[i]);
        if (!lam_task_is_given(&one->task) && (plan->trial == 0 || !def->reward)) {
            lam_compiler_fault(compiler, one, LAM_INVALID,
                               "option '%s' has no 'do', so judging it needs 'trial' and 'reward'",
                               one->name);
        }
    }
    const lam_repertoire_def rules = {count,     weights,   def->least,
                                      def->most, def->rate, def->break_even};
    lam_error error;
    if (plan->options && lam_repertoire_define(&plan->untaught, &rules, &error) != LAM_OK) {
        lam_compiler_fault(compiler, def, error.status, "%s", error.message);
    }
}

/* ---- Running ---- */

static uint32_t pick(lam_turn *turn, const adaptive_plan *plan) {
    uint64_t open = 0;
    for (uint32_t i = 0; i < plan->chooser.count; i++) {
        open |= lam_turn_holds(turn, plan->options[i].when) ? LAM_OPTION(i) : 0;
    }
    if (open == 0) {
        return NO_COURSE;
    }
    const lam_repertoire repertoire = recall(turn, plan);
    const uint32_t index = lam_repertoire_pick(&repertoire, open, lam_turn_random(turn));
    ((record *)lam_turn_state(turn, plan->record))->began = turn->tick;
    lami_chooser_take(turn, &plan->chooser, index, LAM_RESULT_ABANDONED,
                      &(lam_choice){"drew", .condition = plan->options[index].when,
                                    .measure = "share",
                                    .value = lam_repertoire_share(&repertoire, index)});
    return index;
}

static lam_result update(lam_turn *turn, const void *memory) {
    const adaptive_plan *plan = memory;
    const lami_chooser *chooser = &plan->chooser;
    const record *past = lam_turn_state(turn, plan->record);
    uint32_t current = lami_chooser_current(turn, chooser);
    if (current != NO_COURSE && plan->trial > 0 && turn->tick - past->began >= plan->trial) {
        judge(turn, plan, current, LAM_RESULT_TIMED_OUT);
        lami_chooser_take(turn, chooser, NO_COURSE, LAM_RESULT_TIMED_OUT, NULL);
        if (chooser->once) {
            return LAM_RESULT_FAILED;
        }
        current = NO_COURSE;
    }
    if (current == NO_COURSE || (!lami_chooser_dwells(turn, chooser) &&
                                 !lam_turn_holds(turn, plan->options[current].when))) {
        lami_chooser_take(turn, chooser, NO_COURSE, LAM_RESULT_ABANDONED, NULL);
        current = pick(turn, plan);
    }
    const lam_result result = lami_chooser_run(turn, chooser);
    if (current == NO_COURSE) {
        return lami_chooser_result(chooser, result);
    }
    /* One with no task has no end of its own, and is judged when its trial is over. */
    if (result == LAM_RESULT_RUNNING || !chooser->courses[current].task) {
        return LAM_RESULT_RUNNING;
    }
    judge(turn, plan, current, result);
    lami_chooser_take(turn, chooser, NO_COURSE, result, NULL);
    return lami_chooser_result(chooser, result);
}

static void stop(lam_turn *turn, const void *plan, lam_result result) {
    lami_chooser_stop(turn, &((const adaptive_plan *)plan)->chooser, result);
}

static void describe(const lam_turn *turn, const void *memory, lam_writer *text) {
    const adaptive_plan *plan = memory;
    lami_chooser_describe(turn, &plan->chooser, text);
    if (turn->facts && is_frozen(turn, plan)) {
        lam_write_text(text, ", frozen");
    }
}

lam_task_def lam_adaptive_use(const lam_adaptive_def *def) {
    static const lam_task_kind kind = {
        "adaptive",       &adaptive_form, sizeof(adaptive_plan), compile,
        .update = update, .stop = stop,   .describe = describe};
    return (lam_task_def){&kind, def};
}
