/* Finding a table's header, or else its first row, and what stands between its values. */
#include "csv_detail.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    MOST_TITLES = 100, /* lines above a table, other than comments and empty ones */
};

/* Where two fit alike, the earlier is meant: a comma or a space is often part of a value. */
static const char SEPARATORS[] = "\t;,| ";

/* ---- Names ---- */

/* The next letter or digit, in lower case; 0 at the end. */
static int next_letter(const char **at, const char *end) {
    while (*at < end) {
        const unsigned char letter = (unsigned char)*(*at)++;
        if (letter >= 'A' && letter <= 'Z') {
            return letter - 'A' + 'a';
        }
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
            return letter;
        }
    }
    return 0;
}

static bool says(const csv_field *field, const char *name, size_t length) {
    const char *typed = field->text;
    const char *end = name + length;
    for (int letter = 1; letter != 0;) {
        letter = next_letter(&name, end);
        if (letter != next_letter(&typed, field->text + field->length)) {
            return false;
        }
    }
    return true;
}

static bool names_column(const csv_field *field, const lam_csv_column *column) {
    if (column->exact) {
        return strlen(column->name) == field->length &&
               memcmp(column->name, field->text, field->length) == 0;
    }
    for (const char *alias = column->aliases; alias && *alias; alias += strspn(alias, " ")) {
        const size_t length = strcspn(alias, " ");
        if (length > 0 && says(field, alias, length)) {
            return true;
        }
        alias += length;
    }
    return says(field, column->name, strlen(column->name));
}

static uint32_t find_column(const csv_record *record, const lam_csv_column *column,
                            uint32_t first) {
    for (uint32_t i = first; i < record->filled; i++) {
        if (names_column(&record->fields[i], column)) {
            return i;
        }
    }
    return CSV_ABSENT;
}

bool lami_csv_repeats_header(const csv_reader *reader) {
    for (uint32_t i = 0; i < reader->column_count; i++) {
        if (find_column(&reader->record, &reader->columns[i], 0) != reader->positions[i]) {
            return false;
        }
    }
    return reader->has_header;
}

/* ---- What a line looks like ---- */

typedef struct reading {
    csv_cursor line;
    char separator;
    uint32_t fields;
    uint32_t numbers;
    uint32_t named; /* of the columns that are needed */
    bool leads_with_number;
} reading;

static reading read_with(csv_reader *reader, csv_cursor line, char separator) {
    const csv_record *record = &reader->record;
    lami_csv_split(line, separator, &reader->record);
    reading made = {line, separator};
    for (uint32_t i = 0; i < record->filled; i++) {
        made.fields += record->fields[i].length > 0;
        made.numbers += lami_csv_to_number(&record->fields[i], &(csv_number){0});
        made.leads_with_number |= i == 0 && made.numbers > 0;
    }
    for (uint32_t i = 0; i < reader->column_count; i++) {
        const lam_csv_column *column = &reader->columns[i];
        made.named += !column->optional && find_column(record, column, 0) != CSV_ABSENT;
    }
    return made;
}

/* Takes the separator that gives the most names, or else numbers, and then the least else. */
static reading read_line(csv_reader *reader, csv_cursor line) {
    reading best = read_with(reader, line, SEPARATORS[0]);
    for (const char *separator = SEPARATORS + 1; *separator; separator++) {
        const reading other = read_with(reader, line, *separator);
        const int64_t gain =
            2 * ((int64_t)other.numbers - best.numbers) - ((int64_t)other.fields - best.fields);
        if (other.named != best.named ? other.named > best.named
            : other.numbers > 0       ? best.numbers == 0 || gain > 0
                                      : other.fields == 0 && best.fields > 0) {
            best = other;
        }
    }
    return best;
}

static uint32_t count_needed(const csv_reader *reader, bool with_texts) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < reader->column_count; i++) {
        const lam_csv_column *column = &reader->columns[i];
        count += !column->optional && (with_texts || column->kind != LAM_CSV_TEXT);
    }
    return count;
}

/* What the lines at the top hold. A reading with no separator was not found. */
typedef struct survey {
    reading header;  /* the line that names the most columns */
    reading comment; /* likewise */
    reading title;   /* the last line above the first row */
    reading row;     /* the first that looks like one, however damaged */
} survey;

/* Such as "24 Hours of Spa", which is no damaged row of a table that has another separator. */
static bool is_phrase(const reading *line) {
    return line->separator == ' ' && line->numbers < line->fields;
}

