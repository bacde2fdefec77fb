/* Reading and compiling utility scoring. */
#include "curve_parts.h"
#include "quantity.h"
#include "state_tasks.h"
#include "utility_plan.h"

#include <string.h>

static const float usual_margin = 0.05f;
static const float usual_retry = 1;
static const float least_importance = 0.01f;
static const float most_importance = 100;

/* ---- Forms ---- */

#define COMBINATIONS "usual product geometric average sum least most"

static const lam_setting consideration_settings[] = {
    {LAM_SETTING(lam_consideration_def, input, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_consideration_def, curve, LAM_SET_STRUCT), LAM_HELD_INLINE,
     .form_of = lam_curve_form},
    {LAM_SETTING(lam_consideration_def, importance, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
};

/* A lone word is the curve under an input's key, but in a list it is the input. */
static void read_consideration(lam_draft *draft, const lam_value *value, void *target) {
    static const lam_form plain = {
        LAM_FORM("consideration", lam_consideration_def, consideration_settings), .main = "input"};
    if (lam_form_read(draft, value, &plain, target)) {
        lami_curve_refuse_zeros(draft, value, &((lam_consideration_def *)target)->curve);
    }
}

static const lam_form consideration_form = {
    LAM_FORM("consideration", lam_consideration_def, consideration_settings), "curve", "input",
    read_consideration};

static const lam_setting option_settings[] = {
    {LAM_SETTING(lam_utility_option_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_TASK("do", lam_utility_option_def, task)},
    {LAM_SETTING_LIST("consider", lam_utility_option_def, considerations, consideration_count,
                      LAM_SET_STRUCT),
     .form = &consideration_form},
    {LAM_SETTING(lam_utility_option_def, weight, LAM_SET_TEXT)},
    {LAM_SETTING(lam_utility_option_def, when, LAM_SET_TEXT)},
    {LAM_SETTING_AS("while", lam_utility_option_def, as_long_as, LAM_SET_TEXT)},
    {LAM_SETTING(lam_utility_option_def, combine, LAM_SET_CHOICE), .choices = COMBINATIONS},
    {LAM_SETTING(lam_utility_option_def, rank, LAM_SET_INT), .least = LAM_NO_LEAST},
    {LAM_SETTING(lam_utility_option_def, cooldown, LAM_SET_NUMBER)},
};

static const lam_form option_form = {LAM_FORM("option", lam_utility_option_def, option_settings),
                                     .main = "weight", .key = "name"};

static const lam_setting utility_settings[] = {
    {LAM_SETTING_LIST("options", lam_utility_def, options, option_count, LAM_SET_STRUCT),
     .required = true, .form = &option_form},
    {LAM_SETTING(lam_utility_def, combine, LAM_SET_CHOICE), .choices = COMBINATIONS},
    {LAM_SETTING(lam_utility_def, margin, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_utility_def, bonus, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_utility_def, delay, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_utility_def, threshold, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_utility_def, retry, LAM_SET_NUMBER), .has_default = true},
    {CHOOSING_SETTING(lam_utility_def)},
};

const lam_form lami_utility_form = {LAM_FORM("utility", lam_utility_def, utility_settings)};

/* ---- Compiling ---- */

static const lam_field clock_fields[] = {
    LAM_FIELD(utility_clock, began, LAM_UINT32),
    LAM_FIELD(utility_clock, reason, LAM_UINT8),
};
static const lam_table clock_table = LAM_TABLE(utility_clock, clock_fields);

static lam_combination compile_combination(lam_compiler *compiler, const lam_combination *given,
                                           lam_combination usual) {
    if ((uint32_t)*given > LAM_COMBINATION_MOST) {
        lam_compiler_fault(compiler, given, LAM_INVALID, "'combine' is no lam_combination");
        return usual;
    }
    return *given == LAM_COMBINATION_USUAL ? usual : *given;
}

static void compile_curve(lam_compiler *compiler, const lam_curve *def, lam_curve *curve) {
    lam_error error;
    const void *fault = lami_curve_fault(def, &error);
    if (fault) {
        lam_compiler_fault(compiler, fault, error.status, "%s", error.message);
        return;
    }
    *curve = *def;
    lam_vec2 *points =
        def->points ? lam_compiler_allocate(compiler, def->point_count, sizeof *points) : NULL;
    curve->points = points ? memcpy(points, def->points, def->point_count * sizeof *points) : NULL;
}

static void compile_consideration(lam_compiler *compiler, const lam_consideration_def *def,
                                  lam_combination combine, utility_consideration *consideration) {
    if (!def->input) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "a consideration needs an 'input'");
    }
    consideration->input = lam_compiler_expression(compiler, def->input);
    compile_curve(compiler, &def->curve, &consideration->curve);
    consideration->importance = def->importance == 0
                                    ? 1
                                    : lam_compiler_number(compiler, "importance", &def->importance,
                                                          least_importance, most_importance);
    if (def->importance != 0 && combine >= LAM_COMBINATION_LEAST) {
        lam_compiler_fault(compiler, &def->importance, LAM_SUSPECT,
                           "'importance' has no effect on the least or the most");
    }
    lami_caption_add(compiler, lami_curve_name(&consideration->curve), def->input);
}

static void compile_considerations(lam_compiler *compiler, const lam_utility_option_def *def,
                                   utility_option *option) {
    const uint32_t count = def->consideration_count;
    if (count == 0 || !lam_compiler_list(compiler, "the number of considerations",
                                         def->considerations, count, LAM_MAX_CONSIDERATIONS)) {
        return;
    }
    option->considerations = lam_compiler_allocate(compiler, count, sizeof *option->considerations);
    option->consideration_count = option->considerations ? count : 0;
    float total = 0;
    for (uint32_t i = 0; i < option->consideration_count; i++) {
        compile_consideration(compiler, &def->considerations[i], option->combine,
                              &option->considerations[i]);
        total += option->considerations[i].importance;
    }
    if (option->combine == LAM_COMBINATION_GEOMETRIC ||
        option->combine == LAM_COMBINATION_AVERAGE) {
        for (uint32_t i = 0; i < option->consideration_count; i++) {
            option->considerations[i].importance /= total;
        }
    }
}

static void compile_option(lam_compiler *compiler, const lam_utility_option_def *def,
                           utility_option *option) {
    option->when = lam_compiler_expression(compiler, def->when);
    option->as_long_as = lam_compiler_expression(compiler, def->as_long_as);
    option->weight = lam_compiler_bounded(compiler, "weight", def->weight, 0, FLT_MAX);
    option->rank = def->rank;
    option->cooldown = lam_compiler_ticks(compiler, "cooldown", &def->cooldown);
    option->clock = lam_compiler_state(compiler, "clock", &clock_table, 1);
    lami_caption_add(compiler, "when", def->when);
    lami_caption_add(compiler, "while", def->as_long_as);
    lami_caption_add(compiler, "weight", def->weight);
    if (def->rank != 0) {
        lam_compiler_caption(compiler, "rank %d", (int)def->rank);
    }
    compile_considerations(compiler, def, option);
    if (def->consideration_count == 0 && lami_is_fixed(option->weight)) {
        option->threshold = 0;
    }
}

void lami_utility_compile(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_utility_def *def = settings;
    utility_plan *plan = memory;
    const uint32_t count = def->option_count;
    if (count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "utility needs 'options'");
        return;
    }
    if (!lam_compiler_list(compiler, "the number of options", def->options, count,
                           LAM_MAX_UTILITY_OPTIONS) ||
        !lam_compiler_unique(compiler, "option", def->options, count, sizeof *def->options) ||
        !lami_chooser_compile(compiler, &def->choosing, count, &plan->chooser)) {
        return;
    }
    const float margin = lam_compiler_number(compiler, "margin", &def->margin, 0, FLT_MAX);
    const float threshold = lam_compiler_number(compiler, "threshold", &def->threshold, 0, FLT_MAX);
    const lam_combination usual =
        compile_combination(compiler, &def->combine, LAM_COMBINATION_PRODUCT);
    plan->margin = lam_or_default(margin, usual_margin);
    plan->bonus = lam_compiler_number(compiler, "bonus", &def->bonus, 0, FLT_MAX);
    plan->delay = lam_compiler_ticks(compiler, "delay", &def->delay);
    plan->retry =
        lam_compiler_ticks(compiler, "retry", def->retry != 0 ? &def->retry : &usual_retry);
    plan->options = lam_compiler_allocate(compiler, count, sizeof *plan->options);
    for (uint32_t i = 0; plan->options && i < count; i++) {
        const lam_utility_option_def *given = &def->options[i];
        if (lam_compiler_enter(compiler, "option", given->name, given)) {
            plan->options[i].combine = compile_combination(compiler, &given->combine, usual);
            plan->options[i].threshold = lam_or_default(threshold, plan->margin);
            compile_option(compiler, given, &plan->options[i]);
            lami_chooser_add(compiler, &plan->chooser, given->name, &given->task);
            lam_compiler_probe(compiler, lami_option_probe, &plan->options[i]);
        }
        lam_compiler_leave(compiler);
    }
}
