/* Reads the sections of a FuzzyLite Language file into a definition. Rules and formulas stay text
 * until it is compiled.
 */
#include <lamina/techniques/decide/fll.h>

#include "fll_line.h"

#include <float.h>
#include <string.h>

/* Each in the order of its enum. */
static const char t_norms[] = "Minimum AlgebraicProduct BoundedDifference DrasticProduct "
                              "EinsteinProduct HamacherProduct NilpotentMinimum";
static const char s_norms[] = "Maximum AlgebraicSum BoundedSum DrasticSum EinsteinSum HamacherSum "
                              "NilpotentMaximum NormalizedSum UnboundedSum";
static const char defuzzifiers[] = "none Centroid Bisector SmallestOfMaximum MeanOfMaximum "
                                   "LargestOfMaximum WeightedAverage WeightedSum";
static const char inferences[] = "Automatic TakagiSugeno Tsukamoto";
static const char activations[] = "General First Last Highest Lowest Proportional Threshold";
static const char comparisons[] = ">= > <= < == !=";

typedef enum section {
    IN_ENGINE = 1,
    IN_INPUT = 2,
    IN_OUTPUT = 4,
    IN_BLOCK = 8,
    IN_UNKNOWN = 16, /* after a heading that was mistyped */
    IN_VARIABLE = IN_INPUT | IN_OUTPUT,
    ANYWHERE = IN_ENGINE | IN_VARIABLE | IN_BLOCK | IN_UNKNOWN,
} section;

/* Its lists have room for every line that could add to them, so nothing that is marked moves. */
typedef struct fll_reader {
    lam_fuzzy_engine_def *def;
    lam_fuzzy_variable_def *inputs;
    lam_fuzzy_output_def *outputs;
    lam_fuzzy_block_def *blocks;
    lam_fuzzy_term_def *next_term;
    const char **next_rule;

    section section;
    lam_fuzzy_variable_def *variable;
    lam_fuzzy_output_def *output;
    lam_fuzzy_block_def *block;
    bool has_aggregation;
    uint32_t keys_seen; /* in this section, a bit each */
} fll_reader;

/* ---- Sections ---- */

static void begin_section(fll_reader *reader, section next) {
    /* Where a weighted output has no aggregation, a rule about it gets the sum of its degrees. */
    if (reader->section == IN_OUTPUT && !reader->has_aggregation &&
        lami_fuzzy_is_weighted(reader->output->defuzzifier)) {
        reader->output->aggregation = LAM_FUZZY_UNBOUNDED_SUM;
    }
    reader->section = next;
    reader->has_aggregation = false;
    reader->keys_seen = 0;
}

static void read_words(fll_reader *reader, lami_fll_line *line) {
    (void)reader;
    line->rest = "";
}

static void read_engine(fll_reader *reader, lami_fll_line *line) {
    begin_section(reader, IN_ENGINE);
    read_words(reader, line);
}

static void begin_variable(fll_reader *reader, lami_fll_line *line,
                           lam_fuzzy_variable_def *variable) {
    lam_draft_mark(line->draft, variable, sizeof *variable, line->place);
    reader->variable = variable;
    variable->terms = reader->next_term;
    variable->name = lami_fll_name(line, "the variable's name");
    if (*line->rest) {
        lami_fll_fault(line, LAM_INVALID, "a variable's name is one word; join these with '_'");
    }
    variable->name = variable->name ? variable->name : "?";
}

static void read_input(fll_reader *reader, lami_fll_line *line) {
    begin_section(reader, IN_INPUT);
    begin_variable(reader, line, &reader->inputs[reader->def->input_count++]);
}

static void read_output(fll_reader *reader, lami_fll_line *line) {
    begin_section(reader, IN_OUTPUT);
    reader->output = &reader->outputs[reader->def->output_count++];
    lam_draft_mark(line->draft, reader->output, sizeof *reader->output, line->place);
    begin_variable(reader, line, &reader->output->variable);
}

static void read_block(fll_reader *reader, lami_fll_line *line) {
    begin_section(reader, IN_BLOCK);
    reader->block = &reader->blocks[reader->def->block_count++];
    reader->block->rules = reader->next_rule;
    lam_draft_mark(line->draft, reader->block, sizeof *reader->block, line->key_place);
    read_words(reader, line);
}

/* ---- Variables ---- */

static void read_enabled(fll_reader *reader, lami_fll_line *line) {
    *(reader->section == IN_BLOCK ? &reader->block->disabled : &reader->variable->disabled) =
        !lami_fll_truth(line);
}

