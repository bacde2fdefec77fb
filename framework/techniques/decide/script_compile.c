#include "script_plan.h"

#include <lamina/techniques/decide/leaves.h>

static const lam_field state_fields[] = {
    LAM_FIELD(script_state, step, LAM_UINT32),     LAM_FIELD(script_state, block, LAM_UINT32),
    LAM_FIELD(script_state, began, LAM_UINT32),    LAM_FIELD(script_state, last, LAM_UINT32),
    LAM_FIELD(script_state, fraction, LAM_UINT16), LAM_FIELD(script_state, share, LAM_UINT8),
    LAM_FIELD(script_state, phase, LAM_UINT8),
};
static const lam_table state_table = LAM_TABLE(script_state, state_fields);

static void compile_step(lam_compiler *compiler, script_plan *plan, const lam_script_def *def,
                         script_step *step);

static bool is_list(const lam_script_def *def) {
    return def->steps || def->step_count > 0 || def->random;
}

static bool is_loop(const lam_script_def *def) {
    return def->repeat || def->as_long_as;
}

/* A list with no name is named after its first move, rather than by its position. So it keeps its
 * state when an edit puts another before it. */
static const char *label_of(lam_compiler *compiler, const lam_script_def *def) {
    const lam_script_def *first = def;
    for (uint32_t i = 0; i < LAM_TASK_DEPTH && !first->name && first->steps && first->step_count;
         i++) {
        first = first->steps;
    }
    const char *word = first->name                       ? first->name
                       : lam_task_is_given(&first->task) ? lami_task_label(compiler, &first->task)
                                                         : "wait";
    lam_error label;
    lam_error_set(&label, LAM_OK, "%s%s", word, first != def && def->step_count > 1 ? "..." : "");
    return lam_compiler_text(compiler, label.message);
}

/* Whether nothing but a failure can take the script past it. */
static bool never_ends(const script_step *step) {
    if (step->condition || step->until || step->as_long_as) {
        return false;
    }
    if (step->rounds.endless || step->seconds.endless) {
        return true;
    }
    bool ends = true;
    for (uint32_t i = 0; ends && !step->random && i < step->step_count; i++) {
        ends = !never_ends(&step->steps[i]);
    }
    return !ends;
}

static void compile_list(lam_compiler *compiler, script_plan *plan, const lam_script_def *def,
                         script_step *list) {
    const uint32_t count = def->step_count;
    if (!lam_compiler_list(compiler, "step_count", def->steps, count, LAM_MAX_SCRIPT_STEPS)) {
        return;
    }
    if (count == 0) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "a list of steps needs at least one");
    }
    script_step *steps = lam_compiler_allocate(compiler, count, sizeof *steps);
    list->steps = steps;
    list->step_count = steps ? count : 0;
    list->random = def->random;
    bool reached = true;
    for (uint32_t i = 0; i < list->step_count; i++) {
        const script_step *next = def->random || i + 1 == count ? NULL : &steps[i + 1];
        steps[i] = (script_step){list, next, .depth = list->depth + 1};
        compile_step(compiler, plan, &def->steps[i], &steps[i]);
        if (reached && next && never_ends(&steps[i])) {
            reached = false;
            lam_compiler_fault(compiler, &def->steps[i + 1], LAM_SUSPECT,
                               "this step is never reached, as '%s' before it never ends",
                               steps[i].label);
        }
    }
}

static void compile_time(lam_compiler *compiler, const char *key, const char *seconds,
                         const char *spread, script_step *step) {
    step->seconds = lami_quantity_seconds(compiler, key, seconds);
    step->spread = lami_quantity_seconds(compiler, "spread", spread);
    lami_caption_add(compiler, "for", seconds);
    lami_caption_add(compiler, "spread", spread);
    if (spread && (!seconds || step->spread.endless)) {
        lam_compiler_fault(compiler, spread, LAM_INVALID,
                           "'spread' is a number of seconds to go with 'for' or 'wait'");
    }
}

/* Whatever is cut off by a time or a condition is a task, if need be a script of its own. */
static const lam_task *compile_inner(lam_compiler *compiler, const lam_script_def *inner) {
    const lam_task_def task = lam_script_use(inner);
    return lam_compiler_task(compiler, &task);
}

static void compile_body(lam_compiler *compiler, script_plan *plan, const lam_script_def *def,
                         script_step *step) {
    const bool has_task = lam_task_is_given(&def->task);
    const bool is_cut = def->seconds || def->until;
    if (is_list(def) && has_task) {
        lam_compiler_fault(compiler, def, LAM_INVALID,
                           "a step cannot be both a task and a list; put the task in the list");
    } else if (!is_list(def) && !has_task && !is_cut) {
        lam_compiler_fault(compiler, def, LAM_INVALID,
                           "this step has nothing to do; give it a task, a time or steps");
    } else if (!def->seconds && def->task.kind == lam_pause_use(NULL).kind && def->task.settings) {
        /* As a task, a wait would count from the turn that began it, and so drift. */
        const lam_pause_def *pause = def->task.settings;
        compile_time(compiler, "wait", pause->seconds ? pause->seconds : "forever",
                     def->spread ? def->spread : pause->spread, step);
        return;
    } else if (!is_list(def)) {
        step->task = lam_compiler_task(compiler, &def->task);
    } else if (is_cut) {
        step->task =
            compile_inner(compiler, &(lam_script_def){def->steps, def->step_count, def->random});
    } else {
        compile_list(compiler, plan, def, step);
    }
    compile_time(compiler, "for", def->seconds, def->spread, step);
}

