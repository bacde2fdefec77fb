/* A canvas for SDL2 programs: smooth lines that can glow, filled shapes, images and text, seen
 * through a camera. It shows what agents know (lam_canvas_draw), and is all that the demos draw
 * with.
 *
 *     lam_canvas *canvas = lam_canvas_create(&(lam_canvas_def){0}, &error);
 *     lam_canvas_clear(canvas, night);
 *     lam_canvas_set_camera(canvas, &(lam_camera){.center = {20, 10}, .size = {40, 20}});
 *     lam_canvas_circle(canvas, place, 0.4f, &(lam_pen){.color = cyan, .glow = 0.3f});
 *     const lam_draw draw = lam_canvas_draw(canvas);
 *     lam_agent_draw(world, bob, NULL, &draw);
 *     lam_canvas_show(canvas, renderer, &error);      or lam_canvas_save_png()
 *
 * The canvas paints into memory and hands SDL one texture a frame. So it needs no display and no
 * SDL_Init(), and gives the same pixels in a window, on any renderer, and in a file.
 *
 * Positions, widths and sizes are in the units of the current camera. A shape with a number that is
 * not finite is left out. One thread at a time may use a canvas.
 */
#ifndef LAMINA_ADDONS_SDL_H
#define LAMINA_ADDONS_SDL_H

#include <lamina/base/draw.h>
#include <lamina/base/error.h>
#include <lamina/base/input.h>
#include <lamina/base/memory.h>

struct SDL_Renderer;
union SDL_Event;

typedef struct lam_canvas lam_canvas;

enum {
    LAM_CANVAS_MAX_SIDE = 8192, /* pixels */
    LAM_CANVAS_MAX_TEXT = 512,  /* bytes in one text; the rest is cut */
};

typedef struct lam_canvas_def {
    uint32_t width, height; /* pixels; 1280 and 720 */
    /* Holds DejaVuSans.ttf, DejaVuSans-Bold.ttf and DejaVuSansMono.ttf. Otherwise the folder that
     * LAMINA_FONTS names in the environment, or else the system's usual ones. */
    const char *font_folder;
    lam_allocator allocator; /* for all but SDL's own memory */
} lam_canvas_def;

/* It starts transparent, in screen units. NULL on failure, as when the fonts are not found. */
LAM_API lam_canvas *lam_canvas_create(const lam_canvas_def *def, lam_error *error);

/* NULL is ignored. */
LAM_API void lam_canvas_destroy(lam_canvas *canvas);

/* A new size leaves it transparent, in screen units. On failure nothing changes. */
LAM_API lam_status lam_canvas_resize(lam_canvas *canvas, uint32_t width, uint32_t height,
                                     lam_error *error);

/* Pixels in one screen unit. */
LAM_API float lam_canvas_density(const lam_canvas *canvas);

/* Fills the whole canvas, whatever the camera. Clear to transparent to draw over a scene. */
LAM_API void lam_canvas_clear(lam_canvas *canvas, lam_color color);

/* Copies the picture aside, to spare drawing a backdrop anew each frame. False if out of memory. */
LAM_API bool lam_canvas_keep(lam_canvas *canvas);

/* Brings the kept picture back, in place of a clear. False if there is none, as after a resize. */
LAM_API bool lam_canvas_recall(lam_canvas *canvas);

/* Copies another canvas's pixels as they are, with its top left at a point in screen units. */
LAM_API void lam_canvas_paste(lam_canvas *canvas, const lam_canvas *other, lam_vec2 corner);

/* Stretches the canvas over the renderer's target. The caller then presents. */
LAM_API lam_status lam_canvas_show(lam_canvas *canvas, struct SDL_Renderer *renderer,
                                   lam_error *error);

/* Gives back the texture that showing made. Call this, or destroy the canvas, before destroying
 * that renderer. */
LAM_API void lam_canvas_leave_renderer(lam_canvas *canvas);

LAM_API lam_status lam_canvas_save_png(const lam_canvas *canvas, const char *path,
                                       lam_error *error);

/* Transparent outside the canvas. */
LAM_API lam_color lam_canvas_pixel(const lam_canvas *canvas, int32_t x, int32_t y);

/* ---- Cameras ---- */

