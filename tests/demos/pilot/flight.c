#include "flight.h"

#include "support/harness.h"

static bool cast_at_planet(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    const flight *trip = user;
    const lam_plane endless = {0};
    const float share =
        lam_plane_time_to_impact(&endless, lam_vec2_subtract(trip->planet.position, from),
                                 lam_vec2_subtract(from, to), trip->planet.radius, 1);
    *hit = (lam_hit){share};
    return trip->planet.radius > 0 && share >= 0;
}

static void note_report(void *user, const lam_error *report) {
    flight *trip = user;
    trip->reports++;
    lam_report_print(NULL, report);
}

static void take_games_tuning(void *game, lam_draft *draft, void *tuning) {
    (void)draft;
    *(game_tuning *)tuning = *game_tuning_of(game);
}

lam_data *flight_load(assembly *minds, game_session *game, const char *brain, lam_error *error) {
    const documents_def def = {{assembly_world(minds)}, DATA_FOLDER, take_games_tuning, game};
    lam_data *files = documents_open(&def, error);
    if (files && !assembly_load(minds, files, DATA_FOLDER, brain, error)) {
        lam_data_destroy(files);
        return NULL;
    }
    return files;
}

void flight_begin(flight *trip, game_session *game, uint32_t threads) {
    flight_begin_as(trip, game, "layered", threads);
}

void flight_begin_as(flight *trip, game_session *game, const char *brain, uint32_t threads) {
    *trip = (flight){game, .planet = scene_first(game, GAME_PLANET)};
    const lam_world_def world = {.seed = 3,
                                 .walls = {.cast = cast_at_planet, .user = trip},
                                 .threads = threads,
                                 .on_report = note_report,
                                 .user = trip};
    trip->minds = assembly_create(&world, NULL);
    REQUIRE(trip->minds != NULL);
    trip->files = flight_load(trip->minds, game, brain, NULL);
    REQUIRE(trip->files != NULL);
}

void flight_end(flight *trip) {
    CHECK_INT(trip->reports, 0);
    lam_data_destroy(trip->files);
    assembly_destroy(trip->minds);
    game_destroy(trip->game);
}

static void tick(flight *trip, bool armed) {
    const game_observation seen = game_observe(trip->game);
    assembly_observe(trip->minds, &seen, NULL);
    assembly_think(trip->minds, &trip->seat, &trip->controls, NULL);
    game_ship_controls *ship = &trip->controls.ship;
    ship->fire = ship->fire && armed;
    game_step(trip->game, &trip->controls);
    trip->thrust_ticks += ship->thrust != 0;
    trip->swerve_ticks += fabsf(ship->thrust) > 0.5f && fabsf(ship->turn) > 0.5f;
    trip->assist_ticks += assembly_is_assisting(trip->minds);
    trip->jumps += scene_events(trip->game, GAME_EVENT_JUMPED, GAME_SHIP);
}

void flight_run(flight *trip, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        tick(trip, true);
    }
}

void flight_run_unarmed(flight *trip, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        tick(trip, false);
    }
}

uint32_t flight_clear(flight *trip, game_kind kind, uint32_t most) {
    uint32_t ticks = 0;
    for (; ticks < most && scene_count(trip->game, kind) > 0; ticks++) {
        tick(trip, true);
    }
    return ticks;
}

const char *flight_behavior(const flight *trip, game_kind kind) {
    return assembly_behavior(trip->minds, scene_first(trip->game, kind).id);
}

uint64_t flight_hash(const flight *trip) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    game_transfer(trip->game, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}
