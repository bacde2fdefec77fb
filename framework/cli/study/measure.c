/* Measures: the library's expressions, over the JSON that a game prints. */
#include "study.h"

#include <lamina/base/number.h>
#include <lamina/techniques/decide/expression.h>

#include <ctype.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_KEYS = LAM_EXPRESSION_LENGTH / 2 + 1, /* that one expression can name */
};

/* ---- Reading ---- */

/* The next of `signs` outside parentheses and quotes, or the text's end. */
static const char *next_sign(const char *text, const char *signs) {
    int depth = 0;
    char quote = '\0';
    for (; *text; text++) {
        if (quote || *text == '\'' || *text == '"') {
            quote = (char)(!quote ? *text : *text == quote ? '\0' : quote);
        } else if (*text == '(' || *text == ')') {
            depth += *text == '(' ? 1 : -1;
        } else if (depth == 0 && strchr(signs, *text)) {
            break;
        }
    }
    return text;
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '.' || (byte & 0x80);
}

static bool begins_with_word(const char *text, const char *word) {
    for (; *word && tolower((unsigned char)*text) == *word; word++) {
        text++;
    }
    return !*word && !is_word_byte(*text);
}

/* Whether a + or - joins two terms, and is neither a sign nor within a number such as 1e-3. */
static bool joins_terms(const char *text, const char *sign) {
    const char *before = sign;
    while (before > text && isspace((unsigned char)before[-1])) {
        before--;
    }
    if (before == text || strchr("*/+-", before[-1])) {
        return false;
    }
    while (before > text && is_word_byte(before[-1])) {
        before--;
    }
    double number;
    return before == sign || before + lam_number_read(before, &number) <= sign;
}

/* Whether `and`, `or` or `not` stands outside all parentheses. */
static bool has_logic(const char *text) {
    static const char signs[] = "&|!aAoOnN";
    for (const char *at = next_sign(text, signs); *at; at = next_sign(at + 1, signs)) {
        const bool is_sign = *at == '&' || *at == '|' || (*at == '!' && at[1] != '=');
        if (is_sign || ((at == text || !is_word_byte(at[-1])) &&
                        (begins_with_word(at, "and") || begins_with_word(at, "or") ||
                         begins_with_word(at, "not")))) {
            return true;
        }
    }
    return false;
}

static bool is_product(const char *text) {
    for (const char *at = next_sign(text, "+-"); *at; at = next_sign(at + 1, "+-")) {
        if (joins_terms(text, at)) {
            return false;
        }
    }
    return !has_logic(text) && !*next_sign(text, "<>=%");
}

/* Appends a product's factors to what stands above the line and below it. */
static void split_factors(const char *text, lam_writer *above, lam_writer *below) {
    for (bool divides = false; *text;) {
        const char *end = next_sign(text, "*/");
        const char *start = text + strspn(text, " ");
        char inner[LAM_EXPRESSION_LENGTH + 1] = "";
        if (*start == '(' && !divides) {
            /* A factor in parentheses may itself be a quotient. */
            const char *close = end - 1;
            while (*close == ' ') {
                close--;
            }
            lam_format(inner, sizeof inner, "%.*s", (int)(close - start - 1), start + 1);
        }
        if (*inner && is_product(inner)) {
            split_factors(inner, above, below);
        } else {
            lam_writer *side = divides ? below : above;
            lam_write_text(side, "%s%.*s", side->size > 0 ? "*" : "", (int)(end - text), text);
        }
        divides = *end == '/';
        text = *end ? end + 1 : end;
    }
}

static lam_status find_anything(void *user, const char *path, lam_field *found, lam_error *error) {
    (void)user;
    (void)error;
    *found = (lam_field){path, LAM_STRUCT, 0, sizeof(double)};
    return LAM_OK;
}

static bool check_syntax(lam_draft *draft, const char *text, lam_place place) {
    lam_expression_spot spot = {0};
    lam_error error;
    const lam_expression *expression = lam_expression_compile(
        text, &(lam_scope){.find = find_anything, .spot = &spot}, &draft->arena, &error);
    if (!expression) {
        const bool has_spot = spot.reason.status != LAM_OK;
        place.column += has_spot ? lam_expression_column(text, spot.at) - 1 : 0;
        lam_draft_fault_at(draft, place, error.status, "%s",
                           has_spot ? spot.reason.message : error.message);
        return false;
    }
    uint32_t inputs = 0;
    lam_expression_inputs(expression, &inputs);
    if (inputs == 0) {
        lam_draft_fault_at(draft, place, LAM_INVALID, "'%s' names none of the game's results",
                           text);
    }
    return inputs > 0;
}

