/* One seeded race with no window, and what came of it. */
#ifndef BENCH_RACER_RACE_H
#define BENCH_RACER_RACE_H

#include "racer/game/game.h"

typedef struct race_def {
    const char *level;
    uint64_t seed;
    uint32_t cars, laps;
    game_weather weather;
    bool reversed;
    float width;     /* a factor on the track's; 1 */
    bool undefended; /* no driver defends */
    bool duels;      /* in place of races */
    bool contacts;   /* print the last moments before each */
    bool excursions; /* likewise */
    int32_t watched; /* a car to print four times a second, or -1 */
} race_def;

typedef struct race_result {
    uint32_t races, starters, finishers;
    uint32_t passes, contacts;
    uint32_t fought;     /* passes on a car that was racing on the road, after the first 10 s */
    uint32_t excursions; /* times that a car's centre left the road */
    double crawling;     /* car-seconds on the road below half the racing line's speed */
    double held;         /* car-seconds within a second of a rival ahead */
    double seconds;      /* the finishers' times, summed */
    uint64_t ticks;
    double processor; /* seconds, loading aside */
} race_result;

/* Adds to `result`. Prints the reason and returns false if the race cannot be played. */
bool race_play(const race_def *def, race_result *result);

/* Seconds that the quickest car takes to get clear ahead of each other team's, staged two at a time
 * at places round the lap, against a defender or not, summed. A duel lasts 60 s at most. */
typedef struct duel_result {
    uint32_t duels, contacts;
    double seconds;
} duel_result;

bool race_duel(const race_def *def, duel_result *result);

#endif
