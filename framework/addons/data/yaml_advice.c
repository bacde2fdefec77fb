/* libyaml says which rule of the grammar failed. A designer needs to know which slip that means. */
#include "yaml_advice.h"

#include <string.h>

typedef struct failure {
    const char *problem;
    lami_cursor line;    /* the start of the line where libyaml stopped */
    lami_cursor stop;    /* where in it */
    lami_cursor context; /* the start of what it was reading */
    lami_cursor text;
} failure;

static lami_cursor cursor_at(lami_cursor text, size_t line, size_t column) {
    lami_cursor_seek(&text, (uint32_t)line + 1, (uint32_t)column + 1);
    return text;
}

static bool says(const failure *failed, const char *words) {
    return strstr(failed->problem, words) != NULL;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Moves to the first of those characters in the rest of the line, if there is one. */
static bool find_in_line(lami_cursor *cursor, const char *characters) {
    lami_cursor probe = *cursor;
    while (*probe.at && *probe.at != '\n' && !lami_is_one_of(*probe.at, characters)) {
        lami_cursor_step(&probe);
    }
    *cursor = lami_is_one_of(*probe.at, characters) ? probe : *cursor;
    return lami_is_one_of(*probe.at, characters);
}

static lami_cursor past_spaces(lami_cursor cursor) {
    while (*cursor.at == ' ') {
        lami_cursor_step(&cursor);
    }
    return cursor;
}

static const char *find_lookalike(lami_cursor line, lami_cursor *where) {
    for (; *line.at && !lami_is_one_of(*line.at, "\n#\"'"); lami_cursor_step(&line)) {
        if (lami_text_lookalike(line.at)) {
            *where = line;
            return lami_text_lookalike(line.at);
        }
    }
    return NULL;
}

/* For a line that should have been `key: value`. NULL if it is that, or is no such line at all. */
static const char *advise_on_key(lami_cursor line, lami_cursor *where) {
    lami_cursor mark = past_spaces(line);
    if (starts_with(mark.at, "//") || *mark.at == ';') {
        *where = mark;
        return "a comment begins with '#'";
    }
    if (mark.at[0] == '-' && !lami_is_one_of(mark.at[1], " -\n")) {
        *where = mark;
        return "put a space after the dash that begins an item";
    }
    if (!find_in_line(&mark, ":=#{[\"'") || !lami_is_one_of(*mark.at, ":=") ||
        (*mark.at == ':' && (mark.at[1] == '\0' || lami_is_one_of(mark.at[1], " \t\n")))) {
        return NULL;
    }
    *where = mark;
    return *mark.at == ':' ? "put a space after the colon"
                           : "write 'key: value', not 'key = value'";
}

/* The nearest line above that is neither empty nor a comment; failing that, the first. */
static lami_cursor line_above(const failure *failed) {
    lami_cursor above = failed->text;
    for (lami_cursor line = failed->text; line.at < failed->line.at; lami_cursor_step(&line)) {
        if (line.place.column == 1 && !lami_is_one_of(*past_spaces(line).at, "#\n")) {
            above = line;
        }
    }
    return above;
}

/* A first line that is not `key: value` passes for a text, and the blame falls on the second. */
static const char *advise_on_indentation(const failure *failed, lami_cursor *where) {
    const lami_cursor above = line_above(failed);
    const char *advice = advise_on_key(failed->line, where);
    if (!advice && past_spaces(above).place.column == failed->stop.place.column) {
        advice = advise_on_key(above, where);
    }
    return advice ? advice
                  : "this line's indentation matches none above it, or it mixes a list's '-' with "
                    "keys";
}

/* The line before has run on into this one, or this one has a second colon. */
static const char *advise_on_colon(const failure *failed, lami_cursor *where) {
    lami_cursor first = failed->line;
    if (find_in_line(&first, ":") && first.at < failed->stop.at) {
        return "a value cannot hold ': ' unless it is in quotes; quote it, or give each key a "
               "line of its own";
    }
    const lami_cursor before = line_above(failed);
    const char *advice = find_lookalike(before, where);
    advice = advice ? advice : advise_on_key(before, where);
    if (!advice) {
        *where = past_spaces(failed->line);
    }
    return advice ? advice
                  : "this key is indented further than the one above it, or the line above lacks "
                    "its colon";
}

static const char *advise_on_brackets(const failure *failed, lami_cursor *where) {
    const bool is_map = *failed->context.at == '{';
    if (failed->stop.place.line == failed->context.place.line &&
        lami_is_one_of(*failed->stop.at, "[]{}:?")) {
        return "within { } or [ ], a comma or a bracket is missing here, or this value needs "
               "quotes because it holds a bracket or ': '";
    }
    if (failed->stop.place.line == failed->context.place.line && *failed->stop.at) {
        return "within { } or [ ], a comma is missing here, or the whole value needs quotes";
    }
    *where = failed->context;
    return is_map ? "this '{' is never closed, or a comma is missing between its items"
                  : "this '[' is never closed, or a comma is missing between its items";
}

static const char *advise_on_value(const failure *failed, lami_cursor *where) {
    const char start = *failed->context.at;
    if (start == '!' || says(failed, "tag")) {
        *where = failed->context;
        return "YAML takes a '!' that begins a value for a tag; write 'not', or quote the value";
    }
    if (says(failed, "escape") || says(failed, "hexdecimal")) {
        return "within double quotes a backslash begins an escape; write '/', or use single quotes";
    }
    if (lami_is_one_of(start, "\"'") && (says(failed, "end of stream") || says(failed, "indic"))) {
        *where = failed->context;
        return "this quote is never closed";
    }
    if (lami_is_one_of(start, "*&|>") || says(failed, "cannot start any token")) {
        *where = lami_is_one_of(start, "*&|>") ? failed->context : *where;
        return "a value that begins with one of * & | > % @ ` must be in quotes";
    }
    return NULL;
}

static const char *advise(const failure *failed, lami_cursor *where) {
    const lami_cursor indented = past_spaces(failed->line);
    if (*indented.at == '\t' || *failed->stop.at == '\t') {
        *where = *indented.at == '\t' ? indented : failed->stop;
        return "there is a tab here, and YAML indents only with spaces; replace it with spaces";
    }
    if (starts_with(failed->line.at, "<<<<<<<") || starts_with(failed->context.at, "<<<<<<<")) {
        *where = starts_with(failed->line.at, "<<<<<<<") ? failed->line : failed->context;
        return "this is left over from a merge conflict; keep one side, and delete the markers";
    }
    const char *advice = find_lookalike(failed->line, where);
    if (advice) {
        return advice;
    }
    if (says(failed, "could not find expected ':'")) {
        *where = failed->context;
        advice = find_lookalike(failed->context, where);
        advice = advice ? advice : advise_on_key(failed->context, where);
        return advice ? advice : "this should be 'key: value', but has no colon";
    }
    if (says(failed, "mapping values are not allowed")) {
        return advise_on_colon(failed, where);
    }
    if (says(failed, "expected ',' or")) {
        return advise_on_brackets(failed, where);
    }
    if (says(failed, "expected key") || says(failed, "expected '-'") ||
        says(failed, "<document start>")) {
        return indented.at == failed->stop.at
                   ? advise_on_indentation(failed, where)
                   : "text follows a closing quote or bracket; put quotes round the whole value";
    }
    if (says(failed, "sequence entries are not allowed")) {
        return "a list's '- ' must begin a line; or if this is a minus, drop the space after it";
    }
    if (says(failed, "expected node content")) {
        return "a value is missing here, or a '{' or '[' above is never closed";
    }
    return advise_on_value(failed, where);
}

void lami_yaml_report(lam_draft *draft, const char *path, const char *text,
                      const yaml_parser_t *parser) {
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) {
        lami_draft_starve(draft);
        return;
    }
    const lami_cursor start = {text, {path, 1, 1}};
    if (parser->error == YAML_READER_ERROR) {
        lami_cursor where = start;
        while (*where.at && where.at < text + parser->problem_offset) {
            lami_cursor_step(&where);
        }
        lam_draft_fault_at(draft, where.place, LAM_BAD_DATA,
                           "there is a control character here (U+%04X); delete it",
                           (unsigned)parser->problem_value);
        return;
    }
    const yaml_mark_t stop = parser->problem_mark;
    const yaml_mark_t context = parser->context ? parser->context_mark : stop;
    const failure failed = {parser->problem, cursor_at(start, stop.line, 0),
                            cursor_at(start, stop.line, stop.column),
                            cursor_at(start, context.line, context.column), start};
    lami_cursor where = failed.stop;
    const char *advice = advise(&failed, &where);
    lam_draft_fault_at(draft, where.place, LAM_INVALID, "%s%s",
                       advice ? "" : "not valid YAML: ", advice ? advice : parser->problem);
}
