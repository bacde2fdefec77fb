/* Runs an engine: the degree of each clause, then the rules, then each output. */
#include "fuzzy_logic_engine.h"

#include "../bits.h"

#include <string.h>

/* Only as much of it is touched as the engine needs. */
typedef struct engine_run {
    const lam_fuzzy_engine *engine;
    lami_fuzzy_witness *witness;
    void *user;
    uint32_t zero_count;
    uint32_t finding_counts[LAM_FUZZY_MAX_VARIABLES];
    double values[2 * LAM_FUZZY_MAX_VARIABLES];
    double clauses[LAM_FUZZY_MAX_CLAUSES]; /* the degrees of those about inputs */
    uint16_t zeros[LAM_FUZZY_MAX_CLAUSES]; /* which of these are 0 */
    double degrees[LAM_FUZZY_MAX_CONCLUSIONS];
    uint16_t conclusions[LAM_FUZZY_MAX_CONCLUSIONS];
    double ranked[LAM_FUZZY_MAX_CONCLUSIONS]; /* of each rule, where a block compares them */
} engine_run;

static double clamped(const lami_fuzzy_variable *variable, double value) {
    return value < variable->least  ? variable->least
           : value > variable->most ? variable->most
                                    : value;
}

static lami_fuzzy_findings findings_of(const engine_run *run, uint32_t output) {
    const uint32_t first = run->engine->outputs[output].first_finding;
    return (lami_fuzzy_findings){&run->degrees[first], &run->conclusions[first],
                                 run->finding_counts[output]};
}

/* ---- Conditions ---- */

static void weigh_clauses(engine_run *run) {
    const lam_fuzzy_engine *engine = run->engine;
    uint32_t zero_count = 0;
    for (uint32_t index = 0; index < engine->clause_count; index++) {
        const lami_fuzzy_clause *clause = &engine->clauses[index];
        double degree = 0;
        if (clause->variable < engine->input_count &&
            !engine->variables[clause->variable].disabled) {
            if (clause->term) {
                degree =
                    lami_fuzzy_membership(clause->term, run->values[clause->variable], run->values);
            }
            degree = lami_fuzzy_hedged(clause->hedges, degree);
        }
        run->clauses[index] = degree;
        if (degree == 0) {
            run->zeros[zero_count++] = (uint16_t)index;
        }
    }
    run->zero_count = zero_count;
}

/* A clause about an output holds as far as the rules before it have concluded the term. */
static double clause_degree(const engine_run *run, uint32_t index) {
    const lam_fuzzy_engine *engine = run->engine;
    const lami_fuzzy_clause *clause = &engine->clauses[index];
    if (clause->variable < engine->input_count || engine->variables[clause->variable].disabled) {
        return run->clauses[index];
    }
    const uint32_t output = clause->variable - engine->input_count;
    const lami_fuzzy_findings findings = findings_of(run, output);
    double degree = 0;
    for (uint32_t found = 0; found < findings.count; found++) {
        if (engine->conclusions[findings.conclusions[found]].term == clause->term) {
            degree =
                lami_fuzzy_or(engine->outputs[output].aggregation, degree, findings.degrees[found]);
        }
    }
    return lami_fuzzy_hedged(clause->hedges, degree);
}

static double condition_degree(const engine_run *run, const lam_fuzzy_block_def *settings,
                               const lami_fuzzy_rule *rule) {
    /* Each level of parentheses can leave an `or` and an `and` waiting. */
    double waiting[2 * (LAM_FUZZY_DEPTH + 2)];
    uint32_t count = 0;
    double latest = 0;
    for (uint32_t index = 0; index < rule->step_count; index++) {
        const uint32_t step = rule->steps[index];
        if (step < LAMI_FUZZY_STEP_AND) {
            waiting[count++] = latest;
            latest = clause_degree(run, step);
        } else if (count > 0) {
            const double left = waiting[--count];
            latest = step == LAMI_FUZZY_STEP_AND
                         ? lami_fuzzy_and(settings->conjunction, left, latest)
                         : lami_fuzzy_or(settings->disjunction, left, latest);
        }
    }
    return latest;
}

static inline double rule_degree(const engine_run *run, const lam_fuzzy_block_def *settings,
                                 const lami_fuzzy_rule *rule) {
    if (!rule->plain) {
        return rule->weight * condition_degree(run, settings, rule);
    }
    double degree = run->clauses[rule->steps[0]];
    for (uint32_t index = 1; index < rule->step_count; index++) {
        degree = lami_fuzzy_and(settings->conjunction, degree, run->clauses[rule->steps[index]]);
    }
    return rule->weight * degree;
}

/* ---- Rules ---- */

static bool is_above_zero(double degree) {
    return degree >= LAMI_FUZZY_TOLERANCE;
}

