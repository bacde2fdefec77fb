/* Turns a definition's polygons into patches: on the lattice, wound one way, exactly convex, not
 * overlapping, and with a side for each stretch that another patch shares. */
#include "parts.h"

#include <string.h>

/* The patches' own points, before their neighbours' are added. */
typedef struct cutter {
    lam_mesh *mesh;
    lam_error *error;
    spot *spots;
    uint32_t spot_count, spot_capacity;
} cutter;

static bool make_room(cutter *work, uint32_t spot_count) {
    lam_mesh *mesh = work->mesh;
    return lam_reserve(&mesh->def.allocator, &work->spots, &work->spot_capacity,
                       (size_t)work->spot_count + spot_count, sizeof *work->spots) &&
           lam_reserve(&mesh->def.allocator, &mesh->patches, &mesh->patch_capacity,
                       mesh->patch_count + 1, sizeof *mesh->patches);
}

static spot spot_of(const cutter *work, const mesh_patch *patch, uint32_t index) {
    return work->spots[patch->first + index % patch->count];
}

static void reverse(spot *spots, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const spot kept = spots[i];
        spots[i] = spots[count - 1 - i];
        spots[count - 1 - i] = kept;
    }
}

static lam_status add_polygon(cutter *work, uint32_t number) {
    lam_mesh *mesh = work->mesh;
    const lam_polygon *polygon = &mesh->polygons[number];
    if (!make_room(work, polygon->point_count)) {
        return lami_mesh_no_memory(work->error);
    }
    spot *spots = &work->spots[work->spot_count];
    uint32_t count = 0;
    for (uint32_t i = 0; i < polygon->point_count; i++) {
        spots[count] = lattice_spot(mesh->unit, polygon->points[i]);
        count += count == 0 || !spot_equal(spots[count], spots[count - 1]);
    }
    count -= count > 1 && spot_equal(spots[0], spots[count - 1]);
    double area = 0;
    for (uint32_t i = 2; i < count; i++) {
        area += (double)spot_side(spots[0], spots[i - 1], spots[i]);
    }
    if (area == 0) {
        return lam_error_set(work->error, LAM_INVALID,
                             "mesh: polygon %u has no area: its points lie in a line, or its edges "
                             "cross",
                             number);
    }
    if (area < 0) {
        reverse(spots, count);
    }
    mesh->patches[mesh->patch_count++] = (mesh_patch){work->spot_count, count, number};
    work->spot_count += count;
    return LAM_OK;
}

/* The first point at which a patch turns right or doubles back, or NOTHING. */
static uint32_t find_dent(const cutter *work, const mesh_patch *patch) {
    for (uint32_t i = 0; i < patch->count; i++) {
        const spot at = spot_of(work, patch, i);
        const spot in = spot_subtract(at, spot_of(work, patch, i + patch->count - 1));
        const spot out = spot_subtract(spot_of(work, patch, i + 1), at);
        if (spot_cross(in, out) < 0 || (spot_cross(in, out) == 0 && spot_dot(in, out) <= 0)) {
            return i;
        }
    }
    return NOTHING;
}

/* A star turns left at every point too. */
static bool winds_once(const cutter *work, const mesh_patch *patch) {
    uint32_t reversals = 0;
    for (uint32_t i = 0; i < patch->count; i++) {
        const spot middle = spot_of(work, patch, i + 1);
        reversals += spot_precedes(spot_of(work, patch, i), middle) !=
                     spot_precedes(middle, spot_of(work, patch, i + 2));
    }
    return reversals == 2;
}

/* How many points on from a dent lies the best one to cut to; 0 if it is more than a rounding. */
static uint32_t find_cut(const cutter *work, const mesh_patch *patch, uint32_t dent) {
    const spot before = spot_of(work, patch, dent + patch->count - 1);
    const spot at = spot_of(work, patch, dent);
    const spot after = spot_of(work, patch, dent + 1);
    if ((double)spot_side(before, after, at) > LATTICE_ROUNDING * spot_distance(before, after)) {
        return 0;
    }
    uint32_t best = 0;
    int64_t widest = 0;
    for (uint32_t i = 2; i + 1 < patch->count; i++) {
        const spot far = spot_of(work, patch, dent + i);
        const int64_t first = spot_side(before, at, far);
        const int64_t second = spot_side(at, after, far);
        if (first > widest && second > widest) {
            widest = first < second ? first : second;
            best = i;
        }
    }
    return best;
}

