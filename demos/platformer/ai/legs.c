#include "legs.h"

#include <lamina/lamina.h>

#include <string.h>

static const char LEGS_KIND[] = "platformer";
static const char LEGS_NAME[] = "legs";

/* A ledge that has moved less than this many tiles is left as the graphs have it. The model itself
 * forgives as much. */
static const float LEDGE_SLACK = 0.25f;

enum {
    HERO_BUDGET = 5000, /* steps of the model in a tick: about a third of a millisecond */
    FOE_BUDGET = 1500,
    FLAT_COLUMNS = 1024, /* more than the longest run on which a mover is measured */
    MAX_GRAPHS = 32,
    MAX_LEDGES = UINT8_MAX, /* that a body can stand on */
    MAX_CELLS = 1 << 20,
};

/* What the graphs were last told of one of the two maps. */
typedef struct legs_ground {
    uint32_t width, height;
    uint8_t *tiles; /* each as the plainest tile that moves a body alike */
    uint32_t capacity;
    model_ledge ledges[MAX_LEDGES];
    uint32_t ledge_count;
} legs_ground;

typedef struct legs_graph {
    model_mover mover; /* first, since the jumper's `user` is both */
    const assembly *minds;
    uint32_t breed;
    bool seen; /* it is of the player's map */
    lam_jumps *jumps;
    uint64_t key; /* of the mover and the size of map that it was set up for */
} legs_graph;

typedef struct legs_state {
    const assembly *minds;
    legs_graph graphs[MAX_GRAPHS];
    uint32_t graph_count;
    legs_ground grounds[2]; /* by `seen` */
    model_map flat;
    uint8_t flat_tiles[FLAT_COLUMNS];
} legs_state;

/* ---- The model, as a jumper ---- */

/* A graph outlasts the bars of a shut finish, so it leaves them to the look-ahead. */
static void step(const void *user, const void *map, void *state, uint32_t buttons) {
    model_map open = *(const model_map *)map;
    open.bars = 0;
    model_step(user, &open, state, buttons);
}

static lam_jump_pose pose(const void *user, const void *state) {
    (void)user;
    const model_body *body = state;
    return (lam_jump_pose){body->position, body->velocity, body->grounded};
}

/* The highest floor for feet in this cell, or INFINITY. A ledge counts where it passes under the
 * cell's middle, or would under a body there. */
static float floor_in(const model_mover *mover, const model_map *map, lam_jump_cell cell) {
    const float x = (float)cell.column + 0.5f;
    const float bottom = (float)cell.row + 1;
    float floor =
        model_tile_at(map, cell.column, cell.row + 1) >= MODEL_PLATFORM ? bottom : INFINITY;
    for (uint32_t i = 0; i < map->ledge_count; i++) {
        const model_ledge *ledge = &map->ledges[i];
        if (x + mover->half.x <= ledge->left.x || x - mover->half.x >= ledge->right.x) {
            continue;
        }
        const float along = lam_clamp((x - ledge->left.x) / (ledge->right.x - ledge->left.x), 0, 1);
        const float height = lam_lerp(ledge->left.y, ledge->right.y, along);
        /* A crate on the ground must not flicker between two rows as it settles. */
        const float line = bottom + LEDGE_SLACK;
        if (height > line - 1 && height <= line) {
            floor = lam_min(floor, height);
        } else if (ledge->depth > 0 && height <= line - 1 &&
                   height + ledge->depth > bottom - 0.5f) {
            return INFINITY;
        }
    }
    return floor;
}

static bool stand(const void *user, const void *map, lam_jump_cell cell, void *state) {
    const model_mover *mover = user;
    const float floor = floor_in(mover, map, cell);
    model_body *body = state;
    body->position = lam_vec2_make((float)cell.column + 0.5f, floor - mover->half.y);
    if (floor == INFINITY || !model_fits(mover, map, body->position)) {
        return false;
    }
    body->facing = 1;
    body->grounded = true;
    model_step(mover, map, body, 0);
    return body->grounded;
}

lam_jumper legs_jumper(const model_mover *mover) {
    return (lam_jumper){
        sizeof(model_body),
        step,
        pose,
        stand,
        mover,
        mover->half,
        GAME_LEFT,
        GAME_RIGHT,
        .jump = mover->jump > 0 ? GAME_JUMP : 0,
        .run = GAME_RUN,
    };
}

static bool recall(const void *user, const lam_world *world, lam_agent agent, void *state) {
    (void)world;
    const game_thing *thing = minds_thing(((const legs_graph *)user)->minds, agent);
    if (thing) {
        *(model_body *)state = thing->body;
    }
    return thing != NULL;
}

