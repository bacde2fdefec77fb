/* Reading and compiling a fuzzy state machine. */
#include "fuzzy_machine_plan.h"
#include "state_tasks.h"

#include <lamina/base/maths.h>

#include <float.h>
#include <string.h>

static const float usual_threshold = 0.05f;
static const float usual_margin = 0.1f;

/* ---- Forms ---- */

static const lam_setting inertia_settings[] = {
    {LAM_SETTING(lam_degree_inertia, rise, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_degree_inertia, fall, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_degree_inertia, threshold, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_degree_inertia, release, LAM_SET_NUMBER), .most = 1, .has_default = true},
};

static const lam_form inertia_form = {LAM_FORM("inertia", lam_degree_inertia, inertia_settings)};

static const lam_setting output_settings[] = {
    {LAM_SETTING(lam_blended_output_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_AS("default", lam_blended_output_def, fallback, LAM_SET_NUMBER),
     .least = LAM_NO_LEAST},
    {LAM_SETTING(lam_blended_output_def, blend, LAM_SET_CHOICE),
     .choices = "average sum strongest"},
};

static const lam_form output_form = {LAM_FORM("output", lam_blended_output_def, output_settings),
                                     .main = "default", .key = "name"};

static const lam_setting state_settings[] = {
    {LAM_SETTING(lam_fuzzy_state_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_fuzzy_state_def, degree, LAM_SET_TEXT)},
    {LAM_SETTING_TASK("do", lam_fuzzy_state_def, task)},
    {LAM_SETTING_LIST("outputs", lam_fuzzy_state_def, outputs, output_count, LAM_SET_STRUCT),
     .form_of = lam_assignment_form},
    {LAM_SETTING_TASK("enter", lam_fuzzy_state_def, enter)},
    {LAM_SETTING_TASK("exit", lam_fuzzy_state_def, exit)},
    {LAM_SETTING(lam_fuzzy_state_def, group, LAM_SET_TEXT)},
    {LAM_SETTING(lam_fuzzy_state_def, inertia, LAM_SET_STRUCT), LAM_HELD_INLINE,
     .form = &inertia_form},
    {LAM_SETTING(lam_fuzzy_state_def, publish, LAM_SET_TEXT)},
};

static const lam_form state_form = {LAM_FORM("state", lam_fuzzy_state_def, state_settings),
                                    .main = "degree", .key = "name"};

static const lam_setting machine_settings[] = {
    {LAM_SETTING_LIST("states", lam_fuzzy_machine_def, states, state_count, LAM_SET_STRUCT),
     .required = true, .form = &state_form},
    {LAM_SETTING_LIST("outputs", lam_fuzzy_machine_def, outputs, output_count, LAM_SET_STRUCT),
     .form = &output_form},
    {LAM_SETTING(lam_fuzzy_machine_def, top, LAM_SET_COUNT), .has_default = true},
    {LAM_SETTING(lam_fuzzy_machine_def, margin, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_fuzzy_machine_def, normalize, LAM_SET_BOOL)},
    {LAM_SETTING(lam_fuzzy_machine_def, inertia, LAM_SET_STRUCT), LAM_HELD_INLINE,
     .form = &inertia_form},
};

const lam_form lami_fuzzy_machine_form = {
    LAM_FORM("fuzzy_machine", lam_fuzzy_machine_def, machine_settings)};

/* ---- Compiling ---- */

static const lam_field record_fields[] = {
    LAM_FIELD(lami_fuzzy_record, level, LAM_FLOAT),
    LAM_FIELD(lami_fuzzy_record, known, LAM_BOOL),
    LAM_FIELD(lami_fuzzy_record, active, LAM_BOOL),
};
static const lam_table record_table = LAM_TABLE(lami_fuzzy_record, record_fields);

/* A threshold of its own brings its own release, as the outer one may not suit it. */
static lam_degree_inertia compile_inertia(lam_compiler *compiler, const lam_degree_inertia *def,
                                          lam_degree_inertia outer) {
    const float rise = lam_compiler_number(compiler, "rise", &def->rise, 0, FLT_MAX);
    const float fall = lam_compiler_number(compiler, "fall", &def->fall, 0, FLT_MAX);
    const float own = lam_compiler_number(compiler, "threshold", &def->threshold, 0, 1);
    const float threshold = lam_or_default(own, outer.threshold);
    const float release = lam_compiler_number(compiler, "release", &def->release, 0, 1);
    if (release > threshold) {
        lam_compiler_fault(compiler, &def->release, LAM_INVALID,
                           "'release' is %g, but must be at most the threshold, %g",
                           (double)release, (double)threshold);
    }
    return (lam_degree_inertia){lam_or_default(rise, outer.rise), lam_or_default(fall, outer.fall),
                                threshold,
                                lam_or_default(release, own > 0 ? own / 2 : outer.release)};
}

static void compile_values(lam_compiler *compiler, const lam_fuzzy_machine_def *machine,
                           const lam_fuzzy_state_def *def, lami_fuzzy_state *state) {
    if (!lam_compiler_list(compiler, "outputs", def->outputs, def->output_count,
                           LAM_MAX_BLENDED_OUTPUTS) ||
        def->output_count == 0 ||
        !lam_compiler_unique(compiler, "output", def->outputs, def->output_count,
                             sizeof *def->outputs)) {
        return;
    }
    if (machine->output_count == 0) {
        lam_compiler_fault(compiler, def->outputs->variable, LAM_NOT_FOUND,
                           "there is no output '%s'; list it under the machine's 'outputs'",
                           def->outputs->variable);
        return;
    }
    state->values =
        lam_compiler_allocate(compiler, machine->output_count, sizeof(const lam_expression *));
    for (uint32_t i = 0; state->values && i < def->output_count; i++) {
        const lam_assignment *given = &def->outputs[i];
        const uint32_t index =
            lam_compiler_index(compiler, "output", given->variable, machine->outputs,
                               machine->output_count, sizeof *machine->outputs);
        const lam_expression *value =
            lam_compiler_bounded(compiler, given->variable, given->value, -FLT_MAX, FLT_MAX);
        if (!given->value) {
            lam_compiler_fault(compiler, given, LAM_INVALID, "output '%s' needs a value",
                               given->variable);
        }
        if (index < machine->output_count) {
            state->values[index] = value;
        }
    }
}

static void compile_group(lam_compiler *compiler, const lam_fuzzy_machine_def *machine,
                          const lam_fuzzy_state_def *def, lami_fuzzy_state *state) {
    lam_hint hint = {def->group};
    uint32_t members = 0;
    for (uint32_t i = 0; i < machine->state_count; i++) {
        const char *group = machine->states[i].group;
        if (group && strcmp(group, def->group) == 0) {
            state->rivals |= (uint64_t)1 << i;
            members++;
        } else if (group) {
            lam_hint_offer(&hint, group);
        }
    }
    if (members == 1) {
        lam_compiler_fault(compiler, def->group, LAM_SUSPECT, "no other state is in group '%s'%s",
                           def->group, lam_hint_text(&hint));
    }
    lam_compiler_caption(compiler, "group %s", def->group);
}

static void compile_state(lam_compiler *compiler, const lam_fuzzy_machine_def *machine,
                          const lam_fuzzy_state_def *def, lami_fuzzy_state *state) {
    state->name = lam_compiler_text(compiler, def->name);
    state->record = lam_compiler_state(compiler, "record", &record_table, 1);
    state->strand = lam_compiler_strand(compiler);
    state->degree = lam_compiler_bounded(compiler, "degree", def->degree, 0, 1);
    lam_compiler_caption(compiler, "degree %s", def->degree ? def->degree : "1");
    if (def->group) {
        compile_group(compiler, machine, def, state);
    }
    state->publishes = def->publish != NULL;
    if (state->publishes) {
        state->published = lam_compiler_declare(compiler, def->publish, LAM_FLOAT);
    }
    compile_values(compiler, machine, def, state);
    state->enter = lami_compile_enter(compiler, &def->enter);
    state->exit = lami_compile_exit(compiler, &def->exit);
    state->task = lam_compiler_task(compiler, &def->task);
}

/* Returns its part of the chart. */
static uint32_t compile_output(lam_compiler *compiler, const lam_blended_output_def *def,
                               lami_blended_output *output) {
    const uint32_t part = lam_compiler_enter(compiler, "output", def->name, def);
    lam_compiler_probe(compiler, lami_blended_output_probe, output);
    *output = (lami_blended_output){
        lam_compiler_declare(compiler, def->name, LAM_FLOAT),
        lam_compiler_number(compiler, "default", &def->fallback, -FLT_MAX, FLT_MAX), def->blend};
    if ((uint32_t)def->blend > LAM_OUTPUT_STRONGEST) {
        lam_compiler_fault(compiler, &def->blend, LAM_INVALID, "'blend' is no lam_output_blend");
    }
    lam_compiler_leave(compiler);
    return part;
}

static bool check_lists(lam_compiler *compiler, const lam_fuzzy_machine_def *def) {
    if (def->state_count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "a fuzzy machine needs 'states'");
        return false;
    }
    return lam_compiler_list(compiler, "states", def->states, def->state_count,
                             LAM_MAX_FUZZY_STATES) &&
           lam_compiler_list(compiler, "outputs", def->outputs, def->output_count,
                             LAM_MAX_BLENDED_OUTPUTS) &&
           lam_compiler_unique(compiler, "state", def->states, def->state_count,
                               sizeof *def->states) &&
           lam_compiler_unique(compiler, "output", def->outputs, def->output_count,
                               sizeof *def->outputs);
}

