/* The task `network`: its form, its chart, and its state from start to stop. */
#include "network_course.h"

static const lam_field course_fields[] = {
    LAM_FIELD(course, since, LAM_UINT32),    LAM_FIELD(course, seen, LAM_UINT32),
    LAM_FIELD(course, hopeless, LAM_UINT32), LAM_FIELD(course, count, LAM_UINT8),
    LAM_FIELD(course, cursor, LAM_UINT8),    LAM_FIELD(course, aim, LAM_UINT8),
    LAM_FIELD(course, revised, LAM_UINT8),   LAM_FIELD(course, actions, LAM_UINT32),
};
static const lam_table course_table = LAM_TABLE(course, course_fields);

/* ---- Compiling ---- */

static lam_part_probe probe_method, probe_task;

static uint32_t compile_method(lam_compiler *compiler, const lam_network_method *def,
                               network_method *method, uint32_t *gates) {
    const uint32_t part = lam_compiler_enter(compiler, "method", method->name, def);
    lam_compiler_probe(compiler, probe_method, method);
    if (def->needs) {
        lam_compiler_caption(compiler, "needs %s", def->needs);
    }
    if (def->when && *gates == LAM_NETWORK_MAX_GATES) {
        lam_compiler_fault(compiler, def->when, LAM_LIMIT,
                           "at most %d methods can have a 'when'; use 'needs' for the others",
                           LAM_NETWORK_MAX_GATES);
    } else if (def->when) {
        lam_compiler_caption(compiler, "when %s", def->when);
        method->when = lam_compiler_expression(compiler, def->when);
        method->gate = plan_bit((*gates)++);
    }
    lam_compiler_leave(compiler);
    return part;
}

static void compile(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_network_def *def = settings;
    network_plan *plan = memory;
    if (!lami_network_compile(compiler, def, plan)) {
        return;
    }
    lam_compiler_enclose(compiler);
    plan->dwell = lam_compiler_ticks(compiler, "dwell", &def->dwell);
    plan->state.course = lam_compiler_state(compiler, "course", &course_table, 1);
    plan->state.chosen = lami_plan_bytes(compiler, "chosen", plan->choices);
    lami_plan_compile_acting(compiler, &def->domain, &plan->model);
    uint32_t task_parts[LAM_NETWORK_MAX_TASKS] = {0};
    uint32_t method_parts[LAM_NETWORK_MAX_METHODS] = {0};
    uint32_t gates = 0;
    for (uint32_t index = 0; index < plan->task_count; index++) {
        const network_task *task = &plan->tasks[index];
        task_parts[index] = lam_compiler_enter(compiler, "task", task->name, &def->tasks[index]);
        lam_compiler_probe(compiler, probe_task, task);
        for (uint32_t i = task->first; i < task->end; i++) {
            method_parts[i] = compile_method(compiler, &def->tasks[index].methods[i - task->first],
                                             &plan->methods[i], &gates);
        }
        lam_compiler_leave(compiler);
    }
    for (uint32_t index = 0; index < plan->method_count; index++) {
        for (uint32_t i = 0; i < plan->methods[index].step_count; i++) {
            const uint32_t step = plan->methods[index].steps[i];
            const uint32_t part =
                step < FIRST_TASK ? plan->model.actions[step].part : task_parts[step - FIRST_TASK];
            lam_compiler_link(compiler, method_parts[index], part, "%u", i + 1);
        }
    }
}

/* ---- Running ---- */

static void start(lam_turn *turn, const void *memory) {
    const network_plan *plan = memory;
    course *state = lam_turn_state(turn, plan->state.course);
    *state = (course){.hopeless = state->hopeless};
    lami_plan_start_acting(&plan->model, turn);
}

static void stop(lam_turn *turn, const void *memory, lam_result result) {
    const network_plan *plan = memory;
    lami_plan_halt(&plan->model, turn, result > LAM_RESULT_FAILED ? result : LAM_RESULT_ABANDONED);
}

/* Lays out the agent's plan. False if its state is not one that this task could have left. */
static bool lay_out(const network_plan *plan, const lam_turn *turn, network_outline *outline) {
    const course *state = lam_turn_state(turn, plan->state.course);
    const network_record record = {lam_turn_state(turn, plan->state.chosen), state->count};
    const uint32_t current = lami_plan_current(&plan->model, turn);
    outline->action_count = 0;
    if (state->count > 0 && !lami_network_outline(plan, record, outline)) {
        return false;
    }
    return state->aim <= AIM_IMPROVE && state->cursor <= outline->action_count &&
           (state->revised == 0 || state->revised < state->count) &&
           (current == PLAN_NO_ACTION || state->count == 0 ||
            (state->cursor < outline->action_count && outline->actions[state->cursor] == current));
}

/* The plan stands if its choices still give the same actions. Otherwise the action under way runs
 * on until there is a new plan, which may begin with it. */
static void follow_edit(const network_plan *plan, lam_turn *turn) {
    course *state = lam_turn_state(turn, plan->state.course);
    network_outline outline;
    lami_plan_accept_edit(&plan->model, turn);
    *state = (course){state->since, .actions = state->actions, .count = state->count,
                      .cursor = state->cursor};
    if (!lay_out(plan, turn, &outline) ||
        lami_network_hash_actions(plan, &outline) != state->actions) {
        *state = (course){0};
    }
}

