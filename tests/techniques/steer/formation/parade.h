/* A formation on a grid of walls, whose members walk straight at their places. */
#ifndef TESTS_PARADE_H
#define TESTS_PARADE_H

#include <lamina/techniques/space/grid.h>
#include <lamina/techniques/steer/formation.h>

#define PARADE_TICK 0.05f
#define PARADE_RADIUS 0.4f
#define PARADE_SPEED 3.0f
#define PARADE_PITCH (3 * PARADE_RADIUS)

typedef struct parade {
    lam_formation formation;
    lam_formation_state state;
    lam_marcher members[LAM_MAX_MARCHERS];
    lam_crumb crumbs[LAM_FORMATION_CRUMBS(LAM_MAX_MARCHERS)];
    bool rooted[LAM_MAX_MARCHERS]; /* it cannot move */
    lam_grid *grid;                /* 100 by 60, in cells of a quarter */
    lam_walls walls;
    lam_plane plane;

    lam_vec2 path[8];
    uint32_t path_count, next;
    lam_vec2 facing;

    /* Since the last parade_go(). */
    float seconds;
    float least_clearance; /* from a slot to a wall; negative inside one */
    float least_apart;     /* between two slots, as a share of the sum of their radii */
    uint32_t changes;      /* of a member's slot, after the first was given */
    bool narrowed;
} parade;

/* The members stand in a square about a point. */
parade *parade_create(lam_formation_def def, uint32_t count, lam_vec2 middle);
void parade_destroy(parade *scene);

void parade_wall(parade *scene, float left, float top, float right, float bottom);
void parade_go(parade *scene, const lam_vec2 *path, uint32_t count);
void parade_step(parade *scene);

/* Steps for so long; or until it has arrived, which the second returns. */
void parade_run(parade *scene, float seconds);
bool parade_arrives(parade *scene, float seconds);

lam_vec2 parade_center(const parade *scene);

/* The furthest that any member is from its own slot of the shape, laid out about a point. */
float parade_misfit(const parade *scene, lam_vec2 middle, lam_vec2 facing);

#endif
