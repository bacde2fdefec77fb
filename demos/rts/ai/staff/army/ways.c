#include "camp.h"

static const float body_radius = 0.45f; /* so that every gap of one tile is a way */
static const float snap_range = 12;
static const float hazard_cost = 6;  /* tiles that it would walk to spare one in a tower's reach */
static const float clearance = 1.2f; /* of a footing, from any building */
static const float stride = 1;       /* between the points of a route that are looked at */
static const float least_hazard = 0.4f;
enum {
    FOOTING_RINGS = 10
};

typedef struct survey {
    const model_map *map;
    lam_vec2 shunned;
    float berth;
} survey;

static lam_vec2 center_of(lam_cell cell) {
    return (lam_vec2){(float)cell.column + 0.5f, (float)cell.row + 0.5f};
}

static float cost_of(void *user, lam_cell cell) {
    const survey *land = user;
    const bool is_shunned =
        land->berth > 0 && camp_is_within(center_of(cell), land->shunned, land->berth);
    return model_ground_is_open(model_ground_at(land->map, cell)) && !is_shunned
               ? 1
               : LAM_TERRAIN_BLOCKED;
}

static void release(void *data) {
    const camp *army = data;
    lam_pathfinder_destroy(army->finder);
    lam_terrain_destroy(army->ground);
}

lam_status ways_open(camp *army) {
    lam_world *world = army->office->world;
    const model_map *map = army->office->map;
    const lam_resource_def ways = {"rts", "army's ways", army, .destroy = release};
    if (lam_resource_add(world, &ways) != LAM_OK) {
        return lam_world_error(world)->status;
    }
    lam_error error;
    army->ground = lam_terrain_create(
        &(lam_terrain_def){map->columns, map->rows, .allocator = *lam_world_allocator(world)},
        &error);
    if (army->ground &&
        lam_terrain_fill(army->ground, (lam_cell){0, 0},
                         (lam_cell){map->columns - 1, map->rows - 1}, cost_of, &(survey){map},
                         &error) == LAM_OK &&
        lam_terrain_passage(army->ground, body_radius, &error)) {
        const lam_terrain_search_def search = {charts_danger_map(army->maps)};
        army->finder = lam_terrain_pathfinder(army->ground, &search, &error);
    }
    if (!army->finder) {
        lam_world_report(world, error.status, "%s", error.message);
        return error.status;
    }
    return LAM_OK;
}

bool ways_is_reachable(const camp *army, lam_vec2 place) {
    return lam_passage_connects(lam_terrain_passage(army->ground, body_radius, NULL),
                                model_cell_at(camp_home(army)), model_cell_at(place));
}

bool ways_is_clear(const camp *army, lam_vec2 from, lam_vec2 to) {
    return lam_terrain_is_clear(army->ground, from, to, 0);
}

static bool stands_on(const camp *army, const game_thing *thing, lam_vec2 place) {
    const model_kind *kind = camp_kind(army, thing);
    const float half = (float)kind->size / 2 + clearance;
    return thing->id != 0 && kind->size > 0 && fabsf(thing->position.x - place.x) < half &&
           fabsf(thing->position.y - place.y) < half;
}

static bool is_footing(const camp *army, lam_vec2 place) {
    const ledger *book = army->office->ledger;
    bool is_free = ways_is_reachable(army, place);
    for (uint32_t i = 0; is_free && i < book->own_count; i++) {
        is_free = !stands_on(army, &book->own[i].told.thing, place);
    }
    for (uint32_t i = 0; is_free && i < book->foe_count; i++) {
        is_free = !stands_on(army, &book->foes[i].thing, place);
    }
    for (uint32_t i = 0; is_free && i < book->wild_count; i++) {
        is_free = !stands_on(army, &book->wild[i].thing, place);
    }
    return is_free;
}

