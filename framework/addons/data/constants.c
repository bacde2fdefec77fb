/* Replacing `$name` with what it stands for. */
#include "resolve.h"

#include <lamina/base/number.h>
#include <lamina/techniques/decide/expression.h>

#include <string.h>

enum {
    MAX_CHAIN = 32,      /* constants that are defined by each other */
    MAX_USES = 64,       /* of constants in one text, whose places are kept */
    KEYS_A_LOOKUP = 128, /* that a search may pass for the cost of one value */
};

typedef struct expander {
    lam_draft *draft;
    const lam_value *own;
    const lami_constants *given;
    const lam_value *chain[MAX_CHAIN]; /* the constants being put in */
    uint32_t chain_length;
    uint32_t depth;
    uint32_t weight;
    bool stopped;
    uint32_t guesses; /* at constants that are unknown */
} expander;

/* A `$name` or `${name}` in a text. */
typedef struct reference {
    lam_word name;
    size_t length; /* of all of it; 0 if this dollar sign begins none */
} reference;

static lam_value expand(expander *with, const lam_value *value, bool is_script);

lami_decimal lami_decimal_of(double number, bool as_float) {
    lami_decimal made = {""};
    for (int digits = 6; digits <= 17; digits++) {
        double read = 0;
        lam_format(made.text, sizeof made.text, "%.*g", digits, number);
        lam_number_read(made.text, &read);
        if (as_float ? (float)read == (float)number : read == number) {
            break;
        }
    }
    return made;
}

static bool spend(expander *with, uint32_t weight, lam_place place) {
    with->weight += weight;
    if (!with->stopped && with->weight > LAM_DATA_MAX_VALUES) {
        lam_draft_fault_at(
            with->draft, place, LAM_LIMIT,
            "with its parents and constants put in, the file has more than %d values",
            LAM_DATA_MAX_VALUES);
    } else if (!with->stopped && with->depth > LAM_VALUE_DEPTH) {
        lam_draft_fault_at(with->draft, place, LAM_LIMIT,
                           "with constants put in, lists and maps are nested more than %d deep",
                           LAM_VALUE_DEPTH);
    }
    with->stopped |= with->weight > LAM_DATA_MAX_VALUES || with->depth > LAM_VALUE_DEPTH ||
                     with->draft->out_of_memory;
    return !with->stopped;
}

static reference read_reference(const char *dollar) {
    const bool is_braced = dollar[1] == '{';
    const char *start = dollar + 1 + is_braced;
    const char *end = start;
    while (lam_name_letter(end) || (end > start && lami_is_digit(*end)) ||
           (end > start && *end == '.' && lam_name_letter(end + 1))) {
        end += lam_name_letter(end) ? lam_name_letter(end) : 1;
    }
    reference found = {{""}};
    if (end > start && (!is_braced || *end == '}')) {
        lam_format(found.name.text, sizeof found.name.text, "%.*s", (int)(end - start), start);
        found.length = (size_t)(end - dollar) + is_braced;
    }
    return found;
}

/* Offers the dotted name of each of the map's constants. */
static void offer_own(expander *with, lam_hint *hint, const lam_value *map, const char *prefix) {
    for (uint32_t i = 0; map && map->kind == LAM_VALUE_MAP && i < map->count; i++) {
        lam_word name;
        lam_format(name.text, sizeof name.text, "%s%s%s", prefix, *prefix ? "." : "",
                   map->items[i].key);
        lam_hint_offer(hint, name.text);
        if (spend(with, 1, map->place)) {
            offer_own(with, hint, &map->items[i], name.text);
        }
    }
}

static const lam_value *find_own(expander *with, const lam_value *map, const char *name) {
    const lam_value *found = lam_value_find(map, name);
    const char *dot = strchr(name, '.');
    if (!map || !spend(with, map->count / KEYS_A_LOOKUP, map->place) || found || !dot) {
        return found;
    }
    lam_word first;
    lam_format(first.text, sizeof first.text, "%.*s", (int)(dot - name), name);
    return find_own(with, lam_value_find(map, first.text), dot + 1);
}

static lam_value scalar_of(expander *with, const char *text, lam_place place) {
    const char *copy = lam_draft_copy(with->draft, text, strlen(text));
    return (lam_value){LAM_VALUE_SCALAR, .text = copy ? copy : "", .place = place};
}

