/* The whole game with its view and a canvas, but no window. */
#ifndef TESTS_RACER_CABINET_H
#define TESTS_RACER_CABINET_H

#include "racer/match.h"
#include "racer/view/stage.h"
#include "racer/view/view.h"

typedef struct cabinet_def {
    match_settings settings;
    uint64_t seed;
    const char *level;
    uint32_t width, height; /* 640 by 360 */
} cabinet_def;

typedef struct cabinet {
    cabinet_def def;
    view_choices choices;
    racer_match *match;
    void *view;
    lam_canvas *canvas;
    shell_frame frame;     /* for the test to change. If `human`, the keys drive */
    shell_input input;     /* likewise: what is held */
    assembly_hands hands;  /* in the last tick */
    game_observation seen; /* after it */
} cabinet;

cabinet *cabinet_open(const cabinet_def *def);
void cabinet_close(cabinet *unit);

void cabinet_play(cabinet *unit, uint32_t ticks);
void cabinet_press(cabinet *unit, view_action action);

/* Puts out the lights, sets a car down facing along the track, and plays one tick. */
void cabinet_place(cabinet *unit, uint32_t car, lam_racetrack_spot spot, float speed);

/* Draws a frame, and returns a hash of it. */
uint64_t cabinet_look(cabinet *unit);

/* In the latest frame: where a position is, in pixels, and what is there. */
lam_vec2 cabinet_project(const cabinet *unit, lam_vec2 position);
lam_color cabinet_color_at(const cabinet *unit, lam_vec2 position);

/* The pixels within a square round a place, in pixels, that are much like a colour. */
uint32_t cabinet_count(const cabinet *unit, lam_vec2 middle, int32_t reach, lam_color color);

#endif
