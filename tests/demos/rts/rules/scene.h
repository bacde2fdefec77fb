/* A bare game of the skirmish, on a level made from rows of characters.
 *
 *     scene *stage = scene_open(&(scene_def){.columns = 40, .rows = 30});
 *     const uint32_t worker = scene_put(stage, 0, "worker", 5.5f, 5.5f);
 *     scene_command(stage, worker, (game_order){GAME_MOVE, .position = {9, 5}});
 *     scene_deed(stage, worker)->velocity = lam_vec2_make(2, 0);
 *     scene_step(stage, 15);
 *     scene_close(stage);
 *
 * In a picture `.` is grass, `=` road, `~` water, `T` forest and `#` rock. `0` and `1` are the
 * starts, on grass. Whatever cannot be done ends the test's case.
 */
#ifndef TESTS_RTS_SCENE_H
#define TESTS_RTS_SCENE_H

#include "rts/documents.h"

typedef struct scene_def {
    const char *const *picture; /* its rows, and then NULL; all grass */
    int32_t columns, rows;      /* where there is no picture; 48 each */
    uint64_t seed;
    bool with_towns; /* the sides start as in a match, and can lose */
    void (*adjust)(game_tuning *tuning, model_rules *rules);
} scene_def;

typedef struct scene {
    game_tuning tuning; /* these two are as in data/ */
    model_rules rules;
    game_level level;
    model_site sites[GAME_PLAYERS];
    uint8_t ground[MODEL_MAX_SIDE * MODEL_MAX_SIDE];
    game_session *game;
    game_controls controls; /* for the next tick */
} scene;

scene *scene_open(const scene_def *def);
void scene_close(scene *stage);

uint32_t scene_kind(const scene *stage, const char *name);
uint32_t scene_tech(const scene *stage, const char *name);
const model_kind *scene_numbers(const scene *stage, const char *name);

uint32_t scene_put(scene *stage, uint32_t side, const char *kind, float x, float y);

/* As its own side has it; NULL once it is gone. */
const game_thing *scene_thing(const scene *stage, uint32_t id);
const game_inner *scene_inner(const scene *stage, uint32_t id);

/* Adds a command for one thing to the next tick's. More may be selected in what it returns. */
game_command *scene_command(scene *stage, uint32_t id, game_order order);

/* What a thing does in every tick from now on; but an outcome is given only once. */
game_deed *scene_deed(scene *stage, uint32_t id);

void scene_step(scene *stage, uint32_t ticks);

/* The first event of a kind that a side heard in the last tick, or NULL. */
const game_event *scene_event(const scene *stage, uint32_t side, game_event_kind kind);

uint64_t scene_hash(const scene *stage);

#endif
