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
                             lam_vec2 reach, lam_face_visitor *visit, face_view *view);

static inline bool faces_span_no_seam(float least, float most, float origin, float wrap) {
    return !(wrap > 0) || (least >= origin && most <= origin + wrap);
}

static inline bool faces_are_in_one_piece(const lam_plane *plane, lam_vec2 point, lam_vec2 reach) {
    return !plane ||
           (faces_span_no_seam(point.x - reach.x, point.x + reach.x, plane->origin.x, plane->wrap.x) &&
            faces_span_no_seam(point.y - reach.y, point.y + reach.y, plane->origin.y, plane->wrap.y));
}

static inline void faces_visit(const lam_walls *walls, const lam_plane *plane, lam_vec2 point,
                               lam_vec2 reach, lam_face_visitor *visit, face_view *view) {
    if (faces_are_in_one_piece(plane, point, reach)) {
        view->eye = point;
        walls->faces(walls->user, lam_vec2_subtract(point, reach), lam_vec2_add(point, reach), visit, view);
    } else {
        lami_faces_visit_pieces(walls, plane, point, reach, visit, view);
    }
}

static inline lam_face face_make(lam_vec2 from, lam_vec2 to, lam_vec2 normal) {
    const lam_vec2 span = lam_vec2_subtract(to, from);
    const lam_vec2 nearest = lam_vec2_dot(from, span) >= 0 ? from
                             : lam_vec2_dot(to, span) <= 0
                                 ? to
                                 : lam_vec2_scale(normal, lam_vec2_dot(from, normal));
    return (lam_face){from, to, normal, nearest, lam_vec2_length(nearest)};
}

/* Describes the segment between two offsets. False if it has no length. */
static inline bool face_measure(lam_vec2 from, lam_vec2 to, lam_face *face) {
    const lam_vec2 span = lam_vec2_subtract(to, from);
    const float length = lam_vec2_length(span);
    if (!(length > 0 && length < INFINITY)) {
        return false;
    }
    *face = face_make(from, to, lam_vec2_make(-span.y / length, span.x / length));
    return true;
}

static inline bool face_is_turned_away(const lam_face *face) {
    return lam_vec2_dot(face->from, face->normal) > 0;
}

/* Ties go by place, so that the order in which the walls list their faces does not matter. */
static inline bool face_comes_before(const lam_face *first, const lam_face *second) {
    return first->distance != second->distance ? first->distance < second->distance
           : first->from.x != second->from.x   ? first->from.x < second->from.x
           : first->from.y != second->from.y   ? first->from.y < second->from.y
           : first->to.x != second->to.x       ? first->to.x < second->to.x
                                               : first->to.y < second->to.y;
}

/* The nearest so far, in order. */
typedef struct face_list {
    lam_face *faces;
    uint32_t count, capacity;
} face_list;

static inline void face_list_insert(face_list *list, const lam_face *face) {
    uint32_t place = list->count;
    list->count += list->count < list->capacity;
    for (; place > 0 && face_comes_before(face, &list->faces[place - 1]); place--) {
        if (place < list->capacity) {
            list->faces[place] = list->faces[place - 1];
        }
    }
    if (place < list->capacity) {
        list->faces[place] = *face;
    }
}

#endif
