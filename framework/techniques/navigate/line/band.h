/* Linear equations whose matrix is symmetric, positive definite and zero outside a band. */
#ifndef LAMINA_LINE_BAND_H
#define LAMINA_LINE_BAND_H

#include <lamina/base/api.h>

enum {
    LAMI_BAND_REACH = 12, /* from the diagonal */
    LAMI_BAND_ROW = LAMI_BAND_REACH + 1,
};

typedef struct lami_band {
    double *cells;  /* LAMI_BAND_ROW for each row, ending with its diagonal */
    double *values; /* the right-hand side, and then the solution */
    uint32_t rows;
    uint32_t reach; /* that is in use */
} lami_band;

void lami_band_clear(lami_band *band);

/* Adds to a cell, and so to its mirror image. */
static inline void lami_band_add(lami_band *band, uint32_t first, uint32_t second, double amount) {
    const size_t row = first > second ? first : second;
    const size_t column = first > second ? second : first;
    band->cells[(row + 1) * LAMI_BAND_REACH + column] += amount;
}

/* Spoils the cells. False if the matrix is not positive definite. */
bool lami_band_solve(lami_band *band);

#endif