/* ---- Graphs ---- */

static legs_state *legs_of(const assembly *minds) {
    return lam_resource_find(minds->world, LEGS_KIND, LEGS_NAME);
}

static const game_tiles *tiles_of(const assembly *minds, bool seen) {
    return seen ? &minds->seen.sight.tiles : &minds->seen.backstage.tiles;
}

/* A row above the map holds the places on top of it. */
static lam_jumps_def def_of(const legs_state *legs, const legs_graph *graph) {
    const model_map *map = &tiles_of(legs->minds, graph->seen)->map;
    return (lam_jumps_def){
        legs_jumper(&graph->mover),
        map,
        &legs->flat,
        .flat_cell = {FLAT_COLUMNS / 16, -1},
        .width = map->width > 0 ? map->width : 1,
        .height = map->height + 1,
        .first = {0, -1},
    };
}

static uint64_t key_of(const model_mover *mover, const model_map *map) {
    uint32_t words[offsetof(model_mover, passes_walls) / sizeof(uint32_t) + 2] = {
        (uint32_t)map->width, (uint32_t)map->height};
    memcpy(words + 2, mover, offsetof(model_mover, passes_walls));
    return lam_table_hash(lam_type_table(LAM_UINT32), words, LAM_COUNT(words), 0);
}

static bool can_walk(const model_mover *mover) {
    return mover->gravity > 0 && mover->run > 0 && !mover->passes_walls;
}

/* A reload may leave a breed unable to walk, and its graph is then kept as it was. */
static void take_movers(legs_state *legs) {
    const game_observation *seen = &legs->minds->seen;
    for (uint32_t i = 0; i < legs->graph_count; i++) {
        legs_graph *graph = &legs->graphs[i];
        if (graph->breed < seen->breed_count && can_walk(&seen->breeds[graph->breed].mover)) {
            graph->mover = seen->breeds[graph->breed].mover;
        }
    }
}

/* Starts a graph again if its mover has been retuned, or the level is of another size. */
static lam_status fit_graph(const legs_state *legs, legs_graph *graph) {
    const uint64_t key = key_of(&graph->mover, &tiles_of(legs->minds, graph->seen)->map);
    if (key == graph->key) {
        return LAM_OK;
    }
    lam_error error;
    const lam_jumps_def def = def_of(legs, graph);
    if (lam_jumps_reset(graph->jumps, &def, &error) != LAM_OK) {
        return lam_world_report(legs->minds->world, error.status, "the breed '%s': %s",
                                legs->minds->seen.breeds[graph->breed].name, error.message);
    }
    graph->key = key;
    return LAM_OK;
}

static void tell(const legs_state *legs, bool seen, lam_jump_cell least, lam_jump_cell most) {
    for (uint32_t i = 0; i < legs->graph_count; i++) {
        if (legs->graphs[i].seen == seen) {
            lam_jumps_change(legs->graphs[i].jumps, least, most);
        }
    }
}

/* ---- Changes ---- */

static void watch_tile(legs_state *legs, bool seen, int32_t column, int32_t row) {
    const model_map *map = &tiles_of(legs->minds, seen)->map;
    const model_tile tile = model_tile_at(map, column, row);
    const uint8_t plain = (uint8_t)(model_is_solid(tile)  ? MODEL_GROUND
                                    : tile < MODEL_HIDDEN ? MODEL_EMPTY
                                                          : tile);
    uint8_t *kept = &legs->grounds[seen].tiles[row * map->width + column];
    if (*kept != plain) {
        *kept = plain;
        tell(legs, seen, (lam_jump_cell){column, row}, (lam_jump_cell){column, row});
    }
}

static bool has_begun(const game_observation *seen) {
    for (uint32_t i = 0; i < seen->event_count; i++) {
        if (seen->events[i].kind == GAME_EVENT_BEGAN) {
            return true;
        }
    }
    return false;
}

static bool size_ground(const legs_state *legs, legs_ground *ground) {
    return lam_reserve(&legs->minds->allocator, &ground->tiles, &ground->capacity,
                       (size_t)ground->width * ground->height, 1);
}

