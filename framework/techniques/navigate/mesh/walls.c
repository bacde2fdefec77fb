/* A mesh's obstacles, as walls. */
#include "parts.h"

static box box_of_face(const void *user, uint32_t number) {
    const lam_mesh *mesh = user;
    const box bounds = box_between(lattice_spot(mesh->face_unit, mesh->faces[number].from),
                                   lattice_spot(mesh->face_unit, mesh->faces[number].to));
    /* One more all round, as the ends were rounded. */
    return (box){{bounds.least.x - 1, bounds.least.y - 1}, {bounds.most.x + 1, bounds.most.y + 1}};
}

static bool copy_rim(lam_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->side_count; i++) {
        mesh->face_count += mesh->sides[i].twin == NOTHING;
    }
    mesh->rim = lam_allocate(&mesh->def.allocator, mesh->face_count, sizeof *mesh->rim);
    mesh->faces = mesh->rim;
    for (uint32_t i = 0, count = 0; mesh->rim && i < mesh->side_count; i++) {
        const mesh_side *side = &mesh->sides[i];
        if (side->twin == NOTHING) {
            mesh->rim[count++] = (lam_mesh_wall){lattice_point(mesh->unit, side->from),
                                                 lattice_point(mesh->unit, side_end(mesh, side))};
        }
    }
    return mesh->rim != NULL;
}

static float size_of(lam_vec2 point) {
    return lam_max(fabsf(point.x), fabsf(point.y));
}

bool lami_mesh_index_walls(lam_mesh *mesh) {
    mesh->faces = mesh->walls;
    mesh->face_count = mesh->def.wall_count;
    if (mesh->face_count == 0 && mesh->def.radius == 0 && !copy_rim(mesh)) {
        return false;
    }
    float largest = 0;
    for (uint32_t i = 0; i < mesh->face_count; i++) {
        largest =
            lam_max(largest, lam_max(size_of(mesh->faces[i].from), size_of(mesh->faces[i].to)));
    }
    mesh->face_unit = lattice_unit(largest);
    return lami_box_tree_build(&mesh->face_tree, mesh->face_count, box_of_face, mesh,
                               &mesh->def.allocator);
}

/* The box between any two points, cut to the lattice. */
static box box_of_span(const lam_mesh *mesh, lam_vec2 from, lam_vec2 to) {
    const float reach = (float)(mesh->face_unit * LATTICE_REACH);
    const lam_vec2 first = {lam_clamp(from.x, -reach, reach), lam_clamp(from.y, -reach, reach)};
    const lam_vec2 second = {lam_clamp(to.x, -reach, reach), lam_clamp(to.y, -reach, reach)};
    return box_between(lattice_spot(mesh->face_unit, first), lattice_spot(mesh->face_unit, second));
}

static void visit_faces(void *user, lam_vec2 least, lam_vec2 most, lam_wall_face_visitor *visit,
                        void *context) {
    const lam_mesh *mesh = user;
    const box bounds = box_of_span(mesh, least, most);
    for (uint32_t cursor = 0, face;
         (face = box_tree_next(&mesh->face_tree, bounds, &cursor)) != NOTHING;) {
        visit(context, mesh->faces[face].from, mesh->faces[face].to);
    }
}

/* Positive where a point lies to the left of a line. */
static double side_of(lam_vec2 from, lam_vec2 to, double x, double y) {
    return ((double)to.x - (double)from.x) * (y - (double)from.y) -
           ((double)to.y - (double)from.y) * (x - (double)from.x);
}

static double side_of_point(lam_vec2 from, lam_vec2 to, lam_vec2 point) {
    return side_of(from, to, (double)point.x, (double)point.y);
}

typedef struct ray {
    const lam_mesh *mesh;
    lam_vec2 from, to;
    box bounds;
    uint32_t cursor;
} ray;

static ray aim(const lam_mesh *mesh, lam_vec2 from, lam_vec2 to) {
    return (ray){mesh, from, to, box_of_span(mesh, from, to)};
}

