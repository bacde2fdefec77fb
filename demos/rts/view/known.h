/* The things that whoever is looking may know of: one side's sight, or everything. The picture and
 * the pointer both go by this list, so neither can give away what lies under the fog.
 */
#ifndef RTS_VIEW_KNOWN_H
#define RTS_VIEW_KNOWN_H

#include "../game/game.h"

typedef struct known_thing {
    game_thing thing;
    bool remembered; /* it is out of sight */
} known_thing;

typedef struct view_known {
    known_thing items[(GAME_SIDES + 1) * GAME_MAX_SLOTS];
    uint32_t count;
} view_known;

/* Those in shelter are left out. */
void known_gather(view_known *known, const game_session *game, bool all_seeing);

/* NULL if it is not known. */
const known_thing *known_find(const view_known *known, uint32_t id);

/* The one whose picture is at a place, or within `slack` tiles of it. Units come first. */
const known_thing *known_pick(const view_known *known, const model_rules *rules, lam_vec2 place,
                              float slack);

/* Whether a tile is grass on which nothing is known to stand. */
bool known_is_free(const view_known *known, const game_sight *seen, lam_cell cell);
bool known_has_room(const view_known *known, const game_sight *seen, uint32_t kind,
                    lam_vec2 center);

#endif
