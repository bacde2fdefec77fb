#include "survey.h"

#include <lamina/techniques/navigate/flow.h>

struct survey {
    const model_map *map;
    float distances[]; /* for each tile, from home and from the enemy's start */
};

static float cost_of(void *user, lam_cell cell) {
    return model_ground_is_open(model_ground_at(((const survey *)user)->map, cell))
               ? 1
               : LAM_TERRAIN_BLOCKED;
}

static lam_vec2 centre_of(lam_cell cell) {
    return (lam_vec2){(float)cell.column + 0.5f, (float)cell.row + 0.5f};
}

static bool measure(survey *land, lam_flow *flow, lam_vec2 from, uint32_t which, lam_error *error) {
    const model_map *map = land->map;
    const lam_flow_def def = {&(lam_flow_goal){from}, 1, .snap = 4};
    if (lam_flow_aim(flow, &def, error) != LAM_OK || lam_flow_run(flow, NULL, error) != LAM_OK) {
        return false;
    }
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        const lam_cell cell = {i % map->columns, i / map->columns};
        const lam_flow_reading way = model_ground_is_open(model_ground_at(map, cell))
                                         ? lam_flow_at(flow, centre_of(cell))
                                         : (lam_flow_reading){0};
        land->distances[2 * (size_t)i + which] =
            way.status == LAM_PATH_FOUND ? way.cost : SURVEY_FAR;
    }
    return true;
}

survey *survey_open(const staff *office) {
    const model_map *map = office->map;
    const size_t tiles = (size_t)map->columns * (size_t)map->rows;
    survey *land =
        staff_keep(office->world, "survey", sizeof *land + 2 * tiles * sizeof(float), NULL);
    if (!land) {
        return NULL;
    }
    land->map = map;
    lam_error error;
    lam_terrain *terrain =
        lam_terrain_create(&(lam_terrain_def){map->columns, map->rows,
                                              .allocator = *lam_world_allocator(office->world)},
                           &error);
    const lam_cell last = {map->columns - 1, map->rows - 1};
    lam_flow *flow =
        terrain && lam_terrain_fill(terrain, (lam_cell){0}, last, cost_of, land, &error) == LAM_OK
            ? lam_flow_create(terrain, NULL, &error)
            : NULL;
    const bool measured = flow &&
                          measure(land, flow, map->sites[office->start].position, 0, &error) &&
                          measure(land, flow, map->sites[1 - office->start].position, 1, &error);
    lam_flow_destroy(flow);
    lam_terrain_destroy(terrain);
    if (!measured) {
        lam_world_report(office->world, error.status, "%s", error.message);
    }
    return measured ? land : NULL;
}

static float distance_at(const survey *land, lam_vec2 place, uint32_t which) {
    const model_map *map = land->map;
    if (!(place.x >= 0 && place.x < (float)map->columns && place.y >= 0 &&
          place.y < (float)map->rows)) {
        return SURVEY_FAR;
    }
    return land->distances[2 * ((size_t)place.y * (size_t)map->columns + (size_t)place.x) + which];
}

float survey_from_home(const survey *land, lam_vec2 place) {
    return distance_at(land, place, 0);
}

float survey_from_foe(const survey *land, lam_vec2 place) {
    return distance_at(land, place, 1);
}

lam_vec2 survey_advance(const survey *land, lam_vec2 from, float tiles) {
    static const lam_vec2 steps[] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                     {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    while (tiles > 0) {
        const float here = survey_from_foe(land, from);
        lam_vec2 best = {0};
        float steepest = 0;
        for (uint32_t i = 0; i < LAM_COUNT(steps); i++) {
            const float slope = (here - survey_from_foe(land, lam_vec2_add(from, steps[i]))) /
                                lam_vec2_length(steps[i]);
            if (slope > steepest) {
                steepest = slope;
                best = steps[i];
            }
        }
        if (steepest == 0) {
            break;
        }
        from = lam_vec2_add(from, best);
        tiles -= lam_vec2_length(best);
    }
    return from;
}
