/* Images from PNG files, or from colours. */
#include "canvas.h"

#include <SDL_image.h>
#include <limits.h>
#include <string.h>

/* A PNG file begins with its signature and its header chunk, which gives its size first. */
static const char png_start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

enum {
    WIDTH_AT = sizeof png_start - 1,
    HEIGHT_AT = WIDTH_AT + 4,
    LEAST_BYTES = HEIGHT_AT + 4,
};

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static lam_status check_size(uint32_t width, uint32_t height, lam_error *error) {
    if (width < 1 || height < 1 || width > LAM_CANVAS_MAX_SIDE || height > LAM_CANVAS_MAX_SIDE) {
        return lam_error_set(error, LAM_BAD_DATA,
                             "an image cannot be %u by %u pixels: each side is from 1 to %d", width,
                             height, LAM_CANVAS_MAX_SIDE);
    }
    return LAM_OK;
}

/* Before decoding, as a few bytes may claim a picture that would take all memory. */
static lam_status check_header(const uint8_t *bytes, size_t size, lam_error *error) {
    if (!bytes || size < LEAST_BYTES || size > INT_MAX || memcmp(bytes, png_start, WIDTH_AT) != 0) {
        return lam_error_set(error, LAM_BAD_DATA, "this is not a PNG image");
    }
    return check_size(big_endian(bytes + WIDTH_AT), big_endian(bytes + HEIGHT_AT), error);
}

static SDL_Surface *decode(const void *bytes, size_t size) {
    SDL_RWops *file = SDL_RWFromConstMem(bytes, (int)size);
    if (!file) {
        return NULL;
    }
    SDL_Surface *raw = IMG_LoadPNG_RW(file);
    SDL_RWclose(file);
    SDL_Surface *surface = raw ? SDL_ConvertSurfaceFormat(raw, SDL_PIXELFORMAT_ARGB8888, 0) : NULL;
    SDL_FreeSurface(raw);
    return surface;
}

static uint32_t premultiplied(uint32_t pixel) {
    const uint32_t alpha = pixel >> 24;
    return (pixel_mix(0, pixel, pixel_amount(alpha)) & 0xffffff) | alpha << 24;
}

static void premultiply(lam_image *image, const SDL_Surface *surface) {
    uint32_t *to = image->pixels;
    for (int32_t y = 0; y < image->height; y++) {
        const uint32_t *from =
            (const uint32_t *)((const uint8_t *)surface->pixels + (ptrdiff_t)y * surface->pitch);
        for (int32_t x = 0; x < image->width; x++) {
            *to++ = premultiplied(from[x]);
        }
    }
}

static lam_image *make_blank(int32_t width, int32_t height, const lam_allocator *allocator,
                             lam_error *error) {
    lam_image *image = lam_allocate(allocator, 1, sizeof *image);
    if (image) {
        *image = (lam_image){allocator ? *allocator : (lam_allocator){0}, width, height};
        image->pixels = lam_allocate(allocator, (size_t)width * (size_t)height, sizeof(uint32_t));
    }
    if (!image || !image->pixels) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for an image of %d by %d pixels", width,
                      height);
        lam_image_destroy(image);
        return NULL;
    }
    return image;
}

lam_image *lam_image_create(const lam_color *colors, uint32_t width, uint32_t height,
                            const lam_allocator *allocator, lam_error *error) {
    if (!colors) {
        lam_error_set(error, LAM_INVALID, "an image needs its colours");
        return NULL;
    }
    lam_image *image = check_size(width, height, error) == LAM_OK
                           ? make_blank((int32_t)width, (int32_t)height, allocator, error)
                           : NULL;
    for (size_t i = 0; image && i < (size_t)width * height; i++) {
        const lam_color color = colors[i];
        image->pixels[i] = premultiplied((uint32_t)color.alpha << 24 | (uint32_t)color.red << 16 |
                                         (uint32_t)color.green << 8 | color.blue);
    }
    return image;
}

lam_image *lam_image_read_png(const void *bytes, size_t size, const lam_allocator *allocator,
                              lam_error *error) {
    if (check_header(bytes, size, error) != LAM_OK) {
        return NULL;
    }
    SDL_Surface *surface = decode(bytes, size);
    if (!surface) {
        lam_error_set(error, LAM_BAD_DATA, "the PNG image is damaged or cut short: %s",
                      SDL_GetError());
        return NULL;
    }
    lam_image *image = make_blank(surface->w, surface->h, allocator, error);
    if (image) {
        premultiply(image, surface);
    }
    SDL_FreeSurface(surface);
    return image;
}

void lam_image_destroy(lam_image *image) {
    if (image) {
        const lam_allocator allocator = image->allocator;
        lam_release(&allocator, image->pixels, (size_t)image->width * (size_t)image->height,
                    sizeof(uint32_t));
        lam_release(&allocator, image, 1, sizeof *image);
    }
}

lam_image_part lam_image_whole(const lam_image *image) {
    return image ? (lam_image_part){0, 0, image->width, image->height} : (lam_image_part){0};
}
