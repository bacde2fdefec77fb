/* Checks an engine's definition, and works out ahead all that does not depend on the inputs. */
#include "fuzzy_logic_engine.h"

#include <string.h>

enum {
    DEFAULT_RESOLUTION = 1000
};

static bool has_given_up(const lami_fuzzy_builder *builder) {
    return builder->draft->failures > LAM_MAX_FAULTS || builder->draft->out_of_memory;
}

/* ---- What must hold before anything else is looked at ---- */

static bool check_list(lami_fuzzy_builder *builder, const void *about, const char *noun,
                       const void *items, uint32_t count, uint32_t most) {
    lam_error error;
    if (count > most) {
        lami_fuzzy_fault(builder, about, NULL, LAM_LIMIT, "there are %u %s; the limit is %u", count,
                         noun, most);
        return false;
    }
    /* A list that was read from a file may be empty and still have an address. */
    if (count > 0 && lam_list_check(noun, items, count, most, &error) != LAM_OK) {
        lami_fuzzy_fault(builder, about, NULL, error.status, "%s", error.message);
        return false;
    }
    return true;
}

static bool check_name(lami_fuzzy_builder *builder, const void *about, const char *noun,
                       const char *name) {
    if (!name || !*name) {
        lami_fuzzy_fault(builder, about, NULL, LAM_INVALID, "a %s has no name", noun);
        return false;
    }
    if (strlen(name) > LAM_NAME_LENGTH) {
        lami_fuzzy_fault(builder, about, name, LAM_LIMIT, "a %s's name may have %d bytes at most",
                         noun, LAM_NAME_LENGTH);
    } else if (strpbrk(name, LAMI_FUZZY_SPACES "()")) {
        lami_fuzzy_fault(builder, about, NULL, LAM_INVALID,
                         "the %s '%s' must be named in one word, without parentheses", noun, name);
    }
    return true;
}

static bool check_outline(lami_fuzzy_builder *builder) {
    const lam_fuzzy_engine_def *def = builder->def;
    const uint32_t most = LAM_FUZZY_MAX_VARIABLES;
    if (!check_list(builder, def, "inputs", def->inputs, def->input_count, most) ||
        !check_list(builder, def, "outputs", def->outputs, def->output_count, most) ||
        !check_list(builder, def, "rule blocks", def->blocks, def->block_count, most)) {
        return false;
    }
    bool sound = true;
    for (uint32_t index = 0; index < def->input_count + def->output_count; index++) {
        const lam_fuzzy_variable_def *variable = lami_fuzzy_variable_def(def, index);
        sound &= check_name(builder, variable, "variable", variable->name);
        sound &= check_list(builder, variable, "terms", variable->terms, variable->term_count,
                            LAM_FUZZY_MAX_TERMS);
        for (uint32_t term = 0; sound && term < variable->term_count; term++) {
            sound = check_name(builder, &variable->terms[term], "term", variable->terms[term].name);
        }
    }
    uint32_t rules = 0;
    for (uint32_t index = 0; sound && index < def->block_count; index++) {
        const lam_fuzzy_block_def *block = &def->blocks[index];
        rules += block->rule_count;
        sound = check_list(builder, block, "rules", block->rules, block->rule_count,
                           LAM_FUZZY_MAX_CONCLUSIONS) &&
                check_list(builder, block, "rules", block, rules, LAM_FUZZY_MAX_CONCLUSIONS);
    }
    if (def->input_count == 0 || def->output_count == 0) {
        lami_fuzzy_fault(builder, def, NULL, LAM_INVALID, "the engine has no %s variable",
                         def->input_count == 0 ? "input" : "output");
    }
    return sound;
}

static void check_choice(lami_fuzzy_builder *builder, const void *about, const char *setting,
                         uint32_t choice, uint32_t last) {
    if (choice > last) {
        lami_fuzzy_fault(builder, about, NULL, LAM_INVALID, "there is no %s %u", setting, choice);
    }
}

/* ---- Variables ---- */

static bool has_range(const lam_fuzzy_variable_def *def) {
    return def->least != 0 || def->most != 0;
}

static lam_fuzzy_defuzzifier defuzzifier_of(const lam_fuzzy_output_def *def) {
    if (def->defuzzifier != LAM_FUZZY_BY_TERMS) {
        return def->defuzzifier;
    }
    for (uint32_t index = 0; index < def->variable.term_count; index++) {
        if (!lami_fuzzy_is_sugeno(def->variable.terms[index].shape)) {
            return LAM_FUZZY_CENTROID;
        }
    }
    return LAM_FUZZY_WEIGHTED_AVERAGE;
}

