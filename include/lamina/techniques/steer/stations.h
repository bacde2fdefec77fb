/* Taking up a place that depends on others: beside or behind a leader, between two, behind cover,
 * or on a ring. steerer.h has the conventions.
 *
 *     lam_bearing bearing = {0};
 *     ...
 *     const lam_station wing = lam_station_at_offset(&self, &leader, offset, &bearing, seconds);
 *     const lam_vec2 wanted = lam_steer_keep_station(&self, &wing);
 *
 * Finding the place is apart from steering to it, so that a path search can lead there instead.
 */
#ifndef LAMINA_TECHNIQUES_STEER_STATIONS_H
#define LAMINA_TECHNIQUES_STEER_STATIONS_H

#include <lamina/techniques/space/walls.h>
#include <lamina/techniques/steer/steerer.h>

typedef struct lam_station {
    lam_vec2 position;
    lam_vec2 velocity;
    float tolerance; /* near enough */
} lam_station;

/* Closes on the station, and falls in there at its velocity. */
LAM_API lam_vec2 lam_steer_keep_station(const lam_steerer *self, const lam_station *station);

/* Which way a follower takes its leader to face. It swings round as the leader travels, like a
 * trailer, so one that stops, shuffles or doubles back does not fling its followers about. Start
 * from zeros; or set both before each call to use the leader's true heading. */
typedef struct lam_bearing {
    float heading;
    bool known;
} lam_bearing;

LAM_API const lam_table *lam_bearing_table(void);

/* Offset pursuit. The offset's x is ahead of the leader, and its y a quarter turn on from that. */
LAM_API lam_station lam_station_at_offset(const lam_steerer *self, const lam_steer_body *leader,
                                          lam_vec2 offset, lam_bearing *bearing, float seconds);

/* Leader following: `gap` (three radii) behind the leader's edge. A follower that is ahead first
 * steps out of the leader's way, and then falls back along its side. */
LAM_API lam_station lam_station_behind(const lam_steerer *self, const lam_steer_body *leader,
                                       float gap, lam_bearing *bearing, float seconds);

/* Interposing: on the line from a ward to a threat, `distance` from the ward's centre but never
 * more than half way, which is the default. */
LAM_API lam_station lam_station_between(const lam_steerer *self, const lam_steer_body *ward,
                                        const lam_steer_body *threat, float distance);

/* Hiding: `gap` (one radius) behind the obstacle that is handiest, by being near the steerer and
 * far from the threat. One that is narrower than the steerer hides nothing. False if none will do.
 */
LAM_API bool lam_station_in_cover(const lam_steerer *self, lam_vec2 threat,
                                  const lam_steer_body *obstacles, uint32_t count, float gap,
                                  lam_station *station);

/* Whether walls hide the steerer's whole width from the threat, were it at `place`. */
LAM_API bool lam_steer_is_hidden(const lam_steerer *self, lam_vec2 place, lam_vec2 threat,
                                 const lam_walls *walls);

/* Hiding behind walls: the handiest such place that is a straight walk of up to `range` (24 radii)
 * away. It casts some hundreds of rays, so keep the answer while lam_steer_is_hidden() holds. */
LAM_API bool lam_station_behind_walls(const lam_steerer *self, lam_vec2 threat,
                                      const lam_walls *walls, float range, lam_station *station);

/* Round a centre, which may move, at `distance` from it: four radii beyond its edge. It goes from
 * +x toward +y unless `reverse`, and no faster than it can hold the curve. */
LAM_API lam_vec2 lam_steer_orbit(const lam_steerer *self, const lam_steer_body *center,
                                 float distance, bool reverse);

#endif
