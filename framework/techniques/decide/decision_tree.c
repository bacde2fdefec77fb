#include "chooser.h"
#include "quantity.h"

#include <lamina/techniques/decide/decision_tree.h>

#include <string.h>

typedef struct branch {
    const lam_expression *when;
    const lam_expression *as_long_as;
    struct branch *branches;
    uint32_t branch_count;
    uint32_t number; /* depth first */
    uint32_t end;    /* the number after those within it */
    lam_name id;
    uint32_t course; /* of a leaf, or of a fork's default, which may be an outer fork's */
} branch;

typedef struct decision_plan {
    lami_chooser chooser;
    branch root;
    uint32_t reached; /* where the id of the innermost followed branch lies in the state */
    const branch **by_number;
} decision_plan;

/* ---- Forms ---- */

static const lam_form *branch_form(void) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_branch_def, when, LAM_SET_TEXT), .required = true},
        {LAM_SETTING_TASK("do", lam_branch_def, task)},
        {LAM_SETTING_LIST("branches", lam_branch_def, branches, branch_count, LAM_SET_STRUCT),
         .form_of = branch_form},
        {LAM_SETTING_AS("default", lam_branch_def, fallback, LAM_SET_STRUCT),
         .form = &lami_named_task_form},
        {LAM_SETTING_AS("while", lam_branch_def, as_long_as, LAM_SET_TEXT)},
        {LAM_SETTING(lam_branch_def, name, LAM_SET_TEXT)},
    };
    static const lam_form form = {LAM_FORM("branch", lam_branch_def, settings)};
    return &form;
}

static const lam_setting tree_settings[] = {
    {LAM_SETTING_LIST("branches", lam_decision_tree_def, branches, branch_count, LAM_SET_STRUCT),
     .form_of = branch_form},
    {LAM_SETTING_AS("default", lam_decision_tree_def, fallback, LAM_SET_STRUCT), .required = true,
     .form = &lami_named_task_form},
    {CHOOSING_SETTING(lam_decision_tree_def)},
};

static const lam_form tree_form = {LAM_FORM("decision_tree", lam_decision_tree_def, tree_settings)};

/* ---- Compiling ---- */

static bool is_given(const lam_named_task *def) {
    return def->name || lam_task_is_given(&def->task);
}

/* Adds to `total`, and returns whether the branches are within the limits. */
static bool measure(lam_compiler *compiler, const lam_branch_def *defs, uint32_t count,
                    uint32_t depth, uint32_t *total) {
    if (!lam_compiler_list(compiler, "the number of branches", defs, count, LAM_MAX_BRANCHES)) {
        return false;
    }
    *total += count;
    if (*total > LAM_MAX_BRANCHES || (count > 0 && depth > LAM_BRANCH_DEPTH)) {
        lam_compiler_fault(compiler, defs, LAM_LIMIT,
                           "a decision tree has at most %d branches, and is at most %d deep",
                           LAM_MAX_BRANCHES, LAM_BRANCH_DEPTH);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!measure(compiler, defs[i].branches, defs[i].branch_count, depth + 1, total)) {
            return false;
        }
    }
    return true;
}

static const char *label_of(lam_compiler *compiler, const lam_branch_def *def) {
    while (!def->name && def->branch_count > 0) {
        def = def->branches;
    }
    return def->name ? def->name : lami_task_label(compiler, &def->task);
}

static void check_branch(lam_compiler *compiler, const lam_branch_def *def) {
    const bool is_fork = def->branch_count > 0;
    const bool acts = lam_task_is_given(&def->task);
    if (!def->when) {
        lam_compiler_fault(compiler, def, LAM_INVALID,
                           "a branch needs 'when'; what happens otherwise is the 'default'");
    }
    if (is_fork ? acts : !acts && !def->name) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "a branch needs either 'do' or 'branches'");
    } else if (!is_fork && is_given(&def->fallback)) {
        lam_compiler_fault(compiler, &def->fallback, LAM_INVALID,
                           "a 'default' needs 'branches' beside it");
    }
}

static void warn_if_shadowed(lam_compiler *compiler, const lam_branch_def *defs, uint32_t index) {
    const char *when = defs[index].when;
    for (uint32_t i = 0; when && i < index; i++) {
        if (defs[i].when && strcmp(defs[i].when, when) == 0) {
            lam_compiler_fault(compiler, when, LAM_SUSPECT,
                               "this branch is never reached, as branch %u asks the same", i + 1);
            return;
        }
    }
}

static uint32_t compile_default(lam_compiler *compiler, decision_plan *plan,
                                const lam_named_task *def) {
    const char *name = def->name ? def->name : lami_task_label(compiler, &def->task);
    const uint32_t course = lam_compiler_enter(compiler, "default", name, def)
                                ? lami_chooser_add(compiler, &plan->chooser, name, &def->task)
                                : NO_COURSE;
    lam_compiler_leave(compiler);
    return course;
}

static lam_part_probe probe_branch;

static void compile_branch(lam_compiler *compiler, decision_plan *plan, const lam_branch_def *def,
                           branch *made) {
    check_branch(compiler, def);
    lami_caption_add(compiler, "when", def->when);
    lami_caption_add(compiler, "while", def->as_long_as);
    made->when = lam_compiler_expression(compiler, def->when);
    made->as_long_as = lam_compiler_expression(compiler, def->as_long_as);
    made->id = (lam_name){lam_compiler_identity(compiler)};
    if (def->branch_count == 0) {
        made->course =
            lami_chooser_add(compiler, &plan->chooser, label_of(compiler, def), &def->task);
    } else if (is_given(&def->fallback)) {
        made->course = compile_default(compiler, plan, &def->fallback);
    }
}