static void read_range(fll_reader *reader, lami_fll_line *line) {
    lam_fuzzy_variable_def *variable = reader->variable;
    lam_draft_mark(line->draft, &variable->least, sizeof variable->least, line->place);
    variable->least = lami_fll_number(line);
    variable->most = lami_fll_number(line);
    if (line->failed) {
        variable->least = 0;
        variable->most = 1;
    }
}

static void read_lock_range(fll_reader *reader, lami_fll_line *line) {
    reader->variable->lock_range = lami_fll_truth(line);
}

static void read_height(lami_fll_line *line, lam_fuzzy_term_def *term) {
    const double height = *line->rest ? lami_fll_number(line) : 1;
    term->height = height == 0 ? DBL_MIN : height;
}

static void read_values(lami_fll_line *line, lam_fuzzy_term_def *term) {
    uint32_t count = lami_fll_count_words(line);
    count -= term->shape == LAM_FUZZY_DISCRETE ? count % 2 : 0;
    if (count > LAM_FUZZY_MAX_VALUES) {
        lami_fll_fault(line, LAM_LIMIT, "a term may have %d numbers at most", LAM_FUZZY_MAX_VALUES);
        return;
    }
    double *values = count > 0 ? lam_draft_allocate(line->draft, count, sizeof *values) : NULL;
    for (uint32_t index = 0; values && index < count; index++) {
        values[index] = lami_fll_number(line);
    }
    term->values = values;
    term->value_count = values ? count : 0;
    read_height(line, term);
}

static void read_parameters(lami_fll_line *line, lam_fuzzy_term_def *term) {
    const lami_fuzzy_shape_facts *shape = lami_fuzzy_shape(term->shape);
    lami_fll_line start = *line;
    const uint32_t count = lami_fll_count_words(line);
    for (uint32_t index = 0; index < count && index < shape->parameter_count; index++) {
        term->parameters[index] = lami_fll_number(line);
    }
    const bool has_height = term->shape != LAM_FUZZY_CONSTANT;
    if (has_height) {
        read_height(line, term);
    }
    if (!line->failed && (count < shape->parameter_count || *line->rest)) {
        lami_fll_fault(&start, LAM_INVALID, "a %s takes %u (%s)%s, but this has %u numbers",
                       shape->name, shape->parameter_count, shape->parameters,
                       has_height ? " and perhaps a height" : "", count);
        line->failed = true;
    }
}

static void read_term(fll_reader *reader, lami_fll_line *line) {
    const lam_place place = line->place;
    const char *name = lami_fll_name(line, "the term's name");
    if (!name) {
        return;
    }
    lam_fuzzy_term_def *term = reader->next_term++;
    reader->variable->term_count++;
    lam_draft_mark(line->draft, term, sizeof *term, place);
    *term = (lam_fuzzy_term_def){name, lami_fll_shape(line)};
    if (term->shape == LAM_FUZZY_FUNCTION) {
        term->formula = lami_fll_text(line);
    } else if (term->shape == LAM_FUZZY_DISCRETE || term->shape == LAM_FUZZY_LINEAR) {
        read_values(line, term);
    } else {
        read_parameters(line, term);
    }
    /* Its name stays, so that the rules which use it are not blamed as well. */
    if (line->failed) {
        *term = (lam_fuzzy_term_def){name, LAM_FUZZY_CONSTANT};
    }
}

/* ---- Outputs ---- */

static bool takes_none(lami_fll_line *line) {
    return !*line->rest || lami_fll_takes(line, "none");
}

static void read_aggregation(fll_reader *reader, lami_fll_line *line) {
    reader->has_aggregation = !takes_none(line);
    reader->output->aggregation =
        reader->has_aggregation ? lami_fll_choice(line, "S-norm", s_norms) : LAM_FUZZY_MAXIMUM;
}

static void read_defuzzifier(fll_reader *reader, lami_fll_line *line) {
    lam_fuzzy_output_def *output = reader->output;
    output->defuzzifier = takes_none(line) ? 0 : lami_fll_choice(line, "defuzzifier", defuzzifiers);
    if (!*line->rest || line->failed) {
        return;
    }
    lam_draft_mark(line->draft, &output->resolution, sizeof output->resolution, line->place);
    if (lami_fuzzy_is_weighted(output->defuzzifier)) {
        output->inference = lami_fll_choice(line, "type of defuzzifier", inferences);
        /* Up to version 6 the type is always written. */
        output->old_inverses = true;
    } else {
        output->resolution = lami_fll_count(line);
    }
}

