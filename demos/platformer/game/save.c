/* Hashing, saving and loading, through field tables. */
#include "physics.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(game_kind) == sizeof(uint32_t), "the tables hold enums as uint32_t");

static const lam_field body_fields[] = {
    LAM_FIELD(model_body, position, LAM_VEC2), LAM_FIELD(model_body, velocity, LAM_VEC2),
    LAM_FIELD(model_body, facing, LAM_UINT8),  LAM_FIELD(model_body, wall, LAM_UINT8),
    LAM_FIELD(model_body, grounded, LAM_BOOL), LAM_FIELD(model_body, jump_held, LAM_BOOL),
    LAM_FIELD(model_body, lift, LAM_UINT8),    LAM_FIELD(model_body, grace, LAM_UINT8),
    LAM_FIELD(model_body, buffer, LAM_UINT8),  LAM_FIELD(model_body, ledge, LAM_UINT8),
};
static const lam_table body_table = LAM_TABLE(model_body, body_fields);

/* `breed` and `carries` go by name. */
static const lam_field thing_fields[] = {
    LAM_FIELD(game_thing, id, LAM_UINT32),           LAM_FIELD(game_thing, kind, LAM_UINT32),
    LAM_FIELD_STRUCT(game_thing, body, &body_table), LAM_FIELD(game_thing, home, LAM_VEC2),
    LAM_FIELD(game_thing, spawn, LAM_UINT32),        LAM_FIELD(game_thing, health, LAM_UINT32),
    LAM_FIELD(game_thing, age, LAM_UINT32),          LAM_FIELD(game_thing, reload, LAM_UINT32),
    LAM_FIELD(game_thing, mercy, LAM_UINT32),        LAM_FIELD(game_thing, guarded, LAM_BOOL),
    LAM_FIELD(game_thing, striking, LAM_BOOL),       LAM_FIELD(game_thing, on_screen, LAM_BOOL),
};
static const lam_table thing_table = LAM_TABLE(game_thing, thing_fields);

static const lam_field event_fields[] = {
    LAM_FIELD(game_event, kind, LAM_UINT32),
    LAM_FIELD(game_event, position, LAM_VEC2),
};
static const lam_table event_table = LAM_TABLE(game_event, event_fields);

static const lam_field sleeper_fields[] = {
    LAM_FIELD(game_sleeper, spawn, LAM_UINT32),
    LAM_FIELD(game_sleeper, feet, LAM_VEC2),
};
static const lam_table sleeper_table = LAM_TABLE(game_sleeper, sleeper_fields);

static const lam_field motion_fields[] = {
    LAM_FIELD(game_motion, position, LAM_VEC2),
    LAM_FIELD(game_motion, velocity, LAM_VEC2),
    LAM_FIELD(game_motion, angle, LAM_FLOAT),
    LAM_FIELD(game_motion, spin, LAM_FLOAT),
};
static const lam_table motion_table = LAM_TABLE(game_motion, motion_fields);

static const lam_field debris_fields[] = {
    LAM_FIELD(game_debris, id, LAM_UINT32),
    LAM_FIELD(game_debris, ticks_left, LAM_UINT32),
    LAM_FIELD_STRUCT(game_debris, motion, &motion_table),
};
static const lam_table debris_table = LAM_TABLE(game_debris, debris_fields);

static const lam_field cell_fields[] = {
    LAM_FIELD(game_cell, column, LAM_INT),
    LAM_FIELD(game_cell, row, LAM_INT),
};
static const lam_table cell_table = LAM_TABLE(game_cell, cell_fields);

static const lam_field tally_fields[] = {
    LAM_FIELD(game_tally, levels_won, LAM_UINT32), LAM_FIELD(game_tally, coins, LAM_UINT32),
    LAM_FIELD(game_tally, deaths, LAM_UINT32),     LAM_FIELD(game_tally, stomps, LAM_UINT32),
    LAM_FIELD(game_tally, won, LAM_BOOL),          LAM_FIELD(game_tally, gave_up, LAM_BOOL),
    LAM_FIELD(game_tally, over, LAM_BOOL),
};
static const lam_table tally_table = LAM_TABLE(game_tally, tally_fields);

