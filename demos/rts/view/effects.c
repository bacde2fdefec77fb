#include "effects.h"

#include "actors.h"
#include "sounds.h"

static const float LIVES[] = {
    [EFFECT_REMAINS] = 14, [EFFECT_SCORCH] = 20, [EFFECT_SPARKS] = 0.25f, [EFFECT_PUFF] = 0.6f,
    [EFFECT_BLAST] = 0.6f, [EFFECT_DUST] = 1.3f, [EFFECT_GAIN] = 1};

static void add(view_effects *effects, effect base, effect_kind kind, lam_vec2 place, float size) {
    base.kind = kind;
    base.place = place;
    base.size = size;
    if (kind <= EFFECT_SCORCH) {
        effects->lasting[effects->lasting_count++ % LAM_COUNT(effects->lasting)] = base;
    } else {
        effects->brief[effects->brief_count++ % LAM_COUNT(effects->brief)] = base;
    }
}

/* Returns the sound that it makes. */
static sound_cue show(view_effects *effects, const model_rules *rules, const game_event *event,
                      effect base) {
    const game_thing *thing = &event->thing;
    const model_kind *kind = &rules->kinds[thing->kind];
    const lam_vec2 chest = stage_offset(thing->position, 0, kind->size > 0 ? -1.6f : -0.55f);
    base.pose = actors_pose(rules, thing);
    switch (event->kind) {
    case GAME_EVENT_STRUCK:
        if (kind->weapon.shot_speed == 0) {
            return SOUND_CLASH;
        }
        add(effects, base, EFFECT_PUFF,
            lam_vec2_advance(chest, lam_vec2_from_angle(thing->heading),
                             kind->size > 0 ? 0 : 0.95f),
            kind->weapon.splash > 0 ? 0.5f : 0.2f);
        return kind->weapon.splash > 0 ? SOUND_CANNON : SOUND_POP;
    case GAME_EVENT_HURT:
        add(effects, base, EFFECT_SPARKS,
            lam_vec2_advance(
                stage_offset(thing->position, 0, -0.5f),
                lam_vec2_normalize(lam_vec2_subtract(event->position, thing->position)),
                kind->size > 0 ? (float)kind->size * 0.4f : 0.2f),
            0.38f);
        return SOUND_NONE;
    case GAME_EVENT_IMPACT:
        if (event->amount == 0) {
            return SOUND_NONE;
        }
        add(effects, base, EFFECT_SCORCH, event->position, event->amount * 0.5f);
        add(effects, base, EFFECT_BLAST, event->position, event->amount);
        return SOUND_BLAST;
    case GAME_EVENT_DIED:
        base.pose = (toy_pose){base.pose.kind, base.pose.side, (uint8_t)(base.pose.facing / 2 * 2),
                               .fallen = true};
        if (kind->class_of != MODEL_DEPOSIT) {
            add(effects, base, EFFECT_REMAINS, thing->position, 0);
        }
        add(effects, base, EFFECT_DUST, thing->position, lam_max((float)kind->size * 0.6f, 0.35f));
        return kind->class_of == MODEL_BUILDING ? SOUND_COLLAPSE
               : kind->size == 0                ? SOUND_TOPPLE
                                                : SOUND_NONE;
    case GAME_EVENT_FINISHED:
        add(effects, base, EFFECT_DUST, thing->position, (float)kind->size * 0.45f);
        return SOUND_NONE;
    case GAME_EVENT_DELIVERED:
        base.pose.detail = (uint8_t)event->detail;
        add(effects, base, EFFECT_GAIN, stage_offset(thing->position, 0, -1.2f), event->amount);
        return SOUND_COIN;
    default:
        return SOUND_NONE;
    }
}

static bool player_sees(const game_sight *player, lam_vec2 place) {
    const model_map *map = player->map;
    return box_holds(box_at(0, 0, (float)map->columns, (float)map->rows), place) &&
           player->fog[(int32_t)place.y * map->columns + (int32_t)place.x] == GAME_VISIBLE;
}

