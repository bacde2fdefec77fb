/* What a driver can see: the race as the last tick left it, and what happened in that tick. */
#ifndef RACER_GAME_OBSERVE_H
#define RACER_GAME_OBSERVE_H

#include "circuit.h"

enum {
    GAME_MAX_EVENTS = 128,
    GAME_MAX_LAPS = 200,
    GAME_LIGHTS = 5,
};

typedef enum game_phase {
    GAME_GRID, /* the cars are held until the lights go out */
    GAME_RACING,
    GAME_FLAG, /* the leader has finished */
    GAME_OVER,
} game_phase;

typedef enum game_pit_phase {
    GAME_ON_TRACK,
    GAME_PIT_IN,
    GAME_PIT_SERVICE, /* held in its box */
    GAME_PIT_OUT,
} game_pit_phase;

/* Who is in a car, and what it is. It stands for the whole race, but for edits to the files. */
typedef struct game_entry {
    const char *driver; /* the name on the timing screen */
    const char *mind;   /* the archetype's file in drivers/, less .yaml */
    const char *make;
    uint32_t number;
    uint32_t team;   /* from 0; it has at most two cars, and one box */
    uint32_t colour; /* 0xRRGGBB */
    lam_car car;     /* complete */
    float mass;
    float appetite; /* how fast it wears its tyres; 1 is usual */
    const char *team_name;
} game_entry;

/* Times are seconds, and 0 until there is one. */
typedef struct game_timing {
    uint32_t laps; /* completed */
    uint32_t sector;
    float lap_began; /* on the race's clock */
    float last_lap, best_lap;
    float sectors[CIRCUIT_SECTORS]; /* the latest of each */
    float best_sectors[CIRCUIT_SECTORS];
    float gap;      /* behind the leader */
    float finished; /* on the race's clock */
} game_timing;

typedef struct game_car {
    lam_car_motion motion;
    lam_car_controls levers; /* as applied */
    lam_racetrack_spot spot;
    float distance; /* raced, along the track; negative on the grid */
    uint32_t place; /* from 1 */
    uint32_t grid_place;
    game_timing timing;

    model_surface surface; /* under its middle */
    float front_slip, rear_slip;
    float shelter; /* from a slipstream */
    game_tyres tyres;
    float wear;
    float grip; /* model_tyre_grip() */

    game_pit_phase pit;
    float service_left; /* seconds */
    uint32_t stops;
    float penalty;  /* seconds still to spend at the pit lane's speed, for a short cut */
    bool blue_flag; /* a car that is a lap ahead is close behind */
    uint32_t overtakes, contacts;
} game_car;

typedef enum game_event_kind {
    GAME_EVENT_LIGHT,
    GAME_EVENT_START,
    GAME_EVENT_SECTOR, /* `other` is the sector that `car` has ended */
    GAME_EVENT_LAP,
    GAME_EVENT_PASS,    /* `car` has now held the place that it took from `other` for 3 s */
    GAME_EVENT_CONTACT, /* `car` and `other`; at most one a second for a pair */
    GAME_EVENT_BARRIER,
    GAME_EVENT_SERVICE, /* begins */
    GAME_EVENT_RELEASE,
    GAME_EVENT_FINISH,
} game_event_kind;

typedef struct game_event {
    game_event_kind kind;
    uint32_t car, other;
    lam_vec2 position;
    float amount; /* a time, or the speed of an impact */
} game_event;

/* The pointers are good until the next tick. */
typedef struct game_observation {
    uint64_t tick; /* how many have run */
    bool trial;
    game_phase phase;
    uint32_t lights; /* that are lit */
    float clock;     /* seconds since they went out */
    uint32_t laps;

    const game_circuit *circuit;
    uint32_t slick_count; /* of the circuit's, that are there: none in a trial */
    const model_rules *rules;
    float rain, wetness; /* in the air and on the road, 0 to 1 */
    float rain_ahead;    /* the forecast: `rain` in a minute */

    const game_entry *entries;
    const game_car *cars;  /* in the same order, which never changes */
    const uint32_t *order; /* indices, leader first */
    uint32_t car_count;
    uint32_t player; /* the index of the car that a human may drive */

    const game_event *events;
    uint32_t event_count;
} game_observation;

#endif
