/* The gaps between a point and the walls round it, for a caller that asks in every step and needs
 * no more of each face than that. A grid's walls answer sooner than they answer lam_walls_near().
 */
#ifndef LAMINA_TECHNIQUES_SPACE_GAPS_H
#define LAMINA_TECHNIQUES_SPACE_GAPS_H

#include <lamina/techniques/space/walls.h>

enum {
    LAM_MAX_GAPS = 8
};

typedef struct lam_gap {
    lam_vec2 away;  /* lam_wall_face_away() */
    float distance; /* negative if the point is inside the wall */
} lam_gap;

/* One for each of the first LAM_MAX_GAPS faces of lam_walls_near(), but for rounding and in no set
 * order. From inside a wall there is only the way out. Returns how many there are. */
LAM_API uint32_t lam_walls_gaps(const lam_walls *walls, const lam_plane *plane, lam_vec2 point,
                                float range, lam_gap gaps[LAM_MAX_GAPS]);

#endif
