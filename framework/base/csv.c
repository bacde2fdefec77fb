/* Reading a table's rows. */
#include "csv_detail.h"

#include <lamina/base/text.h>

#include <math.h>
#include <string.h>

/* As for any length: squares must stay finite in a float. */
static const double DEFAULT_MOST = 1e15;

/* What the numbers so far say of the mark before decimals. */
typedef struct decimals {
    char mark;
    bool is_certain;
    csv_field first; /* that had a mark */
} decimals;

static lam_place place_of(const csv_reader *reader, const csv_field *field) {
    return (lam_place){reader->rows.place.file, field->line, field->column};
}

static void note_mark(const csv_reader *reader, const csv_field *field, const csv_number *number,
                      decimals *seen) {
    if (!seen->mark) {
        *seen = (decimals){number->mark, false, *field};
    }
    if (number->mark != seen->mark) {
        lam_draft_fault_at(reader->draft, place_of(reader, field), LAM_INVALID,
                           "'%.*s' has a %s, but '%.*s' on line %u has a %s; write all decimals "
                           "with the same mark, and none between thousands",
                           lami_csv_shown(field), field->text,
                           seen->mark == '.' ? "comma" : "point", lami_csv_shown(&seen->first),
                           seen->first.text, (unsigned)seen->first.line,
                           seen->mark == '.' ? "point" : "comma");
    }
    seen->is_certain |= !number->could_group || number->mark != seen->mark;
}

/* Semicolons are what a spreadsheet puts between values where its decimals follow commas. */
static void check_mark(const csv_reader *reader, const decimals *seen) {
    if (seen->mark == ',' && !seen->is_certain && reader->separator != ';') {
        lam_draft_fault_at(reader->draft, place_of(reader, &seen->first), LAM_INVALID,
                           "the comma in '%.*s' could mark decimals or thousands; write a point "
                           "for decimals, and nothing between thousands",
                           lami_csv_shown(&seen->first), seen->first.text);
    }
}

static const char *unmet_demand(lam_csv_kind kind, double value) {
    if (kind == LAM_CSV_POSITIVE && !(value > 0)) {
        return "above 0";
    }
    if (kind == LAM_CSV_NOT_NEGATIVE && value < 0) {
        return "0 or more";
    }
    if (kind == LAM_CSV_COUNT && (value < 0 || value != floor(value))) {
        return "a whole number from 0";
    }
    return NULL;
}

static double read_number(const csv_reader *reader, const lam_csv_column *column,
                          const csv_field *field, decimals *seen) {
    const lam_place place = place_of(reader, field);
    csv_number number;
    if (!lami_csv_to_number(field, &number)) {
        lam_draft_fault_at(reader->draft, place, LAM_INVALID,
                           "expected a number for '%s', but found '%.*s'", column->name,
                           lami_csv_shown(field), field->text);
        return 0;
    }
    if (number.mark) {
        note_mark(reader, field, &number, seen);
    }
    const char *demand = unmet_demand(column->kind, number.value);
    const double most = column->most > 0 ? column->most : DEFAULT_MOST;
    if (demand) {
        lam_draft_fault_at(reader->draft, place, LAM_INVALID, "'%s' is %.*s, but must be %s",
                           column->name, lami_csv_shown(field), field->text, demand);
    } else if (fabs(number.value) > most) {
        lam_draft_fault_at(reader->draft, place, LAM_LIMIT,
                           "'%s' is %.*s, but its size may be %g at most", column->name,
                           lami_csv_shown(field), field->text, most);
    }
    return number.value;
}

/* Within quotes, a quote is doubled. */
static const char *copy_text(lam_draft *draft, const csv_field *field) {
    char *text = lam_draft_copy(draft, field->text, field->length);
    char *end = text;
    for (const char *at = text; at && *at; at += at[0] == '"' && at[1] == '"' ? 2 : 1) {
        *end++ = *at;
    }
    if (end) {
        *end = '\0';
    }
    return text;
}

