/* Racecraft on a world's road: what perception's computation "traffic" and the behavior layer's
 * racing actions share. docs/racecraft.md has the account.
 */
#ifndef LAMINA_CORE_TRAFFIC_H
#define LAMINA_CORE_TRAFFIC_H

#include <lamina/core/racing.h>
#include <lamina/techniques/steer/racecraft.h>

LAM_API lam_race_lines lam_road_race_lines(const lam_road *road);

/* For an action with a course of its own. Narrows a lane to leave room for the cars alongside and
 * wrecks, unless it is on another road, and slows it for those in the way. */
LAM_API void lam_traffic_guard(const lam_traffic *traffic, lam_road_lane *lane);

#endif
