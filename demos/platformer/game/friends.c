/* When the companion and the ghost come and go, and what the companion brings. */
#include "state.h"

#include <math.h>

/* ---- The companion ---- */

static bool has_footing(const model_map *map, int32_t column, int32_t row) {
    return row < map->height && !model_is_solid(model_tile_at(map, column, row - 1)) &&
           model_tile_at(map, column, row) >= MODEL_PLATFORM;
}

void friends_begin(game_session *game) {
    game_progress *progress = &game->state.progress;
    progress->companion_away = 0;
    progress->ghost_wait = game_ticks_in(game->tuning.help.ghost_rests);
    if (game->tuning.companion) {
        const game_thing *hero = game_hero(game);
        const model_map map = game_map(game);
        lam_vec2 feet = hero->body.position;
        feet.y += game_mover(game, hero)->half.y;
        feet.x -= has_footing(&map, (int32_t)floorf(feet.x) - 1, (int32_t)roundf(feet.y)) ? 1 : 0;
        things_stand(game, GAME_COMPANION, game->cast.companion, feet);
    }
}

/* Over the screen, where it has a clear drop to the floor just behind where the hero will be. */
static bool find_drop(game_session *game, lam_vec2 *feet) {
    const float seconds_to_fall = 0.5f;
    const model_map map = game_map(game);
    const model_body *hero = &game_hero(game)->body;
    const int32_t column =
        (int32_t)floorf(hero->position.x + hero->velocity.x * seconds_to_fall) - 2 * hero->facing;
    const int32_t top = (int32_t)floorf(camera_screen(&game->state.camera).least.y);
    int32_t row = top - 1;
    while (row < map.height && model_tile_at(&map, column, row) < MODEL_PLATFORM) {
        row++;
    }
    *feet = lam_vec2_make((float)column + 0.5f, (float)top);
    return row >= top && row < map.height && fabsf((float)row - hero->position.y) < 2;
}

/* Beside the screen, on the floor nearest to the hero's height, and behind him if there is one. */
static bool find_wing(game_session *game, lam_vec2 *feet) {
    const model_map map = game_map(game);
    const model_body *hero = &game_hero(game)->body;
    const game_box screen = camera_screen(&game->state.camera);
    const int32_t left = (int32_t)floorf(screen.least.x) - 1, right = (int32_t)ceilf(screen.most.x);
    const int32_t columns[] = {hero->facing > 0 ? left : right, hero->facing > 0 ? right : left};
    for (uint32_t i = 0; i < LAM_COUNT(columns); i++) {
        for (int32_t tries = 0; tries < GAME_SCREEN_ROWS; tries++) {
            const int32_t offset = tries % 2 ? (tries + 1) / 2 : -tries / 2;
            const int32_t row = (int32_t)ceilf(hero->position.y) + offset;
            if (has_footing(&map, columns[i], row)) {
                *feet = lam_vec2_make((float)columns[i] + 0.5f, (float)row);
                return true;
            }
        }
    }
    return false;
}

/* It comes back as a new thing, whose mind has no plans from where it was lost. */
static void rejoin(game_session *game, game_thing *lost) {
    const model_body *hero = &game_hero(game)->body;
    lam_vec2 feet;
    if (!hero->grounded || !(find_drop(game, &feet) || find_wing(game, &feet))) {
        return;
    }
    game_thing *companion = things_stand(game, GAME_COMPANION, game->cast.companion, feet);
    if (!companion) {
        return;
    }
    companion->body.facing = hero->facing;
    game->state.progress.companion_away = 0;
    if (lost) {
        companion->carries = lost->carries;
        lost->health = 0;
    }
}

static void fetch(game_session *game, game_thing *companion) {
    blocks_take_coins(game, companion);
    for (uint32_t i = 1; i < game->state.thing_count && !companion->carries; i++) {
        game_thing *prize = &game->state.things[i];
        if (prize->kind == GAME_PRIZE && things_touch(game, companion, prize)) {
            companion->carries = prize->breed + 1;
            prize->health = 0;
        }
    }
    const lam_vec2 apart =
        lam_vec2_subtract(companion->body.position, game_hero(game)->body.position);
    if (companion->carries && lam_vec2_length(apart) < game->tuning.help.reach) {
        blocks_give_prize(game, companion->carries - 1);
        companion->carries = 0;
    }
}

static void keep_companion(game_session *game) {
    game_progress *progress = &game->state.progress;
    game_thing *companion = things_find(game, GAME_COMPANION);
    if (!game->tuning.companion) {
        if (companion) {
            companion->health = 0;
        }
        return;
    }
    if (companion) {
        fetch(game, companion);
    }
    const bool is_here =
        companion && !things_has_fallen(game, companion) &&
        sight_reaches(game, companion->body.position, game_mover(game, companion)->half, 0);
    progress->companion_away = is_here ? 0 : progress->companion_away + 1;
    if (progress->companion_away >= game_ticks_in(game->tuning.help.rejoin)) {
        rejoin(game, companion);
    }
}

/* ---- The ghost ---- */

/* The furthest of the places just ahead of `x` where the hero keeps failing; or -1. */
static float trouble_ahead(const game_session *game, float x) {
    const game_progress *progress = &game->state.progress;
    const game_help_tuning *help = &game->tuning.help;
    const uint32_t count =
        progress->failure_count < GAME_MAX_FAILURES ? progress->failure_count : GAME_MAX_FAILURES;
    float furthest = -1;
    for (uint32_t i = 0; i < count; i++) {
        const float place = progress->failures[i];
        uint32_t alike = 0;
        for (uint32_t j = 0; j < count; j++) {
            alike += fabsf(progress->failures[j] - place) <= help->place;
        }
        /* From half as far again, it has a run-up to any gap. */
        if (alike >= help->failures && place >= x && place - x <= 1.5f * help->place) {
            furthest = lam_max(furthest, place);
        }
    }
    return furthest;
}

static bool has_shown(const game_session *game, const game_thing *ghost) {
    const model_body *body = &ghost->body;
    return (body->grounded && body->position.x >= game->state.progress.ghost_goal) ||
           ghost->age >= game_ticks_in(game->tuning.help.ghost_stays) ||
           things_has_fallen(game, ghost) ||
           !sight_reaches(game, lam_vec2_make(body->position.x, game->state.camera.center.y),
                          game_mover(game, ghost)->half, 0);
}

static void keep_ghost(game_session *game, bool wanted) {
    game_progress *progress = &game->state.progress;
    game_thing *ghost = things_find(game, GAME_GHOST);
    if (ghost) {
        ghost->health = wanted && !has_shown(game, ghost);
        progress->ghost_wait = game_ticks_in(game->tuning.help.ghost_rests);
        return;
    }
    progress->ghost_wait -= progress->ghost_wait > 0;
    const model_body *hero = &game_hero(game)->body;
    if (!wanted || progress->ghost_wait > 0 || !hero->grounded) {
        return;
    }
    const float trouble = trouble_ahead(game, hero->position.x);
    ghost = trouble < 0 ? NULL : things_add(game, GAME_GHOST, game->cast.ghost, hero->position);
    if (ghost) {
        ghost->body = *hero;
        ghost->body.jump_held = false;
        progress->ghost_goal =
            lam_min(trouble + game->tuning.help.place, game_level_of(game)->finish);
    }
}

void friends_step(game_session *game, bool wants_ghost) {
    const bool playing = game->state.progress.phase == GAME_PLAYING;
    if (playing) {
        keep_companion(game);
    }
    keep_ghost(game, wants_ghost && playing);
}
