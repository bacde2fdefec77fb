/* Small games for tests, from rows of characters.
 *
 *     scene *stage = scene_open(&(scene_def){"M--g----F\n" "XXXXXXXXX\n"});
 *     scene_run(stage, GAME_RIGHT, 60);
 *     CHECK_INT(stage->events[GAME_EVENT_DIED], 1);
 *     scene_close(stage);
 */
#ifndef TESTS_PLATFORMER_SCENE_H
#define TESTS_PLATFORMER_SCENE_H

#include "platformer/documents.h"

typedef struct scene_def {
    const char *rows;
    uint64_t seed;
    uint32_t lives;   /* the tuning's */
    uint32_t repeats; /* of the level, after the first */
    bool companion;
    const level_prop *props;
    uint32_t prop_count;
    const lam_vec2 *checkpoints;
    uint32_t checkpoint_count;
    const game_spawn *spawns; /* in place of those in the rows */
    uint32_t spawn_count;
    lam_allocator allocator;
} scene_def;

typedef struct scene {
    lam_draft draft;
    game_level level;
    game_tuning tuning;
    game_session *game;
    game_controls controls;               /* for each tick, but for the hero's buttons */
    uint32_t events[GAME_EVENT_OVER + 1]; /* how many of each kind so far */
} scene;

/* The shipped tuning and breeds, read once. */
game_rules scene_rules(void);
uint32_t scene_breed(const char *name);
const model_mover *scene_mover(const char *name);

/* The rows as a level in the draft's memory. */
const game_level *scene_level(lam_draft *draft, const char *rows);

scene *scene_open(const scene_def *def);
void scene_close(scene *stage);

/* Rows for a level of 16 rows whose ground's top is at y = 14, with the hero at x = 2.5 and a
 * finish in the last column. Draw on it with scene_draw(). */
typedef struct scene_rows {
    char text[16 * 257 + 1];
    int32_t width; /* at most 256 */
} scene_rows;

scene_rows scene_flat(int32_t width);

/* Fills a rectangle of cells, from its top left one. */
void scene_draw(scene_rows *rows, char symbol, int32_t column, int32_t row, int32_t columns,
                int32_t row_count);

void scene_run(scene *stage, uint32_t buttons, uint32_t ticks);

/* Runs until the next event of a kind. False if none comes within `ticks`. */
bool scene_run_until(scene *stage, uint32_t buttons, game_event_kind kind, uint32_t ticks);

/* Wakes one of a breed, facing left, and returns its id. */
uint32_t scene_put(scene *stage, const char *breed, lam_vec2 feet);

game_thing scene_hero(const scene *stage);

/* The first thing that is awake of a breed; zeros if there is none. */
game_thing scene_first(const scene *stage, const char *breed);

model_tile scene_tile(const scene *stage, int32_t column, int32_t row);

#endif
