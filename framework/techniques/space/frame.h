/* What grids and influence maps share about their cells. */
#ifndef LAMINA_SPACE_FRAME_H
#define LAMINA_SPACE_FRAME_H

#include <lamina/base/archive.h>
#include <lamina/techniques/space/cells.h>

/* `owner` begins the message: "grid". */
lam_status lami_frame_check(const lam_cells *cells, const char *owner, lam_error *error);

/* Hashes or saves the frame. Loading fails unless it finds the same one. */
void lami_frame_transfer(const lam_cells *cells, const char *owner, lam_archive *archive);

/* A coordinate in cells from the origin. */
static inline double frame_measure(float coordinate, float origin, float cell_size) {
    return ((double)coordinate - (double)origin) / (double)cell_size;
}

/* Rounds down into `least` to `most`. NaN gives `least`. */
static inline int32_t frame_floor(double value, int32_t least, int32_t most) {
    value = value > least ? value : least;
    const int32_t whole = (int32_t)(value < most ? value : most);
    return whole - (value < whole);
}

static inline int32_t frame_ceiling(double value, int32_t least, int32_t most) {
    return -frame_floor(-value, -most, -least);
}

/* The same place within one lap, from 0 to `count`. */
static inline double frame_lap(double place, int32_t count) {
    if (place >= 0 && place < count) {
        return place;
    }
    place = fmod(place, count);
    return place < 0 ? place + count : place;
}

static inline int32_t frame_wrap(int32_t index, int32_t count) {
    if (index >= 0 && index < count) {
        return index;
    }
    index %= count;
    return index < 0 ? index + count : index;
}

static inline size_t frame_area(const lam_cells *cells) {
    return (size_t)cells->columns * (size_t)cells->rows;
}

static inline size_t frame_index(const lam_cells *cells, lam_cell cell) {
    return (size_t)cell.row * (size_t)cells->columns + (size_t)cell.column;
}

#endif