static survey survey_top(csv_reader *reader, csv_cursor line) {
    const uint32_t needed = count_needed(reader, true);
    const uint32_t numbers = count_needed(reader, false);
    survey found = {{{0}}};
    uint32_t comments = 0, row_at = 0;
    for (uint32_t titles = 0; *line.at && titles < MOST_TITLES; line = lami_csv_next_line(line)) {
        csv_cursor words = line;
        const bool is_comment = lami_csv_enter_comment(&words);
        if (*line.at == '\n' || (is_comment && comments++ >= MOST_TITLES)) {
            continue;
        }
        const reading seen = read_line(reader, words);
        if (is_comment) {
            const bool is_better = !found.row.separator && seen.named >= found.comment.named;
            found.comment = is_better && seen.named > 0 ? seen : found.comment;
            continue;
        }
        titles++;
        found.header = seen.named > found.header.named ? seen : found.header;
        const bool is_whole_row = numbers > 0 && seen.numbers >= numbers;
        if (is_whole_row && seen.separator != ' ' && is_phrase(&found.row) &&
            titles == row_at + 1) {
            found.title = found.row;
            found.row = seen;
        }
        if (!found.row.separator && seen.fields > 0) {
            row_at = titles;
            const bool is_row = is_whole_row || seen.leads_with_number ||
                                (seen.numbers > 1 && 2 * seen.numbers >= seen.fields);
            *(is_row ? &found.row : &found.title) = seen;
        }
        if (seen.named == needed || is_whole_row) {
            break;
        }
    }
    return found;
}

/* ---- Settling on a layout ---- */

typedef struct name_list {
    char text[LAM_ERROR_LENGTH / 2];
} name_list;

static name_list list_columns(const csv_reader *reader) {
    name_list list = {""};
    for (uint32_t i = 0; i < reader->column_count; i++) {
        const size_t used = strlen(list.text);
        const bool optional = reader->columns[i].optional;
        lam_format(list.text + used, sizeof list.text - used, "%s%s%s%s", i > 0 ? ", " : "",
                   optional ? "[" : "", reader->columns[i].name, optional ? "]" : "");
    }
    return list;
}

static lam_place place_of(const csv_reader *reader, uint32_t position) {
    const csv_field *field = &reader->record.fields[position];
    return (lam_place){reader->record.end.place.file, field->line, field->column};
}

/* A field of the header that no column has, and that is nearly this one's name. */
static uint32_t find_slip(const csv_reader *reader, const lam_csv_column *column) {
    for (uint32_t position = 0; position < reader->record.filled; position++) {
        const csv_field *field = &reader->record.fields[position];
        char typed[CSV_SHOWN + 1];
        lam_format(typed, sizeof typed, "%.*s", lami_csv_shown(field), field->text);
        lam_hint hint = {typed};
        lam_hint_offer(&hint, column->name);
        bool is_slip = *lam_hint_text(&hint) && !lam_hint_is_loose(&hint);
        for (uint32_t i = 0; i < reader->column_count; i++) {
            is_slip = is_slip && reader->positions[i] != position;
        }
        if (is_slip) {
            return position;
        }
    }
    return CSV_ABSENT;
}

static void report_absent(const csv_reader *reader, const lam_csv_column *column) {
    const uint32_t slip = find_slip(reader, column);
    if (slip != CSV_ABSENT) {
        const csv_field *field = &reader->record.fields[slip];
        lam_draft_fault_at(reader->draft, place_of(reader, slip),
                           column->optional ? LAM_SUSPECT : LAM_NOT_FOUND,
                           "the column '%.*s' is not one that is read; did you mean '%s'?",
                           lami_csv_shown(field), field->text, column->name);
    } else if (!column->optional) {
        lam_draft_fault_at(reader->draft, place_of(reader, 0), LAM_NOT_FOUND,
                           "the header has no column '%s'; the columns are %s", column->name,
                           list_columns(reader).text);
    }
}

static bool use_header(csv_reader *reader, const reading *header) {
    const csv_record *record = &reader->record;
    const uint32_t failures = reader->draft->failures;
    lami_csv_split(header->line, header->separator, &reader->record);
    if (record->fault) {
        lam_draft_fault_at(reader->draft, record->end.place, LAM_BAD_DATA, "%s", record->fault);
        return false;
    }
    reader->has_header = true;
    reader->separator = header->separator;
    reader->width = record->filled;
    reader->rows = lami_csv_next_line(record->end);
    for (uint32_t i = 0; i < reader->column_count; i++) {
        reader->positions[i] = find_column(record, &reader->columns[i], 0);
    }
    for (uint32_t i = 0; i < reader->column_count; i++) {
        const lam_csv_column *column = &reader->columns[i];
        const uint32_t again = find_column(record, column, reader->positions[i] + 1);
        if (reader->positions[i] == CSV_ABSENT) {
            report_absent(reader, column);
        } else if (again != CSV_ABSENT) {
            lam_draft_fault_at(reader->draft, place_of(reader, again), LAM_INVALID,
                               "columns %u and %u both stand for '%s'; rename or delete one",
                               (unsigned)reader->positions[i] + 1, (unsigned)again + 1,
                               column->name);
        }
    }
    return reader->draft->failures == failures;
}

static bool use_first_row(csv_reader *reader, const reading *row) {
    lami_csv_split(row->line, row->separator, &reader->record);
    reader->separator = row->separator;
    reader->width = reader->record.filled;
    reader->rows = row->line;
    bool fits = reader->width <= reader->column_count;
    for (uint32_t i = 0; i < reader->column_count; i++) {
        reader->positions[i] = i < reader->width ? i : CSV_ABSENT;
        fits = fits && (i < reader->width || reader->columns[i].optional);
    }
    if (!fits && !reader->record.fault) {
        lam_draft_fault_at(reader->draft, row->line.place, LAM_INVALID,
                           "this row has %u values, but with no header they must be %s",
                           (unsigned)reader->width, list_columns(reader).text);
        return false;
    }
    return true;
}

