#include "camera.h"

#include <math.h>

static const float HALF_WIDTH = GAME_SCREEN_COLUMNS / 2.0f;
static const float HALF_HEIGHT = GAME_SCREEN_ROWS / 2.0f;

static const lam_field camera_fields[] = {
    LAM_FIELD(game_camera, center, LAM_VEC2),
    LAM_FIELD(game_camera, velocity, LAM_VEC2),
    LAM_FIELD(game_camera, lead, LAM_FLOAT),
    LAM_FIELD(game_camera, floor, LAM_FLOAT),
};
static const lam_table table = LAM_TABLE(game_camera, camera_fields);

const lam_table *camera_table(void) {
    return &table;
}

void camera_place(game_camera *camera, const model_map *map, const model_body *hero) {
    camera->center.x =
        lam_max(lam_min(hero->position.x + 4, (float)map->width - HALF_WIDTH), HALF_WIDTH);
    camera->center.y = lam_min(hero->position.y, (float)map->height - HALF_HEIGHT);
}

void camera_follow(game_camera *camera, const model_map *seen, const model_mover *mover,
                   const model_body *hero) {
    (void)mover;
    camera_place(camera, seen, hero);
}

game_box camera_screen(const game_camera *camera) {
    const lam_vec2 half = {HALF_WIDTH, HALF_HEIGHT};
    return (game_box){lam_vec2_subtract(camera->center, half), lam_vec2_add(camera->center, half)};
}
