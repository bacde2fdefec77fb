/* What groping and potential fields share. */
#ifndef LAMINA_NAVIGATE_GROPER_H
#define LAMINA_NAVIGATE_GROPER_H

#include <lamina/techniques/navigate/groping.h>

enum {
    GROPER_FACES = 16 /* more than can crowd round one body, in all but a heap of shapes */
};

extern const lam_table lami_detour_table;

/* Fills in the defaults, and a plane. False if the body cannot take a step. */
bool lami_groper_complete(const lam_groper *given, lam_groper *body);

#endif