/* Names with several tabs between them were lined up by eye, and so will the rows be. */
static reading allow_for_runs(csv_reader *reader, const reading *header) {
    const reading loose = read_with(reader, header->line, ' ');
    lami_csv_split(header->line, header->separator, &reader->record);
    const uint32_t leading = reader->record.fields[0].length == 0;
    const bool has_runs =
        header->separator == '\t' && header->fields + leading < reader->record.filled;
    return has_runs && loose.fields == header->fields ? loose : *header;
}

static uint32_t width_of(csv_reader *reader, csv_cursor line, char separator) {
    lami_csv_split(line, separator, &reader->record);
    return reader->record.filled;
}

bool lami_csv_find_layout(csv_reader *reader, csv_cursor start) {
    survey found = survey_top(reader, start);
    const uint32_t needed = count_needed(reader, true);
    const reading *row = &found.row;
    if (2 * found.header.named > needed) {
        const reading header = allow_for_runs(reader, &found.header);
        return use_header(reader, &header);
    }
    if (2 * found.comment.named > needed &&
        (!row->separator || width_of(reader, found.comment.line, found.comment.separator) ==
                                width_of(reader, row->line, row->separator))) {
        const bool is_sound = use_header(reader, &found.comment);
        reader->separator = (char)(row->separator ? row->separator : reader->separator);
        return is_sound;
    }
    if (!row->separator) {
        lam_draft_fault_at(reader->draft, start.place, LAM_INVALID,
                           "there is no table here; expected rows of %s",
                           list_columns(reader).text);
        return false;
    }
    /* Names that are not known are still a header, and the columns may be in any order. */
    if (found.title.separator && found.title.numbers == 0 &&
        (row->separator != ' ' || found.title.named > 0) &&
        width_of(reader, found.title.line, row->separator) ==
            width_of(reader, row->line, row->separator)) {
        found.title.separator = row->separator;
        return use_header(reader, &found.title);
    }
    return use_first_row(reader, row);
}

lam_csv_outline lami_csv_outline(csv_reader *reader, csv_cursor start) {
    const survey found = survey_top(reader, start);
    return (lam_csv_outline){found.header.named > found.comment.named ? found.header.named
                                                                      : found.comment.named,
                             found.row.fields};
}

/* With no names to go by, the separator is the one that gives the most numbers. */
static reading read_numbers(csv_reader *reader, csv_cursor line) {
    reading best = read_with(reader, line, SEPARATORS[0]);
    for (const char *separator = SEPARATORS + 1; *separator; separator++) {
        const reading other = read_with(reader, line, *separator);
        const bool is_wider = other.numbers == best.numbers && best.fields == 1;
        if (!reader->record.fault && (other.numbers > best.numbers || is_wider)) {
            best = other;
        }
    }
    return best;
}

static uint32_t count_fields(csv_reader *reader, csv_cursor line, char separator) {
    return line.at ? read_with(reader, line, separator).fields : 0;
}

/* A row that fits the line above it is read so, though spaces in its texts might give more numbers.
 */
static reading read_under(csv_reader *reader, csv_cursor title, csv_cursor line) {
    const reading best = read_numbers(reader, line);
    for (const char *separator = SEPARATORS; title.at && *separator; separator++) {
        const reading other = read_with(reader, line, *separator);
        if (best.separator == ' ' && *separator != ' ' && !reader->record.fault &&
            other.numbers > 0 && other.fields > 1 &&
            other.fields == count_fields(reader, title, *separator)) {
            return other;
        }
    }
    return best;
}

char lami_csv_find_top(csv_reader *reader, csv_cursor start, csv_cursor *header, csv_cursor *row) {
    csv_cursor title = {0}, earlier = {0}, comment = {0};
    uint32_t titles = 0;
    for (*row = start; *row->at && titles < MOST_TITLES; *row = lami_csv_next_line(*row)) {
        csv_cursor words = *row;
        if (lami_csv_enter_comment(&words)) {
            comment = words;
            continue;
        }
        const reading seen = read_under(reader, title, words);
        if (seen.fields == 0) {
            continue;
        }
        if (seen.numbers == 0 || (is_phrase(&seen) && 2 * seen.numbers < seen.fields)) {
            earlier = title;
            title = words;
            titles++;
            continue;
        }
        /* Of two lines that both fit, the second is units or a spoiled row, and will be refused. */
        const char separator = seen.separator;
        *header = separator != ' ' && count_fields(reader, earlier, separator) == seen.fields
                      ? earlier
                  : count_fields(reader, title, separator) > 1              ? title
                  : count_fields(reader, comment, separator) == seen.fields ? comment
                                                                            : (csv_cursor){0};
        return separator;
    }
    return 0;
}
