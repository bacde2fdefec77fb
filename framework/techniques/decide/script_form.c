/* A script in a file. A step is a task's name, a list of steps, or a map. */
#include "script_plan.h"

static const lam_form step_form;

/* `do` takes a task, a list of steps, or a whole step. */
static void read_do(lam_draft *draft, const lam_value *value, void *target) {
    lam_script_def *step = target;
    if (value->kind == LAM_VALUE_LIST || lami_is_more_than_task(draft, value, &step_form)) {
        lam_setting_read(draft, value, lam_form_find(&step_form, "steps", NULL), step);
    } else {
        lam_form_read(draft, value, lam_task_form(), &step->task);
    }
}

static const lam_form do_form = {"step", sizeof(lam_script_def), .read = read_do};

static void read_step(lam_draft *draft, const lam_value *value, void *target) {
    static const char *const bodies[] = {"do", "steps", "random"};
    lam_script_def *step = target;
    const lam_value *body = NULL;
    for (uint32_t i = 0; i < LAM_COUNT(bodies); i++) {
        const lam_value *item = lam_value_find(value, bodies[i]);
        if (item && body) {
            lam_draft_fault_at(draft, item->key_place, LAM_INVALID,
                               "a step cannot have both '%s' and '%s'; put one within the other",
                               body->key, item->key);
        }
        body = item ? item : body;
    }
    step->random = lam_value_find(value, "random") != NULL;
    if (value->kind == LAM_VALUE_LIST) {
        read_do(draft, value, step);
    } else if (body) {
        lam_form_read_parts(draft, value, &(lam_form_part){&step_form, step}, 1);
    } else {
        lam_task_read_among(draft, value, &step_form, step, &step->task);
    }
}

static const lam_setting step_settings[] = {
    {LAM_SETTING(lam_script_def, name, LAM_SET_TEXT)},
    {"do", LAM_SET_STRUCT, .form = &do_form},
    {LAM_SETTING_AS("for", lam_script_def, seconds, LAM_SET_TEXT)},
    {LAM_SETTING(lam_script_def, spread, LAM_SET_TEXT)},
    {LAM_SETTING(lam_script_def, until, LAM_SET_TEXT)},
    {LAM_SETTING_AS("if", lam_script_def, condition, LAM_SET_TEXT)},
    {LAM_SETTING_AS("else", lam_script_def, otherwise, LAM_SET_STRUCT), LAM_HELD_BY_POINTER,
     .form = &step_form},
    {LAM_SETTING(lam_script_def, repeat, LAM_SET_TEXT)},
    {LAM_SETTING_AS("while", lam_script_def, as_long_as, LAM_SET_TEXT)},
    {LAM_SETTING(lam_script_def, weight, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("steps", lam_script_def, steps, step_count, LAM_SET_STRUCT),
     .form = &step_form},
    {LAM_SETTING_LIST("random", lam_script_def, steps, step_count, LAM_SET_STRUCT),
     .form = &step_form},
};
static const lam_form step_form = {LAM_FORM("step", lam_script_def, step_settings),
                                   .read = read_step};

/* `script: X` comes as `{do: X}`, with whatever stood beside it. */
static void read_script(lam_draft *draft, const lam_value *value, void *target) {
    const lam_value *alone = value->count == 1 ? lam_value_find(value, "do") : NULL;
    read_step(draft, alone ? alone : value, target);
}

const lam_form lami_script_form = {LAM_FORM("script", lam_script_def, step_settings), "do",
                                   .read = read_script};