static lam_value expand_own(expander *with, const lam_value *constant, lam_place use) {
    uint32_t first = 0;
    while (first < with->chain_length && with->chain[first] != constant) {
        first++;
    }
    if (first == with->chain_length && first < MAX_CHAIN) {
        with->chain[with->chain_length++] = constant;
        const lam_value value = expand(with, constant, false);
        with->chain_length--;
        return value;
    }
    char cycle[LAM_ERROR_LENGTH] = "";
    for (uint32_t i = first; i < with->chain_length; i++) {
        const size_t used = strlen(cycle);
        lam_format(cycle + used, sizeof cycle - used, "$%s -> ", with->chain[i]->key);
    }
    if (*cycle) {
        lam_draft_fault_at(with->draft, use, LAM_INVALID, "these constants make a cycle: %s$%s",
                           cycle, constant->key);
    } else {
        lam_draft_fault_at(with->draft, use, LAM_LIMIT,
                           "constants are defined by each other more than %d deep", MAX_CHAIN);
    }
    with->stopped = true;
    return scalar_of(with, "", use);
}

static bool look_up(expander *with, const char *name, lam_place use, lam_value *value) {
    for (uint32_t i = with->given ? with->given->count : 0; i-- > 0;) {
        if (strcmp(with->given->items[i].name, name) == 0) {
            const lami_decimal decimal = lami_decimal_of(with->given->items[i].value, false);
            *value = scalar_of(with, decimal.text, use);
            return true;
        }
    }
    const lam_value *own = find_own(with, with->own, name);
    if (own) {
        *value = expand_own(with, own, use);
    }
    return own != NULL;
}

/* In `$prey.visible` the constant may be only `$prey`, and the reference is then shortened. A
 * script may have dollar signs of its own, so there an unknown name is left as it is. */
static bool resolve(expander *with, const char *dollar, reference *found, lam_place use,
                    bool is_script, lam_value *value) {
    reference part = *found;
    for (bool is_whole = true;; is_whole = false) {
        if (look_up(with, part.name.text, use, value) &&
            (is_whole || (value->kind == LAM_VALUE_SCALAR && lam_name_letter(value->text)))) {
            *found = part;
            return true;
        }
        char *dot = dollar[1] == '{' ? NULL : strrchr(part.name.text, '.');
        if (!dot) {
            break;
        }
        *dot = '\0';
        part.length = 1 + strlen(part.name.text);
    }
    if (is_script) {
        return false;
    }
    lam_hint hint = {found->name.text};
    for (uint32_t i = 0; with->given && i < with->given->count; i++) {
        lam_hint_offer(&hint, with->given->items[i].name);
    }
    offer_own(with, &hint, with->own, "");
    lam_hint_offer(&hint, "remove");
    lam_draft_unknown(with->draft, use, &hint, "there is no constant '$%s'", found->name.text);
    /* The number that the most settings accept, so that one fault does not bring others. */
    *value = scalar_of(with, "1", use);
    with->guesses++;
    return true;
}

static bool needs_parentheses(const lam_value *value) {
    double number = 0;
    return !lam_value_to_number(value, &number) &&
           (strpbrk(value->text, "+-*/%<>=!&|") || strstr(value->text, " and ") ||
            strstr(value->text, " or ") || strstr(value->text, "not "));
}

static lam_status find_nothing(void *user, const char *path, lam_field *found, lam_error *error) {
    (void)user;
    (void)found;
    return lam_error_set(error, LAM_NOT_FOUND, "%s", path);
}

/* `$reach * 2` becomes a number, so that it can stand where only a number can. */
static bool fold(expander *with, lam_value *value) {
    lam_arena arena = {with->draft->arena.allocator};
    lam_error error = {0};
    double number = 0;
    const lam_expression *expression =
        lam_value_to_number(value, &number)
            ? NULL
            : lam_expression_compile(value->text, &(lam_scope){.find = find_nothing}, &arena,
                                     &error);
    if (expression) {
        const lami_decimal decimal =
            lami_decimal_of((double)lam_expression_value(expression, &number), true);
        *value = scalar_of(with, decimal.text, value->place);
    } else if (error.status == LAM_NO_MEMORY) {
        lami_draft_starve(with->draft);
    }
    lam_arena_release(&arena);
    return expression != NULL;
}

/* Where a constant went in a text, and where the text after it stands in the file. */
typedef struct seam {
    size_t begin;
    size_t end;
    lam_place use;
    lam_place after;
} seam;

