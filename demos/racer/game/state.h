/* A session's insides, and the parts of a tick. Only game/ includes it. */
#ifndef RACER_GAME_STATE_H
#define RACER_GAME_STATE_H

#include "game.h"

enum {
    GAME_PAIRS = GAME_MAX_CARS * (GAME_MAX_CARS - 1) / 2,
    GAME_POSTS_A_LAP = 32, /* timing posts, at which gaps are taken */
    GAME_POSTS = 4 * GAME_POSTS_A_LAP,
};

/* No car goes or spins faster, whatever hits it. */
#define GAME_FASTEST 120.0f
#define GAME_FASTEST_SPIN 15.0f

/* What the officials keep on a car, beside what all can see. */
typedef struct game_record {
    uint32_t seat;  /* in the field: its team times GAME_TEAM_SEATS, plus its driver */
    int32_t turns;  /* crossings of the line, less those made backward; -1 on the grid */
    uint32_t posts; /* that it has passed */
    float sector_began;
    float gained;       /* metres, by this trip over the grass */
    bool cut;           /* so this lap sets no record */
    uint32_t rejoining; /* ticks for which its visit to the pits still explains a change of place */
    uint32_t scraped;   /* ticks until a scrape makes another event */
} game_record;

typedef struct game_pair {
    bool first_leads; /* as last settled; the first is the car with the lower index */
    uint8_t changed;  /* ticks for which it has been otherwise */
    uint8_t touched;  /* ticks until another contact counts */
} game_pair;

/* Times are on the race's clock. A dry race has one of no strength. */
typedef struct game_shower {
    float begins, ends, strength;
} game_shower;

typedef struct game_progress {
    uint64_t tick;
    uint64_t racing_ticks;
    game_phase phase;
    uint32_t lights;
    uint32_t until_light; /* ticks until the next, or until they go out */
    float last_light;     /* how long it stays, as a multiple of the others */
    float closes;         /* when the race ends, whoever is still out */
    game_shower shower;
    float wetness;
    game_tally tally;
    uint32_t posts;               /* that the leader has passed */
    float post_times[GAME_POSTS]; /* when, for the latest of them */
} game_progress;

typedef struct game_state {
    game_progress progress;
    game_car cars[GAME_MAX_CARS];
    game_record records[GAME_MAX_CARS];
    uint32_t order[GAME_MAX_CARS];
    game_pair pairs[GAME_PAIRS];
    game_event events[GAME_MAX_EVENTS];
    uint32_t event_count;
} game_state;

/* A copy of one driver's part of the field. The entry's texts point into it. */
typedef struct game_seat {
    game_entry entry;
    char driver[GAME_NAME_LENGTH + 1], mind[GAME_NAME_LENGTH + 1];
    char make[GAME_NAME_LENGTH + 1], team[GAME_NAME_LENGTH + 1];
} game_seat;

struct game_session {
    lam_allocator allocator;
    const game_circuit *circuit;
    float length; /* of a lap */
    uint32_t car_count, laps;
    bool trial;
    game_tuning tuning;
    game_seat seats[GAME_MAX_CARS];
    game_entry entries[GAME_MAX_CARS];
    game_state state;
    struct physics *physics;
};

static inline uint32_t game_ticks_in(float seconds) {
    return (uint32_t)(seconds * MODEL_TICK_RATE + 0.5f);
}

static inline float game_clock(const game_session *game) {
    return (float)((double)game->state.progress.racing_ticks / MODEL_TICK_RATE);
}

static inline bool game_has_finished(const game_car *car) {
    return car->timing.finished > 0;
}

/* Where a pair lies in the state. `first` is below `second`. */
static inline uint32_t game_pair_index(uint32_t first, uint32_t second) {
    return second * (second - 1) / 2 + first;
}

/* Each adds an event, if there is room. The second places it at the car. */
void game_report_at(game_session *game, game_event event);
void game_report(game_session *game, game_event_kind kind, uint32_t car, uint32_t other,
                 float amount);

/* ---- field.c ---- */

void field_copy(const game_field *field, game_seat seats[GAME_MAX_CARS]);

/* ---- grid.c ---- */

/* Chooses who races, and stands them on the grid. False on failure. */
bool grid_form(game_session *game, uint64_t seed, lam_error *error);

/* Fills in the entries, from the seats that the cars have. */
void grid_enter(game_session *game);
void grid_run_lights(game_session *game);

/* ---- weather.c ---- */

void weather_plan(game_session *game, game_weather weather, uint64_t seed);
float weather_rain(const game_session *game, float seconds_ahead);
void weather_update(game_session *game);

/* ---- driving.c ---- */

/* What the controls, the road and the air do to a car in this tick. It wears the tyres. */
lam_car_forces driving_push(game_session *game, uint32_t index, lam_car_controls levers);

/* Takes each car's surface, grip and shelter from where it now is. */
void driving_survey(game_session *game);

/* ---- pits.c ---- */

void pits_update(game_session *game, uint32_t index, game_tyres wanted);

/* The most that the car's limiter now allows. */
float pits_speed_limit(const game_session *game, uint32_t index);

/* ---- timing.c ---- */

/* Sets where a car is, and the laps that it has done, without timing anything. */
void timing_place(game_session *game, uint32_t index, float distance);

/* Follows the cars through a tick, and then settles places and flags. */
void timing_update(game_session *game);
void timing_rank(game_session *game);

/* ---- tally.c ---- */

void tally_update(game_session *game);

/* Takes a car's place as it stands, so that it came by no pass. */
void tally_settle(game_session *game, uint32_t index);

/* ---- save.c ---- */

/* Whether a car could be moving so. Chipmunk would abort on some that it could not. */
bool game_is_possible(const lam_car_motion *motion);

#endif
