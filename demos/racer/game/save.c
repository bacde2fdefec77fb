/* Hashing, saving and loading, through field tables. */
#include "physics.h"

_Static_assert(sizeof(game_phase) == sizeof(uint32_t), "the tables hold enums as uint32_t");

#define FURTHEST 1e8f /* metres from the origin */

static const lam_field motion_fields[] = {
    LAM_FIELD(lam_car_motion, position, LAM_VEC2), LAM_FIELD(lam_car_motion, velocity, LAM_VEC2),
    LAM_FIELD(lam_car_motion, heading, LAM_FLOAT), LAM_FIELD(lam_car_motion, spin, LAM_FLOAT),
    LAM_FIELD(lam_car_motion, wheel, LAM_FLOAT),
};
static const lam_table motion_table = LAM_TABLE(lam_car_motion, motion_fields);

static const lam_field lever_fields[] = {
    LAM_FIELD(lam_car_controls, steer, LAM_FLOAT),
    LAM_FIELD(lam_car_controls, throttle, LAM_FLOAT),
    LAM_FIELD(lam_car_controls, buttons, LAM_UINT32),
};
static const lam_table lever_table = LAM_TABLE(lam_car_controls, lever_fields);

static const lam_field spot_fields[] = {
    LAM_FIELD(lam_racetrack_spot, along, LAM_FLOAT),
    LAM_FIELD(lam_racetrack_spot, across, LAM_FLOAT),
};
static const lam_table spot_table = LAM_TABLE(lam_racetrack_spot, spot_fields);

static const lam_field timing_fields[] = {
    LAM_FIELD(game_timing, laps, LAM_UINT32),        LAM_FIELD(game_timing, sector, LAM_UINT32),
    LAM_FIELD(game_timing, lap_began, LAM_FLOAT),    LAM_FIELD(game_timing, last_lap, LAM_FLOAT),
    LAM_FIELD(game_timing, best_lap, LAM_FLOAT),     LAM_FIELD(game_timing, sectors, LAM_FLOAT),
    LAM_FIELD(game_timing, best_sectors, LAM_FLOAT), LAM_FIELD(game_timing, gap, LAM_FLOAT),
    LAM_FIELD(game_timing, finished, LAM_FLOAT),
};
static const lam_table timing_table = LAM_TABLE(game_timing, timing_fields);

static const lam_field car_fields[] = {
    LAM_FIELD_STRUCT(game_car, motion, &motion_table),
    LAM_FIELD_STRUCT(game_car, levers, &lever_table),
    LAM_FIELD_STRUCT(game_car, spot, &spot_table),
    LAM_FIELD(game_car, distance, LAM_FLOAT),
    LAM_FIELD(game_car, place, LAM_UINT32),
    LAM_FIELD(game_car, grid_place, LAM_UINT32),
    LAM_FIELD_STRUCT(game_car, timing, &timing_table),
    LAM_FIELD(game_car, surface, LAM_UINT32),
    LAM_FIELD(game_car, front_slip, LAM_FLOAT),
    LAM_FIELD(game_car, rear_slip, LAM_FLOAT),
    LAM_FIELD(game_car, shelter, LAM_FLOAT),
    LAM_FIELD(game_car, tyres, LAM_UINT32),
    LAM_FIELD(game_car, wear, LAM_FLOAT),
    LAM_FIELD(game_car, grip, LAM_FLOAT),
    LAM_FIELD(game_car, pit, LAM_UINT32),
    LAM_FIELD(game_car, service_left, LAM_FLOAT),
    LAM_FIELD(game_car, stops, LAM_UINT32),
    LAM_FIELD(game_car, penalty, LAM_FLOAT),
    LAM_FIELD(game_car, blue_flag, LAM_BOOL),
    LAM_FIELD(game_car, overtakes, LAM_UINT32),
    LAM_FIELD(game_car, contacts, LAM_UINT32),
};
static const lam_table car_table = LAM_TABLE(game_car, car_fields);

