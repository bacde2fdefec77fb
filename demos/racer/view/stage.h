/* What every part of the view needs to draw one frame. */
#ifndef RACER_VIEW_STAGE_H
#define RACER_VIEW_STAGE_H

#include "../ai/assembly.h"

#include "shell/paint.h"
#include "shell/shell.h"

#define STAGE_WHITE ((lam_color){240, 242, 245, 255})
#define STAGE_GREY ((lam_color){156, 166, 182, 255})
#define STAGE_BLACK ((lam_color){14, 16, 22, 255})
#define STAGE_RED ((lam_color){240, 66, 56, 255})
#define STAGE_YELLOW ((lam_color){255, 208, 64, 255})
#define STAGE_GREEN ((lam_color){78, 222, 128, 255})
#define STAGE_BLUE ((lam_color){64, 150, 255, 255})
#define STAGE_PURPLE ((lam_color){204, 112, 255, 255})
#define STAGE_SHADOW ((lam_color){0, 10, 8, 70})

/* Where a thing stands, and the way that it faces. */
typedef struct stage_place {
    lam_vec2 position;
    lam_vec2 forward; /* of length 1 */
} stage_place;

typedef struct view_stage {
    lam_canvas *canvas;
    const game_observation *seen;
    const assembly *minds;
    const shell_frame *frame;
    lam_vec2 screen;
    lam_camera camera;
    lam_vec2 right; /* the direction that runs to the right on the screen */
    float scale;    /* screen units in a metre */
    float seconds;  /* of game time */
    float lag;      /* how long before the last tick this frame is */
    uint32_t followed;
    stage_place cars[GAME_MAX_CARS]; /* between ticks */
} view_stage;

/* Whether any of a disc may be in view. */
bool stage_shows(const view_stage *stage, lam_vec2 center, float radius);

/* Where the top of something this tall appears: further from the middle of the screen. */
lam_vec2 stage_raise(const view_stage *stage, lam_vec2 position, float height);

/* Where its shadow falls. */
lam_vec2 stage_shade(lam_vec2 position, float height);

/* The ground's colour in today's weather. */
lam_color stage_weathered(const view_stage *stage, lam_color color);

lam_color stage_team_color(const game_entry *entry);
lam_color stage_tyre_color(game_tyres tyres);

/* Black or white, whichever can be read on it. */
lam_color stage_ink_on(lam_color color);

stage_place stage_place_between(stage_place from, stage_place to, float share);
stage_place stage_place_on(const lam_racetrack *track, float along, float across);

/* `beyond` the edge on a side: 1 for the left, or -1. */
stage_place stage_place_beside(const lam_racetrack *track, float along, float side, float beyond);

static inline lam_vec2 stage_point(stage_place place, float ahead, float left) {
    return lam_vec2_add(place.position, lam_vec2_rotate(lam_vec2_make(ahead, left), place.forward));
}

/* Fills a rectangle that is given in a place's own frame: x ahead, and y to the left. */
void stage_fill_box(const view_stage *stage, stage_place place, lam_vec2 center, lam_vec2 half,
                    lam_color color);

/* How far ahead `to` is, going forward round the circuit. */
float stage_ahead(const game_circuit *circuit, float from, float to);

/* Whether a place on the track is on a bridge. */
bool stage_is_aloft(const game_circuit *circuit, float along);

#endif
