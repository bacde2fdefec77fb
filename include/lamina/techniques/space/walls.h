/* Whatever blocks sight, sound and movement: a grid, a physics engine or the game's own geometry,
 * behind one callback.
 */
#ifndef LAMINA_TECHNIQUES_SPACE_WALLS_H
#define LAMINA_TECHNIQUES_SPACE_WALLS_H

#include <lamina/techniques/space/plane.h>

typedef struct lam_hit {
    float share;     /* of the way along the ray, from 0 to 1 */
    lam_vec2 normal; /* of the wall's face; zero if the ray starts inside it */
} lam_hit;

/* A zeroed value means no walls. */
typedef struct lam_walls {
    /* Finds the first wall on a straight segment, which never crosses a seam of the plane. Worker
     * threads call it at once, so it must change nothing. */
    bool (*cast)(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit);
    void *user;
} lam_walls;

/* Finds the first wall from `from` along `offset`, following the ray across seams. `hit` may be
 * NULL. */
LAM_API bool lam_walls_cast(const lam_walls *walls, const lam_plane *plane, lam_vec2 from,
                            lam_vec2 offset, lam_hit *hit);

#endif
