/* YAML to a value tree, from libyaml's events. */
#include "yaml_advice.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    MAX_FOLDS = 64, /* in one text, whose places are kept */
    MAX_DIRECTIVES = 16,
    MAX_DIRECTIVE_BYTES = 256,
};

typedef struct anchor {
    lami_node node;
    bool is_complete;
} anchor;

/* What is known of an open list or map, beyond what the tree keeps. */
typedef struct level {
    uint32_t anchor; /* its number from 1, or 0 */
    bool is_flow;
    bool has_spaced_comma;
    lam_place tight_comma; /* the first between two digits */
} level;

typedef struct reader {
    lami_tree *tree;
    lam_draft *draft;
    lami_cursor cursor;
    const char *text;
    level levels[LAM_VALUE_DEPTH];
    lam_names anchor_names;
    anchor *anchors;
    uint32_t anchor_count;
    uint32_t anchor_capacity;
    lam_value last_scalar;
} reader;

/* YAML refuses a tab even on a line that is blank or only a comment, where nobody sees it. */
static void untab_idle_lines(char *text) {
    while (*text) {
        const size_t indent = strspn(text, " \t");
        if (text[indent] == '\0' || lami_is_one_of(text[indent], "#\n")) {
            memset(text, ' ', indent);
        }
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
}

/* libyaml compares each %TAG with all before it, and copies its prefix into each tag that uses it,
 * so either could take time that rises with the square of the file's size. */
static bool has_modest_directives(lam_draft *draft, const char *path, const char *text) {
    uint32_t count = 0;
    for (const char *at = text; (at = strstr(at, "%TAG")) != NULL; at++) {
        /* The last bytes of all that libyaml takes for the end of a line. */
        if (at > text && !lami_is_one_of(at[-1], "\n\x85\xA8\xA9")) {
            continue;
        }
        if (++count > MAX_DIRECTIVES || strcspn(at, "\n") > MAX_DIRECTIVE_BYTES) {
            lami_cursor cursor = {text, {path, 1, 1}};
            while (cursor.at < at) {
                lami_cursor_step(&cursor);
            }
            lam_draft_fault_at(draft, cursor.place, LAM_LIMIT,
                               "a file may have %d '%%TAG' lines at most, of %d bytes each",
                               MAX_DIRECTIVES, MAX_DIRECTIVE_BYTES);
            return false;
        }
    }
    return true;
}

static lam_place place_of(const reader *from, yaml_mark_t mark) {
    return (lam_place){from->cursor.place.file, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static lami_cursor seek(reader *from, yaml_mark_t mark) {
    const lam_place place = place_of(from, mark);
    lami_cursor_seek(&from->cursor, place.line, place.column);
    return from->cursor;
}

static void skip(lami_cursor *cursor, const char *characters) {
    while (lami_is_one_of(*cursor->at, characters)) {
        lami_cursor_step(cursor);
    }
}

static void skip_until(lami_cursor *cursor, const char *characters) {
    while (*cursor->at && !lami_is_one_of(*cursor->at, characters)) {
        lami_cursor_step(cursor);
    }
}

/* Where a scalar's own text begins: past its anchor, its tag, and its quote or its header. */
static lami_cursor find_text(reader *from, const yaml_event_t *event) {
    lami_cursor cursor = seek(from, event->start_mark);
    if (event->data.scalar.length == 0) {
        return cursor;
    }
    while (lami_is_one_of(*cursor.at, "&!")) {
        skip_until(&cursor, " \t\n");
        skip(&cursor, " \t\n");
    }
    if (lami_is_one_of(*cursor.at, "\"'")) {
        lami_cursor_step(&cursor);
    } else if (lami_is_one_of(*cursor.at, "|>")) {
        skip_until(&cursor, "\n");
        skip(&cursor, " \n");
        /* The text keeps its leading blank lines. */
        cursor.place.line -= (uint32_t)strspn((const char *)event->data.scalar.value, "\n");
    }
    return cursor;
}

/* A folded text has spaces where the file has line breaks, so each later line gets its own place.
 * An escape ends the likeness of the two, and so the marking. */
static void mark_folds(const reader *from, lami_cursor source, const char *text) {
    for (uint32_t marks = 0; *text && marks < MAX_FOLDS;) {
        if (source.at[strspn(source.at, " \t")] == '\n') {
            skip(&source, " \t\n");
            text += strspn(text, " \t\n");
            lam_draft_mark_text(from->draft, text, source.place);
            marks++;
            continue;
        }
        const size_t gap = strspn(source.at, " \t");
        const size_t length = gap + strcspn(source.at + gap, " \t\n");
        if (length == 0 || strncmp(text, source.at, length) != 0) {
            return;
        }
        text += length;
        for (const char *end = source.at + length; source.at < end;) {
            lami_cursor_step(&source);
        }
    }
}

/* Returns its number from 1; 0 for no name, or after a fault. */
static uint32_t add_anchor(reader *from, const yaml_char_t *name, lam_place place) {
    if (!name) {
        return 0;
    }
    uint32_t index = from->anchor_count;
    lam_error error = {LAM_NO_MEMORY};
    if (!lam_reserve(&from->anchor_names.allocator, &from->anchors, &from->anchor_capacity,
                     index + 1, sizeof *from->anchors) ||
        !lam_names_add(&from->anchor_names, (const char *)name, index, &error)) {
        if (error.status == LAM_NO_MEMORY) {
            lami_draft_starve(from->draft);
        } else {
            lam_draft_fault_at(from->draft, place, error.status, "anchor: %s", error.message);
        }
        return 0;
    }
    lam_names_find(&from->anchor_names, (const char *)name, &index);
    from->anchor_count += index == from->anchor_count;
    from->anchors[index].is_complete = false;
    return index + 1;
}

static void complete_anchor(reader *from, uint32_t number, const lami_node *node) {
    if (number > 0) {
        from->anchors[number - 1] = (anchor){*node, true};
    }
}

/* `!hurt` and `! hurt` are tags to YAML, and would otherwise lose their negation in silence. */
static void check_tag(reader *from, const yaml_char_t *tag, lam_place place) {
    static const char prefix[] = "tag:yaml.org,2002:";
    const char *plain = "str int float bool null seq map merge";
    const char *text = (const char *)tag;
    const bool is_standard = tag && strncmp(text, prefix, sizeof prefix - 1) == 0;
    for (lam_word word; is_standard && lam_word_next(&plain, &word);) {
        tag = strcmp(text + sizeof prefix - 1, word.text) == 0 ? NULL : tag;
    }
    if (tag) {
        lam_draft_fault_at(from->draft, place, LAM_INVALID,
                           "YAML takes a '!' that begins a value for a tag; write 'not', or quote "
                           "the value");
    }
}

/* Prose keeps its apostrophes and dashes. They are slips where a value or an operand begins, and
 * odd spaces are slips anywhere. */
static void check_lookalikes(reader *from, const char *text, lam_place place) {
    char before = '=';
    for (lami_cursor cursor = {text, place}; *cursor.at; lami_cursor_step(&cursor)) {
        const char *advice = lami_text_lookalike(cursor.at);
        const bool is_prose = advice && (strstr(advice, "quote") || strstr(advice, "dash"));
        if (advice && (!is_prose || lami_is_one_of(before, "=<>("))) {
            lam_draft_fault_at(from->draft, cursor.place, LAM_INVALID, "%s", advice);
            return;
        }
        before = (char)(*cursor.at == ' ' ? before : *cursor.at);
    }
}

/* Within brackets a decimal comma splits its number in two. Returns true for the second half of one
 * in a map. */
static bool check_comma(reader *from, lami_cursor cursor, const char *text) {
    level *within = from->tree->depth > 0 ? &from->levels[from->tree->depth - 1] : NULL;
    if (!within || !within->is_flow || cursor.at - from->text < 2) {
        return false;
    }
    within->has_spaced_comma |= cursor.at[-1] == ' ' && cursor.at[-2] == ',';
    if (cursor.at[-1] != ',' || !lami_is_digit(cursor.at[-2]) || !lami_is_digit(*text)) {
        return false;
    }
    const lam_value *before = &from->last_scalar;
    if (!lami_tree_wants_key(from->tree)) {
        within->tight_comma = within->tight_comma.line > 0 ? within->tight_comma : before->place;
        return false;
    }
    if (!before->text || cursor.at[strcspn(cursor.at, ":,}")] == ':') {
        return false;
    }
    lam_draft_fault_at(from->draft, before->place, LAM_INVALID,
                       "'%s,%s' has a decimal comma; write a point, as in '%s.%s'", before->text,
                       text, before->text, text);
    return true;
}

static bool is_null(const char *text) {
    return !*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0 ||
           strcmp(text, "Null") == 0 || strcmp(text, "NULL") == 0;
}

static bool read_scalar(reader *from, const yaml_event_t *event) {
    const lami_cursor cursor = find_text(from, event);
    lami_node node;
    if (!lami_tree_scalar(from->tree, (const char *)event->data.scalar.value,
                          event->data.scalar.length, cursor.place, &node)) {
        return false;
    }
    const char *text = node.value.text;
    const bool is_plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    const bool is_key = lami_tree_wants_key(from->tree);
    if (event->end_mark.line > event->start_mark.line &&
        event->data.scalar.style != YAML_LITERAL_SCALAR_STYLE) {
        mark_folds(from, cursor, text);
    }
    check_tag(from, event->data.scalar.tag, place_of(from, event->start_mark));
    if (is_plain && *text) {
        check_lookalikes(from, text, cursor.place);
        if (is_key && strncmp(text, "//", 2) == 0) {
            lam_draft_fault_at(from->draft, cursor.place, LAM_INVALID, "a comment begins with '#'");
        }
        if (check_comma(from, cursor, text)) {
            /* A key of its own, lest it be reported again as a duplicate. */
            char unique[32];
            const int length =
                lam_format(unique, sizeof unique, ",%u", (unsigned)(cursor.at - from->text));
            text = lam_draft_copy(from->draft, unique, (size_t)length);
        }
        if (!text) {
            return false;
        }
        from->last_scalar = node.value;
    }
    if (is_plain && !is_key && !event->data.scalar.tag && is_null(text)) {
        node.value = (lam_value){LAM_VALUE_NOTHING, .place = cursor.place};
    }
    complete_anchor(from, add_anchor(from, event->data.scalar.anchor, cursor.place), &node);
    if (!is_key) {
        return lami_tree_put(from->tree, &node);
    }
    from->tree->open[from->tree->depth - 1].merges |= is_plain && strcmp(text, "<<") == 0;
    lami_tree_key(from->tree, text, cursor.place);
    return true;
}

static bool refuse_key(reader *from, lam_place place) {
    lam_draft_fault_at(from->draft, place, LAM_INVALID,
                       "a key must be a single word or text, not a list or a map");
    return false;
}

static bool read_alias(reader *from, const yaml_event_t *event) {
    const char *name = (const char *)event->data.alias.anchor;
    const lam_place place = place_of(from, event->start_mark);
    uint32_t index = 0;
    if (!from->anchors || !lam_names_find(&from->anchor_names, name, &index)) {
        lam_hint hint = {name};
        lam_hint_offer_all(&hint, &from->anchor_names);
        lam_draft_fault_at(from->draft, place, LAM_NOT_FOUND,
                           "no anchor '&%s' comes before this alias%s", name, lam_hint_text(&hint));
        return false;
    }
    const anchor *named = &from->anchors[index];
    if (!named->is_complete) {
        lam_draft_fault_at(from->draft, place, LAM_INVALID,
                           "'*%s' lies within what it stands for, which makes a cycle", name);
        return false;
    }
    if (!lami_tree_wants_key(from->tree)) {
        return lami_tree_put(from->tree, &named->node);
    }
    if (named->node.value.kind != LAM_VALUE_SCALAR) {
        return refuse_key(from, place);
    }
    lami_tree_key(from->tree, named->node.value.text, place);
    return true;
}

static bool open_branch(reader *from, const yaml_event_t *event) {
    const bool is_map = event->type == YAML_MAPPING_START_EVENT;
    const lam_place place = place_of(from, event->start_mark);
    if (lami_tree_wants_key(from->tree)) {
        return refuse_key(from, place);
    }
    if (!lami_tree_open(from->tree, is_map ? LAM_VALUE_MAP : LAM_VALUE_LIST, place)) {
        return false;
    }
    check_tag(from, is_map ? event->data.mapping_start.tag : event->data.sequence_start.tag, place);
    const yaml_char_t *name =
        is_map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor;
    from->levels[from->tree->depth - 1] =
        (level){add_anchor(from, name, place),
                is_map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                       : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE};
    return true;
}

static bool close_branch(reader *from) {
    const level *closing = &from->levels[from->tree->depth - 1];
    if (closing->has_spaced_comma && closing->tight_comma.line > 0) {
        lam_draft_fault_at(from->draft, closing->tight_comma, LAM_SUSPECT,
                           "the comma after this parts two items; if it is a decimal comma write "
                           "a point, and if not put a space after it");
    }
    lami_node node;
    if (!lami_tree_close(from->tree, &node)) {
        return false;
    }
    complete_anchor(from, closing->anchor, &node);
    return true;
}

/* A `---` with nothing after it begins no document worth a word. */
static bool is_empty_document(const reader *from, const yaml_event_t *event) {
    return from->tree->depth == 0 && event->type == YAML_SCALAR_EVENT &&
           event->data.scalar.length == 0 && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

/* Returns whether to read on. */
static bool read_event(reader *from, const yaml_event_t *event) {
    if (event->type == YAML_STREAM_START_EVENT || event->type == YAML_DOCUMENT_START_EVENT ||
        event->type == YAML_DOCUMENT_END_EVENT || is_empty_document(from, event)) {
        return true;
    }
    if (event->type == YAML_STREAM_END_EVENT) {
        return false;
    }
    if (from->tree->root) {
        lam_draft_fault_at(from->draft, place_of(from, event->start_mark), LAM_INVALID,
                           "a second document begins here, after '---'; a file holds one, so give "
                           "this a file of its own");
        return false;
    }
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return read_scalar(from, event);
    case YAML_ALIAS_EVENT:
        return read_alias(from, event);
    case YAML_SEQUENCE_START_EVENT:
    case YAML_MAPPING_START_EVENT:
        return open_branch(from, event);
    default:
        return close_branch(from);
    }
}

void lami_yaml_parse(lami_tree *tree, const char *path, char *text) {
    if (!has_modest_directives(tree->draft, path, text)) {
        return;
    }
    untab_idle_lines(text);
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        lami_draft_starve(tree->draft);
        return;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    reader from = {tree,
                   tree->draft,
                   {text, {path, 1, 1}},
                   text,
                   .anchor_names = {tree->draft->arena.allocator}};
    for (bool reading = true; reading && !tree->draft->out_of_memory;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            lami_yaml_report(tree->draft, path, text, &parser);
            break;
        }
        reading = read_event(&from, &event);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    lam_release(&from.anchor_names.allocator, from.anchors, from.anchor_capacity,
                sizeof *from.anchors);
    lam_names_release(&from.anchor_names);
}