/* A new life on the same level keeps the graphs, but for what differs. */
static lam_status watch_tiles(legs_state *legs, bool seen) {
    const game_tiles *tiles = tiles_of(legs->minds, seen);
    const model_map *map = &tiles->map;
    legs_ground *ground = &legs->grounds[seen];
    const bool resized =
        ground->width != (uint32_t)map->width || ground->height != (uint32_t)map->height;
    ground->width = (uint32_t)map->width;
    ground->height = (uint32_t)map->height;
    if (!size_ground(legs, ground)) {
        ground->width = ground->height = 0;
        return lam_world_report(legs->minds->world, LAM_NO_MEMORY, "out of memory for a map");
    }
    if (resized) {
        tell(legs, seen, (lam_jump_cell){0, -1}, (lam_jump_cell){map->width, map->height});
    }
    const int32_t cells = resized || has_begun(&legs->minds->seen) ? map->width * map->height : 0;
    for (int32_t i = 0; i < cells; i++) {
        watch_tile(legs, seen, i % map->width, i / map->width);
    }
    for (uint32_t i = 0; i < tiles->change_count; i++) {
        watch_tile(legs, seen, tiles->changes[i].column, tiles->changes[i].row);
    }
    return LAM_OK;
}

static lam_jump_cell cell_at(float x, float y) {
    return (lam_jump_cell){(int32_t)floorf(lam_clamp(x, -1, MAX_CELLS)),
                           (int32_t)floorf(lam_clamp(y, -1, MAX_CELLS))};
}

static void tell_of_ledge(const legs_state *legs, bool seen, const model_ledge *ledge) {
    tell(legs, seen, cell_at(ledge->left.x, lam_min(ledge->left.y, ledge->right.y)),
         cell_at(ledge->right.x, lam_max(ledge->left.y, ledge->right.y) + ledge->depth));
}

static bool is_near(const model_ledge *first, const model_ledge *second) {
    return lam_vec2_length(lam_vec2_subtract(first->left, second->left)) < LEDGE_SLACK &&
           lam_vec2_length(lam_vec2_subtract(first->right, second->right)) < LEDGE_SLACK;
}

/* Ledges have no names, and shift in their list as they come on the screen. So each is matched with
 * one that the graphs were told of near there, and what is left over on either side has changed. */
static void watch_ledges(legs_state *legs, bool seen) {
    const model_map *map = &tiles_of(legs->minds, seen)->map;
    legs_ground *ground = &legs->grounds[seen];
    const uint32_t count = map->ledge_count < MAX_LEDGES ? map->ledge_count : MAX_LEDGES;
    bool matched[MAX_LEDGES] = {false};
    model_ledge told[MAX_LEDGES];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t match =
            i < ground->ledge_count && is_near(&ground->ledges[i], &map->ledges[i]) ? i : 0;
        while (match < ground->ledge_count &&
               (matched[match] || !is_near(&ground->ledges[match], &map->ledges[i]))) {
            match++;
        }
        if (match < ground->ledge_count) {
            matched[match] = true;
            told[i] = ground->ledges[match];
        } else {
            told[i] = map->ledges[i];
            tell_of_ledge(legs, seen, &told[i]);
        }
    }
    for (uint32_t i = 0; i < ground->ledge_count; i++) {
        if (!matched[i]) {
            tell_of_ledge(legs, seen, &ground->ledges[i]);
        }
    }
    memcpy(ground->ledges, told, count * sizeof(model_ledge));
    ground->ledge_count = count;
}

/* ---- The part ---- */

static void transfer_ground(const legs_state *legs, legs_ground *ground, lam_archive *archive) {
    const uint32_t cells = lam_archive_count(archive, ground->width * ground->height, MAX_CELLS);
    const uint64_t width = lam_archive_number(archive, ground->width);
    ground->width = width <= cells ? (uint32_t)width : 0;
    ground->height = ground->width > 0 ? cells / ground->width : 0;
    if (ground->width * ground->height != cells || !size_ground(legs, ground)) {
        ground->width = ground->height = 0;
        lam_archive_fail(archive, LAM_BAD_DATA, "the map of its jump graphs cannot be held");
        return;
    }
    lam_archive_values(archive, lam_type_table(LAM_UINT8), ground->tiles, cells);
    static const lam_field fields[] = {
        LAM_FIELD(model_ledge, left, LAM_VEC2),
        LAM_FIELD(model_ledge, right, LAM_VEC2),
        LAM_FIELD(model_ledge, depth, LAM_FLOAT),
    };
    static const lam_table table = LAM_TABLE(model_ledge, fields);
    ground->ledge_count = lam_archive_count(archive, ground->ledge_count, MAX_LEDGES);
    lam_archive_values(archive, &table, ground->ledges, ground->ledge_count);
}