static void read_default(fll_reader *reader, lami_fll_line *line) {
    reader->output->has_default = true;
    reader->output->default_value = lami_fll_number(line);
}

static void read_lock_previous(fll_reader *reader, lami_fll_line *line) {
    reader->output->lock_previous = lami_fll_truth(line);
}

/* ---- Rule blocks ---- */

static void read_conjunction(fll_reader *reader, lami_fll_line *line) {
    reader->block->conjunction = takes_none(line) ? 0 : lami_fll_choice(line, "T-norm", t_norms);
}

static void read_disjunction(fll_reader *reader, lami_fll_line *line) {
    reader->block->disjunction = takes_none(line) ? 0 : lami_fll_choice(line, "S-norm", s_norms);
}

static void read_implication(fll_reader *reader, lami_fll_line *line) {
    reader->block->implication = takes_none(line) ? 0 : lami_fll_choice(line, "T-norm", t_norms);
}

static void read_activation(fll_reader *reader, lami_fll_line *line) {
    /* Version 5 gives the implication under this key. */
    if (lami_fll_sees_choice(line, t_norms, &(uint32_t){0})) {
        read_implication(reader, line);
        return;
    }
    lam_fuzzy_block_def *block = reader->block;
    block->activation = takes_none(line) ? 0 : lami_fll_choice(line, "activation", activations);
    const lam_fuzzy_activation method = block->activation;
    if (!*line->rest || method == LAM_FUZZY_GENERAL || method == LAM_FUZZY_PROPORTIONAL) {
        return;
    }
    if (method == LAM_FUZZY_THRESHOLD) {
        block->comparison = lami_fll_choice(line, "comparison", comparisons);
        block->threshold = lami_fll_number(line);
        return;
    }
    block->count = lami_fll_count(line);
    if (*line->rest && (method == LAM_FUZZY_FIRST || method == LAM_FUZZY_LAST)) {
        block->threshold = lami_fll_number(line);
    }
}

static void read_rule(fll_reader *reader, lami_fll_line *line) {
    /* One that is commented out after its key is no rule. */
    if (*line->rest) {
        *reader->next_rule++ = lami_fll_text(line);
        reader->block->rule_count++;
    }
}

/* ---- Lines ---- */

typedef struct fll_key {
    const char *name;
    void (*read)(fll_reader *reader, lami_fll_line *line);
    section sections;
    bool repeats;
} fll_key;

static const fll_key keys[] = {
    {"Engine", read_engine, ANYWHERE, true},
    {"InputVariable", read_input, ANYWHERE, true},
    {"OutputVariable", read_output, ANYWHERE, true},
    {"RuleBlock", read_block, ANYWHERE, true},
    {"description", read_words, IN_ENGINE | IN_VARIABLE | IN_BLOCK, true},
    {"enabled", read_enabled, IN_VARIABLE | IN_BLOCK},
    {"range", read_range, IN_VARIABLE},
    {"lock-range", read_lock_range, IN_VARIABLE},
    {"term", read_term, IN_VARIABLE, true},
    {"aggregation", read_aggregation, IN_OUTPUT},
    {"accumulation", read_aggregation, IN_OUTPUT},
    {"defuzzifier", read_defuzzifier, IN_OUTPUT},
    {"default", read_default, IN_OUTPUT},
    {"lock-previous", read_lock_previous, IN_OUTPUT},
    {"lock-valid", read_lock_previous, IN_OUTPUT},
    {"conjunction", read_conjunction, IN_BLOCK},
    {"disjunction", read_disjunction, IN_BLOCK},
    {"implication", read_implication, IN_BLOCK},
    {"activation", read_activation, IN_BLOCK},
    {"rule", read_rule, IN_BLOCK, true},
};

static const fll_key *find_key(const char *name) {
    const size_t length = strlen(name);
    for (uint32_t index = 0; index < LAM_COUNT(keys); index++) {
        if (lami_is_keyword(name, length, keys[index].name)) {
            return &keys[index];
        }
    }
    return NULL;
}

