#include "stage.h"

lam_vec2 stage_point(stage_place place, lam_vec2 point) {
    const lam_vec2 turned = lam_vec2_rotate(point, lam_vec2_from_angle(place.angle));
    return lam_vec2_advance(place.position, turned, place.size);
}

static uint32_t put(stage_place place, const lam_vec2 *points, uint32_t count, lam_vec2 *placed) {
    uint32_t i = 0;
    for (; i < count && i < STAGE_MAX_POINTS; i++) {
        placed[i] = stage_point(place, points[i]);
    }
    return i;
}

void stage_figure(const view_stage *stage, stage_place place, const lam_vec2 *points,
                  uint32_t count, lam_color fill, const lam_pen *pen) {
    lam_vec2 placed[STAGE_MAX_POINTS];
    count = put(place, points, count, placed);
    if (fill.alpha > 0) {
        lam_canvas_fill_polygon(stage->canvas, placed, count, fill);
    }
    if (pen) {
        lam_canvas_polygon(stage->canvas, placed, count, pen);
    }
}

void stage_stroke(const view_stage *stage, stage_place place, const lam_vec2 *points,
                  uint32_t count, const lam_pen *pen) {
    lam_vec2 placed[STAGE_MAX_POINTS];
    count = put(place, points, count, placed);
    lam_canvas_path(stage->canvas, placed, count, pen);
}

uint32_t stage_images(lam_vec2 position, float reach, lam_vec2 images[STAGE_MAX_IMAGES]) {
    uint32_t count = 0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            const lam_vec2 image = {position.x + (float)(x * MODEL_WIDTH),
                                    position.y + (float)(y * MODEL_HEIGHT)};
            if (image.x + reach >= 0 && image.x - reach < MODEL_WIDTH && image.y + reach >= 0 &&
                image.y - reach < MODEL_HEIGHT) {
                images[count++] = image;
            }
        }
    }
    return count;
}

lam_color stage_color_of(const game_thing *thing) {
    /* Rocks grow hotter as they are broken up. */
    const lam_color rocks[MODEL_LARGEST_ROCK] = {
        {255, 186, 130, 255}, {238, 150, 190, 255}, {184, 150, 255, 255}, {132, 160, 255, 255}};
    const lam_color saucers[GAME_SAUCER_KINDS] = {{255, 104, 236, 255}, STAGE_RED, STAGE_GREEN};
    const lam_color powers[GAME_POWERS] = {
        STAGE_CYAN, STAGE_GOLD, {190, 255, 84, 255}, {130, 255, 236, 255}};
    switch (thing->kind) {
    case GAME_ROCK:
        return rocks[thing->size - 1];
    case GAME_SAUCER:
    case GAME_SAUCER_SHOT:
        return saucers[thing->variant];
    case GAME_SHOT:
    case GAME_POWER_UP:
        return powers[thing->variant];
    default:
        return STAGE_CYAN;
    }
}