static lam_status report_dent(const cutter *work, const mesh_patch *patch, uint32_t dent) {
    const lam_vec2 *points = work->mesh->polygons[patch->polygon].points;
    uint32_t number = 0;
    while (
        !spot_equal(lattice_spot(work->mesh->unit, points[number]), spot_of(work, patch, dent))) {
        number++;
    }
    return lam_error_set(work->error, LAM_INVALID,
                         "mesh: polygon %u is not convex at point %u, (%g, %g): split it there, or "
                         "bake the mesh",
                         patch->polygon, number, (double)points[number].x,
                         (double)points[number].y);
}

static mesh_patch copy_part(cutter *work, const mesh_patch *whole, uint32_t from, uint32_t count) {
    const mesh_patch part = {work->spot_count, count, whole->polygon};
    for (uint32_t i = 0; i < count; i++) {
        work->spots[work->spot_count++] = spot_of(work, whole, from + i);
    }
    return part;
}

/* A point part way along a slanting edge is seldom exactly on it. Where it falls inward, the patch
 * is cut in two there, and the second part waits its turn at the end of the list. */
static lam_status make_convex(cutter *work, uint32_t number) {
    lam_mesh *mesh = work->mesh;
    for (uint32_t dent; (dent = find_dent(work, &mesh->patches[number])) != NOTHING;) {
        const mesh_patch whole = mesh->patches[number];
        const uint32_t span = find_cut(work, &whole, dent);
        if (span == 0) {
            return report_dent(work, &whole, dent);
        }
        if (!make_room(work, whole.count + 2)) {
            return lami_mesh_no_memory(work->error);
        }
        mesh->patches[number] = copy_part(work, &whole, dent, span + 1);
        mesh->patches[mesh->patch_count++] =
            copy_part(work, &whole, dent + span, whole.count - span + 1);
    }
    return winds_once(work, &mesh->patches[number])
               ? LAM_OK
               : lam_error_set(work->error, LAM_INVALID, "mesh: the edges of polygon %u cross",
                               mesh->patches[number].polygon);
}

static box box_of_patch(const void *user, uint32_t number) {
    const cutter *work = user;
    const mesh_patch *patch = &work->mesh->patches[number];
    box bounds = {work->spots[patch->first], work->spots[patch->first]};
    for (uint32_t i = 1; i < patch->count; i++) {
        bounds = box_include(bounds, work->spots[patch->first + i]);
    }
    return bounds;
}

/* Whether one of a patch's edges has all of another on its far side. */
static bool shuts_out(const cutter *work, const mesh_patch *patch, const mesh_patch *other) {
    for (uint32_t i = 0; i < patch->count; i++) {
        const spot from = spot_of(work, patch, i);
        const spot to = spot_of(work, patch, i + 1);
        uint32_t beyond = 0;
        while (beyond < other->count &&
               spot_side(from, to, work->spots[other->first + beyond]) <= 0) {
            beyond++;
        }
        if (beyond == other->count) {
            return true;
        }
    }
    return false;
}

static lam_status check_overlaps(const cutter *work, uint32_t number) {
    const lam_mesh *mesh = work->mesh;
    const mesh_patch *patch = &mesh->patches[number];
    const box bounds = box_of_patch(work, number);
    for (uint32_t cursor = 0, found;
         (found = box_tree_next(&mesh->patch_tree, bounds, &cursor)) != NOTHING;) {
        const mesh_patch *other = &mesh->patches[found];
        if (found > number && !shuts_out(work, patch, other) && !shuts_out(work, other, patch)) {
            return lam_error_set(work->error, LAM_INVALID,
                                 "mesh: polygons %u and %u overlap; if they should only meet, give "
                                 "both the same points along the way",
                                 patch->polygon, other->polygon);
        }
    }
    return LAM_OK;
}