static const lam_field record_fields[] = {
    LAM_FIELD(game_record, seat, LAM_UINT32),      LAM_FIELD(game_record, turns, LAM_INT),
    LAM_FIELD(game_record, posts, LAM_UINT32),     LAM_FIELD(game_record, sector_began, LAM_FLOAT),
    LAM_FIELD(game_record, gained, LAM_FLOAT),     LAM_FIELD(game_record, cut, LAM_BOOL),
    LAM_FIELD(game_record, rejoining, LAM_UINT32), LAM_FIELD(game_record, scraped, LAM_UINT32),
};
static const lam_table record_table = LAM_TABLE(game_record, record_fields);

static const lam_field pair_fields[] = {
    LAM_FIELD(game_pair, first_leads, LAM_BOOL),
    LAM_FIELD(game_pair, changed, LAM_UINT8),
    LAM_FIELD(game_pair, touched, LAM_UINT8),
};
static const lam_table pair_table = LAM_TABLE(game_pair, pair_fields);

static const lam_field event_fields[] = {
    LAM_FIELD(game_event, kind, LAM_UINT32),  LAM_FIELD(game_event, car, LAM_UINT32),
    LAM_FIELD(game_event, other, LAM_UINT32), LAM_FIELD(game_event, position, LAM_VEC2),
    LAM_FIELD(game_event, amount, LAM_FLOAT),
};
static const lam_table event_table = LAM_TABLE(game_event, event_fields);

static const lam_field shower_fields[] = {
    LAM_FIELD(game_shower, begins, LAM_FLOAT),
    LAM_FIELD(game_shower, ends, LAM_FLOAT),
    LAM_FIELD(game_shower, strength, LAM_FLOAT),
};
static const lam_table shower_table = LAM_TABLE(game_shower, shower_fields);

static const lam_field tally_fields[] = {
    LAM_FIELD(game_tally, finished, LAM_UINT32),  LAM_FIELD(game_tally, best_lap, LAM_FLOAT),
    LAM_FIELD(game_tally, overtakes, LAM_UINT32), LAM_FIELD(game_tally, contacts, LAM_UINT32),
    LAM_FIELD(game_tally, stops, LAM_UINT32),     LAM_FIELD(game_tally, over, LAM_BOOL),
};
static const lam_table tally_table = LAM_TABLE(game_tally, tally_fields);

static const lam_field progress_fields[] = {
    LAM_FIELD(game_progress, tick, LAM_UINT64),
    LAM_FIELD(game_progress, racing_ticks, LAM_UINT64),
    LAM_FIELD(game_progress, phase, LAM_UINT32),
    LAM_FIELD(game_progress, lights, LAM_UINT32),
    LAM_FIELD(game_progress, until_light, LAM_UINT32),
    LAM_FIELD(game_progress, last_light, LAM_FLOAT),
    LAM_FIELD(game_progress, closes, LAM_FLOAT),
    LAM_FIELD_STRUCT(game_progress, shower, &shower_table),
    LAM_FIELD(game_progress, wetness, LAM_FLOAT),
    LAM_FIELD_STRUCT(game_progress, tally, &tally_table),
    LAM_FIELD(game_progress, posts, LAM_UINT32),
    LAM_FIELD(game_progress, post_times, LAM_FLOAT),
};
static const lam_table progress_table = LAM_TABLE(game_progress, progress_fields);

static void transfer(const game_session *game, game_state *state, lam_archive *archive) {
    const uint32_t count = game->car_count;
    const uint32_t saved_count = lam_archive_count(archive, count, GAME_MAX_CARS);
    if (saved_count != count) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the save has %u cars, but this race has %u",
                         (unsigned)saved_count, (unsigned)count);
    }
    lam_archive_values(archive, &progress_table, &state->progress, 1);
    lam_archive_values(archive, &car_table, state->cars, count);
    lam_archive_values(archive, &record_table, state->records, count);
    lam_archive_values(archive, lam_type_table(LAM_UINT32), state->order, count);
    lam_archive_values(archive, &pair_table, state->pairs, game_pair_index(0, count));
    state->event_count = lam_archive_count(archive, state->event_count, GAME_MAX_EVENTS);
    lam_archive_values(archive, &event_table, state->events, state->event_count);
}

