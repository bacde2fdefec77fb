#include "measure.h"

#include <string.h>

enum {
    SIDE = MODEL_MAX_SIDE + 4, /* with a border */
    TILES = SIDE * SIDE,
    ORIGIN = 2 * SIDE + 2,
    MOST_SITES = 32,
    TOWN_RADIUS = 18,
    SITE_RADIUS = 9,
};

static bool is_free[TILES];
static bool is_lane[TILES]; /* with the three tiles after it */
static float walks[2][TILES];

static int32_t tile_at(int32_t column, int32_t row) {
    return ORIGIN + row * SIDE + column;
}

static uint32_t stand(const model_kind *kind, lam_vec2 position) {
    const model_plot plot = model_plot_at(kind, position);
    uint32_t misplaced = 0;
    for (int32_t i = 0; i < kind->size * kind->size; i++) {
        bool *tile =
            &is_free[tile_at(plot.first.column + i % kind->size, plot.first.row + i / kind->size)];
        misplaced += !*tile;
        *tile = false;
    }
    return misplaced;
}

static float walk_to_tile(const float *walk, int32_t tile) {
    return lam_min(lam_min(walk[tile], walk[tile - 1]),
                   lam_min(walk[tile - SIDE], walk[tile - SIDE - 1]));
}

/* The i-th of the lanes that lie against a plot. */
static int32_t lane_beside(const model_kind *kind, lam_vec2 position, int32_t i) {
    const model_plot plot = model_plot_at(kind, position);
    const lam_cell along = {plot.first.column - 1 + i / 4, plot.first.row - 1 + i / 4};
    const int32_t lanes[] = {
        tile_at(along.column, plot.first.row - 2), tile_at(along.column, plot.last.row + 1),
        tile_at(plot.first.column - 2, along.row), tile_at(plot.last.column + 1, along.row)};
    return lanes[i % 4];
}

static float walk_to(const float *walk, const model_kind *kind, lam_vec2 position) {
    float least = INFINITY;
    for (int32_t i = 0; i < 4 * (kind->size + 1); i++) {
        least = lam_min(least, walk[lane_beside(kind, position, i)]);
    }
    return least;
}

static void walk_from(float *walk, const model_kind *base, lam_vec2 position) {
    static int32_t ring[TILES];
    static bool is_queued[TILES];
    uint32_t tail = 0;
    for (int32_t i = 0; i < TILES; i++) {
        walk[i] = INFINITY;
    }
    for (int32_t i = 0; i < 4 * (base->size + 1); i++) {
        const int32_t lane = lane_beside(base, position, i);
        if (is_lane[lane]) {
            walk[lane] = 0;
            ring[tail++] = lane;
        }
    }
    for (uint32_t head = 0; head < tail; head++) {
        const int32_t at = ring[head % TILES];
        is_queued[at] = false;
        for (int32_t step = 0; step < 9; step++) {
            const int32_t across = step % 3 - 1;
            const int32_t down = (step / 3 - 1) * SIDE;
            const int32_t next = at + across + down;
            const float length = walk[at] + (step % 2 ? 1 : sqrtf(2));
            if (is_lane[next] && is_lane[at + across] && is_lane[at + down] &&
                length < walk[next] - 0.01f) {
                walk[next] = length;
                if (!is_queued[next]) {
                    ring[tail++ % TILES] = next;
                }
                is_queued[next] = true;
            }
        }
    }
}

static float share(const float amounts[2]) {
    return amounts[0] == amounts[1]
               ? 0
               : fabsf(amounts[0] - amounts[1]) / lam_max(amounts[0], amounts[1]);
}

static void measure_sites(const game_level *level, const model_kind *base, level_measures *found) {
    float nearest[2] = {0};
    float sums[2] = {0};
    for (uint32_t side = 0; side < 2; side++) {
        float sorted[MOST_SITES] = {0};
        const uint32_t count = level->map.site_count - 2;
        for (uint32_t i = 0; i < count; i++) {
            const float walk = walk_to(walks[side], base, level->map.sites[i + 2].position);
            uint32_t place = i;
            for (; place > 0 && sorted[place - 1] > walk; place--) {
                sorted[place] = sorted[place - 1];
            }
            sorted[place] = walk;
            found->stranded += isfinite(walk) ? 0 : 1;
        }
        nearest[side] = sorted[0];
        for (uint32_t i = 0; i < count / 2; i++) {
            sums[side] += sorted[i];
        }
    }
    found->natural = share(nearest);
    found->expansions = share(sums);
}

static void measure_spawns(const game_level *level, const model_rules *rules,
                           level_measures *found) {
    uint64_t sums[2] = {0};
    for (const level_spawn *spawn = level->spawns; spawn < level->spawns + level->spawn_count;
         spawn++) {
        const model_kind *kind = &rules->kinds[spawn->kind];
        const int32_t tile = tile_at((int32_t)spawn->position.x, (int32_t)spawn->position.y);
        if (kind->class_of == MODEL_BEAST) {
            found->stranded += isfinite(walk_to_tile(walks[0], tile)) ? 0 : 1;
            continue;
        }
        found->stranded += isfinite(walk_to(walks[0], kind, spawn->position)) ? 0 : 1;
        for (uint32_t side = 0; side < 2; side++) {
            const float squared = lam_vec2_length_squared(
                lam_vec2_subtract(spawn->position, level->map.sites[side].position));
            if (squared <= SITE_RADIUS * SITE_RADIUS) {
                sums[side] +=
                    lam_hash_uint64(lam_hash_uint64(spawn->kind, spawn->amount), (uint64_t)squared);
            }
        }
    }
    found->are_deposits_equal = sums[0] == sums[1] && sums[0] != 0;
}

level_measures level_measure(const game_level *level, const model_rules *rules) {
    const model_map *map = &level->map;
    const model_kind *base = &rules->kinds[model_base_kind(rules)];
    level_measures found = {0};
    memset(is_free, 0, sizeof is_free);
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        is_free[tile_at(i % map->columns, i / map->columns)] = model_ground_is_open(map->ground[i]);
    }
    for (uint32_t i = 0; i < map->site_count; i++) {
        found.misplaced += stand(base, map->sites[i].position);
    }
    for (uint32_t i = 0; i < level->spawn_count; i++) {
        const model_kind *kind = &rules->kinds[level->spawns[i].kind];
        found.misplaced +=
            kind->class_of == MODEL_DEPOSIT ? stand(kind, level->spawns[i].position) : 0;
    }
    for (int32_t i = 0; i < TILES; i++) {
        is_lane[i] = is_free[i] && is_free[i + 1] && is_free[i + SIDE] && is_free[i + SIDE + 1];
    }
    walk_from(walks[0], base, map->sites[0].position);
    walk_from(walks[1], base, map->sites[1].position);
    float rooms[2] = {0};
    float grounds[2] = {0};
    for (int32_t i = ORIGIN; i < TILES; i++) {
        const float both[] = {walk_to_tile(walks[0], i), walk_to_tile(walks[1], i)};
        found.stranded += is_free[i] && !isfinite(both[0]);
        for (uint32_t side = 0; side < 2; side++) {
            rooms[side] += both[side] <= TOWN_RADIUS - (float)base->size / 2 - 1 ? 1 : 0;
            grounds[side] += both[side] < both[1 - side] ? 1 : 0;
        }
    }
    found.apart = walk_to(walks[0], base, map->sites[1].position);
    found.least_room = lam_min(rooms[0], rooms[1]);
    found.room = share(rooms);
    found.ground = share(grounds);
    measure_sites(level, base, &found);
    measure_spawns(level, rules, &found);
    return found;
}
