/* A mesh's search as a pathfinder: placing the ends, and reading off the path. */
#include "search.h"

/* A body that touches an obstacle is off the mesh by up to its radius, or by 1.42 of it where the
 * mesh goes squarely round a corner. */
#define PUSHED_RADII 1.5

/* In radii of the mesh. With a whole one, its two sides of a thin wall would meet. */
#define MOST_LEEWAY 0.5

typedef struct mesh_finder {
    mesh_search search;
    mesh_place start, goal;
    lam_path_status outcome; /* if the search runs to its end */
} mesh_finder;

static double squared_between(lam_vec2 from, lam_vec2 to) {
    const double x = (double)to.x - (double)from.x;
    const double y = (double)to.y - (double)from.y;
    return x * x + y * y;
}

/* The nearest place to a point that can be reached from the start. A start at a pinch is on
 * several islands. */
static mesh_place nearest_reachable(const lam_mesh *mesh, mesh_place start, lam_vec2 point) {
    mesh_place best = start;
    for (uint32_t cursor = 0, patch;
         (patch = lami_mesh_next_holder(mesh, start.at, &cursor)) != NOTHING;) {
        const double squared = squared_between(best.point, point);
        mesh_place place;
        if (lami_mesh_place(mesh, point, sqrt(squared), mesh->patches[patch].island, &place) &&
            squared_between(place.point, point) < squared) {
            best = place;
        }
    }
    return best;
}

/* From deep in a corner, the nearest place of all may be on the far side of a thin wall. */
static bool snap(const lam_mesh *mesh, lam_vec2 point, float range, mesh_place *place) {
    return lami_mesh_place_in_sight(mesh, point, (double)range, place) ||
           lami_mesh_place(mesh, point, (double)range, NOTHING, place);
}

static lam_path_status place_ends(mesh_finder *finder, const lam_path_query *query) {
    const lam_mesh *mesh = finder->search.mesh;
    if (!snap(mesh, query->from, query->snap, &finder->start)) {
        return LAM_PATH_UNREACHABLE;
    }
    if (snap(mesh, query->to, query->snap, &finder->goal) &&
        lami_mesh_joins(mesh, finder->start.at, finder->goal.at)) {
        return LAM_PATH_FOUND;
    }
    if (!query->partial) {
        return LAM_PATH_UNREACHABLE;
    }
    finder->goal = nearest_reachable(mesh, finder->start, query->to);
    return LAM_PATH_PARTIAL;
}

static lam_status begin(void *user, const lam_path_query *query, lam_error *error) {
    mesh_finder *finder = user;
    const lam_mesh *mesh = finder->search.mesh;
    if (!mesh_admits(mesh, &query->who)) {
        return lam_error_set(error, LAM_INVALID,
                             "path: the traveller's radius is %g, but the mesh was made for %g at "
                             "most: make one for that radius",
                             (double)query->who.radius, (double)mesh->def.radius);
    }
    finder->outcome = place_ends(finder, query);
    if (finder->outcome != LAM_PATH_UNREACHABLE) {
        lami_mesh_search_begin(&finder->search, finder->start.at, finder->goal.at);
    }
    return LAM_OK;
}

/* Whether a path could as well go straight past a point. Lengths are rounded, so a search may keep
 * a way that bends by a hair where none is needed. */
static bool only_grazes(const lam_mesh *mesh, spot behind, spot at, spot ahead) {
    const int64_t turn = spot_side(behind, at, ahead);
    const int64_t onward = spot_dot(spot_subtract(at, behind), spot_subtract(ahead, at));
    return turn == 0 || ((turn < 0 ? -turn : turn) < onward / (SPARE_ANGLE / 2) &&
                         lami_mesh_sees(mesh, behind, ahead));
}

/* Counts a path's points, and writes them from `end` backward unless it is NULL. A corner that the
 * path only grazes is left out. */
static uint32_t trace_back(const mesh_finder *finder, search_end last, lam_waypoint *end) {
    const mesh_search *search = &finder->search;
    uint32_t count = 1;
    spot ahead = last.at;
    for (uint32_t i = last.root; i != NOTHING; i = search->roots[i].parent) {
        const search_root *root = &search->roots[i];
        const bool is_start = root->parent == NOTHING;
        if (is_start ? spot_equal(root->at, ahead)
                     : only_grazes(search->mesh, search->roots[root->parent].at, root->at, ahead)) {
            continue;
        }
        ahead = root->at;
        count++;
        if (end) {
            *(end - count) = (lam_waypoint){lattice_point(search->mesh->unit, ahead)};
        }
    }
    return count;
}

