#include "fonts.h"

#include <stdio.h>

static const char *const file_names[] = {
    [LAM_TYPEFACE_REGULAR] = "DejaVuSans.ttf",
    [LAM_TYPEFACE_BOLD] = "DejaVuSans-Bold.ttf",
    [LAM_TYPEFACE_MONO] = "DejaVuSansMono.ttf",
};

/* Debian and Ubuntu; Alpine and Gentoo; Arch; openSUSE; FreeBSD; macOS; Windows. */
static const char *const usual_folders[] = {
    "/usr/share/fonts/truetype/dejavu",
    "/usr/share/fonts/dejavu",
    "/usr/share/fonts/TTF",
    "/usr/share/fonts/truetype",
    "/usr/local/share/fonts/dejavu",
    "/Library/Fonts",
    "C:/Windows/Fonts",
};

static TTF_Font *open_font(const font_cache *cache, lam_typeface face, int32_t pixels) {
    char path[FONT_PATH_LENGTH + 32];
    snprintf(path, sizeof path, "%s/%s", cache->folder, file_names[face]);
    return TTF_OpenFont(path, pixels);
}

/* Adopts a folder, and returns the name of a font that it lacks, or NULL. */
static const char *try_folder(font_cache *cache, const char *folder) {
    snprintf(cache->folder, sizeof cache->folder, "%s", folder);
    for (uint32_t i = 0; i < LAM_COUNT(file_names); i++) {
        TTF_Font *font = open_font(cache, (lam_typeface)i, 12);
        if (!font) {
            return file_names[i];
        }
        TTF_CloseFont(font);
    }
    return NULL;
}

lam_status lam_fonts_open(font_cache *cache, const char *folder, lam_error *error) {
    if (TTF_Init() != 0) {
        return lam_error_set(error, LAM_UNSUPPORTED, "SDL2_ttf cannot start: %s", TTF_GetError());
    }
    cache->opened = true;
    const char *chosen = folder ? folder : SDL_getenv("LAMINA_FONTS");
    if (chosen && *chosen) {
        const char *lacking = try_folder(cache, chosen);
        return lacking
                   ? lam_error_set(error, LAM_NOT_FOUND, "cannot read %s in '%s', which %s names",
                                   lacking, chosen, folder ? "font_folder" : "LAMINA_FONTS")
                   : LAM_OK;
    }
    for (uint32_t i = 0; i < LAM_COUNT(usual_folders); i++) {
        if (!try_folder(cache, usual_folders[i])) {
            return LAM_OK;
        }
    }
    return lam_error_set(error, LAM_NOT_FOUND,
                         "cannot find the DejaVu fonts: install fonts-dejavu-core, or set "
                         "LAMINA_FONTS to the folder that holds %s",
                         file_names[0]);
}

static void empty_slot(sized_font *slot) {
    if (slot->font) {
        for (uint32_t i = 0; i < GLYPH_SLOTS; i++) {
            SDL_FreeSurface(slot->glyphs[i].image);
        }
        TTF_CloseFont(slot->font);
        *slot = (sized_font){0};
    }
}

void lam_fonts_close(font_cache *cache) {
    for (uint32_t i = 0; i < FONT_SLOTS; i++) {
        empty_slot(&cache->slots[i]);
    }
    if (cache->opened) {
        TTF_Quit();
    }
}

sized_font *lam_fonts_find(font_cache *cache, lam_typeface face, int32_t pixels) {
    if ((uint32_t)face >= LAM_COUNT(file_names)) {
        return NULL;
    }
    sized_font *oldest = cache->slots;
    for (sized_font *slot = cache->slots; slot < cache->slots + FONT_SLOTS; slot++) {
        if (slot->font && slot->face == face && slot->pixels == pixels) {
            slot->last_use = ++cache->uses;
            return slot;
        }
        oldest = slot->last_use < oldest->last_use ? slot : oldest;
    }
    TTF_Font *font = open_font(cache, face, pixels);
    if (!font) {
        return NULL;
    }
    TTF_SetFontHinting(font, TTF_HINTING_LIGHT);
    int capital = 0;
    TTF_GlyphMetrics32(font, 'H', NULL, NULL, NULL, &capital, NULL);
    empty_slot(oldest);
    *oldest = (sized_font){font, face, pixels, TTF_FontAscent(font) - capital / 2, ++cache->uses};
    return oldest;
}

const glyph *lam_fonts_glyph(sized_font *font, uint32_t code) {
    /* Arrows and the like keep off the slots of ASCII, which nearly every text needs. */
    glyph *slot = &font->glyphs[(code < 0x80 ? code : code | 0x80) % GLYPH_SLOTS];
    if (slot->code != code) {
        int left = 0;
        int advance = 0;
        TTF_GlyphMetrics32(font->font, code, &left, NULL, NULL, NULL, &advance);
        SDL_FreeSurface(slot->image);
        const SDL_Color white = {255, 255, 255, 255};
        /* SDL widens the image only for a glyph that overhangs to the left. */
        *slot = (glyph){code, TTF_RenderGlyph32_Blended(font->font, code, white),
                        left < 0 ? left : 0, advance};
    }
    return slot;
}
