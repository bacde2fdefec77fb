/* What Chipmunk moves, with the ropes and trestles that hold it. */
#include "scenery.h"

#include <string.h>

static const float RAIL_HEIGHT = 0.8f;
static const float LONGEST_MOVE = 2; /* in a tick; beyond it, a prop was put back */

void props_watch(props_past *past, const game_observation *seen) {
    const uint32_t now = seen->tick % 2;
    const uint32_t count = seen->sight.prop_count;
    past->counts[now] = count < SCENERY_MAX_PROPS ? count : SCENERY_MAX_PROPS;
    if (count > 0) {
        memcpy(past->props[now], seen->sight.props, past->counts[now] * sizeof(game_prop));
    }
}

static game_prop between_ticks(const props_past *past, const view_stage *stage, game_prop prop) {
    const uint32_t before = (stage->seen->tick + 1) % 2;
    for (uint32_t i = 0; i < past->counts[before]; i++) {
        const game_prop *old = &past->props[before][i];
        if (old->id == prop.id &&
            lam_vec2_length(lam_vec2_subtract(prop.position, old->position)) < LONGEST_MOVE) {
            prop.position = stage_between(old->position, prop.position, stage->share);
            prop.angle = old->angle + lam_angle_wrap(prop.angle - old->angle) * stage->share;
            break;
        }
    }
    return prop;
}

static void draw_rod(const view_stage *stage, const lam_vec2 *points, uint32_t count, float pixels,
                     lam_color color) {
    const lam_pen outline = {STAGE_INK, (pixels + 1.5f) * STAGE_PIXEL};
    lam_canvas_path(stage->canvas, points, count, &outline);
    lam_canvas_path(stage->canvas, points, count, &(lam_pen){color, pixels * STAGE_PIXEL});
}

static void draw_ropes(const view_stage *stage, const game_prop *plank) {
    const lam_vec2 along = lam_vec2_scale(lam_vec2_from_angle(plank->angle), plank->half.x);
    const lam_vec2 rail = stage_offset(plank->position, 0, -RAIL_HEIGHT);
    const lam_vec2 hanger[] = {rail, plank->position};
    const lam_vec2 span[] = {lam_vec2_subtract(rail, along), lam_vec2_add(rail, along)};
    lam_canvas_path(stage->canvas, hanger, 2, &(lam_pen){STAGE_WOOD, STAGE_PIXEL});
    lam_canvas_path(stage->canvas, span, 2, &(lam_pen){STAGE_WOOD, 2 * STAGE_PIXEL});
    lam_canvas_path(stage->canvas, span, 2, &(lam_pen){STAGE_CREAM, STAGE_PIXEL});
}

static void draw_supports(const view_stage *stage, const level_prop *prop) {
    const game_box box = prop->box;
    if (prop->kind == GAME_PLANK) {
        const art_frame post = art_step(stage->clips[ART_POST], 0);
        stage_stand(stage, post, stage_offset(box.least, -0.15f, 0), (lam_sprite){0});
        stage_stand(stage, post, lam_vec2_make(box.most.x + 0.15f, box.least.y), (lam_sprite){0});
    } else if (prop->kind == GAME_SEESAW) {
        const lam_vec2 pivot = stage_between(box.least, box.most, 0.5f);
        const float floor = stage_floor_below(stage, pivot);
        const float spread = lam_min((floor - pivot.y) * 0.4f, 0.6f);
        const lam_vec2 legs[] = {{pivot.x - spread, floor}, pivot, {pivot.x + spread, floor}};
        draw_rod(stage, legs, LAM_COUNT(legs), 3, STAGE_WOOD);
    }
}

static void draw_prop(const view_stage *stage, const game_prop *prop) {
    const art_piece pieces[] = {[GAME_CRATE] = ART_CRATE,
                                [GAME_SEESAW] = ART_SEESAW,
                                [GAME_PLANK] = ART_PLANK,
                                [GAME_DEBRIS] = ART_DEBRIS};
    const art_frame frame = art_step(stage->clips[pieces[prop->kind]], 0);
    /* One that is all but level is drawn level, and so sharp. */
    const float angle = fabsf(prop->angle) * prop->half.x < STAGE_PIXEL / 4 ? 0 : prop->angle;
    const lam_vec2 half = {prop->half.x, lam_max(prop->half.y, 3.5f * STAGE_PIXEL)};
    stage_stretch(stage, frame, prop->position, half, (lam_sprite){.angle = angle});
    if (prop->kind == GAME_SEESAW) {
        stage_center(stage, art_step(stage->clips[ART_PIVOT], 0), prop->position, (lam_sprite){0});
    }
}

void props_draw(const props_past *past, const view_stage *stage) {
    const game_sight *sight = &stage->seen->sight;
    for (uint32_t i = 0; i < sight->prop_count; i++) {
        if (sight->props[i].kind == GAME_PLANK) {
            const game_prop plank = between_ticks(past, stage, sight->props[i]);
            draw_ropes(stage, &plank);
        }
    }
    for (uint32_t i = 0; i < stage->level->prop_count; i++) {
        draw_supports(stage, &stage->level->props[i]);
    }
    for (uint32_t i = 0; i < sight->prop_count; i++) {
        const game_prop prop = between_ticks(past, stage, sight->props[i]);
        draw_prop(stage, &prop);
    }
}
