/* What a grid's files share. */
#ifndef LAMINA_SPACE_GRID_BITS_H
#define LAMINA_SPACE_GRID_BITS_H

#include <lamina/techniques/space/grid.h>

enum {
    WORD_BITS = 64,
    TILE_SIDE = 8,
};

struct lam_grid {
    lam_allocator allocator;
    lam_cells cells;
    double columns_per_unit, rows_per_unit;
    bool solid_outside;
    size_t row_words;
    /* The same cells again in squares of a word each, a byte to a row, so that a short ray reads
     * one or two cache lines. They lie after the words. */
    uint64_t *tiles;
    size_t row_tiles;
    uint64_t words[];
};

/* Sets a word of a row. All writing goes through here or lam_grid_set(), to keep the tiles true. */
void lami_grid_set_word(lam_grid *grid, int32_t row, int32_t word, uint64_t bits);

/* The `faces` of lam_grid_walls(). */
void lami_grid_faces(void *user, lam_vec2 least, lam_vec2 most, lam_wall_face_visitor *visit,
                     void *context);

#endif
