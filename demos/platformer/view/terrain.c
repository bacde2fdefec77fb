/* The tiles. A kind that joins up has five frames for each variation, and each quarter of a cell
 * comes from the one that fits the three neighbours on that side. */
#include "scenery.h"

typedef enum join {
    ALONE,
    IN_A_ROW,
    IN_A_COLUMN,
    AT_AN_INNER_CORNER,
    ENCLOSED,
    JOINS
} join;

static const float BUMP_SECONDS = 0.18f;
static const float BUMP_HEIGHT = 0.35f;
static const float SHAKEN = 0.5f;  /* more than a quake lifts the screen */
static const float RIPPLE = 0.06f; /* seconds by which each column's glint follows the last's */

void terrain_watch(terrain_bumps *bumps, const game_observation *seen) {
    for (uint32_t i = 0; i < seen->event_count; i++) {
        const game_event *event = &seen->events[i];
        if (event->kind == GAME_EVENT_STRUCK) {
            const uint32_t slot = bumps->count++ % SCENERY_MAX_BUMPS;
            bumps->blocks[slot].cell =
                (game_cell){(int32_t)floorf(event->position.x), (int32_t)floorf(event->position.y)};
            bumps->blocks[slot].until = (float)seen->tick * STAGE_TICK + BUMP_SECONDS;
        }
    }
}

static float lift_of(const terrain_bumps *bumps, game_cell cell, float seconds) {
    float lift = 0;
    for (uint32_t i = 0; i < SCENERY_MAX_BUMPS; i++) {
        const float left = (bumps->blocks[i].until - seconds) / BUMP_SECONDS;
        if (bumps->blocks[i].cell.column == cell.column && bumps->blocks[i].cell.row == cell.row) {
            lift = lam_max(lift, 4 * BUMP_HEIGHT * left * (1 - left));
        }
    }
    return lift;
}

/* The level seems to go on beyond its edges, but for a wall or a sky there that is in view. */
static model_tile tile_of(const view_stage *stage, const model_map *map, int32_t column,
                          int32_t row) {
    const float top = stage->screen.least.y < -SHAKEN ? -1 : 0;
    const float right = (float)map->width - (map->width < GAME_SCREEN_COLUMNS ? 0.0f : 1.0f);
    return model_tile_at(map, (int32_t)lam_clamp((float)column, 0, right),
                         (int32_t)lam_clamp((float)row, top, (float)map->height - 1));
}

static model_tile tile_near(const view_stage *stage, int32_t column, int32_t row) {
    return tile_of(stage, &stage->seen->backstage.tiles.map, column, row);
}

static bool is_loose(model_tile tile) {
    return tile == MODEL_COIN || tile == MODEL_HIDDEN || tile >= MODEL_BRICK;
}

/* The first tile that is not loose, up or down from a cell. */
static model_tile tile_past(const model_map *map, int32_t column, int32_t row, int32_t step) {
    do {
        row += step;
    } while (is_loose(model_tile_at(map, column, row)));
    return row < map->height ? model_tile_at(map, column, row) : MODEL_GROUND;
}

/* A cell holds one tile, so a backdrop is continued behind the platforms, coins and blocks within
 * it. It goes by the level as it began, so that a coin leaves no hole. */
static bool has_backdrop(const view_stage *stage, int32_t column, int32_t row) {
    const model_map map = {stage->level->tiles, stage->level->width, stage->level->height};
    const model_tile tile = tile_of(stage, &map, column, row);
    if (tile != MODEL_PLATFORM && !is_loose(tile)) {
        return tile == MODEL_BACKDROP;
    }
    const model_tile above = tile_past(&map, column, row, -1);
    const model_tile below = tile_past(&map, column, row, 1);
    if (tile == MODEL_PLATFORM) {
        return above == MODEL_BACKDROP || below == MODEL_BACKDROP;
    }
    return above == MODEL_BACKDROP ? below != MODEL_EMPTY
                                   : above != MODEL_EMPTY && below == MODEL_BACKDROP;
}

static bool joins(const view_stage *stage, art_piece piece, int32_t column, int32_t row) {
    const model_tile tile = tile_near(stage, column, row);
    switch (piece) {
    case ART_BACKDROP:
        return (model_is_solid(tile) && !is_loose(tile)) || has_backdrop(stage, column, row);
    case ART_PLATFORM:
        return tile == MODEL_PLATFORM || model_is_solid(tile);
    case ART_STONE:
        return tile == MODEL_STONE;
    default:
        return tile == (piece == ART_PIPE ? MODEL_PIPE : MODEL_GROUND);
    }
}

/* Of the quarter toward a corner, each of whose coordinates is -1 or 1. */
static join join_toward(const view_stage *stage, art_piece piece, game_cell cell, int32_t right,
                        int32_t down) {
    const bool beside = joins(stage, piece, cell.column + right, cell.row);
    /* A stump grows out of what it stands on. */
    const bool beyond = (piece == ART_PIPE && down > 0 &&
                         model_is_solid(tile_near(stage, cell.column, cell.row + 1))) ||
                        joins(stage, piece, cell.column, cell.row + down);
    if (!beside || !beyond) {
        return beside ? IN_A_ROW : beyond ? IN_A_COLUMN : ALONE;
    }
    return piece == ART_PIPE || joins(stage, piece, cell.column + right, cell.row + down)
               ? ENCLOSED
               : AT_AN_INNER_CORNER;
}

