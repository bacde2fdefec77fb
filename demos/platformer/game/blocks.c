/* Tiles that change: coins, bricks and blocks, and the prizes in them. */
#include "physics.h"

#include <math.h>

/* A prize leaves its block with a hop of about half a tile, so that it is seen to come out. */
static const float PRIZE_HOP = 8;

/* How near to a struck tile's top a foe's feet are if it stands there. */
static const float UNDERFOOT = 0.1f;

void blocks_lay(game_session *game, bool again) {
    const game_level *level = game_level_of(game);
    uint8_t *tiles = game->state.real.tiles;
    for (int32_t i = 0; i < level->width * level->height; i++) {
        const bool is_once = level->tiles[i] == MODEL_COIN || level->prizes[i] == LEVEL_COIN ||
                             level->prizes[i] == LEVEL_LIFE;
        tiles[i] = again && is_once ? tiles[i] : level->tiles[i];
    }
    game->state.real.change_count = 0;
}

static void change(game_session *game, game_cell cell, model_tile tile) {
    game_grid *grid = &game->state.real;
    uint8_t *place = &grid->tiles[cell.row * game_level_of(game)->width + cell.column];
    if (model_is_solid((model_tile)*place) != model_is_solid(tile)) {
        physics_close(game->physics);
    }
    *place = (uint8_t)tile;
    if (grid->change_count < GAME_MAX_CHANGES) {
        grid->changes[grid->change_count++] = cell;
    }
}

static void count_coin(game_session *game, const game_thing *taker, game_cell cell) {
    const uint32_t coins = ++game->state.progress.tally.coins;
    things_report_at(game, GAME_EVENT_COIN, taker, cell);
    if (game->tuning.coins_for_life > 0 && coins % game->tuning.coins_for_life == 0) {
        course_add_life(game);
    }
}

static void take_coin(game_session *game, const game_thing *taker, game_cell cell) {
    const model_map map = game_map(game);
    if (model_tile_at(&map, cell.column, cell.row) == MODEL_COIN) {
        change(game, cell, MODEL_EMPTY);
        count_coin(game, taker, cell);
    }
}

void blocks_take_coins(game_session *game, const game_thing *taker) {
    const lam_vec2 half = game_mover(game, taker)->half;
    const lam_vec2 least = lam_vec2_subtract(taker->body.position, half);
    const lam_vec2 most = lam_vec2_add(taker->body.position, half);
    for (int32_t row = (int32_t)floorf(least.y); (float)row < most.y; row++) {
        for (int32_t column = (int32_t)floorf(least.x); (float)column < most.x; column++) {
            take_coin(game, taker, (game_cell){column, row});
        }
    }
}

void blocks_give_prize(game_session *game, uint32_t breed) {
    game_thing *hero = game_hero(game);
    if (breed == game->cast.heart) {
        course_add_life(game);
    } else {
        hero->health += hero->health < GAME_MOST_HEALTH;
        things_report(game, GAME_EVENT_POWERED, hero);
    }
}

/* Onto the block, or out of its underside where something lies on it. */
static void release_prize(game_session *game, game_cell cell, uint32_t breed) {
    const model_map map = game_map(game);
    const bool is_covered = model_is_solid(model_tile_at(&map, cell.column, cell.row - 1));
    const lam_vec2 feet = {(float)cell.column + 0.5f, (float)(cell.row + 2 * is_covered)};
    game_thing *prize = things_stand(game, GAME_PRIZE, breed, feet);
    if (!prize) {
        blocks_give_prize(game, breed);
        return;
    }
    prize->body.facing = game_hero(game)->body.facing;
    prize->body.grounded = false;
    prize->body.velocity = lam_vec2_make((float)prize->body.facing * game_mover(game, prize)->walk,
                                         is_covered ? 0 : -PRIZE_HOP);
    things_report_at(game, GAME_EVENT_PRIZE, prize, cell);
}

/* A block that comes out of hiding may have someone in it. */
static void turn_out(game_session *game) {
    const model_map map = game_map(game);
    for (uint32_t i = 1; i < game->state.thing_count; i++) {
        game_thing *thing = &game->state.things[i];
        if (!model_fits(game_mover(game, thing), &map, thing->body.position) &&
            !things_settle(game, thing)) {
            thing->health = 0;
        }
    }
}

static void open_block(game_session *game, game_cell cell) {
    const game_level *level = game_level_of(game);
    const level_prize prize = (level_prize)level->prizes[cell.row * level->width + cell.column];
    change(game, cell, MODEL_SPENT);
    turn_out(game);
    if (prize == LEVEL_COIN) {
        count_coin(game, game_hero(game), cell);
    } else if (prize != LEVEL_NO_PRIZE) {
        release_prize(game, cell, prize == LEVEL_LIFE ? game->cast.heart : game->cast.berry);
    }
}

/* The blow goes through to what is on top. */
static void jolt(game_session *game, game_cell cell) {
    take_coin(game, game_hero(game), (game_cell){cell.column, cell.row - 1});
    for (uint32_t i = 1; i < game->state.thing_count; i++) {
        game_thing *foe = &game->state.things[i];
        const lam_vec2 half = game_mover(game, foe)->half;
        if (foe->kind == GAME_FOE && foe->body.grounded &&
            fabsf(foe->body.position.y + half.y - (float)cell.row) < UNDERFOOT &&
            fabsf(foe->body.position.x - (float)cell.column - 0.5f) < half.x + 0.5f) {
            combat_hit(game, foe);
        }
    }
}

void blocks_strike(game_session *game, game_cell cell) {
    const model_map map = game_map(game);
    const model_tile tile = model_tile_at(&map, cell.column, cell.row);
    const game_thing *hero = game_hero(game);
    things_report_at(game, GAME_EVENT_STRUCK, hero, cell);
    if (tile != MODEL_BRICK && tile != MODEL_BLOCK && tile != MODEL_HIDDEN) {
        return;
    }
    jolt(game, cell);
    if (tile != MODEL_BRICK) {
        open_block(game, cell);
    } else if (hero->health > 1) {
        change(game, cell, MODEL_EMPTY);
        props_shatter(game, cell);
        things_report_at(game, GAME_EVENT_BROKE, hero, cell);
    }
}
