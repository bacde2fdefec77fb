/* What every host of a network shares: loading it, and matching names. */
#include <lamina/techniques/learn/inference.h>

#include <lamina/base/maths.h>
#include <lamina/base/number.h>

#include <string.h>

/* The network lives and dies with the host's memory, so nothing is given back. */
static void *resize_lasting(void *user, void *block, size_t old_size, size_t new_size) {
    const lam_inference_memory *memory = user;
    void *fresh = new_size > 0 ? memory->allocate(memory->user, 1, new_size) : NULL;
    if (fresh && block) {
        memcpy(fresh, block, old_size < new_size ? old_size : new_size);
    }
    return fresh;
}

static const lam_neural *load(const lam_inference_def *def, lam_draft *draft,
                              lam_inference_memory memory) {
    if ((def->file.text != NULL) == (def->network != NULL)) {
        /* A file that could not be read has been reported. */
        if (def->network || draft->failures == 0) {
            lam_draft_fault(draft, def, LAM_INVALID, "give exactly one network, as its 'file'");
        }
        return NULL;
    }
    lam_inference_memory *kept = memory.allocate(memory.user, 1, sizeof *kept);
    if (!kept) {
        return NULL;
    }
    *kept = memory;
    const lam_allocator allocator = {resize_lasting, kept};
    const char *path = def->file.path ? def->file.path : "the network";
    lam_error error;
    const lam_neural *network =
        def->network ? lam_neural_copy(def->network, &allocator, &error)
                     : lam_neural_load(def->file.text, def->file.size, &allocator, &error);
    if (!network) {
        lam_draft_fault(draft, &def->file, error.status, "%s: %s", path, error.message);
        return NULL;
    }
    const lam_neural_def *shape = lam_neural_definition(network);
    if (!shape->input_names || !shape->output_names) {
        lam_draft_fault(draft, &def->file, LAM_INVALID,
                        "%s needs names for its inputs and outputs, to bind them by", path);
        return NULL;
    }
    return network;
}

/* The inputs, or the outputs. */
typedef struct side {
    const char *noun;
    const lam_neural_binding *bindings;
    uint32_t binding_count;
    const char *from;
    const char *const *names;
    uint32_t count;
} side;

static bool is_listed(lam_draft *draft, const lam_inference_def *def, const side *list) {
    bool whole =
        list->binding_count <= LAM_NEURAL_MAX_WIDTH && (list->bindings || list->binding_count == 0);
    for (uint32_t i = 0; whole && i < list->binding_count; i++) {
        whole = list->bindings[i].name != NULL;
    }
    if (!whole && draft->failures == 0) {
        lam_draft_fault(draft, def, LAM_INVALID, "'%ss' must list at most %d, each with a name",
                        list->noun, LAM_NEURAL_MAX_WIDTH);
    }
    return whole;
}

static void take_binding(lam_draft *draft, const side *list, const lam_neural_binding *binding,
                         const char **texts) {
    lam_hint hint = {binding->name};
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->names[i], binding->name) == 0) {
            if (texts[i]) {
                lam_draft_fault(draft, binding->name, LAM_INVALID, "the %s '%s' is bound twice",
                                list->noun, binding->name);
            }
            texts[i] = binding->to;
            return;
        }
        lam_hint_offer(&hint, list->names[i]);
    }
    lam_draft_fault(draft, binding->name, LAM_NOT_FOUND, "the network has no %s '%s'%s", list->noun,
                    binding->name, lam_hint_text(&hint));
}

/* A fault in a name that came from the network is shown where the definition names that. */
static const char *own_name(lam_draft *draft, const char *from, const char *name, lam_place place) {
    const size_t start = from ? strlen(from) + 1 : 0;
    const size_t size = start + strlen(name) + 1;
    char *text = lam_draft_allocate(draft, size, 1);
    if (text) {
        lam_format(text, size, "%s%s%s", from ? from : "", from ? "." : "", name);
        lam_draft_mark(draft, text, size, place);
    }
    return text;
}

static const char **match(lam_draft *draft, const lam_inference_def *def, const side *list) {
    const char **texts = lam_draft_allocate(draft, list->count, sizeof *texts);
    for (uint32_t i = 0; texts && i < list->binding_count; i++) {
        take_binding(draft, list, &list->bindings[i], texts);
    }
    const lam_place place =
        lam_draft_place(draft, list->from ? (const void *)list->from : &def->file);
    for (uint32_t i = 0; texts && i < list->count; i++) {
        texts[i] = texts[i] ? texts[i] : own_name(draft, list->from, list->names[i], place);
        if (!texts[i]) {
            return NULL;
        }
    }
    return texts;
}

