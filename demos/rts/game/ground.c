/* Which tiles can be walked on, how they join up, and where a unit can be put. */
#include "state.h"

#include <string.h>

enum {
    FARTHEST_EXIT = 24, /* tiles from a plot, within which a way out of a pocket is looked for */
};

static const float TAKEN_TILE = 3; /* how much farther off a tile counts for each friend on it */
static const float SCATTER = 0.1f; /* so that no two units start on the very same point */

/* ---- Tiles ---- */

bool ground_holds(const model_map *map, lam_vec2 point) {
    return point.x >= 0 && point.x < (float)map->columns && point.y >= 0 &&
           point.y < (float)map->rows;
}

bool ground_is_grass(const model_map *map, model_plot plot) {
    for (int32_t row = plot.first.row; row <= plot.last.row; row++) {
        for (int32_t column = plot.first.column; column <= plot.last.column; column++) {
            if (model_ground_at(map, (lam_cell){column, row}) != MODEL_GRASS) {
                return false;
            }
        }
    }
    return true;
}

bool ground_is_free(const game_session *game, model_plot plot) {
    for (int32_t row = plot.first.row; row <= plot.last.row; row++) {
        for (int32_t column = plot.first.column; column <= plot.last.column; column++) {
            if (!model_ground_is_open(
                    model_ground_at(&game->level->map, (lam_cell){column, row})) ||
                game->ground.solid[ground_index(&game->ground, column, row)]) {
                return false;
            }
        }
    }
    return true;
}

void ground_cover(game_session *game, model_plot plot, bool solid) {
    for (int32_t row = plot.first.row; row <= plot.last.row; row++) {
        for (int32_t column = plot.first.column; column <= plot.last.column; column++) {
            game->ground.solid[ground_index(&game->ground, column, row)] = solid;
        }
    }
    game->ground.regions_are_stale = true;
}

/* Numbers the sets of open tiles that join along edges, from 1, and notes their sizes. */
static void label(game_ground *ground, uint16_t *labels) {
    memset(labels, 0, ground->tile_count * sizeof *labels);
    uint16_t count = 0;
    for (uint32_t seed = 0; seed < ground->tile_count; seed++) {
        if (ground->solid[seed] || labels[seed]) {
            continue;
        }
        uint32_t size = 0;
        labels[seed] = ++count;
        ground->queue[size++] = seed;
        for (uint32_t i = 0; i < size; i++) {
            const uint32_t at = ground->queue[i], stride = (uint32_t)ground->stride;
            const uint32_t beside[] = {at - 1, at + 1, at - stride, at + stride};
            for (uint32_t way = 0; way < LAM_COUNT(beside); way++) {
                if (!ground->solid[beside[way]] && !labels[beside[way]]) {
                    labels[beside[way]] = count;
                    ground->queue[size++] = beside[way];
                }
            }
        }
        ground->region_sizes[count] = size;
    }
}

static void survey(game_ground *ground) {
    if (ground->regions_are_stale) {
        label(ground, ground->regions);
        ground->regions_are_stale = false;
    }
}

void ground_rebuild(game_session *game) {
    game_ground *ground = &game->ground;
    for (uint32_t tile = 0; tile < ground->tile_count; tile++) {
        ground->solid[tile] = ground->lands[tile] == 0;
    }
    ground->regions_are_stale = true;
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        EACH_THING (thing, &game->state->sides[side]) {
            if (kind_of(game, thing)->size > 0) {
                ground_cover(game, model_plot_at(kind_of(game, thing), thing->position), true);
            }
        }
    }
}

bool ground_open(game_session *game) {
    const model_map *map = &game->level->map;
    const lam_allocator *allocator = &game->allocator;
    game_ground *ground = &game->ground;
    ground->stride = map->columns + 2;
    ground->tile_count = (uint32_t)(ground->stride * (map->rows + 2));
    ground->solid = lam_allocate(allocator, ground->tile_count, sizeof(uint8_t));
    ground->lands = lam_allocate(allocator, ground->tile_count, 3 * sizeof(uint16_t));
    ground->queue = lam_allocate(allocator, ground->tile_count, 2 * sizeof(uint32_t));
    if (!ground->solid || !ground->lands || !ground->queue) {
        return false;
    }
    ground->regions = ground->lands + ground->tile_count;
    ground->heads = ground->regions + ground->tile_count;
    ground->region_sizes = ground->queue + ground->tile_count;
    for (int32_t row = -1; row <= map->rows; row++) {
        for (int32_t column = -1; column <= map->columns; column++) {
            ground->solid[ground_index(ground, column, row)] =
                !model_ground_is_open(model_ground_at(map, (lam_cell){column, row}));
        }
    }
    label(ground, ground->lands);
    ground->regions_are_stale = true;
    return true;
}

