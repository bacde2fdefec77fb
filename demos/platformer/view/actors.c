#include "actors.h"

static const float LONGEST_MOVE = 2; /* in a tick; beyond it, a thing was put there */
static const float RECOVERY = 0.8f;  /* of a squash, what is left after a tick */
static const float FLASH_SECONDS = 0.25f;
static const float LANDING_SQUASH = 0.2f, JUMPING_SQUASH = -0.18f, STOMPED_SQUASH = 0.35f;
static const float WIDEST = 3; /* tiles from a thing's middle to the edge of its picture */
static const float GHOST_FADE = 0.15f;
static const lam_color GHOST_BY_DAY = {120, 140, 255, 255}; /* pale, it would be lost in the sky */
static const lam_vec2 LANTERN = {-0.35f, -0.55f};           /* from the companion's middle */

enum {
    BLINK_TICKS = 4,
};

static void react(view_actor *actor, game_event_kind event) {
    switch (event) {
    case GAME_EVENT_JUMPED:
        actor->squash = JUMPING_SQUASH;
        break;
    case GAME_EVENT_LANDED:
        actor->squash = LANDING_SQUASH;
        break;
    case GAME_EVENT_STOMPED:
        actor->squash = STOMPED_SQUASH;
        break;
    case GAME_EVENT_HURT:
    case GAME_EVENT_DIED:
    case GAME_EVENT_POWERED:
    case GAME_EVENT_PARRIED:
        actor->flash = 1;
        break;
    default:
        break;
    }
}

void actors_watch(view_actors *actors, const game_observation *seen) {
    /* Ids only rise, so a thing is never later in the new list than it was in the old. */
    uint32_t old = 0;
    for (uint32_t i = 0; i < seen->backstage.thing_count; i++) {
        const game_thing *thing = &seen->backstage.things[i];
        while (old < actors->count && actors->all[old].thing.id < thing->id) {
            old++;
        }
        view_actor actor = {*thing, thing->body.position};
        if (old < actors->count && actors->all[old].thing.id == thing->id) {
            const view_actor *was = &actors->all[old];
            const lam_vec2 move = lam_vec2_subtract(actor.before, was->thing.body.position);
            actor.before =
                lam_vec2_length(move) < LONGEST_MOVE ? was->thing.body.position : actor.before;
            actor.squash = fabsf(was->squash) > STAGE_PIXEL / 2 ? was->squash * RECOVERY : 0;
            actor.flash = lam_max(was->flash - STAGE_TICK / FLASH_SECONDS, 0);
        }
        for (uint32_t j = 0; j < seen->event_count; j++) {
            if (seen->events[j].thing.id == thing->id) {
                react(&actor, seen->events[j].kind);
            }
        }
        old = old > i ? old : i + 1;
        actors->all[i] = actor;
    }
    actors->count = seen->backstage.thing_count;
    actors->since_death = seen->hero->health == 0 ? actors->since_death + STAGE_TICK : 0;
}

/* Where no animation layer gives a pose: what drifts plays on the clock, and the rest are still. */
static uint32_t plain_frame(const view_stage *stage, const shell_atlas *atlas,
                            const game_thing *thing) {
    const lam_sheet_tag *spin = lam_sheet_find_tag(atlas->sheet, "spin");
    const lam_sheet_tag *tag =
        spin && thing->body.velocity.x != 0 ? spin : lam_sheet_find_tag(atlas->sheet, "idle");
    const bool drifts = stage->seen->breeds[thing->breed].habit == MODEL_DRIFTS;
    return tag ? shell_atlas_frame_at(atlas, tag, drifts ? stage->seconds : 0) : 0;
}

static void draw_frame(const view_stage *stage, art_frame frame, lam_vec2 feet, float squash,
                       lam_sprite style) {
    if (frame.index < frame.atlas->sheet->frame_count) {
        const lam_vec2 size = lam_vec2_scale(art_size(frame), STAGE_PIXEL / 2);
        const lam_vec2 half = {size.x * (1 + squash), size.y * (1 - squash)};
        stage_stretch(stage, frame, stage_offset(feet, 0, -half.y), half, style);
    }
}

static void draw_poses(const view_stage *stage, const shell_atlas *atlas, const view_actor *actor,
                       lam_vec2 feet, lam_sprite style) {
    const game_thing *thing = &actor->thing;
    const lam_pose body = assembly_pose(stage->match->minds, thing->id, "body");
    const lam_pose arm = assembly_pose(stage->match->minds, thing->id, "arm");
    const uint32_t frame = body.clip.id ? body.frame : plain_frame(stage, atlas, thing);
    /* The stronger of two clips is solid, so that the level never shows through a cross-fade. */
    const float old = body.old.clip.id ? body.old.weight : 0;
    lam_sprite faint = style;
    faint.fade = 1 - (1 - lam_clamp(style.fade, 0, 1)) * lam_min(old, 1 - old);
    draw_frame(stage, (art_frame){atlas, old > 0.5f ? body.old.frame : frame}, feet, actor->squash,
               style);
    draw_frame(stage, (art_frame){atlas, old > 0.5f ? frame : body.old.frame}, feet, actor->squash,
               faint);
    if (arm.clip.id) {
        draw_frame(stage, (art_frame){atlas, arm.frame}, feet, actor->squash, style);
    }
}

