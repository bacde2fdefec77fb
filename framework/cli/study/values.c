/* The values of a study, and how genes stand for them. A number with even steps is a gene of whole
 * steps, any other a gene from 0 to 1, so a range keeps its precision wherever it lies. */
#include "study.h"

#include <lamina/base/number.h>
#include <lamina/base/precise.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_COUNTED_STEPS = 100000, /* more are searched as a real number, then rounded */
    LOG_DIGITS = 4,              /* significant, of a number on a log scale */
};

static const double LARGEST = 1e12;
static const double FINEST = 1e-12; /* of a step or a range, as a share of the range's ends */
static const double SLACK = 1e-6;   /* of a step, so that 0.3 is three steps of 0.1 */
static const float END_SHARE = 0.02f;

typedef struct value_def {
    const lam_value *from, *to, *step, *start; /* read as doubles, which forms lack */
    bool log, whole, truth;
    study_words choices;
} value_def;

static const lam_setting value_settings[] = {
    {LAM_SETTING(value_def, from, LAM_SET_VALUE)},
    {LAM_SETTING(value_def, to, LAM_SET_VALUE)},
    {LAM_SETTING(value_def, step, LAM_SET_VALUE)},
    {LAM_SETTING(value_def, start, LAM_SET_VALUE)},
    {LAM_SETTING(value_def, log, LAM_SET_BOOL)},
    {LAM_SETTING(value_def, whole, LAM_SET_BOOL)},
    {LAM_SETTING(value_def, truth, LAM_SET_BOOL)},
    {LAM_SETTING_LIST("choices", value_def, choices.items, choices.count, LAM_SET_TEXT)},
};
static const lam_form value_form = {LAM_FORM("value", value_def, value_settings)};

static bool read_number(lam_draft *draft, const lam_value *source, bool is_whole, double *number) {
    if (source && (!lam_value_to_number(source, number) || fabs(*number) > LARGEST ||
                   (is_whole && *number != floor(*number)))) {
        lam_draft_fault_at(draft, source->place, LAM_INVALID,
                           "expected a %snumber from -1e12 to 1e12, but found '%s'",
                           is_whole ? "whole " : "",
                           source->text ? source->text : lam_value_kind_text(source->kind));
        return false;
    }
    return true;
}

static void read_range(lam_draft *draft, lam_place place, const value_def *def,
                       study_value *value) {
    if (!def->from || !def->to) {
        lam_draft_fault_at(draft, place, LAM_INVALID,
                           "'%s' needs 'from' and 'to', or 'choices', or the word 'truth'",
                           value->key);
        return;
    }
    value->is_log = def->log;
    value->step = def->whole ? 1 : 0;
    if (!read_number(draft, def->from, def->whole, &value->from) ||
        !read_number(draft, def->to, def->whole, &value->to) ||
        !read_number(draft, def->step, def->whole, &value->step) ||
        !read_number(draft, def->start, def->whole, &value->start)) {
        return;
    }
    const double finest = FINEST * fmax(FINEST, fmax(fabs(value->from), fabs(value->to)));
    const double width = value->to - value->from;
    if (width <= finest) {
        lam_draft_fault_at(draft, def->to->place, LAM_INVALID,
                           "the range of '%s' must end above its beginning, %s", value->key,
                           def->from->text);
    } else if (def->step && (value->step < finest || width / value->step < 1 - SLACK)) {
        lam_draft_fault_at(draft, def->step->place, LAM_INVALID,
                           "'step' must be above 0, and at most the range's width, %g", width);
    } else if (def->log && value->from < FINEST) {
        lam_draft_fault_at(draft, def->from->place, LAM_INVALID,
                           "a log scale must begin above 0, at 1e-12 or more");
    } else if (def->start && (value->start < value->from || value->start > value->to)) {
        lam_draft_fault_at(draft, def->start->place, LAM_INVALID,
                           "'start' is %s, but must be from %s to %s", def->start->text,
                           def->from->text, def->to->text);
    }
}

static void read_first_choice(lam_draft *draft, const lam_value *start, study_value *value) {
    bool truth;
    if (value->is_truth && lam_value_to_truth(start, &truth)) {
        value->start = truth;
        return;
    }
    lam_hint hint = {start->text ? start->text : ""};
    for (uint32_t i = 0; i < value->choices.count; i++) {
        if (strcmp(value->choices.items[i], hint.typed) == 0) {
            value->start = i;
            return;
        }
        lam_hint_offer(&hint, value->choices.items[i]);
    }
    lam_draft_fault_at(draft, start->place, LAM_INVALID, "'start' is none of the choices of '%s'%s",
                       value->key, lam_hint_text(&hint));
}

