/* What one side knows of the game as the last tick left it. */
#ifndef RTS_GAME_OBSERVE_H
#define RTS_GAME_OBSERVE_H

#include "controls.h"
#include "model.h"

/* What anybody can tell by looking. */
typedef struct game_thing {
    uint32_t id; /* 0 in a free slot */
    uint32_t kind;
    lam_vec2 position; /* its centre */
    lam_vec2 velocity;
    float heading;
    float health;
    float built;      /* 0 to 1; 1 for all but an unfinished building */
    uint32_t amount;  /* left in a deposit, or carried by a worker */
    uint32_t carries; /* a model_resource, if it has an amount */
    uint32_t act;     /* the game_act that it really did in the last tick */
} game_thing;

typedef struct game_work {
    uint32_t verb; /* GAME_TRAIN or GAME_RESEARCH */
    uint32_t kind;
} game_work;

/* What only a thing's own side knows of it. */
typedef struct game_inner {
    game_order orders[GAME_MAX_ORDERS]; /* the present one first. A building's one is its rally */
    uint32_t order_count;
    game_work works[GAME_MAX_WORKS];
    uint32_t work_count;
    float progress;   /* of the first work, or of a load: 0 to 1 */
    uint32_t reload;  /* ticks until it can strike */
    uint32_t shelter; /* the building that it is in, unseen and safe; or 0 */
    uint32_t stalled; /* ticks for which it has had an order and made no progress */
} game_inner;

typedef struct game_stock {
    uint32_t resources[MODEL_RESOURCES];
    uint32_t upkeep, supply; /* the first counts what is in training */
    model_techs techs, researching;
    uint32_t commands; /* that the rate limit would allow at once */
} game_stock;

typedef enum game_refusal {
    GAME_TOO_FAST,
    GAME_TOO_POOR,
    GAME_NO_SUPPLY,
    GAME_NOT_YET, /* a building or a technology is lacking */
    GAME_NO_ROOM,
    GAME_QUEUE_FULL,
    GAME_NO_TARGET,
    GAME_NOBODY, /* in the selection can do that */
} game_refusal;

typedef enum game_event_kind {
    GAME_EVENT_ORDERED,    /* own `thing` has another present order, or none */
    GAME_EVENT_REFUSED,    /* a command or a GAME_FOUND; `detail` is a game_refusal */
    GAME_EVENT_BORN,       /* own `thing` was trained or founded */
    GAME_EVENT_FINISHED,   /* own building */
    GAME_EVENT_RESEARCHED, /* the technology `detail` */
    GAME_EVENT_DELIVERED,  /* by own `thing`; `amount` of the resource `detail` */
    GAME_EVENT_STRUCK,     /* `thing` swung or shot at `other` */
    GAME_EVENT_IMPACT,     /* a shot landed at `position`; `amount` is its splash */
    GAME_EVENT_HURT,       /* `thing` lost `amount` to `other`, a `detail` that is at `position` */
    GAME_EVENT_DIED,       /* likewise; a deposit that is used up dies too */
} game_event_kind;

/* A side hears of what befalls its own things, and of what happens in its sight. Whoever hurts one
 * of its things is in its sight for a moment. An onlooker who cannot see `other` is told 0. */
typedef struct game_event {
    uint32_t kind;    /* a game_event_kind */
    game_thing thing; /* as it was at that moment */
    uint32_t other;
    lam_vec2 position;
    uint32_t detail;
    float amount;
    game_order order; /* for the first two kinds */
} game_event;

typedef struct game_shot {
    uint32_t id;
    uint32_t kind; /* of whoever shot it */
    uint32_t side;
    lam_vec2 position, velocity;
    float flown; /* 0 to 1 */
} game_shot;

enum {
    GAME_LOOK_TICKS = 3 /* the fog is redrawn after every so many */
};

typedef enum game_fog {
    GAME_UNEXPLORED,
    GAME_UNSEEN,
    GAME_VISIBLE,
} game_fog;

/* The pointers are good until the next tick. */
typedef struct game_sight {
    uint32_t side;
    uint32_t start; /* which of the map's first two sites is its own */
    uint32_t tick;  /* how many have run */
    const model_rules *rules;
    const model_map *map;
    game_stock stock;
    uint32_t last_number; /* of its commands: the next that is not too fast gets one more */

    const game_thing *own; /* by slot */
    const game_inner *inner;
    uint32_t slot_count; /* no slot from here on is in use */

    /* Those of the other sides that are in sight, by side and slot. The wild see what is near. */
    const game_thing *others;
    uint32_t other_count;
    /* Buildings and deposits that are out of sight, as last seen. Each deposit starts here. */
    const game_thing *memories;
    uint32_t memory_count;

    const game_shot *shots;
    uint32_t shot_count;
    const game_event *events;
    uint32_t event_count;
    const uint8_t *fog; /* game_fog values, row by row; NULL for the wild */
} game_sight;

extern const lam_table game_thing_table;
extern const lam_table game_work_table;
extern const lam_table game_inner_table;
extern const lam_table game_stock_table;
extern const lam_table game_event_table;

#endif