static void read_cells(const csv_reader *reader, lam_csv_cell *cells, decimals *seen) {
    const csv_record *record = &reader->record;
    for (uint32_t i = 0; i < reader->column_count; i++) {
        const lam_csv_column *column = &reader->columns[i];
        const bool is_there = reader->positions[i] < record->count;
        const csv_field *field = &record->fields[is_there ? reader->positions[i] : 0];
        cells[i] = (lam_csv_cell){0, NULL, field->line, field->column};
        if (is_there && field->length > 0) {
            cells[i].text = copy_text(reader->draft, field);
            cells[i].number =
                column->kind == LAM_CSV_TEXT ? 0 : read_number(reader, column, field, seen);
        } else if (!column->optional) {
            lam_draft_fault_at(reader->draft, place_of(reader, field), LAM_INVALID,
                               "there is no value for '%s'", column->name);
        }
    }
}

static bool fits(const csv_reader *reader) {
    const csv_record *record = &reader->record;
    return !record->fault && record->count >= reader->width && record->filled <= reader->width;
}

/* Columns that were lined up by eye have runs of tabs between them, or some spaces. */
static void split_row(csv_reader *reader, csv_cursor line) {
    lami_csv_split(line, reader->separator, &reader->record);
    if (reader->separator == '\t' && reader->record.filled > 0 && !fits(reader)) {
        lami_csv_split(line, ' ', &reader->record);
        if (!fits(reader)) {
            lami_csv_split(line, '\t', &reader->record);
        }
    }
}

static void report_ragged(const csv_reader *reader) {
    const csv_record *record = &reader->record;
    const bool is_long = record->filled > reader->width;
    const uint32_t count = is_long ? record->filled : record->count;
    const char *advice = "";
    if (is_long && reader->separator == ',') {
        advice = "; with decimal commas, put semicolons between the values";
    } else if (!is_long && *lami_csv_next_line(record->end).at == '\0') {
        advice = "; is the file cut off?";
    }
    lam_draft_fault_at(
        reader->draft,
        is_long ? place_of(reader, &record->fields[reader->width]) : record->end.place, LAM_INVALID,
        "this row has %u value%s, but the %s has %u%s", (unsigned)count, count == 1 ? "" : "s",
        reader->has_header ? "header" : "first row", (unsigned)reader->width, advice);
}

/* Counts the lines that could be rows. */
static bool count_rows(const csv_reader *reader, uint32_t *count) {
    *count = 0;
    for (csv_cursor line = reader->rows; *line.at; line = lami_csv_next_line(line)) {
        csv_cursor words = line;
        *count += *line.at != '\n' && !lami_csv_enter_comment(&words);
        if (*count > LAM_CSV_MAX_ROWS) {
            lam_draft_fault_at(reader->draft, line.place, LAM_LIMIT,
                               "a table may have %d rows at most", LAM_CSV_MAX_ROWS);
            return false;
        }
    }
    return true;
}

static uint32_t read_rows(csv_reader *reader, lam_csv_cell *cells) {
    const csv_record *record = &reader->record;
    lam_draft *draft = reader->draft;
    const uint32_t failures = draft->failures;
    decimals seen = {0};
    uint32_t count = 0;
    for (csv_cursor line = reader->rows; *line.at && draft->failures - failures < LAM_MAX_FAULTS;
         line = lami_csv_next_line(line)) {
        if (*line.at == '\n' || lami_csv_enter_comment(&line)) {
            continue;
        }
        split_row(reader, line);
        if (record->fault) {
            /* Where the next row begins is no longer known. */
            lam_draft_fault_at(draft, record->end.place, LAM_BAD_DATA, "%s", record->fault);
            return count;
        }
        line = record->end;
        if (record->filled == 0 || lami_csv_repeats_header(reader)) {
            continue;
        }
        if (fits(reader)) {
            read_cells(reader, &cells[(size_t)count++ * reader->column_count], &seen);
        } else {
            report_ragged(reader);
        }
    }
    check_mark(reader, &seen);
    return count;
}

