/* A session's life, the order of a tick, and what can be seen of it. */
#include "physics.h"

static lam_status check_def(const game_def *def, lam_error *error) {
    if (!def->rules.tuning || def->rules.breed_count == 0 || def->level_count == 0) {
        return lam_error_set(error, LAM_INVALID, "a game needs a tuning, breeds and a level");
    }
    if (def->lives > GAME_MAX_LIVES) {
        return lam_error_set(error, LAM_LIMIT, "the hero may have %d lives at most",
                             GAME_MAX_LIVES);
    }
    for (uint32_t i = 0; i < def->level_count; i++) {
        const uint32_t parts = props_count(def->levels[i]);
        if (parts > GAME_MAX_PARTS) {
            return lam_error_set(error, LAM_LIMIT,
                                 "%s has %u crates, see-saws and planks, and may have %d",
                                 def->levels[i]->title, (unsigned)parts, GAME_MAX_PARTS);
        }
    }
    return LAM_OK;
}

static bool allocate_parts(game_session *game, const game_def *def) {
    game->level_count = def->level_count;
    game->levels = lam_allocate(&game->allocator, def->level_count, sizeof(const game_level *));
    for (uint32_t i = 0; game->levels && i < def->level_count; i++) {
        const size_t cells = (size_t)def->levels[i]->width * (size_t)def->levels[i]->height;
        game->most_cells = cells > game->most_cells ? cells : game->most_cells;
        game->levels[i] = def->levels[i];
    }
    if (!game->levels) {
        return false;
    }
    game->state.real.tiles = lam_allocate(&game->allocator, game->most_cells, 1);
    game->state.seen.tiles = lam_allocate(&game->allocator, game->most_cells, 1);
    game->physics = physics_create(&game->allocator);
    return game->state.real.tiles && game->state.seen.tiles && game->physics;
}

static uint32_t breed_of(const game_session *game, const char *name) {
    const int32_t index = game_breed_named(game->breeds, game->breed_count, name);
    return index < 0 ? 0 : (uint32_t)index;
}

