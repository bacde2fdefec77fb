#include "parse.h"

#include <lamina/base/number.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char digits[] = "0123456789";

lam_status shell_parse_whole(const char *what, const char *text, uint64_t least, uint64_t most,
                             uint64_t *value, lam_error *error) {
    bool valid = *text && text[strspn(text, digits)] == '\0';
    uint64_t number = 0;
    for (const char *at = text; valid && *at; at++) {
        const uint64_t digit = (uint64_t)(*at - '0');
        valid = number <= (UINT64_MAX - digit) / 10;
        number = valid ? number * 10 + digit : 0;
    }
    if (!valid || number < least || number > most) {
        return lam_error_set(error, LAM_INVALID,
                             "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                             what, least, most, text);
    }
    *value = number;
    return LAM_OK;
}

/* NaN unless the text is a plain decimal number. */
static double read_decimal(const char *text) {
    double number = 0;
    const size_t used = lam_number_read(text, &number);
    return used > 0 && text[used] == '\0' ? number : (double)NAN;
}

static lam_word write_decimal(double value, int precision) {
    lam_word word;
    lam_format(word.text, sizeof word.text, "%.*g", precision, value);
    return word;
}

static lam_status refuse_number(const char *what, const char *text, const char *kind, double least,
                                double most, lam_error *error) {
    /* A bound such as 0.1 may have come by way of a float. */
    const int precision = least == floor(least) && most == floor(most) ? 10 : FLT_DIG;
    return lam_error_set(error, LAM_INVALID, "%s takes a %s from %s to %s, not '%s'%s", what, kind,
                         write_decimal(least, precision).text, write_decimal(most, precision).text,
                         text, strchr(text, ',') ? "; write it with no commas, as in 1250.5" : "");
}

lam_status shell_parse_number(const char *what, const char *text, double least, double most,
                              double *value, lam_error *error) {
    const double number = read_decimal(text);
    if (!(number >= least && number <= most)) {
        return refuse_number(what, text, "number", least, most, error);
    }
    *value = number;
    return LAM_OK;
}

const shell_setting *shell_setting_find(const shell_setting *list, uint32_t count, const char *name,
                                        lam_hint *hint) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(list[i].name, name) == 0) {
            return &list[i];
        }
        if (hint) {
            lam_hint_offer(hint, list[i].name);
        }
    }
    return NULL;
}

lam_word shell_choice(const char *choices, uint32_t index) {
    lam_word word = {""};
    while (lam_word_next(&choices, &word) && index > 0) {
        index--;
    }
    return word;
}

static bool find_word(const char *list, const char *text, uint32_t *index, lam_hint *hint) {
    lam_word word;
    for (*index = 0; lam_word_next(&list, &word); ++*index) {
        if (strcmp(word.text, text) == 0) {
            return true;
        }
        lam_hint_offer(hint, word.text);
    }
    return false;
}

static lam_status parse_choice(const shell_setting *setting, const char *what, const char *text,
                               void *place, lam_error *error) {
    const bool is_flag = setting->field.type == LAM_BOOL;
    lam_hint hint = {text};
    uint32_t index = 0;
    if (!find_word(is_flag ? "off on false true no yes 0 1" : setting->choices, text, &index,
                   &hint)) {
        return lam_error_set(error, LAM_INVALID, "%s takes %s, not '%s'%s", what,
                             shell_setting_range(setting).text, text,
                             is_flag ? "" : lam_hint_text(&hint));
    }
    if (is_flag) {
        *(bool *)place = index % 2 == 1;
    } else {
        memcpy(place, &index, sizeof index);
    }
    return LAM_OK;
}

lam_status shell_setting_parse(const shell_setting *setting, const char *what, const char *text,
                               void *settings, lam_error *error) {
    void *place = (uint8_t *)settings + setting->field.offset;
    if (setting->choices || setting->field.type == LAM_BOOL) {
        return parse_choice(setting, what, text, place, error);
    }
    const double number = read_decimal(text);
    if (setting->field.type == LAM_FLOAT) {
        /* Compared as floats, so that a bound such as 0.1f admits the text "0.1". */
        if (!(fabs(number) <= (double)FLT_MAX && (float)number >= (float)setting->least &&
              (float)number <= (float)setting->most)) {
            return refuse_number(what, text, "number", setting->least, setting->most, error);
        }
        *(float *)place = (float)number;
    } else if (!(number >= setting->least && number <= setting->most && number == floor(number))) {
        return refuse_number(what, text, "whole number", setting->least, setting->most, error);
    } else if (setting->field.type == LAM_INT) {
        *(int32_t *)place = (int32_t)number;
    } else {
        *(uint32_t *)place = (uint32_t)number;
    }
    return LAM_OK;
}

void shell_setting_turn(const shell_setting *setting, void *settings, bool forward) {
    void *place = (uint8_t *)settings + setting->field.offset;
    uint32_t count = 0, index = 0;
    lam_word word;
    for (const char *list = setting->choices; lam_word_next(&list, &word);) {
        count++;
    }
    memcpy(&index, place, sizeof index);
    index = forward ? (index + 1 < count ? index + 1 : 0) : (index > 0 ? index : count) - 1;
    memcpy(place, &index, sizeof index);
}

static lam_word write_float(float value) {
    int precision = FLT_DIG;
    while (precision < FLT_DECIMAL_DIG &&
           (float)read_decimal(write_decimal((double)value, precision).text) != value) {
        precision++;
    }
    return write_decimal((double)value, precision);
}

lam_word shell_setting_value(const shell_setting *setting, const void *settings) {
    const void *place = (const uint8_t *)settings + setting->field.offset;
    lam_word word = {""};
    if (setting->field.type == LAM_BOOL) {
        word = *(const bool *)place ? (lam_word){"on"} : (lam_word){"off"};
    } else if (setting->choices) {
        uint32_t index = 0;
        memcpy(&index, place, sizeof index);
        word = shell_choice(setting->choices, index);
    } else if (setting->field.type == LAM_FLOAT) {
        word = write_float(*(const float *)place);
    } else if (setting->field.type == LAM_INT) {
        snprintf(word.text, sizeof word.text, "%" PRId32, *(const int32_t *)place);
    } else {
        snprintf(word.text, sizeof word.text, "%" PRIu32, *(const uint32_t *)place);
    }
    return word;
}

lam_word shell_setting_range(const shell_setting *setting) {
    lam_word word = {"on|off"};
    if (setting->choices) {
        snprintf(word.text, sizeof word.text, "%s", setting->choices);
        for (char *space = strchr(word.text, ' '); space; space = strchr(space, ' ')) {
            *space = '|';
        }
    } else if (setting->field.type != LAM_BOOL) {
        const int precision = setting->field.type == LAM_FLOAT ? FLT_DIG : 10;
        snprintf(word.text, sizeof word.text, "%.32s to %.32s",
                 write_decimal(setting->least, precision).text,
                 write_decimal(setting->most, precision).text);
    }
    return word;
}