/* Leaves the left side as its text. */
static bool read_bound(lam_draft *draft, lam_place place, study_measure *measure) {
    const char *sign = next_sign(measure->text, "<>");
    const char *number = *sign && sign[1] == '=' ? sign + 2 + strspn(sign + 2, " ") : "";
    if (!*number || lam_number_read(number, &measure->bound) != strlen(number) ||
        !isfinite(measure->bound) || has_logic(measure->text)) {
        lam_draft_fault_at(draft, place, LAM_INVALID,
                           "a requirement is one measure, then >= or <=, then a number, as in "
                           "'hits >= 20' or 'won >= 0.9'");
        return false;
    }
    measure->sign = *sign == '>' ? 1 : -1;
    while (sign > measure->text && sign[-1] == ' ') {
        sign--;
    }
    measure->text = lam_draft_copy(draft, measure->text, (size_t)(sign - measure->text));
    return measure->text != NULL;
}

void study_read_measure(lam_draft *draft, const lam_value *source, bool is_requirement,
                        study_measure *measure) {
    if (source->kind != LAM_VALUE_SCALAR) {
        lam_draft_fault_at(draft, source->place, LAM_INVALID,
                           "expected an expression, but found %s",
                           lam_value_kind_text(source->kind));
        return;
    }
    char *text = lam_draft_copy(draft, source->text, strlen(source->text));
    if (!text) {
        return;
    }
    /* It may have been written over several lines. */
    for (char *at = text + strlen(text); at-- > text;) {
        if (isspace((unsigned char)*at)) {
            *at = at[1] ? ' ' : '\0';
        }
    }
    measure->text = text;
    if ((is_requirement && !read_bound(draft, source->place, measure)) ||
        !check_syntax(draft, measure->text, source->place)) {
        return;
    }
    lam_writer above = {0};
    lam_writer below = {0};
    if (is_product(measure->text)) {
        split_factors(measure->text, &above, &below);
    }
    measure->above = measure->text;
    if (above.failed || below.failed) {
        lam_draft_fault_at(draft, source->place, LAM_NO_MEMORY, "out of memory");
    } else if (below.size > 0) {
        measure->above = lam_draft_copy(draft, (const char *)above.bytes, above.size);
        measure->below = lam_draft_copy(draft, (const char *)below.bytes, below.size);
    }
    lam_writer_release(&above);
    lam_writer_release(&below);
}

/* ---- Taking samples. Only a result tells its keys' types, so each compiles the measure anew ----
 */

typedef union slot {
    double number;
    lam_name name;
} slot;

typedef struct result {
    json_t *root;
    slot slots[MOST_KEYS];
    uint32_t slot_count;
    lam_error lack; /* why a key could not be used */
} result;

static void tell_missing(json_t *object, const char *path, const char *part, lam_error *error) {
    char typed[LAM_NAME_LENGTH + 1];
    lam_format(typed, sizeof typed, "%.*s", (int)strcspn(part, ".["), part);
    lam_hint hint = {typed};
    lam_writer keys = {0};
    for (void *item = json_object_iter(object); item; item = json_object_iter_next(object, item)) {
        lam_hint_offer(&hint, json_object_iter_key(item));
        lam_write_text(&keys, "%s%s", keys.size > 0 ? ", " : "; it has ",
                       json_object_iter_key(item));
    }
    const char *help = lam_hint_text(&hint);
    lam_error_set(error, LAM_NOT_FOUND, "the game's JSON has no '%s'%s", path,
                  *help || keys.size == 0 ? help : (const char *)keys.bytes);
    lam_writer_release(&keys);
}

/* A key may itself hold dots. */
static json_t *follow(json_t *found, const char *path, lam_error *error) {
    for (const char *part = path; *part; part += *part == '.') {
        json_t *next = json_object_get(found, part);
        size_t length = strlen(part);
        if (!next && *part == '[') {
            next = json_array_get(found, strtoul(part + 1, NULL, 10));
            length = strcspn(part, "]");
            length += part[length] == ']';
        } else if (!next) {
            char key[LAM_NAME_LENGTH + 1];
            length = strcspn(part, ".[");
            lam_format(key, sizeof key, "%.*s", (int)length, part);
            next = json_object_get(found, key);
        }
        if (!next) {
            tell_missing(found, path, part, error);
            return NULL;
        }
        found = next;
        part += length;
    }
    return found;
}

