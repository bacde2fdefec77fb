/* Who races, in what order they start, and the lights. */
#include "state.h"

#include <lamina/base/random.h>

enum {
    GRID_STREAM = 1,
    FEWEST_WITH_MATES = 4, /* cars */
};

#define REFERENCE_MASS 1000.0f
#define PACE_SPACING 5.0f /* metres between the points of the line on which cars are compared */

typedef struct grid_rank {
    uint32_t index;
    float time;
} grid_rank;

static uint32_t cars_a_team(const game_session *game) {
    return game->car_count >= FEWEST_WITH_MATES ? GAME_TEAM_SEATS : 1;
}

void grid_enter(game_session *game) {
    const lam_car reference = {.limits = {.grip = 12, .drive = 6, .top_speed = 70}};
    for (uint32_t i = 0; i < game->car_count; i++) {
        game_entry *entry = &game->entries[i];
        *entry = game->seats[game->state.records[i].seat].entry;
        entry->team = i / cars_a_team(game);
        if (game->trial) {
            entry->make = "Reference";
            entry->car = lam_car_complete(&reference);
            entry->mass = REFERENCE_MASS;
            entry->appetite = 0;
        }
    }
}

/* Each seat's ideal lap of this circuit. They stay zero where there is nothing to compare. */
static bool time_seats(const game_session *game, float times[GAME_MAX_CARS], lam_error *error) {
    if (game->trial || game->car_count == 1) {
        return true;
    }
    const lam_raceline_def def = {game->circuit->track, .aim = LAM_RACELINE_SMOOTHEST,
                                  .spacing = PACE_SPACING, .allocator = game->allocator};
    lam_raceline *line = lam_raceline_create(&def, error);
    if (!line) {
        return false;
    }
    uint32_t count;
    lam_raceline_points(line, &count);
    float *speeds = lam_allocate(&game->allocator, count, sizeof *speeds);
    const bool timed = speeds != NULL;
    for (uint32_t i = 0; timed && i < GAME_MAX_CARS; i++) {
        const lam_car_limits *limits = &game->seats[i].entry.car.limits;
        times[i] = lam_raceline_profile(line, limits, (lam_surface){0}, speeds);
    }
    lam_release(&game->allocator, speeds, count, sizeof *speeds);
    lam_raceline_destroy(line);
    if (!timed) {
        lam_error_set(error, LAM_NO_MEMORY, "there is no memory to compare the cars");
    }
    return timed;
}

/* Slowest first, and equals by lot. */
static void sort(grid_rank *ranks, uint32_t count, lam_random *lot) {
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t other = lam_random_below(lot, i + 1);
        const grid_rank rank = ranks[i];
        ranks[i] = ranks[other];
        ranks[other] = rank;
    }
    for (uint32_t i = 1; i < count; i++) {
        const grid_rank rank = ranks[i];
        uint32_t at = i;
        for (; at > 0 && ranks[at - 1].time < rank.time; at--) {
            ranks[at] = ranks[at - 1];
        }
        ranks[at] = rank;
    }
}

/* The player's team always races. The others are cut into bands by pace, and one is drawn from each
 * band, so that every race has slow cars and fast ones. */
static void choose_seats(game_session *game, const float *times, lam_random *lot) {
    grid_rank rivals[GAME_MAX_TEAMS - 1];
    const uint32_t rival_count = LAM_COUNT(rivals);
    for (uint32_t i = 0; i < rival_count; i++) {
        const uint32_t first_seat = (i + 1) * GAME_TEAM_SEATS;
        rivals[i] = (grid_rank){first_seat, times[first_seat] + times[first_seat + 1]};
    }
    sort(rivals, rival_count, lot);
    const uint32_t size = cars_a_team(game);
    const uint32_t bands = (game->car_count - 1) / size;
    game_record *records = game->state.records;
    for (uint32_t i = 1; i < game->car_count; i++) {
        if (i % size != 0) {
            records[i].seat = records[i - 1].seat + 1;
        } else {
            const uint32_t from = (i / size - 1) * rival_count / bands;
            const uint32_t to = i / size * rival_count / bands;
            records[i].seat = rivals[from + lam_random_below(lot, to - from)].index;
        }
    }
}

static void line_up(game_session *game, const float *times, lam_random *lot) {
    game_state *state = &game->state;
    grid_rank ranks[GAME_MAX_CARS] = {0};
    for (uint32_t i = 0; i < game->car_count; i++) {
        ranks[i] = (grid_rank){i, times[state->records[i].seat]};
    }
    sort(ranks, game->car_count, lot);
    for (uint32_t i = 0; i < game->car_count; i++) {
        /* The player's car, however slow, starts in the back half, with rivals in sight. */
        if (ranks[i].index == 0 && i < game->car_count / 2) {
            ranks[i].index = ranks[i + 1].index;
            ranks[i + 1].index = 0;
        }
        const uint32_t index = ranks[i].index;
        const circuit_slot *slot = &game->circuit->grid[i];
        game_car *car = &state->cars[index];
        car->motion = (lam_car_motion){.position = slot->position, .heading = slot->heading};
        car->grid_place = car->place = i + 1;
        state->order[i] = index;
        timing_place(game, index,
                     lam_racetrack_wrap(game->circuit->track, slot->along) - game->length);
    }
}

bool grid_form(game_session *game, uint64_t seed, lam_error *error) {
    game_progress *progress = &game->state.progress;
    float times[GAME_MAX_CARS] = {0};
    if (!time_seats(game, times, error)) {
        return false;
    }
    lam_random lot = lam_random_make(seed, GRID_STREAM);
    choose_seats(game, times, &lot);
    grid_enter(game);
    line_up(game, times, &lot);
    const model_rules *rules = &game->tuning.model;
    const bool wets = model_tyre_grip(rules, GAME_WETS, 0, progress->wetness) >
                      model_tyre_grip(rules, GAME_SLICKS, 0, progress->wetness);
    for (uint32_t i = 0; i < game->car_count; i++) {
        game->state.cars[i].tyres = wets && progress->wetness > 0 ? GAME_WETS : GAME_SLICKS;
        tally_settle(game, i);
    }
    progress->until_light = game_ticks_in(game->tuning.race.light);
    progress->last_light = lam_random_range(&lot, 1, 2);
    return true;
}

void game_start_now(game_session *game) {
    game_progress *progress = &game->state.progress;
    if (progress->phase == GAME_GRID) {
        progress->phase = GAME_RACING;
        progress->lights = 0;
        progress->until_light = 0;
        progress->closes = game->tuning.race.abandon;
    }
}

void grid_run_lights(game_session *game) {
    game_progress *progress = &game->state.progress;
    if (progress->until_light > 1) {
        progress->until_light--;
    } else if (progress->lights == GAME_LIGHTS) {
        game_start_now(game);
        game_report(game, GAME_EVENT_START, 0, 0, 0);
    } else {
        const float wait = ++progress->lights == GAME_LIGHTS ? progress->last_light : 1;
        progress->until_light = game_ticks_in(wait * game->tuning.race.light);
        game_report(game, GAME_EVENT_LIGHT, 0, 0, (float)progress->lights);
    }
}
