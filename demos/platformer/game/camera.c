#include "camera.h"

#include <math.h>

static const float TICK = 1.0f / MODEL_TICK_RATE;
static const float HALF_WIDTH = GAME_SCREEN_COLUMNS / 2.0f;
static const float HALF_HEIGHT = GAME_SCREEN_ROWS / 2.0f;

/* In tiles. The lead grows only as the hero travels, so turning on the spot does not swing it. */
static const float RESTING_LEAD = 3;
static const float RUNNING_LEAD = 7;
static const float LEAD_PER_TILE = 0.7f;
static const float FLOOR_BELOW_CENTER = 3;
static const float SIDE_MARGIN = 6;    /* between the hero and the screen's edge */
static const float TOP_MARGIN = 1.5f;  /* above the top of a jump */
static const float PEERING_MARGIN = 3; /* above him, while it looks down a drop */
static const float LANDING_MARGIN = 3; /* shown beyond a landing */

/* A gap is minded from this many seconds away, and a jump's rise or length is at most these. */
static const float NOTICE_SECONDS = 0.6f;
static const int32_t NOTICE_TILES = 3;
static const int32_t HIGHEST_JUMP = 4;
static const int32_t LONGEST_JUMP = 14;

static const float STIFFNESS = 7; /* of a critically damped spring, in radians a second */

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

static int32_t cell_of(float coordinate) {
    return (int32_t)floorf(lam_clamp(coordinate, -LAM_MAX_LENGTH, LAM_MAX_LENGTH));
}

/* The first row from `top` down that is a floor or is unseen; the map's height if there is none. */
static int32_t floor_from(const model_map *seen, int32_t column, int32_t top) {
    for (int32_t row = top > 0 ? top : 0; row < seen->height; row++) {
        const model_tile tile = model_tile_at(seen, column, row);
        if (tile == MODEL_UNSEEN || tile == MODEL_PLATFORM || model_is_solid(tile)) {
            return row;
        }
    }
    return seen->height;
}

/* Where the hero will come down if he goes on over the next edge: the far side of a gap, or else
 * the foot of the drop. With no edge near, it is the ground under him. */
static lam_vec2 next_landing(const model_map *seen, const model_body *hero, float floor) {
    const int32_t way = hero->facing < 0 ? -1 : 1;
    const int32_t level = cell_of(hero->position.y) + 1;
    const int32_t notice = NOTICE_TILES + cell_of(fabsf(hero->velocity.x) * NOTICE_SECONDS);
    int32_t edge = cell_of(hero->position.x);
    for (int32_t ahead = 0; floor_from(seen, edge, level) <= level + 1; ahead++, edge += way) {
        if (ahead == notice) {
            return (lam_vec2){hero->position.x, floor};
        }
    }
    lam_vec2 landing = {(float)(edge + way * LONGEST_JUMP), floor};
    int32_t highest = seen->height;
    for (int32_t across = 0; across < LONGEST_JUMP && highest > level + 1; across++) {
        const int32_t column = edge + way * across;
        const int32_t row = floor_from(seen, column, level - HIGHEST_JUMP);
        const bool unseen = model_tile_at(seen, column, row) == MODEL_UNSEEN;
        if (unseen && row <= level && highest < seen->height) {
            break;
        }
        if (row < highest) {
            /* A floor that is not yet seen may lie well below the screen's edge. */
            const float beyond = unseen && row > level ? HALF_HEIGHT : 0;
            highest = row;
            landing = (lam_vec2){(float)column + 0.5f, (float)row + beyond};
        }
    }
    return landing;
}

/* A level narrower than the screen stands at its left, and a lower one at its foot. */
static lam_vec2 within_level(const model_map *map, lam_vec2 center) {
    return (lam_vec2){lam_max(lam_min(center.x, (float)map->width - HALF_WIDTH), HALF_WIDTH),
                      lam_min(lam_max(center.y, HALF_HEIGHT), (float)map->height - HALF_HEIGHT)};
}

