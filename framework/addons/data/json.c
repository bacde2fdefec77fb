/* JSON to a value tree. libyaml cannot serve: it refuses surrogate pairs, long keys and some tabs.
 * Jansson judges the text and decodes its strings, but keeps no places and no number as typed, so
 * the tree is built from a walk over the tokens of a text that it has passed. */
#include "parse.h"

#include <jansson.h>
#include <string.h>

#define BLANKS " \t\n"

/* Of the string, word or sign that begins here. */
static size_t token_length(const char *text) {
    if (*text != '"') {
        const size_t length = strcspn(text, BLANKS "{}[]:,\"/");
        return length > 0 ? length : 1;
    }
    size_t length = 1;
    while (text[length] && text[length] != '"' && text[length] != '\n') {
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    }
    return length + (text[length] == '"');
}

static size_t comment_length(const char *text) {
    if (text[0] == '/' && text[1] == '/') {
        return strcspn(text, "\n");
    }
    if (text[0] != '/' || text[1] != '*') {
        return 0;
    }
    const char *end = strstr(text + 2, "*/");
    return end ? (size_t)(end - text) + 2 : strlen(text);
}

static void advance(lami_cursor *cursor, size_t bytes) {
    for (const char *end = cursor->at + bytes; *cursor->at && cursor->at < end;) {
        lami_cursor_step(cursor);
    }
}

/* Editors allow comments and a comma after the last item. Each of their characters becomes a space,
 * so that places stay as they are. Returns how many tokens are left. */
static size_t blank_extras(char *text) {
    char *end = text;
    char *comma = NULL; /* if the last token is one that follows a value */
    char last = ',';
    size_t tokens = 0;
    for (const char *at = text; *at;) {
        const size_t comment = comment_length(at);
        for (const char *stop = at + comment; at < stop; at++) {
            if (((unsigned char)*at & 0xC0U) != 0x80) {
                *end++ = (char)(*at == '\n' ? '\n' : ' ');
            }
        }
        const size_t length = comment > 0 ? 0 : token_length(at);
        if (length > 0 && !lami_is_one_of(*at, BLANKS)) {
            if (comma && lami_is_one_of(*at, "]}")) {
                *comma = ' ';
            }
            comma = *at == ',' && !lami_is_one_of(last, ",[{:") ? end : NULL;
            last = *at;
            tokens++;
        }
        memmove(end, at, length);
        end += length;
        at += length;
    }
    *end = '\0';
    return tokens;
}

static const char *advise(const char *text, const char *token, const char *problem) {
    if (lami_text_lookalike(token)) {
        return lami_text_lookalike(token);
    }
    if (token - text >= 2 && lami_is_digit(*token) && token[-1] == ',' &&
        lami_is_digit(token[-2])) {
        return "this number has a decimal comma; write a point";
    }
    const char *word = token + (*token == '-');
    if (strncmp(word, "NaN", strlen("NaN")) == 0 || strncmp(word, "Inf", strlen("Inf")) == 0) {
        return "JSON has no NaN or Infinity; write a finite number";
    }
    if (*token == '#') {
        return "a comment in JSON begins with '//'";
    }
    if (*token == '\'') {
        return "JSON takes double quotes, not single ones";
    }
    if (strstr(problem, "control character 0x9")) {
        return "there is a tab within this text; write it as \\t";
    }
    if (strstr(problem, "invalid escape")) {
        return "a backslash in this text begins no escape; write '/' or '\\\\'";
    }
    if (strstr(problem, "unexpected newline")) {
        return "this quote is not closed on its line";
    }
    if (strstr(problem, "near end of file") || strstr(problem, "premature end")) {
        return "the file ends before its last '}' or ']'; is it cut short?";
    }
    if (strstr(problem, "end of file expected")) {
        return "more follows the end of the document; a file holds one";
    }
    if (!lami_is_one_of(*token, "\"{}[]:,-+.") && !lami_is_digit(*token)) {
        return "in JSON a key or a text needs double quotes; only true, false and null go bare";
    }
    if (strstr(problem, "'}' expected") || strstr(problem, "']' expected")) {
        return "a comma or a closing bracket is missing before this";
    }
    return NULL;
}

static void report(lam_draft *draft, lami_cursor cursor, const json_error_t *error) {
    if (json_error_code(error) == json_error_out_of_memory) {
        lami_draft_starve(draft);
        return;
    }
    /* Jansson stops within or just past the token at fault. */
    const char *text = cursor.at;
    while (*cursor.at && cursor.at + token_length(cursor.at) < text + error->position) {
        advance(&cursor, token_length(cursor.at));
    }
    if (json_error_code(error) == json_error_stack_overflow) {
        lam_draft_fault_at(draft, cursor.place, LAM_LIMIT,
                           "lists and maps are nested more than %d deep", LAM_VALUE_DEPTH);
        return;
    }
    const char *advice = advise(text, cursor.at, error->text);
    lam_draft_fault_at(draft, cursor.place, LAM_INVALID, "%s%s",
                       advice ? "" : "not valid JSON: ", advice ? advice : error->text);
}

static bool read_string(lami_tree *tree, lami_cursor cursor, size_t length, lami_node *node) {
    cursor.place.column++;
    if (!memchr(cursor.at, '\\', length)) {
        return lami_tree_scalar(tree, cursor.at + 1, length - 2, cursor.place, node);
    }
    json_t *string = json_loadb(cursor.at, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    if (!string) {
        lami_draft_starve(tree->draft);
        return false;
    }
    const bool made = lami_tree_scalar(tree, json_string_value(string), json_string_length(string),
                                       cursor.place, node);
    json_decref(string);
    return made;
}

static bool read_token(lami_tree *tree, lami_cursor cursor, size_t length) {
    const char first = *cursor.at;
    lami_node node = {{LAM_VALUE_NOTHING, .place = cursor.place}, 1};
    if (lami_is_one_of(first, BLANKS ":,")) {
        return true;
    }
    if (lami_is_one_of(first, "{[")) {
        return lami_tree_open(tree, first == '{' ? LAM_VALUE_MAP : LAM_VALUE_LIST, cursor.place);
    }
    if (lami_is_one_of(first, "}]")) {
        return lami_tree_close(tree, &node);
    }
    if (first == '"' && !read_string(tree, cursor, length, &node)) {
        return false;
    }
    if (first != '"' && first != 'n' &&
        !lami_tree_scalar(tree, cursor.at, length, cursor.place, &node)) {
        return false;
    }
    if (lami_tree_wants_key(tree)) {
        lami_tree_key(tree, node.value.text, node.value.place);
        return true;
    }
    return lami_tree_put(tree, &node);
}

void lami_json_parse(lami_tree *tree, const char *path, char *text) {
    lami_cursor cursor = {text, {path, 1, 1}};
    const size_t tokens = blank_extras(text);
    if (tokens == 0) {
        return;
    }
    /* No value takes more than a key, a colon, two brackets and a comma. */
    if (tokens > 5 * (size_t)LAM_DATA_MAX_VALUES) {
        lam_draft_fault_at(tree->draft, cursor.place, LAM_LIMIT, "the file has more than %d values",
                           LAM_DATA_MAX_VALUES);
        return;
    }
    json_error_t error;
    json_t *judged =
        json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!judged) {
        report(tree->draft, cursor, &error);
        return;
    }
    json_decref(judged);
    while (*cursor.at && read_token(tree, cursor, token_length(cursor.at))) {
        advance(&cursor, token_length(cursor.at));
    }
}
