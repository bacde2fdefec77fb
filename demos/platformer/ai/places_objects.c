/* Smart objects for what is on the screen. The world's own agents say which there are, so nothing
 * is kept here. */
#include "places.h"

#include <lamina/core/agent.h>
#include <lamina/core/fact.h>

enum {
    /* A screen that is not aligned with the tiles shows parts of one more. */
    MOST_COLUMNS = GAME_SCREEN_COLUMNS + 1,
    MOST_ROWS = GAME_SCREEN_ROWS + 1,
    MOST_CLEARANCE = 8, /* tiles; beyond any jump */
};

static const float object_radius = 0.4f;

typedef struct census {
    const places_objects *objects;
    lam_world *world;
    const game_sight *sight;
    lam_fact clearance;
    int32_t left, top, columns, rows;
    bool has_tile[MOST_ROWS][MOST_COLUMNS];
    bool has_thing[GAME_MAX_THINGS];
} census;

static int32_t clearance_of(const model_map *map, game_cell cell) {
    for (int32_t open = 0; open <= MOST_CLEARANCE; open++) {
        const model_tile tile = model_tile_at(map, cell.column, cell.row + 1 + open);
        if (tile == MODEL_UNSEEN || tile >= MODEL_PLATFORM) {
            return tile == MODEL_UNSEEN ? 0 : open;
        }
    }
    return 0;
}

/* PLACES_KINDS for none, as for the bricks of a wall that nobody could get under. */
static places_kind kind_at(const model_map *map, game_cell cell) {
    const model_tile tile = model_tile_at(map, cell.column, cell.row);
    if ((tile == MODEL_BLOCK || tile == MODEL_BRICK) && clearance_of(map, cell) > 0) {
        return tile == MODEL_BLOCK ? PLACES_BLOCK : PLACES_BRICK;
    }
    return tile == MODEL_COIN ? PLACES_COIN : PLACES_KINDS;
}

static void note_clearance(const census *count, lam_agent agent, game_cell cell) {
    if (lam_fact_get(count->world, agent, count->clearance, lam_type_table(LAM_FLOAT))) {
        lam_fact_set_float(count->world, agent, count->clearance,
                           (float)clearance_of(&count->sight->tiles.map, cell));
    }
}

static lam_body body_of(const game_thing *thing) {
    return (lam_body){thing->body.position, thing->body.velocity, .radius = object_radius};
}

static bool keep_tile(census *count, lam_agent agent, places_kind kind) {
    const lam_body *body = lam_agent_body(count->world, agent);
    const float across = body ? body->position.x - (float)count->left : -1;
    const float down = body ? body->position.y - (float)count->top : -1;
    if (across < 0 || across >= (float)count->columns || down < 0 || down >= (float)count->rows) {
        return false;
    }
    const game_cell cell = {count->left + (int32_t)across, count->top + (int32_t)down};
    if (kind_at(&count->sight->tiles.map, cell) != kind) {
        return false;
    }
    count->has_tile[(int32_t)down][(int32_t)across] = true;
    note_clearance(count, agent, cell);
    return true;
}

static bool keep_thing(census *count, lam_agent agent) {
    for (uint32_t i = 0; i < count->sight->thing_count; i++) {
        const game_thing *thing = &count->sight->things[i];
        if (thing->id == lam_agent_id(count->world, agent)) {
            const lam_body body = body_of(thing);
            count->has_thing[i] = true;
            return lam_agent_set_body(count->world, agent, &body) == LAM_OK;
        }
    }
    return false;
}

static void weed(census *count) {
    for (lam_agent agent = {0}; lam_world_next_agent(count->world, &agent);) {
        const lam_archetype archetype = lam_agent_archetype(count->world, agent);
        for (places_kind kind = 0; kind < PLACES_KINDS; kind++) {
            if (archetype.id == count->objects->kinds[kind].id &&
                !(kind == PLACES_POWER_UP ? keep_thing(count, agent)
                                          : keep_tile(count, agent, kind))) {
                lam_agent_remove(count->world, agent);
            }
        }
    }
}

static bool add_tiles(const census *count) {
    for (int32_t down = 0; down < count->rows; down++) {
        for (int32_t across = 0; across < count->columns; across++) {
            const game_cell cell = {count->left + across, count->top + down};
            const places_kind kind = kind_at(&count->sight->tiles.map, cell);
            if (kind == PLACES_KINDS || count->has_tile[down][across]) {
                continue;
            }
            const lam_body body = {{(float)cell.column + 0.5f, (float)cell.row + 0.5f},
                                   .radius = object_radius};
            const lam_agent agent =
                lam_agent_spawn(count->world, count->objects->kinds[kind], &body);
            if (lam_agent_is_null(agent)) {
                return false;
            }
            note_clearance(count, agent, cell);
        }
    }
    return true;
}

static bool add_things(const census *count) {
    for (uint32_t i = 0; i < count->sight->thing_count; i++) {
        const game_thing *thing = &count->sight->things[i];
        if (thing->kind == GAME_PRIZE && !count->has_thing[i]) {
            const lam_body body = body_of(thing);
            const lam_agent agent =
                lam_agent_spawn(count->world, count->objects->kinds[PLACES_POWER_UP], &body);
            if (lam_agent_is_null(agent)) {
                return false;
            }
            lam_agent_set_id(count->world, agent, thing->id);
        }
    }
    return true;
}

lam_status places_mirror_objects(const places_objects *objects, lam_world *world,
                                 const game_sight *sight) {
    const lam_vec2 least = {floorf(sight->screen.least.x), floorf(sight->screen.least.y)};
    census count = {objects,
                    world,
                    sight,
                    lam_fact_find(world, "clearance"),
                    (int32_t)least.x,
                    (int32_t)least.y,
                    (int32_t)lam_min(ceilf(sight->screen.most.x) - least.x, MOST_COLUMNS),
                    (int32_t)lam_min(ceilf(sight->screen.most.y) - least.y, MOST_ROWS)};
    weed(&count);
    return add_tiles(&count) && add_things(&count) ? LAM_OK : lam_world_error(world)->status;
}
