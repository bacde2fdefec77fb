/* What a run found: in words, in JSON, and as an override file. */
#include "run.h"

#include <lamina/base/number.h>
#include <lamina/base/text.h>

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char *const FAILURES[STUDY_FAILURE_KINDS][2] = {
    {"refused", "exited with an error"},
    {"crashed", "crashed"},
    {"hung", "hung"},
    {"mute", "printed no JSON"},
    {"unmeasured", "gave no measure"},
};

const char *study_verdict_text(study_verdict verdict) {
    static const char *const texts[] = {
        "The tuned values are better than the game's own.",
        "The tuned values are no better than the game's own, as far as these games can tell.",
        "The tuned values are worse than the game's own.",
        "The tuned values miss a requirement.",
    };
    return texts[verdict];
}

void study_write_goal(const study *studied, lam_writer *text) {
    const study_measure *goal = &studied->measures[0];
    if (goal->sign == 0) {
        lam_write_text(text, "%s near %g", goal->text, goal->bound);
    } else {
        lam_write_text(text, "%s %s", goal->sign > 0 ? "highest" : "lowest", goal->text);
    }
}

/* As both JSON and YAML read it. */
static void write_quoted(lam_writer *text, const char *word) {
    lam_write_text(text, "\"");
    for (; *word; word++) {
        if ((unsigned char)*word < ' ' || *word == 0x7f) {
            lam_write_text(text, "\\u%04x", (unsigned)*word);
        } else {
            lam_write_text(text, "%s%c", *word == '"' || *word == '\\' ? "\\" : "", *word);
        }
    }
    lam_write_text(text, "\"");
}

/* ---- Words ---- */

/* With the decimals that the interval's width calls for. */
static void write_estimate(lam_writer *text, study_estimate estimate) {
    if (isnan(estimate.value)) {
        lam_write_text(text, "none: it divides by zero");
        return;
    }
    int decimals = 0;
    for (double width = estimate.high - estimate.low; width > 0 && width < 10; decimals++) {
        width *= 10;
    }
    if (isnan(estimate.low)) {
        lam_write_text(text, "%.6g (too few games for an interval)", estimate.value);
    } else if (estimate.low == estimate.high || decimals > 7 || fabs(estimate.value) > 1e12) {
        lam_write_text(text, "%.7g (%.7g to %.7g)", estimate.value, estimate.low, estimate.high);
    } else {
        lam_write_text(text, "%.*f (%.*f to %.*f)", decimals, estimate.value, decimals,
                       estimate.low, decimals, estimate.high);
    }
}

static void write_row(lam_writer *text, const char *margin, const char *name,
                      study_estimate estimate) {
    lam_write_text(text, "%s  %-12s", margin, name);
    write_estimate(text, estimate);
    lam_write_text(text, "\n");
}

static bool is_met(const study_measure *rule, study_estimate estimate) {
    return rule->sign * (estimate.value - rule->bound) >= 0;
}

static void write_judgement(const study *studied, const study_result *result, const char *margin,
                            lam_writer *text) {
    lam_write_text(text, "%sGoal: ", margin);
    study_write_goal(studied, text);
    lam_write_text(text, ". On %u fresh seeds, with 95%% confidence intervals:\n",
                   studied->plan.judging);
    write_row(text, margin, "tuned", result->tuned[0]);
    write_row(text, margin, "game's own", result->own[0]);
    write_row(text, margin, "difference", result->difference);
    for (uint32_t i = 1; i < studied->measure_count; i++) {
        const study_measure *rule = &studied->measures[i];
        const study_estimate tuned = result->tuned[i];
        const bool is_close = tuned.low <= rule->bound && rule->bound <= tuned.high;
        lam_write_text(text, "%sRequired: %s %s %g. It is %s%s:\n", margin, rule->text,
                       rule->sign > 0 ? ">=" : "<=", rule->bound,
                       is_met(rule, tuned) ? "met" : "missed",
                       is_close ? ", by a margin that chance could explain" : "");
        write_row(text, margin, "tuned", tuned);
        write_row(text, margin, "game's own", result->own[i]);
    }
    lam_write_text(text, "%s%s\n", margin,
                   isnan(result->own[0].value) && result->verdict != STUDY_UNFIT
                       ? "The game's own values give no measure to compare with."
                       : study_verdict_text(result->verdict));
    const study_measure *goal = &studied->measures[0];
    if (goal->sign == 0) {
        const bool misses =
            result->tuned[0].low > goal->bound || result->tuned[0].high < goal->bound;
        lam_write_text(text, "%sThe target lies %s their interval.\n", margin,
                       misses ? "outside" : "within");
    }
    if (result->tuned_failures > 0 || result->own_failures > 0) {
        lam_write_text(text,
                       "%sOf %u games each, %u failed with them and %u with the game's own.\n",
                       margin, studied->plan.judging * studied->case_count, result->tuned_failures,
                       result->own_failures);
    }
}

