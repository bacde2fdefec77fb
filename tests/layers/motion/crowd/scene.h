/* Walkers in a world that has only the motion layer, moved by their drives and watched from
 * outside.
 *
 *     scene *head_on = scene_open(&(scene_def){0});
 *     scene_add(head_on, (walker_def){{0, 0}, {20, 0}});
 *     scene_add(head_on, (walker_def){{20, 0}, {0, 0}});
 *     scene_settle(head_on, 30);
 *
 * Lengths are given and measured in metres, whatever the world's `unit`. */
#ifndef TESTS_CROWD_SCENE_H
#define TESTS_CROWD_SCENE_H

#include <lamina/core/fact.h>
#include <lamina/layers/motion.h>
#include <lamina/techniques/navigate/terrain.h>

enum {
    SCENE_MOST_WALKERS = 1200
};

typedef enum walker_kind {
    GOING, /* to its goal */
    IDLE,
    ROCK, /* with no layers; it keeps its velocity */
} walker_kind;

typedef struct walker_def {
    lam_vec2 start, goal;
    float radius; /* 0.5 */
    float speed;  /* 1.5 */
    walker_kind kind;
    lam_vec2 velocity;
    float priority, space, agility;
    const char *tags;
} walker_def;

typedef struct walker {
    walker_def def;
    lam_agent agent;
    lam_vec2 position, velocity;
    lam_vec2 change;   /* of velocity, in the last step */
    float walked;      /* so far */
    float widest;      /* its greatest distance from the line from start to goal */
    float home_at;     /* seconds, when it first came within its radius of the goal; or 0 */
    float shoved;      /* how far it has moved against the way to its goal */
    uint32_t arrivals; /* messages */
} walker;

typedef struct scene_def {
    lam_world_def world; /* 10 ticks a second */
    lam_motion_def motion;
    float unit;            /* the world's lengths in a metre; 1 */
    int32_t columns, rows; /* of a map with cells of a metre, and walls all round; none */
    bool blind;            /* it measures nothing that takes a look at each pair */
} scene_def;

typedef struct scene {
    scene_def def;
    lam_world *world;
    lam_terrain *terrain;
    lam_archetype walking, rock;
    walker walkers[SCENE_MOST_WALKERS];
    uint32_t by_x[SCENE_MOST_WALKERS];
    uint32_t count;
    float seconds;

    /* Since the start, or since scene_forget(). Gaps are shares of the two radii, and speeds shares
     * of the walker's own. */
    float least_gap;      /* negative for an overlap */
    float least_wall_gap; /* as a share of the radius */
    float fastest;
    uint32_t moves;    /* steps in which a walker moved, summed */
    uint32_t brushes;  /* those within a twentieth of a body of another */
    uint32_t trembles; /* those that undid a marked change of velocity in the step before */
    float effort;      /* all changes of velocity, squared and summed */
    uint32_t stalls;   /* "stuck" messages */
    uint32_t reports;
} scene;

/* NULL, with nothing left allocated, if the world cannot be made. */
scene *scene_open(const scene_def *def);
void scene_close(scene *stage);

void scene_wall(scene *stage, lam_vec2 least, lam_vec2 most);
walker *scene_add(scene *stage, walker_def def);
void scene_send(scene *stage, walker *who, lam_goal goal);

void scene_step(scene *stage);
void scene_run(scene *stage, float seconds);

/* Runs until all that are going have arrived and nobody moves. False if that takes longer. */
bool scene_settle(scene *stage, float seconds);
void scene_forget(scene *stage);

bool scene_flag(const scene *stage, const walker *who, const char *fact);
uint32_t scene_count_home(const scene *stage);
float scene_distance(const scene *stage, lam_vec2 from, lam_vec2 to);

/* Standard crowds. With `mixed`, radii are from 0.3 to 0.6 and speeds from 1 to 2.5. */
void scene_shuffle(scene *stage, uint32_t across, uint64_t seed, bool mixed);
void scene_circle(scene *stage, uint32_t count, uint64_t seed, bool mixed);

/* Two crowds change rooms through a door in the middle of the map, `width` by `depth` cells. */
void scene_doorway(scene *stage, uint32_t each, int32_t width, int32_t depth, uint64_t seed,
                   bool mixed);

/* Square rooms with doors one cell wide, and walkers of radius 0.4 who go anywhere. The sides of
 * the map are one more than a multiple of `room`. */
void scene_rooms(scene *stage, uint32_t count, int32_t room, uint64_t seed);

#endif