/* For a breed with no sheet: its box, with an eye, and red if it must not be stomped. */
static void draw_stand_in(const view_stage *stage, const game_thing *thing, lam_vec2 place) {
    const model_breed *breed = &stage->seen->breeds[thing->breed];
    const lam_vec2 half = breed->mover.half;
    const lam_color color = !breed->hurts ? STAGE_CREAM : breed->stompable ? STAGE_MIST : STAGE_RED;
    stage_plate(stage, (game_box){lam_vec2_subtract(place, half), lam_vec2_add(place, half)}, color,
                STAGE_INK);
    const lam_vec2 eye = stage_offset(place, (float)thing->body.facing * half.x / 2, -half.y / 3);
    lam_canvas_fill_circle(stage->canvas, eye, 1.5f * STAGE_PIXEL, STAGE_INK);
}

static void draw_companions_load(const view_stage *stage, const game_thing *thing, lam_vec2 place) {
    const lam_vec2 lantern = stage_offset(place, LANTERN.x * (float)thing->body.facing, LANTERN.y);
    const float light = stage->theme == ART_HOLLOW ? 0.45f : 0.2f;
    lam_canvas_glow(stage->canvas, lantern, 2.4f + 0.1f * sinf(stage->seconds * 7),
                    lam_color_fade(STAGE_GOLD, light));
    const game_thing prize = {.kind = GAME_PRIZE, .breed = thing->carries - 1};
    const shell_atlas *atlas = thing->carries ? art_of_thing(stage->art, &prize) : NULL;
    if (atlas) {
        stage_stand(stage, (art_frame){atlas, 0},
                    stage_offset(place, 0.25f * (float)thing->body.facing, -0.3f), (lam_sprite){0});
    }
}

static void draw_actor(const view_actors *actors, const view_actor *actor,
                       const view_stage *stage) {
    const game_thing *thing = &actor->thing;
    const lam_vec2 half = stage->seen->breeds[thing->breed].mover.half;
    lam_vec2 place = actors_place(actor, stage);
    if (!stage_shows(stage, place, WIDEST)) {
        return;
    }
    lam_sprite style = {.flip_x = thing->body.facing < 0,
                        .flash = lam_color_fade(STAGE_WHITE, 0.8f * actor->flash),
                        .fade = thing->kind == GAME_GHOST ? GHOST_FADE : 0};
    if (thing->kind == GAME_HERO && thing->health == 0) {
        /* His tuft carries him off. */
        const float seconds = actors->since_death + (stage->share - 1) * STAGE_TICK;
        place = stage_offset(place, 0.25f * sinf(seconds * 6), -seconds * seconds * 1.6f);
        style.fade = seconds - 0.7f;
    } else if (stage->seen->phase == GAME_PLAYING && thing->mercy / BLINK_TICKS % 2) {
        style.fade = 0.55f;
    }
    if (thing->kind == GAME_COMPANION) {
        draw_companions_load(stage, thing, place);
    } else if (thing->kind == GAME_GHOST && stage->theme == ART_MEADOW) {
        style.tint = GHOST_BY_DAY;
    } else if (thing->kind == GAME_GHOST || thing->kind == GAME_PRIZE || thing->kind == GAME_SHOT) {
        lam_canvas_glow(
            stage->canvas, place, 3 * half.y,
            lam_color_fade(thing->kind == GAME_GHOST ? STAGE_MIST : STAGE_CREAM, 0.45f));
    }
    const shell_atlas *atlas = art_of_thing(stage->art, thing);
    if (atlas) {
        draw_poses(stage, atlas, actor, stage_offset(place, 0, half.y), style);
    } else {
        draw_stand_in(stage, thing, place);
    }
    if (thing->guarded) {
        const art_frame shield = art_step(stage->clips[ART_SHIELD], 0);
        const lam_vec2 size = lam_vec2_scale(art_size(shield), 1.4f * half.x / art_size(shield).x);
        stage_stretch(stage, shield, stage_offset(place, 0, -half.y * 1.15f), size,
                      (lam_sprite){0});
    }
}

static bool is_in_sight(const game_sight *sight, uint32_t id) {
    for (uint32_t i = 0; i < sight->thing_count; i++) {
        if (sight->things[i].id == id) {
            return true;
        }
    }
    return false;
}

static bool rises(const view_stage *stage, const view_actor *actor) {
    return stage->seen->breeds[actor->thing.breed].habit == MODEL_RISES;
}

void actors_draw_behind(const view_actors *actors, const view_stage *stage) {
    for (const view_actor *actor = actors->all; actor < actors->all + actors->count; actor++) {
        if (rises(stage, actor) && is_in_sight(&stage->seen->sight, actor->thing.id)) {
            draw_actor(actors, actor, stage);
        }
    }
}

void actors_draw(const view_actors *actors, const view_stage *stage) {
    /* No friend hides a danger, and nothing hides the hero. */
    const game_kind order[] = {GAME_GHOST,    GAME_COMPANION, GAME_PRIZE, GAME_FOE,
                               GAME_FOE_SHOT, GAME_SHOT,      GAME_HERO};
    for (uint32_t i = 0; i < LAM_COUNT(order); i++) {
        for (const view_actor *actor = actors->all; actor < actors->all + actors->count; actor++) {
            if (actor->thing.kind == order[i] && !rises(stage, actor)) {
                draw_actor(actors, actor, stage);
            }
        }
    }
}
