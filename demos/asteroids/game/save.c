/* Hashing, saving and loading, through field tables. */
#include "physics.h"

_Static_assert(sizeof(game_kind) == sizeof(uint32_t), "the tables hold enums as uint32_t");

static const lam_field thing_fields[] = {
    LAM_FIELD(game_thing, id, LAM_UINT32),      LAM_FIELD(game_thing, kind, LAM_UINT32),
    LAM_FIELD(game_thing, variant, LAM_UINT32), LAM_FIELD(game_thing, size, LAM_UINT32),
    LAM_FIELD(game_thing, position, LAM_VEC2),  LAM_FIELD(game_thing, velocity, LAM_VEC2),
    LAM_FIELD(game_thing, heading, LAM_FLOAT),  LAM_FIELD(game_thing, radius, LAM_FLOAT),
    LAM_FIELD(game_thing, age, LAM_UINT32),     LAM_FIELD(game_thing, ticks_left, LAM_UINT32),
    LAM_FIELD(game_thing, reload, LAM_UINT32),
};
static const lam_table thing_table = LAM_TABLE(game_thing, thing_fields);

static const lam_field event_fields[] = {
    LAM_FIELD(game_event, kind, LAM_UINT32),
    LAM_FIELD_STRUCT(game_event, thing, &thing_table),
    LAM_FIELD(game_event, other, LAM_UINT32),
    LAM_FIELD(game_event, points, LAM_UINT32),
};
static const lam_table event_table = LAM_TABLE(game_event, event_fields);

static const lam_field tally_fields[] = {
    LAM_FIELD(game_tally, over, LAM_BOOL),     LAM_FIELD(game_tally, wave, LAM_UINT32),
    LAM_FIELD(game_tally, score, LAM_UINT32),  LAM_FIELD(game_tally, lives, LAM_UINT32),
    LAM_FIELD(game_tally, shots, LAM_UINT32),  LAM_FIELD(game_tally, hits, LAM_UINT32),
    LAM_FIELD(game_tally, deaths, LAM_UINT32),
};
static const lam_table tally_table = LAM_TABLE(game_tally, tally_fields);

static const lam_field progress_fields[] = {
    LAM_FIELD(game_progress, tick, LAM_UINT64),
    LAM_FIELD(game_progress, random, LAM_UINT64),
    LAM_FIELD_STRUCT(game_progress, tally, &tally_table),
    LAM_FIELD(game_progress, last_id, LAM_UINT32),
    LAM_FIELD(game_progress, invulnerable, LAM_UINT32),
    LAM_FIELD(game_progress, power, LAM_UINT32),
    LAM_FIELD(game_progress, power_left, LAM_UINT32),
    LAM_FIELD(game_progress, until_ship, LAM_UINT32),
    LAM_FIELD(game_progress, until_jump, LAM_UINT32),
    LAM_FIELD(game_progress, until_wave, LAM_UINT32),
    LAM_FIELD(game_progress, until_power_up, LAM_UINT32),
    LAM_FIELD(game_progress, until_saucer, LAM_UINT32),
    LAM_FIELD(game_progress, next_saucer, LAM_UINT32),
    LAM_FIELD(game_progress, held, LAM_BOOL),
};
static const lam_table progress_table = LAM_TABLE(game_progress, progress_fields);

static void transfer(game_state *state, lam_archive *archive) {
    lam_archive_values(archive, &progress_table, &state->progress, 1);
    state->thing_count = lam_archive_count(archive, state->thing_count, GAME_MAX_THINGS);
    lam_archive_values(archive, &thing_table, state->things, state->thing_count);
    state->event_count = lam_archive_count(archive, state->event_count, GAME_MAX_EVENTS);
    lam_archive_values(archive, &event_table, state->events, state->event_count);
}

/* Chipmunk aborts on a bad number, and kinds and variants index arrays. */
static bool is_possible(const game_thing *thing) {
    const bool alien = thing->kind == GAME_SAUCER || thing->kind == GAME_SAUCER_SHOT;
    const bool shot = thing->kind == GAME_SHOT || thing->kind == GAME_SAUCER_SHOT;
    const float fastest = (float)MODEL_HEIGHT * MODEL_TICK_RATE;
    return thing->kind < GAME_KINDS &&
           thing->variant < (alien ? (uint32_t)GAME_SAUCER_KINDS : (uint32_t)GAME_POWERS) &&
           !lam_table_find_non_finite(&thing_table, thing) &&
           (shot ? thing->radius == 0 : thing->radius > 0) && thing->radius < GAME_CLEARANCE &&
           lam_vec2_length(thing->velocity) < fastest &&
           (thing->kind != GAME_ROCK || (thing->size >= 1 && thing->size <= MODEL_LARGEST_ROCK));
}

static void check(const game_state *state, lam_archive *archive) {
    const game_progress *progress = &state->progress;
    bool possible = progress->power < GAME_POWERS && progress->next_saucer < GAME_SAUCER_KINDS;
    for (uint32_t i = 0; i < state->thing_count; i++) {
        possible = possible && is_possible(&state->things[i]) &&
                   (i == 0 || state->things[i - 1].id < state->things[i].id);
    }
    for (uint32_t i = 0; i < state->event_count; i++) {
        const game_thing *thing = &state->events[i].thing;
        possible = possible && (thing->id == 0 ? thing->variant == 0 : is_possible(thing));
    }
    if (!possible) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the save holds a state that the rules cannot reach");
    }
}

void game_transfer(game_session *game, lam_archive *archive) {
    if (!lam_archive_is_loading(archive)) {
        transfer(&game->state, archive);
        return;
    }
    game_state *loaded = lam_allocate(&game->allocator, 1, sizeof *loaded);
    if (!loaded) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "there is no memory to load the game");
        return;
    }
    transfer(loaded, archive);
    check(loaded, archive);
    if (lam_archive_is_ok(archive)) {
        physics_close(game);
        game->state = *loaded;
        physics_open(game);
    }
    lam_release(&game->allocator, loaded, 1, sizeof *loaded);
}