/* Whether the two corners of a box that are furthest across a ray lie on either side of it. */
static bool passes_through(const ray *line, box bounds) {
    const double unit = line->mesh->face_unit;
    const bool rising = (line->to.x > line->from.x) == (line->to.y > line->from.y);
    const double first = side_of(line->from, line->to, bounds.least.x * unit,
                                 (rising ? bounds.most.y : bounds.least.y) * unit);
    const double second = side_of(line->from, line->to, bounds.most.x * unit,
                                  (rising ? bounds.least.y : bounds.most.y) * unit);
    return box_touches(line->bounds, bounds) && first * second <= 0;
}

/* The next face whose box the ray passes through, or NULL. */
static const lam_mesh_wall *next_face(ray *line) {
    const box_tree *tree = &line->mesh->face_tree;
    while (line->cursor < tree->count) {
        const box_node *node = &tree->nodes[line->cursor];
        if (!passes_through(line, node->bounds)) {
            line->cursor = node->after;
            continue;
        }
        line->cursor++;
        if (node->item != NOTHING) {
            return &line->mesh->faces[node->item];
        }
    }
    return NULL;
}

/* The first face that a ray meets from its open side, ends included. */
static const lam_mesh_wall *strike(ray line, double *share) {
    const lam_mesh_wall *struck = NULL;
    for (const lam_mesh_wall *face; (face = next_face(&line)) != NULL;) {
        const double before = side_of_point(face->from, face->to, line.from);
        const double after = side_of_point(face->from, face->to, line.to);
        if (before >= 0 && after <= 0 && before > after &&
            side_of_point(line.from, line.to, face->from) <= 0 &&
            side_of_point(line.from, line.to, face->to) >= 0 &&
            (!struck || before / (before - after) < *share)) {
            *share = before / (before - after);
            struck = face;
        }
    }
    return struck;
}

bool lami_mesh_wall_between(const lam_mesh *mesh, lam_vec2 from, lam_vec2 to) {
    double share = 1;
    return strike(aim(mesh, from, to), &share) && share < 1;
}

/* The mesh is open ground, so a point is in a wall if the way there leaves more walls than it
 * enters. A face's end that lies on the way counts as to its right, so that none counts twice. */
static bool is_inside(const lam_mesh *mesh, lam_vec2 point) {
    mesh_place place;
    if (!lami_mesh_place(mesh, point, (double)INFINITY, NOTHING, &place) ||
        (place.point.x == point.x && place.point.y == point.y)) {
        return false;
    }
    ray line = aim(mesh, point, lami_mesh_middle(mesh, place.patch));
    int32_t depth = 0;
    for (const lam_mesh_wall *face; (face = next_face(&line)) != NULL;) {
        if ((side_of_point(line.from, line.to, face->from) > 0) !=
            (side_of_point(line.from, line.to, face->to) > 0)) {
            depth += (side_of_point(face->from, face->to, line.from) < 0) -
                     (side_of_point(face->from, face->to, line.to) < 0);
        }
    }
    return depth > 0;
}

static bool cast(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    const lam_mesh *mesh = user;
    if (!lam_vec2_is_finite(from) || !lam_vec2_is_finite(to)) {
        return false;
    }
    lam_hit found = {0};
    if (!is_inside(mesh, from)) {
        double share = 1;
        const lam_mesh_wall *face = strike(aim(mesh, from, to), &share);
        if (!face) {
            return false;
        }
        const lam_vec2 along = lam_vec2_normalize(lam_vec2_subtract(face->to, face->from));
        found = (lam_hit){(float)share, lam_vec2_perpendicular(along)};
    }
    if (hit) {
        *hit = found;
    }
    return true;
}

lam_walls lam_mesh_walls(const lam_mesh *mesh) {
    /* The callbacks take a plain pointer, but only read through it. */
    const union {
        const lam_mesh *mesh;
        void *user;
    } same = {mesh};
    return mesh->face_count > 0 ? (lam_walls){.cast = cast, .user = same.user, .faces = visit_faces}
                                : (lam_walls){0};
}
