/* A map as its file gives it: one of Tiled's, or a Moving AI grid that is furnished for a match. */
#ifndef RTS_GAME_LEVEL_H
#define RTS_GAME_LEVEL_H

#include "model.h"

#include <lamina/base/draft.h>

/* A deposit or a beast. */
typedef struct level_spawn {
    uint32_t kind;
    lam_vec2 position; /* its centre */
    uint32_t amount;   /* in a deposit */
} level_spawn;

/* The rules put each side's first base and workers at its start. */
typedef struct game_level {
    const char *title;
    model_map map;
    const level_spawn *spawns;
    uint32_t spawn_count;
    float scale; /* the file's cells across one tile */
} game_level;

/* Reads a file through the draft's loader, into the draft's memory. NULL after a fault, which the
 * draft holds with its place. */
const game_level *level_load(lam_draft *draft, const char *path, const model_rules *rules);

#endif