/* Adds a side that starts at `at`, in order of distance among those since `first`, if it is new. */
static bool insert_side(lam_mesh *mesh, uint32_t first, spot at, bool rising) {
    uint32_t place = mesh->side_count;
    while (place > first && spot_precedes(mesh->sides[place - 1].from, at) != rising &&
           !spot_equal(mesh->sides[place - 1].from, at)) {
        place--;
    }
    if (place > first && spot_equal(mesh->sides[place - 1].from, at)) {
        return true;
    }
    if (!lam_reserve(&mesh->def.allocator, &mesh->sides, &mesh->side_capacity,
                     (size_t)mesh->side_count + 1, sizeof *mesh->sides)) {
        return false;
    }
    memmove(&mesh->sides[place + 1], &mesh->sides[place],
            (mesh->side_count++ - place) * sizeof *mesh->sides);
    mesh->sides[place] = (mesh_side){at};
    return true;
}

/* An edge becomes one side, and one more for each point of another patch that lies along it. */
static bool add_edge(const cutter *work, spot from, spot to) {
    lam_mesh *mesh = work->mesh;
    const uint32_t first = mesh->side_count;
    const bool rising = spot_precedes(from, to);
    const box bounds = box_between(from, to);
    bool added = insert_side(mesh, first, from, rising);
    for (uint32_t cursor = 0, found;
         added && (found = box_tree_next(&mesh->patch_tree, bounds, &cursor)) != NOTHING;) {
        const mesh_patch *other = &mesh->patches[found];
        for (uint32_t i = 0; added && i < other->count; i++) {
            const spot at = work->spots[other->first + i];
            if (spot_side(from, to, at) == 0 &&
                spot_dot(spot_subtract(from, at), spot_subtract(to, at)) < 0) {
                added = insert_side(mesh, first, at, rising);
            }
        }
    }
    return added;
}

static bool add_sides(const cutter *work) {
    lam_mesh *mesh = work->mesh;
    uint32_t *ends = lam_allocate(&mesh->def.allocator, mesh->patch_count, sizeof *ends);
    bool added = ends != NULL;
    for (uint32_t i = 0; added && i < mesh->patch_count; i++) {
        const mesh_patch *patch = &mesh->patches[i];
        for (uint32_t j = 0; added && j < patch->count; j++) {
            added = add_edge(work, spot_of(work, patch, j), spot_of(work, patch, j + 1));
        }
        ends[i] = mesh->side_count;
    }
    /* Until now a patch's range has been one of spots. */
    for (uint32_t i = 0; added && i < mesh->patch_count; i++) {
        mesh->patches[i].first = i > 0 ? ends[i - 1] : 0;
        mesh->patches[i].count = ends[i] - mesh->patches[i].first;
    }
    lam_release(&mesh->def.allocator, ends, mesh->patch_count, sizeof *ends);
    return added;
}

lam_status lami_mesh_cut(lam_mesh *mesh, lam_error *error) {
    cutter work = {mesh, error};
    lam_status status = make_room(&work, mesh->point_count) ? LAM_OK : lami_mesh_no_memory(error);
    for (uint32_t i = 0; status == LAM_OK && i < mesh->def.polygon_count; i++) {
        status = add_polygon(&work, i);
    }
    for (uint32_t i = 0; status == LAM_OK && i < mesh->patch_count; i++) {
        status = make_convex(&work, i);
    }
    if (status == LAM_OK && !lami_box_tree_build(&mesh->patch_tree, mesh->patch_count, box_of_patch,
                                                 &work, &mesh->def.allocator)) {
        status = lami_mesh_no_memory(error);
    }
    for (uint32_t i = 0; status == LAM_OK && i < mesh->patch_count; i++) {
        status = check_overlaps(&work, i);
    }
    if (status == LAM_OK && !add_sides(&work)) {
        status = lami_mesh_no_memory(error);
    }
    lam_release(&mesh->def.allocator, work.spots, work.spot_capacity, sizeof *work.spots);
    return status;
}
