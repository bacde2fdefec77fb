#include "fll_line.h"

#include <lamina/base/number.h>
#include <lamina/techniques/decide/fll.h>

#include <string.h>

/* ---- Lines ---- */

/* What word processors and web pages put for plain characters. Each is one column wide too. */
static const struct {
    const char *typed;
    char meant;
} lookalikes[] = {
    {"\xC2\xA0", ' '},     {"\xE2\x80\xAF", ' '}, {"\xE2\x80\x89", ' '}, {"\xE2\x80\x8B", ' '},
    {"\xE3\x80\x80", ' '}, {"\xEF\xBB\xBF", ' '}, {"\xE2\x88\x92", '-'}, {"\xE2\x80\x93", '-'},
    {"\r\n", '\n'},        {"\r", '\n'},          {"\t", ' '},           {"\f", ' '},
    {"\v", ' '},           {"\x1A", ' '},
};

static void make_plain(char *text) {
    const char *from = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
    while (*from) {
        char letter = *from;
        size_t length = 1;
        const bool is_plain = letter >= ' ' && letter <= '~';
        for (uint32_t index = 0; !is_plain && index < LAM_COUNT(lookalikes); index++) {
            const char *typed = lookalikes[index].typed;
            if (strncmp(from, typed, strlen(typed)) == 0) {
                letter = lookalikes[index].meant;
                length = strlen(typed);
                break;
            }
        }
        *text++ = letter;
        from += length;
    }
    *text = '\0';
}

/* Moves on by some bytes, and any spaces after them. */
static void pass(lami_fll_line *line, size_t length) {
    length += strspn(line->rest + length, " ");
    for (; length > 0; length--) {
        line->place.column += ((unsigned char)*line->rest++ & 0xC0U) != 0x80U;
    }
}

static void cut(char *text, size_t length) {
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    text[length] = '\0';
}

/* False if it is empty. */
static bool split_line(char *text, lami_fll_line *line) {
    cut(text, strcspn(text, "#"));
    line->rest = text;
    pass(line, 0);
    char *key = text + (line->rest - text);
    line->key = key;
    line->key_place = line->place;
    const size_t length = strcspn(key, ":");
    if (!key[length]) {
        line->rest = NULL;
        return length > 0;
    }
    pass(line, length + 1);
    cut(key, length);
    return true;
}

static bool is_readable(lam_draft *draft, const char *text, size_t size, lam_place origin) {
    if (size > LAM_FLL_MAX_BYTES) {
        lam_draft_fault_at(draft, origin, LAM_LIMIT, "an engine's text may have %d bytes at most",
                           LAM_FLL_MAX_BYTES);
        return false;
    }
    if (memchr(text, '\0', size)) {
        lam_draft_fault_at(draft, origin, LAM_BAD_DATA,
                           "this has zero bytes, as UTF-16 does; save it as UTF-8 text");
        return false;
    }
    return true;
}

lami_fll_line *lami_fll_split(lam_draft *draft, const lam_file *file, uint32_t *count,
                              lam_place *origin) {
    const char *source = file->text ? file->text : "";
    const size_t size = file->size && file->text ? file->size : strlen(source);
    /* Text with no path may stand within another file, where its lines are indented alike. */
    *origin = file->path ? (lam_place){0} : lam_draft_place(draft, source);
    if (origin->line == 0) {
        *origin = (lam_place){
            file->path ? lam_draft_copy(draft, file->path, strlen(file->path)) : "text", 1, 1};
    }
    char *text =
        is_readable(draft, source, size, *origin) ? lam_draft_copy(draft, source, size) : NULL;
    if (!text) {
        return NULL;
    }
    make_plain(text);
    /* Lines with no colon are faults, of which only so many are worth keeping. */
    size_t room = LAM_MAX_FAULTS;
    for (const char *at = text; (at = strchr(at, ':')) != NULL; at += strcspn(at, "\n")) {
        room++;
    }
    lami_fll_line *lines = lam_draft_allocate(draft, room, sizeof *lines);
    *count = 0;
    for (lam_place place = *origin; lines && *text && *count < room; place.line++) {
        char *end = text + strcspn(text, "\n");
        char *next = *end ? end + 1 : end;
        *end = '\0';
        lines[*count] = (lami_fll_line){draft, .place = place};
        *count += split_line(text, &lines[*count]);
        text = next;
    }
    return lines;
}

/* ---- Words ---- */

void lami_fll_fault(lami_fll_line *line, lam_status status, const char *format, ...) {
    if (line->failed) {
        return;
    }
    line->failed = true;
    lam_error error;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&error, status, format, values);
    va_end(values);
    lam_draft_fault_at(line->draft, line->place, status, "%s", error.message);
}

static size_t word_length(const lami_fll_line *line) {
    return strcspn(line->rest, " ");
}

static lam_word next_word(const lami_fll_line *line) {
    return lami_fuzzy_word(line->rest, word_length(line));
}

