/* The tasks `check`, `set` and `wait`. */
#include <lamina/techniques/decide/leaves.h>

#include "quantity.h"

#include <float.h>

/* ---- check ---- */

typedef struct check_plan {
    const lam_expression *when;
} check_plan;

static void compile_check(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_check_def *def = settings;
    if (!def->when) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "there is nothing to check");
        return;
    }
    ((check_plan *)plan)->when = lam_compiler_expression(compiler, def->when);
    lam_compiler_caption(compiler, "%s", lam_compiler_resolve(compiler, def->when));
}

static lam_result update_check(lam_turn *turn, const void *plan) {
    return lam_expression_holds(((const check_plan *)plan)->when, turn->facts)
               ? LAM_RESULT_SUCCEEDED
               : LAM_RESULT_FAILED;
}

lam_task_def lam_check_use(const lam_check_def *def) {
    static const lam_setting settings[] = {{LAM_SETTING(lam_check_def, when, LAM_SET_TEXT)}};
    static const lam_form form = {LAM_FORM("check", lam_check_def, settings), .main = "when"};
    static const lam_task_kind kind = {"check", &form, sizeof(check_plan), compile_check,
                                       .update = update_check};
    return (lam_task_def){&kind, def};
}

/* ---- set ---- */

typedef struct assignment_plan {
    lam_variable variable;
    const lam_expression *value;
} assignment_plan;

typedef struct set_plan {
    assignment_plan *assignments;
    uint32_t count;
} set_plan;

static void compile_set(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_set_def *def = settings;
    set_plan *plan = memory;
    if (!lam_compiler_list(compiler, "the number of assignments", def->assignments,
                           def->assignment_count, LAM_MAX_LISTED_TASKS)) {
        return;
    }
    plan->count = def->assignment_count;
    plan->assignments = lam_compiler_allocate(compiler, plan->count, sizeof *plan->assignments);
    for (uint32_t i = 0; plan->assignments && i < plan->count; i++) {
        const lam_assignment *given = &def->assignments[i];
        plan->assignments[i].variable = lam_compiler_variable(compiler, given->variable);
        plan->assignments[i].value =
            lam_compiler_bounded(compiler, "set", given->value, -FLT_MAX, FLT_MAX);
        if (given->variable && given->value) {
            lam_compiler_caption(compiler, "%s = %s",
                                 lam_compiler_resolve(compiler, given->variable),
                                 lam_compiler_resolve(compiler, given->value));
        } else if (given->variable) {
            lam_compiler_fault(compiler, given, LAM_INVALID, "'%s' is given no value",
                               given->variable);
        }
    }
}

static lam_result update_set(lam_turn *turn, const void *memory) {
    const set_plan *plan = memory;
    for (uint32_t i = 0; i < plan->count; i++) {
        const float value = lam_turn_value(turn, plan->assignments[i].value, 0);
        if (turn->failed) {
            return LAM_RESULT_FAILED;
        }
        lam_turn_set(turn, plan->assignments[i].variable, (double)value);
    }
    return LAM_RESULT_SUCCEEDED;
}

const lam_form *lam_assignment_form(void) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_assignment, variable, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(lam_assignment, value, LAM_SET_TEXT)},
    };
    static const lam_form form = {LAM_FORM("assignment", lam_assignment, settings), .main = "value",
                                  .key = "variable"};
    return &form;
}

lam_task_def lam_set_use(const lam_set_def *def) {
    static const lam_setting settings[] = {
        {LAM_SETTING_LIST("set", lam_set_def, assignments, assignment_count, LAM_SET_STRUCT),
         .form_of = lam_assignment_form, .required = true},
    };
    static const lam_form form = {LAM_FORM("set", lam_set_def, settings), .main = "set"};
    static const lam_task_kind kind = {"set", &form, sizeof(set_plan), compile_set,
                                       .update = update_set};
    return (lam_task_def){&kind, def};
}

/* ---- wait ---- */

/* The draw is kept rather than the length, so that an edited or changing length takes effect. */
typedef struct pause_state {
    uint32_t began;
    float share; /* of the spread */
} pause_state;

static const lam_field pause_fields[] = {
    LAM_FIELD(pause_state, began, LAM_UINT32),
    LAM_FIELD(pause_state, share, LAM_FLOAT),
};
static const lam_table pause_table = LAM_TABLE(pause_state, pause_fields);

typedef struct pause_plan {
    quantity seconds;
    quantity spread;
    uint32_t state;
    float tick_seconds;
} pause_plan;

static void compile_pause(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_pause_def *def = settings;
    pause_plan *plan = memory;
    plan->seconds = lami_quantity_seconds(compiler, "wait", def->seconds);
    plan->spread = lami_quantity_seconds(compiler, "spread", def->spread);
    plan->state = lam_compiler_state(compiler, "timer", &pause_table, 1);
    plan->tick_seconds = lam_compiler_tick_seconds(compiler);
    if (def->spread && !def->seconds) {
        lam_compiler_fault(compiler, def->spread, LAM_INVALID, "a spread needs 'seconds' too");
    } else if (plan->spread.endless) {
        lam_compiler_fault(compiler, def->spread, LAM_INVALID, "a spread cannot be 'forever'");
    }
    lam_compiler_caption(compiler, "%s",
                         def->seconds ? lam_compiler_resolve(compiler, def->seconds) : "forever");
}

static void start_pause(lam_turn *turn, const void *memory) {
    const pause_plan *plan = memory;
    pause_state *state = lam_turn_state(turn, plan->state);
    *state =
        (pause_state){turn->tick, plan->spread.given ? lam_random_unit(lam_turn_random(turn)) : 0};
}

static lam_result update_pause(lam_turn *turn, const void *memory) {
    const pause_plan *plan = memory;
    const pause_state *state = lam_turn_state(turn, plan->state);
    if (!plan->seconds.given || plan->seconds.endless) {
        return LAM_RESULT_RUNNING;
    }
    const float least = lami_quantity_value(turn, &plan->seconds);
    const float seconds = least + state->share * lami_quantity_value(turn, &plan->spread);
    return turn->tick - state->began >= lam_ticks_in(seconds, plan->tick_seconds)
               ? LAM_RESULT_SUCCEEDED
               : LAM_RESULT_RUNNING;
}

static void describe_pause(const lam_turn *turn, const void *memory, lam_writer *text) {
    const pause_plan *plan = memory;
    const pause_state *state = lam_turn_state(turn, plan->state);
    lam_write_text(text, "%.1f s so far",
                   (double)((float)(turn->tick - state->began) * plan->tick_seconds));
}

lam_task_def lam_pause_use(const lam_pause_def *def) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_pause_def, seconds, LAM_SET_TEXT)},
        {LAM_SETTING(lam_pause_def, spread, LAM_SET_TEXT)},
    };
    static const lam_form form = {LAM_FORM("wait", lam_pause_def, settings), .main = "seconds"};
    static const lam_task_kind kind = {
        "wait",      &form,        sizeof(pause_plan),        compile_pause,
        start_pause, update_pause, .describe = describe_pause};
    return (lam_task_def){&kind, def};
}
