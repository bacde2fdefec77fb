/* Cholesky's method without roots: L D L', with the inverse of D left on the diagonal. */
#include "band.h"

#include <math.h>
#include <string.h>

/* The coupling between far parts of a loop dies away, and subnormal numbers are slow. */
static const double NEGLIGIBLE = 1e-60;

/* To be indexed by column. */
static double *row_of(const lami_band *band, size_t row) {
    return band->cells + (row + 1) * LAMI_BAND_REACH;
}

static size_t first_column(const lami_band *band, size_t row) {
    return row > band->reach ? row - band->reach : 0;
}

void lami_band_clear(lami_band *band) {
    memset(band->cells, 0, (size_t)band->rows * LAMI_BAND_ROW * sizeof *band->cells);
    memset(band->values, 0, band->rows * sizeof *band->values);
}

static bool eliminate(lami_band *band, size_t index) {
    double *row = row_of(band, index);
    const size_t first = first_column(band, index);
    for (size_t column = first + 1; column < index; column++) {
        const double *above = row_of(band, column);
        double sum = row[column];
        for (size_t k = first; k < column; k++) {
            sum -= row[k] * above[k];
        }
        row[column] = sum;
    }
    double pivot = row[index];
    double value = band->values[index];
    for (size_t column = first; column < index; column++) {
        const double factor = row[column] * row_of(band, column)[column];
        pivot -= factor * row[column];
        value -= factor * band->values[column];
        row[column] = fabs(factor) > NEGLIGIBLE ? factor : 0;
    }
    row[index] = 1 / pivot;
    band->values[index] = value;
    return pivot > 0 && isfinite(pivot) && isfinite(value);
}

bool lami_band_solve(lami_band *band) {
    for (size_t row = 0; row < band->rows; row++) {
        if (!eliminate(band, row)) {
            return false;
        }
    }
    for (size_t row = 0; row < band->rows; row++) {
        band->values[row] *= row_of(band, row)[row];
    }
    for (size_t row = band->rows; row-- > 0;) {
        const double value = band->values[row];
        for (size_t column = first_column(band, row); column < row; column++) {
            band->values[column] -= row_of(band, row)[column] * value;
        }
    }
    return true;
}