static void report_key(fll_reader *reader, const lami_fll_line *line) {
    const lam_word typed = lami_fuzzy_word(line->key, strlen(line->key));
    if (!line->rest) {
        lam_draft_fault_at(line->draft, line->key_place, LAM_INVALID,
                           "expected 'key: value', but '%s' has no colon", typed.text);
        return;
    }
    lam_hint hint = {typed.text};
    for (uint32_t index = 0; index < LAM_COUNT(keys); index++) {
        lam_hint_offer(&hint, keys[index].name);
    }
    lam_draft_fault_at(line->draft, line->key_place, LAM_NOT_FOUND, "there is no key '%s'%s",
                       typed.text, lam_hint_text(&hint));
    if (strstr(lam_hint_text(&hint), "Variable'") || strstr(lam_hint_text(&hint), "Block'")) {
        begin_section(reader, IN_UNKNOWN);
    }
}

static void read_line(fll_reader *reader, lami_fll_line *line) {
    const fll_key *key = line->rest ? find_key(line->key) : NULL;
    if (!key) {
        report_key(reader, line);
        return;
    }
    if (!(key->sections & reader->section)) {
        if (reader->section != IN_UNKNOWN) {
            lam_draft_fault_at(line->draft, line->key_place, LAM_INVALID, "'%s' belongs under %s",
                               key->name,
                               key->sections & IN_INPUT    ? "an InputVariable or OutputVariable"
                               : key->sections & IN_OUTPUT ? "an OutputVariable"
                                                           : "a RuleBlock");
        }
        return;
    }
    const uint32_t bit = 1U << (key - keys);
    if (!key->repeats && (reader->keys_seen & bit)) {
        lam_draft_fault_at(line->draft, line->key_place, LAM_INVALID,
                           "'%s' is given twice in this section", key->name);
    }
    reader->keys_seen |= bit;
    key->read(reader, line);
    if (*line->rest) {
        lami_fll_fault(line, LAM_INVALID, "expected the line to end, but found '%s'",
                       lami_fuzzy_word(line->rest, strlen(line->rest)).text);
    }
}

/* Room for an item for each line with the key. */
static void *make_room(lam_draft *draft, const lami_fll_line *lines, uint32_t count,
                       const char *key, size_t size) {
    size_t items = 0;
    for (uint32_t index = 0; index < count; index++) {
        items += lami_is_keyword(lines[index].key, strlen(lines[index].key), key);
    }
    return lam_draft_allocate(draft, items, size);
}

lam_fuzzy_engine_def *lam_fll_read(lam_draft *draft, const lam_file *file) {
    uint32_t count = 0;
    lam_place origin = {0};
    lami_fll_line *lines = lami_fll_split(draft, file, &count, &origin);
    if (!lines) {
        return NULL;
    }
    fll_reader reader = {.section = IN_ENGINE};
    reader.def = lam_draft_allocate(draft, 1, sizeof *reader.def);
    reader.inputs = make_room(draft, lines, count, "InputVariable", sizeof *reader.inputs);
    reader.outputs = make_room(draft, lines, count, "OutputVariable", sizeof *reader.outputs);
    reader.blocks = make_room(draft, lines, count, "RuleBlock", sizeof *reader.blocks);
    reader.next_term = make_room(draft, lines, count, "term", sizeof *reader.next_term);
    reader.next_rule = make_room(draft, lines, count, "rule", sizeof *reader.next_rule);
    if (draft->out_of_memory) {
        return NULL;
    }
    *reader.def = (lam_fuzzy_engine_def){reader.inputs, 0, reader.outputs,         0,
                                         reader.blocks, 0, draft->arena.allocator, draft};
    lam_draft_mark(draft, reader.def, sizeof *reader.def, origin);
    for (uint32_t index = 0; index < count && draft->failures <= LAM_MAX_FAULTS; index++) {
        read_line(&reader, &lines[index]);
    }
    begin_section(&reader, IN_ENGINE);
    return draft->out_of_memory ? NULL : reader.def;
}

bool lam_fll_check(lam_draft *draft, const lam_file *file) {
    const uint32_t before = draft->failures;
    const lam_fuzzy_engine_def *def = lam_fll_read(draft, file);
    if (def) {
        lam_fuzzy_engine_destroy(lam_fuzzy_engine_create(def, NULL));
    }
    return def && draft->failures == before;
}

lam_fuzzy_engine *lam_fuzzy_engine_from_fll(const lam_file *file, const lam_allocator *allocator,
                                            lam_error *error) {
    lam_draft draft = {{allocator ? *allocator : (lam_allocator){0}}};
    const lam_fuzzy_engine_def *def = lam_fll_read(&draft, file);
    lam_fuzzy_engine *engine = def ? lam_fuzzy_engine_create(def, NULL) : NULL;
    if (!engine) {
        lam_draft_error(&draft, error);
    }
    lam_draft_release(&draft);
    return engine;
}