void ground_close(game_session *game) {
    const game_ground *ground = &game->ground;
    lam_release(&game->allocator, ground->solid, ground->tile_count, sizeof(uint8_t));
    lam_release(&game->allocator, ground->lands, ground->tile_count, 3 * sizeof(uint16_t));
    lam_release(&game->allocator, ground->queue, ground->tile_count, 2 * sizeof(uint32_t));
}

/* ---- Sliding ---- */

static lam_vec2 off_edges(const uint8_t *tile, int32_t stride, lam_vec2 within, float radius) {
    return lam_vec2_make(
        lam_clamp(within.x, tile[-1] ? radius : 0, tile[1] ? 1 - radius : 1),
        lam_clamp(within.y, tile[-stride] ? radius : 0, tile[stride] ? 1 - radius : 1));
}

/* A circle whose centre is on an open tile is pushed out of the solid ones beside that. */
static lam_vec2 push_out(const game_ground *ground, lam_vec2 center, float radius) {
    const uint8_t *tile = &ground->solid[ground_index_at(ground, center)];
    const lam_vec2 origin = {(float)(int32_t)center.x, (float)(int32_t)center.y};
    lam_vec2 within = off_edges(tile, ground->stride, lam_vec2_subtract(center, origin), radius);
    const bool right = within.x >= 0.5f, down = within.y >= 0.5f;
    if (tile[(right ? 1 : -1) + (down ? ground->stride : -ground->stride)]) {
        const lam_vec2 corner = {right ? 1.0f : 0.0f, down ? 1.0f : 0.0f};
        const lam_vec2 away = lam_vec2_subtract(within, corner);
        const float squared = lam_vec2_length_squared(away);
        if (squared < radius * radius && squared > 0) {
            within = lam_vec2_advance(corner, away, radius / sqrtf(squared));
            within = off_edges(tile, ground->stride, within, radius);
        }
    }
    return lam_vec2_add(origin, within);
}

static bool is_open_at(const game_ground *ground, lam_vec2 point) {
    return point.x >= 0 && point.y >= 0 && !ground->solid[ground_index_at(ground, point)];
}

lam_vec2 ground_slide(const game_ground *ground, lam_vec2 from, lam_vec2 step, float radius) {
    /* No piece is as long as the radius, so the centre never reaches a solid tile. */
    const uint32_t pieces = 1 + (uint32_t)(lam_vec2_length(step) / (0.9f * radius));
    const lam_vec2 piece = lam_vec2_scale(step, 1 / (float)pieces);
    for (uint32_t i = 0; i < pieces; i++) {
        const lam_vec2 to = lam_vec2_add(from, piece);
        from = push_out(ground, is_open_at(ground, to) ? to : from, radius);
    }
    return from;
}

/* ---- Putting units down ---- */

typedef struct exit_search {
    const game_thing *unit;
    lam_vec2 toward;
    uint16_t land, wanted; /* the second is the region of `toward` */
    lam_vec2 best;
    uint32_t best_room; /* 0 for none yet */
    float best_distance;
} exit_search;

static float crowding(const game_session *game, const game_thing *unit, lam_vec2 center) {
    float friends = 0;
    EACH_THING (other, side_of(game, unit->id)) {
        friends += other != unit && distance_squared(other->position, center) < 0.5f ? 1.0f : 0.0f;
    }
    return friends;
}

