/* The tasks `steps` and `together`. */
#include <lamina/techniques/decide/leaves.h>

#include <lamina/techniques/decide/compiler.h>

#include <string.h>

typedef struct list_plan {
    const lam_task **tasks;
    uint32_t count;
    uint32_t state;   /* steps: the index of the current one. together: which have succeeded */
    uint32_t strands; /* of together: the first, with the others after it; or 0 */
} list_plan;

static void compile_tasks(lam_compiler *compiler, const lam_task_list *def, list_plan *plan) {
    if (!lam_compiler_list(compiler, "the number of tasks", def->tasks, def->task_count,
                           LAM_MAX_LISTED_TASKS)) {
        return;
    }
    for (uint32_t i = 0; i < def->task_count; i++) {
        const lam_task_def *task = &def->tasks[i];
        lam_compiler_shape(compiler, task->kind ? task->kind->name : task->name);
        if (!lam_task_is_given(task)) {
            lam_compiler_fault(compiler, task, LAM_INVALID, "item %u of the list is empty", i + 1);
        }
    }
    plan->tasks = lam_compiler_allocate(compiler, def->task_count, sizeof(const lam_task *));
    plan->count = plan->tasks ? def->task_count : 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        plan->tasks[i] = lam_compiler_task(compiler, &def->tasks[i]);
    }
}

static void stop_tasks(lam_turn *turn, const void *memory, lam_result result) {
    const list_plan *plan = memory;
    const lam_result why = result > LAM_RESULT_FAILED ? result : LAM_RESULT_ABANDONED;
    for (uint32_t i = plan->count; i-- > 0;) {
        lam_task_halt(plan->tasks[i], turn, why);
    }
}

static const lam_setting list_settings[] = {
    {LAM_SETTING_LIST("tasks", lam_task_list, tasks, task_count, LAM_SET_STRUCT),
     .form_of = lam_task_form, .required = true},
};
static const lam_form list_form = {LAM_FORM("a list of tasks", lam_task_list, list_settings),
                                   .main = "tasks"};

static void compile_steps(lam_compiler *compiler, const void *settings, void *memory) {
    list_plan *plan = memory;
    compile_tasks(compiler, settings, plan);
    plan->state = lam_compiler_state(compiler, "step", lam_type_table(LAM_UINT8), 1);
}

static void start_steps(lam_turn *turn, const void *plan) {
    *(uint8_t *)lam_turn_state(turn, ((const list_plan *)plan)->state) = 0;
}

static lam_result update_steps(lam_turn *turn, const void *memory) {
    const list_plan *plan = memory;
    for (uint8_t *step = lam_turn_state(turn, plan->state); *step < plan->count; ++*step) {
        const lam_result result = lam_task_run(plan->tasks[*step], turn);
        if (result != LAM_RESULT_SUCCEEDED) {
            return result;
        }
    }
    return LAM_RESULT_SUCCEEDED;
}

static void describe_steps(const lam_turn *turn, const void *memory, lam_writer *text) {
    const list_plan *plan = memory;
    lam_write_text(text, "%u of %u", *(const uint8_t *)lam_turn_state(turn, plan->state) + 1U,
                   (unsigned)plan->count);
}

lam_task_def lam_steps_use(const lam_task_list *def) {
    static const lam_task_kind kind = {"steps",       &list_form,    sizeof(list_plan),
                                       compile_steps, start_steps,   update_steps,
                                       stop_tasks,    describe_steps};
    return (lam_task_def){&kind, def};
}

static void compile_together(lam_compiler *compiler, const void *settings, void *memory) {
    list_plan *plan = memory;
    compile_tasks(compiler, settings, plan);
    plan->state = lam_compiler_state(compiler, "done", lam_type_table(LAM_BOOL), plan->count);
    if (lam_compiler_host(compiler) && plan->count > 0) {
        plan->strands =
            lam_compiler_state(compiler, "strands", lam_type_table(LAM_CAUSE), plan->count) + 1;
    }
}

static uint32_t strand_of(const list_plan *plan, uint32_t index) {
    return plan->strands != 0 ? plan->strands + index * (uint32_t)sizeof(uint64_t) : 0;
}

static void start_together(lam_turn *turn, const void *memory) {
    const list_plan *plan = memory;
    memset(lam_turn_state(turn, plan->state), 0, plan->count);
    for (uint32_t i = 0; turn->cause && i < plan->count; i++) {
        lam_strand_begin(turn, strand_of(plan, i));
    }
}

static lam_result update_together(lam_turn *turn, const void *memory) {
    const list_plan *plan = memory;
    uint8_t *done = lam_turn_state(turn, plan->state);
    lam_result whole = LAM_RESULT_SUCCEEDED;
    for (uint32_t i = 0; i < plan->count; i++) {
        const lam_result result = done[i]
                                      ? LAM_RESULT_SUCCEEDED
                                      : lam_strand_run(turn, strand_of(plan, i), plan->tasks[i]);
        if (result == LAM_RESULT_FAILED) {
            return result;
        }
        done[i] = result == LAM_RESULT_SUCCEEDED;
        whole = done[i] ? whole : LAM_RESULT_RUNNING;
    }
    return whole;
}

lam_task_def lam_together_use(const lam_task_list *def) {
    static const lam_task_kind kind = {"together",       &list_form,     sizeof(list_plan),
                                       compile_together, start_together, update_together,
                                       stop_tasks};
    return (lam_task_def){&kind, def};
}