void camera_place(game_camera *camera, const model_map *map, const model_body *hero) {
    *camera = (game_camera){.lead = hero->facing < 0 ? -RESTING_LEAD : RESTING_LEAD,
                            .floor = ceilf(hero->position.y)};
    camera->center = within_level(
        map, (lam_vec2){hero->position.x + camera->lead, camera->floor - FLOOR_BELOW_CENTER});
}

static void ease_lead(game_camera *camera, const model_mover *mover, const model_body *hero) {
    const float speed = fabsf(hero->velocity.x);
    const float share = mover->run > 0 ? lam_min(speed / mover->run, 1) : 0;
    const float wanted =
        copysignf(RESTING_LEAD + (RUNNING_LEAD - RESTING_LEAD) * share, hero->velocity.x);
    const float most = speed * TICK * LEAD_PER_TILE;
    camera->lead += lam_clamp(wanted - camera->lead, -most, most);
}

/* As if the hero and what he sees were moved by `shift`, but the level's ends were not. */
static lam_vec2 wanted_center(const game_camera *camera, const model_map *seen,
                              const model_mover *mover, const model_body *hero, lam_vec2 shift) {
    const lam_vec2 place = hero->position;
    const lam_vec2 landing = next_landing(seen, hero, camera->floor);
    const float side = HALF_WIDTH - SIDE_MARGIN;
    lam_vec2 center = {place.x + camera->lead, camera->floor - FLOOR_BELOW_CENTER};
    center.x = lam_clamp(center.x, landing.x - HALF_WIDTH + LANDING_MARGIN,
                         landing.x + HALF_WIDTH - LANDING_MARGIN);
    center.x = lam_clamp(center.x, place.x - side, place.x + side);
    center.y = lam_max(center.y, lam_min(landing.y + LANDING_MARGIN - HALF_HEIGHT,
                                         place.y + HALF_HEIGHT - PEERING_MARGIN));
    center = within_level(seen, lam_vec2_add(center, shift));
    /* It leaves the level's top only to keep him in the picture. */
    const float rising = lam_min(hero->velocity.y, 0);
    const float rise = mover->gravity > 0 ? rising * rising / (2 * mover->gravity) : 0;
    center.y = lam_min(center.y, place.y + shift.y - rise + HALF_HEIGHT - TOP_MARGIN);
    return center;
}

/* The target's own speed is fed forward, so that the spring's lag does not eat the lead. */
static void chase(float *place, float *speed, float target, float target_speed) {
    const float pull =
        STIFFNESS * STIFFNESS * (target - *place) + 2 * STIFFNESS * (target_speed - *speed);
    *speed += lam_clamp(pull, -CAMERA_MOST_ACCELERATION, CAMERA_MOST_ACCELERATION) * TICK;
    *place += *speed * TICK;
}

void camera_follow(game_camera *camera, const model_map *seen, const model_mover *mover,
                   const model_body *hero) {
    const float feet = hero->position.y + mover->half.y;
    const bool plunges = !hero->grounded && feet > camera->floor;
    if (hero->grounded || plunges) {
        camera->floor = feet;
    }
    ease_lead(camera, mover, hero);
    const lam_vec2 wanted = wanted_center(camera, seen, mover, hero, (lam_vec2){0});

    /* Near the level's ends the target's speed is what would just bring it to rest there. */
    const lam_vec2 speed = {hero->velocity.x, plunges ? lam_max(hero->velocity.y, 0) : 0};
    const float braking = 2 / STIFFNESS;
    const lam_vec2 ahead = lam_vec2_subtract(
        wanted_center(camera, seen, mover, hero, lam_vec2_scale(speed, braking)), wanted);
    chase(&camera->center.x, &camera->velocity.x, wanted.x, ahead.x / braking);
    chase(&camera->center.y, &camera->velocity.y, wanted.y, ahead.y / braking);
}

game_box camera_screen(const game_camera *camera) {
    const lam_vec2 half = {HALF_WIDTH, HALF_HEIGHT};
    return (game_box){lam_vec2_subtract(camera->center, half), lam_vec2_add(camera->center, half)};
}
