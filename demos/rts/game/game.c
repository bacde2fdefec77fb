/* A match from its start to its end: the order of a tick, the figures, and staged scenes. */
#include "physics.h"

static const uint32_t FIRST_SAMPLE_TICKS = 5 * MODEL_TICK_RATE;

/* ---- Figures ---- */

/* When the samples fill their room, every other one goes and they come half as often. */
static void take_sample(game_state *state) {
    game_progress *progress = &state->progress;
    if (progress->tick % progress->sample_ticks != 0) {
        return;
    }
    const bool is_full = progress->sample_count == GAME_MAX_SAMPLES;
    if (is_full) {
        progress->sample_count /= 2;
        progress->sample_ticks *= 2;
    }
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        game_side *own = &state->sides[side];
        for (size_t i = 0; is_full && i < progress->sample_count; i++) {
            own->samples[i] = own->samples[2 * i];
        }
        own->samples[progress->sample_count] = own->account.now;
    }
    progress->sample_count++;
}

static bool has_lost(const game_state *state, uint32_t side) {
    const game_account *account = &state->sides[side].account;
    const uint32_t left =
        state->progress.scenario == GAME_BATTLE ? account->units : account->vitals;
    return account->resigned || (left == 0 && !state->progress.bare);
}

static void judge(game_state *state) {
    static const game_winner winners[2][2] = {{GAME_UNDECIDED, GAME_SIDE_0},
                                              {GAME_SIDE_1, GAME_DRAWN}};
    if (state->progress.winner == GAME_UNDECIDED) {
        state->progress.winner = winners[has_lost(state, 0)][has_lost(state, 1)];
    }
}

game_tally game_figures(const game_session *game) {
    const game_progress *progress = &game->state->progress;
    game_tally tally = {(game_winner)progress->winner, .sample_count = progress->sample_count,
                        .sample_seconds = (float)progress->sample_ticks / MODEL_TICK_RATE};
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        const game_side *own = &game->state->sides[side];
        tally.sides[side] = (game_side_tally){
            .now = own->account.now,
            .samples = own->samples,
            .commands = own->account.commands,
            .commands_per_minute = own->account.busiest_minute,
            .orders_failed = own->account.orders_failed,
            .longest_stall = (float)own->account.longest_stall / MODEL_TICK_RATE,
            .resigned = own->account.resigned,
        };
    }
    return tally;
}

game_sight game_observe(const game_session *game, uint32_t side) {
    const game_state *state = game->state;
    const game_side *own = &state->sides[side];
    const bool plays = side < GAME_PLAYERS;
    return (game_sight){.side = side,
                        .start = (side + state->progress.start) % GAME_PLAYERS,
                        .tick = state->progress.tick,
                        .rules = &game->rules,
                        .map = &game->level->map,
                        .stock = own->account.stock,
                        .last_number = own->account.commands,
                        .own = own->things,
                        .inner = own->inner,
                        .slot_count = own->slot_count,
                        .others = own->others,
                        .other_count = own->other_count,
                        .memories = own->memories,
                        .memory_count = own->memory_count,
                        .shots = plays ? game->shots[side] : NULL,
                        .shot_count = plays ? game->shot_counts[side] : 0,
                        .events = own->events,
                        .event_count = own->event_count,
                        .fog = lam_fog_states(state->fog, side)};
}

/* ---- A tick ---- */

void game_step(game_session *game, const game_controls *controls) {
    game_state *state = game->state;
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        state->sides[side].event_count = 0;
    }
    deeds_run(game, controls);
    combat_fly(game);
    things_sweep(game);
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        works_run(game, side);
        commands_run(game, side, &controls->commands[side]);
    }
    things_sweep(game);
    start_urge(game);
    state->progress.tick++;
    sight_update(game, state->progress.tick % GAME_LOOK_TICKS == 0);
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        orders_review(game, side);
    }
    take_sample(state);
    judge(state);
}

/* ---- Making one ---- */

static void free_state(const game_session *game, game_state *state) {
    if (state) {
        lam_fog_destroy(state->fog);
        lam_release(&game->allocator, state, 1, sizeof *state);
    }
}

game_state *game_make_state(const game_session *game) {
    const lam_fog_def fog = {.team_count = GAME_PLAYERS,
                             .longest_range = MODEL_MAX_SIGHT,
                             .walls = game->blinds,
                             .allocator = game->allocator};
    game_state *state = lam_allocate(&game->allocator, 1, sizeof *state);
    if (state) {
        state->fog = lam_fog_create(&fog, NULL);
    }
    if (state && !state->fog) {
        free_state(game, state);
        return NULL;
    }
    return state;
}