void effects_watch(view_effects *effects, const game_session *game, shell_audio *audio,
                   view_box heard, bool all_seeing) {
    const game_sight player = game_observe(game, 0);
    sound_mix mix = {heard};
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        const game_sight seen = game_observe(game, side);
        for (const game_event *event = seen.events; event < seen.events + seen.event_count;
             event++) {
            const lam_vec2 place =
                event->kind == GAME_EVENT_IMPACT ? event->position : event->thing.position;
            const bool is_private = event->kind < GAME_EVENT_STRUCK;
            if (side == 0 || is_private || !player_sees(&player, place)) {
                const sound_cue cue = show(effects, seen.rules, event,
                                           (effect){.unseen = side != 0, .tick = seen.tick});
                sounds_add(&mix, side == 0 || all_seeing ? cue : SOUND_NONE, place);
            }
        }
    }
    sounds_play_mix(audio, &mix, player.tick);
}

/* ---- Drawing ---- */

static void draw_cloud(const view_stage *stage, const effect *item, float age, lam_color color) {
    const float size = item->size * stage->lens.unit;
    for (uint32_t i = 0; i < 7; i++) {
        const lam_vec2 way = lam_vec2_from_angle(0.9f * (float)i + item->place.x);
        const lam_vec2 center = lam_vec2_advance(stage_point(stage, item->place), way,
                                                 size * (0.3f + 0.6f * sqrtf(age)));
        lam_canvas_fill_circle(stage->canvas, stage_offset(center, 0, -size * 0.5f * age),
                               size * (0.3f + 0.06f * (float)(i % 3) + 0.15f * age),
                               lam_color_fade(color, 1 - age));
    }
}

/* `age` runs from 0 to 1. */
static void draw_effect(const view_stage *stage, const effect *item, float age) {
    lam_canvas *canvas = stage->canvas;
    const lam_vec2 point = stage_point(stage, item->place);
    const float size = item->size * stage->lens.unit;
    switch (item->kind) {
    case EFFECT_REMAINS:
        if (!actors_are_far(stage) || stage->rules->kinds[item->pose.kind].size > 0) {
            stamps_draw(
                stage->stamps, canvas, stage->rules, item->pose, point, stage->lens.scale,
                (lam_sprite){.flash = {96, 100, 96, 120}, .fade = lam_max(0.15f, age * 3 - 2)});
        }
        break;
    case EFFECT_SCORCH:
        lam_canvas_fill_circle(canvas, point, size,
                               lam_color_fade((lam_color){50, 38, 28, 60}, 1 - age));
        lam_canvas_fill_circle(canvas, point, size * 0.6f,
                               lam_color_fade((lam_color){40, 30, 24, 80}, 1 - age));
        break;
    case EFFECT_SPARKS:
        for (uint32_t i = 0; i < 4; i++) {
            const lam_vec2 way = lam_vec2_from_angle(1.7f * (float)(i + item->tick));
            lam_canvas_line(canvas, lam_vec2_advance(point, way, size * age),
                            lam_vec2_advance(point, way, size * (0.45f + 0.6f * age)),
                            &(lam_pen){lam_color_fade((lam_color){255, 244, 190, 255}, 1.4f - age),
                                       size * 0.14f});
        }
        break;
    case EFFECT_PUFF:
        lam_canvas_fill_circle(
            canvas, stage_offset(point, size * age, -size * 1.5f * age), size * (0.6f + age),
            age < 0.12f ? (lam_color){255, 226, 130, 240}
                        : lam_color_fade((lam_color){244, 244, 240, 170}, 1 - age));
        break;
    case EFFECT_BLAST:
        draw_cloud(stage, item, age, (lam_color){84, 76, 74, 170});
        lam_canvas_fill_circle(canvas, point, size * (0.35f + age),
                               lam_color_fade((lam_color){255, 190, 80, 255}, 1 - 2.5f * age));
        lam_canvas_glow(canvas, point, size * 1.5f,
                        lam_color_fade((lam_color){255, 220, 160, 255}, 1 - 2 * age));
        break;
    case EFFECT_DUST:
        draw_cloud(stage, item, age, (lam_color){226, 216, 196, 130});
        break;
    case EFFECT_GAIN:
        if (stage->lens.unit >= 20) {
            const lam_color color =
                item->pose.detail == MODEL_ORE ? (lam_color){255, 222, 96, 255} : STAGE_WHITE;
            const lam_text_style style = {lam_color_fade(color, 2 - 2 * age), 11, LAM_TYPEFACE_BOLD,
                                          LAM_ALIGN_CENTER};
            STAGE_TEXT(stage, stage_offset(point, 0, -14 * age), style, "+%.0f",
                       (double)item->size);
        }
        break;
    default:
        break;
    }
}

