/* Where the things on the screen will be, if each keeps to its habit. */
#include "bot.h"

#include <string.h>

/* In tiles: from a thing's edge to the centre of a hero who might have to mind it. */
static const float NEAR = 2.5f;

static uint32_t way_button(float way) {
    return way < 0 ? GAME_LEFT : way > 0 ? GAME_RIGHT : 0;
}

/* Nobody knows what a schemer will do, so it is taken to carry on as it is going. */
static void coast(const model_mover *mover, const model_map *map, model_body *body) {
    model_mover steady = *mover;
    steady.grip = steady.air_grip = 0;
    const bool rising = mover->gravity > 0 && body->velocity.y < 0;
    if (model_is_at_edge(mover, map, body) && fabsf(body->velocity.x) <= mover->walk) {
        body->velocity.x = 0;
    }
    model_step(&steady, map, body, rising && body->jump_held ? GAME_JUMP : 0);
}

void bot_forecast_step(const model_breed *breed, const model_map *map, model_body *body) {
    const model_mover *mover = &breed->mover;
    if (breed->habit == MODEL_DRIFTS) {
        model_drift(mover, map, body);
    } else if (breed->habit == MODEL_SCHEMES) {
        coast(mover, map, body);
    } else if (breed->habit == MODEL_RISES) {
        /* It may turn at any moment, so it is taken to rise until it is clear of its pipe. */
        const lam_vec2 root = {body->position.x, body->position.y + mover->half.y};
        const float buried = root.y - floorf(root.y);
        if (model_is_solid(model_tile_at(map, bot_cell(root.x), bot_cell(root.y)))) {
            body->position.y -= lam_min(mover->walk / MODEL_TICK_RATE, buried);
        }
    } else {
        const bool turns = breed->habit == MODEL_MINDS_LEDGES && model_is_at_edge(mover, map, body);
        const int32_t way = body->wall ? -body->wall : turns ? -body->facing : body->facing;
        const bool hops = breed->habit == MODEL_HOPS &&
                          (body->grounded ? !body->jump_held : body->velocity.y < 0);
        model_step(mover, map, body, way_button((float)way) | (hops ? GAME_JUMP : 0));
    }
}

void bot_forecast_begin(bot_forecast *forecast, const bot_player *player, const bot_scene *scene) {
    const bot_glance *glance = &scene->taken_in;
    forecast->map = &player->sight->tiles.map;
    forecast->count = forecast->spells = 0;
    forecast->first_column = bot_cell(scene->self.body.position.x) - 32;
    for (uint32_t i = 0; i < glance->count && i < BOT_MAX_SIGHTINGS; i++) {
        const bot_sighting *seen = &glance->things[i];
        if (!bot_sighting_is_sound(player, seen)) {
            continue;
        }
        bot_track *track = &forecast->tracks[forecast->count++];
        track->breed = &player->breeds[seen->breed];
        track->seen = *seen;
        track->bodies[0] = seen->body;
        track->doubtful = UINT32_MAX;
        for (uint32_t tick = 0; tick < glance->age && tick < BOT_FORECAST_TICKS; tick++) {
            bot_forecast_step(track->breed, forecast->map, &track->bodies[0]);
        }
    }
}

static bool fells_foes(const bot_track *track) {
    return track->seen.kind == GAME_SHOT ||
           (track->breed->kickable && track->bodies[0].velocity.x != 0);
}

static void doubt_victims(bot_forecast *forecast, const bot_track *feller, uint32_t first) {
    for (uint32_t i = 0; i < forecast->count; i++) {
        bot_track *victim = &forecast->tracks[i];
        for (uint32_t time = first;
             victim != feller && time < first + BOT_SPELL && time < victim->doubtful; time++) {
            if (model_overlap(feller->bodies[time].position, feller->breed->mover.half,
                              victim->bodies[time].position, victim->breed->mover.half)) {
                victim->doubtful = time;
            }
        }
    }
}

static void add_spell(bot_forecast *forecast) {
    const uint32_t first = forecast->spells * BOT_SPELL + 1;
    uint64_t *near = forecast->near[forecast->spells++];
    memset(near, 0, sizeof forecast->near[0]);
    for (uint32_t i = 0; i < forecast->count; i++) {
        bot_track *track = &forecast->tracks[i];
        model_body body = track->bodies[first - 1];
        const float spent = (float)forecast->map->height + 2 * NEAR;
        const bool fallen = body.position.y > spent - NEAR;
        const bool shot = track->seen.kind == GAME_SHOT || track->seen.kind == GAME_FOE_SHOT;
        float least = body.position.x;
        float most = least;
        for (uint32_t time = first; time < first + BOT_SPELL; time++) {
            if (!fallen) {
                bot_forecast_step(track->breed, forecast->map, &body);
            }
            if (shot && (body.wall || body.grounded)) {
                body = (model_body){{body.position.x, spent}};
            }
            track->bodies[time] = body;
            least = lam_min(least, body.position.x);
            most = lam_max(most, body.position.x);
        }
        if (fallen || track->seen.kind == GAME_SHOT) {
            continue;
        }
        const float reach = NEAR + track->breed->mover.half.x;
        const float origin = (float)forecast->first_column;
        const int32_t last = (int32_t)lam_clamp(most + reach - origin, 0, 63);
        for (int32_t at = (int32_t)lam_clamp(least - reach - origin, 0, 63); at <= last; at++) {
            near[at] |= (uint64_t)1 << i;
        }
    }
    for (uint32_t i = 0; i < forecast->count; i++) {
        if (fells_foes(&forecast->tracks[i])) {
            doubt_victims(forecast, &forecast->tracks[i], first);
        }
    }
}

uint64_t bot_forecast_near(bot_forecast *forecast, float x, uint32_t time) {
    const uint32_t spell = (time - 1) / BOT_SPELL;
    while (forecast->spells <= spell) {
        add_spell(forecast);
    }
    return forecast->near[spell][(int32_t)lam_clamp(x - (float)forecast->first_column, 0, 63)];
}

bot_mark bot_mark_of(const bot_track *track, uint32_t time) {
    const lam_vec2 centre = track->bodies[time].position;
    const float above = track->seen.kind == GAME_PRIZE ? 0 : track->breed->mover.half.y;
    return (bot_mark){true, false, {centre.x, centre.y - above}};
}