static bool is_sampled(const lam_fuzzy_engine_def *def, uint32_t variable) {
    return variable >= def->input_count &&
           !lami_fuzzy_is_weighted(defuzzifier_of(&def->outputs[variable - def->input_count]));
}

static void compile_terms(lami_fuzzy_builder *builder, const lam_fuzzy_variable_def *def,
                          lami_fuzzy_term *terms) {
    for (uint32_t index = 0; index < def->term_count && !has_given_up(builder); index++) {
        const lam_fuzzy_term_def *term = &def->terms[index];
        lami_fuzzy_compile_term(builder, term, &terms[index]);
        for (uint32_t earlier = 0; earlier < index; earlier++) {
            if (strcmp(def->terms[earlier].name, term->name) == 0) {
                lami_fuzzy_fault(builder, term, NULL, LAM_SUSPECT,
                                 "'%s' has a term '%s' already, and rules will mean that one",
                                 def->name, term->name);
                break;
            }
        }
    }
}

static void compile_variable(lami_fuzzy_builder *builder, uint32_t index) {
    const lam_fuzzy_variable_def *def = lami_fuzzy_variable_def(builder->def, index);
    const bool locked = def->lock_range && has_range(def);
    lami_fuzzy_variable *variable = &builder->engine->variables[index];
    *variable = (lami_fuzzy_variable){
        .name = lami_fuzzy_keep_text(builder, def->name),
        .terms = lami_fuzzy_allocate(builder, def->term_count, sizeof *variable->terms),
        .least = locked ? def->least : -(double)INFINITY,
        .most = locked ? def->most : (double)INFINITY,
        .disabled = def->disabled,
    };
    uint32_t first = index < builder->def->input_count ? 0 : builder->def->input_count;
    if (lami_fuzzy_find_variable(builder->def, &(lam_hint){def->name}, &first) && first != index) {
        lami_fuzzy_fault(builder, def, NULL, LAM_INVALID, "there is a variable '%s' already",
                         def->name);
    }
    if (!(def->least <= def->most)) {
        /* Other tools run an engine whose backward range is never used. */
        const bool is_used = locked || is_sampled(builder->def, index);
        lami_fuzzy_fault(builder, &def->least, def->name, is_used ? LAM_INVALID : LAM_SUSPECT,
                         "a range goes from low to high, but this is from %g to %g", def->least,
                         def->most);
    }
    if (variable->terms) {
        compile_terms(builder, def, variable->terms);
    }
}

static void sample_term(lami_fuzzy_builder *builder, const lami_fuzzy_output *output,
                        lami_fuzzy_term *term) {
    if (term->shape == LAM_FUZZY_LINEAR ||
        (term->formula && lami_fuzzy_formula_reads_variables(term->formula))) {
        return;
    }
    double *samples = lami_fuzzy_allocate(builder, output->resolution, sizeof *samples);
    term->first = output->resolution;
    for (uint32_t index = 0; samples && index < output->resolution; index++) {
        samples[index] = lami_fuzzy_membership(term, lami_fuzzy_sample_place(output, index), NULL);
        if (!isfinite(samples[index])) {
            return;
        }
        if (samples[index] != 0) {
            term->first = index < term->first ? index : term->first;
            term->end = index + 1;
        }
    }
    term->samples = samples;
}

static void sample_output(lami_fuzzy_builder *builder, uint32_t index) {
    const lam_fuzzy_output_def *def = &builder->def->outputs[index];
    const lam_fuzzy_variable_def *variable = &def->variable;
    lami_fuzzy_output *output = &builder->engine->outputs[index];
    if (!has_range(variable) || isinf(output->end - output->start)) {
        lami_fuzzy_fault(builder, &variable->least, NULL, LAM_INVALID,
                         "'%s' needs a finite range, which its defuzzifier samples",
                         variable->name);
    }
    if (output->resolution > LAM_FUZZY_MAX_RESOLUTION) {
        lami_fuzzy_fault(builder, &def->resolution, variable->name, LAM_LIMIT,
                         "a resolution may be %d at most", LAM_FUZZY_MAX_RESOLUTION);
        return;
    }
    builder->samples += (size_t)output->resolution * variable->term_count;
    if (builder->samples > LAM_FUZZY_MAX_SAMPLES) {
        lami_fuzzy_fault(builder, &def->resolution, variable->name, LAM_LIMIT,
                         "the outputs' terms need more than %d samples; lower the resolution",
                         LAM_FUZZY_MAX_SAMPLES);
        return;
    }
    output->step = (output->end - output->start) / output->resolution;
    lami_fuzzy_term *terms = builder->engine->variables[builder->def->input_count + index].terms;
    for (uint32_t term = 0; term < variable->term_count && !builder->failed; term++) {
        sample_term(builder, output, &terms[term]);
    }
}

