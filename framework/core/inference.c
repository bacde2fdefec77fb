#include <lamina/core/inference.h>

#include <string.h>

enum {
    BATCH_VALUES = 4 * LAM_NEURAL_MAX_WIDTH /* inputs, or outputs, of the rows that run together */
};

typedef struct published_output {
    lam_own_slot fact;
    lam_name name;
} published_output;

struct lam_neural_facts {
    lam_inference inference;
    const char *name;
    published_output *outputs;
    lam_own_slot choice;
};

static void *allocate(void *builder, size_t count, size_t size) {
    return lam_builder_allocate(builder, count, size);
}

lam_neural_facts *lam_neural_facts_declare(lam_builder *builder, const char *name,
                                           const lam_inference_def *def) {
    const lam_inference inference = lam_inference_prepare(
        def, lam_builder_draft(builder), (lam_inference_memory){allocate, builder});
    lam_neural_facts *network = allocate(builder, 1, sizeof *network);
    published_output *outputs = allocate(builder, inference.output_count, sizeof *outputs);
    if (!network || !outputs) {
        return NULL;
    }
    *network = (lam_neural_facts){inference, lam_builder_text(builder, name), outputs};
    for (uint32_t i = 0; i < inference.output_count; i++) {
        outputs[i].fact =
            lam_builder_fact(builder, inference.facts[i], lam_type_table(LAM_FLOAT), 1);
    }
    if (def->publish) {
        network->choice = lam_builder_fact(builder, def->publish, lam_type_table(LAM_NAME), 1);
    }
    if (!inference.network) {
        return NULL;
    }
    for (uint32_t i = 0; def->publish && i < inference.output_count; i++) {
        const char *output = lam_neural_definition(inference.network)->output_names[i];
        outputs[i].name = lam_builder_name(builder, output);
        lam_builder_define(builder, def->publish, output);
    }
    return network;
}

void lam_neural_facts_bind(lam_builder *builder, lam_neural_facts *network) {
    if (!network) {
        return;
    }
    const lam_inference *inference = &network->inference;
    for (uint32_t i = 0; i < inference->input_count; i++) {
        inference->inputs[i] = lam_builder_expression(builder, inference->sources[i]);
    }
    lam_builder_note(builder, "%s: a neural network of %u inputs, %u outputs and %u weights",
                     network->name, inference->input_count, inference->output_count,
                     lam_neural_weight_count(inference->network));
}

static void publish(const lam_neural_facts *network, const float *outputs, uint8_t *facts) {
    const uint32_t count = network->inference.output_count;
    for (uint32_t i = 0; i < count; i++) {
        if (isfinite(outputs[i])) {
            memcpy(facts + network->outputs[i].fact.slot.offset, &outputs[i], sizeof(float));
        }
    }
    if (network->choice.slot.id != 0) {
        memcpy(facts + network->choice.slot.offset,
               &network->outputs[lam_neural_choice(outputs, count)].name, sizeof(lam_name));
    }
}

static void explain(lam_self *self, const lam_neural_facts *network, const float *inputs,
                    lam_cause parent) {
    const lam_inference *inference = &network->inference;
    const lam_expression *leading =
        inference->inputs[lam_inference_leading_input(inference, inputs)];
    const lam_reason reason = {"ran the network", network->name,
                               parent.id != 0 ? parent : lam_self_expression_cause(self, leading),
                               .detail = lam_expression_text(leading)};
    lam_self_because_still(self, &reason, lam_self_fact_cause(self, network->outputs[0].fact.slot));
    for (uint32_t i = 0; i < inference->output_count; i++) {
        lam_self_explain(self, network->outputs[i].fact);
    }
    if (network->choice.slot.id != 0) {
        lam_self_explain(self, network->choice);
    }
}

void lam_neural_facts_update(lam_self *self, const lam_neural_facts *network, lam_cause parent) {
    float inputs[LAM_NEURAL_MAX_WIDTH];
    float outputs[LAM_NEURAL_MAX_WIDTH];
    lam_inference_gather(&network->inference, self->facts, inputs);
    lam_neural_run(network->inference.network, inputs, outputs);
    if (self->tracing) {
        explain(self, network, inputs, parent);
    }
    publish(network, outputs, self->facts);
}

void lam_neural_facts_update_batch(const lam_neural_facts *network, uint8_t *const *facts,
                                   uint32_t count) {
    const lam_inference *inference = &network->inference;
    const size_t input_count = inference->input_count;
    const size_t output_count = inference->output_count;
    const size_t most = BATCH_VALUES / (input_count > output_count ? input_count : output_count);
    float inputs[BATCH_VALUES];
    float outputs[BATCH_VALUES];
    for (size_t first = 0; first < count; first += most) {
        const size_t rows = count - first < most ? count - first : most;
        for (size_t row = 0; row < rows; row++) {
            lam_inference_gather(inference, facts[first + row], inputs + row * input_count);
        }
        lam_neural_run_batch(inference->network, inputs, outputs, rows);
        for (size_t row = 0; row < rows; row++) {
            publish(network, outputs + row * output_count, facts[first + row]);
        }
    }
}

void lam_neural_facts_outline(const lam_view *view, const lam_neural_facts *network,
                              const lam_outline *rows) {
    const lam_inference *inference = &network->inference;
    const lam_neural_def *shape = lam_neural_definition(inference->network);
    for (uint32_t i = 0; i < inference->output_count; i++) {
        float value;
        memcpy(&value, view->facts + network->outputs[i].fact.slot.offset, sizeof value);
        lam_outline_add(rows, &(lam_outline_row){shape->output_names[i]}, "%.3g", (double)value);
    }
    lam_outline_add(rows, &(lam_outline_row){"inputs"}, "%u", inference->input_count);
    for (uint32_t i = 0; i < inference->input_count; i++) {
        lam_outline_add(rows, &(lam_outline_row){shape->input_names[i], 1}, "%.3g",
                        (double)lam_expression_value(inference->inputs[i], view->facts));
    }
}
