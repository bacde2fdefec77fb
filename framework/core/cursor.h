/* What lies behind a lam_self. */
#ifndef LAMINA_CORE_PRIVATE_CURSOR_H
#define LAMINA_CORE_PRIVATE_CURSOR_H

#include "world.h"

#if defined(LAM_HAS_VECTORS) && defined(__SSE2__)
#include <emmintrin.h>
#endif

enum {
    LAMI_COMING = 8,       /* how many turns ahead rows are fetched: a power of two */
    LAMI_ALARM_BLOCK = 64, /* rows: the bits of a word */
};

/* The columns that a pass goes through, at one remove less. */
typedef struct lami_pass_rows {
    uint32_t fetched_end; /* of the rows from which it fetches ahead */
    lami_turn *turns;
    uint8_t *alarms;
    const uint8_t *levels; /* NULL without levels of detail */
    const lami_identity *identities;
    const lam_body *bodies;
    uint8_t *facts, *state, *signals;
    size_t facts_stride, state_stride, signals_stride;
    uint32_t facts_fetched, state_fetched, signals_fetched; /* bytes of a cell */
} lami_pass_rows;

typedef struct lami_cursor {
    lam_self self;
    const lami_archetype *archetype;
    const lami_stage *stage;
    lami_lane *lane;
    uint32_t row;
    uint32_t first_row;
    uint32_t next_row; /* where the search for alarms goes on */
    uint32_t end_row;
    uint32_t coming[LAMI_COMING]; /* a ring of the rows whose alarms have been found */
    uint64_t ringing; /* a bit for each row, from `ringing_from`, that is found and not yet in it */
    uint32_t ringing_from;
    uint32_t run_end; /* the turns of the rows up to here have been begun, all plain */
    uint32_t found;
    uint32_t taken;
    bool is_dense; /* its layer runs in every tick, so rows are taken one by one, with no ring */
    bool has_silent_mail; /* some rows may have mail for which no alarm is set */
    uint32_t skims;       /* begun and not finished */
    lami_turn *turn;      /* NULL while no agent is current */
    uint8_t *signals;
    lami_pass_rows rows;
} lami_cursor;

/* NULL if no agent is current, as after the end of the range. */
static inline lami_cursor *lami_cursor_of(lam_self *self) {
    lami_cursor *cursor = (lami_cursor *)self;
    return cursor->turn ? cursor : NULL;
}

/* A bit for each of a block's alarms that rings. */
static inline uint64_t lami_find_ringing(const uint8_t *alarms, size_t count, uint8_t ringing) {
    uint64_t found = 0;
    size_t at = 0;
#if defined(LAM_HAS_VECTORS) && defined(__SSE2__)
    const __m128i wanted = _mm_set1_epi8((char)ringing);
    for (; at + sizeof wanted <= count; at += sizeof wanted) {
        const __m128i some = _mm_loadu_si128((const void *)(alarms + at));
        found |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(some, wanted)) << at;
    }
#endif
    for (; at < count; at++) {
        found |= (uint64_t)(alarms[at] == ringing) << at;
    }
    return found;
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

/* Sets it to go through some rows, in a pass. */
void lami_cursor_span(lami_cursor *cursor, uint32_t first, uint32_t end);

/* Makes a row current, without touching its schedule or its mail. */
void lami_cursor_visit(lami_cursor *cursor, uint32_t row);

/* The same, and its copies of its group's facts stay as they are too. */
void lami_cursor_point(lami_cursor *cursor, uint32_t row);

#endif
