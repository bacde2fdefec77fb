#include "actors.h"

#include <lamina/layers/animation.h>

#include <stdlib.h>
#include <string.h>

enum {
    TOKEN_UNIT =
        9, /* screen units in a tile: the size of tokens, and the zoom at which they begin */
    FLASH_TICKS = 2,
};

static void follow(actor_past *past, const game_thing *thing, uint32_t tick) {
    const float leap = 2; /* tiles in a tick, as when leaving a shelter */
    if (past->id != thing->id) {
        *past =
            (actor_past){thing->id, thing->position, thing->position, thing->health, LAM_PI / 4};
    }
    const bool leapt =
        lam_vec2_length_squared(lam_vec2_subtract(thing->position, past->now)) > leap * leap;
    past->before = leapt ? thing->position : past->now;
    past->now = thing->position;
    past->hurt = thing->health < past->health ? tick : past->hurt;
    past->health = thing->health;
}

void actors_watch(view_actors *actors, const game_session *game) {
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        const game_sight seen = game_observe(game, side);
        for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
            follow(&actors->past[side][slot], &seen.own[slot], seen.tick);
        }
        for (const game_event *event = seen.events; event < seen.events + seen.event_count;
             event++) {
            if (event->kind == GAME_EVENT_STRUCK && event->other != 0 &&
                game_side_of(event->thing.id) == side) {
                actor_past *past = &actors->past[side][game_slot_of(event->thing.id)];
                const actor_past *target =
                    &actors->past[game_side_of(event->other)][game_slot_of(event->other)];
                past->aim = lam_vec2_angle(lam_vec2_subtract(target->now, past->now));
                past->struck = seen.tick;
            }
        }
    }
}

static const actor_past *past_of(const view_actors *actors, const game_thing *thing) {
    return &actors->past[game_side_of(thing->id)][game_slot_of(thing->id)];
}

lam_vec2 actors_place(const view_actors *actors, const view_stage *stage, const game_thing *thing) {
    const actor_past *past = past_of(actors, thing);
    return past->id != thing->id
               ? thing->position
               : lam_vec2_advance(thing->position, lam_vec2_subtract(past->before, past->now),
                                  1 - stage->share);
}

static int compare_depth(const void *first, const void *second) {
    const actor *one = first;
    const actor *other = second;
    if (one->place.y != other->place.y) {
        return one->place.y < other->place.y ? -1 : 1;
    }
    return (one->place.x > other->place.x) - (one->place.x < other->place.x);
}

void actors_arrange(view_actors *actors, const view_stage *stage, const view_known *known) {
    actors->count = 0;
    memset(actors->walls, 0, sizeof actors->walls);
    for (const known_thing *item = known->items; item < known->items + known->count; item++) {
        const lam_vec2 place = actors_place(actors, stage, &item->thing);
        if (box_holds(stage->shown, place)) {
            actors->shown[actors->count++] = (actor){item, place};
        }
        if (stage->rules->kinds[item->thing.kind].size == 1) {
            actors->walls[(int32_t)place.y + 1][(int32_t)place.x + 1] =
                (uint8_t)(game_side_of(item->thing.id) + 1);
        }
    }
    qsort(actors->shown, actors->count, sizeof(actor), compare_depth);
}

float actors_full_health(const view_stage *stage, const game_thing *thing) {
    const uint32_t side = game_side_of(thing->id);
    const model_techs techs = side == stage->seen.side ? stage->seen.stock.techs
                              : stage->all_seeing
                                  ? game_observe(stage->match->game, side).stock.techs
                                  : 0;
    const float full = techs ? model_improved(stage->rules, thing->kind, techs).health
                             : stage->rules->kinds[thing->kind].health;
    return lam_max(lam_max(full, thing->health), 1);
}

static uint8_t facing_of(float angle) {
    return (
        uint8_t)((uint32_t)(lam_angle_wrap(angle) / LAM_TAU * TOY_FACINGS + TOY_FACINGS + 0.5f) %
                 TOY_FACINGS);
}

toy_pose actors_pose(const model_rules *rules, const game_thing *thing) {
    const model_kind *kind = &rules->kinds[thing->kind];
    toy_pose pose = {(uint8_t)thing->kind, (uint8_t)game_side_of(thing->id)};
    if (kind->class_of == MODEL_DEPOSIT) {
        pose.detail = thing->amount * 2 > kind->amount   ? 0
                      : thing->amount * 6 > kind->amount ? 1
                                                         : 2;
    } else if (kind->class_of == MODEL_BUILDING) {
        pose.stage = thing->built < 1 ? (uint8_t)(1 + thing->built * TOY_STAGES) : 0;
    } else {
        pose.facing = facing_of(thing->heading);
        pose.detail = thing->amount > 0 ? (uint8_t)(1 + thing->carries) : 0;
    }
    return pose;
}

bool actors_are_far(const view_stage *stage) {
    return stage->lens.unit <= TOKEN_UNIT;
}