typedef struct lam_camera {
    lam_vec2 center; /* what is in the middle */
    lam_vec2 size;   /* at least this much is shown, undistorted. One of the two may be 0 */
    float angle;     /* the direction that runs to the right on the screen */
    bool y_up;
    bool clip; /* nothing is drawn beyond `size`, which leaves bars at the sides */
    /* The part of the screen to draw in, in screen units, as for a minimap; all of it. */
    lam_vec2 port_least, port_most;
} lam_camera;

/* False, and no change, for a camera with no size or with a number that is not finite. */
LAM_API bool lam_canvas_set_camera(lam_canvas *canvas, const lam_camera *camera);

/* Changes to screen units, and returns the canvas's size in them. (0, 0) is the top left, and the
 * size is the least that holds 960 by 720, so a layout looks alike at any resolution. */
LAM_API lam_vec2 lam_canvas_use_screen(lam_canvas *canvas);

/* Between the current camera's units and screen units. */
LAM_API lam_vec2 lam_canvas_to_screen(const lam_canvas *canvas, lam_vec2 position);
LAM_API lam_vec2 lam_canvas_from_screen(const lam_canvas *canvas, lam_vec2 position);

/* ---- Outlines. Ends and corners are round, and one call paints no pixel twice. ---- */

typedef struct lam_pen {
    lam_color color;
    float width;   /* one screen unit */
    float glow;    /* how far a halo reaches beyond the edge; none */
    bool additive; /* adds its light to what is there, as sparks do */
} lam_pen;

LAM_API void lam_canvas_line(lam_canvas *canvas, lam_vec2 from, lam_vec2 to, const lam_pen *pen);
LAM_API void lam_canvas_path(lam_canvas *canvas, const lam_vec2 *points, uint32_t count,
                             const lam_pen *pen);
LAM_API void lam_canvas_polygon(lam_canvas *canvas, const lam_vec2 *points, uint32_t count,
                                const lam_pen *pen);
LAM_API void lam_canvas_circle(lam_canvas *canvas, lam_vec2 center, float radius,
                               const lam_pen *pen);
LAM_API void lam_canvas_arc(lam_canvas *canvas, lam_vec2 center, float radius, float from_angle,
                            float sweep, const lam_pen *pen);

/* `corner` is the radius of the corners; 0 for square ones. */
LAM_API void lam_canvas_rectangle(lam_canvas *canvas, lam_vec2 least, lam_vec2 most, float corner,
                                  const lam_pen *pen);

/* ---- Fills ---- */

/* Convex or not, in either direction. */
LAM_API void lam_canvas_fill_polygon(lam_canvas *canvas, const lam_vec2 *points, uint32_t count,
                                     lam_color color);
LAM_API void lam_canvas_fill_circle(lam_canvas *canvas, lam_vec2 center, float radius,
                                    lam_color color);

/* With square corners and an unturned camera the edges snap to pixels, so tiles meet exactly. */
LAM_API void lam_canvas_fill_rectangle(lam_canvas *canvas, lam_vec2 least, lam_vec2 most,
                                       float corner, lam_color color);

/* Adds a soft light that is `color` at the centre and fades to nothing at the radius. */
LAM_API void lam_canvas_glow(lam_canvas *canvas, lam_vec2 center, float radius, lam_color color);

/* ---- Images ----
 *
 *     lam_image *sheet = lam_image_read_png(bytes, size, NULL, &error);
 *     lam_canvas_sprite(canvas, least, most,
 *                       &(lam_sprite){sheet, {32, 0, 32, 32}, .flip_x = faces_left});
 */

typedef struct lam_image lam_image;

/* From a PNG file's bytes, of any colour type, and up to LAM_CANVAS_MAX_SIDE a side. The image
 * belongs to no canvas and never changes, so threads may share it. `allocator` may be NULL. NULL on
 * failure. */
LAM_API lam_image *lam_image_read_png(const void *bytes, size_t size,
                                      const lam_allocator *allocator, lam_error *error);

/* The same from `width` by `height` colours, row by row, for art that a program makes itself. */
LAM_API lam_image *lam_image_create(const lam_color *colors, uint32_t width, uint32_t height,
                                    const lam_allocator *allocator, lam_error *error);

/* NULL is ignored. */
LAM_API void lam_image_destroy(lam_image *image);

