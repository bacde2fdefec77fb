/* Hashing, saving and loading, through field tables. */
#include "physics.h"

#include <string.h>

static const lam_field progress_fields[] = {
    LAM_FIELD(game_progress, tick, LAM_UINT32),
    LAM_FIELD(game_progress, winner, LAM_UINT32),
    LAM_FIELD(game_progress, start, LAM_UINT32),
    LAM_FIELD(game_progress, scenario, LAM_UINT32),
    LAM_FIELD(game_progress, sample_count, LAM_UINT32),
    LAM_FIELD(game_progress, sample_ticks, LAM_UINT32),
    LAM_FIELD(game_progress, bare, LAM_BOOL),
};
static const lam_table progress_table = LAM_TABLE(game_progress, progress_fields);

static const lam_field sample_fields[] = {
    LAM_FIELD(game_sample, workers, LAM_UINT32),
    LAM_FIELD(game_sample, army, LAM_UINT32),
    LAM_FIELD(game_sample, gathered, LAM_UINT32),
    LAM_FIELD(game_sample, lost, LAM_UINT32),
};
static const lam_table sample_table = LAM_TABLE(game_sample, sample_fields);

static const lam_field account_fields[] = {
    LAM_FIELD_STRUCT(game_account, stock, &game_stock_table),
    LAM_FIELD_STRUCT(game_account, now, &sample_table),
    LAM_FIELD(game_account, random, LAM_UINT64),
    LAM_FIELD(game_account, credit, LAM_UINT32),
    LAM_FIELD(game_account, commands, LAM_UINT32),
    LAM_FIELD(game_account, busiest_minute, LAM_UINT32),
    LAM_FIELD(game_account, orders_failed, LAM_UINT32),
    LAM_FIELD(game_account, longest_stall, LAM_UINT32),
    LAM_FIELD(game_account, debt, LAM_FLOAT),
    LAM_FIELD(game_account, resigned, LAM_BOOL),
    LAM_FIELD(game_account, given, LAM_UINT8),
};
static const lam_table account_table = LAM_TABLE(game_account, account_fields);

static const lam_field secret_fields[] = {
    LAM_FIELD(game_secret, generation, LAM_UINT32),
    LAM_FIELD(game_secret, freed_at, LAM_UINT32),
    LAM_FIELD(game_secret, seen_by, LAM_UINT32),
    LAM_FIELD(game_secret, revealed_until, LAM_UINT32),
    LAM_FIELD(game_secret, rooted, LAM_UINT32),
    LAM_FIELD(game_secret, deposit, LAM_UINT32),
    LAM_FIELD(game_secret, knock, LAM_VEC2),
    LAM_FIELD(game_secret, is_reordered, LAM_BOOL),
};
static const lam_table secret_table = LAM_TABLE(game_secret, secret_fields);

/* Of its orders and works, only those in use are kept. */
static const lam_field inner_fields[] = {
    LAM_FIELD(game_inner, progress, LAM_FLOAT),
    LAM_FIELD(game_inner, reload, LAM_UINT32),
    LAM_FIELD(game_inner, shelter, LAM_UINT32),
    LAM_FIELD(game_inner, stalled, LAM_UINT32),
};
static const lam_table inner_table = LAM_TABLE(game_inner, inner_fields);

static const lam_field trail_fields[] = {
    LAM_FIELD(game_trail, crumbs, LAM_VEC2), LAM_FIELD(game_trail, fresh_until, LAM_UINT32),
    LAM_FIELD(game_trail, here, LAM_UINT32), LAM_FIELD(game_trail, rest, LAM_UINT32),
    LAM_FIELD(game_trail, goal, LAM_VEC2),
};
static const lam_table trail_table = LAM_TABLE(game_trail, trail_fields);

static const lam_field shot_fields[] = {
    LAM_FIELD(game_shot, id, LAM_UINT32),     LAM_FIELD(game_shot, kind, LAM_UINT32),
    LAM_FIELD(game_shot, side, LAM_UINT32),   LAM_FIELD(game_shot, position, LAM_VEC2),
    LAM_FIELD(game_shot, velocity, LAM_VEC2), LAM_FIELD(game_shot, flown, LAM_FLOAT),
};
static const lam_table shot_table = LAM_TABLE(game_shot, shot_fields);

static const lam_field blow_fields[] = {
    LAM_FIELD(game_blow, striker, LAM_UINT32),
    LAM_FIELD(game_blow, kind, LAM_UINT32),
    LAM_FIELD(game_blow, origin, LAM_VEC2),
};
static const lam_table blow_table = LAM_TABLE(game_blow, blow_fields);

static const lam_field missile_fields[] = {
    LAM_FIELD_STRUCT(game_missile, shot, &shot_table),
    LAM_FIELD_STRUCT(game_missile, blow, &blow_table),
    LAM_FIELD(game_missile, target, LAM_UINT32),
    LAM_FIELD(game_missile, aim, LAM_VEC2),
};
static const lam_table missile_table = LAM_TABLE(game_missile, missile_fields);