static const lam_field progress_fields[] = {
    LAM_FIELD(game_progress, tick, LAM_UINT64),
    LAM_FIELD(game_progress, random, LAM_UINT64),
    LAM_FIELD_STRUCT(game_progress, tally, &tally_table),
    LAM_FIELD(game_progress, phase, LAM_UINT32),
    LAM_FIELD(game_progress, pause, LAM_UINT32),
    LAM_FIELD(game_progress, level, LAM_UINT32),
    LAM_FIELD(game_progress, lives, LAM_UINT32),
    LAM_FIELD(game_progress, checkpoints, LAM_UINT32),
    LAM_FIELD(game_progress, one_life, LAM_BOOL),
    LAM_FIELD(game_progress, finish_seen, LAM_BOOL),
    LAM_FIELD(game_progress, last_id, LAM_UINT32),
    LAM_FIELD(game_progress, last_debris_id, LAM_UINT32),
    LAM_FIELD(game_progress, cannon_seed, LAM_UINT32),
    LAM_FIELD(game_progress, companion_away, LAM_UINT32),
    LAM_FIELD(game_progress, ghost_wait, LAM_UINT32),
    LAM_FIELD(game_progress, ghost_goal, LAM_FLOAT),
    LAM_FIELD(game_progress, failures, LAM_FLOAT),
    LAM_FIELD(game_progress, failure_count, LAM_UINT32),
};
static const lam_table progress_table = LAM_TABLE(game_progress, progress_fields);

/* ---- Transfer ---- */

/* Takes and returns one more than a breed's index, or 0 for none. */
static uint32_t transfer_breed(const game_session *game, lam_archive *archive, uint32_t breed) {
    const char *name = lam_archive_text(archive, breed ? game->breeds[breed - 1].name : "");
    if (!lam_archive_is_loading(archive)) {
        return breed;
    }
    const int32_t found = game_breed_named(game->breeds, game->breed_count, name);
    if (found < 0 && *name) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the save has the unknown breed \"%s\"", name);
    }
    return (uint32_t)(found + 1);
}

static void transfer_thing(const game_session *game, lam_archive *archive, game_thing *thing) {
    lam_archive_values(archive, &thing_table, thing, 1);
    thing->breed = transfer_breed(game, archive, thing->breed + 1) - 1;
    thing->carries = transfer_breed(game, archive, thing->carries);
}

static void transfer_list(lam_archive *archive, const lam_table *table, void *items,
                          uint32_t *count, uint32_t most) {
    *count = lam_archive_count(archive, *count, most);
    lam_archive_values(archive, table, items, *count);
}

static void transfer_grid(lam_archive *archive, const game_level *level, game_grid *grid) {
    lam_archive_values(archive, lam_type_table(LAM_UINT8), grid->tiles,
                       (size_t)level->width * (size_t)level->height);
    transfer_list(archive, &cell_table, grid->changes, &grid->change_count, GAME_MAX_CHANGES);
}

static void transfer(const game_session *game, game_state *state, lam_archive *archive) {
    lam_archive_values(archive, &progress_table, &state->progress, 1);
    const uint32_t index = state->progress.level;
    const game_level *level = game->levels[index < game->level_count ? index : 0];
    const uint64_t width = (uint64_t)level->width, height = (uint64_t)level->height;
    if (index >= game->level_count || lam_archive_number(archive, width) != width ||
        lam_archive_number(archive, height) != height) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the save is of another level");
        return;
    }
    lam_archive_values(archive, camera_table(), &state->camera, 1);
    state->thing_count = lam_archive_count(archive, state->thing_count, GAME_MAX_THINGS);
    for (uint32_t i = 0; i < state->thing_count; i++) {
        transfer_thing(game, archive, &state->things[i]);
    }
    transfer_list(archive, &event_table, state->events, &state->event_count, GAME_MAX_EVENTS);
    for (uint32_t i = 0; i < state->event_count; i++) {
        transfer_thing(game, archive, &state->events[i].thing);
    }
    transfer_list(archive, &sleeper_table, state->sleepers, &state->sleeper_count,
                  LEVEL_MAX_SPAWNS);
    transfer_list(archive, &motion_table, state->parts, &state->part_count, GAME_MAX_PARTS);
    transfer_list(archive, &debris_table, state->debris, &state->debris_count, GAME_MAX_DEBRIS);
    transfer_grid(archive, level, &state->real);
    transfer_grid(archive, level, &state->seen);
}

/* ---- What a save may hold. Numbers index arrays, and Chipmunk aborts on a bad one ---- */

static bool is_near(const game_level *level, lam_vec2 place) {
    return place.x > -GAME_MARGIN && place.x < (float)(level->width + GAME_MARGIN) &&
           place.y > -GAME_MARGIN && place.y < (float)(level->height + GAME_MARGIN);
}

/* The model's limit, and the little that a rebound adds to it. */
static bool is_slow(lam_vec2 velocity) {
    return fabsf(velocity.x) < MODEL_TICK_RATE && fabsf(velocity.y) < MODEL_TICK_RATE;
}

static bool is_possible_thing(const game_session *game, const game_thing *thing) {
    const model_body *body = &thing->body;
    return thing->kind < GAME_KINDS && thing->breed < game->breed_count &&
           !lam_table_find_non_finite(&thing_table, thing) && is_slow(body->velocity) &&
           (body->facing == 1 || body->facing == -1) && body->wall >= -1 && body->wall <= 1 &&
           (thing->kind != GAME_HERO || thing->health <= GAME_MOST_HEALTH);
}

