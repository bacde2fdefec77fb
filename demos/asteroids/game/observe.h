/* What a player can see: the field as the last tick left it, and what happened in that tick. */
#ifndef ASTEROIDS_GAME_OBSERVE_H
#define ASTEROIDS_GAME_OBSERVE_H

#include "model.h"

enum {
    GAME_MAX_ROCKS = 540, /* the largest wave, wholly split */
    GAME_MAX_THINGS = 704,
    GAME_MAX_EVENTS = 256,
};

typedef enum game_kind {
    GAME_SHIP,
    GAME_ROCK,
    GAME_SHOT, /* the ship's */
    GAME_SAUCER,
    GAME_SAUCER_SHOT,
    GAME_POWER_UP,
    GAME_PLANET,
    GAME_KINDS
} game_kind;

/* What a power-up does to the gun, for a time. */
typedef enum game_power {
    GAME_POWER_NONE,
    GAME_POWER_RAPID,
    GAME_POWER_SPREAD,
    GAME_POWER_PIERCE,
    GAME_POWERS
} game_power;

typedef struct game_thing {
    uint32_t id; /* from 1, rising, never used again; the ship takes a new one with each life */
    game_kind kind;
    uint32_t variant; /* a game_saucer_kind for saucers and their shots; a game_power for power-ups
                         and the ship's shots */
    uint32_t size;    /* a rock's, 1 to 4; otherwise the hits that a saucer or a shot has left */
    lam_vec2 position, velocity;
    float heading;       /* the ship's nose, a saucer's gun, a shot's flight */
    float radius;        /* 0 for a shot */
    uint32_t age;        /* ticks since it appeared */
    uint32_t ticks_left; /* the moves left to a shot, a power-up or a saucer; 0 for no limit */
    uint32_t reload;     /* ticks until a ship's or saucer's gun has reloaded; 0 for this tick */
} game_thing;

typedef enum game_event_kind {
    GAME_EVENT_FIRED,     /* `thing` is the new shot, `other` its shooter */
    GAME_EVENT_DESTROYED, /* a rock, a saucer or the ship, by `other` */
    GAME_EVENT_DAMAGED,   /* a saucer that has hits left, by `other` */
    GAME_EVENT_BLOCKED,   /* a shot, by the planet */
    GAME_EVENT_BOUNCED,   /* off the planet */
    GAME_EVENT_EXPIRED,   /* a shot or a power-up ran out, or a saucer left */
    GAME_EVENT_APPEARED,  /* a ship, a saucer or a power-up */
    GAME_EVENT_COLLECTED, /* a power-up */
    GAME_EVENT_JUMPED,    /* the ship, as it was before hyperspace moved it */
    GAME_EVENT_WAVE,      /* this and the rest have no thing */
    GAME_EVENT_CLEARED,
    GAME_EVENT_EXTRA_LIFE,
    GAME_EVENT_GAME_OVER,
} game_event_kind;

typedef struct game_event {
    game_event_kind kind;
    game_thing thing; /* as it was at that moment */
    uint32_t other;   /* an id, or 0 */
    uint32_t points;
} game_event;

/* The pointers are good until the next tick. */
typedef struct game_observation {
    uint64_t tick; /* how many have run */
    bool gauntlet;
    uint32_t wave, score, lives;

    const game_thing *things; /* all that is on the field, by rising id */
    uint32_t thing_count;
    const game_event *events;
    uint32_t event_count;

    /* These lie among the things. Each is NULL while there is none. */
    const game_thing *ship;
    const game_thing *planet;
    const game_thing *saucers[GAME_SAUCER_KINDS];

    model_ship ship_model;
    model_saucer saucer_models[GAME_SAUCER_KINDS];
    model_gun gun; /* the ship's, with its power-up */
    game_power power;
    uint32_t power_ticks;        /* left to that power-up */
    uint32_t invulnerable_ticks; /* how many of the coming ticks cannot kill the ship */
    bool gun_ready;              /* `fire` would shoot in the coming tick */
    bool hyperspace_ready;       /* a jump lands at rest in a random place, which may not be safe */
} game_observation;

#endif