void lami_fuzzy_machine_compile(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_fuzzy_machine_def *def = settings;
    lami_fuzzy_machine *machine = plan;
    if (!check_lists(compiler, def)) {
        return;
    }
    const lam_degree_inertia usual = {0, 0, usual_threshold, usual_threshold / 2};
    const lam_degree_inertia inertia = compile_inertia(compiler, &def->inertia, usual);
    const float margin = lam_compiler_number(compiler, "margin", &def->margin, 0, 1);
    *machine = (lami_fuzzy_machine){
        .state_count = def->state_count,
        .output_count = def->output_count,
        .top = def->top,
        .normalize = def->normalize,
        .margin = lam_or_default(margin, usual_margin),
        .tick_seconds = lam_compiler_tick_seconds(compiler),
    };
    machine->last_tick = lam_compiler_state(compiler, "tick", lam_type_table(LAM_UINT32), 1);
    machine->states = lam_compiler_allocate(compiler, def->state_count, sizeof *machine->states);
    machine->outputs = lam_compiler_allocate(compiler, def->output_count, sizeof *machine->outputs);
    if (!machine->states || !machine->outputs) {
        return;
    }
    lam_compiler_enclose(compiler);
    if (def->top > 0) {
        lam_compiler_caption(compiler, "top %u", def->top);
    }
    uint32_t output_parts[LAM_MAX_BLENDED_OUTPUTS] = {0};
    for (uint32_t i = 0; i < def->output_count; i++) {
        output_parts[i] = compile_output(compiler, &def->outputs[i], &machine->outputs[i]);
    }
    for (uint32_t i = 0; i < def->state_count; i++) {
        const lam_fuzzy_state_def *state_def = &def->states[i];
        lami_fuzzy_state *state = &machine->states[i];
        const uint32_t part = lam_compiler_enter(compiler, "state", state_def->name, state_def);
        if (part) {
            lam_compiler_probe(compiler, lami_fuzzy_state_probe, state);
            state->inertia = compile_inertia(compiler, &state_def->inertia, inertia);
            compile_state(compiler, def, state_def, state);
        }
        lam_compiler_leave(compiler);
        machine->has_groups = machine->has_groups || state_def->group;
        for (uint32_t j = 0; state->values && j < def->output_count; j++) {
            if (state->values[j]) {
                lam_compiler_link(compiler, part, output_parts[j], "%s",
                                  lam_expression_text(state->values[j]));
            }
        }
    }
}
