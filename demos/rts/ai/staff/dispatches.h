/* All that a staff is told. Each is a message to the general, posted between ticks. */
#ifndef RTS_AI_STAFF_DISPATCHES_H
#define RTS_AI_STAFF_DISPATCHES_H

#include "../../game/observe.h"

#include <lamina/core/message.h>

/* Whenever it changes. */
typedef struct dispatch_stock {
    game_stock stock;
    bool in_command; /* false while a human has the seat */
} dispatch_stock;

/* One of its own things: as it is born, as its order or its work changes, and otherwise three
 * times a second while anything about it does. */
typedef struct dispatch_own {
    game_thing thing;
    game_order order; /* the present one; a building's rally */
    uint32_t order_count;
    game_work works[GAME_MAX_WORKS];
    uint32_t work_count;
    float progress;
    uint32_t shelter;
} dispatch_own;

typedef enum dispatch_view {
    DISPATCH_IN_SIGHT,   /* as it comes into sight, and then as for its own */
    DISPATCH_REMEMBERED, /* it has passed out of sight; or is a deposit, known from the map */
    DISPATCH_GONE,       /* a building or a deposit that is not where it was */
} dispatch_view;

typedef struct dispatch_sighting {
    game_thing thing;
    uint32_t view; /* a dispatch_view */
} dispatch_sighting;

typedef struct dispatch_topics {
    lam_topic stock, own, sighting;
    lam_topic event; /* a game_event: refused, finished, researched, hurt or died */
} dispatch_topics;

extern const lam_table dispatch_own_table;
extern const lam_table dispatch_stock_table;

/* False on failure. */
bool dispatch_declare(lam_world *world, dispatch_topics *topics);

#endif
