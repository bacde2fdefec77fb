/* Whatever blocks sight, sound and movement: a grid, a physics engine or the game's own geometry,
 * behind a callback for rays and an optional one for faces.
 *
 *     lam_wall_face faces[8];
 *     const uint32_t count = lam_walls_near(&walls, &plane, position, radius, faces, 8);
 *     if (count > 0) {
 *         const lam_vec2 away = lam_wall_face_away(faces);
 *         position = lam_vec2_advance(position, away, radius - faces->distance);
 *     }
 */
#ifndef LAMINA_TECHNIQUES_SPACE_WALLS_H
#define LAMINA_TECHNIQUES_SPACE_WALLS_H

#include <lamina/techniques/space/plane.h>

typedef struct lam_hit {
    float share;     /* of the way along the ray, from 0 to 1 */
    lam_vec2 normal; /* of the wall's face; zero if the ray starts inside it */
} lam_hit;

/* Takes one face. Its open side is the one that lam_vec2_perpendicular(to - from) points to. */
typedef void lam_wall_face_visitor(void *context, lam_vec2 from, lam_vec2 to);

/* A zeroed value means no walls. Worker threads call these at once, so they must change nothing. */
typedef struct lam_walls {
    /* Finds the first wall on a straight segment, which never crosses a seam of the plane. */
    bool (*cast)(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit);
    void *user;
    /* Optional. Visits at least the parts of faces that lie in a rectangle, which never crosses a
     * seam. Faces enclose what is solid, so a wall with no thickness has one for each side. */
    void (*faces)(void *user, lam_vec2 least, lam_vec2 most, lam_wall_face_visitor *visit,
                  void *context);
} lam_walls;

/* Finds the first wall from `from` along `offset`, following the ray across seams. `hit` may be
 * NULL. */
LAM_API bool lam_walls_cast(const lam_walls *walls, const lam_plane *plane, lam_vec2 from,
                            lam_vec2 offset, lam_hit *hit);

/* Whether a wall stands between a point and the end of `offset`. One that the end lies in, such as
 * a building, does not count, unless there is open ground of at least `gap` between it and another.
 */
LAM_API bool lam_walls_screen(const lam_walls *walls, const lam_plane *plane, lam_vec2 from,
                              lam_vec2 offset, float gap);

/* A straight piece of wall as seen from a point. Its places are offsets from that point, so seams
 * need no more thought. It may be cut at a seam, or anywhere out of range. */
typedef struct lam_wall_face {
    lam_vec2 from, to; /* never the same */
    lam_vec2 normal;   /* toward the open side: lam_vec2_perpendicular(to - from), of length 1 */
    lam_vec2 nearest;  /* its nearest place */
    float distance;    /* to that place; negative if the point is inside the wall */
} lam_wall_face;

/* The faces within `range` of a point that have their open side toward it, nearest first. Returns
 * how many it wrote, which are the nearest if there are more than `capacity`. A face behind another
 * wall counts too. From inside a wall, the first is the nearest way out, with a negative distance.
 *
 * Walls that can only cast are felt with a fan of 16 rays and 6 more for each face, which is
 * slower, can miss a corner or a post that lies between two rays, and finds nothing from inside a
 * wall. `plane` may be NULL. A range of more than a wrap is cut to one. */
LAM_API uint32_t lam_walls_near(const lam_walls *walls, const lam_plane *plane, lam_vec2 point,
                                float range, lam_wall_face *faces, uint32_t capacity);

/* The direction, of length 1, in which the point gets clear of a face soonest. */
static inline lam_vec2 lam_wall_face_away(const lam_wall_face *face) {
    const bool beside = lam_vec2_dot(face->from, lam_vec2_subtract(face->to, face->from)) <= 0 &&
                        lam_vec2_dot(face->to, lam_vec2_subtract(face->to, face->from)) >= 0;
    return beside || face->distance == 0 ? face->normal
                                         : lam_vec2_scale(face->nearest, -1 / face->distance);
}

/* Finds where a circle that slides along `offset` first touches a wall. The hit's normal points
 * from the place touched to the circle's centre. A wall that it overlaps from the start stops it,
 * at share 0, only if it is moving further in; so a body can always slide along a wall or leave it.
 * Walls that can only cast are felt with five parallel rays, and a fan where it stops. `hit` and
 * `plane` may be NULL. */
LAM_API bool lam_walls_sweep(const lam_walls *walls, const lam_plane *plane, lam_vec2 from,
                             lam_vec2 offset, float radius, lam_hit *hit);

#endif