static inline void fire(engine_run *run, const lami_fuzzy_rule *rule, double degree) {
    const lam_fuzzy_engine *engine = run->engine;
    if (!is_above_zero(degree)) {
        return;
    }
    if (run->witness) {
        run->witness(run->user, (uint32_t)(rule - engine->rules), degree);
    }
    const uint32_t end = rule->first_conclusion + rule->conclusion_count;
    for (uint32_t index = rule->first_conclusion; index < end; index++) {
        const lami_fuzzy_conclusion *conclusion = &engine->conclusions[index];
        /* The language lets a hedge carry on to the rule's later conclusions. */
        degree = lami_fuzzy_hedged(conclusion->hedges, degree);
        const uint32_t found = engine->outputs[conclusion->output].first_finding +
                               run->finding_counts[conclusion->output]++;
        run->degrees[found] = degree;
        run->conclusions[found] = (uint16_t)index;
    }
}

/* Most clauses are 0 at any moment, and with them most rules, which are struck out 64 at a time. */
static void fire_all(engine_run *run, const lami_fuzzy_block *block) {
    const lami_fuzzy_rule *rules = &run->engine->rules[block->first_rule];
    const uint64_t *dependents = block->dependents;
    for (uint32_t first = 0; first < block->settings.rule_count; first += LAMI_FUZZY_WORD_BITS) {
        const uint32_t left = block->settings.rule_count - first;
        uint64_t live = left < LAMI_FUZZY_WORD_BITS ? (UINT64_C(1) << left) - 1 : UINT64_MAX;
        if (dependents) {
            for (uint32_t index = 0; index < run->zero_count; index++) {
                live &= ~dependents[run->zeros[index]];
            }
            dependents += run->engine->clause_count;
        }
        for (; live != 0; live &= live - 1) {
            const lami_fuzzy_rule *rule = &rules[first + (uint32_t)lowest_bit(live)];
            fire(run, rule, rule_degree(run, &block->settings, rule));
        }
    }
}

static bool passes(lam_fuzzy_comparison comparison, double degree, double threshold) {
    switch (comparison) {
    case LAM_FUZZY_AT_LEAST:
        return lami_fuzzy_at_most(threshold, degree);
    case LAM_FUZZY_ABOVE:
        return lami_fuzzy_below(threshold, degree);
    case LAM_FUZZY_AT_MOST:
        return lami_fuzzy_at_most(degree, threshold);
    case LAM_FUZZY_BELOW:
        return lami_fuzzy_below(degree, threshold);
    default:
        return lami_fuzzy_same(degree, threshold) == (comparison == LAM_FUZZY_EQUAL);
    }
}

static void fire_passing(engine_run *run, const lami_fuzzy_block *block) {
    const lam_fuzzy_block_def *settings = &block->settings;
    const bool counted = settings->activation != LAM_FUZZY_THRESHOLD;
    const lam_fuzzy_comparison comparison = counted ? LAM_FUZZY_AT_LEAST : settings->comparison;
    uint32_t left = counted ? settings->count : settings->rule_count;
    for (uint32_t step = 0; step < settings->rule_count && left > 0; step++) {
        const uint32_t index =
            settings->activation == LAM_FUZZY_LAST ? settings->rule_count - 1 - step : step;
        const lami_fuzzy_rule *rule = &run->engine->rules[block->first_rule + index];
        const double degree = rule_degree(run, settings, rule);
        if (is_above_zero(degree) && passes(comparison, degree, settings->threshold)) {
            fire(run, rule, degree);
            left--;
        }
    }
}

static void fire_compared(engine_run *run, const lami_fuzzy_block *block) {
    const lam_fuzzy_block_def *settings = &block->settings;
    const lami_fuzzy_rule *rules = &run->engine->rules[block->first_rule];
    const uint32_t count = settings->rule_count;
    double sum = 0;
    for (uint32_t index = 0; index < count; index++) {
        run->ranked[index] = rule_degree(run, settings, &rules[index]);
        sum += run->ranked[index];
    }
    if (settings->activation == LAM_FUZZY_PROPORTIONAL) {
        for (uint32_t index = 0; index < count; index++) {
            fire(run, &rules[index], run->ranked[index] / sum);
        }
        return;
    }
    const double sign = settings->activation == LAM_FUZZY_HIGHEST ? 1 : -1;
    for (uint32_t fired = 0; fired < settings->count; fired++) {
        uint32_t best = count;
        for (uint32_t index = 0; index < count; index++) {
            if (is_above_zero(run->ranked[index]) &&
                (best == count || sign * run->ranked[index] > sign * run->ranked[best])) {
                best = index;
            }
        }
        if (best == count) {
            return;
        }
        fire(run, &rules[best], run->ranked[best]);
        run->ranked[best] = 0;
    }
}