static void compile_loop(lam_compiler *compiler, const lam_script_def *def, script_step *step) {
    step->rounds = lami_quantity_rounds(compiler, "repeat", def->repeat, 0);
    step->as_long_as = lam_compiler_expression(compiler, def->as_long_as);
    lami_caption_add(compiler, "repeat", def->repeat);
    lami_caption_add(compiler, "while", def->as_long_as);
    if (is_counted(step)) {
        step->rounds_done = lam_compiler_state(compiler, "rounds", lam_type_table(LAM_UINT16), 1);
    }
}

static void compile_otherwise(lam_compiler *compiler, script_plan *plan, const lam_script_def *def,
                              script_step *step) {
    if (!def->condition) {
        lam_compiler_fault(compiler, def->otherwise, LAM_INVALID, "'else' needs an 'if' beside it");
    }
    script_step *other = lam_compiler_allocate(compiler, 1, sizeof *other);
    if (lam_compiler_enter(compiler, "else", NULL, def->otherwise) > 0 && other) {
        *other = (script_step){step->parent, step->next, .depth = step->depth};
        step->otherwise = other;
        compile_step(compiler, plan, def->otherwise, other);
    }
    lam_compiler_leave(compiler);
}

static void compile_settings(lam_compiler *compiler, script_plan *plan, const lam_script_def *def,
                             script_step *step) {
    step->identity = lam_compiler_identity(compiler);
    lam_compiler_probe(compiler, lami_script_step_probe, step);
    step->is_named = def->name != NULL;
    step->condition = lam_compiler_expression(compiler, def->condition);
    step->weight = lami_quantity_weight(compiler, def->weight);
    step->until = lam_compiler_expression(compiler, def->until);
    lami_caption_add(compiler, "if", def->condition);
    lami_caption_add(compiler, "weight", def->weight);
    lami_caption_add(compiler, "until", def->until);
    if (def->weight && !(step->parent && step->parent->random)) {
        lam_compiler_fault(compiler, def->weight, LAM_SUSPECT,
                           "'weight' counts only among the steps of 'random'");
    }
    if (def->until && is_loop(def)) {
        /* It ends the whole loop, and not each round. */
        lam_script_def loop = *def;
        loop.name = loop.condition = loop.weight = loop.until = NULL;
        loop.otherwise = NULL;
        step->task = compile_inner(compiler, &loop);
        step->wraps_loop = true;
    } else {
        compile_loop(compiler, def, step);
        compile_body(compiler, plan, def, step);
    }
    if (def->otherwise) {
        compile_otherwise(compiler, plan, def, step);
    }
}

static void compile_step(lam_compiler *compiler, script_plan *plan, const lam_script_def *def,
                         script_step *step) {
    const char *kind = def->random ? "random" : is_list(def) ? "steps" : "move";
    /* The root has no siblings to be told from, so it borrows no name that an edit might change. */
    const bool is_anonymous = step == &plan->root && !def->name;
    step->label = is_anonymous && is_list(def) ? kind : label_of(compiler, def);
    if (++plan->count == LAM_MAX_SCRIPT_STEPS + 1) {
        lam_compiler_fault(compiler, def, LAM_LIMIT, "a script has at most %d steps",
                           LAM_MAX_SCRIPT_STEPS);
    }
    if (plan->count > LAM_MAX_SCRIPT_STEPS) {
        return;
    }
    if (lam_compiler_enter(compiler, kind, is_anonymous ? NULL : step->label, def) > 0) {
        compile_settings(compiler, plan, def, step);
    }
    lam_compiler_leave(compiler);
}

static void add_to_index(script_plan *plan, const script_step *step) {
    uint32_t at = plan->count++;
    for (; at > 0 && plan->index[at - 1].identity > step->identity; at--) {
        plan->index[at] = plan->index[at - 1];
    }
    plan->index[at] = (script_entry){step->identity, step};
    for (uint32_t i = 0; i < step->step_count; i++) {
        add_to_index(plan, &step->steps[i]);
    }
    if (step->otherwise) {
        add_to_index(plan, step->otherwise);
    }
}

void lami_script_compile(lam_compiler *compiler, const void *settings, void *memory) {
    script_plan *plan = memory;
    plan->tick_seconds = lam_compiler_tick_seconds(compiler);
    plan->state = lam_compiler_state(compiler, "place", &state_table, 1);
    compile_step(compiler, plan, settings, &plan->root);
    if (lam_compiler_is_ok(compiler)) {
        plan->index = lam_compiler_allocate(compiler, plan->count, sizeof *plan->index);
    }
    if (!plan->index) {
        return;
    }
    plan->count = 0;
    add_to_index(plan, &plan->root);
    for (uint32_t i = 1; i < plan->count; i++) {
        if (plan->index[i].identity == plan->index[i - 1].identity) {
            lam_compiler_fault(compiler, NULL, LAM_INVALID,
                               "the steps '%s' and '%s' hash alike; give either another name",
                               plan->index[i - 1].step->label, plan->index[i].step->label);
        }
    }
}
