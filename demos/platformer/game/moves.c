/* Everyone's move in a tick, by the model and nothing else. */
#include "state.h"

static void count_down(game_thing *thing) {
    thing->age++;
    thing->reload -= thing->reload > 0;
    thing->mercy -= thing->mercy > 0;
}

static void report_bump(game_session *game, const game_thing *thing, model_bump bump) {
    if (bump.jumped) {
        things_report(game, GAME_EVENT_JUMPED, thing);
    }
    if (bump.landed) {
        things_report(game, GAME_EVENT_LANDED, thing);
    }
}

static void move_hero(game_session *game, const model_map *map, uint32_t buttons) {
    game_thing *hero = game_hero(game);
    const uint32_t phase = game->state.progress.phase;
    count_down(hero);
    if (phase == GAME_DYING || things_has_fallen(game, hero)) {
        return;
    }
    const bool playing = phase == GAME_PLAYING;
    const model_bump bump =
        model_step(game_mover(game, hero), map, &hero->body, playing ? buttons : 0);
    report_bump(game, hero, bump);
    if (bump.struck) {
        blocks_strike(game, (game_cell){bump.column, bump.row});
    }
    blocks_take_coins(game, hero);
    if (playing && (buttons & GAME_THROW) && hero->health == GAME_MOST_HEALTH) {
        combat_throw(game, hero, lam_vec2_make(0, 0));
    }
}

static void drift(game_session *game, const model_map *map, game_thing *thing) {
    const model_bump bump = model_drift(game_mover(game, thing), map, &thing->body);
    const bool is_shot = thing->kind == GAME_SHOT || thing->kind == GAME_FOE_SHOT;
    if (is_shot && (thing->body.wall || thing->body.grounded || bump.struck)) {
        thing->health = 0;
    }
}

static const game_command *command_for(const game_controls *controls, uint32_t id) {
    static const game_command none = {0};
    for (uint32_t i = 0; i < controls->command_count && i < GAME_MAX_THINGS; i++) {
        if (controls->commands[i].id == id) {
            return &controls->commands[i];
        }
    }
    return &none;
}

static void obey(game_session *game, const model_map *map, game_thing *thing,
                 const game_command *command) {
    const model_breed *breed = &game->breeds[thing->breed];
    const model_bump bump = model_step(&breed->mover, map, &thing->body, command->buttons);
    report_bump(game, thing, bump);
    thing->guarded = command->guarded && breed->guards;
    thing->striking = command->strikes && breed->reach > 0;
    if (thing->kind == GAME_FOE && (command->buttons & GAME_THROW)) {
        combat_throw(game, thing, command->aim);
    }
}

void moves_step(game_session *game, const game_controls *controls) {
    model_map map = game_map(game);
    /* A hidden block that stopped the ghost would be given away. */
    model_map seen = sight_map(game);
    map.bars = course_is_barred(game) ? game_level_of(game)->finish : 0;
    seen.bars = game->state.progress.finish_seen ? map.bars : 0;
    const uint32_t count = game->state.thing_count;
    move_hero(game, &map, controls->hero);
    for (uint32_t i = 1; i < count; i++) {
        game_thing *thing = &game->state.things[i];
        const model_breed *breed = &game->breeds[thing->breed];
        if (thing->health == 0 || things_has_fallen(game, thing)) {
            continue;
        }
        count_down(thing);
        if (breed->habit == MODEL_DRIFTS) {
            drift(game, &map, thing);
        } else {
            obey(game, thing->kind == GAME_GHOST ? &seen : &map, thing,
                 command_for(controls, thing->id));
        }
        if (breed->life > 0 && thing->age >= game_ticks_in(breed->life)) {
            thing->health = 0;
        }
    }
}
