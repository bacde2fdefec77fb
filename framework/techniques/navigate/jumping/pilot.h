/* What the pilot's files share. A pilot keeps each site as one more than it is, so that zero is
 * none; and since it may come from a save, it checks each before use. */
#ifndef LAMINA_JUMP_PILOT_H
#define LAMINA_JUMP_PILOT_H

#include "jump_search.h"

#include <lamina/techniques/navigate/jump_pilot.h>

/* It keeps its stopping point within this many cells of the middle of a floor's last place. */
#define JUMP_BRINK 0.3f

/* Below this share of its top speed it has halted. */
#define JUMP_HALTED 0.1f

typedef enum jump_route {
    JUMP_NO_ROUTE,
    JUMP_WHOLE_ROUTE,
    JUMP_LONG_ROUTE,   /* the search was cut short */
    JUMP_UNSURE_ROUTE, /* it falls short, but some of the graph is stale */
    JUMP_NEAREST_ROUTE,
} jump_route;

/* One tick of one pilot. */
typedef struct jump_trip {
    const lam_jumps *jumps;
    lam_jump_pilot *pilot;
    lam_jump_search *search;
    const lam_jump_wish *wish;
    lam_vec2 goal; /* in the frame */
    float drift;   /* of the goal along the floor */
    float reach;   /* the wish's distance, in cells along the floor */
    jump_trial body;
    uint32_t here; /* JUMP_NO_SITE in the air */
    lam_jump_move move;
    lam_error *error;
} jump_trip;

static inline uint32_t jump_kept(const lam_jumps *jumps, uint32_t kept) {
    return kept - 1 < jump_site_count(jumps) && jumps->places[kept - 1].exists ? kept - 1
                                                                               : JUMP_NO_SITE;
}

/* The nearest point to `x` at which it may safely come to rest on its floor. */
float lami_jump_keep_on_floor(const jump_trip *trip, float x);

/* Returns whether it has halted within `room` of a point, or as near as its floor allows. */
bool lami_jump_walk_to(jump_trip *trip, float x, float room);

/* Chooses the pilot's goal, and if need be finds the way there afresh. */
void lami_jump_pilot_route(jump_trip *trip);

/* The next jump or drop on its route, or NULL. */
const jump_attempt *lami_jump_pilot_leg(const lam_jump_pilot *pilot, const lam_jumps *jumps);

/* What it would be worth to land at a place; the less the better. */
float lami_jump_pilot_prospect(jump_trip *trip, uint32_t site);

#endif
