/* Who is awake: foes that wake and sleep with the screen, their postings, and the cannons. */
#include "state.h"

#include <math.h>

enum {
    /* Places among the things that sleepers and cannons leave for shots, shells and prizes. */
    KEPT_FREE = 32,
};

static bool is_crowded(const game_session *game) {
    return game->state.thing_count >= GAME_MAX_THINGS - KEPT_FREE;
}

void foes_begin(game_session *game) {
    const game_level *level = game_level_of(game);
    game->state.sleeper_count = level->spawn_count;
    for (uint32_t i = 0; i < level->spawn_count; i++) {
        game->state.sleepers[i] = (game_sleeper){i, level->spawns[i].feet};
    }
}

static bool is_near(const game_session *game, uint32_t breed, lam_vec2 feet, float margin) {
    const lam_vec2 half = game->breeds[breed].mover.half;
    return sight_reaches(game, lam_vec2_make(feet.x, feet.y - half.y), half, margin);
}

/* ---- Postings ---- */

static void post(game_session *game, game_sleeper *sleeper, const game_posting *posting) {
    const game_spawn *spawn = &game_level_of(game)->spawns[sleeper->spawn];
    const model_breed *breed = &game->breeds[spawn->breed];
    const model_map map = game_map(game);
    if (posting->column < 0 || posting->column >= map.width || posting->row < 0 ||
        posting->row >= map.height || breed->bars || breed->habit == MODEL_RISES) {
        return;
    }
    const lam_vec2 feet = {(float)posting->column + 0.5f, (float)posting->row + 1};
    if (lam_vec2_length(lam_vec2_subtract(feet, spawn->feet)) <= game->tuning.foe.posting &&
        !is_near(game, spawn->breed, sleeper->feet, 0) && !is_near(game, spawn->breed, feet, 0) &&
        model_fits(&breed->mover, &map, lam_vec2_make(feet.x, feet.y - breed->mover.half.y))) {
        sleeper->feet = feet;
    }
}

void foes_post(game_session *game, const game_controls *controls) {
    for (uint32_t i = 0; i < controls->posting_count && i < GAME_MAX_POSTINGS; i++) {
        for (uint32_t j = 0; j < game->state.sleeper_count; j++) {
            if (game->state.sleepers[j].spawn == controls->postings[i].sleeper) {
                post(game, &game->state.sleepers[j], &controls->postings[i]);
            }
        }
    }
}

/* ---- Waking and sleeping ---- */

game_thing *foes_wake(game_session *game, const game_spawn *spawn) {
    const model_breed *breed = &game->breeds[spawn->breed];
    const bool is_prize = spawn->breed == game->cast.berry || spawn->breed == game->cast.heart;
    lam_vec2 feet = spawn->feet;
    /* A level puts a plant on its pipe's mouth, and it starts inside. */
    feet.y += breed->habit == MODEL_RISES ? 2 * breed->mover.half.y : 0;
    game_thing *thing = things_stand(game, is_prize ? GAME_PRIZE : GAME_FOE, spawn->breed, feet);
    if (thing) {
        thing->body.facing = (int8_t)(spawn->facing > 0 ? 1 : -1);
        if (breed->habit == MODEL_DRIFTS && !breed->kickable) {
            thing->body.velocity.x = (float)thing->body.facing * breed->mover.walk;
        }
    }
    return thing;
}

static void wake_sleepers(game_session *game) {
    game_state *state = &game->state;
    const game_spawn *spawns = game_level_of(game)->spawns;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->sleeper_count; i++) {
        const game_sleeper sleeper = state->sleepers[i];
        game_spawn spawn = spawns[sleeper.spawn];
        spawn.feet = sleeper.feet;
        if (is_crowded(game) || !is_near(game, spawn.breed, spawn.feet, game->tuning.foe.wake)) {
            state->sleepers[kept++] = sleeper;
            continue;
        }
        game_thing *thing = foes_wake(game, &spawn);
        if (thing) {
            thing->spawn = sleeper.spawn + 1;
        }
    }
    state->sleeper_count = kept;
}

/* It goes back to its own place, unless it would wake there at once, out of thin air. */
static void put_to_sleep(game_session *game, game_thing *thing) {
    game_state *state = &game->state;
    const game_spawn *spawn = thing->spawn ? &game_level_of(game)->spawns[thing->spawn - 1] : NULL;
    thing->health = 0;
    if (spawn && state->sleeper_count < LEVEL_MAX_SPAWNS &&
        !is_near(game, spawn->breed, spawn->feet, game->tuning.foe.wake)) {
        state->sleepers[state->sleeper_count++] = (game_sleeper){thing->spawn - 1, spawn->feet};
    }
}

static void retire(game_session *game, game_thing *thing) {
    const model_breed *breed = &game->breeds[thing->breed];
    /* The hero's shots hit nothing that he cannot see. */
    const float margin = thing->kind == GAME_SHOT ? 0 : game->tuning.foe.sleep;
    if (things_has_fallen(game, thing)) {
        thing->health = 0;
        if (breed->bars) {
            things_report(game, GAME_EVENT_DEFEATED, thing);
        }
    } else if (!breed->bars &&
               !sight_reaches(game, thing->body.position, breed->mover.half, margin)) {
        put_to_sleep(game, thing);
    }
}

/* ---- Cannons ---- */

static void fire_cannons(game_session *game) {
    const game_progress *progress = &game->state.progress;
    const game_level *level = game_level_of(game);
    const uint32_t period = game_ticks_in(game->tuning.cannon.period);
    for (uint32_t i = 0; i < level->cannon_count && !is_crowded(game); i++) {
        const game_cell cell = level->cannons[i];
        const lam_vec2 centre = {(float)cell.column + 0.5f, (float)cell.row + 0.5f};
        const float away = game_hero(game)->body.position.x - centre.x;
        if (fabsf(away) < game->tuning.cannon.shy ||
            !sight_reaches(game, centre, lam_vec2_make(0.5f, 0.5f), game->tuning.foe.wake)) {
            continue;
        }
        /* Each keeps a beat of its own, which no other cannon's presence changes. */
        lam_random beat = lam_random_make(
            progress->cannon_seed, (uint64_t)cell.column * LEVEL_MAX_ROWS + (uint64_t)cell.row);
        if (progress->tick % period == lam_random_below(&beat, period)) {
            game_thing *ball = things_add(game, GAME_FOE_SHOT, game->cast.cannonball, centre);
            ball->body.facing = (int8_t)(away < 0 ? -1 : 1);
            ball->body.velocity.x = (float)ball->body.facing * game_mover(game, ball)->run;
            things_report(game, GAME_EVENT_FIRED, ball);
        }
    }
}

void foes_step(game_session *game) {
    for (uint32_t i = 1; i < game->state.thing_count; i++) {
        game_thing *thing = &game->state.things[i];
        if (thing->health > 0 && thing->kind != GAME_COMPANION && thing->kind != GAME_GHOST) {
            retire(game, thing);
        }
    }
    wake_sleepers(game);
    if (game->state.progress.phase == GAME_PLAYING) {
        fire_cannons(game);
    }
}