static lam_result update(lam_turn *turn, const void *memory) {
    const network_plan *plan = memory;
    if (lami_plan_is_edited(&plan->model, turn)) {
        follow_edit(plan, turn);
    }
    network_outline outline;
    if (!lay_out(plan, turn, &outline)) {
        stop(turn, plan, LAM_RESULT_ABANDONED);
        start(turn, plan);
    }
    return lami_network_follow(plan, turn, &outline);
}

static void describe(const lam_turn *turn, const void *memory, lam_writer *text) {
    const network_plan *plan = memory;
    const course *state = lam_turn_state(turn, plan->state.course);
    network_outline outline;
    if (state->count == 0 || lami_plan_is_edited(&plan->model, turn) ||
        !lay_out(plan, turn, &outline)) {
        lam_write_text(text, "planning %s", plan->tasks[plan->root].name);
        return;
    }
    for (uint32_t i = 0; i < state->count; i++) {
        if (i == 0 || (outline.first[i] <= state->cursor && outline.end[i] > state->cursor)) {
            lam_write_text(text, "%s%s", i > 0 ? " > " : "",
                           plan->methods[outline.methods[i]].name);
        }
    }
    lam_write_text(text, " by ");
    lami_plan_describe(&plan->model, outline.actions + state->cursor,
                       outline.action_count - state->cursor, text);
    lam_write_text(text, "%s", state->aim == AIM_PLAN ? "; repairing" : "");
}

/* How the methods from `first` up to `end` stand in the plan: under way, still to come, or neither.
 */
static lam_part_status status_of(const network_plan *plan, const lam_turn *turn, uint32_t first,
                                 uint32_t end) {
    const course *state = lam_turn_state(turn, plan->state.course);
    network_outline outline;
    lam_part_status status = LAM_PART_IDLE;
    if (lami_plan_is_edited(&plan->model, turn) || !lay_out(plan, turn, &outline)) {
        return status;
    }
    for (uint32_t i = 0; i < state->count && status != LAM_PART_RUNNING; i++) {
        if (outline.methods[i] >= first && outline.methods[i] < end &&
            outline.end[i] > state->cursor) {
            status = outline.first[i] <= state->cursor ? LAM_PART_RUNNING : LAM_PART_PAUSED;
        }
    }
    return status;
}

static void probe_method(lam_turn *turn, const void *memory, const void *item,
                         lam_part_info *info) {
    const network_plan *plan = memory;
    const network_method *method = item;
    const uint32_t index = (uint32_t)(method - plan->methods);
    info->choice = true;
    info->condition = method->when;
    info->status = status_of(plan, turn, index, index + 1);
}

static void probe_task(lam_turn *turn, const void *memory, const void *item, lam_part_info *info) {
    const network_task *task = item;
    info->status = status_of(memory, turn, task->first, task->end);
}

/* ---- From a file ---- */

static void read_task(lam_draft *draft, const lam_value *value, void *target);

static const lam_setting method_settings[] = {
    {LAM_SETTING(lam_network_method, name, LAM_SET_TEXT)},
    {LAM_SETTING(lam_network_method, needs, LAM_SET_NAMES)},
    {LAM_SETTING(lam_network_method, steps, LAM_SET_NAMES)},
    {LAM_SETTING(lam_network_method, when, LAM_SET_TEXT)},
};
static const lam_form method_form = {LAM_FORM("method", lam_network_method, method_settings)};
static const lam_setting task_settings[] = {
    {LAM_SETTING(lam_network_task, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_LIST("methods", lam_network_task, methods, method_count, LAM_SET_STRUCT),
     .form = &method_form, .required = true},
};
static const lam_form task_form = {LAM_FORM("task", lam_network_task, task_settings),
                                   .main = "methods", .key = "name", .read = read_task};

/* The keys of a task's only method may stand among its own. */
static void read_task(lam_draft *draft, const lam_value *value, void *target) {
    static const lam_form name_form = {"task", sizeof(lam_network_task), task_settings, 1};
    if (!lam_value_find(value, "steps") || lam_value_find(value, "methods")) {
        lam_form_read_parts(draft, value, &(lam_form_part){&task_form, target}, 1);
        return;
    }
    const lam_value *method = lam_form_read_known(draft, value, &name_form, target);
    if (method) {
        lam_setting_read(draft, method, &task_settings[1], target);
    }
}

lam_task_def lam_network_use(const lam_network_def *def) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_network_def, domain, LAM_SET_STRUCT), LAM_HELD_INLINE,
         .form_of = lami_plan_domain_form},
        {LAM_SETTING_LIST("tasks", lam_network_def, tasks, task_count, LAM_SET_STRUCT),
         .form = &task_form, .required = true},
        {LAM_SETTING(lam_network_def, root, LAM_SET_TEXT)},
        {LAM_SETTING(lam_network_def, depth, LAM_SET_COUNT), .most = LAM_NETWORK_MAX_DEPTH,
         .has_default = true},
        {LAM_SETTING(lam_network_def, choices, LAM_SET_COUNT), .most = LAM_NETWORK_MAX_CHOICES,
         .has_default = true},
        {LAM_SETTING(lam_network_def, dwell, LAM_SET_NUMBER)},
    };
    static const lam_form form = {LAM_FORM("network", lam_network_def, settings)};
    static const lam_task_kind kind = {
        "network", &form, sizeof(network_plan), compile, start, update, stop, describe};
    return (lam_task_def){&kind, def};
}