/* It comes ahead of the graphs, which measure their movers again as they are loaded. */
static void transfer(void *data, lam_archive *archive) {
    legs_state *legs = data;
    if (lam_archive_is_loading(archive)) {
        take_movers(legs);
    }
    transfer_ground(legs, &legs->grounds[0], archive);
    transfer_ground(legs, &legs->grounds[1], archive);
    const uint32_t count = lam_archive_count(archive, legs->graph_count, MAX_GRAPHS);
    for (uint32_t i = 0; i < count; i++) {
        legs->graphs[i].key = lam_archive_number(archive, legs->graphs[i].key);
    }
}

static void destroy(void *data) {
    legs_state *legs = data;
    const lam_allocator *allocator = &legs->minds->allocator;
    lam_release(allocator, legs->grounds[0].tiles, legs->grounds[0].capacity, 1);
    lam_release(allocator, legs->grounds[1].tiles, legs->grounds[1].capacity, 1);
    lam_release(allocator, legs, 1, sizeof *legs);
}

static lam_status wire(assembly *minds) {
    legs_state *legs = lam_allocate(&minds->allocator, 1, sizeof *legs);
    if (!legs) {
        return lam_world_report(minds->world, LAM_NO_MEMORY, "out of memory for the jump graphs");
    }
    legs->minds = minds;
    memset(legs->flat_tiles, MODEL_GROUND, sizeof legs->flat_tiles);
    legs->flat = (model_map){legs->flat_tiles, FLAT_COLUMNS, 1};
    const lam_status status =
        lam_resource_add(minds->world, &(lam_resource_def){LEGS_KIND, LEGS_NAME, legs, transfer,
                                                           .destroy = destroy});
    if (status != LAM_OK) {
        destroy(legs);
    }
    return status;
}

static bool load(assembly *minds, const assembly_cast *cast, lam_error *error) {
    legs_state *legs = legs_of(minds);
    for (uint32_t i = 0; i < cast->breed_count && legs->graph_count < MAX_GRAPHS; i++) {
        const model_breed *breed = &cast->breeds[i];
        const bool hero = strcmp(breed->name, "hero") == 0;
        /* What the companion does must tell the player nothing of the tiles ahead. */
        const bool seen = hero || strcmp(breed->name, "companion") == 0;
        /* The ghost shares the hero's. */
        if (!hero && (breed->habit != MODEL_SCHEMES || !can_walk(&breed->mover) ||
                      strcmp(breed->name, "ghost") == 0)) {
            continue;
        }
        legs_graph *graph = &legs->graphs[legs->graph_count];
        *graph = (legs_graph){breed->mover, minds, i, seen};
        const lam_jumping_def def = {breed->name, def_of(legs, graph), recall, FOE_BUDGET};
        if (lam_world_pass_error(minds->world, lam_jumping_add(minds->world, &def), error) !=
            LAM_OK) {
            return false;
        }
        graph->jumps = lam_jumping_graph(minds->world, breed->name);
        legs->graph_count++;
    }
    return true;
}

static lam_status observe(assembly *minds) {
    legs_state *legs = legs_of(minds);
    take_movers(legs);
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < legs->graph_count; i++) {
        status = fit_graph(legs, &legs->graphs[i]);
    }
    for (uint32_t seen = 0; status == LAM_OK && seen < 2; seen++) {
        status = watch_tiles(legs, seen);
        watch_ledges(legs, seen);
    }
    /* The bot searches the hero's graph itself, so no jumper asks for that to be mended. */
    lam_jumps *hero = lam_jumping_graph(minds->world, "hero");
    const lam_vec2 at = minds->seen.hero->body.position;
    const lam_jump_work work = {HERO_BUDGET, cell_at(at.x, at.y)};
    lam_error error;
    if (status == LAM_OK && hero && lam_jumps_mend(hero, &work, &error) != LAM_OK) {
        status = lam_world_report(minds->world, error.status, "%s", error.message);
    }
    return status;
}

const lam_jumps *legs_seen(const assembly *minds) {
    return lam_jumping_graph(minds->world, "hero");
}

/* Only the links from just round the hero, or from under his jump: a whole screen's are a tangle.
 */
static void draw(const assembly *minds, const lam_draw *canvas) {
    const lam_vec2 at = minds->seen.hero->body.position;
    lam_jump_place place;
    if (lam_jumps_beneath(legs_seen(minds), at, &place)) {
        const lam_vec2 round = {1.5f, 0.5f};
        lam_jumps_draw(legs_seen(minds), lam_vec2_subtract(place.position, round),
                       lam_vec2_add(place.position, round), canvas);
    }
}

const minds_part legs_part = {.wire = wire, .load = load, .observe = observe, .draw = draw};
