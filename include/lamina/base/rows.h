/* A level typed as rows of characters, top row first, one character a cell.
 *
 *     lam_rows rows;
 *     if (lam_rows_read(&draft, &file, &(lam_rows_def){.symbols = ".#@"}, &rows)) {
 *         bool wall = lam_rows_at(&rows, column, row) == '#';
 *     }
 *
 * The file may be saved in any way that base/text.h takes. Blanks at the end of a row and blank
 * lines at the end of the file are dropped, and short rows are filled to the width of the longest.
 */
#ifndef LAMINA_BASE_ROWS_H
#define LAMINA_BASE_ROWS_H

#include <lamina/base/draft.h>

/* The symbols of the platform levels that level generators exchange (docs/levels.md). */
#define LAM_ROWS_PLATFORM_SYMBOLS "-|X#Dt<>[]%SCQ!U?@L12oT*BbgEkryGKRYMF"

enum {
    LAM_ROWS_MAX_SIDE = 16384,
    LAM_ROWS_MAX_CELLS = 1 << 24,
};

typedef struct lam_rows_def {
    /* The characters of ASCII that a cell may hold. The first is the empty cell, which fills short
     * rows. NULL allows all that print, and the empty cell is a space. */
    const char *symbols;
    uint32_t most_columns, most_rows; /* LAM_ROWS_MAX_SIDE, which is also the most */
} lam_rows_def;

typedef struct lam_rows {
    const char *path;
    int32_t width, height;
    const char *cells; /* row by row from the top, in the draft's memory */
    char empty;
} lam_rows;

/* False after a fault. Each kind of unknown symbol is one, at the place where it first stands. */
LAM_API bool lam_rows_read(lam_draft *draft, const lam_file *file, const lam_rows_def *def,
                           lam_rows *rows);

/* Cells outside the rows are empty. */
static inline char lam_rows_at(const lam_rows *rows, int32_t column, int32_t row) {
    if (column < 0 || column >= rows->width || row < 0 || row >= rows->height) {
        return rows->empty;
    }
    return rows->cells[row * rows->width + column];
}

/* Where a cell stands in the file, for the game's own faults. */
static inline lam_place lam_rows_place(const lam_rows *rows, int32_t column, int32_t row) {
    const lam_place place = {rows->path, (uint32_t)row + 1, (uint32_t)column + 1};
    return place;
}

#endif
