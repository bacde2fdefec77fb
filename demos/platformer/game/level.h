/* A level as its file gives it: a Tiled map, or rows of characters. */
#ifndef PLATFORMER_GAME_LEVEL_H
#define PLATFORMER_GAME_LEVEL_H

#include "observe.h"

#include <lamina/base/draft.h>

enum {
    LEVEL_MAX_COLUMNS = 4096,
    LEVEL_MAX_ROWS = 128,
    LEVEL_MAX_SPAWNS = 2048,
    LEVEL_MAX_PROPS = 64,
    LEVEL_MAX_CHECKPOINTS = 64,
    LEVEL_MAX_TRIGGERS = 256,
    LEVEL_MAX_ROUTE = 64, /* points */
};

typedef enum level_prize {
    LEVEL_NO_PRIZE,
    LEVEL_COIN,
    LEVEL_POWER_UP,
    LEVEL_LIFE,
} level_prize;

/* A crate fills its box, a see-saw pivots at its box's centre, and a bridge (GAME_PLANK) hangs
 * between its box's top corners. */
typedef struct level_prop {
    game_prop_kind kind;
    game_box box;
} level_prop;

typedef struct game_level {
    const char *title;
    const char *theme; /* for the view; or "" */
    int32_t width, height;
    const uint8_t *tiles;        /* model_tile values, row by row from the top */
    const uint8_t *prizes;       /* level_prize values, for each MODEL_BLOCK and MODEL_HIDDEN */
    lam_vec2 start;              /* the hero's feet */
    float finish;                /* the x that his centre must reach */
    lam_vec2 origin;             /* the file's own coordinates of the top left corner */
    const lam_vec2 *checkpoints; /* feet, from left to right */
    uint32_t checkpoint_count;
    const game_cell *cannons; /* the cells that fire */
    uint32_t cannon_count;
    const game_spawn *spawns;
    uint32_t spawn_count;
    const level_prop *props;
    uint32_t prop_count;
    const game_trigger *triggers;
    uint32_t trigger_count;
} game_level;

/* Reads a file through the draft's loader, into the draft's memory. Its foes are looked up among
 * the breeds by name. NULL after a fault, which the draft holds with its place. */
const game_level *level_load(lam_draft *draft, const char *path, const model_breed *breeds,
                             uint32_t breed_count);

/* The same for rows of characters that are in memory. */
const game_level *level_read_text(lam_draft *draft, const lam_file *file, const model_breed *breeds,
                                  uint32_t breed_count);

/* And for a Tiled map, whose tilesets and templates come through the draft's loader. */
const game_level *level_read_tiled(lam_draft *draft, const lam_file *file,
                                   const model_breed *breeds, uint32_t breed_count);

#endif
