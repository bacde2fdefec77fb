/* What lies behind a lam_self. */
#ifndef LAMINA_CORE_PRIVATE_CURSOR_H
#define LAMINA_CORE_PRIVATE_CURSOR_H

#include "world.h"

enum {
    LAMI_COMING = 8 /* how many turns ahead rows are fetched: a power of two */
};

typedef struct lami_cursor {
    lam_self self;
    const lami_archetype *archetype;
    const lami_stage *stage;
    lami_lane *lane;
    uint32_t row;
    uint32_t next_row; /* where the search for alarms goes on */
    uint32_t end_row;
    uint32_t coming[LAMI_COMING]; /* a ring of the rows whose alarms have been found */
    uint32_t found;
    uint32_t taken;
    bool is_dense; /* its layer runs in every tick, so rows are taken one by one, with no ring */
    bool has_silent_mail; /* some rows may have mail for which no alarm is set */
    uint32_t skims;       /* begun and not finished */
    lami_turn *turn;      /* NULL while no agent is current */
    uint8_t *signals;
} lami_cursor;

/* NULL if no agent is current, as after the end of the range. */
static inline lami_cursor *lami_cursor_of(lam_self *self) {
    lami_cursor *cursor = (lami_cursor *)self;
    return cursor->turn ? cursor : NULL;
}

/* The first row from `row` on whose alarm rings in this tick, or else the end of the range. */
static inline uint32_t lami_find_alarm(const lami_cursor *cursor, uint32_t row) {
    const uint8_t *alarms = cursor->stage->alarms->rows;
    const uint8_t ringing = lami_alarm(cursor->self.tick);
    if (row >= cursor->end_row || alarms[row] == ringing) {
        return row;
    }
    const uint8_t *found = memchr(alarms + row, ringing, cursor->end_row - row);
    return found ? (uint32_t)(found - alarms) : cursor->end_row;
}

/* While tracing. The next tile's agents will mostly touch the same stamps as this one's. */
static inline void lami_stamp_fetch_ahead(const lami_archetype *archetype, uint32_t row,
                                          uint32_t index) {
    if (row + LAMI_STAMP_TILE < archetype->rows) {
        lam_prefetch(lami_stamp_of(archetype, row + LAMI_STAMP_TILE, index), 1);
    }
}

/* Null unless tracing. Readers, the game too, tend to go through the rows in order. */
static inline lam_cause lami_cause_read(const lami_archetype *archetype, uint32_t row,
                                        uint32_t index) {
    if (!lami_has_stamps(archetype)) {
        return (lam_cause){0};
    }
    lami_stamp_fetch_ahead(archetype, row, index);
    return lami_stamp_of(archetype, row, index)->cause;
}

/* A cursor over no rows. */
lami_cursor lami_cursor_make(const lam_world *world, const lami_archetype *archetype,
                             const lami_stage *stage, lami_lane *lane);

/* Makes a row current, without touching its schedule or its mail. */
void lami_cursor_visit(lami_cursor *cursor, uint32_t row);

/* The same, and its copies of its group's facts stay as they are too. */
void lami_cursor_point(lami_cursor *cursor, uint32_t row);

#endif
