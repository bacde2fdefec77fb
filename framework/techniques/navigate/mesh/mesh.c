/* A mesh's life: checking and copying its definition, building it, and drawing it. */
#include "parts.h"

#include <string.h>

enum {
    FAINT_SHARE = 4 /* inner edges have a quarter of the rim's opacity */
};

lam_status lami_mesh_no_memory(lam_error *error) {
    return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a mesh");
}

lam_status lami_mesh_check_radius(float radius, lam_error *error) {
    return radius >= 0 && radius <= LAM_MAX_LENGTH
               ? LAM_OK
               : lam_error_set(error, LAM_INVALID,
                               "mesh: the radius is %g, but must be from 0 to 1e15",
                               (double)radius);
}

static bool is_sound(lam_vec2 point) {
    return fabsf(point.x) <= LAM_MAX_LENGTH && fabsf(point.y) <= LAM_MAX_LENGTH;
}

static lam_status check_polygon(const lam_polygon *polygon, uint32_t number, lam_error *error) {
    if (!polygon->points) {
        return lam_error_set(error, LAM_INVALID, "mesh: the points of polygon %u are NULL", number);
    }
    if (polygon->point_count < 3 || polygon->point_count > LAM_MESH_MAX_POLYGON_POINTS) {
        return lam_error_set(error, LAM_INVALID,
                             "mesh: polygon %u has %u points, but must have from 3 to %d", number,
                             polygon->point_count, LAM_MESH_MAX_POLYGON_POINTS);
    }
    for (uint32_t i = 0; i < polygon->point_count; i++) {
        const lam_vec2 point = polygon->points[i];
        if (!is_sound(point)) {
            return lam_error_set(error, LAM_INVALID,
                                 "mesh: point %u of polygon %u is (%g, %g), but must be finite and "
                                 "within 1e15",
                                 i, number, (double)point.x, (double)point.y);
        }
    }
    return LAM_OK;
}

static lam_status check_polygons(const lam_mesh_def *def, uint32_t *point_count, lam_error *error) {
    lam_status status = lam_list_check("mesh: polygon_count", def->polygons, def->polygon_count,
                                       LAM_MESH_MAX_POINTS, error);
    if (status == LAM_OK && def->polygon_count == 0) {
        return lam_error_set(error, LAM_INVALID, "mesh: it needs at least one polygon");
    }
    for (uint32_t i = 0; status == LAM_OK && i < def->polygon_count; i++) {
        status = check_polygon(&def->polygons[i], i, error);
        *point_count += def->polygons[i].point_count;
        if (status == LAM_OK && *point_count > LAM_MESH_MAX_POINTS) {
            status = lam_error_set(error, LAM_LIMIT, "mesh: its polygons have more than %d points",
                                   LAM_MESH_MAX_POINTS);
        }
    }
    return status;
}

static lam_status check_walls(const lam_mesh_def *def, lam_error *error) {
    const lam_status status =
        lam_list_check("mesh: wall_count", def->walls, def->wall_count, LAM_MESH_MAX_POINTS, error);
    for (uint32_t i = 0; status == LAM_OK && i < def->wall_count; i++) {
        const lam_mesh_wall wall = def->walls[i];
        if (!is_sound(wall.from) || !is_sound(wall.to) ||
            (wall.from.x == wall.to.x && wall.from.y == wall.to.y)) {
            return lam_error_set(error, LAM_INVALID,
                                 "mesh: wall %u runs from (%g, %g) to (%g, %g), but its ends must "
                                 "differ, be finite and lie within 1e15",
                                 i, (double)wall.from.x, (double)wall.from.y, (double)wall.to.x,
                                 (double)wall.to.y);
        }
    }
    return status;
}