static void draw_ring(const view_stage *stage, const effect *items, size_t count) {
    for (const effect *item = items; item < items + count && item->kind != EFFECT_NONE; item++) {
        const float age = ((float)(stage->seen.tick - item->tick) + stage->share) * STAGE_TICK /
                          LIVES[item->kind];
        if (age < 1 && (stage->all_seeing || !item->unseen) &&
            box_holds(stage->shown, item->place)) {
            draw_effect(stage, item, age);
        }
    }
}

void effects_draw_ground(const view_effects *effects, const view_stage *stage) {
    draw_ring(stage, effects->lasting, LAM_COUNT(effects->lasting));
}

static void draw_shot(const view_stage *stage, const game_shot *shot) {
    const model_kind *kind = &stage->rules->kinds[shot->kind];
    const float unit = stage->lens.unit;
    const lam_vec2 ground = stage_point(
        stage, lam_vec2_advance(shot->position, shot->velocity, (stage->share - 1) * STAGE_TICK));
    const float step = kind->weapon.shot_speed * STAGE_TICK / lam_max(kind->weapon.range, 1);
    const float flown = lam_clamp(shot->flown - (1 - stage->share) * step, 0, 1);
    if (kind->weapon.splash > 0) {
        const lam_vec2 ball =
            stage_offset(ground, 0, -unit * (0.5f * (1 - flown) + 7 * flown * (1 - flown)));
        lam_canvas_fill_circle(stage->canvas, ground, unit * 0.14f, (lam_color){0, 0, 0, 70});
        lam_canvas_fill_circle(stage->canvas, ball, lam_max(unit * 0.17f, 1.5f),
                               (lam_color){40, 40, 52, 255});
        lam_canvas_fill_circle(stage->canvas, stage_offset(ball, -unit * 0.05f, -unit * 0.05f),
                               unit * 0.05f, STAGE_MUTED);
        return;
    }
    const lam_vec2 pellet =
        stage_offset(ground, 0, -unit * (kind->size > 0 ? lam_lerp(1.6f, 0.5f, flown) : 0.55f));
    lam_canvas_line(stage->canvas,
                    lam_vec2_advance(pellet, lam_vec2_normalize(shot->velocity), -0.55f * unit),
                    pellet, &(lam_pen){{255, 248, 214, 170}, lam_max(unit * 0.05f, 1)});
    lam_canvas_fill_circle(stage->canvas, pellet, lam_max(unit * 0.07f, 1),
                           (lam_color){255, 252, 236, 255});
}

void effects_draw_air(const view_effects *effects, const view_stage *stage) {
    for (uint32_t side = 0; side < (stage->all_seeing ? GAME_PLAYERS : 1); side++) {
        const game_sight seen = game_observe(stage->match->game, side);
        for (const game_shot *shot = seen.shots; shot < seen.shots + seen.shot_count; shot++) {
            if ((!stage->all_seeing || shot->side == side) &&
                box_holds(stage->shown, shot->position)) {
                draw_shot(stage, shot);
            }
        }
    }
    draw_ring(stage, effects->brief, LAM_COUNT(effects->brief));
}
