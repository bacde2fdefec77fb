/* The task `fuzzy`: an engine between expressions and variables. */
#include "fuzzy_logic_engine.h"

#include <lamina/techniques/decide/fll.h>
#include <lamina/techniques/decide/parts.h>

#include <float.h>
#include <string.h>

typedef struct published_output {
    lam_variable variable;
    uint32_t memory; /* where its lam_fuzzy_memory lies in the state */
    double least, most;
} published_output;

typedef struct fuzzy_plan {
    const lam_fuzzy_engine *engine;
    const lam_expression **inputs;
    published_output *outputs;
    lam_name *rule_names;
    uint32_t leading; /* where the strongest rule's name lies in the state */
    bool once;
} fuzzy_plan;

/* ---- Compiling ---- */

static const lam_fuzzy_engine_def *find_engine(lam_compiler *compiler,
                                               const lam_fuzzy_task_def *def) {
    const int given = (def->file.text != NULL) + (def->text != NULL) + (def->engine != NULL);
    if (given != 1) {
        /* A file that could not be loaded has been reported. */
        if (given > 1 || lam_compiler_is_ok(compiler)) {
            lam_compiler_fault(compiler, NULL, LAM_INVALID,
                               "fuzzy needs exactly one engine: a 'file', or a 'text'");
        }
        return NULL;
    }
    if (def->engine) {
        return def->engine;
    }
    return lam_fll_read(lam_compiler_draft(compiler),
                        def->text ? &(lam_file){NULL, def->text} : &def->file);
}

/* The bindings of one side, and the variables of the engine that they may name. */
typedef struct bound_side {
    const char *noun;
    const lam_fuzzy_binding *bindings;
    uint32_t binding_count;
    const void *variables;
    uint32_t variable_count;
    size_t variable_size;
} bound_side;

static bool check_side(lam_compiler *compiler, const bound_side *side) {
    if (!lam_compiler_list(compiler, side->noun, side->bindings, side->binding_count,
                           LAM_FUZZY_MAX_VARIABLES) ||
        !lam_compiler_unique(compiler, side->noun, side->bindings, side->binding_count,
                             sizeof *side->bindings)) {
        return false;
    }
    for (uint32_t index = 0; index < side->binding_count; index++) {
        lam_compiler_index(compiler, side->noun, side->bindings[index].name, side->variables,
                           side->variable_count, side->variable_size);
    }
    return true;
}

static const char *bound_to(const bound_side *side, const char *name) {
    for (uint32_t index = 0; index < side->binding_count; index++) {
        if (side->bindings[index].to && strcmp(side->bindings[index].name, name) == 0) {
            return side->bindings[index].to;
        }
    }
    return name;
}

static void probe_output(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    (void)plan;
    const published_output *output = item;
    const lam_fuzzy_memory *memory = lam_turn_state(turn, output->memory);
    const double range = output->most - output->least;
    info->status = memory->fresh ? LAM_PART_PLAIN : LAM_PART_IDLE;
    if (!memory->fresh) {
        lam_part_note(info, "no rule fires");
    } else if (range > 0 && isfinite(range)) {
        lam_part_note(info, "%.3g, of %g to %g", memory->value, output->least, output->most);
    } else {
        lam_part_note(info, "%.3g", memory->value);
    }
}

static lam_part_probe probe_engine;