static void expected(lami_fll_line *line, const char *what) {
    if (*line->rest) {
        lami_fll_fault(line, LAM_INVALID, "expected %s, but found '%s'", what,
                       next_word(line).text);
    } else {
        lami_fll_fault(line, LAM_INVALID, "expected %s, but the line ends", what);
    }
}

uint32_t lami_fll_count_words(const lami_fll_line *line) {
    uint32_t count = 0;
    for (lami_fll_line ahead = *line; *ahead.rest; pass(&ahead, word_length(&ahead))) {
        count++;
    }
    return count;
}

const char *lami_fll_name(lami_fll_line *line, const char *noun) {
    const size_t length = word_length(line);
    if (length == 0) {
        expected(line, noun);
        return NULL;
    }
    const char *name = lam_draft_copy(line->draft, line->rest, length);
    lam_draft_mark_text(line->draft, name, line->place);
    pass(line, length);
    return name;
}

bool lami_fll_takes(lami_fll_line *line, const char *word) {
    const bool found = lami_is_keyword(line->rest, word_length(line), word);
    pass(line, found ? strlen(word) : 0);
    return found;
}

double lami_fll_number(lami_fll_line *line) {
    if (lami_fll_takes(line, "nan") || lami_fll_takes(line, "-nan")) {
        return LAMI_FUZZY_UNDEFINED;
    }
    if (lami_fll_takes(line, "inf") || lami_fll_takes(line, "+inf")) {
        return (double)INFINITY;
    }
    if (lami_fll_takes(line, "-inf")) {
        return -(double)INFINITY;
    }
    double number = 0;
    const size_t length = word_length(line);
    const size_t used = lam_number_read(line->rest, &number);
    if (length > 0 && lami_fuzzy_comma_length(line->rest) == length) {
        lami_fll_fault(line, LAM_INVALID, LAMI_FUZZY_COMMA_FAULT, (int)length, line->rest);
    } else if (used > 0 && (line->rest[used] == ',' || line->rest[used] == ';')) {
        lami_fll_fault(line, LAM_INVALID, "put only spaces between numbers, not '%c'",
                       line->rest[used]);
    } else if (length == 0 || used != length) {
        expected(line, "a number");
    }
    pass(line, length);
    return line->failed ? 0 : number;
}

uint32_t lami_fll_count(lami_fll_line *line) {
    lami_fll_line before = *line;
    const double number = lami_fll_number(line);
    if (!line->failed && !(number >= 1 && floor(number) == number)) {
        expected(&before, "a whole number of 1 or more");
        line->failed = true;
    }
    return line->failed ? 0 : number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

bool lami_fll_truth(lami_fll_line *line) {
    const lam_word word = next_word(line);
    bool truth = false;
    if (!lam_value_to_truth(&(lam_value){LAM_VALUE_SCALAR, .text = word.text}, &truth)) {
        expected(line, "true or false");
    }
    pass(line, word_length(line));
    return truth;
}

bool lami_fll_sees_choice(const lami_fll_line *line, const char *choices, uint32_t *index) {
    *index = 0;
    for (lam_word choice; lam_word_next(&choices, &choice); ++*index) {
        if (lami_is_keyword(line->rest, word_length(line), choice.text)) {
            return true;
        }
    }
    return false;
}

uint32_t lami_fll_choice(lami_fll_line *line, const char *noun, const char *choices) {
    uint32_t index = 0;
    if (lami_fll_sees_choice(line, choices, &index)) {
        pass(line, word_length(line));
        return index;
    }
    const lam_word typed = next_word(line);
    lam_hint hint = {typed.text};
    const char *others = choices;
    for (lam_word choice; lam_word_next(&others, &choice);) {
        lam_hint_offer(&hint, choice.text);
    }
    const bool is_near = *lam_hint_text(&hint) != '\0';
    lami_fll_fault(line, LAM_NOT_FOUND, "there is no %s '%s'%s%s", noun, typed.text,
                   is_near ? lam_hint_text(&hint) : "; choose from: ", is_near ? "" : choices);
    return 0;
}

lam_fuzzy_shape lami_fll_shape(lami_fll_line *line) {
    for (uint32_t shape = 0; shape < LAMI_FUZZY_SHAPES; shape++) {
        if (lami_fll_takes(line, lami_fuzzy_shape(shape)->name)) {
            return shape;
        }
    }
    const lam_word typed = next_word(line);
    lam_hint hint = {typed.text};
    for (uint32_t shape = 0; shape < LAMI_FUZZY_SHAPES; shape++) {
        lam_hint_offer(&hint, lami_fuzzy_shape(shape)->name);
    }
    if (*lam_hint_text(&hint)) {
        lami_fll_fault(line, LAM_NOT_FOUND, "there is no shape '%s'%s", typed.text,
                       lam_hint_text(&hint));
    }
    expected(line, "a shape, such as Triangle, after the term's one-word name");
    return LAM_FUZZY_CONSTANT;
}

const char *lami_fll_text(lami_fll_line *line) {
    const char *text = line->rest;
    lam_draft_mark_text(line->draft, text, line->place);
    pass(line, strlen(text));
    return text;
}