static bool is_within(float value, float least, float most) {
    return value >= least && value <= most;
}

bool game_is_possible(const lam_car_motion *motion) {
    return lam_vec2_length(motion->position) <= FURTHEST &&
           lam_vec2_length(motion->velocity) <= GAME_FASTEST + 1 &&
           fabsf(motion->spin) <= GAME_FASTEST_SPIN && fabsf(motion->wheel) <= LAM_PI &&
           isfinite(motion->heading);
}

static bool is_car_possible(const game_session *game, const game_state *state, uint32_t index) {
    const game_car *car = &state->cars[index];
    const game_record *record = &state->records[index];
    const float most_laps = 2 * GAME_MAX_LAPS;
    const bool unfinished = !game_has_finished(car) && state->progress.phase != GAME_OVER;
    return !lam_table_find_non_finite(&car_table, car) &&
           !lam_table_find_non_finite(&record_table, record) && game_is_possible(&car->motion) &&
           is_within(car->spot.along, 0, game->length) && car->place >= 1 &&
           car->place <= game->car_count && state->order[car->place - 1] == index &&
           car->timing.sector < CIRCUIT_SECTORS && car->timing.laps <= GAME_MAX_LAPS + 1 &&
           car->surface < MODEL_SURFACES && car->tyres < GAME_TYRE_KINDS &&
           is_within(car->wear, 0, 1) && is_within(car->grip, 0.01f, 1.01f) &&
           is_within(car->shelter, 0, 1) && car->penalty >= 0 && car->pit <= GAME_PIT_OUT &&
           (car->pit == GAME_ON_TRACK || game->circuit->pits.lane) &&
           record->seat < GAME_MAX_CARS && record->posts <= state->progress.posts &&
           is_within((float)record->turns, -1e6f, unfinished ? most_laps : 1e6f);
}

static bool is_state_possible(const game_session *game, const game_state *state) {
    const game_progress *progress = &state->progress;
    bool possible = !lam_table_find_non_finite(&progress_table, progress) &&
                    progress->phase <= GAME_OVER && progress->lights <= GAME_LIGHTS &&
                    progress->tally.over == (progress->phase == GAME_OVER) &&
                    is_within(progress->last_light, 1, 2) && is_within(progress->wetness, 0, 1) &&
                    is_within(progress->shower.strength, 0, 1) &&
                    progress->posts <= 2 * GAME_MAX_LAPS * GAME_POSTS_A_LAP;
    uint32_t finished = 0;
    for (uint32_t i = 0; i < game->car_count; i++) {
        possible = possible && is_car_possible(game, state, i);
        finished += game_has_finished(&state->cars[i]);
    }
    for (uint32_t i = 0; i < state->event_count; i++) {
        const game_event *event = &state->events[i];
        const uint32_t others =
            event->kind == GAME_EVENT_SECTOR ? (uint32_t)CIRCUIT_SECTORS : game->car_count;
        possible = possible && event->kind <= GAME_EVENT_FINISH && event->car < game->car_count &&
                   event->other < others && !lam_table_find_non_finite(&event_table, event);
    }
    return possible && finished == progress->tally.finished;
}

void game_transfer(game_session *game, lam_archive *archive) {
    if (!lam_archive_is_loading(archive)) {
        transfer(game, &game->state, archive);
        return;
    }
    game_state *loaded = lam_allocate(&game->allocator, 1, sizeof *loaded);
    if (!loaded) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "there is no memory to load the race");
        return;
    }
    transfer(game, loaded, archive);
    if (!is_state_possible(game, loaded)) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the save holds a state that the rules cannot reach");
    }
    if (lam_archive_is_ok(archive)) {
        game->state = *loaded;
        grid_enter(game);
        physics_rebuild(game->physics);
    }
    lam_release(&game->allocator, loaded, 1, sizeof *loaded);
}