/* The best tile is in the region of the unit's goal, or else the largest; and then the nearest. */
static void consider(const game_session *game, exit_search *search, lam_cell cell) {
    const game_ground *ground = &game->ground;
    const lam_vec2 center = {(float)cell.column + 0.5f, (float)cell.row + 0.5f};
    if (!ground_holds(&game->level->map, center)) {
        return;
    }
    const uint32_t tile = ground_index_at(ground, center);
    if (ground->solid[tile] || (search->land && ground->lands[tile] != search->land)) {
        return;
    }
    uint32_t room = ground->region_sizes[ground->regions[tile]];
    if (ground->regions[tile] == search->wanted && room >= game->tuning.building.pocket) {
        room = UINT32_MAX;
    }
    float distance = sqrtf(distance_squared(center, search->toward));
    if (room < search->best_room ||
        (room == search->best_room && distance >= search->best_distance)) {
        return;
    }
    distance += TAKEN_TILE * crowding(game, search->unit, center);
    if (room > search->best_room || distance < search->best_distance) {
        search->best = center;
        search->best_room = room;
        search->best_distance = distance;
    }
}

static void search_rings(const game_session *game, exit_search *search, model_plot plot,
                         int32_t farthest) {
    for (int32_t ring = 0; ring <= farthest; ring++) {
        const lam_cell first = {plot.first.column - ring, plot.first.row - ring};
        const lam_cell last = {plot.last.column + ring, plot.last.row + ring};
        for (int32_t row = first.row; row <= last.row; row++) {
            const bool whole = ring == 0 || row == first.row || row == last.row;
            for (int32_t column = first.column; column <= last.column;
                 column += whole ? 1 : last.column - first.column) {
                consider(game, search, (lam_cell){column, row});
            }
        }
        if (search->best_room >= game->tuning.building.pocket) {
            return;
        }
    }
}

void ground_set_down(game_session *game, game_thing *unit, model_plot plot, lam_vec2 toward) {
    game_ground *ground = &game->ground;
    survey(ground);
    exit_search search = {unit, toward,
                          ground->lands[ground_index(ground, plot.first.column, plot.first.row)],
                          .best = unit->position};
    /* A far goal may lie under the fog, where what stands must change nothing. */
    if (sight_shows(game, game_side_of(unit->id), toward)) {
        search.wanted = ground->regions[ground_index_at(ground, toward)];
    }
    search_rings(game, &search, plot, FARTHEST_EXIT);
    if (search.best_room == 0) {
        search.land = 0;
        search_rings(game, &search, plot, MODEL_MAX_SIDE);
    }
    lam_random random = {side_of(game, unit->id)->account.random};
    lam_vec2 scatter;
    scatter.x = lam_random_range(&random, -SCATTER, SCATTER);
    scatter.y = lam_random_range(&random, -SCATTER, SCATTER);
    side_of(game, unit->id)->account.random = random.state;
    unit->position = ground_slide(ground, search.best, scatter, kind_of(game, unit)->radius);
    unit->velocity = lam_vec2_make(0, 0);
}

static bool is_shut_in_by(const game_session *game, uint32_t tile, model_plot plot) {
    const game_ground *ground = &game->ground;
    const uint16_t region = ground->regions[tile];
    bool borders = false, has_way_out = false;
    for (int32_t row = plot.first.row - 1; row <= plot.last.row + 1; row++) {
        for (int32_t column = plot.first.column - 1; column <= plot.last.column + 1; column++) {
            const uint16_t beside = ground->regions[ground_index(ground, column, row)];
            borders |= beside == region;
            has_way_out |= ground->region_sizes[beside] > ground->region_sizes[region];
        }
    }
    return borders && has_way_out;
}

void ground_clear(game_session *game, model_plot plot) {
    game_ground *ground = &game->ground;
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        EACH_THING (unit, &game->state->sides[side]) {
            const model_kind *kind = kind_of(game, unit);
            if (kind->size > 0 || inner_of(game, unit)->shelter) {
                continue;
            }
            const uint32_t tile = ground_index_at(ground, unit->position);
            survey(ground);
            if (ground->solid[tile] ||
                (ground->region_sizes[ground->regions[tile]] < game->tuning.building.pocket &&
                 is_shut_in_by(game, tile, plot))) {
                ground_set_down(game, unit, plot, unit->position);
            } else {
                unit->position = push_out(ground, unit->position, kind->radius);
            }
        }
    }
}