static void advance(lami_cursor *cursor, size_t bytes, uint32_t indent) {
    for (const char *end = cursor->at + bytes; *cursor->at && cursor->at < end;) {
        const bool ends_line = *cursor->at == '\n';
        lami_cursor_step(cursor);
        cursor->place.column = ends_line ? indent : cursor->place.column;
    }
}

static void write_constant(expander *with, lam_writer *text, const reference *found,
                           const lam_value *value, lam_place use) {
    if (value->kind != LAM_VALUE_SCALAR) {
        lam_draft_fault_at(with->draft, use, LAM_INVALID,
                           "'$%s' is %s, so it must stand alone, not within a text",
                           found->name.text, lam_value_kind_text(value->kind));
        with->stopped = true;
    } else if (spend(with, 1 + lami_text_weight(value->text), use)) {
        lam_write_text(text, needs_parentheses(value) ? "(%s)" : "%s", value->text);
    }
}

static lam_value expand_text(expander *with, const lam_value *value, bool is_script) {
    lam_writer text = {with->draft->arena.allocator};
    seam seams[MAX_USES];
    uint32_t uses = 0;
    for (lami_cursor cursor = {value->text, value->place}; *cursor.at && !with->stopped;) {
        const char *at = cursor.at;
        reference found = *at == '$' ? read_reference(at) : (reference){{""}};
        const uint32_t guesses = with->guesses;
        lam_value constant;
        if (found.length == 0 || !resolve(with, at, &found, cursor.place, is_script, &constant)) {
            const bool is_escape = at[0] == '$' && at[1] == '$' && !is_script;
            const size_t length = is_escape ? 2 : 1 + strcspn(at + 1, "$");
            lam_write_bytes(&text, at, length - is_escape);
            advance(&cursor, length, value->place.column);
            continue;
        }
        if (at == value->text && at[found.length] == '\0') {
            const bool omits = with->guesses > guesses && with->given &&
                               with->given->omits_unknown && with->chain_length == 0 &&
                               constant.kind == LAM_VALUE_SCALAR;
            return omits ? (lam_value){.place = value->place} : constant;
        }
        const seam begun = {text.size, .use = cursor.place};
        write_constant(with, &text, &found, &constant, cursor.place);
        advance(&cursor, found.length, value->place.column);
        if (uses < MAX_USES) {
            seams[uses++] = (seam){begun.begin, text.size, begun.use, cursor.place};
        }
    }
    lam_value made = *value;
    const char *copy = text.failed && !lami_draft_starve(with->draft)
                           ? NULL
                           : lam_draft_copy(with->draft, (const char *)text.bytes, text.size);
    lam_writer_release(&text);
    made.text = copy ? copy : "";
    if (!copy || uses == 0 || fold(with, &made)) {
        return made;
    }
    /* The smallest mark wins, so a fault past a constant still gets its own column. */
    for (uint32_t i = 0; i < uses && !is_script; i++) {
        lam_draft_mark(with->draft, copy + seams[i].begin, seams[i].end - seams[i].begin,
                       seams[i].use);
        lam_draft_mark_text(with->draft, copy + seams[i].end, seams[i].after);
    }
    return made;
}

static lam_value expand(expander *with, const lam_value *value, bool is_script) {
    lam_value made = *value;
    if (!spend(with, 1 + lami_text_weight(value->text), value->place)) {
        return made;
    }
    is_script |= value->key && strcmp(value->key, "lua") == 0;
    if (value->kind == LAM_VALUE_SCALAR && strchr(value->text, '$')) {
        const char *line_end = strchr(value->text, '\n');
        made = expand_text(with, value, is_script || (line_end && line_end[1] != '\0'));
        made.key = value->key;
        made.key_place = value->key_place;
    } else if (value->count > 0) {
        lam_value *items = lam_draft_allocate(with->draft, value->count, sizeof *items);
        with->depth++;
        for (uint32_t i = 0; items && i < value->count; i++) {
            items[i] = expand(with, &value->items[i], is_script);
        }
        with->depth--;
        made.items = items ? items : made.items;
    }
    return made;
}

const lam_value *lami_constants_put_in(lam_draft *draft, const lam_value *tree,
                                       const lam_value *own, const lami_constants *given) {
    expander with = {draft, own, given};
    lam_value *made = lam_draft_allocate(draft, 1, sizeof *made);
    if (made) {
        *made = expand(&with, tree, false);
    }
    return with.stopped || draft->out_of_memory ? NULL : made;
}
