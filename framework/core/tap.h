/* What the core tells taps. Nothing here may fail a tick: short of memory, a tap sees less. */
#ifndef LAMINA_CORE_PRIVATE_TAP_H
#define LAMINA_CORE_PRIVATE_TAP_H

#include "bus.h"

#include <lamina/core/tap.h>

struct lami_lane;

typedef struct lami_taps {
    const lam_tap *items[LAM_MAX_TAPS];
    uint32_t count;
    bool messages, spans; /* whether any wants them */

    /* Of the message that is being delivered. */
    lami_buffer recipients;
    bool has_subscriber;
} lami_taps;

void lami_taps_note_recipient(lam_world *world, lam_agent agent);
void lami_taps_tell_message(lam_world *world, const lami_letter *letter, const void *payload,
                            lami_topic *topic, uint32_t recipients);

/* May be called from the lane's worker. */
void lami_taps_note_span(struct lami_lane *lane, const lam_span *span);

/* Passes on the spans that the first `lanes` worker lanes have noted. */
void lami_taps_flush(lam_world *world, uint32_t lanes);

void lami_taps_tell_span(const lam_world *world, const lam_span *span);
void lami_taps_tell_failure(const lam_world *world, lam_agent agent, int32_t layer,
                            const char *why);
void lami_taps_release(lam_world *world);

#endif
