/* The faces near a point: from the walls' own list, or felt with rays. */
#include "faces.h"

enum {
    FAN_RAYS = 16,
    END_HALVINGS = 3
};

/* A corner is as near on its hidden face as on its seen one, but for rounding. */
#define CLEARLY_NEARER 0.999f

/* Two rays have struck one face if they agree about it within this angle. */
#define SAME_FACE_SINE 0.01f

/* How far a felt face is taken to go on past a ray, as a share of the ray's length: half way to the
 * nearest that missed it, on a wall met squarely. */
#define FELT_OVERHANG 0.025f

typedef struct axis_piece {
    float least, most, eye;
} axis_piece;

static uint32_t cut_at_seams(float place, float reach, float origin, float wrap,
                             axis_piece pieces[3]) {
    if (!(wrap > 0)) {
        pieces[0] = (axis_piece){place - reach, place + reach, place};
        return 1;
    }
    uint32_t count = 0;
    for (int lap = -1; lap <= 1; lap++) {
        const float eye = place + (float)lap * wrap;
        pieces[count] =
            (axis_piece){lam_max(eye - reach, origin), lam_min(eye + reach, origin + wrap), eye};
        count += pieces[count].least <= pieces[count].most;
    }
    return count;
}

void lami_faces_visit_pieces(const lam_walls *walls, const lam_plane *plane, lam_vec2 point,
                             lam_vec2 reach, lam_wall_face_visitor *visit, face_view *view) {
    point = lam_plane_wrap(plane, point);
    axis_piece across[3];
    axis_piece down[3];
    const uint32_t columns = cut_at_seams(point.x, reach.x, plane->origin.x, plane->wrap.x, across);
    const uint32_t rows = cut_at_seams(point.y, reach.y, plane->origin.y, plane->wrap.y, down);
    for (const axis_piece *y = down; y < down + rows; y++) {
        for (const axis_piece *x = across; x < across + columns; x++) {
            view->eye = lam_vec2_make(x->eye, y->eye);
            walls->faces(walls->user, lam_vec2_make(x->least, y->least),
                         lam_vec2_make(x->most, y->most), visit, view);
        }
    }
}

typedef struct gathering {
    face_view view;
    float range;
    lam_wall_face *faces;
    uint32_t count, capacity;
    bool has_hidden;
    lam_wall_face hidden; /* the nearest that is turned away */
} gathering;

/* Ties go by place, so that the order in which the walls list their faces does not matter. */
static bool comes_before(const lam_wall_face *first, const lam_wall_face *second) {
    const float ours[] = {first->distance, first->from.x, first->from.y, first->to.x, first->to.y};
    const float theirs[] = {second->distance, second->from.x, second->from.y, second->to.x,
                            second->to.y};
    size_t key = 0;
    while (key + 1 < LAM_COUNT(ours) && ours[key] == theirs[key]) {
        key++;
    }
    return ours[key] < theirs[key];
}

static void insert(gathering *found, const lam_wall_face *face) {
    uint32_t place = found->count;
    found->count += found->count < found->capacity;
    for (; place > 0 && comes_before(face, &found->faces[place - 1]); place--) {
        if (place < found->capacity) {
            found->faces[place] = found->faces[place - 1];
        }
    }
    if (place < found->capacity) {
        found->faces[place] = *face;
    }
}

static void gather(void *context, lam_vec2 from, lam_vec2 to) {
    gathering *found = context;
    const lam_vec2 eye = found->view.eye;
    lam_wall_face face;
    if (!face_measure(lam_vec2_subtract(from, eye), lam_vec2_subtract(to, eye), &face) ||
        !(face.distance <= found->range)) {
        return;
    }
    if (!face_is_turned_away(&face)) {
        insert(found, &face);
    } else if (!found->has_hidden || comes_before(&face, &found->hidden)) {
        found->has_hidden = true;
        found->hidden = face;
    }
}

typedef struct touch {
    lam_vec2 place, normal; /* the normal is zero for a miss */
} touch;

static bool share_a_face(const touch *first, const touch *second) {
    const lam_vec2 between = lam_vec2_subtract(second->place, first->place);
    return lam_vec2_dot(first->normal, second->normal) > 0 &&
           fabsf(lam_vec2_cross(first->normal, second->normal)) <= SAME_FACE_SINE &&
           fabsf(lam_vec2_dot(between, first->normal)) <= SAME_FACE_SINE * lam_vec2_length(between);
}

