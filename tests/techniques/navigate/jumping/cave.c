#include "cave.h"

#include "support/harness.h"

#include <math.h>

const cave_breed cave_knight = {{0.3f, 0.7f}, 0.2f,  0.015f,        0.42f,
                                0.026f,       0.04f, .drops = true, .cell = 1};
const cave_breed cave_frog = {{0.4f, 0.3f},
                              0.15f,
                              1,
                              0.36f,
                              0.035f,
                              .jumps_twice = true,
                              .up = LAM_UP_IS_PLUS_Y,
                              .cell = 16,
                              .origin = {-160, 48}};
const cave_breed cave_mole = {{0.45f, 0.45f},         0.1f,     0.05f, .gravity = 0.03f,
                              .up = LAM_UP_IS_PLUS_X, .cell = 2};

static const float TOP_FALL = 0.6f;
static const float SKIN = 1e-3f;

/* No cave is an endless floor. */
static char tile_at(const cave *level, int32_t column, int32_t row) {
    if (!level) {
        return row >= CAVE_FLOOR ? '#' : 0;
    }
    if (column < 0 || column >= CAVE_COLUMNS) {
        return '#';
    }
    return (char)(row < 0 || row >= CAVE_ROWS ? 0 : level->tiles[row][column]);
}

static bool touches(const cave *level, lam_vec2 at, lam_vec2 half, char tile) {
    for (int32_t row = (int32_t)floorf(at.y - half.y + SKIN); (float)row < at.y + half.y - SKIN;
         row++) {
        for (int32_t column = (int32_t)floorf(at.x - half.x + SKIN);
             (float)column < at.x + half.x - SKIN; column++) {
            if (tile_at(level, column, row) == tile) {
                return true;
            }
        }
    }
    return false;
}

static void move_across(const cave_breed *breed, const cave *level, cave_body *body) {
    body->at.x += body->speed.x;
    if (touches(level, body->at, breed->half, '#')) {
        body->at.x = body->speed.x > 0 ? floorf(body->at.x + breed->half.x) - breed->half.x
                                       : ceilf(body->at.x - breed->half.x) + breed->half.x;
        body->speed.x = 0;
    }
}

static void move_down(const cave_breed *breed, const cave *level, cave_body *body, bool drops) {
    const float line = ceilf(body->at.y + breed->half.y - SKIN);
    body->at.y += body->speed.y;
    const lam_vec2 under = {body->at.x, line + 0.5f};
    const lam_vec2 sole = {breed->half.x, 0.25f};
    body->grounded =
        body->speed.y > 0 && body->at.y + breed->half.y >= line &&
        (touches(level, under, sole, '#') || (!drops && touches(level, under, sole, '=')));
    if (body->grounded) {
        body->at.y = line - breed->half.y;
        body->speed.y = 0;
        body->spent = false;
    } else if (body->speed.y < 0 && touches(level, body->at, breed->half, '#')) {
        body->at.y = ceilf(body->at.y - breed->half.y) + breed->half.y;
        body->speed.y = 0;
    }
}

void cave_step(const cave_breed *breed, const cave *level, cave_body *body, uint32_t buttons) {
    const float way = (float)((buttons & CAVE_RIGHT) != 0) - (float)((buttons & CAVE_LEFT) != 0);
    body->speed.x += lam_clamp(way * breed->speed - body->speed.x, -breed->push, breed->push);
    const bool held = buttons & CAVE_JUMP;
    if (held && !body->held && (body->grounded || (breed->jumps_twice && !body->spent))) {
        body->speed.y = -breed->jump;
        body->spent = !body->grounded;
    }
    body->held = held;
    const float pull = breed->gravity + (body->speed.y < 0 && !held ? breed->cut : 0);
    body->speed.y = lam_min(body->speed.y + pull, TOP_FALL);
    move_across(breed, level, body);
    move_down(breed, level, body, breed->drops && (buttons & CAVE_DROP));
    body->dead = body->dead || touches(level, body->at, breed->half, '^');
}

/* ---- As the library sees it ---- */

static bool is_turned(const cave_breed *breed) {
    return breed->up == LAM_UP_IS_MINUS_X || breed->up == LAM_UP_IS_PLUS_X;
}

static bool is_flipped(const cave_breed *breed) {
    return breed->up == LAM_UP_IS_PLUS_Y || breed->up == LAM_UP_IS_PLUS_X;
}