static void bind(lam_compiler *compiler, const lam_fuzzy_task_def *def,
                 const lam_fuzzy_engine_def *engine, fuzzy_plan *fuzzy) {
    const bound_side inputs = {"input",        def->inputs,         def->input_count,
                               engine->inputs, engine->input_count, sizeof *engine->inputs};
    const bound_side outputs = {"output",        def->outputs,         def->output_count,
                                engine->outputs, engine->output_count, sizeof *engine->outputs};
    fuzzy->inputs = lam_compiler_allocate(compiler, engine->input_count, sizeof(lam_expression *));
    fuzzy->outputs = lam_compiler_allocate(compiler, engine->output_count, sizeof *fuzzy->outputs);
    if (!fuzzy->inputs || !fuzzy->outputs || !check_side(compiler, &inputs) ||
        !check_side(compiler, &outputs)) {
        return;
    }
    for (uint32_t index = 0; index < engine->output_count; index++) {
        const char *name = engine->outputs[index].variable.name;
        published_output *output = &fuzzy->outputs[index];
        output->variable = lam_compiler_declare(compiler, bound_to(&outputs, name), LAM_FLOAT);
        lam_compiler_enter(compiler, "output", name, &engine->outputs[index]);
        output->least = engine->outputs[index].variable.least;
        output->most = engine->outputs[index].variable.most;
        lam_compiler_probe(compiler, probe_output, output);
        output->memory = lam_compiler_state(compiler, "memory", lam_fuzzy_memory_table(), 1);
        lam_compiler_leave(compiler);
    }
    lam_compiler_probe(compiler, probe_engine, NULL);
    for (uint32_t index = 0; index < engine->input_count; index++) {
        fuzzy->inputs[index] =
            lam_compiler_expression(compiler, bound_to(&inputs, engine->inputs[index].name));
    }
}

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_fuzzy_task_def *def = settings;
    fuzzy_plan *fuzzy = plan;
    const lam_fuzzy_engine_def *source = find_engine(compiler, def);
    if (!source) {
        return;
    }
    bool named = false;
    const lam_fuzzy_engine *engine = lami_fuzzy_compile(source, lam_compiler_arena(compiler),
                                                        lam_compiler_draft(compiler), &named);
    /* Even a faulty engine declares its outputs, so that what reads them is not blamed too. */
    if (named) {
        bind(compiler, def, source, fuzzy);
    }
    if (!engine) {
        return;
    }
    fuzzy->engine = engine;
    fuzzy->once = def->once;
    fuzzy->leading = lam_compiler_state(compiler, "leading", lam_type_table(LAM_NAME), 1);
    fuzzy->rule_names = lam_compiler_allocate(compiler, engine->rule_count, sizeof(lam_name));
    for (uint32_t index = 0; fuzzy->rule_names && index < engine->rule_count; index++) {
        fuzzy->rule_names[index] = lam_name_of(engine->rules[index].text);
    }
    lam_compiler_caption(compiler, "%u rules", engine->rule_count);
}

/* ---- Running ---- */

typedef struct strongest_rule {
    uint32_t rule;
    double degree;
} strongest_rule;

static void keep_strongest(void *user, uint32_t rule, double degree) {
    strongest_rule *strongest = user;
    if (degree > strongest->degree) {
        *strongest = (strongest_rule){rule, degree};
    }
}

/* Of those that a rule names. */
static const lam_expression *first_input(const fuzzy_plan *fuzzy, const char *rule) {
    for (lam_word word; lam_word_next(&rule, &word);) {
        for (uint32_t i = 0; i < fuzzy->engine->input_count; i++) {
            if (strcmp(word.text + strspn(word.text, "("), fuzzy->engine->variables[i].name) == 0) {
                return fuzzy->inputs[i];
            }
        }
    }
    return NULL;
}

static void note_strongest(lam_turn *turn, const fuzzy_plan *fuzzy, strongest_rule strongest) {
    lam_name *leading = lam_turn_state(turn, fuzzy->leading);
    const lam_name name = strongest.degree > 0 ? fuzzy->rule_names[strongest.rule] : (lam_name){0};
    if (name.id != 0 && !lam_name_equal(name, *leading)) {
        const char *rule = fuzzy->engine->rules[strongest.rule].text;
        lam_turn_choose(turn, &(lam_choice){"followed", rule,
                                            turn->on_choice ? first_input(fuzzy, rule) : NULL,
                                            .measure = "degree", .value = (float)strongest.degree});
    }
    *leading = name;
}

/* So that a new run names its first rule, even if the last run ended on it. */
static void start(lam_turn *turn, const void *plan) {
    *(lam_name *)lam_turn_state(turn, ((const fuzzy_plan *)plan)->leading) = (lam_name){0};
}