static void warn_of_old_inverses(lami_fuzzy_builder *builder, const lam_fuzzy_output_def *def) {
    for (uint32_t index = 0; index < def->variable.term_count; index++) {
        const lam_fuzzy_shape shape = def->variable.terms[index].shape;
        if (shape == LAM_FUZZY_CONCAVE || shape == LAM_FUZZY_S_SHAPE ||
            shape == LAM_FUZZY_Z_SHAPE) {
            lami_fuzzy_fault(
                builder, &def->resolution, def->variable.name, LAM_SUSPECT,
                "this inverts a %s as fuzzylite 6 does, which is inexact; for the true "
                "inverse, name the defuzzifier with no word after it",
                lami_fuzzy_shape(shape)->name);
            return;
        }
    }
}

static void compile_output(lami_fuzzy_builder *builder, uint32_t index) {
    const lam_fuzzy_output_def *def = &builder->def->outputs[index];
    check_choice(builder, def, "defuzzifier", def->defuzzifier, LAM_FUZZY_WEIGHTED_SUM);
    check_choice(builder, def, "inference", def->inference, LAM_FUZZY_TSUKAMOTO);
    check_choice(builder, def, "aggregation", def->aggregation, LAM_FUZZY_UNBOUNDED_SUM);
    lami_fuzzy_output *output = &builder->engine->outputs[index];
    *output = (lami_fuzzy_output){
        .defuzzifier = defuzzifier_of(def),
        .inference = def->inference,
        .aggregation = def->aggregation,
        .resolution = def->resolution ? def->resolution : DEFAULT_RESOLUTION,
        .start = has_range(&def->variable) ? def->variable.least : -(double)INFINITY,
        .end = has_range(&def->variable) ? def->variable.most : (double)INFINITY,
        .default_value = def->has_default ? def->default_value : LAMI_FUZZY_UNDEFINED,
        .lock_previous = def->lock_previous,
        .old_inverses = def->old_inverses,
    };
    if (!lami_fuzzy_is_weighted(output->defuzzifier)) {
        sample_output(builder, index);
    } else if (def->old_inverses && def->inference != LAM_FUZZY_TAKAGI_SUGENO) {
        warn_of_old_inverses(builder, def);
    }
}

/* ---- Rules ---- */

/* Every clause and conclusion has an `is`, so this many of each are enough. */
static size_t count_verbs(const char *rule) {
    size_t count = 0;
    for (; rule && *rule; rule++) {
        count += lami_is_keyword(rule, 2, "is");
    }
    return count;
}

static bool make_room_for_rules(lami_fuzzy_builder *builder) {
    size_t rules = 0;
    size_t verbs = 0;
    for (uint32_t index = 0; index < builder->def->block_count; index++) {
        const lam_fuzzy_block_def *block = &builder->def->blocks[index];
        rules += block->rule_count;
        for (uint32_t rule = 0; rule < block->rule_count; rule++) {
            verbs += count_verbs(block->rules[rule]);
        }
    }
    lam_fuzzy_engine *engine = builder->engine;
    engine->blocks = lami_fuzzy_allocate(builder, engine->block_count, sizeof *engine->blocks);
    engine->rules = lami_fuzzy_allocate(builder, rules, sizeof *engine->rules);
    engine->clauses =
        lami_fuzzy_allocate(builder, verbs < LAM_FUZZY_MAX_CLAUSES ? verbs : LAM_FUZZY_MAX_CLAUSES,
                            sizeof *engine->clauses);
    engine->conclusions = lami_fuzzy_allocate(
        builder, verbs < LAM_FUZZY_MAX_CONCLUSIONS ? verbs : LAM_FUZZY_MAX_CONCLUSIONS,
        sizeof *engine->conclusions);
    return engine->blocks && engine->rules && engine->clauses && engine->conclusions;
}

static void compile_block(lami_fuzzy_builder *builder, uint32_t index) {
    const lam_fuzzy_block_def *def = &builder->def->blocks[index];
    check_choice(builder, def, "conjunction", def->conjunction, LAM_FUZZY_NILPOTENT_MINIMUM);
    check_choice(builder, def, "disjunction", def->disjunction, LAM_FUZZY_UNBOUNDED_SUM);
    check_choice(builder, def, "implication", def->implication, LAM_FUZZY_NILPOTENT_MINIMUM);
    check_choice(builder, def, "activation", def->activation, LAM_FUZZY_THRESHOLD);
    check_choice(builder, def, "comparison", def->comparison, LAM_FUZZY_UNEQUAL);
    if (isnan(def->threshold)) {
        lami_fuzzy_fault(builder, &def->threshold, NULL, LAM_INVALID,
                         "a block's threshold is not a number");
    }
    lami_fuzzy_block *block = &builder->engine->blocks[index];
    *block = (lami_fuzzy_block){*def, builder->engine->rule_count};
    block->settings.rules = NULL;
    block->settings.count = def->count ? def->count : 1;
    for (uint32_t rule = 0; rule < def->rule_count && !has_given_up(builder); rule++) {
        lami_fuzzy_compile_rule(builder, def->rules[rule] ? def->rules[rule] : "",
                                def->implication);
    }
}

