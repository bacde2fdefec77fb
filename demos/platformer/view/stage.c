#include "stage.h"

lam_camera stage_camera(const view_stage *stage, game_box box, float unit) {
    const lam_vec2 window = lam_canvas_use_screen(stage->canvas);
    return (lam_camera){.center = stage_between(box.least, box.most, 0.5f),
                        .size = {STAGE_WIDTH * unit, STAGE_HEIGHT * unit},
                        .clip = true,
                        .port_most = {window.x, window.y - SHELL_BAR_HEIGHT}};
}

static void look_at(view_stage *stage, game_box box, float unit) {
    const lam_camera camera = stage_camera(stage, box, unit);
    lam_canvas_set_camera(stage->canvas, &camera);
    stage->unit = unit;
}

void stage_use_level(view_stage *stage) {
    look_at(stage, stage->screen, STAGE_PIXEL);
}

void stage_use_page(view_stage *stage) {
    look_at(stage, (game_box){.most = {STAGE_WIDTH, STAGE_HEIGHT}}, 1);
}

lam_vec2 stage_to_page(const view_stage *stage, lam_vec2 place) {
    return lam_vec2_scale(lam_vec2_subtract(place, stage->screen.least), ART_TILE);
}

bool stage_shows(const view_stage *stage, lam_vec2 place, float reach) {
    const game_box box = stage->screen;
    return place.x > box.least.x - reach && place.x < box.most.x + reach &&
           place.y > box.least.y - reach && place.y < box.most.y + reach;
}

void stage_hang(const view_stage *stage, art_frame frame, lam_vec2 corner, lam_sprite style) {
    shell_atlas_draw(frame.atlas, stage->canvas, frame.index, corner,
                     lam_vec2_advance(corner, art_size(frame), stage->unit), style);
}

void stage_center(const view_stage *stage, art_frame frame, lam_vec2 middle, lam_sprite style) {
    stage_hang(stage, frame, lam_vec2_advance(middle, art_size(frame), -stage->unit / 2), style);
}

void stage_stand(const view_stage *stage, art_frame frame, lam_vec2 feet, lam_sprite style) {
    stage_center(stage, frame, stage_offset(feet, 0, -art_size(frame).y * stage->unit / 2), style);
}

void stage_stretch(const view_stage *stage, art_frame frame, lam_vec2 middle, lam_vec2 half,
                   lam_sprite style) {
    shell_atlas_draw(frame.atlas, stage->canvas, frame.index, lam_vec2_subtract(middle, half),
                     lam_vec2_add(middle, half), style);
}

void stage_plate(const view_stage *stage, game_box box, lam_color fill, lam_color border) {
    const float pixel = stage->unit;
    const game_box inner = {stage_offset(box.least, pixel, pixel),
                            stage_offset(box.most, -pixel, -pixel)};
    const game_box sides[] = {{{inner.least.x, box.least.y}, {inner.most.x, inner.least.y}},
                              {{inner.least.x, inner.most.y}, {inner.most.x, box.most.y}},
                              {{box.least.x, inner.least.y}, {inner.least.x, inner.most.y}},
                              {{inner.most.x, inner.least.y}, {box.most.x, inner.most.y}}};
    lam_canvas_fill_rectangle(stage->canvas, inner.least, inner.most, 0, fill);
    for (uint32_t i = 0; i < LAM_COUNT(sides); i++) {
        lam_canvas_fill_rectangle(stage->canvas, sides[i].least, sides[i].most, 0, border);
    }
}

const game_thing *stage_cued(const view_stage *stage, const char *name) {
    const game_sight *sight = &stage->seen->sight;
    uint32_t count = 0;
    const assembly_cue *cues = assembly_cues(stage->match->minds, &count);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0;
             lam_name_equal(cues[i].name, lam_name_of(name)) && j < sight->thing_count; j++) {
            if (sight->things[j].id == cues[i].thing && sight->things[j].kind != GAME_GHOST) {
                return &sight->things[j];
            }
        }
    }
    return NULL;
}

uint32_t stage_scatter(int32_t first, int32_t second) {
    lam_random random = lam_random_make((uint64_t)first, (uint64_t)second);
    return lam_random_next(&random);
}

float stage_floor_below(const view_stage *stage, lam_vec2 place) {
    const model_map *map = &stage->seen->backstage.tiles.map;
    const int32_t column = (int32_t)lam_clamp(place.x, 0, (float)map->width - 1);
    int32_t row = (int32_t)lam_clamp(place.y, 0, (float)map->height);
    while (row < map->height && model_tile_at(map, column, row) < MODEL_PLATFORM) {
        row++;
    }
    return (float)row;
}
