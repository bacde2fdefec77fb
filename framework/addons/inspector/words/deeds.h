/* What an agent is doing, gathered by cause. */
#ifndef LAMINA_INSPECTOR_DEEDS_H
#define LAMINA_INSPECTOR_DEEDS_H

#include "telling.h"

#include <lamina/core/standard.h>

enum {
    MOST_DEEDS = 24
};

/* Things that are done for one reason. */
typedef struct deed {
    lam_writer words; /* all but the last */
    lam_writer last;
    lam_writer beaten;
    lam_cause cause;
    lam_source_info source; /* if it is a signal's; the name is NULL otherwise */
    lam_outline_mark mark;
    const char *layer;
    lam_name order;   /* of a group */
    uint32_t members; /* that have it */
} deed;

typedef struct deeds {
    telling tale;
    const lam_world *world;
    deed items[MOST_DEEDS];
    uint32_t count;
    uint32_t left_out;
} deeds;

/* ---- why.c ---- */

/* Adds the line to the deed that has this cause, or to a new one. `source` may be NULL. NULL if
 * there is no room. */
deed *lami_deed_note(deeds *all, lam_cause cause, const char *layer, const lam_source_info *source);

/* Whether it is in the chain of any deed so far. */
bool lami_deeds_have(const deeds *all, lam_cause cause);

/* ---- deeds_signals.c ---- */

void lami_deeds_gather_drive(deeds *all);
void lami_deeds_gather_wishes(deeds *all);
void lami_deeds_gather_own_signals(deeds *all);
const char *lami_deed_source(const deeds *all, const lam_source_info *source);

#endif
