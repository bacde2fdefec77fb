/* What the parts of the table reader share. */
#ifndef LAMINA_BASE_CSV_DETAIL_H
#define LAMINA_BASE_CSV_DETAIL_H

#include <lamina/base/csv.h>

enum {
    CSV_ABSENT = LAM_CSV_MAX_COLUMNS, /* the position of a column that the file lacks */
    CSV_SHOWN = 40,                   /* bytes of a value that a message repeats */
};

/* ---- Records: a line, or several where a quoted value holds line breaks ---- */

typedef struct csv_cursor {
    const char *at;
    lam_place place;
} csv_cursor;

typedef struct csv_field {
    const char *text;
    uint32_t length;
    uint32_t line, column;
} csv_field;

typedef struct csv_record {
    csv_field fields[LAM_CSV_MAX_COLUMNS];
    uint32_t count;
    uint32_t filled;   /* the count, less the empty fields at the end */
    const char *fault; /* why it could not be split; it is at `end` */
    csv_cursor end;    /* of its last line */
} csv_record;

/* A space as the separator stands for any run of spaces and tabs. */
void lami_csv_split(csv_cursor from, char separator, csv_record *record);

/* The start of the next line, or the end of the text. */
csv_cursor lami_csv_next_line(csv_cursor cursor);

/* Whether the line is a comment. If so, the cursor moves past its mark. */
bool lami_csv_enter_comment(csv_cursor *cursor);

/* How many of a field's bytes a message should repeat. */
int lami_csv_shown(const csv_field *field);

typedef struct csv_number {
    double value;
    char mark;        /* before its decimals, or 0 */
    bool could_group; /* the mark might stand between thousands instead, as in 1,234 */
} csv_number;

bool lami_csv_to_number(const csv_field *field, csv_number *number);

/* ---- Layout ---- */

typedef struct csv_reader {
    lam_draft *draft;
    const lam_csv_column *columns;
    uint32_t column_count;
    csv_record record; /* the latest that was split */

    csv_cursor rows; /* the first line after any header */
    char separator;
    bool has_header;
    uint32_t width;                          /* fields in the header, or else in the first row */
    uint32_t positions[LAM_CSV_MAX_COLUMNS]; /* of each column among the fields */
} csv_reader;

/* Finds where the rows begin and what they hold. False after a fault. */
bool lami_csv_find_layout(csv_reader *reader, csv_cursor start);

lam_csv_outline lami_csv_outline(csv_reader *reader, csv_cursor start);

/* With no columns in mind: the first row's line, and the header's, which has a NULL `at` if there
 * is none. Returns what stands between their values, or 0 if there is no row. */
char lami_csv_find_top(csv_reader *reader, csv_cursor start, csv_cursor *header, csv_cursor *row);

/* Whether the latest record says what the header did, as where files were joined. */
bool lami_csv_repeats_header(const csv_reader *reader);

#endif
