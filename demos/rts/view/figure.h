/* A toy, as a few solids, and its picture. The art is all made this way, as it is needed, so it is
 * sharp at any zoom and faces any way.
 *
 * Lengths are tiles. A toy stands at the origin and faces +x, with +y on its right and z up. It is
 * seen from above and a little from the south, so the ground keeps its shape.
 */
#ifndef RTS_VIEW_FIGURE_H
#define RTS_VIEW_FIGURE_H

#include <lamina/base/draw.h>

#define FIGURE_SLANT 0.8f /* how far up the screen a height of 1 goes */

enum {
    FIGURE_MAX_PIECES = 96
};

typedef struct figure_point {
    float x, y, z;
} figure_point;

typedef struct figure_paint {
    uint8_t red, green, blue;
    uint8_t gloss;   /* in hundredths */
    uint8_t courses; /* lines of masonry or tiles, in a height of 1 */
} figure_paint;

typedef enum figure_solid {
    FIGURE_BALL,
    FIGURE_ROD,
    FIGURE_BLOCK,
} figure_solid;

/* In its own axes a solid spans -1 to 1. Towards +z it narrows to `top` of its width each way. */
typedef struct figure_piece {
    figure_solid solid;
    figure_point center, axes[3];
    lam_vec2 top;
    figure_paint paint;
} figure_piece;

typedef struct figure {
    lam_vec2 facing; /* turns the pieces as they are added. Its length scales them */
    float ceiling;   /* if not 0, what lies higher is cut away */
    figure_piece pieces[FIGURE_MAX_PIECES];
    uint32_t count;
} figure;

/* A ball looks round on the screen, so it is a little flatter than `radius`. */
void figure_ball(figure *toy, figure_point center, float radius, figure_paint paint);
void figure_egg(figure *toy, figure_point center, figure_point radii, figure_paint paint);
void figure_rod(figure *toy, figure_point from, figure_point to, float radius, float end_radius,
                figure_paint paint);

/* Stands on `foot`. `half` is half its length and width, and `top` as in a piece: {1, 0} makes a
 * roof whose ridge runs along x. */
void figure_block(figure *toy, figure_point foot, lam_vec2 half, float height, lam_vec2 top,
                  figure_paint paint);

typedef struct figure_picture {
    lam_color *colors; /* NULL if there was no memory */
    int32_t width, height;
    int32_t left, top; /* of its corner, in pixels from the toy's origin */
} figure_picture;

/* With its shadow and a dark outline. `scale` is pixels in a tile. Release the picture. */
figure_picture figure_render(const figure *toy, float scale);
void figure_release(figure_picture *picture);

#endif