static bool has_possible_things(const game_session *game, const game_state *state,
                                const game_level *level) {
    bool possible = state->thing_count > 0;
    for (uint32_t i = 0; possible && i < state->thing_count; i++) {
        const game_thing *thing = &state->things[i];
        possible = is_possible_thing(game, thing) && is_near(level, thing->body.position) &&
                   thing->spawn <= level->spawn_count && thing->body.ledge <= state->part_count &&
                   (thing->kind == GAME_HERO) == (i == 0) && thing->id <= state->progress.last_id &&
                   thing->id > (i == 0 ? 0 : state->things[i - 1].id);
    }
    /* A level's first events may be of the level before. */
    for (uint32_t i = 0; possible && i < state->event_count; i++) {
        const game_event *event = &state->events[i];
        possible = event->kind <= GAME_EVENT_OVER && lam_vec2_is_finite(event->position) &&
                   is_possible_thing(game, &event->thing);
    }
    for (uint32_t i = 0; possible && i < state->sleeper_count; i++) {
        possible = state->sleepers[i].spawn < level->spawn_count &&
                   is_near(level, state->sleepers[i].feet);
    }
    return possible;
}

static bool is_possible_motion(const game_level *level, const game_motion *motion) {
    return is_near(level, motion->position) && is_slow(motion->velocity) &&
           fabsf(motion->angle) < LAM_TAU && fabsf(motion->spin) <= PHYSICS_TOP_SPEED;
}

static bool has_possible_props(const game_state *state, const game_level *level) {
    bool possible = state->part_count == props_count(level);
    for (uint32_t i = 0; possible && i < state->part_count; i++) {
        possible = is_possible_motion(level, &state->parts[i]);
    }
    for (uint32_t i = 0; possible && i < state->debris_count; i++) {
        possible = is_possible_motion(level, &state->debris[i].motion);
    }
    return possible;
}

static bool is_possible_grid(const game_grid *grid, const game_level *level, model_tile never) {
    bool possible = true;
    for (int32_t i = 0; possible && i < level->width * level->height; i++) {
        possible = grid->tiles[i] < MODEL_TILES && grid->tiles[i] != never;
    }
    for (uint32_t i = 0; possible && i < grid->change_count; i++) {
        const game_cell cell = grid->changes[i];
        possible = cell.column >= 0 && cell.column < level->width && cell.row >= 0 &&
                   cell.row < level->height;
    }
    return possible;
}

static bool is_possible_camera(const game_camera *camera, const game_level *level) {
    return !lam_table_find_non_finite(camera_table(), camera) && is_near(level, camera->center) &&
           lam_vec2_length(camera->velocity) < GAME_MARGIN * 8 &&
           fabsf(camera->lead) < GAME_SCREEN_COLUMNS &&
           is_near(level, lam_vec2_make(0, camera->floor));
}

static bool is_possible(const game_session *game, const game_state *state) {
    const game_progress *progress = &state->progress;
    const game_level *level = game->levels[progress->level];
    return progress->phase <= GAME_ENDED && progress->checkpoints <= level->checkpoint_count &&
           progress->lives <= GAME_MAX_LIVES &&
           !lam_table_find_non_finite(&progress_table, progress) &&
           is_possible_camera(&state->camera, level) && has_possible_things(game, state, level) &&
           has_possible_props(state, level) &&
           is_possible_grid(&state->real, level, MODEL_UNSEEN) &&
           is_possible_grid(&state->seen, level, MODEL_HIDDEN);
}

/* The tiles stay where they are, since minds may point to them. */
static void adopt(game_session *game, game_state *loaded) {
    loaded->real.tiles = memcpy(game->state.real.tiles, loaded->real.tiles, game->most_cells);
    loaded->seen.tiles = memcpy(game->state.seen.tiles, loaded->seen.tiles, game->most_cells);
    game->state = *loaded;
    props_refresh(game);
    sight_list(game);
}

void game_transfer(game_session *game, lam_archive *archive) {
    if (!lam_archive_is_loading(archive)) {
        transfer(game, &game->state, archive);
        return;
    }
    game_state *loaded = lam_allocate(&game->allocator, 1, sizeof *loaded);
    uint8_t *tiles = lam_allocate(&game->allocator, 2, game->most_cells);
    if (loaded && tiles) {
        loaded->real.tiles = tiles;
        loaded->seen.tiles = tiles + game->most_cells;
        transfer(game, loaded, archive);
        if (lam_archive_is_ok(archive) && is_possible(game, loaded)) {
            adopt(game, loaded);
        } else {
            lam_archive_fail(archive, LAM_BAD_DATA,
                             "the save holds a state that the rules cannot reach");
        }
    } else {
        lam_archive_fail(archive, LAM_NO_MEMORY, "there is no memory to load the game");
    }
    lam_release(&game->allocator, tiles, 2, game->most_cells);
    lam_release(&game->allocator, loaded, 1, sizeof *loaded);
}