static bool copy_lists(lam_mesh *mesh, const lam_mesh_def *def) {
    mesh->polygons = lam_allocate(&def->allocator, def->polygon_count, sizeof *mesh->polygons);
    mesh->points = lam_allocate(&def->allocator, mesh->point_count, sizeof *mesh->points);
    mesh->walls = lam_allocate(&def->allocator, def->wall_count, sizeof *mesh->walls);
    if (!mesh->polygons || !mesh->points || !mesh->walls) {
        return false;
    }
    lam_vec2 *points = mesh->points;
    for (uint32_t i = 0; i < def->polygon_count; i++) {
        const uint32_t count = def->polygons[i].point_count;
        memcpy(points, def->polygons[i].points, count * sizeof *points);
        mesh->polygons[i] = (lam_polygon){points, count};
        points += count;
    }
    mesh->def.polygons = mesh->polygons;
    if (def->wall_count > 0) {
        memcpy(mesh->walls, def->walls, def->wall_count * sizeof *mesh->walls);
        mesh->def.walls = mesh->walls;
    }
    return true;
}

static lam_status build(lam_mesh *mesh, const lam_mesh_def *def, lam_error *error) {
    if (!copy_lists(mesh, def)) {
        return lami_mesh_no_memory(error);
    }
    float largest = 0;
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        largest = lam_max(largest, lam_max(fabsf(mesh->points[i].x), fabsf(mesh->points[i].y)));
    }
    mesh->unit = lattice_unit(largest);
    mesh->fingerprint = lami_mesh_fingerprint(mesh);
    const lam_status status = lami_mesh_cut(mesh, error);
    if (status == LAM_OK && !(lami_mesh_link(mesh) && lami_mesh_index_walls(mesh))) {
        return lami_mesh_no_memory(error);
    }
    return status;
}

lam_mesh *lam_mesh_create(const lam_mesh_def *def, lam_error *error) {
    if (!def) {
        lam_error_set(error, LAM_INVALID, "mesh: the definition is NULL");
        return NULL;
    }
    uint32_t point_count = 0;
    if (lami_mesh_check_radius(def->radius, error) != LAM_OK ||
        check_polygons(def, &point_count, error) != LAM_OK || check_walls(def, error) != LAM_OK) {
        return NULL;
    }
    lam_mesh *mesh = lam_allocate(&def->allocator, 1, sizeof *mesh);
    if (!mesh) {
        lami_mesh_no_memory(error);
        return NULL;
    }
    mesh->def = *def;
    mesh->point_count = point_count;
    if (build(mesh, def, error) != LAM_OK) {
        lam_mesh_destroy(mesh);
        return NULL;
    }
    return mesh;
}

void lam_mesh_destroy(lam_mesh *mesh) {
    if (!mesh) {
        return;
    }
    const lam_allocator allocator = mesh->def.allocator;
    lami_box_tree_release(&mesh->face_tree, &allocator);
    lami_box_tree_release(&mesh->patch_tree, &allocator);
    lam_release(&allocator, mesh->rim, mesh->face_count, sizeof *mesh->rim);
    lam_release(&allocator, mesh->corners, mesh->corner_capacity, sizeof *mesh->corners);
    lam_release(&allocator, mesh->sides, mesh->side_capacity, sizeof *mesh->sides);
    lam_release(&allocator, mesh->patches, mesh->patch_capacity, sizeof *mesh->patches);
    lam_release(&allocator, mesh->walls, mesh->def.wall_count, sizeof *mesh->walls);
    lam_release(&allocator, mesh->points, mesh->point_count, sizeof *mesh->points);
    lam_release(&allocator, mesh->polygons, mesh->def.polygon_count, sizeof *mesh->polygons);
    lam_release(&allocator, mesh, 1, sizeof *mesh);
}

const lam_mesh_def *lam_mesh_definition(const lam_mesh *mesh) {
    return &mesh->def;
}

void lam_mesh_draw(const lam_mesh *mesh, const lam_draw *draw, lam_color color) {
    lam_color faint = color;
    faint.alpha /= FAINT_SHARE;
    for (uint32_t i = 0; i < mesh->side_count; i++) {
        const mesh_side *side = &mesh->sides[i];
        if (side->twin > i) {
            lam_draw_line(draw, lattice_point(mesh->unit, side->from),
                          lattice_point(mesh->unit, side_end(mesh, side)),
                          side->twin == NOTHING ? color : faint);
        }
    }
    for (uint32_t i = 0; i < mesh->def.wall_count; i++) {
        lam_draw_line(draw, mesh->walls[i].from, mesh->walls[i].to, color);
    }
}