void game_destroy(game_session *game) {
    if (game) {
        const lam_allocator allocator = game->allocator;
        physics_close(game);
        ground_close(game);
        free_state(game, game->state);
        free_state(game, game->spare);
        lam_grid_destroy(game->blinds);
        lam_release(&allocator, game, 1, sizeof *game);
    }
}

static bool blocks_sight(void *data, lam_cell cell) {
    return model_ground_at(&((const game_session *)data)->level->map, cell) >= MODEL_FOREST;
}

static bool equip(game_session *game) {
    const model_map *map = &game->level->map;
    game->blinds = lam_grid_create(
        &(lam_grid_def){map->columns, map->rows, .allocator = game->allocator}, NULL);
    if (!game->blinds) {
        return false;
    }
    lam_grid_fill(game->blinds, (lam_cell){0, 0}, (lam_cell){map->columns - 1, map->rows - 1},
                  blocks_sight, game);
    game->state = game_make_state(game);
    return game->state && ground_open(game) && physics_open(game);
}

static const char *fault_of(const game_def *def) {
    if (!def->tuning || !def->rules || !def->level) {
        return "a tuning, rules and a level";
    }
    const model_map *map = &def->level->map;
    if (map->columns < 1 || map->rows < 1 || map->columns > MODEL_MAX_SIDE ||
        map->rows > MODEL_MAX_SIDE) {
        return "a map of 1 to 256 tiles each way";
    }
    if (def->bare) {
        return NULL;
    }
    if (map->site_count < GAME_PLAYERS || !ground_holds(map, map->sites[0].position) ||
        !ground_holds(map, map->sites[1].position)) {
        return "two starts on its map";
    }
    return model_base_kind(def->rules) < 0 ? "a kind of base and a kind of worker" : NULL;
}

static void open_accounts(game_session *game, uint64_t seed) {
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        game_account *account = &game->state->sides[side].account;
        account->random = lam_random_make(seed, side).state;
        account->stock.commands = side < GAME_PLAYERS ? game->tuning.commands.burst : 0;
        account->credit = account->stock.commands * GAME_MINUTE;
        things_improve(game, side);
    }
}

static void settle(game_session *game) {
    things_sweep(game);
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        things_count(game, side);
    }
    sight_update(game, true);
}

game_session *game_create(const game_def *def, lam_error *error) {
    const char *lacking = fault_of(def);
    if (lacking) {
        lam_error_set(error, LAM_INVALID, "a match needs %s", lacking);
        return NULL;
    }
    game_session *game = lam_allocate(&def->allocator, 1, sizeof *game);
    if (game) {
        game->allocator = def->allocator;
        game->tuning = *def->tuning;
        game->rules = *def->rules;
        game->level = def->level;
    }
    if (!game || !equip(game)) {
        game_destroy(game);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a match");
        return NULL;
    }
    game->state->progress = (game_progress){.start = def->start % GAME_PLAYERS,
                                            .scenario = game->tuning.scenario,
                                            .sample_ticks = FIRST_SAMPLE_TICKS,
                                            .bare = def->bare};
    open_accounts(game, def->seed);
    if (!start_match(game, error)) {
        game_destroy(game);
        return NULL;
    }
    settle(game);
    take_sample(game->state);
    return game;
}

/* ---- Staging ---- */

uint32_t game_put(game_session *game, uint32_t side, uint32_t kind, lam_vec2 position) {
    const game_thing *thing = things_place(game, side, kind, position);
    settle(game);
    return thing ? thing->id : 0;
}

void game_remove(game_session *game, uint32_t id) {
    game_thing *thing = things_find(game->state, id);
    if (thing) {
        things_kill(game, thing, NULL, 0);
        settle(game);
    }
}

void game_set_health(game_session *game, uint32_t id, float health) {
    game_thing *thing = things_find(game->state, id);
    if (thing && health > 0) {
        thing->health = lam_min(health, kind_of(game, thing)->health);
        settle(game);
    } else {
        game_remove(game, id);
    }
}

void game_grant(game_session *game, uint32_t side, uint32_t ore, uint32_t timber,
                model_techs techs) {
    game_stock *stock = &game->state->sides[side].account.stock;
    stock->resources[MODEL_ORE] += ore;
    stock->resources[MODEL_TIMBER] += timber;
    stock->techs |= techs;
    things_improve(game, side);
    settle(game);
}
