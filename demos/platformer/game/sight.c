/* What the player sees and remembers. Nothing off the screen or in hiding gets through here. */
#include "physics.h"

#include <math.h>

bool sight_reaches(const game_session *game, lam_vec2 position, lam_vec2 half, float margin) {
    const lam_vec2 reach = {GAME_SCREEN_COLUMNS / 2.0f + margin, GAME_SCREEN_ROWS / 2.0f + margin};
    return model_overlap(position, half, game->state.camera.center, reach);
}

model_map sight_map(const game_session *game) {
    const game_level *level = game_level_of(game);
    return (model_map){game->state.seen.tiles, level->width, level->height, game->shown.ledges,
                       game->shown.ledge_count};
}

static void look_at_tiles(game_session *game) {
    const game_level *level = game_level_of(game);
    const game_box screen = camera_screen(&game->state.camera);
    const int32_t left = (int32_t)lam_max(screen.least.x, 0);
    const int32_t right = (int32_t)ceilf(lam_min(screen.most.x, (float)level->width));
    const int32_t bottom = (int32_t)ceilf(lam_min(screen.most.y, (float)level->height));
    game_grid *seen = &game->state.seen;
    for (int32_t row = (int32_t)lam_max(screen.least.y, 0); row < bottom; row++) {
        for (int32_t column = left; column < right; column++) {
            const int32_t cell = row * level->width + column;
            const uint8_t real = game->state.real.tiles[cell];
            const uint8_t look = real == MODEL_HIDDEN ? (uint8_t)MODEL_EMPTY : real;
            if (seen->tiles[cell] != look && seen->change_count < GAME_MAX_CHANGES) {
                seen->changes[seen->change_count++] = (game_cell){column, row};
            }
            seen->tiles[cell] = look;
        }
    }
    game->state.progress.finish_seen |= level->finish < screen.most.x;
}

/* Whether a plant is all inside its pipe. Rounding may leave it a hair above its home. */
static bool is_withdrawn(const game_session *game, const game_thing *thing) {
    const float hair = 0.01f;
    const model_map map = game_map(game);
    const lam_vec2 top = {thing->body.position.x,
                          thing->body.position.y - game_mover(game, thing)->half.y + hair};
    return game->breeds[thing->breed].habit == MODEL_RISES &&
           model_is_solid(model_tile_at(&map, (int32_t)floorf(top.x), (int32_t)floorf(top.y)));
}

static void list_things(game_session *game) {
    game_shown *shown = &game->shown;
    shown->thing_count = 0;
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        game_thing thing = game->state.things[i];
        if (thing.kind == GAME_FOE || thing.kind == GAME_FOE_SHOT) {
            thing.home = lam_vec2_make(0, 0);
            thing.spawn = thing.age = 0;
        }
        if (thing.on_screen && !is_withdrawn(game, &thing)) {
            shown->things[shown->thing_count++] = thing;
        }
    }
}

static bool list_prop(game_session *game, game_prop prop) {
    const lam_vec2 along = lam_vec2_from_angle(prop.angle);
    const lam_vec2 bounds = {fabsf(along.x) * prop.half.x + fabsf(along.y) * prop.half.y,
                             fabsf(along.y) * prop.half.x + fabsf(along.x) * prop.half.y};
    const bool is_seen = sight_reaches(game, prop.position, bounds, 0);
    if (is_seen) {
        game->shown.props[game->shown.prop_count++] = prop;
    }
    return is_seen;
}

void sight_list(game_session *game) {
    const game_state *state = &game->state;
    game_shown *shown = &game->shown;
    list_things(game);
    shown->prop_count = shown->ledge_count = 0;
    for (uint32_t i = 0; i < state->part_count; i++) {
        const game_part *part = &game->parts[i];
        const game_motion *motion = &state->parts[i];
        if (list_prop(game, (game_prop){i + 1, part->prop->kind, motion->position, part->half,
                                        motion->angle})) {
            shown->ledges[shown->ledge_count++] = game->ledges[i];
        }
    }
    for (uint32_t i = 0; i < state->debris_count; i++) {
        const game_debris *piece = &state->debris[i];
        list_prop(game, (game_prop){piece->id, GAME_DEBRIS, piece->motion.position,
                                    lam_vec2_make(PHYSICS_DEBRIS_HALF, PHYSICS_DEBRIS_HALF),
                                    piece->motion.angle});
    }
}

void sight_look(game_session *game) {
    look_at_tiles(game);
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        game_thing *thing = &game->state.things[i];
        /* A player knows where his hero is, even over the top of the screen. */
        thing->on_screen =
            i == 0 || sight_reaches(game, thing->body.position, game_mover(game, thing)->half, 0);
    }
    sight_list(game);
}
