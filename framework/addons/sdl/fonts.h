/* Finds the DejaVu fonts, and keeps the sizes and glyphs that were used lately. */
#ifndef LAMINA_SDL_FONTS_H
#define LAMINA_SDL_FONTS_H

#include <lamina/addons/sdl.h>

#include <SDL_ttf.h>

enum {
    FONT_SLOTS = 24,
    GLYPH_SLOTS = 256,
    FONT_PATH_LENGTH = 1024,
};

typedef struct glyph {
    uint32_t code;      /* 0 in an empty slot */
    SDL_Surface *image; /* ARGB, a line high; NULL for a blank */
    int32_t left;       /* of the image, from the pen */
    int32_t advance;
} glyph;

typedef struct sized_font {
    TTF_Font *font; /* NULL in an empty slot */
    lam_typeface face;
    int32_t pixels;
    int32_t middle; /* from the top of an image to halfway up the capitals */
    uint64_t last_use;
    glyph glyphs[GLYPH_SLOTS];
} sized_font;

typedef struct font_cache {
    bool opened;
    char folder[FONT_PATH_LENGTH];
    uint64_t uses;
    sized_font slots[FONT_SLOTS];
} font_cache;

/* Start from zeros. `folder` may be NULL. Close the cache whether or not it opened. */
lam_status lam_fonts_open(font_cache *cache, const char *folder, lam_error *error);
void lam_fonts_close(font_cache *cache);

/* Each result is good until the next such call. The font is NULL if it cannot be opened. */
sized_font *lam_fonts_find(font_cache *cache, lam_typeface face, int32_t pixels);
const glyph *lam_fonts_glyph(sized_font *font, uint32_t code);

#endif