static lam_result update(lam_turn *turn, const void *plan) {
    const fuzzy_plan *fuzzy = plan;
    const lam_fuzzy_engine *engine = fuzzy->engine;
    const uint32_t output_count = engine->output_count;
    double inputs[LAM_FUZZY_MAX_VARIABLES];
    double outputs[LAM_FUZZY_MAX_VARIABLES];
    lam_fuzzy_memory memory[LAM_FUZZY_MAX_VARIABLES];
    /* NaN and infinity are inputs like any other, as is the distance to a target that is lost. */
    for (uint32_t index = 0; index < engine->input_count; index++) {
        inputs[index] = (double)lam_expression_value(fuzzy->inputs[index], turn->facts);
    }
    for (uint32_t index = 0; index < output_count; index++) {
        memory[index] = *(lam_fuzzy_memory *)lam_turn_state(turn, fuzzy->outputs[index].memory);
    }
    strongest_rule strongest = {0};
    lami_fuzzy_run(engine, inputs, outputs, memory, keep_strongest, &strongest);
    note_strongest(turn, fuzzy, strongest);
    bool defined = true;
    for (uint32_t index = 0; index < output_count; index++) {
        *(lam_fuzzy_memory *)lam_turn_state(turn, fuzzy->outputs[index].memory) = memory[index];
        if (fabs(outputs[index]) <= (double)FLT_MAX) {
            lam_turn_set(turn, fuzzy->outputs[index].variable, outputs[index]);
        } else {
            defined = false;
        }
    }
    if (!fuzzy->once) {
        return LAM_RESULT_RUNNING;
    }
    return defined ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED;
}

static void describe(const lam_turn *turn, const void *plan, lam_writer *text) {
    const fuzzy_plan *fuzzy = plan;
    const lam_fuzzy_engine *engine = fuzzy->engine;
    for (uint32_t index = 0; index < engine->output_count; index++) {
        const lam_fuzzy_memory *memory = lam_turn_state(turn, fuzzy->outputs[index].memory);
        lam_write_text(text, "%s%s ", index > 0 ? ", " : "", lam_fuzzy_output_name(engine, index));
        if (memory->fresh) {
            lam_write_text(text, "%.3g", memory->value);
        } else {
            lam_write_text(text, "undefined");
        }
    }
    const lam_name *leading = lam_turn_state(turn, fuzzy->leading);
    for (uint32_t index = 0; index < engine->rule_count; index++) {
        if (lam_name_equal(fuzzy->rule_names[index], *leading)) {
            lam_write_text(text, ", mostly by '%s'", engine->rules[index].text);
            break;
        }
    }
}

static void probe_engine(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    (void)item;
    const fuzzy_plan *fuzzy = plan;
    const lam_name *leading = lam_turn_state(turn, fuzzy->leading);
    for (uint32_t i = 0; info->is_summary && i < fuzzy->engine->rule_count; i++) {
        if (lam_name_equal(fuzzy->rule_names[i], *leading)) {
            info->is_summary = false;
            info->note[0] = '\0';
            lam_part_note(info, "mostly: %s", fuzzy->engine->rules[i].text);
        }
    }
}

/* ---- The kind ---- */

static const lam_setting binding_settings[] = {
    {LAM_SETTING(lam_fuzzy_binding, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_fuzzy_binding, to, LAM_SET_TEXT)},
};
static const lam_form binding_form = {LAM_FORM("binding", lam_fuzzy_binding, binding_settings),
                                      .main = "to", .key = "name"};

static const lam_setting fuzzy_settings[] = {
    {LAM_SETTING(lam_fuzzy_task_def, file, LAM_SET_FILE)},
    {LAM_SETTING(lam_fuzzy_task_def, text, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("inputs", lam_fuzzy_task_def, inputs, input_count, LAM_SET_STRUCT),
     .form = &binding_form},
    {LAM_SETTING_LIST("outputs", lam_fuzzy_task_def, outputs, output_count, LAM_SET_STRUCT),
     .form = &binding_form},
    {LAM_SETTING(lam_fuzzy_task_def, once, LAM_SET_BOOL)},
};
static const lam_form fuzzy_form = {LAM_FORM("fuzzy", lam_fuzzy_task_def, fuzzy_settings),
                                    .main = "file"};

lam_task_def lam_fuzzy_use(const lam_fuzzy_task_def *def) {
    static const lam_task_kind kind = {"fuzzy", &fuzzy_form, sizeof(fuzzy_plan),  compile,
                                       start,   update,      .describe = describe};
    return (lam_task_def){&kind, def};
}