static lam_status find_key(void *user, const char *path, lam_field *field, lam_error *error) {
    result *game = user;
    const json_t *found = follow(game->root, path, &game->lack);
    if (found && (json_is_object(found) || json_is_array(found))) {
        lam_error_set(&game->lack, LAM_NOT_FOUND, "'%s' holds several values; name one, as in %s%s",
                      path, path, json_is_array(found) ? "[0]" : ".KEY");
    } else if (found && game->slot_count < MOST_KEYS) {
        slot *kept = &game->slots[game->slot_count];
        *field = (lam_field){path, LAM_DOUBLE, game->slot_count++ * (uint32_t)sizeof(slot),
                             sizeof(double)};
        if (json_is_string(found)) {
            field->type = LAM_NAME;
            field->size = sizeof(lam_name);
            kept->name = lam_name_of(json_string_value(found));
        } else if (json_is_null(found)) {
            /* It passes for any type: NaN as a number, and equal to no text. */
            field->type = LAM_STRUCT;
            memset(kept, 0xff, sizeof *kept);
        } else {
            kept->number = json_is_true(found) ? 1 : json_number_value(found);
        }
        return LAM_OK;
    }
    return lam_error_set(error, LAM_NOT_FOUND, "%s", game->lack.message);
}

static lam_status evaluate(result *game, const char *text, double *number, lam_error *error) {
    lam_arena arena = {0};
    game->slot_count = 0;
    game->lack.status = LAM_OK;
    const lam_expression *expression =
        lam_expression_compile(text, &(lam_scope){.find = find_key, .user = game}, &arena, error);
    lam_status status = expression ? LAM_OK : LAM_NOT_FOUND;
    if (expression) {
        uint32_t count = 0;
        const lam_field *inputs = lam_expression_inputs(expression, &count);
        *number = (double)lam_expression_value(expression, game->slots);
        if (count == 1 && inputs[0].type == LAM_NAME && !strpbrk(text, "'\"")) {
            status = lam_error_set(error, LAM_NOT_FOUND,
                                   "'%s' is a text in the game's JSON; compare it, as in %s == 'x'",
                                   inputs[0].name, inputs[0].name);
        } else if (!isfinite(*number)) {
            status = lam_error_set(error, LAM_INVALID,
                                   "'%s' is no number: a key is null, or it divides by zero", text);
        }
    } else if (game->lack.status != LAM_OK) {
        *error = game->lack;
    }
    lam_arena_release(&arena);
    return status;
}

static json_t *json_of(const char *text) {
    const lam_value scalar = {LAM_VALUE_SCALAR, .text = text};
    double number;
    if (lam_value_to_number(&scalar, &number)) {
        return json_real(number);
    }
    const bool is_true = strcmp(text, "true") == 0;
    return is_true || strcmp(text, "false") == 0 ? json_boolean(is_true) : json_string(text);
}

/* Adds `case`, whose keys have no dashes before them. Those that only other cases have are null. */
static void add_case(json_t *root, const study *studied, const study_case *played) {
    json_t *object = json_object();
    for (const study_case *one = studied->cases; one < studied->cases + studied->case_count;
         one++) {
        for (uint32_t i = 0; i < one->count; i++) {
            const char *key = one->keys[i] + strspn(one->keys[i], "-");
            if (one == played || !json_object_get(object, key)) {
                json_object_set_new(object, key,
                                    one == played ? json_of(one->texts[i]) : json_null());
            }
        }
    }
    if (json_object_size(object) > 0) {
        json_object_set(root, "case", object);
    }
    json_decref(object);
}

lam_status study_take_samples(const study *studied, const study_case *played, const char *json,
                              study_sample *samples, lam_error *error) {
    const study_measure *measures = studied->measures;
    json_error_t fault;
    result game = {json_loads(json, JSON_DECODE_INT_AS_REAL, &fault)};
    lam_status status =
        game.root ? LAM_OK : lam_error_set(error, LAM_BAD_DATA, "bad JSON: %s", fault.text);
    add_case(game.root, studied, played);
    for (uint32_t i = 0; i < studied->measure_count && status == LAM_OK; i++) {
        samples[i].below = 1;
        status = evaluate(&game, measures[i].above, &samples[i].above, error);
        if (status == LAM_OK && measures[i].below) {
            status = evaluate(&game, measures[i].below, &samples[i].below, error);
        }
    }
    json_decref(game.root);
    return status;
}