static lam_vec2 corner_of(game_cell cell) {
    return lam_vec2_make((float)cell.column, (float)cell.row);
}

static void draw_cell(const view_stage *stage, art_frame frame, lam_vec2 corner, lam_sprite style) {
    shell_atlas_draw(frame.atlas, stage->canvas, frame.index, corner, stage_offset(corner, 1, 1),
                     style);
}

static void draw_quarter(const view_stage *stage, art_frame frame, game_cell cell, int32_t right,
                         int32_t down) {
    const lam_sheet_area area = frame.atlas->sheet->frames[frame.index].area;
    const lam_image_part part = {area.x + right * area.width / 2, area.y + down * area.height / 2,
                                 area.width / 2, area.height / 2};
    const lam_vec2 least = stage_offset(corner_of(cell), (float)right / 2, (float)down / 2);
    lam_canvas_sprite(stage->canvas, least, stage_offset(least, 0.5f, 0.5f),
                      &(lam_sprite){frame.atlas->image, part});
}

static void draw_joined(const view_stage *stage, art_piece piece, game_cell cell) {
    const art_clip clip = stage->clips[piece];
    const uint32_t variation = (stage_scatter(cell.column, cell.row) >> 8) * JOINS;
    join found[4];
    bool alike = true;
    for (int32_t i = 0; i < 4; i++) {
        found[i] = join_toward(stage, piece, cell, i % 2 ? 1 : -1, i / 2 ? 1 : -1);
        alike = alike && found[i] == found[0];
    }
    if (alike) {
        draw_cell(stage, art_step(clip, variation + found[0]), corner_of(cell), (lam_sprite){0});
    }
    for (int32_t i = 0; !alike && i < 4; i++) {
        draw_quarter(stage, art_step(clip, variation + found[i]), cell, i % 2, i / 2);
    }
}

static void draw_behind(const view_stage *stage, game_cell cell) {
    const model_tile tile = tile_near(stage, cell.column, cell.row);
    if (has_backdrop(stage, cell.column, cell.row)) {
        draw_joined(stage, ART_BACKDROP, cell);
    }
    if (model_is_solid(tile)) {
        return;
    }
    const uint32_t pick = stage_scatter(cell.column, cell.row);
    const lam_sprite style = {.flip_x = pick >> 31};
    if (tile_near(stage, cell.column, cell.row + 1) == MODEL_GROUND) {
        draw_cell(stage, art_step(stage->clips[ART_GROWTH], pick), corner_of(cell), style);
    }
    if (tile_near(stage, cell.column, cell.row - 1) == MODEL_GROUND) {
        draw_cell(stage, art_step(stage->clips[ART_ROOTS], pick), corner_of(cell), style);
    }
}

static void draw_tile(const terrain_bumps *bumps, const view_stage *stage, game_cell cell) {
    const art_clip *clips = stage->clips;
    const float seconds = stage->seconds + (float)(LEVEL_MAX_COLUMNS - cell.column) * RIPPLE;
    const model_tile tile = tile_near(stage, cell.column, cell.row);
    lam_vec2 corner = corner_of(cell);
    art_frame frame;
    switch (tile) {
    case MODEL_GROUND:
    case MODEL_PIPE:
        draw_joined(stage, tile == MODEL_PIPE ? ART_PIPE : ART_GROUND, cell);
        return;
    case MODEL_PLATFORM:
        draw_joined(stage, ART_PLATFORM, cell);
        return;
    case MODEL_STONE:
        draw_joined(stage, ART_STONE, cell);
        return;
    case MODEL_CANNON:
        frame = art_step(clips[ART_CANNON],
                         cell.row > 0 && tile_near(stage, cell.column, cell.row - 1) == tile);
        break;
    case MODEL_COIN:
        frame = art_play(clips[ART_COIN], seconds);
        break;
    case MODEL_BRICK:
    case MODEL_BLOCK:
    case MODEL_SPENT:
        frame = art_play(clips[tile == MODEL_BRICK   ? ART_BRICK
                               : tile == MODEL_BLOCK ? ART_BLOCK
                                                     : ART_SPENT],
                         seconds);
        corner.y -= lift_of(bumps, cell, stage->seconds);
        break;
    default:
        return;
    }
    draw_cell(stage, frame, corner, (lam_sprite){0});
}

static game_cell first_cell(const view_stage *stage) {
    return (game_cell){(int32_t)floorf(stage->screen.least.x),
                       (int32_t)floorf(stage->screen.least.y)};
}

void terrain_draw_behind(const view_stage *stage) {
    const game_cell first = first_cell(stage);
    for (int32_t row = first.row; row <= first.row + GAME_SCREEN_ROWS; row++) {
        for (int32_t column = first.column; column <= first.column + GAME_SCREEN_COLUMNS;
             column++) {
            draw_behind(stage, (game_cell){column, row});
        }
    }
}

void terrain_draw(const terrain_bumps *bumps, const view_stage *stage) {
    const game_cell first = first_cell(stage);
    for (int32_t row = first.row; row <= first.row + GAME_SCREEN_ROWS; row++) {
        for (int32_t column = first.column; column <= first.column + GAME_SCREEN_COLUMNS;
             column++) {
            draw_tile(bumps, stage, (game_cell){column, row});
        }
    }
}
