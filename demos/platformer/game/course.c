/* The course of a game: levels, lives, checkpoints and the finish. */
#include "state.h"

#include <string.h>

/* In tiles: a foe that starts nearer than this leaves a player no time to move. */
static const float TOO_NEAR = 2;

static bool starts_by_a_foe(const game_session *game) {
    const game_level *level = game_level_of(game);
    for (uint32_t i = 0; i < level->spawn_count; i++) {
        const game_spawn *spawn = &level->spawns[i];
        if (game->breeds[spawn->breed].hurts &&
            lam_vec2_length(lam_vec2_subtract(spawn->feet, level->start)) < TOO_NEAR) {
            return true;
        }
    }
    return false;
}

static void begin_life(game_session *game, uint32_t health, bool again) {
    game_state *state = &game->state;
    game_progress *progress = &state->progress;
    const game_level *level = game_level_of(game);
    progress->phase = GAME_PLAYING;
    progress->cannon_seed = lam_random_next(&progress->random);
    blocks_lay(game, again);
    props_begin(game);

    state->thing_count = 0;
    const lam_vec2 feet =
        progress->checkpoints > 0 ? level->checkpoints[progress->checkpoints - 1] : level->start;
    game_thing *hero = things_stand(game, GAME_HERO, game->cast.hero, feet);
    hero->health = health;
    /* A checkpoint may be among foes. */
    const bool exposed = progress->checkpoints > 0 || starts_by_a_foe(game);
    hero->mercy = exposed ? game_ticks_in(game->breeds[hero->breed].mercy) : 0;

    const model_map seen = sight_map(game);
    camera_place(&state->camera, &seen, &hero->body);
    friends_begin(game);
    foes_begin(game);
    things_report(game, GAME_EVENT_BEGAN, hero);
}

static void begin_level(game_session *game, uint32_t index, uint32_t health) {
    game_progress *progress = &game->state.progress;
    progress->level = index;
    progress->checkpoints = progress->failure_count = 0;
    progress->finish_seen = false;
    memset(game->state.seen.tiles, MODEL_UNSEEN, game->most_cells);
    begin_life(game, health, false);
}

void course_begin(game_session *game) {
    begin_level(game, 0, 1);
}

static void pause_for(game_progress *progress, game_phase phase, float seconds) {
    progress->phase = phase;
    progress->pause = game_ticks_in(seconds);
}

void course_kill_hero(game_session *game) {
    game_progress *progress = &game->state.progress;
    game_thing *hero = game_hero(game);
    hero->health = hero->mercy = 0;
    progress->lives -= progress->lives > 0;
    progress->tally.deaths++;
    progress->failures[progress->failure_count++ % GAME_MAX_FAILURES] = hero->body.position.x;
    pause_for(progress, GAME_DYING, game->tuning.dying);
    things_report(game, GAME_EVENT_DIED, hero);
}

void course_add_life(game_session *game) {
    game_progress *progress = &game->state.progress;
    if (!progress->one_life && progress->lives < GAME_MAX_LIVES) {
        progress->lives++;
        things_report(game, GAME_EVENT_LIFE, game_hero(game));
    }
}

bool course_is_barred(const game_session *game) {
    const game_state *state = &game->state;
    const game_spawn *spawns = game_level_of(game)->spawns;
    bool barred = false;
    for (uint32_t i = 1; i < state->thing_count && !barred; i++) {
        barred = state->things[i].health > 0 && game->breeds[state->things[i].breed].bars;
    }
    for (uint32_t i = 0; i < state->sleeper_count && !barred; i++) {
        barred = game->breeds[spawns[state->sleepers[i].spawn].breed].bars;
    }
    return barred;
}

static void end(game_session *game) {
    game_progress *progress = &game->state.progress;
    pause_for(progress, GAME_ENDED, 0);
    progress->tally.over = true;
    things_report(game, GAME_EVENT_OVER, game_hero(game));
}

static void judge(game_session *game) {
    game_progress *progress = &game->state.progress;
    const game_level *level = game_level_of(game);
    const game_thing *hero = game_hero(game);
    const lam_vec2 place = hero->body.position;
    if (things_has_fallen(game, hero)) {
        course_kill_hero(game);
        return;
    }
    if (progress->checkpoints < level->checkpoint_count &&
        place.x >= level->checkpoints[progress->checkpoints].x) {
        progress->checkpoints++;
        things_report(game, GAME_EVENT_CHECKPOINT, hero);
    }
    if (place.x >= level->finish && !course_is_barred(game)) {
        progress->tally.levels_won++;
        progress->tally.won = progress->level + 1 == game->level_count;
        pause_for(progress, GAME_CHEERING, game->tuning.cheering);
        things_report(game, GAME_EVENT_CLEARED, hero);
    }
}

void course_step(game_session *game, bool give_up) {
    game_progress *progress = &game->state.progress;
    const bool is_last = progress->level + 1 == game->level_count;
    if (give_up && !progress->tally.won) {
        progress->tally.gave_up = true;
        end(game);
    } else if (progress->phase == GAME_PLAYING) {
        judge(game);
    } else if (progress->pause > 0) {
        progress->pause--;
    } else if (progress->phase == GAME_DYING && progress->lives > 0) {
        begin_life(game, 1, true);
    } else if (progress->phase == GAME_CHEERING && !is_last) {
        begin_level(game, progress->level + 1, game_hero(game)->health);
    } else {
        end(game);
    }
}