static void write_values(const study *studied, const study_result *result, lam_writer *text) {
    uint32_t width = 0;
    for (uint32_t i = 0; i < studied->value_count; i++) {
        const uint32_t own =
            lam_text_columns(studied->values[i].key, strlen(studied->values[i].key));
        width = own > width ? own : width;
    }
    for (uint32_t i = 0; i < studied->value_count; i++) {
        const study_value *value = &studied->values[i];
        const char *end = study_value_end(value, result->winner[i]);
        char room[STUDY_NUMBER_LENGTH];
        lam_write_text(text, "  %s%*s  %s", value->key,
                       (int)(width - lam_text_columns(value->key, strlen(value->key))), "",
                       study_value_text(value, result->winner[i], room));
        if (end) {
            lam_write_text(text, "  (at the %s end of its range: a wider one may do better)", end);
        }
        lam_write_text(text, "\n");
    }
}

void study_write_summary(const study_run *run, const study_result *result, lam_writer *text) {
    lam_write_text(text, "Tuned in %u trials:\n", run->progress.done);
    write_values(run->study, result, text);
    write_judgement(run->study, result, "", text);
    if (!result->has_effect) {
        lam_write_text(text, "All candidates measured the same. Does the game use these keys, and "
                             "is each text in the measure spelt as it prints it?\n");
    }
    if (run->progress.failed == 0) {
        return;
    }
    lam_write_text(text, "%u trial%s failed", run->progress.failed,
                   run->progress.failed == 1 ? "" : "s");
    const char *joint = ":";
    for (uint32_t kind = 0; kind < STUDY_FAILURE_KINDS; kind++) {
        if (run->failures[kind] > 0) {
            lam_write_text(text, "%s %u %s", joint, run->failures[kind], FAILURES[kind][1]);
            joint = ",";
        }
    }
    lam_write_text(text, ". The first: %s\n", result->why);
}

/* ---- The override file ---- */

/* Quoted, unless any reader of YAML takes it for this text, or for the number that it is. */
static void write_yaml_word(lam_writer *text, const char *word) {
    bool truth;
    double number;
    const lam_value scalar = {LAM_VALUE_SCALAR, .text = word};
    bool is_plain = (isalpha((unsigned char)*word) || *word == '_') &&
                    !lam_value_to_truth(&scalar, &truth) && strcmp(word, "null") != 0 &&
                    strcmp(word, "Null") != 0 && strcmp(word, "NULL") != 0;
    for (const char *at = word; *at; at++) {
        is_plain &= isalnum((unsigned char)*at) || strchr("_.-/", *at);
    }
    if (is_plain || (*word && lam_number_read(word, &number) == strlen(word))) {
        lam_write_text(text, "%s", word);
    } else {
        write_quoted(text, word);
    }
}

void study_write_overrides(const study *studied, const study_result *result, const char *command,
                           lam_writer *text) {
    lam_write_text(text, STUDY_OVERRIDES_HEADING "\n#   %s\n", command);
    write_judgement(studied, result, "# ", text);
    for (uint32_t i = 0; i < studied->value_count; i++) {
        const study_value *value = &studied->values[i];
        char room[STUDY_NUMBER_LENGTH];
        const char *chosen = study_value_text(value, result->winner[i], room);
        write_yaml_word(text, value->key);
        lam_write_text(text, ": ");
        if (value->is_truth) {
            lam_write_text(text, "%s", chosen);
        } else {
            write_yaml_word(text, chosen);
        }
        lam_write_text(text, "\n");
    }
}