typedef struct feeler {
    const lam_walls *walls;
    const lam_plane *plane;
    lam_vec2 point;
    float length;
} feeler;

static touch feel_along(const feeler *reach, lam_vec2 direction) {
    const lam_vec2 ray = lam_vec2_scale(direction, reach->length);
    lam_hit hit = {0};
    return lam_walls_cast(reach->walls, reach->plane, reach->point, ray, &hit)
               ? (touch){lam_vec2_scale(ray, hit.share), hit.normal}
               : (touch){{0, 0}, {0, 0}};
}

/* Closes in on where a face ends, between a ray that is `on` it and the next, which is `off`. */
static lam_vec2 find_end(const feeler *reach, touch end, lam_vec2 on, lam_vec2 off, float sense) {
    for (int i = 0; i < END_HALVINGS; i++) {
        const lam_vec2 between = lam_vec2_normalize(lam_vec2_add(on, off));
        const touch found = feel_along(reach, between);
        if (share_a_face(&end, &found)) {
            end = found;
            on = between;
        } else {
            off = between;
        }
    }
    return lam_vec2_advance(end.place, lam_vec2_perpendicular(end.normal),
                            sense * FELT_OVERHANG * lam_vec2_length(end.place));
}

static void feel(const lam_walls *walls, const lam_plane *plane, lam_vec2 point, gathering *found) {
    /* Long enough to find a flat wall that is just in range, midway between two rays. */
    const feeler reach = {walls, plane, point, found->range * 1.02f};
    lam_vec2 rays[FAN_RAYS] = {
        {1, 0}, {0.9238795f, 0.3826834f}, {0.7071068f, 0.7071068f}, {0.3826834f, 0.9238795f}};
    touch touches[FAN_RAYS];
    for (uint32_t i = 0; i < FAN_RAYS; i++) {
        rays[i] = i < FAN_RAYS / 4 ? rays[i] : lam_vec2_perpendicular(rays[i - FAN_RAYS / 4]);
        touches[i] = feel_along(&reach, rays[i]);
    }
    found->view.eye = lam_vec2_make(0, 0);
    for (uint32_t first = 0; first < FAN_RAYS; first++) {
        const uint32_t before = (first + FAN_RAYS - 1) % FAN_RAYS;
        if (lam_vec2_length_squared(touches[first].normal) == 0 ||
            share_a_face(&touches[before], &touches[first])) {
            continue;
        }
        uint32_t last = first;
        while (share_a_face(&touches[last], &touches[(last + 1) % FAN_RAYS])) {
            last = (last + 1) % FAN_RAYS;
        }
        const lam_vec2 from = find_end(&reach, touches[first], rays[first], rays[before], 1);
        gather(found, from,
               find_end(&reach, touches[last], rays[last], rays[(last + 1) % FAN_RAYS], -1));
    }
}

/* By a corner, the face that the point is more squarely before or behind tells which side it is on.
 */
static bool is_way_out(const lam_wall_face *hidden, const lam_wall_face *seen) {
    const float depth = lam_vec2_dot(hidden->from, hidden->normal);
    const float height = -lam_vec2_dot(seen->from, seen->normal);
    return hidden->distance < seen->distance * CLEARLY_NEARER ||
           (hidden->distance < seen->distance && depth > height);
}

uint32_t lam_walls_near(const lam_walls *walls, const lam_plane *plane, lam_vec2 point, float range,
                        lam_wall_face *faces, uint32_t capacity) {
    if (!walls || !faces || capacity == 0 || !(range >= 0) || !lam_vec2_is_finite(point)) {
        return 0;
    }
    gathering found;
    found.range = range;
    found.faces = faces;
    found.count = 0;
    found.capacity = capacity;
    found.has_hidden = false;
    if (walls->faces) {
        faces_visit(walls, plane, point, lam_vec2_make(range, range), gather, &found.view);
    } else if (walls->cast) {
        feel(walls, plane, point, &found);
    }
    if (found.has_hidden && (found.count == 0 || is_way_out(&found.hidden, faces))) {
        found.hidden.distance = -found.hidden.distance;
        insert(&found, &found.hidden);
    }
    return found.count;
}