static lam_inference without_network(lam_draft *draft, const side *outputs) {
    const char **facts = lam_draft_allocate(draft, outputs->binding_count, sizeof *facts);
    for (uint32_t i = 0; facts && i < outputs->binding_count; i++) {
        facts[i] = outputs->bindings[i].to ? outputs->bindings[i].to : outputs->bindings[i].name;
    }
    return (lam_inference){.output_count = facts ? outputs->binding_count : 0, .facts = facts};
}

static bool facts_differ(lam_draft *draft, const lam_inference *inference) {
    for (uint32_t i = 0; i < inference->output_count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            if (strcmp(inference->facts[i], inference->facts[j]) == 0) {
                lam_draft_fault(draft, inference->facts[i], LAM_INVALID,
                                "two outputs would both be the fact '%s'", inference->facts[i]);
                return false;
            }
        }
    }
    return true;
}

lam_inference lam_inference_prepare(const lam_inference_def *def, lam_draft *draft,
                                    lam_inference_memory memory) {
    side inputs = {"input", def->inputs, def->input_count, def->from};
    side outputs = {"output", def->outputs, def->output_count};
    if (!is_listed(draft, def, &inputs) || !is_listed(draft, def, &outputs)) {
        return (lam_inference){0};
    }
    const lam_neural *network = load(def, draft, memory);
    if (!network) {
        return without_network(draft, &outputs);
    }
    const lam_neural_def *shape = lam_neural_definition(network);
    inputs.names = shape->input_names;
    inputs.count = shape->input_count;
    outputs.names = shape->output_names;
    outputs.count = shape->output_count;
    lam_neural_scale *scales = memory.allocate(memory.user, inputs.count, sizeof *scales);
    lam_inference inference = {network, inputs.count, outputs.count, .scales = scales};
    inference.sources = match(draft, def, &inputs);
    inference.facts = match(draft, def, &outputs);
    inference.inputs = memory.allocate(memory.user, inputs.count, sizeof(lam_expression *));
    if (!scales || !inference.sources || !inference.facts || !inference.inputs) {
        return (lam_inference){0};
    }
    lam_neural_get_scales(network, scales, NULL);
    return facts_differ(draft, &inference) ? inference : (lam_inference){0};
}

void lam_inference_gather(const lam_inference *inference, const void *facts, float *inputs) {
    for (uint32_t i = 0; i < inference->input_count; i++) {
        inputs[i] = lam_expression_value(inference->inputs[i], facts);
    }
}

uint32_t lam_inference_leading_input(const lam_inference *inference, const float *inputs) {
    uint32_t leading = 0;
    float furthest = 0;
    for (uint32_t i = 0; i < inference->input_count; i++) {
        const lam_neural_scale scale = inference->scales[i];
        const float off = fabsf(inputs[i] - scale.mean) / scale.deviation;
        if (isfinite(inputs[i]) && off > furthest) {
            furthest = off;
            leading = i;
        }
    }
    return leading;
}

static const lam_setting binding_settings[] = {
    {LAM_SETTING(lam_neural_binding, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_neural_binding, to, LAM_SET_TEXT)},
};
static const lam_form binding_form = {LAM_FORM("a binding", lam_neural_binding, binding_settings),
                                      .main = "to", .key = "name"};

static const lam_setting inference_settings[] = {
    {LAM_SETTING(lam_inference_def, file, LAM_SET_FILE), .required = true},
    {LAM_SETTING_LIST("inputs", lam_inference_def, inputs, input_count, LAM_SET_STRUCT),
     .form = &binding_form},
    {LAM_SETTING_LIST("outputs", lam_inference_def, outputs, output_count, LAM_SET_STRUCT),
     .form = &binding_form},
    {LAM_SETTING(lam_inference_def, from, LAM_SET_TEXT)},
    {LAM_SETTING(lam_inference_def, publish, LAM_SET_TEXT)},
};

const lam_form *lam_inference_form(void) {
    static const lam_form form = {LAM_FORM("a network", lam_inference_def, inference_settings),
                                  .main = "file"};
    return &form;
}
