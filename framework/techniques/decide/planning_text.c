/* Reading lists of conditions and effects, such as "armed, gold >= 200". */
#include "planning_model.h"
#include "words.h"

#include <lamina/base/number.h>

#include <math.h>
#include <string.h>

#define SPACES " \t\r\n"

enum {
    MOST_CLAUSES = 2 * LAM_PLAN_MAX_FACTS /* in a list: enough to bound each fact on both sides */
};

/* One item. A bare or negated name has no sign, and a value of 1 or 0. */
typedef struct clause {
    const char *at;
    uint32_t fact;
    char sign[3];
    int32_t value;
} clause;

typedef struct list_reader {
    lam_compiler *compiler;
    plan_model *model;
    const char *at;
    uint32_t clauses;
    uint16_t conditions[2 * MOST_CLAUSES]; /* an action's needs, and its spending */
    uint32_t count;
} list_reader;

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static bool is_name_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
           letter == '.' || is_digit(letter) || (unsigned char)letter >= 0x80;
}

static bool is_word(const char *text, const char *word) {
    return strcmp(text, word) == 0;
}

static bool is_keyword(const char *text, const char *word) {
    return lami_is_keyword(text, strlen(text), word);
}

static lam_word take_word(list_reader *reader) {
    lam_word word = {""};
    for (size_t length = 0; is_name_letter(*reader->at); reader->at++) {
        if (length + 1 < sizeof word.text) {
            word.text[length++] = *reader->at;
        }
    }
    return word;
}

static bool refuse(list_reader *reader, const char *about, const char *message) {
    lam_compiler_fault(reader->compiler, about, LAM_INVALID, "%s (at \"%.24s\")", message, about);
    return false;
}

static bool read_number(list_reader *reader, clause *item) {
    const char *begin = reader->at;
    double number = 0;
    reader->at += lam_number_read(begin, &number);
    if (reader->at == begin || is_name_letter(*reader->at)) {
        return refuse(reader, begin, "expected a whole number, or one of the fact's values");
    }
    if (*reader->at == ',' && is_digit(reader->at[1])) {
        return refuse(reader, begin,
                      "write a whole number, with no decimal comma and none between thousands");
    }
    if (number != floor(number)) {
        return refuse(reader, begin,
                      "plans count in whole numbers; scale the fact in its 'sense', or make the "
                      "comparison a fact of its own");
    }
    if (fabs(number) > LAM_PLAN_MAX_VALUE) {
        return refuse(reader, begin, "a number must be from -1000000000 to 1000000000");
    }
    reader->model->facts[item->fact].is_number = true;
    item->value = (int32_t)number;
    return true;
}

static bool begins_word(const char *text) {
    return is_name_letter(*text) && !is_digit(*text) && *text != '.';
}

static bool read_literal(list_reader *reader, clause *item) {
    const char *begin = reader->at;
    if (!begins_word(begin)) {
        return read_number(reader, item);
    }
    const plan_fact *fact = &reader->model->facts[item->fact];
    const lam_word typed = take_word(reader);
    lam_hint hint = {typed.text};
    const char *values = fact->values;
    item->value = 0;
    for (lam_word word; lam_word_next(&values, &word); item->value++) {
        if (is_word(word.text, typed.text)) {
            return true;
        }
        lam_hint_offer(&hint, word.text);
    }
    bool truth = false;
    if (lam_value_to_truth(&(lam_value){LAM_VALUE_SCALAR, .text = typed.text}, &truth)) {
        item->value = truth;
        return true;
    }
    lam_compiler_fault(reader->compiler, begin, LAM_NOT_FOUND, "'%s' has no value '%s'%s",
                       fact->name, typed.text,
                       *fact->values ? lam_hint_text(&hint) : "; give a whole number");
    return false;
}

