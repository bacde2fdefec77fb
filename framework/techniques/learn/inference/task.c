/* The task `neural`. */
#include <lamina/techniques/learn/inference.h>

#include <lamina/base/maths.h>
#include <lamina/techniques/decide/parts.h>

/* What it last reported as a choice. Each is an index plus 1, and 0 as a run begins. */
typedef struct neural_state {
    uint32_t output; /* the greatest */
    uint32_t input;  /* the leading one */
} neural_state;

static const lam_field state_fields[] = {
    LAM_FIELD(neural_state, output, LAM_UINT32),
    LAM_FIELD(neural_state, input, LAM_UINT32),
};
static const lam_table state_table = LAM_TABLE(neural_state, state_fields);

typedef struct published_output {
    lam_variable variable;
    lam_name name;
} published_output;

typedef struct neural_plan {
    lam_inference inference;
    published_output *outputs;
    lam_variable choice;
    uint32_t state;
    bool publishes, once;
} neural_plan;

static void *allocate(void *compiler, size_t count, size_t size) {
    return lam_compiler_allocate(compiler, count, size);
}

static void probe_output(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    (void)plan;
    info->status = LAM_PART_PLAIN;
    lam_part_note(info, "%.3g", lam_turn_get(turn, ((const published_output *)item)->variable));
}

static void probe_input(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    (void)plan;
    info->status = LAM_PART_PLAIN;
    lam_part_note(info, "%.3g", (double)lam_expression_value(item, turn->facts));
}

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_neural_task_def *def = settings;
    const char *publish = def->inference.publish;
    neural_plan *neural = plan;
    const lam_inference inference = lam_inference_prepare(
        &def->inference, lam_compiler_draft(compiler), (lam_inference_memory){allocate, compiler});
    neural->inference = inference;
    neural->once = def->once;
    neural->outputs = allocate(compiler, inference.output_count, sizeof *neural->outputs);
    for (uint32_t i = 0; neural->outputs && i < inference.output_count; i++) {
        neural->outputs[i].variable = lam_compiler_declare(compiler, inference.facts[i], LAM_FLOAT);
    }
    if (publish) {
        neural->publishes = true;
        neural->choice = lam_compiler_declare(compiler, publish, LAM_NAME);
    }
    if (!inference.network || !neural->outputs) {
        return;
    }
    const lam_neural_def *shape = lam_neural_definition(inference.network);
    neural->state = lam_compiler_state(compiler, "reported", &state_table, 1);
    lam_compiler_caption(compiler, "%u weights", lam_neural_weight_count(inference.network));
    for (uint32_t i = 0; i < inference.output_count; i++) {
        neural->outputs[i].name = lam_compiler_name(compiler, shape->output_names[i]);
        if (publish) {
            lam_compiler_define(compiler, publish, shape->output_names[i]);
        }
        lam_compiler_enter(compiler, "output", shape->output_names[i], inference.facts[i]);
        lam_compiler_probe(compiler, probe_output, &neural->outputs[i]);
        lam_compiler_leave(compiler);
    }
    for (uint32_t i = 0; i < inference.input_count; i++) {
        lam_compiler_enter(compiler, "input", shape->input_names[i], inference.sources[i]);
        inference.inputs[i] = lam_compiler_expression(compiler, inference.sources[i]);
        lam_compiler_probe(compiler, probe_input, inference.inputs[i]);
        lam_compiler_leave(compiler);
    }
}

static void start(lam_turn *turn, const void *plan) {
    *(neural_state *)lam_turn_state(turn, ((const neural_plan *)plan)->state) = (neural_state){0};
}

static lam_result update(lam_turn *turn, const void *plan) {
    const neural_plan *neural = plan;
    const lam_inference *inference = &neural->inference;
    float inputs[LAM_NEURAL_MAX_WIDTH];
    float outputs[LAM_NEURAL_MAX_WIDTH];
    lam_inference_gather(inference, turn->facts, inputs);
    lam_neural_run(inference->network, inputs, outputs);

    const uint32_t greatest = lam_neural_choice(outputs, inference->output_count);
    const uint32_t leading = lam_inference_leading_input(inference, inputs);
    neural_state *state = lam_turn_state(turn, neural->state);
    if (state->output != greatest + 1 || state->input != leading + 1) {
        *state = (neural_state){greatest + 1, leading + 1};
        const char *name = lam_neural_definition(inference->network)->output_names[greatest];
        lam_turn_choose(turn, &(lam_choice){"inferred", name, inference->inputs[leading],
                                            .kind = LAM_CHOICE_NOTES});
    }
    for (uint32_t i = 0; i < inference->output_count; i++) {
        if (isfinite(outputs[i])) {
            lam_turn_set(turn, neural->outputs[i].variable, (double)outputs[i]);
        }
    }
    if (neural->publishes) {
        lam_turn_set(turn, neural->choice, neural->outputs[greatest].name.id);
    }
    return neural->once ? LAM_RESULT_SUCCEEDED : LAM_RESULT_RUNNING;
}

static void describe(const lam_turn *turn, const void *plan, lam_writer *text) {
    const neural_plan *neural = plan;
    const lam_neural_def *shape = lam_neural_definition(neural->inference.network);
    const neural_state *state = lam_turn_state(turn, neural->state);
    if (state->output - 1 < shape->output_count && state->input - 1 < shape->input_count) {
        lam_write_text(text, "%s %.3g, mostly by %s", shape->output_names[state->output - 1],
                       lam_turn_get(turn, neural->outputs[state->output - 1].variable),
                       shape->input_names[state->input - 1]);
    }
}

static const lam_setting neural_settings[] = {
    {LAM_SETTING(lam_neural_task_def, inference, LAM_SET_STRUCT), LAM_HELD_INLINE,
     .form_of = lam_inference_form},
    {LAM_SETTING(lam_neural_task_def, once, LAM_SET_BOOL)},
};
static const lam_form neural_form = {LAM_FORM("neural", lam_neural_task_def, neural_settings),
                                     .main = "file"};

lam_task_def lam_neural_use(const lam_neural_task_def *def) {
    static const lam_task_kind kind = {"neural", &neural_form, sizeof(neural_plan), compile,
                                       start,    update,       .describe = describe};
    return (lam_task_def){&kind, def};
}
