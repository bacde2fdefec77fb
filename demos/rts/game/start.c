/* How a match begins: two towns among the map's deposits and beasts, or two armies. */
#include "state.h"

#include <stdlib.h>

enum {
    FIELD_COLUMNS = 128,
    FIELD_ROWS = 96,
    URGE_TICKS = 2 * MODEL_TICK_RATE,
};

static const float ARMY_BREADTH = 3; /* against its depth */

static lam_vec2 start_of(const game_session *game, uint32_t side) {
    return game->level->map.sites[(side + game->state->progress.start) % GAME_PLAYERS].position;
}

/* ---- A skirmish ---- */

static void add_wild(game_session *game, const level_spawn *spawn) {
    game_thing *thing = things_place(game, GAME_WILD, spawn->kind, spawn->position);
    if (thing && kind_of(game, thing)->class_of == MODEL_DEPOSIT) {
        thing->amount = spawn->amount ? spawn->amount : thing->amount;
        for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
            game_side *own = &game->state->sides[side];
            own->memories[own->memory_count++] = *thing;
        }
    }
}

static lam_vec2 nearest_deposit(const game_session *game, lam_vec2 place) {
    const game_thing *best = NULL;
    EACH_THING (thing, &game->state->sides[GAME_WILD]) {
        if (kind_of(game, thing)->class_of == MODEL_DEPOSIT &&
            (!best ||
             distance_squared(thing->position, place) < distance_squared(best->position, place))) {
            best = thing;
        }
    }
    return best ? best->position : place;
}

static bool found_town(game_session *game, uint32_t side, lam_error *error) {
    const game_start_tuning *tuning = &game->tuning.start;
    const lam_vec2 start = start_of(game, side);
    const game_thing *base =
        things_place(game, side, (uint32_t)model_base_kind(&game->rules), start);
    if (!base) {
        lam_error_set(error, LAM_INVALID, "there is no room for a base at the start (%g, %g)",
                      (double)start.x, (double)start.y);
        return false;
    }
    for (uint32_t i = 0; i < tuning->workers; i++) {
        game_thing *worker =
            things_add(game, side, (uint32_t)model_worker_kind(&game->rules), start);
        ground_set_down(game, worker, model_plot_at(kind_of(game, base), base->position),
                        nearest_deposit(game, start));
        orders_start_trail(game, worker);
    }
    game_stock *stock = &game->state->sides[side].account.stock;
    stock->resources[MODEL_ORE] = tuning->ore;
    stock->resources[MODEL_TIMBER] = tuning->timber;
    return true;
}

/* ---- A battle ---- */

typedef struct post {
    float key;
    uint32_t tile;
    lam_vec2 position;
} post;

static int by_key(const void *first, const void *second) {
    const post *left = first, *right = second;
    return left->key != right->key ? (left->key < right->key ? -1 : 1)
                                   : (left->tile > right->tile) - (left->tile < right->tile);
}

/* The open tiles on a side's half that can be reached from its start; a broad block comes first. */
static uint32_t list_posts(const game_session *game, uint32_t side, lam_vec2 ahead, post *posts) {
    const game_ground *ground = &game->ground;
    const lam_vec2 start = start_of(game, side), other = start_of(game, 1 - side);
    uint32_t count = 0;
    for (int32_t row = 0; row < game->level->map.rows; row++) {
        for (int32_t column = 0; column < game->level->map.columns; column++) {
            const uint32_t tile = ground_index(ground, column, row);
            const lam_vec2 center = {(float)column + 0.5f, (float)row + 0.5f};
            const lam_vec2 off = lam_vec2_subtract(center, start);
            if (!ground->solid[tile] &&
                ground->lands[tile] == ground->lands[ground_index_at(ground, start)] &&
                distance_squared(center, start) < distance_squared(center, other)) {
                posts[count++] = (post){lam_max(fabsf(lam_vec2_dot(off, ahead)) * ARMY_BREADTH,
                                                fabsf(lam_vec2_cross(off, ahead))),
                                        tile, center};
            }
        }
    }
    qsort(posts, count, sizeof *posts, by_key);
    return count;
}

static float army_share(const model_kind *kind) {
    const bool serves = kind->class_of == MODEL_UNIT && kind->weapon.damage > 0 && kind->load == 0;
    return serves ? 1 / (float)(1 + price_of(&kind->recipe)) : 0;
}