static uint8_t joins_of(const view_actors *actors, lam_vec2 place) {
    const int32_t row = (int32_t)place.y + 1;
    const int32_t column = (int32_t)place.x + 1;
    const uint8_t own = actors->walls[row][column];
    return (uint8_t)((actors->walls[row][column + 1] == own ? TOY_JOINS_EAST : 0) |
                     (actors->walls[row + 1][column] == own ? TOY_JOINS_SOUTH : 0) |
                     (actors->walls[row][column - 1] == own ? TOY_JOINS_WEST : 0) |
                     (actors->walls[row - 1][column] == own ? TOY_JOINS_NORTH : 0));
}

/* The frames of data/looks are a toy's strides and arms. */
static void animate(toy_pose *pose, const view_stage *stage, const game_thing *thing) {
    const assembly *minds = stage->match->sides[pose->side].minds;
    const lam_agent agent = assembly_agent(minds, thing->id);
    pose->stride = (uint8_t)(lam_animation_pose(assembly_world(minds), agent, "legs").frame %
                             (TOY_STRIDES + 1));
    pose->arm = (uint8_t)(lam_animation_pose(assembly_world(minds), agent, "weapon").frame %
                          (TOY_RECOVERING + 1));
}

/* More of it burns as its health falls. */
static void draw_fires(const view_stage *stage, const actor *item, float health) {
    const float half = (float)stage->rules->kinds[item->known->thing.kind].size / 2;
    const float unit = stage->lens.unit;
    const uint32_t count = (uint32_t)lam_clamp((0.75f - health) * (2 + 3 * half), 0, 6);
    for (uint32_t i = 0; i < count; i++) {
        const float seed = 2.4f * (float)(i + item->known->thing.id % 7);
        const lam_vec2 foot =
            stage_point(stage, lam_vec2_advance(stage_offset(item->place, 0, -0.6f),
                                                lam_vec2_from_angle(seed), half * 0.5f));
        lam_canvas_fill_circle(stage->canvas, stage_offset(foot, 0, -0.15f * unit), 0.38f * unit,
                               (lam_color){34, 26, 28, 190});
        for (uint32_t puff = 0; puff < 4; puff++) {
            const float age = fmodf(stage->time * 0.5f + seed + (float)puff / 4, 1);
            lam_canvas_fill_circle(
                stage->canvas,
                stage_offset(foot, age * age * 0.6f * unit, (-0.3f - 1.5f * age) * unit),
                (0.12f + 0.28f * age) * unit,
                lam_color_fade((lam_color){52, 50, 58, 170}, 1 - age));
        }
        for (uint32_t tongue = 0; tongue < 2; tongue++) {
            const float size = unit * (tongue ? 0.17f : 0.27f);
            const float flicker = lam_sin(stage->time * 11 + seed * 3 + (float)tongue);
            const lam_vec2 flame[] = {
                stage_offset(foot, -size * 0.6f, 0), stage_offset(foot, -size, -size * 0.8f),
                stage_offset(foot, size * 0.4f * flicker, -size * (2.8f + 0.5f * flicker)),
                stage_offset(foot, size, -size * 0.8f), stage_offset(foot, size * 0.6f, 0)};
            lam_canvas_fill_polygon(stage->canvas, flame, LAM_COUNT(flame),
                                    tongue ? (lam_color){255, 240, 150, 255}
                                           : (lam_color){240, 84, 36, 235});
        }
    }
}

static void draw_actor(const view_actors *actors, const view_stage *stage, const actor *item) {
    const game_thing *thing = &item->known->thing;
    const model_kind *kind = &stage->rules->kinds[thing->kind];
    const actor_past *past = past_of(actors, thing);
    const bool is_live = !item->known->remembered;
    toy_pose pose = actors_pose(stage->rules, thing);
    int32_t scale = stage->lens.scale;
    if (kind->size == 0 && actors_are_far(stage)) {
        pose = (toy_pose){pose.kind, pose.side, pose.facing, .token = true};
        scale = (int32_t)(lam_lerp(stage->lens.unit, TOKEN_UNIT, 0.8f) *
                              lam_canvas_density(stage->canvas) +
                          0.5f);
    } else if (kind->size == 0) {
        animate(&pose, stage, thing);
    } else if (kind->weapon.damage > 0 && pose.stage == 0 && is_live) {
        pose.facing = facing_of(past->aim);
        pose.arm = past->struck > 0 && stage->seen.tick - past->struck < FLASH_TICKS ? TOY_STRIKING
                                                                                     : TOY_AT_EASE;
    } else if (kind->size == 1) {
        pose.detail = joins_of(actors, item->place);
    }
    const bool flashes = is_live && actors->count <= ACTORS_CROWD && kind->size == 0 &&
                         past->hurt > 0 && stage->seen.tick - past->hurt < FLASH_TICKS;
    stamps_draw(stage->stamps, stage->canvas, stage->rules, pose, stage_point(stage, item->place),
                scale, (lam_sprite){.flash = {255, 255, 255, flashes ? 90 : 0}});
    if (kind->class_of == MODEL_BUILDING && is_live && pose.stage == 0 &&
        thing->health < kind->health) {
        draw_fires(stage, item, thing->health / kind->health);
    }
}

void actors_draw(const view_actors *actors, const view_stage *stage) {
    for (uint32_t i = 0; i < actors->count; i++) {
        draw_actor(actors, stage, &actors->shown[i]);
    }
}
