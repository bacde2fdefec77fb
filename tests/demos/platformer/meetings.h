/* Scenes that the tests of the rules share. */
#ifndef TESTS_DEMOS_PLATFORMER_MEETINGS_H
#define TESTS_DEMOS_PLATFORMER_MEETINGS_H

#include "scene.h"
#include "support/harness.h"

#include <math.h>

enum {
    DASH = GAME_RIGHT | GAME_RUN,
};

static inline scene *open_rows(const scene_rows *rows) {
    return scene_open(&(scene_def){rows->text});
}

static inline scene *open_flat(void) {
    const scene_rows rows = scene_flat(200);
    return open_rows(&rows);
}

/* With one symbol three tiles over the hero's head. */
static inline scene *open_under(char symbol, uint32_t health) {
    scene_rows rows = scene_flat(60);
    scene_draw(&rows, symbol, 2, 10, 1, 1);
    scene_draw(&rows, '#', 8, 13, 1, 1);
    scene *stage = open_rows(&rows);
    game_place_hero(stage->game, (lam_vec2){2.5f, 14}, health);
    return stage;
}

static inline void jump(scene *stage) {
    scene_run(stage, GAME_JUMP, 25);
    scene_run(stage, 0, 25);
}

static inline void command(scene *stage, game_command order) {
    stage->controls.commands[0] = order;
    stage->controls.command_count = 1;
}

#endif