static void run_block(engine_run *run, const lami_fuzzy_block *block) {
    switch (block->settings.activation) {
    case LAM_FUZZY_GENERAL:
        fire_all(run, block);
        break;
    case LAM_FUZZY_FIRST:
    case LAM_FUZZY_LAST:
    case LAM_FUZZY_THRESHOLD:
        fire_passing(run, block);
        break;
    default:
        fire_compared(run, block);
    }
}

/* ---- The whole ---- */

static double settle(const engine_run *run, uint32_t index, lam_fuzzy_memory *memory) {
    const lam_fuzzy_engine *engine = run->engine;
    const lami_fuzzy_output *output = &engine->outputs[index];
    const lami_fuzzy_findings findings = findings_of(run, index);
    const lami_fuzzy_variable *variable = &engine->variables[engine->input_count + index];
    double value = output->default_value;
    if (variable->disabled) {
        value = LAMI_FUZZY_UNDEFINED;
    } else if (findings.count > 0) {
        value = lami_fuzzy_defuzzify(engine, output, &findings, run->values);
    } else if (output->lock_previous && memory && memory->known) {
        value = memory->value;
    }
    value = clamped(variable, value);
    if (memory) {
        memory->fresh = isfinite(value);
        if (memory->fresh) {
            memory->value = value;
            memory->known = true;
        }
    }
    return value;
}

void lami_fuzzy_run(const lam_fuzzy_engine *engine, const double *inputs, double *outputs,
                    lam_fuzzy_memory *memory, lami_fuzzy_witness *witness, void *user) {
    engine_run run;
    run.engine = engine;
    run.witness = witness;
    run.user = user;
    for (uint32_t index = 0; index < engine->input_count; index++) {
        run.values[index] = clamped(&engine->variables[index], inputs[index]);
    }
    /* A formula that names an output which is not settled yet gets the last run's. */
    double *settled = &run.values[engine->input_count];
    const uint32_t output_count = engine->output_count;
    for (uint32_t index = 0; index < output_count; index++) {
        settled[index] = memory && memory[index].fresh ? memory[index].value : LAMI_FUZZY_UNDEFINED;
        run.finding_counts[index] = 0;
    }
    weigh_clauses(&run);
    for (uint32_t index = 0; index < engine->block_count; index++) {
        if (!engine->blocks[index].settings.disabled) {
            run_block(&run, &engine->blocks[index]);
        }
    }
    for (uint32_t index = 0; index < output_count; index++) {
        settled[index] = settle(&run, index, memory ? &memory[index] : NULL);
        outputs[index] = settled[index];
    }
}

void lam_fuzzy_engine_run(const lam_fuzzy_engine *engine, const double *inputs, double *outputs,
                          lam_fuzzy_memory *memory) {
    lami_fuzzy_run(engine, inputs, outputs, memory, NULL, NULL);
}

typedef struct explanation {
    const lam_fuzzy_engine *engine;
    lam_writer *text;
} explanation;

static void write_rule(void *user, uint32_t rule, double degree) {
    const explanation *to = user;
    lam_write_text(to->text, "%.3f %s\n", degree, to->engine->rules[rule].text);
}

void lam_fuzzy_engine_explain(const lam_fuzzy_engine *engine, const double *inputs,
                              const lam_fuzzy_memory *memory, lam_writer *text) {
    lam_fuzzy_memory copy[LAM_FUZZY_MAX_VARIABLES] = {{0}};
    double outputs[LAM_FUZZY_MAX_VARIABLES];
    if (memory) {
        memcpy(copy, memory, engine->output_count * sizeof *memory);
    }
    lami_fuzzy_run(engine, inputs, outputs, copy, write_rule, &(explanation){engine, text});
}

const lam_table *lam_fuzzy_memory_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_fuzzy_memory, value, LAM_DOUBLE),
        LAM_FIELD(lam_fuzzy_memory, known, LAM_BOOL),
        LAM_FIELD(lam_fuzzy_memory, fresh, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(lam_fuzzy_memory, fields);
    return &table;
}

uint32_t lam_fuzzy_input_count(const lam_fuzzy_engine *engine) {
    return engine->input_count;
}

uint32_t lam_fuzzy_output_count(const lam_fuzzy_engine *engine) {
    return engine->output_count;
}

const char *lam_fuzzy_input_name(const lam_fuzzy_engine *engine, uint32_t index) {
    return index < engine->input_count ? engine->variables[index].name : NULL;
}

const char *lam_fuzzy_output_name(const lam_fuzzy_engine *engine, uint32_t index) {
    return index < engine->output_count ? engine->variables[engine->input_count + index].name
                                        : NULL;
}
