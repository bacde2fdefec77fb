/* Splitting a table's lines into fields, and reading a field as a number. */
#include "csv_detail.h"

#include <lamina/base/number.h>
#include <lamina/base/text.h>

#include <string.h>

enum {
    LONGEST_NUMBER = 400, /* bytes: the largest double in full, with decimals */
    GROUP_DIGITS = 3,
};

static bool begins(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void step(csv_cursor *cursor) {
    cursor->place.line += *cursor->at == '\n';
    cursor->place.column = *cursor->at == '\n' ? 1 : cursor->place.column + 1;
    do {
        cursor->at++;
    } while (((unsigned char)*cursor->at & 0xC0U) == 0x80U);
}

static bool is_padding(const char *at, char separator) {
    return lam_text_space(at) > 0 || (*at == '\t' && separator != '\t');
}

static void pass_padding(csv_cursor *cursor, char separator) {
    while (is_padding(cursor->at, separator)) {
        step(cursor);
    }
}

csv_cursor lami_csv_next_line(csv_cursor cursor) {
    cursor.at += strcspn(cursor.at, "\n");
    if (*cursor.at) {
        step(&cursor);
    }
    return cursor;
}

/* A spreadsheet's error is a bad value: as a comment, it would drop its row without a word. */
static bool is_spreadsheet_error(const char *text) {
    static const char *const errors[] = {"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NAME?", "#NUM!",   "#NULL!"};
    for (uint32_t i = 0; i < LAM_COUNT(errors); i++) {
        if (begins(text, errors[i])) {
            return true;
        }
    }
    const size_t marks = strspn(text, "#"); /* a column too narrow for its number */
    return marks > 2 && text[marks] && strchr(",;\t", text[marks]);
}

bool lami_csv_enter_comment(csv_cursor *cursor) {
    csv_cursor mark = *cursor;
    pass_padding(&mark, ' ');
    if (begins(mark.at, "\"#")) {
        step(&mark);
    }
    /* A table that was pasted from a page may bring its Markdown fences. */
    if (*mark.at == '#' ? is_spreadsheet_error(mark.at)
                        : !begins(mark.at, "//") && !begins(mark.at, "```")) {
        return false;
    }
    while (*mark.at == '#' || *mark.at == '/') {
        step(&mark);
    }
    *cursor = mark;
    return true;
}

/* A comment after a row needs a space before it, and one after a #, since "gate #3" is a value. */
static bool ends_record(const char *at, const char *start) {
    return *at == '\0' || *at == '\n' ||
           (at > start && (at[-1] == ' ' || at[-1] == '\t') &&
            (begins(at, "# ") || begins(at, "//")));
}

static bool ends_field(const char *at, const char *start, char separator) {
    return (separator == ' ' ? is_padding(at, ' ') : *at == separator) || ends_record(at, start);
}

static bool is_too_long(csv_record *record, const char *start) {
    if (record->end.at - start > LAM_CSV_MAX_ROW_BYTES) {
        record->fault = "this row is too long: one may have 65,536 bytes at most";
    }
    return record->fault != NULL;
}

static void take_quoted(csv_record *record, const char *start, char separator, csv_field *field) {
    csv_cursor *cursor = &record->end;
    const csv_cursor opening = *cursor;
    step(cursor);
    while (lam_text_space(cursor->at) > 0) {
        step(cursor);
    }
    *field = (csv_field){cursor->at, 0, cursor->place.line, cursor->place.column};
    while (cursor->at[0] != '"' || cursor->at[1] == '"') {
        if (*cursor->at == '\0' || is_too_long(record, start)) {
            record->fault = "this quote is never closed; is the file cut off?";
            *cursor = opening;
            return;
        }
        const bool is_space = lam_text_space(cursor->at) > 0;
        if (*cursor->at == '"') {
            step(cursor);
        }
        step(cursor);
        field->length = is_space ? field->length : (uint32_t)(cursor->at - field->text);
    }
    step(cursor);
    if (separator != ' ') {
        pass_padding(cursor, separator);
    }
    if (!ends_field(cursor->at, start, separator)) {
        record->fault = "the value that this quote opens goes on after its closing quote";
        *cursor = opening;
    }
}

static void take_plain(csv_record *record, const char *start, char separator, csv_field *field) {
    csv_cursor *cursor = &record->end;
    *field = (csv_field){cursor->at, 0, cursor->place.line, cursor->place.column};
    while (!ends_field(cursor->at, start, separator) && !is_too_long(record, start)) {
        const bool pads = is_padding(cursor->at, separator);
        step(cursor);
        field->length = pads ? field->length : (uint32_t)(cursor->at - field->text);
    }
}

void lami_csv_split(csv_cursor from, char separator, csv_record *record) {
    record->count = 0;
    record->filled = 0;
    record->fault = NULL;
    record->end = from;
    csv_cursor *cursor = &record->end;
    for (pass_padding(cursor, separator);;) {
        csv_field field;
        (*cursor->at == '"' ? take_quoted : take_plain)(record, from.at, separator, &field);
        if (record->count < LAM_CSV_MAX_COLUMNS) {
            record->fields[record->count++] = field;
            record->filled = field.length > 0 ? record->count : record->filled;
        } else if (field.length > 0) {
            record->fault = "this row is too wide: one may have 256 values at most";
        }
        if (separator == ' ') {
            pass_padding(cursor, separator);
        }
        if (is_too_long(record, from.at) || ends_record(cursor->at, from.at)) {
            return;
        }
        if (separator != ' ') {
            step(cursor);
            pass_padding(cursor, separator);
        }
    }
}

int lami_csv_shown(const csv_field *field) {
    uint32_t length = field->length < CSV_SHOWN ? field->length : CSV_SHOWN;
    while (length < field->length && ((unsigned char)field->text[length] & 0xC0U) == 0x80U) {
        length--;
    }
    return (int)length;
}

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

/* Whether the digits are one to three, not from a zero, and then a mark and just three more. */
static bool begins_with_groups(const char *digits) {
    const size_t lead = count_digits(digits);
    return lead > 0 && lead <= GROUP_DIGITS && *digits != '0' && digits[lead] != '\0' &&
           count_digits(digits + lead + 1) == GROUP_DIGITS;
}

/* Drops the marks between thousands where they can be nothing else, as in 1,234.5 or 1 234. */
static void drop_groups(char *digits) {
    char *first = digits + count_digits(digits);
    const char mark = *first;
    if (!begins_with_groups(digits) || !strchr(".,' ", mark)) {
        return;
    }
    const char *rest = first;
    while (*rest == mark && count_digits(rest + 1) == GROUP_DIGITS) {
        rest += 1 + GROUP_DIGITS;
    }
    const bool could_be_decimals = (mark == '.' || mark == ',') &&
                                   rest == first + 1 + GROUP_DIGITS && *rest != '.' && *rest != ',';
    if (*rest == mark || could_be_decimals) {
        return;
    }
    char *end = first;
    for (const char *at = first; at < rest; at += 1 + GROUP_DIGITS, end += GROUP_DIGITS) {
        memmove(end, at + 1, GROUP_DIGITS);
    }
    memmove(end, rest, strlen(rest) + 1);
}

/* With a hyphen for a typographic minus, and plain spaces. */
static void copy_plain(const csv_field *field, char *text) {
    for (const char *at = field->text; at < field->text + field->length;) {
        const bool is_minus = begins(at, "\xE2\x88\x92") || begins(at, "\xE2\x80\x93");
        const size_t space = lam_text_space(at);
        *text++ = (char)(is_minus ? '-' : space > 0 ? ' ' : *at);
        at += is_minus ? strlen("\xE2\x88\x92") : space > 0 ? space : 1;
    }
    *text = '\0';
}

bool lami_csv_to_number(const csv_field *field, csv_number *number) {
    char text[LONGEST_NUMBER + 1];
    if (field->length == 0 || field->length > LONGEST_NUMBER) {
        return false;
    }
    copy_plain(field, text);
    char *digits = text + (*text == '-' || *text == '+');
    drop_groups(digits);
    char *mark = digits + count_digits(digits);
    *number = (csv_number){0};
    if (*mark == '.' || (*mark == ',' && count_digits(mark + 1) > 0)) {
        number->mark = *mark;
        number->could_group = begins_with_groups(digits) && mark[1 + GROUP_DIGITS] == '\0';
        *mark = '.';
    }
    return lam_number_read(text, &number->value) == strlen(text);
}