static lam_vec2 scaled(const cave_breed *breed, float along, float level) {
    return lam_vec2_scale(
        is_turned(breed) ? lam_vec2_make(level, along) : lam_vec2_make(along, level), breed->cell);
}

lam_vec2 cave_position(const cave_breed *breed, const cave_body *body) {
    const float level = is_flipped(breed) ? CAVE_ROWS - body->at.y : body->at.y;
    return lam_vec2_add(breed->origin, scaled(breed, body->at.x, level));
}

lam_jump_cell cave_cell(const cave_breed *breed, int32_t column, int32_t row) {
    const int32_t level = is_flipped(breed) ? CAVE_ROWS - 1 - row : row;
    return is_turned(breed) ? (lam_jump_cell){level, column} : (lam_jump_cell){column, level};
}

static void step(const void *user, const void *map, void *state, uint32_t buttons) {
    cave_step(user, map, state, buttons);
}

static lam_jump_pose pose(const void *user, const void *state) {
    const cave_body *body = state;
    const float sink = is_flipped(user) ? -body->speed.y : body->speed.y;
    return (lam_jump_pose){cave_position(user, body), scaled(user, body->speed.x, sink),
                           body->grounded, body->dead};
}

static bool stand(const void *user, const void *map, lam_jump_cell cell, void *state) {
    const cave_breed *breed = user;
    const int32_t column = is_turned(breed) ? cell.row : cell.column;
    const int32_t level = is_turned(breed) ? cell.column : cell.row;
    const int32_t row = is_flipped(breed) ? CAVE_ROWS - 1 - level : level;
    cave_body *body = state;
    body->at = lam_vec2_make((float)column + 0.5f, (float)row + 1 - breed->half.y);
    if (touches(map, body->at, breed->half, '#')) {
        return false;
    }
    cave_step(breed, map, body, 0);
    return body->grounded && !body->dead;
}

cave_body cave_stand(const cave_breed *breed, const cave *level, int32_t column, int32_t row) {
    cave_body body = {0};
    REQUIRE(stand(breed, level, cave_cell(breed, column, row), &body));
    return body;
}

lam_jumps_def cave_def(const cave_breed *breed, const cave *level) {
    return (lam_jumps_def){
        {sizeof(cave_body), step, pose, stand, breed, scaled(breed, breed->half.x, breed->half.y),
         CAVE_LEFT, CAVE_RIGHT, .jump = breed->jump > 0 ? CAVE_JUMP : 0,
         .drop = breed->drops ? CAVE_DROP : 0, .air_jumps = breed->jumps_twice},
        level,
        .flat_cell = cave_cell(breed, 0, CAVE_FLOOR - 1),
        .width = is_turned(breed) ? CAVE_ROWS : CAVE_COLUMNS,
        .height = is_turned(breed) ? CAVE_COLUMNS : CAVE_ROWS,
        .origin = breed->origin,
        .cell_size = {breed->cell, breed->cell},
        .up = breed->up,
    };
}

/* ---- Levels ---- */

void cave_draw(cave *level, char tile, int32_t column, int32_t row, int32_t columns, int32_t rows) {
    for (int32_t down = row; down < row + rows && down < CAVE_ROWS; down++) {
        for (int32_t across = column; across < column + columns && across < CAVE_COLUMNS;
             across++) {
            level->tiles[down][across] = tile;
        }
    }
}

cave cave_flat(void) {
    cave level = {0};
    cave_draw(&level, '#', 0, CAVE_FLOOR, CAVE_COLUMNS, 1);
    return level;
}

cave cave_random(lam_random *random) {
    cave level = cave_flat();
    for (uint32_t piece = 0; piece < 14; piece++) {
        const int32_t column = (int32_t)lam_random_below(random, CAVE_COLUMNS);
        const int32_t row = 3 + (int32_t)lam_random_below(random, CAVE_FLOOR - 4);
        const int32_t size = 1 + (int32_t)lam_random_below(random, 4);
        switch (lam_random_below(random, 5)) {
        case 0:
            cave_draw(&level, 0, column, CAVE_FLOOR, size + 1, 1);
            break;
        case 1:
            cave_draw(&level, '#', column, CAVE_FLOOR - size, 1 + row % 2, size);
            break;
        case 2:
            cave_draw(&level, '^', column, CAVE_FLOOR - 1, 1 + size / 4, 1);
            break;
        default:
            cave_draw(&level, piece % 2 ? '#' : '=', column, row, size, 1);
            break;
        }
    }
    return level;
}
