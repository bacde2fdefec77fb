#include "fog.h"

static const float EASING = 0.3f; /* seconds */

void fog_release(view_fog *fog) {
    lam_image_destroy(fog->image);
    fog->image = NULL;
}

static float blurred(const view_fog *fog, const model_map *map, int32_t column, int32_t row) {
    const float *middle = &fog->depths[row * map->columns + column];
    const int32_t left = column > 0 ? -1 : 0;
    const int32_t right = column < map->columns - 1 ? 1 : 0;
    const float *up = row > 0 ? middle - map->columns : middle;
    const float *down = row < map->rows - 1 ? middle + map->columns : middle;
    return (4 * middle[0] + 2 * (middle[left] + middle[right] + up[0] + down[0]) + up[left] +
            up[right] + down[left] + down[right]) /
           16;
}

void fog_update(view_fog *fog, const view_stage *stage) {
    static const float depths[] = {[GAME_UNEXPLORED] = 170, [GAME_UNSEEN] = 92, [GAME_VISIBLE] = 0};
    const model_map *map = stage->seen.map;
    const float passed = fabsf(stage->time - fog->time);
    if (fog->image && passed < STAGE_TICK / 2) {
        return;
    }
    const float share = fog->image ? lam_min(passed / EASING, 1) : 1;
    const int32_t count = map->columns * map->rows;
    for (int32_t i = 0; i < count; i++) {
        const float wanted = depths[stage->seen.fog[i]];
        fog->depths[i] =
            fabsf(fog->depths[i] - wanted) < 1 ? wanted : lam_lerp(fog->depths[i], wanted, share);
    }
    for (int32_t i = 0; i < count; i++) {
        fog->colors[i] =
            (lam_color){15, 18, 36, (uint8_t)blurred(fog, map, i % map->columns, i / map->columns)};
    }
    fog_release(fog);
    fog->image =
        lam_image_create(fog->colors, (uint32_t)map->columns, (uint32_t)map->rows, NULL, NULL);
    fog->time = stage->time;
}

void fog_draw(const view_fog *fog, const view_stage *stage, view_box box) {
    lam_canvas_sprite(stage->canvas, box.least, box.most,
                      &(lam_sprite){fog->image, .smooth = true});
}
