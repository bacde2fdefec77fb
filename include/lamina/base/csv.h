/* Tables of numbers in text, as people, scripts and spreadsheets write them.
 *
 *     const lam_csv_column columns[] = {
 *         {"x"}, {"y"}, {"width", .aliases = "w width_m", .kind = LAM_CSV_POSITIVE},
 *     };
 *     lam_draft draft = {0};
 *     lam_csv road;
 *     if (lam_csv_read(&draft, &file, columns, LAM_COUNT(columns), &road)) {
 *         for (uint32_t row = 0; row < road.row_count; row++) {
 *             pave(lam_csv_row(&road, row)[2].number);
 *         }
 *     }
 *     lam_draft_error(&draft, &error);   // road.csv:7:9: 'width' is -3, but must be above 0
 *     lam_draft_release(&draft);
 *
 * Commas, semicolons, tabs, bars or spaces stand between values, and any value may be quoted. Empty
 * rows, comments (# or //) and titles above the table are passed over. Encodings are as in text.h.
 *
 * A header, which may be in a comment, names the columns in any order, whatever the case, spaces
 * and punctuation; columns that were not asked for are passed over. Without a header, the columns
 * are those asked for, in that order.
 *
 * Decimals follow a point or a comma, but the same one throughout. A number that could be read in
 * two ways, such as "1,234" among whole numbers, is refused, and so are NaN and infinity.
 */
#ifndef LAMINA_BASE_CSV_H
#define LAMINA_BASE_CSV_H

#include <lamina/base/draft.h>

enum {
    LAM_CSV_MAX_BYTES = 1 << 26,
    LAM_CSV_MAX_ROWS = 1000000,
    LAM_CSV_MAX_COLUMNS = 256,
    LAM_CSV_MAX_ROW_BYTES = 1 << 16,
    /* After so many, a reader gives no more warnings about rows, to leave room for the faults. */
    LAM_CSV_MAX_WARNINGS = 20,
};

typedef enum lam_csv_kind {
    LAM_CSV_NUMBER,
    LAM_CSV_NOT_NEGATIVE,
    LAM_CSV_POSITIVE,
    LAM_CSV_COUNT, /* a whole number from 0 */
    LAM_CSV_TEXT,
} lam_csv_kind;

typedef struct lam_csv_column {
    const char *name;
    const char *aliases; /* other names, with spaces between them */
    lam_csv_kind kind;
    double most;   /* of a number's size; 1e15 */
    bool optional; /* the column may be missing, and any of its values */
    bool exact;    /* a header must give its name to the letter */
} lam_csv_column;

typedef struct lam_csv_cell {
    double number;
    /* As typed, less its quotes. NULL where an optional value is missing; the number is then 0. */
    const char *text;
    uint32_t line, column; /* where it is in the file, or else where its row is */
} lam_csv_cell;

typedef struct lam_csv {
    const char *path;
    const lam_csv_cell *cells; /* row by row, in the order of the columns that were asked for */
    uint32_t row_count;        /* may be 0 under a header */
    uint32_t column_count;
} lam_csv;

/* Leaves the faults and warnings in the draft, and the table in its memory. After a fault it
 * returns false, and the table has no rows. */
LAM_API bool lam_csv_read(lam_draft *draft, const lam_file *file, const lam_csv_column *columns,
                          uint32_t column_count, lam_csv *table);

typedef struct lam_csv_outline {
    uint32_t named; /* how many of the columns that are not optional a line above the rows names */
    uint32_t width; /* values in the first row; 0 if there is none */
} lam_csv_outline;

/* Looks at the top of a file, to tell one kind of table from another. Only a file that is not text
 * is a fault. */
LAM_API lam_csv_outline lam_csv_glance(lam_draft *draft, const lam_file *file,
                                       const lam_csv_column *columns, uint32_t column_count);

typedef struct lam_csv_top {
    const lam_csv_cell *names; /* NULL if there is no header. A name may be "" */
    const bool *is_number;     /* each value of the first row */
    uint32_t width;
} lam_csv_top;

/* The header and first row, for a reader that takes whatever columns there are. It is a fault if
 * no line looks like a row. */
LAM_API bool lam_csv_read_top(lam_draft *draft, const lam_file *file, lam_csv_top *top);

static inline const lam_csv_cell *lam_csv_row(const lam_csv *table, uint32_t row) {
    return &table->cells[(size_t)row * table->column_count];
}

/* For a fault of the caller's own finding. */
static inline lam_place lam_csv_place(const lam_csv *table, const lam_csv_cell *cell) {
    const lam_place place = {table->path, cell->line, cell->column};
    return place;
}

#endif
