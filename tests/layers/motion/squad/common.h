/* A squad on a walled common, 100 by 60, with the standard layers. Bodies move as their drives say,
 * and nothing stops them, so a bad way shows as an overlap. */
#ifndef TESTS_MOTION_COMMON_H
#define TESTS_MOTION_COMMON_H

#include "support/harness.h"

#include <lamina/lamina.h>

#define COMMON_RADIUS 0.4f
#define COMMON_SPEED 3.0f
#define COMMON_PITCH (3 * COMMON_RADIUS)

enum {
    COMMON_MOST = 256,
    COMMON_TICK_RATE = 20
};

typedef struct common {
    /* Set before common_open(). The members' motion always marches. */
    lam_world_def world_def;
    lam_squad_def shape;
    lam_motion_def squad_motion, member_motion;
    lam_layer_use squad_layers[3], member_layer;
    bool unmapped;                       /* the terrain is only the world's walls */
    void (*watch)(struct common *place); /* after each tick */

    lam_world *world;
    lam_terrain *terrain;
    lam_archetype squad_kind, member_kind; /* each has the source "player", of priority 5 */
    lam_agent squad;
    lam_agent members[COMMON_MOST];
    uint32_t count;
    lam_error complaint; /* the last failure or warning */

    /* Since the last common_send(). */
    float seconds;
    int arrivals, stalls, refusals; /* the squad's */
    int member_news;                /* of the same three kinds */
    float wall_overlap;             /* the deepest, in radii */
    float body_overlap;             /* likewise, between members */
    float walked;                   /* by all members */
    bool narrowed;
} common;

/* The first returns whether memory sufficed. Closing checks that there is no complaint. */
bool common_try_open(common *place);
void common_open(common *place);
void common_close(common *place);

void common_wall(common *place, float left, float top, float right, float bottom, bool solid);

/* A wall across the whole common at x, with one gap. */
void common_gap(common *place, float x, float y, float width);

/* One member; and a square of them about a point. */
lam_agent common_enlist(common *place, lam_vec2 position, float radius);
void common_muster(common *place, uint32_t count, lam_vec2 middle);
void common_kill(common *place, uint32_t index);

/* Sends the squad, or with common_order() any agent. */
void common_order(common *place, lam_agent agent, lam_goal goal);
void common_send(common *place, lam_goal goal);
void common_go(common *place, float x, float y);

/* The second stops at the squad's next message, and returns whether that was "arrived". */
void common_run(common *place, float seconds);
bool common_arrives(common *place, float seconds);

lam_vec2 common_position(const common *place, uint32_t index);
lam_vec2 common_center(const common *place);

/* The furthest that a slot of the shape, laid out about a point, is from any member. */
float common_misfit(const common *place, lam_formation_def shape, lam_vec2 middle, lam_vec2 facing);

#endif
