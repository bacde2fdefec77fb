#include "frame.h"

static const lam_field cells_fields[] = {
    LAM_FIELD(lam_cells, origin, LAM_VEC2), LAM_FIELD(lam_cells, cell_size, LAM_VEC2),
    LAM_FIELD(lam_cells, columns, LAM_INT), LAM_FIELD(lam_cells, rows, LAM_INT),
    LAM_FIELD(lam_cells, wrap_x, LAM_BOOL), LAM_FIELD(lam_cells, wrap_y, LAM_BOOL),
};
static const lam_table cells_table = LAM_TABLE(lam_cells, cells_fields);

static int32_t index_at(double place, int32_t count, bool wraps) {
    if (wraps && isfinite(place)) {
        return frame_floor(frame_lap(place, count), 0, count - 1);
    }
    return frame_floor(place, -1, count);
}

lam_cell lam_cells_at(const lam_cells *cells, lam_vec2 point) {
    const double x = frame_measure(point.x, cells->origin.x, cells->cell_size.x);
    const double y = frame_measure(point.y, cells->origin.y, cells->cell_size.y);
    return (lam_cell){index_at(x, cells->columns, cells->wrap_x),
                      index_at(y, cells->rows, cells->wrap_y)};
}

static bool is_cell_size(float size) {
    return size >= 1 / LAM_MAX_LENGTH && size <= LAM_MAX_LENGTH;
}

lam_status lami_frame_check(const lam_cells *cells, const char *owner, lam_error *error) {
    if (!is_cell_size(cells->cell_size.x) || !is_cell_size(cells->cell_size.y)) {
        return lam_error_set(error, LAM_INVALID,
                             "%s: cell_size is %g by %g, but must be from %g to %g", owner,
                             (double)cells->cell_size.x, (double)cells->cell_size.y,
                             1 / (double)LAM_MAX_LENGTH, (double)LAM_MAX_LENGTH);
    }
    if (!(fabsf(cells->origin.x) <= LAM_MAX_LENGTH && fabsf(cells->origin.y) <= LAM_MAX_LENGTH)) {
        return lam_error_set(error, LAM_INVALID, "%s: origin is (%g, %g), but must be within %g",
                             owner, (double)cells->origin.x, (double)cells->origin.y,
                             (double)LAM_MAX_LENGTH);
    }
    if (cells->columns < 1 || cells->rows < 1) {
        return lam_error_set(error, LAM_INVALID,
                             "%s: it has %d columns and %d rows, but needs at least one of each",
                             owner, (int)cells->columns, (int)cells->rows);
    }
    if (cells->columns > LAM_MAX_CELLS_ACROSS || cells->rows > LAM_MAX_CELLS_ACROSS ||
        (int64_t)cells->columns * cells->rows > LAM_MAX_CELLS) {
        return lam_error_set(error, LAM_LIMIT,
                             "%s: %d by %d cells is past the limit of %d across and %d in all; use "
                             "larger cells",
                             owner, (int)cells->columns, (int)cells->rows, LAM_MAX_CELLS_ACROSS,
                             LAM_MAX_CELLS);
    }
    return LAM_OK;
}

void lami_frame_transfer(const lam_cells *cells, const char *owner, lam_archive *archive) {
    lam_cells saved = *cells;
    lam_archive_values(archive, &cells_table, &saved, 1);
    if (!lam_table_equal(&cells_table, &saved, cells)) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the saved %s (%d by %d cells) differs from this one (%d by %d) in size, "
                         "place or wrap; define it as it was saved",
                         owner, (int)saved.columns, (int)saved.rows, (int)cells->columns,
                         (int)cells->rows);
    }
}