static void write_path(const mesh_finder *finder, search_end last, lam_pathfinder *owner,
                       lam_search_slice *slice) {
    const uint32_t count = trace_back(finder, last, NULL);
    lam_waypoint *points = lam_pathfinder_points(owner, count);
    if (!points) {
        return;
    }
    trace_back(finder, last, points + count);
    points[count - 1] = (lam_waypoint){spot_equal(last.at, finder->goal.at)
                                           ? finder->goal.point
                                           : lattice_point(finder->search.mesh->unit, last.at)};
    points[0] = (lam_waypoint){finder->start.point};
    double length = 0;
    for (uint32_t i = 1; i < count; i++) {
        length +=
            (double)lam_vec2_length(lam_vec2_subtract(points[i].position, points[i - 1].position));
    }
    slice->cost = (float)length;
}

static lam_path_status run(void *user, lam_pathfinder *owner, lam_search_slice *slice) {
    mesh_finder *finder = user;
    mesh_search *search = &finder->search;
    if (finder->outcome == LAM_PATH_UNREACHABLE) {
        return LAM_PATH_UNREACHABLE;
    }
    uint32_t none = 0;
    const bool over = lami_mesh_search_run(search, slice->give_up ? &none : &slice->budget);
    if (search->out_of_memory) {
        lam_error_set(slice->error, LAM_NO_MEMORY, "out of memory searching a mesh");
        return LAM_PATH_FAILED;
    }
    if (!over && !slice->give_up) {
        return LAM_PATH_PENDING;
    }
    const bool arrived = isfinite(search->arrival.score);
    write_path(finder, arrived ? search->arrival : search->nearest, owner, slice);
    return over && arrived ? finder->outcome : LAM_PATH_PARTIAL;
}

/* Where a traveller would step onto the mesh from a point. Off it, there must be room to stand: by
 * the walls or, if the mesh has none, by how much narrower it is than the mesh allows. */
static bool find_footing(const lam_mesh *mesh, const lam_traveller *who, lam_vec2 point,
                         mesh_place *place) {
    const double radius = (double)mesh->def.radius;
    if (!lami_mesh_place_in_sight(mesh, point, PUSHED_RADII * radius, place)) {
        return false;
    }
    const double spare = radius - (double)who->radius + LATTICE_ROUNDING * mesh->unit;
    const double squared = squared_between(point, place->point);
    if (squared == 0 || sqrt(squared) <= spare) {
        return true;
    }
    const lam_walls walls = lam_mesh_walls(mesh);
    lam_wall_face face;
    return mesh->face_count > 0 &&
           (lam_walls_near(&walls, NULL, point, (float)(PUSHED_RADII * radius), &face, 1) == 0 ||
            face.distance >= who->radius);
}

static lam_leg leg(const void *user, const lam_traveller *who, lam_vec2 from, lam_waypoint to) {
    const lam_mesh *mesh = ((const mesh_finder *)user)->search.mesh;
    mesh_place start;
    mesh_place end;
    if (to.link.id != 0 || !mesh_admits(mesh, who) || !find_footing(mesh, who, from, &start) ||
        !find_footing(mesh, who, to.position, &end)) {
        return LAM_LEG_BLOCKED;
    }
    const double radius = (double)mesh->def.radius;
    const double leeway = fmin(radius - (double)who->radius, MOST_LEEWAY * radius);
    return lami_mesh_sees(mesh, start.at, end.at) ||
                   (leeway > LATTICE_ROUNDING * mesh->unit &&
                    lami_mesh_stays_near(mesh, from, to.position, leeway))
               ? LAM_LEG_BEST
               : LAM_LEG_BLOCKED;
}

static void destroy(void *user) {
    mesh_finder *finder = user;
    lami_mesh_search_release(&finder->search);
    lam_release(&finder->search.mesh->def.allocator, finder, 1, sizeof *finder);
}

lam_pathfinder *lam_mesh_pathfinder(const lam_mesh *mesh, lam_error *error) {
    if (!mesh) {
        lam_error_set(error, LAM_INVALID, "path: the mesh is NULL");
        return NULL;
    }
    mesh_finder *finder = lam_allocate(&mesh->def.allocator, 1, sizeof *finder);
    if (!finder || !lami_mesh_search_prepare(&finder->search, mesh)) {
        if (finder) {
            destroy(finder);
        }
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a mesh pathfinder");
        return NULL;
    }
    const lam_pathfinder_def def = {.name = "mesh",
                                    .user = finder,
                                    .walls = lam_mesh_walls(mesh),
                                    .allocator = mesh->def.allocator,
                                    .begin = begin,
                                    .run = run,
                                    .leg = leg,
                                    .destroy = destroy};
    return lam_pathfinder_create(&def, error);
}
