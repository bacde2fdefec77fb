/* A walled yard drawn in text, with walkers that only the motion layer drives. Nothing stops a body
 * at a wall unless `solid` is set, so a bad way shows as an overlap. */
#ifndef TESTS_MOTION_YARD_H
#define TESTS_MOTION_YARD_H

#include "support/harness.h"

#include <lamina/lamina.h>

enum {
    YARD_MOST_WALKERS = 64
};

typedef struct yard_walker {
    lam_agent agent;
    float walked;
    float deepest;   /* overlap with a wall so far, in radii */
    float dearest;   /* the greatest cost of any cell that it has been in */
    float news_time; /* of its latest message */
    int arrivals, stalls, refusals;
} yard_walker;

typedef struct walled_yard {
    /* Set before yard_open(). */
    lam_world_def world_def;
    lam_motion_def motion;
    lam_navigation_def navigation;
    float cell_size; /* 1 */
    bool unmapped;   /* the terrain is only the world's walls */
    bool solid;      /* a body that would overlap a wall or the crate stays where it is */
    lam_vec2 crate;  /* a round obstacle that no map shows */
    float crate_radius;

    lam_world *world;
    lam_terrain *terrain;
    lam_archetype archetype;
    yard_walker walkers[YARD_MOST_WALKERS];
    uint32_t count;
    int reports;
} walled_yard;

/* Rows end in '\n'. '#' is a wall, a digit is a cost, and all else is plain ground. */
lam_terrain *yard_terrain(const char *picture, const lam_terrain_def *def);

/* The first makes the world and the terrain; the second also adds the navigation and the archetype.
 * That has the game's float fact `keys`, and the sources "plan" for goals and "eyes" for aims. */
void yard_prepare(walled_yard *yard, const char *picture);
void yard_populate(walled_yard *yard);
void yard_open(walled_yard *yard, const char *picture);
void yard_close(walled_yard *yard);

/* Places and radii are in cells. */
yard_walker *yard_spawn(walled_yard *yard, float x, float y, float radius);
void yard_send(walled_yard *yard, const yard_walker *walker, lam_goal goal);
void yard_go(walled_yard *yard, const yard_walker *walker, float x, float y);
void yard_put(walled_yard *yard, const yard_walker *walker, lam_vec2 position);
void yard_build(walled_yard *yard, int32_t column, int32_t row, float cost);

void yard_run(walled_yard *yard, float seconds);

/* Until each walker has had some news, or the time is up. */
void yard_settle(walled_yard *yard, float seconds);

lam_vec2 yard_place(const walled_yard *yard, const yard_walker *walker);
float yard_distance(const walled_yard *yard, const yard_walker *walker, float x, float y);
bool yard_flag(const walled_yard *yard, const yard_walker *walker, const char *fact);

#endif
