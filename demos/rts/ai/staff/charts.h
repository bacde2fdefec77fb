/* The staff's maps. The location layer keeps them, from the ledger and the dispatches alone, about
 * once a second. While that layer is off for the world, every answer here is blank: zero, false or
 * NULL. Layers may read them on any thread.
 *
 * A file asks the same things by name, as the staff's team, 0 (docs/rts-charts.md):
 *
 *     danger    a map: the reach of known towers and armies, and where its own have died
 *     towers    a map: 1 within the reach of each known tower
 *     losses    a map: where its own have died, fading
 *     hazard    a map: towers and losses, in steps and seldom changed, for paths to pay for
 *     control   a control map: `control.own`, `.rival`, `.lead`, `.owner`, `.contested`
 *     fog       a fog: `fog.visible`, `.explored`, `.age`
 *     land      the terrain analysis
 */
#ifndef RTS_AI_STAFF_CHARTS_H
#define RTS_AI_STAFF_CHARTS_H

#include "staff.h"

#include <lamina/techniques/space/analyst.h>
#include <lamina/techniques/space/influence.h>

#define CHARTS_HAZARD "hazard"

typedef struct charts charts;

typedef enum charts_holder {
    CHARTS_NOBODY,
    CHARTS_OURS,
    CHARTS_THEIRS,
    CHARTS_CONTESTED,
} charts_holder;

extern const staff_part charts_part;

/* For a `wire` or a `bind`. NULL in the wild's world. */
const charts *charts_of(const lam_world *world);

bool charts_are_kept(const charts *maps);

/* A known tower gives 1 as far as it shoots, and a soldier about a third of that. Each of its own
 * that died here adds a half, which halves every 40 seconds. */
float charts_danger(const charts *maps, lam_vec2 place);
float charts_losses(const charts *maps, lam_vec2 place);

/* For a pathfinder, from `wire` on. It is never NULL, but is wiped when the layer goes off. */
const lam_influence *charts_danger_map(const charts *maps);

/* The greatest danger on a straight line. */
float charts_danger_along(const charts *maps, lam_vec2 from, lam_vec2 to);

charts_holder charts_holder_at(const charts *maps, lam_vec2 place);

/* Its own strength less the enemy's, in hundreds of cost, of what stands within about 16 tiles. */
float charts_lead(const charts *maps, lam_vec2 place);

/* The point of its front line that is nearest to a place. False if the two sides do not meet. */
bool charts_front(const charts *maps, lam_vec2 place, lam_vec2 *front);

/* Seconds since a place was in sight: 0 while it is, and INFINITY if it never was. */
float charts_unseen_for(const charts *maps, lam_vec2 place);

/* Of the ground alone, with no buildings. */
const lam_analysis *charts_land(const charts *maps);

/* For ways, ambushes and walls on it. Only for the game's thread, and layers marked serial. */
lam_analyst *charts_analyst(const charts *maps);

#endif