/* A value may be a parameter of a subtree around the plan. */
static bool read_value(list_reader *reader, clause *item) {
    const char *begin = reader->at;
    const lam_word typed = take_word(reader);
    const char *argument = lam_compiler_resolve(reader->compiler, typed.text);
    if (!begins_word(begin) || is_word(argument, typed.text)) {
        reader->at = begin;
        return read_literal(reader, item);
    }
    list_reader inner = {reader->compiler, reader->model, argument};
    return read_literal(&inner, item) &&
           (!*inner.at || refuse(reader, argument, "a plan takes only a whole number or a value"));
}

static bool find_fact(list_reader *reader, const char *name, clause *item) {
    const plan_model *model = reader->model;
    for (item->fact = 0; item->fact < model->fact_count; item->fact++) {
        if (is_word(model->facts[item->fact].name, name)) {
            model->facts[item->fact].is_used = true;
            return true;
        }
    }
    if (is_keyword(name, "or") || *item->at == '|') {
        return refuse(
            reader, item->at,
            "there is no 'or' here; write two actions or methods, or put it in a 'sense'");
    }
    if (!*name) {
        return refuse(reader, item->at, "expected the name of a fact");
    }
    lam_hint hint = {name};
    for (uint32_t i = 0; i < model->fact_count; i++) {
        lam_hint_offer(&hint, model->facts[i].name);
    }
    lam_compiler_fault(reader->compiler, item->at, LAM_NOT_FOUND,
                       "there is no fact '%s' in the plan's 'state'%s", name, lam_hint_text(&hint));
    return false;
}

/* False at the end of the list, and after a fault. */
static bool read_clause(list_reader *reader, clause *item) {
    bool negated = false;
    lam_word word;
    for (;;) {
        reader->at += strspn(reader->at, SPACES ",&");
        *item = (clause){reader->at};
        word = take_word(reader);
        const bool is_mark = *item->at == '!';
        if (!is_mark && !is_keyword(word.text, "not") && !is_keyword(word.text, "and")) {
            break;
        }
        reader->at += is_mark;
        negated = negated != !is_keyword(word.text, "and");
    }
    if ((!*item->at && !negated) || !find_fact(reader, word.text, item)) {
        return false;
    }
    if (++reader->clauses > MOST_CLAUSES) {
        return refuse(reader, item->at, "a list has at most 128 items");
    }
    reader->at += strspn(reader->at, SPACES);
    const bool begins_next = reader->at[0] == '!' && reader->at[1] != '=';
    if (begins_next || strspn(reader->at, "<>=!+-") == 0) {
        item->value = !negated;
        return true;
    }
    if (negated) {
        return refuse(reader, item->at, "'not' goes with a bare name; turn the comparison round");
    }
    const size_t length = reader->at[1] == '=' ? 2 : 1;
    memcpy(item->sign, reader->at, length);
    reader->at += length + strspn(reader->at + length, SPACES);
    return read_value(reader, item);
}

static void add_condition(list_reader *reader, const char *about, plan_condition wanted) {
    plan_model *model = reader->model;
    uint32_t index = 0;
    for (; index < model->condition_count; index++) {
        const plan_condition *known = &model->conditions[index];
        if (known->fact == wanted.fact && known->low == wanted.low && known->high == wanted.high &&
            known->outside == wanted.outside) {
            break;
        }
    }
    if (index == LAM_PLAN_MAX_CONDITIONS) {
        lam_compiler_fault(reader->compiler, about, LAM_LIMIT,
                           "it passes the limit of %d different conditions",
                           LAM_PLAN_MAX_CONDITIONS);
        return;
    }
    const plan_fact *fact = &model->facts[wanted.fact];
    const bool overlaps = wanted.high >= fact->least && wanted.low <= fact->most;
    if (!overlaps && !wanted.outside) {
        lam_compiler_fault(reader->compiler, about, LAM_INVALID,
                           "this can never be met, as '%s' is never %s %d", fact->name,
                           wanted.low > fact->most ? "above" : "below",
                           wanted.low > fact->most ? fact->most : fact->least);
        return;
    }
    model->conditions[index] = wanted;
    model->condition_count += index == model->condition_count;
    reader->conditions[reader->count++] = (uint16_t)index;
}

