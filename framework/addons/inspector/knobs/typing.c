/* A knob's value to and from text. */
#include "bank.h"

#include <lamina/base/number.h>
#include <lamina/base/text.h>

#include <string.h>

static const char digits[] = "0123456789";

static lam_word write_number(double value, bool is_float) {
    lam_word word;
    const bool is_plain = value == floor(value) && fabs(value) < 1e15;
    lam_format(word.text, sizeof word.text, "%.0f", is_plain ? value + 0.0 : 0);
    for (int precision = FLT_DIG; !is_plain && precision <= DBL_DECIMAL_DIG; precision++) {
        double read = 0;
        lam_format(word.text, sizeof word.text, "%.*g", precision, value);
        lam_number_read(word.text, &read);
        if (is_float && fabs(read) <= (double)FLT_MAX ? (float)read == (float)value
                                                      : read == value) {
            break;
        }
    }
    return word;
}

lam_word lami_knob_write(const lam_knob_def *def, double value) {
    if (def->type == LAM_BOOL) {
        return value != 0 ? (lam_word){"true"} : (lam_word){"false"};
    }
    const char *list = def->kind == LAM_KNOB_CHOICE ? def->choices : NULL;
    lam_word word;
    for (uint32_t index = 0; lam_word_next(&list, &word); index++) {
        if (index == value) {
            return word;
        }
    }
    return write_number(value, def->type == LAM_FLOAT && fabs(value) <= (double)FLT_MAX);
}

static lam_status refuse(const lam_knob_def *def, const char *text, const char *advice,
                         lam_error *error) {
    if (def->kind == LAM_KNOB_CHOICE || def->type == LAM_BOOL) {
        return lam_error_set(error, LAM_INVALID, "%s takes one of '%s', not '%s'", def->name,
                             def->type == LAM_BOOL ? "true false" : def->choices, text);
    }
    char range[2 * sizeof(lam_word) + 16] = "";
    const bool is_float = def->type == LAM_FLOAT;
    const lam_word least = write_number(def->least, is_float);
    if (def->most < (double)FLT_MAX) {
        lam_format(range, sizeof range, " from %s to %s", least.text,
                   write_number(def->most, is_float).text);
    } else if (def->least > -(double)FLT_MAX) {
        lam_format(range, sizeof range, " of at least %s", least.text);
    }
    return lam_error_set(error, LAM_INVALID, "%s takes a %snumber%s, not '%s'%s", def->name,
                         lami_knob_is_whole(def) ? "whole " : "", range, text, advice);
}

/* Floats are compared as floats, so that a bound of 0.1f admits 0.1. */
static bool fits(const lam_knob_def *def, double value) {
    if (def->type == LAM_FLOAT) {
        return fabs(value) <= (double)FLT_MAX && (float)value >= (float)def->least &&
               (float)value <= (float)def->most;
    }
    return value >= def->least && value <= def->most &&
           (def->type == LAM_DOUBLE || value == floor(value));
}

lam_status lami_knob_check(const lam_knob_def *def, double value, lam_error *error) {
    return fits(def, value) ? LAM_OK : refuse(def, write_number(value, false).text, "", error);
}

/* Takes off the spaces round it, and makes a typeset minus plain. */
static lam_word tidy(const char *text) {
    static const char minus[] = "\xe2\x88\x92";
    while (lam_text_space(text) > 0) {
        text += lam_text_space(text);
    }
    const bool has_minus = strncmp(text, minus, strlen(minus)) == 0;
    lam_word word;
    lam_format(word.text, sizeof word.text, "%s%s", has_minus ? "-" : "",
               text + (has_minus ? strlen(minus) : 0));
    size_t end = 0;
    for (size_t at = 0; word.text[at];) {
        const size_t space = lam_text_space(word.text + at);
        at += space > 0 ? space : 1;
        end = space > 0 ? end : at;
    }
    word.text[end] = '\0';
    return word;
}

static bool may_mark_thousands(const char *text) {
    text += *text == '-' || *text == '+';
    const size_t lead = strspn(text, digits);
    return lead >= 1 && lead <= 3 && *text != '0' && text[lead] == ',' &&
           strspn(text + lead + 1, digits) == 3 && text[lead + 4] == '\0';
}

static double read_word(const lam_knob_def *def, const char *text) {
    bool truth = false;
    if (def->type == LAM_BOOL) {
        return lam_value_to_truth(&(lam_value){LAM_VALUE_SCALAR, .text = text}, &truth)
                   ? (double)truth
                   : (double)NAN;
    }
    const char *list = def->choices;
    lam_word word;
    for (uint32_t index = 0; lam_word_next(&list, &word); index++) {
        if (strcmp(word.text, text) == 0) {
            return index;
        }
    }
    return (double)NAN;
}

lam_status lami_knob_read(const lam_knob_def *def, const char *text, bool takes_comma,
                          double *value, lam_error *error) {
    const lam_word typed = tidy(text);
    lam_word plain = typed;
    char *comma = strchr(plain.text, ',');
    const char *advice = "";
    double number = (double)NAN;
    if (def->kind == LAM_KNOB_CHOICE || def->type == LAM_BOOL) {
        number = read_word(def, typed.text);
    } else if (comma && !takes_comma) {
        advice = "; write it with no commas, as in 1250.5";
    } else if (may_mark_thousands(typed.text)) {
        advice = "; that comma could mark decimals or thousands, so write a point or leave it out";
    } else if (strlen(text) <= LAM_NAME_LENGTH) {
        if (comma) {
            *comma = '.';
        }
        const size_t used = lam_number_read(plain.text, &number);
        number = used > 0 && plain.text[used] == '\0' ? number : (double)NAN;
    }
    if (!fits(def, number)) {
        return refuse(def, typed.text, advice, error);
    }
    *value = number;
    return LAM_OK;
}
