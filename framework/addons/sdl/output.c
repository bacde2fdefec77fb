/* Hands a canvas's pixels to a renderer or a file. */
#include "canvas.h"

#include <SDL_image.h>
#include <errno.h>
#include <string.h>

static lam_color straight_color(uint32_t pixel) {
    const uint32_t alpha = pixel >> 24;
    uint8_t channels[3] = {0};
    for (uint32_t i = 0; alpha > 0 && i < 3; i++) {
        const uint32_t channel = ((pixel >> (8 * i) & 0xff) * 255 + alpha / 2) / alpha;
        channels[i] = (uint8_t)SDL_min(channel, 255);
    }
    return (lam_color){channels[2], channels[1], channels[0], (uint8_t)alpha};
}

lam_color lam_canvas_pixel(const lam_canvas *canvas, int32_t x, int32_t y) {
    const bool inside = x >= 0 && y >= 0 && x < canvas->width && y < canvas->height;
    return straight_color(inside ? canvas->pixels[canvas_row(canvas, y) + (size_t)x] : 0);
}

/* Writes SDL_PIXELFORMAT_RGBA32, whose colours are not premultiplied. */
static void copy_straight(const lam_canvas *canvas, void *target, int pitch) {
    for (int32_t y = 0; y < canvas->height; y++) {
        const uint32_t *pixels = canvas->pixels + canvas_row(canvas, y);
        lam_color *row = (lam_color *)((uint8_t *)target + (ptrdiff_t)y * pitch);
        for (int32_t x = 0; x < canvas->width; x++) {
            row[x] = straight_color(pixels[x]);
        }
    }
}

void lam_canvas_leave_renderer(lam_canvas *canvas) {
    if (canvas->texture) {
        SDL_DestroyTexture(canvas->texture);
        canvas->texture = NULL;
    }
}

static bool prepare_texture(lam_canvas *canvas, SDL_Renderer *renderer) {
    if (canvas->texture && canvas->renderer == renderer &&
        canvas->texture_opaque == canvas->opaque) {
        return true;
    }
    lam_canvas_leave_renderer(canvas);
    canvas->renderer = renderer;
    canvas->texture_opaque = canvas->opaque;
    canvas->texture = SDL_CreateTexture(
        renderer, canvas->opaque ? SDL_PIXELFORMAT_XRGB8888 : SDL_PIXELFORMAT_RGBA32,
        SDL_TEXTUREACCESS_STREAMING, canvas->width, canvas->height);
    return canvas->texture && SDL_SetTextureScaleMode(canvas->texture, SDL_ScaleModeLinear) == 0 &&
           SDL_SetTextureBlendMode(canvas->texture,
                                   canvas->opaque ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND) == 0;
}

static bool upload(lam_canvas *canvas) {
    if (canvas->opaque) {
        return SDL_UpdateTexture(canvas->texture, NULL, canvas->pixels, canvas->width * 4) == 0;
    }
    void *target = NULL;
    int pitch = 0;
    if (SDL_LockTexture(canvas->texture, NULL, &target, &pitch) != 0) {
        return false;
    }
    copy_straight(canvas, target, pitch);
    SDL_UnlockTexture(canvas->texture);
    return true;
}

lam_status lam_canvas_show(lam_canvas *canvas, SDL_Renderer *renderer, lam_error *error) {
    if (!prepare_texture(canvas, renderer) || !upload(canvas) ||
        SDL_RenderCopy(renderer, canvas->texture, NULL, NULL) != 0) {
        return lam_error_set(error, LAM_UNSUPPORTED, "cannot show the canvas: %s", SDL_GetError());
    }
    return LAM_OK;
}

lam_status lam_canvas_save_png(const lam_canvas *canvas, const char *path, lam_error *error) {
    if (!path) {
        return lam_error_set(error, LAM_INVALID, "saving a canvas needs a path");
    }
    SDL_Surface *image = SDL_CreateRGBSurfaceWithFormat(0, canvas->width, canvas->height, 32,
                                                        SDL_PIXELFORMAT_RGBA32);
    if (!image) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for the picture '%s'", path);
    }
    copy_straight(canvas, image->pixels, image->pitch);
    errno = 0;
    SDL_RWops *file = SDL_RWFromFile(path, "wb");
    bool saved = file != NULL;
    if (file) {
        /* SDL2_image ignores a failed write, which leaves its trace only in SDL's error. */
        SDL_ClearError();
        saved = IMG_SavePNG_RW(image, file, 0) == 0 && !strstr(SDL_GetError(), "writing");
        saved = SDL_RWclose(file) == 0 && saved;
    }
    const char *reason = errno ? strerror(errno) : SDL_GetError();
    SDL_FreeSurface(image);
    return saved ? LAM_OK
                 : lam_error_set(error, LAM_UNSUPPORTED, "cannot write '%s': %s", path, reason);
}