lam_vec2 ways_footing(const camp *army, lam_vec2 place) {
    const lam_cell middle = model_cell_at(place);
    for (int32_t ring = 0; ring <= FOOTING_RINGS; ring++) {
        lam_vec2 best = place;
        float least = FLT_MAX;
        for (int32_t row = -ring; row <= ring; row++) {
            const int32_t step = row == -ring || row == ring ? 1 : 2 * ring;
            for (int32_t column = -ring; column <= ring; column += step) {
                const lam_vec2 spot =
                    center_of((lam_cell){middle.column + column, middle.row + row});
                if (camp_distance(spot, place) < least && is_footing(army, spot)) {
                    least = camp_distance(spot, place);
                    best = spot;
                }
            }
        }
        if (least < FLT_MAX) {
            return best;
        }
    }
    return army->marks.post;
}

static void search(camp *army, const ways_query *query, float caution, ways_route *route) {
    const lam_path path = lam_pathfinder_find(
        army->finder,
        &(lam_path_query){
            query->from, query->to, {body_radius, caution}, snap_range, .smooth = true},
        NULL);
    route->count = 0;
    route->length = 0;
    for (uint32_t i = 0; i < path.count && i < CAMP_ROUTE_POINTS; i++) {
        route->points[route->count++] = path.points[i].position;
        route->length += i > 0 ? camp_distance(route->points[i - 1], route->points[i]) : 0;
    }
}

static void shun(camp *army, const ways_query *query, float berth) {
    const lam_vec2 corner = {query->berth + 1, query->berth + 1};
    lam_terrain_fill(army->ground, model_cell_at(lam_vec2_subtract(query->shunned, corner)),
                     model_cell_at(lam_vec2_add(query->shunned, corner)), cost_of,
                     &(survey){army->office->map, query->shunned, berth}, NULL);
}

static bool is_hazardous(const camp *army, const ways_route *route) {
    const charts *maps = army->maps;
    bool hazardous = false;
    for (uint32_t i = 1; !hazardous && i < route->count; i++) {
        hazardous =
            charts_danger_along(maps, route->points[i - 1], route->points[i]) > least_hazard;
    }
    return hazardous;
}

/* A search that weighs hazards takes many times as long, so it is made only where there are any. */
void ways_find(camp *army, const ways_query *query, ways_route *route) {
    if (query->berth > 0) {
        shun(army, query, query->berth);
    }
    search(army, query, 0, route);
    route->detours = query->berth > 0;
    if (query->wary && is_hazardous(army, route)) {
        const float direct = route->length;
        search(army, query, hazard_cost, route);
        route->detours = route->detours || route->length > direct + stride;
    }
    if (query->berth > 0) {
        shun(army, query, 0);
    }
}

lam_vec2 ways_along(const ways_route *route, float distance) {
    for (uint32_t i = 1; i < route->count; i++) {
        const lam_vec2 leg = lam_vec2_subtract(route->points[i], route->points[i - 1]);
        const float length = lam_vec2_length(leg);
        if (distance < length) {
            return lam_vec2_advance(route->points[i - 1], leg, lam_max(0, distance) / length);
        }
        distance -= length;
    }
    return route->count > 0 ? route->points[route->count - 1] : (lam_vec2){0};
}

float ways_until_near(const ways_route *route, lam_vec2 place, float range) {
    float before = 0;
    for (uint32_t i = 1; i < route->count; i++) {
        const lam_vec2 leg = lam_vec2_subtract(route->points[i], route->points[i - 1]);
        const lam_vec2 toward = lam_vec2_subtract(place, route->points[i - 1]);
        const float along = lam_vec2_dot(toward, lam_vec2_normalize(leg));
        const float spare = range * range - (lam_vec2_length_squared(toward) - along * along);
        const float half = sqrtf(lam_max(0, spare));
        if (spare > 0 && along + half > 0 && along - half < lam_vec2_length(leg)) {
            return before + lam_max(0, along - half);
        }
        before += lam_vec2_length(leg);
    }
    return route->length;
}

float ways_until_tower(const camp *army, const ways_route *route, float margin) {
    const ledger *book = army->office->ledger;
    float until = route->length;
    for (const ledger_other *foe = book->foes; foe < book->foes + book->foe_count; foe++) {
        if (census_is_tower(army, &foe->thing)) {
            const float reach = census_reach(camp_kind(army, &foe->thing));
            const float entry = ways_until_near(route, foe->thing.position, reach);
            until = entry < route->length ? lam_min(until, lam_max(0, entry - margin)) : until;
        }
    }
    return until;
}
