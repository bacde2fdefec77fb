#include "outing.h"

#include "shell/file.h"

#include <stdio.h>
#include <string.h>

static const char TYPED[] = "typed.txt";

static lam_status load(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    const outing *trip = user;
    if (trip->def.rows && strcmp(path, TYPED) == 0) {
        lam_write_bytes(bytes, trip->def.rows, strlen(trip->def.rows));
        return LAM_OK;
    }
    const lam_loader disk = lam_data_disk();
    return disk.load(disk.user, path, bytes, error);
}

static void count_report(void *user, const lam_error *report) {
    ((outing *)user)->reports++;
    lam_report_print(NULL, report);
}

static uint32_t list_overrides(outing *trip) {
    static const lam_field fields[] = {
        LAM_FIELD(match_settings, tuning.enemies, LAM_UINT32),
        LAM_FIELD(match_settings, tuning.foe.sidestep, LAM_FLOAT),
        LAM_FIELD(match_settings, tuning.foe.spread, LAM_FLOAT),
        LAM_FIELD(match_settings, tuning.foe.posting, LAM_FLOAT),
        LAM_FIELD(match_settings, tuning.foe.feint, LAM_FLOAT),
    };
    uint32_t count = 0;
    for (uint32_t i = 0; i < LAM_COUNT(fields); i++) {
        if (i == 0 || (trip->def.forgoes >> (i - 1) & 1)) {
            trip->overrides[count++] = fields[i];
        }
    }
    if (trip->def.alone) {
        trip->overrides[count++] = (lam_field)LAM_FIELD(match_settings, tuning.companion, LAM_BOOL);
    }
    return count;
}

bool outing_open(outing *trip, const outing_def *def) {
    *trip = (outing){*def, {def->lives ? def->lives : 1, {def->cunning}}};
    const uint32_t override_count = list_overrides(trip);
    trip->start = (shell_start){
        def->seed,
        def->brain ? def->brain : "layered",
        def->rows ? TYPED : def->path,
        &trip->settings,
        {.seed = def->seed,
         .threads = def->threads,
         .allocator = def->allocator,
         .on_report = count_report,
         .user = trip},
        DATA_FOLDER,
        {load, trip},
        trip->overrides,
        override_count,
        .tuning_offset = offsetof(match_settings, tuning),
    };
    const int hushed = shell_stream_hush(stdout); /* Debian's Chipmunk prints a greeting */
    trip->match = match_functions().create(&trip->start, &trip->error);
    shell_stream_restore(stdout, hushed);
    if (trip->match) {
        trip->seen = game_observe(trip->match->game);
    }
    return trip->match != NULL;
}

static bool take_turn(outing *trip, bool human, match_controls controls) {
    const lam_status status =
        match_functions().step(trip->match, &(shell_turn){human, &controls}, &trip->error);
    trip->seen = game_observe(trip->match->game);
    return status == LAM_OK;
}

bool outing_step(outing *trip) {
    return take_turn(trip, false, (match_controls){0});
}

bool outing_press(outing *trip, match_controls human) {
    return take_turn(trip, true, human);
}

game_tally outing_play(outing *trip, float seconds) {
    const uint64_t end = trip->seen.tick + (uint64_t)(seconds * MODEL_TICK_RATE);
    while (trip->seen.phase != GAME_ENDED && trip->seen.tick < end && outing_step(trip)) {
    }
    return game_figures(trip->match->game);
}

void outing_close(outing *trip) {
    if (trip->match) {
        match_functions().destroy(trip->match);
    }
    trip->match = NULL;
}