/* Each armed kind gets the same worth of the army, in ranks, in the order of the kinds. */
static uint32_t kind_at_depth(const model_rules *rules, float depth) {
    uint32_t chosen = (uint32_t)model_worker_kind(rules);
    float total = 0;
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        total += army_share(&rules->kinds[kind]);
    }
    float left = depth * total;
    for (uint32_t kind = 0; kind < rules->kind_count && left >= 0; kind++) {
        chosen = army_share(&rules->kinds[kind]) > 0 ? kind : chosen;
        left -= army_share(&rules->kinds[kind]);
    }
    return chosen;
}

static bool muster(game_session *game, uint32_t side, post *posts, lam_error *error) {
    const uint32_t count = game->tuning.battle.units;
    const lam_vec2 ahead =
        lam_vec2_normalize(lam_vec2_subtract(start_of(game, 1 - side), start_of(game, side)));
    const uint32_t room = list_posts(game, side, ahead, posts);
    if (room < count) {
        lam_error_set(error, LAM_LIMIT, "battle.units is %u, but half of this map holds only %u",
                      count, room);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        posts[i].key = -lam_vec2_dot(posts[i].position, ahead);
    }
    qsort(posts, count, sizeof *posts, by_key);
    lam_random random = {game->state->sides[side].account.random};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t kind = kind_at_depth(&game->rules, ((float)i + 0.5f) / (float)count);
        const float play = 0.5f - game->rules.kinds[kind].radius;
        posts[i].position.x += lam_random_range(&random, -play, play);
        posts[i].position.y += lam_random_range(&random, -play, play);
        things_add(game, side, kind, posts[i].position)->heading = lam_vec2_angle(ahead);
    }
    return true;
}

static bool is_idle(const game_session *game, const game_thing *thing) {
    return kind_of(game, thing)->class_of == MODEL_UNIT && inner_of(game, thing)->order_count == 0;
}

/* They all go for one enemy, the nearest to their middle, so that they can share a path. */
static void urge_side(game_session *game, uint32_t side) {
    game_side *own = &game->state->sides[side];
    lam_vec2 sum = {0, 0};
    float idle = 0;
    EACH_THING (unit, own) {
        if (is_idle(game, unit)) {
            sum = lam_vec2_add(sum, unit->position);
            idle++;
        }
    }
    const lam_vec2 middle = lam_vec2_scale(sum, 1 / lam_max(idle, 1));
    const game_thing *quarry = NULL;
    EACH_THING (enemy, &game->state->sides[1 - side]) {
        if (!quarry || distance_squared(enemy->position, middle) <
                           distance_squared(quarry->position, middle)) {
            quarry = enemy;
        }
    }
    if (!quarry) {
        return;
    }
    const uint32_t tick = game->state->progress.tick;
    const game_order order = {GAME_ATTACK_MOVE,
                              .position = tick == 0 ? start_of(game, 1 - side) : quarry->position,
                              .number = UINT32_MAX - tick};
    EACH_THING (unit, own) {
        if (is_idle(game, unit)) {
            orders_give(game, unit, &order, false);
        }
    }
}

void start_urge(game_session *game) {
    const game_progress *progress = &game->state->progress;
    if (progress->scenario == GAME_BATTLE && !progress->bare && progress->tick % URGE_TICKS == 0) {
        urge_side(game, 0);
        urge_side(game, 1);
    }
}

static bool start_battle(game_session *game, lam_error *error) {
    post *posts = lam_allocate(&game->allocator, game->ground.tile_count, sizeof *posts);
    if (!posts) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for the armies");
        return false;
    }
    const bool ready = muster(game, 0, posts, error) && muster(game, 1, posts, error);
    lam_release(&game->allocator, posts, game->ground.tile_count, sizeof *posts);
    return ready;
}

const game_level *game_battlefield(void) {
    static const uint8_t grass[FIELD_COLUMNS * FIELD_ROWS] = {MODEL_GRASS};
    static const model_site starts[] = {{{FIELD_COLUMNS / 2.0f - 22, FIELD_ROWS / 2.0f}, true},
                                        {{FIELD_COLUMNS / 2.0f + 22, FIELD_ROWS / 2.0f}, true}};
    static const game_level field = {
        "The Field", {FIELD_COLUMNS, FIELD_ROWS, grass, starts, LAM_COUNT(starts)}, .scale = 1};
    return &field;
}

bool start_match(game_session *game, lam_error *error) {
    const game_progress *progress = &game->state->progress;
    for (uint32_t i = 0; i < game->level->spawn_count; i++) {
        add_wild(game, &game->level->spawns[i]);
    }
    if (progress->bare) {
        return true;
    }
    return progress->scenario == GAME_BATTLE
               ? start_battle(game, error)
               : found_town(game, 0, error) && found_town(game, 1, error);
}
