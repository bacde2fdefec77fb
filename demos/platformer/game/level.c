/* What levels of both formats share. */
#include "level_plan.h"

#include <lamina/addons/data/tiled.h>

#include <string.h>

static const char *title_of(lam_draft *draft, const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++) {
        name = *at == '/' || *at == '\\' ? at + 1 : name;
    }
    const char *dot = strrchr(name, '.');
    return lam_draft_copy(draft, name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
}

bool level_plan_begin(level_plan *plan, int32_t width, int32_t height) {
    lam_draft *draft = plan->draft;
    plan->failures = draft->failures;
    plan->level = lam_draft_allocate(draft, 1, sizeof(game_level));
    plan->tiles = lam_draft_allocate(draft, (size_t)width, (size_t)height);
    plan->prizes = lam_draft_allocate(draft, (size_t)width, (size_t)height);
    plan->spawns = lam_draft_allocate(draft, LEVEL_MAX_SPAWNS, sizeof(game_spawn));
    const char *title = title_of(draft, plan->path);
    if (!plan->level || !plan->tiles || !plan->prizes || !plan->spawns || !title) {
        return false;
    }
    *plan->level = (game_level){
        .title = title,
        .theme = "",
        .width = width,
        .height = height,
        .tiles = plan->tiles,
        .prizes = plan->prizes,
        .finish = (float)(width - 1),
        .spawns = plan->spawns,
    };
    return true;
}

game_spawn *level_plan_spawn(level_plan *plan, const char *breed, lam_vec2 feet, lam_place place) {
    if (plan->level->spawn_count == LEVEL_MAX_SPAWNS) {
        lam_draft_fault_at(plan->draft, place, LAM_LIMIT, "a level may have %d foes at most",
                           LEVEL_MAX_SPAWNS);
        return NULL;
    }
    lam_hint hint = {.typed = breed};
    for (uint32_t i = 0; i < plan->breed_count; i++) {
        if (strcmp(plan->breeds[i].name, breed) == 0) {
            game_spawn *spawn = &plan->spawns[plan->level->spawn_count++];
            *spawn = (game_spawn){.breed = i, .feet = feet, .facing = -1};
            return spawn;
        }
        lam_hint_offer(&hint, plan->breeds[i].name);
    }
    lam_draft_fault_at(plan->draft, place, LAM_NOT_FOUND, "there is no breed '%s'%s", breed,
                       lam_hint_text(&hint));
    return NULL;
}

void level_plan_start(level_plan *plan, lam_vec2 feet, lam_place place) {
    if (plan->start_place.line == 0) {
        plan->start_place = place;
        plan->level->start = feet;
    } else {
        lam_draft_fault_at(plan->draft, place, LAM_SUSPECT,
                           "this start is ignored; the level has one on line %u",
                           plan->start_place.line);
    }
}

void level_plan_finish(level_plan *plan, float x, lam_place place) {
    if (plan->finish_place.line == 0) {
        plan->finish_place = place;
        plan->level->finish = x;
    } else if (x != plan->level->finish) {
        lam_draft_fault_at(plan->draft, place, LAM_SUSPECT,
                           "this finish is ignored; the level has one on line %u",
                           plan->finish_place.line);
    }
}

/* The lowest floor of the first column that has one. */
static bool find_start(const model_map *map, lam_vec2 *feet) {
    for (int32_t column = 0; column < map->width; column++) {
        for (int32_t row = map->height - 1; row > 0 || map->height - row == 1; row--) {
            if (model_tile_at(map, column, row) >= MODEL_PLATFORM &&
                !model_is_solid(model_tile_at(map, column, row - 1))) {
                *feet = (lam_vec2){(float)column + 0.5f, (float)row};
                return true;
            }
        }
    }
    return false;
}

/* Counts the cannons' tops, and lists them unless `cells` is NULL. */
static uint32_t find_cannons(const model_map *map, game_cell *cells) {
    uint32_t count = 0;
    for (int32_t column = 0; column < map->width; column++) {
        for (int32_t row = 0; row < map->height; row++) {
            if (model_tile_at(map, column, row) != MODEL_CANNON ||
                model_tile_at(map, column, row - 1) == MODEL_CANNON) {
                continue;
            }
            if (cells) {
                cells[count] = (game_cell){column, row};
            }
            count++;
        }
    }
    return count;
}

/* Pip could never get at one that is behind the bars. */
static void check_bosses(const level_plan *plan, lam_place finish_place) {
    const game_level *level = plan->level;
    for (uint32_t i = 0; i < level->spawn_count; i++) {
        const model_breed *breed = &plan->breeds[level->spawns[i].breed];
        if (breed->bars && level->spawns[i].feet.x >= level->finish) {
            lam_draft_fault_at(plan->draft, finish_place, LAM_BAD_DATA,
                               "the finish must be to the right of the '%s' that shuts it",
                               breed->name);
        }
    }
}

const game_level *level_plan_end(level_plan *plan) {
    game_level *level = plan->level;
    const model_map map = {.tiles = level->tiles, .width = level->width, .height = level->height};
    const lam_place top = {plan->path, 1, 1};
    const lam_place finish_place = plan->finish_place.line > 0 ? plan->finish_place : top;
    if (plan->start_place.line == 0 && !find_start(&map, &level->start)) {
        lam_draft_fault_at(plan->draft, top, LAM_BAD_DATA,
                           "this level names no start, and has no floor to start on");
    } else if (level->finish <= level->start.x) {
        lam_draft_fault_at(plan->draft, finish_place, LAM_BAD_DATA,
                           "the finish must be to the right of the start");
    }
    check_bosses(plan, finish_place);
    level->cannon_count = find_cannons(&map, NULL);
    game_cell *cannons = lam_draft_allocate(plan->draft, level->cannon_count, sizeof(game_cell));
    find_cannons(&map, cannons);
    level->cannons = cannons;
    return plan->draft->failures == plan->failures ? level : NULL;
}

const game_level *level_load(lam_draft *draft, const char *path, const model_breed *breeds,
                             uint32_t breed_count) {
    lam_file file;
    if (!lam_draft_load(draft, &(lam_value){.kind = LAM_VALUE_SCALAR, .text = path}, &file)) {
        return NULL;
    }
    const char *ending = strrchr(file.path, '.');
    if ((ending && strcmp(ending, ".json") == 0) || lam_tiled_recognize(draft, &file)) {
        return level_read_tiled(draft, &file, breeds, breed_count);
    }
    return draft->out_of_memory ? NULL : level_read_text(draft, &file, breeds, breed_count);
}