/* ---- JSON ---- */

static void write_json_estimate(lam_writer *text, const char *key, study_estimate estimate) {
    static const char *const names[] = {"value", "low", "high"};
    const double numbers[] = {estimate.value, estimate.low, estimate.high};
    lam_write_text(text, ", \"%s\": {", key);
    for (size_t i = 0; i < LAM_COUNT(names); i++) {
        lam_write_text(text, "%s\"%s\": ", i > 0 ? ", " : "", names[i]);
        if (isfinite(numbers[i])) {
            lam_write_text(text, "%.9g", numbers[i]);
        } else {
            lam_write_text(text, "null");
        }
    }
    lam_write_text(text, "}");
}

static void write_json_values(const study *studied, const study_result *result, lam_writer *text) {
    lam_write_text(text, "\"values\": {");
    for (uint32_t i = 0; i < studied->value_count; i++) {
        const study_value *value = &studied->values[i];
        char room[STUDY_NUMBER_LENGTH];
        const char *chosen = study_value_text(value, result->winner[i], room);
        lam_write_text(text, "%s", i > 0 ? ", " : "");
        write_quoted(text, value->key);
        lam_write_text(text, ": ");
        if (value->choices.count > 0 && !value->is_truth) {
            write_quoted(text, chosen);
        } else {
            lam_write_text(text, "%s", chosen);
        }
    }
    lam_write_text(text, "}, \"at_end\": {");
    const char *joint = "";
    for (uint32_t i = 0; i < studied->value_count; i++) {
        const char *end = study_value_end(&studied->values[i], result->winner[i]);
        if (end) {
            lam_write_text(text, "%s", joint);
            write_quoted(text, studied->values[i].key);
            lam_write_text(text, ": \"%s\"", end);
            joint = ", ";
        }
    }
    lam_write_text(text, "}");
}

static void write_json_measure(const study *studied, const study_result *result, uint32_t index,
                               lam_writer *text) {
    lam_write_text(text, "\"measure\": ");
    write_quoted(text, studied->measures[index].text);
    write_json_estimate(text, "tuned", result->tuned[index]);
    write_json_estimate(text, "own", result->own[index]);
}

void study_write_json(const study_run *run, const study_result *result, lam_writer *text) {
    static const char *const verdicts[] = {"better", "no_better", "worse", "unfit"};
    const study *studied = run->study;
    lam_write_text(text, "{");
    write_json_values(studied, result, text);
    lam_write_text(text, ", \"verdict\": \"%s\", \"has_effect\": %s, ", verdicts[result->verdict],
                   result->has_effect ? "true" : "false");
    write_json_measure(studied, result, 0, text);
    write_json_estimate(text, "difference", result->difference);
    lam_write_text(text, ", \"requirements\": [");
    for (uint32_t i = 1; i < studied->measure_count; i++) {
        lam_write_text(text, "%s{", i > 1 ? ", " : "");
        write_json_measure(studied, result, i, text);
        lam_write_text(text, ", \"met\": %s}",
                       is_met(&studied->measures[i], result->tuned[i]) ? "true" : "false");
    }
    lam_write_text(text,
                   "], \"seed\": %u, \"generations\": %u, \"judging\": {\"seeds\": %u, "
                   "\"tuned_failed\": %u, \"own_failed\": %u}, \"trials\": %u, \"failed\": %u, "
                   "\"failures\": {",
                   studied->seed, studied->plan.generations, studied->plan.judging,
                   result->tuned_failures, result->own_failures, run->progress.done,
                   run->progress.failed);
    for (uint32_t kind = 0; kind < STUDY_FAILURE_KINDS; kind++) {
        lam_write_text(text, "%s\"%s\": %u", kind > 0 ? ", " : "", FAILURES[kind][0],
                       run->failures[kind]);
    }
    lam_write_text(text, "}}\n");
}