static void transfer_list(lam_archive *archive, const lam_table *table, void *items,
                          uint32_t *count, uint32_t most) {
    const uint32_t stored = lam_archive_count(archive, *count, most);
    if (lam_archive_is_loading(archive)) {
        *count = stored;
        memset(items, 0, (size_t)stored * table->size);
    }
    if (stored > 0) {
        lam_archive_values(archive, table, items, stored);
    }
}

static void transfer_side(const model_rules *rules, game_side *own, lam_archive *archive) {
    lam_archive_values(archive, &account_table, &own->account, 1);
    transfer_list(archive, &game_thing_table, own->things, &own->slot_count, GAME_MAX_SLOTS);
    lam_archive_values(archive, &secret_table, own->secrets, own->slot_count);
    EACH_THING (thing, own) {
        game_inner *inner = &own->inner[thing - own->things];
        const model_class class_of = rules->kinds[thing->kind % MODEL_MAX_KINDS].class_of;
        if (class_of == MODEL_UNIT || class_of == MODEL_BUILDING) {
            lam_archive_values(archive, &inner_table, inner, 1);
            transfer_list(archive, &game_order_table, inner->orders, &inner->order_count,
                          GAME_MAX_ORDERS);
        }
        if (class_of == MODEL_BUILDING) {
            transfer_list(archive, &game_work_table, inner->works, &inner->work_count,
                          GAME_MAX_WORKS);
        } else if (class_of == MODEL_UNIT) {
            lam_archive_values(archive, &trail_table, &own->trails[thing - own->things], 1);
        }
    }
    transfer_list(archive, &game_thing_table, own->memories, &own->memory_count, GAME_MAX_OTHERS);
    transfer_list(archive, &game_event_table, own->events, &own->event_count, GAME_MAX_EVENTS);
}

static void transfer(const game_session *game, game_state *state, lam_archive *archive) {
    lam_archive_values(archive, &progress_table, &state->progress, 1);
    if (state->progress.sample_count > GAME_MAX_SAMPLES) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the save has too many samples");
        return;
    }
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        transfer_side(&game->rules, &state->sides[side], archive);
        lam_archive_values(archive, &sample_table, state->sides[side].samples,
                           side < GAME_PLAYERS ? state->progress.sample_count : 0);
    }
    transfer_list(archive, &missile_table, state->missiles, &state->missile_count, GAME_MAX_SHOTS);
    lam_fog_transfer(state->fog, archive);
}

/* A save holds kinds and technologies by their indices, and fits only the map that it was made on.
 */
static void transfer_setting(const game_session *game, lam_archive *archive) {
    const model_map *map = &game->level->map;
    const model_rules *rules = &game->rules;
    const uint64_t land = lam_hash_bytes((uint64_t)map->columns, map->ground,
                                         (size_t)map->columns * (size_t)map->rows);
    uint64_t names = 0;
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        const model_kind *kind = &rules->kinds[i];
        names = lam_hash_bytes(names, kind->name, strlen(kind->name) + 1);
        names = lam_hash_uint64(lam_hash_uint64(names, kind->class_of), (uint64_t)kind->size);
    }
    for (uint32_t i = 0; i < rules->tech_count; i++) {
        names = lam_hash_bytes(names, rules->techs[i].name, strlen(rules->techs[i].name) + 1);
    }
    if (lam_archive_number(archive, land) != land) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the save is of another map");
    }
    if (lam_archive_number(archive, names) != names) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the save has other kinds or technologies");
    }
}

/* Only what was in use is cleared, as the shell loads a checkpoint every few seconds. */
static void wipe(game_state *state) {
    state->progress = (game_progress){0};
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        game_side *own = &state->sides[side];
        memset(own->things, 0, own->slot_count * sizeof *own->things);
        memset(own->secrets, 0, own->slot_count * sizeof *own->secrets);
        memset(own->inner, 0, own->slot_count * sizeof *own->inner);
        memset(own->trails, 0, own->slot_count * sizeof *own->trails);
        own->account = (game_account){0};
        own->slot_count = 0;
    }
}

static void adopt(game_session *game) {
    game_state *loaded = game->spare;
    game->spare = game->state;
    game->state = loaded;
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        game_account *account = &loaded->sides[side].account;
        for (uint32_t kind = 0; kind < game->rules.kind_count; kind++) {
            game->kinds[side][kind] = model_improved(&game->rules, kind, account->stock.techs);
        }
        for (uint32_t tick = 0; tick < GAME_MINUTE; tick++) {
            account->this_minute += account->given[tick];
        }
        things_count(game, side);
    }
    ground_rebuild(game);
    physics_rebuild(game);
    sight_list(game);
}

void game_transfer(game_session *game, lam_archive *archive) {
    if (archive->mode != LAM_ARCHIVE_HASH) {
        transfer_setting(game, archive);
    }
    if (!lam_archive_is_loading(archive)) {
        transfer(game, game->state, archive);
        return;
    }
    game->spare = game->spare ? game->spare : game_make_state(game);
    if (!game->spare) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "there is no memory to load the game");
        return;
    }
    wipe(game->spare);
    transfer(game, game->spare, archive);
    const char *fault = lam_archive_is_ok(archive) ? audit_state(game, game->spare) : NULL;
    if (fault) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the save holds %s that the rules cannot reach",
                         fault);
    }
    if (lam_archive_is_ok(archive)) {
        adopt(game);
    }
}