static void take_rules(game_session *game, game_rules rules) {
    game->tuning = *rules.tuning;
    int32_t places[GAME_MAX_BREEDS];
    const uint32_t count =
        rules.breed_count < GAME_MAX_BREEDS ? rules.breed_count : GAME_MAX_BREEDS;
    for (uint32_t i = 0; i < count; i++) {
        places[i] = game_breed_named(game->breeds, game->breed_count, rules.breeds[i].name);
        if (places[i] < 0 && game->breed_count < GAME_MAX_BREEDS) {
            places[i] = (int32_t)game->breed_count++;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        model_breed breed = rules.breeds[i];
        breed.becomes = breed.becomes < 0 ? -1 : places[breed.becomes];
        breed.throws = breed.throws < 0 ? -1 : places[breed.throws];
        if (places[i] >= 0) {
            game->breeds[places[i]] = breed;
        }
    }
    game->cast = (game_cast){breed_of(game, "hero"),  breed_of(game, "companion"),
                             breed_of(game, "ghost"), breed_of(game, "cannonball"),
                             breed_of(game, "berry"), breed_of(game, "heart")};
}

game_session *game_create(const game_def *def, lam_error *error) {
    if (check_def(def, error) != LAM_OK) {
        return NULL;
    }
    game_session *game = lam_allocate(&def->allocator, 1, sizeof *game);
    if (game) {
        game->allocator = def->allocator;
    }
    if (!game || !allocate_parts(game, def)) {
        game_destroy(game);
        lam_error_set(error, LAM_NO_MEMORY, "there is no memory for a game of Thistledown");
        return NULL;
    }
    take_rules(game, def->rules);
    game_progress *progress = &game->state.progress;
    progress->random = lam_random_make(def->seed, 0);
    progress->lives = def->lives ? def->lives : game->tuning.lives;
    progress->one_life = progress->lives == 1;
    course_begin(game);
    foes_step(game);
    sight_look(game);
    return game;
}

void game_destroy(game_session *game) {
    if (game) {
        const lam_allocator allocator = game->allocator;
        physics_destroy(game->physics, &allocator);
        lam_release(&allocator, game->state.real.tiles, game->most_cells, 1);
        lam_release(&allocator, game->state.seen.tiles, game->most_cells, 1);
        lam_release(&allocator, game->levels, game->level_count, sizeof(const game_level *));
        lam_release(&allocator, game, 1, sizeof *game);
    }
}

void game_set_rules(game_session *game, game_rules rules) {
    take_rules(game, rules);
    props_refresh(game);
    /* A breed may have grown into the floor. */
    const model_map map = game_map(game);
    for (uint32_t i = 0; i < game->state.thing_count; i++) {
        game_thing *thing = &game->state.things[i];
        if (!model_fits(game_mover(game, thing), &map, thing->body.position)) {
            things_settle(game, thing);
        }
    }
    sight_list(game);
}

static void follow_hero(game_session *game) {
    const model_map seen = sight_map(game);
    const game_thing *hero = game_hero(game);
    model_body body = hero->body;
    if (game->state.progress.phase == GAME_DYING) {
        body.velocity = lam_vec2_make(0, 0);
    }
    camera_follow(&game->state.camera, &seen, game_mover(game, hero), &body);
}

void game_step(game_session *game, const game_controls *controls) {
    game_state *state = &game->state;
    state->progress.tick++;
    state->event_count = state->real.change_count = state->seen.change_count = 0;
    if (state->progress.phase == GAME_ENDED) {
        return;
    }
    const model_body before = game_hero(game)->body;
    foes_post(game, controls);
    moves_step(game, controls);
    combat_resolve(game);
    props_step(game, &before);
    follow_hero(game);
    friends_step(game, controls->ghost);
    course_step(game, controls->give_up);
    foes_step(game);
    things_sweep(game);
    sight_look(game);
}

game_observation game_observe(const game_session *game) {
    const game_state *state = &game->state;
    const game_progress *progress = &state->progress;
    const game_level *level = game_level_of(game);
    const game_shown *shown = &game->shown;
    const bool barred = progress->finish_seen && course_is_barred(game);
    model_map seen = sight_map(game);
    seen.bars = barred ? level->finish : 0;
    return (game_observation){
        .tick = progress->tick,
        .phase = (game_phase)progress->phase,
        .level = progress->level,
        .lives = progress->lives,
        .coins = progress->tally.coins,
        .deaths = progress->tally.deaths,
        .checkpoints = progress->checkpoints,
        .pause = progress->pause,
        .breeds = game->breeds,
        .breed_count = game->breed_count,
        .hero = &state->things[0],
        .events = state->events,
        .event_count = state->event_count,
        .sight = {.screen = camera_screen(&state->camera),
                  .tiles = {seen, state->seen.changes, state->seen.change_count},
                  .things = shown->things,
                  .thing_count = shown->thing_count,
                  .props = shown->props,
                  .prop_count = shown->prop_count,
                  .finish_seen = progress->finish_seen,
                  .finish = progress->finish_seen ? level->finish : 0,
                  .barred = barred},
        .backstage = {.tiles = {game_map(game), state->real.changes, state->real.change_count},
                      .things = state->things,
                      .thing_count = state->thing_count,
                      .spawns = level->spawns,
                      .spawn_count = level->spawn_count,
                      .sleepers = state->sleepers,
                      .sleeper_count = state->sleeper_count,
                      .triggers = level->triggers,
                      .trigger_count = level->trigger_count},
    };
}

game_tally game_figures(const game_session *game) {
    return game->state.progress.tally;
}

const game_level *game_level_of(const game_session *game) {
    return game->levels[game->state.progress.level];
}

void game_place_hero(game_session *game, lam_vec2 feet, uint32_t health) {
    game_thing *hero = game_hero(game);
    hero->body = (model_body){{feet.x, feet.y - game_mover(game, hero)->half.y}, .facing = 1};
    hero->health = health < 1 ? 1 : health > GAME_MOST_HEALTH ? GAME_MOST_HEALTH : health;
    things_settle(game, hero);
    const model_map seen = sight_map(game);
    camera_place(&game->state.camera, &seen, &hero->body);
    sight_look(game);
}

uint32_t game_put(game_session *game, const game_spawn *spawn) {
    const game_thing *thing = spawn->breed < game->breed_count ? foes_wake(game, spawn) : NULL;
    sight_look(game);
    return thing ? thing->id : 0;
}
