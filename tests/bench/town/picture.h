/* The town as a picture, under a panel with its figures and a slider for the count. */
#ifndef TESTS_BENCH_TOWN_PICTURE_H
#define TESTS_BENCH_TOWN_PICTURE_H

#include <lamina/addons/sdl.h>
#include <stack/town.h>

enum {
    LEAST_PEOPLE = 100,
    MOST_PEOPLE = 100000,
};

typedef struct exhibit {
    town place;
    town_def def;      /* of the town as it is */
    uint32_t slid_to;  /* the count that the slider shows */
    lam_camera camera; /* its `size` has only a height */
    lam_agent chosen;
    double tick_seconds; /* smoothed */
    bool paused;
} exhibit;

void picture_draw(const exhibit *shown, lam_canvas *canvas);

/* Both take a place in screen units. */
bool picture_is_on_slider(lam_vec2 pointer);
uint32_t picture_count_at(lam_vec2 pointer);

#endif