static void read_choices(lam_draft *draft, lam_place place, const value_def *def,
                         study_value *value) {
    static const char *const truths[] = {"false", "true"};
    value->is_truth = def->truth;
    value->choices = def->truth ? (study_words){truths, LAM_COUNT(truths)} : def->choices;
    if (def->from || def->to || def->step || def->log || def->whole ||
        (def->truth && def->choices.count > 0)) {
        lam_draft_fault_at(draft, place, LAM_INVALID,
                           "'%s' can be a range, a truth or a choice, but only one", value->key);
    } else if (value->choices.count < 2) {
        lam_draft_fault_at(draft, place, LAM_INVALID, "'%s' needs two choices or more", value->key);
    } else if (def->start) {
        read_first_choice(draft, def->start, value);
    }
}

void study_read_value(lam_draft *draft, const lam_value *source, study_value *value) {
    *value = (study_value){source->key, .start = (double)NAN};
    value_def def = {.truth = source->text && strcmp(source->text, "truth") == 0};
    if (source->kind == LAM_VALUE_LIST && source->count == 2 &&
        lam_value_to_number(&source->items[0], &value->from)) {
        def.from = &source->items[0];
        def.to = &source->items[1];
    } else if (source->kind == LAM_VALUE_MAP && !lam_form_read(draft, source, &value_form, &def)) {
        return;
    }
    if (def.truth || def.choices.count > 0) {
        read_choices(draft, source->key_place, &def, value);
    } else {
        read_range(draft, source->key_place, &def, value);
    }
}

static double step_count(const study_value *value) {
    return floor((value->to - value->from) / value->step + SLACK);
}

static bool counts_steps(const study_value *value) {
    return value->step > 0 && !value->is_log && step_count(value) <= MOST_COUNTED_STEPS;
}

lam_gene_range study_gene_range(const study_value *value) {
    if (value->choices.count > 0) {
        return (lam_gene_range){0, (float)(value->choices.count - 1), 1, true};
    }
    return counts_steps(value) ? (lam_gene_range){0, (float)step_count(value), 1}
                               : (lam_gene_range){0, 1};
}

float study_first_gene(const study_value *value) {
    const lam_gene_range range = study_gene_range(value);
    if (isnan(value->start)) {
        return range.step > 0 ? floorf(range.most / 2) : 0.5f;
    }
    if (value->choices.count > 0) {
        return (float)value->start;
    }
    if (counts_steps(value)) {
        return fminf(range.most, (float)round((value->start - value->from) / value->step));
    }
    return (float)(value->is_log ? lam_precise_log(value->start / value->from) /
                                       lam_precise_log(value->to / value->from)
                                 : (value->start - value->from) / (value->to - value->from));
}

/* The power of ten that is `digits` places into a number. */
static double last_place(double number, int digits) {
    return lam_precise_pow(10, floor(lam_precise_log10(number) + SLACK) + 1 - digits);
}

static double number_of(const study_value *value, double gene) {
    if (counts_steps(value)) {
        return value->from + gene * value->step;
    }
    const double width = value->to - value->from;
    const double number = value->is_log
                              ? value->from * lam_precise_pow(value->to / value->from, gene)
                              : value->from + gene * width;
    if (value->step > 0) {
        return value->from +
               value->step * fmin(round((number - value->from) / value->step), step_count(value));
    }
    const double unit = last_place(value->is_log ? fmin(number, width) : width, LOG_DIGITS);
    return fmin(fmax(round(number / unit) * unit, value->from), value->to);
}

const char *study_value_text(const study_value *value, float gene, char room[STUDY_NUMBER_LENGTH]) {
    if (value->choices.count > 0) {
        return value->choices.items[(uint32_t)gene];
    }
    /* Steps that pass through zero miss it by a rounding error. */
    const double number = number_of(value, (double)gene);
    const bool is_zero = number == 0 || (!value->is_log && fabs(number) < SLACK * value->step);
    lam_format(room, STUDY_NUMBER_LENGTH, "%.13g", is_zero ? 0 : number);
    return room;
}

const char *study_value_end(const study_value *value, float gene) {
    const lam_gene_range range = study_gene_range(value);
    if (value->choices.count > 0 || (range.step > 0 && range.most < 2)) {
        return NULL;
    }
    const double number = number_of(value, (double)gene);
    if (number <= number_of(value, 0) || gene <= END_SHARE * range.most) {
        return "lower";
    }
    return number >= number_of(value, (double)range.most) || gene >= (1 - END_SHARE) * range.most
               ? "upper"
               : NULL;
}
