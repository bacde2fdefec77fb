/* Visits the faces round a point, for the queries that are built on them. */
#ifndef LAMINA_SPACE_FACES_H
#define LAMINA_SPACE_FACES_H

#include <lamina/techniques/space/walls.h>

/* The first member of a visitor's context. */
typedef struct face_view {
    lam_vec2 eye; /* the point, moved by whole wraps to lie beside the faces being visited */
} face_view;

/* Visits the faces within `reach` of a point on each axis, a piece between seams at a time. */
void lami_faces_visit_pieces(const lam_walls *walls, const lam_plane *plane, lam_vec2 point,
                             lam_vec2 reach, lam_wall_face_visitor *visit, face_view *view);

static inline bool faces_span_no_seam(float least, float most, float origin, float wrap) {
    return !(wrap > 0) || (least >= origin && most <= origin + wrap);
}

static inline void faces_visit(const lam_walls *walls, const lam_plane *plane, lam_vec2 point,
                               lam_vec2 reach, lam_wall_face_visitor *visit, face_view *view) {
    const lam_vec2 least = lam_vec2_subtract(point, reach);
    const lam_vec2 most = lam_vec2_add(point, reach);
    if (!plane || (faces_span_no_seam(least.x, most.x, plane->origin.x, plane->wrap.x) &&
                   faces_span_no_seam(least.y, most.y, plane->origin.y, plane->wrap.y))) {
        view->eye = point;
        walls->faces(walls->user, least, most, visit, view);
    } else {
        lami_faces_visit_pieces(walls, plane, point, reach, visit, view);
    }
}

/* Describes the segment between two offsets. False if it has no length. */
static inline bool face_measure(lam_vec2 from, lam_vec2 to, lam_wall_face *face) {
    const lam_vec2 span = lam_vec2_subtract(to, from);
    const float length = lam_vec2_length(span);
    if (!(length > 0 && length < INFINITY)) {
        return false;
    }
    const lam_vec2 normal = {-span.y / length, span.x / length};
    const lam_vec2 nearest = lam_vec2_dot(from, span) >= 0 ? from
                             : lam_vec2_dot(to, span) <= 0
                                 ? to
                                 : lam_vec2_scale(normal, lam_vec2_dot(from, normal));
    *face = (lam_wall_face){from, to, normal, nearest, lam_vec2_length(nearest)};
    return true;
}

static inline bool face_is_turned_away(const lam_wall_face *face) {
    return lam_vec2_dot(face->from, face->normal) > 0;
}

#endif
