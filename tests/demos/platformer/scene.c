#include "scene.h"

#include "addons/chipmunk/quiet.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

game_rules scene_rules(void) {
    static lam_data *files;
    if (!files) {
        lam_error error = {0};
        quiet_chipmunk();
        files = documents_open(&(documents_def){.folder = DATA_FOLDER}, &error);
        CHECK_TEXT(error.message, "");
        REQUIRE(files != NULL);
    }
    return documents_rules(files);
}

uint32_t scene_breed(const char *name) {
    const game_rules rules = scene_rules();
    const int32_t breed = game_breed_named(rules.breeds, rules.breed_count, name);
    REQUIRE(breed >= 0);
    return (uint32_t)breed;
}

const model_mover *scene_mover(const char *name) {
    return &scene_rules().breeds[scene_breed(name)].mover;
}

const game_level *scene_level(lam_draft *draft, const char *rows) {
    const game_rules rules = scene_rules();
    const game_level *level =
        level_read_text(draft, &(lam_file){"scene.txt", rows}, rules.breeds, rules.breed_count);
    lam_error error = {0};
    lam_draft_error(draft, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(level != NULL);
    return level;
}

scene *scene_open(const scene_def *def) {
    scene *stage = calloc(1, sizeof *stage);
    REQUIRE(stage != NULL);
    game_level *level = &stage->level;
    *level = *scene_level(&stage->draft, def->rows);
    level->props = def->props;
    level->prop_count = def->prop_count;
    level->checkpoints = def->checkpoints;
    level->checkpoint_count = def->checkpoint_count;
    if (def->spawns) {
        level->spawns = def->spawns;
        level->spawn_count = def->spawn_count;
    }
    game_rules rules = scene_rules();
    stage->tuning = *rules.tuning;
    stage->tuning.companion = def->companion;
    rules.tuning = &stage->tuning;
    const game_level *levels[] = {level, level, level};
    REQUIRE(def->repeats < LAM_COUNT(levels));
    stage->game = game_create(
        &(game_def){def->seed, rules, levels, def->repeats + 1, def->lives, def->allocator}, NULL);
    REQUIRE(stage->game != NULL);
    return stage;
}

void scene_close(scene *stage) {
    game_destroy(stage->game);
    lam_draft_release(&stage->draft);
    free(stage);
}

scene_rows scene_flat(int32_t width) {
    scene_rows rows = {.width = width};
    REQUIRE(width > 4 && width <= 256);
    scene_draw(&rows, '-', 0, 0, width, 14);
    scene_draw(&rows, 'X', 0, 14, width, 2);
    scene_draw(&rows, '\n', width, 0, 1, 16);
    scene_draw(&rows, 'M', 2, 13, 1, 1);
    return rows;
}

void scene_draw(scene_rows *rows, char symbol, int32_t column, int32_t row, int32_t columns,
                int32_t row_count) {
    for (int32_t i = row; i < row + row_count; i++) {
        memset(&rows->text[i * (rows->width + 1) + column], symbol, (size_t)columns);
    }
}

void scene_run(scene *stage, uint32_t buttons, uint32_t ticks) {
    stage->controls.hero = buttons;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        game_step(stage->game, &stage->controls);
        const game_observation seen = game_observe(stage->game);
        for (uint32_t i = 0; i < seen.event_count; i++) {
            stage->events[seen.events[i].kind]++;
        }
    }
}

bool scene_run_until(scene *stage, uint32_t buttons, game_event_kind kind, uint32_t ticks) {
    const uint32_t before = stage->events[kind];
    for (uint32_t tick = 0; tick < ticks && stage->events[kind] == before; tick++) {
        scene_run(stage, buttons, 1);
    }
    return stage->events[kind] > before;
}

uint32_t scene_put(scene *stage, const char *breed, lam_vec2 feet) {
    const uint32_t id = game_put(stage->game, &(game_spawn){scene_breed(breed), feet, -1});
    REQUIRE(id != 0);
    return id;
}

game_thing scene_hero(const scene *stage) {
    return *game_observe(stage->game).hero;
}

game_thing scene_first(const scene *stage, const char *breed) {
    const game_observation seen = game_observe(stage->game);
    for (uint32_t i = 0; i < seen.backstage.thing_count; i++) {
        if (strcmp(seen.breeds[seen.backstage.things[i].breed].name, breed) == 0) {
            return seen.backstage.things[i];
        }
    }
    return (game_thing){0};
}

model_tile scene_tile(const scene *stage, int32_t column, int32_t row) {
    const game_observation seen = game_observe(stage->game);
    return model_tile_at(&seen.backstage.tiles.map, column, row);
}