/* Numbers the fork, and compiles all that lies within it. The root's `end` keeps the count. */
static void compile_fork(lam_compiler *compiler, decision_plan *plan, const lam_branch_def *defs,
                         uint32_t count, branch *fork) {
    fork->number = plan->root.end++;
    plan->by_number[fork->number] = fork;
    fork->branches = count > 0 ? lam_compiler_allocate(compiler, count, sizeof(branch)) : NULL;
    fork->branch_count = fork->branches ? count : 0;
    for (uint32_t i = 0; i < fork->branch_count; i++) {
        const lam_branch_def *def = &defs[i];
        if (lam_compiler_enter(compiler, "branch", label_of(compiler, def), def)) {
            warn_if_shadowed(compiler, defs, i);
            fork->branches[i].course = fork->course;
            compile_branch(compiler, plan, def, &fork->branches[i]);
            lam_compiler_probe(compiler, probe_branch, &fork->branches[i]);
            compile_fork(compiler, plan, def->branches, def->branch_count, &fork->branches[i]);
        }
        lam_compiler_leave(compiler);
    }
    fork->end = plan->root.end;
}

static void compile(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_decision_tree_def *def = settings;
    decision_plan *plan = memory;
    if (!is_given(&def->fallback)) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID,
                           "a decision tree needs a 'default', for when no branch holds");
        return;
    }
    uint32_t total = 0;
    if (!measure(compiler, def->branches, def->branch_count, 1, &total) ||
        !lami_chooser_compile(compiler, &def->choosing, total + 1, &plan->chooser)) {
        return;
    }
    plan->reached = lam_compiler_state(compiler, "reached", lam_type_table(LAM_NAME), 1);
    plan->by_number = lam_compiler_allocate(compiler, total + 1, sizeof(const branch *));
    plan->root.course = compile_default(compiler, plan, &def->fallback);
    if (plan->by_number) {
        compile_fork(compiler, plan, def->branches, def->branch_count, &plan->root);
    }
}

/* ---- Running ---- */

static uint32_t number_reached(const lam_turn *turn, const decision_plan *plan) {
    const lam_name *reached = lam_turn_state(turn, plan->reached);
    for (uint32_t i = 1; reached->id != 0 && i < plan->root.end; i++) {
        if (lam_name_equal(plan->by_number[i]->id, *reached)) {
            return i;
        }
    }
    return 0;
}

static const branch *descend(const lam_turn *turn, const branch *fork, uint32_t reached) {
    for (uint32_t i = 0; i < fork->branch_count; i++) {
        const branch *one = &fork->branches[i];
        const bool stays = one->as_long_as && reached >= one->number && reached < one->end;
        if (lam_turn_holds(turn, stays ? one->as_long_as : one->when)) {
            return descend(turn, one, reached);
        }
    }
    return fork;
}

/* A fork's default is taken because its branch that was followed, or else its first, fails. */
static const lam_expression *grounds_of(const decision_plan *plan, const branch *answer,
                                        uint32_t last) {
    for (uint32_t i = 0; i < answer->branch_count; i++) {
        const branch *one = &answer->branches[i];
        if (last >= one->number && last < one->end) {
            return one->as_long_as ? one->as_long_as : one->when;
        }
    }
    return answer == &plan->root && answer->branch_count > 0 ? answer->branches->when
                                                             : answer->when;
}

static lam_result update(lam_turn *turn, const void *memory) {
    const decision_plan *plan = memory;
    if (lami_chooser_current(turn, &plan->chooser) == NO_COURSE ||
        !lami_chooser_dwells(turn, &plan->chooser)) {
        const uint32_t last = number_reached(turn, plan);
        const branch *answer = descend(turn, &plan->root, last);
        *(lam_name *)lam_turn_state(turn, plan->reached) = answer->id;
        lami_chooser_take(turn, &plan->chooser, answer->course, LAM_RESULT_PREEMPTED,
                          &(lam_choice){"decided on", .condition = grounds_of(plan, answer, last)});
    }
    return lami_chooser_result(&plan->chooser, lami_chooser_run(turn, &plan->chooser));
}

static void stop(lam_turn *turn, const void *memory, lam_result result) {
    const decision_plan *plan = memory;
    *(lam_name *)lam_turn_state(turn, plan->reached) = (lam_name){0};
    lami_chooser_stop(turn, &plan->chooser, result);
}

static void probe_branch(lam_turn *turn, const void *memory, const void *item,
                         lam_part_info *info) {
    const decision_plan *plan = memory;
    const branch *one = item;
    const uint32_t reached = number_reached(turn, plan);
    lami_chooser_probe(turn, &plan->chooser, one->branch_count == 0 ? one->course : NO_COURSE,
                       info);
    info->condition = one->when;
    if (reached >= one->number && reached < one->end) {
        info->status = LAM_PART_RUNNING;
    }
}

static void describe(const lam_turn *turn, const void *plan, lam_writer *text) {
    lami_chooser_describe(turn, &((const decision_plan *)plan)->chooser, text);
}

lam_task_def lam_decision_tree_use(const lam_decision_tree_def *def) {
    static const lam_task_kind kind = {
        "decision_tree",  &tree_form,   sizeof(decision_plan), compile,
        .update = update, .stop = stop, .describe = describe};
    return (lam_task_def){&kind, def};
}
