/* What a player, or a saucer, can do in one tick. A zeroed value does nothing. The game clamps each
 * number to its range, and reads NaN as zero.
 */
#ifndef ASTEROIDS_GAME_CONTROLS_H
#define ASTEROIDS_GAME_CONTROLS_H

#include <lamina/base/maths.h>

/* At most one saucer of each kind flies at a time. */
typedef enum game_saucer_kind {
    GAME_SAUCER_DANCER, /* flies patterns */
    GAME_SAUCER_HUNTER, /* chases the ship */
    GAME_SAUCER_LURKER, /* hides behind the planet */
    GAME_SAUCER_KINDS
} game_saucer_kind;

typedef struct game_ship_controls {
    float thrust;    /* -1 to 1: full astern to full ahead */
    float turn;      /* -1 to 1 of the turn rate; positive is from +x toward +y */
    bool fire;       /* shoots if the gun is ready; a press that finds it unready is lost */
    bool hyperspace; /* jumps if the drive is ready */
} game_ship_controls;

typedef struct game_saucer_controls {
    lam_vec2 move; /* the velocity wanted, as a share of top speed: of length 1 at most */
    float aim;     /* the direction of a shot, in radians; the saucer's heading follows at once */
    bool fire;     /* shoots if its gun is ready */
} game_saucer_controls;

typedef struct game_controls {
    game_ship_controls ship;
    game_saucer_controls saucers[GAME_SAUCER_KINDS]; /* ignored for a kind that is not flying */
} game_controls;

#endif