static void read_conditions(list_reader *reader) {
    for (clause item; read_clause(reader, &item);) {
        plan_condition condition = {item.value, item.value, item.fact};
        const bool is_strict = item.sign[1] == '\0';
        if (!*item.sign) {
            condition = (plan_condition){0, 0, item.fact, item.value != 0};
        } else if (*item.sign == '<') {
            condition = (plan_condition){INT32_MIN, item.value - is_strict, item.fact};
        } else if (*item.sign == '>') {
            condition = (plan_condition){item.value + is_strict, INT32_MAX, item.fact};
        } else if (is_word(item.sign, "!=")) {
            condition.outside = true;
        } else if (!is_word(item.sign, "==")) {
            refuse(reader, item.at, "a condition compares with ==, !=, <, <=, > or >=");
            continue;
        }
        add_condition(reader, item.at, condition);
    }
}

static bool make_effect(list_reader *reader, const clause *item, plan_effect *effect) {
    plan_fact *fact = &reader->model->facts[item->fact];
    if (!*item->sign || is_word(item->sign, "=")) {
        *effect = (plan_effect){item->fact, PLAN_SETS, item->value};
        return (item->value >= fact->least && item->value <= fact->most) ||
               refuse(reader, item->at, "this value is outside the fact's bounds");
    }
    const bool spends = is_word(item->sign, "-=");
    if (!spends && !is_word(item->sign, "+=")) {
        return refuse(reader, item->at, "an effect changes a fact with =, += or -=");
    }
    if (item->value == 0 || item->value > LAM_PLAN_MAX_AMOUNT ||
        item->value < (spends ? 0 : -LAM_PLAN_MAX_AMOUNT)) {
        return refuse(reader, item->at,
                      "an amount must be from 1 to 1000000, or after += negative");
    }
    fact->is_number = true;
    *effect = (plan_effect){item->fact, PLAN_ADDS, item->value};
    if (spends) {
        *effect = (plan_effect){item->fact, PLAN_SPENDS, -item->value};
        add_condition(reader, item->at,
                      (plan_condition){fact->least + item->value, INT32_MAX, item->fact});
    }
    return true;
}

static const void *keep(lam_compiler *compiler, const void *items, uint32_t *count, size_t size) {
    void *copy = lam_compiler_allocate(compiler, *count, size);
    *count = copy ? *count : 0;
    return copy ? memcpy(copy, items, *count * size) : NULL;
}

static plan_needs keep_needs(list_reader *reader) {
    const uint16_t *kept = keep(reader->compiler, reader->conditions, &reader->count, sizeof *kept);
    return (plan_needs){kept, reader->count};
}

plan_needs lami_plan_read_needs(lam_compiler *compiler, plan_model *model, const char *text) {
    list_reader reader = {compiler, model, text ? text : ""};
    read_conditions(&reader);
    return keep_needs(&reader);
}

void lami_plan_read_action(lam_compiler *compiler, plan_model *model, const lam_plan_action *def,
                           plan_action *action) {
    list_reader reader = {compiler, model, def->needs ? def->needs : ""};
    read_conditions(&reader);
    reader.at = def->gives ? def->gives : "";
    reader.clauses = 0;
    plan_effect effects[LAM_PLAN_MAX_FACTS];
    for (clause item; read_clause(&reader, &item);) {
        if (plan_has(action->touches, item.fact)) {
            refuse(&reader, item.at, "the action changes this fact twice; give one effect");
        } else if (make_effect(&reader, &item, &effects[action->effect_count])) {
            action->touches |= plan_bit(item.fact);
            action->effect_count++;
        }
    }
    action->needs = keep_needs(&reader);
    action->effects = keep(compiler, effects, &action->effect_count, sizeof *effects);
}
