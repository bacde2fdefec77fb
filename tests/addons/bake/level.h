/* Seeded levels of the shapes that trouble a baker, and plain geometry to judge a mesh of one by.
 */
#ifndef TESTS_BAKE_LEVEL_H
#define TESTS_BAKE_LEVEL_H

#include <lamina/addons/bake.h>
#include <lamina/base/random.h>

enum {
    LEVEL_SIZE = 16, /* before it is placed */
    LEVEL_MOST_SHAPES = 32,
    LEVEL_MOST_POINTS = 512,
};

typedef struct level {
    lam_bake_def def;
    lam_vec2 origin, axis; /* place it: the axis turns and scales */
    double rounding;
    lam_bake_shape floors[2], obstacles[LEVEL_MOST_SHAPES];
    lam_polygon holes[LEVEL_MOST_SHAPES];
    lam_bake_wall walls[LEVEL_MOST_SHAPES];
    lam_vec2 points[LEVEL_MOST_POINTS];
    lam_mesh_wall
        edges[LEVEL_MOST_POINTS]; /* of the obstacles, the thin walls and the floors' rim */
    uint32_t hole_count, point_count, edge_count;
} level;

/* Half of the levels have whole coordinates before they are placed, so that their shapes touch, run
 * together and leave gaps of just a body's width. */
void level_make(level *made, uint32_t seed, uint32_t shape_count);

/* Anywhere in or about it. */
lam_vec2 level_pick(const level *made, lam_random *dice);

bool level_is_open(const lam_bake_def *def, lam_vec2 point);

/* From a segment to the nearest edge. */
double level_clearance(const level *made, lam_vec2 from, lam_vec2 to);

#endif