static bool check_columns(lam_draft *draft, const lam_csv_column *columns, uint32_t count) {
    bool is_sound = columns && count <= LAM_CSV_MAX_COLUMNS;
    bool needs_one = false;
    for (uint32_t i = 0; is_sound && i < count; i++) {
        is_sound = columns[i].name && *columns[i].name && (uint32_t)columns[i].kind <= LAM_CSV_TEXT;
        needs_one |= !columns[i].optional;
    }
    if (!is_sound || !needs_one) {
        lam_draft_fault(draft, NULL, LAM_INVALID,
                        "a table takes 1 to %d columns, each with a name and a lam_csv_kind, and "
                        "not all optional",
                        LAM_CSV_MAX_COLUMNS);
    }
    return is_sound && needs_one;
}

bool lam_csv_read(lam_draft *draft, const lam_file *file, const lam_csv_column *columns,
                  uint32_t column_count, lam_csv *table) {
    const uint32_t failures = draft->failures;
    const char *path = file && file->path ? file->path : "text";
    *table = (lam_csv){lam_draft_copy(draft, path, strlen(path)), .column_count = column_count};
    const char *text = check_columns(draft, columns, column_count)
                           ? lam_text_decode(draft, file, LAM_CSV_MAX_BYTES)
                           : NULL;
    csv_reader reader = {draft, columns, column_count};
    uint32_t count = 0;
    if (!text || !lami_csv_find_layout(&reader, (csv_cursor){text, {path, 1, 1}}) ||
        !count_rows(&reader, &count)) {
        return false;
    }
    lam_csv_cell *cells = lam_draft_allocate(draft, (size_t)count * column_count, sizeof *cells);
    count = cells ? read_rows(&reader, cells) : 0;
    if (draft->failures > failures) {
        return false;
    }
    table->cells = cells;
    table->row_count = count;
    return true;
}

lam_csv_outline lam_csv_glance(lam_draft *draft, const lam_file *file,
                               const lam_csv_column *columns, uint32_t column_count) {
    const char *text = check_columns(draft, columns, column_count)
                           ? lam_text_decode(draft, file, LAM_CSV_MAX_BYTES)
                           : NULL;
    csv_reader reader = {draft, columns, column_count};
    return text ? lami_csv_outline(&reader, (csv_cursor){text, {file->path, 1, 1}})
                : (lam_csv_outline){0};
}

static lam_csv_cell *copy_names(const csv_reader *reader) {
    const csv_record *record = &reader->record;
    lam_csv_cell *names = lam_draft_allocate(reader->draft, record->filled, sizeof *names);
    for (uint32_t i = 0; names && i < record->filled; i++) {
        const csv_field *field = &record->fields[i];
        names[i] = (lam_csv_cell){0, lam_draft_copy(reader->draft, field->text, field->length),
                                  field->line, field->column};
    }
    return names;
}

bool lam_csv_read_top(lam_draft *draft, const lam_file *file, lam_csv_top *top) {
    const uint32_t failures = draft->failures;
    const char *text = lam_text_decode(draft, file, LAM_CSV_MAX_BYTES);
    bool *is_number = lam_draft_allocate(draft, LAM_CSV_MAX_COLUMNS, sizeof *is_number);
    *top = (lam_csv_top){.is_number = is_number};
    if (!text || !is_number) {
        return false;
    }
    const char *path = file->path ? file->path : "text";
    const csv_cursor start = {text, {lam_draft_copy(draft, path, strlen(path)), 1, 1}};
    csv_reader reader = {draft};
    const csv_record *record = &reader.record;
    csv_cursor header, row;
    const char separator = lami_csv_find_top(&reader, start, &header, &row);
    if (!separator) {
        lam_draft_fault_at(draft, start.place, LAM_INVALID, "there is no row of numbers here");
        return false;
    }
    lami_csv_split(row, separator, &reader.record);
    for (uint32_t i = 0; i < record->filled; i++) {
        is_number[i] = lami_csv_to_number(&record->fields[i], &(csv_number){0});
    }
    if (header.at && !record->fault) {
        lami_csv_split(header, separator, &reader.record);
        top->names = copy_names(&reader);
    }
    top->width = record->filled;
    if (record->fault) {
        lam_draft_fault_at(draft, record->end.place, LAM_BAD_DATA, "%s", record->fault);
    }
    return draft->failures == failures;
}
