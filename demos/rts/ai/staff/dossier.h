/* What the staff makes of the opponent: the library's opponent model, fed from the dispatches once
 * a second. A general whose trait `insight` is 0 keeps none, and all of this then reads as it does
 * before the first sighting. The general's facts, which those under it read as `group.NAME`:
 *
 *     foe.army          the cost of the armed units that it is believed to have, workers aside
 *     foe.confidence    from 0 to 1: how lately its town was looked over. Scout when it is low
 *     foe.attacks       on our town, so far in this match
 *     foe.attack_in     seconds until the next is due; 0 if overdue; 1e9 if there is no telling
 *     foe.attack_size   the cost of its usual attack
 *     foe.approach      a place outside our start, on the side from which it usually comes
 *     foe.steadiness    the share of its attacks that came from there; 0 if none has
 *     foe.matches       that are remembered from before this one
 *
 * The news `inferred.NAME` tells the general of each kind or technology as it becomes known.
 */
#ifndef RTS_AI_STAFF_DOSSIER_H
#define RTS_AI_STAFF_DOSSIER_H

#include "staff.h"

#include <lamina/techniques/decide/opponent.h>

extern const staff_part dossier_part;

/* These may be called from any layer. `share` is among the armed units that are no workers. */
lam_opponent_belief dossier_kind(const staff *office, uint32_t kind);
lam_opponent_belief dossier_tech(const staff *office, uint32_t tech);

/* Its direction is in the map's frame, from our start. */
lam_opponent_outlook dossier_outlook(const staff *office);

/* How one of our kinds trades against the believed mix, cost for cost: above 1 it wins. It is 1 if
 * nothing is known, and 0 for a kind with no weapon. */
float dossier_advantage(const staff *office, uint32_t kind);

/* Between matches. A recall that fails changes nothing. */
lam_status dossier_recall(staff *office, const void *bytes, size_t size, lam_error *error);
lam_status dossier_record(const staff *office, lam_writer *writer, lam_error *error);

/* Within a match, to a staff that has the same rules. A copy that is refused changes nothing. */
void dossier_copy_out(const staff *office, lam_writer *bytes);
bool dossier_copy_in(staff *office, const void *bytes, size_t size);

#endif
