/* A general whose strategy layer runs in another process. Both worlds have the general's archetype,
 * and both declare the signals below, which the far one writes and a bridge carries under a lease.
 *
 * In the game, the layer `liaison` takes strategy's place. While those signals live, it does what
 * strategy would: its accounts suppress the habits' wants, it orders the marshal, and it sets the
 * general's temper. When they lapse it does nothing, and what lies below shows through.
 */
#ifndef RTS_AI_STAFF_LIAISON_H
#define RTS_AI_STAFF_LIAISON_H

#include "staff.h"

#include <lamina/core/layer.h>

#define LIAISON_SOURCE "bridge"
#define LIAISON_SIGNALS "presence directive wants1 wants2 wants3 wants4 wants5 wants6 wants7 wants8"

/* The general's id in both worlds. No thing has it. */
#define LIAISON_ID ((uint64_t)1 << 32)

/* Written from the moment that a general joins. */
typedef struct liaison_presence {
    uint32_t token; /* not 0, and its process's own */
    lam_name brain;
    uint32_t requests; /* for a briefing, so far */
} liaison_presence;

/* Written once it has been briefed, as are its accounts: a town_wants in each of wants1 to wants8.
 */
typedef struct liaison_directive {
    uint32_t token;
    lam_name brain;
    lam_name stance; /* its order to the marshal, if any */
    float urgency;
    float aggression, guile, caution; /* as its moods have shifted them */
    float anger, fear, pride;
    float economy, defence, attack, research; /* its efforts */
} liaison_directive;

/* The general's fact `liaison`, in the game. */
typedef struct liaison_record {
    bool in_command;
    uint32_t token; /* this and the next are of the last to be */
    lam_name brain;
    uint32_t takeovers, lapses;
    uint32_t ticks; /* in command, in all */
} liaison_record;

extern const staff_part liaison_part;
extern const lam_layer_def liaison_layer;

/* The `adjust` of a general that is split, with its staff for `user`. */
void liaison_adjust(void *user, lam_archetype_def *def);

/* Why a value of one of those signals cannot be used, or NULL. */
const char *liaison_check(const staff *office, lam_signal signal, const void *value);

/* ---- In the game. Each gives zeros if there is none ---- */

liaison_presence liaison_presence_of(const staff *office);
liaison_record liaison_record_of(const staff *office);

/* ---- In the far process, after a step. A failure leaves its reason in the world ---- */

/* Writes the presence and, if it `commands`, all that its strategy now wants. */
lam_status liaison_speak(const staff *office, const liaison_presence *presence, bool commands);

#endif