static void find_dependents(lami_fuzzy_builder *builder, lami_fuzzy_block *block) {
    /* Under a bounded difference, a degree above 1 can make up for one of 0. */
    if (block->settings.activation != LAM_FUZZY_GENERAL ||
        block->settings.conjunction == LAM_FUZZY_BOUNDED_DIFFERENCE) {
        return;
    }
    const lam_fuzzy_engine *engine = builder->engine;
    const size_t words = block->settings.rule_count / LAMI_FUZZY_WORD_BITS + 1;
    uint64_t *dependents =
        lami_fuzzy_allocate(builder, words * engine->clause_count, sizeof *dependents);
    for (size_t index = 0; dependents && index < block->settings.rule_count; index++) {
        const lami_fuzzy_rule *rule = &engine->rules[block->first_rule + index];
        uint64_t *row = &dependents[index / LAMI_FUZZY_WORD_BITS * engine->clause_count];
        for (uint32_t step = 0; rule->plain && step < rule->step_count; step++) {
            row[rule->steps[step]] |= UINT64_C(1) << index % LAMI_FUZZY_WORD_BITS;
        }
    }
    block->dependents = dependents;
}

/* ---- The whole ---- */

static bool compile_variables(lami_fuzzy_builder *builder) {
    lam_fuzzy_engine *engine = builder->engine;
    const uint32_t count = engine->input_count + engine->output_count;
    engine->variables = lami_fuzzy_allocate(builder, count, sizeof *engine->variables);
    engine->outputs = lami_fuzzy_allocate(builder, engine->output_count, sizeof *engine->outputs);
    if (!engine->variables || !engine->outputs) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        compile_variable(builder, index);
        if (!engine->variables[index].terms) {
            return false;
        }
    }
    for (uint32_t index = 0; index < engine->output_count && !has_given_up(builder); index++) {
        compile_output(builder, index);
    }
    return true;
}

lam_fuzzy_engine *lami_fuzzy_compile(const lam_fuzzy_engine_def *def, lam_arena *arena,
                                     lam_draft *draft, bool *named) {
    lami_fuzzy_builder builder = {def, NULL, arena, draft};
    lam_fuzzy_engine *engine = lami_fuzzy_allocate(&builder, 1, sizeof *engine);
    *named = check_outline(&builder);
    if (!engine || !*named) {
        return NULL;
    }
    *engine = (lam_fuzzy_engine){def->input_count, def->output_count, def->block_count};
    builder.engine = engine;
    if (!compile_variables(&builder) || !make_room_for_rules(&builder)) {
        return NULL;
    }
    for (uint32_t index = 0; index < def->block_count; index++) {
        compile_block(&builder, index);
    }
    builder.failed |= draft->failures > 0;
    for (uint32_t index = 0; index < def->block_count && !builder.failed; index++) {
        find_dependents(&builder, &engine->blocks[index]);
    }
    for (uint32_t index = 1; index < def->output_count; index++) {
        const lami_fuzzy_output *before = &engine->outputs[index - 1];
        engine->outputs[index].first_finding = before->first_finding + before->conclusion_count;
    }
    return builder.failed ? NULL : engine;
}

lam_fuzzy_engine *lam_fuzzy_engine_create(const lam_fuzzy_engine_def *def, lam_error *error) {
    if (!def) {
        lam_error_set(error, LAM_INVALID, "a fuzzy engine needs a definition");
        return NULL;
    }
    lam_draft own = {{def->allocator}};
    lam_draft *draft = def->draft ? def->draft : &own;
    lam_arena arena = {def->allocator};
    lam_fuzzy_engine *engine = lami_fuzzy_compile(def, &arena, draft, &(bool){false});
    if (engine) {
        engine->arena = arena;
    } else {
        lam_draft_error(draft, error);
        lam_arena_release(&arena);
    }
    lam_draft_release(&own);
    return engine;
}

void lam_fuzzy_engine_destroy(lam_fuzzy_engine *engine) {
    if (engine) {
        lam_arena arena = engine->arena;
        lam_arena_release(&arena);
    }
}
