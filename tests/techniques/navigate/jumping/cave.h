/* A small side-on game for the tests of jumping, which owes nothing to the platformer. */
#ifndef TESTS_CAVE_H
#define TESTS_CAVE_H

#include <lamina/base/random.h>
#include <lamina/techniques/navigate/jumps.h>

enum {
    CAVE_COLUMNS = 32,
    CAVE_ROWS = 12,
    CAVE_FLOOR = CAVE_ROWS - 1, /* the row of the ground */
};

enum {
    CAVE_LEFT = 1,
    CAVE_RIGHT = 2,
    CAVE_JUMP = 4,
    CAVE_DROP = 8,
};

/* Rows run downward. '#' is rock, '=' a plank, '^' spikes and 0 air. Its sides are rock. */
typedef struct cave {
    char tiles[CAVE_ROWS][CAVE_COLUMNS];
} cave;

/* It moves in cells and ticks, with y down, and tells the library in the frame that it is given. */
typedef struct cave_breed {
    lam_vec2 half;
    float speed, push; /* along the floor: the most, and the most change in a tick */
    float jump, gravity;
    float cut; /* further gravity on a rise without the button */
    bool drops, jumps_twice;
    lam_jump_up up;
    float cell; /* the game's length of one */
    lam_vec2 origin;
} cave_breed;

extern const cave_breed cave_knight; /* slow to start and stop; the button sets his jump's height */
extern const cave_breed cave_frog;   /* abrupt, with a fixed jump and a second; pixels, with y up */
extern const cave_breed cave_mole;   /* it cannot jump, and x is up */

typedef struct cave_body {
    lam_vec2 at, speed;
    bool grounded, held, spent, dead;
} cave_body;

lam_jumps_def cave_def(const cave_breed *breed, const cave *level);

/* A tile as the breed's game numbers it. */
lam_jump_cell cave_cell(const cave_breed *breed, int32_t column, int32_t row);

/* At rest with its feet in that tile, which must be possible. */
cave_body cave_stand(const cave_breed *breed, const cave *level, int32_t column, int32_t row);

lam_vec2 cave_position(const cave_breed *breed, const cave_body *body);
void cave_step(const cave_breed *breed, const cave *level, cave_body *body, uint32_t buttons);

cave cave_flat(void);
void cave_draw(cave *level, char tile, int32_t column, int32_t row, int32_t columns, int32_t rows);

/* Pits, pillars, shelves, planks and spikes. */
cave cave_random(lam_random *random);

#endif