/* In the image's pixels, from its top left. */
typedef struct lam_image_part {
    int32_t x, y, width, height;
} lam_image_part;

LAM_API lam_image_part lam_image_whole(const lam_image *image);

typedef struct lam_sprite {
    const lam_image *image;
    lam_image_part part; /* all of it. One that does not lie within the image is left out */
    bool flip_x, flip_y;
    float angle;     /* about the middle of its box, after the flips */
    lam_color tint;  /* multiplies the colours and the alpha; none, if all zeros */
    lam_color flash; /* then covers the colours as far as its alpha, and leaves the shape alone */
    float fade;      /* from 0, solid, to 1, unseen */
    bool smooth;     /* enlarged, its pixels blend into each other, as for fog or light */
} lam_sprite;

/* Stretches a sprite over a box, upright whether the camera's y runs up or down. The image's pixels
 * stay sharp squares of even size at any enlargement: only a canvas pixel that an edge crosses is
 * blended. Unless it or the camera is turned, the box snaps to pixels, so tiles meet exactly. */
LAM_API void lam_canvas_sprite(lam_canvas *canvas, lam_vec2 least, lam_vec2 most,
                               const lam_sprite *sprite);

/* ---- Text: one line of UTF-8, always upright. Glyphs are cached, so it may change freely. ---- */

typedef enum lam_typeface {
    LAM_TYPEFACE_REGULAR,
    LAM_TYPEFACE_BOLD,
    LAM_TYPEFACE_MONO,
} lam_typeface;

typedef enum lam_align {
    LAM_ALIGN_LEFT,
    LAM_ALIGN_CENTER,
    LAM_ALIGN_RIGHT,
} lam_align;

typedef struct lam_text_style {
    lam_color color;
    float size; /* of the font; 14 screen units. Keep to a dozen sizes at a time */
    lam_typeface face;
    lam_align align;
    float spacing; /* added between letters */
} lam_text_style;

/* `position` is halfway up the capitals. Both return the text's width. */
LAM_API float lam_canvas_text(lam_canvas *canvas, lam_vec2 position, const lam_text_style *style,
                              const char *format, ...) LAM_PRINTF(4, 5);
LAM_API float lam_canvas_text_width(lam_canvas *canvas, const lam_text_style *style,
                                    const char *text);

/* Draws through whichever camera is current, with thin lines and small text. */
LAM_API lam_draw lam_canvas_draw(lam_canvas *canvas);

/* The same with letters of one width, as the inspector needs; and that width and the height of a
 * line, in screen units. */
LAM_API lam_draw lam_canvas_draw_mono(lam_canvas *canvas);
LAM_API lam_vec2 lam_canvas_letter(lam_canvas *canvas);

/* Makes a plain event of one of SDL's, but for its `world`; false if there is none for it. `unit`
 * is screen units in one of the window's. `pointer` is kept from call to call. */
LAM_API bool lam_input_from_sdl(const union SDL_Event *event, float unit, lam_vec2 *pointer,
                                lam_input *input);

enum {
    LAM_MAX_LABELS = 32, /* that later ones keep clear of */
};

typedef struct lam_label {
    lam_vec2 start; /* the middle of its plate's left edge */
    float width;
} lam_label;

/* Sets each label on a plate that starts in view, and moves up or down until it is clear of the
 * others. Give the first four, in the units of an upright camera, anew for each frame. */
typedef struct lam_labels {
    lam_canvas *canvas;
    lam_vec2 least, most; /* of what is in view */
    float size;           /* of the font */
    lam_label placed[LAM_MAX_LABELS];
    uint32_t count;
} lam_labels;

/* Fits a lam_draw's `text`, with the lam_labels as its `user`. */
LAM_API void lam_labels_put(void *data, lam_vec2 position, const char *text, lam_color color);

/* As lam_canvas_draw(), with its text set in that way. */
LAM_API lam_draw lam_labels_draw(lam_labels *labels);

/* The colour with its alpha scaled by a share from 0 to 1. */
static inline lam_color lam_color_fade(lam_color color, float share) {
    color.alpha = (uint8_t)((float)color.alpha * lam_clamp(share, 0, 1) + 0.5f);
    return color;
}

#endif
