/* What a frame is drawn with. It has two cameras over the same part of the window: the level's, in
 * tiles, and the page's, in the art's pixels from the top left.
 */
#ifndef PLATFORMER_VIEW_STAGE_H
#define PLATFORMER_VIEW_STAGE_H

#include "../match.h"
#include "art.h"

#define STAGE_TICK (1.0f / MODEL_TICK_RATE)
#define STAGE_PIXEL (1.0f / ART_TILE)
#define STAGE_WIDTH ((float)GAME_SCREEN_COLUMNS * ART_TILE)
#define STAGE_HEIGHT ((float)GAME_SCREEN_ROWS * ART_TILE)

/* From the art's palette. */
#define STAGE_INK ((lam_color){43, 29, 52, 255})
#define STAGE_WHITE ((lam_color){255, 253, 244, 255})
#define STAGE_CREAM ((lam_color){251, 223, 172, 255})
#define STAGE_GOLD ((lam_color){251, 205, 70, 255})
#define STAGE_RED ((lam_color){224, 74, 85, 255})
#define STAGE_THISTLE ((lam_color){240, 169, 240, 255})
#define STAGE_MIST ((lam_color){156, 208, 240, 255})
#define STAGE_WOOD ((lam_color){138, 85, 56, 255})

typedef struct view_stage {
    lam_canvas *canvas;
    const view_art *art;
    const art_clip *clips; /* the level's theme's, by art_piece */
    art_theme theme;
    const platformer_match *match;
    const game_observation *seen;
    const game_level *level;
    game_box screen;
    float share;   /* of the way from the tick before the last to the last */
    float seconds; /* of game time, so that a pause stills everything */
    float unit;    /* one of the art's pixels, in the current camera's units */
} view_stage;

void stage_use_level(view_stage *stage);
void stage_use_page(view_stage *stage);

lam_vec2 stage_to_page(const view_stage *stage, lam_vec2 place);

/* Whether a place in the level is within so many tiles of the screen. */
bool stage_shows(const view_stage *stage, lam_vec2 place, float reach);

/* Each draws a frame at its own size: by its top left, its middle, or the middle of its bottom. */
void stage_hang(const view_stage *stage, art_frame frame, lam_vec2 corner, lam_sprite style);
void stage_center(const view_stage *stage, art_frame frame, lam_vec2 middle, lam_sprite style);
void stage_stand(const view_stage *stage, art_frame frame, lam_vec2 feet, lam_sprite style);

void stage_stretch(const view_stage *stage, art_frame frame, lam_vec2 middle, lam_vec2 half,
                   lam_sprite style);

/* A box with a border of one pixel and notched corners. */
void stage_plate(const view_stage *stage, game_box box, lam_color fill, lam_color border);

/* The thing on the screen whose clip gave a cue of that name in the last tick; the first, or NULL.
 */
const game_thing *stage_cued(const view_stage *stage, const char *name);

/* The same bits for the same two numbers, and unlike those for their neighbours. */
uint32_t stage_scatter(int32_t first, int32_t second);

/* The top of the first floor under a place, or the level's bottom. */
float stage_floor_below(const view_stage *stage, lam_vec2 place);

static inline lam_vec2 stage_between(lam_vec2 from, lam_vec2 to, float share) {
    return lam_vec2_advance(from, lam_vec2_subtract(to, from), share);
}

static inline lam_vec2 stage_offset(lam_vec2 place, float right, float down) {
    return lam_vec2_make(place.x + right, place.y + down);
}

/* The camera that shows a box in which an art pixel is `unit` long. Leaves the canvas in screen
 * units. */
lam_camera stage_camera(const view_stage *stage, game_box box, float unit);

#endif
