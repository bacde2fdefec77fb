/* The sum of the dispatches so far. It changes only at a tick's first barrier, ahead of the
 * listeners that the staff's parts add.
 */
#ifndef RTS_AI_STAFF_LEDGER_H
#define RTS_AI_STAFF_LEDGER_H

#include "dispatches.h"

typedef struct ledger_own {
    dispatch_own told; /* `told.thing.id` is 0 in a free slot */
    uint32_t hurt;     /* the tick at which it last was, or 0 */
    lam_cause cause;   /* of that */
} ledger_own;

/* A unit is kept until it is seen to die, however long ago it was seen. */
typedef struct ledger_other {
    game_thing thing; /* as last seen; its id is 0 in a free slot */
    uint32_t seen;    /* the tick at which it passed out of sight, or was last told of; or 0 */
    bool in_sight;
    lam_cause cause; /* of the sighting */
} ledger_other;

typedef struct ledger {
    dispatch_stock state;
    ledger_own own[GAME_MAX_SLOTS];
    ledger_other foes[GAME_MAX_SLOTS];
    ledger_other wild[GAME_MAX_SLOTS];
    uint32_t own_count, foe_count, wild_count; /* no slot from here on is in use */
} ledger;

/* NULL on failure. The world owns it. */
ledger *ledger_open(lam_world *world, const dispatch_topics *topics);

/* NULL if it is not known, or is known to be gone. */
const ledger_own *ledger_find_own(const ledger *book, uint32_t id);
const ledger_other *ledger_find_other(const ledger *book, uint32_t id);

/* For a far general's briefing. */
extern const lam_table ledger_other_table;
void ledger_forget(ledger *book);
void ledger_recollect(ledger *book, const ledger_other *other);

#endif
